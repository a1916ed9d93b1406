"""Quantizes a Gluon block."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Sequence
from typing import Any

from mxnet import autograd, name, ndarray, symbol
from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import as_classic
from mxnet.context import Context, cpu
from mxnet.contrib.quantization import _docs, _steps
from mxnet.contrib.quantization._batches import Arrays, arrays_in, as_array, batches_of, named
from mxnet.contrib.quantization._exclusions import Exclusions
from mxnet.gluon.block import HybridBlock, SymbolBlock, arguments, tracing
from mxnet.gluon.block.variables import with_current_dtypes
from mxnet.io import DataBatch
from mxnet.ndarray import NDArray
from mxnet.util import is_np_array

_CPU = cpu()
_NETWORK = """
network
    A float32 ``HybridBlock`` or ``SymbolBlock``. It need not be hybridized, and is left as it was.
exclude_layers
    The layers that stay in float32. Each is the name of a node (``conv0_fwd``), of a block (``conv0``) or of a fused
    node (``sg_mkldnn_conv_bn_act_0``), or a block's path (``features.4``). An unknown name warns.
exclude_layers_match
    Texts, which are no regular expressions: a node whose name contains one stays in float32.
exclude_operators
    The names of operators that stay in float32, such as ``FullyConnected``.
data_shapes
    A ``DataDesc`` or a ``(name, shape)`` for each input. Without ``calib_data`` it is required. With it, it says how
    many arrays of a batch are inputs.
"""
_COMMON = "\n".join(
    part.strip("\n") for part in (_NETWORK, _docs.CALIB_MODE, _docs.CALIB_DATA, _docs.SCHEME, _docs.PLACE)
)


def call_arguments(network: HybridBlock, arrays: Sequence[Any], is_exact: bool) -> list[Any]:
    """The arguments of a call, from a batch's arrays. Unless ``is_exact``, those may end in labels."""
    if network._cached_graph:
        count = len(network._cached_graph[0])
        if count == len(arrays) or (count < len(arrays) and not is_exact):
            return list(arguments.nest(map(as_array, arrays), network._in_format))
        if isinstance(network, SymbolBlock):
            raise ValueError(f"'{network.name}' takes {count} inputs, but the data has {len(arrays)}.")
    _, *taken = inspect.signature(network.hybrid_forward).parameters.values()
    if not any(each.kind is each.VAR_POSITIONAL for each in taken):
        positional = [each for each in taken if each.kind <= each.POSITIONAL_OR_KEYWORD]
        inputs = [each for each in positional if each.name not in network._reg_params]
        if len(arrays) < (required := sum(each.default is each.empty for each in inputs)):
            raise ValueError(f"'{network.name}' takes {required} inputs, but the data has {len(arrays)}.")
        # An optional argument that is no array, such as a flag, has a default other than None.
        arrays = arrays[: sum(each.default in (each.empty, None) for each in inputs)]
    return list(map(as_array, arrays))


def float_graph(network: HybridBlock, args: Sequence[Any]) -> tuple[tracing.Trace, Arrays]:
    """The graph with which ``network`` predicts on ``args``, and its parameters. Each call gives the same names."""
    params = tracing.parameters_by_name(network)
    with autograd.pause(), name.NameManager():
        if any(param._deferred_init for param in params.values()):
            ctx = next(iter(params.values())).list_ctx()[0]
            moved = (each.as_in_context(ctx) for each in arguments.present(args))
            network(*arguments.nest(moved, arguments.format_of(args, "input")))
    with autograd.pause(), name.NameManager():
        if isinstance(network, SymbolBlock):
            inputs, graph = network._cached_graph
            traced = tracing.Trace(inputs, graph, network._in_format, network._out_format, [], False)
        else:
            traced = tracing.trace(network, args)
    graph = with_current_dtypes(as_classic(traced.graph), params)
    used = set(graph.list_inputs())
    arrays = {key: as_classic(param._reduce()) for key, param in params.items() if key in used}
    return traced._replace(graph=graph), arrays


def _zeros_like(data_shapes: Any) -> list[NDArray]:
    is_list = isinstance(data_shapes, list | tuple)
    if not is_list or not all(isinstance(each, tuple) and each and isinstance(each[0], str) for each in data_shapes):
        raise ValueError(f"data_shapes must be a list of DataDesc or of (name, shape), but got {data_shapes!r}.")
    arrays = [ndarray.zeros(each[1], dtype=getattr(each, "dtype", "float32")) for each in data_shapes]
    return [array.as_np_ndarray() for array in arrays] if is_np_array() else arrays


