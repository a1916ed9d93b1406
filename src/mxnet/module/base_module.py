"""What all modules share: the interface, and the loops that train, score and predict through it."""

from __future__ import annotations

import itertools
import logging
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mxnet import metric, ndarray
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath
from mxnet.base import _as_list as _as_list
from mxnet.callback import BatchEndParam, notify
from mxnet.initializer import Uniform
from mxnet.io import DataBatch, DataDesc
from mxnet.model.checkpoints import Params, read_params, write_params
from mxnet.module.slicing import described
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

_READING_DOC = """
num_batch
    The most batches to read; None for all.
reset
    Whether to rewind the iterator first.
sparse_row_id_fn
    A function from a batch to the rows that it needs of row_sparse parameters. See ``Module.prepare``.
"""


DEFAULT_INITIALIZER = Uniform(0.01)
DEFAULT_OPTIMIZER_PARAMS = (("learning_rate", 0.01),)

_STEPS = {"binded": "bind()", "params_initialized": "init_params()", "optimizer_initialized": "init_optimizer()"}


def _check_input_names(symbol: Symbol, names: Sequence[str], typename: str, throw: bool) -> None:
    arguments = symbol.list_arguments()
    if unknown := [name for name in names if name not in arguments]:
        likely = [name for name in arguments if not name.endswith(("_weight", "_bias", "_gamma", "_beta"))]
        message = f"{typename}_names has {unknown}, which the graph does not take. Its inputs seem to be {likely}."
        if throw:
            raise ValueError(message)
        warn(message)


def _parse_data_desc(
    data_names: Sequence[str], label_names: Sequence[str], data_shapes: Any, label_shapes: Any
) -> tuple[list[DataDesc], list[DataDesc] | None]:
    data, labels = described(data_shapes), described(label_shapes)
    if sorted(data_names) != sorted(each.name for each in data):
        raise ValueError(f"data_shapes must describe {list(data_names)}, the module's data_names; got {data}.")
    if labels and sorted(label_names) != sorted(each.name for each in labels):
        warn(f"label_shapes should describe {list(label_names)}, the module's label_names; got {labels}.")
    return data, labels or None


