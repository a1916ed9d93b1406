"""``ImageIter``: batches from records or image files, through augmenters written in Python."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet import recordio
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats import image_list
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.labels import first_rounded
from mxnet._core.images import opencv
from mxnet._frontend.array_classes import in_current_class
from mxnet.image._docs import SOURCES
from mxnet.image.augmenters import CreateAugmenter
from mxnet.io.base import DataBatch, DataIter, check_batching
from mxnet.ndarray import NDArray
from mxnet.ndarray._images import adopt, decoded

Example = tuple[np.ndarray, np.ndarray]  # an image and its label, as a batch holds them
_LABEL_TYPES = "float32", "float64", "int32", "int64"


def _numpy(values: Any) -> np.ndarray:
    return values.asnumpy() if isinstance(values, NDArray) else np.asarray(values)


@fill_doc(sources=SOURCES)
class ImageIter(DataIter):
    """Batches of augmented RGB images, from a record file or from a list of image files.

    Batches are float32, of shape (batch_size, 3, height, width). A subclass may override any step: ``next_sample``,
    ``imdecode``, ``check_valid_image``, ``augmentation_transform`` and ``postprocess_data``.

    Parameters
    ----------
    {sources}
    label_width
        The number of labels of each image. With 1, a batch of labels has one axis.
    dtype
        The type of the labels that ``next_sample`` takes from a list: "float32", "float64", "int32" or "int64".
    **kwargs
        Without ``aug_list``, the options of ``CreateAugmenter``.

    Examples
    --------
    >>> with mx.recordio.MXRecordIO("train.rec", "w") as writer:
    ...     writer.write(mx.recordio.pack_img((0, 4, 0, 0), np.zeros((10, 12, 3), np.uint8)))
    >>> batch = next(mx.image.ImageIter(1, (3, 8, 8), path_imgrec="train.rec", rand_mirror=True))
    >>> batch.data[0].shape, batch.label[0].asnumpy().tolist()
    ((1, 3, 8, 8), [4.0])
    """

    def __init__(
        self,
        batch_size: int,
        data_shape: Sequence[int],
        label_width: int = 1,
        path_imgrec: FilePath | None = None,
        path_imglist: FilePath | None = None,
        path_root: FilePath | None = None,
        path_imgidx: FilePath | None = None,
        shuffle: bool = False,
        part_index: int = 0,
        num_parts: int = 1,
        aug_list: list[Any] | None = None,
        imglist: list[Any] | None = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: str = "float32",
        last_batch_handle: str = "pad",
        **kwargs: Any,
    ) -> None:
        check_batching(batch_size, last_batch_handle)
        super().__init__(batch_size)
        self.check_data_shape(data_shape)
        if not (path_imgrec or path_imglist or isinstance(imglist, list)):
            raise AssertionError(f"{type(self).__name__} needs path_imgrec, path_imglist or imglist.")
        if dtype not in _LABEL_TYPES:
            raise AssertionError(f"dtype must be one of {', '.join(_LABEL_TYPES)}, got {dtype!r}.")
        if not 0 <= part_index < num_parts:
            raise AssertionError(f"part_index must be from 0 to {num_parts - 1}, got {part_index}.")
        self.data_shape, self.label_width, self.path_root = tuple(data_shape), label_width, path_root
        self.shuffle, self.last_batch_handle, self._label_type = shuffle, last_batch_handle, np.dtype(dtype).name
        self.provide_data: list[Any] = [(data_name, (batch_size, *data_shape))]
        self.provide_label: list[Any] = [(label_name, (batch_size, label_width) if label_width > 1 else (batch_size,))]
        self.auglist = self._augmenters(aug_list, kwargs)

        self.imgrec: Any = None
        self.imgidx: list[Any] | None = None
        if path_imgrec and path_imgidx:
            self.imgrec = recordio.MXIndexedRecordIO(path_imgidx, path_imgrec, "r")
            self.imgidx = list(self.imgrec.keys)
        elif path_imgrec:
            self.imgrec = recordio.MXRecordIO(path_imgrec, "r")
        keys = self._read_list(path_imglist, imglist)
        self.seq: Any = None  # without keys, the records are read in the file's order
        if not path_imgrec or shuffle or num_parts > 1 or path_imgidx:
            keys = self.imgidx if path_imgrec else keys
            if keys is None:
                raise AssertionError("To shuffle or partition records, give their index as path_imgidx.")
            share = len(keys) // num_parts
            self.seq = keys[share * part_index :][:share]
        self.num_image = None if self.seq is None else len(self.seq)
        self._origin = "a sample"
        self.hard_reset()

    def reset(self) -> None:
        """Start a new epoch."""
        if self.seq is not None and self.shuffle:
            random.shuffle(self.seq)
        self._rewind()
        self._ended = False

    def hard_reset(self) -> None:
        """Start a new epoch, and forget examples that were to roll over."""
        self._rolled: list[Example] = []
        self._ended = False
        self.reset()

    def next_sample(self) -> tuple[Any, bytes]:
        """The next label and encoded image. Raises StopIteration after the last."""
        if self.seq is None:
            record = self.imgrec.read()
            if record is None:
                raise StopIteration
            key = self.cur
        elif self.cur >= len(self.seq):
            raise StopIteration
        else:
            key = self.seq[self.cur]
            record = self.imgrec.read_idx(key) if self.imgrec else None
        self.cur += 1
        if record is None:
            label, name = self.imglist[key]
            self._origin = repr(str(name))
            return label, self.read_image(name)
        self._origin = f"record {key} of {self.imgrec.uri!r}"
        try:
            header, content = recordio.unpack(record)
        except MXNetError as error:
            raise self._unusable(error) from None
        if self.imglist is None:
            return header.label, content
        listed = header.id if self.seq is None else key
        if listed not in self.imglist:
            raise self._unusable(f"the image list has no index {listed}.")
        return self.imglist[listed][0], content

    def next(self) -> DataBatch:
        if self._ended:
            raise StopIteration
        examples, self._rolled = self._rolled, []
        pad = self.batch_size - len(examples) if examples else 0  # MXNet counts what joins the rolled ones as padding
        if not self._fill(examples):
            self._ended = True
            if self.last_batch_handle == "roll_over":
                self._rolled = examples
            if self.last_batch_handle != "pad" or not examples:
                raise StopIteration
            pad = self.batch_size - len(examples)
            self._rewind()
            self._fill(examples)
            examples = [examples[row % len(examples)] for row in range(self.batch_size)]
        images, labels = zip(*examples, strict=True)
        data, label = in_current_class([[adopt(np.stack(images))], [adopt(np.stack(labels))]])
        return DataBatch(data, label, pad)

    def check_data_shape(self, data_shape: Sequence[int]) -> None:
        """Raise ValueError unless ``data_shape`` is (3, height, width)."""
        if len(data_shape) != 3 or data_shape[0] != 3:
            raise ValueError(f"data_shape must be (3, height, width), got {data_shape}.")

    def check_valid_image(self, data: Any) -> None:
        """Raise RuntimeError to have an image skipped. ``data`` is a list that holds it."""
        if not data[0].shape:
            raise RuntimeError("The image has no axes.")

    def imdecode(self, s: bytes) -> NDArray:
        """The RGB pixels of ``s``, the bytes of an image file, as uint8 of shape (height, width, 3)."""
        return decoded(s, self._origin)

    def read_image(self, fname: FilePath) -> bytes:
        """The bytes of the file ``fname`` under ``path_root``."""
        return opencv.read_bytes(image_list.locate(self.path_root, fname))

    def augmentation_transform(self, data: NDArray) -> NDArray:
        """The image ``data``, of shape (height, width, 3), after all augmenters."""
        for augmenter in self.auglist:
            data = augmenter(data)
        return data

    def postprocess_data(self, datum: NDArray) -> NDArray:
        """The augmented image ``datum`` as a batch holds it: channels first."""
        return datum.transpose((2, 0, 1))

    def _augmenters(self, given: list[Any] | None, options: dict[str, Any]) -> list[Any]:
        if given is None:
            return self._standard_augmenters(options)
        if options:
            warn(f"With aug_list, these options have no effect: {', '.join(options)}.")
        return given

    def _standard_augmenters(self, options: dict[str, Any]) -> list[Any]:
        return CreateAugmenter(self.data_shape, **options)

    def _read_list(self, path: FilePath | None, items: list[Any] | None) -> list[Any] | None:
        """Fill ``imglist`` with each key's label and path, and give the keys in order."""
        entries: list[tuple[Any, Any, Any]] = []
        if path:
            entries += image_list.read(path)
        elif items is not None:
            entries += [
                (str(at), item[:-1] if len(item) > 2 else item[0], item[-1]) for at, item in enumerate(items, 1)
            ]
            for _, label, _ in entries if self._label_type.startswith("float") else ():
                if first_rounded(_numpy(label)) is not None:
                    warn("Some labels of imglist are rounded: float32 has every whole number only up to 16,777,216.")
        self.imglist: Any = None
        if not path and items is None:
            return None
        self.imglist = {
            key: (nd.array(np.atleast_1d(_numpy(label)), dtype=self._label_type), name) for key, label, name in entries
        }
        return [key for key, _, _ in entries]

    def _rewind(self) -> None:
        self.cur = 0
        if self.imgrec and self.seq is None:
            self.imgrec.reset()

    def _unusable(self, cause: object) -> MXNetError:
        return MXNetError(f"Cannot use {self._origin}: {cause}")

    def _fill(self, examples: list[Example]) -> bool:
        """Add examples until there is a batch of them, and say whether that was reached."""
        while len(examples) < self.batch_size:
            try:
                label, content = self.next_sample()
            except StopIteration:
                return False
            image = self.imdecode(content)
            try:
                self.check_valid_image([image])
            except RuntimeError as error:
                warn(f"Skipping {self._origin}: {error}")
                continue
            image, label = self._prepared(image, label)
            values = _numpy(self.postprocess_data(image)).astype(np.float32, copy=False)
            if values.shape != (wanted := tuple(self.data_shape)):
                raise self._unusable(f"the augmenters give the shape {values.shape}, but data_shape is {wanted}.")
            examples.append((values, label))
        return True

    def _prepared(self, image: NDArray, label: Any) -> tuple[NDArray, np.ndarray]:
        values, shape = _numpy(label).astype(np.float32), self.provide_label[0][1][1:]
        if self._label_type.startswith("int") and (values != _numpy(label)).any():
            warn("Some labels are rounded: batches are float32, which holds whole numbers exactly up to 16,777,216.")
        if values.size not in (1, np.prod(shape)):
            raise self._unusable(f"it has {values.size} labels, but label_width is {self.label_width}.")
        return self.augmentation_transform(image), np.resize(values, shape)
