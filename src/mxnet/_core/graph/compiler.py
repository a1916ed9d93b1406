"""Compiles a graph for the inputs that it is called with, and runs it."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.devices import Context, place
from mxnet._core.distributed import barrier
from mxnet._core.distributed.threads import one_thread_at_a_time
from mxnet._core.errors import MXNetError
from mxnet._core.graph.codegen import Code, Watcher
from mxnet._core.graph.expansion import expanded
from mxnet._core.graph.inference import infer_shapes, infer_types
from mxnet._core.graph.ir import Node, Value, nodes_of
from mxnet._core.graph.missing import require_built
from mxnet._core.graph.passes import run_passes
from mxnet._core.graph.planning.cache import Plans, Prediction
from mxnet._core.graph.planning.plan import Plan
from mxnet._core.graph.rewriting import Graph, Situation
from mxnet._core.graph.storage import choose_kernels
from mxnet._core.graph.weight_cache import WeightCache
from mxnet._core.imperative.array import A, Array, enter_graph, in_graph, is_recorded, own_memory, recorded_result
from mxnet._core.imperative.eager import common_context
from mxnet._core.imperative.sparse_array import SparseArray, with_own_memory, wrap
from mxnet._core.kernels import heap
from mxnet._core.kernels.sparse.formats import stype_of
from mxnet._core.layers import current_layer
from mxnet._core.modes import Modes, thread
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.checks import located, refuse_tracing
from mxnet._core.registry.rules import Shape, known, show

_stored = operator.attrgetter("_stored")
_PROGRAM_LIMIT = 16  # per graph. One program serves all shapes that its passes did not tell apart.
_SHAPE_LIMIT = 64  # sets of input shapes that are remembered as checked


class _Variant(NamedTuple):
    """What a program is compiled for, apart from its inputs."""

    ctx: Context
    modes: Modes
    situation: Situation
    optimized: bool

    def shares_weights(self, other: _Variant) -> bool:
        """Whether both fold and pack weights alike. An operator on weights sees no mode but the settings."""
        return self.ctx == other.ctx and self.modes.settings == other.modes.settings


class Program:
    """A graph after its passes, as code. ``inputs`` has each one's type, need of a gradient, and storage type."""

    def __init__(
        self,
        graph: Graph,
        variant: _Variant,
        inputs: list[tuple[Any, bool, str]],
        unchecked: set[Node],
        caches: dict[object, WeightCache],
        keeps_sparse: bool,
    ) -> None:
        self.graph, self.variant, self.inputs, self.caches = graph, variant, inputs, caches
        _complete_shapes(graph)
        self.meets_sparse = keeps_sparse and choose_kernels(graph, [stype for _, _, stype in inputs])
        self.fired = run_passes(graph) if variant.optimized else {}
        self.code = Code(graph, unchecked, caches)
        self.viewed_inputs = [_viewed_inputs(graph, output) for output in graph.outputs]

    def run(self, values: Sequence[Tensor], stored: Sequence[Tensor], watcher: Watcher | None) -> list[Tensor]:
        try:
            run = self.code.timed() if thread.modes.profile_graphs else self.code.run
            return run(values, stored, watcher)
        except Exception as error:
            failing = self.code.failing_node(error.__traceback__)
            if failing is None or isinstance(error, Warning):
                raise
            failure = failing.failure(error)
            raise failure from (None if failure is error else error)

    def explain(self, plan: Plan | None = None) -> str:
        graph = self.graph
        fired = ", ".join(f"{name} ({count})" for name, count in self.fired.items()) or "none"
        situation = f"{graph.device}, {'training' if graph.training else 'prediction'}{', recorded' * graph.recording}"
        variables = "".join(f"#   x{index}: {node.name!a}\n" for index, node in enumerate(graph.variables))
        text = f"# Compiled for: {situation}\n# Passes that fired: {fired}\n# Inputs:\n{variables}{self.code.source}"
        return text + plan.explain() if plan else text


