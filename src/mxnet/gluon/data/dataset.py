"""Data sets: sequences of samples."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from mxnet import recordio
from mxnet._core.formats.atomic import FilePath
from mxnet.gluon.data.sampler import FilterSampler, Sampler, SequentialSampler
from mxnet.ndarray import NDArray

__all__ = ["ArrayDataset", "Dataset", "RecordFileDataset", "SimpleDataset"]

Transform = Callable[..., Any]


class Dataset:
    """Samples by index. A subclass defines ``__getitem__`` and ``__len__``."""

    def __getitem__(self, idx: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__.")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__.")

    def filter(self, fn: Callable[[Any], Any]) -> Dataset:
        """The samples for which ``fn(sample)`` is true."""
        return _SampledDataset(self, FilterSampler(fn, self))

    def shard(self, num_shards: int, index: int) -> Dataset:
        """Part ``index`` of ``num_shards`` consecutive parts. The first ones are a sample longer, if need be."""
        if not 0 <= index < num_shards:
            raise AssertionError(f"shard() needs 0 <= index < num_shards, got index {index} of {num_shards}.")
        size, longer = divmod(len(self), num_shards)
        return _SampledDataset(self, SequentialSampler(size + (index < longer), size * index + min(index, longer)))

    def take(self, count: int | None) -> Dataset:
        """The first ``count`` samples; all of them if there are fewer, or for None."""
        if count is not None and count < 0:
            raise ValueError(f"take() needs a count of 0 or more, got {count}.")
        return _SampledDataset(self, SequentialSampler(len(self) if count is None else min(count, len(self))))

    def sample(self, sampler: Sampler) -> Dataset:
        """The samples at the indices of one pass over ``sampler``."""
        if not isinstance(sampler, Sampler):
            raise TypeError(f"sample() needs a gluon.data.Sampler, got {type(sampler).__name__}.")
        return _SampledDataset(self, sampler)

    def transform(self, fn: Transform, lazy: bool = True) -> Dataset:
        """The results of ``fn``, which gets a tuple's parts as arguments: on each access or, unless ``lazy``, now."""
        results = _LazyTransformDataset(self, fn)
        return results if lazy else SimpleDataset([results[index] for index in range(len(results))])

    def transform_first(self, fn: Transform, lazy: bool = True) -> Dataset:
        """``transform`` of each sample's first part only, such as the image beside a label."""
        return self.transform(_TransformFirstClosure(fn), lazy)


class SimpleDataset(Dataset):
    """A list, an array or any other sequence as a data set."""

    def __init__(self, data: Any) -> None:
        self._data = data

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, idx: Any) -> Any:
        return self._data[idx]


class _LazyTransformDataset(SimpleDataset):
    def __init__(self, data: Any, fn: Transform) -> None:
        super().__init__(data)
        self._fn = fn

    def __getitem__(self, idx: Any) -> Any:
        sample = self._data[idx]
        return self._fn(*(sample if isinstance(sample, tuple) else (sample,)))


class _TransformFirstClosure:
    """A class, so that it can be pickled for workers."""

    def __init__(self, fn: Transform) -> None:
        self._fn = fn

    def __call__(self, x: Any, *args: Any) -> Any:
        return (self._fn(x), *args) if args else self._fn(x)


class _SampledDataset(Dataset):
    def __init__(self, dataset: Any, sampler: Sampler) -> None:
        self._dataset, self._sampler = dataset, sampler
        self._indices = list(iter(sampler))

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, idx: Any) -> Any:
        return self._dataset[self._indices[idx]]


class ArrayDataset(Dataset):
    """Sequences of one length side by side: sample ``i`` is the tuple of their items ``i``, or a lone one's item."""

    def __init__(self, *args: Any) -> None:
        lengths = [len(column) for column in args]
        if len(set(lengths)) != 1:
            raise AssertionError(f"ArrayDataset needs one array or more, all of one length, got lengths {lengths}.")
        self._length = lengths[0]
        # An NDArray's single elements have shape (1,), and would be batched as a column.
        self._data = [each.asnumpy() if isinstance(each, NDArray) and each.ndim == 1 else each for each in args]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, idx: Any) -> Any:
        parts = tuple([column[idx] for column in self._data])
        return parts if len(parts) > 1 else parts[0]


class RecordFileDataset(Dataset):
    """The records of a ``.rec`` file, as bytes, in the order of the ``.idx`` file beside it."""

    def __init__(self, filename: FilePath) -> None:
        self.filename = os.fspath(filename)
        self.idx_file = os.path.splitext(self.filename)[0] + ".idx"
        self._record = recordio.MXIndexedRecordIO(self.idx_file, self.filename, "r")

    def __len__(self) -> int:
        return len(self._record.keys)

    def __getitem__(self, idx: Any) -> Any:
        return self._record.read_idx(self._record.keys[idx])


class _DownloadedDataset(Dataset):
    """Data and labels that ``_get_data`` fetches into the folder ``root`` and reads into memory."""

    def __init__(self, root: FilePath, transform: Transform | None) -> None:
        self._root, self._transform = os.path.expanduser(root), transform
        self._data: Any = None
        self._label: Any = None
        os.makedirs(self._root, exist_ok=True)
        self._get_data()

    def __len__(self) -> int:
        return len(self._label)

    def __getitem__(self, idx: Any) -> Any:
        return transformed(self._transform, self._data[idx], self._label[idx])

    def _get_data(self) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _get_data.")


def transformed(transform: Transform | None, data: Any, label: Any) -> Any:
    return (data, label) if transform is None else transform(data, label)
