"""GluonCV's models take training steps, with its own transforms, targets and losses."""

import contextlib
from unittest import mock

import numpy as np

import mxnet as mx
from tests.oracle import program
from tests.oracle.clients._gluoncv import (
    NO_BASE,
    SPREADS,
    ignored_regions_are_zero,
    normal,
    pictures,
    seeded_model,
    small_rcnn,
)

MODES = ["eager", "hybridized"]
CLOSE = (2e-3, 2e-4)
# With half of its ReLUs off, an untrained network is chaotic: rounding alone moves its gradients by a tenth.
CALM = {**SPREADS, "beta": (2, 3)}


def _train(net, mode, batch, losses_of, rate):
    """The losses of each step. The later ones depend on the gradients and on the updates."""
    from gluoncv.utils import LRScheduler

    net.hybridize(active=mode == "hybridized", static_alloc=True)
    schedule = LRScheduler("cosine", base_lr=rate, niters=10)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"lr_scheduler": schedule, "momentum": 0.9, "wd": 5e-4})
    history = []
    for _ in range(3):
        with mx.autograd.record():
            losses = losses_of(*batch)
        mx.autograd.backward(list(losses))
        trainer.step(len(batch[0]))
        history.append([loss.asnumpy() for loss in losses])
    return history


def _first(loader):
    return [array.as_in_context(mx.cpu()) for array in next(iter(loader))]


@program(cases=MODES, tol=CLOSE)
def classifier(mode):
    from gluoncv.data.transforms import RandomCrop

    transforms = mx.gluon.data.vision.transforms
    net, loss = seeded_model("cifar_resnet20_v1", 0.1, CALM), mx.gluon.loss.SoftmaxCrossEntropyLoss()
    steps = transforms.Compose([RandomCrop(32, pad=4), transforms.ToTensor(), transforms.Normalize(0.5, 0.25)])
    samples = pictures(4, classes=10).transform(lambda image, label: (steps(image), label[0, 4]))
    return _train(net, mode, _first(mx.gluon.data.DataLoader(samples, 4)), lambda x, y: [loss(net(x), y)], 3e-4)


@program(cases=MODES, tol=CLOSE)
def ssd(mode):
    from gluoncv.data.transforms.presets.ssd import SSDDefaultTrainTransform
    from gluoncv.loss import SSDMultiBoxLoss

    net, loss = seeded_model("ssd_300_mobilenet0.25_voc", 0.3, CALM, **NO_BASE), SSDMultiBoxLoss()
    with mx.autograd.train_mode():
        anchors = net(normal(2, 3, 96, 96))[2]
    loader = mx.gluon.data.DataLoader(pictures(4).transform(SSDDefaultTrainTransform(96, 96, anchors)), 4)

    def losses_of(x, classes, boxes):
        _, class_loss, box_loss = loss(*net(x)[:2], classes, boxes)
        return [*class_loss, *box_loss]

    return _train(net, mode, _first(loader), losses_of, 1e-4)


@program(cases=MODES, tol=CLOSE)
def yolo(mode):
    from gluoncv.data.batchify import Pad, Stack, Tuple
    from gluoncv.data.dataloader import RandomTransformDataLoader
    from gluoncv.data.transforms.presets.yolo import YOLO3DefaultTrainTransform

    net = seeded_model("yolo3_mobilenet0.25_voc", 0.3, CALM, **NO_BASE)
    loader = RandomTransformDataLoader(
        [YOLO3DefaultTrainTransform(96, 96, net)],
        pictures(4),
        batch_size=4,
        batchify_fn=Tuple(*[Stack()] * 6, Pad(axis=0, pad_val=-1)),
    )
    return _train(net, mode, _first(loader), lambda x, *targets: net(x, targets[-1], *targets[:-1]), 1e-5)


@program(cases=MODES, tol=CLOSE)
def center_net(mode):
    from gluoncv.loss import HeatmapFocalLoss, MaskedL1Loss
    from gluoncv.model_zoo.center_net.target_generator import CenterNetTargetGenerator

    net = seeded_model("center_net_mobilenetv3_small_duc_voc", 0.3, CALM, **NO_BASE)
    targets_of = CenterNetTargetGenerator(20, 16, 16)

    # GluonCV's default transform passes a column of classes, and NumPy 2.4 refuses int() of its rows.
    def transform(image, label):
        return mx.nd.image.to_tensor(mx.nd.image.resize(image, 64)), *targets_of(label[:, :4] / 4, label[:, 4])

    loader = mx.gluon.data.DataLoader(pictures(2).transform(transform), 2)
    focal, masked = HeatmapFocalLoss(from_logits=True), MaskedL1Loss()

    def losses_of(x, heatmap, *targets):
        heat, size, centre = net(x)
        return [focal(heat, heatmap), masked(size, *targets[:2]), masked(centre, *targets[2:])]

    return _train(net, mode, _first(loader), losses_of, 1e-6)


