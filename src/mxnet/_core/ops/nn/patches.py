"""A convolution's windows as the columns of a matrix, and back."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.precision import widened
from mxnet._core.ops.nn.windows import WINDOW_DOC, Layout, Window, pad_space, per_axis, read_windows
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, known, require, show


def _positions(windows: Sequence[Window], space: Sequence[int]) -> int:
    return math.prod(window.count(length) for window, length in zip(windows, space, strict=True))


def _columns(padded: Tensor, windows: Sequence[Window]) -> Tensor:
    rank = len(windows)
    for axis, window in enumerate(windows, 2):
        padded = padded.unfold(axis, window.span, window.stride)[..., :: window.dilate]
    places, offsets = range(2, 2 + rank), range(2 + rank, 2 + 2 * rank)
    return padded.permute(0, 1, *offsets, *places).flatten(2 + rank).flatten(1, 1 + rank)


def _im2col_shape(shapes: Shapes, attrs: Attrs) -> None:
    windows = read_windows(attrs)
    if shapes.inputs[0] is not None:
        batch, channels, space = Layout(None, len(windows)).split(shapes.inputs[0])
        rows = UNKNOWN if channels == UNKNOWN else channels * math.prod(attrs.kernel)
        shapes.output(0, (batch, rows, _positions(windows, space) if known(space) else UNKNOWN))


@op("im2col", shape=_im2col_shape, dtype=float_type, may_alias=True)
@fill_doc(window_doc=WINDOW_DOC)
def im2col(data: Tensor, *, kernel: Ints, stride: Ints = (), dilate: Ints = (), pad: Ints = ()) -> Tensor:
    """Each window of a convolution as one column, in an array of shape ``(batch, channels * kernel size, windows)``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, *space)``, with one to three spatial axes.
    {window_doc}
    """
    windows = read_windows(Attrs(kernel=kernel, stride=stride, dilate=dilate, pad=pad))
    return _columns(pad_space(widened(data), pad, pad), windows).to(data.dtype)


def _col2im_shape(shapes: Shapes, attrs: Attrs) -> None:
    windows, area = read_windows(attrs), math.prod(attrs.kernel)
    require(attrs.output_size, "output_size must not be empty.")
    shapes.input(0, (UNKNOWN, UNKNOWN, _positions(windows, per_axis(attrs, "output_size", 1))))
    if (data := shapes.inputs[0]) is not None:
        batch, rows, _ = data
        require(rows == UNKNOWN or rows % area == 0, f"axis 1 must be a multiple of {area}, got shape {show(data)}.")
        shapes.output(0, (batch, rows // area, *attrs.output_size))


@op("col2im", shape=_col2im_shape, dtype=float_type)
@fill_doc(window_doc=WINDOW_DOC)
def col2im(
    data: Tensor, *, output_size: Ints, kernel: Ints, stride: Ints = (), dilate: Ints = (), pad: Ints = ()
) -> Tensor:
    """The transpose of ``im2col``: puts each column back in its window, and sums where windows overlap.

    Parameters
    ----------
    data : NDArray or Symbol
        Columns, of shape ``(batch, channels * kernel size, windows)``.
    output_size : tuple of int
        The spatial lengths of the result, which has the shape ``(batch, channels, *output_size)``.
    {window_doc}
    """
    windows = read_windows(Attrs(kernel=kernel, stride=stride, dilate=dilate, pad=pad))
    space = [length + 2 * window.pad for length, window in zip(output_size, windows, strict=True)]
    sources = _columns(torch.arange(math.prod(space), device=data.device).view(1, 1, *space), windows).flatten()
    batch, channels = len(data), data.shape[1] // math.prod(kernel)
    values = widened(data).reshape(batch, channels, len(sources))
    total = values.new_zeros(batch, channels, math.prod(space)).index_add(2, sources, values)
    margins = [-window.pad for window in windows]
    return pad_space(total.view(batch, channels, *space), margins, margins).to(data.dtype)
