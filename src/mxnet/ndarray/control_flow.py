"""Loops and branches on arrays, which ``mx.sym.contrib`` mirrors for graphs, and tests of floating-point values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet._frontend.nesting import iteration_limit, leaves, require_as_many, shaped_like, step_result
from mxnet.ndarray import op
from mxnet.ndarray.creation import zeros
from mxnet.ndarray.ndarray import NDArray

__all__ = ["cond", "foreach", "isfinite", "isinf", "isnan", "while_loop"]


def _stacked(steps: list[list[NDArray]], what: str) -> list[NDArray]:
    if len({tuple(each.shape for each in step) for step in steps}) > 1:
        raise ValueError(f"{what} must give outputs of the same number and shapes at every step.")
    return [op.stack(*column) for column in zip(*steps, strict=True)]


def foreach(body: Callable[[Any, Any], Any], data: Any, init_states: Any) -> tuple[Any, Any]:
    """Run a function along the first axis of ``data``, carrying states from step to step.

    Parameters
    ----------
    body
        Called as ``outputs, states = body(item, states)``. The outputs must have the same shapes at every step.
    data
        An array, or a list of arrays of one length. An item has the same structure, without the first axis.
    init_states
        The states of the first step: an array or a list of them.

    Returns
    -------
    tuple
        The outputs, stacked along a new first axis, and the last states.

    Examples
    --------
    >>> sums, total = mx.nd.contrib.foreach(lambda x, s: (s + x, s + x), mx.nd.ones((3, 1)), mx.nd.zeros(1))
    >>> sums.asnumpy().tolist()
    [[1.0], [2.0], [3.0]]
    """
    arrays = leaves(data, NDArray, "data")
    leaves(init_states, NDArray, "init_states")
    lengths = {len(each) for each in arrays}
    if len(lengths) != 1 or 0 in lengths:
        raise ValueError(f"foreach needs data of one length above 0, got lengths {sorted(lengths)}.")
    states, steps = init_states, []
    for items in zip(*arrays, strict=True):
        outputs, states = step_result(body(shaped_like(data, items), states), "The body of foreach")
        steps.append(leaves(outputs, NDArray, "The body's outputs"))
    return shaped_like(outputs, _stacked(steps, "The body of foreach")), states


def _is_true(condition: Any) -> bool:
    return bool(condition.asscalar() if isinstance(condition, NDArray) else condition)


def while_loop(
    cond: Callable[..., Any], func: Callable[..., Any], loop_vars: Any, max_iterations: Any = None
) -> tuple[Any, Any]:
    """Repeat a function while a condition holds, up to a limit.

    Parameters
    ----------
    cond
        Called as ``cond(*loop_vars)`` before each step. It gives one value, and zero ends the loop.
    func
        Called as ``outputs, loop_vars = func(*loop_vars)``. The outputs must have the same shapes at every step.
    loop_vars
        The first values of the variables: an array or a list of them.
    max_iterations
        The most steps to run. It is required.

    Returns
    -------
    tuple
        The outputs, stacked and padded with zeros to ``max_iterations`` (an empty list if no step ran), and the last
        loop variables.

    Examples
    --------
    >>> seen, last = mx.nd.contrib.while_loop(lambda x: x < 3, lambda x: (x, [2 * x]), [mx.nd.ones(1)], 3)
    >>> seen.asnumpy().tolist(), last[0].asnumpy().tolist()
    ([[1.0], [2.0], [0.0]], [4.0])
    """
    limit, variables = iteration_limit(max_iterations), leaves(loop_vars, NDArray, "loop_vars")
    if not variables:
        raise ValueError("while_loop needs at least one loop variable.")
    outputs: Any = []
    steps: list[list[NDArray]] = []
    while len(steps) < limit and _is_true(cond(*(given := _spread(loop_vars)))):
        outputs, loop_vars = step_result(func(*given), "The body of while_loop")
        require_as_many(leaves(loop_vars, NDArray, "The new loop_vars"), variables, "The body of while_loop")
        steps.append(leaves(outputs, NDArray, "The body's outputs"))
    stacked = _stacked(steps, "The body of while_loop")
    if missing := limit - len(steps):
        stacked = [
            op.concat(each, zeros((missing, *each.shape[1:]), each.context, each.dtype), dim=0) for each in stacked
        ]
    return shaped_like(outputs, stacked), shaped_like(loop_vars, leaves(loop_vars, NDArray, "loop_vars"))


def _spread(loop_vars: Any) -> Any:
    return [loop_vars] if isinstance(loop_vars, NDArray) else loop_vars


def cond(pred: Any, then_func: Callable[[], Any], else_func: Callable[[], Any]) -> Any:
    """Call one of two functions, and return its result.

    Parameters
    ----------
    pred
        An array of one element.
    then_func
        Called without arguments if ``pred`` is not zero.
    else_func
        Called without arguments if it is zero.
    """
    return then_func() if _is_true(pred) else else_func()


def isnan(data: NDArray) -> NDArray:
    """1 where an element of ``data`` is NaN and 0 elsewhere, in its shape and type."""
    return data != data


def isinf(data: NDArray) -> NDArray:
    """1 where an element of ``data`` is infinite and 0 elsewhere, in its shape and type."""
    return isnan(data - data) - isnan(data)


def isfinite(data: NDArray) -> NDArray:
    """1 where an element of ``data`` is neither infinite nor NaN and 0 elsewhere, in its shape and type."""
    return data - data == 0
