"""Sparse models are compared and exported on dense forms."""

from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
import regluon
from regluon.comparison.engine import run_comparison
from regluon.comparison.results import ComparisonError
from tests.regluon.comparison import sparse_models
from tests.regluon.comparison.helpers import REAL, needs_wheel, where
from tests.regluon.export.running import run_export

IDS = np.array([[1, 4], [4, 0], [6, 1]], "float32")
MODELS = ["sparse_gradient", "sparse_embedding", "linear", "SumOfRows"]


def input_of(name, ids=IDS):
    return mx.nd.array(ids / 4).tostype("csr") if name == "linear" else mx.nd.array(ids)


@pytest.mark.filterwarnings("error:Storage type fallback")
@pytest.mark.parametrize("other", ["hybrid", pytest.param(REAL, marks=[needs_wheel, pytest.mark.clients])])
@pytest.mark.parametrize("name", MODELS)
def test_a_sparse_model_raises_no_alarm(name, other):
    result = run_comparison(f"{Path(sparse_models.__file__)}:{name}", [input_of(name)], "cpu", other, steps=2)
    assert (where(result), result.causes) == (None, [])
    assert any(row.tensor.endswith(("weight.grad", "table.grad")) for row in result.rows)


def test_a_model_that_reads_the_indices_of_its_input_is_told_to_take_them_apart():
    x = input_of("linear")
    with pytest.raises(ComparisonError, match="indices an input of their own"):
        run_comparison(sparse_models.Factored(), [x], "cpu", "reference")
    result = run_comparison(sparse_models.Factored(), [x, x.indices], "cpu", "reference", steps=2)
    assert (where(result), result.causes) == (None, [])


@pytest.mark.parametrize("target", ["model.onnx", "model"])
@pytest.mark.parametrize("name", MODELS)
def test_an_export_computes_what_the_sparse_model_does(name, target, tmp_path):
    net = getattr(sparse_models, name)()
    net.initialize()
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd")
    net(input_of(name))
    regluon.export(net, input_of(name), tmp_path / target)
    other = input_of(name, (IDS + 2) % 7)
    (found,) = run_export(tmp_path / target, other.asnumpy())
    np.testing.assert_allclose(found, net(other).asnumpy(), rtol=1e-5, atol=1e-7)
    assert all(param._trainer is trainer for param in net.collect_params().values())
