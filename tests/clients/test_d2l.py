"""The package of Dive into Deep Learning, in its versions 0.17 and 1.0, trains as it did on MXNet 1.9.1."""

import pytest

from tests.oracle.clients._applications import is_installed
from tests.oracle.clients.d2l_models import MODELS
from tests.oracle.compare import assert_same
from tests.oracle.recording import recorded
from tests.oracle.topics import cases_of

CASES = dict(zip(MODELS, cases_of("clients/d2l_models"), strict=True))


@pytest.mark.parametrize("application", [pytest.param("d2l-0", marks=pytest.mark.clients), "d2l-1"])
def test_models_train_as_on_mxnet_from_equal_weights(application):
    if not is_installed(application):
        pytest.skip(f"`make install` has not fetched {application}")
    case = CASES[application]
    assert_same(case.run(), recorded(case), case.tol)
