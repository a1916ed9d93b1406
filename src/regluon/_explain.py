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
    """Show what the compiler makes of a network: the passes that fire, and the code that it generates.

    If a prediction at these shapes runs as a plan of native kernels, the plan's steps follow, each with its layers.
    Nothing runs, so running statistics stay as they are, and so does whether the network is hybridized. Parameters
    whose initialization was deferred are initialized.

    Parameters
    ----------
    net : HybridBlock
        An initialized network. It need not be hybridized.
    *inputs : NDArray
        The arguments of a call, nested as the network takes them. Their shapes, dtypes and context count, and their
        values do not.
    training : bool
        Show the code of a call under ``autograd.record()``, instead of that for prediction.

    Returns
    -------
    str
        Text for people to read, which shows without quotes at a prompt or in a notebook.

    Examples
    --------
    >>> net = mx.gluon.nn.Conv2D(4, 3, activation="relu")
    >>> net.initialize()
    >>> "fuse_convolution" in regluon.explain(net, mx.nd.ones((1, 3, 8, 8)))
    True
    """
    if not isinstance(net, HybridBlock):
        raise TypeError(f"explain() needs a HybridBlock, got {type(net).__name__}. Only those are compiled.")
    if not inputs:
        raise TypeError("explain() needs example inputs after the network: explain(net, x).")
    was_traced = bool(net._cached_graph)
    try:
        variables, graph = net._get_graph(*inputs)
        arrays = net._flat_inputs(inputs)
        if wrong_types := [type(each).__name__ for each in arrays if not isinstance(each, NDArray)]:
            raise TypeError(f"explain() needs NDArrays as example inputs, got {wrong_types[0]}. Use mx.nd.array().")
        sources = tracing.find_sources(net, variables, graph, tracing.parameters_by_name(net))
        net._finish_deferred_params(inputs)
        ctx = net._common_context(arrays)
        operands = [arrays[source] if is_input else source.data(ctx) for is_input, source in sources]
        with autograd.record() if training else autograd.pause():
            compiled = ndarray.CachedOp(graph)._graph
            prediction = compiled.prediction(operands)
            return Explanation(compiled.program_for(operands).explain(prediction.plan if prediction else None))
    finally:
        if not was_traced:
            net._clear_cached_op()
