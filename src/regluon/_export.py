"""A model to ONNX or to plain PyTorch, verified."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core.export import saving
from mxnet._core.export.saving import ExportReport
from mxnet._core.export.source import ExportError
from mxnet._core.export.verification import ExportMismatch
from mxnet.gluon.block.capturing import source_of
from regluon.comparison import recorder
from regluon.comparison.engine import workspace
from regluon.comparison.inputs import as_inputs
from regluon.comparison.models import Model
from regluon.comparison.results import ComparisonError

__all__ = ["export", "ExportReport", "ExportError", "ExportMismatch"]


@contextmanager
def _as_export_errors() -> Iterator[None]:
    try:
        yield
    except ComparisonError as error:
        raise error.__cause__ if isinstance(error.__cause__, ExportError) else ExportError(str(error)) from None


def _flat(nest: Any) -> list[Any]:
    if isinstance(nest, list | tuple):
        return [leaf for each in nest for leaf in _flat(each)]
    return [] if nest is None else [nest]


def _example(net: Any, given: Any, ctx: mx.Context) -> Any:
    """``given`` as arrays, in the same lists. NumPy's floats take the type of the weights, as in a comparison."""
    if given is None or isinstance(given, list | tuple):
        return given and [_example(net, each, ctx) for each in given]
    if isinstance(given, mx.nd.NDArray):
        return recorder.to_array(given.asnumpy(), np.dtype(given.dtype).name, ctx, given)
    types = (np.dtype(each.dtype) for each in recorder.parameters_of(net).values())
    return recorder.to_array(given, next((each.name for each in types if each.kind == "f"), "float32"), ctx)


def _finish_initialization(net: Any, given: list[Any]) -> None:
    """Run a block whose shapes are deferred, so that it keeps the weights that are exported."""
    if deferred := next((each for each in recorder.parameters_of(net).values() if each._deferred_init), None):
        with mx.autograd.pause():
            net(*_example(net, given, deferred.list_ctx()[0]))


def export(
    net: Any,
    x: Any,
    output: str | os.PathLike[str],
    *,
    to: str | None = None,
    dynamic_batch: bool = True,
    dynamic_axes: Mapping[str | int, Mapping[int, str]] | None = None,
    opset: int | None = None,
) -> ExportReport:
    """Write a model as an ONNX file or as plain PyTorch, once the result is shown to compute the same.

    The export runs on the CPU against the model, on ``x`` and on other data at another size of each dynamic axis, and
    every layer is judged as ``compare`` judges it. Whatever fails, the files of an earlier export stay as they were.

    Parameters
    ----------
    net : Block or str
        A block, or the text of a MODEL: a zoo name, ``file.py:function`` or a checkpoint's prefix.
    x : NDArray, numpy.ndarray or a list of them
        An example of each input, in lists where the block takes lists, as in ``[x, [h, c]]``. None
        stands for two images, for a zoo name.
    output : str or path
        The file for ONNX. For PyTorch, the folder that gets ``model.py`` and ``model.safetensors``.
    to : {'onnx', 'pytorch'}
        The format. Left out, it is ONNX if ``output`` ends in ``.onnx``, and else PyTorch.
    dynamic_batch : bool
        Take any batch size, if the model does.
    dynamic_axes : dict
        Further axes of any size, by an input's position or name: ``{0: {2: "height", 3: "width"}}``. Axes of one name
        must be equally long.
    opset : int
        ONNX's opset, from 18 on.

    Returns
    -------
    ExportReport
        The files, what was verified, and notes.

    Raises
    ------
    ExportMismatch
        If a layer differs. Its ``layer`` is the first that does.
    ExportError
        For any other failure. Operators that cannot be exported are all listed, with their layers.
    """
    to = to or ("onnx" if Path(output).suffix.lower() == ".onnx" else "pytorch")
    saving.exporter(to)
    saving.check_place(to, output)
    if opset is not None and to != "onnx":
        raise ExportError("An opset is ONNX's. Leave it out of an export to PyTorch.")
    with _as_export_errors():
        model = Model(net)
        given = model.usual_inputs() if x is None else list(x) if isinstance(x, list | tuple) else [x]
        arrays = as_inputs(_flat(given))
    if model.text is None:
        _finish_initialization(net, given)
    with _as_export_errors(), workspace(f"Cannot export {model.name}"):
        block, notes = model.build(len(arrays)), []
        if not hasattr(block, "_checkpoint"):
            lacking = [each for each in recorder.parameters_of(block).values() if each._data is None]
            if any(not each._deferred_init for each in lacking):
                notes.append(
                    "The model had no weights, so it got seeded ones. Load the trained ones before the export."
                )
            recorder.initialize(block, arrays)
        source = source_of(block, _example(block, given, mx.cpu()), dynamic_batch, dynamic_axes)
        source.notes[:0] = notes
        if hasattr(block, "_checkpoint"):
            source.name = Path(model.name).name
        return saving.export(source, to, output, **({} if opset is None else {"opset": opset}))
