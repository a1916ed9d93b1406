"""Random layers, each in MXNet's operators and as its definition.

A maker takes the network so far and adds one layer, or nothing if the layer does not suit the data. Definitions see
channels-first data, whatever the network's layout.
"""

import math

import numpy as np
import torch

from tests.mxnet._core.kernels.networks import definitions
from tests.mxnet._core.kernels.networks.definitions import per_channel

CHANNELS = (1, 2, 3, 3, 4, 5, 7, 7, 8, 9, 12, 16, 17, 24, 33)
EPS = 0.125  # large, so that a few close values do not magnify rounding
CLIP = (-0.5, 1.25)


def _geometry(net):
    """A kernel, strides, padding and dilation that fit the data."""
    draw, rank = net.rng.choice, len(net.space)
    sizes = (1, 1, 2, 3, 3) if rank == 3 else (1, 1, 1, 2, 3, 3, 3, 5)
    while True:
        axes = [(draw(sizes), draw((1, 1, 2, 2, 3)), draw((0, 0, 0, 1, 1, 2)), draw((1, 1, 1, 2))) for _ in net.space]
        axes = [(1, draw((1, 2, 2)), 0, 1)] * rank if net.chance(0.25) else axes[:1] * rank if net.chance(0.7) else axes
        if all(gap * (size - 1) < n + 2 * pad for (size, _, pad, gap), n in zip(axes, net.space, strict=True)):
            return dict(zip(("kernel", "stride", "pad", "dilate"), zip(*axes, strict=True), strict=True))


