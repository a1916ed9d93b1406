"""Convolutions, dense layers, normalization, pooling, dropout and activations, as modules of torch.nn."""

from __future__ import annotations

from collections.abc import Sequence

import torch

from mxnet._core.export.pytorch.rules.site import Site, option, required, rule
from mxnet._core.export.pytorch.statements import Stored
from mxnet._core.export.pytorch.text import listed, literal
from mxnet._core.ops.nn.windows import is_channels_last

_FROZEN_BATCH_NORM = '''class FrozenBatchNorm{0}d(nn.BatchNorm{0}d):
    """Uses the running statistics in training too, and leaves them as they are."""

    def forward(self, x):
        return F.batch_norm(x, self.running_mean, self.running_var, self.weight, self.bias, eps=self.eps)'''

DEFINITIONS = {
    **{f"FrozenBatchNorm{rank}d": _FROZEN_BATCH_NORM.format(rank) for rank in (1, 2, 3)},
    "GroupAffineNorm": '''class GroupAffineNorm(nn.GroupNorm):
    """Has one scale and one shift for each group, where nn.GroupNorm has them for each channel."""

    def __init__(self, num_groups, eps=1e-5, dtype=None):
        super().__init__(num_groups, num_groups, eps, dtype=dtype)

    def forward(self, x):
        size = x.shape[1] // self.num_groups
        weight, bias = self.weight.repeat_interleave(size), self.bias.repeat_interleave(size)
        return F.group_norm(x, self.num_groups, weight, bias, self.eps)''',
}
RUNNING_VARIANCE = (
    "In training, PyTorch's BatchNorm adds the unbiased variance of a batch to its running variance, where MXNet adds "
    "the biased one, and it refuses a batch with one value for each channel."
)
SYNCHRONIZED = (
    "SyncBatchNorm became BatchNorm. To train on several devices, call nn.SyncBatchNorm.convert_sync_batchnorm(model)."
)
MASKS = "Dropout draws its masks from PyTorch's generator, so a seed gives other masks than in MXNet."
DENSE_GRADIENT = "Embeddings get dense gradients, so weight decay and momentum also move the rows that a batch lacks."


def _compact(sizes: Sequence[int], default: int) -> int | tuple[int, ...]:
    return tuple(sizes) if len(set(sizes)) > 1 else next(iter(sizes), default)


def _along(layer: str, x: str, axis: int, wanted: int, rank: int) -> str:
    """Calls a layer that wants its channels on another axis."""
    if axis % rank == wanted % rank:
        return f"{layer}({x})"
    return f"{layer}({x}.movedim({axis}, {wanted})).movedim({wanted}, {axis})"


@rule("Convolution", "Convolution_v1", "Deconvolution")
def convolution(site: Site) -> str | None:
    attrs, rank, transposed = site.attrs, len(site.attrs.kernel), site.node.op_name == "Deconvolution"
    if transposed and any(attrs.target_shape):
        return None
    options = [
        option("stride", _compact(attrs.stride, 1), 1),
        option("padding", _compact(attrs.pad, 0), 0),
        *([option("output_padding", _compact(attrs.adj, 0), 0)] if transposed else []),
        option("dilation", _compact(attrs.dilate, 1), 1),
        option("groups", attrs.num_group, 1),
    ]
    state, channels_last = site.parameters("weight", "bias"), is_channels_last(attrs.layout)
    if state is None or channels_last:
        operands = [f"{each}.movedim(-1, 1)" if channels_last else each for each in site.inputs[:2]]
        given = [f"{each.keyword}={each.value}" for each in options if each.value != each.default]
        call = f"F.conv{'_transpose' * transposed}{rank}d({listed([*operands, *site.inputs[2:], *given])})"
        return call + ".movedim(1, -1)" * channels_last
    shape = state["weight"].tensor.shape
    layer = site.layer(
        f"nn.Conv{'Transpose' * transposed}{rank}d",
        "conv",
        required("in_channels", shape[0] if transposed else shape[1] * attrs.num_group),
        required("out_channels", attrs.num_filter),
        option("kernel_size", _compact(attrs.kernel, 1), None),
        *options,
        option("bias", "bias" in state, True),
        state=state,
    )
    return f"{layer}({site.x})"


@rule("FullyConnected")
def linear(site: Site) -> str | None:
    if len(site.inputs) > 2 and site.rank(2) != 1:
        return None
    x = site.x
    if site.attrs.flatten and site.rank() != 2:
        x += ".flatten(1)" if site.rank() > 2 else ".unsqueeze(1)"
    if (state := site.parameters("weight", "bias")) is None:
        return f"F.linear({listed([x, *site.inputs[1:]])})"
    outputs, inputs = state["weight"].tensor.shape
    sizes = required("in_features", inputs), required("out_features", outputs)
    return f"{site.layer('nn.Linear', 'linear', *sizes, option('bias', 'bias' in state, True), state=state)}({x})"


