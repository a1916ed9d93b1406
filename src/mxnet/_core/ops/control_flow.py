"""The operators that run subgraphs: what ``sym.contrib.foreach``, ``while_loop`` and ``cond`` put in a graph.

Their attributes are those of MXNet's files. Each ``*_locs`` ties the node's inputs to a subgraph's variables.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Protocol, runtime_checkable

import torch
from torch import Tensor

from mxnet._core.registry.attributes import Attrs, Ints, Parser
from mxnet._core.registry.operators import numbered, op, require_plausible
from mxnet._core.registry.rules import UNKNOWN, Facts, Shapes, require


@runtime_checkable
class Subgraph(Protocol):
    """What these operators need of a graph. ``graph/subgraph.py`` provides it."""

    variables: list[Any]
    outputs: list[Any]

    def written(self) -> list[int]: ...

    def infer(self, kind: Facts[Any], given: Sequence[Any]) -> tuple[list[Any], list[Any]]: ...

    def run(self, tensors: Sequence[Tensor], training: bool) -> list[Tensor]: ...

    def empty_stacks(self, tensors: Sequence[Tensor], count: int) -> list[Tensor]: ...


def _read_subgraphs(value: Any) -> tuple[Subgraph, ...]:
    if not all(isinstance(each, Subgraph) for each in value):
        raise TypeError
    return tuple(value)


Subgraphs = Annotated[
    tuple[Subgraph, ...], Parser("what mx.sym.contrib's control-flow functions make", _read_subgraphs)
]
Wiring = Sequence[Sequence[int]]  # for each subgraph, the node's input that each of its variables reads


def _properties(wiring: Callable[[Attrs], Wiring], output_counts: Callable[[Attrs], list[int]]) -> dict[str, Any]:
    def check(attrs: Attrs) -> None:
        count = attrs.num_args - len(attrs.subgraphs)
        require_plausible(count, "the number of inputs")
        found = [(len(each.variables), len(each.outputs)) for each in attrs.subgraphs]
        wanted = list(zip(map(len, wiring(attrs)), output_counts(attrs), strict=True))
        require(found == wanted, f"its subgraphs must have {wanted} inputs and outputs, got {found}.")
        require(all(0 <= each < count for wires in wiring(attrs) for each in wires), "a location is out of range.")
        require(0 <= getattr(attrs, "num_out_data", 0) <= attrs.num_outputs, "num_out_data is out of range.")

    def written(attrs: Attrs) -> list[int]:
        pairs = zip(attrs.subgraphs, wiring(attrs), strict=True)
        return sorted({wires[position] for subgraph, wires in pairs for position in subgraph.written()})

    return {
        "complete": check,
        "inputs": lambda attrs: [f"arg{index}" for index in range(attrs.num_args - len(attrs.subgraphs))],
        "outputs": lambda attrs: numbered(attrs.num_outputs),
        "mutates": written,
        "random": True,
        "may_alias": True,
    }


def _through(facts: Facts[Any], subgraph: Subgraph, wires: Sequence[int], sliced: int = 0) -> list[Any]:
    """Infer through a subgraph, which sees one step of the first ``sliced`` inputs. Returns its outputs' facts."""
    given = [facts.inputs[wire] for wire in wires]
    stepped = [isinstance(facts, Shapes) and wire < sliced for wire in wires]
    given = [(fact[1:] or (1,)) if step and fact else fact for fact, step in zip(given, stepped, strict=True)]
    found, outputs = subgraph.infer(facts, given)
    for wire, fact, step in zip(wires, found, stepped, strict=True):
        if not step:
            facts.input(wire, fact)
        elif fact is not None and len(facts.inputs[wire] or ()) != 1:
            facts.input(wire, (UNKNOWN, *fact))
    return outputs


def _loop_outputs(facts: Facts[Any], outputs: Sequence[Any], carried: Sequence[int], steps: int) -> None:
    stacked = len(outputs) - len(carried)
    for index, fact in enumerate(outputs):
        if index >= stacked:
            facts.output(index, fact)
            facts.unify([carried[index - stacked]], [index])
        elif fact is not None:
            facts.output(index, (steps, *fact) if isinstance(facts, Shapes) else fact)


def foreach_wiring(attrs: Attrs) -> Wiring:
    # A location of -1 is data or a state that the body does not read.
    locations = (*attrs.in_data_locs, *attrs.in_state_locs, *attrs.remain_locs)
    return [[wire for location, wire in sorted(zip(locations, range(len(locations)), strict=True)) if location >= 0]]


def _foreach_rule(facts: Facts[Any], attrs: Attrs) -> None:
    sliced, steps = len(attrs.in_data_locs), UNKNOWN
    require(sliced, "it needs data to loop over.")
    require(len(attrs.in_state_locs) == attrs.num_outputs - attrs.num_out_data, "each state needs an output.")
    if isinstance(facts, Shapes):
        lengths = {shape[0] for shape in facts.inputs[:sliced] if shape} - {UNKNOWN}
        require(len(lengths) < 2 and 0 not in lengths, f"all data must have one length above 0, got {sorted(lengths)}.")
        steps = max(lengths, default=UNKNOWN)
    outputs = _through(facts, attrs.subgraphs[0], foreach_wiring(attrs)[0], sliced)
    _loop_outputs(facts, outputs, range(sliced, sliced + len(attrs.in_state_locs)), steps)


