"""The data-parallel helpers that came before Module, on top of Module's executor group."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.context import Context
from mxnet.module import executor_group
from mxnet.module.slicing import split_batch
from mxnet.symbol import Symbol

_GROUP_DOC = """
arg_names, param_names
    The names of all the graph's arguments, and of those that are trained.
ctx
    A list of contexts.
train_data
    An iterator, whose ``provide_data`` and ``provide_label`` give the shapes.
"""


_split_input_slice = split_batch


def _check_arguments(symbol: Symbol) -> None:
    """Refuse a graph in which two inputs have one name."""
    names = symbol.list_inputs()
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(f"Several inputs are named {', '.join(repeated)}. Give each layer a name of its own.")


@fill_doc(group=_GROUP_DOC)
class DataParallelExecutorGroup(executor_group.DataParallelExecutorGroup):
    """One training executor per context, each for its slice of a batch.

    Parameters
    ----------
    sym
        The graph.
    {group}
    slices
        Each context's ``slice`` of the batch.
    shared_group
        A group whose parameter arrays this one uses.
    """

    def __init__(
        self,
        sym: Symbol,
        arg_names: Sequence[str],
        param_names: Sequence[str],
        ctx: Sequence[Context],
        slices: Sequence[slice],
        train_data: Any,
        shared_group: Any = None,
    ) -> None:
        _check_arguments(sym)
        sizes, params = [part.stop - part.start for part in slices], [name for name in arg_names if name in param_names]
        shapes = train_data.provide_data, train_data.provide_label
        super().__init__(sym, ctx, sizes, *shapes, params, True, False, shared_group)

    @property
    def train_execs(self) -> list[Any]:
        """The Executor of each context."""
        return self.execs

    def forward(self, is_train: bool = False) -> None:  # type: ignore[override]
        """Run on the batch of the last ``load_data_batch``, in training mode if ``is_train``."""
        for executor in self.execs:
            executor.forward(is_train)

    def update_metric(self, metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        super().update_metric(metric, labels, pre_sliced)


@fill_doc(group=_GROUP_DOC)
class DataParallelExecutorManager:
    """Executor groups that share their parameters: one, or with ``sym_gen`` one per bucket.

    Parameters
    ----------
    symbol
        The graph; with buckets, that of the default one.
    {group}
    aux_names
        The names of the auxiliary states.
    work_load_list
        Each context's relative share of a batch. None means equal shares.
    logger
        Where the start of training is logged; None means ``logging``.
    sym_gen
        A function from a bucket key to its Symbol.
    """

    param_arrays: Any
    grad_arrays: Any
    aux_arrays: Any

    def __init__(
        self,
        symbol: Symbol,
        ctx: Sequence[Context],
        train_data: Any,
        arg_names: Sequence[str],
        param_names: Sequence[str],
        aux_names: Sequence[str],
        work_load_list: Sequence[float] | None = None,
        logger: Any = None,
        sym_gen: Callable[[Any], Symbol] | None = None,
    ) -> None:
        (logger or logging).info("Start training with %s", ctx)
        self.symbol, self.ctx, self.sym_gen = symbol, ctx, sym_gen
        self.arg_names, self.param_names, self.aux_names = arg_names, param_names, aux_names
        self.slices = split_batch(train_data.batch_size, work_load_list or [1] * len(ctx))
        self.execgrp = DataParallelExecutorGroup(symbol, arg_names, param_names, ctx, self.slices, train_data)
        self.curr_execgrp = self.execgrp
        self.execgrp_bucket = {train_data.default_bucket_key: self.execgrp} if sym_gen else {}
        self.param_arrays, self.grad_arrays = self.execgrp.param_arrays, self.execgrp.grad_arrays
        self.aux_arrays = self.execgrp.aux_arrays

    def install_monitor(self, monitor: Any) -> None:
        """Have the Monitor ``monitor`` watch every executor. It cannot be used with buckets."""
        if self.sym_gen is not None:
            raise NotImplementedError("A monitor cannot follow buckets here. Use mx.mod.BucketingModule.")
        self.execgrp.install_monitor(monitor)

    def set_params(self, arg_params: Any, aux_params: Any) -> None:
        """Copy the dicts ``arg_params`` and ``aux_params`` to every context."""
        self.execgrp.set_params(arg_params, aux_params)

    def copy_to(self, arg_params: Any, aux_params: Any) -> None:
        """Write each parameter's mean over the contexts into the dicts ``arg_params`` and ``aux_params``."""
        self.execgrp.get_params(arg_params, aux_params)

    def load_data_batch(self, data_batch: Any) -> None:
        """Divide ``data_batch`` among the contexts, binding its bucket if that is new."""
        if self.sym_gen is not None:
            key = data_batch.bucket_key
            if key not in self.execgrp_bucket:
                self.execgrp_bucket[key] = DataParallelExecutorGroup(
                    self.sym_gen(key), self.arg_names, self.param_names, self.ctx, self.slices, data_batch, self.execgrp
                )
            self.curr_execgrp = self.execgrp_bucket[key]
        self.curr_execgrp.load_data_batch(data_batch)

    def forward(self, is_train: bool = False) -> None:
        """Run on the loaded batch, in training mode if ``is_train``."""
        self.curr_execgrp.forward(is_train)

    def backward(self) -> None:
        """Fill ``grad_arrays`` for the last forward pass."""
        self.curr_execgrp.backward()

    def update_metric(self, metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Add the last outputs to a metric.

        Parameters
        ----------
        metric, labels, pre_sliced
            The three arguments of ``Module.update_metric``.
        """
        self.curr_execgrp.update_metric(metric, labels, pre_sliced)
