"""Comparing arrays, and the messages for those that differ."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import as_classic
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.test_utils._docs import EQUAL_NAN, PAIR, REPORT, TOLERANCES
from mxnet.test_utils._tolerances import Tolerance, get_atol, get_etol, get_rtol, get_tols

__all__ = [
    "almost_equal",
    "assert_allclose",
    "assert_almost_equal",
    "assert_almost_equal_ignore_nan",
    "assert_almost_equal_with_err",
    "assert_exception",
    "checkShapes",
    "compare_ndarray_tuple",
    "locationError",
    "retry",
    "same",
    "same_array",
    "same_symbol_structure",
]


def same(a: Any, b: Any) -> bool:
    """Whether the arrays ``a`` and ``b`` have one shape and equal elements."""
    return np.array_equal(*as_classic([a, b]))


def checkShapes(a: Any, b: Any) -> None:
    """Raise AssertionError unless the arrays ``a`` and ``b`` have one shape."""
    if np.shape(a) != np.shape(b):
        raise AssertionError(f"Items are not equal: their shapes are {np.shape(a)} and {np.shape(b)}.")


@fill_doc(pair=PAIR, equal_nan=EQUAL_NAN)
def almost_equal(
    a: Any,
    b: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    use_broadcast: bool = True,
) -> bool:
    """Whether ``|a - b| <= atol + rtol * |b|`` everywhere.

    Parameters
    ----------
    {pair}
    rtol, atol
        Numbers. None stands for the default of float64, whatever the arrays' type.
    {equal_nan}
    use_broadcast
        With False, different shapes raise AssertionError.
    """
    if not use_broadcast:
        checkShapes(a, b)
    return np.allclose(np.asarray(a), np.asarray(b), get_rtol(rtol), get_atol(atol), equal_nan)


def locationError(a: Any, b: Any, index: tuple[int, ...], names: Sequence[str], maxError: bool = False) -> str:
    """A line for a message, which shows the elements of two arrays at one position.

    Parameters
    ----------
    a, b
        NumPy arrays.
    index
        The position, with a number for each axis.
    names
        What the line calls the two arrays.
    maxError
        Call it the position of the maximum error.
    """
    where = tuple(map(int, index))
    return f"Location of {'maximum ' * maxError}error: {where}, {names[0]}={a[where]:.8f}, {names[1]}={b[where]:.8f}"


def _require_close(
    a: Any, b: Any, rtol: Tolerance, atol: Tolerance, etol: float, names: Sequence[str], equal_nan: bool, listed: int
) -> None:
    relative, absolute = get_tols(a, b, rtol, atol)
    a, b = np.asarray(a), np.asarray(b)
    differs = a != b if a.dtype == b.dtype == bool else ~np.isclose(a, b, relative, absolute, equal_nan)
    count = np.count_nonzero(differs)
    if count == 0 or count / np.size(differs) <= etol:
        return

    actual, desired = (each.astype(np.float64) for each in np.broadcast_arrays(a, b))
    with np.errstate(all="ignore"):
        excess = np.abs(actual - desired) / (absolute + relative * np.abs(desired) + 1e-20)
    positions = np.flatnonzero(differs)
    worst_first = positions[np.argsort(-np.nan_to_num(np.ravel(excess)[positions], nan=np.inf), kind="stable")]
    worst, *others = (np.unravel_index(each, actual.shape) for each in worst_first[: max(listed, 1)])
    lines = [
        "\nItems are not equal:",
        f"Error {excess[worst]:f} exceeds tolerance rtol={relative:e}, atol={absolute:e} "
        f"(mismatch {100 * count / actual.size:f}%).",
        locationError(actual, desired, worst, names, maxError=True),
        *(locationError(actual, desired, each, names) for each in others),
    ]
    with np.printoptions(threshold=16):
        raise AssertionError("\n".join([*lines, f" ACTUAL: {a!r}", f" DESIRED: {b!r}"]))


@fill_doc(pair=PAIR, tolerances=TOLERANCES, equal_nan=EQUAL_NAN, report=REPORT)
def assert_almost_equal(
    a: Any,
    b: Any,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    names: Sequence[str] = ("a", "b"),
    equal_nan: bool = False,
    use_broadcast: bool = True,
    mismatches: Sequence[int] = (10, 10),
) -> None:
    """Raise AssertionError unless ``|a - b| <= atol + rtol * |b|`` everywhere.

    Parameters
    ----------
    {pair}
    {tolerances}
    {equal_nan}
    use_broadcast
        With False, the shapes must be equal. Two NDArrays of one dtype and context are never broadcast.
    {report}

    Examples
    --------
    >>> mx.test_utils.assert_almost_equal(mx.nd.array([1, 2]) / 3, np.array([1, 2]) / 3)
    >>> mx.test_utils.assert_almost_equal(mx.nd.array([1, 2]), np.array([1, 2.5]))
    Traceback (most recent call last):
    AssertionError: ...Items are not equal...
    """
    alike = isinstance(a, NDArray) and isinstance(b, NDArray) and (a.context, a.dtype) == (b.context, b.dtype)
    if alike or not use_broadcast:
        checkShapes(a, b)
    _require_close(a, b, rtol, atol, 0, names, equal_nan, mismatches[0])


@fill_doc(pair=PAIR, tolerances=TOLERANCES, equal_nan=EQUAL_NAN)
def assert_allclose(a: Any, b: Any, rtol: Tolerance = 1e-07, atol: Tolerance = 0, equal_nan: bool = True) -> None:
    """``assert_almost_equal`` with the defaults of NumPy's function of this name.

    Parameters
    ----------
    {pair}
    {tolerances}
    {equal_nan}
    """
    assert_almost_equal(a, b, rtol, atol, equal_nan=equal_nan)


@fill_doc(pair=PAIR, tolerances=TOLERANCES, equal_nan=EQUAL_NAN, report=REPORT)
def assert_almost_equal_with_err(
    a: Any,
    b: Any,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    etol: float | None = None,
    names: Sequence[str] = ("a", "b"),
    equal_nan: bool = False,
    mismatches: Sequence[int] = (10, 10),
) -> None:
    """``assert_almost_equal``, where some of the elements may differ by any amount.

    Parameters
    ----------
    {pair}
    {tolerances}
    etol
        The share of such elements, from 0 to 1. None is 0.
    {equal_nan}
    {report}
    """
    _require_close(a, b, rtol, atol, get_etol(etol), names, equal_nan, mismatches[0])


@fill_doc(pair=PAIR, tolerances=TOLERANCES)
def assert_almost_equal_ignore_nan(
    a: Any, b: Any, rtol: Tolerance = None, atol: Tolerance = None, names: Sequence[str] = ("a", "b")
) -> None:
    """``assert_almost_equal`` on the positions where neither array is NaN.

    Parameters
    ----------
    {pair}
    {tolerances}
    names
        What the message calls the two arrays.
    """
    a, b = np.asarray(a), np.asarray(b)
    skipped = np.isnan(a) | np.isnan(b)
    assert_almost_equal(
        np.where(skipped, np.zeros_like(a), a), np.where(skipped, np.zeros_like(b), b), rtol, atol, names
    )


@fill_doc(tolerances=TOLERANCES)
def compare_ndarray_tuple(t1: Any, t2: Any, rtol: Tolerance = None, atol: Tolerance = None) -> None:
    """``assert_almost_equal`` on arrays in nested tuples. What only one side has is passed over.

    Parameters
    ----------
    t1, t2
        Arrays, None, or tuples or lists of those, such as the states of two optimizers.
    {tolerances}
    """
    if t1 is None or t2 is None:
        return
    if isinstance(t1, tuple | list):
        for first, second in zip(t1, t2, strict=False):
            compare_ndarray_tuple(first, second, rtol, atol)
    else:
        assert_almost_equal(t1, t2, rtol, atol)


def same_array(array1: NDArray, array2: NDArray) -> bool:
    """Whether the NDArrays ``array1`` and ``array2`` have one shape and start at the same memory."""
    first, second = array1._t, array2._t
    return first.shape == second.shape and first.device == second.device and first.data_ptr() == second.data_ptr()


def same_symbol_structure(sym1: Symbol, sym2: Symbol) -> bool:
    """Whether ``sym1`` and ``sym2`` list the same operators in the same order. Names and attributes do not count."""
    first, second = ([node["op"] for node in json.loads(each.tojson())["nodes"]] for each in (sym1, sym2))
    return first == second


def assert_exception(f: Callable[..., Any], exception_type: Any, *args: Any, **kwargs: Any) -> None:
    """Raise AssertionError unless a call raises the expected exception. Any other exception passes through.

    Parameters
    ----------
    f
        The function to call.
    exception_type
        A class of exceptions, or a tuple of them.
    *args, **kwargs
        The function's arguments.
    """
    try:
        f(*args, **kwargs)
    except exception_type:
        return
    raise AssertionError(f"{getattr(f, '__name__', f)} should raise {exception_type}, but it returned.")


def retry(n: int) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """A decorator for a test with random inputs, which then fails only if ``n`` attempts in a row fail."""
    if n < 1:
        raise AssertionError(f"retry() needs at least one attempt, got {n}.")

    def decorate(test: Callable[..., Any]) -> Callable[..., None]:
        @functools.wraps(test)
        def attempt(*args: Any, **kwargs: Any) -> None:
            for remaining in reversed(range(n)):
                try:
                    test(*args, **kwargs)
                    return
                except AssertionError:
                    if not remaining:
                        raise

        return attempt

    return decorate
