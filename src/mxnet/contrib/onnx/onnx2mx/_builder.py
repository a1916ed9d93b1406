"""Makes the symbols and the parameters of an imported graph."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray
from mxnet._core import dtypes
from mxnet._core.registry.operators import find
from mxnet.contrib.onnx.onnx2mx._tensors import Axis, Dim, Size, Tensor, require
from mxnet.symbol.symbol import Symbol, make_function, var


@functools.cache
def _function(operator: str) -> Any:
    return make_function(operator, find(operator))


def dtype_name(dtype: np.dtype[Any]) -> str:
    require(dtype.name in dtypes.NAMES.values() and dtype.name != "bfloat16", f"the type {dtype} is not supported")
    return dtype.name


class Builder:
    def __init__(self, readers: Counter[str], inputs: Iterable[str]) -> None:
        self.readers = readers  # how often the file reads each of its tensors
        self.arrays: dict[str, ndarray.NDArray] = {}
        self.scope = "graph"  # what new nodes are named after
        self._names = {*readers, *inputs}

    def unique(self, name: str) -> str:
        candidates = itertools.chain([name], (f"{name}{number}" for number in itertools.count(1)))
        name = next(each for each in candidates if each not in self._names)
        self._names.add(name)
        return name

    def __call__(self, operator: str, *inputs: Tensor | Symbol, **attributes: Any) -> Symbol:
        """Apply an operator."""
        name = self.unique(f"{self.scope}_{operator.strip('_').lower()}")
        return _function(operator)(*map(self.symbol, inputs), name=name, **attributes)

    def symbol(self, tensor: Tensor | Symbol) -> Symbol:
        if isinstance(tensor, Symbol):
            return tensor
        if tensor.symbol is None:
            assert tensor.value is not None
            if tensor.holds_sizes:
                parts = [self._size_value(each) for each in tensor.value.flat]
                joined = self("Reshape", self("Concat", *parts, dim=0), shape=tensor.value.shape or (1,))
                tensor.symbol = self.cast(joined, tensor.dtype)
            elif tensor.is_weight:
                tensor.symbol = self.parameter(tensor.name, tensor.value)
            else:
                tensor.symbol = self.constant(tensor.value, tensor.name)
        return tensor.symbol

    def parameter(self, name: str, value: np.ndarray[Any, Any], **options: Any) -> Symbol:
        require(value.size, f"{name!r} has no elements")
        array = self.arrays[name] = ndarray.array(np.atleast_1d(value), dtype=dtype_name(value.dtype))
        return var(name, shape=array.shape, dtype=array.dtype, **options)

    def constant(self, value: np.ndarray[Any, Any], name: str = "") -> Symbol:
        # Optimizers take only floats, and a Module hands them every parameter.
        stored = value.astype(np.float32) if value.dtype.kind != "f" and (abs(value) <= 2**24).all() else value
        variable = self.parameter(name or self.unique(f"{self.scope}_constant"), stored, lr_mult=0, wd_mult=0)
        frozen = self("BlockGrad", variable)
        return frozen if stored is value else self.cast(frozen, value.dtype)

    def cast(self, data: Tensor | Symbol, dtype: Any) -> Symbol:
        if isinstance(data, Tensor) and data.dtype == dtype:
            return self.symbol(data)
        return self("Cast", data, dtype=dtype_name(np.dtype(dtype)))

    def _size_value(self, size: Dim) -> Symbol:
        if isinstance(size, Size):
            return self("shape_array", self.zeros([size]))
        return self.constant(np.array([size], np.int64))

    def axis_of(self, size: Size) -> Axis:
        """An axis of this length. MXNet's operators take no sizes as inputs, but some copy them from another input."""
        require(size.factor > 0, "a dynamic size is negative")
        if size.factor == 1 and len(size.axes) == 1:
            return size.axes[0]
        grid = self.zeros([size.factor, *(Size(1, (axis,)) for axis in size.axes)])
        return Axis("", self("Reshape", grid, shape=(-1,)), 0)

    def size_of(self, vector: Symbol) -> Size:
        return Size(1, (Axis(self.unique(f"{self.scope}_size"), vector, 0),))

    def stretch(self, data: Symbol, dims: Sequence[Dim]) -> Symbol:
        """Broadcast to ``dims``, of the same rank. A size of 1 leaves its axis as it is."""
        require(0 not in dims, "the result would have no elements")
        if any(fixed := tuple(0 if isinstance(size, Size) or size == 1 else size for size in dims)):
            data = self("broadcast_to", data, shape=fixed)
        for index, size in enumerate(dims):
            if isinstance(size, Size):
                axis = self.axis_of(size)
                data = self("broadcast_like", data, axis.symbol, lhs_axes=(index,), rhs_axes=(axis.index,))
        return data

    def zeros(self, dims: Sequence[Dim], dtype: Any = np.float32) -> Symbol:
        return self.stretch(self("_zeros", shape=(1,) * max(len(dims), 1), dtype=dtype_name(np.dtype(dtype))), dims)

    def slice(self, data: Tensor | Symbol, parts: Sequence[slice]) -> Symbol:
        begin, end, step = zip(*((part.start, part.stop, part.step) for part in parts), strict=True)
        return self("slice", data, begin=begin, end=end, step=step)

    def pad(
        self, data: Tensor | Symbol, widths: Sequence[tuple[int, int]], value: float = 0, mode: str = "constant"
    ) -> Symbol:
        """Add ``widths`` before and after each axis. A negative one crops."""
        if any(min(pair) < 0 for pair in widths):
            kept = [slice(max(-before, 0), min(after, 0) or None) for before, after in widths]
            added = [(max(before, 0), max(after, 0)) for before, after in widths]
            if mode == "constant":  # the crop may reach into what the other side adds
                return self.slice(self.pad(data, added, value), kept)
            return self.pad(self.slice(data, kept), added, value, mode)
        flat = tuple(itertools.chain(*widths))
        if not any(flat):
            return self.symbol(data)
        if len(widths) in (4, 5) and not any(flat[:4]) and mode == "constant":
            return self("Pad", data, mode=mode, pad_width=flat, constant_value=value)
        return self("_npi_pad", data, mode=mode, pad_width=tuple(widths), constant_value=value)
