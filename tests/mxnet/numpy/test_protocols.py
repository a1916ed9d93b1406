"""NumPy's functions on our arrays, and ours that NumPy computes."""

import io
import operator

import numpy
import pytest
from matplotlib.figure import Figure

import mxnet as mx
from mxnet import np, numpy_dispatch_protocol
from mxnet.numpy_op_signature import _get_builtin_op


@pytest.fixture
def x():
    x = np.array([1, 2, 4])
    x.attach_grad()
    return x


def test_functions_that_we_have_pass_gradients(x):
    with mx.autograd.record():
        y = numpy.sum(numpy.concatenate([numpy.square(x), numpy.array([1, 2, 3]) * x])) + numpy.linalg.norm(x[:1])
    y.backward()
    assert x.grad.tolist() == [4, 6, 11]


def test_other_functions_run_on_copies(x):
    assert numpy.add.accumulate(x).tolist() == [1, 3, 7]
    assert numpy.sum(x, where=x > 1) == 6
    assert type(numpy.exp2(x.as_in_ctx(mx.cpu(1)))) is np.ndarray
    assert np.cov(x.as_in_ctx(mx.cpu(1))).ctx == mx.cpu(1)
    assert numpy.fft.fft(x)[0] == 7
    assert numpy.linalg.svd(x[None])[2].shape == (3, 3)


def test_what_is_no_real_number_is_left_to_numpy(x):
    assert numpy.broadcast_arrays(x, None)[1].tolist() == [None] * 3  # as in Matplotlib's bar()
    assert numpy.multiply(x, 1j).tolist() == [1j, 2j, 4j]


def test_matplotlib_draws_our_arrays(x):
    figure = Figure()
    axes = figure.subplots()
    assert axes.plot(x, x * 2)[0].get_xydata().tolist() == [[1, 2], [2, 4], [4, 8]]
    assert [bar.get_bbox().bounds for bar in axes.bar(x, x * 2, 1)] == [(0.5, 0, 1, 2), (1.5, 0, 1, 4), (3.5, 0, 1, 8)]
    figure.savefig(io.BytesIO(), format="svg")


def test_writes_arrive(x):
    total, out = numpy.ones(3), np.zeros(3)
    same = total
    total += x
    assert total is same and total.tolist() == [2, 3, 5]
    assert numpy.exp2(x, out=out) is out and numpy.negative(out, out=out) is out
    numpy.add.at(out, [0, 0], 1)
    numpy.put(out, 1, 9)
    assert out.tolist() == [0, 9, -16]
    with pytest.raises(ValueError, match="read-only"):
        np.apply_along_axis(lambda row: row.fill(0), 0, x)


@pytest.mark.parametrize("call", [np.nanmax, np.cov, numpy.exp2, numpy.median, numpy.add.reduce])
def test_no_gradient_is_lost_in_silence(x, call):
    with mx.autograd.record():
        with pytest.raises(ValueError, match=r"no gradient.*detach"):
            call(x * 2)
        numpy.testing.assert_allclose(numpy.asarray(call(x.detach())), call(numpy.array([1.0, 2, 4])).tolist())


def test_while_recording_only_real_results_are_refused(x):
    total = numpy.zeros(3)
    with mx.autograd.record():
        assert (np.size(x), np.allclose(x, x), np.argwhere(x).shape) == (3, True, (3, 1))
        with pytest.raises(ValueError, match="no gradient"):
            total += x
    assert not total.any()


def test_symbols_are_refused():
    with pytest.raises(TypeError, match="needs arrays"):
        np.nanmax(mx.sym.var("x").as_np_ndarray())


def test_retired_functions(x):
    assert (np.trapz(x), np.trapz(x, x), np.alltrue(x), np.alltrue(x - 1)) == (4.5, 7.5, True, False)
    assert np.npv(1, x) == 3
    assert np.mirr([-100, 0, 121], 0.5, 0.2) == pytest.approx(0.1)
    assert numpy.isnan(np.mirr(x, 0.1, 0.1)) and numpy.isnan(np.rate(3, 1, 1, 1))


@pytest.mark.parametrize("rate", [0, 0.07])
@pytest.mark.parametrize("when", ["begin", "end"])
def test_a_loan_paid_off_period_by_period(rate, when):
    start = np.pv(rate, 4, -30, -5, when)
    debt, repaid = start, []
    for period in range(4):
        interest = 0 if when == "begin" and period == 0 else debt * rate
        repaid.append(interest - 30)
        debt += repaid[-1]
    assert debt * (1 + rate * (when == "begin")) == pytest.approx(5)
    assert np.ppmt(rate, np.arange(1, 5), 4, start, -5, when).tolist() == pytest.approx(repaid)
    assert np.rate(4, -30, start, -5, when) == pytest.approx(rate, abs=1e-6)


def test_what_mxnet_dispatches_is_dispatched():
    for name in numpy_dispatch_protocol._NUMPY_ARRAY_FUNCTION_LIST:
        if theirs := getattr(numpy.linalg if "." in name else numpy, name.rpartition(".")[2], None):
            ours = numpy_dispatch_protocol._NUMPY_ARRAY_FUNCTION_DICT.get(theirs)
            assert (ours or numpy_dispatch_protocol._NUMPY_ARRAY_UFUNC_DICT[name]) is operator.attrgetter(name)(np)
    assert {*numpy_dispatch_protocol._NUMPY_ARRAY_UFUNC_LIST} <= {*numpy_dispatch_protocol._NUMPY_ARRAY_UFUNC_DICT}


def test_functions_by_their_operators_names():
    names = "_np_sum", "_np__random_shuffle", "_npx_relu", "_npi_add"
    assert list(map(_get_builtin_op, names)) == [np.sum, np.random.shuffle, mx.npx.relu, None]
    with pytest.raises(ValueError, match="_np_nothing"):
        _get_builtin_op("_np_nothing")