@program(cases=MODES, tol=CLOSE)
def segmentation(mode):
    from gluoncv.loss import MixSoftmaxCrossEntropyLoss

    net = seeded_model("fastscnn_citys", 0.3, CALM, **NO_BASE, crop_size=96, aux=True)
    net.apply(lambda layer: isinstance(layer, mx.gluon.nn.Dropout) and setattr(layer, "_rate", 0))
    loss, batch = (
        MixSoftmaxCrossEntropyLoss(),
        [normal(4, 3, 96, 96), mx.nd.array(np.random.randint(-1, 3, (4, 96, 96)))],
    )
    return _train(net, mode, batch, lambda x, y: [loss(*net(x), y)], 1e-2)


@contextlib.contextmanager
def _in_order(module):
    """The sampler sorts random keys, and then a few distinct labels, whose ties MXNet leaves in no fixed order."""
    argsort = module.argsort

    def ascending(low, high, shape):
        return module.arange(shape[0]) / shape[0]

    def without_ties(data, axis=-1, is_ascend=True):
        nudges = module.contrib.arange_like(data) * (1e-4 if is_ascend else -1e-4)
        return argsort(data + nudges, axis=axis, is_ascend=is_ascend)

    with mock.patch.object(module.random, "uniform", ascending), mock.patch.object(module, "argsort", without_ties):
        yield


@ignored_regions_are_zero()
def _rcnn_steps(net, mode, sample, task_of, losses):
    """GluonCV's own forward and backward pass, in which samples are drawn in order and not at random."""

    net.hybridize(active=mode == "hybridized", static_alloc=True)
    net.collect_params().setattr("grad_req", "null")
    net.collect_train_params().setattr("grad_req", "write")
    trainer = mx.gluon.Trainer(net.collect_train_params(), "sgd", {"learning_rate": 1e-3, "momentum": 0.9})
    loss = mx.gluon.loss
    task = task_of(net, trainer, loss.SigmoidBCELoss(), loss.HuberLoss(1 / 9), loss.SoftmaxCELoss(), loss.HuberLoss())
    sample = [(part[0] if isinstance(part, list | tuple) else part).as_in_context(mx.cpu()) for part in sample]
    history = []
    with _in_order(mx.nd), _in_order(mx.sym):
        for _ in range(3):
            history.append([value.asnumpy() for value in task.forward_backward(sample)[:losses]])
            trainer.step(1)
    return history


@program(cases=MODES, tol=CLOSE)
def faster_rcnn(mode):
    from gluoncv.data.batchify import FasterRCNNTrainBatchify
    from gluoncv.data.transforms.presets.rcnn import FasterRCNNDefaultTrainTransform
    from gluoncv.model_zoo.rcnn.faster_rcnn.data_parallel import ForwardBackwardTask

    net = small_rcnn(with_masks=False)
    samples = pictures(1, classes=3).transform(FasterRCNNDefaultTrainTransform(96, 128, net, multi_stage=True))
    sample = FasterRCNNTrainBatchify(net)([samples[0]])
    return _rcnn_steps(net, mode, sample, lambda *parts: ForwardBackwardTask(*parts, 1.0, False), losses=4)


@program(cases=MODES, tol=CLOSE)
def mask_rcnn(mode):
    from gluoncv.data.batchify import MaskRCNNTrainBatchify
    from gluoncv.data.transforms.presets.rcnn import FasterRCNNDefaultTrainTransform
    from gluoncv.model_zoo.rcnn.mask_rcnn.data_parallel import ForwardBackwardTask

    net, mask_loss = small_rcnn(with_masks=True), mx.gluon.loss.SigmoidBCELoss()
    # The transform for masks needs pycocotools, so stripes stand in for its polygons.
    samples = pictures(1, classes=3).transform(FasterRCNNDefaultTrainTransform(96, 128, net, multi_stage=True))
    masks = mx.nd.array(np.indices((96, 128)) // 7 % 2)
    sample = MaskRCNNTrainBatchify(net)([(*samples[0], masks)])
    return _rcnn_steps(net, mode, sample, lambda *parts: ForwardBackwardTask(*parts, mask_loss, False), losses=5)
