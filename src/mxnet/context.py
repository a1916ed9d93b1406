"""Contexts: where arrays live and are computed."""

from __future__ import annotations

from mxnet._core.devices import Context, current_context, gpu_memory_info, num_gpus
from mxnet._frontend import paths as _paths

__all__ = ["Context", "cpu", "cpu_pinned", "current_context", "gpu", "gpu_memory_info", "num_gpus"]


def cpu(device_id: int = 0) -> Context:
    """The CPU. Each ``device_id`` is a context of its own, on the same processors."""
    return Context("cpu", device_id)


def cpu_pinned(device_id: int = 0) -> Context:
    """CPU memory whose copies to a GPU do not wait for it. Each ``device_id`` is a context of its own."""
    return Context("cpu_pinned", device_id)


def gpu(device_id: int = 0) -> Context:
    """PyTorch's accelerator (CUDA, ROCm or Apple's) with the number ``device_id``, counted from 0.

    That it exists is checked only when an array is put there. ``num_gpus()`` says how many do.
    """
    return Context("gpu", device_id)


_paths.publish_all(globals())
