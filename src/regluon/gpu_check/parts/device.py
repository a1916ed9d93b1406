"""What is being checked, and that arrays really reach it."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterator

import numpy as np

import mxnet as mx
import regluon
from mxnet._core import devices
from mxnet._core.kernels import native
from regluon.gpu_check.checks import Check, read, require, require_close

_VARIABLES = ("CUDA_VISIBLE_DEVICES", "CUDA_LAUNCH_BLOCKING", "NVIDIA_TF32_", "TORCH_", "PYTORCH_")


def checks(rehearsal: bool) -> Iterator[Check]:
    yield Check("PyTorch finds a GPU", _software)
    yield Check("gpu(0) computes", _computes)


def _software() -> str:
    count = mx.context.num_gpus()
    require(count, "mx.context.num_gpus() is 0.")
    facts = [
        f"Regluon {regluon.__version__}",
        devices.describe_torch(),
        f"NumPy {np.__version__}",
        f"Python {platform.python_version()} on {platform.platform()}",
        f"{devices.cpu_threads()} CPU threads on {'native' if native.available else 'PyTorch'} kernels",
        f"GPUs: {count}, of which the first is checked",
        *(f"{name}={value}" for name, value in sorted(os.environ.items()) if name.startswith(_VARIABLES)),
    ]
    return "; ".join(facts)


def _computes() -> str:
    ctx, kind = mx.gpu(), devices.accelerator()[0]
    require_close(read(mx.nd.array([1, 2, 3], ctx) * 2, ctx), [2, 4, 6], 0, "Twice [1, 2, 3]")
    facts = [devices.gpu_names()[0]]
    if kind == "cuda":
        facts.append(f"compute capability {devices.cuda_capability(ctx) / 10}")
    if kind in ("cuda", "mps"):
        free, total = mx.context.gpu_memory_info()
        facts.append(f"{free / 2**30:.1f} of {total / 2**30:.1f} GiB free")
    return ", ".join(facts)
