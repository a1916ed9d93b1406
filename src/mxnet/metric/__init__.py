"""Running scores of a model's predictions."""

import numpy

from mxnet import ndarray
from mxnet._frontend import paths as _paths
from mxnet.metric.base import (
    CompositeEvalMetric,
    CustomMetric,
    EvalMetric,
    alias,
    check_label_shapes,
    create,
    np,
    register,
)
from mxnet.metric.classification import Accuracy, CrossEntropy, NegativeLogLikelihood, Perplexity, TopKAccuracy
from mxnet.metric.confusion import F1, MCC, PCC, _BinaryClassificationMetrics
from mxnet.metric.regression import MAE, MSE, RMSE, Caffe, Loss, PearsonCorrelation, Torch, _Moments

__all__ = [
    "F1",
    "MAE",
    "MCC",
    "MSE",
    "PCC",
    "RMSE",
    "Accuracy",
    "Caffe",
    "CompositeEvalMetric",
    "CrossEntropy",
    "CustomMetric",
    "EvalMetric",
    "Loss",
    "NegativeLogLikelihood",
    "PearsonCorrelation",
    "Perplexity",
    "TopKAccuracy",
    "Torch",
    "_BinaryClassificationMetrics",
    "alias",
    "check_label_shapes",
    "create",
    "ndarray",
    "np",
    "numpy",
    "register",
]

_paths.publish_all(globals())
_paths.publish(__name__, _Moments)
