"""Puts an analysis into words."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import islice

from mxnet._core import tolerance
from regluon.comparison.analysis import Analysis
from regluon.comparison.recorder import Json
from regluon.comparison.results import ComparisonError, Departing, Result, Row, SideSummary, Verdict

_FAR_APART = 0.05
_CLEARLY = 4  # times the other side's error, from which one side alone is named
# The replay follows one rule and one mode, and so is no arbiter between two.
_CONVENTIONS = ("statistics-in-backward", "unbiased-variance", "train-against-predict")


def _listed(layers: Iterable[str]) -> str:
    names = [layer or "the model" for layer in layers]
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def _randomness(kinds: set[str], kept: str) -> str:
    if kinds and kept == "none":
        return "Dropout is off on both sides, since a hybridized real MXNet hides its masks."
    text = "both sides get the same seed at each step."
    if "layers" in kinds:
        text += " Each Dropout layer is judged by the mask that it drew."
    if "recurrent" in kinds and kept != "all":
        text += " Dropout inside recurrent layers and cells is off on both sides, since its masks are hidden."
    return text


def _magnified(analysis: Analysis) -> Iterator[str]:
    """Explains why sides that are far apart are not called different."""
    if analysis.first() or any(analysis.unjudged.values()):
        return
    outputs = [row for row in analysis.rows if row.tensor == "output" and math.isfinite(row.difference)]
    widest = max(outputs, key=lambda row: row.difference)
    parting = next((row for row in outputs if row.difference > _FAR_APART), None)
    if parting and parting.kind == "Dropout":
        yield (
            f"The sides drew different masks in {_listed([parting.layer])}, so later values are far apart although "
            "no layer is at fault."
        )
    elif parting:
        yield (
            f"This model magnifies rounding: in step {widest.step}, the outputs of {_listed([widest.layer])} are "
            f"{widest.difference:.0%} apart although no layer is at fault. Deep BatchNorm networks at a small batch do."
        )


def _departing(analysis: Analysis, first: Row) -> Departing | None:
    """Which side's result is not what the replay gives for that side's own inputs."""
    known = (analysis.causes[name] for name in _CONVENTIONS if name in analysis.causes)
    if first.error_a is None or first.error_b is None:
        return None
    if any((cause.layer, cause.step) == (first.layer, first.step) for cause in known):
        return None
    smaller, larger = sorted((first.error_a, first.error_b))
    if smaller > max(first.allowance, tolerance.coarsest(side["dtype"] for side in analysis.sides).floor):
        return "both"
    if larger <= _CLEARLY * smaller:
        return None
    return "a" if first.error_a == larger else "b"


def _departure(analysis: Analysis, first: Row, departs: Departing) -> str:
    replay = f"a replay in {analysis.arbiter.precision_at((first.layer, *first.covers))}"
    if departs == "both":
        return f"Both sides depart there from {replay}, A by {first.error_a:.1e} and B by {first.error_b:.1e}."
    label, error = (analysis.labels[0], first.error_a) if departs == "a" else (analysis.labels[1], first.error_b)
    return f"Only side {departs.upper()}, '{label}', departs there from {replay}, by {error:.1e}."


def _failures(analysis: Analysis) -> Iterator[str]:
    for failure, layers in analysis.arbiter.failures.items():
        where = f" at {_listed(layers)}" if layers else ""
        yield f"Could not {failure.task}{where}: {failure.cause}"


def _notes(analysis: Analysis, plan: Json) -> Iterator[str]:
    if exports := [side["label"] for side in analysis.sides if side.get("is_export")]:
        yield f"An export ({_listed(exports)}) only predicts, so gradients and updates are not compared."
    elif not analysis.backward and not any(side["training"] for side in analysis.sides):
        yield "Both sides only predict, so gradients and updates are not compared. --backward compares them too."
        if not plan["forward_only"]:
            yield "The recording has updates, so its later steps start from weights that may differ between the sides."
    elif not analysis.backward:
        yield "Forward passes only: no gradients and no updates."
    else:
        origin = "the given loss" if plan["loss"] else "a seeded random head gradient"
        yield f"Backward starts from {origin}. Steps are SGD at rate {plan['rate']:g}, over the batch size."
    yield f"Randomness: {_randomness(analysis.arbiter.dropout_kinds(), plan['dropout'])}"
    if labels := analysis.arbiter.zero_labels():
        yield f"Labels that were not given are zeros: {_listed(labels)}. --input can give them too."
    if analysis.fixed_gammas:
        yield (
            "One side alone overwrote a fixed gamma with ones, which changes no result: "
            f"{_listed(sorted(analysis.fixed_gammas))}."
        )
    if layers := analysis.unjudged["random"]:
        yield (
            f"Not judged, because the sides drew different random numbers there: {_listed(layers)}. "
            "If that is dropout, `predict` on both sides turns it off."
        )
    if layers := analysis.unjudged["no replay"]:
        yield f"Not judged, because their inputs differed and they could not be replayed here: {_listed(layers)}."
    yield from _failures(analysis)
    yield from _magnified(analysis)
    if analysis.has_fused:
        yield "A hybridized side ran its fused graph, so layers that were fused are compared together."
    for side in analysis.sides:
        if side["opaque"]:
            yield (
                f"The side '{side['label']}' is a hybridized real MXNet, which shows only the model's outputs and "
                "parameters. Leave out `hybrid` to compare its layers."
            )
        if (effect := side.get("effect_of_watching")) is not None:
            if effect <= tolerance.PRECISIONS[side["dtype"]].floor:
                yield f"Watching did not change the first step of '{side['label']}': an unwatched run agrees."
            else:
                yield f"An unwatched first step of '{side['label']}' differs from the watched one by {effect:.1e}."


def conclude(analysis: Analysis, model: str, plan: Json) -> Result:
    unjudged = {layer: None for layers in analysis.unjudged.values() for layer in layers}
    if not any(row.tensor == "output" for row in analysis.rows):
        reason = f"{_listed(unjudged)} is random or cannot be replayed" if unjudged else "the sides share no layer"
        message = f"Nothing could be compared: {reason}. Try `predict` on both sides."
        raise ComparisonError(" ".join([message, *islice(_failures(analysis), 1)]))
    verdict: Verdict
    departs, causes = None, analysis.final_causes()
    if first := analysis.first():
        verdict = "different"
        summary = (
            f"The sides first diverge at {first.layer or 'the model'} ({first.kind}): {first.tensor}, "
            f"in the {first.phase} phase of step {first.step}."
        )
        if departs := _departing(analysis, first):
            summary += f" {_departure(analysis, first, departs)}"
    elif not unjudged and all(row.status == "same" for row in analysis.rows):
        verdict, summary = "same", "Every compared value is identical."
    else:
        verdict, summary = "rounding", "No layer differs by more than rounding explains."
    if not first and (cause := analysis.causes.get("tf32")):
        summary += f" That includes TF32, first seen in {_listed([cause.layer])}."
    if unjudged:
        summary += f" Not judged: {_listed(unjudged)}."
    if not first and (cause := analysis.causes.get("not-finite")):
        summary += f" But both sides have NaN or overflow from {_listed([cause.layer])} on, which can hide a fault."
    for side in analysis.sides:
        if side["gpu_is_cpu"]:
            summary += f" The gpu of '{side['label']}' is really the CPU, so this says nothing about a GPU."
    fields = "label", "versions", "context", "dtype", "hybrid", "training", "gpu_is_cpu", "tf32"
    a, b = (SideSummary(**{key: side[key] for key in fields}) for side in analysis.sides)
    return Result(
        verdict,
        summary,
        first,
        model,
        a,
        b,
        plan["steps"],
        analysis.rows,
        causes,
        list(_notes(analysis, plan)),
        list(analysis.unpaired),
        analysis.statistics(),
        departs,
    )
