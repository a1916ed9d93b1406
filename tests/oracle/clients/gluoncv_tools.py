"""What GluonCV's scripts use around a model: data sets, transforms, losses, samplers, metrics and helpers."""

import tempfile
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import program
from tests.oracle.clients._gluoncv import IS_REGLUON, NO_BASE, digest, normal, pictures, seeded, seeded_model

CLOSE = (2e-3, 2e-4)


def _labels(high, *shape, low=0):
    return mx.nd.array(np.random.randint(low, high, shape))


def _fractions(*shape):
    return mx.nd.array(np.random.uniform(size=shape))


def _boxes(*shape):
    start = 20 * _fractions(*shape, 2)
    return mx.nd.concat(start, start + 10 + 20 * _fractions(*shape, 2), dim=-1)


def _maps():
    return normal(2, 3, 4, 4)


# Each gives a block and its inputs, from GluonCV's module.
BLOCKS = {
    "focal": lambda cv: (cv.loss.FocalLoss(num_class=3), normal(2, 5, 3), _labels(3, 2, 5)),
    "distillation": lambda cv: (
        cv.loss.DistillationSoftmaxCrossEntropyLoss(temperature=2),
        *(normal(2, 4), _labels(4, 2), _fractions(2, 4)),
    ),
    "heatmap": lambda cv: (cv.loss.HeatmapFocalLoss(), _maps(), (2 * _fractions(2, 3, 4, 4)).clip(0, 1)),
    "soft-argmax": lambda cv: (cv.nn.block.DSNT(4, norm="softmax"), _maps()),
    "dense upsampling": lambda cv: (seeded(cv.nn.block.DUC(8), 1), _maps()),
    "overlaps": lambda cv: (cv.nn.bbox.BBoxBatchIOU(), _boxes(2, 3), _boxes(2, 4)),
    "clipping": lambda cv: (cv.nn.bbox.BBoxClipToImage(), _boxes(2, 3), normal(2, 3, 30, 25)),
    "decoder": lambda cv: (cv.nn.coder.NormalizedBoxCenterDecoder(minimal_opset=True), *[_boxes(1, 3)] * 2),
    "classes": lambda cv: (cv.nn.coder.MultiClassDecoder(thresh=0.5), _fractions(2, 5, 3)),
    "matcher": lambda cv: (
        cv.nn.matcher.CompositeMatcher([cv.nn.matcher.BipartiteMatcher(), cv.nn.matcher.MaximumMatcher(0.7)]),
        _fractions(2, 9, 3),
    ),
}


@program(cases=list(BLOCKS), tol=CLOSE)
def block(name):
    import gluoncv

    layer, x, *others = BLOCKS[name](gluoncv)
    x.attach_grad()
    results = []
    for active in False, True:
        layer.hybridize(active)
        with mx.autograd.record():
            outputs = layer(x, *others)
        first = outputs[0] if isinstance(outputs, list | tuple) else outputs
        first.backward(normal(*first.shape))
        results.append(digest([outputs, x.grad]))
    return results


def hard_negatives():
    from gluoncv.nn.sampler import OHEMSampler

    matches = mx.nd.array(np.where(np.arange(24).reshape(2, 12) % 7, -1, 1))
    return OHEMSampler(2)(matches, normal(2, 12, 3), 0.6 * _fractions(2, 12, 2))


def quota_sampler_as_a_custom_operator():
    import gluoncv.nn.sampler  # noqa: F401

    overlaps = _fractions(1, 12, 1)
    return mx.nd.Custom(_labels(2, 1, 12), overlaps, op_type="quota_sampler", num_sample=12, pos_thresh=0.7)


@program(cases=["VOCMApMetric", "VOC07MApMetric"])
def detection_metric(name):
    from gluoncv.utils import metrics

    metric = getattr(metrics, name)(class_names=["cat", "dog"])
    for _ in range(2):
        truth, classes = _boxes(2, 4), _labels(2, 2, 4, 1, low=-1)
        metric.update([truth + 3 * normal(2, 4, 4)], [classes], [_fractions(2, 4, 1)], [truth], [classes], [None])
    return metric.get()


def dense_metrics():
    from gluoncv.utils.metrics import HeatmapAccuracy, SegmentationMetric

    segmentation, pose = SegmentationMetric(3), HeatmapAccuracy()
    segmentation.update(_labels(3, 2, 4, 4, low=-1), _maps())
    heatmaps = _fractions(4, 3, 12, 12)
    pose.update([heatmaps], [heatmaps + 0.02 * normal(4, 3, 12, 12)])
    return segmentation.get(), pose.get()


