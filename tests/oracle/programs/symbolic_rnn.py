"""The symbolic recurrent cells, their checkpoints and the bucketing iterator."""

import tempfile

import numpy as np

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.symbolic import Drawn, random, values


def _stack(*cells):
    stack = mx.rnn.SequentialRNNCell()
    for cell in cells:
        stack.add(cell)
    return stack


def _both_ways(kind=None):
    kind = kind or mx.rnn.GRUCell
    return mx.rnn.BidirectionalCell(kind(2, prefix="l_"), kind(2, prefix="r_"))


_CELLS = {
    "rnn": lambda: mx.rnn.RNNCell(2, "relu"),
    "lstm": lambda: mx.rnn.LSTMCell(2, forget_bias=2.0),
    "gru": lambda: mx.rnn.GRUCell(2),
    "stack": lambda: _stack(mx.rnn.LSTMCell(2), mx.rnn.DropoutCell(0.5), mx.rnn.GRUCell(2)),
    "zoneout": lambda: mx.rnn.ZoneoutCell(mx.rnn.LSTMCell(2), 0.5, 0.5),
    "residual": lambda: mx.rnn.ResidualCell(mx.rnn.GRUCell(4)),
    "both ways": _both_ways,
    "residual both ways": lambda: mx.rnn.ResidualCell(_both_ways()),
    "fused both ways": lambda: _both_ways(mx.rnn.FusedRNNCell),
    "fused": lambda: mx.rnn.FusedRNNCell(2, 2, bidirectional=True, get_next_state=True),
    "residual fused": lambda: mx.rnn.ResidualCell(mx.rnn.FusedRNNCell(4, mode="gru")),
    "unfused": lambda: mx.rnn.FusedRNNCell(2, 2, "rnn_tanh", bidirectional=True, dropout=0.5).unfuse(),
}


def _flat(nested):
    return [each for entry in nested for each in _flat(entry)] if isinstance(nested, list) else [nested]


def _module(unrolled, shape, layout="NTC"):
    module = mx.mod.Module(mx.sym.Group(_flat(list(unrolled))), label_names=None)
    module.bind([mx.io.DataDesc("data", shape, layout=layout)], for_training=False)
    module.init_params(Drawn())
    return module


def _outputs(module, data):
    module.forward(mx.io.DataBatch([data]))
    return values(module.get_outputs())


@program(cases=list(_CELLS), tol=1e-4)
def unrolling(kind):
    seen = []
    for layout, merge, stepwise in ("NTC", None, False), ("TNC", True, True), ("NTC", False, True):
        cell, data, shape = _CELLS[kind](), mx.sym.var("data"), (2, 3, 4) if layout == "NTC" else (3, 2, 4)
        inputs = list(mx.sym.split(data, 3, axis=layout.index("T"), squeeze_axis=True)) if stepwise else data
        module = _module(cell.unroll(3, inputs, layout=layout, merge_outputs=merge), shape, layout)
        seen.append([module.output_names, _outputs(module, random(*shape))])
    return seen, sorted(cell.params._params), cell.state_info, module.symbol.list_arguments(), module.get_params()


@program(cases=["rnn", "lstm", "gru", "both ways", "fused"])
def names_of_nodes(kind):
    unrolled = _CELLS[kind]().unroll(2, mx.sym.var("data"))
    return mx.sym.Group(_flat(list(unrolled))).get_internals().list_outputs()


@program(cases=["ConvRNNCell", "ConvLSTMCell", "ConvGRUCell"], tol=1e-4)
def convolutional_cells(kind):
    cell = getattr(mx.rnn, kind)((2, 2, 5, 5), 2, h2h_dilate=(2, 1), i2h_stride=(2, 2))
    module = _module(cell.unroll(2, mx.sym.var("data")), (2, 2, 2, 5, 5), "NTCHW")
    return module.output_names, cell.state_shape[0], _outputs(module, random(2, 2, 2, 5, 5))


