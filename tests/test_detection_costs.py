"""On a GPU, the operators of detectors wait a few times whatever the batch is, and give what the CPU gives."""

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet._core.kernels import native, suppression
from tests.device_costs import counted

contrib = mx.nd.contrib


def boxes(random, *shape):
    """In 32nds, so that overlaps tie and every device computes them exactly."""
    corners = random.integers(0, 20, (*shape, 2))
    return np.concatenate([corners, corners + random.integers(1, 12, corners.shape)], -1) / 32


def scores(random, *shape):
    return random.integers(0, 16, shape) / 16


def detections(random, batch):
    return [np.dstack([random.integers(0, 3, (batch, 90)), scores(random, batch, 90), boxes(random, batch, 90)])]


def predictions(random, batch):
    return [scores(random, batch, 3, 90), np.zeros((batch, 360)), boxes(random, 1, 90)]


def labels(random, batch):
    label = np.dstack([random.integers(0, 2, (batch, 4)), boxes(random, batch, 4)])
    label[1::2, 2:] = -1
    return [boxes(random, 1, 90), label, random.normal(size=(batch, 3, 90))]


def feature_maps(random, batch):
    return [scores(random, batch, 24, 3, 3), np.zeros((batch, 48, 3, 3)), np.tile([200, 200, 1], (batch, 1))]


# The operator, its inputs, its attributes, and the most syncs that it may make.
CASES = {
    "nms of the best": (contrib.box_nms, detections, {"topk": 40, "id_index": 0, "valid_thresh": 0.55}, 1),
    "nms of all": (contrib.box_nms, detections, {"overlap_thresh": 0.25}, 2),
    "nms of none": (contrib.box_nms, detections, {"topk": 40, "valid_thresh": 1}, 1),
    "detection of the best": (contrib.MultiBoxDetection, predictions, {"nms_topk": 40, "threshold": 0.7}, 1),
    "detection of all": (contrib.MultiBoxDetection, predictions, {"force_suppress": True}, 2),
    "proposals": (contrib.MultiProposal, feature_maps, {"rpn_pre_nms_top_n": 60, "rpn_post_nms_top_n": 9}, 1),
    "targets": (contrib.MultiBoxTarget, labels, {"negative_mining_ratio": 3}, 1),
    "matching": (
        contrib.bipartite_matching,
        lambda random, batch: [scores(random, batch, 30, 4)],
        {"threshold": 0.5, "topk": 2},
        0,
    ),
    "priors": (contrib.MultiBoxPrior, feature_maps, {"sizes": (0.5, 0.3), "ratios": (1, 2)}, 0),
    "decoding": (
        contrib.box_decode,
        lambda random, batch: [random.normal(size=(batch, 9, 4)), boxes(random, 1, 9)],
        {"std0": 0.1, "std3": 0.2},
        0,
    ),
}


def run(operator, values, ctx, dtype="float32", **options):
    inputs = [mx.nd.array(each, ctx, dtype) for each in values]
    with counted() as costs:
        outputs = operator(*inputs, **options)
    return costs, [each.asnumpy() for each in (outputs if isinstance(outputs, list) else [outputs])]


@pytest.mark.parametrize("kernels", ["native", "reference"])
@pytest.mark.parametrize("name", CASES)
def test_costs_do_not_grow_with_the_batch(gpu, name, kernels):
    operator, draw, options, most_syncs = CASES[name]
    costs = []
    for batch in (1, 6):
        values = draw(np.random.default_rng(batch), batch)[: 1 if name == "priors" else None]
        with regluon.settings(kernels=kernels):
            cost, results = run(operator, values, gpu, **options)
        costs.append(cost)
        for got, expected in zip(results, run(operator, values, mx.cpu(), **options)[1], strict=True):
            np.testing.assert_allclose(got, expected, rtol=1e-5, atol=1e-6)
    assert costs[1].syncs == costs[0].syncs <= most_syncs, costs
    assert 0 < costs[1].calls <= costs[0].calls + 2, costs


