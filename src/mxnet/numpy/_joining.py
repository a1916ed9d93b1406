"""The functions that join arrays, or split one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as onp

from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor, as_array, call, is_number, is_symbol
from mxnet.numpy._docs import OUT

__all__ = [
    "append",
    "array_split",
    "column_stack",
    "concatenate",
    "dsplit",
    "dstack",
    "hsplit",
    "hstack",
    "row_stack",
    "split",
    "stack",
    "vsplit",
    "vstack",
]

_SECTIONS = """
ary
    The array to split.
indices_or_sections
    The number of parts, or the positions at which new ones start.
"""


def _join(operator: str, arrays: Sequence[Tensor], **attrs: Any) -> Tensor:
    if not (parts := list(arrays)):
        raise ValueError(f"{operator.removeprefix('_npi_')}() needs at least one array.")
    return call(operator, *parts, num_args=len(parts), **attrs)


def _split(operator: str, ary: Tensor, indices_or_sections: Any, axis: int) -> list[Tensor]:
    places = onp.asarray(indices_or_sections).astype("int64")
    if places.ndim == 0 and places <= 0:
        raise ValueError(f"The number of parts must be positive, got {indices_or_sections}.")
    starts, sections = ((0, *places.tolist()), 0) if places.ndim else ((), int(places))
    parts = call(operator, ary, indices=starts, axis=axis, sections=sections)
    return parts if isinstance(parts, list) else [parts]


@fill_doc(out=OUT)
def concatenate(seq: Sequence[Tensor], axis: int | None = 0, out: Tensor = None) -> Tensor:
    """The arrays joined along an axis that they have.

    Parameters
    ----------
    seq
        The arrays, whose other axes must agree.
    axis
        The axis. None flattens them first.
    {out}
    """
    return _join("_npi_concatenate", seq, axis=axis, out=out)


def append(arr: Tensor, values: Tensor, axis: int | None = None) -> Tensor:
    """Two arrays joined.

    Parameters
    ----------
    arr, values
        The first array and the second.
    axis
        The axis to join along. None flattens them first.
    """
    return concatenate([arr, values], axis)


@fill_doc(out=OUT)
def stack(arrays: Sequence[Tensor], axis: int = 0, out: Tensor = None) -> Tensor:
    """The arrays joined along a new axis.

    Parameters
    ----------
    arrays
        The arrays, all of one shape.
    axis
        The place of the new axis in the result.
    {out}
    """
    return _join("_npi_stack", arrays, axis=axis, out=out)


def vstack(arrays: Sequence[Tensor], out: Tensor = None) -> Tensor:
    """The ``arrays`` joined along the first axis, into ``out`` if that is given. A vector is a row."""
    return _join("_npi_vstack", arrays, out=out)


def row_stack(arrays: Sequence[Tensor]) -> Tensor:
    """The ``arrays`` joined along the first axis. A vector is a row."""
    return vstack(arrays)


def hstack(arrays: Sequence[Tensor]) -> Tensor:
    """The ``arrays`` joined along the second axis or, if they are vectors, their only one."""
    return _join("_npi_hstack", arrays)


def dstack(arrays: Sequence[Tensor]) -> Tensor:
    """The ``arrays`` joined along the third axis, each shaped as by ``atleast_3d``."""
    return _join("_npi_dstack", arrays)


def column_stack(tup: Sequence[Tensor]) -> Tensor:
    """The arrays ``tup`` joined along the second axis. A vector is a column."""
    return _join("_npi_column_stack", tup)


@fill_doc(sections=_SECTIONS)
def array_split(ary: Tensor, indices_or_sections: Any, axis: int = 0) -> list[Tensor]:
    """Copies of the parts along an axis. If they cannot be equal, the first ones are longer.

    Parameters
    ----------
    {sections}
    axis
        The axis to split.
    """
    return _split("_npi_split", ary, indices_or_sections, axis)


@fill_doc(sections=_SECTIONS)
def split(ary: Tensor, indices_or_sections: Any, axis: int = 0) -> list[Tensor]:
    """Copies of the parts along an axis. A number of parts must divide its size, which is not checked for symbols.

    Parameters
    ----------
    {sections}
    axis
        The axis to split.
    """
    parts = array_split(ary, indices_or_sections, axis)
    if is_number(indices_or_sections) and not is_symbol(ary) and parts[0].shape != parts[-1].shape:
        size = as_array(ary).shape[axis]
        raise ValueError(f"An axis of size {size} does not split into {len(parts)} equal parts. Use array_split.")
    return parts


def vsplit(ary: Tensor, indices_or_sections: Any) -> list[Tensor]:
    """``split`` of ``ary`` by ``indices_or_sections`` along the first axis."""
    return split(ary, indices_or_sections, 0)


def hsplit(ary: Tensor, indices_or_sections: Any) -> list[Tensor]:
    """``split`` of ``ary`` by ``indices_or_sections`` along the second axis, or a vector's only one."""
    return _split("_npi_hsplit", ary, indices_or_sections, 1)


def dsplit(ary: Tensor, indices_or_sections: Any) -> list[Tensor]:
    """``split`` of ``ary`` by ``indices_or_sections`` along the third axis."""
    return _split("_npi_dsplit", ary, indices_or_sections, 2)
