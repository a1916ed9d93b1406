"""Nested arguments and results as flat lists, and back.

A *format* records the nesting: 0 is one array, -1 is ``None``, n > 0 is a symbol with n outputs, and a list holds the
formats of a list's members. Clients store formats in files, so this encoding is fixed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

Format = Any
ARRAY, NONE = 0, -1


def leaves(nested: Any) -> Iterator[Any]:
    """Everything in ``nested`` that is not a list or a tuple, in order."""
    if isinstance(nested, list | tuple):
        for member in nested:
            yield from leaves(member)
    else:
        yield nested


def format_of(nested: Any, role: str) -> Format:
    if isinstance(nested, NDArray):
        return ARRAY
    if isinstance(nested, Symbol):
        return len(nested._outputs) if len(nested._outputs) > 1 else ARRAY
    if nested is None:
        return NONE
    if isinstance(nested, list | tuple):
        return [format_of(member, role) for member in nested]
    raise ValueError(
        f"The {role} of a hybridized block must be NDArrays, Symbols, None or lists of them, but includes "
        f"{nested!r} of type {type(nested).__name__}. Pass an array, or make the value an attribute of the block."
    )


def _flatten(args: Any, inout_str: str) -> tuple[list[Any], Format]:
    """The leaves of ``args``, each ``None`` included, and its format."""
    return list(leaves(args)), format_of(args, inout_str)


def present(nested: Any) -> list[Any]:
    """The leaves that are not ``None``: what a graph takes or gives."""
    return [leaf for leaf in leaves(nested) if leaf is not None]


def nest(values: Iterable[Any], fmt: Format) -> Any:
    """The reverse of ``present``."""
    return _nest_part(iter(values), fmt, fmt)


# Not a closure: one that calls itself is a reference cycle, which would hold the values.
def _nest_part(remaining: Iterator[Any], part: Format, whole: Format) -> Any:
    if not isinstance(part, int):
        return [_nest_part(remaining, member, whole) for member in part]
    if part == NONE:
        return None
    taken = list(islice(remaining, part or 1))
    if len(taken) < (part or 1):
        raise ValueError(f"There are too few values for the format {whole}.")
    return taken if part else taken[0]


def _regroup(args: Sequence[Any], fmt: Format) -> Any:
    """The reverse of ``_flatten``."""
    slots = [code for code in leaves(fmt) for _ in range(max(code, 1))]
    pairs = list(zip(slots, args, strict=False))
    if any(code == NONE and value is not None for code, value in pairs):
        raise ValueError(f"The format {fmt} has None (-1) where a value was given.")
    return nest((value for code, value in pairs if code != NONE), fmt)


def same_call(first: Format, second: Format) -> bool:
    """Whether two argument lists have one structure. A trailing ``None`` counts as left out."""
    shorter, longer = sorted((list(first), list(second)), key=len)
    return shorter + [NONE] * (len(longer) - len(shorter)) == longer


def first_tensor(args: Sequence[Any], block_name: str) -> NDArray | Symbol:
    """The argument that decides whether a call computes or builds a graph, and where."""
    tensors = [leaf for leaf in leaves(args) if isinstance(leaf, NDArray | Symbol)]
    if not tensors:
        given = ", ".join(type(arg).__name__ for arg in args)
        raise ValueError(
            f"HybridBlock '{block_name}' needs at least one NDArray or Symbol as input, but got ({given}). "
            "Convert the data with mx.nd.array()."
        )
    if len({isinstance(tensor, Symbol) for tensor in tensors}) > 1:
        raise ValueError(
            f"HybridBlock '{block_name}' got both NDArrays and Symbols. Inside hybrid_forward, make arrays with F "
            "instead of mx.nd, and keep fixed ones with params.get_constant()."
        )
    return tensors[0]
