"""An operator for each of a GPU's libraries, at sizes that reach its tensor cores, and its known ways of rounding."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import mxnet as mx
from mxnet import nd
from regluon.gpu_check.checks import CUDNN, FLOAT16, FLOAT32, Check, read, require, require_close

Shape = tuple[int, ...]
_IMAGES = (4, 32, 16, 16)


def _like(values: Any, other: nd.NDArray) -> nd.NDArray:
    return nd.array(values, other.context)


def _convolve(x: nd.NDArray, weight: nd.NDArray) -> nd.NDArray:
    groups, filters = x.shape[1] // weight.shape[1], len(weight)
    return nd.Convolution(x, weight, kernel=(3, 3), num_filter=filters, num_group=groups, no_bias=True)


def _dense(x: nd.NDArray, weight: nd.NDArray) -> nd.NDArray:
    return nd.FullyConnected(x, weight, num_hidden=len(weight), no_bias=True)


def _lstm(x: nd.NDArray, weights: nd.NDArray, state: nd.NDArray, cell: nd.NDArray, ragged: bool = False) -> nd.NDArray:
    lengths: dict[str, Any] = {"use_sequence_length": ragged}
    if ragged:
        lengths["sequence_length"] = _like([3, 6, 1, 4], x)
    return nd.RNN(x, weights / 4, state, cell, mode="lstm", state_size=8, num_layers=1, bidirectional=True, **lengths)


def _regions(x: nd.NDArray) -> nd.NDArray:
    """Sides of 1 to 15, so that the bins' edges fall on whole numbers and between them."""
    return nd.ROIPooling(x, _like([[0, 1, 0, side, 15 - side] for side in range(1, 16)], x), (7, 7), 1)


_LSTM = [(6, 4, 8), (2 * 4 * 8 * (8 + 8 + 2),), (2, 4, 8), (2, 4, 8)]
# The function, the shapes of its inputs, and the error that it is allowed.
_DIFFERENTIABLE: dict[str, tuple[Callable[..., Any], list[Shape], float]] = {
    "Convolution": (_convolve, [_IMAGES, (64, 32, 3, 3)], CUDNN),
    "Depthwise convolution": (_convolve, [_IMAGES, (32, 1, 3, 3)], CUDNN),
    "Convolution in float16": (
        lambda x, weight: _convolve(x.astype("float16"), weight.astype("float16")).astype("float32"),
        [_IMAGES, (64, 32, 3, 3)],
        2 * FLOAT16,  # Winograd again
    ),
    "Deconvolution": (
        lambda x, weight: nd.Deconvolution(x, weight, kernel=(4, 4), stride=(2, 2), num_filter=8),
        [_IMAGES, (32, 8, 4, 4)],
        CUDNN,
    ),
    "FullyConnected": (_dense, [(64, 256), (128, 256)], FLOAT32),
    "Max pooling": (lambda x: nd.Pooling(x, kernel=(3, 3), stride=(2, 2), pool_type="max"), [_IMAGES], FLOAT32),
    "LayerNorm and softmax": (lambda *inputs: nd.LayerNorm(*inputs).softmax(), [(16, 96), (96,), (96,)], FLOAT32),
    "LSTM": (_lstm, _LSTM, CUDNN),
    "LSTM with sequence lengths": (partial(_lstm, ragged=True), _LSTM, CUDNN),
    "CTC loss": (lambda x: nd.CTCLoss(x, _like([[1, 2, 2], [3, 1, 0]], x)), [(10, 2, 5)], FLOAT32),
    "Repeated indices": (lambda x: nd.take(x, _like(np.arange(200) % 7, x)), [(9, 16)], FLOAT32),
    "topk": (lambda x: nd.topk(x, k=5, ret_typ="value"), [(8, 300)], FLOAT32),
    "ROIPooling": (_regions, [(1, 4, 16, 16)], FLOAT32),
    "Cholesky factor": (lambda x: nd.linalg.potrf(nd.linalg.syrk(x)), [(6, 40)], FLOAT32),
    "CSR product": (lambda x: nd.sparse.dot(_like(np.tri(12, 9, -2), x).tostype("csr"), x), [(9, 16)], FLOAT32),
    "mx.np": (lambda x: mx.np.cumsum(x.as_np_ndarray(), axis=1).std(axis=0).as_nd_ndarray(), [(12, 50)], FLOAT32),
}


