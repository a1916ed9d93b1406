"""The data that both sides run on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike, fspath
from typing import Any

import numpy as np

from regluon.comparison import recorder
from regluon.comparison.results import ComparisonError


@contextmanager
def reporting(what: str) -> Iterator[None]:
    """Turn whatever goes wrong, in a user's model too, into one line that starts with ``what``."""
    try:
        yield
    except ComparisonError:
        raise
    except recorder.RecordingError as error:
        raise ComparisonError(recorder.one_line(error)) from None
    except (Exception, SystemExit) as error:
        raise ComparisonError(f"{what}: {recorder.one_line(error)}{_advice(error)}") from error


def _advice(error: BaseException) -> str:
    if (
        isinstance(error, AttributeError)
        and error.name in ("indices", "indptr", "data")
        and hasattr(error.obj, "stype")
    ):
        return f". A sparse input is given in its dense form, so make its {error.name} an input of their own."
    return ""


def draw_inputs(shapes: Sequence[str]) -> list[np.ndarray]:
    """Seeded standard-normal inputs, one for each shape such as ``"8,3,32,32"``."""
    with reporting("Cannot draw the inputs"):
        return recorder.draw_inputs(shapes)


def load_inputs(path: str | PathLike[str]) -> list[np.ndarray]:
    """The arrays of a ``.npz`` file, in the order in which they were saved."""
    with reporting("Cannot read the inputs"):
        return as_inputs(recorder.load_inputs(fspath(path)))


def as_inputs(given: Any) -> list[np.ndarray]:
    """NumPy copies of an array, or of a sequence of arrays."""
    items = given.values() if isinstance(given, Mapping) else given if isinstance(given, list | tuple) else [given]
    arrays = [each.asnumpy() if hasattr(each, "asnumpy") else each for each in items]
    if not arrays:
        raise ComparisonError("There are no inputs. Give at least one array.")
    for position, array in enumerate(arrays):
        if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf" or not array.size:
            found = f"{array.dtype} of shape {array.shape}" if isinstance(array, np.ndarray) else type(array).__name__
            raise ComparisonError(f"Input {position} must be an NDArray or a NumPy array with numbers, got {found}.")
    return [np.array(each, order="C") for each in arrays]
