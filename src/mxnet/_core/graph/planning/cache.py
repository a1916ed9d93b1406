"""A graph's plans by the shapes of its data, and the check that its parameters are still those that were bound."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import is_
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core import settings
from mxnet._core.devices import Context
from mxnet._core.graph.inference import infer_shapes
from mxnet._core.graph.ir import Node
from mxnet._core.graph.planning.facts import Facts
from mxnet._core.graph.planning.formulas import NORMS
from mxnet._core.graph.planning.lowering import lower
from mxnet._core.graph.planning.plan import BoundWeights, Plan
from mxnet._core.imperative.array import Array
from mxnet._core.imperative.interop import is_foreign
from mxnet._core.kernels import native
from mxnet._core.modes import thread
from mxnet._core.torch_private import version_of

PLAN = "plan"  # its name in the setting disable_passes
_PLAN_LIMIT = 16
_CONVOLUTIONS = ("Convolution", "Convolution_v1", "Deconvolution")
_WEIGHTED = (*_CONVOLUTIONS, "FullyConnected")


class _Entry(NamedTuple):
    plan: Plan | None
    program: Any
    ctx: Context


class Prediction(NamedTuple):
    """All that a call needs."""

    plan: Plan
    weights: BoundWeights
    live: list[Tensor]
    program: Any
    ctx: Context


class _Parameters(NamedTuple):
    tensors: list[Any]
    versions: list[int]
    kinds: list[Any]
    bound: dict[Plan, BoundWeights] | None  # None if another library may write to them unseen


def _kind(tensor: Any) -> tuple[Any, ...]:
    return type(tensor), tensor.shape, tensor.dtype, tensor.is_cpu


def _is_on() -> bool:
    modes, current = thread.modes, settings.current
    if modes.precision or modes.profile_graphs or modes.profile_operators or current.kernels != "native":
        return False
    return native.instruction_set() in ("avx512", "avx2") and current.disable_passes.isdisjoint((PLAN, "all"))


class Plans:
    """For calls that neither record nor train."""

    def __init__(self, nodes: Sequence[Node], variables: Sequence[Node]) -> None:
        self._nodes, self._variables = nodes, variables
        weights = {value.node for node in nodes if node.op_name in (*_WEIGHTED, *NORMS) for value in node.inputs[1:]}
        self._static = [position for position, node in enumerate(variables) if node in weights]
        self._live = [position for position, node in enumerate(variables) if node not in weights]
        self._entries: dict[object, _Entry] = {}
        self._parameters = _Parameters([], [], [], None)
        self.is_worthwhile = (
            native.available and any(node.op_name in _WEIGHTED for node in nodes) and bool(self._static)
        )

    def _current_parameters(self, stored: Sequence[Any]) -> _Parameters | None:
        known, tensors = self._parameters, list(map(stored.__getitem__, self._static))
        is_same = len(tensors) == len(known.tensors) and all(map(is_, tensors, known.tensors))
        if is_same and list(map(version_of, tensors)) == known.versions:
            return known
        kinds = known.kinds if is_same else list(map(_kind, tensors))
        if any(
            kind is not Tensor or dtype is not torch.float32 or not (is_cpu and shape.numel())
            for kind, shape, dtype, is_cpu in kinds
        ):
            self._parameters = _Parameters([], [], [], None)
            return None
        if kinds != known.kinds:
            self._entries = {}
        bound: dict[Plan, BoundWeights] | None = None if any(map(is_foreign, tensors)) else {}
        self._parameters = _Parameters(tensors, list(map(version_of, tensors)), kinds, bound)
        return self._parameters

    def find(
        self, arrays: Sequence[Array], stored: Sequence[Any], compile: Callable[[], tuple[Any, Context]]
    ) -> Prediction | None:
        """``compile`` checks the call, and gives its program and context. None if that program should run as it is."""
        if not stored[0].is_cpu:
            return None
        live = list(map(stored.__getitem__, self._live))
        key = thread.modes, native.instruction_set(), arrays[0]._ctx, *map(_kind, live)
        if (entry := self._entries.get(key)) is not None and entry.plan is None:
            return None
        if (entry is None and not _is_on()) or (parameters := self._current_parameters(stored)) is None:
            return None
        if (entry := self._entries.get(key)) is None:
            program, ctx = compile()
            entry = _Entry(self._make(program, stored), program, ctx)
            self._entries = {**dict(list(self._entries.items())[1 - _PLAN_LIMIT :]), key: entry}
            for plan in set(parameters.bound or ()).difference(each.plan for each in self._entries.values()):
                (parameters.bound or {}).pop(plan, None)
        if (plan := entry.plan) is None:
            return None
        if (weights := (parameters.bound or {}).get(plan)) is None:
            weights = plan.bind(dict(zip(entry.program.graph.variables, stored, strict=True)))
            if parameters.bound is not None:
                parameters.bound[plan] = weights
        return Prediction(plan, weights, live, entry.program, entry.ctx)

    def _make(self, program: Any, stored: Sequence[Any]) -> Plan | None:
        graph = program.graph
        passes_through = len(set(graph.outputs)) < len(graph.outputs) or not all(
            value.node.op for value in graph.outputs
        )
        # Steps move past each other, which a write to a variable would show.
        writes = any(node.mutated and node.op_name not in NORMS for node in graph.nodes)
        if passes_through or writes or program.meets_sparse:
            return None
        shapes = infer_shapes(
            self._nodes, {node: tuple(each.shape) for node, each in zip(self._variables, stored, strict=True)}
        )
        builder = lower(Facts(graph, shapes), [graph.variables[position] for position in self._live])
        kinds = {step.kind for step in builder.steps} if builder else set()
        # Without a convolution, going back and forth to Python costs more than the plan saves.
        if builder is None or not (
            kinds & {"convolution", "depthwise"} or ("dense" in kinds and "Python" not in kinds)
        ):
            return None
        return Plan(builder, program.caches)
