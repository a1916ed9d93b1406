"""Pairs the calls of two sides, and cuts a step into the pieces that are judged one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from regluon.comparison.recorder import UNTRACKED, Json, Reader


class Port(NamedTuple):
    """An array that enters or leaves a call, or its gradient."""

    call: str
    end: str  # "inputs" or "outputs"
    position: int
    part: str  # "value" or "grad"


class State(NamedTuple):
    """A parameter at some moment of a step."""

    name: str
    moment: str  # "before", after "forward", "backward" or "update", or "grads" for its gradient


Place = Port | State


class Origin(NamedTuple):
    """The layer that made a result. If layers were fused, it is the first, and ``covers`` has them all."""

    layer: str
    kind: str
    covers: tuple[str, ...] = ()


class Step:
    """One step of one side. Arrays stay in the file until they are asked for."""

    def __init__(self, reader: Reader, number: int) -> None:
        self.reader, self.number = reader, number
        self.content = content = reader.get_json(f"step-{number}")
        with reader.checking():
            self.calls: dict[str, Json] = {call["id"]: call for call in content["calls"]}
            self.adding, self.lr_mult = set(content["adding"]), dict(content["lr_mult"])
            self.parameters, self.with_gradient = list(content["before"]), set(content["grads"])

    def entry(self, port: Port) -> Json:
        return self.calls[port.call][port.end][port.position]

    def member(self, place: Place) -> str | None:
        if isinstance(place, Port):
            return self.entry(place)[place.part]
        return self.content.get(place.moment, {}).get(place.name)

    def get(self, place: Place) -> np.ndarray:
        """A gradient that never arrived is zeros."""
        member = self.member(place)
        if member is not None and member != UNTRACKED:
            return self.reader.get(member)
        value = place._replace(part="value") if isinstance(place, Port) else place._replace(moment="before")
        return np.zeros_like(self.get(value))

    def changed(self, name: str, phase: str) -> bool:
        earlier = {"forward": "before", "backward": "forward", "update": "backward"}[phase]
        return phase in self.content and self.member(State(name, phase)) != self.member(State(name, earlier))


@dataclass
class Region:
    """A call's own work: all that it does, less the ``inner`` calls, which both sides show."""

    call: Json
    inner: list[Json] = field(default_factory=list)
    inline: list[Json] = field(default_factory=list)  # calls that a side did not make, or fused into their neighbours
    params: set[str] = field(default_factory=set)

    def _ports(self, own_end: str, inner_end: str, part: str) -> list[Port]:
        ends = [(self.call, own_end), *((call, inner_end) for call in self.inner)]
        return [Port(call["id"], end, at, part) for call, end in ends for at in range(len(call[end]))]

    def sources(self, part: str) -> list[Port]:
        return self._ports("inputs", "outputs", part) if part == "value" else self._ports("outputs", "inputs", part)

    def results(self, part: str) -> list[Port]:
        return self._ports("outputs", "inputs", part) if part == "value" else self._ports("inputs", "outputs", part)


def _leaves(layout: Any) -> Iterator[tuple[str, Any]]:
    kind, content = layout
    if kind in ("list", "tuple", "dict"):
        for each in content.values() if kind == "dict" else content:
            yield from _leaves(each)
    else:
        yield kind, content


def _can_replay(call: Json) -> bool:
    for layout, end in (("arguments", "inputs"), ("result", "outputs")):
        leaves = set(_leaves(call[layout]))
        if ("object", None) in leaves or sum(kind == "array" for kind, _ in leaves) != len(call[end]):
            return False
    return True


def _shown(first: Json, second: Json | None) -> Json | None:
    """A description of the call that can be replayed, if both sides show the same ports of it."""
    if second is None or "outputs" not in first or "outputs" not in second:
        return None
    if any(len(first[end]) != len(second[end]) for end in ("inputs", "outputs")):
        return None
    return next(filter(_can_replay, (first, second)), None)


class Pairing:
    """The regions of one step. Regions that share a parameter are in one group, and are replayed together."""

    def __init__(self, a: Step, b: Step) -> None:
        self.a, self.b = a, b
        self.regions: list[Region] = []
        owners: dict[str, Region] = {}
        calls = {**a.calls, **b.calls, **a.calls}
        for name, call in calls.items():
            parent = owners.get(call["parent"])
            shown = _shown(call, b.calls.get(name)) if name in a.calls else None
            if parent is not None and shown is None:
                owners[name] = parent
                parent.inline.append(call)
            else:
                owners[name] = Region(shown or self._cut_to_common(call))
                self.regions.append(owners[name])
                if parent is not None:
                    parent.inner.append(owners[name].call)
        for step, other in ((a, b), (b, a)):
            for name, call in step.calls.items():
                owners[name].params.update(call["params"])
                if name not in other.calls:
                    call["alone"] = True
        self.groups = self._group()

    def _cut_to_common(self, root: Json) -> Json:
        return {**root, "outputs": root["outputs"][: len(self.b.calls[""]["outputs"])]}

    def _group(self) -> list[list[Region]]:
        groups: list[tuple[set[str], list[Region]]] = []
        for region in self.regions:
            sharing = [group for group in groups if group[0] & region.params]
            groups = [group for group in groups if not group[0] & region.params]
            members = [each for _, regions in sharing for each in regions]
            groups.append((region.params.union(*(params for params, _ in sharing)), [*members, region]))
        return [sorted(regions, key=lambda region: self.time(region.call, "enter")) for _, regions in groups]

    def time(self, call: Json, moment: str) -> int:
        return self.a.calls[call["id"]][moment]

    def unpaired(self) -> list[str]:
        return [call["layer"] for step in (self.a, self.b) for call in step.calls.values() if call.get("alone")]

    def is_relayed(self, region: Region, port: Port) -> bool:
        """Whether the region only hands this array on, on both sides."""
        if not region.inner:
            return False
        if region.call["chain"] and not region.inline:
            return True
        members = self.a.member(port), self.b.member(port)
        return any(members == (self.a.member(each), self.b.member(each)) for each in region.sources(port.part))

    def origin(self, region: Region, port: Port) -> Origin:
        kinds = {call["layer"]: call["kind"] for call in (region.call, *region.inline)}
        relation = "makers" if port.part == "value" else "readers"
        for step in (self.a, self.b):
            layers = step.entry(port).get(relation)
            if layers is None and port.call == region.call["id"]:
                layers = dict(enumerate(step.calls[port.call].get(relation, []))).get(port.position)
            layers = [layer for layer in layers or [] if layer in kinds]
            if set(layers) - {region.call["layer"]}:
                kind = " + ".join(kinds[layer] for layer in layers)
                return Origin(layers[0], kind, covers=tuple(layers) if len(layers) > 1 else ())
        return Origin(region.call["layer"], region.call["kind"])
