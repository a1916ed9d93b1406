"""The graphs that MXNet fused and quantized, from ``tests/oracle/record_fused.py``."""

import json
import lzma

import numpy as np

import mxnet as mx
from tests.oracle.record_fused import RECORDING

GRAPHS = json.loads(lzma.decompress(RECORDING.read_bytes()))


def array(stored):
    return np.array(stored["values"], stored["dtype"])


def checkpoint(name):
    """The symbol, its arguments and its auxiliary states."""
    found = GRAPHS[name]
    args, aux = ({key: mx.nd.array(array(v), dtype=v["dtype"]) for key, v in found[k].items()} for k in ("args", "aux"))
    return mx.sym.load_json(json.dumps(found["graph"])), args, aux


def data_of(name):
    return mx.nd.array(array(GRAPHS[name]["data"]))


def block(name, folder):
    mx.model.save_checkpoint(str(folder / "net"), 0, *checkpoint(name))
    return mx.gluon.SymbolBlock.imports(str(folder / "net-symbol.json"), "data", str(folder / "net-0000.params"))
