"""The BatchNorm operators. They differ in their attributes only; ``kernels/batch_norm`` holds the one rule."""

from __future__ import annotations

import math
import weakref
from typing import Any

from torch import Tensor

from mxnet._core import dtypes, layers
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.kernels.batch_norm import Options
from mxnet._core.kernels.batch_norm import batch_norm as normalize
from mxnet._core.kernels.batch_norm.synchronized import Shard
from mxnet._core.kernels.dense_batch_norm import dense_batch_norm as fused_with_dense
from mxnet._core.ops.nn import sharded_batch
from mxnet._core.registry.attributes import Attrs, Double, Floats
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, axis_index, known, no_rule, require, show

_PER_CHANNEL = range(1, 5)
_ADDEND = 5
_DEFAULT_EPS = 0.0010000000474974513  # 1e-3 in float32
Outputs = Tensor | tuple[Tensor, Tensor, Tensor]

_PARAMETERS = """
data : NDArray or Symbol
    The batch. The result has its shape.
gamma, beta : NDArray or Symbol
    The scale and the shift, with one value for each channel.
moving_mean, moving_var : NDArray or Symbol
    The running statistics, with one value for each channel. Training writes them in place.
eps : float
    Added to the variance, to avoid a division by 0.
momentum : float
    The share of the old value that a running statistic keeps at each training call.
fix_gamma : bool
    Compute with a scale of 1, and in training write 1 into ``gamma``. It is on by default.
use_global_stats : bool
    Use the running statistics in training too, and leave them as they are.
output_mean_var : bool
    Also give the two statistics that were used, each with one value for each channel.
"""
_AXIS_AND_HINTS = """
axis : int
    The axis of the channels. The statistics are taken over all others.
cudnn_off, min_calib_range, max_calib_range
    Hints for other engines, which change no result.
"""


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0, *range(_ADDEND, len(shapes.inputs))], [0])
    data = shapes.inputs[0]
    if data is None:
        return
    require(data, "data must have at least one dimension.")
    axis = axis_index(getattr(attrs, "axis", 1), len(data))
    channels = data[axis]
    for index in _PER_CHANNEL:
        given = shapes.inputs[index]
        if not known(given):
            shapes.input(index, (channels,))
        elif channels != UNKNOWN:
            # MXNet reads the first values of an array of any shape, and programs rely on that.
            require(
                math.prod(given) >= channels,
                f"{shapes.names[index]} needs a value for each of the {channels} channels on axis {axis}, "
                f"got shape {show(given)}. Check in_channels and axis.",
            )
    for index in range(1, len(shapes.outputs)):
        shapes.output(index, (channels,))


def _dtype(types: Types, attrs: Attrs) -> None:
    types.unify([0, *range(_ADDEND, len(types.inputs))], [0])
    data = types.inputs[0]
    if data is None:
        return
    require(data.is_floating_point, f"data must be floating-point, got {dtypes.NAMES[data]}. Convert with astype().")
    for index in _PER_CHANNEL:
        types.input(index, dtypes.accumulator(data))
    for index in range(1, len(types.outputs)):
        types.output(index, dtypes.accumulator(data))


_COMMON: dict[str, Any] = {
    "shape": _shape,
    "dtype": _dtype,
    "aux": ("moving_mean", "moving_var"),
    "mutates": lambda attrs: (1, 3, 4) if attrs.fix_gamma else (3, 4),
}
_PUBLIC: dict[str, Any] = {
    **_COMMON,
    "outputs": lambda attrs: ("output", "mean", "var") if attrs.output_mean_var else ("output",),
    "input_init": {"moving_mean": '["zero", {}]', "moving_var": '["one", {}]'},
}


@op("BatchNorm", **_PUBLIC)
@fill_doc(parameters=_PARAMETERS, axis_and_hints=_AXIS_AND_HINTS)
def batch_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    *,
    eps: Double = _DEFAULT_EPS,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    axis: int = 1,
    cudnn_off: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    training: bool,
) -> Outputs:
    """``(data - mean) / sqrt(variance + eps) * gamma + beta``, for each channel on ``axis``.

    In training, the mean and the biased variance are the batch's, and the call moves each running statistic to
    ``momentum * old + (1 - momentum) * batch``. In prediction the running ones are used. The outputs that
    ``output_mean_var`` adds are the mean and ``1 / sqrt(variance + eps)``. 16-bit data takes float32 for the four other
    inputs.

    Parameters
    ----------
    {parameters}
    {axis_and_hints}

    Examples
    --------
    >>> gamma, beta, mean, var = (mx.nd.array([value]) for value in (1, 0, 3, 4))
    >>> mx.nd.BatchNorm(mx.nd.array([[1], [7]]), gamma, beta, mean, var, eps=0).asnumpy().tolist()
    [[-1.0], [2.0]]
    """
    options = Options(axis % data.ndim, eps, momentum, training and not use_global_stats)
    y, moments = _run(data, gamma, beta, moving_mean, moving_var, None, options, fix_gamma, training)
    return _with_moments(y, moments[0], (moments[1] + eps).rsqrt()) if output_mean_var else y


