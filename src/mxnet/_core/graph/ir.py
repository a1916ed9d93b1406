"""The graph IR, which tracing, ``mx.sym`` and ``-symbol.json`` all produce."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from mxnet._core.errors import MXNetError
from mxnet._core.layers import Layer
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.checks import located
from mxnet._core.registry.operators import Operator

next_serial = itertools.count().__next__


class Node:
    """An operator applied to earlier values or, without an operator, a variable."""

    __slots__ = ("attrs", "covers", "inputs", "layer", "name", "op", "output_names", "serial", "text")

    def __init__(
        self,
        op: Operator | None,
        name: str,
        text: Mapping[str, str],
        inputs: Sequence[Value] = (),
        layer: Layer | None = None,
        attrs: Attrs | None = None,
    ) -> None:
        self.op, self.name, self.inputs, self.layer = op, name, list(inputs), layer
        self.text = dict(text)  # the attributes as files hold them, the user's own included
        self.serial = next_serial()  # nodes run in the order in which they were made, as they would eagerly
        self.covers: tuple[Node, ...] = ()  # in a compiled graph, the original nodes whose work it does
        try:
            self.attrs = attrs or (op.parse(text) if op else Attrs())
            self.output_names = op.output_names(self.attrs) if op else ("",)
        except MXNetError as error:
            raise self.failure(error) from None

    def __repr__(self) -> str:
        return f"<{self.op_name} {self.name!r}>"

    @property
    def op_name(self) -> str:
        return self.op.name if self.op else "null"

    @property
    def outputs(self) -> list[Value]:
        return [Value(self, index) for index in range(len(self.output_names))]

    @property
    def input_names(self) -> Sequence[str]:
        return self.op.input_names(self.attrs, len(self.inputs)) if self.op else ()

    @property
    def states(self) -> Sequence[int]:
        """The positions of the inputs that are auxiliary states."""
        if self.op is None or not self.op.aux:
            return ()
        names = self.op.aux_names(self.attrs)
        return [position for position, name in enumerate(self.input_names) if name in names]

    @property
    def mutated(self) -> Sequence[int]:
        return self.op.mutated(self.attrs) if self.op else ()

    def failure(self, error: Exception, inputs: Sequence[str] = ()) -> MXNetError:
        return located(error, self.op_name, self.layer, self.name, inputs)

    def initialize_inputs(self) -> None:
        """Give the variables among the inputs the initializers that the operator asks for, unless they have one."""
        assert self.op is not None
        wanted = self.op.input_init(self.attrs) if callable(self.op.input_init) else self.op.input_init
        for name, value in zip(self.input_names, self.inputs, strict=False):
            if name in wanted and value.node.op is None:
                value.node.text.setdefault("__init__", wanted[name])

    def check_arity(self) -> None:
        names = self.input_names
        if len(names) != len(self.inputs):
            raise self.failure(
                MXNetError(f"expected {len(names)} inputs ({', '.join(names)}), got {len(self.inputs)}.")
            )


class Value(NamedTuple):
    """One output of a node."""

    node: Node
    slot: int = 0

    @property
    def name(self) -> str:
        node = self.node
        return f"{node.name}_{node.output_names[self.slot]}" if node.op else node.name


def post_order(roots: Iterable[Node], within: Callable[[Node], bool] = bool) -> list[Node]:
    """Each node that the roots depend on, after its inputs. This is the order of MXNet's lists of names.

    The walk stops at nodes that are not ``within``.
    """
    order: list[Node] = []
    seen: set[Node] = set()
    for root in roots:
        if root in seen or not within(root):
            continue
        seen.add(root)
        stack = [(root, iter(root.inputs))]  # no recursion: graphs can be deeper than Python's stack
        while stack:
            node, pending = stack[-1]
            for value in pending:
                if value.node not in seen and within(value.node):
                    seen.add(value.node)
                    stack.append((value.node, iter(value.node.inputs)))
                    break
            else:
                order.append(node)
                stack.pop()
    return order


def nodes_of(outputs: Iterable[Value]) -> list[Node]:
    return post_order(value.node for value in outputs)


def running_order(outputs: Iterable[Value]) -> list[Node]:
    return post_order(sorted(nodes_of(outputs), key=lambda node: node.serial))


def auxiliary_states(nodes: Iterable[Node]) -> set[Node]:
    """The variables that some operator keeps its state in."""
    inputs = (node.inputs[position].node for node in nodes for position in node.states)
    return {node for node in inputs if node.op is None}


def copy_nodes(outputs: Sequence[Value], substitutes: Mapping[Node, Value] | None = None) -> dict[Value, Value]:
    """Copy the graph, with other values in place of some variables. Maps each value to its copy."""
    copies: dict[Value, Value] = {}
    for node in running_order(outputs):
        if substitutes and node in substitutes:
            copies[Value(node)] = substitutes[node]
        else:
            inputs = [copies[value] for value in node.inputs]
            copy = Node(node.op, node.name, node.text, inputs, node.layer, node.attrs)
            copies.update(zip(node.outputs, copy.outputs, strict=True))
    return copies
