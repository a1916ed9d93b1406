"""The contributed operators, on symbols."""

from typing import TYPE_CHECKING, Any

from mxnet import _unbuilt
from mxnet._frontend.namespaces import fill
from mxnet._unbuilt import contrib_operators
from mxnet.symbol import _internal, random
from mxnet.symbol.control_flow import cond as cond
from mxnet.symbol.control_flow import foreach as foreach
from mxnet.symbol.control_flow import while_loop as while_loop
from mxnet.symbol.symbol import Symbol, make_function

rand_zipfian = random._samplers.rand_zipfian
_unbuilt.declare(globals(), functions=contrib_operators.NAMES)


def _scale(rescale_grad: Symbol | float) -> Symbol:
    return rescale_grad if isinstance(rescale_grad, Symbol) else _internal._full(shape=(1,), value=rescale_grad)


def adamw_update(
    weight: Symbol,
    grad: Symbol,
    mean: Symbol,
    var: Symbol,
    rescale_grad: Symbol | float,
    lr: float,
    eta: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    clip_gradient: float = -1,
    out: Any = None,
    name: str | None = None,
    **kwargs: Any,
) -> Symbol:
    """Adam with the weight decay outside its running means."""
    rule = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "wd": wd, "clip_gradient": clip_gradient, **kwargs}
    return _internal._adamw_update(
        weight, grad, mean, var, _scale(rescale_grad), lr=lr, eta=eta, out=out, name=name, **rule
    )


def mp_adamw_update(
    weight: Symbol,
    grad: Symbol,
    mean: Symbol,
    var: Symbol,
    weight32: Symbol,
    rescale_grad: Symbol | float,
    lr: float,
    eta: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    clip_gradient: float = -1,
    out: Any = None,
    name: str | None = None,
    **kwargs: Any,
) -> Symbol:
    """``adamw_update`` on the float32 copy of a weight."""
    rule = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "wd": wd, "clip_gradient": clip_gradient, **kwargs}
    return _internal._mp_adamw_update(
        weight, grad, mean, var, weight32, _scale(rescale_grad), lr=lr, eta=eta, out=out, name=name, **rule
    )


if TYPE_CHECKING:
    from mxnet.symbol._stubs.contrib import *  # noqa: F403
else:
    __all__ = fill(globals(), make_function)
    __all__ += ["rand_zipfian", "adamw_update", "mp_adamw_update", "cond", "foreach", "while_loop"]
