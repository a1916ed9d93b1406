"""Small images and record files for programs and tests."""

import contextlib
import os
import tempfile

import numpy as np

import mxnet as mx


def picture(seed=0, height=10, width=14, channels=3):
    return np.random.RandomState(seed).randint(0, 256, (height, width, channels)).astype(np.uint8)


def write_records(prefix, labels, pictures=None):
    """PNG records with the ids 10, 11, ... The first is larger, so that parts by bytes and by count differ."""
    writer = mx.recordio.MXIndexedRecordIO(f"{prefix}.idx", f"{prefix}.rec", "w")
    for number, label in enumerate(labels):
        pixels = picture(number, 10 if number else 20) if pictures is None else pictures[number]
        writer.write_idx(number, mx.recordio.pack_img((0, label, number + 10, 0), pixels, 3, ".png"))
    writer.close()
    return f"{prefix}.rec"


@contextlib.contextmanager
def scratch_folder():
    """Work in an empty folder."""
    earlier = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(earlier)


def epochs(iterator, count=1, with_data=False):
    """The descriptions, and each batch's labels and padding."""
    results = [str(iterator.provide_data), str(iterator.provide_label)]
    for _ in range(count):
        results.append(
            [
                [batch.pad, *(each.asnumpy() for each in (batch.label or []) + (batch.data if with_data else []))]
                for batch in iterator
            ]
        )
        iterator.reset()
    return results
