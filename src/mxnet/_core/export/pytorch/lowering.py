"""Turns each node into a statement, by its rule or else by a helper derived from the operator."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import torch

from mxnet._core.export.pytorch.derived import Helpers, NotDerivable
from mxnet._core.export.pytorch.names import identifier
from mxnet._core.export.pytorch.rules.site import RULES, Operand, Site
from mxnet._core.export.pytorch.statements import Local, Marks, Statement
from mxnet._core.export.source import Obstacle, Source, UnsupportedOperators
from mxnet._core.graph.inference import infer_shapes, infer_types
from mxnet._core.graph.ir import Node, Value, running_order

if TYPE_CHECKING:
    from mxnet._core.graph.subgraph import Subgraph

# Each makes a new tensor, and does not read it again for its gradient.
_SPARE_RESULT = {
    "Convolution",
    "Deconvolution",
    "FullyConnected",
    "BatchNorm",
    "_contrib_SyncBatchNorm",
    "elemwise_add",
}
_RESULT_NAMES = {
    **dict.fromkeys(("add", "plus", "add_n", "sum"), "total"),
    **dict.fromkeys(("sub", "minus", "rminus", "subtract"), "difference"),
    **dict.fromkeys(("mul", "multiply", "dot", "batch_dot", "matmul"), "product"),
    **dict.fromkeys(("div", "rdiv", "true_divide"), "ratio"),
    **dict.fromkeys(("slice", "slice_axis", "slice_like", "slicechannel", "split", "split_v2"), "part"),
    **dict.fromkeys(("equal", "not_equal", "greater", "greater_equal", "lesser", "lesser_equal"), "mask"),
    **dict.fromkeys(("concat", "concatenate", "stack"), "joined"),
    **dict.fromkeys(("reshape", "reshape_like", "expand_dims", "squeeze", "flatten"), "reshaped"),
    **dict.fromkeys(("transpose", "swapaxis"), "transposed"),
    **dict.fromkeys(("to", "axis", "like"), "expanded"),
    **dict.fromkeys(("activation", "leakyrelu"), "activated"),
    "fullyconnected": "linear",
    "max": "largest",
    "min": "smallest",
    "abs": "magnitude",
    "round": "rounded",
}


def result_name(node: Node) -> str:
    """A word for the variable that holds the node's result."""
    word = node.op_name.lower().lstrip("_").removesuffix("_scalar")
    for prefix in ("contrib_", "npi_", "npx_", "np_", "elemwise_", "broadcast_"):
        word = word.removeprefix(prefix)
    return _RESULT_NAMES.get(word) or identifier(word, "result")


class Lowering:
    """``modules`` are the nodes that the user made blocks of their own."""

    def __init__(self, source: Source, modules: Collection[Node], helpers: Helpers) -> None:
        self.source, self.modules, self.helpers, self.marks = source, modules, helpers, Marks()
        self.shapes, self.types = dict(source.probes[0]), dict(source.types)
        variables = [Value(node) for node in (*source.inputs, *source.weights)]
        self.code = {value: self.marks.of(value) for value in variables}
        floats = [self.types[each] for each in variables if self.types[each].is_floating_point]
        self.float_type = floats[0] if floats else torch.float32
        self.readers = defaultdict[Value, list[Node]](list)
        self._note_readers(source.nodes)
        self.in_place = self._find_in_place()
        self._obstacles: list[Obstacle] = []
        self._outer: Node  # the node at hand, or the loop or branch that it is in

    def _note_readers(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            for value in node.inputs:
                self.readers[value].append(node)

    def _find_in_place(self) -> set[Node]:
        """The activations that may overwrite their input. A module does so in all of its calls, or in none."""
        groups = defaultdict[object, list[Node]](list)
        for node in self.source.nodes:
            if node.op_name == "Activation":
                groups[self.source.layer(node) if node in self.modules else node].append(node)

        def is_spare(value: Value) -> bool:
            is_private = len(self.readers[value]) == 1 and value not in self.source.outputs
            return is_private and value.node.op_name in _SPARE_RESULT and len(value.node.outputs) == 1

        return {node for group in groups.values() if all(is_spare(each.inputs[0]) for each in group) for node in group}

    def statements(self) -> list[Statement]:
        """Those that the outputs need. A recurrent layer, for one, does without the nodes that join its weights."""
        found = []
        for node in self.source.nodes:
            self._outer = node
            found += self._lower(node, [self.marks.of(each) for each in node.outputs])
        if self._obstacles:
            raise UnsupportedOperators(self.source, "PyTorch", self._obstacles)
        return self._needed(found, self.source.outputs)

    def _needed(self, statements: Sequence[Statement], outputs: Sequence[Value]) -> list[Statement]:
        needed, kept = set(self.marks.within(*(self.code[each] for each in outputs))), []
        for statement in reversed(statements):
            if not needed.isdisjoint(self.marks.within(statement.target)):
                needed.update(statement.reads(self.marks))
                kept.append(statement)
        return kept[::-1]

    def _lower(self, node: Node, results: Sequence[str]) -> list[Statement]:
        site, code = Site(self, node), None
        is_known = all(each in self.shapes and each in self.types for each in (*node.inputs, *node.outputs))
        if node.op_name in RULES and is_known:
            code = RULES[node.op_name](site)
        if code is None:
            site = Site(self, node)
            try:
                code = self.helpers.call(node, site.inputs, "self.training", f"{site.like()}.device")
            except NotDerivable as error:
                inside = "" if node is self._outer else f"it holds {node.op_name}, and "
                self._obstacles.append(Obstacle(self._outer, f"{inside}{error}"))
                code = "None"
        if code in site.inputs:  # the node does nothing, so it needs no line
            self.code[Value(node)] = code
            return []
        self.code.update(zip(node.outputs, results, strict=True))
        return [Statement(node, node.outputs, site.target.format(*results), code, site.preamble, site.notes)]

    def inline(self, site: Site, subgraph: Subgraph, operands: Sequence[Operand]) -> tuple[list[str], list[str]]:
        """The lines that compute a subgraph of ``site``, and the code for its outputs."""
        bound = dict(zip(subgraph.variables, operands, strict=True))
        self.code.update({Value(node): each.code for node, each in bound.items()})
        self.shapes.update(infer_shapes(subgraph.nodes, {node: each.shape for node, each in bound.items()}))
        self.types.update(infer_types(subgraph.nodes, {node: each.dtype for node, each in bound.items()}))
        nodes = [node for node in running_order(subgraph.outputs) if node.op]
        self._note_readers(nodes)
        found, lines = [], []
        for node in nodes:
            found += self._lower(node, [self.marks.of(Local(result_name(node))) for _ in node.outputs])
        for statement in self._needed(found, subgraph.outputs):
            lines += [*statement.preamble, f"{statement.target} = {statement.code}"]
            site.notes += statement.notes
        return lines, [self.code[each] for each in subgraph.outputs]
