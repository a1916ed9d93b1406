"""Networks of the kinds that were published as checkpoints, spelled as each generation of MXNet wrote them."""

import json
import tempfile

import numpy as np

import mxnet as mx
from tests.oracle import program
from tests.oracle.symbolic import random, values

# Version 0.8 wrote every attribute, defaults too.
_DEFAULTS = {
    "Convolution": "cudnn_off=False cudnn_tune=off dilate=(1,1) no_bias=False num_group=1 pad=(0,0) stride=(1,1) "
    "workspace=1024",
    "Deconvolution": "adj=(0,0) no_bias=True num_group=1 pad=(0,0) target_shape=(0,0) workspace=512",
    "Pooling": "global_pool=False pad=(0,0) pooling_convention=valid stride=(1,1)",
    "LeakyReLU": "lower_bound=0.125 slope=0.25 upper_bound=0.334",
    "BatchNorm": "eps=0.001 fix_gamma=True momentum=0.9 use_global_stats=False",
    "FullyConnected": "no_bias=False",
    "SoftmaxOutput": "grad_scale=1 ignore_label=-1 multi_output=False normalization=null use_ignore=False",
    "Crop": "center_crop=False h_w=(0,0) offset=(0,0)",
    "UpSampling": "multi_input_mode=concat num_filter=0 workspace=512",
    "Reshape": "keep_highest=False reverse=False target_shape=(0,0)",
    "MakeLoss": "grad_scale=1 normalization=null valid_thresh=0",
}
_STYLES = {"0.8": ("param", None), "0.9": ("attr", 904), "0.11": ("attr", 1100), "1.2": ("attrs", 10200)}


class _File:
    """Writes nodes by hand, since today's functions would respell them."""

    def __init__(self, style):
        self.key, self.version = _STYLES[style]
        self.nodes = []

    def node(self, op, name, inputs=(), attrs="", variables=""):
        inputs = [*inputs, *(self.node("null", f"{name}_{each}") for each in variables.split())]
        fields = {"op": op, "name": name, "inputs": [[each, 0, 0][: 3 if self.version else 2] for each in inputs]}
        if not self.version:
            attrs, fields["backward_source_id"] = f"{_DEFAULTS.get(op, '')} {attrs}", -1
        self.nodes.append({**fields, self.key: dict(each.split("=") for each in attrs.split())})
        return len(self.nodes) - 1

    def convolution(self, name, data, filters, attrs="kernel=(3,3)", op="Convolution"):
        return self.node(op, name, [data], f"num_filter={filters} {attrs}", "weight bias")

    def batch_norm(self, name, data, attrs="", op="BatchNorm"):
        return self.node(op, name, [data], attrs, "gamma beta" + " moving_mean moving_var" * bool(self.version))

    def text(self, *heads):
        variables = [place for place, node in enumerate(self.nodes) if node["op"] == "null"]
        version = {"attrs": {"mxnet_version": ["int", self.version]}} if self.version else {}
        return json.dumps(
            {"nodes": self.nodes, "arg_nodes": variables, "heads": [[head, 0] for head in heads], **version}
        )


def _face_proposals(file, data):
    net = file.node("LeakyReLU", "prelu1", [file.convolution("conv1", data, 4)], "act_type=prelu", "gamma")
    net = file.node("Pooling", "pool1", [net], "kernel=(3,3) pool_type=max pooling_convention=full stride=(2,2)")
    scores = file.node("SoftmaxActivation", "prob", [file.convolution("score", net, 2, "kernel=(1,1)")], "mode=channel")
    flat = file.node("FullyConnected", "fc", [file.node("Flatten", "flat", [net])], "num_hidden=5", "weight bias")
    return scores, file.node("LeakyReLU", "prelu2", [flat], "act_type=prelu", "gamma")


