"""Splitting batches, clipping gradients and the small helpers of gluon.utils."""

import numpy as np

import mxnet as mx
from mxnet.gluon import utils
from tests.oracle import program, raised
from tests.oracle.blocks import normal


def splitting():
    data = mx.nd.arange(14).reshape(7, 2)
    return {
        "uneven": [utils.split_data(data, count, even_split=False) for count in (1, 3, 4, 9)],
        "columns": utils.split_data(data, 2, batch_axis=-1),
        "refused": raised(lambda: utils.split_data(data, 3)),
    }


def splitting_is_differentiable():
    data = mx.nd.arange(8).reshape(4, 2)
    data.attach_grad()
    with mx.autograd.record():
        first, second = utils.split_data(data, 2)
        product = first * second
    product.backward()
    return data.grad


def loading():
    data = mx.nd.arange(4)
    parts = utils.split_and_load(np.arange(8).reshape(4, 2), [mx.cpu(0), mx.cpu(1)])
    return [parts, [str(part.context) for part in parts], utils.split_and_load(data, [mx.cpu()])[0] is data]


@program(cases=[0.5, 100])
def clipping(limit):
    arrays = [mx.nd.array(normal(2, 3)), mx.nd.array(normal(4), ctx=mx.cpu(1))]
    copies = [array.copy() for array in arrays]
    norm = utils.clip_global_norm(arrays, limit)
    return [type(norm).__name__, float(norm), arrays, utils.clip_global_norm(copies, limit, False), copies]


def helpers():
    return [
        [utils._indent(text, 2) for text in ("a", "a\nb\n\nc")],
        [utils._brief_print_list(range(count), limit) for count, limit in ((0, 7), (7, 7), (10, 7), (7, 4), (7, 3))],
        [utils.shape_is_known(shape) for shape in (None, (), (0, 1), (1, 2))],
        raised(lambda: utils.shape_is_known((-1, 2))),
        raised(lambda: utils.clip_global_norm([], 1)),
    ]
