"""Batches of augmented images from RecordIO files, made ahead of time by threads."""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError
from mxnet._core.images import boxes
from mxnet._core.registry.attributes import Ints
from mxnet.io._docs import BATCHING, PARTS, RECORDS, ROUNDING
from mxnet.io.augmentation import Augmentation
from mxnet.io.box_augmentation import BoxAugmentation
from mxnet.io.epochs import Arrays, MXDataIter
from mxnet.io.normalization import Normalization
from mxnet.io.options import Batching, Options, Part, require
from mxnet.io.pixels import Random, between, bordered
from mxnet.io.record_source import RecordPaths, RecordSource

_MOST_BATCHES_AHEAD = 2  # more would cost memory and gain nothing: each one already keeps all threads busy


@dataclass(kw_only=True)
class _Reading:
    data_shape: Ints
    label_width: int = 1
    shuffle: bool = False
    seed: int = 0
    seed_aug: int | None = None
    shuffle_chunk_seed: int = 0
    preprocess_threads: int = 4
    # Hints without effect: shuffling is always over all records, batches are on the CPU, and nothing is printed.
    shuffle_chunk_size: int = 0
    device_id: int = 0
    verbose: bool = True

    def __post_init__(self) -> None:
        shape = self.data_shape
        require(
            len(shape) == 3 and shape[0] in (1, 3, 4) and min(shape) > 0,
            f"data_shape must be (channels, height, width), with 1, 3 or 4 channels, got {shape}.",
        )
        require(self.preprocess_threads > 0, f"preprocess_threads must be positive, got {self.preprocess_threads}.")


def _generator(*seeds: int) -> Random:
    return np.random.default_rng([int(each) % 2**64 for each in seeds])


