"""Checks a recording's JSON before it is trusted. The zip's checksums catch only damage in transit."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any
from zipfile import ZipFile

import numpy as np

from regluon.comparison.recorder import DTYPES, UNTRACKED, Json, Start

Check = Callable[[Any], bool]


def _of(*types: type) -> Check:
    return lambda value: type(value) in types


def _list(check: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(check, value))


def _table(check: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(map(check, value.values()))


def _record(fields: dict[str, Check]) -> Check:
    return lambda value: isinstance(value, dict) and not _first_fault(value, fields)


def _first_fault(content: Json, fields: dict[str, Check]) -> str | None:
    return next((key for key, check in fields.items() if key not in content or not check(content[key])), None)


def _require(member: str, content: Json, fields: dict[str, Check]) -> None:
    if key := _first_fault(content, fields):
        raise ValueError(f"{key!r} in {member}.json is missing or wrong")


def _is_layout(value: Any) -> bool:
    match value:
        case ["list" | "tuple", items]:
            return _list(_is_layout)(items)
        case ["dict", items]:
            return _table(_is_layout)(items)
        case ["array", int()] | ["value", None | int() | float() | str()] | ["object", None]:
            return True
    return False


_TEXT, _FLAG, _NUMBER, _TEXT_OR_NONE = _of(str), _of(bool), _of(int, float), _of(str, type(None))
_PLAN: dict[str, Check] = {
    "steps": lambda value: type(value) is int and value > 0,
    "rate": _NUMBER,
    "dropout": lambda value: value in ("all", "layers", "none"),
    **dict.fromkeys(("forward_only", "loss", "whole_gradients"), _FLAG),
}
_SIDE: dict[str, Check] = {
    "versions": lambda value: _table(_TEXT)(value) and {"python", "mxnet", "numpy"} <= set(value),
    "context": _TEXT,
    "dtype": lambda value: value in DTYPES,
    **dict.fromkeys(("hybrid", "training", "gpu_is_cpu", "opaque"), _FLAG),
    "tf32": _of(bool, type(None)),
}
_CALL = {
    **dict.fromkeys(("id", "layer", "kind"), _TEXT),
    **dict.fromkeys(("enter", "exit"), _NUMBER),
    "parent": _TEXT_OR_NONE,
    "chain": _FLAG,
}
_PORTS = _list(_record({"value": _TEXT, "grad": _TEXT_OR_NONE}))
_EDGES = {"inputs": _PORTS, "outputs": _PORTS, "arguments": _is_layout, "result": _is_layout}


def check_start(start: Start) -> None:
    _require("start", {**start.plan, "inputs": start.inputs}, {**_PLAN, "inputs": bool})


def checked_side(content: Json) -> Json:
    # Earlier recorders did not note TF32, so it is unknown wherever it was possible.
    on_gpu = str(content.get("context")).startswith("gpu") and not content.get("gpu_is_cpu")
    content = {"tf32": None if on_gpu and content.get("dtype") == "float32" else False, **content}
    _require("side", content, _SIDE)
    return {key: content[key] for key in _SIDE}


def check_step(member: str, content: Json, start: Start) -> None:
    def is_state(value: Any) -> bool:
        return _table(_TEXT)(value) and set(value) == set(start.weights)

    is_backward = not start.plan["forward_only"]
    names = _list(lambda name: _TEXT(name) and name in start.weights)
    moments = ("before", "forward", "backward", "update") if is_backward else ("before", "forward")
    fields = dict.fromkeys(moments, is_state)
    others: dict[str, Check] = {
        "grads": lambda value: _table(_TEXT)(value) and names(list(value)),
        "adding": names,
        "lr_mult": lambda value: _table(_NUMBER)(value) and set(value) >= set(start.weights if is_backward else ()),
        "calls": lambda value: _list(_record({**_CALL, "params": names}))(value) and bool(value),
    }
    _require(member, content, {**fields, **others})
    callers: set[str | None] = {None}
    for position, call in enumerate(content["calls"]):
        is_fused = position > 0 and not _EDGES.keys() & call.keys()
        order: dict[str, Check] = {
            "id": lambda name: name not in callers and (None in callers) == (name == ""),
            "parent": callers.__contains__,
        }
        _require(member, call, order if is_fused else {**order, **_EDGES})
        callers.discard(None)
        callers.add(call["id"])


def check_shapes(member: str, content: Json, start: Start, archive: ZipFile) -> None:
    """Arrays whose shapes follow from others' must have them. Only the arrays' headers are read."""

    @cache
    def shape_of(name: str) -> tuple[int, ...]:
        with archive.open(name) as file:
            np.lib.format.read_magic(file)
            return np.lib.format.read_array_header_1_0(file)[0]

    def require(name: str, shape: tuple[int, ...], what: str) -> None:
        if shape_of(name) != shape:
            raise ValueError(f"{name} in {member}.json has shape {shape_of(name)}, but {what} has {shape}")

    for moment in ("before", "forward", "backward", "update", "grads"):
        for param, name in content.get(moment, {}).items():
            require(name, start.weights[param].shape, f"the parameter {param!r} in start.json")
    for port, given in zip(content["calls"][0]["inputs"], start.inputs, strict=False):
        require(port["value"], given.shape, "the input in start.json")
    for call in content["calls"]:
        for port in (*call.get("inputs", ()), *call.get("outputs", ())):
            if port["grad"] not in (None, UNTRACKED):
                require(port["grad"], shape_of(port["value"]), f"{port['value']}, whose gradient it is,")
