"""Converts finished float32 models to mixed precision."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from mxnet._core import dtypes
from mxnet._core.docstrings import fill_doc
from mxnet._core.graph.casting import converted
from mxnet._core.graph.inference import declared_type
from mxnet._core.registry.mixed_precision import Policy
from mxnet.context import Context, gpu
from mxnet.contrib.amp._policy import Condition, make_policy, names_in
from mxnet.gluon.block import HybridBlock, SymbolBlock, tracing
from mxnet.gluon.block.variables import with_current_dtypes
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

Arrays = dict[str, NDArray]
_FIRST_GPU = gpu(0)

_CASTS = """
target_dtype
    "float16" or "bfloat16".
target_dtype_ops, fp32_ops, conditional_fp32_ops
    Replace ``list_lp16_ops``, ``list_fp32_ops`` and ``list_conditional_fp32_ops``. None keeps a list.
excluded_sym_names
    The names of nodes that go on computing as they do.
cast_optional_params
    Let parameters that are only read in 16 bits have that type, in place of a cast.
"""


def _convert(
    sym: Symbol, policy: Policy, excluded: Any, arrays: Mapping[str, NDArray], cast: Collection[str]
) -> Symbol:
    if not isinstance(sym, Symbol):
        raise AssertionError(f"Expected a Symbol to convert, got {type(sym).__name__}.")
    excluded = set(names_in("excluded_sym_names", [] if excluded is None else excluded))
    types = {name: array._t.dtype for name, array in arrays.items()}
    return Symbol(converted(sym._outputs, policy, excluded, types, set(cast)))


def _as_declared(sym: Symbol, arrays: Mapping[str, NDArray]) -> Arrays:
    """The arrays, in the types that the graph's variables declare."""
    types = {node.name: dtypes.NUMPY_TYPES[dtype] for node in sym._variables() if (dtype := declared_type(node))}
    return {name: array.astype(types.get(name, array.dtype), copy=False) for name, array in arrays.items()}


@fill_doc(casts=_CASTS)
def convert_symbol(
    sym: Symbol,
    target_dtype: Any = "float16",
    target_dtype_ops: list[str] | None = None,
    fp32_ops: list[str] | None = None,
    conditional_fp32_ops: list[Condition] | None = None,
    excluded_sym_names: list[str] | None = None,
    data_names: list[str] | None = None,
    cast_optional_params: bool = False,
) -> Symbol:
    """A copy of a float32 graph with the casts of mixed precision. Its inputs and outputs keep their types.

    Parameters
    ----------
    sym
        The graph.
    {casts}
    data_names
        The variables that are no parameters, and so keep their type with ``cast_optional_params``.
    """
    policy = make_policy(target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, strict=True)
    data = names_in("data_names", [] if data_names is None else data_names)
    parameters = set(sym.list_inputs()) - set(data) if cast_optional_params and isinstance(sym, Symbol) else ()
    return _convert(sym, policy, excluded_sym_names, {}, parameters)


@fill_doc(casts=_CASTS)
def convert_model(
    sym: Symbol,
    arg_params: Arrays,
    aux_params: Arrays,
    target_dtype: Any = "float16",
    target_dtype_ops: list[str] | None = None,
    fp32_ops: list[str] | None = None,
    conditional_fp32_ops: list[Condition] | None = None,
    excluded_sym_names: list[str] | None = None,
    cast_optional_params: bool = False,
) -> tuple[Symbol, Arrays, Arrays]:
    """``convert_symbol`` for a checkpoint. Gives the new graph, and its arguments and states in their new types.

    Parameters
    ----------
    sym
        The float32 graph.
    arg_params, aux_params
        Its parameters and its auxiliary states, as dicts of NDArrays by name.
    {casts}
    """
    for argument, arrays in (("arg_params", arg_params), ("aux_params", aux_params)):
        if not isinstance(arrays, Mapping) or not all(isinstance(each, NDArray) for each in arrays.values()):
            raise AssertionError(f"{argument} must be a dict of NDArrays by name, got {arrays!r:.80}.")
    policy = make_policy(target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, strict=True)
    arrays = {**arg_params, **aux_params}
    graph = _convert(sym, policy, excluded_sym_names, arrays, arrays if cast_optional_params else ())
    return graph, _as_declared(graph, arg_params), _as_declared(graph, aux_params)


