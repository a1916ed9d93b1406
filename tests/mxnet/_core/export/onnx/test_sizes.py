"""One file serves every size of its dynamic axes."""

import itertools

import numpy as np
import pytest

import mxnet as mx
from tests.mxnet._core.export import sources
from tests.mxnet._core.export.onnx.exporting import exported, normal, of_function, predicted
from tests.oracle.compare import assert_same

F, contrib = mx.sym, mx.sym.contrib
# The first are the example's. Each letter stands for a dynamic size, and each digit for itself.
SIZES = [dict(zip("nhw", each, strict=True)) for each in ((2, 6, 7), (1, 4, 9), (3, 11, 4), (4, 5, 5))]


def poolings(x):
    kinds = [{"pool_type": "max"}, {"pool_type": "avg"}, {"pool_type": "avg", "count_include_pad": False}]
    kinds += [{"pool_type": "sum"}, {"pool_type": "lp", "p_value": 2}]
    grids = [("valid", 3, 2, 1), ("valid", 2, 1, 2), ("full", 3, 2, 0), ("full", 3, 2, 1), ("full", 2, 3, 1)]
    for kind, (convention, size, stride, pad) in itertools.product(kinds, [*grids, ("same", 3, 2, 0)]):
        window = {"kernel": (size, size), "stride": (stride, stride), "pad": (pad, pad)}
        yield F.Pooling(x, pooling_convention=convention, **window, **kind)
        if convention == "full" and kind.keys() == {"pool_type"}:
            yield F.Pooling_v1(x, pooling_convention=convention, **window, **kind)


def reshapes(x):
    for shape in ((0, -1), (0, 0, -3), (-3, -2), (0, -4, 2, -1, -2), (0, -4, -1, 2, 0, -1), (-1, 0, 0), (-2, 1)):
        yield x.reshape(shape)
    for shape in ((-1, 0), (-3, -3), (-2, -3), (0, -1, 2, -4, 0, 0)):
        yield x.reshape(shape, reverse=True)
    yield F.reshape_like(x.reshape((0, -1)), x, lhs_begin=1, rhs_begin=-3)
    yield x.flatten().expand_dims(-1).squeeze(2)


def slices(x):
    for begin, end, step in itertools.product((None, 2, -2, -6), (None, 8, -3, -6), (1, -2)):
        yield F.slice(x, (None, begin), (None, end), (1, step))
    yield F.slice_axis(x, axis=-1, begin=-3, end=None)
    yield F._internal._slice_assign_scalar(x, scalar=3, begin=(None, -1), end=(None, None), step=(1, -2))
    yield from F.split_v2(x, (1, 3), axis=1)
    yield from F.split(F.concat(x, -x), 2)
    yield F.slice_like(x.tile((2, 3)), x, axes=(-1,))


def saturated(x):
    """These sizes are the same at the example and at every larger size."""
    head = x.slice((None, None), (2, 5))
    yield from (head.reshape((0, 0, 1)), head.mean(axis=1), contrib.arange_like(head), head.sort())


def layouts(x):
    yield from (x.repeat(2, axis=1), x.repeat(3), x.tile((2, 1, 2)), x.flip(1), x.swapaxes(0, 1))
    yield F.broadcast_like(x.slice_axis(1, 0, 1), x)
    yield F.broadcast_like(x.slice_axis(1, 0, 1), x, lhs_axes=(1,), rhs_axes=(0,))
    yield from (contrib.arange_like(x, step=0.5, repeat=2), contrib.arange_like(x, axis=-1, start=1))
    yield from (x.shape_array(), x.size_array(), x.ones_like(), contrib.index_array(x))
    yield from (x.sort(), x.argsort(axis=0, is_ascend=False), x.topk(k=2, ret_typ="mask"), x.topk(k=0, axis=None))


def resizings(x):
    yield from (contrib.AdaptiveAvgPooling2D(x, size) for size in (1, 2, (3, 5)))
    yield contrib.BilinearResize2D(x, height=1, width=9, align_corners=False)
    for mode in ("size", "odd_scale", "to_even_down", "to_odd_up"):
        yield contrib.BilinearResize2D(x, scale_height=1.7, scale_width=0.6, mode=mode)
    larger = F.UpSampling(x, scale=3, sample_type="nearest")
    yield contrib.BilinearResize2D(x, larger, mode="like")
    yield F.UpSampling(larger, x, scale=2, sample_type="nearest", num_args=2)
    yield F.Crop(larger, x, center_crop=True, num_args=2)
    yield contrib.MultiBoxPrior(x, sizes=(0.5, 0.2), ratios=(1, 2), clip=True)


