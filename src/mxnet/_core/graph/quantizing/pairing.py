"""Finds, for each layer of an int8 graph, the nodes of the float graph that it stands for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from mxnet._core.errors import MXNetError
from mxnet._core.graph.ir import Node, Value, nodes_of
from mxnet._core.graph.quantizing.conversion import ASYMMETRIC, DEQUANTIZE, QUANTIZE, REQUANTIZE
from mxnet._core.graph.quantizing.fusion import FUSED, is_idle, is_int8, members
from mxnet._core.graph.quantizing.selection import INT8_FORMS

_CONVERSIONS = (QUANTIZE, REQUANTIZE, DEQUANTIZE, "_contrib_quantize", ASYMMETRIC)
_FLOAT_FORMS = {int8: plain for plain, int8 in INT8_FORMS.items()}


class Pair(NamedTuple):
    node: Node  # in the int8 graph
    last: Node  # the requantize after it, or else itself
    originals: list[Node]  # in the float graph, in running order


def _key(operator: str, inputs: Sequence[Value | None]) -> Hashable:
    # Fusion may swap the terms of a sum.
    return operator, frozenset(inputs) if operator == "elemwise_add" else tuple(inputs)


class Pairing:
    """Nodes are paired by what they compute from which parameters, since automatic names change from trace to trace.

    Neither graph may have fused float nodes. ``renamed`` has the float graph's name for each input of the int8 graph.
    ``twins`` maps values of the int8 graph to the float ones that they approximate. Of float values that are
    computed alike it takes one, to which ``first`` maps them all.
    """

    def __init__(self, floats: Sequence[Value], int8: Sequence[Value], renamed: Mapping[str, str]) -> None:
        self._by_inputs: dict[Hashable, list[Node]] = defaultdict(list)
        variables: dict[str, Node] = {}
        first: dict[Value, Value] = {}
        for node in nodes_of(floats):
            if is_idle(node):
                first[Value(node)] = first[node.inputs[0]]
                continue
            if node.op is None:
                same = variables.setdefault(node.name, node)
            else:
                alike = self._by_inputs[_key(node.op_name, [first[value] for value in node.inputs])]
                alike.append(node)
                same = next(each for each in alike if each.text == node.text)
            first.update(zip(node.outputs, same.outputs, strict=True))
        self.first = first

        self.twins: dict[Value, Value] = {}
        pairs: dict[Node, Pair] = {}
        for node in nodes_of(int8):
            inputs = [self.twins.get(value) for value in node.inputs]
            if node.op is None:
                name = renamed.get(node.name, node.name)
                if found := variables.get(name) or variables.get(name.removesuffix("_quantize")):
                    self.twins[Value(node)] = Value(found)
            elif node.op_name in _CONVERSIONS or is_idle(node):
                if inputs[0] is not None:
                    self.twins[Value(node)] = inputs[0]
                if node.op_name == REQUANTIZE and (source := node.inputs[0].node) in pairs:
                    pairs[source] = pairs[source]._replace(last=node)
            elif is_int8(node):
                pairs[node] = Pair(node, node, self._originals(node, inputs))
                results = pairs[node].originals[-1].outputs
                self.twins.update(zip(node.outputs, map(first.__getitem__, results), strict=False))
            elif found := self._find(node, node.op_name, inputs):
                self.twins.update(zip(node.outputs, map(first.__getitem__, found.outputs), strict=False))
        self.pairs = list(pairs.values())

    def _find(self, node: Node, operator: str, inputs: Sequence[Value | None]) -> Node | None:
        def likeness(other: Node) -> tuple[int, bool]:
            agreeing = sum(node.text.get(key) == text for key, text in other.text.items())
            return 2 * agreeing - len(other.text), node.name.removeprefix("quantized_") == other.name

        return max(self._by_inputs.get(_key(operator, inputs), ()), key=likeness, default=None)

    def _originals(self, node: Node, inputs: Sequence[Value | None]) -> list[Node]:
        inner: dict[Value, Value | None] = {}
        if node.op_name in FUSED:
            wired = zip(node.attrs.subgraphs[0].variables, node.attrs.fusion.wires, strict=True)
            inner = {Value(variable): inputs[wire] for variable, wire in wired}
        originals = []
        for member in members(node):
            if member is node:  # its other inputs are ranges
                found = self._find(node, _FLOAT_FORMS.get(node.op_name, ""), [each for each in inputs if each])
            else:
                found = self._find(member, member.op_name, [inner[value] for value in member.inputs])
            if found is None:
                raise MXNetError(
                    f"the float model has no layer like {member.name!r}, on the same inputs and parameters. "
                    "Give the model that was quantized, with its parameters under the same names."
                )
            inner[Value(member)] = self.first[Value(found)]
            originals.append(found)
        return originals