def stepping_with_shared_weights_and_given_states():
    first = mx.rnn.LSTMCell(4, prefix="first_")
    stack = _stack(first, mx.rnn.LSTMCell(4, prefix="second_", params=first.params))
    output, states = stack(mx.sym.var("data"), stack.begin_state(func=mx.sym.var))
    executor = mx.sym.Group([output, *states]).simple_bind(mx.cpu(), data=(2, 4))
    for array in executor.arg_arrays:
        array[:] = random(*array.shape)
    return list(executor.arg_dict), executor.forward()


@program(cases=["rnn_relu", "lstm", "gru"], tol=1e-4)
def from_fused_to_unfused_through_a_checkpoint(mode):
    fused, data = mx.rnn.FusedRNNCell(2, 2, mode, bidirectional=True), random(2, 3, 4)
    stack = fused.unfuse()
    one, other = (
        _module(cell.unroll(3, mx.sym.var("data"), merge_outputs=True)[:1], data.shape) for cell in (fused, stack)
    )
    with tempfile.TemporaryDirectory() as folder:
        mx.rnn.do_rnn_checkpoint(fused, f"{folder}/model", period=2)(1, one.symbol, *one.get_params())
        stored = mx.nd.load(f"{folder}/model-0002.params")
        other.set_params(*mx.rnn.load_rnn_checkpoint([stack], f"{folder}/model", 2)[1:])
    packed_again = fused.pack_weights(stack.unpack_weights(other.get_params()[0]))
    return stored, packed_again, _outputs(one, data), _outputs(other, data)


def encoding():
    sentences = [["a", "b"], [], ["b", "c", "a"]]
    return [
        mx.rnn.encode_sentences(sentences),
        mx.rnn.encode_sentences(sentences, invalid_label=2, invalid_key="end", start_label=1),
        mx.rnn.encode_sentences(sentences, {"a": 1, "b": 2}, unknown_token="?"),
        raised(mx.rnn.encode_sentences, sentences, {"a": 1}),
    ]


@program(cases=["NT", "TN"])
def bucketed_sentences(layout):
    sentences = [list(np.random.randint(1, 9, length)) for length in (2, 2, 3, 1, 3, 7, 2, 3, 3, 2)]
    seen = []
    for options in {}, {"buckets": [8, 3, 5], "invalid_label": 0, "dtype": "int32", "data_name": "words"}:
        data = mx.rnn.BucketSentenceIter(sentences, 2, layout=layout, **options)
        seen.append([data.buckets, data.default_bucket_key, repr(data.provide_data), repr(data.provide_label)])
        for _ in range(2):
            seen += [[each.data, each.label, each.bucket_key, each.pad, repr(each.provide_data)] for each in data]
            data.reset()
    return seen


def refusals():
    data, wrapped = mx.sym.var("data"), mx.rnn.RNNCell(2)
    mx.rnn.ResidualCell(wrapped)
    attempts = [
        lambda: wrapped.begin_state(),
        lambda: mx.rnn.RNNCell(2).unroll(2, None),
        lambda: mx.rnn.RNNCell(2).unroll(2, [data]),
        lambda: mx.rnn.RNNCell(2).unroll(2, mx.sym.Group([data, data])),
        lambda: mx.rnn.RNNCell(2).unpack_weights({}),
        lambda: mx.rnn.FusedRNNCell(2)(data, []),
        lambda: _both_ways()(data, []),
        lambda: _stack(_both_ways())(data, [data, data]),
        lambda: mx.rnn.ZoneoutCell(mx.rnn.FusedRNNCell(2)),
        lambda: mx.rnn.ZoneoutCell(_both_ways()),
        lambda: mx.rnn.DropoutCell("half"),
        lambda: mx.rnn.SequentialRNNCell(mx.rnn.RNNParams()).add(mx.rnn.RNNCell(2)),
        lambda: mx.rnn.ConvRNNCell((1, 1, 4, 4), 2, h2h_kernel=(2, 2)),
        lambda: mx.rnn.BucketSentenceIter([[1]], 1, layout="CT"),
    ]
    return [raised(attempt) for attempt in attempts]
