"""Models with a planted fault. They run on a real MXNet too."""

import sys

import numpy as np

import mxnet as mx
from mxnet.gluon import nn, rnn

OFF = 1.002


def in_float32(x):
    return x.dtype == np.float32


def around(block):
    """``block`` at the path ``2.0``, between layers that fuse."""
    net, inner = nn.HybridSequential(), nn.HybridSequential()
    inner.add(block)
    net.add(nn.Conv2D(4, 3), nn.BatchNorm(), inner, nn.Conv2D(4, 1), nn.BatchNorm(), nn.Activation("relu"))
    net.add(nn.MaxPool2D(), nn.Dense(5))
    return net


class Scaled(nn.HybridBlock):
    def __init__(self, when):
        super().__init__()
        self.when, self.calls = when, 0

    def hybrid_forward(self, F, x):
        self.calls += 1
        return x * (OFF if self.when(self, F, x) else 1.0)


class Skew(mx.autograd.Function):
    """The identity, with a gradient that is off in float32."""

    def forward(self, x):
        return x.copy()

    def backward(self, grad):
        return grad * (OFF if in_float32(grad) else 1.0)


class Pile(mx.autograd.Function):
    def __init__(self, block):
        super().__init__()
        self.block = block

    def forward(self, x):
        return x.copy()

    def backward(self, grad):
        if in_float32(grad):
            grad = self.block.total = grad + self.block.total
        return grad


class Affine(nn.HybridBlock):
    def __init__(self, fault):
        super().__init__()
        self.fault, self.total = fault, 0
        self.weight = self.params.get("weight", shape=(1, 4, 1, 1), init="ones")
        self.beta = self.params.get("beta", shape=(1, 4, 1, 1), init="zeros")

    def hybrid_forward(self, F, x, weight, beta):
        x = Skew()(x) if self.fault == "input" else x
        weight = Skew()(weight) if self.fault == "weight" else weight
        beta = Pile(self)(beta) if self.fault == "pile" else beta
        if self.fault == "update":
            self.weight.lr_mult = 1000 * (OFF if in_float32(x) else 1.0)
        return F.tanh(F.broadcast_add(F.broadcast_mul(x, weight), beta))


class Residual(nn.HybridBlock):
    """Its own sum is off when it is traced."""

    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2D(4, 1), nn.BatchNorm()

    def hybrid_forward(self, F, x):
        return F.relu(self.norm(self.conv(x)) + x) + x * (OFF**2 if F is mx.sym else 1.0)


class Blocked(nn.HybridBlock):
    def hybrid_forward(self, F, x):
        return F.BlockGrad(x) if F is mx.sym else x * 1


class Tangle(nn.HybridBlock):
    """Two inputs, one of integers; two outputs; a shared layer, a repeated call, and Dropout."""

    def __init__(self):
        super().__init__()
        self.embed, self.shared, self.drop = nn.Embedding(7, 6), nn.Dense(6, flatten=False), nn.Dropout(0.5)
        self.norm, self.last = nn.BatchNorm(axis=2), nn.Dense(3)

    def hybrid_forward(self, F, x, ids):
        y = self.norm(self.shared(self.embed(ids))) + self.norm(self.shared(x)) * self.shared(x)
        return self.last(y + self.drop(F.relu(y))), F.max(y, axis=1)


class OldBeta(nn.BatchNorm):
    """MXNet's GPU added to beta's gradient when ``scale`` was off. float32 stands for the GPU here."""

    def __init__(self):
        super().__init__(scale=False, momentum=0.0, in_channels=3)
        self.total = 0

    def hybrid_forward(self, F, x, beta, **others):
        return super().hybrid_forward(F, x, beta=Pile(self)(beta), **others)


class Reader(nn.HybridBlock):
    """Indices and lengths held as floats, tied weights, a frozen layer, and dropout whose masks are hidden."""

    def __init__(self):
        super().__init__()
        self.embed, self.frozen = nn.Embedding(3000, 4), nn.Dense(4, flatten=False)
        self.lstm = rnn.LSTM(4, 2, layout="NTC", dropout=0.5)
        self.decode = nn.Dense(3000, flatten=False, in_units=4, params=self.embed.params)
        self.frozen.collect_params().setattr("grad_req", "null")

    def hybrid_forward(self, F, ids, lengths):
        hidden = self.lstm(self.frozen(self.embed(ids)))
        return self.decode(F.SequenceMask(hidden, lengths, use_sequence_length=True, axis=1))


class Bucketed(nn.HybridBlock):
    """Its indices come from an input that has a gradient."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(2, 3)

    def hybrid_forward(self, F, x):
        return F.broadcast_mul(self.embed(x > 0), x.expand_dims(-1))


def inline_dropout():
    return around(nn.HybridLambda(lambda F, x: F.Dropout(x, 0.5)))


def frozen_table():
    net = nn.Embedding(2, 3)
    net.weight.grad_req = "null"
    return net


def clean():
    return around(nn.Activation("tanh"))


def by_dtype():
    return around(Scaled(lambda block, F, x: F is mx.nd and in_float32(x)))


def by_tracing():
    return around(Scaled(lambda block, F, x: F is mx.sym))


def by_context():
    return around(Scaled(lambda block, F, x: F is mx.nd and x.context.device_id == 1))


def by_interpreter():
    return around(Scaled(lambda block, F, x: "mxnet._core" not in sys.modules))


def later():
    return around(Scaled(lambda block, F, x: F is mx.nd and block.calls > 1 and not in_float32(x)))


def input_gradient():
    return around(Affine("input"))


def weight_gradient():
    return around(Affine("weight"))


def piling():
    return around(Affine("pile"))


def update():
    return around(Affine("update"))


def residual():
    return around(Residual())


def blocked():
    return around(Blocked())


def tangle():
    return Tangle()


def norm():
    net = nn.HybridSequential()
    net.add(nn.BatchNorm())
    return net


def tail():
    net = nn.HybridSequential()
    net.add(nn.Conv2D(3, 3), nn.BatchNorm(), nn.Activation("relu"), nn.Flatten(), nn.BatchNorm(), nn.Dense(4))
    return net


def overflowing():
    return around(nn.HybridLambda(lambda F, x: F.exp(x * 10)))


def raising():
    return around(nn.HybridLambda(lambda F, x: 1 / 0))
