"""Blocks: names, printed forms, tracing, error types, and the files they write."""

import contextlib
import io
import json
import tempfile
import warnings
from pathlib import Path

import numpy as np

import mxnet as mx
from mxnet import gluon
from mxnet.gluon import nn
from tests.oracle import program, raised


def _network():
    net = nn.HybridSequential()
    with net.name_scope():
        net.add(nn.Dense(3, activation="relu", in_units=2), nn.BatchNorm(), nn.Dense(2))
    return net


def _batch():
    return mx.nd.array([[1, -2], [0.5, 3]])


def _filled(hybridize=False):
    net = _network()
    net.initialize()
    net.hybridize(hybridize)
    net(_batch())
    for param in net.collect_params().values():
        param.set_data(mx.nd.array(np.random.uniform(0.5, 1.5, param.shape)))
    return net


class _Tied(gluon.Block):
    def __init__(self):
        super().__init__()
        with self.name_scope():
            self.first = nn.Dense(2, in_units=2)
            self.second = nn.Dense(2, params=self.first.params)
            self.rest = nn.Sequential(prefix="")
            with self.rest.name_scope():
                self.rest.add(nn.BatchNorm(), nn.Dense(1, prefix="head_"))

    def forward(self, x, others):
        return self.rest(self.second(self.first(x))), others


class _Nested(gluon.HybridBlock):
    def hybrid_forward(self, F, a, pair, extra=None):
        return a + pair[0], [F.split(pair[1], num_outputs=2, axis=1), [a * 2]]


def names():
    net = _Tied()
    return {
        "blocks": [block.name for block in (net, net.first, net.second, net.rest, net.rest[0], _Tied(), nn.Dense(1))],
        "parameters": list(net.collect_params()),
        "selected": list(net.collect_params(".*weight|.*mean")),
        "paths": list(net._collect_params_with_prefix()),
        "shared network": list(_shared_copy(_network()).collect_params()),
        "symbols": _network()(mx.sym.var("x")).get_internals().list_outputs(),
    }


def _shared_copy(net):
    other = nn.HybridSequential(params=net.collect_params())
    with other.name_scope():
        other.add(nn.Dense(3))
    return other


def printed_forms():
    data = mx.sym.var("data")
    return [repr(item) for item in (_Tied(), gluon.Block(), gluon.SymbolBlock(_network()(data), data))]


def summary_text():
    net = _Tied()
    net.initialize()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        net.summary(_batch(), [_batch(), _batch()])
    return printed.getvalue()


def formats():
    x, pair = _batch(), mx.sym.split(mx.sym.var("s"), num_outputs=2)
    flatten, regroup = gluon.block._flatten, gluon.block._regroup
    return [
        [str(flatten(value, "input")[1]) for value in (x, pair, None, [x, [None, x]], (x,), [])],
        [str(regroup(*case)) for case in (([1, 2, 3], [0, [0, 0]]), ([1], 0), ([1, 2], 2), ([None, 1], [-1, 0]))],
        raised(regroup, [1, 1], [-1, 0]),
    ]


@program(cases=["eager", "hybridized"])
def nested_arguments(mode):
    block, x = _Nested(), _batch()
    block.hybridize(mode == "hybridized")
    return [block(x, [x, x + 1], None), block(x, (x, x)), str(block._in_format), str(block._out_format)]


