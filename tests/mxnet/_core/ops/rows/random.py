"""Random draws and probability densities. ``tests/mxnet/_core/ops/random`` checks the distributions of the draws."""

import numpy as np

from tests.mxnet._core.ops.inputs import custom, integers, normal, positive, uniform
from tests.mxnet._core.ops.table import FLOATS, Row

NUMBERS = {
    "uniform": {"low": -1, "high": 2},
    "normal": {"loc": 1, "scale": 2},
    "gamma": {"alpha": 2, "beta": 3},
    "exponential": {"lam": 2},
    "poisson": {"lam": 20},
    "negative_binomial": {"k": 4, "p": 0.3},
    "generalized_negative_binomial": {"mu": 9, "alpha": 0.5},
}
ARRAYS = {
    "uniform": [uniform(2, 3, low=-1, high=0), uniform(2, 3, low=2, high=4)],
    "normal": [normal(2, 3), positive(2, 3)],
    "gamma": [positive(2, 3), positive(2, 3)],
    "exponential": [positive(2, 3)],
    "poisson": [positive(2, 3)],
    "negative_binomial": [uniform(2, 3, low=2, high=5), uniform(2, 3, low=0.2, high=0.8)],
    "generalized_negative_binomial": [positive(2, 3), positive(2, 3)],
}
PROBABILITIES = custom(lambda random: random.dirichlet([3] * 4, (2, 3)))

ROWS = []
for name, numbers in NUMBERS.items():
    counts = "poisson" in name or "binomial" in name
    sample = integers(2, 3, 4, low=0, grad=False) if counts else positive(2, 3, 4)
    ROWS += [
        Row(f"_random_{name}", **numbers, shape=(2, 3), random=True),
        Row(f"_random_{name}", **numbers, shape=5, dtype="float16", random=True),
        Row(f"_random_{name}_like", normal(2, 3), **numbers, dtypes=FLOATS, random=True),
        Row(f"_sample_{name}", *ARRAYS[name], dtypes=("float32", "float64"), random=True),
        Row(f"_sample_{name}", *ARRAYS[name], shape=(2, 2), dtype="float64", random=True),
        Row(f"_random_pdf_{name}", sample, *ARRAYS[name], tol=1e-4),
        Row(f"_random_pdf_{name}", sample, *ARRAYS[name], is_log=True, tol=1e-4),
    ]

ROWS += [
    Row("_random_uniform", low=2, high=1, shape=2, error=True, match="low <= high, got low=2, high=1"),
    Row("_random_uniform", shape=2, dtype="int32", error=True, match="floating-point"),
    Row("_random_normal", scale=0, shape=2, error=True, match="scale > 0"),
    Row("_random_gamma", alpha=0, shape=2, error=True, match="alpha > 0"),
    Row("_random_poisson", lam=-1, shape=2, error=True, match="lam >= 0"),
    Row("_sample_normal", normal(2), positive(3), error=True, match="sigma must have shape"),
    Row("_sample_poisson", [np.inf], error="MXNetError", match="mean count", reason="MXNet does not check."),
    Row("_random_randint", low=-3, high=9, shape=(2, 3), random=True),
    Row("_random_randint", low=2**40, high=2**41, shape=3, dtype="int64", random=True),
    Row("_random_randint", low=3, high=3, shape=2, error="MXNetError", match="low < high", reason="MXNet aborts."),
    Row("_random_randint", low=0, high=2**40, shape=2, error="MXNetError", match="int64", reason="MXNet overflows."),
    Row("_sample_multinomial", PROBABILITIES, dtypes=FLOATS, random=True),
    Row("_sample_multinomial", PROBABILITIES, shape=(2, 2), get_prob=True, dtype="uint8", random=True),
    Row("_sample_multinomial", [0.25] * 4, shape=9, random=True),
    Row("_sample_multinomial", [0, 0], error="MXNetError", match="above 0", reason="MXNet draws a class too many."),
    Row("_sample_multinomial", positive(300), dtype="uint8", error="MXNetError", match="300", reason="It wraps."),
    Row("_shuffle", normal(6, 2), dtypes=("float32", "float64"), random=True),
    Row("_sample_unique_zipfian", range_max=20, shape=(2, 5), random=True),
    Row("_sample_unique_zipfian", range_max=2, shape=(1, 5), error=True, match="range_max"),
    Row("_random_pdf_dirichlet", PROBABILITIES, positive(2, 4), tol=1e-4),
    Row("_random_pdf_dirichlet", PROBABILITIES, positive(2, 4), is_log=True, tol=1e-4),
    Row("_random_pdf_normal", normal(3), normal(3), positive(3), tol=1e-4),
    Row("_random_pdf_normal", normal(2, 3), normal(3), positive(3), error=True, match="mu must have shape"),
    Row(
        "_random_pdf_uniform",
        [[-1, 1, 9]],
        [0],
        [4],
        expect=lambda sample, low, high: ((low <= sample) & (sample <= high)) / (high - low),
        reason="MXNet's density is not 0 outside the interval.",
    ),
]
