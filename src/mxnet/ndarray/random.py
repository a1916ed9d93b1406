"""Random arrays. A distribution's parameters are numbers, or arrays that give a block of ``shape`` per element."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mxnet._frontend import sampling
from mxnet._frontend.namespaces import fill
from mxnet.base import _Null
from mxnet.ndarray import _internal
from mxnet.ndarray.ndarray import NDArray, make_function

_samplers = sampling.Samplers(NDArray, _internal)
uniform, normal, randn, randint = _samplers.uniform, _samplers.normal, _samplers.randn, _samplers.randint
gamma, exponential, poisson, shuffle = _samplers.gamma, _samplers.exponential, _samplers.poisson, _samplers.shuffle
negative_binomial = _samplers.negative_binomial
generalized_negative_binomial = _samplers.generalized_negative_binomial


def multinomial(
    data: NDArray, shape: Any = _Null, get_prob: bool = False, out: Any = None, dtype: Any = "int32", **kwargs: Any
) -> Any:
    """Draw classes by the probabilities on the last axis. ``get_prob`` adds their logarithms as a second output."""
    return _samplers._call("_sample_multinomial", data, shape=shape, get_prob=get_prob, out=out, dtype=dtype, **kwargs)


if TYPE_CHECKING:
    from mxnet.ndarray._stubs.random import *  # noqa: F403
else:
    __all__ = [*sampling.NAMES, *fill(globals(), make_function)]
