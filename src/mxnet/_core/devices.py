"""Contexts, and the PyTorch devices that they compute on."""

from __future__ import annotations

import functools
import operator
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import torch

from mxnet._core import settings
from mxnet._core.errors import MXNetError, MXTypeError, warn
from mxnet._core.scopes import Current, Scoped, Stack

CPU = torch.device("cpu")
LAST_PLAIN_TYPE = 2  # the device types after cpu and gpu are special kinds of CPU memory
PINNED_TYPE = 3
STAND_IN_GPUS = 16  # as many as the largest machines had; finite, since scripts try mx.gpu(i) until one fails
cpu_caches: list[Callable[[], None]] = []  # each frees memory that is held for reuse


class Context(metaclass=Scoped):
    """Where an array lives and is computed. As a ``with`` block, it is the default for new arrays in this thread.

    Parameters
    ----------
    device_type
        ``'cpu'``, ``'gpu'``, ``'cpu_pinned'`` or ``'cpu_shared'``, or a Context to copy, along with its number.
    device_id
        The number of the device among those of its type, from 0.

    Examples
    --------
    >>> with mx.Context("cpu", 1):
    ...     mx.nd.zeros(2).context
    cpu(1)
    """

    devtype2str: ClassVar[dict[int, str]] = {1: "cpu", 2: "gpu", 3: "cpu_pinned", 5: "cpu_shared"}
    devstr2type: ClassVar[dict[str, int]] = {name: code for code, name in devtype2str.items()}
    _default_ctx: ClassVar[Stack[Context]]
    default_ctx: Current[Context] = Current(lambda: _stack)

    device_typeid: int
    device_id: int

    def __init__(self, device_type: str | Context, device_id: int = 0) -> None:
        if isinstance(device_type, Context):
            device_id, device_type = device_type.device_id, device_type.device_type
        if device_type not in self.devstr2type:
            raise KeyError(f"The device type must be one of {', '.join(self.devstr2type)}, got {device_type!r}.")
        self.device_typeid, self.device_id = self.devstr2type[device_type], operator.index(device_id)

    @property
    def device_type(self) -> str:
        """The kind of device by name, such as ``'cpu'`` or ``'gpu'``."""
        return self.devtype2str[self.device_typeid]

    def __hash__(self) -> int:
        return self.device_id * 8 + self.device_typeid

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Context)
            and other.device_typeid == self.device_typeid
            and other.device_id == self.device_id
        )

    def __repr__(self) -> str:
        return f"{self.device_type}({self.device_id})"

    def __enter__(self) -> Context:
        _stack.entered.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _stack.entered.pop()

    def empty_cache(self) -> None:
        """Give the device's cached, unused memory back to the system."""
        device = place(self)[1]
        if device.type == "cpu":
            for release in cpu_caches:
                release()
        else:
            getattr(torch.get_device_module(device), "empty_cache", lambda: None)()


_DEFAULT = Context("cpu")
_stack: Stack[Context] = Stack(lambda: _DEFAULT)
Context._default_ctx = _stack


def current_context() -> Context:
    """The context of the innermost ``with`` block of this thread, or ``cpu(0)``."""
    return _stack.entered[-1]


_chosen_accelerator: tuple[str, int] | None = None


@functools.cache
def _installed_accelerator() -> tuple[str, int]:
    if torch.cuda.is_available():  # also true for ROCm
        return "cuda", torch.cuda.device_count()
    return ("mps", 1) if torch.backends.mps.is_available() else ("none", 0)


def accelerator() -> tuple[str, int]:
    """PyTorch's name for the devices behind ``mx.gpu``, and how many there are."""
    return _chosen_accelerator or _installed_accelerator()


@contextmanager
def use_accelerator(device_type: str, count: int) -> Iterator[None]:
    """Put another PyTorch device type behind ``mx.gpu``, such as the tests' simulated one."""
    global _chosen_accelerator
    earlier, _chosen_accelerator = _chosen_accelerator, (device_type, count)
    _places.clear()
    try:
        yield
    finally:
        _chosen_accelerator = earlier
        _places.clear()


def num_gpus() -> int:
    """How many GPUs there are. A CPU that stands in for them counts as one."""
    return 1 if settings.current.gpu_as == "cpu" else accelerator()[1]


def usable_gpus() -> int:
    """How many ``mx.gpu(i)`` can be computed on."""
    return STAND_IN_GPUS if settings.current.gpu_as == "cpu" else accelerator()[1]


def gpu_names() -> list[str]:
    """The model of each real GPU."""
    kind, count = accelerator()
    return [torch.cuda.get_device_name(index) if kind == "cuda" else kind for index in range(count)]


def describe_torch() -> str:
    """PyTorch's version, and those of the GPU libraries that it was built for."""
    libraries: dict[str, object] = {"CUDA": torch.version.cuda, "ROCm": torch.version.hip}
    if accelerator()[0] == "cuda":
        libraries["MIOpen" if torch.version.hip else "cuDNN"] = torch.backends.cudnn.version()
    built_for = ", ".join(f"{name} {version}" for name, version in libraries.items() if version)
    return f"PyTorch {torch.__version__} ({built_for or 'built without CUDA'})"


def cuda_capability(ctx: Context) -> int:
    device = place(ctx)[1]
    if device.type != "cuda":
        raise MXNetError(f"{ctx} has no CUDA compute capability: it computes on {device.type}.")
    major, minor = torch.cuda.get_device_capability(device)
    return 10 * major + minor


def cpu_threads() -> int:
    return torch.get_num_threads()


