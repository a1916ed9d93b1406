"""Models written for ``mx.np``. The real MXNet loads this file too."""

import mxnet as mx
from mxnet.gluon import nn


@mx.use_np
class Gated(nn.HybridBlock):
    def __init__(self, faulty):
        super().__init__()
        self.gate, self.faulty = nn.Dense(4, flatten=False), faulty

    def hybrid_forward(self, F, x):
        gate, rest = F.np.split(F.npx.sigmoid(self.gate(x)), 2, axis=-1)
        y = F.np.where(gate > 0.5, gate, rest * 2) + F.np.ones((2,), dtype=self.gate.weight.dtype) - x.mean()
        return y * 1.01 if self.faulty and self.gate.weight.dtype == "float64" else y


def build(faulty=False):
    with mx.np_shape(), mx.np_array():
        net = nn.HybridSequential()
        net.add(nn.Conv2D(3, 3), nn.BatchNorm(), Gated(faulty), nn.Dense(2))
    return net


def faulty():
    return build(faulty=True)
