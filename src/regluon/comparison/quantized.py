"""An int8 model as a side: each of its layers against the float model's, and which ones to exclude."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core import settings
from mxnet._core.graph.ir import nodes_of
from mxnet._core.graph.quantizing.fusion import is_int8
from mxnet._frontend.array_classes import as_classic
from mxnet.contrib.quantization._gluon import call_arguments, float_graph
from regluon.comparison import recorder
from regluon.comparison.inputs import as_inputs, reporting
from regluon.comparison.layer_errors import LayerError, Measurement, Net
from regluon.comparison.models import Model
from regluon.comparison.results import Cause, ComparisonError, Result, Row, SideSummary, Status, Verdict
from regluon.comparison.sides import Side, parse_side

ALLOWANCE = 0.05  # a layer with well-spread values loses 1 to 3% to 8 bits
_NOTE = (
    "Errors are root mean squares, relative to that of the float model's result. A layer's own error is measured on "
    "the float model's inputs to it, rounded as the int8 model rounds them. Names are those that exclusions take."
)


def is_model(side: Any) -> bool:
    """Whether a side is a block or a checkpoint's prefix. Words and files come first."""
    if isinstance(side, mx.gluon.Block):
        return True
    if not (isinstance(side, str | os.PathLike) and os.path.isfile(f"{os.fspath(side)}-symbol.json")):
        return False
    try:
        parse_side(side)
    except ComparisonError:
        return True
    return False


def _float_side(text: Any) -> Side:
    side = None if is_model(text) else parse_side(text)
    words = {word.strip() for word in side.label.split(",")} if side else set()
    if not side or side.python or side.recording or side.is_export or "train" in words:
        raise ComparisonError("Beside an int8 model, the other side says where the float model predicts, such as cpu.")
    if side.words["dtype"] != "float32":
        raise ComparisonError(f"An int8 model is compared with float32, but the side {side.label!r} has another type.")
    return side


def _net(model: Model, inputs: Sequence[np.ndarray], ctx: mx.Context) -> Net:
    with reporting(f"The model {model.name} failed"):
        block = model.build(len(inputs))
        if not isinstance(block, mx.gluon.HybridBlock):
            raise ComparisonError(f"{model.name} is no HybridBlock, so it has no graph in float32 or in int8.")
        recorder.initialize(block, inputs)
        given = [recorder.to_array(each, "float32", ctx) for each in inputs]
        traced, params = float_graph(block, call_arguments(block, given, is_exact=True))
        names = [variable.name for variable in traced.inputs]
        if len(names) != len(inputs):
            raise ComparisonError(f"{model.name} takes {len(names)} inputs, but got {len(inputs)}.")
        arrays = {name: array.as_in_context(ctx) for name, array in params.items()}
        return Net(traced.graph._outputs, names, arrays | dict(zip(names, as_classic(given), strict=True)))


def _check_origin(floats: Net, int8: Net, model: Model, quantized: Model) -> None:
    if any(map(is_int8, nodes_of(floats.outputs))):
        raise ComparisonError(f"{model.name} is in int8. Give the float model first, and the int8 one as a side.")
    if not any(map(is_int8, nodes_of(int8.outputs))):
        raise ComparisonError(f"A model as a side must be in int8, but {quantized.name} has no quantized layer.")
    for name in sorted(floats.arrays.keys() & int8.arrays.keys() - {*floats.input_names, *int8.input_names}):
        # MXNet overwrites a fixed gamma when it runs.
        if not name.endswith("gamma") and not recorder.identical(
            *(net.arrays[name].asnumpy() for net in (floats, int8))
        ):
            raise ComparisonError(f"The two models differ in {name!r}. Give the float weights that were quantized.")


def _status(own: float, accumulated: float) -> Status:
    if own > ALLOWANCE:
        return "different"
    return "inherited" if accumulated > ALLOWANCE else "rounding" if accumulated or own else "same"


def _row(layer: LayerError) -> Row:
    kind = " + ".join(node.op_name for node in layer.originals)
    covers = tuple(node.name for node in layer.originals) if len(layer.originals) > 1 else ()
    errors = layer.accumulated, layer.own, ALLOWANCE
    return Row(0, "forward", layer.name, kind, "output", *errors, _status(layer.own, layer.accumulated), covers=covers)


def _cause(layer: LayerError) -> Cause:
    place = layer.originals[0].layer
    called = f"{layer.name} ({place.path})" if place and place.path else layer.name
    names, reason = [layer.name], "its weights or its result have outliers, or lie beyond the calibrated range"
    if layer.from_inputs > layer.own / 2:
        reason = f"rounding its input alone costs {layer.from_inputs:.1%}, so that has outliers or is clipped"
        names += layer.feeders  # they would round it all the same
    remedy = f"Quantize with exclude_layers={names!r}, or try another calib_mode or more calibration data."
    return Cause("quantization", layer.name, 0, f"{called} is {layer.own:.1%} off by itself: {reason}.", remedy)


def compare_with_int8(model: Model, inputs: Any, a: Any, b: Any) -> Result:
    """One of ``a`` and ``b`` is the int8 model, and the other says where both run."""
    int8_is_first = is_model(a)
    side, quantized = (_float_side(b), Model(a)) if int8_is_first else (_float_side(a), Model(b))
    arrays = model.usual_inputs() if inputs is None else as_inputs(inputs)
    kind, _, number = side.words["context"].partition(":")
    ctx = mx.Context(kind, int(number or 0))
    with settings.Change(**side.settings):
        floats, int8 = _net(model, arrays, ctx), _net(quantized, arrays, ctx)
        _check_origin(floats, int8, model, quantized)
        with reporting(f"Cannot compare {model.name} with the int8 model"):
            found = Measurement(floats, int8)
        gpu_is_cpu = kind == "gpu" and settings.current.gpu_as == "cpu"

    rows = list(map(_row, found.layers))
    for position, error in enumerate(found.outputs):
        tensor = "output" if len(found.outputs) == 1 else f"output {position}"
        rows.append(Row(0, "forward", "", model.name, tensor, error, 0.0, ALLOWANCE, _status(0.0, error)))
    by_error = sorted(found.layers, key=lambda layer: layer.own, reverse=True)
    first = next((row for row in rows if row.status == "different"), None)
    summary = (
        f"The int8 model's output is {max(found.outputs):.1%} off. "
        f"The largest error of a layer's own is {by_error[0].own:.1%}, in {by_error[0].name}."
    ) + " The gpu was the CPU." * gpu_is_cpu
    sides = [
        SideSummary(label, recorder.versions(), side.words["context"], dtype, True, False, gpu_is_cpu)
        for label, dtype in ((side.label, "float32"), (quantized.name, "int8"))
    ]
    side_a, side_b = sides[::-1] if int8_is_first else sides
    causes = [_cause(layer) for layer in by_error if layer.own > ALLOWANCE]
    verdict: Verdict = "different" if first else "same" if all(row.status == "same" for row in rows) else "rounding"
    return Result(verdict, summary, first, model.name, side_a, side_b, 1, rows, causes, [_NOTE])
