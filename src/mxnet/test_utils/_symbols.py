"""Running a Symbol on NumPy data, and checking its outputs."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet.context import Context, current_context
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.test_utils._assertions import assert_almost_equal
from mxnet.test_utils._docs import EQUAL_NAN, GRAPH, TOLERANCES
from mxnet.test_utils._tolerances import Tolerance

__all__ = ["check_speed", "check_symbolic_forward", "simple_forward"]

Values = Sequence[Any] | Mapping[str, Any]  # in the symbol's order, or by name


def by_name(values: Any, names: Iterable[str]) -> dict[str, Any]:
    return dict(values) if isinstance(values, Mapping) else dict(zip(names, values, strict=False))


def as_ndarray(value: Any, ctx: Context | None, dtype: Any) -> NDArray:
    """An NDArray stays as it is. The dtype ``"asnumpy"`` keeps that of NumPy data."""
    if isinstance(value, NDArray):
        return value.as_nd_ndarray()
    return nd.array(value, ctx, np.asarray(value).dtype if isinstance(dtype, str) and dtype == "asnumpy" else dtype)


def _all_of(what: str, names: list[str], values: Values, ctx: Context | None, dtype: Any) -> dict[str, NDArray]:
    if not isinstance(values, Mapping | list | tuple):
        raise AssertionError(f"The {what} must come in a list or a dict, got {type(values).__name__}.")
    if isinstance(values, Mapping) and values.keys() != set(names):
        raise ValueError(f"The symbol's {what} are {sorted(names)}, which do not match the given {sorted(values)}.")
    named = by_name(values, names)
    return OrderedDict((name, as_ndarray(named[name], ctx, dtype)) for name in sorted(named))


def _parse_location(sym: Symbol, location: Values, ctx: Context | None, dtype: Any = np.float32) -> dict[str, NDArray]:
    return _all_of("arguments", sym.list_arguments(), location, ctx, dtype)


def _parse_aux_states(
    sym: Symbol, aux_states: Values | None, ctx: Context | None, dtype: Any = np.float32
) -> dict[str, NDArray] | None:
    if aux_states is None:
        return None
    return _all_of("auxiliary states", sym.list_auxiliary_states(), aux_states, ctx, dtype)


def simple_forward(sym: Symbol, ctx: Context | None = None, is_train: bool = False, **inputs: Any) -> Any:
    """Run a symbol once, and return its output as a NumPy array, or a list if there are several.

    Parameters
    ----------
    sym
        The symbol. It must have no auxiliary states.
    ctx
        The context to run on. None is the current one.
    is_train
        Run in training mode.
    **inputs
        The value of each argument, by name.
    """
    ctx = ctx or current_context()
    executor = sym.bind(ctx, {name: nd.array(value, ctx) for name, value in inputs.items()})
    outputs = [each.asnumpy() for each in executor.forward(is_train)]
    return outputs[0] if len(outputs) == 1 else outputs


@fill_doc(graph=GRAPH, tolerances=TOLERANCES, equal_nan=EQUAL_NAN)
def check_symbolic_forward(
    sym: Symbol,
    location: Values,
    expected: Values,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    aux_states: Values | None = None,
    ctx: Context | None = None,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> list[NDArray]:
    """Check a symbol's outputs in prediction mode, and return them as a list of NDArrays.

    Parameters
    ----------
    {graph}
    expected
        The desired outputs: a dict by name, or a list. A short list checks the first ones.
    {tolerances}
    {equal_nan}

    Examples
    --------
    >>> outputs = mx.test_utils.check_symbolic_forward(mx.sym.var("x") ** 2, [np.array([3])], [np.array([9])])
    >>> outputs[0].asnumpy().tolist()
    [9.0]
    """
    ctx = ctx or current_context()
    arguments, states = _parse_location(sym, location, ctx, dtype), _parse_aux_states(sym, aux_states, ctx, dtype)
    outputs, names = sym.bind(ctx, arguments, aux_states=states).forward(is_train=False), sym.list_outputs()
    wanted = [expected[name] for name in names] if isinstance(expected, Mapping) else expected
    for name, value, output in zip(names, wanted, outputs, strict=False):
        assert_almost_equal(value, output, rtol, atol, (f"EXPECTED_{name}", f"FORWARD_{name}"), equal_nan)
    return outputs


def check_speed(
    sym: Symbol,
    location: Mapping[str, Any] | None = None,
    ctx: Context | None = None,
    N: int = 20,
    grad_req: Any = None,
    typ: str = "whole",
    **kwargs: Any,
) -> float:
    """The mean time of a symbol's pass in seconds, after one pass that is not timed.

    Parameters
    ----------
    sym
        The symbol.
    location
        The values of arguments, by name. The others are random.
    ctx
        The context to run on. None is the current one.
    N
        The number of timed passes.
    grad_req
        As for ``simple_bind``. None is "write".
    typ
        "forward" times predictions, and "whole" times training passes with their backward.
    **kwargs
        Without ``location``, the inputs' shapes by name.
    """
    if typ not in ("whole", "forward"):
        raise ValueError(f"typ must be 'whole' or 'forward', got {typ!r}.")
    shapes = kwargs if location is None else {name: value.shape for name, value in location.items()}
    executor = sym.simple_bind(ctx or current_context(), grad_req=grad_req or "write", **shapes)
    for name, argument in executor.arg_dict.items():
        argument[:] = location[name] if location and name in location else np.random.normal(size=argument.shape)

    def seconds_for(passes: int) -> float:
        start = time.perf_counter()
        for _ in range(passes):
            outputs = executor.forward(is_train=typ == "whole")
            if typ == "whole":
                executor.backward(outputs)
        nd.waitall()
        return time.perf_counter() - start

    seconds_for(1)  # compiles
    return seconds_for(N) / N