@op("_contrib_BatchNormWithReLU", **_PUBLIC)
@fill_doc(parameters=_PARAMETERS, axis_and_hints=_AXIS_AND_HINTS)
def batch_norm_with_relu(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    *,
    eps: Double = _DEFAULT_EPS,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    axis: int = 1,
    cudnn_off: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
    training: bool,
) -> Outputs:
    """``BatchNorm`` and then a ReLU, in one pass over the data.

    Parameters
    ----------
    {parameters}
    {axis_and_hints}
    """
    options = Options(axis % data.ndim, eps, momentum, training and not use_global_stats, relu=True)
    y, moments = _run(data, gamma, beta, moving_mean, moving_var, None, options, fix_gamma, training)
    return _with_moments(y, moments[0], (moments[1] + eps).rsqrt()) if output_mean_var else y


@op("BatchNorm_v1", **_PUBLIC)
@fill_doc(parameters=_PARAMETERS)
def batch_norm_v1(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    *,
    eps: float = 1e-3,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    training: bool,
) -> Outputs:
    """``BatchNorm`` on axis 1, as old models name it. Its third output is the variance itself.

    Parameters
    ----------
    {parameters}
    """
    options = Options(1, eps, momentum, training and not use_global_stats)
    y, moments = _run(data, gamma, beta, moving_mean, moving_var, None, options, fix_gamma, training)
    return _with_moments(y, moments[0], moments[1]) if output_mean_var else y


@op("_contrib_SyncBatchNorm", **_PUBLIC)
@fill_doc(parameters=_PARAMETERS)
def sync_batch_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    *,
    eps: float = 1e-3,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    ndev: int = 1,
    key: str,
    training: bool,
) -> Outputs:
    """``BatchNorm_v1`` for a batch that is split over all workers, and in each over ``ndev`` threads.

    The threads find each other by ``key``. If they do not run at the same time, each uses its own share, and warns.

    Parameters
    ----------
    {parameters}
    ndev : int
        The number of threads in this process that each hold a share of the batch.
    key : str
        A name that is the same for all shares of one layer, and differs between layers.
    """
    options = Options(1, eps, momentum, training and not use_global_stats)
    y, moments = _run(data, gamma, beta, moving_mean, moving_var, None, options, fix_gamma, training, ndev, key)
    return _with_moments(y, moments[0], moments[1]) if output_mean_var else y


@op("_fused_batch_norm", internal=True, **_COMMON)
def fused_batch_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    addend: Tensor | None = None,
    *,
    eps: Double,
    momentum: float,
    fix_gamma: bool,
    use_global_stats: bool,
    axis: int = 1,
    relu: bool = False,
    clip: Floats | None = None,
    ndev: int = 1,
    key: str | None = None,
    training: bool,
) -> Tensor:
    """``BatchNorm(data) + addend``, and then a ReLU or a clip. With a ``key`` it is a SyncBatchNorm."""
    options = Options(axis % data.ndim, eps, momentum, training and not use_global_stats, relu, clip)
    return _run(data, gamma, beta, moving_mean, moving_var, addend, options, fix_gamma, training, ndev, key)[0]


@op("_dense_batch_norm", internal=True, shape=no_rule, dtype=no_rule, mutates=lambda attrs: (5, 6))
def dense_batch_norm(
    data: Tensor,
    weight: Tensor,
    bias: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    *,
    eps: Double,
    momentum: float,
    relu: bool = False,
    clip: Floats | None = None,
) -> Tensor:
    """FullyConnected, then BatchNorm by the batch's statistics, then a ReLU or a clip."""
    options = Options(1, eps, momentum, True, relu, clip)
    return fused_with_dense(data, weight, bias, gamma, beta, moving_mean, moving_var, options=options)


def _run(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    mean: Tensor,
    variance: Tensor,
    addend: Tensor | None,
    options: Options,
    fix_gamma: bool,
    training: bool,
    devices: int = 1,
    key: str | None = None,
) -> tuple[Tensor, Any]:
    channels = data.shape[options.axis]
    if fix_gamma and training:
        gamma.detach().fill_(1)
    scale = None if fix_gamma else _vector(gamma, channels)
    beta, mean, variance = _vector(beta, channels), _vector(mean, channels), _vector(variance, channels)
    if key is not None and options.use_batch:
        shard = Shard(data, scale, beta, addend, mean, variance)
        if (together := sharded_batch.normalize(shard, options, devices, key)) is not None:
            if together.batch_count == 1:
                _warn_of_one_value(data)
            return together.y, together.moments
    if options.use_batch and data.numel() == channels > 0:
        _warn_of_one_value(data)
    return normalize(data, scale, beta, mean, variance, addend, options)


def _vector(values: Tensor, channels: int) -> Tensor:
    values = values.contiguous()
    return values if values.shape == (channels,) else values.view(-1)[:channels]


def _with_moments(y: Tensor, mean: Tensor, spread: Tensor) -> Outputs:
    dtype = dtypes.accumulator(y.dtype)
    return y, mean.to(dtype, copy=True), spread.to(dtype, copy=True)


# By outermost block, because the layers inside a compiled one do not run as blocks.
_warned: weakref.WeakKeyDictionary[layers.BlockLike, set[layers.Layer | None]] = weakref.WeakKeyDictionary()


def _warn_of_one_value(data: Tensor) -> None:
    layer = layers.current_layer()
    if blocks := layers.running.blocks:
        warned = _warned.setdefault(blocks[0], set())
        if layer in warned:
            return
        warned.add(layer)
    warn(
        f"BatchNorm{f' {layer}' if layer else ''} is training on one value per channel (input shape "
        f"{tuple(data.shape)}). That value is its own mean, so the output is beta whatever the input. Use a larger "
        "batch, use_global_stats=True, predict mode (autograd.predict_mode()), or GroupNorm."
    )
