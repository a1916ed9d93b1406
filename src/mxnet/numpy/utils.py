"""NumPy's types and constants."""

from math import e, inf, nan, pi

from numpy import bool_, finfo, float16, float32, float64, int8, int32, int64, newaxis, uint8

bool = bool
PINF, NINF, PZERO, NZERO, NAN, NaN = inf, -inf, 0.0, -0.0, nan, nan
_STR_2_DTYPE_: dict[str, type | None] = {
    **{each.__name__: each for each in (float16, float32, float64, int8, int32, int64, uint8)},
    "float": float64, "int": int64, "bool": bool, "bool_": bool_, "None": None,
}  # fmt: skip

__all__ = [
    "bool", "bool_", "finfo", "float16", "float32", "float64", "int8", "int32", "int64", "uint8",
    "e", "inf", "nan", "newaxis", "pi", "PINF", "NINF", "PZERO", "NZERO", "NAN", "NaN", "_STR_2_DTYPE_",
]  # fmt: skip
