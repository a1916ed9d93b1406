"""The methods that tie a Symbol to arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mxnet._core.devices import Context, place
from mxnet._core.errors import MXNetError, NotBuiltError, warn
from mxnet._core.graph.ir import Node, auxiliary_states, nodes_of
from mxnet._core.graph.quantizing.fusion import fused
from mxnet._core.graph.quantizing.ranges import folded
from mxnet._core.kernels.sparse.formats import DENSE
from mxnet._unbuilt.advice import GRAPH_BACKENDS
from mxnet.context import current_context
from mxnet.ndarray import NDArray
from mxnet.symbol import _buffers

if TYPE_CHECKING:
    from mxnet.executor import Executor

Arrays = Sequence[NDArray] | Mapping[str, NDArray]
GradReq = str | Sequence[str] | Mapping[str, str]

_BACKENDS = ("MKLDNN", "default")


def _in_order(what: str, given: Any, names: Sequence[str], optional: bool = False) -> list[Any]:
    if isinstance(given, Mapping):
        if not optional and (missing := [name for name in names if name not in given]):
            raise ValueError(f"{what} lacks {', '.join(missing)}.")
        given = [given.get(name) for name in names]
    elif not isinstance(given, list | tuple):
        raise TypeError(f"{what} must be a list or a dict of NDArrays, got {type(given).__name__}.")
    if len(given) != len(names):
        raise ValueError(f"{what} must have {len(names)} arrays ({', '.join(names)}), got {len(given)}.")
    for name, array in zip(names, given, strict=True):
        if not isinstance(array, NDArray) and not (optional and array is None):
            raise TypeError(f"{what} must hold NDArrays, got {type(array).__name__} for {name}.")
    return list(given)


def requests_for(grad_req: GradReq, names: Sequence[str]) -> list[str]:
    """One ``grad_req`` per name, from one for all, a list, or a dict in which a missing name means 'null'."""
    if isinstance(grad_req, str):
        grad_req = [grad_req] * len(names)
    requests = [grad_req.get(name, "null") for name in names] if isinstance(grad_req, Mapping) else list(grad_req)
    if len(requests) != len(names):
        raise ValueError(f"grad_req must have {len(names)} entries ({', '.join(names)}), got {len(requests)}.")
    for request in requests:
        if request not in ("write", "add", "null"):
            raise ValueError(f"grad_req must be 'write', 'add' or 'null', got {request!r}.")
    return requests


def _check_context(ctx: Any) -> None:
    if not isinstance(ctx, Context):
        raise TypeError(f"ctx must be one Context, such as mx.cpu(); got {ctx!r}.")


class Binding:
    """Part of ``Symbol``."""

    __slots__ = ()

    def bind(
        self: Any,
        ctx: Context,
        args: Arrays,
        args_grad: Arrays | None = None,
        grad_req: GradReq = "write",
        aux_states: Arrays | None = None,
        group2ctx: Mapping[str, Context] | None = None,
        shared_exec: Executor | None = None,
    ) -> Executor:
        """An Executor that runs the graph on the given arrays, without copying them.

        Parameters
        ----------
        ctx
            The Context to compute on.
        args
            An NDArray per argument: a list in the order of ``list_arguments``, or a dict by name. Each may be sparse,
            whatever ``stype`` its variable has.
        args_grad
            The arrays that receive gradients, in the same forms. Arguments that are left out get none.
        grad_req
            'write', 'add' or 'null': one for all, a list, or a dict in which a missing name means 'null'.
        aux_states
            An NDArray per name in ``list_auxiliary_states``, as a list or a dict.
        group2ctx
            A Context per ``ctx_group`` attribute. With it, arrays may be on other contexts than ``ctx``.
        shared_exec
            An executor whose compiled code is reused, if it is of the same graph.

        Examples
        --------
        >>> x, grad = mx.sym.var("x"), mx.nd.zeros(2)
        >>> executor = (x * x).bind(mx.cpu(), {"x": mx.nd.array([1, 3])}, {"x": grad})
        >>> executor.forward(is_train=True)[0].asnumpy().tolist()
        [1.0, 9.0]
        >>> executor.backward(mx.nd.ones(2))
        >>> grad.asnumpy().tolist()
        [2.0, 6.0]
        """
        from mxnet.executor import Executor

        _check_context(ctx)
        names, state_names = self.list_arguments(), self.list_auxiliary_states()
        arrays = _in_order("args", args, names)
        grads = None if args_grad is None else _in_order("args_grad", args_grad, names, optional=True)
        states = _in_order("aux_states", [] if aux_states is None else aux_states, state_names)
        for name, array in zip(names + state_names, arrays + states, strict=True):
            if not group2ctx and array.context != place(ctx)[0]:
                raise MXNetError(f"{name} is on {array.context}, not on {ctx}. Move it, or pass group2ctx.")
        return Executor(self, ctx, arrays, grads, requests_for(grad_req, names), states, group2ctx, shared_exec)

    def simple_bind(
        self: Any,
        ctx: Context,
        grad_req: GradReq = "write",
        type_dict: Mapping[str, Any] | None = None,
        stype_dict: Mapping[str, str] | None = None,
        group2ctx: Mapping[str, Context] | None = None,
        shared_arg_names: Sequence[str] | None = None,
        shared_exec: Executor | None = None,
        shared_buffer: dict[str, NDArray] | None = None,
        **kwargs: Any,
    ) -> Executor:
        """An Executor on new arrays of zeros, whose shapes follow from those given as keywords.

        Parameters
        ----------
        ctx, grad_req, group2ctx
            As in ``bind``.
        type_dict
            Types by argument name. The others are inferred.
        stype_dict
            Storage types by argument name: 'default', 'row_sparse' or 'csr'. The others have the ``stype`` of their
            variables. Those of the outputs and the gradients are inferred.
        shared_arg_names
            The arguments whose arrays and gradients are taken from ``shared_exec``.
        shared_exec
            The executor that lends those, and its auxiliary states.
        shared_buffer
            A dict of arrays whose memory the other arguments reuse. New arrays are added to it.
        **kwargs
            Shapes by argument name, such as ``data=(32, 10)``.
        """
        from mxnet.executor import Executor

        _check_context(ctx)
        if not isinstance(shared_buffer, dict | None):
            raise ValueError(f"shared_buffer must be a dict or None, got {type(shared_buffer).__name__}.")
        nodes = nodes_of(self._outputs)
        shapes = _buffers.variable_shapes(nodes, kwargs)
        types = _buffers.variable_types(nodes, type_dict or {}, list(kwargs))
        places = _buffers.contexts(nodes, ctx, group2ctx)
        stypes = _buffers.variable_stypes(nodes, stype_dict or {})
        grad_stypes = _buffers.gradient_stypes(nodes, self._outputs, stypes)

        def provide(node: Node, shared: Mapping[str, Any], key: str | None, stype: str) -> NDArray:
            if (array := shared.get(node.name)) is not None:
                if (array.shape, array.dtype) != (shapes[node], types[node]):
                    raise MXNetError(
                        f"{node.name} is shared, so it must keep its shape {array.shape} and its type; "
                        f"this graph needs {shapes[node]}."
                    )
                return array
            if shared_buffer is None or key is None or stype != DENSE:
                return _buffers.new_array(shapes[node], places[node], types[node], stype)
            spare = shared_buffer.get(key)
            if spare is None or spare.dtype != types[node] or spare.context != places[node]:
                spare = shared_buffer[key] = _buffers.new_array(shapes[node], places[node], types[node], DENSE)
            array = _buffers.carved(spare, shapes[node])
            shared_buffer[key] = array if array.size > spare.size else spare
            return array

        shared_args, shared_grads, shared_states = {}, {}, {}
        if shared_exec is not None:
            shared_args = {name: shared_exec.arg_dict.get(name) for name in shared_arg_names or ()}
            shared_grads = {name: shared_exec.grad_dict.get(name) for name in shared_arg_names or ()}
            shared_states = shared_exec.aux_dict
        state_nodes = auxiliary_states(nodes)
        arguments = [node for node in shapes if node not in state_nodes]
        requests = requests_for(grad_req, [node.name for node in arguments])
        private = set(shared_arg_names or ())
        args = [
            provide(node, shared_args, None if node.name in private else node.name, stypes[node]) for node in arguments
        ]
        grads = [
            None
            if request == "null"
            else provide(
                node, shared_grads, None if node.name in private else f"grad of {node.name}", grad_stypes[node]
            )
            for node, request in zip(arguments, requests, strict=True)
        ]
        states = [provide(node, shared_states, None, stypes[node]) for node in shapes if node in state_nodes]
        return Executor(self, ctx, args, grads, requests, states, group2ctx, shared_exec)

    def eval(self: Any, ctx: Context | None = None, **kwargs: NDArray) -> list[NDArray]:
        """The outputs for the arguments given by name. It compiles on each call, so ``bind`` is better in a loop.

        ``ctx`` is where the arrays are, by default the current context. The result is a list of NDArrays.
        """
        return self.bind(current_context() if ctx is None else ctx, kwargs).forward()

    def get_backend_symbol(self: Any, backend: str) -> Any:
        """A copy of the graph. The compiler fuses every graph when it runs, so 'MKLDNN' has nothing to add.

        'MKLDNN_QUANTIZE' gives the fused nodes that ``mx.contrib.quantization`` converts, and in an int8 graph lets
        them convert their own results. A ``backend`` other than these and 'default' raises NotBuiltError.
        """
        if backend == "MKLDNN_QUANTIZE":
            return type(self)(folded(fused(self._outputs)))
        if backend not in _BACKENDS:
            raise NotBuiltError(f"The graph backend {backend!r}", GRAPH_BACKENDS.advice)
        return self.__copy__()

    def optimize_for(
        self: Any,
        backend: str,
        args: Mapping[str, NDArray] | None = None,
        aux: Mapping[str, NDArray] | None = None,
        ctx: Context | None = None,
        shape_dict: Mapping[str, Any] | None = None,
        type_dict: Mapping[str, Any] | None = None,
        stype_dict: Mapping[str, str] | None = None,
        skip_infer: bool = False,
        **kwargs: Any,
    ) -> Any:
        """A copy of the graph. The compiler optimizes every graph when it runs.

        Parameters
        ----------
        backend
            'MKLDNN' or 'default'. Another name gives a warning.
        args, aux
            Dicts of NDArrays by name, or None. They are not changed.
        ctx, shape_dict, type_dict, stype_dict, skip_infer, **kwargs
            Ignored hints: the compiler learns these from the bound arrays.
        """
        if not (isinstance(args, dict | None) and isinstance(aux, dict | None)):
            raise AssertionError("args and aux must be dicts of NDArrays by name, or None.")
        if backend not in _BACKENDS:
            warn(f"optimize_for: there is no graph backend {backend!r}, so the graph stays as it is.")
        if kwargs:
            options = ", ".join(map(repr, kwargs))
            warn(f"optimize_for: {options} would go to a graph backend, and Regluon's takes no options.")
        return self.__copy__()
