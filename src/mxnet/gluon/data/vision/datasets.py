"""Data sets of (image, label) pairs. Images are uint8, of shape (height, width, channels)."""

from __future__ import annotations

import gzip
import os
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet import image, recordio
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath
from mxnet.gluon._arrays import new_array
from mxnet.gluon.data.dataset import Dataset, RecordFileDataset, Transform, _DownloadedDataset, transformed
from mxnet.gluon.data.fetching import Checked, fetch, folder_for, unpacked
from mxnet.ndarray._images import decoded

__all__ = ["CIFAR10", "CIFAR100", "MNIST", "FashionMNIST", "ImageFolderDataset", "ImageRecordDataset"]

_DOWNLOAD = """
root
    The folder of the files, which are downloaded if they are missing. None is the folder named above, under
    ``MXNET_HOME`` or else ``~/.mxnet``.
train
    Whether to read the training set or the test set.
"""

_FLAG = """
flag
    1 for RGB images, and 0 for grey ones with a single channel.
"""

_TRANSFORM = """
transform
    Called as ``transform(image, label)`` on each access; its result is the sample. None gives the pair itself.
"""


def _read_idx(path: str) -> np.ndarray:
    """An array of bytes from a compressed IDX file, whose header gives the rank and the sizes."""
    with gzip.open(path) as file:
        content = file.read()
    rank = content[3]
    return np.frombuffer(content, np.uint8, offset=4 + 4 * rank).reshape(struct.unpack_from(f">{rank}I", content, 4))


@fill_doc(download=_DOWNLOAD, transform=_TRANSFORM)
class MNIST(_DownloadedDataset):
    """Handwritten digits: 60,000 for training and 10,000 for testing, kept by default in ``datasets/mnist``.

    A sample is a uint8 NDArray of shape (28, 28, 1) and an int32 label from 0 to 9.

    Parameters
    ----------
    {download}
    {transform}
    """

    _namespace = "mnist"
    _train_data = "train-images-idx3-ubyte.gz", "6c95f4b05d2bf285e1bfb0e7960c31bd3b3f8a7d"
    _train_label = "train-labels-idx1-ubyte.gz", "2a80914081dc54586dbdf242f9805a6b8d2a15fc"
    _test_data = "t10k-images-idx3-ubyte.gz", "c3a25af1f52dad7f726cce8cacb138654b760d48"
    _test_label = "t10k-labels-idx1-ubyte.gz", "763e7fa3757d93b0cdec073cef058b2004252c17"

    def __init__(self, root: FilePath | None = None, train: bool = True, transform: Transform | None = None) -> None:
        self._train = train
        super().__init__(folder_for(root, self._namespace), transform)

    def _get_data(self) -> None:
        files = (self._train_data, self._train_label) if self._train else (self._test_data, self._test_label)
        images, labels = (_read_idx(fetch(self._namespace, file, self._root)) for file in files)
        self._data, self._label = new_array(images[..., None], dtype=np.uint8), labels.astype(np.int32)


@fill_doc(download=_DOWNLOAD, transform=_TRANSFORM)
class FashionMNIST(MNIST):
    """Pictures of clothes in the form of ``MNIST``, kept by default in ``datasets/fashion-mnist``.

    Parameters
    ----------
    {download}
    {transform}
    """

    _namespace = "fashion-mnist"
    _train_data = "train-images-idx3-ubyte.gz", "0cf37b0d40ed5169c6b3aba31069a9770ac9043d"
    _train_label = "train-labels-idx1-ubyte.gz", "236021d52f1e40852b06a4c3008d8de8aef1e40b"
    _test_data = "t10k-images-idx3-ubyte.gz", "626ed6a7c06dd17c0eec72fa3be1740f146a2863"
    _test_label = "t10k-labels-idx1-ubyte.gz", "17f9ab60e7257a1620f4ad76bbbaf857c3920701"


@fill_doc(download=_DOWNLOAD, transform=_TRANSFORM)
class CIFAR10(_DownloadedDataset):
    """Small photos: 50,000 for training and 10,000 for testing, kept by default in ``datasets/cifar10``.

    A sample is a uint8 NDArray of shape (32, 32, 3), in RGB, and an int32 label from 0 to 9.

    Parameters
    ----------
    {download}
    {transform}
    """

    _namespace = "cifar10"
    _archive_file = "cifar-10-binary.tar.gz", "fab780a1e191a7eda0f345501ccd62d20f7ed891"
    _train_data: Sequence[Checked] = (
        ("data_batch_1.bin", "aadd24acce27caa71bf4b10992e9e7b2d74c2540"),
        ("data_batch_2.bin", "c0ba65cce70568cd57b4e03e9ac8d2a5367c1795"),
        ("data_batch_3.bin", "1dd00a74ab1d17a6e7d73e185b69dbf31242f295"),
        ("data_batch_4.bin", "aab85764eb3584312d3c7f65fd2fd016e36a258e"),
        ("data_batch_5.bin", "26e2849e66a845b7f1e4614ae70f4889ae604628"),
    )
    _test_data: Sequence[Checked] = (("test_batch.bin", "67eb016db431130d61cd03c7ad570b013799c88c"),)
    _label_bytes = 1
    _fine_label = False

    def __init__(self, root: FilePath | None = None, train: bool = True, transform: Transform | None = None) -> None:
        self._train = train
        super().__init__(folder_for(root, self._namespace), transform)

    def _read_batch(self, filename: str) -> tuple[np.ndarray, np.ndarray]:
        rows = np.fromfile(filename, np.uint8).reshape(-1, self._label_bytes + 3 * 32 * 32)
        planes = rows[:, self._label_bytes :].reshape(-1, 3, 32, 32)
        return np.moveaxis(planes, 1, -1), rows[:, int(self._fine_label)].astype(np.int32)

    def _get_data(self) -> None:
        files = self._train_data if self._train else self._test_data
        others = self._test_data if self._train else self._train_data
        paths = unpacked(self._namespace, self._archive_file, files, others, self._root)
        images, self._label = map(np.concatenate, zip(*map(self._read_batch, paths), strict=True))
        self._data = new_array(images, dtype=np.uint8)


