"""Update operators for many weights. The inputs come in groups: each weight, then its gradient and its states."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import updates
from mxnet._core.ops.optimizer.lamb import lamb_direction, lamb_step
from mxnet._core.ops.optimizer.passages import MOMENTUM, SCALING
from mxnet._core.ops.optimizer.single import adamw, rounded, update_op
from mxnet._core.ops.tensor.summaries import _listed_arrays
from mxnet._core.registry.attributes import Attrs, Floats, Ints
from mxnet._core.registry.operators import numbered, op, require_plausible
from mxnet._core.registry.rules import Shapes, Types, no_rule, require

_PER_WEIGHT = ("lrs", "learning_rates", "wds", "etas", "step_count")

_GROUPS = """
*data : NDArray or Symbol
    For each weight in turn: the weight, its gradient, its momentum (``mom`` forms) and its float32 copy (``mp``
    forms). The momentum and the copy are written in place. There is one output for each weight: pass the weights as
    ``out`` to update them.
num_weights : int
    How many weights there are.
"""


class Layout:
    """The inputs of one operator: ``roles`` for each weight that the attribute ``count`` counts, then ``tail``."""

    def __init__(self, *roles: str, count: str = "num_weights", tail: tuple[str, ...] = ()) -> None:
        self.roles, self.count, self.tail = ("weight", "grad", *roles), count, tail
        self.mixed = "weight32" in roles

    def groups(self, attrs: Attrs) -> list[range]:
        count, width = getattr(attrs, self.count), len(self.roles)
        require_plausible(count, self.count)
        return [range(number * width, (number + 1) * width) for number in range(count)]

    def names(self, attrs: Attrs) -> list[str]:
        return [*(f"{role}_{number}" for number in range(len(self.groups(attrs))) for role in self.roles), *self.tail]

    def states(self, attrs: Attrs) -> list[int]:
        return [index for group in self.groups(attrs) for index in group[2:]]

    def shapes(self, shapes: Shapes, attrs: Attrs) -> None:
        groups = self.groups(attrs)
        for name in _PER_WEIGHT:
            values = getattr(attrs, name, None)
            require(
                values is None or len(values) == len(groups), f"{name} must have {len(groups)} values, got {values}."
            )
        for number, group in enumerate(groups):
            shapes.unify(group, [number] if shapes.outputs else [])
        for index, name in enumerate(self.tail, -len(self.tail)):
            shapes.input(index, (len(groups) if name in _PER_WEIGHT else 1,))

    def types(self, types: Types, attrs: Attrs) -> None:
        for number, group in enumerate(self.groups(attrs)):
            types.unify(group[:2] if self.mixed else group, [number] if types.outputs else [])
            dtype = types.inputs[group[0]]
            require(dtype is None or dtype.is_floating_point, f"weight_{number} must be floating-point.")
            for index in group[2:] if self.mixed else ():
                types.input(index, torch.float32)
        for index in range(-len(self.tail), 0):
            types.input(index, torch.float32)

    def rules(self) -> dict[str, Any]:
        return {"shape": self.shapes, "dtype": self.types, "inputs": self.names}

    def register(self, name: str, function: Callable[..., Any]) -> None:
        def outputs(attrs: Attrs) -> list[str]:
            return numbered(getattr(attrs, self.count))

        update_op(name, outputs=outputs, mutates=self.states, **self.rules())(function)

    def columns(self, data: Sequence[Tensor]) -> dict[str, Sequence[Tensor]]:
        """The tensors by role. ``target`` are those to step in place: the float32 copies, or copies of the weights."""
        grouped = data[: len(data) - len(self.tail)]
        columns = {role: grouped[place :: len(self.roles)] for place, role in enumerate(self.roles)}
        return columns | {"target": columns["weight32"] if self.mixed else [each.clone() for each in columns["weight"]]}

    def results(self, columns: dict[str, Sequence[Tensor]]) -> list[Tensor]:
        return list(map(rounded, columns["target"], columns["weight"]) if self.mixed else columns["target"])


def _sgd(
    layout: Layout, data: Sequence[Tensor], lrs: Sequence[float], wds: Sequence[float], *options: float
) -> list[Tensor]:
    columns = layout.columns(data)
    grads = [grad.float() for grad in columns["grad"]] if layout.mixed else columns["grad"]
    updates.sgd(columns["target"], grads, columns.get("mom", ()), lrs, wds, *options)
    return layout.results(columns)


def _declare(mp: str, *master: str) -> None:
    """Declare the operators for plain weights or, with ``mp`` and ``master``, for those with a float32 copy."""
    plain, moving = Layout(*master), Layout("mom", *master)
    loaded, loaded_moving = Layout(*master, tail=("lrs", "wds")), Layout("mom", *master, tail=("lrs", "wds"))
    adamw_layout = Layout("mean", "var", *master, tail=("rescale_grad",))
    lamb_layout = Layout("mean", "var", *master, count="num_tensors")

    @fill_doc(groups=_GROUPS, scaling=SCALING)
    def sgd(
        *data: Tensor,
        lrs: Floats,
        wds: Floats,
        rescale_grad: float = 1,
        clip_gradient: float = -1,
        num_weights: int = 1,
    ) -> list[Tensor]:
        """``sgd_update`` for each weight, with its own learning rate and decay.

        Parameters
        ----------
        {groups}
        lrs : tuple of float
            The learning rate of each weight.
        wds : tuple of float
            The weight decay of each weight.
        {scaling}
        """
        return _sgd(plain, data, lrs, wds, 0, rescale_grad, clip_gradient)

    @fill_doc(groups=_GROUPS, momentum=MOMENTUM, scaling=SCALING)
    def sgd_mom(
        *data: Tensor,
        lrs: Floats,
        wds: Floats,
        momentum: float = 0,
        rescale_grad: float = 1,
        clip_gradient: float = -1,
        num_weights: int = 1,
    ) -> list[Tensor]:
        """``sgd_mom_update`` for each weight, with its own learning rate and decay.

        Parameters
        ----------
        {groups}
        lrs : tuple of float
            The learning rate of each weight.
        wds : tuple of float
            The weight decay of each weight.
        {momentum}
        {scaling}
        """
        return _sgd(moving, data, lrs, wds, momentum, rescale_grad, clip_gradient)

    @fill_doc(groups=_GROUPS, scaling=SCALING)
    def preloaded_sgd(
        *data: Tensor, rescale_grad: float = 1, clip_gradient: float = -1, num_weights: int = 1
    ) -> list[Tensor]:
        """``sgd_update`` for each weight. The last two inputs hold the learning rates and the decays.

        Parameters
        ----------
        {groups}
        {scaling}
        """
        return _sgd(loaded, data, data[-2].tolist(), data[-1].tolist(), 0, rescale_grad, clip_gradient)

    @fill_doc(groups=_GROUPS, momentum=MOMENTUM, scaling=SCALING)
    def preloaded_sgd_mom(
        *data: Tensor, momentum: float = 0, rescale_grad: float = 1, clip_gradient: float = -1, num_weights: int = 1
    ) -> list[Tensor]:
        """``sgd_mom_update`` for each weight. The last two inputs hold the learning rates and the decays.

        Parameters
        ----------
        {groups}
        {momentum}
        {scaling}
        """
        return _sgd(loaded_moving, data, data[-2].tolist(), data[-1].tolist(), momentum, rescale_grad, clip_gradient)

    def multi_adamw(
        *data: Tensor,
        lrs: Floats,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        wds: Floats,
        etas: Floats,
        clip_gradient: float = -1,
        num_weights: int = 1,
    ) -> list[Tensor]:
        """``_adamw_update`` for each weight. The last input is the gradients' scale."""
        columns, options = adamw_layout.columns(data), (beta1, beta2, epsilon, clip_gradient)
        for place, (lr, wd, eta) in enumerate(zip(lrs, wds, etas, strict=True)):
            weight, grad, mean, var = (columns[role][place] for role in ("target", "grad", "mean", "var"))
            adamw(weight, grad, mean, var, data[-1], lr, wd, eta, *options)
        return adamw_layout.results(columns)

    def multi_lamb(
        *data: Tensor,
        learning_rates: Floats,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        wds: Floats,
        rescale_grad: float = 1,
        lower_bound: float = -1,
        upper_bound: float = -1,
        clip_gradient: float = -1,
        bias_correction: bool = True,
        step_count: Ints,
        num_tensors: int = 1,
    ) -> list[Tensor]:
        """Both phases of LAMB for each weight."""
        columns, options = lamb_layout.columns(data), (beta1, beta2, epsilon, rescale_grad, clip_gradient)
        for place, (lr, wd, t) in enumerate(zip(learning_rates, wds, step_count, strict=True)):
            weight, grad, mean, var = (columns[role][place] for role in ("target", "grad", "mean", "var"))
            direction = lamb_direction(weight, grad, mean, var, t, wd, bias_correction, *options)
            lamb_step(weight, direction, weight.norm(), direction.norm(), lr, lower_bound, upper_bound)
        return lamb_layout.results(columns)

    plain.register(f"multi_{mp}sgd_update", sgd)
    moving.register(f"multi_{mp}sgd_mom_update", sgd_mom)
    loaded.register(f"preloaded_multi_{mp}sgd_update", preloaded_sgd)
    loaded_moving.register(f"preloaded_multi_{mp}sgd_mom_update", preloaded_sgd_mom)
    adamw_layout.register(f"_multi_{mp}adamw_update", multi_adamw)
    lamb_layout.register(f"_multi_{mp}lamb_update", multi_lamb)


