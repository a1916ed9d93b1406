"""A chain of modules."""

from __future__ import annotations

import copy
import logging
from typing import Any, Self

from mxnet.model.checkpoints import Params
from mxnet.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIMIZER_PARAMS, BaseModule


class SequentialModule(BaseModule):
    """Modules in a row, each taking the outputs of the one before as its data.

    ``add`` appends them, and ``logger`` receives the progress reports.
    """

    META_TAKE_LABELS = "take_labels"
    META_AUTO_WIRING = "auto_wiring"

    def __init__(self, logger: Any = logging) -> None:
        super().__init__(logger)
        self._modules: list[BaseModule] = []
        self._metas: list[dict[str, bool]] = []

    def add(self, module: BaseModule, **kwargs: bool) -> Self:
        """Append ``module``, and return this chain, which must then be bound anew.

        With ``take_labels=True`` it gets the labels. ``auto_wiring=True`` connects its data by position, not by
        name.
        """
        if unknown := kwargs.keys() - {self.META_TAKE_LABELS, self.META_AUTO_WIRING}:
            raise AssertionError(f"add takes take_labels and auto_wiring, got {', '.join(sorted(unknown))}.")
        self._modules.append(module)
        self._metas.append(kwargs)
        self.binded = self.params_initialized = self.optimizer_initialized = False
        return self

    def _labelled(self) -> list[BaseModule]:
        return [each for each, meta in zip(self._modules, self._metas, strict=True) if meta.get(self.META_TAKE_LABELS)]

    @property
    def data_names(self) -> Any:
        return self._modules[0].data_names if self._modules else []

    @property
    def output_names(self) -> Any:
        return self._modules[-1].output_names if self._modules else []

    @property
    def data_shapes(self) -> Any:
        return self._modules[0].data_shapes

    @property
    def label_shapes(self) -> Any:
        return next((module.label_shapes for module in self._labelled()), None)

    @property
    def output_shapes(self) -> Any:
        return self._modules[-1].output_shapes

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
        if shared_module is not None or not self._modules:
            raise AssertionError("A SequentialModule needs a module from add(), and takes no shared_module.")
        if not self._begin_bind(for_training, inputs_need_grad, force_rebind):
            return
        for place, (module, meta) in enumerate(zip(self._modules, self._metas, strict=True)):
            if meta.get(self.META_AUTO_WIRING):
                if len(module.data_names) != len(data_shapes):
                    raise AssertionError(f"Module {place} takes {module.data_names}, but is given {data_shapes}.")
                data_shapes = [(name, each[1]) for name, each in zip(module.data_names, data_shapes, strict=True)]
            module.bind(
                data_shapes,
                label_shapes if meta.get(self.META_TAKE_LABELS) else None,
                for_training=for_training,
                inputs_need_grad=for_training if place else inputs_need_grad,
                force_rebind=force_rebind,
                grad_req=grad_req,
            )
            data_shapes = module.output_shapes
        self.binded = True

    def get_params(self) -> tuple[Params, Params]:
        self._require()
        joined: tuple[Params, Params] = {}, {}
        for module in self._modules:
            for everything, own in zip(joined, module.get_params(), strict=True):
                if repeated := everything.keys() & own.keys():
                    raise AssertionError(f"Two modules have parameters named {sorted(repeated)}. Rename their layers.")
                everything.update(own)
        return joined

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        if self.params_initialized and not force_init:
            return
        self._require("binded")
        for module in self._modules:  # to each, the others' parameters are extra
            module.init_params(initializer, arg_params, aux_params, allow_missing, force_init, allow_extra=True)
        self.params_initialized = True
        args, aux = self.get_params()
        extra = {*(arg_params or ()), *(aux_params or ())} - {*args, *aux}
        if extra and allow_missing and initializer is None and not allow_extra:
            raise ValueError(f"No module has the parameters {sorted(extra)}. Pass allow_extra=True to skip them.")

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        if self._wants_optimizer(force_init):
            for module in self._modules:
                module.init_optimizer(kvstore, optimizer, optimizer_params, force_init)
            self.optimizer_initialized = True

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self._require()
        self._modules[0].forward(data_batch, is_train)
        for earlier, module in zip(self._modules, self._modules[1:], strict=False):
            data_batch = copy.copy(data_batch)
            data_batch.data = earlier.get_outputs()
            data_batch.provide_data = [
                (each[0], array.shape) for each, array in zip(module.data_shapes, data_batch.data, strict=True)
            ]
            module.forward(data_batch, is_train)

    def backward(self, out_grads: Any = None) -> None:
        self._require()
        for module in reversed(self._modules[1:]):
            module.backward(out_grads)
            out_grads = module.get_input_grads()
        self._modules[0].backward(out_grads)

    def update(self) -> None:
        self._require("optimizer_initialized")
        for module in self._modules:
            module.update()

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._modules[-1].get_outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return self._modules[0].get_input_grads(merge_multi_context)

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        for module in self._labelled():
            module.update_metric(eval_metric, labels, pre_sliced)

    def install_monitor(self, mon: Any) -> None:
        for module in self._modules:
            module.install_monitor(mon)
