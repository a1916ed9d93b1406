"""Imported operators against ONNX Runtime, and against NumPy at the opsets that it no longer runs."""

import re

import numpy as np
import onnx
import pytest

import mxnet as mx
from tests.mxnet.contrib.onnx.models import assert_same, imported, model_of, on_onnxruntime, random

OLD, NEW = 7, 21
UNARY = "Abs Atan Ceil Cos Elu Exp Floor HardSigmoid Identity LeakyRelu Neg Reciprocal Relu Selu Sigmoid Sin Softplus"
REDUCTIONS = "L1 L2 LogSumExp Max Mean Min Prod Sum SumSquare"
POOL = "kernel_shape=[3,2], strides=[2,2]"
END = 2**63 - 1


def floats(*values):
    return np.array(values, np.float32)


def case(opsets, body, **weights):
    """``x`` has the shape (n, 4, 5, 6). Several lines that give ``y`` are several outputs."""
    return [pytest.param(opset, body, weights, id=f"{opset}-{body[:50]}") for opset in np.ravel(opsets).tolist()]


def each(template, kinds):
    return " ".join(template.replace("@", kind) for kind in kinds.split())


BOTH = OLD, NEW
CASES = [
    *case(BOTH, each("y = @(x)", f"{UNARY} Softsign Tanh Dropout Shape Size Flatten Transpose")),
    *case(BOTH, "s = Sigmoid(x) y = ReduceLogSum(s) y = Pow(s, x) " + each("y = @(s)", "Acos Asin Log Sqrt Tan")),
    *case(NEW, 'y = Erf(x) y = Gelu(x) y = Gelu<approximate="tanh">(x) y = HardSwish(x) y = Selu<alpha=2.0>(x)'),
    *case(BOTH, each("y = @(x, w) y = @(c, x) y = @(x, c)", "Add Sub Mul Div"), w=(4, 1, 6), c=np.float32(3)),
    *case(BOTH, "t = Tanh(x) " + each("y = @(x, t, t)", "Sum Mean Max Min")),
    *case(BOTH, "a = Less(x, w) b = Greater(x, v) y = Not(a) " + each("y = @(a, b)", "And Or Xor"), w=(6,), v=(5, 1)),
    *case(BOTH, "t = Exp(x) u = Sub(t, x) v = Mul(u, x) i = Cast<to=7>(v) y = Equal(i, k) y = Div(i, k)", k=[-2]),
    *case(NEW, "m = Less(x, c) y = Where(m, c, x) y = Clip(x, , c) y = Clip(x, c)", c=np.float32(0.5)),
    *case(OLD, "y = Clip<min=-0.5, max=0.25>(x) y = Clip<max=0.25>(x)"),
    *case(
        (OLD, 11),
        "s = Shape(x) n = Gather(s, i) u = Unsqueeze<axes=[0]>(n) z = Concat<axis=0>(r, u, u) "
        "y = Cast<to=1>(z) t = Concat<axis=0>(r, u) y = Reshape(x, t)",
        i=np.int64(0),
        r=[-1],
    ),
    *case(
        NEW, "y = Celu<alpha=2.0>(x) y = Mod<fmod=1>(x, c) f = Floor(x) h = Add(f, c) y = Round(h)", c=np.float32(0.5)
    ),
    *case(
        NEW,
        "f = Floor(x) r = Reciprocal(f) y = IsInf(r) y = IsInf<detect_positive=0>(r) i = Cast<to=7>(f) y = Mod(i, k)",
        k=[-3],
    ),
    *case(
        NEW,
        "y = Trilu(x, k) y = Trilu<upper=0>(x) y = GatherElements<axis=2>(x, i)",
        k=np.int64(1),
        i=[[[[0, -1]], [[4, 2]]]],
    ),
    *case(NEW, 'y = Einsum<equation="bhij, bhkj -> bhik">(x, x) y = Einsum<equation="bhij->">(x)'),
    *case(BOTH, "y = PRelu(x, w) y = PRelu(x, v)", w=(4, 1, 1), v=(6,)),
    *case((OLD, 12, NEW), each("y = @(x) y = @<axis=2>(x)", "Softmax LogSoftmax Hardmax")),
    *case(OLD, each("y = Reduce@<axes=[1,3], keepdims=0>(x) y = Reduce@(x)", REDUCTIONS)),
    *case(NEW, each("y = Reduce@<keepdims=0>(x, a) y = Reduce@<keepdims=0>(x)", REDUCTIONS), a=[-1, 1]),
    *case(NEW, "big = Mul(x, c) y = ReduceLogSumExp(big, a)", c=np.float32(500), a=[1]),
    *case(BOTH, "y = ArgMax(x) y = ArgMin<axis=2, keepdims=0>(x) y = LpNormalization<p=1>(x)"),
    *case(NEW, "r = Relu(x) y = ArgMin<axis=-1, select_last_index=1>(r) y = LpNormalization<axis=1>(r)"),
    *case(OLD, "y, y = TopK<k=2, axis=1>(x) y, y = Split<axis=2, split=[2,3]>(x) y, y = Split<axis=1>(x)"),
    *case(NEW, "y, y = TopK<largest=0>(x, k) y, y = Split<axis=-2, num_outputs=2>(x)", k=[2]),
    *case(
        OLD,
        "y = Slice<starts=[1,-3], ends=[99,-1], axes=[3,1]>(x) u = Unsqueeze<axes=[0,5]>(x) y = Squeeze<axes=[5]>(u)",
    ),
    *case(NEW, "y = Slice(x, b, e, a, s)", b=[-1, 1, -9], e=[-END, END, -END], a=[0, -1, 1], s=[-1, 2, -1]),
    *case(NEW, "u = Unsqueeze(x, a) y = Squeeze(u, b) y = Concat<axis=-1>(x, x)", a=[-1, 1], b=[-1]),
    *case(OLD, each('y = Pad<mode="@", pads=[0,0,1,2,0,0,3,0]>(x)', "constant edge reflect")),
    *case(
        NEW,
        "y = Pad(x, p, c) y = Pad(x, q, c, a)",
        p=[0, 1, -1, 0, 0, 0, 2, -2],
        q=[-6, 1, 2, 0],
        a=[-1, 2],
        c=np.float32(2),
    ),
    *case(NEW, "y = Gather<axis=-1>(x, i) y = Gather<axis=1>(x, j)", i=[[0, -1], [2, 2]], j=np.int64(-1)),
    *case(
        BOTH,
        "y = Reshape(x, s) y = Flatten<axis=3>(x) y = Flatten<axis=0>(x) y = Tile(x, r)",
        s=[0, -1, 3],
        r=[2, 1, 1, 2],
    ),
    *case(BOTH, "y = DepthToSpace<blocksize=2>(x) d = DepthToSpace<blocksize=2>(x) y = SpaceToDepth<blocksize=2>(d)"),
    *case(NEW, 'c = Concat<axis=1>(x, x) y = DepthToSpace<blocksize=2, mode="CRD">(c)'),
    *case(BOTH, "y = MatMul(x, w) y = MatMul(x, v) y = MatMul(u, x) y = MatMul(v, v)", w=(4, 6, 2), v=(6,), u=(5,)),
    *case(
        BOTH,
        "f = Flatten<axis=3>(x) y = Gemm<transB=1>(f, w, b) y = Gemm<transB=1, alpha=2.0, beta=0.5>(f, w, b) "
        "y = Gemm<transA=1>(f, f, c)",
        w=(3, 6),
        b=(3,),
        c=(6, 1),
    ),
    *case(
        BOTH,
        "y = BatchNormalization<epsilon=0.1>(x, g, b, m, v) y = InstanceNormalization(x, g, b) "
        "y = LRN<size=3, alpha=0.5>(x)",
        g=(4,),
        b=(4,),
        m=(4,),
        v=floats(1, 2, 3, 4),
    ),
    *case(NEW, "y = LayerNormalization(x, g) y = LayerNormalization<axis=2>(x, w, w)", g=(6,), w=(5, 6)),
    *case(
        BOTH,
        "y = Conv<group=2, pads=[0,1,2,0], dilations=[1,2]>(x, w, b) y = Conv<group=2, pads=[1,0,1,0]>(x, w) "
        + each('y = Conv<group=2, strides=[2,1], auto_pad="@">(x, w)', "SAME_UPPER SAME_LOWER VALID"),
        w=(6, 2, 2, 2),
        b=(6,),
    ),
    *case(
        (11, NEW),
        "y = ConvTranspose<strides=[2,2], pads=[1,1,1,1], output_padding=[1,0]>(x, w, b) "
        "y = ConvTranspose<strides=[2,2], pads=[1,0,0,2]>(x, w, b) "
        "y = ConvTranspose<strides=[2,2], output_shape=[10,11]>(x, w) "
        + each('y = ConvTranspose<group=2, strides=[2,2], auto_pad="@">(x, w)', "SAME_UPPER SAME_LOWER"),
        w=(4, 2, 3, 3),
        b=(2,),
    ),
    *case(
        BOTH,
        each(
            f'y = Global@(x) y = @<{POOL}, pads=[0,1,2,0]>(x) y = @<{POOL}, auto_pad="SAME_LOWER">(x)',
            "MaxPool AveragePool LpPool",
        ),
    ),
    *case(NEW, each(f"y = MaxPool<{POOL}, ceil_mode=1, pads=@>(x)", "[1,1,1,1] [1,0,1,0] [1,1,0,0]")),
    *case(
        NEW,
        each(f"y = AveragePool<{POOL}, ceil_mode=1, count_include_pad=1, pads=@>(x)", "[1,1,1,1] [1,0,0,1] [1,0,1,0]"),
    ),
    *case(
        OLD, "y = MaxRoiPool<pooled_shape=[2,2], spatial_scale=0.5>(x, r)", r=floats([0, 0, 2, 8, 8], [1, 2, 0, 6, 4])
    ),
    *case(OLD, each('y = Upsample<mode="@", scales=[1.0,1.0,2.0,1.5]>(x)', "nearest linear")),
    *case(
        NEW,
        each(
            'y = Resize<coordinate_transformation_mode="@">(x, , s) '
            'y = Resize<mode="linear", coordinate_transformation_mode="@">(x, , s) '
            'y = Resize<mode="linear", axes=[2,3], coordinate_transformation_mode="@">(x, , , z)',
            "half_pixel asymmetric align_corners",
        ),
        s=floats(1, 1, 2, 0.7),
        z=[7, 4],
    ),
    *case(
        BOTH,
        'f = Reshape(x, s) y, y, y = LSTM<hidden_size=2, direction="bidirectional">(f, w, r, b)',
        s=[0, 20, 6],
        w=(2, 8, 6),
        r=(2, 8, 2),
        b=(2, 16),
    ),
    *case(
        BOTH,
        "f = Reshape(x, s) y, y = GRU<hidden_size=2, linear_before_reset=1>(f, w, r, b, , h) "
        "y = RNN<hidden_size=6>(f, w, w)",
        s=[0, 20, 6],
        w=(1, 6, 6),
        r=(1, 6, 2),
        b=(1, 12),
        h=(1, 20, 2),
    ),
]


