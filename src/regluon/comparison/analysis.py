"""Goes through two sides step by step, and gathers the rows, the causes and the verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mxnet._core import tolerance
from regluon.comparison import causes
from regluon.comparison.fixed_gamma import find_fixed_gammas, is_kept_or_reset
from regluon.comparison.judging import BySide, Finding, Judge, Unjudged
from regluon.comparison.recorder import UNTRACKED, Json, Start, batch_size
from regluon.comparison.regions import Pairing, Port, Region, State, Step
from regluon.comparison.replay import Arbiter
from regluon.comparison.results import Cause, Phase, Row, Statistic

_PHASES: tuple[Phase, ...] = ("forward", "backward", "update")
_STATISTICS = ("running_mean", "running_var")
_SEVERITY = ("same", "rounding", "inherited", "different")


class _Item(NamedTuple):
    """A result, with its names and its place in the order of its phase."""

    finding: Finding
    time: float
    layer: str
    kind: str
    tensor: str
    covers: tuple[str, ...] = ()


class Analysis:
    """Keeps only numbers from a step, so its memory does not follow the number of steps."""

    def __init__(self, sides: Sequence[Json], start: Start, arbiter: Arbiter, backward: bool) -> None:
        self.sides, self.arbiter = sides, arbiter
        self.backward = backward  # whether gradients and updates are judged; a recording may hold them all the same
        self.fixed_gammas: set[str] = set()
        self.labels = [side["label"] for side in sides]
        self.modes_differ = sides[0]["training"] != sides[1]["training"]
        self.rate = start.plan["rate"] / batch_size(start.inputs)
        self.rows: list[Row] = []
        self.causes: dict[str, Cause] = {}
        self.unpaired: dict[str, None] = {}
        self.unjudged: dict[Unjudged, dict[str, None]] = {"random": {}, "no replay": {}}
        self.kinds: dict[str, str] = {}
        self.has_fused = False
        self._drawing: set[str] = set()  # layers that draw at random in training, and differ in predict mode
        self._first_not_finite: tuple[str, str] | None = None  # its layer and tensor
        self._means: dict[str, tuple[list[float], list[float]]] = {}

    def add_step(self, steps: Sequence[Step], earlier: Sequence[Step]) -> None:
        self.steps, self.number = steps, steps[0].number
        self.pairing = pairing = Pairing(*steps)
        dtypes, tf32 = [side["dtype"] for side in self.sides], [side["tf32"] is not False for side in self.sides]
        self.judge = Judge(steps, earlier, dtypes, self.arbiter, self.fixed_gammas, BySide(*tf32))
        self.unpaired.update(dict.fromkeys(pairing.unpaired()))
        self.kinds.update({call["layer"]: call["kind"] for step in steps for call in step.calls.values()})
        self.has_fused |= any("outputs" not in call for step in steps for call in step.calls.values())
        items = list(self._missing_outputs())
        unread = set(steps[0].parameters).difference(*(region.params for region in pairing.regions))
        for group in pairing.groups:
            self.fixed_gammas |= find_fixed_gammas(self.judge, group)
            found = [*self._port_items(group), *self._parameter_items(group)]
            found = [item for item in found if self.backward or item.finding.phase == "forward"]
            self.judge.judge_group(group, [item.finding for item in found])
            self._recognise(group, found)
            items += found
        for position, name in enumerate(steps[0].parameters if self.backward else ()):
            if self._is_fixed(name, "update"):
                continue
            if any(step.changed(name, "update") or name in step.with_gradient - unread for step in steps):
                items.append(self._parameter_item(self.judge.judge_update(name, self.rate), position))
        items.sort(key=lambda item: (_PHASES.index(item.finding.phase), item.time))
        self._add_rows(items)
        self._follow_statistics()

    def _is_fixed(self, name: str, phase: Phase) -> bool:
        return name in self.fixed_gammas and is_kept_or_reset(self.steps, name, phase)

    def _missing_outputs(self) -> Iterator[_Item]:
        roots = [step.calls[""] for step in self.steps]
        if len(roots[0]["outputs"]) != len(roots[1]["outputs"]):
            finding = Finding(Port("", "outputs", 0, "value"), "forward", "different", np.inf, np.inf)
            yield _Item(finding, roots[0]["exit"], "", roots[0]["kind"], "output")

    def _port_items(self, group: Sequence[Region]) -> Iterator[_Item]:
        pairing = self.pairing
        for region in group:
            for port in (*region.results("value"), *region.results("grad")):
                if any(step.member(port) == UNTRACKED for step in self.steps) or pairing.is_relayed(region, port):
                    continue
                time = pairing.time({"id": port.call}, "enter" if port.end == "inputs" else "exit")
                layer, kind, covers = pairing.origin(region, port)
                if port.part == "value":
                    yield _Item(Finding(port, "forward"), time, layer, kind, "output", covers)
                else:
                    yield _Item(Finding(port, "backward"), -time, layer, kind, "input_grad", covers)

    def _parameter_items(self, group: Sequence[Region]) -> Iterator[_Item]:
        calls = self.steps[0].calls
        for name in self.steps[0].parameters:
            if not (region := next((each for each in group if name in each.params), None)):
                continue
            readers = (each["id"] for each in region.inline if name in each["params"] and each["id"] in calls)
            call = calls[next(readers, region.call["id"])]
            # A fused layer's result is first seen at the region's next port, and comes before its statistics.
            later = [calls[each["id"]]["enter"] for each in region.inner] + [calls[region.call["id"]]["exit"]]
            leaves = min((time for time in later if time >= call["exit"]), default=call["exit"])
            for phase, time in zip(_PHASES, (leaves + 0.5, 0.6 - call["enter"]), strict=False):
                if any(step.changed(name, phase) for step in self.steps) and not self._is_fixed(name, phase):
                    yield self._parameter_item(Finding(State(name, phase), phase), time)
            if any(name in step.with_gradient for step in self.steps):
                yield self._parameter_item(Finding(State(name, "grads"), "backward"), 0.5 - call["enter"], ".grad")

    def _parameter_item(self, finding: Finding, time: float, suffix: str = "") -> _Item:
        layer, _, name = finding.place[0].rpartition(".")
        return _Item(finding, time, layer, self.kinds.get(layer, ""), name + suffix)

    def _note(self, cause: Cause) -> None:
        self.causes.setdefault(cause.name, cause)

    def _recognise(self, group: Sequence[Region], items: Sequence[_Item]) -> None:
        outputs_agree = all(item.finding.status != "different" for item in items if item.tensor == "output")
        for item in items:
            finding, name = item.finding, item.finding.place[0]
            if item.tensor in _STATISTICS and outputs_agree and not self.modes_differ:
                early = [step.changed(name, "forward") for step in self.steps]
                if finding.status == "different" and early[0] != early[1]:
                    late = early.index(False)
                    if "backward" not in self.steps[late].content or self.steps[late].changed(name, "backward"):
                        labels = self.labels[late], self.labels[1 - late]
                        self._note(causes.statistics_in_backward(item.layer, self.number, *labels))
                if item.tensor == "running_var" and finding.status != "same":
                    self._recognise_variance(group, item)
            if item.tensor.endswith(".grad") and self.judge.earlier:
                piled = [name in step.adding for step in self.steps]
                for side, excess in enumerate(finding.excess):
                    piled[side] |= causes.is_piled_up(excess, self.judge.earlier[side].get(finding.place))
                if any(piled):
                    self._note(causes.gradient_piles_up(item.layer, self.number, item.tensor, self._where(piled)))
            finding.excess = []

    def _recognise_variance(self, group: Sequence[Region], item: _Item) -> None:
        """The two rules differ by 1/n, which in a large batch is below the general allowance."""
        finding, name = item.finding, item.finding.place[0]
        seen = [step.get(State(name, "backward" if "backward" in step.content else "forward")) for step in self.steps]
        precision = tolerance.coarsest([*self.judge.dtypes, *(each.dtype.name for each in seen)])
        if finding.status != "different" and finding.own_error < 8 * precision.unit:
            return
        rules, quick = [], finding.status != "different" and "float32" in self.judge.dtypes
        for side in (0, 1):
            feed = self.judge.feed(side)
            replays = [
                self.arbiter.replay(group, feed, feed, False, rule, quick=quick) for rule in ("standard", "mxnet-cudnn")
            ]
            if not all(replays):
                return
            biased, unbiased = (each[State(name, "forward")] for each in replays)
            rules.append(causes.variance_rule(seen[side], biased, unbiased, precision))
        if set(rules) == {"biased", "unbiased"}:
            side = rules.index("unbiased")
            self._note(causes.unbiased_variance(item.layer, self.number, self.labels[side], self.labels[1 - side]))
            if finding.status != "different":
                finding.status, finding.allowance = "different", 8 * precision.unit

    def _where(self, sides: Sequence[bool]) -> str:
        return "both sides" if all(sides) else f"the side '{self.labels[list(sides).index(True)]}'"

    def _add_rows(self, items: Sequence[_Item]) -> None:
        rows: dict[tuple[str, ...], Row] = {}
        for item in items:
            finding = item.finding
            if not all(finding.finite) and "not-finite" not in self.causes:
                self._first_not_finite = item.layer, item.tensor
                where = self._where([not each for each in finding.finite])
                self._note(causes.not_finite(item.layer, self.number, item.tensor, finding.phase, where))
                if finding.finite.a != finding.finite.b:  # nothing before it can be to blame
                    finding.status, finding.own_error, finding.unjudged = "different", np.inf, None
            if finding.unjudged and not (self.modes_differ and finding.status == "different"):
                self.unjudged[finding.unjudged][item.layer] = None
                continue
            if finding.unjudged == "random":
                self._drawing.add(item.layer)
            if finding.tf32_side is not None and finding.status != "different":
                self._note(causes.tf32(item.layer, self.number, finding.own_error, self.sides[finding.tf32_side]))
            numbers = finding.difference, finding.own_error, finding.allowance
            names = item.layer, item.kind, item.tensor
            row = Row(self.number, finding.phase, *names, *numbers, finding.status, *finding.errors, item.covers)
            # A layer with several results has one row for them: the first that is different, or else the worst.
            key = row.phase, row.layer, row.tensor
            if key not in rows or (rows[key].status != "different" and _badness(row) > _badness(rows[key])):
                rows.pop(key, None)
                rows[key] = row
        self.rows += rows.values()

    def _follow_statistics(self) -> None:
        for name in self.steps[0].parameters:
            if name.rpartition(".")[2] in _STATISTICS:
                for step, means in zip(self.steps, self._means.setdefault(name, ([], [])), strict=True):
                    last = "update" if "update" in step.content else "forward"
                    moments = [last] if means else ["before", last]
                    means.extend(float(step.get(State(name, each)).mean(dtype=np.float64)) for each in moments)

    def statistics(self) -> list[Statistic]:
        return [Statistic(*name.rpartition(".")[::2], tuple(a), tuple(b)) for name, (a, b) in self._means.items()]

    def first(self) -> Row | None:
        return next((row for row in self.rows if row.status == "different"), None)

    def final_causes(self) -> list[Cause]:
        first = self.first()
        if first and self.modes_differ and first.phase == "forward" and self._depends_on_mode(first):
            side = 0 if self.sides[0]["training"] else 1
            self._note(causes.train_against_predict(first.layer, first.step, self.labels[side], self.labels[1 - side]))
        if first and first.tensor == "input_grad" and "Pool" in first.kind and "Avg" not in first.kind:
            for ran, error in zip(self.sides, (first.error_a, first.error_b), strict=True):
                if "regluon" not in ran["versions"] and not ran["training"] and (error or 0) > first.allowance:
                    self._note(causes.pooling_gradient_in_predict(first.layer, first.step, ran["label"]))
        if self._means and (layers := self.arbiter.single_value_layers()):
            self._note(causes.one_value_per_channel(layers[0]))
            if self._first_not_finite in {(layer, "running_var") for layer in layers}:
                self.causes["not-finite"] = replace(self.causes["not-finite"], remedy=causes.NO_SECOND_VALUE)
        found = list(self.causes.values())
        found.sort(key=lambda cause: cause.name == "tf32")  # it is allowed for, and so never explains `first`
        return sorted(found, key=lambda cause: not first or (cause.layer, cause.step) != (first.layer, first.step))

    def _depends_on_mode(self, row: Row) -> bool:
        """The replay is in training mode, so the predicting side must be the one that departs from it."""
        errors = (row.error_a, row.error_b) if self.sides[0]["training"] else (row.error_b, row.error_a)
        if row.layer in self._drawing or "Dropout" in row.kind or not row.layer:
            return True
        return errors[0] is None or errors[1] is None or errors[1] > errors[0]


def _badness(row: Row) -> tuple[int, float]:
    return _SEVERITY.index(row.status), row.own_error
