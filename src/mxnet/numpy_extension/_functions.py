"""The functions of ``mx.npx``. Most are classic operators under other names, made for arrays or for symbols."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mxnet._core.registry.operators import OPERATORS, Operator
from mxnet._frontend import namespaces
from mxnet.numpy._dispatch import Tensor, call

Make = Callable[[str, Operator], Callable[..., Any]]

_SAME_NAME = """batch_dot erf erfinv gamma gammaln gather_nd log_softmax one_hot pick reshape_like shape_array slice
smooth_l1 softmax topk"""
_INTGEMM = "fully_connected maxabsolute prepare_data prepare_weight take_weight"
_OPERATOR_NAMES = {name: name for name in _SAME_NAME.split()} | {
    **{f"intgemm_{name}": f"_contrib_intgemm_{name}" for name in _INTGEMM.split()},
    "activation": "Activation",
    "arange_like": "_contrib_arange_like",
    "batch_flatten": "Flatten",
    "batch_norm": "BatchNorm",
    "cast": "Cast",
    "convolution": "Convolution",
    "deconvolution": "Deconvolution",
    "dropout": "Dropout",
    "embedding": "Embedding",
    "fully_connected": "FullyConnected",
    "layer_norm": "LayerNorm",
    "leaky_relu": "LeakyReLU",
    "multibox_detection": "_contrib_MultiBoxDetection",
    "multibox_prior": "_contrib_MultiBoxPrior",
    "multibox_target": "_contrib_MultiBoxTarget",
    "pooling": "Pooling",
    "relu": "_npx_relu",
    "rnn": "RNN",
    "roi_pooling": "ROIPooling",
    "sequence_mask": "SequenceMask",
    "sigmoid": "_npx_sigmoid",
}


def reshape(a: Tensor, newshape: int | Sequence[int], reverse: bool = False, order: str = "C") -> Tensor:
    """The elements in another shape, whose sizes may be taken from the input's. A hybridized block cannot read those.

    Parameters
    ----------
    a
        The array.
    newshape
        The sizes, or codes that go through the input's axes in order: -1 is the size that remains, -2 keeps an axis,
        -3 drops an axis of size 1, -4 keeps all further axes, -5 joins two axes, and -6 splits one into the two sizes
        that follow.
    reverse
        Whether the codes are matched to the axes from the right.
    order
        ``'C'``: the elements are read and written row by row.

    Examples
    --------
    >>> mx.npx.reshape(mx.np.zeros((2, 3, 4)), (-5, -2)).shape
    (6, 4)
    """
    sizes = tuple(newshape) if isinstance(newshape, Sequence) else newshape
    return call("_npx_reshape", a, newshape=sizes, reverse=reverse, order=order)


def nonzero(a: Tensor) -> Tensor:
    """The positions of the elements of ``a`` that are not zero: an int64 matrix with a row for each.

    Examples
    --------
    >>> mx.npx.nonzero(mx.np.array([[0, 5], [7, 0]])).tolist()
    [[0, 1], [1, 0]]
    """
    return call("_npx_nonzero", a)


def constraint_check(x: Tensor, msg: str) -> Tensor:
    """True, as an array without axes, if all of ``x`` is true. If not, it raises ``ValueError`` with ``msg``.

    A graph runs only what its outputs need, so multiply the result into one of them.
    """
    return call("_npx_constraint_check", x, msg=msg)


def _fill(namespace: dict[str, Any], operators: dict[str, Operator], make: Make) -> list[str]:
    for name, operator in operators.items():
        function = namespace[name] = make(name, operator)
        function.__module__ = namespace["__name__"]
        if operator.family != "classic":  # which are not documented again
            function.__doc__ = make(name, OPERATORS[name]).__doc__
    return list(operators)


def fill(namespace: dict[str, Any], make: Make) -> list[str]:
    """Add the functions of ``npx`` to a module's globals, and return their names."""
    written = {function.__name__: function for function in (constraint_check, nonzero, reshape)}
    namespace.update(written)
    operators = {name: OPERATORS[operator] for name, operator in _OPERATOR_NAMES.items()}
    return sorted([*_fill(namespace, operators, make), *written])


def fill_image(namespace: dict[str, Any], make: Make) -> list[str]:
    """Add the operators of ``npx.image`` to a module's globals, and return their names."""
    return _fill(namespace, namespaces.members("image"), make)
