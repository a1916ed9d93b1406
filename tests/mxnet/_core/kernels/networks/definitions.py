"""Layers as their definitions, in slices, sums and products of channels-first tensors. They use no tuned kernel."""

import itertools
import math

import numpy as np
import torch


def per_channel(values, x):
    return values.reshape(-1, *[1] * (x.ndim - 2))


def _padded(x, pad, value=0.0):
    return torch.constant_pad_nd(x, [each for amount in reversed(pad) for each in (amount, amount)], value)


def _taps(kernel, stride, dilate, counts):
    """Each position in the kernel, with the index of the elements that it meets."""
    for tap in itertools.product(*map(range, kernel)):
        axes = zip(tap, stride, dilate, counts, strict=True)
        yield tap, (..., *(slice(at * gap, at * gap + step * (count - 1) + 1, step) for at, step, gap, count in axes))


def windows(x, kernel, stride, pad, dilate, value=0.0):
    """The elements of each window, along a new last axis."""
    x = _padded(x, pad, value)
    axes = zip(x.shape[2:], kernel, stride, dilate, strict=True)
    counts = [(length - gap * (size - 1) - 1) // step + 1 for length, size, step, gap in axes]
    return torch.stack([x[index] for _, index in _taps(kernel, stride, dilate, counts)], -1)


def convolution(x, weight, stride, pad, dilate, groups):
    patches = windows(x, weight.shape[2:], stride, pad, dilate).unflatten(1, (groups, -1))
    return torch.einsum("ngc...t,gfct->ngf...", patches, weight.flatten(2).unflatten(0, (groups, -1))).flatten(1, 2)


def deconvolution(x, weight, stride, pad, dilate, groups, adj):
    kernel, counts = weight.shape[2:], x.shape[2:]
    axes = zip(counts, kernel, stride, dilate, adj, strict=True)
    lengths = [step * (count - 1) + gap * (size - 1) + 1 + extra for count, size, step, gap, extra in axes]
    y = x.new_zeros(len(x), weight.shape[1] * groups, *lengths)
    x, weight = x.unflatten(1, (groups, -1)), weight.unflatten(0, (groups, -1))
    for tap, index in _taps(kernel, stride, dilate, counts):
        y[index] += torch.einsum("ngc...,gcf->ngf...", x, weight[..., *tap]).flatten(1, 2)
    return y[..., *(slice(border, length - border) for border, length in zip(pad, lengths, strict=True))]


def moments(x, axes):
    mean = x.mean(axes, keepdim=True)
    return mean, (x - mean).square().mean(axes, keepdim=True)


def standardized(x, axes, eps):
    mean, variance = moments(x, axes)
    return (x - mean) / (variance + eps).sqrt()


def mixed(x, matrices):
    """``x`` with a matrix applied along each axis of space."""
    for axis, matrix in enumerate(matrices, 2):
        x = (x.movedim(axis, -1) @ torch.from_numpy(matrix.T)).movedim(-1, axis)
    return x


def interpolation_matrix(length, target):
    places = np.linspace(0, length - 1, target)
    return np.maximum(0, 1 - np.abs(places[:, None] - np.arange(length)))


def averaging_matrix(length, target):
    matrix = np.zeros((target, length))
    for row in range(target):
        matrix[row, row * length // target : math.ceil((row + 1) * length / target)] = 1
    return matrix / matrix.sum(1, keepdims=True)
