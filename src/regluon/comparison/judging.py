"""Judges the results of a group of regions: is the sides' difference rounding, inherited, or the group's own?

With ``f`` the replay in float64, the own error is ``(a - f(a's inputs)) - (b - f(b's inputs))``. It stays at the size
of one layer's rounding however far the two runs have drifted apart.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from mxnet._core import tf32, tolerance
from mxnet._core.tolerance import Precision, largest, relative_difference
from regluon.comparison.recorder import UNTRACKED, identical
from regluon.comparison.regions import Place, Port, Region, State, Step
from regluon.comparison.replay import Arbiter, Feed, Values
from regluon.comparison.results import Phase, Status

_LARGE = 1 << 16  # elements, from which a replay in float64 is worth trying to avoid
_SEEDS = 64  # a rare draw, such as a small mask at a low rate, comes out the same for many
_CLOSE = 0.1  # the share of its allowance from which a harmless difference is replayed, to report its own part
_TF32_SPREAD = 8  # standard deviations of TF32's error, which the worst of millions of elements stays within
_TF32_MARGIN = 1.25  # times the error that an element gets in a replay with TF32

Unjudged = Literal["random", "no replay"]
_T = TypeVar("_T")


class BySide(NamedTuple, Generic[_T]):
    a: _T
    b: _T


_NOT_MEASURED: BySide[float | None] = BySide(None, None)
_BOTH = BySide(True, True)


@dataclass
class Finding:
    """What became of one result. ``unjudged`` says why no verdict was possible."""

    place: Place
    phase: Phase
    status: Status = "same"
    difference: float = 0.0
    own_error: float = 0.0
    allowance: float = 0.0
    errors: BySide[float | None] = _NOT_MEASURED
    finite: BySide[bool] = _BOTH
    unjudged: Unjudged | None = None
    tf32_side: int | None = None  # a side whose TF32 has widened the allowance
    excess: list[np.ndarray] = field(default_factory=list)  # of a different result: each side's, over its replay


class Case:
    """A result on both sides, while it is being judged. A parameter's move is measured from its ``baselines``."""

    def __init__(self, finding: Finding, seen: list[np.ndarray], baselines: list[np.ndarray], dtypes: list[str]):
        self.finding, self.seen = finding, seen
        self.precision = precision = tolerance.coarsest([*dtypes, *(each.dtype.name for each in seen)])
        self.mask: np.ndarray | None = None
        self.unperturbed: Any = 0.0
        sizes = [largest(each) if each.dtype.kind != "b" else 1.0 for each in seen]
        finding.finite = BySide(*(bool(np.isfinite(size)) for size in sizes))
        finding.allowance = precision.floor
        self.is_settled = identical(*seen)
        if self.is_settled:
            return
        if seen[0].shape != seen[1].shape or not all(finding.finite):
            finding.difference = relative_difference(*seen)
            if np.isinf(finding.difference):
                return
            self.mask = np.isfinite(seen[0])
            self.seen = seen = [self.cut(each) for each in seen]
            sizes = [largest(each) for each in seen]
        self.scale = max(sizes) or 1.0
        wide = np.result_type(*seen, np.float32)
        gap = np.subtract(*seen, dtype=wide)
        finding.difference = largest(gap) / self.scale
        self.allowed: Any = precision.floor * self.scale
        if baselines:
            moves = (np.subtract(each, self.cut(old), dtype=wide) for each, old in zip(seen, baselines, strict=True))
            self.allowed = np.maximum(np.abs(seen[0]), np.abs(seen[1]), dtype=wide)
            self.allowed *= 4 * precision.unit
            tiny = max(float(np.finfo(each.dtype).smallest_subnormal) if each.dtype.kind == "f" else 0 for each in seen)
            self.allowed += float(np.nan_to_num(precision.floor * max(map(largest, moves)))) + 2 * tiny
        self.own = np.abs(gap, out=gap) if gap.ndim else np.abs(gap)
        self.is_settled = self.weigh("rounding")

    @property
    def is_close(self) -> bool:
        return self.finding.own_error > _CLOSE * self.finding.allowance

    def cut(self, values: np.ndarray) -> np.ndarray:
        return values if self.mask is None else values[self.mask]

    def weigh(self, status: Status) -> bool:
        """Hold the own error against the allowance, and report the element that comes off worst."""
        own, allowed = self.own, self.allowed
        if np.ndim(allowed):
            worst = np.argmax(own - allowed)
            own, allowed = own.flat[worst], allowed.flat[worst]
        finding = self.finding
        finding.own_error, finding.allowance = largest(np.asarray(own)) / self.scale, float(allowed) / self.scale
        within = finding.own_error <= finding.allowance
        if within and finding.difference <= finding.allowance:
            status = "rounding"
        finding.status = status if within else "different"
        return within

    def explain(self, expected: Sequence[np.ndarray]) -> bool:
        """Take out of the difference what the sides' different inputs account for."""
        self.excess = [
            np.subtract(seen, self.cut(each), dtype=np.result_type(each, np.float32))
            for seen, each in zip(self.seen, expected, strict=True)
        ]
        errors = [largest(each) for each in self.excess]
        if not np.isfinite(errors).all():  # both sides gave a number where the replay could not
            self.excess = [np.nan_to_num(each, nan=0, posinf=0, neginf=0) for each in self.excess]
            errors = [largest(each) for each in self.excess]
        self.finding.errors = BySide(*(error / self.scale for error in errors))
        self.shared_error = min(errors)
        self.own = np.abs(self.excess[0] - self.excess[1])
        return self.weigh("inherited")

    def allow_for_shared_error(self, drift: float) -> bool:
        """Sides that depart from the replay in the same way do so by different amounts, once their inputs differ."""
        self.allowed = self.allowed + self.shared_error * min(2.0, 10 * drift)
        return self.weigh("inherited")

    def is_within_allowance(self, side: int) -> bool:
        """Whether that side alone is as close to its replay as rounding explains."""
        return bool((np.abs(self.excess[side]) <= self.allowed).all())

    def conclude(self, status: Status) -> None:
        """Settle a case that has no finite own error."""
        self.finding.status = status
        self.finding.own_error = self.finding.difference if status == "different" else 0.0


