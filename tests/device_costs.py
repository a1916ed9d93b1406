"""Counts what a GPU's time depends on besides its kernels: the calls that launch them, and the waits for them."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from tests.simulated_device import SimulatedTensor

aten = torch.ops.aten
_LAUNCH_NOTHING = {aten.empty, aten.empty_like, aten.empty_strided, aten.new_empty, aten.new_empty_strided}
_LAUNCH_NOTHING |= {aten._unsafe_view, aten.set_}
_INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}
# The host needs a value, or a size that depends on values. PyTorch's tags name most of these, but not all.
_READING_TAGS = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
_READING = {aten.is_nonzero, aten.masked_scatter, aten.masked_scatter_, aten._linalg_check_errors, aten.unique_dim}
_MOST_PAGEABLE_BYTES = 1 << 16  # CUDA promises not to wait only for so small a copy from memory that is not pinned


@dataclass
class Costs:
    """``calls`` and ``syncs`` in all, and each by operator, for a failing test to show."""

    calls_by_name: Counter[str] = field(default_factory=Counter)
    syncs_by_name: Counter[str] = field(default_factory=Counter)

    @property
    def calls(self) -> int:
        return self.calls_by_name.total()

    @property
    def syncs(self) -> int:
        return self.syncs_by_name.total()


def _on_device(values: Any) -> list[bool]:
    return [value.device.type != "cpu" for value in tree_leaves(values) if isinstance(value, torch.Tensor)]


def _waits(operator: Any, args: tuple[Any, ...], kwargs: dict[str, Any], result: Any) -> bool:
    packet = operator.overloadpacket
    if packet is aten.lift_fresh:  # all that shows of torch.tensor(values, device=...), which is a blocking copy
        return True
    if packet in (aten._to_copy, aten.copy_):
        source = args[0] if packet is aten._to_copy else args[1]
        non_blocking = kwargs.get("non_blocking") or any(args[2:])
        is_queued = non_blocking and (not source.is_cpu or source.is_pinned() or source.nbytes <= _MOST_PAGEABLE_BYTES)
        return not is_queued and not all(_on_device((source, result)))
    if packet in _INDEXING:  # a mask becomes positions, and positions on the host are copied over
        indices = [index for index in args[1] if index is not None]
        return not all(_on_device(indices)) or any(index.dtype in (torch.bool, torch.uint8) for index in indices)
    if packet is aten.repeat_interleave and kwargs.get("output_size") is not None:
        return False
    return packet in _READING or not _READING_TAGS.isdisjoint(operator.tags)


def _launches(operator: Any, args: tuple[Any, ...]) -> int:
    """CUDA takes the tensors of a ``foreach`` call one by one if its lists differ in their shapes."""
    if not operator.__name__.startswith("_foreach_"):
        return 1
    lists = [each for each in args if isinstance(each, list | tuple) and isinstance(each[0], torch.Tensor)]
    return 1 if len({tuple(tensor.shape for tensor in each) for each in lists}) == 1 else len(lists[0])


class _Counting(TorchDispatchMode):
    def __init__(self, costs: Costs) -> None:
        super().__init__()
        self.costs = costs

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        result = operator(*args, **kwargs)
        if any(_on_device((args, kwargs, result))):
            packet = operator.overloadpacket
            if _waits(operator, args, kwargs, result):
                self.costs.syncs_by_name[packet.__name__] += 1
            if not (operator.is_view or torch.Tag.inplace_view in operator.tags or packet in _LAUNCH_NOTHING):
                self.costs.calls_by_name[packet.__name__] += _launches(operator, args)
        return result


@contextlib.contextmanager
def counted() -> Iterator[Costs]:
    """Count the block's work on any device but the CPU.

    A call is an ATen call that is neither a view nor a bare allocation. A ``foreach`` call counts once if CUDA can
    fuse it. A sync makes the host wait: it reads a value, needs a size that depends on values, or copies to or from the
    host and blocks.
    """
    costs = Costs()

    def as_sync(owner: Any, name: str) -> Any:
        original: Callable[..., Any] = getattr(owner, name)

        def waiting(*args: Any, **kwargs: Any) -> Any:
            costs.syncs_by_name[name] += 1
            return original(*args, **kwargs)

        return mock.patch.object(owner, name, waiting)

    with (
        as_sync(SimulatedTensor, "tolist"),
        as_sync(SimulatedTensor, "numpy"),
        as_sync(torch.accelerator, "synchronize"),
        as_sync(torch.get_device_module(), "synchronize"),
        _Counting(costs),
    ):
        yield costs
