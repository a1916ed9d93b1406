"""Gathers a convolution or a dense layer and what follows it into one ``_sg_mkldnn_*`` node."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from mxnet._core.graph.ir import Node, Value, nodes_of, running_order
from mxnet._core.graph.subgraph import Subgraph
from mxnet._core.registry.operators import OPERATORS

CONVOLUTION, DENSE = "_sg_mkldnn_conv", "_sg_mkldnn_fully_connected"
FUSED = (CONVOLUTION, DENSE)


class Chain(NamedTuple):
    """Nodes that become one. Each but the last is read by the next alone."""

    name: str  # MXNet's, which users' lists of exclusions hold
    nodes: list[Node]
    flags: list[str]


def make_node(operator: str, name: str, text: Mapping[str, str], inputs: Sequence[Value], like: Node) -> Node:
    """A node in the layer of ``like``. A fused one gets its subgraph too."""
    op = OPERATORS[operator]
    attrs = op.parse({**text, "subgraphs": list(like.attrs.subgraphs)}) if operator in FUSED else None
    return Node(op, name, text, inputs, like.layer, attrs)


def rebuilt(outputs: Sequence[Value], rule: Callable[[Node, list[Value]], Sequence[Value] | None]) -> list[Value]:
    """A copy of the graph. ``rule`` gets each node and its inputs' copies, and may give values for its outputs."""
    copies: dict[Value, Value] = {}
    for node in running_order(outputs):
        inputs = [copies[value] for value in node.inputs]
        values = rule(node, inputs) or Node(node.op, node.name, node.text, inputs, node.layer, node.attrs).outputs
        copies.update(zip(node.outputs, values, strict=False))
    return [copies[value] for value in outputs]


def readers_of(outputs: Sequence[Value]) -> dict[Value, list[Node | None]]:
    """The nodes that read each value, once for each use. None stands for the graph's caller."""
    readers: dict[Value, list[Node | None]] = defaultdict(list)
    for node in nodes_of(outputs):
        for value in node.inputs:
            readers[value].append(node)
    for value in outputs:
        readers[value].append(None)
    return readers


def members(node: Node) -> list[Node]:
    """The operators inside a fused node, in order, or else the node itself."""
    return [each for each in node.attrs.subgraphs[0].nodes if each.op] if node.op_name in FUSED else [node]


def is_channels_first(node: Node) -> bool:
    return node.attrs.layout in (None, "NCW", "NCHW", "NCDHW")


def is_fusable_convolution(node: Node) -> bool:
    """MXNet could not run the others in int8."""
    return len(node.attrs.kernel) > 1 and is_channels_first(node)


def is_idle(node: Node) -> bool:
    """Whether it passes its input on in prediction."""
    return node.op_name == "Dropout" and node.attrs.mode == "training"


def is_plain_batch_norm(node: Node) -> bool:
    return node.op_name == "BatchNorm" and node.attrs.axis == 1 and not node.attrs.output_mean_var


def _is_rectifier(node: Node) -> bool:
    kinds = {"Activation": ("relu",), "LeakyReLU": ("leaky", "gelu")}
    return node.op_name in kinds and node.attrs.act_type in kinds[node.op_name]


def _is_activation(node: Node) -> bool:
    return _is_rectifier(node) or (node.op_name == "clip" and node.attrs.a_min == 0)


def _follows_dense(node: Node) -> bool:
    is_elu = node.op_name == "LeakyReLU" and node.attrs.act_type == "elu"
    return _is_activation(node) or is_elu or node.op_name == "abs"


def find_chains(outputs: Sequence[Value]) -> list[Chain]:
    """What MXNet's backend ``MKLDNN_QUANTIZE`` fuses, under the names that it gives."""
    nodes, readers = nodes_of(outputs), readers_of(outputs)
    taken_names = {node.name.removeprefix("quantized_") for node in nodes}
    taken: set[Node] = set()
    numbers = {"Convolution": itertools.count(), "FullyConnected": itertools.count()}

    def extend(chain: list[Node], fits: Callable[[Node], bool]) -> bool:
        last = Value(chain[-1])
        reader = readers[last][0] if len(readers[last]) == 1 else None
        if reader is None or reader in taken or not fits(reader):
            return False
        if reader.inputs[0] != last and reader.op_name != "elemwise_add":
            return False
        chain.append(reader)
        taken.add(reader)
        return True

    found = []
    for node in nodes:
        chain = [node]
        if node.op_name == "Convolution" and is_fusable_convolution(node):
            norm = extend(chain, is_plain_batch_norm)
            adds = extend(chain, lambda each: each.op_name == "elemwise_add")
            acts = extend(chain, _is_rectifier if adds else _is_activation)
            stem = "sg_mkldnn_conv" + "_bn" * norm + "_add" * adds + "_act" * acts
            flags = ["with_bn"] * norm + ["with_sum"] * adds + ["with_postsum_act" if adds else "with_act"] * acts
        elif node.op_name == "FullyConnected":
            acts = extend(chain, _follows_dense)
            stem, flags = "sg_mkldnn_fully_connected" + "_eltwise" * acts, ["with_eltwise"] * acts
        else:
            continue
        while (name := f"{stem}_{next(numbers[node.op_name])}") in taken_names:
            pass
        found.append(Chain(name, chain, flags))
    return found


def _fused_node(chain: Chain, copies: Mapping[Value, Value]) -> Node:
    outer: list[Value] = []
    repeats = Counter[str]()
    result: list[Value] = []
    for previous, node in zip([None, *chain.nodes], chain.nodes, strict=False):
        operands = list(result)  # first even in a sum, so that the addend is the last input
        for value in node.inputs:
            if value.node is not previous:
                operands.append(Value(Node(None, f"{value.name}{repeats[value.name]}", {})))
                repeats[value.name] += 1
                outer.append(copies[value])
        result = [Value(Node(node.op, node.name, node.text, operands, node.layer, node.attrs))]
    head = chain.nodes[0]
    op = OPERATORS[CONVOLUTION if head.op_name == "Convolution" else DENSE]
    text = dict.fromkeys(chain.flags, "true")
    return Node(op, chain.name, text, outer, head.layer, op.parse({**text, "subgraphs": [Subgraph(result)]}))


def fused(outputs: Sequence[Value]) -> list[Value]:
    """A copy of the graph with a float node for each chain."""
    ends = {chain.nodes[-1]: chain for chain in find_chains(outputs)}
    copies: dict[Value, Value] = {}

    def rule(node: Node, inputs: list[Value]) -> list[Value] | None:
        copies.update(zip(node.inputs, inputs, strict=True))
        return _fused_node(ends[node], copies).outputs if node in ends else None

    return rebuilt(outputs, rule)


def is_int8(node: Node) -> bool:
    """Whether it is the int8 form of a float node."""
    return node.op_name.startswith("_contrib_quantized_") or (node.op_name in FUSED and node.attrs.quantized)
