"""Reshaping, transposing, broadcasting, joining, resizing and new arrays. Sizes are read from ``x.shape``."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import torch

from mxnet._core.export.pytorch.rules.site import Site, rule
from mxnet._core.export.pytorch.text import listed, literal

Size = int | str  # an axis of the data, or code
_CLASSIC_CODES = {0: "keep", -2: "rest", -3: "merge", -4: "split"}
_NUMPY_CODES = {-2: "keep", -3: "drop", -4: "rest", -5: "merge", -6: "split"}


def _decoded(x: str, axes: list[int], codes: list[int], meanings: dict[int, str]) -> list[Size]:
    sizes: list[Size] = []
    may_infer = codes.count(-1) == 1
    while codes:
        code = codes.pop(0)
        meaning = meanings.get(code)
        count = {"rest": len(axes), "merge": 2}.get(meaning or "", 1)
        used, axes = axes[:count], axes[count:]
        if meaning in ("keep", "rest"):
            sizes += used
        elif meaning == "merge":
            sizes.append(" * ".join(f"{x}.shape[{axis}]" for axis in sorted(used)))
        elif meaning == "split":
            parts, codes = codes[:2], codes[2:]
            sizes += [str(each) if each > 0 or may_infer else f"{x}.shape[{used[0]}] // {max(parts)}" for each in parts]
        elif meaning is None:
            sizes.append(str(code))
    return sizes


def _spelled(x: str, sizes: Sequence[Size]) -> str:
    """Neighbouring axes are taken as one slice of the shape."""
    parts: list[str] = []
    for offset, run in itertools.groupby(enumerate(sizes), lambda pair: _offset(*pair)):
        found = [size for _, size in run]
        if offset is None:
            parts += map(str, found)
        elif len(found) == 1:
            parts.append(f"{x}.shape[{found[0]}]")
        else:
            parts.append(f"*{x}.shape[{found[0] or ''}:{int(found[-1]) + 1}]")
    return listed(parts) or "()"


def _offset(position: int, size: Size) -> int | None:
    return size - position if isinstance(size, int) else None


@rule("Reshape", "_npx_reshape")
def reshape(site: Site) -> str | None:
    is_classic, x, step = site.node.op_name == "Reshape", site.x, -1 if site.attrs.reverse else 1
    codes, meanings = (site.attrs.shape, _CLASSIC_CODES) if is_classic else (site.attrs.newshape, _NUMPY_CODES)
    if not codes:
        return None
    sizes = _decoded(x, list(range(site.rank()))[::step], list(codes)[::step], meanings)[::step]
    if sizes == [*range(len(sizes) - 1), "-1"] and 1 < len(sizes) <= site.rank():
        return f"{x}.flatten({len(sizes) - 1})"
    return f"{x}.reshape({_spelled(x, sizes)})"


@rule("_np_reshape")
def numpy_reshape(site: Site) -> str | None:
    return f"{site.x}.reshape({listed(site.attrs.newshape) or '()'})" if site.attrs.order == "C" else None


@rule("reshape_like")
def reshape_like(site: Site) -> str | None:
    attrs, (x, other) = site.attrs, site.inputs
    if attrs.lhs_begin is attrs.lhs_end is attrs.rhs_begin is attrs.rhs_end is None:
        return f"{x}.reshape_as({other})"
    before = [f"*{x}.shape[:{attrs.lhs_begin}]"] * bool(attrs.lhs_begin)
    after = [f"*{x}.shape[{attrs.lhs_end}:]"] * (attrs.lhs_end not in (None, site.rank()))
    taken = f"*{other}.shape[{attrs.rhs_begin or ''}:{'' if attrs.rhs_end is None else attrs.rhs_end}]"
    return f"{x}.reshape({listed([*before, taken.removesuffix('[:]'), *after])})" if site.rank(1) else None


@rule("Flatten")
def flatten(site: Site) -> str | None:
    return site.module_or(f"{site.x}.flatten(1)", "nn.Flatten") if site.rank() > 1 else f"{site.x}.unsqueeze(1)"


@rule("expand_dims", "_npi_expand_dims")
def expand_dims(site: Site) -> str | None:
    axes = site.attrs.axis if isinstance(site.attrs.axis, tuple) else (site.attrs.axis,)
    return f"{site.x}.unsqueeze({axes[0]})" if len(axes) == 1 else None


@rule("squeeze", "_np_squeeze")
def squeeze(site: Site) -> str | None:
    axes = site.attrs.axis
    return f"{site.x}.squeeze({axes if axes[1:] else axes[0]})" if axes and len(axes) < site.rank() else None


@rule("transpose", "_np_transpose")
def transpose(site: Site) -> str | None:
    return f"{site.x}.permute({listed(site.attrs.axes or range(site.rank())[::-1])})" if site.rank() > 1 else site.x


@rule("SwapAxis")
def swap_axes(site: Site) -> str | None:
    first, second = site.attrs.dim1, site.attrs.dim2
    return site.x if first == second else f"{site.x}.transpose({first}, {second})"


@rule("reverse")
def reverse(site: Site) -> str | None:
    return f"{site.x}.flip({listed(site.attrs.axis)})" if site.attrs.axis else None


@rule("tile", "_npi_tile")
def tile(site: Site) -> str | None:
    return f"{site.x}.tile({literal(site.attrs.reps)})"


@rule("repeat")
def repeat(site: Site) -> str | None:
    count, axis = site.attrs.repeats, site.attrs.axis
    return f"{site.x}.repeat_interleave({count}{'' if axis is None else f', dim={axis}'})" if count else None


@rule("broadcast_to")
def broadcast_to(site: Site) -> str | None:
    return f"{site.x}.expand({listed(size or -1 for size in site.attrs.shape)})" if site.rank() else None


def _expanded(site: Site, axes: Sequence[int], sizes: Sequence[object]) -> str:
    wanted = {axis % site.rank(): size for axis, size in zip(axes, sizes, strict=True)}
    return f"{site.x}.expand({listed(wanted.get(axis, -1) for axis in range(site.rank()))})" if wanted else site.x


@rule("broadcast_axis")
def broadcast_axis(site: Site) -> str | None:
    return _expanded(site, site.attrs.axis, site.attrs.size)


@rule("broadcast_like")
def broadcast_like(site: Site) -> str | None:
    attrs, other = site.attrs, site.inputs[1]
    if attrs.lhs_axes is None:
        return f"{site.x}.expand_as({other})"
    return _expanded(site, attrs.lhs_axes, [f"{other}.shape[{axis}]" for axis in attrs.rhs_axes])


@rule("Concat", "_rnn_param_concat", "_npi_concatenate", "stack", "_npi_stack")
def join(site: Site) -> str | None:
    axis = site.attrs.dim if hasattr(site.attrs, "dim") else site.attrs.axis
    function = "stack" if site.node.op_name.endswith("stack") else "cat"
    return f"torch.{function}([{listed(site.inputs)}], dim={axis})" if axis is not None and site.keeps_type else None


@rule("SliceChannel")
def split(site: Site) -> str | None:
    attrs, x = site.attrs, site.x
    if attrs.squeeze_axis and site.rank() == 1:
        return None
    if attrs.num_outputs == 1:
        return f"{x}.squeeze({attrs.axis})" if attrs.squeeze_axis else x
    return f"{x}.unbind({attrs.axis})" if attrs.squeeze_axis else f"{x}.chunk({attrs.num_outputs}, dim={attrs.axis})"


@rule("_split_v2", "_npi_split")
def split_at(site: Site) -> str | None:
    attrs = site.attrs
    if attrs.squeeze_axis or len(site.node.outputs) == 1 or (attrs.sections <= 0 and attrs.indices[0]):
        return None
    return f"{site.x}.tensor_split({attrs.sections if attrs.sections > 0 else attrs.indices[1:]}, dim={attrs.axis})"


@rule("Pad")
def pad(site: Site) -> str | None:
    attrs = site.attrs
    if not site.is_float:
        return None
    widths = tuple(each for axis in range(site.rank() - 1, 1, -1) for each in attrs.pad_width[2 * axis : 2 * axis + 2])
    if attrs.mode != "constant":
        return f"F.pad({site.x}, {widths}, mode={literal('replicate' if attrs.mode == 'edge' else 'reflect')})"
    value = f", value={literal(site.number(attrs.constant_value))}" if attrs.constant_value else ""
    return f"F.pad({site.x}, {widths}{value})"


@rule("UpSampling")
def upsampling(site: Site) -> str | None:
    if site.attrs.sample_type != "nearest" or len(site.inputs) > 1:
        return None
    # Plain "nearest" rounds some positions down by one, unless the scale is a power of 2.
    mode = "nearest" if site.attrs.scale.bit_count() == 1 else "nearest-exact"
    return f'F.interpolate({site.x}, scale_factor={site.attrs.scale}, mode="{mode}")'


@rule("_contrib_BilinearResize2D")
def bilinear_resize(site: Site) -> str | None:
    attrs = site.attrs
    if attrs.mode == "like":
        size = f"{site.inputs[1]}.shape[2:]"
    elif attrs.mode == "size" and attrs.scale_height is attrs.scale_width is None:
        size = literal((attrs.height, attrs.width))
    else:
        return None
    return f'F.interpolate({site.x}, size={size}, mode="bilinear", align_corners={attrs.align_corners})'


def _placed(site: Site) -> str:
    """The arguments that give a new array its type and device."""
    dtype = site.result_type
    if dtype == site.lowering.float_type:
        like = site.like(dtype)
        return f"dtype={like}.dtype, device={like}.device"
    return f"dtype={dtype}, device={site.like()}.device"


@rule("_zeros", "_zeros_without_dtype", "_ones", "_npi_zeros", "_npi_ones")
def filled(site: Site) -> str | None:
    name, shape = "ones" if "ones" in site.node.op_name else "zeros", tuple(site.attrs.shape or ())
    if site.result_type == site.lowering.float_type:
        return f"{site.like(site.result_type)}.new_{name}({listed(shape) or '()'})"
    return f"torch.{name}({literal(shape)}, {_placed(site)})"


@rule("zeros_like", "ones_like")
def filled_like(site: Site) -> str | None:
    return f"torch.{site.node.op_name}({site.x})"


@rule("_arange")
def arange(site: Site) -> str | None:
    attrs = site.attrs
    bounds = (0, attrs.start, attrs.step) if attrs.stop is None else (attrs.start, attrs.stop, attrs.step)
    is_plain = attrs.repeat == 1 and not attrs.infer_range and site.result_type.itemsize >= 4
    if not is_plain or not all(abs(each) < 2**24 and each == int(each) for each in bounds):
        return None
    start, stop, step = map(int, bounds)
    given = (start, stop, step) if step != 1 else (start, stop) if start else (stop,)
    return f"torch.arange({listed(given)}, {_placed(site)})"


@rule("_contrib_arange_like")
def arange_like(site: Site) -> str | None:
    attrs, x = site.attrs, site.x
    if attrs.axis is None or (attrs.start, attrs.step, attrs.repeat) != (0, 1, 1) or site.dtype() == torch.bool:
        return None
    return f"torch.arange({x}.shape[{attrs.axis}], dtype={x}.dtype, device={x}.device)"
