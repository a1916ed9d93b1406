"""Memory, types, contexts, printed forms and the functions that make and arrange arrays."""

import warnings

import numpy as np

import mxnet as mx
from mxnet import nd
from tests.oracle import program, raised


def _counting(*shape, dtype="float32"):
    return nd.array(np.arange(np.prod(shape)).reshape(shape), dtype=dtype)


def what_shares_memory():
    forms = {
        "reshape method": lambda x: x.reshape(3, -1),
        "detach": lambda x: x.detach(),
        "iteration": lambda x: next(iter(x)),
        "same context": lambda x: x.as_in_context(mx.cpu()),
        "other context": lambda x: x.as_in_context(mx.cpu(1)),
        "astype": lambda x: x.astype("float32"),
        "astype without copy": lambda x: x.astype("float32", copy=False),
        "vector T": lambda x: x.reshape(-1).T,
        "T": lambda x: x.T,
        "flatten in place": lambda x: x.flatten(inplace=True),
        "expand_dims in place": lambda x: x.expand_dims(0, inplace=True),
        "squeeze in place": lambda x: x.squeeze(inplace=True),
        "reshape": lambda x: nd.reshape(x, (-1,)),
        "flatten": lambda x: x.flatten(),
        "expand_dims": lambda x: x.expand_dims(0),
        "squeeze": lambda x: x.squeeze(),
        "swapaxes": lambda x: x.swapaxes(0, 0),
        "slice_axis": lambda x: x.slice_axis(0, 0, 1),
        "split": lambda x: x.split(1),
        "broadcast_to": lambda x: x.broadcast_to((1, 2, 3)),
        "identity": nd.identity,
        "BlockGrad": nd.BlockGrad,
        "idle Dropout": nd.Dropout,
        "array": nd.array,
        "asnumpy": lambda x: x.asnumpy(),
        "lone concatenate": lambda x: nd.concatenate([x], always_copy=False),
        "dlpack": lambda x: nd.from_dlpack(nd.to_dlpack_for_write(x)),
    }
    found = {}
    for name, form in forms.items():
        x = nd.zeros((1, 2, 3))
        result = form(x)
        result[:] = 1
        nd.waitall()
        found[name] = [result is x, bool(x.asnumpy().any())]
    return found


def types():
    whole, small = nd.array([7, -7], dtype="int32"), nd.array([200, 200], dtype="uint8")
    x = nd.array([-2.5, -1.5, 0.5, 1.5, 2.5])
    return {
        "scalars": [whole * 0.5, nd.ones(1, dtype="int32") >= 1.5],
        "integers": [whole / 2, small.sum(), nd.array([1, 2], dtype="int32").mean()],
        "indices out": [whole > 0, x.argmax(0), x.argsort(), x.topk(k=2)],
        "rounding": [x.round(), x.rint(), x % 0],
        "creation": [nd.array(np.arange(2)), nd.array(np.ones(1)), nd.array(whole), nd.array(3)],
        "one element": [x.sum(), nd.dot(x, x), x[1], nd.ones((1, 1)).squeeze()],
        "mixed": raised(lambda: (whole + nd.ones(2)).asnumpy()),
    }


def contexts():
    first, second = nd.ones(2, mx.cpu(1)), nd.ones(2)
    with mx.cpu(2):
        made = [nd.zeros(1), nd.arange(2), nd.eye(2), nd.full(1, 2), nd.linspace(0, 1, 2), nd.array([1])]
    made += [first + second, second + first, first[0], first.zeros_like(), nd.concatenate([first, second])]
    return [str(each.context) for each in made]


def printed_forms():
    arrays = [_counting(2, 3), _counting(2, dtype="int32"), nd.array(3), nd.ones(1, mx.cpu(1)), nd.zeros((40, 40))]
    return [[repr(each), str(each)] for each in arrays]


def out():
    x, target = _counting(2, 3), nd.zeros((3, 3))
    row = target[1]
    return {
        "returned": nd.slice_axis(x.reshape(-1), 0, 3, 6, out=row) is row,
        "through a view": target.copy(),
        "several": nd.split(x, 2, axis=0, out=[target[:1], target[2:]]),
        "onto its input": nd.relu(x - 2, out=x),
        "full": nd.full((2,), 4, out=nd.zeros(2, dtype="int32")),
        "ones": nd.ones((2,), out=nd.zeros(2)),
        "shape from out": nd._internal._full(value=2, out=nd.zeros(3)),
        "onehot_encode": nd.onehot_encode(nd.array([1, 0]), nd.ones((2, 3))),
        "wrong shape": raised(lambda: nd.relu(x, out=nd.zeros(2)).asnumpy()),
        "wrong type": raised(lambda: nd.relu(x, out=nd.zeros((2, 3), dtype="int32")).asnumpy()),
    }


def making():
    return [
        nd.arange(2, 7, 1.5, repeat=2),
        nd.arange(3, dtype=None),
        nd.linspace(0, 10, 4, endpoint=False),
        nd.eye(2, 3, 1, dtype="int32"),
        nd.full((2, 2), nd.array([1, 2])),
        list(nd.empty((0, 3)).shape),
    ]


@program(cases=["uint8", "int8"])
def python_numbers_wrap(dtype):
    written = nd.zeros(3, dtype=dtype)
    written[:] = [-1, 200, 300]
    return nd.array([[-1, 200], [300.5, -200]], dtype=dtype), nd.array([2**31 + 5], dtype="int32"), written


def arranging():
    x = _counting(2, 3, 4)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        unbounded = list(nd.histogram(x, 3))
    return {
        "moveaxis": [nd.moveaxis(x, 0, -1), nd.moveaxis(x, [0, 1], [-1, 0])],
        "concatenate": nd.concatenate([x, x[:, :1]], axis=1),
        "split_v2": [x.split_v2(2, squeeze_axis=True), nd.split_v2(x, (1, 3), axis=-1)],
        "histogram": [nd.histogram(x, 2, (0, 20)), nd.histogram(x, nd.array([0, 1, 9])), unbounded],
        "errors": [
            *(raised(nd.moveaxis, x, *axes) for axes in [(3, 0), ([0, 0], [1, 2]), ([0, 1], [1])]),
            *(raised(nd.concatenate, arrays) for arrays in [[], (x, x), [x, x[:, :1]]]),
            *(raised(nd.split_v2, x, parts, 1) for parts in [2, [1]]),
            raised(nd.histogram, x, [0, 1]),
        ],
    }


def from_numpy():
    values, other = np.ones((2, 2)), np.ones(2, "int32")
    shared, copied = nd.from_numpy(values), nd.from_numpy(other, zero_copy=False)
    shared[0] = 5
    copied[0] = 5
    nd.waitall()
    return [shared, values, values.flags.writeable, other, other.flags.writeable, raised(nd.from_numpy, np.eye(2).T)]


def used_capsule():
    capsule = nd.ones(2).to_dlpack_for_read()
    return [nd.from_dlpack(capsule), raised(nd.from_dlpack, capsule)]
