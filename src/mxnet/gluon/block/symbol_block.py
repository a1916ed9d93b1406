"""A block made from a graph."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet import symbol
from mxnet._core import dtypes
from mxnet._frontend.array_classes import as_classic, in_class_of
from mxnet.gluon.block import arguments, inference, variables
from mxnet.gluon.block.hybrid import HybridBlock
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.parameter.loading import FileName, quoted
from mxnet.gluon.parameter.variable import Contexts
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol


class SymbolBlock(HybridBlock):
    """A graph as a block: an exported model, or the inner layers of another network. It always runs compiled.

    Parameters
    ----------
    outputs
        What a call returns: a Symbol or a list of them.
    inputs
        The variable, or the list of them, that a call provides. Every other variable becomes a parameter of the same
        name.
    params
        A ``ParameterDict`` to share instead of making new parameters.

    Examples
    --------
    >>> net = mx.gluon.nn.Dense(1, in_units=2, activation="relu", prefix="fc_")
    >>> net.initialize(mx.init.One())
    >>> data = mx.sym.var("data")
    >>> before_relu = net(data).get_internals()["fc_fwd_output"]
    >>> features = mx.gluon.SymbolBlock(before_relu, data, params=net.collect_params())
    >>> features(mx.nd.array([[1, -3]])).asnumpy().tolist()
    [[-2.0]]
    """

    def __init__(self, outputs: Any, inputs: Any, params: ParameterDict | None = None) -> None:
        super().__init__()
        self._prefix = ""
        self._params = ParameterDict("", params)
        outputs, inputs = as_classic(outputs), as_classic(inputs)  # each call gives the class of its own inputs
        if isinstance(inputs, Symbol):
            inputs = list(inputs)
        if isinstance(outputs, list | tuple) and len(outputs) == 1:
            (outputs,) = outputs
        input_variables = _variables(inputs)
        graph = symbol.Group(arguments.present(outputs))
        self._set_graph(
            (input_variables, graph), arguments.format_of(inputs, "input"), arguments.format_of(outputs, "output")
        )
        self._make_parameters(input_variables, graph)

    def _make_parameters(self, inputs: list[Symbol], graph: Symbol) -> None:
        declared = {variable.name: inference.variable_dtypes(variable, {})[variable.name] for variable in inputs}
        known = {name: dtype for name, dtype in declared.items() if dtype is not None}
        states = set(graph.list_auxiliary_states())
        for name, dtype in inference.variable_dtypes(graph, known).items():
            if name not in declared and self.params._get_impl(name) is None:
                dtype = np.float32 if dtype is None else dtype
                self.params.get(name, dtype=dtype, allow_deferred_init=True, differentiable=name not in states)
        stem = os.path.commonprefix(list(self.params))  # noqa: RUF071 (names, not paths)
        self._reg_params = {name.removeprefix(stem): param for name, param in self.params.items()}

    @staticmethod
    def imports(
        symbol_file: FileName,
        input_names: str | Sequence[str],
        param_file: FileName | None = None,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
    ) -> SymbolBlock:
        """Load a model written by ``export`` or ``save_checkpoint``.

        Parameters
        ----------
        symbol_file
            The graph's JSON file.
        input_names
            The name, or the list of names, of the variables that a call provides: usually ``'data'``.
        param_file
            The file of the parameters, which take its dtypes. None leaves them uninitialized.
        ctx, allow_missing, ignore_extra
            How ``param_file`` is read, as for ``load_parameters``.
        """
        graph = symbol.load(os.fspath(symbol_file))
        names = [input_names] if isinstance(input_names, str) else input_names
        block = SymbolBlock(graph, [symbol.var(name) for name in names])
        if param_file is not None:
            block.params.load(param_file, ctx, allow_missing, ignore_extra, cast_dtype=True, dtype_source="saved")
            block._declare_current_dtypes()
        return block

    def __repr__(self) -> str:
        inputs, graph = self._cached_graph
        return f"{type(self).__name__}(\n{graph!r} : {len(inputs)} -> {len(graph)}\n)"

    def _state_before_first_call(self) -> dict[str, Any]:
        return {**super()._state_before_first_call(), "_cached_graph": self._cached_graph}

    def forward(self, x: Any, *args: Any) -> Any:
        """Run the graph on ``x`` and ``*args``, one per input. For Symbols, return a copy of it that reads them."""
        first = arguments.first_tensor((x, *args), self.name)
        if isinstance(first, NDArray):
            with first.context:
                return self._call_cached_op(x, *args)
        graph = variables.substitute(self._cached_graph[1], self._named_inputs((x, *args)))
        return in_class_of(first, arguments.nest(graph, self._out_format))

    def hybrid_forward(self, F: Any, x: Any, *args: Any, **kwargs: Any) -> Any:
        """A SymbolBlock has its graph instead."""
        raise NotImplementedError("A SymbolBlock has no hybrid_forward. Call the block itself.")

    def cast(self, dtype: Any) -> None:
        """Convert the parameters to ``dtype``. For 16-bit floats, those of BatchNorm are kept in float32."""
        inputs, graph = self._cached_graph
        is_half = dtypes.name(dtype) in ("float16", "bfloat16")
        kept_wide = variables.batch_norm_parameters(graph) if is_half else set()
        for name, param in self.params.items():
            param.cast("float32" if name in kept_wide else dtype)
        self._declare_current_dtypes([variable.name for variable in inputs])

    def _declare_current_dtypes(self, untyped: Sequence[str] = ()) -> None:
        inputs, graph = self._cached_graph
        self._cached_graph = inputs, variables.with_current_dtypes(graph, dict(self.params.items()), untyped)
        self._clear_graphs_that_include_self()

    def reset_ctx(self, ctx: Contexts) -> None:
        """Move all parameters to ``ctx``."""
        self.collect_params().reset_ctx(ctx)


def _variables(inputs: Any) -> list[Symbol]:
    found = list(arguments.leaves(inputs))
    for item in found:
        if not isinstance(item, Symbol):
            raise ValueError(f"The inputs of a SymbolBlock are made by mx.sym.var(), but one is {item!r}.")
        if len(item) != 1 or item.list_inputs() != item.list_outputs():
            raise AssertionError(f"The inputs of a SymbolBlock must be variables, but {item!r} is computed.")
    names = [variable.name for variable in found]
    if len(set(names)) < len(names):
        raise ValueError(f"The inputs of a SymbolBlock need different names, but are {quoted(names)}.")
    return found
