"""GluonCV's batching functions and its loader, with and without workers."""

import numpy as np

import mxnet as mx
from tests.oracle import program


def _samples():
    return mx.gluon.data.SimpleDataset(
        [(np.full((2, 3), i, "float32"), np.ones((i + 1, 5), "float32")) for i in range(5)]
    )


def _doubled(image, boxes):
    return 2 * image, boxes


@program(cases=[0, 2])
def batching(workers):
    from gluoncv.data.batchify import Append, Pad, Stack, Tuple
    from gluoncv.data.dataloader import RandomTransformDataLoader

    padded, apart = Tuple(Stack(), Pad(pad_val=-1)), Tuple(Append(), Append(expand=False))
    loaders = [mx.gluon.data.DataLoader(_samples(), 2, batchify_fn=fn, num_workers=workers) for fn in (padded, apart)]
    loaders.append(
        RandomTransformDataLoader([_doubled] * 2, _samples(), batch_size=2, batchify_fn=padded, num_workers=workers)
    )
    return [list(loader) for loader in loaders]