def numbered(body):
    """The body with a name of its own for each ``y``, and these names."""
    names = []

    def rename(_):
        names.append(f"y{len(names)}")
        return names[-1]

    return re.sub(r"\by\b", rename, body), ", ".join(names)


@pytest.mark.parametrize(("opset", "body", "weights"), CASES)
def test_an_operator_agrees_with_onnxruntime(opset, body, weights):
    model, x = model_of(opset, "float[n,4,5,6] x", *numbered(body), **weights), random(3, 4, 5, 6)
    assert_same(imported(model)(x), on_onnxruntime(model, {"x": x}))


SIZES = "s = Shape(x) n = Gather(s, zero) t = Gather(s, one) nn = Unsqueeze(n, first) tt = Unsqueeze(t, first) "
NUMBERS = {"zero": np.int64(0), "one": np.int64(1), "first": [0], "two": [2], "rest": [-1], "unit": [1]}


@pytest.mark.parametrize(
    "body",
    [
        "z = Concat<axis=0>(nn, tt, rest, two) y = Reshape(x, z)",
        "z = Concat<axis=0>(tt, rest, nn) y = Reshape(x, z)",
        "m = Mul(nn, tt) z = Concat<axis=0>(two, m, two) y = Reshape(x, z)",
        "h = Div(tt, two) z = Concat<axis=0>(nn, h, rest) y = ConstantOfShape<value=int64[1]{7}>(h)",
        "a = Add(tt, nn) b = Sub(a, two) y = ConstantOfShape(b) y = Cast<to=1>(b)",
        "z = Concat<axis=0>(nn, rest, tt) m = Equal(z, rest) e = Where(m, unit, z) y = Expand(w, e)",
        "y = Range(zero, t, one) y = Range(one, t, one) y = Slice(w, first, tt) "
        "z = Concat<axis=0>(nn, two) y = Tile(w, z)",
    ],
)
def test_shapes_are_computed_from_dynamic_sizes(body):
    model = model_of(NEW, "float[n,t,4] x", *numbered(SIZES + body), w=(9, 1), **NUMBERS)
    run = imported(model)
    for x in random(2, 5, 4), random(3, 8, 4):
        assert_same(run(x), on_onnxruntime(model, {"x": x}))


