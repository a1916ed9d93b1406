"""Loops and branches, as Python's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mxnet._core.export.pytorch.rules.site import Operand, Site, rule
from mxnet._core.export.pytorch.statements import Local
from mxnet._core.export.pytorch.text import indented, listed

if TYPE_CHECKING:
    from mxnet._core.graph.subgraph import Subgraph


def _operands(site: Site) -> list[Operand]:
    shapes, types = site.lowering.shapes, site.lowering.types
    return [Operand(code, shapes[each], types[each]) for code, each in zip(site.inputs, site.node.inputs, strict=True)]


def _locals(site: Site, hint: str, count: int) -> list[str]:
    return [site.lowering.marks.of(Local(hint)) for _ in range(count)]


def _assignment(targets: Sequence[str], values: Sequence[str]) -> list[str]:
    return [f"{listed(targets)} = {listed(values)}"] if targets else []


def _carry(site: Site, operands: list[Operand], positions: Sequence[int]) -> list[str]:
    """Gives each state of a loop a variable, which takes its place among the operands."""
    states = _locals(site, "state", len(positions))
    site.preamble += _assignment(states, [operands[each].code for each in positions])
    for position, state in zip(positions, states, strict=True):
        operands[position] = operands[position]._replace(code=state)
    return states


def _step(
    site: Site, body: Subgraph, operands: Sequence[Operand], states: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The lines of one step, and the lists in which it collects its outputs."""
    lists = _locals(site, "steps", site.attrs.num_out_data)
    site.preamble += [f"{each} = []" for each in lists]
    lines, results = site.lowering.inline(site, body, operands)
    lines += [f"{each}.append({result})" for each, result in zip(lists, results, strict=False)]
    return lines + _assignment(states, results[len(lists) :]), lists


@rule("_foreach")
def foreach(site: Site) -> str | None:
    attrs, operands, count = site.attrs, _operands(site), len(site.attrs.in_data_locs)
    items = _locals(site, "item", count)
    sequences = [each.code if len(each.shape) > 1 else f"{each.code}[:, None]" for each in operands[:count]]
    for position, item in enumerate(items):
        operands[position] = Operand(item, operands[position].shape[1:] or (1,), operands[position].dtype)
    states = _carry(site, operands, range(count, count + len(attrs.in_state_locs)))
    locations = (*attrs.in_data_locs, *attrs.in_state_locs, *attrs.remain_locs)
    bound = [operands[locations.index(each)] for each in sorted(locations) if each >= 0]
    lines, lists = _step(site, attrs.subgraphs[0], bound, states)
    looped = sequences[0] if count == 1 else f"zip({listed(sequences)})"
    site.preamble += [f"for {listed(items)} in {looped}:", *indented(lines)]
    return listed([*(f"torch.stack({each})" for each in lists), *states])


@rule("_while_loop")
def while_loop(site: Site) -> str | None:
    attrs, operands, (condition, body) = site.attrs, _operands(site), site.attrs.subgraphs
    states = _carry(site, operands, [attrs.func_input_locs[each] for each in attrs.func_var_locs])
    test, (holds,) = site.lowering.inline(site, condition, [operands[each] for each in attrs.cond_input_locs])
    bound = [operands[each] for each in attrs.func_input_locs]
    lines, lists = _step(site, body, bound, states)
    limit = attrs.max_iterations
    site.preamble += [f"for _ in range({limit}):", *indented([*test, f"if not {holds}:", *indented(["break"]), *lines])]
    if not lists:
        return listed(states)
    # MXNet pads the outputs to the limit. If no step ran, only a trial step can tell their shapes.
    trial, results = site.lowering.inline(site, body, bound)
    blanks = [f"{each}.append(torch.zeros_like({result}))" for each, result in zip(lists, results, strict=False)]
    site.preamble += [f"if not {lists[0]}:", *indented([*trial, *blanks])]
    padded = [f"torch.stack({each} + [torch.zeros_like({each}[0])] * ({limit} - len({each})))" for each in lists]
    return listed([*padded, *states])


@rule("_cond")
def cond(site: Site) -> str | None:
    attrs, operands = site.attrs, _operands(site)
    wiring = (attrs.cond_input_locs, attrs.then_input_locs, attrs.else_input_locs)
    (test, (holds,)), *branches = (
        site.lowering.inline(site, subgraph, [operands[each] for each in wires])
        for subgraph, wires in zip(attrs.subgraphs, wiring, strict=True)
    )
    chosen = _locals(site, "chosen", attrs.num_outputs)
    site.preamble += test
    for head, (lines, results) in zip((f"if {holds}:", "else:"), branches, strict=True):
        site.preamble += [head, *indented([*lines, *_assignment(chosen, results)])]
    return listed(chosen)
