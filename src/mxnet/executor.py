"""The Executor: a compiled graph, tied to the arrays that it reads and writes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mxnet import autograd
from mxnet._core.devices import Context, place
from mxnet._core.errors import MXNetError, MXValueError, warn
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.ir import Node, Value, auxiliary_states
from mxnet._core.graph.missing import require_built
from mxnet._core.graph.storage import DENSE_FORM
from mxnet._core.imperative.array import assign, copy_to_context, mark_variable
from mxnet._core.imperative.sparse_array import SparseArray, with_own_memory, wrap
from mxnet._core.kernels.sparse import linking
from mxnet._core.modes import Scope
from mxnet.ndarray._lending import LentArray
from mxnet.ndarray.ndarray import NDArray
from mxnet.symbol import _buffers

if TYPE_CHECKING:
    from mxnet.symbol import Symbol

__all__ = ["Executor"]

# The fields that follow from the symbol and the arrays.
_DERIVED = (
    "_dicts",
    "_heads",
    "_graph",
    "_states",
    "_inputs",
    "_has_gradients",
    "_device",
    "_is_spread",
    "_is_repeatable",
)


def _by_name(names: Sequence[str], arrays: Sequence[Any]) -> dict[str, Any]:
    if repeated := sorted({name for name in names if names.count(name) > 1} if len(set(names)) < len(names) else ()):
        raise MXValueError(f"Duplicate names in the graph: {', '.join(repeated)}. Rename them, or use the lists.")
    return dict(zip(names, arrays, strict=True))


def _draws_when_predicting(node: Node) -> bool:
    if node.op is None or not node.op.random:
        return False
    return not node.op.declaration.takes_training or getattr(node.attrs, "mode", None) == "always"


def _write(target: NDArray, value: Any) -> None:
    """The target keeps its storage type."""
    if isinstance(value, SparseArray):
        assign(target, value)
    else:
        target[:] = value


def _resize(output: NDArray, like: NDArray) -> None:
    if isinstance(output, SparseArray):
        output._cell.set(_buffers.new_array(like.shape, output._ctx, like.dtype, output._stype)._stored)
    else:
        output._t = output._t.new_empty(like.shape, dtype=like._stored.dtype)


class Executor:
    """Runs a Symbol on fixed arrays. ``Symbol.bind`` and ``Symbol.simple_bind`` make one.

    Write into ``arg_arrays`` or ``arg_dict`` in place, and read ``outputs`` and ``grad_arrays``, which are the same
    arrays after every pass.

    Parameters
    ----------
    symbol, ctx, group2ctx
        The graph and its places, as in ``Symbol.bind``.
    args, aux
        The arrays, in the order of ``list_arguments`` and of ``list_auxiliary_states``.
    grads, requests
        For each argument, its gradient's array or None, and its ``grad_req``.
    like
        An executor whose compiled code is reused, if it is of the same graph.

    Examples
    --------
    >>> executor = mx.sym.sum(mx.sym.var("x")).simple_bind(mx.cpu(), x=(3,))
    >>> executor.forward(x=mx.nd.array([1, 2, 3]))[0].asnumpy().tolist()
    [6.0]
    """

    def __init__(
        self,
        symbol: Symbol,
        ctx: Context,
        args: Sequence[NDArray],
        grads: Sequence[NDArray | None] | None,
        requests: Sequence[str],
        aux: Sequence[NDArray],
        group2ctx: Mapping[str, Context] | None = None,
        like: Executor | None = None,
    ) -> None:
        self._symbol, self._ctx, self._grad_req, self._group2ctx = symbol, ctx, list(requests), group2ctx
        self.arg_arrays, self.aux_arrays = list(args), list(aux)
        self.grad_arrays: Any = None if grads is None else list(grads)
        self._dicts: dict[str, dict[str, Any]] = {}
        self._monitor_callback: Callable[[bytes, NDArray], None] | None = None
        self._monitor_all = False
        self._heads: list[NDArray] | None = None  # the last forward pass, if it was recorded
        self._was_released = False

        # One graph shares its programs, and its folded and packed weights.
        is_same = like is not None and like._symbol._outputs == symbol._outputs and like._monitor_callback is None
        self._graph: CompiledGraph = like._graph if like and is_same else CompiledGraph(symbol._outputs)
        require_built(self._graph.nodes)
        self._states = auxiliary_states(self._graph.nodes)
        self._inputs, self._has_gradients = self._private_inputs()
        self._device = place(ctx)[1]
        self._is_spread = any(array._stored.device != self._device for array in self._inputs)
        self._is_repeatable = not any(map(_draws_when_predicting, self._graph.nodes))
        self.outputs = _buffers.new_outputs(self._graph, self._inputs, ctx, group2ctx)

    def __getstate__(self) -> dict[str, Any]:
        # A copy compiles for itself, and cannot continue a pass that the original recorded.
        state = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        return {**state, "_was_released": self._was_released or self._heads is not None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        bound = "_symbol", "_ctx", "arg_arrays", "grad_arrays", "_grad_req", "aux_arrays", "_group2ctx"
        Executor.__init__(self, *(state[name] for name in bound))
        # Older pickles have the derived fields too.
        vars(self).update({name: value for name, value in state.items() if name not in _DERIVED})
        if self._monitor_callback is not None:
            self.set_monitor_callback(self._monitor_callback, self._monitor_all)

    def _private_inputs(self) -> tuple[list[NDArray], bool]:
        """Aliases of the bound arrays, so that the caller's arrays stay out of autograd."""
        grads = self.grad_arrays or [None] * len(self.arg_arrays)
        arguments, states = zip(self.arg_arrays, grads, self._grad_req, strict=True), iter(self.aux_arrays)
        aliases: dict[tuple[int, int], NDArray] = {}
        inputs, has_gradients = [], False
        for node in self._graph.variables:
            array, grad, request = (next(states), None, "null") if node in self._states else next(arguments)
            handle = array._detached() if isinstance(array, SparseArray) else NDArray._wrap(array._t, array._ctx)
            alias = aliases.setdefault((id(array), id(grad)), handle)
            if grad is not None and request != "null":
                if grad.shape != array.shape:
                    raise MXNetError(f"The gradient of {node.name} must have shape {array.shape}, got {grad.shape}.")
                mark_variable(alias, grad, request)
                has_gradients = True
            inputs.append(alias)
        return inputs, has_gradients

    def _dict(self, kind: str, names: Callable[[], list[str]], arrays: Sequence[Any]) -> dict[str, Any]:
        if kind not in self._dicts:
            self._dicts[kind] = _by_name(names(), arrays)
        return self._dicts[kind]

    @property
    def arg_dict(self) -> dict[str, NDArray]:
        """The arguments by name."""
        return self._dict("arg", self._symbol.list_arguments, self.arg_arrays)

    @property
    def grad_dict(self) -> dict[str, Any]:
        """The arguments' gradients by name, with None where there is none."""
        return self._dict("grad", self._symbol.list_arguments, self.grad_arrays or [None] * len(self.arg_arrays))

    @property
    def aux_dict(self) -> dict[str, NDArray]:
        """The auxiliary states by name."""
        return self._dict("aux", self._symbol.list_auxiliary_states, self.aux_arrays)

    @property
    def output_dict(self) -> dict[str, NDArray]:
        """The outputs by name."""
        return self._dict("output", self._symbol.list_outputs, self.outputs)

    def forward(self, is_train: bool = False, **kwargs: Any) -> list[NDArray]:
        """Copy the keywords into the arguments of their names, run the graph, and return ``outputs``.

        ``is_train`` turns on dropout and the updating of running statistics. The next pass overwrites the outputs.
        """
        with Scope(False, None):
            for name, value in kwargs.items():
                self._load_argument(name, value)
            # A prediction takes the fast path, and `backward` repeats it if it is called after all.
            results = self._run(self._has_gradients and (is_train or not self._is_repeatable), bool(is_train))
            for output, result in zip(self.outputs, results, strict=True):
                if (output.shape, output.dtype) != (result.shape, result.dtype):  # it depends on values
                    _resize(output, result)
                assign(output, result)
        return self.outputs

    def _load_argument(self, name: str, value: Any) -> None:
        if not isinstance(value, NDArray | np.ndarray):
            raise ValueError(f"forward takes NDArrays or NumPy arrays, got {type(value).__name__} for {name}.")
        if name not in self.arg_dict:
            raise TypeError(f"Unknown argument {name}. The arguments are {', '.join(self.arg_dict)}.")
        target = self.arg_dict[name]
        if target.shape != value.shape:
            raise ValueError(f"{name} is bound with shape {target.shape}, got {value.shape}. Call reshape() first.")
        _write(target, value)

    def _run(self, record: bool, training: bool) -> list[NDArray]:
        self._heads, self._was_released = None, False  # frees the last pass before the next takes memory
        with Scope(record, training):
            inputs = self._inputs
            if self._is_spread:
                inputs = [x if x._stored.device == self._device else copy_to_context(x, self._ctx) for x in inputs]
            results = self._graph(NDArray, inputs, self._ctx)
        if self._is_spread and training:
            for node, bound, used in zip(self._graph.variables, self._inputs, inputs, strict=True):
                if node in self._states:
                    assign(bound, used)
        if record:
            self._heads = results
        return results

    def _release(self) -> None:
        """Free what the last forward pass kept for ``backward``."""
        if self._heads is not None:
            self._heads, self._was_released = None, True

    def backward(self, out_grads: Any = None, is_train: bool = True) -> None:
        """Fill ``grad_arrays`` for the last forward pass.

        ``out_grads`` is an array, a list, or a dict by output name. An output without one counts as its sum, and a
        loss layer needs none.

        ``is_train`` is the mode that operators see during the backward pass.
        """
        if isinstance(out_grads, dict):
            out_grads = [out_grads[name] for name in self._symbol.list_outputs()]
        given = [] if out_grads is None else [out_grads] if isinstance(out_grads, NDArray) else list(out_grads)
        for grad in given:
            if not isinstance(grad, NDArray):
                raise TypeError(f"out_grads must be NDArrays, got {type(grad).__name__}.")
        if len(given) > len(self.outputs):
            warn(f"The graph has {len(self.outputs)} outputs, so the rest of {len(given)} head gradients are ignored.")
            given = given[: len(self.outputs)]
        if not self._has_gradients:
            return
        if self._was_released:
            raise MXNetError(
                "Another bucket has been used since this one's forward pass, or the executor was copied after it. "
                "Call backward() before that, or forward() again."
            )
        with Scope(False, None):
            heads = self._heads or self._run(record=True, training=False)
            autograd.backward(heads, given + [None] * (len(heads) - len(given)), retain_graph=True, train_mode=is_train)
            if self._monitor_callback is not None:
                for name, grad in zip(self._symbol.list_arguments(), self.grad_arrays, strict=True):
                    if grad is not None:
                        self._monitor_callback(f"{name}_backward".encode(), grad.copy())

    def set_monitor_callback(self, callback: Callable[[bytes, NDArray], None], monitor_all: bool = False) -> None:
        """Have ``callback(name, copy)`` see each node's outputs and, with ``monitor_all``, its inputs.

        Names are bytes, and an argument's gradient is ``<name>_backward``. The graph then runs without fusions.
        """
        ctx = place(self._ctx)[0]

        def watch(node: Node, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
            if node.op_name == DENSE_FORM:
                return
            node, seen = node.covers[0], []  # as the symbol has it, since a sparse kernel runs as another node
            names = (
                ["input0"] if node.op_name in ("Activation", "SoftmaxActivation") else node.input_names
            )  # as MXNet reports it
            for name, value, tensor in zip(names, node.inputs, inputs, strict=True) if monitor_all else ():
                if value.node.op is None:
                    seen.append((value.name, tensor))
                seen.append((f"{node.name}_{name}", tensor))
            seen += [(Value(node, slot).name, tensor) for slot, tensor in enumerate(outputs)]
            with Scope(False, None):
                for name, tensor in seen:
                    callback(name.encode(), wrap(LentArray, with_own_memory(linking.unlinked(tensor), [tensor]), ctx))

        self._monitor_callback, self._monitor_all = callback, monitor_all
        self._graph = CompiledGraph(self._graph.outputs)  # the old one may serve other executors
        self._graph.watcher, self._graph.watcher_takes_sparse, self._graph.optimized = watch, True, False

    def copy_params_from(
        self,
        arg_params: Mapping[str, NDArray],
        aux_params: Mapping[str, NDArray] | None = None,
        allow_extra_params: bool = False,
    ) -> None:
        """Copy values into the arguments and auxiliary states of the same names, converting their types.

        Parameters
        ----------
        arg_params, aux_params
            Dicts of NDArrays in the bound shapes. What they leave out stays as it is.
        allow_extra_params
            Whether to skip names that the graph lacks, which are otherwise a ValueError.
        """
        copies = []
        for kind, given, bound in ("argument", arg_params, self.arg_dict), ("state", aux_params or {}, self.aux_dict):
            for name, value in given.items():
                if name in bound:
                    if value.shape != bound[name].shape:
                        raise MXNetError(f"{name} is bound with shape {bound[name].shape}, got {value.shape}.")
                    copies.append((bound[name], value))
                elif not allow_extra_params:
                    raise ValueError(f"The graph has no {kind} {name!r}. Allow extra parameters to skip such names.")
        with Scope(False, None):
            for target, value in copies:
                _write(target, value)

    def reshape(self, partial_shaping: bool = False, allow_up_sizing: bool = False, **kwargs: Any) -> Executor:
        """An executor for other shapes of the named arguments, on this one's memory where that is large enough.

        ``partial_shaping`` lets other arguments change shape too, and ``allow_up_sizing`` lets arrays grow.
        """
        shapes = _buffers.variable_shapes(self._graph.nodes, kwargs)

        def resized(node: Node, array: NDArray) -> NDArray:
            shape = shapes[node]
            if shape == array.shape:
                return array
            change = f"{node.name} would change from {array.shape} to {shape}"
            if not partial_shaping and node.name not in kwargs:
                raise MXNetError(f"{change}, though it was not named. Pass partial_shaping=True if that is meant.")
            if np.prod(shape) > array.size and not allow_up_sizing:
                raise MXNetError(f"{change}, which needs new memory. Pass allow_up_sizing=True.")
            return _buffers.carved(array, shape)

        arguments = [node for node in self._graph.variables if node not in self._states]
        states = [node for node in self._graph.variables if node in self._states]
        args, aux = list(map(resized, arguments, self.arg_arrays)), list(map(resized, states, self.aux_arrays))
        grads = self.grad_arrays and [
            None if grad is None else resized(node, grad)
            for node, grad in zip(arguments, self.grad_arrays, strict=True)
        ]
        executor = Executor(self._symbol, self._ctx, args, grads, self._grad_req, aux, self._group2ctx, like=self)
        executor.outputs = [
            _buffers.carved(old, new.shape) for old, new in zip(self.outputs, executor.outputs, strict=True)
        ]
        if self._monitor_callback is not None:
            executor.set_monitor_callback(self._monitor_callback, self._monitor_all)
        return executor

    def _working_bytes(self) -> int:
        arguments = [node for node in self._graph.variables if node not in self._states]
        trained = zip(arguments, self.grad_arrays or (), self._grad_req, strict=False)
        sources = {node for node, grad, request in trained if grad is not None and request != "null"}
        return _buffers.working_bytes(self._graph, self._inputs, sources)

    def debug_str(self) -> str:
        """The graph, an estimate of its working memory and, after a forward pass, the generated code."""
        program, megabytes = self._graph.last_program, self._working_bytes() >> 20
        compiled = program.explain(self._graph.last_plan) if program else ""
        return f"{self._symbol.debug_str()}Total {megabytes} MB allocated\n{compiled}"

    def get_optimized_symbol(self) -> Symbol:
        """The bound symbol. Fused operators exist only inside the compiler; ``debug_str`` shows them."""
        return self._symbol
