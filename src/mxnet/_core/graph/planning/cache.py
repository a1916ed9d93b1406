"""A graph's plans by the shapes of its data, and the check that its parameters are still those that were bound."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import is_
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor

from mxnet._core import settings
from mxnet._core.devices import Context
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning.facts import Facts
from mxnet._core.graph.planning.formulas import NORMS
from mxnet._core.graph.planning.lowering import lower
from mxnet._core.graph.planning.plan import BoundWeights, Plan
from mxnet._core.graph.rewriting import Graph
from mxnet._core.graph.weight_cache import WeightCache
from mxnet._core.imperative.array import Array
from mxnet._core.imperative.interop import is_foreign
from mxnet._core.kernels import native
from mxnet._core.modes import thread
from mxnet._core.registry.rules import Shape
from mxnet._core.torch_private import version_of

PLAN = "plan"  # its name in the setting disable_passes
_PLAN_LIMIT = 64  # per graph. A plan keeps no arena between calls, and shares its packed weights with the others.
_WEIGHTED = ("Convolution", "Convolution_v1", "Deconvolution", "FullyConnected")
_CASTS = ("Cast", "amp_cast")


class Plannable(Protocol):
    """What planning reads of the compiler's program."""

    graph: Graph
    caches: dict[object, WeightCache]
    meets_sparse: bool


ProgramT = TypeVar("ProgramT", bound=Plannable)
# Checks a call, and gives its program, its context and the shapes of the original graph's values.
Compile = Callable[[], tuple[ProgramT, Context, Mapping[Value, Shape]]]


class Prediction(NamedTuple, Generic[ProgramT]):
    """All that a call needs."""

    plan: Plan
    weights: BoundWeights
    live: list[Tensor]
    program: ProgramT
    ctx: Context


class _Entry(NamedTuple):
    plan: Plan | None
    program: Any  # whatever `compile` gave
    ctx: Context


@dataclass(eq=False)
class _Family:
    """The plans for parameters of these kinds. A call holds on to its own, whatever other threads are called with."""

    kinds: list[Any]
    is_plannable: bool
    entries: dict[object, _Entry] = field(default_factory=dict)  # oldest first; replaced, never changed


class _Parameters(NamedTuple):
    tensors: list[Any]
    versions: list[int]
    family: _Family
    bound: dict[Plan, BoundWeights]
    are_foreign: bool  # another library may write to them unseen


def _kind(array: Array, tensor: Any) -> tuple[Any, ...]:
    return type(tensor), tensor.shape, tensor.dtype, array._ctx


def _is_plain(tensor: Any) -> bool:
    return type(tensor) is Tensor and tensor.dtype is torch.float32 and tensor.numel() > 0


def _is_on() -> bool:
    modes, current = thread.modes, settings.current
    if modes.precision or modes.profile_graphs or modes.profile_operators or current.kernels != "native":
        return False
    return native.instruction_set() in ("avx512", "avx2") and current.disable_passes.isdisjoint((PLAN, "all"))


def _before_casts(node: Node) -> Node:
    while node.op_name in _CASTS:
        node = node.inputs[0].node
    return node


class Plans:
    """For calls that neither record nor train."""

    def __init__(self, nodes: Sequence[Node], variables: Sequence[Node]) -> None:
        layers = [node for node in nodes if node.op_name in (*_WEIGHTED, *NORMS)]
        weights = {_before_casts(value.node) for node in layers for value in node.inputs[1:]}
        self._static = [position for position, node in enumerate(variables) if node in weights]
        self._live = [position for position, node in enumerate(variables) if node not in weights]
        self._parameters = _Parameters([], [], _Family([], False), {}, False)
        self.is_worthwhile = bool(self._static) and any(node.op_name in _WEIGHTED for node in layers)

    def _current_parameters(self, arrays: Sequence[Array], stored: Sequence[Any]) -> _Parameters:
        known, tensors = self._parameters, list(map(stored.__getitem__, self._static))
        family = known.family
        if len(tensors) != len(known.tensors) or not all(map(is_, tensors, known.tensors)):
            kinds = list(map(_kind, map(arrays.__getitem__, self._static), tensors))
            family = family if kinds == family.kinds else _Family(kinds, all(map(_is_plain, tensors)))
        elif not family.is_plannable or list(map(version_of, tensors)) == known.versions:
            return known
        watched = tensors if family.is_plannable else []
        current = _Parameters(tensors, list(map(version_of, watched)), family, {}, any(map(is_foreign, watched)))
        self._parameters = current
        return current

    def find(
        self, arrays: Sequence[Array], stored: Sequence[Any], compile: Compile[ProgramT]
    ) -> Prediction[ProgramT] | None:
        """None if the call's program should run as it is. ``stored`` is what the arrays hold."""
        if type(stored[0]) is not Tensor or not stored[0].is_cpu or not _is_on():
            return None
        parameters = self._current_parameters(arrays, stored)
        family, bound = parameters.family, parameters.bound
        if not family.is_plannable:
            return None
        live = list(map(stored.__getitem__, self._live))
        key = thread.modes, native.instruction_set(), *map(_kind, map(arrays.__getitem__, self._live), live)
        if (entry := family.entries.get(key)) is None:
            program, ctx, shapes = compile()
            entry = _Entry(self._make(program, shapes), program, ctx)
            entries = family.entries = dict([*family.entries.items(), (key, entry)][-_PLAN_LIMIT:])
            for dropped in set(bound).difference(each.plan for each in entries.values()):
                bound.pop(dropped, None)
        if (plan := entry.plan) is None:
            return None
        if (weights := bound.get(plan)) is None:
            weights = plan.bind(dict(zip(entry.program.graph.variables, stored, strict=True)))
            if not parameters.are_foreign:
                bound[plan] = weights
        return Prediction(plan, weights, live, entry.program, entry.ctx)

    def _make(self, program: Plannable, shapes: Mapping[Value, Shape]) -> Plan | None:
        graph = program.graph
        live = [graph.variables[position] for position in self._live]
        repeats = len(set(graph.outputs)) < len(graph.outputs)
        passes_through = any(value.node.op is None for value in graph.outputs)
        # Steps move past each other, which a write to a variable would show.
        writes = any(node.mutated and node.op_name not in NORMS for node in graph.nodes)
        # What is bound is checked against the static variables alone.
        kept = {value.node for node in graph.nodes if node.op and node.op.cached for value in node.inputs}
        if repeats or passes_through or writes or program.meets_sparse or not kept.isdisjoint(live):
            return None
        if (builder := lower(Facts(graph, shapes), live)) is None:
            return None
        kinds = {step.kind for step in builder.steps}
        # Without a convolution, going back and forth to Python costs more than the plan saves.
        pays = kinds & {"convolution", "depthwise"} or ("dense" in kinds and "Python" not in kinds)
        return Plan(builder, program.caches) if pays else None
