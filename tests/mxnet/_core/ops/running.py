"""Runs a case of the operator table through MXNet's public API, so on the real wheel and on Regluon alike."""

from __future__ import annotations

import numpy as np

import mxnet as mx


def find(front_end, name):
    """The function that ``mx.nd`` or ``mx.sym`` has for a registered name."""
    for family in ("contrib", "linalg", "image", "sparse"):
        if name.startswith(f"_{family}_"):
            return getattr(getattr(front_end, family), name.removeprefix(f"_{family}_"))
    if name.startswith("_random_") and name.endswith("_like") and not hasattr(front_end._internal, name):
        return getattr(front_end.random, name.removeprefix("_random_"))
    return getattr(front_end._internal if name.startswith("_") else front_end.op, name)


def as_list(result):
    return list(result) if isinstance(result, list | tuple) else [result]


def input_names(case):
    return [f"input{position}" for position in range(len(case.inputs))]


def symbol(case):
    """The case as a graph that has been through JSON, where every attribute is text."""
    built = find(mx.sym, case.row.op)(*map(mx.sym.var, input_names(case)), **case.row.attrs)
    return mx.sym.load_json(built.tojson(remove_amp_cast=False))


def call_eager(case, arrays):
    targets = [arrays[position] for position in case.row.out]
    out = {"out": targets if len(targets) > 1 else targets[0]} if targets else {}
    return as_list(find(mx.nd, case.row.op)(*arrays, **case.row.attrs, **out))


def call_compiled(case, arrays):
    graph, by_name = symbol(case), dict(zip(input_names(case), arrays, strict=True))
    outputs = as_list(mx.nd.CachedOp(graph)(*[by_name[name] for name in graph.list_inputs()]))
    for position, output in zip(case.row.out, outputs, strict=False):
        output.copyto(arrays[position])
    return outputs


def to_array(data):
    return mx.nd.array(data, dtype=data.dtype)


def head_gradients(outputs):
    random = np.random.RandomState(1)
    # Eighths are exact in every float type.
    return [np.asarray(random.randint(2, 13, out.shape) / 8 * random.choice([-1, 1], out.shape)) for out in outputs]


def run(case, call=call_eager, backward=True, grad_req="write", seed=0, arrays=None):
    """The outputs, the inputs that were written, and the gradients, on the current context.

    Gradient buffers start at one, which shows whether they are overwritten or added to.
    """
    arrays = arrays or [to_array(data) for data in case.inputs]
    grads = case.grads if backward else []
    for position in grads:
        arrays[position].attach_grad(grad_req)
        arrays[position].grad[:] = 1
    if case.row.random:
        mx.random.seed(seed)
    with (mx.autograd.record if grads else mx.autograd.pause)(train_mode=case.row.train):
        outputs = call(case, arrays)
    result = {"outputs": [out.asnumpy() for out in outputs]}
    pairs = zip(outputs, head_gradients(outputs), strict=True)
    heads = [
        (out, to_array(head.astype(out.dtype))) for out, head in pairs if grads and np.dtype(out.dtype).kind == "f"
    ]
    if heads:
        mx.autograd.backward([out for out, _ in heads], [head for _, head in heads], train_mode=case.row.train)
    after = [array.asnumpy() for array in arrays]
    result["written"] = {str(i): data for i, data in enumerate(after) if data.tobytes() != case.inputs[i].tobytes()}
    result["grads"] = {str(position): arrays[position].grad.asnumpy() for position in grads if heads}
    return result


def without_values(result):
    """A result with zeros for its values, since no two libraries draw the same random numbers."""
    if isinstance(result, dict):
        return {key: without_values(item) for key, item in result.items()}
    return [without_values(item) for item in result] if isinstance(result, list) else np.zeros_like(result)
