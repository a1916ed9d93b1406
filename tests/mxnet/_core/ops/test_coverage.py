"""No operator goes untested."""

from mxnet._core.registry.operators import OPERATORS
from tests.mxnet._core.ops import table


def test_every_operator_has_a_row():
    cases = [case for topic in table.topics() for case in table.cases(topic)]
    covered = {OPERATORS[case.row.op].name for case in cases if not case.row.error}
    covered |= {"_foreach", "_while_loop", "_cond"}  # a row has no subgraphs: see the programs in control_flow.py
    covered |= {"_sg_mkldnn_conv", "_sg_mkldnn_fully_connected"}  # and the tests in quantized/
    missing = {
        operator.name for operator in OPERATORS.values() if not operator.internal and operator.family == "classic"
    } - covered
    assert not missing, f"Add rows in tests/mxnet/_core/ops/rows/ for: {', '.join(sorted(missing))}"
