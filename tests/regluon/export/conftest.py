import pytest

from tests.regluon.export.running import TARGETS


@pytest.fixture(params=TARGETS)
def target(request, tmp_path):
    """Where an export of each format goes."""
    return tmp_path / TARGETS[request.param]
