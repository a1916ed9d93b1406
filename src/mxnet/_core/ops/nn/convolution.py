"""Convolution and its transpose, in one to three dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import torch_convolution
from mxnet._core.kernels.precision import needs_wider_products
from mxnet._core.ops.nn.fully_connected import weighted_inputs
from mxnet._core.ops.nn.windows import (
    FILTERS_DOC,
    WINDOW_DOC,
    Layout,
    Window,
    fit_to_kernel,
    is_channels_last,
    pad_space,
    per_axis,
    read_windows,
)
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, require, show

LayoutName = Literal["NCW", "NCHW", "NCDHW", "NWC", "NHWC", "NDHWC"]
Tuning = Literal["off", "limited_workspace", "fastest"]

_LAYOUT = """
cudnn_tune, cudnn_off
    Hints for other engines, which have no effect.
layout : str
    The order of the axes, such as ``NCHW`` or ``NHWC``. None puts the channels before the space.
"""


def _parameter_shapes(shapes: Shapes, attrs: Attrs, layout: Layout, channels: int, *, transposed: bool) -> None:
    filters, groups, weight = attrs.num_filter, attrs.num_group, shapes.inputs[1]
    require(filters > 0 and groups > 0, f"num_filter and num_group must be at least 1, got {filters} and {groups}.")
    require(filters % groups == 0, f"num_group ({groups}) must divide num_filter ({filters}).")
    if channels != UNKNOWN:
        require(channels > 0, "data has no channels.")
        require(channels % groups == 0, f"num_group ({groups}) must divide the data's {channels} channels.")
        if weight is not None:
            first, second, _ = layout.split(weight, "weight")
            expected = first if transposed else second * groups
            require(
                expected < 0 or expected == channels,
                f"weight expects {expected} input channels, data has shape {show(shapes.inputs[0])}. "
                "Check in_channels and layout.",
            )
    # UNKNOWN // groups is UNKNOWN.
    first, second = (channels, filters // groups) if transposed else (filters, channels // groups)
    shapes.input(1, layout.join(first, second, attrs.kernel))
    if not attrs.no_bias:
        shapes.input(2, (filters,))


def _convolution_shape(shapes: Shapes, attrs: Attrs) -> None:
    windows = read_windows(attrs)
    layout = Layout(attrs.layout, len(windows))
    if shapes.inputs[0] is None:
        return
    batch, channels, space = layout.split(shapes.inputs[0])
    _parameter_shapes(shapes, attrs, layout, channels, transposed=False)
    counts = [UNKNOWN if size == UNKNOWN else each.count(size) for each, size in zip(windows, space, strict=True)]
    shapes.output(0, layout.join(batch, attrs.num_filter, counts))
    if (output := shapes.outputs[0]) is not None:
        batch, _, found = layout.split(output)
        # With a larger stride, several lengths give the same count.
        lengths = [
            count + each.span - 1 - 2 * each.pad if each.stride == 1 and count != UNKNOWN else UNKNOWN
            for each, count in zip(windows, found, strict=True)
        ]
        shapes.input(0, layout.join(batch, channels, lengths))


def _convolve(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Ints,
    pad: Ints,
    dilate: Ints,
    groups: int,
    adj: Ints | None = None,
) -> Tensor:
    """Channels-first convolution; with ``adj``, the transposed one."""
    if needs_wider_products(data):
        bias = None if bias is None else bias.float()
        return _convolve(data.float(), weight.float(), bias, stride, pad, dilate, groups, adj).to(data.dtype)
    ones, zeros = (1,) * (data.ndim - 2), (0,) * (data.ndim - 2)
    steps = torch_convolution.Steps(stride or ones, pad or zeros, dilate or ones, adj is not None, adj or zeros, groups)
    return torch_convolution.convolve(data, weight, bias, steps)


@fill_doc(window_doc=WINDOW_DOC, filters_doc=FILTERS_DOC, layout=_LAYOUT)
def convolution(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Ints,
    stride: Ints = (),
    dilate: Ints = (),
    pad: Ints = (),
    num_filter: int,
    num_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    cudnn_tune: Tuning | None = None,
    cudnn_off: bool = False,
    layout: LayoutName | None = None,
) -> Tensor:
    """Slides ``num_filter`` kernels over the data and sums the products (a cross-correlation), then adds ``bias``.

    An axis of length n becomes ``(n + 2 * pad - dilate * (kernel - 1) - 1) // stride + 1`` long. The padding is zeros.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, *space)`` with one to three spatial axes, or as ``layout`` says.
    weight : NDArray or Symbol
        Of shape ``(num_filter, channels / num_group, *kernel)``, with its channels last if ``layout`` has them so.
    bias : NDArray or Symbol
        One value for each output channel.
    {window_doc}
    {filters_doc}
    {layout}

    Examples
    --------
    >>> signal, weight = mx.nd.array([[[1, 2, 4]]]), mx.nd.array([[[-1, 1]]])
    >>> mx.nd.Convolution(signal, weight, kernel=(2,), num_filter=1, no_bias=True).asnumpy().tolist()
    [[[1.0, 2.0]]]
    """
    if is_channels_last(layout):
        return _convolve(data.movedim(-1, 1), weight.movedim(-1, 1), bias, stride, pad, dilate, num_group).movedim(
            1, -1
        )
    return _convolve(data, weight, bias, stride, pad, dilate, num_group)


for _name, _complete in ("Convolution", None), ("Convolution_v1", fit_to_kernel):
    op(_name, shape=_convolution_shape, dtype=float_type, inputs=weighted_inputs, complete=_complete)(convolution)


def _reach(window: Window, length: int) -> int:
    """The length that ``length`` windows cover."""
    return window.stride * (length - 1) + window.span


def _margins_for(target_shape: Ints, windows: Sequence[Window], space: Sequence[int]) -> tuple[Ints, Ints]:
    """The ``pad`` and ``adj`` that give ``target_shape``."""
    excess = [_reach(each, size) - target for each, size, target in zip(windows, space, target_shape, strict=True)]
    return tuple((each + 1) // 2 for each in excess), tuple(each % 2 for each in excess)


def _deconvolution_shape(shapes: Shapes, attrs: Attrs) -> None:
    windows = read_windows(attrs)
    layout, adj = Layout(attrs.layout, len(windows)), per_axis(attrs, "adj", 0)
    targets = per_axis(attrs, "target_shape", 1) if any(attrs.target_shape) else ()
    if shapes.inputs[0] is None:
        return
    batch, channels, space = layout.split(shapes.inputs[0])
    _parameter_shapes(shapes, attrs, layout, channels, transposed=True)
    lengths = list(targets or (UNKNOWN,) * len(windows))
    for axis, (window, size) in enumerate(zip(windows, space, strict=True)):
        require(targets or adj[axis] < window.stride, f"adj must be less than the stride, got {adj}.")
        if size == UNKNOWN:
            continue
        reach = _reach(window, size)
        if targets:
            require(targets[axis] <= reach, f"target_shape {targets} is too large: axis {axis} can be {reach} at most.")
        else:
            lengths[axis] = reach - 2 * window.pad + adj[axis]
            require(lengths[axis] > 0, f"pad {attrs.pad} leaves no output.")
    shapes.output(0, layout.join(batch, attrs.num_filter, lengths))
    if (output := shapes.outputs[0]) is not None:
        shapes.input(0, layout.join(output[0], channels, space))


@op(
    "Deconvolution",
    shape=_deconvolution_shape,
    dtype=float_type,
    inputs=weighted_inputs,
    complete=lambda attrs: fit_to_kernel(attrs, ["target_shape"]),
)
@fill_doc(window_doc=WINDOW_DOC, filters_doc=FILTERS_DOC, layout=_LAYOUT)
def deconvolution(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Ints,
    stride: Ints = (),
    dilate: Ints = (),
    pad: Ints = (),
    adj: Ints = (),
    target_shape: Ints = (),
    num_filter: int,
    num_group: int = 1,
    workspace: int = 512,
    no_bias: bool = True,
    cudnn_tune: Tuning | None = None,
    cudnn_off: bool = False,
    layout: LayoutName | None = None,
) -> Tensor:
    """The transpose of ``Convolution``: each element adds a scaled kernel to the output.

    An axis of length n becomes ``stride * (n - 1) + dilate * (kernel - 1) + 1 - 2 * pad + adj`` long, so ``pad`` crops
    the output. Unlike in ``Convolution``, ``no_bias`` is on by default.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, *space)`` with one to three spatial axes, or as ``layout`` says.
    weight : NDArray or Symbol
        Of shape ``(channels, num_filter / num_group, *kernel)``, with its second axis last if ``layout`` has the
        channels last.
    bias : NDArray or Symbol
        One value for each output channel.
    {window_doc}
    adj : tuple of int
        Extra length at the end of each spatial axis, below the stride.
    target_shape : tuple of int
        The lengths of the output's spatial axes. If given, it replaces ``pad`` and ``adj``.
    {filters_doc}
    {layout}

    Examples
    --------
    >>> signal, weight = mx.nd.array([[[1, 2]]]), mx.nd.array([[[1, 10]]])
    >>> mx.nd.Deconvolution(signal, weight, kernel=(2,), stride=(2,), num_filter=1).asnumpy().tolist()
    [[[1.0, 10.0, 2.0, 20.0]]]
    """
    if is_channels_last(layout):
        data, weight = data.movedim(-1, 1), weight.movedim(-1, 1)
    if any(target_shape):
        windows = read_windows(Attrs(kernel=kernel, stride=stride, dilate=dilate))
        pad, adj = _margins_for(target_shape, windows, data.shape[2:])
        # The odd element is cropped here, since PyTorch wants `adj` below the stride.
        even = tuple(each - odd for each, odd in zip(pad, adj, strict=True))
        result = _convolve(data, weight, bias, stride, even, dilate, num_group, adj=())
        result = pad_space(result, [-odd for odd in adj], [0] * len(adj))
    else:
        result = _convolve(data, weight, bias, stride, pad, dilate, num_group, adj)
    return result.movedim(1, -1) if is_channels_last(layout) else result
