"""Programs: functions in ``programs/`` that run on both MXNet 1.9.1 and Regluon, and must return the same."""

from __future__ import annotations

import ast
import contextlib
import functools
import hashlib
import importlib
import inspect
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.oracle.recording import Raised, plain


def program(function=None, *, tol=None, settings=None, cases=None):
    """Give a program a tolerance, Regluon settings, or ``cases``: strings or numbers, each passed to one run."""
    if function is None:
        return functools.partial(program, tol=tol, settings=settings, cases=cases)
    function.options = {"tol": tol, "settings": settings or {}, "cases": cases}
    return function


def raised(function, *args, **kwargs):
    """The type of the exception that a call raises, or None. MXNet computes lazily, so this waits for the result."""
    import mxnet as mx

    try:
        result = function(*args, **kwargs)
        for item in result if isinstance(result, list | tuple) else [result]:
            if isinstance(item, mx.nd.NDArray):
                item.wait_to_read()
    except Exception as error:
        with contextlib.suppress(Exception):
            mx.nd.waitall()  # MXNet would raise the same error again at the next wait
        return Raised.of(error)
    return None


@contextlib.contextmanager
def fresh_names():
    """Automatic names count from zero inside the block."""
    import mxnet as mx

    with mx.name.NameManager():
        yield


@dataclass
class ProgramCase:
    topic: str
    name: str
    call: Callable
    stamp: list
    tol: object
    settings: dict
    needs_oracle = True

    def run(self):
        random.seed(0)
        np.random.seed(0)
        with fresh_names():
            result = self.call()
        if result is None:
            raise ValueError(f"{self.name} returns nothing to compare. Start a helper's name with an underscore.")
        return plain(result)

    record = run


def _words(node):
    """The meaning of a piece of source, whatever its layout, its docstrings and the version of Python."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.AST):
        yield type(node).__name__
        node = [value for _, value in ast.iter_fields(node)]
    if isinstance(node, list):
        for item in node:
            yield from _words(item)
    elif node is not None and node != "":
        yield repr(node)


def _digest(name, module):
    """A digest of a function, and of the statements of its module that it depends on."""
    definitions = {}
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            definitions[statement.name] = statement
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    definitions[node.id] = statement
    function = definitions.pop(name)
    used = [function.args, *function.body]
    for statement in used:
        names = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
        used.extend(definitions.pop(other) for other in names if other in definitions)
    return hashlib.sha256(" ".join(_words(used)).encode()).hexdigest()[:12]


def topics(folder):
    return sorted(f"{folder}/{path.stem}" for path in (Path(__file__).parent / folder).glob("[!_]*.py"))


@functools.cache
def cases(topic):
    module = importlib.import_module(f"tests.oracle.{topic.replace('/', '.')}")
    source = ast.parse(inspect.getsource(module))
    found = []
    for node in source.body:
        if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
            continue
        function, stamp = getattr(module, node.name), [_digest(node.name, source)]
        options = (function if hasattr(function, "options") else program(function)).options
        calls = {node.name: function}
        if options["cases"] is not None:
            calls = {f"{node.name}({case})": functools.partial(function, case) for case in options["cases"]}
        found += [
            ProgramCase(topic, name, call, stamp, options["tol"], options["settings"]) for name, call in calls.items()
        ]
    return found