def gpu_memory_info(device_id: int = 0) -> tuple[int, int]:
    """The free and the total memory of ``gpu(device_id)``, in bytes. If the CPU stands in, those of the machine."""
    device = place(Context("gpu", device_id))[1]
    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)
    if device.type == "mps":
        total = torch.mps.recommended_max_memory()
        return total - torch.mps.driver_allocated_memory(), total
    if "SC_AVPHYS_PAGES" not in getattr(os, "sysconf_names", ()):  # Windows and macOS
        raise MXNetError(
            f"gpu_memory_info: the CPU stands in for gpu({device_id}), and its free memory can be read only on Linux. "
            "Use psutil.virtual_memory() instead."
        )
    page = os.sysconf("SC_PAGE_SIZE")
    return page * os.sysconf("SC_AVPHYS_PAGES"), page * os.sysconf("SC_PHYS_PAGES")


def synchronize() -> None:
    """Wait for the work queued on every GPU that has been used."""
    for _, device in list(_places.values()):
        wait_for(device)


def wait_for(device: torch.device) -> None:
    """Wait for the work queued on one device."""
    if device.type == "mps":
        torch.mps.synchronize()
    elif device.type != "cpu":
        torch.get_device_module(device).synchronize(device)


_canonical: dict[Context, Context] = {}
_places: dict[Context, tuple[Context, torch.device]] = {}


def place(ctx: Any = None) -> tuple[Context, torch.device]:
    """The one object that stands for ``ctx`` on arrays (so that ``is`` compares them), and its device."""
    if not isinstance(ctx, Context):
        ctx = parse_context(ctx) or current_context()
    found = _places.get(ctx)
    if found is None:
        device = _gpu_device(ctx) if ctx.device_type == "gpu" else CPU
        found = _places[ctx] = _canonical.setdefault(ctx, Context(ctx)), device
    return found


def context_of_results(ctx: Context) -> Context:
    """Where operators put what they compute from arrays on ``ctx``. Their results are neither pinned nor shared."""
    return ctx if ctx.device_typeid <= LAST_PLAIN_TYPE else place(Context("cpu", ctx.device_id))[0]


def context_of(device: torch.device) -> Context:
    """The current context if it computes on ``device``, and else the device's own."""
    current = current_context()
    if _places.get(current, (None, None))[1] == device:
        return place(current)[0]
    return place(Context("cpu") if device == CPU else Context("gpu", device.index or 0))[0]


def parse_context(value: Any) -> Context | None:
    """A context from itself or its printed form. None and the empty text leave the choice open."""
    if isinstance(value, Context):
        return value
    if value is None or (isinstance(value, str) and value in ("", "None")):
        return None
    if isinstance(value, str) and (match := re.fullmatch(r"(cpu|gpu|cpu_pinned|cpu_shared)(?:\((\d+)\))?", value)):
        return Context(match[1], int(match[2] or 0))
    raise MXTypeError(f"ctx must be a context such as mx.cpu() or mx.gpu(0), got {value!r}.")


def _gpu_device(ctx: Context) -> torch.device:
    count = usable_gpus()
    if count == 0:
        raise MXNetError(
            f"Cannot compute on {ctx}: PyTorch {torch.__version__} finds no GPU. To run this program on the CPU "
            "unedited, set REGLUON_GPU_AS=cpu, use `regluon run --gpu-as cpu`, or call regluon.settings(gpu_as='cpu')."
        )
    if not 0 <= ctx.device_id < count:
        raise MXNetError(f"Cannot compute on {ctx}: the GPUs here are gpu(0) to gpu({count - 1}).")
    if settings.current.gpu_as == "cpu":
        announce_stand_in()
        return CPU
    _configure_gpu_kernels()
    return torch.device(accelerator()[0], ctx.device_id)


def _is_on(variable: str, default: str) -> bool:
    return (os.environ.get(variable) or default).strip().lower() not in ("0", "false")


def _configure_gpu_kernels() -> None:
    cudnn, matmul = torch.backends.cudnn, torch.backends.cuda.matmul
    cudnn.allow_tf32 = matmul.allow_tf32 = settings.current.tf32
    matmul.allow_fp16_reduced_precision_reduction = matmul.allow_bf16_reduced_precision_reduction = False
    deterministic = _is_on("MXNET_ENFORCE_DETERMINISM", "0")
    cudnn.benchmark = _is_on("MXNET_CUDNN_AUTOTUNE_DEFAULT", "1") and not deterministic  # timings vary between runs
    if deterministic:
        cudnn.deterministic = True
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
        # An operator without a deterministic kernel warns, unless the program has asked PyTorch for an error.
        torch.set_deterministic_debug_mode(max(torch.get_deterministic_debug_mode(), 1))


@functools.cache
def announce_stand_in() -> None:
    warn("mx.gpu() is computing on the CPU, because the setting gpu_as is 'cpu'.")


def _used_gpus() -> list[Context]:
    return [ctx for ctx, (_, device) in _places.items() if device != CPU]


def _settings_changed() -> None:
    gpus = _used_gpus()
    _places.clear()
    if settings.current.gpu_as != "cpu":
        for ctx in gpus:
            place(ctx)  # applies a new tf32 to the arrays that exist


def _after_fork() -> None:
    torch.set_num_threads(1)  # OpenMP's threads do not survive a fork, and a child that waits for them hangs
    for ctx in _used_gpus():
        del _places[ctx]  # nor does CUDA, so that waiting for the parent's GPUs would fail


settings.on_change(_settings_changed)

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
