"""Runs a comparison, or records one side of it."""

from __future__ import annotations

import os
import random
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core import rng
from regluon.comparison import recorder
from regluon.comparison.analysis import Analysis
from regluon.comparison.exported import ExportRun
from regluon.comparison.inputs import as_inputs, reporting
from regluon.comparison.losses import SideLoss
from regluon.comparison.models import Model
from regluon.comparison.quantized import compare_with_int8, is_model
from regluon.comparison.recorder import Start
from regluon.comparison.regions import Step
from regluon.comparison.replay import Arbiter
from regluon.comparison.results import ComparisonError, Progress, Result
from regluon.comparison.runs import ForeignSource, LocalRun, LocalSource, RecordedSource, Source
from regluon.comparison.sides import Side, beside_export, parse_side
from regluon.comparison.verdict import conclude


@contextmanager
def workspace(what: str) -> Iterator[tuple[Path, ExitStack]]:
    """A temporary folder, and a scope that leaves the caller's random streams, names and mode as they were."""
    with reporting(what), ExitStack() as exits:
        exits.callback(np.random.set_state, np.random.get_state())
        exits.callback(random.setstate, random.getstate())
        for scope in (rng.set_aside(), mx.name.NameManager(), mx.autograd.pause()):
            exits.enter_context(scope)
        exits.enter_context(np.errstate(all="ignore"))
        exits.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")  # the result's causes and notes say what the layers would warn of
        # Loading a model may switch NumPy's semantics on, which must end with the comparison.
        exits.enter_context(mx.np_shape(mx.is_np_shape()))
        exits.enter_context(mx.np_array(mx.is_np_array()))
        yield Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="regluon-compare-"))), exits


def _device(side: Side) -> str:
    return str(side.words["context"]).partition(":")[0]


def _new_start(model: Model, inputs: Any, sides: Sequence[Side], steps: int | None, forward_only: bool) -> Start:
    local = len(sides) == 2 and not any(side.python for side in sides)  # a recording may meet any other side
    one_stream = local and len({_device(side) for side in sides}) == 1
    dropout = "none" if any(side.is_opaque for side in sides) else "all" if one_stream else "layers"
    plan = recorder.new_plan(recorder.STEPS if steps is None else steps, forward_only, dropout, local)
    arrays = model.usual_inputs() if inputs is None else as_inputs(inputs)
    with reporting(f"The model {model.name} failed"):
        return Start(plan, arrays, recorder.first_weights(model.build(len(arrays)), arrays))


def _same_arrays(first: Sequence[np.ndarray], second: Sequence[np.ndarray]) -> bool:
    return len(first) == len(second) and all(map(recorder.identical, first, second))


def _recorded_start(recorded: Sequence[RecordedSource], inputs: Any, steps: int | None, forward_only: bool) -> Start:
    start, name = recorded[0].start, recorded[0].reader.path
    if inputs is not None and not _same_arrays(as_inputs(inputs), start.inputs):
        raise ComparisonError(f"{name} was recorded on other inputs. Leave the inputs out to use its own.")
    other = recorded[-1].start
    weights = [[each.weights[key] for key in sorted(each.weights)] for each in (start, other)]
    if not (
        _same_arrays(start.inputs, other.inputs)
        and _same_arrays(*weights)
        and {**start.plan, "steps": 0} == {**other.plan, "steps": 0}
    ):
        raise ComparisonError(
            f"{name} and {recorded[-1].reader.path} did not start from the same weights, inputs and options. "
            "Record the second with the recorder's --like FIRST."
        )
    if forward_only and not start.plan["forward_only"]:
        raise ComparisonError(f"{name} has backward passes. Leave out --forward-only, or record it again with it.")
    available = min(start.plan["steps"], other.plan["steps"])
    recorder.new_plan(available if steps is None else steps, forward_only, "all")
    if steps is not None and steps > available:
        raise ComparisonError(f"{steps} steps were asked for, but only {available} are recorded.")
    return start._replace(plan={**start.plan, "steps": steps or available})


def _runs_backward(training: bool, has_loss: bool, forward_only: bool, backward: bool) -> bool:
    """Sides that only predict are judged on their predictions, unless the caller asks for gradients."""
    if forward_only and backward:
        raise ComparisonError("--forward-only and --backward contradict each other. Give one of them.")
    return not forward_only and (training or has_loss or backward)


def _start_side(model: Model, side: Side, start: Start, loss: Any, folder: Path, exits: ExitStack) -> Source:
    folder.mkdir()
    if side.is_export:
        return LocalSource(ExportRun(partial(model.build, len(start.inputs)), side, start), folder, exits)
    if side.python is None:
        side_loss = None if loss is None else SideLoss(loss)
        return LocalSource(LocalRun(partial(model.build, len(start.inputs)), side, start, side_loss), folder, exits)
    if model.text is None:
        raise ComparisonError(
            f"The side {side.label!r} runs in another interpreter, which cannot be handed a block. "
            "Give the model as 'file.py:function', or export it and give the checkpoint's prefix."
        )
    return ForeignSource(model.text, side, start, folder, exits)


