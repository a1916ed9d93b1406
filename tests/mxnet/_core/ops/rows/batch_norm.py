"""The BatchNorm operators."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal, positive
from tests.mxnet._core.ops.table import Row

# The recordings come from MXNet's CPU kernels, which move the statistics in the backward pass.
TRAIN = {"train": True, "settings": {"batchnorm": "mxnet-cpu"}}
EPS, MOMENTUM = float(np.float32(1e-3)), float(np.float32(0.9))


def inputs(*shape, axis=1, dtype=None, parameters=None):
    each = parameters or (shape[axis],)
    return (
        normal(*shape, mean=0.5, scale=2),
        positive(*each, dtype=dtype),
        normal(*each, dtype=dtype),
        normal(*each, dtype=dtype, grad=False),
        positive(*each, dtype=dtype, grad=False),
    )


def moments(data):
    over = (0, *range(2, data.ndim))
    return data.mean(over), data.var(over)


def predicted(data, gamma, beta, mean, variance):
    last = (np.moveaxis(data, 1, -1) - mean) / np.sqrt(variance + EPS) * gamma + beta
    return np.moveaxis(last, -1, 1)


def trained(data, gamma, beta, *_):
    return predicted(data, gamma, beta, *moments(data))


def moved(data, gamma, beta, mean, variance):
    batch_mean, batch_variance = moments(data)
    return {3: MOMENTUM * mean + (1 - MOMENTUM) * batch_mean, 4: MOMENTUM * variance + (1 - MOMENTUM) * batch_variance}


def by_formula(op, *operands, expect=trained, **more):
    reason = "MXNet lacks this case or gets its statistics wrong, and it moves them in the backward pass."
    return Row(op, *operands, fix_gamma=False, train=True, expect=expect, expect_inputs=moved, reason=reason, **more)


BOTH = ("float32", "float64")
ROWS = [
    Row("BatchNorm", *inputs(4, 3, 2, 5), fix_gamma=False, dtypes=BOTH, **TRAIN),
    Row("BatchNorm", *inputs(4, 3, 2, 5, dtype="float32"), fix_gamma=False, dtypes="float16", tol=5e-3, **TRAIN),
    Row("BatchNorm", *inputs(6, 3), **TRAIN),
    Row("BatchNorm", *inputs(2, 4, 3, axis=-1), axis=-1, fix_gamma=False, eps=0.1, momentum=0.3, **TRAIN),
    Row("BatchNorm", *inputs(3, 2, 2, 2, 2, axis=0), axis=0, fix_gamma=False, cudnn_off=True, **TRAIN),
    Row("BatchNorm", *inputs(4, 3, 2), fix_gamma=False, use_global_stats=True, **TRAIN),
    Row("BatchNorm", *inputs(4, 3, 2), fix_gamma=False, output_mean_var=True, **TRAIN),
    Row("BatchNorm", *inputs(4, 3, 2), fix_gamma=False, output_mean_var=True),
    Row("BatchNorm", *inputs(4, 3, 2, 5), fix_gamma=False, dtypes=BOTH),
    Row("BatchNorm", *inputs(4, 3, 2, parameters=(1, 3, 1)), fix_gamma=False, grads=[0]),
    Row("BatchNorm", *inputs(4, 3, 2, parameters=(5,)), fix_gamma=False, grads=[0]),
    by_formula("BatchNorm", *inputs(4, 3, 2)),
    Row(
        "BatchNorm",
        *inputs(4, 3),
        expect=lambda data, gamma, *rest: predicted(data, 1, *rest),
        reason="MXNet overwrites a fixed gamma in prediction too.",
    ),
    Row("BatchNorm", *inputs(4, 3), axis=2, error=True, match="axis must be between -2 and 1"),
    Row("BatchNorm", *inputs(4, 3), dtypes="float16", error=True, match="gamma must be float32"),
    Row("BatchNorm", integers(4, 3), *inputs(4, 3)[1:], dtypes="int32", error=True, match="floating-point"),
    Row(
        "BatchNorm",
        *inputs(4, 3, parameters=(2,)),
        error="MXNetError",
        match="gamma needs a value for each of the 3 channels",
        reason="MXNet reads past the end of the array.",
    ),
    Row(
        "_contrib_BatchNormWithReLU",
        *inputs(4, 3, 2, 5),
        fix_gamma=False,
        expect=lambda *given: np.maximum(predicted(*given), 0),
        reason="In prediction, MXNet's gradient is zero.",
    ),
    by_formula("_contrib_BatchNormWithReLU", *inputs(4, 3), expect=lambda *given: np.maximum(trained(*given), 0)),
    by_formula("BatchNorm_v1", *inputs(4, 3, 2, 2)),
    by_formula(
        "BatchNorm_v1",
        *inputs(4, 3),
        output_mean_var=True,
        grads=[],
        expect=lambda *given: [trained(*given), *moments(given[0])],
    ),
    Row("_contrib_SyncBatchNorm", *inputs(4, 3, 2, 2), key="one", fix_gamma=False, tol=1e-4, **TRAIN),
    Row("_contrib_SyncBatchNorm", *inputs(4, 3, 2, 2), key="two", ndev=2, fix_gamma=False, grads=[]),
]
