"""Normalisation layers."""

from __future__ import annotations

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Term, product


@rule("BatchNorm", "BatchNorm_v1", "_contrib_SyncBatchNorm", "_contrib_BatchNormWithReLU")
def batch_norm(c: Context) -> list[Term]:
    axis, eps = getattr(c.attrs, "axis", 1) % c.rank, float(c.attrs.eps)
    channels = c.sizes()[axis]
    gamma, beta, mean, variance = (
        each if c.shape(index) == (channels,) else each.reshape(-1).cut(0, 0, channels)
        for index, each in enumerate(c.inputs[1:], 1)
    )
    if c.attrs.fix_gamma:
        gamma = beta.like([1] * channels) if isinstance(channels, int) else c.full([channels], 1, beta.dtype)
    data = c.data.cast(beta.dtype)
    data = data.move_axis(axis, 1, c.rank) if c.rank > 1 else data.unsqueeze(0)
    result = data.op("BatchNormalization", gamma, beta, mean, variance, epsilon=eps)
    result = result.move_axis(1, axis, c.rank) if c.rank > 1 else result.squeeze(0)
    if c.node.op_name == "_contrib_BatchNormWithReLU":
        result = result.op("Relu")
    if not c.attrs.output_mean_var:
        return [result]
    gives_variance = c.node.op_name in ("BatchNorm_v1", "_contrib_SyncBatchNorm")
    return [result, mean, variance if gives_variance else 1 / (variance + eps).op("Sqrt")]


def _statistics(c: Context, data: Term, axis: int) -> list[Term]:
    if not c.attrs.output_mean_var:
        return []
    mean = data.widened().reduce("ReduceMean", axis)
    centred = data.widened() - mean
    return [mean, ((centred * centred).reduce("ReduceMean", axis) + c.attrs.eps).op("Sqrt")]


@rule("LayerNorm")
def layer_norm(c: Context) -> list[Term]:
    lines = c.data.move_axis(c.attrs.axis, -1, c.rank)
    result = lines.op("LayerNormalization", *c.inputs[1:], axis=-1, epsilon=float(c.attrs.eps))
    return [result.move_axis(-1, c.attrs.axis, c.rank), *_statistics(c, c.data, c.attrs.axis)]


@rule("GroupNorm")
def group_norm(c: Context) -> list[Term]:
    # MXNet has one scale for each group, so each group is one channel of an instance norm.
    sizes, groups = c.sizes(), c.attrs.num_groups
    grouped = c.data.reshape(sizes[0], groups, product(sizes[1:]) // groups)
    result = grouped.op("InstanceNormalization", *c.inputs[1:], epsilon=float(c.attrs.eps))
    return [c.as_result(result, sizes), *(each.squeeze(2) for each in _statistics(c, grouped, 2))]


@rule("InstanceNorm")
def instance_norm(c: Context) -> Term:
    return c.data.op("InstanceNormalization", *c.inputs[1:], epsilon=float(c.attrs.eps))


@rule("L2Normalization")
def l2_normalization(c: Context) -> Term:
    axes = {"instance": range(1, c.rank), "channel": range(1, 2), "spatial": range(2, c.rank)}[c.attrs.mode]
    data = c.data.widened()
    return data / ((data * data).reduce("ReduceSum", *axes) + c.attrs.eps).op("Sqrt")


@rule("LRN")
def local_response_norm(c: Context) -> Term | None:
    attrs, sizes = c.attrs, c.sizes()
    if attrs.alpha <= 0 or attrs.beta <= 0:  # which ONNX Runtime refuses
        return None
    images = c.data if c.rank == 4 else c.data.reshape(*sizes[:2], product(sizes[2:]), 1)
    result = images.op(
        "LRN", alpha=float(attrs.alpha), beta=float(attrs.beta), bias=float(attrs.knorm), size=attrs.nsize
    )
    return result if c.rank == 4 else c.as_result(result, sizes)
