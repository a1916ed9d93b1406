"""Projects to check, and names that stay unbuilt whatever Regluon builds."""

import textwrap

import pytest

import mxnet as mx
from mxnet import _unbuilt
from regluon.migration.check import check, installed


@pytest.fixture(autouse=True)
def unbuilt_names(monkeypatch):
    """Adds ``mx.nd.planned``, ``mx.sym.planned``, ``mx.nd.Planned`` and ``NDArray.planned_method``."""
    for module in (mx.nd, mx.sym):
        names = {"__name__": module.__name__}
        _unbuilt.declare(names, classes="Planned", functions="planned")
        for name in ("Planned", "planned"):
            monkeypatch.setattr(module, name, names[name], raising=False)
    monkeypatch.setattr(mx.nd.NDArray, "planned_method", _unbuilt.refusal("NDArray", "planned_method"), raising=False)
    yield
    for cache in (installed.look_up, installed.unbuilt_methods, installed.refusal_of):
        cache.cache_clear()


@pytest.fixture
def found(tmp_path):
    """Writes a file, checks its folder, and gives each occurrence as (kind, line), or (kind, cell, line)."""

    def run(content, name="train.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        occurrences = [each for finding in check(tmp_path).findings for each in finding.occurrences]
        return sorted((each.kind.name, *filter(None, each.place)) for each in occurrences)

    return run
