"""Fetching the data sets and models that tests and tutorials use."""

from __future__ import annotations

import bz2
import logging
import os
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mxnet._core.formats.atomic import atomic_write

__all__ = [
    "download",
    "download_model",
    "get_bz2_data",
    "get_cifar10",
    "get_mnist",
    "get_mnist_iterator",
    "get_mnist_pkl",
    "get_mnist_ubyte",
    "get_zip_data",
]

_DATA = "data"
_MNIST_FILES = [f"{part}-{kind}-ubyte" for part in ("train", "t10k") for kind in ("images-idx3", "labels-idx1")]
_CIFAR_FILES = [f"cifar/{part}.{kind}" for part in ("train", "test") for kind in ("rec", "lst")]
_MODEL_STEMS = {
    f"imagenet1k-resnet-{depth}": f"http://data.mxnet.io/models/imagenet/resnet/{depth}-layers/resnet-{depth}"
    for depth in (18, 34, 50, 101, 152)
}


def download(
    url: str, fname: str | None = None, dirname: str | None = None, overwrite: bool = False, retries: int = 5
) -> str:
    """Fetch an address into a file, and return the file's path.

    Parameters
    ----------
    url
        The address.
    fname
        The file's name. By default it is the last part of the address.
    dirname
        The folder. By default it is the current one.
    overwrite
        Fetch even if the file is there.
    retries
        The most attempts to make.
    """
    path = os.path.join(dirname or "", fname or url.rpartition("/")[2])
    from mxnet.gluon import utils  # slow to load, and few suites download

    return utils.download(url, path, overwrite, retries=retries)


def download_model(
    model_name: str, dst_dir: str = "./", meta_info: Mapping[str, Mapping[str, str]] | None = None
) -> tuple[str | None, int]:
    """Fetch a checkpoint, and return its prefix and epoch, as ``mx.model.load_checkpoint`` takes them.

    Parameters
    ----------
    model_name
        A key of ``meta_info``. For any other, a warning is logged and the prefix is None.
    dst_dir
        The folder for the two files.
    meta_info
        For each name, a dict with the addresses of its ``symbol`` and its ``params``. By default, ImageNet ResNets such
        as "imagenet1k-resnet-50".
    """
    if meta_info is None:
        meta_info = {
            name: {"symbol": f"{stem}-symbol.json", "params": f"{stem}-0000.params"}
            for name, stem in _MODEL_STEMS.items()
        }
    if model_name not in meta_info:
        logging.warning("There is no address for %s. Give one in meta_info, or use %s.", model_name, list(meta_info))
        return None, 0
    prefix = os.path.join(dst_dir, model_name)
    download(meta_info[model_name]["symbol"], f"{prefix}-symbol.json")
    download(meta_info[model_name]["params"], f"{prefix}-0000.params")
    return prefix, 0


def _unzip(archive_path: str, folder: str) -> None:
    with zipfile.ZipFile(archive_path) as archive:
        for member in archive.infolist():
            target = Path(folder, member.filename).resolve()
            if not target.is_relative_to(Path(folder).resolve()):
                raise ValueError(f"The archive {archive_path} would write {member.filename!r}, outside {folder}.")
            if not member.is_dir():
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, atomic_write(target) as file:
                    shutil.copyfileobj(source, file)


def get_zip_data(data_dir: str, url: str, data_origin_name: str) -> None:
    """Fetch a zip archive and unpack it, unless the archive is there already.

    Parameters
    ----------
    data_dir
        The folder for the archive and its contents.
    url
        The archive's address.
    data_origin_name
        The name that the archive is kept under.
    """
    if not os.path.exists(os.path.join(data_dir, data_origin_name)):
        _unzip(download(url, data_origin_name, data_dir), data_dir)


def get_bz2_data(data_dir: str, data_name: str, url: str, data_origin_name: str) -> None:
    """Fetch a bz2 file and keep only its contents, unless those are there already.

    Parameters
    ----------
    data_dir, data_name
        The folder and the name of the unpacked file.
    url
        The packed file's address.
    data_origin_name
        The packed file's name until it is removed.
    """
    target = os.path.join(data_dir, data_name)
    if not os.path.exists(target):
        packed = download(url, data_origin_name, data_dir)
        with bz2.open(packed) as source, atomic_write(target) as file:
            shutil.copyfileobj(source, file)
        os.remove(packed)


def _provide(names: list[str], url: str) -> None:
    if not all(Path(_DATA, name).exists() for name in names):
        _unzip(download(url, dirname=_DATA), _DATA)


def get_mnist_ubyte() -> None:
    """Put MNIST's four IDX files into ``./data``."""
    _provide(_MNIST_FILES, "http://data.mxnet.io/mxnet/data/mnist.zip")


def get_cifar10() -> None:
    """Put CIFAR-10's record files into ``./data/cifar``."""
    _provide(_CIFAR_FILES, "http://data.mxnet.io/mxnet/data/cifar10.zip")


def get_mnist_pkl() -> None:
    """Put ``mnist.pkl.gz`` into ``./data``."""
    download("http://deeplearning.net/data/mnist/mnist.pkl.gz", dirname=_DATA)


def get_mnist() -> dict[str, np.ndarray]:
    """``train_data``, ``train_label``, ``test_data`` and ``test_label``. Images are 1 × 28 × 28, from 0 to 1.

    The four compressed IDX files are kept in the current folder.
    """
    from mxnet.gluon.data.vision import MNIST

    arrays = {}
    for part in "train", "test":
        digits = MNIST(os.curdir, train=part == "train")
        arrays[f"{part}_data"] = digits._data.asnumpy().transpose(0, 3, 1, 2).astype(np.float32) / 255
        arrays[f"{part}_label"] = digits._label.astype(np.int8)
    return arrays


def get_mnist_iterator(batch_size: int, input_shape: Any, num_parts: int = 1, part_index: int = 0) -> tuple[Any, Any]:
    """A ``MNISTIter`` over the training images and one over the test images, which are fetched into ``./data``.

    Parameters
    ----------
    batch_size
        The number of images in a batch.
    input_shape
        With three sizes, images are (1, 28, 28). With any other number of them, they are flat.
    num_parts, part_index
        Divide each set into so many parts, and read only this one, counted from 0.
    """
    get_mnist_ubyte()
    paths = [os.path.join(_DATA, name) for name in _MNIST_FILES]
    shared = {"batch_size": batch_size, "flat": len(input_shape) != 3, "num_parts": num_parts, "part_index": part_index}
    from mxnet.io import MNISTIter

    iterate: Any = MNISTIter
    return iterate(image=paths[0], label=paths[1], **shared), iterate(image=paths[2], label=paths[3], **shared)
