"""Runs derived code where it can reach only PyTorch and the standard library."""

import builtins
import sys

from mxnet._core.export.pytorch.derived import Helpers
from mxnet._core.graph.ir import running_order


def import_plainly(name, *arguments):
    assert name.partition(".")[0] in {"torch", *sys.stdlib_module_names}
    return __import__(name, *arguments)


def namespace_of(helpers, *sources):
    namespace = {"__builtins__": {**vars(builtins), "__import__": import_plainly}, "__name__": "builtins"}
    exec("\n".join([*helpers.imports, helpers.code(), *sources]), namespace)
    return namespace


def functions_of(graphs, helpers=None):
    """For each symbol, ``f(training, device, **inputs)``, which gives a list of tensors. They share one module."""
    helpers, sources = helpers or Helpers(), []
    for number, graph in enumerate(graphs):
        names, lines = {}, [f"def graph{number}(training, device, **inputs):"]
        for node in running_order(graph._outputs):
            if node.op is None:
                names[node.outputs[0]] = f"inputs[{node.name!r}]"
                continue
            call = helpers.call(node, [names[each] for each in node.inputs], "training", "device")
            names.update((value, f"v{len(names)}") for value in node.outputs)
            lines.append(f"    {', '.join(names[each] for each in node.outputs)} = {call}")
        sources.append("\n".join([*lines, f"    return [{', '.join(names[each] for each in graph._outputs)}]"]))
    namespace = namespace_of(helpers, *sources)
    return [namespace[f"graph{number}"] for number in range(len(graphs))]
