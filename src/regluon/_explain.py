"""Shows what the compiler makes of a network."""

from __future__ import annotations

from typing import Any

from mxnet import autograd, ndarray
from mxnet.gluon.block import HybridBlock, tracing
from mxnet.ndarray import NDArray


class Explanation(str):
    """Text that shows as it is at a prompt or in a notebook."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def explain(net: HybridBlock, *inputs: Any, training: bool = False) -> Explanation:
    """The passes that fire and the generated code, for ``net`` on inputs like these.

    With ``training``, it is the code of a call under ``autograd.record()``. Nothing runs, so running statistics stay
    as they are, and so does whether the network is hybridized. Deferred parameters are initialized.
    """
    if not isinstance(net, HybridBlock):
        raise TypeError(f"explain() needs a HybridBlock, got {type(net).__name__}. Only those are compiled.")
    if not inputs:
        raise TypeError("explain() needs example inputs after the network: explain(net, x).")
    was_traced = bool(net._cached_graph)
    try:
        variables, graph = net._get_graph(*inputs)
        arrays = net._flat_inputs(inputs)
        if strangers := [type(each).__name__ for each in arrays if not isinstance(each, NDArray)]:
            raise TypeError(f"explain() needs NDArrays as example inputs, got {strangers[0]}. Use mx.nd.array().")
        sources = tracing.find_sources(net, variables, graph, tracing.parameters_by_name(net))
        net._finish_deferred_params(inputs)
        ctx = net._common_context(arrays)
        operands = [arrays[source] if is_input else source.data(ctx) for is_input, source in sources]
        with autograd.record() if training else autograd.pause():
            return Explanation(ndarray.CachedOp(graph)._graph.program_for(operands).explain())
    finally:
        if not was_traced:
            net._clear_cached_op()