_declare("")
_declare("mp_", "weight32")


def _in_place(name: str, layout: Layout) -> Any:
    """An optimizer's own form of an update: it writes the weights too, and so needs no copies and has no outputs.

    Its attributes have defaults because optimizers replace them on each call, without having them parsed.
    """

    def written(attrs: Attrs) -> list[int]:
        return [group[0] for group in layout.groups(attrs)] + layout.states(attrs)

    return op(name, outputs=(), mutates=written, internal=True, **layout.rules())


@_in_place("_sgd_step", Layout())
def sgd_step(
    *data: Tensor, num_weights: int, lrs: Floats | None = None, wds: Floats | None = None, options: Floats = ()
) -> list[Tensor]:
    """SGD in place. ``options`` are the momentum (unused), the gradients' scale and their bound."""
    updates.sgd(data[0::2], data[1::2], (), lrs or (), wds or (), *options)
    return []


@_in_place("_sgd_mom_step", Layout("mom"))
def sgd_mom_step(
    *data: Tensor, num_weights: int, lrs: Floats | None = None, wds: Floats | None = None, options: Floats = ()
) -> list[Tensor]:
    """SGD with momentum in place. ``options`` are the momentum, the gradients' scale and their bound."""
    updates.sgd(data[0::3], data[1::3], data[2::3], lrs or (), wds or (), *options)
    return []


