"""Puts the casts of mixed precision into graphs: while one is built, or into a finished one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

import torch

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.graph.inference import infer_types
from mxnet._core.graph.ir import Node, Value, next_serial, running_order
from mxnet._core.graph.missing import require_built
from mxnet._core.registry.mixed_precision import MIXED, Policy
from mxnet._core.registry.operators import OPERATORS
from mxnet._core.registry.rules import Types


def _cast(value: Value, dtype: torch.dtype, name: str, reader: Node) -> Value:
    return Value(Node(OPERATORS["amp_cast"], name, {"dtype": dtypes.NAMES[dtype]}, [value], reader.layer))


def cast_inputs(node: Node, policy: Policy, new_name: Callable[[str], str]) -> None:
    """Put casts before a new node. Types are not known yet, so some will turn out to do nothing."""
    assert node.op is not None
    demand = policy.demand(node.op, node.attrs, len(node.inputs))
    if demand is None:
        return
    values = [node.inputs[index] for index in demand.positions]
    if demand.dtype is None:
        text = {"num_outputs": str(len(values))}
        values = Node(OPERATORS["amp_multicast"], new_name("amp_multicast"), text, values, node.layer).outputs
    else:
        values = [_cast(value, demand.dtype, new_name("amp_cast"), node) for value in values]
    for index, value in zip(demand.positions, values, strict=True):
        node.inputs[index] = value
    node.serial = next_serial()


def converted(
    outputs: Sequence[Value],
    policy: Policy,
    excluded: Collection[str],
    given: Mapping[str, torch.dtype],
    parameters: Collection[str],
) -> list[Value]:
    """A copy of the graph with the casts that it needs, and outputs of the types that it had.

    Nodes named in ``excluded`` compute as they did. ``given`` are types of variables. Those, and the ones named
    in ``parameters``, declare their type. For the latter it is the 16-bit one if they are only ever read in that.
    """
    nodes = running_order(outputs)
    require_built(nodes)
    conversion = _Conversion(_assumed_types(nodes, given))
    for node in nodes:
        conversion.add(node, None if node.name in excluded else policy)
    heads = [conversion.as_type(value, conversion.before.get(value), value.node) for value in outputs]
    conversion.declare_types(heads, {*given, *parameters}, parameters)
    return heads


def _assumed_types(nodes: Sequence[Node], given: Mapping[str, torch.dtype]) -> dict[Value, torch.dtype]:
    """The graph's types, with float32 for the variables that nothing settles."""
    variables = [node for node in nodes if node.op is None]
    found = infer_types(nodes, {node: given.get(node.name) for node in variables})
    return infer_types(nodes, {node: found.get(Value(node), torch.float32) for node in variables})


class _Conversion:
    def __init__(self, before: Mapping[Value, torch.dtype]) -> None:
        self.before = before
        self.copies: dict[Value, Value] = {}
        self.types: dict[Value, torch.dtype | None] = {}  # of the copies
        self.casts: dict[tuple[Value, torch.dtype], Value] = {}

    def as_type(self, value: Value, dtype: torch.dtype | None, reader: Node) -> Value:
        copy = self.copies[value]
        if dtype is None or self.types[copy] is dtype or self.types[copy] not in MIXED:
            return copy
        if (copy, dtype) not in self.casts:
            cast = self.casts[copy, dtype] = _cast(copy, dtype, f"{value.name}_amp_cast_{dtypes.NAMES[dtype]}", reader)
            self.types[cast] = dtype
        return self.casts[copy, dtype]

    def add(self, node: Node, policy: Policy | None) -> None:
        wanted = [self.before.get(value) for value in node.inputs]
        results = [self.before.get(value) for value in node.outputs]
        if node.op is not None and policy is not None:
            mixed = [self.types[self.copies[value]] for value in node.inputs]
            if demand := policy.demand(node.op, node.attrs, len(mixed)):
                for index, dtype in demand.changes(mixed).items():
                    mixed[index] = dtype
            if mixed != wanted and (found := _output_types(node, mixed)):
                wanted, results = mixed, found
        inputs = [self.as_type(value, dtype, node) for value, dtype in zip(node.inputs, wanted, strict=True)]
        copy = Node(node.op, node.name, node.text, inputs, node.layer, node.attrs)
        self.copies.update(zip(node.outputs, copy.outputs, strict=True))
        self.types.update(zip(copy.outputs, results, strict=True))

    def declare_types(self, heads: Sequence[Value], names: Collection[str], narrowed: Collection[str]) -> None:
        nodes = running_order(heads)
        readers: dict[Value, set[Node | None]] = {head: {None} for head in heads}
        for node in nodes:
            for value in node.inputs:
                readers.setdefault(value, set()).add(node)
        bypassed = {}
        for variable in (Value(node) for node in nodes if node.op is None and node.name in names):
            dtype = self.types[variable]
            for narrow in dtypes.HALF if variable.node.name in narrowed else ():
                if (cast := self.casts.get((variable, narrow))) and readers[variable] == {cast.node}:
                    bypassed[cast], dtype = variable, narrow
            assert dtype is not None
            variable.node.text["__dtype__"] = str(dtypes.CODES[dtype])
        for node in nodes:
            node.inputs = [bypassed.get(value, value) for value in node.inputs]


def _output_types(node: Node, inputs: Sequence[torch.dtype | None]) -> list[torch.dtype | None] | None:
    """What the node gives for these types, or None if it does not take them."""
    assert node.op is not None
    types = Types(node.input_names, list(inputs), [None] * len(node.outputs))
    try:
        node.op.dtype(types, node.attrs)
    except MXNetError:
        return None
    return None if None in types.outputs else types.outputs
