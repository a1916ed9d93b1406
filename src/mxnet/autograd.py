"""Recording computations, and differentiating them."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from mxnet._core import modes
from mxnet._core.docstrings import fill_doc
from mxnet._core.imperative import backward as _backward
from mxnet._core.imperative.array import is_recorded, mark_variable
from mxnet._core.modes import Scope, thread
from mxnet._frontend import paths as _paths
from mxnet.base import _as_list
from mxnet.ndarray.ndarray import NDArray

if TYPE_CHECKING:
    from mxnet.symbol import Symbol

Arrays = NDArray | Sequence[NDArray]
HeadGrads = NDArray | Sequence[NDArray | None] | None

_HEADS = """
heads
    An array, or a list of them, computed inside ``record()``.
head_grads
    The weight of each element of each head, in the head's shape. None, for all heads or for one, means ones, which
    differentiates the sum of the elements.
train_mode
    What ``is_training()`` says inside a ``Function.backward``. Operators follow the mode of their forward pass.
"""


def is_recording() -> bool:
    """Whether this thread records computations for ``backward``."""
    return thread.modes.recording


def is_training() -> bool:
    """Whether layers such as BatchNorm and Dropout are in training mode in this thread."""
    return thread.modes.training


def set_recording(is_recording: bool) -> bool:
    """Turn this thread's recording on or off, as ``is_recording`` says, and return what it was."""
    return modes.set_recording(is_recording)


def set_training(train_mode: bool) -> bool:
    """Turn this thread's training mode on or off, as ``train_mode`` says, and return what it was."""
    return modes.change(training=bool(train_mode)).training


def record(train_mode: bool = True) -> Scope:
    """A ``with`` block whose computations can be differentiated.

    ``train_mode`` says whether layers such as Dropout and BatchNorm behave as in training inside it.

    Examples
    --------
    >>> x = mx.nd.array([1, 2])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = (x**3).sum()
    >>> y.backward()
    >>> x.grad.asnumpy().tolist()
    [3.0, 12.0]
    """
    return Scope(True, train_mode)


def pause(train_mode: bool = False) -> Scope:
    """A ``with`` block whose computations are not recorded.

    It also leaves training mode, unless ``train_mode`` is true.

    Examples
    --------
    >>> with mx.autograd.record(), mx.autograd.pause():
    ...     mx.autograd.is_recording(), mx.autograd.is_training()
    (False, False)
    """
    return Scope(False, train_mode)


def train_mode() -> Scope:
    """A ``with`` block in training mode, recorded or not."""
    return Scope(None, True)


def predict_mode() -> Scope:
    """A ``with`` block in prediction mode, recorded or not."""
    return Scope(None, False)


def _arrays(given: Any, what: str, count: int | None = None, optional: bool = False) -> list[Any]:
    arrays = list(_as_list(given))
    for array in arrays:
        if not isinstance(array, NDArray) and not (optional and array is None):
            raise TypeError(f"{what} must be NDArrays, got {type(array).__name__}.")
    if count is not None and len(arrays) != count:
        raise AssertionError(f"Expected {count} {what}, got {len(arrays)}.")
    return arrays


def _heads(heads: Arrays, head_grads: HeadGrads) -> tuple[list[NDArray], list[NDArray | None]]:
    arrays = _arrays(heads, "heads")
    if head_grads is None:
        return arrays, [None] * len(arrays)
    return arrays, _arrays(head_grads, "head gradients", len(arrays), optional=True)


def mark_variables(variables: Arrays, gradients: Arrays, grad_reqs: str | Sequence[str] = "write") -> None:
    """Make arrays variables, as ``attach_grad`` does, but with gradient arrays of your own.

    Parameters
    ----------
    variables
        An array or a list of them.
    gradients
        For each variable, the array of its shape that ``backward`` writes into.
    grad_reqs
        ``'write'`` to replace the gradient, ``'add'`` to add to it or ``'null'`` for none: one for all, or a list.
    """
    arrays = _arrays(variables, "variables")
    requests = [grad_reqs] * len(arrays) if isinstance(grad_reqs, str) else grad_reqs
    for array, buffer, request in zip(arrays, _arrays(gradients, "gradients", len(arrays)), requests, strict=True):
        mark_variable(array, buffer, request)


@fill_doc(heads=_HEADS)
def backward(heads: Arrays, head_grads: HeadGrads = None, retain_graph: bool = False, train_mode: bool = True) -> None:
    """Fill ``.grad`` of every variable that ``heads`` were computed from.

    Parameters
    ----------
    {heads}
    retain_graph
        Whether to keep the recording for another ``backward``.
    """
    _backward.backward(*_heads(heads, head_grads), bool(retain_graph), train_mode)


