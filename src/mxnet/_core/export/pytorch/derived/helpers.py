"""The helper functions of one exported module, and the calls of them."""

from __future__ import annotations

import ast
import contextlib
import typing
from collections.abc import Iterable, Sequence

from torch import Tensor

from mxnet._core.devices import CPU
from mxnet._core.export.pytorch.derived.definitions import Definitions, unread_attributes
from mxnet._core.export.pytorch.derived.literals import NotDerivable, literal
from mxnet._core.export.pytorch.derived.naming import IMPORTS
from mxnet._core.export.pytorch.derived.pruning import pruned
from mxnet._core.export.pytorch.derived.snippets import Snippet, loaded
from mxnet._core.graph.ir import Node
from mxnet._core.registry.operators import OPERATORS, Operator

_REFUSED = {
    "mxnet._core.ops.custom": "it runs a Python class of the program's own",
    "mxnet._core.ops.python_step": "it runs a Python class of the program's own",
    "mxnet._core.ops.sparse.dgl": "it works on a sparse graph",
    "mxnet._core.ops.control_flow": "it runs a graph of its own",
    "mxnet._core.ops.quantized.fused_layers": "it is a fused layer inside a loop or a branch",
    "mxnet._core.ops.vision.image.resize": "OpenCV computes it",
    "mxnet._core.ops.optimizer": "it is an optimizer's update, which torch.optim makes instead",
}


class Helpers:
    """Collects the definitions that the calls need. None of them gets one of ``reserved_names``."""

    def __init__(self, reserved_names: Iterable[str] = ()) -> None:
        self._definitions = Definitions(reserved_names)
        self._used: set[str] = set()  # by the calls
        self._pruned: dict[str, Snippet] | None = None

    def call(self, node: Node, arguments: Sequence[str], training: str, device: str) -> str:
        """The expression that computes ``node``: a tensor, or a sequence if it has several outputs.

        ``arguments``, ``training`` and ``device`` are expressions. After ``NotDerivable``, nothing has changed.
        """
        operator = node.op
        assert operator is not None
        definitions = self._definitions.copy()
        name = _define(operator, definitions)
        defaults, unread = operator.function.__kwdefaults__ or {}, unread_attributes(operator.compute)
        keywords = {
            key: literal(value)
            for key, value in operator.keywords(node.attrs, False, CPU).items()
            if key not in ("training", "device") and not (key in defaults and repr(defaults[key]) == repr(value))
        }
        used = {name}.union(*(loaded(ast.parse(text)) for key, text in keywords.items() if key not in unread))
        if operator.declaration.takes_training:
            keywords["training"] = training
        if operator.declaration.takes_device:
            keywords["device"] = device
        if used - self._used:
            self._definitions, self._used, self._pruned = definitions, self._used | used, None
        given = [*arguments, *(f"{key}={text}" for key, text in keywords.items() if key not in unread)]
        return f"{name}({', '.join(given)})" + "[0]" * (len(node.output_names) == 1 and _gives_sequence(operator))

    @property
    def names(self) -> set[str]:
        """The names that the definitions and their imports take at module level."""
        return {*self._definitions.texts, *self._modules()}

    @property
    def imports(self) -> list[str]:
        """The import statements, with the standard library's first."""
        return [IMPORTS[name] for name in self._modules()]

    def code(self) -> str:
        """The definitions, each after those that it needs. It is empty if there are none."""
        return "\n\n".join(each.text for each in self._snippets().values())

    def _snippets(self) -> dict[str, Snippet]:
        if self._pruned is None:
            self._pruned = pruned(self._definitions.texts, self._used)
        return self._pruned

    def _modules(self) -> list[str]:
        used = self._used.union(*(each.names for each in self._snippets().values()))
        return [name for name in IMPORTS if name in used]


def _define(operator: Operator, definitions: Definitions) -> str:
    path = f"{operator.function.__module__}.{operator.function.__name__}."
    for prefix, reason in _REFUSED.items():
        if path.startswith(f"{prefix}."):
            raise NotDerivable(reason)
    return definitions.expression(operator.compute, operator.name)


def _gives_sequence(operator: Operator) -> bool:
    """Whether even a lone output comes in a sequence."""
    result = typing.get_type_hints(operator.function).get("return", Tensor)
    return typing.get_origin(result) in (list, tuple, Sequence)


def derivable_operators() -> list[str]:
    """The names of the public operators that ``Helpers.call`` takes, without their aliases."""
    definitions, names = Definitions(()), []
    for name, operator in OPERATORS.items():
        if name == operator.name and not operator.internal:
            trial = definitions.copy()
            with contextlib.suppress(NotDerivable):
                _define(operator, trial)
                definitions = trial
                names.append(name)
    return sorted(names)
