"""Finds the nodes that a user's lists of exclusions mean."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mxnet._core.errors import warn
from mxnet._core.graph.ir import Node, Value, nodes_of
from mxnet._core.graph.quantizing.fusion import find_chains, members
from mxnet._core.registry.operators import OPERATORS


def _texts(argument: str, given: Any) -> list[str]:
    if given is None:
        return []
    if not isinstance(given, list | tuple | set | frozenset) or not all(isinstance(each, str) for each in given):
        raise ValueError(f"{argument} must be a list of strings, but got {given!r:.80}.")
    return list(given)


def _names(node: Node) -> Iterator[str]:
    """Everything that a user may call a node: after itself, its output, its layer, or a block around that."""
    for each in (node, *members(node)):
        yield from (each.name, f"quantized_{each.name}", Value(each).name)
        if each.layer:
            parts = each.layer.path.split(".")
            yield from (each.layer.name, *(".".join(parts[: end + 1]) for end in range(len(parts))))


def _warn_of_unknown(what: str, unknown: Sequence[str], known: Collection[str]) -> None:
    def described(name: str) -> str:
        close = difflib.get_close_matches(name, known, 1)
        return f"{name!r} (did you mean {close[0]!r}?)" if close else repr(name)

    if unknown:
        warn(f"Nothing is excluded by the {what} {', '.join(map(described, unknown))}: the model has no such {what}.")


class Exclusions(NamedTuple):
    names: list[str]
    patterns: list[str]
    operators: list[str]

    @staticmethod
    def of_block(layers: Any, patterns: Any, operators: Any) -> Exclusions:
        return Exclusions(
            _texts("exclude_layers", layers),
            _texts("exclude_layers_match", patterns),
            [*_texts("exclude_operators", operators), "RNN"],  # MXNet cannot run an int8 LSTM in a block
        )

    @staticmethod
    def of_symbol(names: Any, operators: Any) -> Exclusions:
        return Exclusions(_texts("excluded_sym_names", names), [], _texts("excluded_op_names", operators))

    def find(self, outputs: Sequence[Value], dropped: Iterable[Node]) -> set[Node]:
        """The nodes that stay in float. A fused node does if any of its members is named.

        The ``dropped`` nodes are no longer in the graph, but may be named.
        """
        nodes = [node for node in (*nodes_of(outputs), *dropped) if node.op]
        names = {node: set(_names(node)) - {""} for node in nodes}
        for chain in find_chains(outputs):
            for node in chain.nodes:
                names[node].add(chain.name)
        known = set[str]().union(*names.values())
        _warn_of_unknown("layer", [name for name in self.names if name not in known], known)
        found = {node for node in nodes if not names[node].isdisjoint(self.names)}

        # The fused names are left out unless they are meant, or "conv" and "act" would match nearly everything.
        matches = {
            pattern: [
                node
                for node in nodes
                if any(pattern in each.name for each in ([node] if "sg_mkldnn" in pattern else members(node)))
            ]
            for pattern in self.patterns
        }
        if idle := [pattern for pattern, matched in matches.items() if not matched]:
            warn(f"Nothing is excluded by the pattern {', '.join(map(repr, idle))}: no layer's name contains it.")

        _warn_of_unknown("operator", [name for name in self.operators if name not in OPERATORS], OPERATORS)
        operators = {OPERATORS[name].name for name in self.operators if name in OPERATORS}
        # Only a fused node's first operator counts: to exclude sums is not to exclude the convolutions before them.
        found.update(node for node in nodes if operators & {node.op_name, members(node)[0].op_name})
        return found.union(*matches.values())