def test_opset_6_aligns_operands_and_slopes_with_an_inner_axis():
    x, w = random(2, 3, 3), floats(2, -3, 4)
    body = "a = Add<broadcast=1, axis=1>(x, w) b = Mul<broadcast=1>(x, w) c = PRelu(x, w)"
    expected = [x + w[:, None], x * w, np.where(x > 0, x, x * w[:, None])]
    assert_same(imported(model_of(6, "float[2,3,3] x", body, "a, b, c", w=w))(x), expected)


def test_a_crop_may_reach_into_the_padding():
    run = imported(model_of(NEW, "float[3] x", "y = Pad(x, p, c)", p=[-4, 2], c=np.float32(7)))
    assert run(floats(1, 2, 3))[0].tolist() == [7]


def test_the_operators_of_caffe2():
    x, w, v = random(2, 3, 2), random(4, 6), floats(1, 4, 9)
    body = "n = SpatialBN<is_test=1, epsilon=0.0, consumed_inputs=[0,0,0,1,1]>(x, v, v, v, v) y = FC(n, w, b)"
    normal = (x.astype(float) - v[:, None]) * np.sqrt(v[:, None]) + v[:, None]
    expected = (normal.reshape(2, 6) @ w.T + 1).astype(np.float32)
    assert_same(imported(model_of(2, "float[2,3,2] x", body, w=w, v=v, b=floats(1, 1, 1, 1)))(x), [expected])


