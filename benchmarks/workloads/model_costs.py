"""What a model costs besides its step: memory and compilation. And what mixed precision gains."""

from __future__ import annotations

import re
import statistics
import timeit
from functools import partial
from pathlib import Path

from benchmarks.workload import OURS, NotApplicableError, Reading, Target, of_ours
from benchmarks.workloads.models import prepare


def _system_file(path: str) -> str:
    try:
        return Path(path).read_text()
    except FileNotFoundError:
        raise NotApplicableError(f"this system has no {path}") from None


def _mebibytes(field: str) -> float:
    # getrusage() would not do: its peak starts at that of the parent process.
    return int(re.findall(rf"{field}:\s*(\d+) kB", _system_file("/proc/self/status"))[0]) / 1024


def _peak_memory(peer: str) -> float:
    timeit.timeit(prepare(peer, "training", "resnet50_v1", 16).step, number=3)
    return _mebibytes("VmHWM")


def _memory_growth() -> float:
    from benchmarks.networks import on_gluon

    step = on_gluon.training("mobilenetv2_0.5", 8, side=64).step

    def highest_over(steps: int) -> float:
        return max((step(), _mebibytes("VmRSS"))[1] for _ in range(steps))

    early = highest_over(20)
    return highest_over(180) - early


def _first_call_delay(training: bool) -> float:
    import mxnet as mx
    from benchmarks.networks import on_gluon, values

    net, x = on_gluon.build("resnet50_v1"), mx.nd.array(values.images(2 if training else 1))
    net.hybridize()

    def call() -> None:
        with mx.autograd.record() if training else mx.autograd.pause():
            y = net(x)
        if training:
            y.backward()
        mx.nd.waitall()

    first, *later = timeit.repeat(call, number=1, repeat=6)
    return first - statistics.median(later)


def _bfloat16_speedup() -> float:
    if not re.search(r"\b(avx512_|amx_)?bf16\b", _system_file("/proc/cpuinfo")):
        raise NotApplicableError("this processor has no bfloat16 instructions")
    from mxnet.contrib import amp

    def best_step() -> float:
        return min(timeit.repeat(prepare(OURS, "training", "resnet50_v1", 16).step, number=1, repeat=6))

    in_float32 = best_step()
    amp.init("bfloat16")
    return in_float32 / best_step()


WORKLOADS = [
    Reading(
        "peak-memory-resnet50_v1-training",
        {peer: partial(_peak_memory, peer) for peer in (OURS, "mxnet", "torch")},
        "MiB",
        Target("no more than torch", lambda got: got[OURS] <= got["torch"] if got.keys() >= {OURS, "torch"} else None),
    ),
    Reading("memory-growth-200-steps", {OURS: _memory_growth}, "MiB", of_ours("at most 5 MiB", lambda size: size <= 5)),
    *(
        Reading(
            f"first-call-delay-resnet50_v1-{task}",
            {OURS: partial(_first_call_delay, task == "training")},
            "s",
            of_ours("at most 1 s", lambda seconds: seconds <= 1),
        )
        for task in ("inference", "training")
    ),
    Reading(
        "bfloat16-speedup-resnet50_v1-training",
        {OURS: _bfloat16_speedup},
        "×",
        of_ours("1.5× the float32 step", lambda ratio: ratio >= 1.5),
    ),
]
