"""Every loss: names, printed forms, values and gradients."""

import inspect

import numpy as np

import mxnet as mx
from mxnet.gluon import loss
from tests.oracle import program, raised
from tests.oracle.blocks import normal, value_and_gradients


def _unit(*shape):
    return np.random.uniform(0.05, 0.95, shape).astype("float32")


def _among(values, *shape):
    return np.resize(np.array(values, "float32"), shape)


def _pair():
    return [normal(3, 4), normal(12)]


def _signed():
    return [normal(3, 4), _among([1, -1, -1], 3, 4)]


def _sequences():
    return np.array([[0, 1, 1], [2, 0, -1]], "float32")


LOSSES = {
    "L2": (loss.L2Loss, _pair),
    "L2 weighted": (lambda: loss.L2Loss(3, batch_axis=1), lambda: [*_pair(), _unit(3, 1)]),
    "L2 of a vector": (loss.L2Loss, lambda: [normal(3), normal(3)]),
    "L1": (lambda: loss.L1Loss(0.5), lambda: [*_pair(), _unit(3, 1)]),
    "Huber": (lambda: loss.HuberLoss(0.7), _pair),
    "Poisson": (loss.PoissonNLLLoss, lambda: [normal(3, 4), _among([0, 1, 4], 12), _unit(3, 1)]),
    "Poisson of rates": (lambda: loss.PoissonNLLLoss(2, from_logits=False), lambda: [_unit(3, 4), _among([0, 3], 12)]),
    "sigmoid": (loss.SigmoidBCELoss, lambda: [normal(3, 4) * 4, _unit(12)]),
    "sigmoid weighted": (loss.SigmoidBCELoss, lambda: [normal(3, 4), _among([0, 1], 3, 4), _unit(3, 1), _unit(1, 4)]),
    "probabilities": (lambda: loss.SigmoidBCELoss(True), lambda: [_unit(3, 4), _unit(3, 4)]),
    "probabilities weighted": (
        lambda: loss.SigmoidBCELoss(True),
        lambda: [_unit(3, 4), _unit(12), _unit(3, 1), _unit(1, 4)],
    ),
    "logistic": (loss.LogisticLoss, _signed),
    "logistic binary": (lambda: loss.LogisticLoss(label_format="binary"), lambda: [normal(3, 4), _among([0, 1], 12)]),
    "softmax": (loss.SoftmaxCELoss, lambda: [normal(3, 4), _among([3, 0, 1], 3)]),
    "softmax per pixel": (
        lambda: loss.SoftmaxCELoss(axis=1),
        lambda: [normal(2, 3, 4), _among([2, 0, 1], 2, 4), _unit(2, 1, 4)],
    ),
    "softmax dense": (lambda: loss.SoftmaxCELoss(sparse_label=False, weight=2), lambda: [normal(3, 4), _unit(3, 4)]),
    "softmax from logits": (lambda: loss.SoftmaxCELoss(from_logits=True), lambda: [normal(3, 4), _among([1], 3, 1)]),
    "KL": (loss.KLDivLoss, lambda: [normal(3, 4), _among([0, 0.25, 0.75], 3, 4), _unit(3, 1)]),
    "KL of scores": (lambda: loss.KLDivLoss(False, axis=1), lambda: [normal(2, 3, 2), _unit(2, 3, 2)]),
    "hinge": (lambda: loss.HingeLoss(0.5), _signed),
    "squared hinge": (loss.SquaredHingeLoss, lambda: [*_signed(), _unit(3, 1)]),
    "CTC": (loss.CTCLoss, lambda: [normal(2, 6, 4), _sequences()]),
    "CTC with lengths": (
        lambda: loss.CTCLoss("TNC", "TN", weight=2),
        lambda: [normal(6, 2, 4), abs(_sequences().T), _among([6, 4], 2), _among([3, 2], 2), _unit(2)],
    ),
    "triplet": (lambda: loss.TripletLoss(3, weight=2), lambda: [*_pair(), normal(3, 4)]),
    "cosine": (
        lambda: loss.CosineEmbeddingLoss(margin=-0.2),
        lambda: [normal(6, 4), normal(6, 4), _among([1, -1], 6), _unit(6, 1)],
    ),
}

# MXNet cannot hybridize SDMLLoss. tests/mxnet/gluon/test_losses.py checks that mode against NumPy.
CASES = LOSSES | {"SDML": (loss.SDMLLoss, lambda: [normal(4, 3), normal(4, 3)])}


@program(cases=list(CASES), tol=1e-4)
def eager(name):
    make, inputs = CASES[name]
    block = make()
    return [block.name, repr(block), value_and_gradients(block, inputs())]


@program(cases=list(LOSSES), tol=1e-4)
def hybridized(name):
    make, inputs = CASES[name]
    block = make()
    block.hybridize()
    return value_and_gradients(block, inputs())


def full_poisson_loss():
    """MXNet can neither record nor hybridize it."""
    return loss.PoissonNLLLoss(compute_full=True)(mx.nd.array(normal(3, 4)), mx.nd.array(_among([1, 2, 7], 12)))


def signatures():
    def spelled(function):
        arguments = inspect.signature(function).parameters.values()
        return [f"{argument.name}={argument.default}" for argument in arguments]

    classes = {name: getattr(loss, name) for name in loss.__all__}
    return {name: [spelled(kind.__init__), spelled(kind.hybrid_forward)] for name, kind in classes.items()}


def bad_arguments():
    ones = mx.nd.ones((2, 3))
    calls = [
        lambda: loss.LogisticLoss(label_format="unsigned"),
        lambda: loss.CTCLoss("NCT"),
        lambda: loss.CTCLoss(label_layout="N"),
        lambda: loss.L1Loss(weight=ones)(ones, ones),
        lambda: loss.L2Loss()(ones, mx.nd.ones(5)),
        lambda: loss.Loss(None, 0)(ones),
    ]
    return [raised(call) for call in calls]
