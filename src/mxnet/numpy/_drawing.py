"""What the draws of ``mx.np.random`` and ``mx.npx.random`` share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.devices import Context
from mxnet._core.imperative.array import Array
from mxnet.numpy._dispatch import Tensor, as_array, call, is_number, is_symbol

Size = int | Sequence[int] | None
SIZE = """
size
    The shape of the result. None is that of ``out`` or the parameters, and has no axes if they are numbers.
"""


def placed(ctx: Context | None) -> dict[str, Context]:
    """Without a context among its attributes, a node computes where its graph does."""
    return {} if ctx is None else {"ctx": ctx}


def on_context(value: Any, ctx: Context | None) -> Any:
    """A number or a symbol as it is, and anything else as an array, on ``ctx`` if that is given."""
    if is_number(value) or is_symbol(value):
        return value
    value = as_array(value, ctx, "A random draw")
    return value if ctx is None else value.as_in_ctx(ctx)


def draw(
    name: str, parameters: dict[str, Any], size: Size, ctx: Context | None = None, out: Any = None, **attrs: Any
) -> Tensor:
    """Parameters that are numbers become attributes of the operator, and the others its inputs."""
    inputs = []
    for key, value in parameters.items():
        attrs[key] = float(value) if is_number(value) else None
        if attrs[key] is None:
            inputs.append(value if ctx is None else on_context(value, ctx))
    if isinstance(out, Array) and size is None:
        size = tuple(out._t.shape)
    if attrs.get("dtype", "") is None:
        attrs["dtype"] = out._t.dtype if isinstance(out, Array) else "float32"
    return call(f"_npi_{name}", *inputs, size=size, out=out, **attrs, **placed(ctx))
