"""Helpers for programs that run Gluon blocks. They also run on the real wheel."""

import json

import numpy as np

import mxnet as mx


def normal(*shape):
    return np.random.normal(size=shape).astype("float32")


def graph_nodes(symbol):
    """One line for each operator of a graph: its name, kind, inputs and attributes."""
    nodes = json.loads(symbol.tojson())["nodes"]
    return [
        f"{node['name']} = {node['op']}({', '.join(nodes[entry[0]]['name'] for entry in node['inputs'])}) "
        f"{sorted(node.get('attrs', {}).items())}"
        for node in nodes
        if node["op"] != "null"
    ]


def value_and_gradients(block, inputs, wanted=1):
    """A recorded call on NumPy inputs: the output, then the gradients of the first ``wanted`` inputs.

    The output's own gradient is cos(0), cos(1) and so on, so that errors do not cancel.
    """
    arrays = [None if data is None else mx.nd.array(data, dtype=data.dtype) for data in inputs]
    for array in arrays[:wanted]:
        array.attach_grad()
    with mx.autograd.record():
        output = block(*arrays)
    output.backward(mx.nd.array(np.cos(np.arange(output.size)).reshape(output.shape), dtype=output.dtype))
    return [output.asnumpy(), *(array.grad.asnumpy() for array in arrays[:wanted])]
