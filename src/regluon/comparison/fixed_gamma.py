"""BatchNorm with ``fix_gamma`` never reads gamma. MXNet overwrites it with ones in every mode, Regluon in training."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from regluon.comparison.judging import Judge
from regluon.comparison.recorder import identical
from regluon.comparison.regions import Place, Region, State, Step


def is_kept_or_reset(steps: Sequence[Step], name: str, phase: str) -> bool:
    """Whether each side left the parameter alone in this phase, or set it to ones."""
    return all(not step.changed(name, phase) or (step.get(State(name, phase)) == 1).all() for step in steps)


def find_fixed_gammas(judge: Judge, group: Sequence[Region]) -> set[str]:
    """The parameters that one side alone set to ones, provided that the group's results do not depend on them.

    A replay decides, and not the layer's attributes, since a block's own code may call the operator or share its gamma.
    """
    a, b = steps = judge.sides
    names = {
        name
        for region in group
        for name in region.params
        if a.changed(name, "forward") != b.changed(name, "forward") and is_kept_or_reset(steps, name, "forward")
    }
    if not names:
        return names
    feed = judge.feed(0)

    def feed_ones(place: Place) -> np.ndarray:
        return np.ones_like(feed(place)) if isinstance(place, State) and place.name in names else feed(place)

    saved, reset = (judge.arbiter.replay(group, each, feed, backward=False) for each in (feed, feed_ones))
    results = [place for place in saved if not (isinstance(place, State) and place.name in names)]
    is_unread = results and all(place in reset and identical(saved[place], reset[place]) for place in results)
    return names if is_unread else set()
