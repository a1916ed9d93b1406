"""Suppression, matching and region pooling at sizes beyond the operator table's, against plain NumPy."""

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.kernels import bags
from mxnet._core.kernels.suppression import Overlap, survivors


def one_by_one(boxes, classes, valid, rule, limit):
    areas = (boxes[:, 2:] - boxes[:, :2] + rule.margin).clip(0).prod(1)
    kept = []
    for index in np.flatnonzero(valid):
        sides = np.minimum(boxes[kept, 2:], boxes[index, 2:]) - np.maximum(boxes[kept, :2], boxes[index, :2])
        shared = (sides + rule.margin).clip(0).prod(1)
        overlap = shared / np.maximum(areas[kept] + areas[index] - shared, 1e-9)
        close = overlap >= rule.threshold if rule.inclusive else overlap > rule.threshold
        if not (close & (classes[kept] == classes[index])).any():
            kept.append(index)
    return kept[:limit]


@pytest.mark.parametrize(
    ("rule", "limit"), [(Overlap(0.25), None), (Overlap(0.5, inclusive=True), None), (Overlap(0.5, margin=1), 37)]
)
def test_survivors(kernel, rule, limit):
    # Whole coordinates give empty boxes, and overlaps that equal the threshold.
    corners = np.random.randint(0, 12, (2, 700, 2))
    boxes = np.concatenate([corners, corners + np.random.randint(-1, 7, corners.shape)], -1).astype("float32")
    classes, valid = np.random.randint(0, 2, (2, 700)), np.random.rand(2, 700) < 0.9
    alive = survivors(*map(torch.from_numpy, (boxes, classes, valid)), rule, limit)
    for image in range(2):
        expected = one_by_one(boxes[image].astype(float), classes[image], valid[image], rule, limit)
        assert np.flatnonzero(alive[image]).tolist() == expected


def test_wrong_arguments_are_refused(native_kernel):
    boxes, flags = torch.ones(2, 3, 4), torch.ones(2, 3)
    with pytest.raises(ValueError, match="boxes must have the shape"):
        native_kernel.suppress(flags, flags, flags, 0.5, False, 0, 3)
    with pytest.raises(ValueError, match="alive"):
        native_kernel.suppress(boxes, flags, flags[:1], 0.5, False, 0, 3)
    with pytest.raises(ValueError, match="limit"):
        native_kernel.suppress(boxes, flags, flags, 0.5, False, 0, -1)


def test_matching_takes_the_best_free_pair_first():
    scores = np.random.randint(0, 20, (60, 25))
    expected = np.full(60, -1)
    for row, column in zip(*np.unravel_index(np.argsort(-scores, None, "stable"), scores.shape), strict=True):
        if scores[row, column] > 17 and expected[row] < 0 and column not in expected:
            expected[row] = column
    columns, _ = mx.nd.contrib.bipartite_matching(mx.nd.array(scores), threshold=17)
    np.testing.assert_array_equal(columns.asnumpy(), expected)


def test_regions_are_pooled_in_several_goes(monkeypatch):
    monkeypatch.setattr(bags, "_POINTS_AT_ONCE", 7)
    data = np.random.normal(size=(2, 3, 6, 6))
    rois = mx.nd.array([[1, 0, 0, 5, 5], [0, 0, 0, 5, 5]])
    pooled = mx.nd.ROIPooling(mx.nd.array(data), rois, pooled_size=(3, 3), spatial_scale=1)
    np.testing.assert_allclose(pooled.asnumpy(), data[::-1].reshape(2, 3, 3, 2, 3, 2).max((3, 5)), rtol=1e-6)


def test_nothing_to_detect():
    contrib, data, none = mx.nd.contrib, mx.nd.ones((1, 4, 3, 3)), mx.nd.array(np.zeros((0, 5)))
    parts = {"spatial_scale": 1, "output_dim": 1, "pooled_size": 2, "group_size": 2}
    assert contrib.ROIAlign(data, none, pooled_size=(2, 2), spatial_scale=1).shape == (0, 4, 2, 2)
    assert mx.nd.ROIPooling(data, none, pooled_size=(2, 2), spatial_scale=1).shape == (0, 4, 2, 2)
    assert contrib.PSROIPooling(data, none, **parts).shape == (0, 1, 2, 2)
    assert contrib.DeformablePSROIPooling(data, none, **parts, no_trans=True).shape == (0, 1, 2, 2)
    assert contrib.box_nms(none, coord_start=1, score_index=0).shape == (0, 5)
    assert contrib.box_iou(mx.nd.ones((2, 4)), mx.nd.array(np.zeros((0, 4)))).shape == (2, 0)
    assert contrib.bipartite_matching(none, threshold=0)[1].asnumpy().tolist() == [-1] * 5
