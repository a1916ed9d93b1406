"""The module of one Symbol."""

from __future__ import annotations

import dataclasses
import logging
from collections.abc import Sequence
from typing import Any

from mxnet import autograd
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath
from mxnet._frontend import paths as _paths
from mxnet.base import _as_list
from mxnet.context import cpu
from mxnet.initializer import InitDesc
from mxnet.io import DataDesc
from mxnet.model.checkpoints import Params, epoch_file, load_checkpoint, save_checkpoint
from mxnet.module.base_module import (
    DEFAULT_INITIALIZER,
    DEFAULT_OPTIMIZER_PARAMS,
    BaseModule,
    _check_input_names,
    _parse_data_desc,
)
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.module.optimization import Optimization
from mxnet.module.row_sparse import StoredTables
from mxnet.module.slicing import batch_axis
from mxnet.symbol import Symbol

MODULE_OPTIONS_DOC = """
logger
    Receives the progress reports.
context
    A Context, or a list of them that divide each batch.
work_load_list
    Each context's relative share of a batch. None means equal shares.
fixed_param_names
    The parameters that are not trained.
state_names
    Arguments that ``set_states`` fills, and that are neither data nor parameters.
group2ctxs
    A dict from ``ctx_group`` attributes to contexts, or a list with such a dict per context.
compression_params
    What the kvstore's ``set_gradient_compression`` gets, or None.
"""


CPU = cpu()


@dataclasses.dataclass
class _HostCopy:
    """The parameters on the CPU. Modules that share parameters share this too."""

    args: Any = dataclasses.field(default_factory=dict)
    aux: Any = dataclasses.field(default_factory=dict)
    is_behind: bool = True  # whether the executors hold newer values
    tables: StoredTables | None = None  # the row_sparse parameters that a store holds newer still


def _alias(owner: str, field: str) -> Any:
    """One of MXNet's private attributes, which programs read and set."""
    return property(
        lambda self: getattr(getattr(self, owner), field, None),
        lambda self, value: setattr(getattr(self, owner), field, value),
    )


def _host_dict(field: str) -> Any:
    """``_arg_params`` or ``_aux_params``. Programs edit them, so they are brought up to date first."""

    def read(self: Module) -> Any:
        if self.binded and self._host.is_behind:
            self._sync_params_from_devices()
        return getattr(self._host, field)

    def write(self: Module, value: Any) -> None:
        read(self)
        setattr(self._host, field, value)

    return property(read, write)


def _as_given(descriptions: Sequence[DataDesc], batches: Sequence[Any], field: str) -> list[DataDesc]:
    """The descriptions with the shapes of a batch, which may come in a part per context."""
    columns = list(zip(*(getattr(batch, field, None) or () for batch in batches), strict=True))
    given = []
    for each, column in zip(descriptions, columns, strict=False):
        parts = [array for part in column for array in _as_list(part)]
        sizes = enumerate(zip(*(part.shape for part in parts), strict=True))
        shape = tuple(sum(size) if axis == batch_axis(each) else size[0] for axis, size in sizes)
        given.append(DataDesc(each.name, shape, each.dtype, each.layout))
    return given


