"""The comparison notices every kind of difference, and a changed case needs a new recording."""

import ast
from types import SimpleNamespace

import numpy as np
import pytest

from mxnet._core.errors import MXNetError, MXValueError, NotBuiltError
from tests.oracle import recording, runner
from tests.oracle.compare import assert_same
from tests.oracle.recording import Raised

ONES = np.ones(2, "float32")


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (ONES * 1.001, ONES),
        (ONES * np.nan, ONES),
        (ONES.astype("float64"), ONES),
        (ONES[None], ONES),
        (np.array([10**9 + 1]), np.array([10**9])),
        ({"a": 1, "b": 2}, {"a": 1}),
        ([1, 2], [1]),
        ([{"a": 1.01}], [{"a": 1.0}]),
        ("a", "b"),
        (None, Raised.of(MXNetError())),
        (Raised.of(MXNetError()), None),
        (Raised.of(ValueError()), Raised.of(MXNetError())),
        (Raised.of(NotBuiltError("It")), Raised.of(MXNetError())),
    ],
)
def test_difference_is_noticed(actual, expected):
    with pytest.raises(AssertionError):
        assert_same(actual, expected)


def test_result_survives_storage():
    result = {"arrays": [ONES * np.nan, np.zeros((0, 2), "int8"), np.array(1.5)], "text": "é", "none": None}
    stored = recording.from_line(recording.to_line({**result, "error": Raised.of(ValueError())}))
    assert_same({**result, "error": Raised.of(MXValueError())}, stored, tol=0)


def test_missing_recording_names_the_command():
    with pytest.raises(AssertionError, match=r"missing.*record\.py ops/unrecorded"):
        recording.recorded(SimpleNamespace(topic="ops/unrecorded", name="case"))


@pytest.mark.parametrize(("stamp", "current"), [(["a", 1 + 1e-9], True), (["b", 1], False), (["a", 1.1], False)])
def test_stamp_tells_a_stale_recording(stamp, current):
    assert recording.is_current({"stamp": ["a", 1]}, SimpleNamespace(stamp=stamp)) == current


def test_digest_follows_what_a_program_uses():
    def digest(used=1, unused=1, gap=""):
        source = f"A = {used}\nB = {unused}\ndef _helper(): return A\ndef main(): return {gap}_helper()"
        return runner._digest("main", ast.parse(source))

    assert digest() == digest(unused=2) == digest(gap="  ") != digest(used=2)
