"""What a test runs in: the default context, the machine and the environment."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mxnet._core import devices
from mxnet._core.devices import Context
from mxnet.util import getenv, setenv

__all__ = [
    "default_context",
    "discard_stderr",
    "environment",
    "get_im2rec_path",
    "has_tvm_ops",
    "is_aarch64_run",
    "is_cd_run",
    "is_op_runnable",
    "list_gpus",
    "set_default_context",
]

_STDERR = 2


def default_context() -> Context:
    """The context that tests run on: this thread's current one."""
    return devices.current_context()


def set_default_context(ctx: Context) -> None:
    """Make ``ctx`` this thread's default, until the innermost ``with`` block of a context ends."""
    if not isinstance(ctx, Context):
        raise TypeError(f"set_default_context() needs a context such as mx.cpu(), got {ctx!r}.")
    Context._default_ctx.value = ctx


def list_gpus() -> range:
    """The numbers for which ``mx.gpu(number)`` works."""
    return range(devices.num_gpus())


@contextmanager
def environment(*args: Any) -> Iterator[None]:
    """Set environment variables in a ``with`` block, and restore them after it.

    ``args`` is a name and a value, or one dict of them. A value of None removes the variable.
    """
    if len(args) != 2 and not (len(args) == 1 and isinstance(args[0], Mapping)):
        raise AssertionError(f"environment() takes a name and a value, or one dict, got {args!r}.")
    wanted = dict([args]) if len(args) == 2 else args[0]
    earlier = {name: getenv(name) for name in wanted}
    try:
        for name, value in wanted.items():
            setenv(name, value)
        yield
    finally:
        for name, value in earlier.items():
            setenv(name, value)


@contextmanager
def discard_stderr() -> Iterator[None]:
    """Drop what the process writes to standard error in a ``with`` block, native code included."""
    sys.stderr.flush()
    original = os.dup(_STDERR)
    try:
        with open(os.devnull, "wb") as sink:
            os.dup2(sink.fileno(), _STDERR)
        yield
    finally:
        sys.stderr.flush()
        os.dup2(original, _STDERR)
        os.close(original)


def get_im2rec_path(home_env: str = "MXNET_HOME") -> str:
    """The script ``tools/im2rec.py``, under the folder that the variable ``home_env`` names or under the package."""
    home = Path(os.environ.get(home_env) or Path(__file__).parents[1])
    script = home / "tools" / "im2rec.py"
    if not script.is_file():
        raise OSError(f"There is no {script}. Set {home_env} to a folder that has tools/im2rec.py.")
    return str(script)


def is_cd_run() -> bool:
    """Whether the variable ``CD_JOB`` marks this as a run of a release pipeline."""
    return os.environ.get("CD_JOB") == "1"


def is_aarch64_run() -> bool:
    """Whether this machine reports the architecture ``aarch64``, as 64-bit ARM does on Linux."""
    return platform.machine() == "aarch64"


def has_tvm_ops() -> bool:
    """Regluon has no operators from TVM."""
    return False


def is_op_runnable() -> bool:
    """Only operators from TVM can be unfit for a device, so this always holds."""
    return not has_tvm_ops()