def _face_embedding(file, data):
    net = file.node("_MulScalar", "scaled", [file.node("_MinusScalar", "centred", [data], "scalar=0.5")], "scalar=0.25")
    start = file.batch_norm("bn0", file.convolution("conv0", net, 4), "eps=2e-05 fix_gamma=False")
    net = file.convolution("depthwise", start, 4, "kernel=(3,3) pad=(1,1) num_group=4")
    net = file.node(
        "_Plus", "_plus0", [file.node("Activation", "relu", [file.batch_norm("bn1", net)], "act_type=relu"), start]
    )
    net = file.node(
        "FullyConnected", "fc", [file.node("Dropout", "drop", [net], "p=0.4")], "num_hidden=6", "weight bias"
    )
    return (file.node("L2Normalization", "unit", [file.batch_norm("fc1", net)], "eps=1e-10 mode=instance"),)


def _classifier_of_first_versions(file, data):
    net = file.batch_norm(
        "bn", file.convolution("conv", data, 4, op="Convolution_v1"), "fix_gamma=False", "BatchNorm_v1"
    )
    net = file.node("LRN", "norm", [net], "alpha=0.0001 beta=0.75 knorm=2 nsize=3")
    pools = [
        file.node("Pooling_v1", kind, [net], f"kernel=(3,3) pad=(1,1) pool_type={kind}") for kind in ("avg", "max")
    ]
    net = file.node(
        "Concat", "joined", [file.node("ElementWiseSum", "sum", pools, "num_args=2"), net], "dim=1 num_args=2"
    )
    net = file.node("Pooling", "global", [net], "global_pool=True kernel=(7,7) pool_type=avg")
    net = file.node("FullyConnected", "fc", [file.node("Flatten", "flat", [net])], "num_hidden=3", "weight bias")
    return (file.node("Softmax", "softmax", [net], "grad_scale=1", "label"),)


def _segmentation(file, data):
    coarse = file.convolution("conv", data, 2, "kernel=(3,3) stride=(2,2) pad=(2,2)")
    learnt = file.node("Deconvolution", "up", [coarse], "kernel=(4,4) stride=(2,2) num_filter=2 no_bias=True", "weight")
    nearest = file.node("UpSampling", "nearest", [coarse], "num_args=1 sample_type=nearest scale=2")
    smooth = file.node(
        "UpSampling", "smooth", [coarse], "num_args=2 num_filter=2 sample_type=bilinear scale=2", "weight"
    )
    crops = [
        file.node("Crop", "crop0", [learnt, data], "num_args=2 offset=(1,2)"),
        file.node("Crop", "crop1", [nearest, data], "num_args=2 center_crop=True"),
        file.node("Crop", "crop2", [smooth], "num_args=1 h_w=(10,10)"),
    ]
    total = file.node("ElementWiseSum", "sum", crops, "num_args=3")
    return (
        file.node("SoftmaxOutput", "softmax", [total], "multi_output=True use_ignore=True ignore_label=255", "label"),
    )


def _detector(file, data):
    net = file.convolution("conv", data, 4, "kernel=(3,3) stride=(3,3) dilate=(2,2)")
    anchors = file.node(
        "_contrib_MultiBoxPrior", "anchors", [net], "clip=False ratios=(1,) sizes=(0.4,) steps=(-1.0,-1.0)"
    )
    offsets = file.node("Flatten", "offsets", [file.node("transpose", "last", [net], "axes=(0,2,3,1)")])
    scores = file.node("Reshape", "classes", [file.convolution("score", net, 3, "kernel=(1,1)")], "shape=(0,3,-1)")
    scores = file.node("SoftmaxActivation", "prob", [scores], "mode=channel")
    attrs = "force_suppress=False nms_threshold=0.5 nms_topk=400 variances=(0.1,0.1,0.2,0.2)"
    return (file.node("_contrib_MultiBoxDetection", "detection", [scores, offsets, anchors], attrs),)


_NETWORKS = {
    each.__name__[1:]: each
    for each in (_face_proposals, _face_embedding, _classifier_of_first_versions, _segmentation, _detector)
}


