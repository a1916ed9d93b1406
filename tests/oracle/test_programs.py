"""Every program returns on Regluon what it returned on MXNet 1.9.1."""

from mxnet._core import settings
from tests.oracle.compare import assert_same
from tests.oracle.recording import recorded


def test_program_gives_the_recorded_result(program_case):
    expected = recorded(program_case)
    with settings.Change(**program_case.settings):
        assert_same(program_case.run(), expected, program_case.tol)