@fill_doc(casts=_CASTS)
def convert_hybrid_block(
    block: HybridBlock,
    target_dtype: Any = "float16",
    target_dtype_ops: list[str] | None = None,
    fp32_ops: list[str] | None = None,
    conditional_fp32_ops: list[Condition] | None = None,
    excluded_sym_names: list[str] | None = None,
    ctx: Context = _FIRST_GPU,
    cast_optional_params: bool = False,
) -> SymbolBlock:
    """``convert_symbol`` for a block. Gives a ``SymbolBlock`` with parameters of its own.

    Parameters
    ----------
    block
        A ``HybridBlock`` that has been hybridized and has run once, or a ``SymbolBlock``.
    {casts}
    ctx
        The context of the new parameters. The default is the first GPU.
    """
    if not isinstance(block, HybridBlock):
        raise AssertionError(f"Expected a HybridBlock or a SymbolBlock to convert, got {type(block).__name__}.")
    if not block._cached_graph:
        raise RuntimeError(f"'{block.name}' has no graph to convert yet. Call hybridize(), then run it once.")
    inputs, graph = block._cached_graph
    params, used = tracing.parameters_by_name(block), set(graph.list_inputs())
    graph, arrays, _ = convert_model(
        with_current_dtypes(graph, params),
        {name: param._reduce() for name, param in params.items() if name in used},
        {},
        target_dtype,
        target_dtype_ops,
        fp32_ops,
        conditional_fp32_ops,
        excluded_sym_names,
        cast_optional_params,
    )
    result = SymbolBlock(graph, inputs)
    result._set_graph(result._cached_graph, block._in_format, block._out_format)
    result.params.load_dict(arrays, ctx, cast_dtype=True, dtype_source="saved")
    for name, param in result.params.items():
        param.grad_req = params[name].grad_req
    return result


@fill_doc(casts=_CASTS)
def convert_bucketing_module(
    bucketing_mod: Any,
    target_dtype: Any = "float16",
    target_dtype_ops: list[str] | None = None,
    fp32_ops: list[str] | None = None,
    conditional_fp32_ops: list[Condition] | None = None,
    excluded_sym_names: list[str] | None = None,
    cast_optional_params: bool = False,
) -> Any:
    """``convert_model`` for every bucket, present or future. Gives a new module, which is not bound yet.

    Parameters
    ----------
    bucketing_mod
        A ``BucketingModule`` whose parameters are initialized.
    {casts}
    """
    if not hasattr(bucketing_mod, "_buckets"):
        raise AssertionError(f"Expected a BucketingModule to convert, got {type(bucketing_mod).__name__}.")
    if not bucketing_mod.params_initialized:
        raise ValueError("The BucketingModule has no parameters yet. Call init_params() or load a checkpoint first.")
    default = bucketing_mod._default
    weights, states = default.get_params() if default.binded else (default._arg_params, default._aux_params)
    options = target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, excluded_sym_names
    graph, arg_params, aux_params = convert_model(default.symbol, weights, states, *options, cast_optional_params)
    policy = make_policy(target_dtype, target_dtype_ops, fp32_ops, conditional_fp32_ops, strict=True)
    arrays = {**weights, **states}

    def generate(key: Any) -> tuple[Symbol, Any, Any]:
        made, data_names, label_names = bucketing_mod._sym_gen(key)
        original, cast = bucketing_mod._stored_graphs.get(key, made), arrays if cast_optional_params else ()
        return _convert(original, policy, excluded_sym_names, arrays, cast), data_names, label_names

    key, fixed = bucketing_mod._default_bucket_key, bucketing_mod._fixed_param_names
    return type(bucketing_mod).load_dict(
        {key: graph}, generate, key, arg_params, aux_params, fixed_param_names=fixed, **bucketing_mod._options
    )
