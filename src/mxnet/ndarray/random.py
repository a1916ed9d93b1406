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
    """Draw classes by the probabilities on the last axis.

    Parameters
    ----------
    data : NDArray
        The probabilities. They need not sum to 1.
    shape
        The draws for each distribution: by default one. The result has the shape ``(*data.shape[:-1], *shape)``.
    get_prob : bool
        Add a second, differentiable output with the logarithm of each drawn class's entry.
    out
        The array to fill, or with ``get_prob`` a list of two.
    dtype
        The type of the class numbers.
    **kwargs
        ``name``, which has no effect on arrays.

    Examples
    --------
    >>> mx.nd.random.multinomial(mx.nd.array([[0, 0, 1], [1, 0, 0]])).asnumpy().tolist()
    [2, 0]
    """
    return _samplers._call("_sample_multinomial", data, shape=shape, get_prob=get_prob, out=out, dtype=dtype, **kwargs)


if TYPE_CHECKING:
    from mxnet.ndarray._stubs.random import *  # noqa: F403
else:
    __all__ = [*sampling.NAMES, *fill(globals(), make_function)]
