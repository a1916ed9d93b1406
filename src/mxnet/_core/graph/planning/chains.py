"""Gathers element-wise nodes into chains, and ties chains to the convolutions before or after them."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning.facts import Facts
from mxnet._core.graph.planning.formulas import Formula, Leaf, Term, flattened, formula_of
from mxnet._core.kernels import native


@dataclass(eq=False)
class Chain:
    nodes: list[Node]  # in running order. Only the last one's result is stored.
    head: Node | None = None  # the convolution whose epilogue it is


def _leaf(facts: Facts, value: Value) -> Leaf:
    return Leaf(value, facts.shape(value))


def _is_elementwise(facts: Facts, node: Node) -> bool:
    if not node.inputs or len(node.output_names) != 1 or not facts.is_native(node):
        return False
    formula = formula_of(node, lambda value: _leaf(facts, value), facts.shape)
    return formula is not None and _fits(formula) and len(facts.shape(Value(node))) <= native.module.CHAIN_LIMITS[2]


def _fits(formula: Formula) -> bool:
    leaves, steps = flattened(formula)
    return len(steps) <= native.module.CHAIN_LIMITS[0] and len(leaves) <= native.module.CHAIN_LIMITS[1]


def formula_of_chain(facts: Facts, nodes: Sequence[Node], is_exact: bool = True) -> Formula:
    terms: dict[Value, Term] = {}
    for node in nodes:
        formula = formula_of(node, lambda value: terms.get(value) or _leaf(facts, value), facts.shape, is_exact)
        assert formula is not None
        terms[Value(node)] = last = formula
    return last


def find_chains(facts: Facts, takes_epilogue: Callable[[Node], bool]) -> dict[Node, Chain]:
    """By the last node of each."""
    order = {node: position for position, node in enumerate(facts.nodes)}
    free = {node for node in facts.nodes if _is_elementwise(facts, node)}
    chains = {}
    for root in reversed(facts.nodes):
        if root not in free:
            continue
        chain = chains[root] = Chain([root])
        # Latest first, so that all of a node's readers have had their turn.
        pending = [-order[value.node] for value in root.inputs if value.node in order]
        heapq.heapify(pending)
        while pending:
            node = facts.nodes[-heapq.heappop(pending)]
            value = Value(node)
            if node in chain.nodes or not facts.is_read_only_by(value, chain.nodes):
                continue
            if not facts.is_native(node) or facts.shape(value) != facts.shape(Value(root)):
                continue
            if node in free and _fits(formula_of_chain(facts, [node, *chain.nodes])):
                chain.nodes.insert(0, node)
                for each in node.inputs:
                    if each.node in order:
                        heapq.heappush(pending, -order[each.node])
            elif chain.head is None and takes_epilogue(node):
                chain.head = node
        free.difference_update(chain.nodes)
    return chains
