"""Softmax and its relatives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.precision import widened
from mxnet._core.registry.attributes import Attrs, Double, DType
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, Types, axis_index, declared_type, float_type, require, same_shape, show

_OPTIONS = """
axis : int
    The axis of the classes.
temperature : float
    Divides the scores first, so that a larger one evens out the result. None means 1.
dtype : str or numpy.dtype
    The floating-point type of the result. None keeps that of the data.
"""


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.temperature != 0, "temperature must not be 0.")
    require(
        not attrs.use_length or len(shapes.inputs) == 2,
        "only softmax takes a length. Leave out use_length, and mask the data with SequenceMask.",
    )
    shapes.unify([0])
    if (data := shapes.inputs[0]) is not None:
        axis = axis_index(attrs.axis, max(len(data), 1))
        if attrs.use_length:
            shapes.input(1, data[:axis] + data[axis + 1 :] or (1,))


def _type(types: Types, attrs: Attrs) -> None:
    declared_type(types, attrs)
    if (dtype := types.outputs[0]) is not None:
        require(dtype.is_floating_point, f"the result cannot be {dtypes.NAMES[dtype]}. Pass dtype='float32'.")
    if len(types.inputs) == 2 and types.inputs[1] is None and types.inputs[0] is not None:
        types.input(1, torch.int32)


def _normalized(
    function: Callable[[Tensor, int], Tensor], data: Tensor, axis: int, temperature: float | None, dtype: DType | None
) -> Tensor:
    dtype = dtype or data.dtype
    if dtype is data.dtype and temperature in (None, 1):
        return function(data, axis)  # PyTorch's kernels sum half precision in float32
    scores = widened(data.to(torch.promote_types(data.dtype, dtype)))
    return function(scores if temperature is None else scores / temperature, axis).to(dtype)


@op(
    "softmax",
    shape=_shape,
    dtype=_type,
    inputs=lambda attrs: ("data", "length") if attrs.use_length else ("data",),
    methods=("softmax",),
)
@fill_doc(options=_OPTIONS)
def softmax(
    data: Tensor,
    length: Tensor | None = None,
    *,
    axis: int = -1,
    temperature: Double | None = None,
    dtype: DType | None = None,
    use_length: bool | None = False,
) -> Tensor:
    """``exp(x / temperature)``, scaled to sum to 1 along ``axis``.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores, of any shape. The result has this shape.
    length : NDArray or Symbol
        For each line, how many of its first elements take part. The others give 0. It has the data's shape without
        ``axis``.
    {options}
    use_length : bool
        Whether ``length`` is given.

    Examples
    --------
    >>> mx.nd.softmax(mx.nd.array([[1, 1], [0, -np.inf]])).asnumpy().tolist()
    [[0.5, 0.5], [1.0, 0.0]]
    """
    if length is None or data.ndim == 0:
        return _normalized(torch.softmax, data, axis, temperature, dtype)
    axis %= data.ndim
    positions = torch.arange(data.shape[axis], device=data.device).view(-1, *[1] * (data.ndim - axis - 1))
    beyond = positions >= length.long().reshape(*data.shape[:axis], 1, *data.shape[axis + 1 :])

    def masked(scores: Tensor, axis: int) -> Tensor:
        # The lowest finite score, because a line of length 0 would be NaN with -inf.
        return scores.masked_fill(beyond, torch.finfo(scores.dtype).min).softmax(axis).masked_fill(beyond, 0)

    return _normalized(masked, data, axis, temperature, dtype)


@op("log_softmax", shape=_shape, dtype=_type, methods=("log_softmax",))
@fill_doc(options=_OPTIONS)
def log_softmax(
    data: Tensor,
    *,
    axis: int = -1,
    temperature: Double | None = None,
    dtype: DType | None = None,
    use_length: bool | None = False,
) -> Tensor:
    """The logarithm of ``softmax``, accurate for tiny probabilities too.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores, of any shape. The result has this shape.
    {options}
    use_length : bool
        Must be off: only ``softmax`` takes lengths.

    Examples
    --------
    >>> mx.nd.log_softmax(mx.nd.array([0, -1000])).asnumpy().tolist()
    [0.0, -1000.0]
    """
    return _normalized(torch.log_softmax, data, axis, temperature, dtype)


@op("softmin", shape=_shape, dtype=_type, methods=("softmin",))
@fill_doc(options=_OPTIONS)
def softmin(
    data: Tensor,
    *,
    axis: int = -1,
    temperature: Double | None = None,
    dtype: DType | None = None,
    use_length: bool | None = False,
) -> Tensor:
    """``softmax`` of the negated data.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores, of any shape. The result has this shape.
    {options}
    use_length : bool
        Must be off: only ``softmax`` takes lengths.
    """
    return _normalized(torch.softmax, data, axis, -(temperature or 1), dtype)


def _activation_shape(shapes: Shapes, attrs: Attrs) -> None:
    same_shape(shapes, attrs)
    if (data := shapes.inputs[0]) is not None:
        least = 2 if attrs.mode == "channel" else 1
        require(len(data) >= least, f"mode={attrs.mode!r} needs {least} dimensions or more, got shape {show(data)}.")


@op("SoftmaxActivation", shape=_activation_shape, dtype=float_type)
def softmax_activation(data: Tensor, *, mode: Literal["instance", "channel"] = "instance") -> Tensor:
    """Softmax along the last axis (``instance``) or along axis 1 (``channel``).

    Parameters
    ----------
    data : NDArray or Symbol
        Scores. The result has their shape.
    mode : {'instance', 'channel'}
        Which axis holds the classes.

    Examples
    --------
    >>> mx.nd.SoftmaxActivation(mx.nd.zeros((1, 4))).asnumpy().tolist()
    [[0.25, 0.25, 0.25, 0.25]]
    """
    return data.softmax(1 if mode == "channel" else -1)
