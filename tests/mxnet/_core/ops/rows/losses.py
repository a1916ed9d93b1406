"""Loss heads and likelihoods."""

import itertools

import numpy as np

from tests.mxnet._core.ops.inputs import indices, normal, uniform, values
from tests.mxnet._core.ops.table import FLOATS, Row

WIDE = ("float32", "float64")
NORMALIZATIONS = ("null", "batch", "valid")
SOME_IGNORED = values([[1, 0, -1], [-1, 0, 1]], grad=False)


def labels(data, dtype=None):
    return values(data, dtype, grad=False)


def targets(*shape):
    return uniform(*shape, grad=False)


def ctc_by_paths(data, label):
    """Sums over every path of classes. The blank is 0, and an impossible label costs nothing."""
    steps, _, classes = data.shape
    losses = []
    for scores, row in zip(data.swapaxes(0, 1), label, strict=True):
        chance = sum(
            softmax(scores)[range(steps), path].prod()
            for path in itertools.product(range(classes), repeat=steps)
            if [key for key, _ in itertools.groupby(path) if key] == list(row[row > 0])
        )
        losses.append(-np.log(chance or 1.0))
    return np.array(losses)


def softmax(data):
    return np.exp(data) / np.exp(data).sum(1, keepdims=True)


def smoothed_gradient(heads, data, label):
    return (softmax(data) - np.where(label[:, None] == np.arange(3)[:, None], 0.75, 0.125)) / 2


def moved(data, average):
    return 0.75 * average + 0.25 * data.mean(0)


def sparseness_gradient(heads, data, average):
    average = moved(data, average)
    return heads[0] + 0.5 * (0.75 / (1 - average) - 0.25 / average)


