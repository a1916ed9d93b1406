"""Derives an operator's ONNX form from its own function, by tracing that to ATen calls and translating those."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from weakref import WeakKeyDictionary

from mxnet._core import settings
from mxnet._core.export.onnx.builder import Builder, Unsupported
from mxnet._core.export.onnx.derived.coverage import derivable_operators
from mxnet._core.export.onnx.derived.emitter import Emitter
from mxnet._core.export.onnx.derived.generalizing import generalize
from mxnet._core.export.onnx.derived.program import Program
from mxnet._core.export.onnx.derived.rules import RULES
from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Node

__all__ = ["derivable_operators", "derive"]

# Like layers share one program, or one reason why there is none.
_programs: WeakKeyDictionary[Builder, dict[Hashable, Program | str]] = WeakKeyDictionary()


def derive(builder: Builder, source: Source, node: Node, inputs: Sequence[str]) -> list[str]:
    """Add the node's steps, and name its results. A result may be an input, or a constant."""
    assert node.op is not None
    if node.op_name in ("Custom", "_CustomFunction"):
        raise Unsupported("it runs Python code")
    if node.op_name in ("_foreach", "_while_loop", "_cond"):
        raise Unsupported("its control flow cannot be traced")
    if node.op.random and not node.op.declaration.takes_training:
        raise Unsupported("it draws random numbers")
    types = tuple(source.types[value] for value in node.inputs)
    probes = tuple(tuple(probe[value] for value in node.inputs) for probe in source.probes)
    key = node.op, repr(vars(node.attrs)), types, probes
    programs = _programs.setdefault(builder, {})
    if key not in programs:
        try:
            with settings.Change(kernels="reference"):
                programs[key] = generalize(node, types, probes)
        except Unsupported as refusal:
            programs[key] = refusal.reason
    if isinstance(program := programs[key], str):
        raise Unsupported(program)
    return Emitter(builder, program, inputs).run(RULES)