@fill_doc(heads=_HEADS)
def grad(
    heads: Arrays,
    variables: Arrays,
    head_grads: HeadGrads = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    train_mode: bool = True,
) -> list[NDArray]:
    """A list of the gradients of ``heads``, one new array for each of ``variables``, whose ``.grad`` is left alone.

    Parameters
    ----------
    {heads}
    variables
        An array or a list of them, each given ``attach_grad()`` before the recording.
    retain_graph
        Whether to keep the recording for another pass. ``create_graph`` always keeps it.
    create_graph
        Whether to record this pass too, so that the gradients can be differentiated.

    Examples
    --------
    >>> x = mx.nd.array([2])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     (slope,) = mx.autograd.grad(x * x * x, [x], create_graph=True)
    >>> slope.backward()
    >>> slope.asnumpy().tolist(), (x.grad / 6).asnumpy().tolist()
    ([12.0], [2.0])
    """
    arrays = _arrays(variables, "variables")
    if not arrays:
        raise AssertionError("variables is empty: name at least one array to differentiate by.")
    retain = bool(retain_graph or create_graph)
    return _backward.grad(*_heads(heads, head_grads), arrays, retain, bool(create_graph), train_mode)


def get_symbol(x: NDArray) -> Symbol:
    """The recorded operators that ``x`` came from, as a Symbol. Its arguments are ``var0``, ``var1`` and so on.

    A ``Function``, or a recorded ``grad``, becomes a node that runs in this process but that no file can hold. That
    of a ``grad`` makes a forward pass of its own, so Dropout draws another mask there.

    Examples
    --------
    >>> x = mx.nd.array([1, 2])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = 2 * x + 1
    >>> mx.autograd.get_symbol(y).eval(var0=mx.nd.array([5]))[0].asnumpy().tolist()
    [11.0]
    """
    from mxnet._core.graph.recorded import graph_of
    from mxnet.symbol import Symbol

    return Symbol([graph_of(x)])


class Function:
    """A step with a hand-written gradient. Define ``forward`` and ``backward``, and call each instance once.

    Examples
    --------
    >>> class RoundWithSlopeOne(mx.autograd.Function):
    ...     def forward(self, x):
    ...         return x.round()
    ...     def backward(self, dy):
    ...         return dy
    >>> x = mx.nd.array([0.8])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = 3 * RoundWithSlopeOne()(x)
    >>> y.backward()
    >>> x.grad.asnumpy().tolist()
    [3.0]
    """

    def __init__(self) -> None:
        self._used = False
        self.saved_tensors: tuple[Any, ...] = ()

    def save_for_backward(self, *args: Any) -> None:
        """Keep ``*args`` as the tuple ``self.saved_tensors``, for ``backward`` to read."""
        self.saved_tensors = args

    def forward(self, *inputs: Any) -> Any:
        """The output, or a tuple of them, for the arrays ``*inputs``. Nothing in here is recorded."""
        raise NotImplementedError(f"{type(self).__name__} must define forward().")

    def backward(self, *output_grads: Any) -> Any:
        """One gradient per input, in its shape, from ``*output_grads``, which has one per output."""
        raise NotImplementedError(f"{type(self).__name__} must define backward().")

    def __call__(self, *inputs: Any) -> Any:
        name = type(self).__name__
        if getattr(self, "_used", False):
            raise AssertionError(f"A {name} holds the state of one call. Make a new one for each call.")
        self._used = True
        with Scope(False, None):
            outputs = self.forward(*inputs)
        if not (thread.modes.recording and is_recorded(_arrays(inputs, f"The inputs of {name}"))):
            return outputs

        arrays = _arrays(outputs, f"The outputs of {name}")
        results = _backward.attach_backward(inputs, arrays, _rule(self, len(inputs)), functools.partial(_rerun, self))
        return results[0] if isinstance(outputs, NDArray) else type(outputs)(results)


def _rule(function: Function, count: int) -> Callable[..., list[NDArray]]:
    return lambda *grads: _arrays(
        function.backward(*grads), f"gradients from {type(function).__name__}.backward", count
    )


def _rerun(function: Function, inputs: Sequence[NDArray]) -> tuple[list[NDArray], Callable[..., list[NDArray]]]:
    fresh = copy.copy(function)  # an instance holds the state of one call
    return _arrays(fresh.forward(*inputs), f"The outputs of {type(fresh).__name__}"), _rule(fresh, len(inputs))


_paths.publish(__name__, Scope)