def convolution(net, transposed=False):
    geometry, channels = _geometry(net), net.channels
    groups = net.rng.choice([each for each in range(1, channels + 1) if channels % each == 0]) if net.chance(0.4) else 1
    filters = groups * net.rng.choice(CHANNELS if groups == 1 else (1, 1, 1, 2, 3))
    if transposed:
        axes = zip(net.space, *geometry.values(), strict=True)
        if any(step * (n - 1) + gap * (size - 1) < 2 * pad for n, size, step, pad, gap in axes):
            return
        geometry["adj"] = tuple(net.rng.randrange(step) for step in geometry["stride"])
    sides = (channels, filters // groups) if transposed else (filters, channels // groups)
    terms = channels // groups * math.prod(geometry["kernel"])
    names = [net.parameter((*sides, *geometry["kernel"]), terms**-0.5, has_layout=True)]
    names += [net.parameter((filters,), 0.3)] if net.chance(0.6) else []
    attrs = {"num_filter": filters, "num_group": groups, "no_bias": len(names) == 1, "layout": net.layout, **geometry}
    steps = {name: value for name, value in geometry.items() if name != "kernel"}

    def exact(x, weight, bias=None):
        y = (definitions.deconvolution if transposed else definitions.convolution)(x, weight, groups=groups, **steps)
        return y if bias is None else y + per_channel(bias, y)

    net.add("Deconvolution" if transposed else "Convolution", attrs, exact, names)


def deconvolution(net):
    convolution(net, transposed=True)


def batch_norm(net):
    size, axes = (net.channels,), (0, *range(2, len(net.shape)))
    fixed, frozen = net.chance(0.2), net.chance(0.2)
    names = [net.parameter(size, 0.2 * (not fixed), 1), net.parameter(size, 0.3)]
    names += [net.parameter(size, 0.3, state=True), net.parameter(size, 0.1, 1, state=True)]

    def exact(x, gamma, beta, mean, variance):
        if net.training and not frozen:
            for running, batch in zip((mean, variance), definitions.moments(x.detach(), axes), strict=True):
                running.lerp_(batch.flatten(), 0.5)
            y = definitions.standardized(x, axes, EPS)
        else:
            y = (x - per_channel(mean, x)) / per_channel(variance + EPS, x).sqrt()
        return (y if fixed else y * per_channel(gamma, x)) + per_channel(beta, x)

    attrs = {"axis": net.axis(1), "eps": EPS, "momentum": 0.5, "fix_gamma": fixed, "use_global_stats": frozen}
    net.add("BatchNorm", attrs, exact, names)


def layer_norm(net):
    axis = net.rng.randrange(1, len(net.shape))

    def exact(x, gamma, beta):
        return (definitions.standardized(x.movedim(axis, -1), -1, EPS) * gamma + beta).movedim(-1, axis)

    size = (net.shape[axis],)
    names = [net.parameter(size, 0.2, 1), net.parameter(size, 0.3)]
    net.add("LayerNorm", {"axis": net.axis(axis), "eps": EPS}, exact, names)


def group_norm(net):
    if net.channels_last:
        return
    groups = net.rng.choice([each for each in range(1, net.channels + 1) if net.channels % each == 0])

    def exact(x, gamma, beta):
        unit = definitions.standardized(x.reshape(len(x), groups, -1), -1, EPS)
        return (unit * gamma[:, None] + beta[:, None]).reshape(x.shape)

    name, attrs = ("InstanceNorm", {}) if groups == net.channels else ("GroupNorm", {"num_groups": groups})
    net.add(name, {"eps": EPS, **attrs}, exact, [net.parameter((groups,), 0.2, 1), net.parameter((groups,), 0.3)])


def pooling(net):
    kind, ones = net.rng.choice(("max", "max", "avg", "avg", "sum")), (1,) * len(net.space)
    attrs = {"pool_type": kind, "layout": net.layout, "count_include_pad": net.chance(0.5)}
    if net.chance(0.2):
        geometry = {"kernel": net.space, "stride": ones, "pad": (0,) * len(ones)}
        attrs["global_pool"] = True
    else:
        geometry = _geometry(net)
        del geometry["dilate"]
        if any(pad >= size for pad, size in zip(geometry["pad"], geometry["kernel"], strict=True)):
            return
        attrs |= geometry

    def windows(x, value=0.0):
        return definitions.windows(x, **geometry, dilate=ones, value=value)

    def exact(x):
        if kind == "max":
            return windows(x, -math.inf).amax(-1)
        counts = windows(torch.ones_like(x), float(attrs["count_include_pad"])).sum(-1)
        return windows(x).sum(-1) / (counts if kind == "avg" else 1)

    def lead(x):
        best = windows(x, -math.inf).topk(2).values
        return best[..., 0] - best[..., 1]

    net.add("Pooling", attrs, exact, margin=lead if kind == "max" and math.prod(geometry["kernel"]) > 1 else None)


def activation(net):
    kind = net.rng.choice(("relu", "relu", "clip", "tanh", "prelu"))
    if kind == "relu":
        net.add("Activation", {"act_type": "relu"}, torch.relu, margin=torch.abs)
    elif kind == "clip":
        bounds = {"a_min": CLIP[0], "a_max": CLIP[1]}
        net.add(
            "clip", bounds, lambda x: x.clamp(*CLIP), margin=lambda x: (x - CLIP[0]).abs().minimum((x - CLIP[1]).abs())
        )
    elif kind == "prelu" and not net.channels_last:
        slopes = [net.parameter((net.channels,), 0.3)]
        net.add("LeakyReLU", {"act_type": kind}, lambda x, a: x.where(x > 0, x * per_channel(a, x)), slopes, torch.abs)
    else:
        net.add("tanh", {}, torch.tanh)


def softmax(net):
    axis = net.rng.randrange(len(net.shape))
    net.add("log_softmax", {"axis": net.axis(axis)}, lambda x: x - x.exp().sum(axis, keepdim=True).log())


def dense(net):
    axis, units = 1 if net.channels_last else len(net.shape) - 1, net.rng.choice(CHANNELS)
    names = [net.parameter((units, net.shape[axis]), net.shape[axis] ** -0.5), net.parameter((units,), 0.3)]
    attrs = {"num_hidden": units, "flatten": False}
    net.add("FullyConnected", attrs, lambda x, w, b: (x.movedim(axis, -1) @ w.T + b).movedim(-1, axis), names)


def resize(net):
    if net.channels_last or len(net.space) != 2:
        return
    kind, (height, width) = net.rng.randrange(4), (net.rng.randint(1, 9) for _ in range(2))
    targets = list(zip(net.space, (height, width), strict=True))
    if kind == 0:
        name, attrs = "contrib.BilinearResize2D", {"height": height, "width": width}
        matrices = [definitions.interpolation_matrix(*each) for each in targets]
    elif kind == 1:
        name, attrs = "contrib.AdaptiveAvgPooling2D", {"output_size": (height, width)}
        matrices = [definitions.averaging_matrix(*each) for each in targets]
    elif kind == 2:
        name, attrs = "UpSampling", {"scale": 2, "sample_type": "nearest"}
        matrices = [np.eye(length).repeat(2, 0) for length in net.space]
    else:
        mode = "reflect" if min(net.space) > 1 and net.chance(0.5) else "edge"
        name, attrs = "pad", {"mode": mode, "pad_width": (0, 0, 0, 0, 1, 1, 1, 1)}
        matrices = [np.pad(np.eye(length), ((1, 1), (0, 0)), mode) for length in net.space]
    net.add(name, attrs, lambda x: definitions.mixed(x, matrices))


def transpose(net):
    order = net.rng.sample(range(len(net.shape)), len(net.shape))
    if net.chance(0.7):
        order.sort(key=bool)  # the batch stays first
    axes = [net.axis(order[axis]) for axis in sorted(range(len(order)), key=net.axis)]
    net.add("transpose", {"axes": tuple(axes)}, lambda x: x.permute(order))


def strided_slice(net):
    index = [slice(net.rng.randrange(min(n, 2)), n, net.rng.choice((1, 1, 2))) for n in net.shape]
    stored = [index[axis] for axis in sorted(range(len(index)), key=net.axis)]
    begin, end, step = zip(*((each.start, each.stop, each.step) for each in stored), strict=True)
    net.add("slice", {"begin": begin, "end": end, "step": step}, lambda x: x[tuple(index)])


def mean(net):
    """Its gradient has strides of 0."""
    axis = net.rng.randrange(len(net.shape))
    name = net.rng.choice(("mean", "sum"))
    net.add(name, {"axis": net.axis(axis), "keepdims": True}, lambda x: getattr(x, name)(axis, keepdim=True))


def broadcast(net):
    """Its result has strides of 0."""
    if ones := [axis for axis, length in enumerate(net.shape) if length == 1]:
        axis = net.rng.choice(ones)
        net.add("broadcast_axis", {"axis": net.axis(axis), "size": 3}, lambda x: torch.cat([x] * 3, axis))


def join(net):
    """A sum or a concatenation with an earlier value."""
    other = net.rng.choice([name for name, shape in net.shapes.items() if shape == net.shape])
    if net.chance(0.7):
        net.add("elemwise_add", {}, torch.add, [other])
    else:
        net.add("concat", {"dim": net.axis(1)}, lambda *parts: torch.cat(parts, 1), [other])


def block(net):
    """The pattern that the compiler fuses."""
    for maker, probability in ((convolution, 1), (batch_norm, 0.8), (join, 0.4), (activation, 0.8)):
        if net.chance(probability):
            maker(net)


VIEWS = (transpose, transpose, transpose, strided_slice, mean, broadcast)
MAKERS = (
    *(block, convolution, deconvolution, batch_norm, pooling) * 3,
    *(layer_norm, group_norm, activation, softmax, dense, resize, resize, join),
)
