"""Matching saved arrays to parameters. Everything is checked before anything is changed."""

from __future__ import annotations

import os
from collections.abc import Mapping

from mxnet import ndarray
from mxnet.gluon.parameter.variable import Contexts, Parameter, context_list
from mxnet.ndarray import NDArray

FileName = str | os.PathLike[str]


def read_named_arrays(filename: FileName) -> dict[str, NDArray]:
    saved = ndarray.load(os.fspath(filename))
    if isinstance(saved, dict):
        return saved
    if saved:
        raise ValueError(
            f"'{filename}' holds a list of arrays without names, so they cannot be matched to parameters. "
            "Load a file written by save_parameters() or export()."
        )
    return {}


def without_roles(saved: Mapping[str, NDArray]) -> dict[str, NDArray]:
    """Drop the ``arg:`` and ``aux:`` that exported models and checkpoints put before each name."""
    return {name[4:] if name.startswith(("arg:", "aux:")) else name: array for name, array in saved.items()}


def quoted(names: list[str], limit: int | None = None) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:limit]) or "nothing"
    return shown if limit is None or len(names) <= limit else f"{shown} and {len(names) - limit} more"


def load_arrays(
    params: Mapping[str, Parameter],
    saved: Mapping[str, NDArray],
    *,
    filename: FileName | None,
    ctx: Contexts,
    allow_missing: bool,
    ignore_extra: bool,
    cast_dtype: bool,
    dtype_source: str,
    extra_error: type[Exception] = AssertionError,
) -> None:
    """Give each of ``params`` the saved array of the same key. A shared parameter needs only one of its keys."""
    source = "the given dictionary" if filename is None else f"file '{filename}'"
    ctx = None if ctx is None else context_list(ctx)
    matches = [(params[key], array) for key, array in saved.items() if key in params]

    found = {id(param) for param, _ in matches}
    missing = [key for key, param in params.items() if id(param) not in found]
    if missing and not allow_missing:
        subject = f"Parameter {quoted(missing)} is" if len(missing) == 1 else f"Parameters {quoted(missing)} are"
        raise AssertionError(
            f"{subject} missing in {source}, which has {quoted(list(saved), 8)}. "
            "Check that the network is built as it was when saved, or pass allow_missing=True."
        )
    extra = [key for key in saved if key not in params]
    if extra and not ignore_extra:
        raise extra_error(
            f"No parameter matches {quoted(extra)} from {source}; there are {quoted(list(params), 8)}. "
            "Check that the network is built as it was when saved, or pass ignore_extra=True."
        )
    obstacles = [text for param, array in matches if (text := param._load_obstacle(array, ctx, cast_dtype))]
    if obstacles:
        raise AssertionError("\n  ".join([f"Failed loading from {source}:", *obstacles]))

    for param, array in matches:
        param._load_init(array, ctx, cast_dtype=cast_dtype, dtype_source=dtype_source)
