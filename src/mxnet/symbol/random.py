"""Random symbols. The functions are those of ``mx.nd.random``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mxnet._frontend import sampling
from mxnet._frontend.namespaces import fill
from mxnet.base import _Null
from mxnet.symbol import _internal
from mxnet.symbol.symbol import Symbol, make_function

_samplers = sampling.Samplers(Symbol, _internal)
uniform, normal, randn, randint = _samplers.uniform, _samplers.normal, _samplers.randn, _samplers.randint
gamma, exponential, poisson, shuffle = _samplers.gamma, _samplers.exponential, _samplers.poisson, _samplers.shuffle
negative_binomial = _samplers.negative_binomial
generalized_negative_binomial = _samplers.generalized_negative_binomial


def multinomial(data: Symbol, shape: Any = _Null, get_prob: bool = True, dtype: Any = "int32", **kwargs: Any) -> Any:
    """Draw classes by the probabilities on the last axis. Unlike for arrays, ``get_prob`` is on by default.

    Parameters
    ----------
    data : Symbol
        The probabilities. They need not sum to 1.
    shape
        The draws for each distribution: by default one. The result has the shape ``(*data.shape[:-1], *shape)``.
    get_prob : bool
        Add a second, differentiable output with the logarithm of each drawn class's entry.
    dtype
        The type of the class numbers.
    **kwargs
        ``name`` and ``attr`` of the new node.
    """
    return _samplers._call("_sample_multinomial", data, shape=shape, get_prob=get_prob, dtype=dtype, **kwargs)


if TYPE_CHECKING:
    from mxnet.symbol._stubs.random import *  # noqa: F403
else:
    __all__ = [*sampling.NAMES, *fill(globals(), make_function)]
