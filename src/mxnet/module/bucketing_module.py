"""Modules for inputs of several lengths, on one set of parameters."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mxnet import ndarray
from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet.model.checkpoints import Params, epoch_file, load_params
from mxnet.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIMIZER_PARAMS, BaseModule
from mxnet.module.module import CPU, MODULE_OPTIONS_DOC, Module
from mxnet.name import NameManager
from mxnet.symbol import Symbol
from mxnet.symbol import load as load_symbol

SymbolMaker = Callable[[Any], tuple[Symbol, Any, Any]]


@fill_doc(module_options=MODULE_OPTIONS_DOC)
class BucketingModule(BaseModule):
    """Runs each batch on the graph for its ``bucket_key``. All graphs share their parameters.

    Parameters
    ----------
    sym_gen
        ``sym_gen(key)`` returns a graph, its data names and its label names.
    default_bucket_key
        The key of a graph that has every parameter, usually the greatest length. It is required.
    {module_options}
    """

    def __init__(
        self,
        sym_gen: SymbolMaker,
        default_bucket_key: Any = None,
        logger: Any = logging,
        context: Any = CPU,
        work_load_list: Sequence[float] | None = None,
        fixed_param_names: Sequence[str] | None = None,
        state_names: Sequence[str] | None = None,
        group2ctxs: Any = None,
        compression_params: Any = None,
    ) -> None:
        super().__init__(logger)
        if default_bucket_key is None:
            raise AssertionError("BucketingModule needs default_bucket_key, usually the greatest length.")
        self._sym_gen, self._default_bucket_key, self._context = sym_gen, default_bucket_key, context
        self._fixed_param_names = list(fixed_param_names or ())
        self._options = {
            "logger": logger,
            "context": context,
            "work_load_list": work_load_list,
            "state_names": state_names,
            "group2ctxs": group2ctxs,
            "compression_params": compression_params,
        }
        self._stored_graphs: Mapping[Any, Symbol] = {}
        self._monitor: Any = None
        self._grad_req: Any = "write"
        self._start(self._new_module(default_bucket_key))

    def _start(self, default: Module) -> None:
        self._default = self._curr_module = default
        self._curr_bucket_key = self._default_bucket_key
        self._buckets = {self._default_bucket_key: default}

    def _new_module(self, key: Any) -> Module:
        with NameManager():  # so that automatic names agree between buckets
            symbol, data_names, label_names = self._sym_gen(key)
        symbol, fixed = self._stored_graphs.get(key, symbol), self._fixed_param_names
        if key != self._default_bucket_key:
            fixed = [name for name in symbol.list_arguments() if name in fixed]
        return Module(symbol, data_names, label_names, fixed_param_names=fixed, **self._options)

    @property
    def symbol(self) -> Symbol:
        """The current bucket's graph."""
        return self._curr_module.symbol

    @property
    def data_names(self) -> Any:
        return self._curr_module.data_names

    @property
    def output_names(self) -> Any:
        return self._curr_module.output_names

    @property
    def data_shapes(self) -> Any:
        return self._curr_module.data_shapes

    @property
    def label_shapes(self) -> Any:
        return self._curr_module.label_shapes

    @property
    def output_shapes(self) -> Any:
        return self._curr_module.output_shapes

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
        """Bind the default bucket. The others are bound when their first batch comes."""
        if shared_module is not None:
            raise AssertionError("A BucketingModule takes no shared_module.")
        if self._begin_bind(for_training, inputs_need_grad, force_rebind):
            self._default.bind(data_shapes, label_shapes, for_training, inputs_need_grad, True, None, grad_req)
            self._start(self._default)
            self._grad_req, self.binded = grad_req, True

    def _bucket(self, key: Any, data_shapes: Any, label_shapes: Any) -> Module:
        self._require("binded")
        if key not in self._buckets:
            module, modes = self._new_module(key), (self.for_training, self.inputs_need_grad)
            module.bind(data_shapes, label_shapes, *modes, shared_module=self._default, grad_req=self._grad_req)
            if self._monitor is not None:
                module.install_monitor(self._monitor)
            self._buckets[key] = module
        return self._buckets[key]

    def switch_bucket(self, bucket_key: Any, data_shapes: Any, label_shapes: Any = None) -> None:
        """Make a bucket the current one, binding it if it is new.

        Parameters
        ----------
        bucket_key
            What ``sym_gen`` is called with.
        data_shapes, label_shapes
            As in ``bind``. Only a new bucket uses them.
        """
        module = self._bucket(bucket_key, data_shapes, label_shapes)
        if module is not self._curr_module:  # or every bucket would hold its last activations
            for executor in self._curr_module._exec_group.execs:
                executor._release()
        self._curr_module, self._curr_bucket_key = module, bucket_key

    def prepare(self, data_batch: Any, sparse_row_id_fn: Any = None) -> None:
        """Bind the bucket of ``data_batch``, without switching to it. ``sparse_row_id_fn`` is as in ``Module``."""
        module = self._bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)
        module.prepare(data_batch, sparse_row_id_fn)

    def get_params(self) -> tuple[Params, Params]:
        return self._default.get_params()

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        if force_init or not self.params_initialized:
            self._default.init_params(initializer, arg_params, aux_params, allow_missing, True, allow_extra)
            self.params_initialized = True

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        if self._wants_optimizer(force_init):
            self._default.init_optimizer(kvstore, optimizer, optimizer_params, force_init)
            for module in self._buckets.values():
                module.borrow_optimizer(self._default)
            self.optimizer_initialized = True

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self.switch_bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)
        self._curr_module.forward(data_batch, is_train)

    def backward(self, out_grads: Any = None) -> None:
        self._curr_module.backward(out_grads)

    def update(self) -> None:
        self._curr_module.update()

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._curr_module.get_outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return self._curr_module.get_input_grads(merge_multi_context)

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        return self._curr_module.get_states(merge_multi_context)

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        self._curr_module.set_states(states, value)

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        self._curr_module.update_metric(eval_metric, labels, pre_sliced)

    def install_monitor(self, mon: Any) -> None:
        self._monitor = mon
        for module in self._buckets.values():
            module.install_monitor(mon)

    def save_checkpoint(self, prefix: FilePath, epoch: int, remove_amp_cast: bool = False) -> None:
        """Write the epoch's ``.params``, each bucket's ``prefix-KEY-symbol.json``, and ``prefix.buckets``.

        Parameters
        ----------
        prefix, epoch
            The start of the paths, and the number in the name of the ``.params`` file.
        remove_amp_cast
            Whether to leave the casts of mixed precision out of the graphs.
        """
        if not all(hasattr(key, "__index__") for key in self._buckets):
            raise ValueError(f"A checkpoint needs integer bucket keys, got {list(self._buckets)}. Use save_params().")
        self.save_params(epoch_file(prefix, epoch))
        for key, module in self._buckets.items():
            module.symbol.save(f"{os.fspath(prefix)}-{key}-symbol.json", remove_amp_cast=remove_amp_cast)
        ndarray.save(f"{os.fspath(prefix)}.buckets", ndarray.array(list(self._buckets), dtype="int32"))

    @staticmethod
    def load(
        prefix: FilePath, epoch: int, sym_gen: Any = None, default_bucket_key: Any = None, **kwargs: Any
    ) -> BucketingModule:
        """A module from ``save_checkpoint``'s files, still to be bound. Keywords go to the constructor.

        Parameters
        ----------
        prefix, epoch
            As given to ``save_checkpoint``.
        sym_gen, default_bucket_key
            As in the constructor. Both are required.
        """
        keys = ndarray.load(f"{os.fspath(prefix)}.buckets")[0].asnumpy().tolist()
        graphs = {key: load_symbol(f"{os.fspath(prefix)}-{key}-symbol.json") for key in keys}
        return BucketingModule.load_dict(graphs, sym_gen, default_bucket_key, *load_params(prefix, epoch), **kwargs)

    @staticmethod
    def load_dict(
        sym_dict: Any = None,
        sym_gen: Any = None,
        default_bucket_key: Any = None,
        arg_params: Params | None = None,
        aux_params: Params | None = None,
        **kwargs: Any,
    ) -> BucketingModule:
        """A module from graphs by bucket key and parameters. ``sym_gen`` gives the input names, and other buckets.

        Parameters
        ----------
        sym_dict
            Symbols by bucket key, which take the place of those from ``sym_gen``.
        sym_gen, default_bucket_key, **kwargs
            As in the constructor.
        arg_params, aux_params
            Dicts of NDArrays by name, which are copied.
        """
        if sym_dict is None or sym_gen is None or arg_params is None:
            raise AssertionError("Loading a BucketingModule needs the graphs, sym_gen and the parameters.")
        module = BucketingModule(sym_gen, default_bucket_key, **kwargs)
        module._stored_graphs = dict(sym_dict)
        default = module._new_module(default_bucket_key)
        default._arg_params = {name: array.copy() for name, array in arg_params.items()}
        default._aux_params = {name: array.copy() for name, array in (aux_params or {}).items()}
        default.params_initialized = module.params_initialized = True
        module._start(default)
        return module
