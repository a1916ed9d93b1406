"""Checking a Symbol's gradients, against given values or against finite differences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import symbol
from mxnet._core.docstrings import fill_doc
from mxnet.context import Context, current_context
from mxnet.executor import Executor
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.test_utils._assertions import assert_almost_equal
from mxnet.test_utils._docs import EQUAL_NAN, GRAPH, TOLERANCES
from mxnet.test_utils._symbols import Values, _parse_aux_states, _parse_location, as_ndarray, by_name
from mxnet.test_utils._tolerances import Tolerance, default_numeric_eps

__all__ = ["check_numeric_gradient", "check_symbolic_backward", "numeric_grad"]

_WEIGHTS = "__random_proj"


class _Buffers:
    """Gradient arrays that start with noise, which shows whether a backward pass writes, adds or leaves them alone."""

    def __init__(self, like: Mapping[str, NDArray], scale: float, ctx: Context, stypes: Mapping[str, str] | None):
        self.arrays = {
            name: as_ndarray(np.random.normal(0, scale, each.shape), ctx, each.dtype).tostype(
                (stypes or {}).get(name) or "default"
            )
            for name, each in like.items()
        }
        self._noise = {name: each.asnumpy() for name, each in self.arrays.items()}

    def check(self, name: str, request: str, source: str, expected: Any, **tolerances: Any) -> None:
        found, noise = self.arrays[name].asnumpy(), self._noise[name]
        if request == "null":
            source, expected = "UNTOUCHED", noise
        elif request == "add":
            found = found - noise
        assert_almost_equal(expected, found, names=(f"{source}_{name}", f"BACKWARD_{name}"), **tolerances)


def numeric_grad(
    executor: Executor,
    location: Mapping[str, Any],
    aux_states: Mapping[str, Any] | None = None,
    eps: float = 1e-4,
    use_forward_train: bool = True,
    dtype: Any = np.float32,
) -> dict[str, np.ndarray]:
    """Central differences of the sum of the first output, as a dict of NumPy arrays by argument.

    Parameters
    ----------
    executor
        A bound executor. Its arguments are left at ``location``.
    location
        The values of the arguments to differentiate by, by name. An integer one gets zeros.
    aux_states
        The values that auxiliary states are set to before each pass, by name.
    eps
        The distance between the two points of a difference.
    use_forward_train
        Run the passes in training mode.
    dtype
        The type of the results.
    """
    points = {name: np.array(value) for name, value in by_name(location, executor.arg_dict).items()}
    states = {name: np.array(value) for name, value in by_name(aux_states or {}, executor.aux_dict).items()}
    for name, point in points.items():
        executor.arg_dict[name][:] = point

    def output_at(name: str, point: np.ndarray, position: int, step: float) -> np.ndarray:
        moved = point.copy()
        moved.flat[position] += step
        executor.arg_dict[name][:] = moved
        for state, value in states.items():
            executor.aux_dict[state][:] = value
        return executor.forward(is_train=use_forward_train)[0].asnumpy().astype(np.float64)

    gradients = {name: np.zeros(point.shape, dtype) for name, point in points.items()}
    for name, point in points.items():
        for position in range(point.size if point.dtype.kind == "f" else 0):
            rise = output_at(name, point, position, eps / 2) - output_at(name, point, position, -eps / 2)
            gradients[name].flat[position] = rise.sum() / eps
        executor.arg_dict[name][:] = point
    return gradients


@fill_doc(graph=GRAPH, tolerances=TOLERANCES)
def check_numeric_gradient(
    sym: Symbol,
    location: Values,
    aux_states: Values | None = None,
    numeric_eps: float | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    grad_nodes: Sequence[str] | Mapping[str, str] | None = None,
    use_forward_train: bool = True,
    ctx: Context | None = None,
    grad_stype_dict: Mapping[str, str] | None = None,
    dtype: Any = np.float32,
) -> None:
    """Check the backward pass of a randomly weighted sum of the output against finite differences.

    The symbol has one output. A mismatch raises AssertionError.

    Parameters
    ----------
    {graph}
    numeric_eps
        The distance between the two points of a difference. None takes it from ``default_numeric_eps``.
    {tolerances}
    grad_nodes
        The names of the arguments to check, or a dict of their ``grad_req``. None checks all.
    use_forward_train
        Take the differences in training mode.
    grad_stype_dict
        The gradients' storage types, by name.

    Examples
    --------
    >>> mx.test_utils.check_numeric_gradient(mx.sym.var("x") ** 2, [np.array([1.0, 2.0])], dtype=np.float64)
    """
    if dtype not in (np.float16, np.float32, np.float64):
        raise AssertionError(f"dtype must be np.float16, np.float32 or np.float64, got {dtype!r}.")
    ctx = ctx or current_context()
    arguments, states = _parse_location(sym, location, ctx, dtype), _parse_aux_states(sym, aux_states, ctx, dtype)
    names = sym.list_arguments() if grad_nodes is None else grad_nodes
    requests = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, "write")
    if unknown := requests.keys() - arguments.keys():
        raise ValueError(f"grad_nodes has {sorted(unknown)}, but the arguments are {list(arguments)}.")
    first_states = {name: state.asnumpy() for name, state in (states or {}).items()}

    shape = sym.infer_shape(**{name: each.shape for name, each in arguments.items()})[1][0]
    # Weights away from zero, so that no element of the output goes unchecked.
    arguments[_WEIGHTS] = as_ndarray(np.random.random_sample(shape) + 0.1, ctx, dtype)
    buffers = _Buffers({name: arguments[name] for name in (*requests, _WEIGHTS)}, 0.01, ctx, grad_stype_dict)
    executor = (sym.as_nd_ndarray() * symbol.var(_WEIGHTS)).bind(ctx, arguments, buffers.arrays, requests, states)
    executor.forward(is_train=True)
    executor.backward()

    eps = default_numeric_eps()[np.dtype(dtype)] if numeric_eps is None else numeric_eps
    moved = {name: arguments[name] for name, request in requests.items() if request != "null"}
    differences = numeric_grad(executor, moved, first_states, eps, use_forward_train, dtype)
    for name, request in requests.items():
        buffers.check(name, request, "NUMERICAL", differences.get(name), rtol=rtol, atol=atol)


@fill_doc(graph=GRAPH, tolerances=TOLERANCES, equal_nan=EQUAL_NAN)
def check_symbolic_backward(
    sym: Symbol,
    location: Values,
    out_grads: Values | None,
    expected: Values,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    aux_states: Values | None = None,
    grad_req: Any = "write",
    ctx: Context | None = None,
    grad_stypes: Mapping[str, str] | None = None,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> dict[str, NDArray]:
    """Check a symbol's gradients after a training pass, and return them as a dict of NDArrays by name.

    Parameters
    ----------
    {graph}
    out_grads
        The gradients of the outputs: a list, a dict by name, or None to pass none, as for a loss head.
    expected
        The desired gradients, in the forms of ``location``. Only those given are checked.
    {tolerances}
    grad_req
        "write", "add" or "null": one for all, a list or a dict. Gradients start as noise, so that this is checked too.
    grad_stypes
        The gradients' storage types, by name.
    {equal_nan}
    """
    if not isinstance(out_grads, Mapping | list | tuple | None):
        raise AssertionError(f"out_grads must be a list, a dict or None, got {type(out_grads).__name__}.")
    ctx, names = ctx or current_context(), sym.list_arguments()
    arguments, states = _parse_location(sym, location, ctx, dtype), _parse_aux_states(sym, aux_states, ctx, dtype)
    wanted = by_name(expected, names)
    requests = dict.fromkeys(names, grad_req) if isinstance(grad_req, str) else by_name(grad_req, names)
    buffers = _Buffers({name: arguments[name] for name in sorted(wanted)}, 1, ctx, grad_stypes)
    executor = sym.bind(ctx, arguments, buffers.arrays, requests, states)
    outputs = executor.forward(is_train=True)
    heads = [out_grads[name] for name in sym.list_outputs()] if isinstance(out_grads, Mapping) else out_grads or ()
    executor.backward([as_ndarray(head, ctx, output.dtype) for head, output in zip(heads, outputs, strict=False)])
    for name, value in wanted.items():
        buffers.check(name, requests.get(name, "null"), "EXPECTED", value, rtol=rtol, atol=atol, equal_nan=equal_nan)
    return buffers.arrays