@program(cases=[0, 2])
def batchify(workers):
    from gluoncv.data.batchify import Append, Pad, Stack, Tuple

    samples = [(np.full((2, 2), n), np.arange(n + 1, dtype="float32"), normal(n + 1, 2)) for n in range(4)]
    joining = Tuple(Stack(), Pad(pad_val=-1, ret_length=True), Append())
    workers *= IS_REGLUON  # MXNet's own cannot start inside the recorder's process
    return list(mx.gluon.data.DataLoader(samples, 2, batchify_fn=joining, num_workers=workers))


@program(tol=CLOSE)
def image_transforms():
    from gluoncv.data.transforms import image, presets
    from gluoncv.data.transforms.block import RandomErasing

    picture = pictures(1)[0][0]
    results = [
        image.resize_long(picture, 50, interp=1),
        image.resize_short_within(picture, 40, 50, mult_base=8, interp=1),
        image.random_pca_lighting(picture.astype("float32"), 0.1),
        image.random_expand(picture, fill=[1, 2, 3])[0],
        image.random_flip(picture, px=1, py=1, copy=True)[0],
        image.resize_contain(picture, (50, 50))[0].shape,
        image.ten_crop(picture, (20, 30)),
        RandomErasing(probability=1.0)(picture.astype("float32")),
        presets.imagenet.transform_eval(picture, 40, 32),
    ]
    return digest(results)


@program(cases=["ssd", "yolo", "rcnn", "center_net"], tol=(0, 0.02))  # OpenCV's versions differ by a grey level
def loading_for_a_demo(family):
    import cv2
    from gluoncv.data.transforms import presets

    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(f"{folder}/a.png", pictures(1)[0][0].asnumpy())
        batch, picture = getattr(presets, family).load_test(f"{folder}/a.png", short=96)
    return digest(batch), picture.shape, picture.dtype.name


@program(cases=["list", "records"])
def detection_files(kind):
    import cv2
    from gluoncv.data import LstDetection, RecordFileDetection

    with tempfile.TemporaryDirectory() as folder:
        records, lines = mx.recordio.MXIndexedRecordIO(f"{folder}/a.idx", f"{folder}/a.rec", "w"), []
        for index, (picture, label) in enumerate(pictures(2)):
            fields = [4, 5, 80, 60, *np.c_[label[:, 4], label[:, :4] / [80, 60, 80, 60]].ravel().tolist()]
            cv2.imwrite(f"{folder}/{index}.png", picture.asnumpy())
            lines.append("\t".join(map(str, [index, *fields, f"{index}.png\n"])))
            header = mx.recordio.IRHeader(0, fields, index, 0)
            records.write_idx(index, mx.recordio.pack(header, Path(f"{folder}/{index}.png").read_bytes()))
        records.close()
        Path(f"{folder}/a.lst").write_text("".join(lines))
        data = LstDetection(f"{folder}/a.lst", folder) if kind == "list" else RecordFileDetection(f"{folder}/a.rec")
        return digest([data[index] for index in range(len(data))])


@program(tol=CLOSE)
def fine_tuning_on_two_contexts():
    from gluoncv.utils import freeze_bn, set_lr_mult
    from gluoncv.utils.parallel import DataParallelCriterion, DataParallelModel

    contexts, net = [mx.cpu(0), mx.cpu(1)], seeded_model("cifar_resnet20_v1", 0.5)
    x, y = normal(4, 3, 16, 16), _labels(10, 4)
    net(x)
    freeze_bn(net)
    set_lr_mult(net, ".*dense", 10)
    model, loss = DataParallelModel(net, contexts), DataParallelCriterion(mx.gluon.loss.SoftmaxCELoss(), contexts)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.01})
    history = []
    for _ in range(3):
        with mx.autograd.record():
            losses = loss(model(x), y)
        mx.autograd.backward(losses)
        trainer.step(4)
        history.append([each.asnumpy() for each in losses])
    return history


@program(tol=CLOSE)
def group_norm():
    return digest(seeded_model("resnet50_v1b_gn", 1)(normal(1, 3, 32, 32)))


@program(tol=CLOSE)
def tracking():
    net = seeded_model("siamrpn_alexnet_v2_otb15", 1)
    net.template(normal(1, 3, 127, 127))
    return digest(list(net.track(normal(1, 3, 287, 287)).values()))


@program(tol=CLOSE)
def saved_and_loaded():
    from gluoncv.model_zoo import get_model

    net, x = seeded_model("ssd_300_mobilenet0.25_voc", **NO_BASE), normal(1, 3, 96, 96)
    net(x)
    with tempfile.TemporaryDirectory() as folder:
        net.save_parameters(f"{folder}/net.params")
        fresh = get_model("ssd_300_mobilenet0.25_voc", **NO_BASE)
        fresh.load_parameters(f"{folder}/net.params")
        return sorted(mx.nd.load(f"{folder}/net.params"))[::9], digest(fresh(x))