class Judge:
    """Judges the regions of one step."""

    def __init__(
        self,
        sides: Sequence[Step],
        earlier: Sequence[Step],
        dtypes: list[str],
        arbiter: Arbiter,
        ignored: set[str],
        may_use_tf32: BySide[bool],
    ) -> None:
        self.sides, self.earlier, self.dtypes, self.arbiter = sides, earlier, dtypes, arbiter
        self.ignored = ignored  # parameters that no result depends on, so that their difference excuses nothing
        self.may_use_tf32 = may_use_tf32

    def feed(self, side: int) -> Feed:
        own, other = self.sides[side], self.sides[1 - side]

        def get(place: Place) -> np.ndarray:
            # Where one side had no use for a gradient, the other's shows whether it should have.
            return (other if own.member(place) == UNTRACKED else own).get(place)

        return get

    def open(self, finding: Finding, baseline: State | None) -> Case:
        seen = [step.get(finding.place) for step in self.sides]
        baselines = [step.get(baseline) for step in self.sides] if baseline else []
        return Case(finding, seen, baselines, self.dtypes)

    def drift(self, sources: Sequence[Place]) -> float:
        """How far apart the sides' inputs are. It is infinite too if both hold a NaN."""
        worst = 0.0
        for place in sources:
            first, second = self.feed(0)(place), self.feed(1)(place)
            worst = max(worst, relative_difference(first, second) if np.isfinite(first).all() else np.inf)
        return worst

    def judge_update(self, name: str, rate: float) -> Finding:
        finding = Finding(State(name, "update"), "update")
        weight, gradient = State(name, "backward"), State(name, "grads")
        case = self.open(finding, baseline=weight)
        if case.is_settled:
            return finding
        if np.isinf(finding.difference):
            case.conclude("inherited" if np.isinf(self.drift([weight, gradient])) else "different")
            return finding
        rate *= self.sides[0].lr_mult[name]
        wide = np.result_type(*case.seen, np.float32)  # one rounding more is within the allowance
        expected = [step.get(weight) - np.multiply(step.get(gradient), rate, dtype=wide) for step in self.sides]
        if not case.explain(expected):
            case.allow_for_shared_error(self.drift([gradient]))
        return finding

    def judge_group(self, regions: Sequence[Region], findings: Sequence[Finding]) -> None:
        opened = [self.open(finding, _baseline(finding.place)) for finding in findings]
        cases = [case for case in opened if not case.is_settled]
        close = [case for case in opened if case.is_settled and case.is_close]
        if any(case.seen[0].size >= _LARGE for case in cases):
            cases = self._screen(regions, cases, close)
        elif close:
            self._screen(regions, [], close)
        if not cases:
            return
        backward = any(case.finding.phase == "backward" for case in cases)

        def replay(side: int, feed: Feed | None = None, seed: int = 0) -> Values:
            return self.arbiter.replay(regions, feed or self.feed(side), self.feed(side), backward, seed=seed)

        @cache
        def drift(phase: Phase) -> float:
            sources: list[Place] = [
                State(name, "before") for region in regions for name in region.params - self.ignored
            ]
            sources += [port for region in regions for port in region.sources("value")]
            if phase == "backward":
                sources += [port for region in regions for port in region.sources("grad")]
            return self.drift(sources)

        replays = replay(0), replay(1)
        doubtful = []
        for case in cases:
            expected = [self._expected(case.finding.place, side, replays[side]) for side in (0, 1)]
            shape = case.seen[0].shape if case.mask is None else case.mask.shape
            if np.isinf(case.finding.difference):
                case.conclude("inherited" if np.isinf(drift(case.finding.phase)) else "different")
            elif any(each is None or each.shape != shape for each in expected):
                self._judge_directly(case, drift(case.finding.phase))
            elif not case.explain([each for each in expected if each is not None]):
                doubtful.append(case)
        if doubtful:
            perturbed = replay(0, _perturbing(self.feed(0), tolerance.LAST_BIT, sign=1, seed=0))
            doubtful = [case for case in doubtful if not _allow_for_inner_rounding(case, replays[0], perturbed)]
        if doubtful:
            doubtful = self._drop_unrepeatable(doubtful, replays[0], partial(replay, 0), drift)
        doubtful = [case for case in doubtful if not case.allow_for_shared_error(drift(case.finding.phase))]
        for side in (0, 1):
            if doubtful and self.may_use_tf32[side]:
                # A side without TF32 must be right as it is.
                fit = [case for case in doubtful if self.may_use_tf32[1 - side] or case.is_within_allowance(1 - side)]
                _allow_for_tf32(fit, side, replays[side], partial(replay, side))
                doubtful = [case for case in doubtful if not case.weigh("inherited")]
        self._widen_allowance(doubtful, replays, replay)
        for case in doubtful:
            case.finding.excess = case.excess if case.finding.status == "different" else []

    def _screen(self, regions: Sequence[Region], cases: list[Case], close: list[Case]) -> list[Case]:
        """The cases that a quick replay cannot clear. Its own error, the same on both sides, drops out.

        The ``close`` ones are harmless already, and only learn how much of their difference is their own.
        """
        backward = any(case.finding.phase == "backward" for case in (*cases, *close))
        replays = [self.arbiter.replay(regions, feed, feed, backward, quick=True) for feed in map(self.feed, (0, 1))]

        def is_cleared(case: Case) -> bool:
            found = (self._expected(case.finding.place, side, replays[side]) for side in (0, 1))
            expected = [each for each in found if each is not None and each.shape == case.seen[0].shape]
            if len(expected) < 2 or not all(case.finding.finite) or np.isinf(case.finding.difference):
                return False
            cleared = case.explain(expected)
            case.finding.errors = _NOT_MEASURED  # those are against float64
            if not cleared:
                case.own = np.abs(np.subtract(*case.seen, dtype=np.float64))
            return cleared

        for case in close:
            before = dict(vars(case.finding))
            if not is_cleared(case):
                vars(case.finding).update(before)
            case.finding.status = "rounding"
        return [case for case in cases if not is_cleared(case)]

    def _expected(self, place: Place, side: int, replayed: Values) -> np.ndarray | None:
        found = replayed.get(_replayed(place))
        if found is None or not isinstance(place, State) or place.moment != "grads":
            return found
        if self.earlier and all(place.name in each.adding for each in self.sides):
            return found + self.earlier[side].get(place)
        return found

    def _judge_directly(self, case: Case, drift: float) -> None:
        """Without a replay, a result can be blamed only if what went in agreed."""
        if drift > case.precision.floor:
            case.conclude("inherited")
            case.finding.unjudged = "no replay"
        else:
            case.allowed = case.allowed + 10 * drift * case.scale
            case.weigh("inherited")

    def _drop_unrepeatable(
        self, cases: list[Case], first: Values, replay: Callable[..., Values], drift: Callable[[Phase], float]
    ) -> list[Case]:
        """The cases that the replay is a reference for: it gives them again, whatever its seed."""

        def repeats(case: Case, again: Values) -> bool:
            place = _replayed(case.finding.place)
            return place in again and relative_difference(first[place], again[place]) < 1e-9

        again, kept = replay(), []
        is_random = self.arbiter.drew_at_random(seed=0)
        for case in cases:
            if repeats(case, again):
                kept.append(case)
            else:
                case.finding.errors = _NOT_MEASURED
                case.own = np.abs(np.subtract(*case.seen, dtype=np.float64))
                self._judge_directly(case, drift(case.finding.phase))
        if not is_random:
            return kept
        for seed in range(1, _SEEDS):
            if not kept:
                break
            again = replay(seed=seed)
            for case in kept:
                case.finding.unjudged = None if repeats(case, again) else "random"
            kept = [case for case in kept if not case.finding.unjudged]
        return kept

    def _widen_allowance(self, cases: list[Case], replays: Sequence[Values], replay: Callable[..., Values]) -> None:
        """Widen each element's allowance by how far it moves when the inputs move by a few dozen roundings.

        That follows the size of the terms behind a sum that cancels, a tiny variance, and ties in ReLU or max.
        """
        for attempt in range(tolerance.PERTURBATIONS):
            if not cases:
                return
            precision = max(case.precision for case in cases)
            moves: list[Any] = [0.0] * len(cases)
            for side in (0, 1):
                for sign in (1, -1):
                    perturbed = replay(side, _perturbing(self.feed(side), precision, sign, attempt))
                    for index, case in enumerate(cases):
                        place = _replayed(case.finding.place)
                        if place in perturbed and perturbed[place].shape == replays[side][place].shape:
                            move = np.abs(np.subtract(perturbed[place], replays[side][place], dtype=np.float64))
                            moves[index] = np.maximum(moves[index], case.cut(np.nan_to_num(move, posinf=0)))
            for case, move in zip(cases, moves, strict=True):
                if not attempt:
                    case.unperturbed = case.allowed
                case.allowed = np.maximum(case.allowed, case.unperturbed + tolerance.MARGIN * move)
            cases = [case for case in cases if not case.weigh("inherited")]


