"""A PyTorch device that computes on the CPU but is as strict as a GPU about where tensors live.

It checks placement only. It says nothing about a GPU's kernels.
"""

from __future__ import annotations

import contextlib
import functools
from unittest import mock

import pytest
import torch
from torch.utils import backend_registration
from torch.utils._pytree import tree_leaves, tree_map

if not hasattr(backend_registration, "_setup_privateuseone_for_python_backend"):
    pytest.skip(f"PyTorch {torch.__version__} cannot define a device in Python", allow_module_level=True)

TYPE = "simulated"
COUNT = 2

aten = torch.ops.aten
_CPU = torch.device("cpu")
_FACTORIES = (
    "empty empty_strided zeros ones full scalar_tensor arange linspace logspace eye rand randn randint randperm normal "
    "tril_indices triu_indices hann_window hamming_window blackman_window"
)
_INDEXING = (aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)
_Generator = torch.Generator


class SimulatedTensor(torch.Tensor):
    """Claims to be on the device, and holds its values in a CPU tensor."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, host, device):
        tensor = torch.Tensor._make_wrapper_subclass(
            cls, host.shape, host.stride(), host.storage_offset(), dtype=host.dtype, device=device
        )
        tensor.host = host
        return tensor

    def __repr__(self):
        return f"SimulatedTensor({self.host}, device='{self.device}')"

    # PyTorch refuses these for any subclass, though they work on a GPU.
    def tolist(self):
        return self.host.tolist()

    def untyped_storage(self):
        return self.host.untyped_storage()

    def data_ptr(self):
        return self.host.data_ptr()

    def numpy(self, *, force=False):
        if not force:
            raise TypeError(f"can't convert {self.device} device type tensor to numpy. Use Tensor.cpu() first.")
        return self.host.numpy().copy()

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        return _compute(operator, *args, **(kwargs or {}))


def _host(value):
    return value.host if isinstance(value, SimulatedTensor) else value


def _device_of(operator, args, kwargs):
    """The one device of the operands. As on a GPU, CPU scalars and CPU indices may join them."""
    if operator.overloadpacket in _INDEXING:
        args = (args[0], [index for index in args[1] if isinstance(index, SimulatedTensor)], *args[2:])
    tensors = [value for value in tree_leaves((args, kwargs)) if isinstance(value, torch.Tensor)]
    if operator is aten.copy_.default:
        return tensors[0].device
    written = tensors[0] if operator._schema.is_mutable and tensors else None
    devices = {tensor.device for tensor in tensors if tensor.dim() or tensor.device != _CPU or tensor is written}
    if len(devices) > 1:
        found = " and ".join(sorted(map(str, devices)))
        raise RuntimeError(f"Expected all tensors to be on the same device, but {operator} found {found}.")
    return next(iter(devices), _CPU)


def _compute(operator, *args, **kwargs):
    device = _device_of(operator, args, kwargs)
    if kwargs.get("device") is not None:
        device, kwargs = kwargs["device"], {**kwargs, "device": _CPU}
        if device.type == TYPE:
            device = torch.device(TYPE, device.index or 0)
            if device.index >= COUNT:
                raise RuntimeError(f"Invalid device ordinal: {device}.")
    if operator is aten.convolution_overrideable.default:
        operator = aten.convolution.default
    given = {id(_host(value)): value for value in tree_leaves((args, kwargs)) if isinstance(value, torch.Tensor)}

    def place(value):
        if not isinstance(value, torch.Tensor):
            return value
        if operator._schema.is_mutable and id(value) in given:
            return _follow_layout(given[id(value)])
        return value if device == _CPU else SimulatedTensor(value, device)

    return tree_map(place, operator(*tree_map(_host, args), **tree_map(_host, kwargs)))


def _follow_layout(tensor):
    """Give a wrapper the shape and strides that an in-place operator gave its values."""
    host = _host(tensor)
    if (tensor.shape, tensor.stride()) != (host.shape, host.stride()):
        tensor.data = SimulatedTensor(host, tensor.device)
    return tensor


def _copy(source, target, non_blocking=False):
    _host(target).copy_(_host(source))
    return target


class _Backend:
    """``torch.simulated``. A back end cannot be unregistered, so it reports no devices while switched off."""

    on = False

    def is_available(self):
        return self.on

    def is_initialized(self):
        return True

    def device_count(self):
        return COUNT if self.on else 0

    def current_device(self):
        return 0

    def synchronize(self, device=None):
        """Every operator has finished when it returns."""

    def manual_seed_all(self, seed):
        """The devices draw from the CPU's generator, which PyTorch seeds itself."""

    def _is_in_bad_fork(self):
        return False


@functools.cache
def _register():
    # The first backward pass starts a thread per known device, and such threads forbid autograd in forked children.
    with torch.enable_grad():
        torch.ones((), requires_grad=True).mul(2).backward()
    backend = _Backend()
    backend_registration._setup_privateuseone_for_python_backend(TYPE, backend)
    backend.library = library = torch.library.Library("aten", "IMPL")
    library.impl("_copy_from", _copy, "PrivateUse1")
    for name in _FACTORIES.split():
        for overload in getattr(aten, name).overloads():
            operator = getattr(getattr(aten, name), overload)
            if any(argument.name == "device" for argument in operator._schema.arguments):
                library.impl(operator, functools.partial(_compute, operator), "PrivateUse1")
    return backend


class _AnyGenerator(type):
    """Stands in for ``torch.Generator``, which a back end written in Python cannot provide."""

    def __call__(cls, device="cpu"):
        return _Generator("cpu" if torch.device(device).type == TYPE else device)

    def __instancecheck__(cls, value):
        return isinstance(value, _Generator)


_STAND_IN = _AnyGenerator("Generator", (), {})


@contextlib.contextmanager
def switched_on():
    """Inside the block, ``simulated:0`` and ``simulated:1`` exist."""
    with (
        mock.patch.object(_register(), "on", True),
        mock.patch.object(torch, "Generator", _STAND_IN),
        torch.autograd.set_multithreading_enabled(False),
    ):
        yield