def _viewed_inputs(graph: Graph, output: Value) -> list[int]:
    """The positions of the variables whose memory ``output`` may be on."""
    reached, waiting = set(), [output.node]
    while waiting:
        if (node := waiting.pop()) not in reached:
            reached.add(node)
            if node.op and node.op.may_alias:
                waiting += [value.node for value in node.inputs]
    return [position for position, variable in enumerate(graph.variables) if variable in reached]


def _complete_shapes(graph: Graph) -> None:
    for node in graph.nodes:
        if node.op and node.op.name == "_zeros_without_dtype" and node.attrs.dtype == -1:
            code = dtypes.CODES[graph.types[Value(node)]] if Value(node) in graph.types else -1
            node.attrs = Attrs(**{**vars(node.attrs), "dtype": code})
        if node.op and node.op.has_open_shape(node.attrs):
            shape = graph.ask(tuple, Value(node))
            if not known(shape):
                cause = f"the shape {show(node.attrs.shape)} is incomplete, and nothing that uses it settles the rest."
                raise node.failure(MXNetError(cause))
            node.attrs = Attrs(**{**vars(node.attrs), "shape": shape})


class CompiledGraph:
    """Runs a graph on arrays, as one recorded call. The inputs go in the order of ``variables``."""

    watcher_takes_sparse = False  # otherwise a watched graph runs on dense forms

    def __init__(self, outputs: Sequence[Value]) -> None:
        self.outputs = expanded(outputs)
        self.nodes = nodes_of(self.outputs)
        self.variables = [node for node in nodes_of(outputs) if node.op is None]
        self.watcher: Watcher | None = None
        self.optimized = True
        self.last_program: Program | None = None
        self.last_plan: Plan | None = None
        self._programs: list[Program] = []
        self._by_inputs: OrderedDict[object, Program] = OrderedDict()
        self._plans = Plans(self.nodes, self.variables)

    def prediction(self, arrays: Sequence[Array]) -> Prediction[Program] | None:
        """The plan that a call on these arrays would run, if it has one."""
        modes = thread.modes
        if modes.recording or modes.training or self.watcher or not (self.optimized and self._plans.is_worthwhile):
            return None
        stored = list(map(_stored, arrays))

        def compile() -> tuple[Program, Context, Mapping[Value, Shape]]:
            ctx, situation = self._context(arrays, None), Situation(stored[0].device, False, False, False)
            shapes = self._checked_shapes(stored)
            return self._program_for(ctx, situation, stored, True, shapes), ctx, shapes

        return self._plans.find(arrays, stored, compile)

    def _context(self, arrays: Sequence[Array], default: Context | None) -> Context:
        try:
            return common_context(arrays) if arrays else place(default)[0]
        except MXNetError as error:
            raise located(error, "The graph", current_layer()) from None

    def __call__(self, cls: type[A], arrays: Sequence[A], default_ctx: Context | None = None) -> list[A]:
        if len(arrays) != len(self.variables):
            names = ", ".join(node.name for node in self.variables)
            raise MXNetError(f"The graph expects {len(self.variables)} inputs ({names}), got {len(arrays)}.")
        heap.trim_if_grown()
        if found := self.prediction(arrays):
            self.last_program, self.last_plan = found.program, found.plan
            return [cls._wrap(tensor, found.ctx) for tensor in found.plan.run(found.weights, found.live)]
        ctx, self.last_plan = self._context(arrays, default_ctx), None
        if self.watcher is not None and not self.watcher_takes_sparse:
            arrays = [array._dense() for array in arrays]
        values = stored = [array._stored for array in arrays]
        node = None
        if is_recorded(arrays):
            node, values = enter_graph(arrays, self, keep_sparse=True)
        device = stored[0].device if stored else place(ctx)[1]
        situation = Situation(device, thread.modes.training, node is not None, self.watcher is not None)
        program = self.last_program = self._program_for(ctx, situation, values, self.optimized)
        outer, barrier.running.call = barrier.running.call, node
        try:
            tensors = program.run(values, stored, self.watcher)
        finally:
            barrier.running.call = outer

        if program.meets_sparse:
            return self._sparse_results(cls, program, arrays, tensors, ctx, node)
        results = []
        for index, (output, original) in enumerate(zip(program.graph.outputs, self.outputs, strict=True)):
            tensor, passed_through = tensors[index], original.node.op is None
            if not passed_through:
                op = output.node.op
                shared = [values[position] for position in program.viewed_inputs[index]]
                if op is None or op.may_alias:
                    shared += tensors[index + 1 :]
                tensor = tensors[index] = own_memory(tensor, [*shared, *tensors[:index]])
            result = cls._wrap(tensor, ctx) if node is None else recorded_result(cls, tensor, ctx, node, index)
            if passed_through:
                result._t = stored[self.variables.index(original.node)]
            results.append(result)
        return results

    def _sparse_results(
        self, cls: type[A], program: Program, arrays: Sequence[A], outputs: Sequence[Any], ctx: Context, node: Any
    ) -> list[A]:
        written = {step.inputs[index].node for step in program.graph.nodes for index in step.mutated}
        for variable, array in zip(program.graph.variables, arrays, strict=True):
            if variable in written and isinstance(array, SparseArray):
                array._cell.set(array._stored)
        taken = [array._stored for array in arrays]
        for output in outputs:
            taken.append(with_own_memory(output, taken))
        return [wrap(cls, value, ctx, node, index) for index, value in enumerate(taken[len(arrays) :])]

    def program_for(self, arrays: Sequence[A]) -> Program:
        """The program that a call on these arrays, one at least, would run."""
        recorded = is_recorded(arrays)
        values = [array._linked if recorded and in_graph(array) else array._stored for array in arrays]
        situation = Situation(values[0].device, thread.modes.training, recorded, self.watcher is not None)
        return self._program_for(common_context(arrays), situation, values, self.optimized)

    def _program_for(
        self,
        ctx: Context,
        situation: Situation,
        values: Sequence[Tensor],
        optimized: bool,
        shapes: Mapping[Value, Shape] | None = None,
    ) -> Program:
        variant = _Variant(ctx, thread.modes, situation, optimized)
        key = variant, *[(each.shape, each.dtype, each.requires_grad, type(each)) for each in values]
        program = self._by_inputs.get(key)
        if program is None:
            program = self._by_inputs[key] = self._compile(variant, values, shapes or self._checked_shapes(values))
            if len(self._by_inputs) > _SHAPE_LIMIT:
                self._by_inputs.popitem(last=False)
        return program

    def _checked_shapes(self, values: Sequence[Tensor]) -> Mapping[Value, Shape]:
        require_built(self.nodes)
        refuse_tracing()
        return infer_shapes(self.nodes, self._per_variable([tuple(each.shape) for each in values]))

    @one_thread_at_a_time
    def _compile(self, variant: _Variant, values: Sequence[Tensor], shapes: Mapping[Value, Shape]) -> Program:
        situation = variant.situation
        inputs = [(each.dtype, each.requires_grad, stype_of(each)) for each in values]
        for program in self._programs:
            is_alike = program.variant == variant and program.inputs == inputs
            if is_alike and all(each.holds(shapes) for each in program.graph.assumptions):
                return program
        types = infer_types(self.nodes, self._per_variable([each.dtype for each in values]))
        needs_gradient = [
            each.requires_grad or (situation.recording and not each.is_floating_point()) for each in values
        ]
        graph = Graph(self.variables, self.outputs, situation, shapes, types, needs_gradient)
        # Downstream of a shape that depends on values, inference could not check the inputs.
        unchecked = {node for node in self.nodes if not all(known(shapes.get(each)) for each in node.inputs)}
        caches = next((each.caches for each in self._programs if each.variant.shares_weights(variant)), {})
        keeps_sparse = not graph.watched or self.watcher_takes_sparse
        program = Program(graph, variant, inputs, unchecked, caches, keeps_sparse)
        self._programs.append(program)
        if len(self._programs) > _PROGRAM_LIMIT:
            oldest = self._programs.pop(0)
            self._by_inputs = OrderedDict((key, each) for key, each in self._by_inputs.items() if each is not oldest)
        return program

    def _per_variable(self, facts: Sequence[Any]) -> Mapping[Node, Any]:
        return dict(zip(self.variables, facts, strict=True))
