"""Loops and branches in a graph. Each body is traced once, and becomes a subgraph of one node."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mxnet._core.graph.ir import Node, Value, next_serial
from mxnet._core.graph.subgraph import Subgraph, cut_out
from mxnet._core.layers import current_layer
from mxnet._core.registry.operators import OPERATORS
from mxnet._frontend.nesting import iteration_limit, leaves, require_as_many, shaped_like, step_result
from mxnet.name import NameManager
from mxnet.symbol.register import attribute_text
from mxnet.symbol.symbol import Symbol

__all__ = ["cond", "foreach", "while_loop"]


def _ungrouped(nested: Any) -> Any:
    """A symbol with several outputs counts as a list of them."""
    if isinstance(nested, Symbol):
        return nested if len(nested) == 1 else list(nested)
    return [_ungrouped(each) for each in nested] if isinstance(nested, list | tuple) else nested


def _values(nested: Any, what: str) -> list[Value]:
    return [value for symbol in leaves(nested, Symbol, what) for value in symbol._outputs]


def _nested(model: Any, values: Sequence[Value]) -> Any:
    return shaped_like(_ungrouped(model), (Symbol([value]) for value in values))


def _placeholders(values: Sequence[Value], name: str) -> list[Value]:
    prefix = NameManager.current.get(None, name)
    return [Value(Node(None, f"{prefix}_input{index}", {})) for index in range(len(values))]


def _node(operator: str, inputs: Sequence[Value], subgraphs: Sequence[Subgraph], **attrs: Any) -> list[Value]:
    op, text = OPERATORS[operator], attribute_text({"num_args": len(inputs) + len(subgraphs), **attrs})
    parsed = op.parse({**text, "subgraphs": subgraphs})
    return Node(op, NameManager.current.get(None, operator), text, inputs, current_layer(), parsed).outputs


def foreach(body: Callable[[Any, Any], Any], data: Any, init_states: Any, name: str = "foreach") -> tuple[Any, Any]:
    """Loop along the first axis. Returns the steps' outputs, stacked, and the last states.

    Parameters
    ----------
    body
        ``body(item, states)`` returns ``(outputs, states)``. It is called once, on symbols.
    data
        A Symbol or a list of them, with first axes of one length.
    init_states
        The states of the first step: a Symbol or a list, which may be empty.
    name
        The start of the names of the body's inputs.
    """
    sliced, carried = _values(data, "data"), _values(init_states, "init_states")
    inner, start = _placeholders([*sliced, *carried], name), next_serial()
    items, states = inner[: len(sliced)], inner[len(sliced) :]
    outputs, finals = step_result(body(_nested(data, items), _nested(init_states, states)), "The body of foreach")
    stacked, handed_on = _values(outputs, "The body's outputs"), _values(finals, "The body's states")
    require_as_many(handed_on, carried, "The body of foreach")
    subgraph, read = cut_out([*stacked, *handed_on], start)
    others = [value for value in read if value not in inner]

    def locations(values: Sequence[Value]) -> list[int]:
        return [read.index(value) if value in read else -1 for value in values]

    results = _node(
        "_foreach",
        [*sliced, *carried, *others],
        [subgraph],
        num_outputs=len(subgraph.outputs),
        num_out_data=len(stacked),
        in_data_locs=locations(items),
        in_state_locs=locations(states),
        remain_locs=locations(others),
    )
    return _nested(outputs, results), _nested(finals, results[len(stacked) :])


def while_loop(
    cond: Callable[..., Any],
    func: Callable[..., Any],
    loop_vars: Any,
    max_iterations: Any = None,
    name: str = "while_loop",
) -> tuple[Any, Any]:
    """Call ``outputs, loop_vars = func(*loop_vars)`` while ``cond(*loop_vars)`` holds.

    Gives the outputs, stacked and padded with zeros to ``max_iterations``, and the last loop variables.

    Parameters
    ----------
    cond
        Gives a Symbol of one element, which is zero to stop.
    func
        One step. It must read every loop variable. Like ``cond``, it is called once, on symbols.
    loop_vars
        The first values: a Symbol or a list of them.
    max_iterations
        The greatest number of steps. It is required.
    name
        The start of the names of the body's inputs.
    """
    limit, carried = iteration_limit(max_iterations), _values(loop_vars, "loop_vars")
    if not carried:
        raise ValueError("while_loop needs at least one loop variable.")
    inner, start = _placeholders(carried, name), next_serial()
    given = _nested(loop_vars, inner)
    given = given if isinstance(given, list) else [given]
    condition, tested = cut_out(_values(cond(*given), "The condition"), start)
    outputs, finals = step_result(func(*given), "The body of while_loop")
    stacked, handed_on = _values(outputs, "The body's outputs"), _values(finals, "The new loop_vars")
    require_as_many(handed_on, carried, "The body of while_loop")
    body, read = cut_out([*stacked, *handed_on], start)
    if unread := [index for index, value in enumerate(inner) if value not in read]:
        raise ValueError(f"The body of while_loop must read every loop variable, but leaves out those at {unread}.")
    inputs, outer = list(dict.fromkeys([*tested, *read])), dict(zip(inner, carried, strict=True))
    results = _node(
        "_while_loop",
        [outer.get(value, value) for value in inputs],
        [condition, body],
        num_outputs=len(body.outputs),
        num_out_data=len(stacked),
        max_iterations=limit,
        cond_input_locs=list(map(inputs.index, tested)),
        func_input_locs=list(map(inputs.index, read)),
        func_var_locs=list(map(read.index, inner)),
    )
    return _nested(outputs, results), _nested(finals, results[len(stacked) :])


def cond(pred: Symbol, then_func: Callable[[], Any], else_func: Callable[[], Any], name: str = "cond") -> Any:
    """Choose between two branches when the graph runs.

    Parameters
    ----------
    pred
        A Symbol of one element.
    then_func, else_func
        Functions without arguments that build the results for a nonzero and a zero ``pred``. They must give as many
        outputs, of like shapes and types.
    name
        What error messages call this branch.
    """
    start = next_serial()
    first, second = then_func(), else_func()
    parts = {"cond": pred, "then": first, "else": second}
    cuts = {key: cut_out(_values(part, f"The {key} part of {name}"), start) for key, part in parts.items()}
    counts = [len(subgraph.outputs) for subgraph, _ in cuts.values()]
    if counts[0] != 1 or counts[1] != counts[2]:
        raise ValueError(f"{name} needs one condition and two branches with as many outputs, got {counts}.")
    inputs = list(dict.fromkeys(value for _, read in cuts.values() for value in read))
    locations = {f"{key}_input_locs": list(map(inputs.index, read)) for key, (_, read) in cuts.items()}
    return _nested(
        first, _node("_cond", inputs, [each for each, _ in cuts.values()], num_outputs=counts[1], **locations)
    )