def norms(x, gamma, beta):
    yield from F.GroupNorm(x, gamma, beta, num_groups=2, output_mean_var=True)
    yield from (F.LRN(x.reshape((0, 0, -1)), nsize=3, alpha=0.5), F.L2Normalization(x, mode="spatial"))


def deformed(x, weight, offsets, mask):
    window = {"kernel": (1, 3), "pad": (0, 1), "num_filter": 2, "no_bias": True}
    yield contrib.DeformableConvolution(x, offsets, weight, **window)
    yield contrib.ModulatedDeformableConvolution(x, offsets, mask, weight, **window)


def deconvolved(x, weight):
    yield F.Deconvolution(x, weight, kernel=(2, 3), stride=(2, 2), target_shape=(5, 6), num_filter=1)


def proposals(scores, offsets):
    info = F.broadcast_like(F.concat(*(F.full((1, 1), each) for each in (40, 36, 1))), scores, lhs_axes=0, rhs_axes=0)
    options = {"rpn_pre_nms_top_n": 45, "rpn_post_nms_top_n": 9, "rpn_min_size": 3, "output_score": True}
    yield from contrib.MultiProposal(
        scores, offsets / 4, info, scales=(2,), ratios=(0.5, 2), feature_stride=8, **options
    )


def detections(scores, offsets, corners):
    anchors = F.concat(corners / 9, corners / 9 + 0.5, dim=2)
    for topk in (-1, 5):
        yield contrib.MultiBoxDetection(scores, offsets.flatten(), anchors, nms_topk=topk, nms_threshold=0.3)


def loops(x, state):
    stacked, (last,) = contrib.foreach(lambda item, old: (item * old[0], [(old[0] + item).tanh()]), x, [state])
    yield from (stacked, last)
    for limit in (0, 3, 9):
        outputs, finals = contrib.while_loop(
            lambda count, _, limit=limit: count < limit,
            lambda count, each: ([each * 2], [count + 1, each + state]),
            [F.zeros(1), state],
            max_iterations=5,
        )
        yield from (*outputs, *finals)
    for sign in (1, -1):
        yield contrib.cond(state.slice((0, 0), (1, 1)).reshape(1) * sign > 0, lambda: x + 1, lambda: x.relu())


@pytest.mark.parametrize(
    ("function", "shapes"),
    [
        (poolings, "n2hw"),
        (reshapes, "n4hw"),
        (slices, "nh"),
        (layouts, "nh"),
        (saturated, "nh"),
        (resizings, "n2hw"),
        (norms, "n4hw 2 2"),
        (deformed, "n2hw 2213 n6hw n3hw"),
        (deconvolved, "n2hw 2123"),
        (proposals, "n4hw n8hw"),
        (detections, "n3h nh4 1h2"),
        (loops, "hn3 n3"),
    ],
)
def test_other_sizes(function, shapes, tmp_path):
    def inputs(sizes):
        return [normal(*(sizes.get(each) or int(each) for each in word)) for word in shapes.split()]

    axes = "".join("." if each.isdigit() else each for each in shapes)
    source = of_function(lambda *each: list(function(*each)), *inputs(SIZES[0]), axes=axes)
    model = exported(source, tmp_path)
    for sizes in SIZES:
        given = inputs(sizes)
        given = [given[int(node.name[1:])] for node in source.inputs]
        assert_same(model.run(given), predicted(source, given))


