"""The contributed operators, on symbols."""

from typing import TYPE_CHECKING, Any

from mxnet import _unbuilt
from mxnet._core.docstrings import fill_doc
from mxnet._frontend.namespaces import fill
from mxnet._unbuilt import contrib_operators
from mxnet.symbol import _internal, random
from mxnet.symbol.control_flow import cond as cond
from mxnet.symbol.control_flow import foreach as foreach
from mxnet.symbol.control_flow import while_loop as while_loop
from mxnet.symbol.symbol import Symbol, make_function

_ADAMW_DOC = """
weight, grad
    The parameter and its gradient.
mean, var
    The running means of the gradient and of its square, which are updated in place.
rescale_grad
    A factor on the gradient: a number, or a Symbol of one element.
lr
    The learning rate, which does not scale the decay.
eta
    A factor on the whole step, decay included.
beta1, beta2
    The shares of ``mean`` and ``var`` that each step keeps.
epsilon
    Added to the root of ``var`` before dividing.
wd
    The rate of weight decay.
clip_gradient
    A bound on each element of the scaled gradient; negative for none.
out
    For likeness with ``mx.nd``. Leave it None.
name
    The node's name; None numbers it.
**kwargs
    Passed to the operator.
"""


rand_zipfian = random._samplers.rand_zipfian
_unbuilt.declare(globals(), functions=contrib_operators.NAMES)


def _scale(rescale_grad: Symbol | float) -> Symbol:
    return rescale_grad if isinstance(rescale_grad, Symbol) else _internal._full(shape=(1,), value=rescale_grad)


@fill_doc(adamw=_ADAMW_DOC)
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
    """Adam with the weight decay outside its running means.

    Parameters
    ----------
    {adamw}
    """
    rule = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "wd": wd, "clip_gradient": clip_gradient, **kwargs}
    return _internal._adamw_update(
        weight, grad, mean, var, _scale(rescale_grad), lr=lr, eta=eta, out=out, name=name, **rule
    )


@fill_doc(adamw=_ADAMW_DOC)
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
    """``adamw_update`` on the float32 copy of a weight.

    Parameters
    ----------
    weight32
        The float32 copy, in which the step is computed.
    {adamw}
    """
    rule = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "wd": wd, "clip_gradient": clip_gradient, **kwargs}
    return _internal._mp_adamw_update(
        weight, grad, mean, var, weight32, _scale(rescale_grad), lr=lr, eta=eta, out=out, name=name, **rule
    )


if TYPE_CHECKING:
    from mxnet.symbol._stubs.contrib import *  # noqa: F403
else:
    __all__ = fill(globals(), make_function)
    __all__ += ["rand_zipfian", "adamw_update", "mp_adamw_update", "cond", "foreach", "while_loop"]