def _drawn(symbol, **shapes):
    arguments, _, states = symbol.infer_shape(**shapes)
    args = dict(zip(symbol.list_arguments(), arguments))  # noqa: B905
    aux = dict(zip(symbol.list_auxiliary_states(), states))  # noqa: B905
    return (
        {name: random(*shape) / 3 for name, shape in args.items() if name not in shapes and "label" not in name},
        {name: random(*shape).abs() + 0.5 for name, shape in aux.items()},
    )


@program(cases=[f"{network} {style}" for network in _NETWORKS for style in _STYLES], tol=1e-4)
def published(case):
    network, style = case.split()
    file, data = _File(style), random(1, 3, 10, 10)
    text = file.text(*_NETWORKS[network](file, file.node("null", "data")))
    symbol = mx.sym.load_json(text)
    labels = [name for name in symbol.list_arguments() if name.endswith("label")]
    with tempfile.TemporaryDirectory() as folder:
        mx.model.save_checkpoint(f"{folder}/net", 0, None, *_drawn(symbol, data=data.shape))
        with open(f"{folder}/net-symbol.json", "w") as stored:
            stored.write(text)
        module = mx.mod.Module.load(f"{folder}/net", 0, label_names=labels)
        block = mx.gluon.SymbolBlock.imports(
            f"{folder}/net-symbol.json", ["data", *labels], f"{folder}/net-0000.params"
        )
    module.bind([("data", data.shape)], for_training=False)
    module.forward(mx.io.DataBatch([data]))
    through_block = block(data, *(module._exec_group.execs[0].arg_dict[name] for name in labels))
    return symbol.list_inputs(), symbol.list_outputs(), module.get_outputs(), through_block


def _text_reader():
    columns = mx.sym.Convolution(mx.sym.var("data"), kernel=(4, 2), num_filter=3, name="conv")
    sequence = mx.sym.transpose(mx.sym.squeeze(columns, axis=2), axes=(2, 0, 1))
    layer = mx.gluon.rnn.LSTM(2, bidirectional=True, input_size=3, prefix="lstm_")
    zeros = [mx.sym.zeros((2, 0, 2))] * 2
    scores = mx.sym.FullyConnected(layer(sequence, zeros)[0], num_hidden=4, flatten=False, name="scores")
    loss = mx.sym.MakeLoss(mx.sym.contrib.ctc_loss(scores, mx.sym.var("label")), name="loss")
    return mx.sym.Group([mx.sym.BlockGrad(mx.sym.softmax(scores), name="prob"), loss])


@program(cases=["CTCLoss", "_contrib_CTCLoss", "_contrib_ctc_loss"], tol=2e-4)
def text_reader_trains_and_is_cut_for_prediction(spelling):
    symbol = mx.sym.load_json(_text_reader().tojson().replace('"op": "CTCLoss"', f'"op": "{spelling}"'))
    batch = mx.io.DataBatch([random(2, 1, 4, 7)], [mx.nd.array([[1, 2, 2], [3, 0, 0]])])
    module = mx.mod.Module(symbol, label_names=["label"])
    module.bind([("data", (2, 1, 4, 7))], [("label", (2, 3))])
    module.set_params(*_drawn(symbol, data=(2, 1, 4, 7), label=(2, 3)))
    module.init_optimizer(optimizer_params={"learning_rate": 0.1})
    module.forward_backward(batch)
    module.update()
    reader = mx.mod.Module(symbol.get_internals()["scores_output"], label_names=None)
    reader.bind([("data", (1, 1, 4, 5))], for_training=False)
    reader.set_params(*module.get_params())
    operators = sorted({node["op"] for node in json.loads(symbol.tojson())["nodes"]})
    return (
        operators,
        values(module.get_outputs()),
        module.get_params(),
        reader.predict(np.ones((1, 1, 4, 5), "float32")),
    )
