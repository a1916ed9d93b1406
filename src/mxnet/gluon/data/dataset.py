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
    """Samples by index. A subclass defines ``__getitem__`` and ``__len__``.

    The methods return new data sets, and leave this one as it is.

    Examples
    --------
    >>> class Squares(mx.gluon.data.Dataset):
    ...     def __len__(self):
    ...         return 5
    ...     def __getitem__(self, idx):
    ...         return idx**2
    >>> Squares().filter(lambda square: square % 2)[1]
    9
    """

    def __getitem__(self, idx: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__.")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__.")

    def filter(self, fn: Callable[[Any], Any]) -> Dataset:
        """The samples for which ``fn(sample)`` is true. Every sample is read now, and a tuple is passed whole."""
        return _SampledDataset(self, FilterSampler(fn, self))

    def shard(self, num_shards: int, index: int) -> Dataset:
        """Part ``index`` of ``num_shards`` consecutive parts. The first ones are a sample longer, if need be.

        Examples
        --------
        >>> list(mx.gluon.data.SimpleDataset(range(5)).shard(num_shards=2, index=1))
        [3, 4]
        """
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
        """The data set of ``fn``'s results.

        Parameters
        ----------
        fn
            Makes a new sample from an old one. The parts of a tuple come as separate arguments.
        lazy
            Whether ``fn`` runs on each access, as random augmentation needs. If not, it runs once for each sample now,
            and the results stay in memory.

        Examples
        --------
        >>> list(mx.gluon.data.ArrayDataset([1, 2], [10, 20]).transform(lambda x, y: x + y))
        [11, 22]
        """
        results = _LazyTransformDataset(self, fn)
        return results if lazy else SimpleDataset([results[index] for index in range(len(results))])

    def transform_first(self, fn: Transform, lazy: bool = True) -> Dataset:
        """Apply ``fn`` to each sample's first part only, such as the image beside a label. ``lazy`` is as in
        ``transform``.

        Examples
        --------
        >>> list(mx.gluon.data.ArrayDataset([1, 2], ["a", "b"]).transform_first(lambda x: -x))
        [(-1, 'a'), (-2, 'b')]
        """
        return self.transform(_TransformFirstClosure(fn), lazy)


class SimpleDataset(Dataset):
    """The sequence ``data``, such as a list or an array, as a data set. It is not copied.

    Examples
    --------
    >>> list(mx.gluon.data.SimpleDataset(["a", "b", "c"]).take(2))
    ['a', 'b']
    """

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
    """Sequences of one length side by side: sample ``i`` is the tuple of their items ``i``, or a lone one's item.

    Parameters
    ----------
    *args
        One or more arrays, lists or data sets. An NDArray with one axis is copied to NumPy, so that its items are
        numbers and a batch of labels has the shape (batch,).

    Examples
    --------
    >>> dataset = mx.gluon.data.ArrayDataset(mx.nd.ones((3, 4)), mx.nd.array([7, 8, 9]))
    >>> features, label = dataset[1]
    >>> len(dataset), features.shape, float(label)
    (3, (4,), 8.0)
    """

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
    """The records of the ``.rec`` file ``filename``, as bytes, in the order of the ``.idx`` file beside it.

    Examples
    --------
    >>> writer = mx.recordio.MXIndexedRecordIO("notes.idx", "notes.rec", "w")
    >>> writer.write_idx(0, b"first")
    >>> writer.close()
    >>> mx.gluon.data.RecordFileDataset("notes.rec")[0]
    b'first'
    """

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
