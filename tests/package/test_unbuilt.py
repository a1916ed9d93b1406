"""What is not built can be imported, subclassed and registered, and says so when it is used."""

import importlib

import pytest

from mxnet import operator
from mxnet._core.errors import NotBuiltError


@pytest.mark.parametrize(
    "path",
    [
        "image.image.imread",
        "io.NDArrayIter",
        "kvstore.create",
        "recordio.MXRecordIO",
    ],
)
def test_use_raises_an_error_that_names_it(path):
    module, _, name = f"mxnet.{path}".rpartition(".")
    with pytest.raises(NotBuiltError, match=f"mxnet.{path} is not built"):
        getattr(importlib.import_module(module), name)("argument", keyword=1)


def test_a_subclass_can_be_registered_but_not_used():
    @operator.register("mine")
    class Mine(operator.CustomOpProp):
        def __init__(self):
            pass

    assert issubclass(Mine, operator.CustomOpProp)
    with pytest.raises(NotBuiltError, match="CustomOpProp"):
        Mine()
