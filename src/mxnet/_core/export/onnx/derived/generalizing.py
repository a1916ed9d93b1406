"""Makes one program for every size of the dynamic axes, from traces at several sizes."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.export.evaluation import evaluate
from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.derived.fitting import Sizes, fit
from mxnet._core.export.onnx.derived.program import Axis, Call, Program, leaves, mapped
from mxnet._core.export.onnx.derived.sampling import Sample, Sampler
from mxnet._core.export.onnx.derived.tracing import trace
from mxnet._core.graph.ir import Node
from mxnet._core.registry.rules import UNKNOWN, Shape, show

_FEWEST_TRACES = 4  # two to fit a formula, and two to confirm it


def _outline(program: Program) -> object:
    """All that must be alike in every trace."""

    def blank(leaf: Any) -> Any:
        return None if type(leaf) in (int, float) or isinstance(leaf, Tensor) else leaf

    calls = [(call.function, mapped(blank, [call.args, call.kwargs]), call.result) for call in program.calls]
    return calls, program.outputs, program.types, [len(shape) for shape in program.shapes.values()]


def _most_usual(traces: dict[Sample, Program]) -> dict[Sample, Program]:
    """Those that make the same calls. Others took a short cut, as a slice does that happens to take a whole axis."""
    outlines = {sample: _outline(program) for sample, program in traces.items()}
    usual = max(outlines.values(), key=list(outlines.values()).count)
    alike = {sample: program for sample, program in traces.items() if outlines[sample] == usual}
    if len(alike) < min(len(traces), _FEWEST_TRACES):
        raise Unsupported("its steps depend on the size of a dynamic axis")
    return alike


def _merged_leaf(values: Sequence[Any], sizes: Sizes) -> Any:
    first = values[0]
    if isinstance(first, Tensor):
        if all(each.shape == first.shape and torch.allclose(each, first, 0, 0, equal_nan=True) for each in values):
            return first
    elif len(set(map(repr, values))) == 1:
        return first
    elif formula := fit(values, sizes):
        return formula
    raise Unsupported("it computes with a dynamic size in a way that no formula was found for")


def _merged_call(calls: Sequence[Call], sizes: Sizes) -> Call:
    columns = zip(*(leaves([call.args, call.kwargs]) for call in calls), strict=True)
    args, kwargs = mapped(lambda _: _merged_leaf(next(columns), sizes), [calls[0].args, calls[0].kwargs])
    return calls[0]._replace(args=args, kwargs=kwargs)


def _merged(traces: Sequence[Program], inputs: int) -> Program:
    program = Program(types=traces[0].types, outputs=traces[0].outputs)
    sizes: dict[tuple[int, ...], Axis] = {}

    def note_shape(tensor: int) -> None:
        histories = list(zip(*(each.shapes[tensor] for each in traces), strict=True))
        program.shapes[tensor] = shape = tuple(each[0] if len(set(each)) == 1 else UNKNOWN for each in histories)
        for axis, history in enumerate(histories):
            if shape[axis] == UNKNOWN:
                sizes.setdefault(history, Axis(tensor, axis))

    for tensor in range(inputs):
        note_shape(tensor)
    for calls in zip(*(each.calls for each in traces), strict=True):
        call = calls[0]
        if call.name == "reshape" and all(
            each.shapes[call.args[0].index] == each.shapes[call.result] for each in traces
        ):
            program.calls.append(Call("detach", torch.detach, call.args[:1], {}, call.result))
        else:
            program.calls.append(_merged_call(calls, sizes))
        note_shape(call.result)
    return program


def _seeded(position: int, dtype: torch.dtype, shape: Shape, low: int, high: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high, generator=torch.Generator().manual_seed(position)).to(dtype)


def _agrees(
    program: Program, node: Node, types: Sequence[torch.dtype], sample: Sample, seeded: Callable[..., Tensor]
) -> bool:
    """Whether the program gives what the operator gives, for seeded values. True if the operator refuses the sizes."""
    for low, high in (0, 3), (1, 2), (0, 1):  # some inputs are divisors, and some are indices
        inputs = [seeded(at, dtype, sample[at], low, high) for at, dtype in enumerate(types)]
        try:
            expected = evaluate(node, inputs)
        except MXNetError:
            continue
        if not any(each.numel() for each in expected):  # as for an index beyond the end
            return True
        try:
            pairs = list(zip(program.run(inputs), expected, strict=True))
        except (RuntimeError, ValueError, IndexError, ZeroDivisionError):
            return False
        slack = 1e-2 if {torch.float16, torch.bfloat16} & set(types) else 1e-4
        return all(a.shape == b.shape and torch.allclose(a, b, slack, slack, equal_nan=True) for a, b in pairs)
    return True


def generalize(node: Node, types: Sequence[torch.dtype], probes: Sequence[Sample]) -> Program:
    """``probes`` has the inputs' shapes as ``Source.probes`` has them."""
    sampler = Sampler(node, probes)
    seeded = functools.lru_cache(2 * len(types))(_seeded)  # a large weight is the same in every check
    with warnings.catch_warnings(action="ignore"):  # they would be about sizes and values that the user never gave
        try:
            program = trace(node, types, probes[0])  # also fills the operator's caches, so that later traces are alike
        except MXNetError as error:
            raise Unsupported(f"it could not be traced ({error})") from error
        if not sampler.moving:
            return program
        for plan in sampler.plans():
            try:
                traces = _most_usual({sample: trace(node, types, sample) for sample in plan.traced})
            except MXNetError:  # the function asks for more than its shape rule does
                continue
            program = _merged(list(traces.values()), len(types))
            for sample in (*plan.checked, *(each for each in plan.traced if each not in traces)):
                if not _agrees(program, node, types, sample, seeded):
                    shapes = ", ".join(map(show, sample))
                    raise Unsupported(f"it treats the shapes {shapes} unlike other sizes of its dynamic axes")
            return program
    raise Unsupported("it takes too few sizes of its dynamic axes to show how it depends on them")