class _RecordIter(MXDataIter):
    """Each example draws from a generator of its own, so the batches do not depend on the number of threads."""

    _label_shape: tuple[int, ...]

    def _open(self, options: Options, dtype: str | None = None, **reading_defaults: Any) -> None:
        self._reading, self._batching = options.take(_Reading, **reading_defaults), options.take(Batching)
        self._normalization = options.take(Normalization)
        paths, part = options.take(RecordPaths), options.take(Part)
        options.finish()
        asked = self._batching.dtype
        require(not (dtype and asked) or dtype == asked, f"{type(self).__name__} gives {dtype}, not dtype={asked!r}.")
        self._dtype = dtype or asked or "float32"
        self._source = RecordSource(paths, part)

    def _begin(self, varies_values: bool = False) -> None:
        reading, count = self._reading, len(self._source)
        self._seed = reading.seed if reading.seed_aug is None else reading.seed_aug
        images = (self._example(number, _generator(self._seed, number))[0] for number in range(count))
        self._normalization.prepare(reading.data_shape, self._dtype, images, varies_values)
        self._process: int | None = None
        self._coming: dict[int, tuple[Arrays, list[Future[None]]]] = {}

        def order_of_pass(number: int) -> np.ndarray:
            shuffling = _generator(reading.seed, reading.shuffle_chunk_seed, number)
            return shuffling.permutation(count) if reading.shuffle else np.arange(count)

        super().__init__(self._batching, order_of_pass)

    def _augmented(self, pixels: np.ndarray, labels: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
        """An image of the batch's size, and its row of labels."""
        raise NotImplementedError

    def _write(self, pixels: np.ndarray, out: np.ndarray, random: Random) -> None:
        self._normalization.write(pixels, out)

    @contextmanager
    def _naming(self, number: int) -> Iterator[None]:
        try:
            yield
        except MXNetError as error:
            raise MXNetError(f"Cannot use {self._source.describe(number)}: {error}") from None

    def _example(self, number: int, random: Random) -> tuple[np.ndarray, np.ndarray, int]:
        key, labels, content = self._source.read(number)
        pixels = self._source.decode(number, content, self._reading.data_shape[0])
        with self._naming(number):
            return *self._augmented(pixels, labels, random), key

    def _check_width(self, labels: np.ndarray) -> None:
        width = self._reading.label_width
        require(labels.size == width, f"it has {labels.size} labels, but label_width is {width}.")

    def _plan_epoch(self, skipped: int) -> None:
        if self._process == os.getpid():
            for _, tasks in self._coming.values():
                for task in tasks:
                    task.cancel()
        self._coming = {}
        super()._plan_epoch(skipped)

    def _load(self, number: int) -> Arrays:
        if self._process != os.getpid():  # threads do not survive a fork
            self._process, self._coming = os.getpid(), {}
            self._thread_count = min(self._reading.preprocess_threads, os.cpu_count() or 1, self.batch_size)
            self._threads = ThreadPoolExecutor(self._thread_count, "regluon-records")
        ahead = min(max(self._batching.prefetch_buffer, 0), _MOST_BATCHES_AHEAD)
        for wanted in range(number, min(number + ahead + 1, len(self._batches))):
            if wanted not in self._coming:
                self._coming[wanted] = self._request(wanted)
        arrays, tasks = self._coming.pop(number)
        for task in tasks:
            task.result()
        return arrays

    def _request(self, number: int) -> tuple[Arrays, list[Future[None]]]:
        records, seeds = self._batches[number], (self._seed, self._pass, number)
        data = np.empty((self.batch_size, *self._reading.data_shape), self._dtype)
        labels = np.empty((self.batch_size, *self._label_shape), np.float32)
        keys = np.empty(self.batch_size, np.uint64)

        def fill(first: int) -> None:
            for row in range(first, self.batch_size, self._thread_count):
                random = _generator(*seeds, row)
                pixels, labels[row], keys[row] = self._example(records[row], random)
                self._write(pixels, data[row], random)

        return (data, labels, keys), [self._threads.submit(fill, first) for first in range(self._thread_count)]


@dataclass(kw_only=True)
class _LastChanges:
    """What is done to an image as it is normalised. The mean image is mirrored with it."""

    mirror: bool = False
    rand_mirror: bool = False
    max_random_contrast: float = 0
    max_random_illumination: float = 0


@fill_doc(batching=BATCHING, records=RECORDS, rounding=ROUNDING, parts=PARTS)
class ImageRecordIter(_RecordIter):
    """Batches of augmented RGB images from a record file, of shape (batch_size, channels, height, width).

    Each image is resized, warped, padded, cropped to ``data_shape``, recoloured, normalised and mirrored, in that
    order. By default it is only cropped from the middle, after being enlarged if it is too small. It needs OpenCV.

    Parameters
    ----------
    {batching}
    {records}
    label_width
        The number of labels in each record. The default, 1, gives batches of labels with one axis.
    {rounding}
    {parts}
    max_rotate_angle, rotate, rotate_list
        Turn by whole degrees: at random up to the first either way, by the second if it is positive, or by one of the
        list. A later one of these wins.
    max_shear_ratio
        Shear at random by up to this much either way.
    min_random_scale, max_random_scale
        The range of a random zoom. Both are 1 by default.
    min_aspect_ratio, max_aspect_ratio
        The range of a random stretch, or of the aspect of ``random_resized_crop``. Without the first, the range is
        ``1 ± max_aspect_ratio``.
    min_img_size, max_img_size
        Limits in pixels for each side of the canvas that the warped image is drawn on.
    pad
        The width in pixels of a border that is added before the crop.
    fill_value
        The value of the border and of the empty canvas, 255 by default.
    rand_crop
        Crop at a random place, instead of from the middle.
    min_crop_size, max_crop_size
        Crop a square whose side is in this range, and resize it to ``data_shape``.
    random_resized_crop
        Crop a random area and aspect, and resize it. It excludes ``rand_crop``, crop sizes and a random zoom.
    min_random_area, max_random_area
        The range of that crop's share of the image. Both are 1 by default.
    brightness, contrast, saturation
        Multiply each by a random factor within so much of 1, in a random order.
    random_h, random_s, random_l
        The largest random shifts of hue (0 to 180), saturation and lightness (0 to 255).
    pca_noise
        The standard deviation of noise along the principal components of ImageNet's colours.
    max_random_contrast, max_random_illumination
        After the mean is subtracted, multiply by a factor within the first of 1, and add up to the second either way.
    mirror, rand_mirror
        Swap left and right in every image, or in each with probability 0.5.

    Examples
    --------
    >>> with mx.recordio.MXRecordIO("train.rec", "w") as writer:
    ...     for label in 4, 5:
    ...         writer.write(mx.recordio.pack_img((0, label, 0, 0), np.zeros((10, 12, 3), np.uint8)))
    >>> batch = next(mx.io.ImageRecordIter(path_imgrec="train.rec", data_shape=(3, 8, 8), batch_size=2))
    >>> batch.data[0].shape, batch.label[0].asnumpy().tolist()
    ((2, 3, 8, 8), [4.0, 5.0])
    """

    _fixed_dtype: str | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        options = Options(self, args, kwargs)
        self._augmentation, self._last = options.take(Augmentation), options.take(_LastChanges)
        self._open(options, self._fixed_dtype)
        width = self._reading.label_width
        require(width > 0, f"label_width must be positive, got {width}.")
        self._label_shape = () if width == 1 else (width,)
        self._begin(bool(self._last.max_random_contrast or self._last.max_random_illumination))

    def _augmented(self, pixels: np.ndarray, labels: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
        self._check_width(labels)
        return self._augmentation(pixels, random), labels.reshape(self._label_shape)

    def _write(self, pixels: np.ndarray, out: np.ndarray, random: Random) -> None:
        last = self._last
        contrast = 1 + last.max_random_contrast * between(random, -1, 1)
        self._normalization.write(pixels, out, contrast, last.max_random_illumination * between(random, -1, 1))
        if last.mirror or (last.rand_mirror and random.random() < 0.5):
            out[:] = out[:, :, ::-1]


class ImageRecordUInt8Iter(ImageRecordIter):
    """``ImageRecordIter`` with ``dtype='uint8'``: the pixels as they are.

    It takes that class's keywords, and no ``*args``. Means, deviations and ``scale`` have no effect.
    """

    _fixed_dtype = "uint8"


class ImageRecordInt8Iter(ImageRecordIter):
    """``ImageRecordIter`` with ``dtype='int8'``: the pixels less their rounded mean, held between -128 and 127.

    It takes that class's keywords, and no ``*args``. Deviations and ``scale`` have no effect.
    """

    _fixed_dtype = "int8"


@dataclass(kw_only=True)
class _LabelPadding:
    label_pad_width: int = 0
    label_pad_value: float = -1


@fill_doc(batching=BATCHING, records=RECORDS, rounding=ROUNDING, parts=PARTS)
class ImageDetRecordIter(_RecordIter):
    """Batches of augmented RGB images with their objects, from a record file.

    A stored label is the width of its header, the width of an object, the rest of the header, and the objects. An
    object is a class, then xmin, ymin, xmax and ymax from 0 to 1, then any extras. In a batch, a row of labels is the
    image's channels, height and width, the length of its label, the label, and padding.

    Each image is resized, recoloured, mirrored, cropped, padded and fitted to ``data_shape``, and its boxes follow.
    Every probability is 0 by default. It needs OpenCV.

    Parameters
    ----------
    {batching}
    {records}
    label_width
        If positive, the length that every stored label must have.
    label_pad_width, label_pad_value
        The length that labels are padded to, by default that of the longest; and the padding, by default -1.
    {rounding}
    {parts}
    max_random_hue, max_random_saturation, max_random_illumination
        The largest random shifts of hue (0 to 180), saturation and lightness (0 to 255).
    max_random_contrast
        Multiply the pixels by a random factor within so much of 1.
    random_hue_prob, random_saturation_prob, random_illumination_prob, random_contrast_prob
        The probability of each of those changes.
    rand_mirror_prob, rand_crop_prob, rand_pad_prob
        The probabilities of swapping left and right, of cropping and of padding.
    num_crop_sampler
        The number of sets of limits for a crop, which are tried in a random order. Each ``min_crop_*`` and
        ``max_crop_*`` option has one value for all, or one for each.
    min_crop_scales, max_crop_scales
        The range of the root of the crop's share of the image's area, 0 to 1 by default.
    min_crop_aspect_ratios, max_crop_aspect_ratios
        The range of the crop's width over its height. Both are 1 by default.
    min_crop_overlaps, max_crop_overlaps
        The range of intersection over union with the crop. One object must meet this and the next two ranges.
    min_crop_sample_coverages, max_crop_sample_coverages
        The range of the crop's share that the object covers.
    min_crop_object_coverages, max_crop_object_coverages
        The range of the object's share that lies in the crop.
    max_crop_trials
        How many crops a sampler draws, 25 by default. If none suits, the image stays whole.
    crop_emit_mode, emit_overlap_thresh
        "center" (the default) keeps the objects whose centre is in the crop. "overlap" keeps those with more than the
        threshold, 0.3 by default, of their area in it.
    max_pad_scale, fill_value
        Padding multiplies the sides by up to the first, and has the value of the second, 127 by default.
    resize_mode
        "force" (the default) stretches to ``data_shape``. "fit" resizes in proportion, and "shrink" does so only if the
        image is too large; both pad with black at the right and the bottom.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        options = Options(self, args, kwargs)
        self._augmentation, self._padding = options.take(BoxAugmentation), options.take(_LabelPadding)
        self._open(options, label_width=-1)
        longest = max(self._source.read(number)[1].size for number in range(len(self._source)))
        asked = self._padding.label_pad_width
        require(asked <= 0 or asked >= longest, f"label_pad_width is {asked}, but a label has {longest} values.")
        self._label_shape = (4 + max(asked, longest),)
        self._begin()

    def _augmented(self, pixels: np.ndarray, labels: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
        if self._reading.label_width > 0:
            self._check_width(labels)
        header, objects = boxes.split(labels)
        pixels, objects = self._augmentation(pixels, objects, random)
        (rows, columns, channels), (_, height, width) = pixels.shape, self._reading.data_shape
        values = [channels, rows, columns, header.size + objects.size, *header, *objects.ravel()]
        row = np.full(self._label_shape, self._padding.label_pad_value, np.float32)
        row[: len(values)] = values
        return bordered(pixels, 0, height - rows, 0, width - columns, 0), row
