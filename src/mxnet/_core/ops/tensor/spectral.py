"""Fourier transforms and count sketches, the parts of compact bilinear pooling."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.kernels.precision import widened
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shape, Shapes, float_type, forward, known, require, show


def _require_signals(data: Shape) -> None:
    require(data and 0 not in data, f"data must hold signals along its last axis, got shape {show(data)}.")


def _fft_shape(attrs: Attrs, data: Shape) -> Shape:
    _require_signals(data)
    return *data[:-1], 2 * data[-1]


def _ifft_shape(attrs: Attrs, data: Shape) -> Shape:
    _require_signals(data)
    require(data[-1] % 2 == 0, f"the last axis holds (real, imaginary) pairs, so it must be even, got {show(data)}.")
    return *data[:-1], data[-1] // 2


@op("_contrib_fft", shape=forward(_fft_shape), dtype=float_type)
def fft(data: Tensor, *, compute_size: int = 128) -> Tensor:
    """The Fourier transform along the last axis, with real and imaginary parts in turn.

    Parameters
    ----------
    data : NDArray or Symbol
        Real signals of shape ``(..., n)``. The result has the shape ``(..., 2 * n)``.
    compute_size : int
        Has no effect.
    """
    return torch.view_as_real(torch.fft.fft(widened(data))).flatten(-2).to(data.dtype)


@op("_contrib_ifft", shape=forward(_ifft_shape), dtype=float_type)
def ifft(data: Tensor, *, compute_size: int = 128) -> Tensor:
    """The real part of the inverse of ``fft``. It is not divided by the length.

    Parameters
    ----------
    data : NDArray or Symbol
        Spectra of shape ``(..., 2 * n)``, as ``fft`` gives them. The result has the shape ``(..., n)``.
    compute_size : int
        Has no effect.
    """
    wide = widened(data)
    return torch.fft.ifft(torch.complex(wide[..., 0::2], wide[..., 1::2]), norm="forward").real.to(data.dtype)


def _sketch_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.out_dim > 0, f"out_dim must be positive, got {attrs.out_dim}.")
    if not known(data := shapes.inputs[0]):
        return
    _require_signals(data)
    for index in 1, 2:
        given = shapes.inputs[index]
        if not (known(given) and math.prod(given) == data[-1]):
            shapes.input(index, (1, data[-1]))
    shapes.output(0, (*data[:-1], attrs.out_dim))


@op("_contrib_count_sketch", shape=_sketch_shape, dtype=float_type)
def count_sketch(data: Tensor, h: Tensor, s: Tensor, *, out_dim: int, processing_batch_size: int = 32) -> Tensor:
    """Adds feature ``i`` of the last axis, times the sign ``s[i]``, to position ``h[i]`` of ``out_dim``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(..., features)``. The result has the shape ``(..., out_dim)``.
    h : NDArray or Symbol
        For each feature, a position from 0 to ``out_dim - 1``.
    s : NDArray or Symbol
        For each feature, 1 or -1.
    out_dim : int
        The length of the sketch.
    processing_batch_size : int
        Has no effect.
    """
    positions = h.flatten().long()
    if len(wrong := positions[(positions < 0) | (positions >= out_dim)]):
        raise MXNetError(f"h must be between 0 and {out_dim - 1}, got {wrong[0].item()}.")
    signed = widened(data) * s.detach().flatten()
    return signed.new_zeros(*data.shape[:-1], out_dim).index_add(-1, positions, signed).to(data.dtype)
