"""Writes a source to a folder, and loads it again."""

import tempfile
from pathlib import Path

import numpy as np

from mxnet._core.export import pytorch


def exported(source, parent):
    """The loaded folder, whose ``model`` is what ``model.load()`` gives."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    pytorch.write(source, folder)
    return pytorch.load(folder)


def normal(*shape, seed=0):
    return np.random.RandomState(seed).standard_normal(shape).astype(np.float32)
