"""Linear algebra on stacks of matrices."""

import itertools

import numpy as np

from tests.mxnet._core.ops.inputs import custom, normal
from tests.mxnet._core.ops.table import Row

BOTH = {"dtypes": ("float32", "float64")}


def square(*batch, size=3):
    """Far from singular, with a positive diagonal."""
    return custom(lambda random: random.uniform(-0.5, 0.5, (*batch, size, size)) + 2 * np.eye(size))


def lower(*batch):
    return custom(lambda random: np.tril(square(*batch).make(random)))


def symmetric(*batch, size=3):
    """Positive definite, with eigenvalues that lie apart."""

    def make(random):
        noise = random.uniform(-0.3, 0.3, (*batch, size, size))
        return noise + noise.swapaxes(-1, -2) + np.diag(random.permutation(size) * 2 + 2)

    return custom(make)


def transposes():
    for a, b in itertools.product((False, True), repeat=2):
        factors = normal(2, 3, 2) if a else normal(2, 2, 3), normal(2, 4, 3) if b else normal(2, 3, 4)
        yield factors, {"transpose_a": a, "transpose_b": b}


ROWS = [
    *(Row("_linalg_gemm", *pair, normal(2, 2, 4), alpha=2, beta=-0.5, **flags) for pair, flags in transposes()),
    *(Row("_linalg_gemm2", *pair, alpha=-2, **flags) for pair, flags in transposes()),
    Row("_linalg_gemm", normal(2, 3), normal(3, 4), normal(2, 4), **BOTH),
    Row("linalg_gemm2", normal(2, 3), normal(3, 4), **BOTH),
    Row("_linalg_gemm", normal(2, 5, 3), normal(3, 5, 4), normal(2, 5, 4), axis=0),
    Row("_linalg_gemm2", normal(2, 3, 2, 4), normal(2, 5, 2, 4), axis=-3, transpose_b=True),
    Row("_linalg_gemm2", normal(2, 3), normal(2, 3), error=True),
    Row("_linalg_gemm2", normal(2, 2, 3), normal(1, 3, 2), error=True),
    Row("_linalg_gemm2", normal(2, 2), normal(2, 2), axis=-1, error=True),
    Row("_linalg_gemm2", normal(2, 2), normal(2, 2), dtypes="int32", error=True),
    Row("_linalg_gemm", normal(2, 3), normal(3, 4), normal(1, 4), error=True),
    *(
        Row(op, square(2), normal(2, 2, 3) if right else normal(2, 3, 2), transpose=flip, rightside=right, lower=low)
        for op in ["_linalg_trmm", "_linalg_trsm"]
        for flip, right, low in itertools.product((False, True), repeat=3)
    ),
    *(Row(op, lower(), normal(3, 2), alpha=-1.5, **BOTH) for op in ["_linalg_trmm", "_linalg_trsm"]),
    *(Row(op, lower(), normal(2, 3), error=True) for op in ["_linalg_trmm", "_linalg_trsm"]),
    *(Row("_linalg_potrf", symmetric(*batch), **BOTH) for batch in [(), (2,)]),
    Row("_linalg_potrf", square()),
    Row("_linalg_potrf", symmetric(), lower=False),
    Row("_linalg_potrf", [[1, 2], [2, 1]], error=True, match="positive.definite"),
    Row("_linalg_potrf", normal(2, 3), error=True),
    *(Row("_linalg_potri", lower(*batch), **BOTH) for batch in [(), (2,)]),
    Row("_linalg_potri", square()),
    Row("_linalg_potri", square(), lower=False),
    *(Row("_linalg_sumlogdiag", square(*batch), **BOTH) for batch in [(), (2, 2)]),
    *(Row("_linalg_syrk", normal(2, 2, 3), transpose=flip, alpha=0.5, **BOTH) for flip in (False, True)),
    *(Row("_linalg_gelqf", normal(*shape), **BOTH) for shape in [(2, 3), (2, 3, 3)]),
    Row("_linalg_gelqf", normal(3, 2), error=True),
    *(Row("_linalg_syevd", symmetric(*batch), **BOTH) for batch in [(), (2,)]),
    Row("_linalg_syevd", square(), tol=1e-3),
    Row("_linalg_syevd", [[2, 0], [0, 2]], grads=()),
    *(
        Row(op, normal(*batch, 3, 3), **BOTH)
        for op in ["_linalg_inverse", "_linalg_det", "_linalg_slogdet"]
        for batch in [(), (2, 2)]
    ),
    Row("_linalg_det", [[1, 2], [2, 4]]),
    Row("_linalg_slogdet", [[1, 2], [2, 4]], grads=()),
    Row("_linalg_inverse", [[1, 2], [2, 4]], error=True),
    Row("_linalg_det", normal(3), error=True),
    *(Row("_linalg_extractdiag", normal(2, 3, 3), offset=offset) for offset in (0, 1, -2)),
    *(Row("_linalg_makediag", normal(2, 2), offset=offset) for offset in (0, 1, -2)),
    *(
        Row(op, data, offset=offset, lower=low)
        for op, data in [("_linalg_extracttrian", normal(2, 4, 4)), ("_linalg_maketrian", normal(2, 6))]
        for offset, low in [(0, True), (0, False), (1, True), (-2, False)]
    ),
    Row("_linalg_extractdiag", normal(3, 3), offset=3, error=True),
    Row("_linalg_extracttrian", normal(3, 3), offset=-3, error=True),
    Row("_linalg_maketrian", normal(4), error=True),
]
