"""Boxes, SSD's operators and region proposals."""

import numpy as np

from tests.mxnet._core.ops.inputs import custom, indices, integers, normal, uniform, values
from tests.mxnet._core.ops.table import FLOATS, Row

WIDE = ("float32", "float64")


def _corners(random, *shape):
    start = random.uniform(0, 0.5, (*shape, 2))
    return np.concatenate([start, start + random.uniform(0.2, 0.5, (*shape, 2))], -1)


def boxes(*shape, grad=True):
    return custom(lambda random: _corners(random, *shape), grad=grad)


def detections(*shape, order=range(6)):
    """Rows of class, score and corners. Scores are sixteenths, so there are ties."""

    def make(random):
        heads = [random.randint(-1, 3, (*shape, 1)), random.randint(-1, 16, (*shape, 1)) / 16]
        return np.concatenate([*heads, _corners(random, *shape)], -1)[..., list(order)]

    return custom(make)


def labels(*counts, width=5):
    def make(random):
        rows = np.full((len(counts), 4, width), -1.0)
        for image, count in enumerate(counts):
            rows[image, :count, 0], rows[image, :count, 1:5] = random.randint(0, 3, count), _corners(random, count)
        return rows

    return custom(make, grad=False)


NMS, MATCH = "_contrib_box_nms", "_contrib_bipartite_matching"
PRIOR, TARGET, DETECT = "_contrib_MultiBoxPrior", "_contrib_MultiBoxTarget", "_contrib_MultiBoxDetection"
HALF_OVERLAP = [[0, 0.9, 0, 0, 2, 1], [0, 0.8, 0, 0, 1, 1]]
CHAIN = [[0, 1 - step / 10, step, 0, step + 4, 1] for step in range(7)]
ENCODING = (indices(2, 5, low=-1, high=2), indices(2, 5, high=3), boxes(2, 5), boxes(2, 3), normal(4), [0.1, 0.1, 2, 2])
# MXNet leaves the gradients of the anchors and the labels unwritten.
TRAINING = (boxes(1, 20, grad=False), labels(2, 0, 4), normal(3, 4, 20))
PREDICTIONS = (uniform(2, 4, 12), normal(2, 48), boxes(1, 12))
ONE_ANCHOR = ([[[0.2], [0.7], [0.1]]], [[0, 0, 0, 0]], [[[0.1, 0.2, 0.3, 0.4]]])
SMALL_RPN = {"scales": (2, 3), "ratios": (0.5, 1.3), "feature_stride": 8, "rpn_min_size": 2, "rpn_post_nms_top_n": 12}


def rpn(batch, kinds=4, info=((32, 40, 1), (25, 33, 1.5))):
    return uniform(batch, 2 * kinds, 4, 5), normal(batch, 4 * kinds, 4, 5, scale=0.2), values(info[:batch])


def empty(*shapes):
    return {
        "expect": lambda *_: [np.zeros(each) for each in shapes],
        "grads": (),
        "reason": "MXNet has no empty arrays.",
    }


