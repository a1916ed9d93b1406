"""``Custom``: runs an operator that a program has written in Python, with ``mx.operator``."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.devices import context_of
from mxnet._core.errors import MXNetError
from mxnet._core.modes import Scope
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.gradients import save_state, saved_state
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Facts, Shapes, Types, known, require
from mxnet._core.registry.shape_spelling import open_shape, spelled_shape


class Array(Protocol):
    """The arrays that a program's operator is handed. Their class comes with its registration."""

    _t: Tensor

    @classmethod
    def _wrap(cls, tensor: Tensor, ctx: Any) -> Array: ...


# By name: the subclass of CustomOpProp, and what gives the array class that its operators are handed now.
REGISTERED: dict[str, tuple[Callable[..., Any], Callable[[], type[Array]]]] = {}


class Definition:
    """One node's description, as its CustomOpProp gives it, and the operator that it made last."""

    def __init__(self, op_type: str, keywords: dict[str, str]) -> None:
        require(op_type in REGISTERED, f"no operator is registered as {op_type!r}. Import the module that defines it.")
        make, self.array_class = REGISTERED[op_type]
        try:
            self.prop = make(**keywords)
            self.arguments, self.outputs = list(self.prop.list_arguments()), list(self.prop.list_outputs())
            self.states = list(self.prop.list_auxiliary_states())
        except Exception as error:
            raise MXNetError(f"the CustomOpProp of {op_type!r} raised {error!r}.") from error
        self._last: tuple[object, Any] | None = None
        self.awaiting_backward: weakref.WeakSet[_Run] = weakref.WeakSet()

    def operator_for(self, arguments: Sequence[Array], ctx: Any) -> Any:
        """Programs keep counters on an operator, so it is reused, unless a backward pass still needs its state."""
        shapes = [list(each._t.shape) for each in arguments]
        kinds = [dtypes.NUMPY_TYPES[each._t.dtype] for each in arguments]
        key, last = (ctx, shapes, kinds), self._last
        if last is None or last[0] != key or any(run.operator is last[1] for run in self.awaiting_backward):
            last = self._last = key, self.prop.create_operator(ctx, shapes, kinds)
        return last[1]


def _define(attrs: Attrs) -> None:
    # `num_args` is in the files of versions that counted the inputs.
    keywords = {key: value for key, value in vars(attrs).items() if key not in ("op_type", "num_args")}
    vars(attrs)["<definition>"] = Definition(attrs.op_type, keywords)  # a name that no keyword can have


def _definition(attrs: Attrs) -> Definition:
    return vars(attrs)["<definition>"]


def needs_head_gradient(attrs: Any) -> bool:
    """False for a loss layer, whose CustomOpProp was made with ``need_top_grad=False``."""
    return bool(getattr(_definition(attrs).prop, "need_top_grad_", True))


def _infer(
    facts: Facts[Any], own: Definition, method: str, spell: Callable[[Any], Any], read: Callable[..., Any]
) -> None:
    count = len(own.arguments)
    given = facts.inputs[:count]
    if given and all(each is None for each in given):
        return
    try:
        answer = getattr(own.prop, method)([spell(each) for each in given])
    except Exception:
        if all(each is not None and (not isinstance(each, tuple) or known(each)) for each in given):
            raise
        return  # it may cope once more is known
    arguments, outputs, states = (*answer, ())[:3]
    counts, wanted = (len(arguments), len(outputs), len(states)), (count, len(own.outputs), len(own.states))
    require(counts == wanted, f"{method} must describe {wanted} arguments, outputs and states, got {counts}.")
    for index, fact in enumerate([*arguments, *states]):
        facts.input(index, read(fact))
    for index, fact in enumerate(outputs):
        facts.output(index, read(fact))


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    _infer(shapes, _definition(attrs), "infer_shape", lambda each: list(spelled_shape(each) or ()), open_shape)


def _dtype(types: Types, attrs: Attrs) -> None:
    own = _definition(attrs)
    _infer(types, own, "infer_type", dtypes.NUMPY_TYPES.get, lambda each: each and dtypes.to_torch(each))


