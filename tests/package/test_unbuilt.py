"""What is not built can be imported, subclassed and registered, and says so when it is used."""

import importlib

import pytest

from mxnet._core.errors import NotBuiltError


@pytest.mark.parametrize(
    "path",
    [
        "kvstore.create",
    ],
)
def test_use_raises_an_error_that_names_it(path):
    module, _, name = f"mxnet.{path}".rpartition(".")
    with pytest.raises(NotBuiltError, match=f"mxnet.{path} is not built"):
        getattr(importlib.import_module(module), name)("argument", keyword=1)