ROWS = [
    Row(NMS, detections(2, 0), **empty((2, 0, 6))),
    Row("_contrib_box_iou", boxes(0), boxes(3), **empty((0, 3))),
    Row(MATCH, uniform(0, 2, 3), threshold=0, topk=1, **empty((0, 2), (0, 3))),
    Row("_contrib_box_decode", normal(2, 0, 4), boxes(1, 0), **empty((2, 0, 4))),
    Row(TARGET, boxes(1, 3), labels(), normal(0, 4, 3), negative_mining_ratio=3, **empty((0, 12), (0, 12), (0, 3))),
    Row(DETECT, uniform(0, 4, 3), normal(0, 12), boxes(1, 3), **empty((0, 3, 6))),
    Row("_contrib_MultiProposal", *rpn(0)[:2], normal(0, 3), **SMALL_RPN, **empty((0, 5))),
    Row(NMS, detections(2, 12), dtypes=FLOATS),
    Row(NMS, detections(2, 2, 9), overlap_thresh=0.2, id_index=0),
    Row(NMS, detections(3, 12), overlap_thresh=0.2, id_index=0, force_suppress=True, background_id=1),
    Row(NMS, detections(3, 12), topk=5, valid_thresh=0.25),
    Row(NMS, detections(3, 12), topk=5, valid_thresh=0.75, id_index=0),
    Row(NMS, detections(12), topk=0),
    Row(NMS, detections(12), topk=50, valid_thresh=-1, overlap_thresh=0),
    Row(NMS, detections(2, 4), valid_thresh=2),
    Row(NMS, detections(1)),
    Row(NMS, detections(12, order=(2, 3, 4, 5, 1)), coord_start=0, score_index=4, overlap_thresh=0.3),
    Row(NMS, detections(12, order=(1, 2, 3, 4, 5, 0, 1)), coord_start=1, score_index=0, id_index=5),
    Row(NMS, detections(12), in_format="center", out_format="center"),
    Row(NMS, detections(12), in_format="center", grads=()),
    Row(NMS, detections(12), out_format="center", grads=()),
    Row(
        NMS,
        [[0, 0.5, -2, 1, 4, 3]],
        out_format="center",
        expect=lambda row: np.c_[row[:, :2], (row[:, 2:4] + row[:, 4:]) / 2, row[:, 4:] - row[:, 2:4]],
        reason="MXNet does not convert a box that starts below 0, and its gradient leaves out the conversion.",
    ),
    Row(NMS, HALF_OVERLAP),
    Row(NMS, CHAIN, dtypes=WIDE),
    Row(NMS, [[0, 0.9, 1, 1, 1, 1], [0, 0.8, 1, 1, 1, 1], [0, 0.7, 2, 2, 0, 0], [0, np.nan, 0, 0, 2, 2]]),
    Row(NMS, normal(6), error=True, match="boxes, fields"),
    Row(NMS, normal(3, 5), error=True, match="coord_start"),
    Row(NMS, normal(3, 6), score_index=3, error=True, match="different fields"),
    Row("_contrib_box_iou", boxes(3), boxes(4), dtypes=FLOATS),
    Row("_contrib_box_iou", boxes(2, 3), boxes(2, 1), format="center"),
    Row("_contrib_box_iou", [[0, 0, 1, 1], [1, 1, 1, 1], [2, 2, 0, 0], [-1] * 4], [[1, 0, 2, 1], [1, 1, 1, 1]]),
    Row("_contrib_box_iou", normal(2, 5), boxes(2), error=True, match="lhs"),
    Row(MATCH, uniform(2, 5, 3), threshold=1e-12, dtypes=FLOATS),
    Row(MATCH, uniform(2, 2, 3, 6), threshold=0.7),
    Row(MATCH, uniform(5, 4), threshold=0.3, is_ascend=True),
    Row(MATCH, integers(4, 5, 5, low=0, high=3), threshold=0),
    Row(MATCH, integers(4, 5, 5, low=0, high=3), threshold=1, is_ascend=True),
    Row(MATCH, integers(3, 6, 5, low=0, high=9), threshold=0, topk=2),
    Row(MATCH, [[0.5]], threshold=0.5),
    Row(MATCH, normal(3), threshold=0, error=True, match="rows, columns"),
    Row("_contrib_box_encode", *ENCODING, dtypes=WIDE),
    Row(
        "_contrib_box_encode",
        *([[1]], [[3]], boxes(1, 1), boxes(1, 3), normal(4), normal(4)),
        error="MXNetError",
        match="matches must lie in",
        reason="MXNet reads beyond the array.",
    ),
    Row("_contrib_box_decode", normal(2, 5, 4), boxes(1, 5), dtypes=FLOATS),
    Row("_contrib_box_decode", normal(2, 5, 4), boxes(1, 5), std0=0.1, std1=0.2, std2=2, std3=3, clip=0.5),
    Row("_contrib_box_decode", normal(1, 5, 4), boxes(1, 5), format="corner"),
    Row("_contrib_box_decode", normal(2, 5, 3), boxes(1, 5), error=True, match="data must have shape"),
    Row(PRIOR, normal(2, 1, 2, 3)),
    Row(
        PRIOR,
        normal(1, 1, 1, 1),
        sizes=0.5,
        dtypes=FLOATS[1:],
        expect=lambda _: np.array([[[0.25, 0.25, 0.75, 0.75]]]),
        reason="MXNet takes float32 only.",
    ),
    Row(PRIOR, normal(1, 1, 3, 2), sizes=(0.7, 0.2), ratios=(2, 1, 0.5), clip=True),
    Row(PRIOR, normal(1, 1, 2, 3), sizes=0.3, steps=(0.2, 0.1), offsets=(0, 0.75)),
    Row(PRIOR, normal(2, 3), error=True, match="height, width"),
    Row(PRIOR, normal(1, 1, 2, 3), offsets=(2, 0), error=True, match="offsets"),
    Row(TARGET, *TRAINING),
    Row(TARGET, *TRAINING, overlap_threshold=0, variances=(1, 2, 3, 4)),
    Row(TARGET, *TRAINING, overlap_threshold=0.7, negative_mining_ratio=1.5, ignore_label=-3),
    Row(TARGET, *TRAINING, negative_mining_ratio=1, negative_mining_thresh=0.4),
    Row(TARGET, boxes(1, 2), labels(4, width=6), normal(1, 4, 2), grads=[2]),
    Row(TARGET, [[[0, 0, 1, 1]] * 3], [[[1, 0, 0, 1, 0.5], [2, 0, 0, 1, 0.5]]], normal(1, 4, 3), grads=[2]),
    Row(
        TARGET,
        *([[[0, 0, 1, 1], [2, 2, 3, 3], [4, 4, 5, 5], [6, 6, 7, 7]]], [[[0, 0, 0, 1, 1]]], [[[0, 3, 1, 2], [0] * 4]]),
        negative_mining_ratio=1,
        minimum_negative_samples=2,
        dtypes=FLOATS,
        grads=(),
        expect=lambda *_: [np.zeros((1, 16)), np.repeat([[1.0, 0, 0, 0]], 4, 1), np.array([[1.0, -1, 0, 0]])],
        reason="MXNet ignores minimum_negative_samples on a CPU.",
    ),
    Row(TARGET, boxes(1, 5), labels(1), normal(1, 4, 6), error=True, match="cls_pred"),
    Row(DETECT, *PREDICTIONS),
    Row(DETECT, *PREDICTIONS, threshold=0.7, nms_threshold=0.2, clip=False, variances=(0.3, 0.2, 0.1, 0.4)),
    Row(DETECT, *PREDICTIONS, force_suppress=True, nms_threshold=0.3),
    Row(DETECT, *PREDICTIONS, nms_topk=4, threshold=0.6),
    Row(DETECT, *PREDICTIONS, nms_threshold=0, threshold=0.6),
    Row(DETECT, *PREDICTIONS, threshold=2),
    Row(DETECT, [[[0, 0], [0.5, 0.5]]], [[0] * 8], [[[0, 0, 1, 1], [0, 0, 1, 0.5]]], threshold=0.5),
    Row(
        DETECT,
        *ONE_ANCHOR,
        dtypes=FLOATS,
        background_id=1,
        grads=(),
        expect=lambda *_: np.array([[[0, 0.2, 0.1, 0.2, 0.3, 0.4]]]),
        reason="MXNet ignores background_id.",
    ),
    Row(DETECT, uniform(1, 2, 3), normal(1, 8), boxes(1, 3), error=True, match="loc_pred"),
    Row("_contrib_Proposal", *rpn(1), **SMALL_RPN),
    Row("_contrib_Proposal", *rpn(1), **SMALL_RPN, output_score=True, threshold=0.2, rpn_pre_nms_top_n=20),
    Row("_contrib_Proposal", *rpn(1), **SMALL_RPN, iou_loss=True, rpn_pre_nms_top_n=-1),
    Row("_contrib_Proposal", *rpn(1, 12, [(64, 80, 1)]), rpn_pre_nms_top_n=100, rpn_post_nms_top_n=30),
    Row("_contrib_Proposal", *rpn(1, 3), **SMALL_RPN, error=True, match="cls_prob"),
    Row("_contrib_MultiProposal", *rpn(2), **SMALL_RPN, output_score=True, rpn_pre_nms_top_n=30),
    Row("_contrib_MultiProposal", *rpn(2), **{**SMALL_RPN, "rpn_min_size": 9}, rpn_pre_nms_top_n=15, threshold=0.4),
]
