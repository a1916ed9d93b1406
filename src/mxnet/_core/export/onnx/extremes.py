"""Probes a graph at very small and very large sizes of its dynamic axes.

Near the example, a size can look fixed that is not: that of ``x[:5]``, or of a feature map with a large stride.
"""

from __future__ import annotations

import dataclasses

from mxnet._core.export.sizes import Prober
from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Value, nodes_of
from mxnet._core.registry.rules import UNKNOWN


def with_extremes(source: Source) -> Source:
    """The source with more probes after its own."""
    if not source.dynamic:
        return source
    example, probes = source.probes[0], list(source.probes)
    shapes = {node: example[Value(node)] for node in (*source.inputs, *source.weights)}
    prober = Prober(nodes_of(source.outputs), source.inputs, shapes)
    for name in dict.fromkeys(name for axes in source.dynamic.values() for name in axes.values()):
        size = prober.size_of(source.dynamic, name)
        for tries in ([2**power for power in range(max(size - 1, 0).bit_length())], [64 * size, 8 * size]):
            found = next(filter(None, (prober.at(source.dynamic, {name: each}) for each in tries)), None)
            if found:
                probes.append({value: found.get(value, (UNKNOWN,) * len(shape)) for value, shape in example.items()})
    return dataclasses.replace(source, probes=probes)
