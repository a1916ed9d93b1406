"""Loads the compiled kernels, which an install without a compiler lacks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import torch  # noqa: F401  (the kernels look for PyTorch's OpenMP threads when they load)

load_error: str | None = None
try:
    import mxnet._core.kernels._native as module
except ModuleNotFoundError:
    load_error = "they were not built; install a C++ compiler and Python's header files, then reinstall Regluon"
except ImportError as error:
    load_error = str(error)

available = load_error is None


def instruction_set() -> str | None:
    """The instruction set in use: avx512, avx2 or baseline. None without the compiled kernels."""
    return module.instruction_set() if available else None


def instruction_sets() -> list[str]:
    """The instruction sets that this machine can run, best first."""
    return module.instruction_sets() if available else []


def shares_threads() -> bool:
    """Whether the kernels found PyTorch's OpenMP threads. If not, they run on the calling thread alone."""
    return available and module.shares_threads()


@contextmanager
def use_instruction_set(name: str) -> Iterator[None]:
    """Run the kernels of a lower instruction set inside the block, so that one machine can test them all."""
    if not available:
        raise RuntimeError(f"The native kernels are not loaded: {load_error}.")
    earlier = module.instruction_set()
    module.select_instruction_set(name)
    try:
        yield
    finally:
        module.select_instruction_set(earlier)
