"""Sources for the exporters, from a block, a symbol or a row of the operator table."""

import numpy as np
import torch

import mxnet as mx
from mxnet._core.export.preparation import prepare
from mxnet._core.export.source import Weight
from mxnet.gluon.block.capturing import source_of
from tests.mxnet._core.ops import running


def of_block(net, *inputs, **options):
    """The block runs once first, so that its parameters have their shapes."""
    arrays = [mx.nd.array(each, dtype=each.dtype) if isinstance(each, np.ndarray) else each for each in inputs]
    net(*arrays)
    return source_of(net, arrays, **options)


def of_symbol(graph, example, weights=None, **options):
    states = graph.list_auxiliary_states()
    held = {name: Weight(name, torch.as_tensor(each), name not in states) for name, each in (weights or {}).items()}
    return prepare(
        "Net", graph._outputs, {name: torch.as_tensor(each) for name, each in example.items()}, held, **options
    )


def of_case(case, **options):
    """Every input of the operator is an input of the graph."""
    return of_symbol(running.symbol(case), dict(zip(running.input_names(case), case.inputs, strict=True)), **options)