def checks(rehearsal: bool) -> Iterator[Check]:
    yield Check("TF32 is off", _tf32_is_off)
    yield Check("Division by a number is exact", _division_is_exact)
    yield Check("Long float16 sums are kept in float32", _sums_are_wide)
    yield Check("Normal draws", _draws_are_normal)
    for name, (function, shapes, allowed) in _DIFFERENTIABLE.items():
        yield Check(name, partial(_agree, partial(_with_gradients, function, shapes), allowed))
    for optimizer in ("sgd", "nag", "adam"):
        yield Check(f"Three updates by {optimizer}", partial(_agree, partial(_updates, optimizer), FLOAT32))


def _agree(run: Callable[[mx.Context], dict[str, np.ndarray]], allowed: float) -> str:
    on_cpu, on_gpu = run(mx.cpu()), run(mx.gpu())
    error = max(require_close(on_gpu[name], on_cpu[name], allowed, f"{name}, GPU against CPU") for name in on_cpu)
    return f"{error:.1e} from the CPU; {allowed:.0e} allowed"


def _with_gradients(function: Callable[..., Any], shapes: list[Shape], ctx: mx.Context) -> dict[str, np.ndarray]:
    random = np.random.RandomState(0)
    inputs = [nd.array(random.normal(size=shape), ctx) for shape in shapes]
    for each in inputs:
        each.attach_grad()
    with mx.autograd.record():
        output = function(*inputs)
    output.backward(nd.array(random.normal(size=output.shape), ctx))
    gradients = {f"The gradient of input {place}": read(each.grad, ctx) for place, each in enumerate(inputs)}
    return {"The output": read(output, ctx), **gradients}


def _updates(optimizer: str, ctx: mx.Context) -> dict[str, np.ndarray]:
    random = np.random.RandomState(0)
    parameters = [mx.gluon.Parameter(f"weight{size}", shape=(size,), init="zeros") for size in (3, 70_000)]
    for each in parameters:
        each.initialize(ctx=ctx)
    options = {"learning_rate": 0.1, "wd": 0.01} | ({} if optimizer == "adam" else {"momentum": 0.9})
    trainer = mx.gluon.Trainer(parameters, optimizer, options)
    for _ in range(3):
        with mx.autograd.record():
            losses = [each.data() * nd.array(random.uniform(1, 2, each.shape), ctx) for each in parameters]
        mx.autograd.backward(losses)
        trainer.step(2)
    return {each.name: read(each.data(), ctx) for each in parameters}


def _tf32_is_off() -> str:
    """TF32 makes 1 of this factor, whether it rounds or cuts. So each product would lose a thousandth."""
    gpu, factor = mx.gpu(), 1 + 2.0**-11 - 2.0**-20
    errors = []
    for function, shapes in (_dense, [(128, 256), (128, 256)]), (_convolve, [(8, 64, 16, 16), (64, 64, 3, 3)]):
        found = read(function(*(nd.full(shape, factor, gpu) for shape in shapes)), gpu)
        expected = np.full(found.shape, np.prod(shapes[1][1:]) * factor**2)
        what = f"A float32 product of {shapes[0]} and {shapes[1]}, in which TF32 would leave an error of 0.00097"
        errors.append(require_close(found, expected, 3e-4, what))
    return f"{max(errors):.1e} from mathematics; TF32 would give 9.7e-04"


def _division_is_exact() -> str:
    """CUDA's kernel multiplies by the reciprocal, and 41 times the reciprocal of 41 is below 1."""
    gpu, quotients = mx.gpu(), np.arange(1, 200)
    for divisor in (7, 41, 47, 255):
        found = read((nd.array(quotients * divisor, gpu) / divisor).floor(), gpu)
        require_close(found, quotients, 0, f"The floor of a multiple of {divisor}, divided by it")
    return "exact"


def _sums_are_wide() -> str:
    """Each half of the sum is beyond float16's range, and the whole is within it."""
    gpu, half = mx.gpu(), 4096
    x = nd.array(np.tile(np.repeat([512, -511], half), (16, 1)), gpu, "float16")
    found = read(_dense(x, nd.ones(x.shape, gpu, "float16")), gpu)
    return f"{require_close(found, np.full((16, 16), half), FLOAT16, 'The sum'):.1e} from mathematics"


def _draws_are_normal() -> str:
    gpu, count = mx.gpu(), 250_000
    mx.random.seed(0)
    draws = read(nd.random.normal(3, 2, shape=count, ctx=gpu), gpu).astype(np.float64)
    text = f"mean {draws.mean():.3f} and deviation {draws.std():.3f}, for 3 and 2"
    allowed = 6 * 2 / count**0.5  # six standard errors of the mean
    require(abs(draws.mean() - 3) < allowed and abs(draws.std() - 2) < allowed, f"The draws have {text}.")
    return text