def chain(count):
    """Each box overlaps only its neighbours by more than a half, so every other one survives."""
    left = np.arange(count)
    return np.column_stack([count - left, left, 0 * left, left + 4, 0 * left + 1])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_chain_of_overlaps_across_blocks(gpu, monkeypatch, dtype):
    monkeypatch.setattr(suppression, "_BLOCK", 16)
    monkeypatch.setattr(suppression, "_DEVICE_PAIRS", 2 * 16 * 16)
    rows = chain(40)
    data = np.stack([rows, rows[::-1], np.where(rows[:, :1] == 40, -1, rows)])
    costs, (result,) = run(contrib.box_nms, [data], gpu, dtype, coord_start=1, score_index=0, topk=40)
    np.testing.assert_array_equal(result[:, :20], [rows[::2], rows[::2], rows[1::2]])
    np.testing.assert_array_equal(result[:, 20:], -1)
    assert costs.syncs == (1 if dtype == "float32" and native.available else 3), costs


def test_suppression_stops_at_its_limit_and_bounds_its_tables(gpu, monkeypatch):
    monkeypatch.setattr(suppression, "_BLOCK", 8)
    monkeypatch.setattr(suppression, "_DEVICE_PAIRS", 128)
    corners = mx.nd.array(np.tile(chain(200)[:, 1:], (5, 1, 1)), gpu, "float64")._t
    valid = torch.ones_like(corners[..., 0], dtype=torch.bool)
    valid[0, :8] = False
    sizes, overlaps = [], suppression.intersection_over_union

    def measured(*arguments):
        table = overlaps(*arguments)
        sizes.append(table.numel())
        return table

    monkeypatch.setattr(suppression, "intersection_over_union", measured)
    with counted() as costs:
        alive = suppression.survivors(corners, None, valid, suppression.Overlap(0.5), 6)
    expected = [list(range(8, 20, 2))] + [list(range(0, 12, 2))] * 4
    assert [np.flatnonzero(each).tolist() for each in alive.tolist()] == expected
    assert costs.syncs == 3, costs
    assert max(sizes) <= 128


@pytest.mark.parametrize("shape", [(2, 20, 25), (2, 25, 20)])
def test_matching_of_ties_takes_a_round_for_each_pair_but_few_syncs(gpu, shape):
    costs, results = run(contrib.bipartite_matching, [np.ones(shape)], gpu, threshold=0)
    for result, size in zip(results, shape[1:], strict=True):
        np.testing.assert_array_equal(result, [[*range(20), *[-1] * (size - 20)]] * 2)
    assert costs.syncs <= 3, costs


def test_matching_of_many_columns_needs_no_table_of_their_pairs():
    data = np.zeros((2, 1_000_000), "float32")
    data[0, 7], data[1, [7, 999_999]] = 3, (2, 1)
    assert contrib.bipartite_matching(mx.nd.array(data), threshold=0)[0].asnumpy().tolist() == [7, 999_999]


@pytest.mark.parametrize(
    ("operator", "shape", "options"),
    [
        (mx.nd.GridGenerator, (2, 6), {"transform_type": "affine", "target_shape": (3, 4)}),
        (mx.nd.shape_array, (2, 3), {}),
        (mx.nd.ravel_multi_index, (2, 3), {"shape": (4, 5)}),
    ],
)
def test_constants_reach_the_device_without_a_sync(gpu, operator, shape, options):
    assert run(operator, [np.ones(shape)], gpu, **options)[0].syncs == 0


@pytest.mark.clients
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "size"), [("ssd_300_mobilenet0.25_voc", 128), ("yolo3_mobilenet0.25_voc", 64)])
def test_gluoncv_detectors(gpu, name, size):
    net = pytest.importorskip("gluoncv").model_zoo.get_model(name, pretrained_base=False)
    net.initialize(ctx=gpu)
    net.hybridize()
    for batch in (1, 8):
        images = mx.nd.random.uniform(shape=(batch, 3, size, size), ctx=gpu)
        net(images)
        with counted() as costs:
            net(images)
        assert costs.syncs == 1, costs
