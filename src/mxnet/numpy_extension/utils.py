"""Saving and loading ``mx.np`` arrays."""

from __future__ import annotations

from typing import Any

from mxnet._core.formats.atomic import FilePath
from mxnet._frontend.array_classes import as_numpy
from mxnet.ndarray import utils as classic
from mxnet.numpy import ndarray
from mxnet.util import np_shape

__all__ = ["load", "save"]


def save(file: FilePath, arr: ndarray | list[ndarray] | dict[str, ndarray]) -> None:
    """Write ``arr`` to the path ``file``, in MXNet's format. If that fails, an earlier file stays whole.

    ``arr`` is an array, a list of arrays, or a dict of them with strings as keys. A lone array loads as a list of one.

    Examples
    --------
    >>> mx.npx.save("arrays.params", {"w": mx.np.array([1, 2])})
    >>> mx.npx.load("arrays.params")
    {'w': array([1., 2.])}
    """
    arrays = arr.values() if isinstance(arr, dict) else arr if isinstance(arr, list | tuple) else [arr]
    for each in arrays:
        if not isinstance(each, ndarray):
            advice = "as_np_ndarray()" if hasattr(each, "as_np_ndarray") else "mx.np.array()"
            raise ValueError(f"npx.save() stores mx.np arrays, got {type(each).__name__}. Convert it with {advice}.")
    with np_shape():  # MXNet's NumPy mode reads only what was written under NumPy's shapes
        classic.save_any_class(file, arr if isinstance(arr, dict) else list(arrays))


def load(file: FilePath) -> Any:
    """The arrays in the file at the path ``file``: a dict if they have names, and else a list.

    It also reads what ``mx.nd.save`` wrote outside NumPy mode.
    """
    saved = classic.load(file)
    return dict(zip(saved, as_numpy([*saved.values()]), strict=True)) if isinstance(saved, dict) else as_numpy(saved)
