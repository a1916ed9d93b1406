"""box_nms against the plain greedy rule."""

import numpy as np
import pytest

import mxnet as mx
from tests.mxnet._core.export.onnx.exporting import exported, normal, of_function


def overlap(one, other):
    def area(box):
        return np.prod(np.maximum(box[2:] - box[:2], 0))

    shared = area(np.r_[np.maximum(one[:2], other[:2]), np.minimum(one[2:], other[2:])])
    return shared and shared / (area(one) + area(other) - shared)


def greedy(rows, overlap_thresh=0.5, topk=None, valid_thresh=0, background_id=-1, force_suppress=False):
    valid = [row for row in rows.astype(float) if row[1] > valid_thresh and row[0] != background_id]
    kept = []
    for row in sorted(valid, key=lambda row: -row[1])[:topk]:
        rivals = [each for each in kept if force_suppress or each[0] == row[0]]
        if all(overlap(each[2:], row[2:]) <= overlap_thresh for each in rivals):
            kept.append(row)
    return np.array(kept + [[-1] * 6] * (len(rows) - len(kept)), "float32").reshape(rows.shape)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"topk": 12, "overlap_thresh": 0.25, "background_id": 0},
        {"force_suppress": True, "valid_thresh": -1, "overlap_thresh": 0},
        {"overlap_thresh": -0.5},
        {"overlap_thresh": 1.5},
    ],
)
def test_ties_and_inverted_boxes_at_any_size(options, tmp_path):
    source = of_function(lambda x: mx.sym.contrib.box_nms(x, id_index=0, **options), normal(2, 20, 6), axes="nk.")
    model = exported(source, tmp_path)
    for batch, count in ((2, 20), (1, 1), (3, 60), (2, 0), (0, 4)):
        # Few distinct values make equal scores, empty boxes and overlaps that are just the threshold.
        rows = np.random.randint([-1, -1, 0, 0, 1, 1], [3, 4, 3, 3, 5, 5], (batch, count, 6)).astype("float32")
        rows[2:, :, 1] = np.nan
        expected = np.reshape([greedy(each, **options) for each in rows], rows.shape)
        np.testing.assert_array_equal(model.run([rows])[0], expected)
