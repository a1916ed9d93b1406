"""What an index gives, whether it shares memory, and what it raises."""

import numpy as np

import mxnet as mx
from tests.oracle import raised

S = np.s_


def _counting(*shape, dtype="float32"):
    return mx.nd.array(np.arange(np.prod(shape)).reshape(shape), dtype=dtype)


def _written(key, value, dtype="float32"):
    x = _counting(2, 2, dtype=dtype)
    x[key] = value
    return x


def views_and_copies():
    keys = [S[:], S[::1], S[...], S[:, :], S[0:3], S[None], S[1], S[1, 2], S[1, None, 2], S[::-1], S[1:2:5], S[2:1:-1]]
    keys += [S[:, 1], S[1, ::2], S[:, None], S[1:2, 1], S[1, 1:3], S[-9:9], S[[1]], S[np.int32(-1)], S[:2, :2]]
    found = {}
    for position, key in enumerate(keys):
        x = _counting(3, 4)
        part = x[key]
        part += 100
        found[str(position)] = [part is x, part, x]
    return found


def arrays_as_indices():
    x, index = _counting(2, 3, 4), mx.nd.array([1.7, -1])
    keys = [
        index,
        S[0, :, [1, 2]],
        S[[0, 1], None, [1, 2]],
        S[:, index, ::-2],
        S[(0, 1), (1, 2)],
        range(2),
        x[0, 0] > 1,
    ]
    return [x[key] for key in keys]


def writing():
    return [
        _written(0, mx.nd.array([[[7, 8]]])),
        _written(S[:], np.ones((1, 2, 2))),
        _written((), 2),
        _written(S[1:1], 9),
        _written(S[:, 0], mx.nd.array([7, 8], dtype="int32")),
        _written(0, -1.5, "uint8"),
        _written(S[::-1], [[5], [6]]),
        _written(S[[0, 1], [1, 0]], [7, 8]),
    ]


def errors():
    x = _counting(3, 4)
    keys = [3, -4, S[0, 4], S[0, 0, 0], S[..., ...], 1.0, "a", S[::0], S[1.0:2], [0, 3], S[[0, 1], [0, 1, 2]]]
    writes = [(S[:, 0], mx.nd.ones((2, 1))), (0, [7, 8, 9]), (S[:], mx.nd.ones(3)), (0, "a"), (2, 1)]
    reading = [raised(lambda key=key: x[key].asnumpy()) for key in keys]
    return reading + [raised(_written, *write) for write in writes]


def named_forms():
    x = _counting(3, 2)
    x._slice(1, None)[:] = 8
    x._at(-1)[:] = 9
    return [
        x,
        _counting(3)._at(1),
        _counting(4).slice_assign_scalar(7, (1,), (None,), (2,)),
        _counting(3).slice_assign(mx.nd.array([7, 8]), (2,), (0,), (-1,)),
        _counting(3)._scatter_set_nd(mx.nd.array([7]), mx.nd.array([[1]])),
        _counting(2)._full(3),
    ]


def writing_while_recording():
    y, whole, part = _counting(2), mx.nd.zeros((3, 2)), mx.nd.zeros((3, 2))
    y.attach_grad()
    with mx.autograd.record():
        whole[:] = y.reshape(1, 2) * mx.nd.ones((3, 2))
        refused = raised(part.__setitem__, 0, y * 2)
    whole.backward()
    return [y.grad, refused]
