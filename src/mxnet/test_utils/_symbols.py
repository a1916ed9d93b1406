"""Running a Symbol on NumPy data, and checking its outputs."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet.context import Context, current_context
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.test_utils._assertions import assert_almost_equal
from mxnet.test_utils._tolerances import Tolerance

__all__ = ["check_speed", "check_symbolic_forward", "simple_forward"]

Values = Sequence[Any] | Mapping[str, Any]  # in the symbol's order, or by name


def by_name(values: Any, names: Iterable[str]) -> dict[str, Any]:
    return dict(values) if isinstance(values, Mapping) else dict(zip(names, values, strict=False))


def as_ndarray(value: Any, ctx: Context | None, dtype: Any) -> NDArray:
    """An NDArray stays as it is. The dtype ``"asnumpy"`` keeps that of NumPy data."""
    if isinstance(value, NDArray):
        return value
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
    """The output for these inputs as a NumPy array, or a list if there are several."""
    ctx = ctx or current_context()
    executor = sym.bind(ctx, {name: nd.array(value, ctx) for name, value in inputs.items()})
    outputs = [each.asnumpy() for each in executor.forward(is_train)]
    return outputs[0] if len(outputs) == 1 else outputs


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
    """Check the outputs of a prediction at ``location``, and return them. A short list checks the first ones."""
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
    """The mean seconds of ``N`` passes: ``forward`` ones, or ``whole`` ones with backward.

    Without a ``location``, the keywords are the inputs' shapes, and the values are random.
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
