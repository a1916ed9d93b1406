"""ResNet-50 beside plain PyTorch, from the same weights. The results must agree; the speed is only reported.

Both run in this process, so both have TF32 off and cuDNN's tuning on.
"""

import functools
import gc
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

import mxnet as mx
from benchmarks.networks import on_gluon, on_torch
from mxnet._core import devices
from regluon.gpu_check import checks
from regluon.gpu_check.checks import Check, require
from regluon.gpu_check.parts.resnet import loss_scaling

MODEL = "resnet50_v1"
OURS = "Regluon"
# Which layout is the faster depends on the GPU and the precision.
LAYOUTS = {"PyTorch, row-major": False, "PyTorch, channels-last": True}
FIRST_WEIGHTS = 64 * 3 * 7 * 7
FLOORS = {"float32": checks.CUDNN, "float16": 2e-2}


class Work(NamedTuple):
    task: str
    batch: int
    side: int
    precision: str
    rehearsal: bool


class Measurement(NamedTuple):
    seconds: float
    result: np.ndarray
    figures: str


def in_float32(rehearsal):
    return _checks("float32", rehearsal)


def in_mixed_precision(rehearsal):
    yield from _checks("float16", rehearsal)
    yield Check("Loss scaling", loss_scaling)


def _checks(precision, rehearsal):
    large, side = (4, 64) if rehearsal else (checks.batch_that_fits(64), 224)
    for task, batch in ("training", large), ("inference", large), ("inference", 1):
        work, name = Work(task, batch, side, precision, rehearsal), f"{task.title()}, batch {batch} at {side}×{side}"
        for peer in (OURS, *LAYOUTS):
            yield Check(f"{name}: {peer}", lambda peer=peer, work=work: measure(peer, work).figures)
        yield Check(f"{name}: side by side", partial(side_by_side, work))


def _prepare(peer, work):
    options = {"precision": work.precision} | ({"watched": (0, -1)} if work.task == "training" else {})
    if peer == OURS:
        return getattr(on_gluon, work.task)(MODEL, work.batch, work.side, device="gpu", **options)
    device = str(devices.place(mx.gpu())[1])
    if work.rehearsal and work.precision != "float32":
        device = "cpu"  # the simulated device has no autocast
    prepare = getattr(on_torch, work.task)
    return prepare(MODEL, work.batch, work.side, device=device, channels_last=LAYOUTS[peer], **options)


@functools.cache
def measure(peer, work):
    gc.collect()  # the last peer's memory
    mx.gpu().empty_cache()
    case, notes = _prepare(peer, work), []
    if work.task == "training" and (dropped := checks.step_until_moved(case.step, case.result)):
        notes.append(f"{dropped} steps dropped first, for the loss scale to settle")
    result = case.result()
    seconds = checks.median_seconds(case.step, work.rehearsal)
    if devices.accelerator()[0] == "cuda":
        torch.cuda.reset_peak_memory_stats()  # only now, since cuDNN's trials take all the room that they find
        case.step()
        notes.append(f"{torch.cuda.max_memory_allocated() / 2**20:,.0f} MiB at most")
    require(np.isfinite(case.result()).all(), "After the timed steps, the result is not finite.")
    return Measurement(seconds, result, "; ".join([checks.speed(seconds, work.batch), *notes]))


def _distance(found, expected):
    return np.linalg.norm(found.astype(float) - expected) / np.linalg.norm(expected.astype(float))


def _agreement(what, ours, theirs, reference, floor):
    """How far rounding drives a deep network is learned from PyTorch's own other runs."""
    own = max(_distance(each, reference) for each in theirs)
    found, allowed = _distance(ours, reference), min(floor + 3 * own, 0.5)
    text = f"{what} {found:.1e} from PyTorch's in float32 (its own: {own:.1e}; {allowed:.1e} allowed)"
    require(found <= allowed, text)
    return text


def judge(work, ours, theirs, reference):
    floor = FLOORS[work.precision]
    if work.task == "inference":
        require(ours.dtype == work.precision, f"Expected logits in {work.precision}, got {ours.dtype}.")
        return _agreement("logits", ours, theirs, reference, floor)
    first, last = slice(FIRST_WEIGHTS), slice(FIRST_WEIGHTS, None)
    texts = [_agreement("last layer's step", ours[last], [each[last] for each in theirs], reference[last], floor)]
    # Rounding tips ReLUs, and fifty layers amplify that. In float16 only the length of the first layer's step is left.
    if work.precision == "float32":
        theirs = [each[first] for each in theirs]
        texts.append(_agreement("first layer's step", ours[first], theirs, reference[first], 0.1))
    else:
        ratio = np.linalg.norm(ours[first]) / np.linalg.norm(reference[first])
        texts.append(f"first layer's step {ratio:.2f} times as long")
        require(2 / 3 < ratio < 3 / 2, f"The {texts[-1]} as PyTorch's in float32.")
    return "; ".join(texts)


def side_by_side(work):
    ours, theirs = measure(OURS, work), [measure(peer, work) for peer in LAYOUTS]
    reference = measure(next(iter(LAYOUTS)), work._replace(precision="float32"))
    agreement = judge(work, ours.result, [each.result for each in theirs], reference.result)
    ratio = min(each.seconds for each in theirs) / ours.seconds
    where = ", on the CPU" if work.rehearsal else ""
    return f"{ratio:.2f}× the speed of PyTorch's faster layout{where}; {agreement}"