def error_types():
    x, compiled, holder = _batch(), _Nested(), _Tied()
    compiled.hybridize()
    compiled(x, [x, x])
    holder.scale = gluon.Parameter("scale")
    return {
        "other structure": raised(compiled, x, x),
        "number": raised(compiled, x, [x, 1]),
        "two contexts": raised(compiled, x, [x, x.as_in_context(mx.cpu(1))]),
        "arrays and symbols": raised(_Nested(), x, [x, mx.sym.var("s")]),
        "no array": raised(_network(), np.ones((2, 2))),
        "keyword": raised(compiled, x, pair=[x, x]),
        "uninitialized": raised(_network(), x),
        "no forward": raised(gluon.Block(), x),
        "no hybrid_forward": raised(gluon.HybridBlock(), x),
        "plain child": raised(gluon.HybridBlock().register_child, gluon.Block()),
        "child of another type": raised(setattr, holder, "first", nn.BatchNorm()),
        "second parameter": raised(setattr, holder, "scale", gluon.Parameter("other")),
        "export before a call": raised(_network().export, "unused"),
        "summary when hybridized": raised(compiled.summary, x, [x, x]),
        "computed input": raised(gluon.SymbolBlock, mx.sym.var("s") + 1, mx.sym.var("s") * 2),
    }


def loader_error_types():
    net, longer, wide, moved = _filled(), _network(), _network(), _network()
    longer.add(nn.Dense(1))
    wide.cast("float64")
    moved.initialize(ctx=mx.cpu(1))
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        by_path, by_name = f"{folder}/path", f"{folder}/name"
        net.save_parameters(by_path)
        net.save_params(by_name)
        return {
            "missing": raised(longer.load_parameters, by_path),
            "extra": raised(net[:2].load_parameters, by_path),
            "extra by name": raised(net[:2].load_parameters, by_name),
            "dtype": raised(wide.load_parameters, by_path),
            "dtype source": raised(wide.load_parameters, by_path, cast_dtype=True, dtype_source="file"),
            "context": raised(moved.load_parameters, by_path, ctx=mx.cpu(0)),
            "strip prefix": raised(net.collect_params().save, by_name, "other_"),
            "restore prefix": raised(net.collect_params().load, by_name, restore_prefix="other_"),
            "no file": raised(net.load_parameters, f"{folder}/none"),
        }


def _nodes(text):
    graph = json.loads(text)
    return [json.dumps(part, sort_keys=True) for part in (*graph["nodes"], graph["heads"])]


def written_files():
    """Equal bytes and equal nodes mean that each side reads the other's files."""
    net, tied = _filled(hybridize=True), _Tied()
    tied.initialize(mx.init.One())
    tied(_batch(), None)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        net.save_parameters(f"{folder}/paths.params")
        net.save_params(f"{folder}/names.params")
        tied.save_parameters(f"{folder}/once.params", deduplicate=True)
        net.export(f"{folder}/net", epoch=7)
        files = {path.name: path.read_bytes().hex() for path in sorted(Path(folder).glob("*.params"))}
        return [files, _nodes(Path(folder, "net-symbol.json").read_text())]


def saved_tree():
    def without_graphs(record):
        return {key: value for key, value in record.items() if key not in ("symbol", "inputs")}

    with tempfile.TemporaryDirectory() as folder:
        _filled(hybridize=True).save(f"{folder}/net")
        return json.dumps(json.loads(Path(folder, "net-model.json").read_text(), object_hook=without_graphs))


def imported_model():
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _filled(hybridize=True).export(f"{folder}/net")
        block = gluon.SymbolBlock.imports(f"{folder}/net-symbol.json", "data", f"{folder}/net-0000.params")
    outer = nn.HybridSequential()
    outer.add(block, nn.Activation("tanh"))
    outer.hybridize()
    return {
        "output": block(_batch()),
        "inside another block": outer(_batch() / 10),
        "grad_req": [f"{name} {param.grad_req}" for name, param in block.collect_params().items()],
        "paths": list(block._collect_params_with_prefix()),
        "symbols": block(mx.sym.var("x")).get_internals().list_outputs(),
    }


@program(cases=["outputs", "all"])
def operator_hook(what):
    net, seen = _filled(hybridize=True), []
    net.hybridize()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        net.register_op_hook(lambda name, op, array: seen.append(f"{name.decode()} {op.decode()}"), what == "all")
        net(_batch()).wait_to_read()
    return [line for line in seen if "relu" not in line or "output" in line]  # MXNet numbers Activation's input