@_in_place("_adam_step", Layout("mean", "var"))
def adam_step(
    *data: Tensor, num_weights: int, lrs: Floats | None = None, wds: Floats | None = None, options: Floats = ()
) -> list[Tensor]:
    """Adam in place. ``options`` are beta1, beta2, epsilon, the gradients' scale and their bound."""
    updates.adam(data[0::4], data[1::4], data[2::4], data[3::4], lrs or (), wds or (), *options)
    return []


@update_op("multi_lars")
def multi_lars(
    lrs: Tensor,
    weights_sum_sq: Tensor,
    grads_sum_sq: Tensor,
    wds: Tensor,
    *,
    eta: float,
    eps: float,
    rescale_grad: float = 1,
) -> Tensor:
    """Each learning rate times ``eta * |w| / (|g| + wd * |w| + eps)``, or as it is where a norm is 0.

    Parameters
    ----------
    lrs : NDArray or Symbol
        A vector with the learning rate of each weight. The result has its shape.
    weights_sum_sq, grads_sum_sq : NDArray or Symbol
        The sums of squares of each weight and of each gradient, as ``multi_sum_sq`` gives them.
    wds : NDArray or Symbol
        The weight decay of each weight.
    eta : float
        The trust coefficient.
    eps : float
        Keeps the divisor above 0.
    rescale_grad : float
        Multiplies the norms of the gradients.
    """
    weight_norms, grad_norms = weights_sum_sq.sqrt(), grads_sum_sq.sqrt()
    scaled = lrs * eta * weight_norms / (grad_norms * rescale_grad + wds * weight_norms + eps)
    return torch.where((weight_norms > 0) & (grad_norms > 0), scaled, lrs)


@update_op(
    "reset_arrays",
    inputs=_listed_arrays,
    outputs=(),
    shape=no_rule,
    dtype=no_rule,
    mutates=lambda attrs: range(attrs.num_arrays),
)
def reset_arrays(*data: Tensor, num_arrays: int) -> list[Tensor]:
    """Sets every array to zero, in place.

    Parameters
    ----------
    *data : NDArray or Symbol
        The arrays to clear, of any shapes. There is no output.
    num_arrays : int
        How many there are.
    """
    for each in data:
        each.zero_()
    return []
