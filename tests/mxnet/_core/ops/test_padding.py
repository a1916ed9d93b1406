"""What the padding or a masked position holds changes no result and no gradient."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd
from mxnet.gluon import rnn
from mxnet.gluon.contrib.rnn import VariationalDropoutCell
from mxnet.gluon.contrib.rnn.rnn_cell import dynamic_unroll

LENGTHS = [2, 4, 1]
PADDING = np.arange(4)[:, None] >= LENGTHS
DATA = np.cos(np.arange(36.0)).reshape(4, 3, 3)  # steps, batch, features
fillings = pytest.mark.parametrize("filling", [np.nan, np.inf, -np.inf])


def lengths():
    return nd.array(LENGTHS)


def results_and_gradients(function, filling, parameters=()):
    x = nd.array(np.where(PADDING[..., None], filling, DATA))
    x.attach_grad()
    with mx.autograd.record():
        results = function(x)
        results = [results] if isinstance(results, nd.NDArray) else results
        total = nd.add_n(*[(each * each).sum() for each in results])
    total.backward()
    return [each.asnumpy() for each in (x.grad, *results, *[parameter.grad() for parameter in parameters])]


def check(function, filling, parameters=()):
    clean, filled = (results_and_gradients(function, each, parameters) for each in (0.5, filling))
    assert not filled[0][PADDING].any() and filled[0][~PADDING].any()
    for actual, expected in zip(filled, clean, strict=True):
        assert np.isfinite(actual).all()
        np.testing.assert_allclose(actual, expected, rtol=1e-6)


def hawkes(x):
    rates, decay = nd.ones((3, 2)), nd.array([0.5, 0.25])
    marks = nd.array(np.where(PADDING.T, -99, 1), dtype="int32")
    return nd.contrib.hawkesll(rates, decay, decay, rates, x[:, :, 0].T + 1, marks, lengths(), nd.full(3, 9))


def ctc_with_padded_labels(x):
    labels = nd.array([[1, np.nan], [2, 1], [1, np.inf]])
    return nd.CTCLoss(x, labels, lengths(), nd.array([1, 2, 1]), use_data_lengths=True, use_label_lengths=True)


def softmax(x):
    counts = nd.array(np.repeat(LENGTHS, 3).reshape(3, 3), dtype="int32")
    return nd.softmax(x, counts, axis=0, temperature=2, use_length=True)


OPERATORS = {
    "CTCLoss": ctc_with_padded_labels,
    "gluon CTCLoss": lambda x: mx.gluon.loss.CTCLoss()(x.swapaxes(0, 1), nd.array([[0], [1], [0]]), lengths()),
    "SequenceMask": lambda x: nd.SequenceMask(x, lengths(), True, value=2),
    "SequenceLast": lambda x: nd.SequenceLast(x, lengths(), True),
    "SequenceReverse": lambda x: nd.SequenceReverse(x, lengths(), True)[~PADDING],
    "softmax": softmax,
    "hawkesll": hawkes,
    "where": lambda x: nd.where(nd.array(np.broadcast_to(PADDING[..., None], x.shape)), nd.ones_like(x), x),
    "boolean_mask": lambda x: nd.contrib.boolean_mask(x.reshape(12, 3), nd.array(~PADDING.ravel())),
}


@fillings
@pytest.mark.parametrize("name", OPERATORS)
def test_operators(name, filling):
    check(OPERATORS[name], filling)


@fillings
@pytest.mark.parametrize("kind", [rnn.RNN, rnn.GRU, rnn.LSTM])
def test_recurrent_layers(kind, filling):
    layer = kind(4, 2, bidirectional=True, use_sequence_length=True)
    layer.initialize(mx.init.Uniform(0.8))

    def run(x):
        outputs, states = layer(x, layer.begin_state(3), lengths())
        return [outputs, *states]

    check(run, filling, layer.collect_params().values())


def stack():
    cell = rnn.HybridSequentialRNNCell()
    for each in rnn.DropoutCell(0), rnn.ResidualCell(rnn.GRUCell(3)), rnn.ZoneoutCell(rnn.RNNCell(2)):
        cell.add(each)
    return cell


class Unrolled(mx.gluon.HybridBlock):
    def __init__(self, cell, unroll):
        super().__init__()
        self.cell, self.unroll = cell, unroll

    def hybrid_forward(self, F, x, valid_length):
        outputs, states = self.unroll(self.cell, x, valid_length)
        return [outputs, *states]


def unroll(cell, x, valid_length):
    return cell.unroll(4, x.swapaxes(0, 1), merge_outputs=True, valid_length=valid_length)


def unroll_in_a_loop(cell, x, valid_length):
    return dynamic_unroll(cell, x, [x.slice_axis(0, 0, 1).reshape((3, 3))], valid_length=valid_length)


@fillings
@pytest.mark.parametrize("hybrid", [False, True])
@pytest.mark.parametrize(
    ("make", "how"),
    [
        (lambda: rnn.LSTMCell(2), unroll),
        (lambda: rnn.BidirectionalCell(rnn.GRUCell(2), rnn.LSTMCell(2)), unroll),
        (lambda: VariationalDropoutCell(rnn.GRUCell(2)), unroll),
        (stack, unroll),
        (lambda: rnn.GRUCell(3), unroll_in_a_loop),
    ],
)
def test_unrolled_cells(make, how, hybrid, filling):
    net = Unrolled(make(), how)
    net.initialize(mx.init.Uniform(0.8))
    net.hybridize(hybrid)
    check(lambda x: net(x, lengths()), filling, net.collect_params().values())


@fillings
@pytest.mark.parametrize("out_grad", [False, True])
def test_ignored_labels(out_grad, filling):
    x = nd.array([[0, 0], [filling, 0]])
    x.attach_grad()
    with mx.autograd.record():
        y = nd.SoftmaxOutput(x, nd.array([0, -1]), use_ignore=True, out_grad=out_grad)
    y.backward(nd.array([[1, 1], [filling, filling]]))
    assert x.grad.asnumpy().tolist() == [[-0.5, 0.5], [0, 0]]


def test_ctc_with_a_class_that_is_ruled_out():
    x = nd.array([[[0, 0, -np.inf]]])
    x.attach_grad()
    with mx.autograd.record():
        loss = nd.CTCLoss(x, nd.array([[1]]))
    loss.backward()
    np.testing.assert_allclose(loss.asnumpy(), [np.log(2)], rtol=1e-6)
    np.testing.assert_allclose(x.grad.asnumpy(), [[[0.5, -0.5, 0]]], rtol=1e-6)


def test_smooth_l1_keeps_its_slope_at_infinity():
    x = nd.array([-np.inf, 0.5, np.inf])
    x.attach_grad()
    with mx.autograd.record():
        y = nd.smooth_l1(x, scalar=1)
    y.backward()
    assert x.grad.asnumpy().tolist() == [-1, 0.5, 1]