@rule("Embedding", "_contrib_SparseEmbedding")
def embedding(site: Site) -> str | None:
    attrs, state = site.attrs, site.parameters("weight")
    sizes = required("num_embeddings", attrs.input_dim), required("embedding_dim", attrs.output_dim)
    layer = site.layer("nn.Embedding", "embedding", *sizes, state=state) if state else None
    clamp = f".clamp(0, {layer}.num_embeddings - 1)" if layer else f".clamp(0, {attrs.input_dim - 1})"
    # A half-precision number may not hold the last index.
    is_wide = site.dtype() in (torch.float32, torch.float64) and attrs.input_dim <= 2**24
    indices = site.x + (clamp + ".long()" if is_wide else ".long()" * (site.dtype() != torch.int64) + clamp)
    site.notes += [DENSE_GRADIENT] * attrs.sparse_grad
    return f"{layer}({indices})" if layer else f"F.embedding({indices}, {site.inputs[1]})"


@rule("BatchNorm", "BatchNorm_v1", "_contrib_SyncBatchNorm", "_contrib_BatchNormWithReLU")
def batch_norm(site: Site) -> str | None:
    attrs, rank, state = site.attrs, site.rank(), site.parameters("weight", "bias")
    mean, variance = (site.stored(each, is_parameter=False) for each in site.node.inputs[3:])
    if state is None or mean is None or variance is None or attrs.output_mean_var or not 2 <= rank <= 5:
        return None
    axis = getattr(attrs, "axis", 1)
    state |= {"running_mean": mean, "running_var": variance}
    channels = site.lowering.shapes[site.node.inputs[0]][axis]
    if any(each.tensor.shape != (channels,) for each in state.values()):  # MXNet takes longer ones too
        return None
    if attrs.fix_gamma:
        gamma = state["weight"]
        state["weight"] = Stored((gamma.origin, "ones"), torch.ones_like(gamma.tensor), True, False)
    state["num_batches_tracked"] = Stored((mean.origin, "count"), torch.tensor(0), False, False)
    if not attrs.use_global_stats:
        site.notes += [RUNNING_VARIANCE, *[SYNCHRONIZED] * ("Sync" in site.node.op_name)]
    layer = site.layer(
        f"{'Frozen' if attrs.use_global_stats else 'nn.'}BatchNorm{max(rank - 2, 1)}d",
        "norm",
        required("num_features", channels),
        option("eps", site.number(attrs.eps), 1e-5),
        option("momentum", float(f"{1 - float(f'{attrs.momentum:.7g}'):.7g}"), 0.1),
        state=state,
    )
    call = _along(layer, site.x, axis, 1, rank)
    return f"F.relu({call})" if site.node.op_name.endswith("ReLU") else call


@rule("LayerNorm", "GroupNorm", "InstanceNorm")
def sample_norm(site: Site) -> str | None:
    attrs, rank, state = site.attrs, site.rank(), site.parameters("weight", "bias")
    if state is None or len(site.node.outputs) > 1:
        return None
    size, eps = len(state["weight"].tensor), option("eps", site.number(attrs.eps), 1e-5)
    if site.node.op_name == "LayerNorm":
        layer = site.layer("nn.LayerNorm", "norm", required("normalized_shape", size), eps, state=state)
        return _along(layer, site.x, attrs.axis, -1, rank)
    if site.node.op_name == "GroupNorm":
        return f"{site.layer('GroupAffineNorm', 'norm', required('num_groups', size), eps, state=state)}({site.x})"
    if rank > 5 or max(site.lowering.shapes[site.node.inputs[0]][2:]) < 2:  # PyTorch refuses a lone pixel
        return None
    arguments = required("num_features", size), eps, option("affine", True, False)
    return f"{site.layer(f'nn.InstanceNorm{rank - 2}d', 'norm', *arguments, state=state)}({site.x})"


@rule("LRN")
def local_response_norm(site: Site) -> str | None:
    attrs = site.attrs
    given = (("alpha", attrs.alpha, 1e-4), ("beta", attrs.beta, 0.75), ("k", attrs.knorm, 1))
    options = [option(keyword, site.number(value), default) for keyword, value, default in given]
    return f"{site.layer('nn.LocalResponseNorm', 'norm', required('size', attrs.nsize), *options)}({site.x})"