class BaseModule:
    """A computation with parameters. Call ``bind``, ``init_params`` and ``init_optimizer`` in turn, or just ``fit``.

    ``logger`` receives the progress reports: a ``logging.Logger``, or the ``logging`` module.
    """

    def __init__(self, logger: Any = logging) -> None:
        self.logger = logger
        self.binded = self.params_initialized = self.optimizer_initialized = False
        self.for_training = self.inputs_need_grad = False
        self._symbol: Any = None

    def _require(self, last: str = "params_initialized") -> None:
        """Refuse a call that comes before the steps of setting up, as far as ``last``."""
        for flag, step in _STEPS.items():
            if not getattr(self, flag):
                raise AssertionError(f"The module is not ready for this. Call {step} first.")
            if flag == last:
                return

    def _begin_bind(self, for_training: bool, inputs_need_grad: bool, force_rebind: bool) -> bool:
        """Whether there is binding to do."""
        if self.binded and not force_rebind:
            self.logger.warning("Already bound, ignoring bind()")
            return False
        if inputs_need_grad and not for_training:
            raise AssertionError("inputs_need_grad needs for_training=True.")
        self.for_training, self.inputs_need_grad = for_training, inputs_need_grad
        return True

    def _wants_optimizer(self, force_init: bool) -> bool:
        self._require()
        if self.optimizer_initialized and not force_init:
            self.logger.warning("optimizer already initialized, ignoring...")
            return False
        return True

    # The loops

    def forward_backward(self, data_batch: Any) -> None:
        """Run ``data_batch`` in training mode and compute the gradients, ready for ``update``."""
        self.forward(data_batch, is_train=True)
        self.backward()

    def _measure(self, eval_metric: Any, batch: Any) -> None:
        if isinstance(batch, list):
            self.update_metric(eval_metric, [part.label for part in batch], pre_sliced=True)
        else:
            self.update_metric(eval_metric, batch.label)

    def _train_on(self, batch: Any, eval_metric: Any, monitor: Any) -> None:
        if monitor is not None:
            monitor.tic()
        self.forward_backward(batch)
        self.update()
        self._measure(eval_metric, batch)
        if monitor is not None:
            monitor.toc_print()

    def _predictions(self, data: Any, count: int | None, reset: bool, row_ids: Any) -> Iterator[tuple[int, Any]]:
        """Each batch with its number, after its forward pass."""
        self._require()
        if reset:
            data.reset()
        for nbatch, batch in enumerate(itertools.islice(data, count)):
            self.prepare(batch, sparse_row_id_fn=row_ids)
            self.forward(batch, is_train=False)
            yield nbatch, batch

    @fill_doc(reading=_READING_DOC)
    def score(
        self,
        eval_data: Any,
        eval_metric: Any,
        num_batch: int | None = None,
        batch_end_callback: Any = None,
        score_end_callback: Any = None,
        reset: bool = True,
        epoch: int = 0,
        sparse_row_id_fn: Any = None,
    ) -> list[tuple[str, Any]]:
        """The metric's names and values over an iterator. The padding of a last batch counts too.

        Parameters
        ----------
        eval_data
            A DataIter with labels.
        eval_metric
            An EvalMetric, which is reset first, or what ``mx.metric.create`` takes.
        batch_end_callback, score_end_callback
            Functions, or lists of them, that get a ``BatchEndParam`` after each batch and at the end.
        epoch
            The number that the callbacks see.
        {reading}
        """
        eval_metric, nbatch = metric.create(eval_metric), -1
        eval_metric.reset()
        for nbatch, eval_batch in self._predictions(eval_data, num_batch, reset, sparse_row_id_fn):
            self._measure(eval_metric, eval_batch)
            notify(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
        notify(score_end_callback, BatchEndParam(epoch, nbatch + 1, eval_metric, locals()))
        return eval_metric.get_name_value()

    @fill_doc(reading=_READING_DOC)
    def iter_predict(
        self, eval_data: Any, num_batch: int | None = None, reset: bool = True, sparse_row_id_fn: Any = None
    ) -> Iterator[tuple[list[NDArray], int, Any]]:
        """For each batch: its outputs without padding, its number, and the batch. The next batch overwrites them.

        Parameters
        ----------
        eval_data
            A DataIter.
        {reading}
        """
        for nbatch, batch in self._predictions(eval_data, num_batch, reset, sparse_row_id_fn):
            yield [output[: len(output) - (batch.pad or 0)] for output in self.get_outputs()], nbatch, batch

    @fill_doc(reading=_READING_DOC)
    def predict(
        self,
        eval_data: Any,
        num_batch: int | None = None,
        merge_batches: bool = True,
        reset: bool = True,
        always_output_list: bool = False,
        sparse_row_id_fn: Any = None,
    ) -> Any:
        """Copies of the outputs in prediction mode, without the rows that pad a last batch.

        Parameters
        ----------
        eval_data
            A DataIter; or one NDArray or NumPy array, which runs as one batch and gives the first output.
        merge_batches
            Whether to join the batches along axis 0. Otherwise there is a list of outputs per batch.
        always_output_list
            Whether to return the list of all outputs even where one array would be returned.
        {reading}

        Examples
        --------
        >>> module = mx.mod.Module(2 * mx.sym.var("data"), label_names=None)
        >>> module.bind([("data", (2, 1))], for_training=False)
        >>> module.init_params()
        >>> module.predict(mx.io.NDArrayIter(mx.nd.array([[1], [2], [3]]), batch_size=2)).asnumpy().tolist()
        [[2.0], [4.0], [6.0]]
        """
        if isinstance(eval_data, NDArray | np.ndarray):
            self.forward(DataBatch([ndarray.array(eval_data, dtype=eval_data.dtype)]), is_train=False)
            outputs = [output.copy() for output in self.get_outputs()]
            return outputs if always_output_list else outputs[0]
        if not hasattr(eval_data, "provide_data"):
            raise ValueError(f"predict takes a DataIter, an NDArray or a NumPy array, got {type(eval_data).__name__}.")
        steps = self.iter_predict(eval_data, num_batch, reset, sparse_row_id_fn)
        batches = [[output.copy() for output in outputs] for outputs, _, _ in steps]
        if not merge_batches:
            return batches
        joined = [ndarray.concat(*parts, dim=0) for parts in zip(*batches, strict=True)]
        return joined[0] if len(joined) == 1 and not always_output_list else joined

    def fit(
        self,
        train_data: Any,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        eval_end_callback: Any = None,
        eval_batch_end_callback: Any = None,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_rebind: bool = False,
        force_init: bool = False,
        begin_epoch: int = 0,
        num_epoch: int | None = None,
        validation_metric: Any = None,
        monitor: Any = None,
        sparse_row_id_fn: Any = None,
    ) -> None:
        """Bind the module, initialize what is not yet initialized, and train it.

        Parameters
        ----------
        train_data
            A DataIter, which is reset after each epoch.
        eval_data
            A DataIter to score after each epoch, or None.
        eval_metric, validation_metric
            Metrics, or their names, for the two iterators. The second defaults to the first.
        epoch_end_callback
            Called with the epoch, the symbol and the two dicts of parameters. Any callback may be a list.
        batch_end_callback, eval_batch_end_callback, eval_end_callback
            Called with a ``BatchEndParam`` after a training batch, a validation batch and the whole validation.
        kvstore, optimizer, optimizer_params
            As in ``init_optimizer``.
        initializer, arg_params, aux_params, allow_missing, force_init
            As in ``init_params``.
        force_rebind
            Whether to bind anew a module that is bound.
        begin_epoch, num_epoch
            The epochs are ``range(begin_epoch, num_epoch)``. ``num_epoch`` is required.
        monitor
            A ``Monitor`` to install, and to log after each batch.
        sparse_row_id_fn
            A function from a batch to the rows that it needs of row_sparse parameters. See ``Module.prepare``.

        Examples
        --------
        >>> line = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True, name="fc")
        >>> module = mx.mod.Module(mx.sym.LinearRegressionOutput(line, name="y"), label_names=["y_label"])
        >>> data = mx.io.NDArrayIter(mx.nd.array([[1], [-1]]), mx.nd.array([[3], [-3]]), 2, label_name="y_label")
        >>> module.fit(data, eval_metric="mse", optimizer_params={"learning_rate": 0.5}, num_epoch=20)
        >>> round(float(module.get_params()[0]["fc_weight"].asscalar()), 3)
        3.0
        """
        if num_epoch is None:
            raise AssertionError("fit needs num_epoch.")
        self.bind(train_data.provide_data, train_data.provide_label, for_training=True, force_rebind=force_rebind)
        if monitor is not None:
            self.install_monitor(monitor)
        self.init_params(initializer, arg_params, aux_params, allow_missing=allow_missing, force_init=force_init)
        self.init_optimizer(kvstore=kvstore, optimizer=optimizer, optimizer_params=optimizer_params)
        eval_metric = metric.create(eval_metric)
        for epoch in range(begin_epoch, num_epoch):
            self._begin_epoch(epoch, train_data)
            started, batches = time.time(), iter(train_data)
            eval_metric.reset()
            nbatch, upcoming, results = 0, next(batches, None), []
            if upcoming is None:
                raise ValueError("train_data gave no batch. If it has been read before, call its reset() first.")
            while (data_batch := upcoming) is not None:
                self.prepare(data_batch, sparse_row_id_fn=sparse_row_id_fn)
                self._train_on(data_batch, eval_metric, monitor)
                if (upcoming := next(batches, None)) is None:  # read now, since a callback may reset the metric
                    results = eval_metric.get_global_name_value()
                notify(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
                nbatch += 1
            for name, value in results:
                self.logger.info("Epoch[%d] Train-%s=%f", epoch, name, value)
            self.logger.info("Epoch[%d] Time cost=%.3f", epoch, time.time() - started)

            arg_params, aux_params = self.get_params()
            self.set_params(arg_params, aux_params)  # every context goes on from the mean of the running statistics
            notify(epoch_end_callback, epoch, self.symbol, arg_params, aux_params)
            if eval_data is not None:
                measure = eval_metric if validation_metric is None else validation_metric
                callbacks = {"batch_end_callback": eval_batch_end_callback, "score_end_callback": eval_end_callback}
                for name, value in self.score(eval_data, measure, epoch=epoch, **callbacks):
                    self.logger.info("Epoch[%d] Validation-%s=%f", epoch, name, value)
            train_data.reset()

    # What has a default

    def _begin_epoch(self, epoch: int, train_data: Any) -> None:
        """What ``fit`` does before an epoch's first batch."""

    @property
    def symbol(self) -> Any:
        """The graph, or None for a module without one."""
        return self._symbol

    def set_params(
        self,
        arg_params: Params | None,
        aux_params: Params | None,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        """Copy values into the parameters of a bound module.

        Parameters
        ----------
        arg_params, aux_params
            Dicts of NDArrays by name, for the weights and the auxiliary states.
        allow_missing
            Whether parameters may be left out, to stay as they are.
        force_init
            If False, a module that has its parameters keeps them.
        allow_extra
            As in ``init_params``.
        """
        options = {"allow_missing": allow_missing, "force_init": force_init, "allow_extra": allow_extra}
        self.init_params(initializer=None, arg_params=arg_params, aux_params=aux_params, **options)

    def save_params(self, fname: FilePath) -> None:
        """Write the parameters to the file ``fname``, under the names ``arg:NAME`` and ``aux:NAME``."""
        write_params(fname, *self.get_params())

    def load_params(self, fname: FilePath) -> None:
        """Set all parameters of a bound module from ``fname``, a file of ``save_params``."""
        self.set_params(*read_params(fname))

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """The inputs that are named as states, such as those a recurrent network carries between batches.

        Each is joined over the contexts if ``merge_multi_context``, and is otherwise a list of its parts.
        """
        self._require()
        return []

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        """Fill the states from ``states``, in either form of ``get_states``, or with the number ``value``."""
        self._require()
        if states or value:
            raise AssertionError(f"A {type(self).__name__} has no states.")

    def prepare(self, data_batch: Any, sparse_row_id_fn: Any = None) -> None:
        """Get ready for ``data_batch``. Only ``Module`` and ``BucketingModule`` call ``sparse_row_id_fn``."""
        if sparse_row_id_fn is not None:
            warn(f"{type(self).__name__} does not call sparse_row_id_fn, so every context has all rows.")

    # What a subclass defines

    def _undefined(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} does not define {name}.")

    @property
    def data_names(self) -> Any:
        """The names of the inputs that a batch's ``data`` fills."""
        raise self._undefined("data_names")

    @property
    def output_names(self) -> Any:
        """The outputs' names, in the order of ``get_outputs``."""
        raise self._undefined("output_names")

    @property
    def data_shapes(self) -> Any:
        """The name and bound shape of each data input."""
        raise self._undefined("data_shapes")

    @property
    def label_shapes(self) -> Any:
        """The name and bound shape of each label, or None if it is bound without labels."""
        raise self._undefined("label_shapes")

    @property
    def output_shapes(self) -> Any:
        """The name and shape of each output, for a whole batch."""
        raise self._undefined("output_shapes")

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: Any = None,
        grad_req: Any = "write",
    ) -> None:
        """Allocate the arrays for inputs of the given shapes.

        Parameters
        ----------
        data_shapes, label_shapes
            Lists of ``DataDesc`` objects or of ``(name, shape)`` pairs, such as an iterator's ``provide_data`` and
            ``provide_label``. Prediction needs no labels.
        for_training
            Whether to allocate gradients.
        inputs_need_grad
            Whether the data gets gradients too, for ``get_input_grads``.
        force_rebind
            Whether to bind anew a module that is bound. Otherwise that only logs a warning.
        shared_module
            A bound and initialized Module, whose parameter arrays this one will use.
        grad_req
            'write', 'add' or 'null': one for all parameters, a list per argument, or a dict of exceptions to 'write'.
        """
        raise self._undefined("bind")

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        """Give the parameters of a bound module their first values.

        Parameters
        ----------
        initializer
            Fills those for which no value is given.
        arg_params, aux_params
            Dicts of NDArrays by name, for the weights and the auxiliary states, or None.
        allow_missing
            Whether a given dict may lack parameters.
        force_init
            Whether to overwrite parameters that are already initialized.
        allow_extra
            Whether to skip unknown names. They are an error only with ``allow_missing`` and no initializer.
        """
        raise self._undefined("init_params")

    def get_params(self) -> tuple[Params, Params]:
        """The arguments and the auxiliary states by name, on the CPU."""
        raise self._undefined("get_params")

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        """Choose the optimizer. One given by name divides gradients by the batch size, unless told otherwise.

        Parameters
        ----------
        kvstore
            A store, or its name, that sums the gradients over contexts and workers; or None.
        optimizer
            An Optimizer, or its name.
        optimizer_params
            The keywords for an optimizer given by name, as a dict or pairs.
        force_init
            Whether to replace an optimizer that is already set.
        """
        raise self._undefined("init_optimizer")

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Compute the outputs for the DataBatch ``data_batch``. ``is_train=None`` means as it was bound."""
        raise self._undefined("forward")

    def backward(self, out_grads: Any = None) -> None:
        """Compute the gradients. Outputs that are losses need no ``out_grads``."""
        raise self._undefined("backward")

    def update(self) -> None:
        """Apply the optimizer to the gradients of the last backward pass."""
        raise self._undefined("update")

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """The last outputs, each joined over the contexts if ``merge_multi_context``, or a list of parts."""
        raise self._undefined("get_outputs")

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """The gradients of the data, in the forms of ``get_outputs``.

        ``merge_multi_context`` chooses the form. The module must be bound with ``inputs_need_grad``.
        """
        raise self._undefined("get_input_grads")

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Add the last outputs to a metric.

        Parameters
        ----------
        eval_metric
            The EvalMetric.
        labels, pre_sliced
            A list of label arrays or, if ``pre_sliced``, such a list per context.
        """
        raise self._undefined("update_metric")

    def install_monitor(self, mon: Any) -> None:
        """Have the Monitor ``mon`` watch the executors of a bound module."""
        raise self._undefined("install_monitor")
