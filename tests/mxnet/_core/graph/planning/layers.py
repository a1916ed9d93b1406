"""The layers of random prediction graphs. Each takes a drawing and images, and gives images."""

import math

import numpy as np
import torch

import mxnet as mx
from tests.mxnet._core.graph.planning import elementwise
from tests.mxnet._core.graph.planning.drawing import Term
from tests.mxnet._core.kernels.networks import definitions

S = mx.sym


def _weighted(drawing, x, operator, shape, terms, exact, label, **attrs):
    weight = drawing.normal(*shape, scale=terms**-0.5)
    bias = [drawing.normal(attrs["num_filter"])] if drawing.chance(0.6) else []
    symbol = operator(*(term.symbol for term in (x, weight, *bias)), no_bias=not bias, kernel=shape[2:], **attrs)
    y = exact(x.exact, weight.exact)
    return drawing.made(symbol, y + definitions.per_channel(bias[0].exact, y) if bias else y, label)


def convolve(drawing, x, filters, label=None, kernel=(1, 1), stride=(1, 1), pad=(0, 0), dilate=(1, 1), groups=1):
    def exact(x, weight):
        return definitions.convolution(x, weight, stride, pad, dilate, groups)

    shape = filters, x.shape[1] // groups, *kernel
    attrs = {"num_filter": filters, "num_group": groups, "stride": stride, "pad": pad, "dilate": dilate}
    return _weighted(drawing, x, S.Convolution, shape, math.prod(shape[1:]), exact, label, **attrs)


