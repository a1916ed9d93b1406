"""Blocks that can be traced into a graph and compiled."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import Any

from mxnet import ndarray
from mxnet._core.distributed.threads import one_thread_at_a_time
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError, warn
from mxnet._core.modes import thread
from mxnet._frontend.array_classes import is_numpy
from mxnet.context import Context
from mxnet.gluon._docs import NAMING
from mxnet.gluon.block import arguments, inference, tracing
from mxnet.gluon.block.arguments import ARRAY, Format
from mxnet.gluon.block.base import Block
from mxnet.gluon.block.classic_operators import CLASSIC_FORMS, for_both_classes
from mxnet.gluon.block.export import write_model
from mxnet.gluon.block.hooks import Hook
from mxnet.gluon.block.tree import walk
from mxnet.gluon.parameter import DeferredInitializationError, Parameter, ParameterDict, shapes
from mxnet.gluon.parameter.loading import FileName, quoted
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

# These ask for operator fusion on the CPU, which the compiler always does.
_ORDINARY_BACKENDS = (None, "MKLDNN", "ONEDNN")
_ONE_ARRAY = [ARRAY]


@fill_doc(naming=NAMING)
class HybridBlock(Block):
    """A block whose computation is written once, in ``hybrid_forward``, for both arrays and symbols.

    It runs eagerly until ``hybridize()``. From then on the first call traces it into a graph, and every call runs
    that graph as compiled code. So Python's own control flow and side effects happen at the first call only.

    The children of a HybridBlock must be HybridBlocks.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> class Scale(mx.gluon.HybridBlock):
    ...     def __init__(self, **kwargs):
    ...         super().__init__(**kwargs)
    ...         self.factor = self.params.get("factor", shape=(1,), init=mx.init.Constant(3))
    ...     def hybrid_forward(self, F, x, factor):
    ...         return F.broadcast_mul(x, factor)
    >>> net = Scale()
    >>> net.initialize()
    >>> net.hybridize()
    >>> net(mx.nd.array([1, 2])).asnumpy().tolist()
    [3.0, 6.0]
    """

    _cached_op_operands: tracing.Operands | None = None
    _takes_numpy = False  # the class of the first input that the cached operator was built for
    _gives_numpy: bool | None = None  # a graph from a file gives the class that it is given

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if cls.__module__.startswith("mxnet.") and "hybrid_forward" in vars(cls):
            cls.hybrid_forward = for_both_classes(cls.hybrid_forward)  # type: ignore[method-assign]

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        super().__init__(prefix=prefix, params=params)
        self._active = False
        self._flags: list[tuple[str, Any]] = []
        self._callback: Hook | None = None
        self._monitor_all = False
        self._cached_graph: Any = ()  # once traced: the input variables and the graph
        self._in_format: Format = None
        self._out_format: Format = None
        self._layer_results: list[Symbol] = []
        self._cached_op: Any = None
        self._cached_op_args: list[tracing.Source] = []
        # The ancestors whose graphs include this block, by id. Telling them of a change spares every call a search.
        self._traced_into: dict[int, weakref.ref[HybridBlock]] = {}

    def __getstate__(self) -> dict[str, Any]:
        # A copy traces and compiles for itself.
        return {**vars(self), **self._state_before_first_call(), "_traced_into": {}}

    def _state_before_first_call(self) -> dict[str, Any]:
        return {
            "_cached_graph": (),
            "_layer_results": [],
            "_cached_op": None,
            "_cached_op_args": [],
            "_cached_op_operands": None,
        }

    def _clear_cached_op(self) -> None:
        """Make the next call trace again."""
        vars(self).update(self._state_before_first_call())

    def _clear_graphs_that_include_self(self) -> None:
        self._clear_cached_op()
        while self._traced_into:
            if (ancestor := self._traced_into.popitem()[1]()) is not None:
                ancestor._clear_cached_op()

    def register_child(self, block: Block, name: str | None = None) -> None:
        """Make ``block``, which must be a HybridBlock, a child, under ``name`` or else its position."""
        if not isinstance(block, HybridBlock):
            raise ValueError(
                f"Children of HybridBlock '{self.name}' must also be HybridBlocks, but got {type(block).__name__}. "
                "Use HybridSequential instead of Sequential, or derive the parent from Block."
            )
        super().register_child(block, name)
        self._clear_graphs_that_include_self()

    def cast(self, dtype: Any) -> None:
        """Convert the parameters of the whole tree to ``dtype``."""
        super().cast(dtype)
        self._clear_graphs_that_include_self()

    # Compiling

    def hybridize(
        self,
        active: bool = True,
        backend: str | None = None,
        clear: bool = True,
        static_alloc: bool = False,
        static_shape: bool = False,
        inline_limit: int = 2,
        forward_bulk_size: int | None = None,
        backward_bulk_size: int | None = None,
        **kwargs: Any,
    ) -> None:
        """Switch compiled execution on or off, for this block and its descendants.

        Parameters
        ----------
        active
            Whether calls run the compiled graph. False goes back to running eagerly.
        backend
            None, ``'MKLDNN'`` and ``'ONEDNN'`` all mean the ordinary compiler. Others warn, and use it too.
        clear
            Whether to forget a graph that is already traced.
        static_alloc, static_shape, inline_limit, forward_bulk_size, backward_bulk_size
            Tuning hints. They never change results.
        **kwargs
            Options of a backend. The compiler takes none, so they warn.
        """
        if backend not in _ORDINARY_BACKENDS:
            warn(f"hybridize: there is no graph backend {backend!r}, so Regluon's own compiler is used.")
        if kwargs:
            warn(f"hybridize: {quoted(list(kwargs))} would go to a graph backend, and Regluon's takes no options.")
        if active and (self._forward_hooks or self._forward_pre_hooks):
            warn(f"'{self.name}' has forward hooks. Inside a hybridized parent they run only once, on Symbols.")
        hints = {
            "static_alloc": static_alloc,
            "static_shape": static_shape,
            "inline_limit": inline_limit,
            "forward_bulk_size": forward_bulk_size,
            "backward_bulk_size": backward_bulk_size,
        }
        self._active = active
        self._flags = [(hint, value) for hint, value in hints.items() if value is not None]
        if clear:
            self._clear_cached_op()
        super().hybridize(active, **dict(self._flags))

    def optimize_for(
        self,
        x: Any,
        *args: Any,
        backend: str | None = None,
        clear: bool = False,
        static_alloc: bool = False,
        static_shape: bool = False,
        inline_limit: int = 2,
        forward_bulk_size: int | None = None,
        backward_bulk_size: int | None = None,
        **kwargs: Any,
    ) -> None:
        """Hybridize, trace and initialize for these inputs without running, so that ``export`` can follow.

        Parameters
        ----------
        x, *args
            NDArrays like those that a call will get.
        clear
            Whether a block that is already hybridized forgets its graph.
        backend, static_alloc, static_shape, inline_limit, forward_bulk_size, backward_bulk_size, **kwargs
            As for ``hybridize``.
        """
        inputs = (x, *args)
        if isinstance(arguments.first_tensor(inputs, self.name), Symbol):
            raise ValueError(f"optimize_for of '{self.name}' needs NDArrays as example inputs, but got Symbols.")
        self.hybridize(
            True,
            backend=backend,
            clear=clear or not self._active,
            static_alloc=static_alloc,
            static_shape=static_shape,
            inline_limit=inline_limit,
            forward_bulk_size=forward_bulk_size,
            backward_bulk_size=backward_bulk_size,
            **kwargs,
        )
        self._build_cache(*inputs)

    def register_op_hook(self, callback: Hook, monitor_all: bool = False) -> None:
        """Once hybridized, call ``callback(name, op_name, array)`` for each operator's outputs.

        The names are ``bytes``. With ``monitor_all`` it is called for the inputs too.
        """
        self._callback, self._monitor_all = callback, monitor_all
        if self._cached_op is not None:
            self._attach_monitor(self._cached_op)
        super().register_op_hook(callback, monitor_all)

    def _attach_monitor(self, cached_op: Any) -> None:
        if (callback := self._callback) is not None:
            cached_op.set_monitor(lambda name, op, out: callback(name.encode(), op.encode(), out), self._monitor_all)

    def _get_graph(self, *args: Any) -> tuple[list[Symbol], Symbol]:
        """The input variables and the graph, traced with arguments like ``args`` if there is none yet."""
        if not self._cached_graph:
            traced = tracing.trace(self, args)
            self._set_graph((traced.inputs, traced.graph), traced.in_format, traced.out_format)
            self._layer_results, self._gives_numpy = traced.layer_results, traced.gives_numpy
        return self._cached_graph

    def _set_graph(self, graph: tuple[list[Symbol], Symbol], in_format: Format, out_format: Format) -> None:
        self._cached_graph, self._in_format, self._out_format = graph, in_format, out_format
        self._gives_numpy = None
        for block in walk(self):
            if block is not self and isinstance(block, HybridBlock):
                block._traced_into[id(self)] = weakref.ref(self)

    def _build_cache(self, *args: Any) -> None:
        inputs, graph = self._get_graph(*args)
        params = tracing.parameters_by_name(self)
        sources = tracing.find_sources(self, inputs, graph, params)
        self._finish_deferred_params(args)
        self._takes_numpy = is_numpy(arguments.first_tensor(args, self.name))
        gives_numpy = self._takes_numpy if self._gives_numpy is None else self._gives_numpy
        cached_op = ndarray.CachedOp(graph.as_np_ndarray() if gives_numpy else graph, self._flags)
        self._attach_monitor(cached_op)
        self._cached_op_args, self._cached_op = sources, cached_op

    # Deferred shapes

    def _named_inputs(self, args: Sequence[Any]) -> dict[str, Any]:
        inputs, _ = self._get_graph(*args)
        return {variable.name: array for variable, array in zip(inputs, self._flat_inputs(args), strict=True)}

    def infer_shape(self, *args: Any) -> None:
        """Complete the shapes of the parameters from ``*args``, arrays like those that a call will get."""
        inputs = self._named_inputs(args)
        inference.infer_shapes(self._cached_graph[1], self._layer_results, inputs, tracing.parameters_by_name(self))

    def infer_type(self, *args: Any) -> None:
        """Complete the dtypes of the parameters from ``*args``, arrays like those that a call will get."""
        inputs = self._named_inputs(args)
        inference.infer_dtypes(self._cached_graph[1], inputs, tracing.parameters_by_name(self))

    def _deferred_infer_shape(self, *args: Any) -> None:
        try:
            self.infer_shape(*args)
        except (MXNetError, ValueError, TypeError, AttributeError, AssertionError, NotImplementedError) as error:
            raise ValueError(
                f"Deferred initialization of '{self.name}' failed, because tracing it with Symbols did not give "
                f"the shapes of its parameters. {error}"
            ) from error

    @one_thread_at_a_time
    def _finish_deferred_params(self, args: Sequence[Any]) -> None:
        """Initialize the waiting parameters of the whole tree, but for those whose shapes the trace cannot tell."""
        waiting = {name: param for name, param in tracing.parameters_by_name(self).items() if param._deferred_init}
        if not waiting:
            return
        self._deferred_infer_shape(*args)
        # In the order of their use, as when running eagerly, so that a seed gives the same network either way.
        for name in [*self._get_graph(*args)[1].list_inputs(), *waiting]:
            if name in waiting and shapes.is_known(waiting[name].shape):
                waiting[name]._finish_deferred_init()

    @one_thread_at_a_time
    def _finish_own_deferred_params(self, args: Sequence[Any]) -> None:
        own: list[Parameter] = [*self.params.values(), *self._reg_params.values()]
        if not all(shapes.is_known(param.shape) for param in own):
            self._clear_cached_op()  # an eager block may take other arguments at each call
            self._deferred_infer_shape(*args)
        for param in own:
            param._finish_deferred_init()

    # Running

    def forward(self, x: Any, *args: Any) -> Any:
        """Run ``hybrid_forward`` on ``x`` and ``*args``: Symbols build a graph; NDArrays run eagerly or compiled."""
        is_plain = isinstance(x, NDArray) and (not args or set(map(type, args)) == {type(x)})
        first = x if is_plain else arguments.first_tensor((x, *args), self.name)
        if not isinstance(first, NDArray):
            return tracing.call_on_symbols(self, (x, *args))
        ctx = first.context
        with ctx:  # operators without inputs, such as F.zeros, make their arrays beside the data
            if self._active:
                return self._call_cached_op(x, *args)
            try:
                params = {key: param.data(ctx) for key, param in self._reg_params.items()}
            except DeferredInitializationError:
                params = None
            if params is None:
                self._finish_own_deferred_params((x, *args))
                params = {key: param.data(ctx) for key, param in self._reg_params.items()}
            method: Any = self.hybrid_forward
            classic = CLASSIC_FORMS.get(getattr(method, "__func__", None))
            if classic is None or first._is_numpy or thread.modes.numpy_arrays:
                return method(ndarray, x, *args, **params)
            return classic(method.__self__, ndarray, x, *args, **params)

    def hybrid_forward(self, F: Any, x: Any, *args: Any, **kwargs: Any) -> Any:
        """The computation, which subclasses provide.

        Parameters
        ----------
        F
            The module to take operators from: ``mx.nd`` when running eagerly, and ``mx.sym`` when tracing.
            For ``mx.np`` arrays, use its ``F.np`` and ``F.npx``.
        x, *args
            The arguments of the call, as NDArrays or Symbols to match ``F``.
        **kwargs
            The value of each parameter that is an attribute of the block, under the attribute's name.
        """
        raise NotImplementedError(f"{type(self).__name__} must define hybrid_forward().")

    def _flat_inputs(self, args: Sequence[Any]) -> list[Any]:
        """One value for each input variable of the graph."""
        given = arguments.format_of(args, "input")
        if given != self._in_format and not arguments.same_call(given, self._in_format):
            raise ValueError(
                f"The arguments of '{self.name}' have the structure {given}, but its graph takes {self._in_format} "
                "(0 is an array, -1 is None). Pass the same structure, or call hybridize() to trace it again."
            )
        return arguments.present(args)

    def _common_context(self, arrays: Sequence[NDArray]) -> Context:
        ctx = arrays[0].context
        for array in arrays:
            if array.context is not ctx and array.context != ctx:
                raise ValueError(
                    f"The inputs of hybridized '{self.name}' must be on one context, but are on {ctx} and "
                    f"{array.context}. Move them with as_in_context()."
                )
        return ctx

    @one_thread_at_a_time
    def _build_cache_once(self, *args: Any) -> None:
        if self._cached_op is None:
            self._build_cache(*args)

    def _gather_operands(self, arrays: Sequence[NDArray], ctx: Context) -> list[NDArray]:
        """Parameters are read at each call, so casting, moving or loading them needs no notice."""
        known, sources = self._cached_op_operands, self._cached_op_args
        if known is not None and known.serves(sources, ctx):
            return known.gather(arrays)
        operands = [arrays[source] if is_input else source.data(ctx) for is_input, source in sources]
        self._cached_op_operands = tracing.Operands.of(sources, ctx)
        return operands

    def _call_cached_op(self, *args: Any) -> Any:
        if self._cached_op is None:
            self._build_cache_once(*args)
        arrays: Sequence[NDArray]
        if len(args) == 1 and self._in_format == _ONE_ARRAY and isinstance(args[0], NDArray):
            arrays, ctx = args, args[0].context
        else:
            arrays = self._flat_inputs(args)
            ctx = self._common_context(arrays)
        if arrays[0]._is_numpy is not self._takes_numpy:
            self._clear_cached_op()  # so that the other class gives the results or the error that it gives eagerly
            self._build_cache_once(*args)
        try:
            operands = self._gather_operands(arrays, ctx)
        except DeferredInitializationError:
            operands = None
        if operands is None:
            self._finish_deferred_params(args)
            operands = self._gather_operands(arrays, ctx)
        result = self._cached_op(*operands)
        if isinstance(result, NDArray):
            return result if self._out_format == ARRAY else arguments.nest([result], self._out_format)
        return arguments.nest(result, self._out_format)

    # Files

    def export(self, path: FileName, epoch: int = 0, remove_amp_cast: bool = True) -> None:
        """Write the graph and the parameters, for ``SymbolBlock.imports``. Hybridize the block and call it once first.

        The graph's input is called ``data``; several are ``data0``, ``data1`` and so on.

        Parameters
        ----------
        path
            Starts the names of the two files, ``<path>-symbol.json`` and ``<path>-<epoch>.params``.
        epoch
            The number in the second name, where it is padded to four digits.
        remove_amp_cast
            Whether to leave the casts of automatic mixed precision out of the graph.

        Examples
        --------
        >>> net = mx.gluon.nn.Dense(1)
        >>> net.initialize(mx.init.One())
        >>> net.hybridize()
        >>> _ = net(mx.nd.zeros((1, 2)))
        >>> net.export("net")
        >>> loaded = mx.gluon.SymbolBlock.imports("net-symbol.json", "data", "net-0000.params")
        >>> loaded(mx.nd.array([[2, 3]])).asnumpy().tolist()
        [[5.0]]
        """
        if not self._cached_graph:
            raise RuntimeError(f"'{self.name}' has no graph to export yet. Call hybridize(), then run it once.")
        write_model(self._cached_graph[1], tracing.parameters_by_name(self), path, epoch, remove_amp_cast)

    def _describe_graph(self) -> dict[str, Any]:
        if not (self._active and self._cached_graph):
            return {"hybridized": False}
        inputs, graph = self._cached_graph
        return {
            "in_format": self._in_format,
            "out_format": self._out_format,
            "inputs": [variable.tojson() for variable in inputs],
            "symbol": graph.tojson(remove_amp_cast=False),
            "hybridized": True,
        }

    def _adopt_graph(self, graph: tuple[list[Symbol], Symbol], in_format: Format, out_format: Format) -> None:
        """Run a graph from a file instead of tracing one."""
        self._clear_cached_op()
        self._set_graph(graph, in_format, out_format)
        self._active = True
