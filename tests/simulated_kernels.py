"""Where CUDA's kernels round otherwise than the CPU's, imitated on CPU tensors for the simulated device.

This follows PyTorch's source and notes. It has not been compared with a GPU.
"""

from __future__ import annotations

import torch

aten = torch.ops.aten
_HALF = (torch.float16, torch.bfloat16)
_PRODUCTS = {aten.mm.default: 0, aten.bmm.default: 0, aten.addmm.default: 1, aten.baddbmm.default: 1}  # first factor
_CONVOLUTIONS = {aten.convolution.default: 2, aten.convolution_backward.default: 3}  # how many factors
_SPLIT = 256  # terms of a 16-bit product in each partial sum


def run(operator, args, kwargs, *, by_host_scalar, other_timing):
    """``by_host_scalar``: the second operand was a number or a 0-d CPU tensor, and not on the device."""
    packet = operator.overloadpacket
    if packet in (aten.div, aten.div_) and by_host_scalar:
        return _divide(operator, args, kwargs)
    if packet is aten.mean and "out" not in kwargs and args[0].numel():
        return _mean(operator, args, kwargs)
    if operator in _PRODUCTS:
        return _multiply(operator, args, kwargs)
    if operator in _CONVOLUTIONS:
        return _convolve(operator, args, other_timing)
    if packet in (aten.index_add, aten.index_add_) and other_timing and not _is_deterministic():
        target, axis, index, source = args  # atomic additions land in any order
        args = target, axis, index.flip(0), source.flip(axis)
    return operator(*args, **kwargs)


def _is_deterministic():
    return torch.are_deterministic_algorithms_enabled()


def _times_reciprocal(values, divisor):
    wide = torch.float32 if values.dtype in _HALF else values.dtype
    return values.to(wide) * torch.as_tensor(divisor, dtype=torch.float64).to(wide).reciprocal()


def _divide(operator, args, kwargs):
    dividend = args[0].clone()
    result = operator(*args, **kwargs)
    if not result.is_floating_point():
        return result
    quotient, mode = _times_reciprocal(dividend.to(result.dtype), args[1]), kwargs.get("rounding_mode")
    if mode == "floor":  # it corrects itself by the remainder
        return result
    return result.copy_(quotient.trunc() if mode == "trunc" else quotient)


def _mean(operator, args, kwargs):
    result = operator(*args, **kwargs)
    total = torch.sum(*args, dtype=torch.float32 if result.dtype in _HALF else result.dtype)
    return result.copy_(_times_reciprocal(total, args[0].numel() // result.numel()))


def to_tf32(values):
    """float32 with 10 bits of mantissa. Halves go away from zero."""
    if values.dtype is not torch.float32:
        return values
    return ((values.view(torch.int32) + 0x1000) & ~0x1FFF).view(torch.float32).where(values.isfinite(), values)


def _multiply(operator, args, kwargs):
    flags, first = torch.backends.cuda.matmul, _PRODUCTS[operator]
    addend, (left, right) = args[:first], args[first:]
    if flags.allow_tf32:
        left, right = to_tf32(left), to_tf32(right)
    narrow = {
        torch.float16: flags.allow_fp16_reduced_precision_reduction,
        torch.bfloat16: flags.allow_bf16_reduced_precision_reduction,
    }
    if not narrow.get(left.dtype) or left.shape[-1] <= _SPLIT:
        return operator(*addend, left, right, **kwargs)
    parts = zip(left.split(_SPLIT, -1), right.split(_SPLIT, -2), strict=True)
    total = sum((a.float() @ b.float()).to(left.dtype) for a, b in parts)
    return total * kwargs.get("alpha", 1) + addend[0] * kwargs.get("beta", 1) if addend else total


def _convolve(operator, args, other_timing):
    flags, count = torch.backends.cudnn, _CONVOLUTIONS[operator]
    if flags.allow_tf32:
        args = (*map(to_tf32, args[:count]), *args[count:])
    if other_timing and operator is aten.convolution.default:
        data, weight, *others = args
        if flags.benchmark and others[-1] == 1:  # another algorithm won the race, and sums in another order
            args = data.flip(1), weight.flip(0 if others[4] else 1), *others
    elif other_timing and not (flags.deterministic or _is_deterministic()):
        dx, *others = operator(args[0].flip(0), args[1].flip(0), *args[2:])  # atomic additions over the batch
        return dx if dx is None else dx.flip(0), *others
    return operator(*args)
