"""What is not built can be imported, subclassed and registered, and says so when it is used."""

import importlib

import pytest

from mxnet import metric, operator
from mxnet._core.errors import NotBuiltError


@pytest.mark.parametrize(
    "path",
    [
        "gluon.data.dataloader.DataLoader",
        "gluon.data.dataloader.default_batchify_fn",
        "gluon.data.vision.MNIST",
        "gluon.data.vision.transforms.ToTensor",
        "image.image.imread",
        "io.NDArrayIter",
        "kvstore.create",
        "metric.Accuracy",
        "recordio.MXRecordIO",
    ],
)
def test_use_raises_an_error_that_names_it(path):
    module, _, name = f"mxnet.{path}".rpartition(".")
    with pytest.raises(NotBuiltError, match=f"mxnet.{path} is not built"):
        getattr(importlib.import_module(module), name)("argument", keyword=1)


@pytest.mark.parametrize(
    ("register", "base"),
    [(operator.register("mine"), operator.CustomOpProp), (metric.register, metric.EvalMetric)],
    ids=["operator", "metric"],
)
def test_a_subclass_can_be_registered_but_not_used(register, base):
    @register
    class Mine(base):
        def __init__(self):
            pass

    assert issubclass(Mine, base)
    with pytest.raises(NotBuiltError, match=base.__name__):
        Mine()