@fill_doc(download=_DOWNLOAD, transform=_TRANSFORM)
class CIFAR100(CIFAR10):
    """Photos in the form of ``CIFAR10`` with more classes, kept by default in ``datasets/cifar100``.

    Parameters
    ----------
    {download}
    fine_label
        Whether the labels are the 100 classes. By default they are the 20 groups of classes.
    {transform}
    """

    _namespace = "cifar100"
    _archive_file = "cifar-100-binary.tar.gz", "a0bb982c76b83111308126cc779a992fa506b90b"
    _train_data = (("train.bin", "e207cd2e05b73b1393c74c7f5e7bea451d63e08e"),)
    _test_data = (("test.bin", "8fb6623e830365ff53cf14adec797474f5478006"),)
    _label_bytes = 2

    def __init__(
        self,
        root: FilePath | None = None,
        fine_label: bool = False,
        train: bool = True,
        transform: Transform | None = None,
    ) -> None:
        self._fine_label = fine_label
        super().__init__(root, train, transform)


@fill_doc(flag=_FLAG, transform=_TRANSFORM)
class ImageRecordDataset(RecordFileDataset):
    """The images in a record file, decoded on each access.

    A sample is a uint8 NDArray of shape (height, width, channels) and the label in the record's header.

    Parameters
    ----------
    filename
        The ``.rec`` file. Its ``.idx`` file must lie beside it.
    {flag}
    {transform}

    Examples
    --------
    >>> writer = mx.recordio.MXIndexedRecordIO("photos.idx", "photos.rec", "w")
    >>> header = mx.recordio.IRHeader(flag=0, label=7, id=0, id2=0)
    >>> writer.write_idx(0, mx.recordio.pack_img(header, np.zeros((4, 6, 3), np.uint8)))
    >>> writer.close()
    >>> image, label = mx.gluon.data.vision.ImageRecordDataset("photos.rec")[0]
    >>> image.shape, float(label)
    ((4, 6, 3), 7.0)
    """

    def __init__(self, filename: FilePath, flag: int = 1, transform: Transform | None = None) -> None:
        super().__init__(filename)
        self._flag, self._transform = flag, transform

    def __getitem__(self, idx: Any) -> Any:
        record = super().__getitem__(idx)
        try:
            header, content = recordio.unpack(record)
        except MXNetError as error:
            raise MXNetError(f"Record {idx} of {self.filename!r}: {error}") from None
        pixels = decoded(content, f"the image in record {idx} of {self.filename!r}", self._flag)
        return transformed(self._transform, pixels, header.label)


@fill_doc(flag=_FLAG, transform=_TRANSFORM)
class ImageFolderDataset(Dataset):
    """The JPEG and PNG files in a folder for each class, decoded on each access.

    A sample is a uint8 NDArray of shape (height, width, channels) and the number of its folder. ``synsets`` lists the
    folders, sorted by name, and ``items`` the (path, label) pairs.

    Parameters
    ----------
    root
        The folder that holds the classes' folders. Other entries are skipped with a warning.
    {flag}
    {transform}

    Examples
    --------
    >>> import cv2, os
    >>> for name in ("dog", "cat"):
    ...     os.makedirs(f"pets/{name}")
    ...     _ = cv2.imwrite(f"pets/{name}/0.png", np.zeros((4, 6, 3), np.uint8))
    >>> dataset = mx.gluon.data.vision.ImageFolderDataset("pets")
    >>> image, label = dataset[1]
    >>> image.shape, dataset.synsets[label]
    ((4, 6, 3), 'dog')
    """

    def __init__(self, root: FilePath, flag: int = 1, transform: Transform | None = None) -> None:
        self._root, self._flag, self._transform = os.path.expanduser(root), flag, transform
        self._exts = [".jpg", ".jpeg", ".png"]
        self._list_images(self._root)

    def _list_images(self, root: str) -> None:
        entries = sorted(os.listdir(root))
        self.synsets = [name for name in entries if os.path.isdir(os.path.join(root, name))]
        ignored = [os.path.join(root, name) for name in sorted(set(entries) - set(self.synsets))]
        self.items: list[tuple[str, int]] = []
        for label, folder in enumerate(os.path.join(root, name) for name in self.synsets):
            for path in sorted(os.path.join(folder, name) for name in os.listdir(folder)):
                if path.lower().endswith(tuple(self._exts)):
                    self.items.append((path, label))
                else:
                    ignored.append(path)
        if ignored:
            warn(
                f"Ignoring {len(ignored)} of the entries under {root!r}, such as {ignored[0]!r}. Only "
                f"{', '.join(self._exts)} files in a folder per class are read."
            )

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, idx: Any) -> Any:
        path, label = self.items[idx]
        return transformed(self._transform, image.imread(path, self._flag), label)