@op(
    "_foreach",
    shape=_foreach_rule,
    dtype=_foreach_rule,
    **_properties(foreach_wiring, lambda attrs: [attrs.num_outputs]),
)
def foreach(
    *data: Tensor,
    num_args: int,
    num_outputs: int,
    num_out_data: int,
    in_state_locs: Ints,
    in_data_locs: Ints,
    remain_locs: Ints,
    subgraphs: Subgraphs,
    training: bool,
) -> list[Tensor]:
    """Runs a body on each item of the data's first axis. Gives stacked outputs and final states."""
    (wires,) = foreach_wiring(Attrs(in_data_locs=in_data_locs, in_state_locs=in_state_locs, remain_locs=remain_locs))
    sliced = len(in_data_locs)
    states, others = data[sliced : sliced + len(in_state_locs)], data[sliced + len(in_state_locs) :]
    steps = []
    for items in zip(*((each if each.dim() > 1 else each[:, None]).unbind() for each in data[:sliced]), strict=True):
        inputs = (*items, *states, *others)
        results = subgraphs[0].run([inputs[wire] for wire in wires], training)
        steps.append(results[:num_out_data])
        states = tuple(results[num_out_data:])
    return [*map(torch.stack, zip(*steps, strict=True)), *states]


def _is_true(condition: Sequence[Tensor]) -> bool:
    require(condition[0].numel() == 1, f"the condition must be one value, got shape {tuple(condition[0].shape)}.")
    return bool(condition[0].item())


def _while_rule(facts: Facts[Any], attrs: Attrs) -> None:
    require(attrs.max_iterations > 0, f"max_iterations must be at least 1, got {attrs.max_iterations}.")
    wires, variables = attrs.func_input_locs, attrs.func_var_locs
    fits = len(variables) == attrs.num_outputs - attrs.num_out_data and all(
        0 <= each < len(wires) for each in variables
    )
    require(fits, "each loop variable needs an input and an output.")
    _through(facts, attrs.subgraphs[0], attrs.cond_input_locs)
    outputs = _through(facts, attrs.subgraphs[1], wires)
    _loop_outputs(facts, outputs, [wires[each] for each in variables], attrs.max_iterations)


@op(
    "_while_loop",
    shape=_while_rule,
    dtype=_while_rule,
    **_properties(lambda attrs: [attrs.cond_input_locs, attrs.func_input_locs], lambda attrs: [1, attrs.num_outputs]),
)
def while_loop(
    *data: Tensor,
    num_args: int,
    num_outputs: int,
    num_out_data: int,
    max_iterations: int,
    cond_input_locs: Ints,
    func_input_locs: Ints,
    func_var_locs: Ints,
    subgraphs: Subgraphs,
    training: bool,
) -> list[Tensor]:
    """Runs a body while a condition holds. Gives stacked outputs, padded with zeros, and final variables."""
    (condition, body), inputs = subgraphs, list(data)
    carried = [func_input_locs[each] for each in func_var_locs]
    steps: list[list[Tensor]] = []
    while len(steps) < max_iterations and _is_true(condition.run([inputs[each] for each in cond_input_locs], training)):
        results = body.run([inputs[each] for each in func_input_locs], training)
        steps.append(results[:num_out_data])
        for wire, result in zip(carried, results[num_out_data:], strict=True):
            inputs[wire] = result
    if steps:
        stacked = list(map(torch.stack, zip(*steps, strict=True)))
    else:
        stacked = body.empty_stacks([inputs[each] for each in func_input_locs], num_out_data)
    padded = [torch.cat([each, each.new_zeros(max_iterations - len(each), *each.shape[1:])]) for each in stacked]
    return [*padded, *(inputs[wire] for wire in carried)]


def _cond_wiring(attrs: Attrs) -> Wiring:
    return [attrs.cond_input_locs, attrs.then_input_locs, attrs.else_input_locs]


def _cond_rule(facts: Facts[Any], attrs: Attrs) -> None:
    _, *branches = (_through(facts, *pair) for pair in zip(attrs.subgraphs, _cond_wiring(attrs), strict=True))
    for index, (first, second) in enumerate(zip(*branches, strict=True)):
        facts.output(index, facts.merge(f"output {index} of the else branch", second, first))


@op(
    "_cond",
    shape=_cond_rule,
    dtype=_cond_rule,
    **_properties(_cond_wiring, lambda attrs: [1, attrs.num_outputs, attrs.num_outputs]),
)
def cond(
    *data: Tensor,
    num_args: int,
    num_outputs: int,
    cond_input_locs: Ints,
    then_input_locs: Ints,
    else_input_locs: Ints,
    subgraphs: Subgraphs,
    training: bool,
) -> list[Tensor]:
    """Runs one of two branches, by a condition."""
    holds = _is_true(subgraphs[0].run([data[each] for each in cond_input_locs], training))
    branch, wires = (subgraphs[1], then_input_locs) if holds else (subgraphs[2], else_input_locs)
    return branch.run([data[each] for each in wires], training)
