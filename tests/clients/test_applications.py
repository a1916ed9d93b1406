"""Applications from PyPI, unedited under ``regluon run``, give what they gave on MXNet 1.9.1."""

import numpy as np
import pytest

from tests.clients import sockeye_int8
from tests.oracle.clients import mxfusion_models, sockeye_models
from tests.oracle.clients._applications import call, is_installed
from tests.oracle.compare import assert_same
from tests.oracle.recording import recorded
from tests.oracle.topics import cases_of

TOPICS = {
    "keras-mxnet": "keras_models",
    "cnocr": "cnocr_models",
    "mxboard": "mxboard_logs",
    "mxfusion": "mxfusion_models",
}
SOCKEYE = dict(zip(sockeye_models.MODELS, cases_of("clients/sockeye_models"), strict=True))


def needs(application):
    return pytest.mark.skipif(not is_installed(application), reason=f"`make install` has not fetched {application}")


def param(application, *values, name, quick):
    return pytest.param(*values, id=name, marks=[needs(application), *([] if quick else [pytest.mark.clients])])


def each_sockeye(names=SOCKEYE, quick=()):
    applications = {name: sockeye_models.MODELS[name][0] for name in names}
    params = [
        param(application, application, name, name=name, quick=name in quick)
        for name, application in applications.items()
    ]
    return pytest.mark.parametrize(("application", "name"), params)


@pytest.mark.parametrize(
    "case",
    [
        param(application, case, name=f"{application}-{case.name}", quick=case.name == "trained(dense)")
        for application, topic in TOPICS.items()
        for case in cases_of(f"clients/{topic}")
    ],
)
def test_gives_the_recorded_result(case):
    assert_same(case.run(), recorded(case), case.tol)


@each_sockeye(quick=["1-transformer", "2-transformer"])
def test_sockeye_translates_and_scores_as_on_mxnet_from_the_same_checkpoint(application, name):
    expected = recorded(SOCKEYE[name])
    assert_same(call(application, sockeye_models._use, expected["model"]), expected["used"], 1e-3)


@each_sockeye(["2-transformer", "2-ssru"])
def test_sockeye_quantizes_saves_and_translates_in_int8(application, name):
    results = call(application, sockeye_int8.quantize, recorded(SOCKEYE[name])["model"])
    floats, saved = results["files"]
    codes = {key: value for key, value in saved.items() if value.dtype == np.int8}
    assert len(codes) > 8
    for key, value in codes.items():
        step = saved[key.replace("weight", "scaling")]
        assert abs(value * step - floats[key].clip(-127 * step, 127 * step)).max() <= 0.501 * step, key
    assert_same(results["annotated"], results["on loading"], 1e-5)
    assert_same(results["saved"], results["on loading"], 1e-5)
    for ours, exact in ("saved", "float32"), ("saved, short list", "float32, short list"):
        best = results[ours], results[exact]
        assert best[0] != best[1]
        assert_same(*best, (0, 0.03))


@each_sockeye()
def test_sockeye_trains_and_resumes_as_on_mxnet_from_the_same_checkpoint(application, name):
    expected = recorded(SOCKEYE[name])
    assert_same(call(application, sockeye_models._train_further, name, expected["model"]), expected["further"], 1e-3)


@each_sockeye(["1-transformer", "2-transformer"])
def test_sockeye_learns_from_scratch_with_dropout_and_decoding_at_checkpoints(application, name):
    options = "--transformer-dropout-act 0.1 --decode-and-evaluate 2 --max-updates 200 --checkpoint-interval 100"
    perplexities = call(application, sockeye_models._train_anew, name, options)["val"]
    # The engines draw different weights. With five letters and five lengths, a model that ignores its source gets 5.
    assert min(perplexities) < 4


@needs("mxfusion")
@pytest.mark.clients
def test_mxfusion_finds_the_exact_posterior_and_reloads_it():
    data = np.random.normal(2, 1, (8, 1))
    mean, variance = call("mxfusion", mxfusion_models._in_float64, mxfusion_models._variational, data)
    # The prior N(0, 4) is conjugate, so the posterior is a normal distribution with these moments.
    precision = 1 / 4 + len(data)
    assert mean == pytest.approx(data.sum() / precision, abs=0.1)
    assert variance == pytest.approx(1 / precision, rel=0.3)
