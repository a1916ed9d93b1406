"""What an estimator does with one batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from mxnet import autograd
from mxnet.context import Context
from mxnet.gluon.utils import split_and_load
from mxnet.ndarray import NDArray

__all__ = ["BatchProcessor"]

Shards = list[Any]  # one entry per context
Outcome = tuple[Shards, Shards, Shards, Shards]


def _predictions_and_losses(
    net: Callable[..., Any], loss: Callable[..., Any], data: Shards, labels: Shards
) -> tuple[Shards, Shards]:
    predictions = list(map(net, data))
    return predictions, list(map(loss, predictions, labels))


class EstimatorLike(Protocol):
    """What a processor reads of the Estimator that calls it."""

    context: Any
    net: Any
    loss: Any
    val_net: Any
    val_loss: Any


class BatchProcessor:
    """Runs a (data, label) batch through the network. Subclass it for other batches, or several outputs.

    Both methods return the data, the labels, the predictions and the losses, each as a list with an entry per context.
    """

    def _get_data_and_label(self, batch: Any, ctx: Sequence[Context], batch_axis: int = 0) -> tuple[Shards, Shards]:
        if isinstance(batch, NDArray | dict) or len(batch) < 2:
            raise ValueError(
                f"Each batch must be a (data, label) pair, got a {type(batch).__name__} of length {len(batch)}. "
                "For other batches, give the Estimator a batch_processor."
            )
        return split_and_load(batch[0], ctx, batch_axis), split_and_load(batch[1], ctx, batch_axis)

    def evaluate_batch(self, estimator: EstimatorLike, val_batch: Any, batch_axis: int = 0) -> Outcome:
        """The forward pass of ``val_net`` and ``val_loss``.

        Parameters
        ----------
        estimator
            The ``Estimator``, which has the network, the loss and the contexts.
        val_batch
            A (data, label) pair. Further parts are ignored.
        batch_axis
            The axis along which both are shared among the contexts.
        """
        data, labels = self._get_data_and_label(val_batch, estimator.context, batch_axis)
        return data, labels, *_predictions_and_losses(estimator.val_net, estimator.val_loss, data, labels)

    def fit_batch(self, estimator: EstimatorLike, train_batch: Any, batch_axis: int = 0) -> Outcome:
        """The forward and backward passes. The update is left to the ``GradientUpdateHandler``.

        Parameters
        ----------
        estimator
            The ``Estimator``, which has the network, the loss and the contexts.
        train_batch
            A (data, label) pair. Further parts are ignored.
        batch_axis
            The axis along which both are shared among the contexts.
        """
        data, labels = self._get_data_and_label(train_batch, estimator.context, batch_axis)
        with autograd.record():
            predictions, losses = _predictions_and_losses(estimator.net, estimator.loss, data, labels)
        autograd.backward(losses)
        return data, labels, predictions, losses
