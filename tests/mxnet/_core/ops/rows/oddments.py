import numpy as np

from tests.mxnet._core.ops.inputs import indices, integers, normal, positive, uniform, values
from tests.mxnet._core.ops.table import FLOATS, Row

GPU_ONLY = "MXNet has no CPU kernel."
HALVES = [-2.5, -1.5, -0.4, 0, 0.5, 1.9]
NAN = float("nan")
SKETCH = values([[0, 3, 3, 1]], grad=False), values([[1, -1, 1, 1]], grad=False)


def _fft(x):
    spectrum = np.fft.fft(x)
    return np.stack([spectrum.real, spectrum.imag], -1).reshape(*x.shape[:-1], -1)


def _ifft(x):
    return np.fft.ifft(x[..., 0::2] + 1j * x[..., 1::2]).real * (x.shape[-1] // 2)


def _sketch(x, h, s):
    return (x * s) @ np.eye(5)[h.astype(int).ravel()]


def _hawkes(lags, end, marks=None):
    parameters = positive(3, 2), uniform(2), positive(2), positive(3, 2)
    return *parameters, lags, marks or indices(3, 4, high=2, dtype="int32"), [4, 0, 2], [end] * 3


ROWS = [
    Row("cast_storage", normal(2, 3), stype="default", dtypes=FLOATS),
    Row("_scatter_elemwise_div", normal(2), positive(2)),
    Row("_scatter_plus_scalar", normal(2), scalar=2),
    Row("_scatter_minus_scalar", normal(2), scalar=2),
    Row("_contrib_quadratic", normal(2, 3), a=1.5, b=-2, c=0.25, dtypes=FLOATS),
    Row("_contrib_quadratic", integers(3), a=1, b=2, c=3, dtypes="int32"),
    Row("_contrib_quadratic", normal(1)),
    Row("_contrib_round_ste", HALVES, dtypes=FLOATS),
    Row("_contrib_sign_ste", HALVES, dtypes=FLOATS),
    Row("_contrib_allclose", [1e10, 1e-8], [1.000001e10, 1e-9], grads=(), dtypes=("float32", "float64")),
    Row("_contrib_allclose", [1, 2], [1, 2.5], grads=(), dtypes=FLOATS),
    Row("_contrib_allclose", [1, 2], [1, 2.5], rtol=0.21, grads=()),
    Row("_contrib_allclose", [1, 2.5], [1, 2], rtol=0.21, grads=()),
    Row("_contrib_allclose", [1, 2], [1, 2.5], atol=0.6, grads=()),
    Row("_contrib_allclose", [1, NAN], [1, NAN], grads=()),
    Row("_contrib_allclose", [1, NAN], [1, NAN], equal_nan=False, grads=()),
    Row("_contrib_allclose", [1, 2], [1, 2, 3], error="MXNetError", match="shape", reason="MXNet does not check."),
    Row("_contrib_fft", normal(2, 5), dtypes=FLOATS, expect=_fft, reason=GPU_ONLY),
    Row("_contrib_fft", normal(1, 2, 1, 4), compute_size=1, expect=_fft, reason=GPU_ONLY),
    Row("_contrib_ifft", normal(2, 6), dtypes=FLOATS, expect=_ifft, reason=GPU_ONLY),
    Row("_contrib_ifft", normal(2, 5), error="MXNetError", match="even", reason=GPU_ONLY),
    Row("_contrib_count_sketch", normal(2, 4), *SKETCH, out_dim=5, dtypes=FLOATS, expect=_sketch, reason=GPU_ONLY),
    Row("_contrib_count_sketch", normal(2, 4), *SKETCH, out_dim=3, error="MXNetError", match="h must", reason=GPU_ONLY),
    # MXNet differentiates only the first output. The program `hawkes_gradients` compares that.
    Row("_contrib_hawkesll", *_hawkes(uniform(3, 4), 5), grads=(), dtypes=("float32", "float64")),
    Row("_contrib_hawkesll", *_hawkes(uniform(3, 4, high=900), 4000), grads=()),
    Row(
        "_contrib_hawkesll",
        *_hawkes(uniform(3, 4), 5, indices(3, 4, low=2, high=3, dtype="int32")),
        error="MXNetError",
        match="each mark",
        reason="MXNet reads beyond its arrays.",
    ),
]