def _geometry(drawing, x):
    kernel = drawing.pick((3, 3), (3, 3), (5, 5), drawing.pair(1, 4))
    dilate, stride = drawing.pick((1, 1), (1, 1), drawing.pair(1, 2)), drawing.pick((1, 1), (2, 2), drawing.pair(1, 3))
    axes = zip(x.shape[2:], kernel, dilate, strict=True)
    pad = tuple(max(drawing.between(0, 2), (gap * (size - 1) + 2 - length) // 2) for length, size, gap in axes)
    return {"kernel": kernel, "stride": stride, "pad": pad, "dilate": dilate}


def _with_channels(drawing, x, count):
    return x if x.shape[1] == count else convolve(drawing, x, count)


def _channels(drawing):
    return drawing.pick(1, 3, 8, 16, drawing.between(2, 40), drawing.between(60, 80))


# The sizes of the next three are those for which csrc/kernels/convolution*.cpp choose that method.


def direct(drawing, x):
    if drawing.chance(0.1) and math.prod(x.shape[2:]) < 40:  # so many channels are taken in blocks
        return convolve(drawing, _with_channels(drawing, x, 150), 17, "direct", (3, 3), (1, 2), (1, 1))
    x = x if x.shape[1] > 64 else convolve(drawing, x, drawing.between(65, 70))
    return convolve(drawing, x, drawing.between(1, 31), "direct", **_geometry(drawing, x))


def shallow(drawing, x):
    x = drawing.normal(x.shape[0], drawing.between(1, 4), drawing.between(1, 6), drawing.between(26, 40))
    return convolve(drawing, x, _channels(drawing), "shallow", (3, 3), drawing.pair(1, 2), (1, drawing.between(0, 1)))


def winograd(drawing, x):
    x = x if min(x.shape[2:]) >= 11 else drawing.normal(x.shape[0], 2, *drawing.pair(11, 14))
    x = x if x.shape[1] >= 32 else convolve(drawing, x, drawing.between(32, 36))
    return convolve(drawing, x, drawing.pick(32, 37, 70), "Winograd", (3, 3), pad=drawing.pair(0, 2))


def plain(drawing, x):
    return convolve(drawing, x, _channels(drawing), **_geometry(drawing, x))


def pointwise(drawing, x):
    return convolve(drawing, x, _channels(drawing), "pointwise")


def grouped(drawing, x):
    groups, width = drawing.pick(2, 3, 4, 6, 8, 16), drawing.pick(2, 3, 4, 5, 8, 16)
    x, filters = _with_channels(drawing, x, groups * width), groups * drawing.pick(width, 1, 4, 8, 12, 16, 24)
    return convolve(drawing, x, filters, "grouped", groups=groups, **_geometry(drawing, x))


def multiplier(drawing, x):
    x = x if 1 < x.shape[1] < 40 else convolve(drawing, x, 12)
    filters = x.shape[1] * drawing.between(2, 4)
    return convolve(drawing, x, filters, "multiplier", groups=x.shape[1], **_geometry(drawing, x))


def depthwise(drawing, x):
    x = x if x.shape[1] > 1 else convolve(drawing, x, 9, kernel=(1, 3), pad=(0, 1))
    return convolve(drawing, x, x.shape[1], "depthwise", groups=x.shape[1], **_geometry(drawing, x))


def expanded(drawing, x):
    x = convolve(drawing, x, 1 + _channels(drawing))
    x = drawing.made(x.symbol.clip(0, 2), x.exact.clip(0, 2)) if drawing.chance(0.5) else x
    return convolve(drawing, x, x.shape[1], "expanded", groups=x.shape[1], **_geometry(drawing, x))


def deconvolution(drawing, x):
    x = x if math.prod(x.shape[2:]) < 200 else drawing.normal(*x.shape[:2], *drawing.pair(1, 6))
    stride, filters = drawing.pick((2, 2), (1, 1), drawing.pair(1, 3)), _channels(drawing)
    kernel = tuple(step + drawing.between(0, 2) for step in stride)
    adj = tuple(drawing.between(0, step - 1) for step in stride)
    axes = zip(x.shape[2:], kernel, stride, strict=True)
    pad = tuple(drawing.between(0, min(3, (step * (count - 1) + size - 1) // 2)) for count, size, step in axes)

    def exact(x, weight):
        return definitions.deconvolution(x, weight, stride, pad, (1, 1), 1, adj)

    shape, attrs = (x.shape[1], filters, *kernel), {"num_filter": filters, "stride": stride, "pad": pad, "adj": adj}
    return _weighted(drawing, x, S.Deconvolution, shape, 2 * x.shape[1], exact, "deconvolution", **attrs)


def residual(drawing, x):
    """The first branch is a temporary, which the second may write over unless it is read later."""
    first = convolve(drawing, x, drawing.pick(_channels(drawing), 32))
    source, groups = drawing.pick((x, 1), (first, 1), (elementwise.apply(drawing, first), first.shape[1]))
    second = convolve(drawing, source, first.shape[1], kernel=(3, 3), pad=(1, 1), groups=groups)
    return drawing.made(S.relu(second.symbol + first.symbol), (second.exact + first.exact).relu())


def squeeze_and_excite(drawing, x):
    mean = drawing.made(S.contrib.AdaptiveAvgPooling2D(x.symbol, 1), x.exact.mean((2, 3), keepdim=True))
    gate = convolve(drawing, elementwise.apply(drawing, convolve(drawing, mean, 4), "relu"), x.shape[1])
    scaled = drawing.made(S.broadcast_mul(x.symbol, gate.symbol.sigmoid()), x.exact * gate.exact.sigmoid(), "gate")
    return pointwise(drawing, scaled)


def concatenation(drawing, x, depth=0, axis=None):
    axis = drawing.pick(1, 1, 1, 0, 2, 3, -1, -3) if axis is None else axis
    parts = []
    for _ in range(drawing.between(1, 3)):
        filters = _channels(drawing) if axis % 4 == 1 else x.shape[1]
        match drawing.pick("itself", "again", "convolved", "convolved", "chained", "pooled", "nested"):
            case "again" if parts:
                parts.append(parts[0])
            case "convolved":
                part = convolve(drawing, x, filters, **drawing.pick({}, {"kernel": (3, 3), "pad": (1, 1)}))
                parts.append(elementwise.apply(drawing, part) if drawing.chance(0.5) else part)
            case "chained":
                parts.append(elementwise.apply(drawing, x))
            case "pooled":
                parts.append(_pool(drawing, x, "max", (3, 3), (1, 1), (1, 1), "valid"))
            case "nested" if depth < 2:
                parts.append(concatenation(drawing, x, depth + 1, axis))
            case _:
                parts.append(x)
    symbols, exact = [part.symbol for part in parts], torch.cat([part.exact for part in parts], axis)
    if drawing.chance(0.2):
        return drawing.made(S.np.concatenate([each.as_np_ndarray() for each in symbols], axis), exact, "np.concatenate")
    return drawing.made(S.concat(*symbols, dim=axis), exact, "concat")


def _pool(drawing, x, kind, kernel, stride, pad, convention):
    def windows(border, values=x.exact):
        """What only a full pooling's last window reaches is NaN."""
        padded = torch.constant_pad_nd(values, [pad[1], pad[1], pad[0], pad[0]], border)
        axes = zip(padded.shape[2:], kernel, stride, strict=True)
        down, across = ((size - length) % step * (convention == "full") for length, size, step in axes)
        padded = torch.constant_pad_nd(padded, [0, across, 0, down], math.nan)
        return definitions.windows(padded, kernel, stride, (0, 0), (1, 1))

    if windows(math.nan).isnan().all(-1).any():
        return x  # an empty window has no definition
    counts_pad = drawing.chance(0.5)
    exact = {
        "max": lambda: windows(math.nan).nan_to_num(-1e30).amax(-1),
        "sum": lambda: windows(0).nansum(-1),
        "avg": lambda: windows(0 if counts_pad else math.nan).nanmean(-1),
    }[kind]()
    attrs = {"kernel": kernel, "stride": stride, "pad": pad, "pooling_convention": convention}
    symbol = S.Pooling(x.symbol, pool_type=kind, count_include_pad=counts_pad, **attrs)
    return drawing.made(symbol, exact, f"{kind} {convention}")


def pooling(drawing, x):
    kernel = tuple(drawing.between(1, min(size, 4)) for size in x.shape[2:])
    pad = tuple(drawing.between(0, size // 2) for size in kernel)
    kind, convention = drawing.pick("max", "avg", "sum"), drawing.pick("valid", "full")
    return _pool(drawing, x, kind, kernel, drawing.pair(1, 3), pad, convention)


def whole_pooling(drawing, x):
    if drawing.chance(0.5):
        sizes = tuple(drawing.between(1, size) for size in x.shape[2:])
        exact = definitions.mixed(x.exact, map(definitions.averaging_matrix, x.shape[2:], sizes))
        return drawing.made(S.contrib.AdaptiveAvgPooling2D(x.symbol, sizes), exact, "adaptive")
    kind, reduce = drawing.pick(("max", torch.amax), ("avg", torch.mean), ("sum", torch.sum))
    symbol = S.Pooling(x.symbol, kernel=(1, 1), pool_type=kind, global_pool=True)
    return drawing.made(symbol, reduce(x.exact, (2, 3), keepdim=True), "global")


def view(drawing, x):
    axis, (batch, channels, height, width) = drawing.between(0, 3), x.shape
    start = drawing.between(0, x.shape[axis] - 1)
    match drawing.pick("transpose", "swap", "slice", "steps", "split", "shuffle", "like", "same", "numpy", "widen"):
        case "transpose":
            order = 0, *drawing.random.permutation([1, 2, 3]).tolist()
            return drawing.made(x.symbol.transpose(order), x.exact.permute(order))
        case "swap":
            return drawing.made(x.symbol.swapaxes(2, 3), x.exact.transpose(2, 3))
        case "slice":
            exact = x.exact.narrow(axis, start, x.shape[axis] - start)
            return drawing.made(x.symbol.slice_axis(axis, start, None), exact)
        case "steps":
            steps = 1, drawing.pick(1, 2), drawing.pick(1, 2, -1), drawing.pick(1, 3)
            exact = torch.from_numpy(x.exact.numpy()[tuple(slice(None, None, step) for step in steps)].copy())
            return drawing.made(S.slice(x.symbol, (None,) * 4, (None,) * 4, steps), exact)
        case "split" if x.shape[axis] % 2 == 0:
            (a, b), (first, second) = S.split(x.symbol, 2, axis), x.exact.chunk(2, axis)
            return drawing.made(b - a, second - first)
        case "shuffle" if channels % 2 == 0:
            symbol = x.symbol.reshape((0, -4, 2, -1, -2)).swapaxes(1, 2).reshape((0, -3, -2))
            return drawing.made(symbol, x.exact.unflatten(1, (2, -1)).transpose(1, 2).flatten(1, 2))
        case "like":
            model = convolve(drawing, x, 2, stride=(2, 2))  # wanted for its shape alone
            exact = x.exact[:, :, : model.shape[2], : model.shape[3]]
            return drawing.made(S.slice_like(x.symbol, model.symbol, axes=(2, 3)), exact)
        case "same":
            return drawing.made(S.Dropout(S.BlockGrad(S.identity(x.symbol))), x.exact)
        case "numpy":
            symbol = S.np.transpose(x.symbol.as_np_ndarray(), (0, 2, 3, 1)).reshape((batch, 1, -1, channels))
            exact = x.exact.permute(0, 2, 3, 1).reshape(batch, 1, -1, channels)
            return drawing.made(S.np.transpose(symbol, (0, 3, 1, 2)), exact.permute(0, 3, 1, 2))
    shape = batch, channels, max(height, 2), max(width, 3) if width == 1 else width
    symbol = drawing.pick(x.symbol.broadcast_to(shape), S.broadcast_like(x.symbol, drawing.normal(*shape).symbol))
    return drawing.made(symbol, x.exact.expand(shape))


def repetition(drawing, x):
    axis = drawing.between(0, 3)
    match drawing.pick("tile", "repeat", "UpSampling"):
        case "tile":
            times = tuple(drawing.pick(1, 1, 2) for _ in range(drawing.between(1, 4)))
            return drawing.made(S.tile(x.symbol, times), x.exact.tile(times), "tile")
        case "repeat":
            return drawing.made(S.repeat(x.symbol, 2, axis), x.exact.repeat_interleave(2, axis), "repeat")
    exact = x.exact.repeat_interleave(2, 2).repeat_interleave(2, 3)
    return drawing.made(S.UpSampling(x.symbol, scale=2, sample_type="nearest"), exact, "UpSampling")


def dense(drawing, x):
    flatten, units = drawing.chance(0.5), drawing.between(1, 21)
    rows = x.exact.flatten(1) if flatten else x.exact
    weight, bias = drawing.normal(units, rows.shape[-1], scale=rows.shape[-1] ** -0.5), drawing.normal(units)
    no_bias = drawing.chance(0.3)
    inputs = (term.symbol for term in (x, weight, bias)[: 3 - no_bias])
    symbol = S.FullyConnected(*inputs, num_hidden=units, flatten=flatten, no_bias=no_bias)
    label = "few rows" if math.prod(rows.shape[:-1]) < 16 else "many rows"
    y = drawing.made(symbol, rows @ weight.exact.T + (0 if no_bias else bias.exact), label)
    y = elementwise.apply(drawing, y, "batch_norm") if drawing.chance(0.3) else y
    return drawing.made(y.symbol.reshape((0, 0, 1, 1)), y.exact[..., None, None]) if flatten else y


def softmax(drawing, x):
    axis = drawing.pick(-1, 3, 1)
    powers = x.exact.exp()
    return drawing.made(S.softmax(x.symbol, axis=axis), powers / powers.sum(axis, keepdim=True), "softmax")


def in_python(drawing, x):
    match drawing.pick("sin", "mean", "integers", "float64", "mask", "constant", "alias"):
        case "sin":
            return drawing.made(x.symbol.sin(), x.exact.sin(), "sin")
        case "mean":
            symbol = S.broadcast_sub(x.symbol, x.symbol.mean(1, keepdims=True))
            return drawing.made(symbol, x.exact - x.exact.mean(1, keepdim=True))
        case "integers":
            order = drawing.given(drawing.random.permutation(x.shape[1]))
            symbol = S.take(x.symbol, (order.symbol * 2).astype("int32") / 2, axis=1)
            return drawing.made(symbol, x.exact[:, order.exact.long()], "integers")
        case "float64":
            return drawing.made((x.symbol.astype("float64") * 2).astype("float32"), x.exact * 2)
        case "mask":
            mask = drawing.given([1, *drawing.random.integers(0, 2, x.shape[1] - 1)])
            kept = S.contrib.boolean_mask(x.symbol, mask.symbol, axis=1)
            drawing.labels[kept.name] = "value-dependent shape"
            drawing.outputs.append(Term(kept * 2, x.exact[:, mask.exact != 0] * 2))
            return x
        case "constant":
            ramp = S.arange(x.shape[3]).reshape((1, 1, 1, -1)) / 8
            return drawing.made(S.broadcast_add(x.symbol, ramp), x.exact + torch.arange(x.shape[3]) / 8)
    return drawing.made(S.MakeLoss(x.symbol), x.exact)  # its result is on its input's memory


def suppressed(rows, topk, has_classes, background, across_classes):
    """Of rows of a class, a score and two corners."""

    def overlap(a, b):
        shared = np.prod(np.maximum(np.minimum(a[4:], b[4:]) - np.maximum(a[2:4], b[2:4]), 0))
        return shared / (np.prod(a[4:] - a[2:4]) + np.prod(b[4:] - b[2:4]) - shared)

    valid = [row for row in rows if row[1] > 0 and not (has_classes and row[0] == background)]
    kept = []
    for row in sorted(valid, key=lambda row: -row[1])[: topk if topk > 0 else None]:
        rivals = (each for each in kept if across_classes or not has_classes or each[0] == row[0])
        if not any(overlap(row, each) > 0.3137 for each in rivals):
            kept.append(row)
    return np.array([*kept, *[[-1.0] * 6] * (len(rows) - len(kept))])


def box_nms(drawing, x):
    """Its boxes are whole numbers, so that rounding decides nothing. Many scores tie, and some are NaN."""
    random, shape = drawing.random, (drawing.between(1, 3), drawing.between(1, 40))
    corners = random.integers(0, 6, (*shape, 2))
    scores = random.choice(drawing.pick([-1, 0, 1, 2, 3, np.nan], [0, np.nan], [1, 2]), (*shape, 1))
    fields = random.integers(0, 3, (*shape, 1)), scores, corners, corners + random.integers(1, 6, (*shape, 2))
    boxes = drawing.given(np.concatenate(fields, -1))
    options = drawing.pick(-1, 1, 3, 7, 100), drawing.chance(0.7), drawing.pick(-1, 0), drawing.chance(0.3)
    attrs = {"topk": options[0], "id_index": options[1] - 1, "background_id": options[2], "force_suppress": options[3]}
    exact = torch.from_numpy(np.array([suppressed(rows, *options) for rows in boxes.exact.numpy()]))
    drawing.outputs.append(drawing.made(S.contrib.box_nms(boxes.symbol, 0.3137, **attrs), exact, "box_nms"))
    return x


# Those that take an epilogue, by their label.
HOSTS = {
    "direct": direct,
    "shallow": shallow,
    "Winograd": winograd,
    "grouped": grouped,
    "depthwise": depthwise,
    "expanded": expanded,
    "deconvolution": deconvolution,
}
LAYERS = (
    *HOSTS.values(),
    *(plain, pointwise, multiplier, residual, squeeze_and_excite, whole_pooling, repetition, dense, softmax, box_nms),
    *(concatenation, view, pooling, pooling, in_python) * 2,
    *[elementwise.apply] * 5,
)
