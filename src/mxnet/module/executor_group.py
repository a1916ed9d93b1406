"""One executor per context, which together work on a batch."""

from __future__ import annotations

import logging
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

from mxnet import autograd
from mxnet._core.errors import MXNetError
from mxnet.base import _as_list
from mxnet.context import Context, cpu
from mxnet.executor import Executor
from mxnet.io import DataDesc
from mxnet.module.row_sparse import stored_like
from mxnet.module.slicing import batch_axis, described, merged, part_of, split_batch
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol


def _per_context(group2ctxs: Any, count: int) -> list[Any]:
    """A ``group2ctx`` per context, from a list of them or from one whose values may be lists."""
    if isinstance(group2ctxs, Mapping):
        choices = {group: _as_list(given) for group, given in group2ctxs.items()}
        if all(len(given) in (1, count) for given in choices.values()):
            return [{group: given[place % len(given)] for group, given in choices.items()} for place in range(count)]
    elif group2ctxs is None or len(group2ctxs) == count:
        return list(group2ctxs or [None] * count)
    raise AssertionError(f"group2ctxs must name one context per group, or one for each of {count}; got {group2ctxs}.")


class DataParallelExecutorGroup:
    """Binds ``symbol`` on each context, for a part of the batch in proportion to its ``workload``.

    ``param_arrays``, ``grad_arrays``, ``aux_arrays`` and ``state_arrays`` hold a list per name, with an array per
    context. With ``shared_group``, the parameters and their gradients are that group's own arrays.

    Parameters
    ----------
    symbol
        The graph.
    contexts, workload
        The contexts, and each one's relative share of a batch.
    data_shapes, label_shapes, for_training, inputs_need_grad, grad_req
        As in ``Module.bind``.
    param_names
        The arguments that are parameters.
    shared_group
        The group that lends its parameters, or None.
    logger, fixed_param_names, state_names, group2ctxs
        As in ``Module``.
    """

    def __init__(
        self,
        symbol: Symbol,
        contexts: Sequence[Context],
        workload: Sequence[float],
        data_shapes: Any,
        label_shapes: Any,
        param_names: Sequence[str],
        for_training: bool,
        inputs_need_grad: bool,
        shared_group: DataParallelExecutorGroup | None = None,
        logger: Any = logging,
        fixed_param_names: Sequence[str] | None = None,
        grad_req: Any = "write",
        state_names: Sequence[str] | None = None,
        group2ctxs: Any = None,
    ) -> None:
        if len(workload) != len(contexts):
            raise AssertionError(f"{len(contexts)} contexts need as many work loads, got {workload}.")
        self.symbol, self.contexts, self.workload, self.logger = symbol, contexts, workload, logger
        self.for_training, self.inputs_need_grad = for_training, inputs_need_grad
        self.arg_names, self.aux_names = symbol.list_arguments(), symbol.list_auxiliary_states()
        self.param_names, self.output_names = list(param_names), symbol.list_outputs()
        self.fixed_param_names, self.state_names = list(fixed_param_names or ()), list(state_names or ())
        self.group2ctxs = _per_context(group2ctxs, len(contexts))
        self.grad_req = self._requests(grad_req, [each[0] for each in data_shapes])
        self.num_outputs = len(self.output_names)
        self.output_layouts = [DataDesc.get_batch_axis(output.attr("__layout__")) for output in symbol]
        self.shared_data_arrays: list[dict[str, NDArray]] = (
            shared_group.shared_data_arrays if shared_group else [{} for _ in contexts]
        )
        self.execs: list[Executor] = []
        self._monitors: list[Any] = []
        self.bind_exec(data_shapes, label_shapes, shared_group)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_monitor" in state:  # older pickles have one monitor at most
            monitor = vars(self).pop("_monitor")
            self._monitors = [] if monitor is None else [monitor]

    def _requests(self, grad_req: Any, data_names: Sequence[str]) -> dict[str, str]:
        if not self.for_training:
            grad_req = "null"
        if isinstance(grad_req, list | tuple):
            if len(grad_req) != len(self.arg_names):
                raise AssertionError(f"grad_req must have an entry for each of {self.arg_names}, got {grad_req}.")
            return dict(zip(self.arg_names, grad_req, strict=True))
        if not isinstance(grad_req, str | dict):
            raise ValueError(f"grad_req must be a string, a list or a dict, got {grad_req!r}.")
        usual, exceptions = (grad_req, {}) if isinstance(grad_req, str) else ("write", grad_req)
        wanted = (set(self.param_names) - set(self.fixed_param_names)) | set(
            data_names if self.inputs_need_grad else ()
        )
        return {name: exceptions.get(name, usual if name in wanted else "null") for name in self.arg_names}

    @property
    def _total_exec_bytes(self) -> int:
        return sum(executor._working_bytes() for executor in self.execs)

    def _split(self, inputs: Sequence[DataDesc]) -> tuple[int, list[slice]]:
        sizes = {each.name: each.shape[batch_axis(each)] for each in inputs if batch_axis(each) >= 0}
        if len(set(sizes.values())) > 1:
            raise AssertionError(f"All inputs must have one batch size, got {sizes}. Check their shapes and layouts.")
        batch_size = next(iter(sizes.values()), len(self.contexts))
        return batch_size, split_batch(batch_size, self.workload)

    def decide_slices(self, data_shapes: Any) -> list[int]:
        """Set ``batch_size`` and ``slices`` for the inputs in ``data_shapes``, and return each one's batch axis."""
        inputs = described(data_shapes)
        self.batch_size, self.slices = self._split(inputs)
        return list(map(batch_axis, inputs))

    def bind_exec(
        self,
        data_shapes: Any,
        label_shapes: Any,
        shared_group: DataParallelExecutorGroup | None = None,
        reshape: bool = False,
    ) -> None:
        """Make the executors.

        Parameters
        ----------
        data_shapes, label_shapes
            As in ``Module.bind``.
        shared_group
            The group that lends its parameters, or None.
        reshape
            Whether to keep this group's own parameters instead.
        """
        data, labels = described(data_shapes), described(label_shapes)
        if strangers := [each.name for each in data + labels if each.name not in self.arg_names]:
            inputs = [name for name in self.arg_names if name not in self.param_names]
            raise KeyError(f"The graph has no input named {', '.join(strangers)}. Its inputs are {inputs}.")
        batch_size, slices = self._split(data + labels)
        source = self if reshape else shared_group

        def shape_of(description: DataDesc, part: slice) -> Any:
            axis = batch_axis(description)
            return tuple(part.stop - part.start if at == axis else size for at, size in enumerate(description.shape))

        earlier = self.execs
        self.execs = [
            self.symbol.simple_bind(
                ctx,
                self.grad_req,
                type_dict={each.name: each.dtype for each in data + labels},
                group2ctx=self.group2ctxs[place],
                shared_arg_names=self.param_names,
                shared_exec=source.execs[place] if source else None,
                shared_buffer=self.shared_data_arrays[place],
                **{each.name: shape_of(each, slices[place]) for each in data + labels},
            )
            for place, ctx in enumerate(self.contexts)
        ]
        self.batch_size, self.slices, self.data_shapes, self.label_shapes = batch_size, slices, data, labels or None
        self.data_names, self.label_names = [each.name for each in data], [each.name for each in labels]
        self.data_layouts, self.label_layouts = list(map(batch_axis, data)), list(map(batch_axis, labels))
        self._collect_arrays()
        self._hand_over_monitors(earlier)

    def _hand_over_monitors(self, earlier: Sequence[Executor]) -> None:
        successors = dict(zip(earlier, self.execs, strict=False))
        for old, new in successors.items():  # a callback may have been set on the executor itself
            if old._monitor_callback is not None:
                new.set_monitor_callback(old._monitor_callback, old._monitor_all)
        for monitor in self._monitors:
            if hasattr(monitor, "exes"):
                monitor.exes = [successors.get(executor, executor) for executor in monitor.exes]

    def _collect_arrays(self) -> None:
        def across(kind: str, names: Sequence[str]) -> list[list[Any]]:
            return [[getattr(executor, kind)[name] for executor in self.execs] for name in names]

        self.param_arrays, self.aux_arrays = across("arg_dict", self.param_names), across("aux_dict", self.aux_names)
        self.state_arrays = across("arg_dict", self.state_names)
        self.grad_arrays: Any = across("grad_dict", self.param_names) if self.for_training else None
        self.input_grad_arrays: Any = across("grad_dict", self.data_names) if self.inputs_need_grad else None
        self.data_arrays, self.label_arrays = (
            [list(zip(self.slices, copies, strict=True)) for copies in across("arg_dict", names)]
            for names in (self.data_names, self.label_names)
        )

    def copies_by_name(self) -> dict[str, list[NDArray]]:
        """``param_arrays``, by the parameters' names."""
        return dict(zip(self.param_names, self.param_arrays, strict=True))

    def reshape(self, data_shapes: Any, label_shapes: Any) -> None:
        """Bind for other ``data_shapes`` and ``label_shapes``, keeping the parameters."""
        if (described(data_shapes), described(label_shapes) or None) != (self.data_shapes, self.label_shapes):
            self.bind_exec(data_shapes, label_shapes, reshape=True)

    def set_params(self, arg_params: Any, aux_params: Any, allow_extra: bool = False) -> None:
        """Copy values to every context.

        Parameters
        ----------
        arg_params, aux_params
            Dicts of NDArrays by name.
        allow_extra
            Whether to skip names that the graph lacks.
        """
        bound = self.execs[0].arg_dict
        arg_params = {name: stored_like(bound.get(name), value) for name, value in arg_params.items()}
        for executor in self.execs:
            executor.copy_params_from(arg_params, aux_params, allow_extra)

    def get_params(
        self,
        arg_params: MutableMapping[str, NDArray],
        aux_params: MutableMapping[str, NDArray],
        newer: Mapping[str, NDArray] | None = None,
    ) -> None:
        """Write each parameter's mean over the contexts into dicts.

        Parameters
        ----------
        arg_params, aux_params
            The dicts, by name. An array that is there already is written in place, if it is stored alike.
        newer
            Values by name to take instead of the contexts'.
        """
        groups = (arg_params, self.param_names, self.param_arrays), (aux_params, self.aux_names, self.aux_arrays)
        with autograd.pause():
            for targets, names, arrays in groups:
                for name, copies in zip(names, arrays, strict=True):
                    first, *others = [newer[name]] if newer and name in newer else copies
                    mean = first.copyto(cpu())
                    if others:  # by differences, so that equal copies give their exact value
                        whole = NDArray._wrap(mean._t, mean._ctx)
                        whole += sum(other._dense().copyto(cpu()) - whole for other in others) / len(self.execs)
                    if name in targets and targets[name]._stype == mean._stype:
                        mean.copyto(targets[name])
                    else:
                        targets[name] = mean

    def _parts(self, arrays: Any, axes: Sequence[int]) -> list[list[Any]]:
        """For each context, its part of each array. An array may come as a list of its parts."""
        return [
            [
                array[place] if isinstance(array, list | tuple) else part_of(array, axis, part, self.batch_size)
                for array, axis in zip(arrays, axes, strict=True)
            ]
            for place, part in enumerate(self.slices)
        ]

    def _load(self, batch: Any, field: str, descriptions: Sequence[DataDesc]) -> None:
        is_split = isinstance(batch, list)
        arrays = (
            list(zip(*(getattr(each, field) for each in batch), strict=True)) if is_split else getattr(batch, field)
        )
        names = [each.name for each in descriptions]
        if len(arrays) < len(names):
            raise AssertionError(f"The batch's {field} must have an array for each of {names}, got {len(arrays)}.")
        for array, each in zip(arrays, descriptions, strict=False):
            if not isinstance(array, list | tuple) and array.shape != tuple(each.shape):
                raise MXNetError(f"{each.name} is bound with shape {tuple(each.shape)}, got {array.shape}.")
        parts = self._parts(arrays[: len(names)], list(map(batch_axis, descriptions)))
        for executor, values in zip(self.execs, parts, strict=True):
            executor.copy_params_from(dict(zip(names, values, strict=True)))

    def load_data_batch(self, data_batch: Any) -> None:
        """Copy ``data_batch``, a DataBatch or a list with one per context, into the executors."""
        first = data_batch[0] if isinstance(data_batch, list) else data_batch
        with autograd.pause():
            self._load(data_batch, "data", self.data_shapes)
            if self.label_shapes and getattr(first, "label", None):
                self._load(data_batch, "label", self.label_shapes)

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Load ``data_batch`` and run every executor. ``is_train=None`` means as it was bound."""
        self.load_data_batch(data_batch)
        for executor in self.execs:
            executor.forward(self.for_training if is_train is None else is_train)

    def backward(self, out_grads: Any = None) -> None:
        """Compute each context's gradients from its part of ``out_grads``, which losses do not need."""
        if not self.for_training:
            raise AssertionError("backward needs gradients. Bind with for_training=True.")
        given = [] if out_grads is None else _as_list(out_grads)
        axes = (self.output_layouts + [-1] * len(given))[: len(given)]  # an executor ignores those beyond its outputs
        for executor, grads in zip(self.execs, self._parts(given, axes), strict=True):
            executor.backward(grads)

    def get_output_shapes(self) -> list[tuple[str, tuple[int, ...]]]:
        """Each output's name, and its shape when the contexts' parts are joined."""
        shapes = []
        for name, axis, parts in zip(self.output_names, self.output_layouts, self.get_outputs(False), strict=True):
            sizes = zip(*(part.shape for part in parts), strict=True)
            shapes.append((name, tuple(sum(each) if at == axis else each[0] for at, each in enumerate(sizes))))
        return shapes

    def get_outputs(self, merge_multi_context: bool = True, begin: int = 0, end: int | None = None) -> list[Any]:
        """The outputs of the last forward pass.

        Parameters
        ----------
        merge_multi_context
            Whether each is joined over the contexts, or is a list of its parts.
        begin, end
            The slice of the outputs to return.
        """
        outputs = [[executor.outputs[index] for executor in self.execs] for index in range(self.num_outputs)[begin:end]]
        return list(map(merged, outputs, self.output_layouts[begin:end])) if merge_multi_context else outputs

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        """The data's gradients, each joined if ``merge_multi_context``, or a list with a part per context."""
        if not self.inputs_need_grad:
            raise AssertionError("The inputs have no gradients. Bind with inputs_need_grad=True.")
        grads = self.input_grad_arrays
        return list(map(merged, grads, self.data_layouts)) if merge_multi_context else grads

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """The states, each joined if ``merge_multi_context``, or a list with a part per context."""
        return [merged(parts, 0) for parts in self.state_arrays] if merge_multi_context else self.state_arrays

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        """Fill the states from ``states``, in either form of ``get_states``, or with the number ``value``."""
        if (states is None) == (value is None):
            raise AssertionError("Give either states or value.")
        if states is not None and len(states) != len(self.state_names):
            raise AssertionError(f"Expected an entry for each of {self.state_names}, got {len(states)}.")
        with autograd.pause():
            parts = None if states is None else self._parts(states, [0] * len(states))
            for index, copies in enumerate(self.state_arrays):
                for place, copy in enumerate(copies):
                    copy[:] = value if parts is None else parts[place][index]

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Add the last outputs to a metric, once per context.

        Parameters
        ----------
        eval_metric, labels, pre_sliced
            As in ``Module.update_metric``.
        """
        if not pre_sliced:
            labels = list(labels or ())[: len(self.label_names) or None]
            labels = self._parts(labels, self.label_layouts[: len(labels)] or [0] * len(labels))
        for executor, own in zip(self.execs, labels, strict=True):
            if self.label_names:
                named = dict(zip(self.label_names, own, strict=False))
                eval_metric.update_dict(named, dict(zip(self.output_names, executor.outputs, strict=True)))
            else:
                eval_metric.update(own, executor.outputs)

    def install_monitor(self, mon: Any) -> None:
        """Have the Monitor ``mon`` watch every executor, also after a reshape."""
        self._monitors.append(mon)
        for executor in self.execs:
            mon.install(executor)
