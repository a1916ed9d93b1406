"""Modules that are written in Python, without a graph."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from typing import Any

from mxnet import ndarray
from mxnet.model.checkpoints import Params
from mxnet.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIMIZER_PARAMS, BaseModule
from mxnet.ndarray import NDArray


class PythonModule(BaseModule):
    """A base for modules without parameters. Define ``_compute_output_shapes``, the two passes and their getters.

    Parameters
    ----------
    data_names, label_names, output_names
        Lists of the names of its inputs and outputs. ``label_names`` may be None.
    logger
        Receives the progress reports.
    """

    def __init__(self, data_names: Any, label_names: Any, output_names: Any, logger: Any = logging) -> None:
        super().__init__(logger)
        self._data_names, self._label_names = list(data_names), label_names and list(label_names)
        self._output_names = output_names
        self._data_shapes: Any = None
        self._label_shapes: Any = None
        self._output_shapes: Any = None

    @property
    def data_names(self) -> Any:
        return self._data_names

    @property
    def output_names(self) -> Any:
        return self._output_names

    @property
    def data_shapes(self) -> Any:
        return self._data_shapes

    @property
    def label_shapes(self) -> Any:
        return self._label_shapes

    @property
    def output_shapes(self) -> Any:
        return self._output_shapes

    def _compute_output_shapes(self) -> Any:
        """Pairs of name and shape, from ``data_shapes`` and ``label_shapes``."""
        raise self._undefined("_compute_output_shapes")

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
        if grad_req != "write":
            raise AssertionError(f"A PythonModule only takes grad_req='write', got {grad_req!r}.")
        for names, shapes in (self._data_names, data_shapes), (self._label_names, label_shapes):
            if shapes is not None and [each[0] for each in shapes] != (names or []):
                raise AssertionError(f"Expected the shapes of {names}, got {shapes}.")
        if self._begin_bind(for_training, inputs_need_grad, force_rebind):
            self._data_shapes, self._label_shapes = data_shapes, label_shapes
            self._output_shapes, self.binded = self._compute_output_shapes(), True

    def get_params(self) -> tuple[Params, Params]:
        return {}, {}

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        self.params_initialized = True

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        self.optimizer_initialized = True

    def update(self) -> None:
        """Without parameters there is nothing to update."""

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        if pre_sliced:
            raise RuntimeError("A PythonModule runs on one context, so it takes no pre-sliced labels.")
        if self._label_shapes is not None:
            eval_metric.update(labels, self.get_outputs())


class PythonLossModule(PythonModule):
    """A loss layer that passes its scores on, and takes their gradient from ``grad_func(scores, labels)``.

    Parameters
    ----------
    name
        The output is named ``NAME_output``.
    data_names, label_names
        One name each, for the scores and the labels.
    logger
        Receives the progress reports.
    grad_func
        Returns an NDArray or a NumPy array in the shape of the scores.
    """

    def __init__(
        self,
        name: str = "pyloss",
        data_names: Sequence[str] = ("data",),
        label_names: Sequence[str] = ("softmax_label",),
        logger: Any = logging,
        grad_func: Callable[[NDArray, NDArray], Any] | None = None,
    ) -> None:
        if len(data_names) != 1 or len(label_names) != 1:
            raise AssertionError(f"A loss takes one input and one label, got {data_names} and {label_names}.")
        super().__init__(data_names, label_names, [f"{name}_output"], logger)
        self._name, self._grad_func = name, grad_func
        self._scores: Any = None
        self._labels: Any = None
        self._scores_grad: Any = None

    def _compute_output_shapes(self) -> Any:
        return [(self._output_names[0], self._data_shapes[0][1])]

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self._scores = data_batch.data[0]
        if self.for_training if is_train is None else is_train:
            self._labels = data_batch.label[0]

    def backward(self, out_grads: Any = None) -> None:
        if out_grads is not None or not self.for_training:
            raise AssertionError("A loss takes no out_grads, and must be bound for training.")
        self._backward_impl()

    def _backward_impl(self) -> None:
        """Set ``_scores_grad``. A subclass may define this in place of ``grad_func``."""
        if self._grad_func is None:
            raise self._undefined("grad_func or _backward_impl")
        gradient = self._grad_func(self._scores, self._labels)
        self._scores_grad = gradient if isinstance(gradient, NDArray) else ndarray.array(gradient)

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return [self._scores if merge_multi_context else [self._scores]]

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return [self._scores_grad if merge_multi_context else [self._scores_grad]]