ROWS = [
    Row("SoftmaxOutput", normal(3, 4), indices(3, high=4), dtypes=FLOATS),
    Row("SoftmaxOutput", normal(3, 4), labels([1, 7, 2.6]), grad_scale=0.5),
    Row(
        "SoftmaxOutput",
        normal(2, 3),
        labels([1, 2]),
        out_grad=True,
        expect=lambda data, label: softmax(data),
        expect_grads=lambda heads, data, label: heads[0] * (softmax(data) - np.eye(3)[1:]),
        reason="MXNet multiplies by the output, not by the head gradient.",
    ),
    Row("SoftmaxOutput", normal(3, 4), labels([1, 2, 0]), smooth_alpha=0.3, use_ignore=True, ignore_label=2),
    Row("SoftmaxOutput", normal(2, 3), labels([-1, -1]), use_ignore=True, normalization="valid"),
    Row("SoftmaxOutput", normal(2, 3, 2), indices(2, 3, high=2), grads=()),
    *[
        Row("SoftmaxOutput", data, label, normalization=normalization, use_ignore=use_ignore, **options)
        for data, label, options in (
            (normal(3, 4), labels([1, -1, 3]), {}),
            (normal(2, 2, 3), SOME_IGNORED, {"multi_output": True}),
            (normal(2, 3, 2), SOME_IGNORED, {"preserve_shape": True}),
        )
        for normalization, use_ignore in (("null", True), ("batch", True), ("valid", True), ("valid", False))
    ],
    *[
        Row("SoftmaxOutput", normal(2, 3, 2, 2), indices(*shape, high=3), multi_output=True)
        for shape in ((2, 4), (2, 2, 2), (2, 1, 2, 2))
    ],
    Row("SoftmaxOutput", normal(2, 3), targets(2, 3), grad_scale=2),
    Row("SoftmaxOutput", normal(2, 3, 5), targets(2, 3, 5), multi_output=True),
    Row(
        "SoftmaxOutput",
        normal(2, 3, 2),
        indices(2, 2, high=3),
        multi_output=True,
        smooth_alpha=0.25,
        expect=lambda data, label: softmax(data),
        expect_grads=smoothed_gradient,
        reason="MXNet ignores smooth_alpha with multi_output.",
    ),
    Row("SoftmaxOutput", normal(2, 3), indices(3, high=3), error=True, match="label must have shape"),
    Row(
        "SoftmaxOutput",
        normal(2, 3, 2),
        indices(2, 3, high=2),
        grads=(0,),
        error="MXNetError",
        match="preserve_shape",
        reason="MXNet reads the first two of the six labels.",
    ),
    *[
        row
        for op in ("LinearRegressionOutput", "LogisticRegressionOutput", "MAERegressionOutput")
        for row in (
            Row(op, normal(2, 3), targets(2, 3), dtypes=FLOATS),
            Row(op, normal(2, 2, 2), targets(2, 4), grad_scale=3),
            Row(op, [[0], [1], [2]], labels([1, 1, 1])),
            Row(op, normal(2, 3), uniform(2), error=True, match="label must have"),
        )
    ],
    Row("SVMOutput", normal(3, 4), indices(3, high=4), dtypes=WIDE),
    Row("SVMOutput", normal(3, 4), indices(3, high=4), margin=0.5, regularization_coefficient=3),
    Row("SVMOutput", [[-2, -1, 0], [1, 2, 1]], labels([0, 2]), use_linear=True, regularization_coefficient=3),
    *[Row("MakeLoss", normal(2, 3), grad_scale=3, valid_thresh=0.1, normalization=each) for each in NORMALIZATIONS],
    Row("MakeLoss", [-1, 0], normalization="valid", dtypes=FLOATS),
    Row("make_loss", normal(2, 3), dtypes=(*FLOATS, "int32")),
    Row(
        "IdentityAttachKLSparseReg",
        uniform(3, 2),
        uniform(2, low=0.2, high=0.8, grad=False),
        sparseness_target=0.25,
        penalty=0.5,
        momentum=0.75,
        train=True,
        expect=lambda data, average: data,
        expect_grads=sparseness_gradient,
        expect_inputs=lambda data, average: {1: moved(data, average)},
        reason="MXNet has it for symbols only.",
    ),
    Row("softmax_cross_entropy", normal(3, 4), indices(3, high=4), dtypes=WIDE),
    Row(
        "softmax_cross_entropy",
        [[0, 50]],
        labels([0]),
        expect=lambda data, label: np.logaddexp(*data.T) - data[:, 0],
        reason="MXNet caps each loss at 18.4.",
    ),
    Row(
        "softmax_cross_entropy",
        normal(1, 3),
        labels([3]),
        error="MXNetError",
        match="between 0 and 2",
        reason="MXNet reads beyond the row.",
    ),
    Row("CTCLoss", normal(5, 3, 4), labels([[1, 2, 2], [3, 0, 1], [0, 0, 0]])),
    Row("CTCLoss", normal(4, 2, 3), labels([[0, 1], [1, -1]], "int32"), blank_label="last"),
    Row("CTCLoss", normal(4, 2, 3), labels([[1, 2], [1, 0]]), labels([4, 2]), use_data_lengths=True),
    Row("CTCLoss", normal(4, 2, 3), labels([[1, 2], [1, 2]]), labels([2, 1]), use_label_lengths=True),
    Row(
        "CTCLoss",
        normal(4, 2, 3),
        labels([[1, 0], [0, -1]]),
        labels([3, 4]),
        labels([2, 1]),
        use_data_lengths=True,
        use_label_lengths=True,
        blank_label="last",
    ),
    Row("CTCLoss", normal(2, 2, 3), labels([[1, 1], [1, 2]]), grads=()),
    Row(
        "CTCLoss",
        normal(2, 2, 3),
        labels([[1, 1], [1, 2]]),
        dtypes=FLOATS,
        expect=ctc_by_paths,
        reason="MXNet leaves the gradient of an impossible label unset.",
    ),
    Row(
        "CTCLoss",
        normal(2, 1, 3),
        labels([[0, 0]]),
        expect=ctc_by_paths,
        reason="MXNet gives garbage when every label is empty.",
    ),
    Row("CTCLoss", normal(1, 1, 3), labels([[1, 2]]), error=True, match="more than the data's 1 steps"),
    Row(
        "CTCLoss",
        normal(3, 1, 3),
        labels([[1, 5]]),
        error="MXNetError",
        match="between 0 and 2",
        reason="MXNet reads beyond the scores.",
    ),
    Row(
        "CTCLoss",
        normal(3, 1, 3),
        labels([[1]]),
        labels([4]),
        use_data_lengths=True,
        error="MXNetError",
        match="data_lengths",
        reason="MXNet reads beyond the scores.",
    ),
]