class _Run:
    """One forward pass, and what its backward pass needs."""

    def __init__(self, attrs: Attrs, inputs: Sequence[Tensor], device: torch.device) -> None:
        self.own = own = _definition(attrs)
        self.ctx, self.array_class = context_of(device), own.array_class()
        self.arguments, self.states = self.wrap(inputs[: len(own.arguments)]), self.wrap(inputs[len(own.arguments) :])
        names, unknown = [*own.arguments, *own.states], [None] * len(own.outputs)
        shapes = Shapes(names, [tuple(each.shape) for each in inputs], list(unknown))
        types = Types(names, [each.dtype for each in inputs], list(unknown))
        _shape(shapes, attrs)
        _dtype(types, attrs)
        require(all(map(known, shapes.outputs)), f"infer_shape left an output's shape open: {shapes.outputs}.")
        pairs = zip(shapes.outputs, types.outputs, strict=True)
        self.outputs = self.wrap([torch.zeros(shape or (), dtype=dtype, device=device) for shape, dtype in pairs])
        self.operator = own.operator_for(self.arguments, self.ctx)

    def wrap(self, tensors: Sequence[Tensor]) -> list[Array]:
        return [self.array_class._wrap(each.detach().contiguous(), self.ctx) for each in tensors]

    def forward(self, training: bool) -> list[Tensor]:
        requests = ["write"] * len(self.outputs)
        with Scope(False, training), self.ctx:
            self.operator.forward(
                is_train=training,
                req=requests,
                in_data=list(self.arguments),
                out_data=list(self.outputs),
                aux=self.states,
            )
        return [each._t.data for each in self.outputs]

    def backward(self, grads: Sequence[Tensor], wanted: Sequence[bool]) -> list[Tensor]:
        results = self.wrap([torch.zeros_like(each._t) for each in self.arguments])
        requests = ["write" if wants else "null" for wants in wanted[: len(results)]]
        heads = self.wrap([each.clone() for each in grads])  # the operator may write to them
        try:
            with Scope(False, None), self.ctx:
                self.operator.backward(
                    req=requests,
                    out_grad=heads,
                    in_data=list(self.arguments),
                    out_data=list(self.outputs),
                    in_grad=list(results),
                    aux=self.states,
                )
        except Exception as error:
            raise MXNetError(f"Custom: {type(self.operator).__name__}.backward raised {error!r}.") from error
        self.own.awaiting_backward.discard(self)
        return [each._t for each in results]


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, run: _Run, training: bool, *arguments: Tensor) -> Any:
        save_state(ctx, run)
        run.own.awaiting_backward.add(run)
        return tuple(run.forward(training))

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> Any:
        wanted = ctx.needs_input_grad[2:]
        results = saved_state(ctx).backward(grads, wanted)
        return None, None, *(result if wants else None for result, wants in zip(results, wanted, strict=True))


def _state_positions(attrs: Attrs) -> range:
    own = _definition(attrs)
    return range(len(own.arguments), len(own.arguments) + len(own.states))


@op(
    "Custom",
    shape=_shape,
    dtype=_dtype,
    complete=_define,
    inputs=lambda attrs: [*_definition(attrs).arguments, *_definition(attrs).states],
    outputs=lambda attrs: _definition(attrs).outputs,
    aux=lambda attrs: _definition(attrs).states,
    mutates=_state_positions,
    random=True,  # it may do anything, so no pass may merge or repeat it
)
def custom(*data: Tensor, op_type: str, training: bool, device: torch.device, **keywords: Any) -> Sequence[Tensor]:
    """Runs the operator registered as ``op_type``. Its CustomOpProp gets the other keywords, as text.

    Parameters
    ----------
    *data : NDArray or Symbol
        The operator's arguments and then its auxiliary states, in the order that its CustomOpProp lists them. They may
        also be passed by those names.
    op_type : str
        The name that was given to ``mx.operator.register``.
    **keywords
        Arguments for the constructor of the CustomOpProp.
    """
    run = _Run(Attrs(**keywords), data, device)
    if any(each.requires_grad for each in data):
        return _Differentiable.apply(run, training, *data[: len(run.arguments)])
    return run.forward(training)
