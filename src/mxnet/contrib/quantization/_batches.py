"""Reads calibration data, and shows a collector what the float graph makes of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import autograd, ndarray
from mxnet._core import dtypes
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.expansion import expanded
from mxnet._core.graph.inference import infer_types
from mxnet._core.graph.ir import Node, Value, nodes_of
from mxnet._frontend.array_classes import as_classic
from mxnet.context import Context
from mxnet.gluon.block.arguments import present
from mxnet.io import DataBatch
from mxnet.ndarray import NDArray
from mxnet.ndarray._lending import lent

Arrays = dict[str, NDArray]


def batches_of(calib_data: Any) -> Iterator[Any]:
    """The batches from the first on. There is one at least."""
    is_iterable = isinstance(calib_data, Iterable) or hasattr(calib_data, "__getitem__")
    if not is_iterable or isinstance(calib_data, NDArray | np.ndarray | str | Mapping):
        raise ValueError(
            f"calib_data must be a DataIter, a DataLoader or a list of batches, but got {type(calib_data).__name__}."
        )
    if hasattr(calib_data, "reset"):
        calib_data.reset()
    is_empty = True
    for batch in calib_data:
        is_empty = False
        yield batch
    if is_empty:
        raise ValueError("calib_data has no batches. Give at least one, of data like that which the model will get.")


def arrays_in(batch: Any) -> list[Any]:
    """A DataBatch's data, or all that a DataLoader's batch holds, which may end in labels."""
    return list(batch.data) if isinstance(batch, DataBatch) else present(batch)


def as_array(item: Any) -> NDArray:
    if isinstance(item, np.ndarray):
        return ndarray.array(item, dtype=np.float32 if item.dtype == np.float64 else item.dtype)
    if not isinstance(item, NDArray):
        raise ValueError(f"A batch of calib_data must hold arrays, but has a {type(item).__name__}.")
    return item


def named(batch: Any, calib_data: Any, data_names: Sequence[str], label_names: Sequence[str] = ()) -> Arrays:
    """A batch's arrays under the graph's names: by the iterator's own names if they fit, and else in order."""
    items = arrays_in(batch)
    if len(items) < len(data_names):
        raise ValueError(f"The model takes the inputs {list(data_names)}, but a batch has only {len(items)} arrays.")
    own_names = [each[0] for each in getattr(calib_data, "provide_data", None) or ()]
    labels = (batch.label or ()) if isinstance(batch, DataBatch) else items[len(data_names) :]
    pairs = [
        *zip(own_names if set(own_names) >= set(data_names) else data_names, items, strict=False),
        *zip(label_names, labels, strict=False),
    ]
    return {name: as_classic(as_array(item)) for name, item in pairs}


def collect(
    wanted: Sequence[Value],
    params: Mapping[str, NDArray],
    batches: Iterable[Arrays],
    collector: Any,
    most_examples: int | None,
    ctx: Context,
) -> int:
    """Show ``collector`` the ``wanted`` values, batch by batch. Returns how many examples it saw."""
    wanted = expanded(wanted)  # as the compiler would, so that these are the values that it runs
    # Only what they need runs, so a loss asks for no labels, and each is dropped after its last use.
    inner = {value.node for node in nodes_of(wanted) for value in node.inputs}
    graph = CompiledGraph([value for value in wanted if value.node not in inner])
    graph.optimized, shown = False, set(wanted)

    def watch(node: Node, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        for value, tensor in zip(node.covers[0].outputs, outputs, strict=False):
            if value in shown:
                collector.collect(value.name.encode(), lent(tensor.clone(), ctx))

    graph.watcher = watch
    weights = {node: params[node.name].as_in_context(ctx) for node in graph.variables if node.name in params}
    types = infer_types(graph.nodes, {node: array._stored.dtype for node, array in weights.items()})
    count = 0
    for batch in batches:
        arrays = dict(weights)
        for node in graph.variables:
            if node.name in batch:
                array, dtype = batch[node.name], types.get(Value(node))
                arrays[node] = array.as_in_context(ctx).astype(dtypes.NUMPY_TYPES[dtype] if dtype else array.dtype)
            elif node not in weights:
                raise ValueError(f"{node.name!r} is neither a parameter nor among the inputs, which are {list(batch)}.")
            if Value(node) in shown:
                collector.collect(node.name.encode(), lent(arrays[node]._dense()._t.clone(), ctx))
        with autograd.pause():
            graph(NDArray, [arrays[node] for node in graph.variables], ctx)
        count += next(iter(batch.values())).shape[0]
        if most_examples is not None and count >= most_examples:
            break
    return count
