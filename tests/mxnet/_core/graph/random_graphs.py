"""Seeded random graphs, made of the patterns that the passes look for and those that must stop them."""

import functools
import random

import numpy as np

import regluon
from mxnet import autograd, nd, sym

CHANNELS = (3, 5, 8, 17)
CLIP = (-0.5, 1.25)
CALLS = 2  # forward passes before the one backward pass


class RandomGraph:
    def __init__(self, seed, smooth=False):
        self.rng, self.smooth = random.Random(seed), smooth
        self.features = set()
        self.kinks = []  # (input, position) of each bend in an activation
        self.weights, self.norms = {}, {}
        self.data_shape = (self.rng.choice((2, 3)), self.rng.choice(CHANNELS), 6, 5)
        self.values = [(sym.var("data"), self.data_shape)]
        for _ in range(self.rng.randint(3, 5)):
            self.values.append(self.block(*(self.values[-1] if self.chance(0.8) else self.rng.choice(self.values))))
        outputs = [self.dense(self.values[-1][0]) if self.chance(0.4) else self.values[-1][0]]
        if self.chance(0.5, "an intermediate is an output"):
            variables = outputs[0].list_inputs()
            inner = [each for each in outputs[0].get_internals() if each.name not in variables]
            outputs.append(self.rng.choice([each for each in inner if not each.name.startswith("amp_")]))
        self.symbol = sym.Group(outputs)
        self.names = self.symbol.list_inputs()
        # Early layers are often frozen, which lets the passes for inference work in a recorded call too.
        frozen = self.rng.choice((0, 0, len(self.names) // 2))
        states = self.symbol.list_auxiliary_states()
        self.grad_req = {
            name: "null" if index < frozen or name in states else self.rng.choice(("write", "write", "add", "null"))
            for index, name in enumerate(self.names)
        }
        self.grad_req[self.symbol.list_arguments()[-1]] = "write"

    def chance(self, probability, feature=None):
        happens = self.rng.random() < probability
        if happens and feature:
            self.features.add(feature)
        return happens

    def block(self, x, shape):
        if expands := self.chance(0.2, "a depthwise convolution follows a pointwise one"):
            x, shape = self.convolution(x, shape, pointwise=True)
            x = self.seen(self.activation(self.norm(x, shape[1]) if self.chance(0.5) else x), shape)
        y, shape = self.convolution(x, shape, depthwise=expands)
        self.seen(y, shape)
        if self.chance(0.7):
            y = self.seen(self.norm(y, shape[1]), shape)
        earlier = [value for value, each in self.values if each == shape]
        if self.chance(0.6, "a value is used twice"):
            other = self.rng.choice(earlier)
            y = self.rng.choice((sym.elemwise_add, sym.broadcast_add))(*self.rng.sample([y, other], 2))
        elif self.chance(0.3, "a sum broadcasts"):
            y = sym.broadcast_add(y, y.mean(axis=(2, 3), keepdims=True))
        y = self.activation(y)
        if self.chance(0.15, "a node repeats"):
            y = sym.tanh(y) * sym.tanh(y)
        if self.chance(0.15):
            y = sym.Pooling(y, kernel=(3, 3), pad=(1, 1), pool_type="avg")
        if self.chance(0.15, "a value is aliased"):
            self.seen(y.reshape(shape), shape)
        return y, shape

    def seen(self, value, shape):
        """Sometimes lets later nodes read a value from the middle of a block."""
        if self.chance(0.2) or not any(each == shape for _, each in self.values):
            self.values.append((value, shape))
        return value

    def convolution(self, x, shape, pointwise=False, depthwise=False):
        batch, channels, *space = shape
        filters = channels if depthwise or self.chance(0.7) else self.rng.choice(CHANNELS)
        kernel, groups = 1 if pointwise else self.rng.choice((1, 3, 3)), channels if depthwise else 1
        if filters == channels and not (pointwise or depthwise) and self.chance(0.3, "groups"):
            groups = 2 if channels == 8 else channels
        dilate = 2 if kernel > 1 and self.chance(0.2, "dilation") else 1
        stride = 2 if min(space) > 4 and self.chance(0.15, "strides") else 1
        size = filters, channels // groups, kernel, kernel
        if size not in self.weights or not self.chance(0.5, "shared weights"):
            self.weights[size] = sym.var(f"weight{len(self.values)}_{self.rng.getrandbits(20)}")
        y = sym.Convolution(
            x,
            self.weights[size],
            num_filter=filters,
            num_group=groups,
            kernel=(kernel, kernel),
            stride=(stride, stride),
            dilate=(dilate, dilate),
            pad=(dilate * (kernel // 2),) * 2,
            no_bias=self.chance(0.5),
        )
        return y, (batch, filters, *(-(-length // stride) for length in space))

    def norm(self, x, channels):
        if channels not in self.norms or not self.chance(0.25, "shared statistics"):
            stem = f"norm{self.rng.getrandbits(20)}"
            self.norms[channels] = [sym.var(f"{stem}_{part}") for part in ("gamma", "beta", "mean", "var")]
        return sym.BatchNorm(x, *self.norms[channels], fix_gamma=self.chance(0.2), use_global_stats=self.chance(0.25))

    def activation(self, x):
        kind = self.rng.choice(("relu", "Activation", "clip", None))
        if self.smooth:
            return sym.tanh(x)
        if kind:
            self.kinks += [(x, bound) for bound in (CLIP if kind == "clip" else (0,))]
        if kind == "clip":
            return sym.clip(x, *CLIP)
        return sym.relu(x) if kind == "relu" else sym.Activation(x, "relu") if kind else x

    def dense(self, x):
        y = sym.FullyConnected(x, num_hidden=7, no_bias=self.chance(0.5))
        return self.activation(sym.BatchNorm(y, fix_gamma=False, use_global_stats=True))

    def draw(self, seed):
        """Values for the variables, and the data of each call."""
        generator = np.random.default_rng(seed)
        arguments, _, states = self.symbol.infer_shape(data=self.data_shape)
        names = self.symbol.list_arguments() + self.symbol.list_auxiliary_states()
        values = {}
        for name, shape in zip(names, arguments + states, strict=True):
            if name.endswith(("_var", "_gamma")):
                values[name] = generator.uniform(0.5, 1.5, shape)
            else:
                values[name] = generator.normal(size=shape) / np.sqrt(np.prod(shape[1:]) if len(shape) > 1 else 9)
        values["data"] = generator.normal(size=(CALLS, *self.data_shape))
        return {name: value.astype("float32") for name, value in values.items()}

    @functools.cache  # noqa: B019
    def values_off_the_kinks(self, training):
        """Values with which rounding cannot decide on which side of an activation's bend an element lies."""
        gaps = sym.Group([*self.symbol, *(sym.abs(x - at).min() for x, at in self.live_kinks())])
        for seed in range(50):
            values = self.draw(seed)
            with regluon.settings(disable_passes="all"):
                results = Run(gaps, values, {}, training, dtype="float64").results
            found = [results[f"output {call}.{index}"] for call in range(CALLS) for index in range(len(gaps))]
            if all(gap.size > 1 or gap.item() > 2e-5 for gap in found):
                return values
        return None

    def live_kinks(self):
        live = set(self.symbol.get_internals().list_outputs())
        return [(x, at) for x, at in self.kinks if x.list_outputs()[0] in live]


class Run:
    """Several forward passes and then, if there are gradient requests, one backward pass through them all."""

    def __init__(self, symbol, values, grad_req, training, ctx=None, dtype="float32"):
        names, compiled = symbol.list_inputs(), nd.CachedOp(symbol)
        arrays = {name: nd.array(values[name], ctx, dtype) for name in names if name != "data"}
        batches = {f"data {call}": nd.array(data, ctx, dtype) for call, data in enumerate(values["data"])}
        variables = {**arrays, **batches}
        for name, array in variables.items():
            if (request := grad_req.get(name.split()[0], "null")) != "null":
                array.attach_grad(request)
                array.grad[:] = 0.25  # what "add" must keep, and "write" must not
        outputs = {}
        with autograd.record(training) if grad_req else autograd.pause(training):
            for call, batch in enumerate(batches.values()):
                found = compiled(*[arrays.get(name, batch) for name in names])
                for index, output in enumerate(found if isinstance(found, list) else [found]):
                    outputs[f"output {call}.{index}"] = output
        self.fired = set(compiled._graph.last_program.fired)
        if grad_req:
            heads = [np.cos(np.arange(each.size) * 1.7).reshape(each.shape) for each in outputs.values()]
            heads = [nd.array(head, ctx, each.dtype) for head, each in zip(heads, outputs.values(), strict=True)]
            autograd.backward(list(outputs.values()), heads, train_mode=training)
        gradients = {f"gradient of {name}": each.grad for name, each in variables.items() if each.grad is not None}
        # Read last, so that memory which a later call reused would show.
        everything = {**outputs, **variables, **gradients}
        self.results = {name: each.astype("float64").asnumpy() for name, each in everything.items()}
