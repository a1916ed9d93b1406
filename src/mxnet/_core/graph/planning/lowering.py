"""Goes through a compiled graph, and gives each node a native step, a view, a place in a chain, or a step in Python."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning import convolutions
from mxnet._core.graph.planning.builder import Builder
from mxnet._core.graph.planning.chains import Chain, find_chains, formula_of_chain
from mxnet._core.graph.planning.facts import Facts
from mxnet._core.graph.planning.formulas import flattened
from mxnet._core.graph.planning.rules import RULES


def _run_alone(builder: Builder, chain: Chain) -> None:
    result = Value(chain.nodes[-1])
    shape, formula = builder.facts.shape(result), formula_of_chain(builder.facts, chain.nodes)
    operands = [builder.leaf(leaf, shape) for leaf in flattened(formula)[0]]
    keeps_pixels = any(view.pitch and view.strides[1] == 1 for view in operands)
    builder.loop(chain.nodes, formula, operands, builder.place(result, "any", "pixels" if keeps_pixels else "rows"))


class _Lowering:
    def __init__(self, builder: Builder) -> None:
        self.builder, facts = builder, builder.facts
        self.convolutions = {node for node in facts.nodes if convolutions.is_convolution(builder, node)}
        self.chains = find_chains(facts, self.convolutions.__contains__)
        self.prologues: dict[Node, Chain] = {}
        for root, chain in self.chains.items():
            readers = facts.readers[Value(root)]
            if chain.head is None and len(readers) == 1 and facts.is_read_only_by(Value(root), self.convolutions):
                (reader,) = readers
                if convolutions.is_pointwise(reader) and reader.inputs[0] == Value(root):
                    self.prologues[reader] = chain
        # These run later, as part of another node's step.
        self.deferred = {node for chain in self.chains.values() for node in (chain.head, *chain.nodes[:-1])}
        self.deferred.update(chain.nodes[-1] for chain in self.prologues.values())

    def convolve(self, node: Node, after: convolutions.Attached | None) -> None:
        before = self.prologues.get(node)
        if not convolutions.add_convolution(self.builder, node, before, after):
            assert before is not None
            _run_alone(self.builder, before)
            convolutions.add_convolution(self.builder, node, None, after)

    def add(self, node: Node) -> None:
        builder = self.builder
        if chain := self.chains.get(node):
            # A convolution's sums hold rounding already, so its epilogue need not divide exactly.
            after = chain.head and convolutions.attach(builder, chain, Value(chain.head), is_exact=False)
            if chain.head:
                self.convolve(chain.head, after or None)
            if not after:
                _run_alone(builder, chain)
        elif node in self.convolutions:
            self.convolve(node, None)
        elif builder.is_join(node):
            builder.join(node)
        elif not (node.op_name in RULES and builder.facts.is_native(node) and RULES[node.op_name](builder, node)):
            builder.in_python(node)


def lower(facts: Facts, live: Sequence[Node]) -> Builder | None:
    """``live`` are the variables that each call gives anew. None if an output has too many axes to be copied."""
    builder = Builder(facts, live)
    lowering = _Lowering(builder)
    for node in facts.nodes:
        if node not in lowering.deferred and not all(map(builder.is_weight, node.outputs)):
            lowering.add(node)
    for value in facts.graph.outputs:
        if value not in builder.results:
            if not builder.can_copy(facts.shape(value)):
                return None
            builder.copy(builder.view(value), builder.output(value), value.node)
    return builder
