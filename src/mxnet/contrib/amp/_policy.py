"""The lists of operators, and the policy that they and a caller's replacements amount to."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.registry import attributes
from mxnet._core.registry.mixed_precision import Policy
from mxnet._core.registry.operators import OPERATORS, Operator
from mxnet.contrib.amp.lists import symbol_bf16, symbol_fp16

Condition = tuple[str, str, list[str]]  # an operator, one of its attributes, and the values that call for float32


def _is_float16(target_dtype: Any) -> bool:
    try:
        name = dtypes.name(target_dtype)
    except TypeError:
        name = None
    if name not in ("float16", "bfloat16"):
        raise AssertionError(f"target_dtype must be 'float16' or 'bfloat16', got {target_dtype!r}.")
    return name == "float16"


def _lists(target_dtype: Any) -> Any:
    return symbol_fp16 if _is_float16(target_dtype) else symbol_bf16


def list_lp16_ops(target_dtype: Any) -> list[str]:
    """The operators whose inputs are cast to ``target_dtype``."""
    return symbol_fp16.FP16_FUNCS if _is_float16(target_dtype) else symbol_bf16.BF16_FUNCS


def list_fp32_ops(target_dtype: Any) -> list[str]:
    """The operators whose inputs are cast to float32, when the 16-bit type is ``target_dtype``."""
    return _lists(target_dtype).FP32_FUNCS


def list_lp16_fp32_ops(target_dtype: Any) -> list[str]:
    """The operators that take their inputs as they come, in float32 or in ``target_dtype``."""
    return symbol_fp16.FP16_FP32_FUNCS if _is_float16(target_dtype) else symbol_bf16.BF16_FP32_FUNCS


def list_conditional_fp32_ops(target_dtype: Any) -> list[Condition]:
    """``(operator, attribute, values)`` for those that compute in float32, not ``target_dtype``, with such values."""
    return _lists(target_dtype).CONDITIONAL_FP32_FUNCS


def list_widest_type_cast(target_dtype: Any) -> list[str]:
    """The operators whose inputs are cast to the widest type among them, when the 16-bit type is ``target_dtype``."""
    return _lists(target_dtype).WIDEST_TYPE_CASTS


def list_loss_output_functions(target_dtype: Any) -> list[str]:
    """The output layers that make their own gradient, which ``scale_loss`` scales too, for ``target_dtype``."""
    return _lists(target_dtype).LOSS_OUTPUT_FUNCTIONS


def list_lp16_use_fp32_params(target_dtype: Any) -> dict[str, list[str]] | None:
    """If ``target_dtype`` is bfloat16, the inputs of each operator that stay float32. For float16, None."""
    return None if _is_float16(target_dtype) else symbol_bf16.BF16_USE_FP32_PARAMS


def names_in(argument: str, names: Any) -> list[str]:
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise AssertionError(f"{argument} must be a list of names, got {names!r}.")
    return list(names)


def _operators(argument: str, names: Any) -> set[Operator]:
    if unknown := [name for name in names_in(argument, names) if name not in OPERATORS]:
        raise AssertionError(f"{argument} names {', '.join(unknown)}, but no operator is called that.")
    return {OPERATORS[name] for name in names}


def _conditions(given: Any) -> dict[Operator, list[tuple[str, list[Any]]]]:
    expected = "conditional_fp32_ops must be a list of (operator, attribute, list of values)"
    if not isinstance(given, list | tuple):
        raise AssertionError(f"{expected}, got {given!r}.")
    conditions: dict[Operator, list[tuple[str, list[Any]]]] = {}
    for entry in given:
        if not (isinstance(entry, list | tuple) and len(entry) == 3 and isinstance(entry[2], list | tuple)):
            raise AssertionError(f"{expected}, got the entry {entry!r}.")
        name, attribute, values = entry
        (operator,) = _operators("conditional_fp32_ops", [name])
        declared = operator.declaration.attributes
        if attribute not in declared:
            raise AssertionError(f"{expected}, but {name} has no {attribute!r}. It has {', '.join(declared)}.")
        try:
            parsed = [attributes.read(attribute, declared[attribute].parser, value) for value in values]
        except MXNetError as error:
            raise AssertionError(f"conditional_fp32_ops, for {name}: {error}") from None
        conditions.setdefault(operator, []).append((attribute, parsed))
    return conditions


def _require_apart(groups: dict[str, Iterable[Operator]]) -> None:
    for (one, first), (other, second) in itertools.combinations(groups.items(), 2):
        if both := sorted(operator.name for operator in set(first) & set(second)):
            raise AssertionError(f"{', '.join(both)} is in both {one} and {other}. An operator can be in one list.")


def make_policy(target_dtype: Any, lp16_ops: Any, fp32_ops: Any, conditional_fp32_ops: Any, *, strict: bool) -> Policy:
    """A list that is None is the default one. A given list wins over the default ones, unless ``strict`` refuses."""
    usual_low = _operators("the 16-bit list", list_lp16_ops(target_dtype))
    usual_wide = _operators("the float32 list", list_fp32_ops(target_dtype))
    alike = _operators("the list of widest types", list_widest_type_cast(target_dtype))
    low = usual_low if lp16_ops is None else _operators("the 16-bit list", lp16_ops)
    wide = usual_wide if fp32_ops is None else _operators("fp32_ops", fp32_ops)
    conditions = _conditions(
        list_conditional_fp32_ops(target_dtype) if conditional_fp32_ops is None else conditional_fp32_ops
    )
    if strict:
        _require_apart({"target_dtype_ops": low, "fp32_ops": wide, "conditional_fp32_ops": conditions})
        _require_apart({"the given lists": [*(low - usual_low), *(wide - usual_wide)], "list_widest_type_cast": alike})
    elif lp16_ops is not None and fp32_ops is not None:
        _require_apart({"target_precision_ops": low, "fp32_ops": wide})
    elif lp16_ops is not None:
        wide = wide - low
    # What a caller's list leaves out still needs inputs of one type, and so does PReLU with its float32 slopes.
    types: dict[Operator, Any] = dict.fromkeys([*alike, *usual_low, *usual_wide, OPERATORS["LeakyReLU"]])
    types |= dict.fromkeys(low, dtypes.to_torch(target_dtype)) | dict.fromkeys(wide, dtypes.to_torch("float32"))
    return Policy(types, conditions)
