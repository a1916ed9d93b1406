"""Runs random networks on every kernel setting, in every way, against their definitions.

    python -m tests.mxnet._core.kernels.networks.sweep FIRST_SEED COUNT

Each batch of seeds runs in a child process, so that a crash or a hang is a failure like any other.
"""

import contextlib
import faulthandler
import functools
import operator
import os
import subprocess
import sys
import warnings

import numpy as np

import mxnet as mx
import regluon
from mxnet._core.kernels import native
from tests.mxnet._core.kernels.networks.network import ROUNDING, Network
from tests.paths import ROOT

BATCH = 100
HANG_SECONDS = 120  # a network takes a fraction of a second
KERNELS = ("reference", "torch", *native.instruction_sets())


def apply_layers(network, F, values):
    values = dict(values)
    for layer in network.layers:
        inputs = [values[name] for name in layer.inputs]
        values[layer.output] = operator.attrgetter(layer.operator)(F)(*inputs, **layer.attrs)
    return values[network.last]


def arrays_of(network):
    wide = {name for layer in network.layers if layer.operator == "BatchNorm" for name in layer.inputs[1:]}
    return {
        name: mx.nd.array(value, dtype="float32" if name in wide else network.dtype)
        for name, value in network.inputs().items()
    }


def head_of(network):
    return mx.nd.array(network.stored(network.head), dtype=network.dtype)


class Block(mx.gluon.HybridBlock):
    def __init__(self, network, arrays):
        super().__init__(prefix="")
        self.network = network
        for name, array in arrays.items():
            request = "null" if name in network.constants else "write"
            parameter = self.params.get(name, shape=array.shape, dtype=array.dtype, grad_req=request)
            parameter.initialize(mx.init.Zero())
            parameter.set_data(array)
            setattr(self, name, parameter)

    def hybrid_forward(self, F, p0, **parameters):
        return apply_layers(self.network, F, {"p0": p0, **parameters})


def through_gluon(network, hybridize):
    arrays = arrays_of(network)
    data = arrays.pop("p0")
    block = Block(network, arrays)
    block.hybridize(hybridize)
    data.attach_grad()
    with (mx.autograd.record if network.recorded else mx.autograd.pause)(network.training):
        output = block(data)
    if network.recorded:
        output.backward(head_of(network))
    values = {"p0": data, **{name: parameter.data() for name, parameter in block.params.items()}}
    return {"output": output, **values, **{f"gradient of {name}": value.grad for name, value in values.items()}}


def through_executor(network):
    arrays = arrays_of(network)
    symbol = apply_layers(network, mx.sym, {name: mx.sym.var(name) for name in arrays})
    states = {name: arrays.pop(name) for name in symbol.list_auxiliary_states()}
    wanted = [name for name in arrays if network.recorded and name not in network.constants]
    gradients = {name: mx.nd.ones_like(arrays[name]) for name in wanted}
    executor = symbol.bind(mx.cpu(), arrays, gradients or None, aux_states=states)
    (output,) = executor.forward(is_train=network.training)
    if wanted:
        executor.backward(head_of(network), is_train=network.training)
    return {"output": output, **states, **{f"gradient of {name}": value for name, value in gradients.items()}}


ROUTES = {
    "eager": functools.partial(through_gluon, hybridize=False),
    "hybridized": functools.partial(through_gluon, hybridize=True),
    "executor": through_executor,
}


@contextlib.contextmanager
def using(kernels):
    is_native = kernels not in ("reference", "torch")
    instructions = native.use_instruction_set(kernels) if is_native else contextlib.nullcontext()
    with regluon.settings(kernels="native" if is_native else kernels), instructions:
        yield


def faults_of(network):
    expected = network.expected()
    for kernels in KERNELS:
        for route, run in ROUTES.items():
            with using(kernels), warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*one value per channel")
                found = run(network)
            for name, (value, allowed) in expected.items():
                result = found[name].asnumpy()
                error = np.abs(result - value).max() if result.shape == value.shape else np.inf
                if not error <= allowed:
                    yield f"  ! {kernels}, {route}: {name} is off by {error:.2g}, where {allowed:.2g} is allowed"


def check(seeds):
    """The child's part. It names each seed first, for the case that it dies."""
    for seed in seeds:
        print(seed, flush=True)
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        for dtype in ROUNDING:
            network = Network(seed, dtype)
            if faults := list(faults_of(network)):
                print(network, *faults, sep="\n", file=sys.stderr, flush=True)


def failures(seeds):
    """What a child process finds wrong with a range of seeds, as text."""
    child = subprocess.run(
        [sys.executable, "-c", f"from tests.mxnet._core.kernels.networks.sweep import check; check({seeds!r})"],
        cwd=ROOT,
        env={**os.environ, "MALLOC_PERTURB_": "127"},  # with glibc, memory that was never written reads as nonsense
        capture_output=True,
        text=True,
    )
    if child.returncode == 0:
        return child.stderr
    seed = int(child.stdout.split()[-1]) if child.stdout else seeds.stop
    ending = f"The process ended with status {child.returncode} at {Network(seed, 'float32')}\n"
    return child.stderr + ending + (failures(range(seed + 1, seeds.stop)) if seed + 1 < seeds.stop else "")


def main(first, count):
    failed = False
    for start in range(first, first + count, BATCH):
        seeds = range(start, min(start + BATCH, first + count))
        text = failures(seeds)
        print(text or f"Seeds {seeds[0]} to {seeds[-1]} pass on {', '.join(KERNELS)}.", flush=True)
        failed |= bool(text)
    return failed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