def run_comparison(
    model: Any,
    inputs: Any,
    a: Any,
    b: Any,
    *,
    steps: int | None = None,
    loss: Callable[[Any], Any] | None = None,
    forward_only: bool = False,
    backward: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Compare two sides. ``loss`` takes what the model returns, and gives the array to minimise."""
    report = progress or (lambda *_: None)
    with workspace("The comparison failed") as (folder, exits):
        if is_model(a) or is_model(b):
            if loss is not None or backward or steps not in (None, 1):
                raise ComparisonError("An int8 model only predicts. Leave out --steps, --backward and any loss.")
            report("Comparing the layers", 0, 1)
            return compare_with_int8(Model(model), inputs, a, b)
        given, sides = Model(model), [parse_side(a), parse_side(b)]
        if any(side.is_export for side in sides):
            sides = beside_export(sides, loss is not None or backward)
            steps, forward_only = 1, not any(side.recording for side in sides)
        if loss is not None and (forward_only or any(side.python or side.recording for side in sides)):
            raise ComparisonError(
                "A loss needs backward passes that run in this process. Leave it out, or put it in the model."
            )
        recorded = {at: RecordedSource(side, exits) for at, side in enumerate(sides) if side.recording}
        modes = (recorded[at].description if at in recorded else side.words for at, side in enumerate(sides))
        training = any(each["training"] for each in modes)
        gradients = _runs_backward(training, loss is not None, forward_only, backward)
        gradients &= not any(side.is_export for side in sides)
        report("Building the model", 0, 1)
        if recorded:
            start = _recorded_start(list(recorded.values()), inputs, steps, forward_only)
            if backward and start.plan["forward_only"]:
                raise ComparisonError("The recording has no backward passes. Leave out --backward, or record it again.")
        else:
            start = _new_start(given, inputs, sides, steps, not gradients)
            start.plan["loss"] = loss is not None
        with reporting(f"The model {given.name} failed"):
            if len(recorded) == 2:  # nothing else would notice a wrong model
                recorder.prepare(given.build(len(start.inputs)), start, "float32", mx.cpu(), False)
        sources = [
            recorded.get(at) or _start_side(given, side, start, loss, folder / str(at), exits)
            for at, side in enumerate(sides)
        ]
        descriptions = [source.description for source in sources]
        arbiter = Arbiter(partial(given.build, len(start.inputs)), start, training)
        analysis = Analysis(descriptions, start, arbiter, gradients and not start.plan["forward_only"])
        earlier: list[Step] = []
        total = 3 * start.plan["steps"]
        for number in range(start.plan["steps"]):
            for source in sources:
                if isinstance(source, ForeignSource):
                    source.request(number)
            taken = {}
            for done, at in enumerate(sorted((0, 1), key=lambda at: sides[at].python is not None)):
                report(f"Step {number}: {sides[at].label}", 3 * number + done, total)
                taken[at] = sources[at].step(number)
            current = [taken[0], taken[1]]
            report(f"Step {number}: comparing", 3 * number + 2, total)
            analysis.add_step(current, earlier)
            earlier = current
        result = conclude(analysis, given.name, start.plan)
        report("Done", total, total)
        return result


def record_side(
    model: Any,
    inputs: Any,
    side: str,
    path: str | os.PathLike[str],
    *,
    steps: int | None = None,
    forward_only: bool = False,
    progress: Progress | None = None,
) -> None:
    """Save one side, with the inputs and first weights that the other side will need."""
    report = progress or (lambda *_: None)
    with workspace(f"Cannot record to {path}") as (folder, exits):
        given, parsed = Model(model), parse_side(side)
        if parsed.recording or parsed.is_export:
            kind = "a recording" if parsed.recording else "an export, and so a side,"
            raise ComparisonError(f"{parsed.label} is {kind} already. Give a side to run, such as cpu.")
        with recorder.writing(os.fspath(path)) as writer:
            start = _new_start(given, inputs, [parsed], steps, forward_only)
            writer.put_start(start)
            source = _start_side(given, parsed, start, None, folder / "side", exits)
            writer.put_json("side", source.description)
            for number in range(start.plan["steps"]):
                report(f"Step {number}", number, start.plan["steps"])
                if isinstance(source, LocalSource):
                    source.run.record(number, writer)
                else:
                    _copy_step(source.step(number), writer)
        report("Done", start.plan["steps"], start.plan["steps"])


def _copy_step(step: Step, writer: recorder.Writer) -> None:
    archive = step.reader.archive
    for name in archive.namelist():
        with archive.open(name) as source, writer.archive.open(name, "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target, 1 << 20)
