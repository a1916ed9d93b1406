"""``ImageDetIter``: ``ImageIter`` for images with objects."""

from __future__ import annotations

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath
from mxnet._core.images import boxes, colors, opencv
from mxnet.image._docs import SOURCES
from mxnet.image.box_augmenters import CreateDetAugmenter, Example
from mxnet.image.iterator import ImageIter, _numpy
from mxnet.ndarray import NDArray


@fill_doc(sources=SOURCES)
class ImageDetIter(ImageIter):
    """Batches of images, each with a label of ``label_shape``: a row for each object, and then rows of -1.

    A stored label is the width of its header, the width of an object, the rest of the header, and the objects. An
    object is a class, then xmin, ymin, xmax and ymax from 0 to 1, then any extras. The constructor reads all labels, to
    find the most objects in an image.

    Parameters
    ----------
    {sources}
    **kwargs
        Without ``aug_list``, the options of ``CreateDetAugmenter``.

    Examples
    --------
    >>> label = [2, 5, 7, 0.25, 0.25, 0.5, 1]  # one object, of class 7
    >>> with mx.recordio.MXRecordIO("boxes.rec", "w") as writer:
    ...     writer.write(mx.recordio.pack_img((0, label, 0, 0), np.zeros((10, 12, 3), np.uint8)))
    >>> next(mx.image.ImageDetIter(1, (3, 8, 8), path_imgrec="boxes.rec")).label[0].asnumpy().tolist()
    [[[7.0, 0.25, 0.25, 0.5, 1.0]]]
    """

    def __init__(
        self,
        batch_size: int,
        data_shape: Sequence[int],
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
        label_name: str = "label",
        last_batch_handle: str = "pad",
        **kwargs: Any,
    ) -> None:
        sources = path_imgrec, path_imglist, path_root, path_imgidx
        super().__init__(
            batch_size, data_shape, 1, *sources, shuffle, part_index, num_parts, aug_list, imglist, data_name,
            label_name, "float32", last_batch_handle, **kwargs,
        )  # fmt: skip
        self.label_shape = self._estimate_label_shape()
        self.provide_label = [(label_name, (batch_size, *self.label_shape))]

    def reshape(self, data_shape: Sequence[int] | None = None, label_shape: Sequence[int] | None = None) -> None:
        """Change the shapes of later batches. None keeps a shape.

        Parameters
        ----------
        data_shape
            (3, height, width). The augmenters stay as they are, and must give this size.
        label_shape
            (objects, values of an object). Only the first can change, and only upwards.
        """
        if data_shape is not None:
            self.check_data_shape(data_shape)
            self.data_shape = tuple(data_shape)
            self.provide_data = [(self.provide_data[0][0], (self.batch_size, *data_shape))]
        if label_shape is not None:
            self.check_label_shape(label_shape)
            self.label_shape = tuple(label_shape)
            self.provide_label = [(self.provide_label[0][0], (self.batch_size, *label_shape))]

    def check_label_shape(self, label_shape: Sequence[int]) -> None:
        """Raise ValueError unless ``label_shape`` has the present width, and at least the present number of rows."""
        rows, width = self.label_shape
        if len(label_shape) != 2 or label_shape[0] < rows or label_shape[1] != width:
            raise ValueError(f"label_shape must be ({rows} or more, {width}), got {label_shape}.")

    def sync_label_shape(self, it: ImageDetIter, verbose: bool = False) -> ImageDetIter:
        """Give this iterator and ``it`` the larger of their label shapes, and return ``it``.

        With ``verbose``, the shape is logged.
        """
        if not isinstance(it, ImageDetIter) or it.label_shape[1] != self.label_shape[1]:
            raise AssertionError(f"Expected an ImageDetIter whose objects have {self.label_shape[1]} values too.")
        shape = max(self.label_shape, it.label_shape)
        for iterator in self, it:
            iterator.reshape(label_shape=shape)
        if verbose:
            logging.getLogger(__name__).info("Both iterators now have labels of shape %s.", shape)
        return it

    def augmentation_transform(self, data: NDArray, label: np.ndarray) -> Example:  # type: ignore[override]
        """The image and its objects after all augmenters."""
        for augmenter in self.auglist:
            data, label = augmenter(data, label)
        return data, label

    def draw_next(
        self,
        color: Sequence[float] | None = None,
        thickness: int = 2,
        mean: Any = None,
        std: Any = None,
        clip: bool = True,
        waitKey: int | None = None,
        window_name: str = "draw_next",
        id2labels: Mapping[int, str] | None = None,
    ) -> Iterator[np.ndarray]:
        """Yield the epoch's remaining images, augmented and with their boxes drawn.

        Each is a uint8 NumPy array of shape (height, width, 3), blue first.

        Parameters
        ----------
        color
            The boxes' (red, green, blue). With None, each has a random colour.
        thickness
            The width of the lines, in pixels.
        mean, std
            The normalisation to undo: arrays, True for ImageNet's, or None.
        clip
            Hold the values between 0 and 255 before they become bytes.
        waitKey
            If given, also show each image in a window for so many milliseconds; 0 waits for a key.
        window_name
            The title of that window.
        id2labels
            A dict from class numbers to the captions of their boxes.
        """
        cv = opencv.cv2()
        mean = colors.IMAGENET_MEAN if mean is True else 0 if mean is None else _numpy(mean)
        std = colors.IMAGENET_STD if std is True else 1 if std is None else _numpy(std)
        for label, content in self._remaining_samples():
            image, objects = self.augmentation_transform(self.imdecode(content), self._parse_label(label))
            values = image.asnumpy() * std + mean
            canvas = np.ascontiguousarray((values.clip(0, 255) if clip else values)[:, :, ::-1]).astype(np.uint8)
            for row in objects[objects[:, 1] >= 0]:
                left, top, right, bottom = (row[1:5] * np.tile(canvas.shape[1::-1], 2)).astype(int).tolist()
                ink = [random.uniform(0, 255) for _ in range(3)] if color is None else list(map(float, color))[::-1]
                cv.rectangle(canvas, (left, top), (right, bottom), ink, thickness)
                if id2labels and int(row[0]) in id2labels:
                    cv.putText(
                        canvas, str(id2labels[int(row[0])]), (left + 4, top + 16), cv.FONT_HERSHEY_SIMPLEX, 0.5, ink
                    )
            if waitKey is not None:
                cv.imshow(window_name, canvas)
                cv.waitKey(waitKey)
            yield canvas

    def _standard_augmenters(self, options: dict[str, Any]) -> list[Any]:
        return CreateDetAugmenter(self.data_shape, **options)

    def _remaining_samples(self) -> Iterator[tuple[Any, bytes]]:
        return iter(self.next_sample, None)  # which ends at StopIteration

    def _parse_label(self, label: Any) -> np.ndarray:
        """The objects of a stored label, without those that have no area."""
        try:
            _, objects = boxes.split(_numpy(label).astype(np.float32).ravel())
        except MXNetError as error:
            raise self._unusable(error) from None
        return objects[boxes.areas(objects[:, 1:5]) > 0]

    def _estimate_label_shape(self) -> tuple[int, ...]:
        shapes = {self._parse_label(label).shape for label, _ in self._remaining_samples()}
        self.reset()
        if len(widths := {width for _, width in shapes}) != 1:
            raise MXNetError(f"Expected images whose objects all have one width, got the widths {sorted(widths)}.")
        if min(shapes)[0] == 0:
            warn("Some images have no object with an area. Their labels are all -1.")
        return max(1, max(shapes)[0]), widths.pop()

    def _prepared(self, image: NDArray, label: Any) -> tuple[NDArray, np.ndarray]:
        image, objects = self.augmentation_transform(image, self._parse_label(label))
        padded = np.full(self.label_shape, -1, np.float32)
        if len(objects) > len(padded) or objects.shape[1:] != padded.shape[1:]:
            raise self._unusable(f"the augmenters give labels of shape {objects.shape}, beyond {self.label_shape}.")
        padded[: len(objects)] = _numpy(objects)
        return image, padded
