"""What is not built can be imported, and a call says why it is not, and what to use instead."""

import importlib
import pkgutil
import re

import pytest

import mxnet as mx
from mxnet._core.errors import NotBuiltError
from mxnet._unbuilt import is_placeholder, only_refuses
from mxnet._unbuilt.advice import GAPS, gap_of
from tools import write_api_table as api


def unbuilt_names():
    modules = [each.name for each in pkgutil.walk_packages(mx.__path__, "mxnet.") if "._" not in each.name]
    members = [value for module in modules for value in vars(importlib.import_module(module)).values()]
    members += [value for each in members if isinstance(each, type) for value in vars(each).values()]
    found = [each for each in members if callable(each) and (is_placeholder(each) or only_refuses(each))]
    return {f"{each.__module__}.{each.__name__}": each for each in found}


def assert_explains(error, gap):
    assert re.search("C library", gap.reason)
    assert gap.instead and str(error).endswith(f"{gap.reason} {gap.instead}".replace("`", ""))
    assert f"| {gap.subject} | {gap.reason} | {gap.instead} |" in api.PAGE.read_text(encoding="utf-8")


def test_every_name_gives_its_reason_and_an_alternative():
    names = unbuilt_names()
    assert [path for path in names if gap_of(path) is None] == []
    assert set(map(gap_of, names)) == {gap for gap in GAPS if gap.names}, "Remove the reasons that no name needs."
    for path, value in names.items():
        with pytest.raises(NotBuiltError, match=f"{path} is not built") as caught:
            value("argument", keyword=1)
        assert_explains(caught.value, gap_of(path))


@pytest.mark.parametrize(
    ("call", "subject"),
    [
        (lambda: mx.kv.create("dist_async"), "dist_async"),
        (lambda: mx.kv.create("byteps"), "BytePS"),
        (lambda: mx.profiler.set_state("run", profile_process="server"), "profile_process"),
        (lambda: mx.profiler.set_kvstore_handle(None), "set_kvstore_handle"),
        (lambda: mx.sym.var("x").get_backend_symbol("TensorRT"), "get_backend_symbol"),
    ],
)
def test_so_does_every_refused_argument(call, subject):
    with pytest.raises(NotBuiltError) as caught:
        call()
    assert_explains(caught.value, next(gap for gap in GAPS if subject in gap.subject))


def test_a_name_without_a_reason_stops_the_tool(monkeypatch):
    monkeypatch.setattr(mx.log, "get_logger", mx.library.load)
    with pytest.raises(LookupError, match=r"mxnet\.log\.get_logger"):
        api.table()


def test_dense_arrays_are_of_no_later_class_and_pass_through_sparse_operators():
    x = mx.nd.array([[1, 2]])
    assert not isinstance(x, mx.nd.sparse.BaseSparseNDArray | mx.np.ndarray | mx.sym.np._Symbol)
    assert issubclass(mx.nd.sparse.CSRNDArray, mx.nd.NDArray)
    assert mx.nd.sparse.dot(x, x.T).asscalar() == 5
