"""Small data sets in the formats of the published ones, and classes that expect their checksums."""

import gzip
import hashlib
import os
import struct

import numpy as np


def written(name, content, folder="."):
    """The file's name and checksum."""
    with open(os.path.join(folder, name), "wb") as file:
        file.write(content)
    return name, hashlib.sha1(content).hexdigest()


def idx_content(values):
    return gzip.compress(struct.pack(f">I{values.ndim}I", 0x800 + values.ndim, *values.shape) + values.tobytes())


def random_bytes(*shape):
    return np.random.randint(0, 256, shape).astype(np.uint8)


def expecting(base, **files):
    """A subclass with other files. MXNet sets their names in ``__init__``, just before it reads them."""

    class Small(base):
        def _get_data(self):
            vars(self).update(files)
            super()._get_data()

    return Small
