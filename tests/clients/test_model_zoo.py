"""The zoo's models give what they gave on MXNet 1.9.1."""

import pytest

from tests.oracle.compare import assert_same
from tests.oracle.recording import recorded
from tests.oracle.topics import cases_of

CASES = {case.name: case for case in cases_of("clients/zoo_outputs")}
QUICK = ("scores(mobilenetv2_0.25)", "scores(squeezenet1.1)")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.clients) for name in CASES]
)
def test_gives_the_recorded_result(name):
    case = CASES[name]
    assert_same(case.run(), recorded(case), case.tol)
