"""Losses: blocks that score predictions against labels, by default with one value for each sample."""

from mxnet._frontend import paths as _paths
from mxnet.gluon.loss.base import Loss, _apply_weighting, _reshape_like
from mxnet.gluon.loss.classification import (
    CTCLoss,
    HingeLoss,
    KLDivLoss,
    LogisticLoss,
    SigmoidBinaryCrossEntropyLoss,
    SoftmaxCrossEntropyLoss,
    SquaredHingeLoss,
)
from mxnet.gluon.loss.regression import HuberLoss, L1Loss, L2Loss, PoissonNLLLoss
from mxnet.gluon.loss.similarity import CosineEmbeddingLoss, SDMLLoss, TripletLoss

SigmoidBCELoss = SigmoidBinaryCrossEntropyLoss
SoftmaxCELoss = SoftmaxCrossEntropyLoss

__all__ = [
    "Loss",
    "L1Loss",
    "L2Loss",
    "HuberLoss",
    "PoissonNLLLoss",
    "SigmoidBinaryCrossEntropyLoss",
    "SigmoidBCELoss",
    "SoftmaxCrossEntropyLoss",
    "SoftmaxCELoss",
    "KLDivLoss",
    "LogisticLoss",
    "HingeLoss",
    "SquaredHingeLoss",
    "CTCLoss",
    "TripletLoss",
    "CosineEmbeddingLoss",
    "SDMLLoss",
]

_paths.publish_all(globals())
