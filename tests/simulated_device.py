"""A PyTorch device that computes on the CPU but is as strict as a GPU about where tensors live.

It also rounds as CUDA is known to (``simulated_kernels.py``), has cuDNN's fused recurrent layers and their limits, and
fails in a forked child. A copy from pinned memory that does not block stays in flight until the host waits for its
device, and a write to its source before then is an error. It says nothing else about a GPU's kernels.
"""

from __future__ import annotations

import contextlib
import functools
import os
import warnings
from unittest import SkipTest, mock

import torch
from torch.utils import backend_registration
from torch.utils._python_dispatch import _disable_current_modes
from torch.utils._pytree import tree_leaves, tree_map

from tests import simulated_kernels

if not hasattr(backend_registration, "_setup_privateuseone_for_python_backend"):
    # Not pytest's own skip: `regluon doctor --gpu --rehearse` loads this where there is no pytest.
    raise SkipTest(f"PyTorch {torch.__version__} cannot define a device in Python")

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
_RECURRENT = (aten.lstm, aten.gru, aten.rnn_tanh, aten.rnn_relu)
_PYTORCH_DEFAULTS = (
    (torch.backends.cudnn, "allow_tf32", True),
    (torch.backends.cudnn, "benchmark", False),
    (torch.backends.cudnn, "deterministic", False),
    (torch.backends.cuda.matmul, "allow_tf32", False),
    (torch.backends.cuda.matmul, "allow_fp16_reduced_precision_reduction", True),
    (torch.backends.cuda.matmul, "allow_bf16_reduced_precision_reduction", True),
)
MISSING_ON_MPS = (aten._ctc_loss, aten._ctc_loss_backward, aten._linalg_eigh, aten.linalg_lu_solve)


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
        _finish_copies(self.device)
        return self.host.tolist()

    def untyped_storage(self):
        return self.host.untyped_storage()

    def data_ptr(self):
        return self.host.data_ptr()

    def numpy(self, *, force=False):
        if not force:
            raise TypeError(f"can't convert {self.device} device type tensor to numpy. Use Tensor.cpu() first.")
        _finish_copies(self.device)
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


def _refuse_forked_child():
    if _register()._is_in_bad_fork():
        raise RuntimeError("Cannot re-initialize the simulated device in forked subprocess.")


def _fall_back(operator):
    """What PyTorch does about a kernel that MPS lacks."""
    if os.environ.get("PYTORCH_ENABLE_MPS_FALLBACK", "0") == "0":
        raise NotImplementedError(f"The operator '{operator}' is not currently implemented for the MPS device.")
    if not _register().has_warned:
        _register().has_warned = True
        warnings.warn(f"The operator '{operator}' will fall back to run on the CPU.", stacklevel=1)


def _is_pinned(tensor):
    return hasattr(tensor.untyped_storage(), "pinned")


def _pin_memory(tensor):
    if not tensor.is_cpu:
        raise RuntimeError(f"cannot pin a tensor on {tensor.device}: only dense CPU tensors can be pinned")
    if not _is_pinned(tensor):
        tensor = tensor.clone()
        vars(tensor.untyped_storage())["pinned"] = True
    return tensor


def _bytes(tensor):
    with _disable_current_modes():
        return tensor.detach().reshape(-1).clone(memory_format=torch.contiguous_format).view(torch.uint8)


def _follow_copies(operator, args, kwargs):
    """Notes a copy that starts, or a call with which the host waits for the device."""
    if operator is aten.copy_.default:
        target, source, *non_blocking = args
        if source.is_cpu and any(non_blocking) and _is_pinned(source):
            _register().in_flight.setdefault(target.device, []).append((source, _bytes(source)))
        elif target.is_cpu and not any(non_blocking):
            _finish_copies(source.device)
    elif operator is aten._local_scalar_dense.default or (
        operator is aten._to_copy.default and kwargs.get("device") == _CPU and not kwargs.get("non_blocking")
    ):
        _finish_copies(args[0].device)


def _finish_copies(device):
    if not all(torch.equal(_bytes(source), sent) for source, sent in _register().in_flight.pop(device, [])):
        raise RuntimeError(f"Pinned memory was written while it was being copied to {device}. A GPU would not tell.")


def _compute(operator, *args, **kwargs):
    _refuse_forked_child()
    _follow_copies(operator, args, kwargs)
    if operator.overloadpacket in _register().missing:
        _fall_back(operator)
    if operator is aten._pack_padded_sequence.default:  # the lengths and the batch sizes are on the CPU
        if args[1].device != _CPU:
            raise RuntimeError(f"'lengths' argument should be a 1D CPU int64 tensor, but got one on {args[1].device}.")
        packed, batch_sizes = operator(*map(_host, args))
        return SimulatedTensor(packed, args[0].device), batch_sizes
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

    result = simulated_kernels.run(
        operator,
        tree_map(_host, args),
        tree_map(_host, kwargs),
        by_host_scalar=len(args) > 1 and not isinstance(args[1], SimulatedTensor),
        other_timing=_register().other_timing,
    )
    return tree_map(place, result)


def _launched(results, device):
    """Puts results from the host on the device, in what a dispatch mode sees as one call."""
    return torch.ops.simulated.fused_rnn([SimulatedTensor(each.detach(), device) for each in results])


