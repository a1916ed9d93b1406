"""A Module whose gradients are corrected by those of an earlier snapshot."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from mxnet.module.module import CPU, Module
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol


def _gradients(module: Module) -> Iterator[tuple[int, str, NDArray]]:
    """Each trained parameter's gradient on each context, with that context's position."""
    group = module._exec_group
    for name, copies in zip(group.param_names, group.grad_arrays, strict=True):
        yield from ((place, name, gradient) for place, gradient in enumerate(copies) if gradient is not None)


class SVRGModule(Module):
    """Updates by the batch's gradient, less that of a snapshot on the same batch, plus the snapshot's on all data.

    This is stochastic variance-reduced gradient descent (Johnson and Zhang, 2013). In a loop of your own, call
    ``update_full_grads`` before the first ``update``.

    Parameters
    ----------
    symbol
        The graph to train.
    data_names, label_names
        The names of the variables that batches feed.
    logger, context, work_load_list, fixed_param_names, state_names, group2ctxs, compression_params
        As in ``Module``. They hold for the snapshot too.
    update_freq
        The number of epochs between the snapshots that ``fit`` takes. Required.
    """

    def __init__(
        self,
        symbol: Symbol,
        data_names: Sequence[str] | None = ("data",),
        label_names: Sequence[str] | None = ("softmax_label",),
        logger: Any = logging,
        context: Any = CPU,
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Sequence[str] | None = None,
        state_names: Sequence[str] | None = None,
        group2ctxs: Any = None,
        compression_params: Any = None,
        update_freq: int | None = None,
    ) -> None:
        if not isinstance(update_freq, int):
            raise TypeError(f"SVRGModule needs update_freq, a number of epochs, got {update_freq!r}.")
        if update_freq < 1:
            raise ValueError(f"update_freq must be 1 or more, got {update_freq}.")
        shared = symbol, data_names, label_names, logger, context, work_load_list, fixed_param_names, state_names
        super().__init__(*shared, group2ctxs, compression_params)
        self.update_freq, self._mod_aux = update_freq, Module(*shared, group2ctxs, compression_params)
        self._param_dict: list[dict[str, NDArray]] = []  # the snapshot's mean gradients, per context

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
        is_new = force_rebind or not self.binded
        super().bind(data_shapes, label_shapes, for_training, inputs_need_grad, force_rebind, shared_module, grad_req)
        if is_new and for_training:
            self._mod_aux.bind(data_shapes, label_shapes, force_rebind=True, grad_req=grad_req)

    def reshape(self, data_shapes: Any, label_shapes: Any = None) -> None:
        super().reshape(data_shapes, label_shapes)
        if self._mod_aux.binded:
            self._mod_aux.reshape(data_shapes, label_shapes)

    def update_full_grads(self, train_data: Any) -> None:
        """Take the parameters as the snapshot, and average its gradients over all batches of ``train_data``."""
        self._mod_aux.set_params(*self.get_params())
        totals: list[dict[str, NDArray]] = [{} for _ in self._context]
        batches = 0.0
        train_data.reset()
        for batch in train_data:
            self._mod_aux.forward_backward(batch)
            batches += 1 - (batch.pad or 0) / train_data.batch_size
            for place, name, gradient in _gradients(self._mod_aux):
                totals[place][name] = gradient + totals[place].get(name, 0)
        if not batches:
            raise ValueError("update_full_grads() needs data, but train_data gave no batch.")
        self._param_dict = [{name: total / batches for name, total in each.items()} for each in totals]

    def _begin_epoch(self, epoch: int, train_data: Any) -> None:
        if epoch % self.update_freq == 0 or not self._param_dict:
            self.update_full_grads(train_data)
            train_data.reset()

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        super().forward(data_batch, is_train)
        if self._param_dict and (self.for_training if is_train is None else is_train):
            self._mod_aux.forward(data_batch, is_train=True)

    def backward(self, out_grads: Any = None) -> None:
        super().backward(out_grads)
        if self._param_dict:
            self._mod_aux.backward(out_grads)

    def update(self) -> None:
        if not self._param_dict:
            raise AssertionError("SVRGModule has no snapshot yet. Call update_full_grads(train_data) first.")
        for (place, name, gradient), (_, _, earlier) in zip(_gradients(self), _gradients(self._mod_aux), strict=True):
            gradient[:] = gradient - earlier + self._param_dict[place][name]
        super().update()
