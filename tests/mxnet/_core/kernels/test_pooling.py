"""Every pooling kernel against NumPy in float64, in both layouts."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import assume, given
from hypothesis import strategies as st

from mxnet._core.kernels import native
from mxnet._core.kernels.pooling import pool
from mxnet._core.ops.nn.pooling import pooling

KINDS = ["maximum", "sum", "mean", "padded_mean"]
LAYOUTS = [torch.contiguous_format, torch.channels_last]


def shares(x, kind, kernel, stride, pad, counts):
    """For each output, its window and the share that each element there has in it."""
    for output in itertools.product(*map(range, counts)):
        starts = np.multiply(output, stride) - pad
        window = (..., *map(slice, np.maximum(starts, 0), starts + kernel))
        values = x[window]
        if kind == "maximum":
            places = np.arange(values[0, 0].size).reshape(values.shape[2:])
            share = places == values.reshape(*x.shape[:2], -1).argmax(2)[..., None, None]
        else:
            padded = np.minimum(kernel, np.add(x.shape[2:], pad) - starts).prod()
            share = 1 / {"sum": 1, "mean": values[0, 0].size, "padded_mean": padded}[kind]
        yield (..., *output), window, share


def check(run, shape, layout, kind, kernel, stride, pad, counts):
    random = np.random.default_rng(0)
    x = random.integers(-4, 3, shape).astype(float)  # with many ties
    dy, direction = random.normal(size=(*shape[:2], *counts)), random.normal(size=shape)
    y, dx, second = np.zeros_like(dy), np.zeros_like(x), np.zeros_like(dy)
    for output, window, share in shares(x, kind, kernel, stride, pad, counts):
        y[output], second[output] = (x[window] * share).sum((2, 3)), (direction[window] * share).sum((2, 3))
        dx[window] += dy[output][..., None, None] * share
    data, head = torch.tensor(x).float().contiguous(memory_format=layout), torch.tensor(dy).float().requires_grad_()
    plain, recorded = run(data), run(data.requires_grad_())
    (gradient,) = torch.autograd.grad(recorded, data, head, create_graph=True)
    (again,) = torch.autograd.grad(gradient, head, torch.tensor(direction).float())
    for got, wanted in ((plain, y), (recorded, y), (gradient, dx), (again, second)):
        np.testing.assert_allclose(got.detach(), wanted, rtol=1e-5, atol=1e-5)
    return recorded, gradient


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


@given(
    leading=st.tuples(st.integers(1, 3), st.sampled_from([1, 3, 16, 21])),
    space=pairs(4, 11),
    layout=st.sampled_from(LAYOUTS),
    kind=st.sampled_from(KINDS),
    windows=st.tuples(pairs(1, 4), pairs(1, 4), pairs(0, 2)),
    round_up=st.booleans(),
)
def test_any_windows(using_kernel, leading, space, layout, kind, windows, round_up):
    kernel, stride, pad = windows
    pad = tuple(min(border, size // 2) for border, size in zip(pad, kernel, strict=True))
    counts = (np.ceil if round_up else np.floor)((np.add(space, pad) + pad - kernel) / stride).astype(int) + 1
    assume(((counts - 1) * stride - pad < space).all())
    how = kind, kernel, stride, pad
    with using_kernel():
        check(lambda data: pool(data, *how, round_up), (*leading, *space), layout, *how, counts)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("threads", [1, 3])
def test_bfloat16_is_rounded_once(set_threads, kind, threads):
    if not (native.available and native.module.multiplies_bfloat16()):
        pytest.skip("needs AVX-512 BF16 and the native kernels")
    set_threads(threads)
    random, how = np.random.default_rng(0), (kind, (3, 3), (2, 2), (1, 1))
    x, dy = (random.integers(-200, 200, shape).astype(float) for shape in ((3, 37, 19, 18), (3, 37, 10, 9)))
    y, dx = np.zeros_like(dy), np.zeros_like(x)
    for output, window, share in shares(x, *how, (10, 9)):
        y[output] = (x[window] * share).sum((2, 3))
        dx[window] += dy[output][..., None, None] * share
    data = torch.tensor(x).bfloat16().contiguous(memory_format=torch.channels_last).requires_grad_()
    found = pool(data, *how)
    for got, wanted in ((found, y), (*torch.autograd.grad(found, data, torch.tensor(dy).bfloat16()), dx)):
        assert got.dtype is torch.bfloat16
        np.testing.assert_allclose(got.detach().float(), wanted, rtol=2**-8, atol=1e-4)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("kind", ["maximum", "padded_mean"])
@pytest.mark.parametrize(("size", "counts"), [(3, (10, 11)), (16, (3, 4)), (17, (3, 3))])
def test_large_data_keeps_its_layout(native_kernel, set_threads, size, counts, kind, layout):
    set_threads(3)
    how = kind, (size, size), (2, 2), (1, 1)
    results = check(lambda data: pool(data, *how), (3, 37, 19, 21 - (size == 17)), layout, *how, counts)
    assert all(result.is_contiguous(memory_format=layout) for result in results)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize(("name", "kind"), [("max", "maximum"), ("avg", "mean"), ("sum", "sum")])
def test_global_pooling_keeps_the_layout(native_kernel, name, kind, layout):
    how = kind, (5, 7), (1, 1), (0, 0), (1, 1)
    _, gradient = check(lambda data: pooling(data, pool_type=name, global_pool=True), (2, 19, 5, 7), layout, *how)
    assert layout == torch.contiguous_format or gradient.is_contiguous(memory_format=layout)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_nan_wins_the_maximum_and_padding_never_does(kernel, layout):
    row = torch.tensor([-np.inf, -np.inf, 5, np.nan, 9, 1])
    data = row.repeat(1, 9, 2, 1).contiguous(memory_format=layout).requires_grad_()
    y = pool(data, "maximum", (1, 3), (1, 2), (0, 1))
    np.testing.assert_array_equal(y.detach(), np.broadcast_to([-np.inf, np.nan, np.nan], y.shape))
    (dx,) = torch.autograd.grad(y.sum(), data)
    np.testing.assert_array_equal(dx, np.broadcast_to([1, 0, 0, 2, 0, 0], dx.shape))


@pytest.mark.parametrize(
    ("changed", "error", "message"),
    [
        ({"y": torch.ones(1, 2, 3, 2)}, ValueError, "y must have no window that lies beyond the data"),
        ({"y": torch.ones(1, 3, 2, 2)}, ValueError, "y must have the batch size and the channels of x"),
        ({"windows": (2, 2, 2, 2, 2, 0)}, ValueError, "pad from 0 to kernel - 1"),
        ({"positions": torch.ones(1)}, ValueError, "positions must hold 2 float32"),
        ({"channels_last": True}, ValueError, "x must be float32 .* channels last"),
        ({"backward": True}, TypeError, "positions must be a tensor"),
    ],
)
def test_wrong_arguments_are_refused(native_kernel, changed, error, message):
    right = {"x": torch.ones(1, 2, 4, 4), "y": torch.ones(1, 2, 2, 2), "positions": None, "windows": (2, 2, 2, 2, 0, 0)}
    right |= {"kind": native_kernel.PoolingKind.MAXIMUM, "channels_last": False, "backward": False}
    with pytest.raises(error, match=message):
        native_kernel.pool(**right | changed)
