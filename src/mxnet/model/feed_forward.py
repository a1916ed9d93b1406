"""MXNet's first model class, on top of Module."""

from __future__ import annotations

import itertools
import logging
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from mxnet import io, metric
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath
from mxnet.base import _as_list
from mxnet.callback import BatchEndParam, LogValidationMetricsCallback, notify
from mxnet.context import cpu
from mxnet.initializer import Uniform
from mxnet.model.checkpoints import load_checkpoint, save_checkpoint
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

_FIT_DOC = """
X, y
    A DataIter; or an array of examples and one with a label for each.
eval_data
    A DataIter, or a pair of such arrays, to score after each epoch.
eval_metric, kvstore, epoch_end_callback, batch_end_callback, eval_end_callback, eval_batch_end_callback
    As in ``Module.fit``.
logger, work_load_list
    As in ``Module``.
"""


_UNIFORM = Uniform(0.01)
_LOG_VALIDATION = LogValidationMetricsCallback()


def _names(descriptions: Any) -> list[str]:
    return [each[0] for each in descriptions or ()]


class FeedForward:
    """A network with ``fit``, ``predict`` and ``score`` on arrays or iterators. New code should use Gluon or Module.

    Parameters
    ----------
    symbol
        The graph, or a function from a bucket key to one.
    ctx
        A Context or a list of them; None means the CPU.
    begin_epoch, num_epoch
        ``fit`` runs the epochs ``range(begin_epoch, num_epoch)``.
    epoch_size
        The batches per epoch; None means one pass over the data.
    optimizer, **kwargs
        An Optimizer; or its name, and its keywords.
    initializer
        Fills the parameters that are not given.
    numpy_batch_size
        The batch size for data that comes as an array.
    arg_params, aux_params
        The first values, as dicts of NDArrays by name.
    allow_extra_params
        Ignored: names that the graph lacks are always skipped.
    """

    def __init__(
        self,
        symbol: Any,
        ctx: Any = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: Any = "sgd",
        initializer: Any = _UNIFORM,
        numpy_batch_size: int = 128,
        arg_params: Any = None,
        aux_params: Any = None,
        allow_extra_params: bool = False,
        begin_epoch: int = 0,
        **kwargs: Any,
    ) -> None:
        warn("mx.model.FeedForward is deprecated. Use mx.mod.Module or Gluon.", DeprecationWarning)
        self.symbol: Any = symbol if isinstance(symbol, Symbol) else None
        self.sym_gen: Any = None if isinstance(symbol, Symbol) else symbol
        self.ctx = list(_as_list(ctx or cpu()))
        self.num_epoch, self.epoch_size, self.begin_epoch = num_epoch, epoch_size, begin_epoch
        self.optimizer, self.initializer, self.kwargs = optimizer, initializer, kwargs
        self.numpy_batch_size, self.allow_extra_params = numpy_batch_size, allow_extra_params
        self.arg_params, self.aux_params = arg_params, aux_params
        self._predictor: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_predictor": None}

    def _iterator(self, data: Any, labels: Any, is_train: bool) -> Any:
        if not isinstance(data, np.ndarray | NDArray):
            if not hasattr(data, "provide_data"):
                raise TypeError(f"The data must be a DataIter, an NDArray or a NumPy array, got {type(data).__name__}.")
            return data
        if labels is None and is_train:
            raise ValueError("Training on an array needs its labels, y.")
        labels = np.zeros(len(data)) if labels is None else labels
        if not isinstance(labels, np.ndarray | NDArray):
            raise TypeError(f"y must be an NDArray or a NumPy array, got {type(labels).__name__}.")
        if labels.shape not in ((len(data),), (len(data), 1)):
            raise ValueError(f"y must hold one label for each of the {len(data)} examples, got shape {labels.shape}.")
        size, leftover = min(len(data), self.numpy_batch_size), "roll_over" if is_train else "pad"
        return io.NDArrayIter(data, labels.reshape(-1), size, shuffle=is_train, last_batch_handle=leftover)

    def _ready_to_predict(self, data: Any) -> Any:
        from mxnet.module import Module

        if self.arg_params is None:
            raise AssertionError("The model has no parameters yet. Call fit(), or make it with FeedForward.load().")
        names = _names(data.provide_data)
        if self._predictor is None or self._predictor.symbol is not self.symbol or self._predictor.data_names != names:
            labels = [name for name in self.symbol.list_arguments() if name not in names and name.endswith("label")]
            self._predictor = Module(self.symbol, names, labels, context=self.ctx[0])
            self._predictor.bind(data.provide_data, for_training=False)
        self._predictor.set_params(self.arg_params, self.aux_params or {})
        return self._predictor

    def predict(self, X: Any, num_batch: int | None = None, return_data: bool = False, reset: bool = True) -> Any:
        """The outputs as NumPy arrays: one array, or a list if there are several.

        Parameters
        ----------
        X
            A DataIter, or an array of examples.
        num_batch, reset
            As in ``Module.predict``.
        return_data
            Whether to return a tuple of the outputs, the data and the labels.
        """
        data = self._iterator(X, None, is_train=False)
        columns: tuple[list[Any], ...] = [], [], []
        for outputs, _, batch in self._ready_to_predict(data).iter_predict(data, num_batch, reset):
            columns[0].append([each.asnumpy() for each in outputs])
            for column, arrays in zip(columns[1:], (batch.data, batch.label or ()), strict=True) if return_data else ():
                column.append([each.asnumpy()[: len(each) - (batch.pad or 0)] for each in arrays])
        joined = [[np.concatenate(parts) for parts in zip(*column, strict=True)] for column in columns]
        results = tuple(arrays[0] if len(arrays) == 1 else arrays for arrays in joined)
        return results if return_data else results[0]

    def score(
        self,
        X: Any,
        eval_metric: Any = "acc",
        num_batch: int | None = None,
        batch_end_callback: Any = None,
        reset: bool = True,
    ) -> Any:
        """The metric's value on an iterator.

        Parameters
        ----------
        X
            A DataIter with labels.
        eval_metric, num_batch, batch_end_callback, reset
            As in ``Module.score``.
        """
        data, eval_metric = self._iterator(X, None, is_train=False), metric.create(eval_metric)
        self._ready_to_predict(data).score(data, eval_metric, num_batch, batch_end_callback, reset=reset)
        return eval_metric.get()[1]

    def _ready_to_train(self, data: Any, kvstore: Any, logger: Any, work_load_list: Any) -> Any:
        from mxnet.module import BucketingModule, Module

        names = _names(data.provide_data), _names(data.provide_label)
        options = {"logger": logger, "context": self.ctx, "work_load_list": work_load_list}
        module: Any
        if self.sym_gen is None:
            module = Module(self.symbol, *names, **options)
        else:
            self.symbol = self.sym_gen(data.default_bucket_key)
            module = BucketingModule(lambda key: (self.sym_gen(key), *names), data.default_bucket_key, **options)
        module.bind(data.provide_data, data.provide_label)
        module.init_params(self.initializer, self.arg_params, self.aux_params, allow_missing=True)
        module.init_optimizer(kvstore, self.optimizer, self.kwargs)
        return module

    def _epochs(self, data: Any, logger: Any) -> Iterator[tuple[int, Iterator[Any]]]:
        """Each epoch's batches. With ``epoch_size``, an epoch goes on in the data where the last one stopped."""

        def one_pass() -> Iterator[Any]:
            yield from data
            logger.info("Epoch[%d] Resetting Data Iterator", epoch)
            data.reset()

        def endless() -> Iterator[Any]:
            while True:
                batch = None
                for batch in one_pass():
                    yield batch
                if batch is None:
                    raise ValueError("The training data has no batches.")

        if self.num_epoch is None:
            raise TypeError("FeedForward needs num_epoch to train.")
        data.reset()
        stream = endless()
        for epoch in range(self.begin_epoch, self.num_epoch):
            yield epoch, one_pass() if self.epoch_size is None else itertools.islice(stream, self.epoch_size)

    @fill_doc(fit=_FIT_DOC)
    def fit(
        self,
        X: Any,
        y: Any = None,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        logger: Any = None,
        work_load_list: Any = None,
        monitor: Any = None,
        eval_end_callback: Any = _LOG_VALIDATION,
        eval_batch_end_callback: Any = None,
    ) -> None:
        """Train, and leave the result in ``arg_params`` and ``aux_params``.

        Parameters
        ----------
        {fit}
        monitor
            A ``Monitor`` to install, and to log after each batch.
        """
        data, eval_metric, logger = self._iterator(X, y, is_train=True), metric.create(eval_metric), logger or logging
        if isinstance(eval_data, tuple | list):
            inputs, labels = (np.array(each) if isinstance(each, list) else each for each in eval_data)
            eval_data = self._iterator(inputs, labels, is_train=True)
        module = self._ready_to_train(data, kvstore, logger, work_load_list)
        if monitor is not None:
            module.install_monitor(monitor)
        logger.info("Start training with %s", self.ctx)
        for epoch, batches in self._epochs(data, logger):
            started = time.time()
            eval_metric.reset()
            for nbatch, data_batch in enumerate(batches, 1):
                module._train_on(data_batch, eval_metric, monitor)
                notify(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
            logger.info("Epoch[%d] Time cost=%.3f", epoch, time.time() - started)
            self.arg_params, self.aux_params = module.get_params()
            notify(epoch_end_callback, epoch, self.symbol, self.arg_params, self.aux_params)
            if eval_data is not None:
                module.score(eval_data, eval_metric, None, eval_batch_end_callback, eval_end_callback, epoch=epoch)
        self.arg_params, self.aux_params = module.get_params()

    def save(self, prefix: FilePath, epoch: int | None = None, remove_amp_cast: bool = True) -> None:
        """Write a checkpoint, by default as epoch ``num_epoch``.

        Parameters
        ----------
        prefix, epoch, remove_amp_cast
            As in ``mx.model.save_checkpoint``.
        """
        epoch = self.num_epoch if epoch is None else epoch
        if epoch is None:
            raise AssertionError("Give the epoch to save as, since the model has no num_epoch.")
        save_checkpoint(prefix, epoch, self.symbol, self.arg_params, self.aux_params or {}, remove_amp_cast)

    @staticmethod
    def load(prefix: FilePath, epoch: int, ctx: Any = None, **kwargs: Any) -> FeedForward:
        """A model from a checkpoint, which trains on from that epoch.

        Parameters
        ----------
        prefix, epoch
            As given to ``save``.
        ctx, **kwargs
            As in the constructor.
        """
        symbol, args, aux = load_checkpoint(prefix, epoch)
        return FeedForward(symbol, ctx, arg_params=args, aux_params=aux, begin_epoch=epoch, **kwargs)

    @staticmethod
    @fill_doc(fit=_FIT_DOC)
    def create(
        symbol: Any,
        X: Any,
        y: Any = None,
        ctx: Any = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: Any = "sgd",
        initializer: Any = _UNIFORM,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        logger: Any = None,
        work_load_list: Any = None,
        eval_end_callback: Any = _LOG_VALIDATION,
        eval_batch_end_callback: Any = None,
        **kwargs: Any,
    ) -> FeedForward:
        """Make a model and ``fit`` it.

        Parameters
        ----------
        symbol, ctx, num_epoch, epoch_size, optimizer, initializer, **kwargs
            As in the constructor.
        {fit}
        """
        model = FeedForward(symbol, ctx, num_epoch, epoch_size, optimizer, initializer, **kwargs)
        callbacks = {
            "epoch_end_callback": epoch_end_callback,
            "batch_end_callback": batch_end_callback,
            "eval_end_callback": eval_end_callback,
            "eval_batch_end_callback": eval_batch_end_callback,
        }
        model.fit(
            X, y, eval_data, eval_metric, kvstore=kvstore, logger=logger, work_load_list=work_load_list, **callbacks
        )
        return model
