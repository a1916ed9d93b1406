"""Recurrent cells and layers: names, printed forms, values and gradients."""

import numpy as np

import mxnet as mx
from mxnet.gluon import contrib, rnn
from tests.oracle import program, raised
from tests.oracle.blocks import normal


def _stack(kind, *cells):
    stack = kind()
    for cell in cells:
        stack.add(cell)
    return stack


_CELLS = {
    "rnn": lambda: rnn.RNNCell(3),
    "softrelu": lambda: rnn.RNNCell(3, activation="softrelu", input_size=3),
    "lstm": lambda: rnn.LSTMCell(3),
    "lstm relu": lambda: rnn.LSTMCell(2, activation="relu", recurrent_activation="softsign"),
    "gru": lambda: rnn.GRUCell(3),
    "stack": lambda: _stack(rnn.SequentialRNNCell, rnn.LSTMCell(2), rnn.DropoutCell(0.5), rnn.GRUCell(2)),
    "hybrid stack": lambda: _stack(rnn.HybridSequentialRNNCell, rnn.ResidualCell(rnn.GRUCell(3)), rnn.RNNCell(2)),
    "zoneout": lambda: rnn.ZoneoutCell(rnn.LSTMCell(2), 0.2, 0.3),
    "bidirectional": lambda: rnn.BidirectionalCell(rnn.LSTMCell(2), rnn.GRUCell(1)),
    "residual bidirectional": lambda: rnn.ResidualCell(rnn.BidirectionalCell(rnn.RNNCell(2), rnn.GRUCell(1))),
    "variational": lambda: contrib.rnn.VariationalDropoutCell(rnn.RNNCell(2), 0.1, 0.2, 0.3),
    "variational inputs": lambda: contrib.rnn.VariationalDropoutCell(rnn.RNNCell(2), 0.1),
    "projected": lambda: contrib.rnn.LSTMPCell(3, 2),
}
_CONVOLUTIONAL = {
    "rnn": lambda: contrib.rnn.Conv1DRNNCell((2, 5), 2, 2, 3, i2h_dilate=2, activation="relu"),
    "lstm": lambda: contrib.rnn.Conv2DLSTMCell((1, 3, 2), 1, (3, 1), 3, i2h_pad=(1, 0), h2h_dilate=(2, 1)),
    "gru": lambda: contrib.rnn.Conv3DGRUCell((1, 2, 2, 3), 1, 2, (1, 1, 3)),
}
_LAYERS = {
    "rnn": lambda: rnn.RNN(2, 2),
    "tanh": lambda: rnn.RNN(2, activation="tanh", bidirectional=True, input_size=3),
    "lstm": lambda: rnn.LSTM(2, 2, layout="NTC", bidirectional=True),
    "gru": lambda: rnn.GRU(2, 2),
}


def _description(block):
    paths = [[path, param.name, list(param.shape)] for path, param in block._collect_params_with_prefix().items()]
    return [repr(block), block.prefix, list(block.params), paths, repr(block.state_info(2))]


def _gradients(block, run, data, train_mode=False):
    x = mx.nd.array(data)
    x.attach_grad()
    with mx.autograd.record(train_mode=train_mode):
        outputs, states = run(x)
        parts = [*(outputs if isinstance(outputs, list) else [outputs]), *states]
        loss = mx.nd.add_n(*[(part * (part + 1)).sum() for part in parts])
    loss.backward(train_mode=train_mode)
    first = next(iter(block.collect_params().values()))
    return [outputs, states, x.grad, first.grad().copy()]


def _with_weights(block, run):
    block.initialize()
    run()
    for param in block.collect_params().values():
        param.set_data(mx.nd.array(normal(*param.shape) / 2))


@program(cases=list(_CELLS), tol=1e-4)
def cell(kind):
    block, data, lengths = _CELLS[kind](), normal(2, 3, 3), mx.nd.array([1, 3])
    results = [_description(block)]
    _with_weights(block, lambda: block.unroll(3, mx.nd.array(data)))
    results.append(_gradients(block, lambda x: block.unroll(3, x), data))
    block.hybridize()
    results.append(_gradients(block, lambda x: block.unroll(3, x, valid_length=lengths, merge_outputs=True), data))
    results.append(block.unroll(2, [mx.nd.array(step) for step in data], layout="TNC", merge_outputs=True))
    return results


@program(cases=[kind for kind in _CELLS if kind not in ("projected", "variational")])
def graph_names(kind):
    outputs, states = _CELLS[kind]().unroll(2, mx.sym.var("data"), merge_outputs=False)
    graph = mx.sym.Group([*outputs, *states])
    return graph.get_internals().list_outputs(), [list(shape) for shape in graph.infer_shape(data=(5, 2, 3))[1]]


@program(cases=list(_CONVOLUTIONAL), tol=1e-4)
def convolutional_cell(kind):
    block = _CONVOLUTIONAL[kind]()
    data = normal(1, 2, *block._input_shape)
    _with_weights(block, lambda: None)
    outputs, states = block.unroll(2, mx.sym.var("data"))
    names = mx.sym.Group(outputs + states).list_outputs()
    return _description(block), names, _gradients(block, lambda x: block.unroll(2, x), data)


@program(cases=list(_LAYERS), tol=1e-4)
def layer(kind):
    block, data = _LAYERS[kind](), normal(2, 2, 3)
    results = [_description(block), block(mx.sym.var("data")).get_internals().list_outputs()]
    _with_weights(block, lambda: block(mx.nd.array(data)))
    states = [mx.nd.array(normal(*info["shape"])) for info in block.state_info(2)]
    results.append(block(mx.nd.array(data)))
    block.hybridize()
    results.append(_gradients(block, lambda x: block(x, states), data, train_mode=True))
    cells = block._unfuse()
    return results, _description(cells), cells.unroll(2, mx.nd.array(data), layout=block._layout, merge_outputs=True)


def projected_layer():
    block = rnn.LSTM(3, 2, projection_size=2, dropout=0.5)
    data = mx.nd.array(normal(2, 2, 3))
    description = _description(block)
    _with_weights(block, lambda: block(data))
    return description, block(data, block.begin_state(2)), np.dtype(block.begin_state(1, dtype="float64")[0].dtype).name


def misuse():
    wrapped, block, x = rnn.RNNCell(2), rnn.LSTM(2), mx.nd.ones((3, 1, 2))
    rnn.ResidualCell(wrapped)
    block.initialize()
    both = rnn.BidirectionalCell(rnn.RNNCell(2), rnn.RNNCell(2))
    calls = [
        lambda: block(x, block.begin_state(2)),
        lambda: rnn.LSTM(2, layout="NCT"),
        lambda: rnn.RNN(2, activation="sigmoid"),
        lambda: both(x, []),
        lambda: rnn.ZoneoutCell(both),
        lambda: rnn.ResidualCell(wrapped),
        lambda: wrapped.begin_state(1),
        lambda: rnn.RNNCell(2).unroll(4, x),
        lambda: rnn.DropoutCell("half"),
        lambda: contrib.rnn.Conv1DRNNCell((2, 5), 3, 3, 2),
    ]
    return [raised(call) for call in calls]
