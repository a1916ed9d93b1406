"""GluonNLP, unedited, gives what it gave on MXNet 1.9.1."""

import importlib.util

import pytest

from tests.oracle.compare import assert_same
from tests.oracle.recording import recorded
from tests.oracle.topics import cases_of

CASES = {case.name: case for case in cases_of("clients/gluonnlp_models")}

pytestmark = pytest.mark.skipif(
    importlib.util.find_spec("gluonnlp") is None, reason="GluonNLP is not installed: see docs/libraries.md"
)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name.startswith(("bert_", "language_model_")) else pytest.mark.clients)
        for name in CASES
    ],
)
def test_gives_the_recorded_result(name):
    case = CASES[name]
    assert_same(case.run(), recorded(case), case.tol)