class _FusedRnn(torch.autograd.Function):
    """As in cuDNN, each pass is one call, backward needs ``train``, and there is no second derivative."""

    @staticmethod
    def forward(ctx, compute, train, *tensors):
        with _disable_current_modes(), torch.enable_grad():
            ctx.inputs = [each.host.detach().requires_grad_() for each in tensors]
            ctx.outputs = compute(ctx.inputs)
        ctx.train, ctx.device = train, tensors[0].device
        return tuple(_launched(ctx.outputs, ctx.device))

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx, *heads):
        if not ctx.train:
            raise RuntimeError("cudnn RNN backward can only be called in training mode")
        with _disable_current_modes():
            grads = torch.autograd.grad(ctx.outputs, ctx.inputs, [each.host for each in heads], retain_graph=True)
        return None, None, *_launched(grads, ctx.device)


def _recur(operator, *args):
    named = dict(zip((each.name for each in operator._schema.arguments), args, strict=True))
    sizes = named.pop("batch_sizes", None)
    if sizes is not None and sizes.device != _CPU:
        raise RuntimeError(f"batch_sizes tensor should be on CPU, but got {sizes.device}.")
    if not all(each.is_contiguous() for each in tree_leaves(named["hx"])):
        raise RuntimeError("rnn: hx is not contiguous")
    _device_of(operator, (), named)
    tensors = [each for each in tree_leaves(named) if isinstance(each, torch.Tensor)]

    def compute(inputs):
        left = iter(inputs)
        wide = tree_map(lambda each: _widened(next(left)) if isinstance(each, torch.Tensor) else each, named)
        results = operator(**wide, **({} if sizes is None else {"batch_sizes": sizes}))
        return [each.to(inputs[0].dtype) for each in results]

    return _FusedRnn.apply(compute, named["train"], *tensors)


def _widened(tensor):
    return tensor.to(torch.promote_types(tensor.dtype, torch.float32))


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
    process = None  # the one that switched it on
    missing = ()
    has_warned = False
    other_timing = False
    in_flight = None  # by device, the source of each unfinished copy and the bytes that it had

    def is_available(self):
        return self.on

    def is_initialized(self):
        return True

    def device_count(self):
        return COUNT if self.on else 0

    def current_device(self):
        return 0

    def synchronize(self, device=None):
        _refuse_forked_child()
        _finish_copies(torch.device(device or f"{TYPE}:0"))  # all else has finished when its operator returns

    def manual_seed_all(self, seed):
        """The devices draw from the CPU's generator, which PyTorch seeds itself."""

    def _is_in_bad_fork(self):
        return self.on and self.process != os.getpid()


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
    for packet in _RECURRENT:
        for operator in (packet.input, packet.data):
            for key in ("AutogradPrivateUse1", "PrivateUse1"):
                library.impl(operator, functools.partial(_recur, operator), key)
    backend.own_library = own = torch.library.Library(TYPE, "DEF")
    own.define("fused_rnn(Tensor[] results) -> Tensor[]")
    own.impl("fused_rnn", lambda results: [each.clone() for each in results], "CPU")
    return backend


class _DeviceGenerator(_Generator):
    def manual_seed(self, seed):
        _refuse_forked_child()  # CUDA's asks the driver whether a graph is being captured
        return super().manual_seed(seed)


class _AnyGenerator(type):
    """Stands in for ``torch.Generator``, which a back end written in Python cannot provide."""

    def __call__(cls, device="cpu"):
        return _DeviceGenerator() if torch.device(device).type == TYPE else _Generator(device)

    def __instancecheck__(cls, value):
        return isinstance(value, _Generator)


_STAND_IN = _AnyGenerator("Generator", (), {})


@contextlib.contextmanager
def _fresh_flags():
    """PyTorch's flags for CUDA as a new process has them. Afterwards they are as they were."""
    with contextlib.ExitStack() as exits:
        exits.callback(torch.set_deterministic_debug_mode, torch.get_deterministic_debug_mode())
        fills = torch.utils.deterministic.fill_uninitialized_memory
        exits.callback(setattr, torch.utils.deterministic, "fill_uninitialized_memory", fills)
        for owner, name, default in _PYTORCH_DEFAULTS:
            exits.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, default)
        yield


def with_other_timing():
    """Inside the block, whatever depends on a GPU's timing falls out another way, as it may in a second run."""
    return mock.patch.object(_register(), "other_timing", True)


def lacking(operators):
    """Inside the block, the device has no kernel for these operators, and treats them as MPS does."""
    return mock.patch.multiple(_register(), missing=operators, has_warned=False)


@contextlib.contextmanager
def switched_on():
    """Inside the block, ``simulated:0`` and ``simulated:1`` exist."""
    with (
        mock.patch.multiple(_register(), on=True, process=os.getpid(), in_flight={}),
        mock.patch.object(torch.Tensor, "pin_memory", _pin_memory),
        mock.patch.object(torch.Tensor, "is_pinned", _is_pinned),
        _fresh_flags(),
        mock.patch.object(torch, "Generator", _STAND_IN),
        torch.autograd.set_multithreading_enabled(False),
    ):
        yield
