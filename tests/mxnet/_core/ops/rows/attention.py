"""The products of multi-head attention."""

import numpy as np

from tests.mxnet._core.ops.inputs import normal
from tests.mxnet._core.ops.table import FLOATS, Row

SELF, CROSS = "_contrib_interleaved_matmul_selfatt", "_contrib_interleaved_matmul_encdec"
ANY_FLOAT = {"dtypes": ("float64", "float16"), "reason": "MXNet's CPU kernel takes float32 alone."}
UNCHECKED = {"error": "MXNetError", "reason": "MXNet reads past the end of the array."}


def _part(projection, parts, index):
    """One part of a projection for two heads: (steps, batch, head, width)."""
    return projection.reshape(*projection.shape[:2], 2, parts, -1)[:, :, :, index]


def _scores(queries, keys):
    scores = np.einsum("qnhw,knhw->nhqk", queries, keys) / np.sqrt(keys.shape[-1])
    return scores.reshape(-1, len(queries), len(keys))


def _mixed(values, attention):
    mixed = np.einsum("nhqk,knhw->qnhw", attention.reshape(-1, 2, *attention.shape[1:]), values)
    return mixed.reshape(*mixed.shape[:2], -1)


ROWS = [
    Row(f"{SELF}_qk", normal(3, 2, 12), heads=2),
    Row(f"{SELF}_qk", normal(1, 1, 3), heads=1),
    Row(f"{SELF}_qk", normal(3, 2, 12), heads=2, expect=lambda x: _scores(_part(x, 3, 0), _part(x, 3, 1)), **ANY_FLOAT),
    Row(f"{SELF}_qk", normal(3, 12), heads=2, error=True, match="steps, batch"),
    Row(f"{SELF}_qk", normal(3, 2, 10), heads=2, match="equal parts", error="MXNetError", reason="MXNet mixes heads."),
    Row(f"{SELF}_valatt", normal(3, 2, 12), normal(4, 3, 3), heads=2),
    Row(f"{SELF}_valatt", normal(1, 1, 3), normal(1, 1, 1), heads=1),
    Row(
        f"{SELF}_valatt",
        normal(3, 2, 12),
        normal(4, 3, 3),
        heads=2,
        expect=lambda x, attention: _mixed(_part(x, 3, 2), attention),
        **ANY_FLOAT,
    ),
    Row(f"{SELF}_valatt", normal(3, 2, 12), normal(4, 3, 2), heads=2, error=True, match="attention"),
    Row(f"{SELF}_valatt", normal(3, 2, 12), normal(2, 3, 3), heads=2, match="attention", **UNCHECKED),
    Row(f"{CROSS}_qk", normal(3, 2, 4), normal(5, 2, 8), heads=2),
    Row(
        f"{CROSS}_qk",
        normal(3, 2, 4),
        normal(2, 2, 8),
        heads=2,
        expect=lambda queries, x: _scores(_part(queries, 1, 0), _part(x, 2, 0)),
        **ANY_FLOAT,
    ),
    Row(f"{CROSS}_qk", normal(3, 2, 4), normal(5, 2, 4), heads=2, error=True, match="keys_values"),
    Row(f"{CROSS}_qk", normal(3, 2, 4), normal(5, 1, 8), heads=2, error=True, match="keys_values"),
    Row(f"{CROSS}_valatt", normal(5, 2, 8), normal(4, 3, 5), heads=2),
    Row(
        f"{CROSS}_valatt",
        normal(2, 2, 8),
        normal(4, 3, 2),
        heads=2,
        expect=lambda x, attention: _mixed(_part(x, 2, 1), attention),
        **ANY_FLOAT,
    ),
    Row(f"{CROSS}_valatt", normal(5, 2, 8), normal(4, 3, 4), heads=2, error=True, match="attention"),
    Row("_contrib_div_sqrt_dim", normal(2, 3, 5), dtypes=FLOATS),
    Row("_contrib_div_sqrt_dim", normal(1)),
]
