"""Compares a nested result with the expected one: structure, shapes, dtypes and values."""

from __future__ import annotations

import numpy as np

from tests.oracle.recording import Raised

TOLERANCES = {"float16": (1e-2, 1e-2), "float32": (1e-4, 1e-5), "float64": (1e-6, 1e-8)}


def assert_same(actual, expected, tol=None, where="result"):
    """``tol`` is one number or ``(rtol, atol)``; without it, the dtype decides. Integers must be equal."""
    mismatch = f"{where}: expected {expected!r}, got {actual!r}"
    if isinstance(expected, Raised):
        assert isinstance(actual, Raised), mismatch
        # A subtype is caught by the same except clause, but a missing feature is not the error that was asked for.
        assert expected.types[0] in actual.types and "NotBuiltError" not in actual.types, mismatch
    elif isinstance(expected, dict):
        assert isinstance(actual, dict), mismatch
        assert actual.keys() == expected.keys(), f"{where}: expected the keys {list(expected)}, got {list(actual)}"
        for key, item in expected.items():
            assert_same(actual[key], item, tol, f"{where}[{key!r}]")
    elif isinstance(expected, list):
        assert isinstance(actual, list) and len(actual) == len(expected), mismatch
        for index, item in enumerate(expected):
            assert_same(actual[index], item, tol, f"{where}[{index}]")
    elif isinstance(expected, np.ndarray):
        assert isinstance(actual, np.ndarray), mismatch
        assert actual.shape == expected.shape, f"{where}: expected the shape {expected.shape}, got {actual.shape}"
        assert actual.dtype == expected.dtype, f"{where}: expected the dtype {expected.dtype}, got {actual.dtype}"
        _assert_close(actual, expected, tol, where)
    elif isinstance(expected, float):
        assert isinstance(actual, int | float), mismatch
        # Python floats mostly come out of float32 arrays.
        _assert_close(np.array(actual, float), np.array(expected), TOLERANCES["float32"] if tol is None else tol, where)
    else:
        assert not isinstance(actual, np.ndarray) and actual == expected, mismatch


def _assert_close(actual, expected, tol, where):
    if actual.tobytes() == expected.tobytes():
        return
    if expected.dtype.kind != "f":
        np.testing.assert_array_equal(actual, expected, err_msg=where)
        return
    tol = TOLERANCES[expected.dtype.name] if tol is None else tol
    rtol, atol = tol if isinstance(tol, tuple) else (tol, tol)
    np.testing.assert_allclose(actual.astype(float), expected.astype(float), rtol, atol, err_msg=where)
