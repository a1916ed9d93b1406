"""Sums, extremes, softmax and matrix products."""

from __future__ import annotations

from mxnet._core.export.pytorch.rules.site import Site, rule
from mxnet._core.export.pytorch.text import literal

TIES = "Elements that tie for a max or a min share its gradient in PyTorch. In MXNet each gets all of it."
_METHODS = {
    "sum": "sum",
    "mean": "mean",
    "max": "amax",
    "min": "amin",
    "_np_sum": "sum",
    "_npi_mean": "mean",
    "_np_max": "amax",
    "_np_min": "amin",
}


@rule(*_METHODS)
def reduction(site: Site) -> str | None:
    attrs, rank, method = site.attrs, site.rank(), _METHODS[site.node.op_name]
    is_numpy = site.node.op_name.startswith("_np")
    if not site.is_float or not rank or getattr(attrs, "initial", None) is not None or (is_numpy and attrs.axis == ()):
        return None
    axes = tuple(attrs.axis or range(rank))
    if attrs.axis and getattr(attrs, "exclude", False):
        axes = tuple(axis for axis in range(rank) if axis not in axes and axis - rank not in axes)
    if not axes:
        return None
    site.notes += [TIES] * method.startswith("a")
    if len(axes) == rank and not attrs.keepdims:
        return f"{site.x}.{method}()" + ".reshape(1)" * (not is_numpy)
    return f"{site.x}.{method}(dim={axes if axes[1:] else axes[0]}{', keepdim=True' * attrs.keepdims})"


@rule("argmax", "argmin")
def position(site: Site) -> str | None:
    attrs, x = site.attrs, site.x
    if attrs.axis is None or site.rank() < 2 or not site.is_float:
        return None
    return f"{x}.{site.node.op_name}(dim={attrs.axis}{', keepdim=True' * attrs.keepdims}).to({x}.dtype)"


@rule("softmax", "log_softmax")
def softmax(site: Site) -> str | None:
    attrs = site.attrs
    if len(site.inputs) > 1 or not site.is_float:
        return None
    scores = site.x if attrs.temperature in (None, 1) else f"{site.x} / {literal(site.number(attrs.temperature))}"
    return f"F.{site.node.op_name}({scores}, dim={attrs.axis})"


@rule("SoftmaxActivation")
def softmax_activation(site: Site) -> str | None:
    return f"F.softmax({site.x}, dim={1 if site.attrs.mode == 'channel' else -1})"


@rule("L2Normalization")
def l2_normalization(site: Site) -> str | None:
    rank, x = site.rank(), site.x
    axes = tuple({"instance": range(1, rank), "channel": [1], "spatial": range(2, rank)}[site.attrs.mode])
    if not axes or site.dtype().itemsize < 4:
        return None
    squares = f"{x}.square().sum(dim={axes if axes[1:] else axes[0]}, keepdim=True)"
    return f"{x} / torch.sqrt({squares} + {literal(site.number(site.attrs.eps))})"


@rule("dot", "batch_dot")
def product(site: Site) -> str | None:
    if site.node.op_name == "dot" and (site.rank(1) != 2 or (site.attrs.transpose_a and site.rank(0) != 2)):
        return None
    return f"{site.x}{'.mT' * site.attrs.transpose_a} @ {site.inputs[1]}{'.mT' * site.attrs.transpose_b}"


@rule("_npi_matmul", "_np_dot")
def matmul(site: Site) -> str | None:
    fits = site.node.op_name == "_npi_matmul" or (site.rank(0) > 0 and site.rank(1) in (1, 2))
    return f"{site.x} @ {site.inputs[1]}" if fits and site.is_float else None
