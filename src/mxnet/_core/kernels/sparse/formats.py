"""The two sparse formats, and conversions between them and dense tensors. Nothing here is differentiable."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, ClassVar

import torch
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.kernels.sparse import segments

if TYPE_CHECKING:
    from typing import Self

# As MXNet names the storage types.
DENSE, ROW_SPARSE, CSR = "default", "row_sparse", "csr"


class Sparse:
    """Stored values with their positions, which are int64, in range, ascending and free of repeats.

    Positions are never written in place, so arrays may share them. ``data`` is row-major, and may be written.
    ``link`` stands for the array in PyTorch's graph, if it needs a gradient.
    """

    __slots__ = ("data", "indices", "link", "shape")
    layout: ClassVar[str]

    def __init__(self, data: Tensor, indices: Tensor, shape: tuple[int, ...]) -> None:
        self.data, self.indices, self.shape = data, indices, torch.Size(shape)
        self.link: Tensor | None = None

    @property
    def dtype(self) -> torch.dtype:
        return self.data.dtype

    @property
    def device(self) -> torch.device:
        return self.data.device

    @property
    def is_cpu(self) -> bool:
        return self.data.is_cpu

    @property
    def requires_grad(self) -> bool:
        return self.link is not None and self.link.requires_grad

    def is_floating_point(self) -> bool:
        return self.data.is_floating_point()

    def dim(self) -> int:
        return len(self.shape)

    def numel(self) -> int:
        return self.shape.numel()

    def __len__(self) -> int:
        return self.shape[0]

    def with_data(self, data: Tensor, link: Tensor | None = None) -> Self:
        """Other values at the same positions."""
        result = self.__copy__()
        result.data, result.link = data, link
        return result

    def __copy__(self) -> Self:
        raise NotImplementedError

    def to(self, device: torch.device, dtype: torch.dtype | None = None, *, copy: bool = False) -> Self:
        result = self.with_data(self.data.to(device, dtype or self.dtype, copy=copy))
        result.indices = self.indices.to(device)
        return result

    def to_dense(self) -> Tensor:
        """It may be ``data`` itself."""
        raise NotImplementedError


class RowSparse(Sparse):
    """The items ``indices`` of the first axis are ``data``, and the others are zeros."""

    __slots__ = ()
    layout = ROW_SPARSE

    def __copy__(self) -> Self:
        return type(self)(self.data, self.indices, self.shape)

    @property
    def is_full(self) -> bool:
        return len(self.indices) == self.shape[0]

    def to_dense(self) -> Tensor:
        if self.is_full:
            return self.data
        return self.data.new_zeros(self.shape).index_copy_(0, self.indices, self.data)


class Csr(Sparse):
    """Row ``i`` of a matrix has ``data[indptr[i]:indptr[i + 1]]`` in the columns that ``indices`` has there."""

    __slots__ = ("indptr",)
    layout = CSR

    def __init__(self, data: Tensor, indices: Tensor, indptr: Tensor, shape: tuple[int, ...]) -> None:
        super().__init__(data, indices, shape)
        self.indptr = indptr

    def __copy__(self) -> Self:
        return type(self)(self.data, self.indices, self.indptr, self.shape)

    def to(self, device: torch.device, dtype: torch.dtype | None = None, *, copy: bool = False) -> Self:
        result = super().to(device, dtype, copy=copy)
        result.indptr = self.indptr.to(device)
        return result

    def rows(self) -> Tensor:
        """The row of each stored value."""
        return torch.repeat_interleave(self.indptr.diff(), output_size=len(self.indices))

    def to_dense(self) -> Tensor:
        return self.data.new_zeros(self.shape).index_put_((self.rows(), self.indices), self.data)


Stored = Tensor | Sparse


def stype_of(value: Stored) -> str:
    return value.layout if isinstance(value, Sparse) else DENSE


def check_rank(stype: str, shape: tuple[int, ...]) -> None:
    if stype == CSR and len(shape) != 2:
        raise MXNetError(f"csr storage is for matrices, got the shape {tuple(shape)}. Reshape it, or use row_sparse.")
    if stype == ROW_SPARSE and not shape:
        raise MXNetError("row_sparse storage needs at least one axis.")


def zeros(stype: str, shape: tuple[int, ...], dtype: torch.dtype, device: torch.device) -> Sparse:
    check_rank(stype, shape)
    none = torch.zeros(0, dtype=torch.int64, device=device)
    if stype == CSR:
        return Csr(torch.zeros(0, dtype=dtype, device=device), none, none.new_zeros(shape[0] + 1), shape)
    return RowSparse(torch.zeros((0, *shape[1:]), dtype=dtype, device=device), none, shape)


def all_rows(dense: Tensor) -> RowSparse:
    """On the memory of ``dense``."""
    return RowSparse(dense, torch.arange(len(dense), device=dense.device), dense.shape)


def csr_from_coordinates(data: Tensor, rows: Tensor, columns: Tensor, shape: tuple[int, ...]) -> Csr:
    """The coordinates must be in row-major order, without repeats."""
    indptr = torch.searchsorted(rows.contiguous(), torch.arange(shape[0] + 1, device=rows.device))
    return Csr(data, columns.contiguous(), indptr, shape)


def flattened(matrix: Csr) -> RowSparse:
    """As a vector, in row-major order."""
    return RowSparse(matrix.data, matrix.rows() * matrix.shape[1] + matrix.indices, (matrix.numel(),))


def unflattened(vector: RowSparse, shape: tuple[int, ...]) -> Csr:
    width = max(shape[1], 1)
    return csr_from_coordinates(vector.data, vector.indices // width, vector.indices % width, shape)


def sum_rows(indices: Tensor, rows: Tensor, shape: tuple[int, ...]) -> RowSparse:
    """The sum of ``rows`` at ``indices``, which may repeat and be in any order."""
    distinct, order, offsets = segments.group(indices, shape[0])
    sums = segments.weighted_sums(rows.reshape(len(rows), math.prod(shape[1:])), order, offsets)
    return RowSparse(sums.view(len(distinct), *shape[1:]), distinct, shape)


def total_of_rows(parts: list[RowSparse], device: torch.device) -> RowSparse:
    """Their sum in new memory. They are added one after the other, so the bits are the same on every run."""
    first = parts[0]
    if len(parts) == 1:
        return first.to(device, copy=True)
    distinct, places = torch.cat([each.indices.to(device) for each in parts]).unique(return_inverse=True)
    wide = torch.float32 if first.dtype in (torch.float16, torch.bfloat16) else first.dtype
    sums = torch.zeros((len(distinct), *first.shape[1:]), dtype=wide, device=device)
    for part, rows in zip(parts, places.split([len(each.indices) for each in parts]), strict=True):
        sums.index_add_(0, rows, part.data.to(device, wide))
    return RowSparse(sums.to(first.dtype), distinct, first.shape)


def nonzero_rows(dense: Tensor) -> Tensor:
    """A mask of the items of the first axis that hold anything but zeros."""
    return (dense != 0).reshape(len(dense), dense.shape[1:].numel()).any(1)


def converted(value: Stored, stype: str) -> Stored:
    """``value`` in a storage type, without a dense form on the way. It may share the memory of ``value``."""
    if stype_of(value) == stype:
        return value
    check_rank(stype, value.shape)
    if isinstance(value, Tensor):
        if stype == CSR:
            rows, columns = value.nonzero().unbind(1)
            return csr_from_coordinates(value[rows, columns], rows, columns, value.shape)
        indices = nonzero_rows(value).nonzero()[:, 0]
        return RowSparse(value.index_select(0, indices), indices, value.shape)
    if stype == DENSE:
        return value.to_dense()
    if isinstance(value, Csr):
        indices, places = torch.unique_consecutive(value.rows(), return_inverse=True)
        data = value.data.new_zeros((len(indices), value.shape[1])).index_put_((places, value.indices), value.data)
        return RowSparse(data, indices, value.shape)
    places, columns = value.data.nonzero().unbind(1)
    return csr_from_coordinates(value.data[places, columns], value.indices[places], columns, value.shape)


def added(*terms: Sparse) -> Sparse:
    """The sum of arrays of one format. It stores every position that any of them does."""
    shape = terms[0].shape
    parts = [flattened(each) if isinstance(each, Csr) else each for each in terms]
    indices, data = torch.cat([each.indices for each in parts]), torch.cat([each.data for each in parts])
    total = sum_rows(indices, data, parts[0].shape)
    return unflattened(total, shape) if isinstance(terms[0], Csr) else total
