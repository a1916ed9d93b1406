"""Mixed precision stays on for the rest of a process, so each test switches it off again."""

import pytest

from mxnet._core import modes
from mxnet.contrib import amp


@pytest.fixture(autouse=True)
def switched_off(monkeypatch):
    monkeypatch.setattr(amp.amp, "_amp_initialized", False)
    yield
    modes.change(precision=None)


@pytest.fixture(params=["float16", "bfloat16"])
def target(request):
    return request.param
