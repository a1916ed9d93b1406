"""The interface before ``mx.autograd``, in which training and recording are one switch."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from mxnet import autograd
from mxnet._core.modes import Scope
from mxnet.autograd import mark_variables as mark_variables
from mxnet.base import _as_list
from mxnet.ndarray import NDArray, zeros_like


def set_is_training(is_train: bool) -> bool:
    """Set both training and recording to ``is_train``, and return whether recording was on."""
    autograd.set_training(is_train)
    return autograd.set_recording(is_train)


class TrainingStateScope(Scope):
    """A ``with`` block in which training and recording are both ``enter_state``."""

    def __init__(self, enter_state: bool) -> None:
        super().__init__(bool(enter_state), bool(enter_state))


def train_section() -> TrainingStateScope:
    """A ``with`` block that records, in training mode. New code uses ``mx.autograd.record``."""
    return TrainingStateScope(True)


def test_section() -> TrainingStateScope:
    """A ``with`` block that does not record, in prediction mode. New code uses ``mx.autograd.pause``."""
    return TrainingStateScope(False)


def backward(outputs: Sequence[NDArray], out_grads: Any = None, retain_graph: bool = False) -> None:
    """Fill the gradients of the variables that a list of arrays was computed from.

    Parameters
    ----------
    outputs
        A list of recorded NDArrays.
    out_grads
        The gradient of each output. None stands for ones.
    retain_graph
        Keep the recording, for another backward pass.
    """
    if not isinstance(outputs, list | tuple):
        raise AssertionError(f"outputs must be a list of NDArrays, got {type(outputs).__name__}.")
    autograd.backward(outputs, out_grads, retain_graph)


def compute_gradient(outputs: Sequence[NDArray]) -> None:
    """``backward`` for the list ``outputs``, from gradients of 1."""
    backward(outputs)


def grad_and_loss(func: Callable[..., Any], argnum: int | list[int] | None = None) -> Callable[..., tuple[Any, Any]]:
    """Turn a function into one that returns a list of its gradients, and its result.

    Parameters
    ----------
    func
        A function from NDArrays to an NDArray or a list of them.
    argnum
        The position of the argument to differentiate by, or a list of positions. None stands for all.
    """

    @functools.wraps(func)
    def differentiated(*args: Any) -> tuple[list[NDArray], Any]:
        variables = list(args) if argnum is None else [args[position] for position in _as_list(argnum)]
        if wrong := [type(each).__name__ for each in variables if not isinstance(each, NDArray)]:
            raise AssertionError(f"Only NDArrays have gradients, got {wrong[0]}. Choose the arguments with argnum.")
        gradients = [zeros_like(each) for each in variables]
        mark_variables(variables, gradients)
        with train_section():
            result = func(*args)
        backward(_as_list(result))
        return gradients, result

    return differentiated


def grad(func: Callable[..., Any], argnum: int | list[int] | None = None) -> Callable[..., list[NDArray]]:
    """``grad_and_loss`` without the result: the gradients of ``func`` for the arguments at ``argnum``, or for all."""
    both = grad_and_loss(func, argnum)
    return functools.wraps(func)(lambda *args: both(*args)[0])
