"""Runs random prediction graphs as plans, against their definitions in float64.

    python -m tests.mxnet._core.graph.planning.sweep FIRST_SEED COUNT

The seeds run in a child process, so that a crash or a hang is a failure like any other.
"""

import faulthandler
import json
import math
import os
import subprocess
import sys
import traceback

import numpy as np
import torch

import mxnet as mx
from mxnet._core.graph.planning import memory
from mxnet._core.kernels import buffers, native
from tests.mxnet._core.graph.planning import elementwise, layers
from tests.mxnet._core.graph.planning.drawing import Drawing
from tests.paths import ROOT

HANG_SECONDS = 120  # a graph takes a fraction of a second
INSTRUCTION_SETS = [name for name in native.instruction_sets() if name != "baseline"]
PLACES = (*layers.HOSTS, "prologue", "alone")
OPERATIONS = list(elementwise.OPERATIONS)
ROUND = len(PLACES) * len(OPERATIONS) // 4  # so many seeds put every operation in every place
_LARGEST = 30_000  # elements


def _images(drawing):
    sides = (drawing.pick(1, drawing.between(2, 7), drawing.between(2, 13)) for _ in range(2))
    return drawing.normal(drawing.pick(1, 1, 2, 3), drawing.pick(1, 3, 8, drawing.between(2, 20)), *sides)


def _placed(drawing, place, operation):
    x = _images(drawing)
    if place in layers.HOSTS:
        return elementwise.apply(drawing, layers.HOSTS[place](drawing, x), operation)
    x = layers.plain(drawing, x)
    drawing.outputs.append(x)  # so that the chain cannot be its epilogue
    x = elementwise.apply(drawing, x, operation)
    return layers.pointwise(drawing, x) if place == "prologue" else x


def draw(seed):
    """Four operations in the place whose turn it is, and then random layers."""
    drawing = Drawing(seed)
    turn, place = divmod(seed, len(PLACES))
    drawing.is_orderly = True
    for index in range(4 * turn, 4 * turn + 4):
        drawing.outputs.append(_placed(drawing, PLACES[place], OPERATIONS[index % len(OPERATIONS)]))
        drawing.terms.clear()  # another reader would undo the fusion
    drawing.is_orderly, x = False, _images(drawing)
    for _ in range(drawing.between(3, 8)):
        x = drawing.tamed(x) if x.exact.numel() < _LARGEST and x.shape[1] < 200 else _images(drawing)
        x = drawing.pick(*layers.LAYERS)(drawing, x)
        if drawing.terms and drawing.chance(0.15):
            drawing.outputs.append(drawing.pick(*drawing.terms))
    drawing.outputs.append(x)
    # A graph that gives an input, or a value twice, has no plan.
    by_name = {term.symbol.name: term for term in drawing.outputs}
    drawing.outputs = [term for name, term in by_name.items() if name not in drawing.inputs]
    return drawing


def _cases_in(plan, labels):
    """The kinds of step, what each is the main work of, and the operations that it does before and after that."""
    joins = {name for name, label in labels.items() if "concat" in label}
    for kind, nodes in plan.steps:
        covered = [each for node in nodes for each in node.covers]
        own = [labels[each.name] for each in covered if each.name in labels]
        joins.difference_update(each.name for each in covered)
        yield kind
        yield from (f"{label}: {kind}" for label in own)
        for host in (each for each in covered if labels.get(each.name) in (*layers.HOSTS, "pointwise")):
            for other in (each for each in covered if each.name in labels):
                yield f"{labels[other.name]}: {'prologue' if other.serial < host.serial else labels[host.name]}"
    if joins:
        yield "a concatenation without a copy"


def _runner(drawing, arrays):
    """A compiled graph, and a function that calls it."""
    symbol = mx.sym.Group([term.symbol for term in drawing.outputs])
    if drawing.chance(0.3):
        arguments, states = symbol.list_arguments(), symbol.list_auxiliary_states()
        executor = symbol.bind(mx.cpu(), [arrays[name] for name in arguments], aux_states=[arrays[n] for n in states])
        return executor._graph, executor.forward
    function = mx.nd.CachedOp(symbol)
    operands = [arrays[name] for name in symbol.list_inputs()]
    return function._graph, lambda: function._graph(mx.nd.NDArray, operands)


def faults_of(drawing, seen):
    arrays = {name: mx.nd.array(values) for name, values in drawing.inputs.items()}
    graph, run = _runner(drawing, arrays)
    for instructions in INSTRUCTION_SETS:
        torch.set_num_threads(drawing.between(1, 3))
        with native.use_instruction_set(instructions):
            first, second = ([output.asnumpy() for output in run()] for _ in range(2))
        torch.set_num_threads(1)
        if graph.last_plan is None:
            seen.add("no plan")
            continue
        seen.update(_cases_in(graph.last_plan, drawing.labels))
        for term, found, again in zip(drawing.outputs, first, second, strict=True):
            exact = term.exact.numpy()
            error = np.abs(found - exact).max() if found.shape == exact.shape else math.inf
            if not error <= 1e-4 * max(1, np.abs(exact).max()):
                yield f"{instructions}: {term.symbol.name} is off by {error:.2g}\n{graph.last_plan.explain()}"
            elif found.tobytes() != again.tobytes():
                yield f"{instructions}: {term.symbol.name} differs in the second call"
    for name, values in drawing.inputs.items():
        if arrays[name].asnumpy().tobytes() != values.tobytes():
            yield f"the input {name} was written"


def check(seeds):
    """The child's part. It names each seed first, for the case that it dies, and at last the cases that it has seen."""
    seen, empty, takes_over = set(), buffers.empty, memory._takes_over

    def poisoned(shape, dtype):
        return empty(shape, dtype).fill_(math.nan if dtype.is_floating_point else 113)

    def watched(*arguments):
        seen.add(f"addend {'overwritten' if (answer := takes_over(*arguments)) else 'kept'}")
        return answer

    buffers.empty, memory._takes_over = poisoned, watched
    torch.set_num_threads(1)
    for seed in seeds:
        print(seed, flush=True)
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            faults = list(faults_of(draw(seed), seen))
        except Exception:
            faults = [traceback.format_exc()]
        if faults:
            print(f"Seed {seed}: {faults[0]}", file=sys.stderr, flush=True)
    print(json.dumps(sorted(seen)))


def sweep(seeds):
    """What a child process finds wrong with a range of seeds, as text, and the cases that they hold."""
    child = subprocess.run(
        [sys.executable, "-c", f"from tests.mxnet._core.graph.planning.sweep import check; check({seeds!r})"],
        cwd=ROOT,
        env={**os.environ, "MALLOC_PERTURB_": "127", "OMP_WAIT_POLICY": "passive"},  # threads may outnumber cores
        capture_output=True,
        text=True,
    )
    last = child.stdout.splitlines()[-1] if child.stdout else "none"
    if child.returncode:
        return f"{child.stderr}The process ended with status {child.returncode} at seed {last}.", set()
    return child.stderr, set(json.loads(last))


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    text, _ = sweep(range(first, first + count))
    print(text or f"Seeds {first} to {first + count - 1} pass on {', '.join(INSTRUCTION_SETS)}.")
    sys.exit(bool(text))
