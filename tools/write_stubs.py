"""Writes the type stubs of the generated operator functions and methods, so that editors can complete them."""

from __future__ import annotations

import importlib
import types
import typing
from pathlib import Path
from typing import Annotated, Any, Literal

from mxnet._core.registry.operators import REQUIRED, Operator
from mxnet._frontend import namespaces

SOURCE = Path(__file__).resolve().parents[1] / "src" / "mxnet"
MODULES = ("op", "_internal", "contrib", "linalg", "image", "random")
PACKAGES = {"ndarray": "NDArray", "symbol": "Symbol"}
HEADER = """\
# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.{package}.{package} import {cls}

"""


def spelled(annotation: Any) -> str:
    """What a caller may pass for an attribute of this type."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return "float" if arguments[0] is float else "Any"
    if origin is Literal:
        return f"Literal[{', '.join(map(repr, arguments))}] | str"
    if origin is tuple:
        return f"{spelled(arguments[0])} | Sequence[{spelled(arguments[0])}]"
    if origin in (typing.Union, types.UnionType):
        return " | ".join(map(spelled, arguments))
    return {int: "int", float: "float", bool: "bool", str: "str", type(None): "None"}.get(annotation, "Any")


def stub(name: str, operator: Operator, cls: str, method: bool = False) -> str:
    declared = operator.declaration
    parameters = [f"{each}: {cls} | None = None" for each in declared.inputs]
    if method:
        parameters[:1] = ["self"]
    if declared.variadic:
        parameters.append(f"*{declared.variadic}: {cls}")
    for key, attribute in declared.attributes.items():
        shown = type(attribute.default) in (bool, int, str) and attribute.default is not REQUIRED
        parameters.append(f"{key}: {spelled(attribute.annotation)} = {repr(attribute.default) if shown else '...'}")
    if cls == "Symbol":
        parameters += ["name: str | None = None", "attr: dict[str, str] | None = None"]
        result = cls
    else:
        parameters += ["out: NDArray | Sequence[NDArray] | None = None", "name: str | None = None"]
        result = "Any" if callable(operator.outputs) else cls if len(operator.outputs) == 1 else f"list[{cls}]"
    summary = (operator.function.__doc__ or "").strip().split("\n\n")[0]
    text = f'def {name}({", ".join(parameters)}, **kwargs: Any) -> {result}:\n    """{" ".join(summary.split())}"""\n'
    return "".join(f"    {line}" for line in text.splitlines(True)) if method else text


def stubs() -> dict[Path, str]:
    files = {}
    for package, cls in PACKAGES.items():
        header = HEADER.format(package=package, cls=cls)
        files[SOURCE / package / "_stubs" / "__init__.pyi"] = header.splitlines(True)[0]
        for module in MODULES:
            functions = vars(importlib.import_module(f"mxnet.{package}.{module}"))
            members = {
                name: operator
                for name, operator in sorted(namespaces.members(module).items())
                if namespaces.is_generated(functions[name])
            }
            body = "".join(stub(name, operator, cls) for name, operator in members.items())
            files[SOURCE / package / "_stubs" / f"{module}.pyi"] = f"{header}__all__ = {list(members)}\n\n{body}"
        own = vars(getattr(importlib.import_module(f"mxnet.{package}"), cls))
        methods = [
            stub(name, op, cls, True) for name, op in sorted(dict(namespaces.methods()).items()) if name not in own
        ]
        files[SOURCE / package / "_methods.pyi"] = f"{header}class OperatorMethods:\n{''.join(methods)}"
    return {path: text.rstrip() + "\n" for path, text in files.items()}


if __name__ == "__main__":
    for path, text in stubs().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