def _allow_for_inner_rounding(case: Case, replayed: Values, perturbed: Values) -> bool:
    """Scale float64's own rounding up to the sides' precision. Changing the inputs' last bit shows how large it is.

    Only this sees terms that cancel whatever the inputs are, as in the gradient of a bias before a BatchNorm.
    """
    place = _replayed(case.finding.place)
    if place in perturbed and perturbed[place].shape == replayed[place].shape:
        factor = 2 * case.precision.noise / tolerance.LAST_BIT.unit
        moves = factor * np.abs(np.subtract(perturbed[place], replayed[place], dtype=np.float64))
        moves = moves[moves < 1e4 * case.scale]  # larger ones are broken ties, which do not scale
        if moves.size:
            case.allowed = case.allowed + np.sqrt(np.mean(moves**2))
    return case.weigh("inherited")


def _root_mean_square(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values, dtype=np.float64))))


def _allow_for_tf32(cases: list[Case], side: int, exact: Values, replay: Callable[[], Values]) -> None:
    """Widen allowances by what TF32 does to a replay. That is nothing for a result that no product feeds."""
    rounded = []
    for rounding in tf32.ROUNDINGS:
        with tf32.Tf32Products(rounding):
            rounded.append(replay())
    for case in cases:
        place = _replayed(case.finding.place)
        if not all(place in each and each[place].shape == exact[place].shape for each in rounded):
            continue
        moves = [case.cut(np.nan_to_num(np.abs(each[place] - exact[place]), posinf=0)) for each in rounded]
        spread = _root_mean_square(moves[0])
        # A side that is much closer to the replay than TF32 would leave it has not used TF32 here.
        if 0 < spread < 4 * _root_mean_square(case.excess[side]):
            case.allowed = case.allowed + np.maximum(_TF32_SPREAD * spread, _TF32_MARGIN * np.maximum(*moves))
            case.finding.tf32_side = side


def _baseline(place: Place) -> State | None:
    """Where a parameter stood before the step. Layers' results and gradients start from nothing."""
    return State(place.name, "before") if isinstance(place, State) and place.moment != "grads" else None


def _replayed(place: Place) -> Place:
    """The replay moves all state in forward, whenever a side did."""
    return place if isinstance(place, Port) or place.moment == "grads" else State(place.name, "forward")


def _perturbing(feed: Feed, precision: Precision, sign: int, seed: int) -> Feed:
    generator = np.random.default_rng(seed)

    def get(place: Place) -> np.ndarray:
        values = feed(place)
        return (
            tolerance.perturbed(values.astype(float), precision, sign, generator)
            if values.dtype.kind == "f"
            else values
        )

    return get