class NumpyShapes(mx.gluon.HybridBlock):
    def hybrid_forward(self, F, x):
        row, np = x[0], F.np
        results = [x.reshape(-1, 2), np.reshape(x, (2, -1), order="F"), x.T, np.moveaxis(x, (0, 1), (-1, 0))]
        results += [F.npx.reshape(x, shape) for shape in ((-2, -5), (-5, -6, 2, -1), (-4, 1), (-1, -2, 2))]
        results += [F.npx.reshape(x, (-1, -2), reverse=True), np.expand_dims(x, -2).squeeze(-2), np.copy(x)]
        results += [np.flip(x), np.flip(x, 1), np.roll(x, 5), np.roll(x, (1, -2), (0, 1)), np.tile(x, (2, 1, 1, 2))]
        results += [np.rot90(x, turns, (1, 2)) for turns in (1, 2, 3)]
        results += [np.repeat(x, 2, 1), np.repeat(x, [1, 0, 2, 1], 2), np.broadcast_to(x, (2, -2, -2, 4))]
        results += [join([row, row * 2]) for join in (np.vstack, np.hstack, np.dstack, np.column_stack, np.stack)]
        results += [np.concatenate([x, row], None), np.concatenate([x, x.astype("float64")], -1)]
        results += [*np.array_split(x, 3, 1), *np.hsplit(x, [1, 9]), *np.dsplit(x, 2), x[:, ::-2, 1], x[..., None]]
        return [*results, F.npx.nonzero(x > 0), np.atleast_3d(row)]


def numpy_shapes(x):
    row, (batch, steps, _) = x[0], x.shape
    results = [x.reshape(-1, 2), np.reshape(x, (2, -1), order="F"), x.T, np.moveaxis(x, (0, 1), (-1, 0))]
    results += [x.reshape(shape) for shape in ((batch, -1), (-1, 2, 2), (*x.shape, 1), (-1, steps, 2))]
    results += [x.reshape(-1, 4), x, x]
    results += [np.flip(x), np.flip(x, 1), np.roll(x, 5), np.roll(x, (1, -2), (0, 1)), np.tile(x, (2, 1, 1, 2))]
    results += [np.rot90(x, turns, (1, 2)) for turns in (1, 2, 3)]
    results += [np.repeat(x, 2, 1), np.repeat(x, [1, 0, 2, 1], 2), np.broadcast_to(x, (2, *x.shape))]
    results += [join([row, row * 2]) for join in (np.vstack, np.hstack, np.dstack, np.column_stack, np.stack)]
    results += [np.concatenate([x, row], None), np.concatenate([x, x.astype("float64")], -1)]
    results += [*np.array_split(x, 3, 1), *np.hsplit(x, [1, 9]), *np.dsplit(x, 2), x[:, ::-2, 1], x[..., None]]
    return [*results, np.argwhere(x > 0), np.atleast_3d(row)]


@mx.util.use_np
def test_numpy_spellings(tmp_path):
    source = sources.of_block(NumpyShapes(), mx.np.array(normal(2, 5, 4)), dynamic_axes={0: {1: "steps"}})
    model = exported(source, tmp_path)
    for x in (normal(2, 5, 4), normal(1, 2, 4), normal(3, 12, 4)):
        assert_same(model.run([x]), numpy_shapes(x))


def test_numpy_activations_and_zeros(tmp_path):
    class Gated(mx.gluon.HybridBlock):
        def hybrid_forward(self, F, x):
            return F.npx.relu(x) * F.npx.sigmoid(x) + F.np.zeros((4,))

    model, x = exported(sources.of_block(Gated(), mx.np.array(normal(2, 4))), tmp_path), normal(3, 4)
    assert_same(model.run([x]), [np.maximum(x, 0) / (1 + np.exp(-x))])


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("rnn_relu", {}),
        ("gru", {}),
        ("lstm", {}),
        ("lstm", {"projection_size": 2, "lstm_state_clip_min": -0.4, "lstm_state_clip_max": 0.3}),
    ],
)
def test_recurrent_layers_with_lengths(mode, options, tmp_path):
    def inputs(steps, lengths):
        states = {"state": normal(4, len(lengths), options.get("projection_size", 3))}
        states |= {"state_cell": normal(4, len(lengths), 3)} if mode == "lstm" else {}
        return {"data": normal(steps, len(lengths), 5), **states, "sequence_length": np.array(lengths, "int32")}

    example = inputs(4, [4, 1])
    options = {"state_size": 3, "num_layers": 2, "bidirectional": True, "use_sequence_length": True, **options}
    variables = {name: F.var(name) for name in (*example, "parameters")}
    graph = F.RNN(**variables, mode=mode, state_outputs=True, **options)
    size = graph.infer_shape(data=(4, 2, 5))[0][1]
    source = sources.of_symbol(graph, example, {"parameters": normal(*size) / 2}, dynamic_axes={"data": {0: "steps"}})
    model = exported(source, tmp_path)
    for given in (example, inputs(6, [3, 0, 5]), inputs(1, [0])):
        assert_same(model.run(list(given.values())), predicted(source, given.values()))
