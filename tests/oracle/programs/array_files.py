"""Files and pickles are the same bytes as MXNet's, so each side reads the other's."""

import os
import pickle
import tempfile

import numpy as np

import mxnet as mx
from tests.oracle import program, raised


def _saved(data):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "arrays")
        mx.nd.save(path, data)
        with open(path, "rb") as file:
            return {"bytes": file.read().hex(), "loaded": mx.nd.load(path)}


@program(cases=["float32", "float64", "float16", "uint8", "int32", "int8", "int64", "bool"])
def every_type(dtype):
    array = mx.nd.array(np.arange(6).reshape(2, 3), dtype=dtype)
    pickled = pickle.dumps(array, protocol=2)
    return {"file": _saved({"arg:né": array}), "pickle": pickled.hex(), "unpickled": pickle.loads(pickled)}


def containers():
    array = mx.nd.arange(4)
    return [_saved(data) for data in (array, [array[1:3], array], [], {}, {"b": array, "": array}, mx.nd.empty((0, 3)))]


def from_a_buffer():
    return mx.nd.load_frombuffer(bytes.fromhex(_saved({"a": mx.nd.arange(3)})["bytes"]))


def other_cpu_contexts_load_on_the_first():
    saved = _saved([mx.nd.ones(1, mx.cpu(1)), mx.nd.ones(1, mx.cpu_pinned())])
    return [saved["bytes"], [str(array.context) for array in saved["loaded"]]]


def errors():
    array = mx.nd.ones(1)
    return [
        *(raised(lambda data=data: _saved(data)) for data in ((array,), [1], {1: array}, {"a": np.ones(1)})),
        raised(lambda: mx.nd.load("no such file")),
        raised(lambda: mx.nd.load(3)),
        raised(lambda: mx.nd.save("no such folder/arrays", array)),
        raised(lambda: mx.nd.load_frombuffer(b"")),
        raised(lambda: mx.nd.load_frombuffer(3)),
    ]
