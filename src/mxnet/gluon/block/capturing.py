"""Takes the graph and the weights of a block, for the exporters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mxnet import autograd, symbol
from mxnet._core import layers
from mxnet._core.export import generalizing
from mxnet._core.export.evaluation import outputs_of
from mxnet._core.export.preparation import DynamicAxes, prepare, value_keys
from mxnet._core.export.source import ExportError, Source, Weight
from mxnet._core.export.verification import resized, samples
from mxnet._core.graph.ir import Value
from mxnet._core.graph.recorded import Replay
from mxnet._core.imperative.array import from_values
from mxnet._core.tolerance import PRECISIONS, relative_difference
from mxnet._frontend.array_classes import in_class_of
from mxnet.context import cpu
from mxnet.gluon.block import arguments, tracing
from mxnet.gluon.block.call_log import CallLog
from mxnet.gluon.block.hybrid import HybridBlock
from mxnet.gluon.block.symbol_block import SymbolBlock
from mxnet.gluon.block.tree import walk
from mxnet.ndarray import NDArray


def _weights(block: Any) -> dict[str, Weight]:
    paths = layers.block_paths(block)
    names: dict[str, str] = {}
    for member in walk(block):
        for key, param in member._reg_params.items():
            own = param.name if isinstance(member, SymbolBlock) else key
            names.setdefault(param.name, f"{paths[id(member)]}.{own}".lstrip("."))
    return {
        name: Weight(names.get(name, name), param.list_data()[0]._dense()._t.cpu(), param.grad_req != "null")
        for name, param in tracing.parameters_by_name(block).items()
        if param._data is not None
    }


def _input_names(block: Any, count: int) -> list[str]:
    if not isinstance(block, SymbolBlock):
        return ["data"] if count == 1 else [f"data{position}" for position in range(count)]
    names = [each.name for each in block._cached_graph[0]]
    if len(names) != count:
        raise ExportError(f"The model takes {len(names)} inputs ({', '.join(names)}), but got {count}.")
    return names


class Capture:
    """What a block computes in prediction. One that cannot run on symbols is recorded as it runs on ``given``."""

    def __init__(self, block: Any, given: Sequence[Any]) -> None:
        self._format, inputs = arguments.format_of(given, "input"), arguments.present(given)
        self.block, self.inputs = block, inputs
        self.example = {
            name: each._t.cpu() for name, each in zip(_input_names(block, len(inputs)), inputs, strict=True)
        }
        self.weights, self.is_recorded = _weights(block), False
        try:
            self._trace()
        except Exception:
            if isinstance(block, SymbolBlock):
                raise
            self._record()  # a block that fails on arrays too raises its own error here

    def _call(self, inputs: Iterable[Any]) -> Any:
        return self.block(*arguments.nest(inputs, self._format))

    def _trace(self) -> None:
        self.log = CallLog(self.block, lambda item: item._outputs if isinstance(item, symbol.Symbol) else [])
        variables = map(in_class_of, self.inputs, map(symbol.var, self.example))
        with autograd.pause(), self.log.listening(), layers.tracing(self.block):
            results = arguments.present(self._call(variables))
        self.outputs: list[Value] = [value for each in results for value in each._outputs]

    def _record(self) -> None:
        self.is_recorded = True
        for member in walk(self.block):
            if isinstance(member, HybridBlock):
                member._active = False
            for param in member._reg_params.values():
                if param._data is not None:
                    param.reset_ctx(cpu())
        self.weights = _weights(self.block)
        arrays = [each.as_in_context(cpu()).copy() for each in self.inputs]
        places = [
            *((name, each.tensor) for name, each in self.weights.items()),
            *zip(self.example, [each._t for each in arrays], strict=True),
        ]
        names = {(tensor.data_ptr(), tensor.shape): name for name, tensor in places}

        def name_of(tensor: Any) -> str:
            name = names.setdefault((tensor.data_ptr(), tensor.shape), f"constant{len(names)}")
            if name not in self.example:
                self.weights.setdefault(name, Weight(name, tensor.detach(), False))
            return name

        replay = Replay(name_of)
        self.log = CallLog(self.block, lambda item: [replay.value_of(item)] if isinstance(item, NDArray) else [])
        for array in arrays:
            array.attach_grad()
        with autograd.record(train_mode=False), self.log.listening():
            self.outputs = self.log.values_in(self._call(arrays))

    def keys(self) -> dict[Value, str]:
        return value_keys(self.outputs, self.log.calls_of)

    def _like_inputs(self, arrays: Sequence[np.ndarray]) -> list[NDArray]:
        return [from_values(type(old), new, cpu(), old.dtype) for old, new in zip(self.inputs, arrays, strict=True)]

    def _recording(self, batch: int) -> generalizing.Recording:
        usual = self.inputs[0].shape[:1]
        shapes = [(batch, *each.shape[1:]) if each.shape[:1] == usual else each.shape for each in self.inputs]
        arrays = [resized(each.asnumpy(), shape) for each, shape in zip(self.inputs, shapes, strict=True)]
        other = Capture(self.block, arguments.nest(self._like_inputs(arrays), self._format))
        return generalizing.Recording(other.outputs, other.weights, other.example)

    def _free_batch(self) -> str | None:
        """Why the recorded graph has to keep its batch size, if it does."""
        own = generalizing.Recording(self.outputs, self.weights, self.example)
        try:
            others = [self._recording(batch) for batch in [size for size in (2, 3, 4) if size != own.batch][:2]]
        except Exception as error:
            return f"the model fails on another: {error}"
        try:
            generalizing.free_batch(own, others)
        except generalizing.FixedBatch as error:
            return f"Python code computes {error.args[0] or 'its steps'} from it. Use reshape's codes, or arange_like."
        return None

    def _check_recording(self, source: Source) -> None:
        """What Python computes from the data is a constant in the graph, which other data shows."""
        shuffled = [resized(each.asnumpy(), each.shape, always=True) for each in self.inputs]
        other_sizes = list(samples(source))[1:] if len(source.inputs) == len(self.inputs) else []
        for arrays in [shuffled, *other_sizes]:
            inputs = dict(zip(self.example, self._like_inputs(arrays), strict=True))
            with autograd.pause():
                results = [each for each in arguments.leaves(self._call(inputs.values())) if isinstance(each, NDArray)]
            found = outputs_of(source, [inputs[node.name]._t for node in source.inputs])
            gaps = [
                relative_difference(one.asnumpy(), other.numpy()) for one, other in zip(results, found, strict=True)
            ]
            if max(gaps) > PRECISIONS["float32"].floor:
                raise ExportError(
                    f"{source.name} cannot be exported: on other inputs, of shape {arrays[0].shape}, it does not do "
                    "what it did on the example. Its forward() reads values or sizes in Python (asnumpy, asscalar, "
                    "detach, if), or draws random numbers. Write those steps in operators, such as where and "
                    "stop_gradient."
                )

    def source(self, dynamic_batch: bool = True, dynamic_axes: DynamicAxes | None = None) -> Source:
        fixed = self._free_batch() if self.is_recorded and dynamic_batch and self.inputs[0].shape else None
        source = prepare(
            type(self.block).__name__,
            self.outputs,
            self.example,
            self.weights,
            dynamic_batch=dynamic_batch and fixed is None,
            dynamic_axes=dynamic_axes,
            calls_of=self.log.calls_of,
        )
        if self.is_recorded:
            source.notes.append(
                "The model cannot be hybridized, so it was recorded as it ran. Its loops, its branches and the sizes "
                "that it reads in Python are those of the example."
            )
            source.notes += [f"The batch size is fixed, because {fixed}"] if fixed else []
            self._check_recording(source)
        return source


def source_of(
    block: Any, example: Sequence[Any], dynamic_batch: bool = True, dynamic_axes: DynamicAxes | None = None
) -> Source:
    """What ``block`` computes from these inputs in prediction. Its parameters must have their values."""
    return Capture(block, example).source(dynamic_batch, dynamic_axes)
