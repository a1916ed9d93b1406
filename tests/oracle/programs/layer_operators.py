"""Names, initializers and two-way inference of the operators behind Gluon's layers and losses."""

import numpy as np

import mxnet as mx
from tests.oracle import program

KERNEL = {"kernel": (3, 2), "num_filter": 4}
CALLS = {
    "dense": ("FullyConnected", (2, 3, 4), {"num_hidden": 5}),
    "dense, last axis": ("FullyConnected", (2, 3, 4), {"num_hidden": 5, "flatten": False, "no_bias": True}),
    "dense, any batch": ("FullyConnected", (0, 3), {"num_hidden": 5}),
    "convolution": ("Convolution", (2, 6, 8, 8), {**KERNEL, "num_group": 2, "stride": (2, 2)}),
    "convolution, any height": ("Convolution", (0, 3, 0, 8), KERNEL),
    "convolution, NHWC": ("Convolution", (2, 8, 8, 3), {**KERNEL, "layout": "NHWC"}),
    "deconvolution": ("Deconvolution", (2, 6, 4, 4), {**KERNEL, "num_group": 2, "no_bias": False}),
    "deconvolution, NHWC": ("Deconvolution", (2, 4, 4, 3), {**KERNEL, "layout": "NHWC"}),
    "pooling, any batch": ("Pooling", (0, 3, 8, 8), {"kernel": (3, 3), "stride": (2, 2)}),
    "upsampling": ("UpSampling", (1, 3, 4, 4), {"scale": 2, "sample_type": "bilinear", "num_filter": 3}),
    "prelu": ("LeakyReLU", (2, 3, 4), {"act_type": "prelu"}),
    "rrelu": ("LeakyReLU", (2, 3), {"act_type": "rrelu"}),
    "layer norm": ("LayerNorm", (0, 3, 4), {"axis": 1}),
    "layer norm, statistics": ("LayerNorm", (2, 3, 4), {"output_mean_var": True}),
    "group norm": ("GroupNorm", (2, 6, 4), {"num_groups": 2, "output_mean_var": True}),
    "instance norm": ("InstanceNorm", (2, 6, 4), {}),
    "softmax head": ("SoftmaxOutput", (0, 3), {}),
    "softmax head, positions": ("SoftmaxOutput", (2, 3, 4, 5), {"multi_output": True}),
    "softmax head, last axis": ("SoftmaxOutput", (2, 3, 4), {"preserve_shape": True}),
    "regression, column": ("LinearRegressionOutput", (2, 1), {}),
    "regression": ("LogisticRegressionOutput", (2, 3), {}),
    "svm": ("SVMOutput", (2, 3), {}),
    "loss": ("make_loss", (2, 3), {}),
    "sparseness": ("IdentityAttachKLSparseReg", (2, 3), {}),
}


@program(cases=list(CALLS))
def from_data_alone(case):
    name, shape, attrs = CALLS[case]
    graph = getattr(mx.sym, name)(mx.sym.var("x"), name="layer", **attrs)
    return {
        "names": [graph.list_arguments(), graph.list_auxiliary_states(), graph.list_outputs()],
        "initializers": {key: each["__init__"] for key, each in graph.attr_dict().items() if "__init__" in each},
        "shapes": graph.infer_shape_partial(x=shape),
        "types": [[np.dtype(each).name for each in group] for group in graph.infer_type(x="float32")],
    }


def data_from_its_consumers():
    dense = mx.sym.FullyConnected(mx.sym.var("x", shape=(0, 3)), num_hidden=4)
    convolved = mx.sym.Convolution(mx.sym.var("x", shape=(0, 3, 0, 0)), **KERNEL)
    return [
        (dense + mx.sym.var("y")).infer_shape(y=(2, 4)),
        (convolved + mx.sym.var("y")).infer_shape(y=(2, 4, 5, 5)),
        (mx.sym.Activation(mx.sym.var("x"), act_type="tanh") + mx.sym.var("y")).infer_shape(y=(2, 4)),
    ]


def ctc_lengths_by_name():
    data, label, lengths = mx.nd.array(np.random.randn(4, 2, 3)), mx.nd.array([[1, 2], [2, 1]]), mx.nd.array([1, 2])
    graph = mx.sym.contrib.ctc_loss(mx.sym.var("x"), use_label_lengths=True, name="ctc")
    loss = mx.nd.contrib.CTCLoss(data, label, label_lengths=lengths, use_label_lengths=True)
    return [loss, graph.list_arguments(), graph.list_outputs()]


def sparseness_over_two_steps():
    graph = mx.sym.IdentityAttachKLSparseReg(mx.sym.var("x"), penalty=0.5, momentum=0.6)
    data, average = mx.nd.array(np.random.rand(3, 2)), mx.nd.zeros(2)
    data.attach_grad()
    for _ in range(2):
        with mx.autograd.record():
            out = mx.nd.CachedOp(graph)(data, average)
        out.backward()
    return [data.grad, average]
