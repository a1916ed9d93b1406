"""Code that a program does not reach on Python 3, or reaches only after asking whether it will work."""

from __future__ import annotations

import ast
import operator
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

MISSING_NAME = {"ImportError", "ModuleNotFoundError", "AttributeError", "NameError"}
_UNKNOWN: Any = object()
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_VALUES = {
    "version_info": tuple(sys.version_info),
    "sys.version_info": tuple(sys.version_info),
    "sys.version_info.major": sys.version_info.major,
    "sys.version_info.minor": sys.version_info.minor,
    "sys.version": sys.version,
    "sys.hexversion": sys.hexversion,
}
_ASKING = re.compile(r"hasattr|getattr|dir|find_spec|is_np_array|is_enabled|.*(_v|V)ersion(_tuple)?")
_VERSION = re.compile(
    r"sys\.version|(.*\.)?(__version__|version_info|_*(mx|mxnet|np|numpy|py|python)_?ver(sion)?"
    r"|_*(is_?)?py(thon)?_?[23]\w*)",
    re.I,
)


def dotted(node: ast.AST) -> str:
    """The text of ``node`` if it is a name or attributes of one, or else its last attributes after a dot."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _value(node: ast.AST | None, known: Mapping[str, Any]) -> Any:
    match node:
        case None:
            return None
        case ast.Constant():
            return node.value
        case ast.Name() | ast.Attribute():
            name = dotted(node)
            if version := re.fullmatch(r"(?:.*\.)?_*(?:is_?)?py(?:thon)?_?([23])k?_*", name, re.I):
                return known.get(name, version[1] == "3")
            return False if name.endswith("TYPE_CHECKING") else known.get(name, _VALUES.get(name, _UNKNOWN))
        case ast.BoolOp():
            decisive = isinstance(node.op, ast.Or)
            truths = [truth(each, known) for each in node.values]
            return decisive if decisive in truths else _UNKNOWN if None in truths else not decisive
        case ast.UnaryOp(op=ast.Not()):
            return _apply(operator.not_, known, node.operand)
        case ast.Compare(ops=[comparison], comparators=[right]):
            return _apply(_COMPARISONS[type(comparison)], known, node.left, right)
        case ast.Tuple():
            return _apply(lambda *items: items, known, *node.elts)
        case ast.Subscript():
            return _apply(operator.getitem, known, node.value, node.slice)
        case ast.Slice():
            return _apply(slice, known, node.lower, node.upper, node.step)
    return _UNKNOWN


def _apply(function: Callable[..., Any], known: Mapping[str, Any], *nodes: ast.AST | None) -> Any:
    values = [_value(node, known) for node in nodes]
    try:
        return _UNKNOWN if any(value is _UNKNOWN for value in values) else function(*values)
    except (TypeError, LookupError, ValueError):
        return _UNKNOWN


def truth(test: ast.AST, known: Mapping[str, Any]) -> bool | None:
    """Whether ``test`` holds on this Python, given the ``known`` values of names, or None if that is open."""
    value = _value(test, known)
    return None if value is _UNKNOWN else bool(value)


def asks(test: ast.AST, known: Mapping[str, Any]) -> bool:
    """Whether ``test`` asks for a version or a feature, itself or through one of the ``known`` names."""
    return any(dotted(node) in known or _is_version(node) or _is_question(node) for node in ast.walk(test))


def _is_version(node: ast.AST) -> bool:
    return bool(_VERSION.fullmatch(dotted(node)))


def _is_question(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and bool(_ASKING.fullmatch(dotted(node.func).rpartition(".")[2]))


def remember(name: str, value: ast.AST | None, known: dict[str, Any]) -> None:
    """Keep ``known`` up to date when ``name`` is assigned ``value``, as in ``OLD = sys.version_info < (3,)``."""
    is_test = isinstance(value, ast.Compare | ast.BoolOp | ast.UnaryOp)
    if value and ((is_test and asks(value, known)) or _is_question(value) or any(map(_is_version, ast.walk(value)))):
        known[name] = _value(value, known)
    else:
        known.pop(name, None)


def exception_names(*types: ast.AST | None) -> frozenset[str]:
    """The names of the exception classes in ``types``, each one as an ``except`` clause has it."""
    nodes = [each for node in types for each in (node.elts if isinstance(node, ast.Tuple) else [node])]
    return frozenset("BaseException" if node is None else dotted(node).rpartition(".")[2] for node in nodes)


def is_fallback(tried: list[ast.stmt], handler: ast.ExceptHandler) -> bool:
    """Whether ``handler`` is the way for other versions, where ``tried`` fails, and no answer to bad data."""
    handled = exception_names(handler.type)
    only_looks_up = not any(isinstance(each, ast.Call) for line in tried for each in ast.walk(line))
    # As in `try: chr(256)` with `except ValueError: chr = unichr`
    is_trial = isinstance(tried[-1], ast.Expr) and all(isinstance(line, ast.Assign) for line in handler.body)
    return is_trial or bool(handled & MISSING_NAME or (only_looks_up and handled & {"Exception", "BaseException"}))


def leaves(block: list[ast.stmt]) -> bool:
    """Whether the code after ``block`` is never reached from it."""
    return bool(block) and (isinstance(block[-1], ast.Return | ast.Continue | ast.Break) or gives_up(block))


def gives_up(block: list[ast.stmt]) -> bool:
    """Whether ``block`` ends by raising or by ending the program."""
    match block[-1]:
        case ast.Expr(value=ast.Call(func=function)):
            return dotted(function) in ("sys.exit", "exit", "quit", "os._exit")
    return isinstance(block[-1], ast.Raise)
