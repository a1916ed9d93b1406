"""What the exporters start from, and what they give back."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.rules import UNKNOWN, Shape


class ExportError(MXNetError):
    """A model could not be exported. The message names the layers or the file at fault, and nothing was written."""


class Weight(NamedTuple):
    name: str  # as `save_parameters` writes it, or the variable's name in a checkpoint
    tensor: Tensor  # on the CPU
    trainable: bool


class Call(NamedTuple):
    """One call of a Gluon block."""

    path: str  # as in `save_parameters`
    kind: str  # the block's class. It is empty for a node of a loaded graph, which counts as a layer.
    number: int  # tells the calls of one block apart


class Obstacle(NamedTuple):
    """A node that a format cannot express."""

    node: Node
    reason: str  # a clause, such as "it draws random numbers"


@dataclass
class Source:
    """A graph for prediction, without loss heads and before any pass. Every node's attributes are complete."""

    name: str  # the model's class, or a checkpoint's stem
    inputs: list[Node]  # variables, in the order of a call; their names differ from each other
    outputs: list[Value]
    nodes: list[Node]  # the operators, in running order
    weights: dict[Node, Weight]  # every other variable
    example: list[Tensor]  # one value for each input
    dynamic: dict[Node, dict[int, str]]  # the names of an input's axes that may have any size
    types: dict[Value, torch.dtype]
    # The example's shapes, and then those at other sizes of the dynamic axes: each name alone, and all together.
    # A size that depends on values is UNKNOWN in all but the first.
    probes: list[dict[Value, Shape]]
    keys: dict[Value, str]  # a name for each operator's result, which is the same in every build of the model
    calls: dict[Node, tuple[Call, ...]]  # the calls under the root that made a node, outermost first
    notes: list[str] = field(default_factory=list)  # sentences for the user

    def shape(self, value: Value) -> Shape:
        """UNKNOWN stands for each size that follows a dynamic axis, or the values."""
        found = zip(*(probe[value] for probe in self.probes), strict=True)
        return tuple(sizes[0] if len(set(sizes)) == 1 else UNKNOWN for sizes in found)

    def layer(self, node: Node) -> str:
        """The name that a report gives to the node's layer. It is empty for the model's own code."""
        return self.calls[node][-1].path if self.calls[node] else ""


class UnsupportedOperators(ExportError):
    """Lists every node that a format cannot express, each with its layer."""

    def __init__(self, source: Source, target: str, obstacles: Sequence[Obstacle]) -> None:
        layers: dict[tuple[str, str], dict[str, None]] = {}
        for node, reason in obstacles:
            layers.setdefault((node.op_name, reason), {})[source.layer(node) or f"{source.name} itself"] = None
        lines = [f"  {operator} in {', '.join(where)}: {reason}." for (operator, reason), where in layers.items()]
        advice = "Write these layers with other operators, or cut the graph before them."
        super().__init__("\n".join([f"{source.name} cannot be exported to {target}, because of", *lines, advice]))


class Exported(Protocol):
    """An exported file or folder, ready to run on the CPU."""

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The outputs, computed just as in a user's program."""

    def keys(self) -> Collection[str]:
        """Those of ``Source.keys`` whose values can be shown."""

    def watch(
        self, inputs: Sequence[np.ndarray], keys: Collection[str]
    ) -> tuple[list[np.ndarray], Mapping[str, np.ndarray]]:
        """The outputs, and the values of ``keys`` in that same run, in the source's layout and types."""
