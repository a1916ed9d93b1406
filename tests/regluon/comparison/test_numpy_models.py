"""``compare``, ``record`` and ``inspect`` on models that are written in ``mx.np``."""

from pathlib import Path

import pytest

import mxnet as mx
from regluon.comparison.engine import record_side, run_comparison
from regluon.comparison.inputs import draw_inputs
from regluon.inspection.graphs import inspect_graph
from tests.regluon.comparison import numpy_models
from tests.regluon.comparison.helpers import REAL, needs_wheel, where

FILE, INPUTS = numpy_models.__file__, draw_inputs(["4,3,6,6"])


@pytest.fixture
def checkpoint(tmp_path):
    with mx.np_shape(), mx.np_array():
        net = numpy_models.build()
        net.initialize(mx.init.Xavier())
        net.hybridize()
        net(mx.np.array(INPUTS[0]))
        net.export(str(tmp_path / "net"))
    return str(tmp_path / "net")


def assert_agrees(result):
    assert result.verdict in ("same", "rounding")
    assert [note for note in result.notes if "Could not" in note] == []
    assert len({row.layer for row in result.rows}) > 4
    assert (mx.is_np_shape(), mx.is_np_array()) == (False, False)


@pytest.mark.parametrize("side", ["reference", "hybrid", pytest.param(REAL, marks=needs_wheel)])
def test_a_sound_model_raises_no_alarm(side):
    assert_agrees(
        run_comparison(f"{FILE}:build", INPUTS, "batchnorm=mxnet-cpu", side + ",batchnorm=mxnet-cpu" * (side != REAL))
    )


def test_a_block_and_its_arrays_compare():
    assert_agrees(run_comparison(numpy_models.build(), mx.np.array(INPUTS[0]), "cpu", "hybrid"))


def test_a_fault_is_found_in_its_layer():
    assert where(run_comparison(f"{FILE}:faulty", INPUTS, "cpu", "float64")) == ("2", "output", "forward", 0)


@pytest.mark.parametrize("side", ["hybrid", pytest.param(REAL, marks=needs_wheel)])
def test_a_checkpoint_compares_node_by_node(checkpoint, side):
    assert_agrees(run_comparison(checkpoint, INPUTS, "predict", f"predict,{side}"))


def test_a_recording_stands_for_its_side(tmp_path):
    record_side(f"{FILE}:build", INPUTS, "cpu", tmp_path / "run.rec")
    assert_agrees(run_comparison(f"{FILE}:build", None, str(tmp_path / "run.rec"), "hybrid"))


def test_inspect_knows_the_operators(checkpoint):
    findings = inspect_graph(Path(f"{checkpoint}-symbol.json"))
    assert findings.problems == []
    assert ("_npi_where", "1", "") in findings.listings[-1].rows
