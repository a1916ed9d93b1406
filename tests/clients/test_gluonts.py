"""GluonTS, unedited, trains, predicts, saves and loads as it did on MXNet 1.9.1."""

import numpy as np
import pytest

from tests.oracle.clients import gluonts_distributions as distributions
from tests.oracle.clients import gluonts_estimators as estimators
from tests.oracle.compare import assert_same
from tests.oracle.recording import plain, recorded
from tests.oracle.topics import cases_of

CASES = {case.name: case for topic in ("estimators", "distributions") for case in cases_of(f"clients/gluonts_{topic}")}
QUICK = ("deepar", "mq-cnn", "student-t", "low-rank-gaussian")
# GluonTS 0.17 fails on these with MXNet too: it gives batch_dot a matrix, or leaves out an argument of its own.
BROKEN = {"Seq2SeqEstimator", "MLP2QRForecaster", "RNN2QRForecaster", "CNN2QRForecaster", "DeepTPPEstimator"}
BASE_CLASSES = {"GluonEstimator", "CanonicalEstimator", "ForkingSeq2SeqEstimator"}

pytestmark = pytest.mark.filterwarnings("ignore:::gluonts")


def each(names):
    params = [pytest.param(name, marks=() if name in QUICK else pytest.mark.clients) for name in names]
    return pytest.mark.parametrize("name", params)


def assert_same_draws(actual, expected):
    """The two engines draw different numbers, so each quartile must lie between its recorded neighbours."""
    assert actual.shape == expected.shape
    low, _, high = expected
    slack = 1e-4 * (1 + abs(expected[1]))
    assert ((low - slack <= actual[1]) & (actual[1] <= high + slack)).all(), f"{actual[1]} is not in {low}..{high}"


def assert_recorded_forecast(name, predictor):
    actual, expected = estimators._forecast(name, predictor), recorded(CASES[f"trained({name})"])["forecast"]
    if "quantiles" in expected:
        assert_same_draws(actual["quantiles"], expected["quantiles"])
    else:
        assert_same(actual, expected, 1e-3)
    return actual


def assert_survives_saving(name, predictor):
    before = assert_recorded_forecast(name, predictor)
    loaded = estimators._unpack(estimators._pack(predictor))
    assert type(loaded) is type(predictor)
    assert_same(estimators._forecast(name, loaded), before, 1e-5)


def test_every_estimator_is_listed():
    import gluonts.mx
    from gluonts.model.estimator import Estimator

    def family(kind):
        return [kind, *(member for child in kind.__subclasses__() for member in family(child))]

    known = {kind.__name__ for kind in family(Estimator) if kind.__module__.startswith(gluonts.mx.__name__)}
    assert known - BROKEN - BASE_CLASSES == {kind for _, kind, _ in estimators.ESTIMATORS.values()}


@pytest.mark.parametrize("hybridize", [False, True], ids=["eager", "hybridized"])
@each(estimators.ESTIMATORS)
def test_trains_predicts_saves_and_loads(name, hybridize):
    predictor, losses = estimators._train(name, hybridize)
    assert_same(losses, recorded(CASES[f"trained({name})"])["losses"], 1e-4)
    if name in estimators.ONLY_SYMBOL_BLOCK:
        assert_recorded_forecast(name, predictor)
    else:
        assert_survives_saving(name, predictor)
    if hybridize and name not in estimators.NO_SYMBOL_BLOCK:
        assert_survives_saving(name, predictor.as_symbol_block_predictor(dataset=estimators._first_series(name)))


@each(estimators.ESTIMATORS)
def test_loads_a_predictor_that_mxnet_saved(name):
    assert_recorded_forecast(name, estimators._unpack(recorded(CASES[f"trained({name})"])["files"]))


@each(estimators.symbol_block_files.options["cases"])
def test_loads_a_symbol_block_predictor_that_mxnet_saved(name):
    assert_recorded_forecast(name, estimators._unpack(recorded(CASES[f"symbol_block_files({name})"])))


@each(distributions.OUTPUTS)
def test_distribution_gives_the_recorded_loss_and_gradient(name):
    case = CASES[f"loss({name})"]
    assert np.isfinite(recorded(case)[0]).any()
    assert_same(case.run(), recorded(case), case.tol)


@each([name for name in distributions.OUTPUTS if name not in distributions.NEVER_HYBRIDIZED])
def test_hybridized_distribution_gives_the_same(name):
    case = CASES[f"loss({name})"]
    assert_same(plain(distributions.loss(name, hybridize=True)), recorded(case), case.tol)


@each(distributions.OUTPUTS)
def test_distribution_draws_as_recorded(name):
    case = CASES[f"samples({name})"]
    actual, expected = case.run(), recorded(case)
    assert actual["dtype"] == expected["dtype"]
    assert_same_draws(actual["quantiles"], expected["quantiles"])
