"""The native int8 layers against NumPy, bit for bit, by each method and on each instruction set."""

import gc
import math
import weakref

import numpy as np
import pytest
import torch

from mxnet._core import settings
from mxnet._core.kernels.geometry import Geometry
from mxnet._core.kernels.int8 import layers, packing
from mxnet._core.ops.quantized.lowered import int8_convolution, int8_dense

METHODS = ["PAIRS", "CROSSED_PAIRS", "QUADS", "WINOGRAD", "DEPTHWISE"]
CODES = [np.uint8, np.int8]
PLAIN = {"stride": (1, 1), "pad": (0, 0), "dilate": (1, 1), "groups": 1}


@pytest.fixture(params=METHODS)
def method(request, native_kernel, instruction_set, monkeypatch):
    if request.param == "QUADS" and not (native_kernel.has_vnni() or instruction_set == "baseline"):
        pytest.skip("no VNNI, which only the baseline emulates")
    monkeypatch.setattr(layers, "choose_method", lambda *_: request.param)
    return request.param


def draw(random, shape, dtype):
    """A fifth of the codes are at the ends of their range."""
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    return random.integers(low - 32, high + 33, shape).clip(low, high).astype(dtype)


def exact_sums(x, weight, stride, pad, dilate, groups):
    x = np.pad(x.astype(np.float64), [(0, 0), (0, 0), *((each, each) for each in pad)])
    spans = [(size - 1) * gap + 1 for size, gap in zip(weight.shape[2:], dilate, strict=True)]
    windows = np.lib.stride_tricks.sliding_window_view(x, spans, (2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilate[0], :: dilate[1]]
    parts = zip(np.split(windows, groups, 1), np.split(weight.astype(np.float64), groups), strict=True)
    return np.concatenate([np.tensordot(*part, ([1, 4, 5], [1, 2, 3])) for part in parts], 3).transpose(0, 3, 1, 2)


def finished(sums, multiplier, bias, summand=None, *, summand_step=0, bounds=None, out_type, out_scale=1):
    values = sums.astype(np.float32) * multiplier[:, None, None] + bias[:, None, None]
    if summand is not None:
        values += summand * np.float32(summand_step)
    if bounds:
        values = values.clip(*np.float32(bounds))
    if out_type is torch.float32:
        return values
    limits = torch.iinfo(out_type)
    return np.nan_to_num(values * np.float32(out_scale)).round().clip(limits.min, limits.max)


def tensors(*arrays):
    return [None if each is None else torch.from_numpy(each) for each in arrays]


def sums_of(x, weight, **window):
    ones = torch.ones(len(weight))
    return int8_convolution(*tensors(x), torch.as_tensor(weight), ones, 0 * ones, **window, out_type=torch.float32)


def random_layer(random, method, width):
    def pair(low, high):
        return tuple(random.integers(low, high + 1, 2).tolist())

    kernel, window = pair(1, 4), {"stride": pair(1, 3), "pad": pair(0, 3), "dilate": pair(1, 2)}
    groups, (channels, filters) = int(random.choice([1, 1, 2, 6])), pair(1, int(random.choice([5, 40, 70])))
    if method == "WINOGRAD":
        kernel, window, groups, channels = (3, 3), PLAIN | {"pad": window["pad"]}, 1, channels + width - 1
    elif method == "DEPTHWISE":
        groups, channels, filters = channels + width - 1, 1, 1
    window["groups"] = groups
    sides = zip(kernel, window["dilate"], window["pad"], pair(0, 11), strict=True)
    space = [max((size - 1) * gap + 1 - 2 * pad, 1) + extra for size, gap, pad, extra in sides]
    x = draw(random, (random.integers(1, 5), groups * channels, *space), random.choice(CODES))
    return x, draw(random, (groups * filters, channels, *kernel), np.int8), window


@pytest.mark.parametrize("threads", [1, 3])
def test_random_layers(method, native_kernel, set_threads, threads):
    set_threads(threads)
    for seed in range(20):
        random = np.random.default_rng([threads, seed])
        x, weight, window = random_layer(random, method, native_kernel.int8_slice())
        sums = exact_sums(x, weight, **window)
        multiplier = np.float32(random.uniform(1, 4, len(weight)) / (sums.std() + 1))
        bias = np.float32(random.normal(size=len(weight)))
        summand = draw(random, sums.shape, random.choice(CODES)) if random.random() < 0.5 else None
        ending = {
            "summand_step": 0.0123,
            "bounds": [None, (0, math.inf), (-1.3, 2.7)][random.integers(3)],
            "out_type": [torch.uint8, torch.int8, torch.float32][seed % 3],
            "out_scale": 37.1,
        }
        data, *others = tensors(x, weight, multiplier, bias, summand)
        data = data.contiguous(memory_format=torch.channels_last) if seed % 2 else data
        got = int8_convolution(data, *others, **window, **ending)
        assert got.dtype is ending["out_type"]
        np.testing.assert_array_equal(got, finished(sums, multiplier, bias, summand, **ending), f"seed {seed}")


@pytest.mark.parametrize("dtype", CODES)
@pytest.mark.parametrize("channels", [227, 228, 700], ids=["one part", "two parts", "four parts"])
def test_the_largest_sums_are_exact(method, dtype, channels):
    """Constant signs give the largest results, and the others the largest numbers inside Winograd's transforms."""
    groups = channels if method == "DEPTHWISE" else 1
    signs = np.array([[1] * 6, [1, -1, -1, 1, 1, 1], [1, 1, -1, -1, 1, 1], [1, -1, 1, -1, 1, -1]])
    patterns = np.einsum("ai,aj->aij", signs, signs)
    patterns = np.concatenate([patterns, -patterns])[:, None] > 0
    x = np.where(patterns, np.iinfo(dtype).max, np.iinfo(dtype).min).astype(dtype).repeat(channels, 1)
    weight = np.where(patterns[:, :, :3, :3], 127, -128).astype(np.int8)
    weight = np.resize(weight, (channels, 1, 3, 3)) if groups > 1 else weight.repeat(channels, 1)
    window = PLAIN | {"groups": groups}
    np.testing.assert_array_equal(sums_of(x, weight, **window), np.float32(exact_sums(x, weight, **window)))


def test_many_blocks_of_pixels(method, set_threads):
    set_threads(2)
    random, window = np.random.default_rng(0), PLAIN | {"pad": (1, 1), "groups": 40 if method == "DEPTHWISE" else 1}
    x, weight = draw(random, (3, 40, 21, 19), np.int8), draw(random, (40, 40 // window["groups"], 3, 3), np.int8)
    np.testing.assert_array_equal(sums_of(x, weight, **window), exact_sums(x, weight, **window))


@pytest.mark.parametrize("features", [2**16, 2**16 + 500], ids=["within int32", "beyond int32"])
def test_deep_sums_do_not_overflow(native_kernel, features):
    x, weight = torch.full((1, features), 255, dtype=torch.uint8), torch.full((1, features), -128, dtype=torch.int8)
    got = int8_dense(x, weight, torch.ones(1), torch.zeros(1), flatten=True, out_type=torch.float32)
    assert got.item() == np.float32(-255 * 128 * features)


@pytest.mark.parametrize("out_type", [torch.uint8, torch.int8, torch.float32])
@pytest.mark.parametrize("out_scale", [1, 0, 1e30])
@pytest.mark.parametrize("bounds", [None, (0, math.inf), (300, 400), (-400, -300)])
def test_ties_infinities_and_nan(native_kernel, out_type, out_scale, bounds):
    x, weight = np.arange(-128, 128, dtype=np.int8).reshape(1, 1, 16, 16), np.ones((4, 1, 1, 1), np.int8)
    multiplier, bias = np.float32([0.5, 1.5, np.inf, 1e38]), np.float32([0, 1, 0, -np.inf])
    ending = {"bounds": bounds, "out_type": out_type, "out_scale": out_scale}
    with np.errstate(all="ignore"):
        want = finished(x, multiplier, bias, **ending)
    for kernels in "native", "reference":
        with settings.Change(kernels=kernels):
            got = int8_convolution(*tensors(x, weight, multiplier, bias), **PLAIN, **ending)
        np.testing.assert_array_equal(got, want, kernels)


@pytest.mark.parametrize("flatten", [False, True])
def test_dense_layers_of_any_layout(native_kernel, flatten):
    random = np.random.default_rng(0)
    x = draw(random, (3, 5, 2, 7), np.uint8)
    weight = draw(random, (19, 70 if flatten else 7), np.int8)
    data = torch.from_numpy(x).contiguous(memory_format=torch.channels_last)
    got = int8_dense(data, *tensors(weight), torch.ones(19), torch.zeros(19), flatten=flatten, out_type=torch.float32)
    np.testing.assert_array_equal(got, (x.reshape(3, 70) if flatten else x).astype(np.int64) @ weight.T)


def test_one_axis_with_a_summand(native_kernel):
    random = np.random.default_rng(0)
    x, weight, summand = (draw(random, shape, np.int8) for shape in [(2, 6, 11), (4, 3, 3), (2, 4, 5)])
    inputs = *tensors(x, weight), torch.ones(4), torch.zeros(4), *tensors(summand)
    got = int8_convolution(
        *inputs, stride=(2,), pad=(1,), dilate=(2,), groups=2, summand_step=1, out_type=torch.float32
    )
    sums = exact_sums(x[:, :, None], weight[:, :, None], (1, 2), (0, 1), (1, 2), 2)
    np.testing.assert_array_equal(got, sums[:, :, 0] + summand)


def test_a_weight_is_packed_once_until_it_is_written_and_goes_with_its_packed_form(native_kernel, monkeypatch):
    made = []

    def pack(*arguments):
        packed = packing.pack(*arguments)
        made.append(weakref.ref(packed.weight))
        return packed

    monkeypatch.setattr(layers, "pack", pack)
    x, weight = np.ones((1, 4, 1, 1), np.uint8), torch.ones(32, 4, 1, 1, dtype=torch.int8)
    assert [sums_of(x, weight, **PLAIN).max() for _ in range(2)] == [4, 4]
    assert len(made) == 1
    weight[3] = 5
    assert sums_of(x, weight, **PLAIN).max() == 20
    del weight
    gc.collect(0)
    assert [each() for each in made] == [None, None]


def test_the_choice_of_method(native_kernel, instruction_set, monkeypatch):
    def chosen(shape, batch, side, groups=1, stride=1):
        return layers.choose_method(shape, (batch, shape[0], side, side), groups, Geometry(stride, stride))

    monkeypatch.setattr(native_kernel, "has_vnni", lambda: False)
    assert chosen((64, 64, 3, 3), 1, 56) == chosen((512, 512, 3, 3), 8, 7) == "WINOGRAD"
    assert chosen((64, 64, 3, 3), 1, 56, stride=2) == chosen((64, 512, 3, 3), 1, 2) == "PAIRS"
    assert chosen((64, 1, 3, 3), 1, 56, groups=64) == "DEPTHWISE"
    assert chosen((512, 256, 1, 1), 1, 14) == ("CROSSED_PAIRS" if instruction_set == "avx2" else "PAIRS")
    monkeypatch.setattr(native_kernel, "has_vnni", lambda: True)
    assert chosen((64, 64, 3, 3), 1, 56) == "QUADS"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": torch.zeros(1, 4, 1, 1)}, "x must be of type uint8 or int8, got float32"),
        ({"weight": torch.zeros(3, dtype=torch.int16)}, r"weight must hold \d+ int16 values"),
        ({"totals": torch.zeros(1, dtype=torch.int32)}, r"totals must hold \d+ int32 values"),
        ({"bias": torch.zeros(3)}, "bias must hold 2 float32 values"),
        ({"summand": torch.zeros(1, 3, 1, 1, dtype=torch.int8)}, "summand must have the shape of the result"),
        ({"y": torch.zeros(2, 2, 1, 1)}, "y must have the shape that this convolution gives"),
        ({"y": torch.zeros(1, 2, 1, 1, dtype=torch.int16)}, "y must be of type uint8, int8 or float32"),
        ({"groups": 3}, "The groups must divide"),
    ],
)
def test_arguments_are_checked(native_kernel, change, message):
    packed = packing.pack(torch.ones(2, 4, 1, 1, dtype=torch.int8), 1, "PAIRS", native_kernel.int8_slice())
    arguments = {"x": torch.zeros(1, 4, 1, 1, dtype=torch.int8), "y": torch.zeros(1, 2, 1, 1), **packed._asdict()}
    arguments |= {"kernel": (1, 1), "geometry": Geometry(), "multiplier": torch.ones(2), "bias": torch.ones(2)}
    arguments |= {"summand": None, "summand_step": 0, "bounds": (0, 1), "scale": 1}
    with pytest.raises(ValueError, match=message):
        native_kernel.int8_convolution(native_kernel.Int8Method.PAIRS, **arguments | change)
