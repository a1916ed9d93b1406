"""A compiled graph that is called like an operator."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from mxnet._core.devices import Context, place
from mxnet._core.errors import MXNetError
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.ir import Node, Value
from mxnet._core.imperative.array import own_memory
from mxnet._core.imperative.eager import deliver
from mxnet._frontend.array_classes import is_numpy
from mxnet.ndarray.ndarray import NDArray, _numpy_class

# Tuning hints for MXNet's executor. Every graph gets the same fast path here.
_HINTS = frozenset(
    {
        "backward_bulk_size",
        "data_indices",
        "forward_bulk_size",
        "inline_limit",
        "is_dynamic",
        "param_indices",
        "static_alloc",
        "static_shape",
    }
)


class SymbolLike(Protocol):
    """A Symbol, whose package is built on this one."""

    @property
    def _outputs(self) -> Sequence[Value]: ...


class CachedOp:
    """Compiles ``sym``. Call it with one array for each of ``sym.list_inputs()``.

    ``flags`` are pairs of a name and a value: the tuning hints of ``hybridize``, which never change results.
    The results are ``mx.np`` arrays if ``sym`` is a symbol of ``mx.np``.
    """

    def __init__(self, sym: SymbolLike, flags: Iterable[tuple[str, Any]] = ()) -> None:
        if unknown := sorted(dict(flags).keys() - _HINTS):
            raise MXNetError(f"Unknown flag {', '.join(unknown)}. The flags are {', '.join(sorted(_HINTS))}.")
        self._symbol = sym
        self._array_class = _numpy_class() if is_numpy(sym) else NDArray
        self._graph = CompiledGraph(sym._outputs)
        self._context: Context | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return CachedOp, (self._symbol,)

    def __call__(self, *args: NDArray, out: Any = None, default_ctx: Context | None = None) -> Any:
        for kind in set(map(type, args)):
            if not issubclass(kind, NDArray):
                raise TypeError(f"A compiled graph takes NDArrays, got {kind.__name__}.")
        self._context = args[0]._ctx if args else default_ctx
        results = self._graph(self._array_class, args, default_ctx)
        if out is not None:
            return deliver(results, out)
        return results[0] if len(results) == 1 else results

    def explain(self) -> str:
        """The passes that fired, the generated code and any native plan, for the last call."""
        if self._graph.last_program is None:
            raise MXNetError("A graph is compiled for its inputs, so call it once before explain().")
        return self._graph.last_program.explain(self._graph.last_plan)

    def set_monitor(self, callback: Callable[[str, str, NDArray], None] | None, monitor_all: bool = False) -> None:
        """Have ``callback(name, operator, copy)`` see each node's outputs and, with ``monitor_all``, its inputs."""
        owner = weakref.proxy(self)  # the graph holds `watch`, and this holds the graph

        def watch(node: Node, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
            assert callback is not None
            names = [f"{node.name}_{name}" for name in node.input_names] if monitor_all else []
            seen = [*zip(names, inputs, strict=False), *zip((v.name for v in node.outputs), outputs, strict=True)]
            for name, tensor in seen:
                copy = own_memory(tensor.data, [tensor])
                callback(name, node.op_name, owner._array_class._wrap(copy, place(owner._context)[0]))

        self._graph.watcher = None if callback is None else watch
        self._graph.optimized = callback is None  # a monitor is promised every node as it was written
