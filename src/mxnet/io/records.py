"""Batches of augmented images from RecordIO files, made ahead of time by threads."""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from mxnet._core.errors import MXNetError
from mxnet._core.images import boxes
from mxnet._core.registry.attributes import Ints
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


class ImageRecordIter(_RecordIter):
    """Batches of RGB images of ``data_shape`` from ``path_imgrec``. docs/data.md lists the options."""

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
    """``ImageRecordIter`` with ``dtype='uint8'``: the pixels as they are."""

    _fixed_dtype = "uint8"


class ImageRecordInt8Iter(ImageRecordIter):
    """``ImageRecordIter`` with ``dtype='int8'``: the pixels less their rounded mean, held between -128 and 127."""

    _fixed_dtype = "int8"


@dataclass(kw_only=True)
class _LabelPadding:
    label_pad_width: int = 0
    label_pad_value: float = -1


class ImageDetRecordIter(_RecordIter):
    """Batches of images with their objects, from ``path_imgrec``. docs/data.md lists the options.

    A row of labels is the image's channels, height and width, the length of its label, the label, and padding.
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
