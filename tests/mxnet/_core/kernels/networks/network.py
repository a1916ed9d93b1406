"""A seeded random network, and what it must give."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch

from tests.mxnet._core.kernels.networks import layers

SIDES = (1, 1, 2, 3, 4, 5, 7, 8, 9, 16, 19, 32)
MOST_ELEMENTS = 20_000
ROUNDING = {"float32": 2.0**-20, "float16": 2.0**-11}  # of one layer; Winograd's products lose a few bits of float32
MARGIN = {"float32": 1e-3, "float16": 0.03}  # around a bend, as a share of the layer's largest input
CANCELLED = {"float32": 5e-5, "float16": 2e-3}  # what a sum that is exactly 0 may keep of its terms' rounding
SPREAD = 12  # how many times the effect of simulated rounding an error may be


class Layer(NamedTuple):
    operator: str
    attrs: dict
    definition: Callable
    inputs: list[str]
    output: str


class Network:
    """Its values are channels-first, and exact in float16."""

    def __init__(self, seed, dtype):
        self.seed, self.dtype, self.rng = seed, dtype, random.Random(seed)
        self.training, self.recorded = self.rng.choice(((True, True),) * 4 + ((False, True), (False, False)))
        rank = self.rng.choice((1, 2, 2, 2, 2, 2, 3))
        self.channels_last = self.chance(0.25)
        self.layout = f"N{'DHW'[-rank:]}C" if self.channels_last else f"NC{'DHW'[-rank:]}"
        self.layers, self.values, self.with_layout, self.states, self.constants = [], {}, set(), set(), set()
        self._generator = np.random.default_rng(seed)
        shape = (MOST_ELEMENTS + 1,)
        while math.prod(shape) > MOST_ELEMENTS:
            # Libraries have kernels of their own for images that a stride divides.
            space = [self.rng.choice((6, 12, 18, 32))] * rank if self.chance(0.35) else self.rng.choices(SIDES, k=rank)
            shape = (self.rng.randint(1, 4), self.rng.choice(layers.CHANNELS), *space)
        self.last = self.parameter(shape, 1, has_layout=True)
        self.constants.clear()  # something must need a gradient
        self.shapes, self._computed = {self.last: shape}, {self.last: torch.from_numpy(self.values[self.last])}
        count = self.rng.randint(1, 6)
        while len(self.layers) < count:
            self._maybe_view()
            self.rng.choice(layers.MAKERS)(self)
        self._maybe_view()
        self.head = self._draw(self.shape, 1, 0)

    shape = property(lambda self: self.shapes[self.last])
    channels = property(lambda self: self.shape[1])
    space = property(lambda self: self.shape[2:])

    def __str__(self):
        mode = f"{self.dtype}, training={self.training}, recorded={self.recorded}, {self.layout}"
        lines = [
            f"  {each.operator}{each.inputs} on {self.shapes[each.inputs[0]]}: {each.attrs}" for each in self.layers
        ]
        return "\n".join([f"seed {self.seed} ({mode})", *lines])

    def chance(self, probability):
        return self.rng.random() < probability

    def axis(self, axis):
        """Where an axis of channels-first data lies in the network's layout."""
        if not self.channels_last or axis == 0:
            return axis
        return len(self.layout) - 1 if axis == 1 else axis - 1

    def stored(self, values):
        return np.moveaxis(values, 1, -1) if self.channels_last else values

    def parameter(self, shape, spread, centre=0, *, has_layout=False, state=False):
        name = f"p{len(self.values)}"
        self.values[name] = self._draw(shape, spread, centre)
        for kind, applies in ((self.with_layout, has_layout), (self.states, state)):
            if applies:
                kind.add(name)
        if state or self.chance(0.1):
            self.constants.add(name)
        return name

    def add(self, operator, attrs, definition, others=(), margin=None):
        """``margin(x)`` is how far each output is from a bend. Those that rounding could push across it are zeroed."""
        x = self._computed[self.last]
        y = definition(x, *(self._computed.get(name, torch.tensor(self.values.get(name, 0))) for name in others))
        if y.numel() > 2 * MOST_ELEMENTS:
            return
        self.layers.append(Layer(operator, attrs, definition, [self.last, *others], f"v{len(self.layers)}"))
        self.last = self.layers[-1].output
        self.shapes[self.last], self._computed[self.last] = tuple(y.shape), y
        if margin and not (safe := margin(x) > MARGIN[self.dtype] * max(x.abs().max(), 1)).all():
            self.values[mask := f"p{len(self.values)}"] = safe.double().numpy()
            self.with_layout.add(mask)
            self.constants.add(mask)
            self.add("elemwise_mul", {}, torch.mul, [mask])

    def inputs(self):
        """The values that the layers read, in the network's layout."""
        used = {name for layer in self.layers for name in layer.inputs}
        return {name: self._stored(name, value) for name, value in self.values.items() if name in used}

    def expected(self):
        """Each result in float64, with the error that rounding can explain."""
        exact, *noisy = (self._evaluate(torch.Generator().manual_seed(run) if run else None) for run in range(4))
        return {
            name: (value, SPREAD * max(np.abs(each[name] - value).max() for each in noisy) + self._floor(value))
            for name, value in exact.items()
        }

    def _floor(self, value):
        return 4 * ROUNDING[self.dtype] * np.abs(value).max() + CANCELLED[self.dtype]

    def _evaluate(self, noise):
        def rounded(x):
            if noise is None:
                return x
            size = ROUNDING[self.dtype] * x.detach().square().mean().sqrt()
            own, shared = (torch.randn(shape, generator=noise, dtype=x.dtype) for shape in (x.shape, ()))
            return x + size * (own + shared / 8)  # like values round alike, so some of the error does not cancel

        names = list(self.inputs())
        wanted = [name for name in names if self.recorded and name not in self.constants]
        values = {name: torch.tensor(self.values[name], requires_grad=name in wanted) for name in names}
        for layer in self.layers:
            values[layer.output] = y = rounded(layer.definition(*(values[name] for name in layer.inputs)))
            if y.requires_grad:
                y.register_hook(rounded)
        results = {"output": self.stored(y.detach().numpy())}
        results |= {name: values[name].numpy() for name in self.states.intersection(names)}
        if wanted:
            (y * torch.from_numpy(self.head)).sum().backward()
        for name in wanted:
            gradient = values[name].grad if values[name].grad is not None else torch.zeros_like(values[name])
            results[f"gradient of {name}"] = self._stored(name, gradient.numpy())
        return results

    def _stored(self, name, value):
        return self.stored(value) if name in self.with_layout else value

    def _draw(self, shape, spread, centre):
        return self._generator.normal(centre, spread, shape).astype("float16").astype("float64")

    def _maybe_view(self):
        if self.chance(0.45):
            self.rng.choice(layers.VIEWS)(self)
