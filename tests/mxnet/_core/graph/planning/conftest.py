import pytest

from mxnet._core.kernels import native


@pytest.fixture(autouse=True)
def _needs_plans():
    if native.instruction_set() not in ("avx2", "avx512"):
        pytest.skip("plans need AVX2 or AVX-512")
