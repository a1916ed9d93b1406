"""A graph that is being drawn: each of its values is a symbol, together with its definition in float64."""

from typing import NamedTuple

import numpy as np
import torch

import mxnet as mx


class Term(NamedTuple):
    symbol: mx.sym.Symbol
    exact: torch.Tensor

    @property
    def shape(self):
        return tuple(self.exact.shape)


class Drawing:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.inputs, self.outputs, self.terms = {}, [], []
        self.labels = {}  # by a node's name, the case that it stands for
        self.is_orderly = False  # then operands can be read pixel after pixel, so that a convolution can do the chain

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def between(self, low, high):
        return int(self.random.integers(low, high + 1))

    def pair(self, low, high):
        return self.between(low, high), self.between(low, high)

    def chance(self, probability):
        return bool(self.random.random() < probability)

    def given(self, values):
        name = f"v{len(self.inputs)}"
        self.inputs[name] = np.asarray(values, "float32")
        return Term(mx.sym.var(name), torch.from_numpy(self.inputs[name]).double())

    def normal(self, *shape, scale=1.0):
        return self.given(self.random.normal(0, scale, shape))

    def made(self, symbol, exact, label=None):
        self.terms.append(Term(symbol.as_nd_ndarray(), exact.double()))
        if label:
            self.labels[symbol.name] = label
        return self.terms[-1]

    def tamed(self, x):
        """Values stay near 1, so that one tolerance serves every graph."""
        peak = x.exact.abs().max().item()
        return self.made(x.symbol * (2 / peak), x.exact * (2 / peak)) if peak > 8 else x

    def alike(self, shape):
        """An earlier value of this shape, or a new input that may be read with strides."""
        if (earlier := [term for term in self.terms[:-1] if term.shape == shape]) and self.chance(0.4):
            return self.pick(*earlier)
        axis = 1 if self.is_orderly else self.between(0, len(shape) - 1)
        match self.pick("plain", "plain", "transposed", "sliced"):
            case "transposed":
                order = [0, 3, 1, 2] if self.is_orderly else self.random.permutation(len(shape)).tolist()
                x = self.normal(*(shape[order.index(each)] for each in range(len(shape))))
                return Term(x.symbol.transpose(order), x.exact.permute(order))
            case "sliced":
                x = self.normal(*(size + 3 * (each == axis) for each, size in enumerate(shape)))
                return Term(x.symbol.slice_axis(axis, 2, 2 + shape[axis]), x.exact.narrow(axis, 2, shape[axis]))
        return self.normal(*shape)

    def broadcast(self, shape):
        """An operand for each element, image, channel, both, or pixel, or for any other axes."""
        kept = self.pick((0, 1, 2, 3), (0,), (1,), (0, 1), (2, 3), ())
        kept = self.random.integers(0, 4, 2).tolist() if not self.is_orderly and self.chance(0.2) else kept
        return self.alike(tuple(size if axis in kept else 1 for axis, size in enumerate(shape)))