def _pool(site: Site, rank: int) -> str | None:
    attrs, kind = site.attrs, site.attrs.pool_type
    name = f"{'Max' if kind == 'max' else 'Avg'}Pool{rank}d"
    if attrs.global_pool:
        return site.layer(f"nn.Adaptive{name}", "pool", required("output_size", 1)) if kind in ("max", "avg") else None
    stride, pad = attrs.stride or (1,) * rank, attrs.pad or (0,) * rank
    rounds_up, windows = attrs.pooling_convention == "full", list(zip(attrs.kernel, stride, pad, strict=True))
    # PyTorch drops a window that starts beyond the data, which some length would cause under these settings.
    if any(2 * margin > size or (rounds_up and margin + step > size) for size, step, margin in windows):
        return None
    if kind == "lp" or attrs.pooling_convention == "same" or (kind == "sum" and rank == 1):
        return None
    if kind != "max" and rank == 3 and any(pad):  # AvgPool3d refuses data that is smaller than its kernel
        return None
    arguments = [
        option("kernel_size", _compact(attrs.kernel, 1), None),
        option("stride", _compact(stride, 1), None),
        option("padding", _compact(pad, 0), 0),
        option("ceil_mode", rounds_up, False),
    ]
    if kind == "avg":
        arguments.append(option("count_include_pad", attrs.count_include_pad is not False, True))
    elif kind == "sum":
        arguments.append(option("divisor_override", 1, None))
    return site.layer(f"nn.{name}", "pool", *arguments)


@rule("Pooling")
def pooling(site: Site) -> str | None:
    layer = _pool(site, site.rank() - 2)
    return layer and _along(layer, site.x, -1 if is_channels_last(site.attrs.layout) else 1, 1, site.rank())


@rule("_contrib_AdaptiveAvgPooling2D")
def adaptive_pooling(site: Site) -> str | None:
    return f"F.adaptive_avg_pool2d({site.x}, {literal(_compact(site.attrs.output_size, 1))})"


@rule("Dropout")
def dropout(site: Site) -> str | None:
    attrs, rank, rate = site.attrs, site.rank(), site.number(site.attrs.p)
    if rate == 0:
        return site.x
    if attrs.mode == "always":
        return None
    site.notes.append(MASKS)
    axes = {axis % rank for axis in attrs.axes}
    if not axes or (3 <= rank <= 5 and axes == set(range(2, rank))):
        name = f"nn.Dropout{rank - 2}d" if axes else "nn.Dropout"
        return f"{site.layer(name, 'dropout', required('p', rate))}({site.x})"
    sizes = listed(1 if axis in axes else f"{site.x}.shape[{axis}]" for axis in range(rank))
    return f"{site.x} * {site.layer('nn.Dropout', 'dropout', required('p', rate))}({site.x}.new_ones({sizes}))"


_ACTIVATIONS = {
    "sigmoid": ("torch.sigmoid", "nn.Sigmoid"),
    "tanh": ("torch.tanh", "nn.Tanh"),
    "softrelu": ("F.softplus", "nn.Softplus"),
    "softsign": ("F.softsign", "nn.Softsign"),
    "selu": ("F.selu", "nn.SELU"),
    "gelu": ("F.gelu", "nn.GELU"),
}
_WITH_SLOPE = {"leaky": ("F.leaky_relu", "nn.LeakyReLU", "negative_slope"), "elu": ("F.elu", "nn.ELU", "alpha")}


@rule("Activation", "LeakyReLU")
def activation(site: Site) -> str | None:
    kind, x = site.attrs.act_type, site.x
    if kind == "relu":
        in_place = site.node in site.lowering.in_place
        function = f"F.relu({x}{', inplace=True' * in_place})"
        return site.module_or(function, "nn.ReLU", option("inplace", in_place, False))
    if kind in _ACTIVATIONS:
        function, module = _ACTIVATIONS[kind]
        return site.module_or(f"{function}({x})", module)
    if kind in _WITH_SLOPE:
        (function, module, keyword), slope = _WITH_SLOPE[kind], site.number(site.attrs.slope)
        return site.module_or(f"{function}({x}, {literal(slope)})", module, required(keyword, slope))
    if kind != "prelu" or site.rank() < 2 or site.rank(1) != 1:
        return None
    if (state := site.parameters("weight")) is None:
        return f"F.prelu({x}, {site.inputs[1]})"
    count = option("num_parameters", len(state["weight"].tensor), 1)
    return f"{site.layer('nn.PReLU', 'prelu', count, state=state)}({x})"
