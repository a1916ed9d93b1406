"""Slices, and picking by indices."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from mxnet._core.export.pytorch.rules.site import Site, rule
from mxnet._core.export.pytorch.text import listed


def _range(begin: int | None, end: int | None, step: int | None = None) -> str:
    return f"{begin or ''}:{'' if end is None else end}{'' if step in (None, 1) else f':{step}'}"


def _subscript(site: Site, ranges: Mapping[int, str]) -> str:
    rank = site.rank()
    cut = {axis % rank: each for axis, each in ranges.items() if each != ":"}
    if not cut:
        return site.x
    if set(cut) == {rank - 1} and rank > 2:
        return f"{site.x}[..., {cut[rank - 1]}]"
    return f"{site.x}[{listed(cut.get(axis, ':') for axis in range(max(cut) + 1))}]"


@rule("slice")
def slice_box(site: Site) -> str | None:
    attrs = site.attrs
    if any((step or 1) < 0 for step in attrs.step or ()):
        return None
    bounds = itertools.zip_longest(attrs.begin, attrs.end, attrs.step or ())
    return _subscript(site, dict(enumerate(itertools.starmap(_range, bounds))))


@rule("slice_axis")
def slice_axis(site: Site) -> str | None:
    return _subscript(site, {site.attrs.axis: _range(site.attrs.begin, site.attrs.end)})


@rule("slice_like")
def slice_like(site: Site) -> str | None:
    axes = [axis % site.rank() for axis in site.attrs.axes] or range(site.rank())
    return _subscript(site, {axis: f": {site.inputs[1]}.shape[{axis}]" for axis in axes})


@rule("take")
def take(site: Site) -> str | None:
    axis, (x, indices) = site.attrs.axis % site.rank(), site.inputs
    if site.attrs.mode != "clip" or site.dtype(1).itemsize < 4:
        return None
    # Clamping comes first, since a float beyond the range of int64 has no defined conversion.
    return _subscript(site, {axis: f"{indices}.clamp(0, {x}.shape[{axis}] - 1).long()"})