@fill_doc(common=_COMMON, granularity=_docs.GRANULARITY, collector=_docs.COLLECTOR)
def quantize_net_v2(
    network: HybridBlock,
    quantized_dtype: str = "auto",
    quantize_mode: str = "full",
    quantize_granularity: str = "tensor-wise",
    exclude_layers: list[str] | None = None,
    exclude_layers_match: list[str] | None = None,
    exclude_operators: list[str] | None = None,
    calib_data: Any = None,
    data_shapes: Any = None,
    calib_mode: str = "none",
    num_calib_examples: int | None = None,
    ctx: Context = _CPU,
    LayerOutputCollector: Any = None,
    logger: Any = None,
) -> SymbolBlock:
    """``quantize_net``, with a choice of scales for dense layers and of a collector.

    Parameters
    ----------
    {common}
    {granularity}
    {collector}
    """
    if not isinstance(network, HybridBlock):
        raise ValueError(
            f"Only a HybridBlock has a graph to quantize, but got a {type(network).__name__}. "
            "Use HybridSequential instead of Sequential, or quantize the hybrid children one by one."
        )
    exclusions = Exclusions.of_block(exclude_layers, exclude_layers_match, exclude_operators)
    scheme = calib_mode, quantized_dtype, quantize_mode, quantize_granularity
    options = _steps.Options(ctx, exclusions, *scheme, logger, num_calib_examples, LayerOutputCollector)
    if calib_data is None and options.calibrates:
        raise ValueError(f"calib_data must be provided when calib_mode={calib_mode}.")
    if calib_data is None and data_shapes is None:
        raise ValueError("data_shapes required: without calib_data, nothing else tells the network's inputs.")

    described = None if data_shapes is None else _zeros_like(data_shapes)
    batches = iter([described]) if calib_data is None else batches_of(calib_data)
    first = next(batches)
    example = arrays_in(first)[: len(described) if described else None]
    is_exact = described is not None or isinstance(first, DataBatch)
    traced, params = float_graph(network, call_arguments(network, example, is_exact))
    names = [variable.name for variable in traced.inputs]
    data = (named(batch, calib_data, names) for batch in itertools.chain([first], batches))
    graph, weights, states = _steps.quantize(traced.graph, params, data, options, fuse=True)

    result = SymbolBlock(graph, [symbol.var(each) for each in names])
    result._set_graph(result._cached_graph, traced.in_format, traced.out_format)
    for param in result.params.values():
        param.grad_req = "null"
    result.params.load_dict(weights | states, ctx, cast_dtype=True, dtype_source="saved")
    result.hybridize()
    return result


@fill_doc(common=_COMMON)
def quantize_net(
    network: HybridBlock,
    quantized_dtype: str = "auto",
    quantize_mode: str = "full",
    exclude_layers: list[str] | None = None,
    exclude_layers_match: list[str] | None = None,
    exclude_operators: list[str] | None = None,
    calib_data: Any = None,
    data_shapes: Any = None,
    calib_mode: str = "none",
    num_calib_examples: int | None = None,
    ctx: Context = _CPU,
    logger: Any = None,
) -> SymbolBlock:
    """Convert a network to int8, for prediction. Returns a ``SymbolBlock`` on ``ctx``, with parameters of its own.

    It takes and gives float32, as ``network`` does. ``regluon.compare`` shows the error of each layer.

    Parameters
    ----------
    {common}

    Examples
    --------
    >>> net = mx.gluon.nn.Dense(1, in_units=2)
    >>> net.initialize(mx.init.One())
    >>> x = mx.nd.array([[1, 2], [3, 4]])
    >>> small = mx.contrib.quantization.quantize_net(net, calib_data=[x], calib_mode="naive")
    >>> small(x).round().asnumpy().tolist()
    [[3.0], [7.0]]
    """
    return quantize_net_v2(
        network,
        quantized_dtype,
        quantize_mode,
        exclude_layers=exclude_layers,
        exclude_layers_match=exclude_layers_match,
        exclude_operators=exclude_operators,
        calib_data=calib_data,
        data_shapes=data_shapes,
        calib_mode=calib_mode,
        num_calib_examples=num_calib_examples,
        ctx=ctx,
        logger=logger,
    )