def test_gemm_takes_any_rank_from_opset_29():
    x, w = random(2, 3, 4), random(5, 4)
    if onnx.defs.onnx_opset_version() < 29:
        pytest.skip("this onnx is older than opset 29")
    assert_same(imported(model_of(29, "float[2,3,4] x", "y = Gemm<transB=1>(x, w)", w=w))(x), [x @ w.T])


def test_random_operators_follow_their_distributions():
    body = (
        "a = RandomNormal<shape=[4000], mean=3.0, scale=2.0>() b = RandomNormalLike<mean=3.0, scale=2.0>(a) "
        "c = RandomUniform<shape=[4000], low=1.0, high=4.0>() d = RandomUniformLike<low=1.0, high=4.0>(c) "
        "e = Multinomial<sample_size=4000>(x)"
    )
    mx.random.seed(0)
    draws = imported(model_of(OLD, "float[1,2] x", body, "a, b, c, d, e"))(np.log(floats([2, 8])))
    moments = [(3, 2), (3, 2), (2.5, 0.75**0.5), (2.5, 0.75**0.5), (0.8, 0.4)]
    np.testing.assert_allclose([(each.mean(), each.std()) for each in draws], moments, rtol=0.05)
    assert (draws[-1].shape, draws[-1].dtype) == ((1, 4000), np.int32)