@fill_doc(module_options=MODULE_OPTIONS_DOC)
class Module(BaseModule):
    """Trains and runs a Symbol on one context or several, which divide each batch by ``work_load_list``.

    The graph's arguments are its data, its labels, its states, and the parameters, of which ``fixed_param_names`` are
    not trained. A batch of another shape rebinds the module, and keeps the parameters.

    Parameters
    ----------
    symbol
        The graph.
    data_names, label_names
        The arguments that a batch's ``data`` and ``label`` fill. None means there are none.
    {module_options}

    Examples
    --------
    >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True)
    >>> module = mx.mod.Module(net, label_names=None)
    >>> module.bind([("data", (1, 3))])
    >>> module.init_params(mx.init.One())
    >>> module.forward(mx.io.DataBatch([mx.nd.array([[1, 2, 3]])]))
    >>> module.get_outputs()[0].asnumpy().tolist()
    [[6.0]]
    """

    _arg_params, _aux_params = _host_dict("args"), _host_dict("aux")
    _params_dirty = _alias("_host", "is_behind")
    _kvstore, _update_on_kvstore = _alias("_optimization", "store"), _alias("_optimization", "on_store")
    _updater, _optimizer = _alias("_optimization", "updater"), _alias("_updater", "optimizer")
    _tables = _alias("_host", "tables")
    _data_shapes, _label_shapes = _alias("_exec_group", "data_shapes"), _alias("_exec_group", "label_shapes")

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
    ) -> None:
        super().__init__(logger)
        self._symbol, self._context = symbol, list(_as_list(context))
        self._work_load_list = work_load_list or [1] * len(self._context)
        if len(self._work_load_list) != len(self._context):
            raise AssertionError(f"{len(self._context)} contexts need as many work loads, got {work_load_list}.")
        self._group2ctxs, self._compression_params = group2ctxs, compression_params
        self._data_names, self._label_names = list(data_names or ()), list(label_names or ())
        self._state_names, self._fixed_param_names = list(state_names or ()), list(fixed_param_names or ())
        for role in "data", "label", "state", "fixed_param":
            _check_input_names(symbol, getattr(self, f"_{role}_names"), role, throw=role != "label")
        inputs = {*self._data_names, *self._label_names, *self._state_names}
        self._param_names = [name for name in symbol.list_arguments() if name not in inputs]
        self._aux_names, self._output_names = symbol.list_auxiliary_states(), symbol.list_outputs()
        self._host = _HostCopy()
        self._exec_group: Any = None
        self._optimization: Any = None
        self._bound_labels: Sequence[DataDesc] = ()  # kept while a batch without labels has rebound the module
        self._preload_opt_states: FilePath | None = None
        self._grad_req: Any = None

    @staticmethod
    def load(prefix: FilePath, epoch: int, load_optimizer_states: bool = False, **kwargs: Any) -> Module:
        """A module from a checkpoint, still to be bound.

        Parameters
        ----------
        prefix, epoch
            As given to ``save_checkpoint``.
        load_optimizer_states
            Whether ``init_optimizer`` will read the epoch's ``.states`` file.
        **kwargs
            The constructor's, such as ``context`` and ``label_names``.
        """
        symbol, args, aux = load_checkpoint(prefix, epoch)
        module = Module(symbol, **kwargs)
        module._host, module.params_initialized = _HostCopy(args, aux, is_behind=False), True
        if load_optimizer_states:
            module._preload_opt_states = epoch_file(prefix, epoch, "states")
        return module

    def save_checkpoint(
        self, prefix: FilePath, epoch: int, save_optimizer_states: bool = False, remove_amp_cast: bool = True
    ) -> None:
        """Write ``prefix-symbol.json``, the epoch's ``.params`` and, if asked, its ``.states``.

        Parameters
        ----------
        prefix, epoch
            The start of the paths, and the number in them, as in ``prefix-0003.params``.
        save_optimizer_states
            Whether to write the ``.states`` file, for training to resume.
        remove_amp_cast
            Whether to leave the casts of mixed precision out of the graph.
        """
        self._require("optimizer_initialized" if save_optimizer_states else "params_initialized")
        save_checkpoint(prefix, epoch, self._symbol, *self.get_params(), remove_amp_cast)
        if save_optimizer_states:
            self.save_optimizer_states(epoch_file(prefix, epoch, "states"))
            logging.info('Saved optimizer state to "%s"', epoch_file(prefix, epoch, "states"))

    def _group(self, needs: str = "params_initialized") -> DataParallelExecutorGroup:
        self._require(needs)
        return self._exec_group

    @property
    def data_names(self) -> list[str]:
        return self._data_names

    @property
    def label_names(self) -> list[str]:
        """The names of the inputs that a batch's ``label`` fills."""
        return self._label_names

    @property
    def output_names(self) -> list[str]:
        return self._output_names

    @property
    def data_shapes(self) -> list[DataDesc]:
        return self._group("binded").data_shapes

    @property
    def label_shapes(self) -> list[DataDesc] | None:
        return self._group("binded").label_shapes

    @property
    def output_shapes(self) -> list[tuple[str, tuple[int, ...]]]:
        return self._group("binded").get_output_shapes()

    @property
    def _total_exec_bytes(self) -> int:
        return self._exec_group._total_exec_bytes if self.binded else 0

    # Binding

    def _reset_bind(self) -> None:
        if self.binded and self.params_initialized:
            self.get_params()
        self.binded, self._exec_group = False, None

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
        if not self._begin_bind(for_training, inputs_need_grad, force_rebind):
            return
        if shared_module is not None:
            self._check_sharing(shared_module)
        data, labels = _parse_data_desc(self._data_names, self._label_names, data_shapes, label_shapes)
        if for_training and not labels and (unfed := set(self._label_names) & set(self._symbol.list_arguments())):
            warn(f"The module is bound for training without label_shapes, so {', '.join(sorted(unfed))} stays 0.")
        self._reset_bind()
        self._exec_group = DataParallelExecutorGroup(
            self._symbol,
            self._context,
            self._work_load_list,
            data,
            labels,
            self._param_names,
            for_training,
            inputs_need_grad,
            shared_module and shared_module._exec_group,
            self.logger,
            self._fixed_param_names,
            grad_req,
            self._state_names,
            self._group2ctxs,
        )
        self._bound_labels, self._grad_req = labels or (), grad_req
        if shared_module is not None:
            self._host, self.params_initialized = shared_module._host, True
            if shared_module.optimizer_initialized:
                self._optimization, self.optimizer_initialized = shared_module._optimization, True
        elif self.params_initialized:
            self._exec_group.set_params(self._host.args, self._host.aux)
            lacking = {*self._param_names, *self._aux_names} - {*self._host.args, *self._host.aux}
            if lacking := {name for name in lacking if not name.endswith("label")}:
                warn(f"The loaded parameters lack {', '.join(sorted(lacking))}, which stay 0 until they are set.")
            self._host.is_behind = True
        self.binded = True

    def _check_sharing(self, other: Module) -> None:
        if not (isinstance(other, Module) and other.binded and other.params_initialized):
            raise AssertionError("shared_module must be a Module that is bound and has its parameters.")
        if len(other._context) < len(self._context):
            raise AssertionError(f"shared_module is on {other._context}, so it cannot serve {self._context}.")
        if own := [name for name in self._param_names if name not in other._param_names]:
            raise MXNetError(
                f"The shared module lacks the parameters {', '.join(own)}. Give layers the same names in both graphs; "
                "with buckets, the default one must have every parameter."
            )

    def reshape(self, data_shapes: Any, label_shapes: Any = None) -> None:
        """Bind for other ``data_shapes`` and ``label_shapes``, given as to ``bind``, keeping the parameters."""
        data, labels = _parse_data_desc(self._data_names, self._label_names, data_shapes, label_shapes)
        self._group("binded").reshape(data, labels)
        self._bound_labels = labels or self._bound_labels

    # Parameters

    def get_params(self) -> tuple[Params, Params]:
        if self.binded or not self.params_initialized:
            self._require()
            if self._host.is_behind:
                self._sync_params_from_devices()
        return self._host.args, self._host.aux

    def _sync_params_from_devices(self) -> None:
        self._exec_group.get_params(self._host.args, self._host.aux, self._tables and self._tables.whole())
        # A module with only some of the shared parameters leaves the others behind.
        self._host.is_behind = len(self._host.args) > len(self._param_names)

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
            warn("The parameters are already initialized, so they stay as they are. Pass force_init=True to redo it.")
            return
        group, attrs = self._group("binded"), self._symbol.attr_dict()

        def chosen(names: Sequence[str], arrays: Sequence[Any], given: Params | None) -> Params:
            may_lack = allow_missing or (given is None and initializer is not None)
            if not may_lack and (missing := [name for name in names if name not in (given or ())]):
                raise RuntimeError(f"No value was given for {', '.join(missing)}. Pass allow_missing=True to go on.")
            values = {name: given[name] for name in names if given and name in given}
            for name, copies in sorted(zip(names, arrays, strict=True), key=lambda pair: pair[0]):
                if name not in values and initializer is not None:
                    values[name] = copies[0]._dense().copyto(CPU)
                    initializer(InitDesc(name, attrs.get(name)), values[name])
            return values

        with autograd.pause():
            args = chosen(self._param_names, group.param_arrays, arg_params)
            aux = chosen(self._aux_names, group.aux_arrays, aux_params)
            if allow_missing and initializer is None:  # a misspelt name would otherwise leave no trace
                args, aux = arg_params or {}, aux_params or {}
            group.set_params(args, aux, allow_extra)
            if self._optimization is not None:
                self._optimization.follow(args)
        self.params_initialized = self._host.is_behind = True

    # The optimizer

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIMIZER_PARAMS,
        force_init: bool = False,
    ) -> None:
        if not self._wants_optimizer(force_init):
            return
        if self._tables is not None:  # the next optimizer may have no store to fetch rows from
            self._exec_group.set_params(self._tables.whole(), {}, allow_extra=True)
        self._optimization = Optimization(
            self._exec_group, self.get_params()[0], kvstore, optimizer, optimizer_params, self._compression_params
        )
        self._tables = self._optimization.tables
        self._host.is_behind = True  # a distributed store hands out the first worker's parameters
        if self._preload_opt_states is not None:
            self._optimization.load(self._preload_opt_states)
        self.optimizer_initialized, self._preload_opt_states = True, None

    def borrow_optimizer(self, shared_module: Module) -> None:
        """Update with the optimizer and states of ``shared_module``, whose parameters this one shares."""
        shared_module._require("optimizer_initialized")
        self._optimization, self.optimizer_initialized = shared_module._optimization, True

    def save_optimizer_states(self, fname: FilePath) -> None:
        """Save the optimizer's states and update counts in the file ``fname``, which MXNet 1.9.1 reads too."""
        self._require("optimizer_initialized")
        self._optimization.save(fname)

    def load_optimizer_states(self, fname: FilePath) -> None:
        """Go on from ``fname``, a file of ``save_optimizer_states`` written here or by MXNet 1.9.1."""
        self._require("optimizer_initialized")
        self._optimization.load(fname)

    # Computing

    def prepare(self, data_batch: Any, sparse_row_id_fn: Any = None) -> None:
        """Fetch from the kvstore the rows of row_sparse parameters that ``data_batch`` needs.

        ``sparse_row_id_fn`` takes the batch, and returns a dict from parameter names to NDArrays of row numbers. The
        contexts then hold only those rows. Without it, or if no kvstore makes the updates, they hold all rows.
        """
        if sparse_row_id_fn is None:
            return
        group = self._group("binded")
        if self._tables is None:
            warn("No kvstore makes the updates, so every context has all rows, and sparse_row_id_fn is not called.")
        else:
            self._tables.pull_rows(group.copies_by_name(), sparse_row_id_fn(data_batch))

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        group = self._group()
        if self._tables is not None and self._tables.names:
            self._tables.catch_up(group.copies_by_name())
        batches = data_batch if isinstance(data_batch, list) else [data_batch]
        data, labels = _as_given(group.data_shapes, batches, "data"), _as_given(self._bound_labels, batches, "label")
        is_complete = len(data) == len(group.data_shapes) and len(labels) in (0, len(self._bound_labels))
        if is_complete and (data != group.data_shapes or (labels and labels != group.label_shapes)):
            group.reshape(data, labels)
        group.forward(data_batch, is_train)
        if self._aux_names and (self.for_training if is_train is None else is_train):
            self._host.is_behind = True

    def backward(self, out_grads: Any = None) -> None:
        self._group().backward(out_grads)

    def update(self) -> None:
        group = self._group("optimizer_initialized")
        self._host.is_behind = True
        self._optimization.step(group)

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return self._group().get_outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return self._group().get_input_grads(merge_multi_context)

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        return self._group().get_states(merge_multi_context)

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        """Fill the states from ``states``, in either form of ``get_states``, or with the number ``value``."""
        self._group().set_states(states, value)

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        self._group("binded").update_metric(eval_metric, labels, pre_sliced)

    def install_monitor(self, mon: Any) -> None:
        self._group("binded").install_monitor(mon)


_paths.publish(__name__, Optimization)
