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
from mxnet._core.kernels.sparse import formats, linking
from mxnet._core.kernels.sparse.formats import DENSE, Stored
from mxnet._core.modes import Scope
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.gradients import save_state, saved_state
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Facts, Shapes, Types, known, require
from mxnet._core.registry.shape_spelling import open_shape, spelled_shape


class Array(Protocol):
    """The arrays that a program's operator is handed. What makes them comes with its registration."""

    _stored: Any


# By name: the subclass of CustomOpProp, and what makes an array on a context, of the class that is in use now.
REGISTERED: dict[str, tuple[Callable[..., Any], Callable[[], Callable[[Stored, Any], Array]]]] = {}
INSTANCE_PREFIX = "PythonOp:"  # of the names that stand for one object, and mean nothing in another process


class Definition:
    """One node's description, as its CustomOpProp gives it, and the operator that it made last."""

    def __init__(self, op_type: str, keywords: dict[str, str]) -> None:
        require(op_type in REGISTERED, f"no operator is registered as {op_type!r}. Import the module that defines it.")
        make, self.array_maker = REGISTERED[op_type]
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
        shapes = [list(each._stored.shape) for each in arguments]
        kinds = [dtypes.NUMPY_TYPES[each._stored.dtype] for each in arguments]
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


def _zeros(stype: str, shape: tuple[int, ...], dtype: Any, device: torch.device) -> Stored:
    if stype == DENSE:
        return torch.zeros(shape, dtype=dtype, device=device)
    return formats.zeros(stype, shape, dtype, device)


class _Run:
    """One forward pass, and what its backward pass needs. ``stypes`` says how the outputs are stored."""

    def __init__(self, attrs: Attrs, inputs: Sequence[Stored], device: torch.device, stypes: Sequence[str]) -> None:
        self.own = own = _definition(attrs)
        self.ctx, self.make_array = context_of(device), own.array_maker()
        self.arguments, self.states = self.wrap(inputs[: len(own.arguments)]), self.wrap(inputs[len(own.arguments) :])
        names, unknown = [*own.arguments, *own.states], [None] * len(own.outputs)
        shapes = Shapes(names, [tuple(each.shape) for each in inputs], list(unknown))
        types = Types(names, [each.dtype for each in inputs], list(unknown))
        _shape(shapes, attrs)
        _dtype(types, attrs)
        require(all(map(known, shapes.outputs)), f"infer_shape left an output's shape open: {shapes.outputs}.")
        kinds = zip(stypes, shapes.outputs, types.outputs, strict=True)
        self.outputs = self.wrap([_zeros(stype, shape or (), dtype, device) for stype, shape, dtype in kinds])
        self.operator = own.operator_for(self.arguments, self.ctx)

    def wrap(self, values: Sequence[Stored]) -> list[Array]:
        plain = [each.detach().contiguous() if isinstance(each, Tensor) else each for each in values]
        return [self.make_array(each, self.ctx) for each in plain]

    def forward(self, training: bool) -> list[Any]:
        requests = ["write"] * len(self.outputs)
        with Scope(False, training), self.ctx:
            self.operator.forward(
                is_train=training,
                req=requests,
                in_data=list(self.arguments),
                out_data=list(self.outputs),
                aux=self.states,
            )
        return [linking.unlinked(each._stored) for each in self.outputs]

    def backward(self, grads: Sequence[Stored], wanted: Sequence[bool], stypes: Sequence[str]) -> list[Stored]:
        """The operator may write to ``grads``. ``stypes`` says how the results are stored."""
        pairs = zip(stypes, (each._stored for each in self.arguments), strict=True)
        results = self.wrap([_zeros(stype, like.shape, like.dtype, like.device) for stype, like in pairs])
        requests = ["write" if wants else "null" for wants in wanted[: len(results)]]
        heads = self.wrap(grads)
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
        return [each._stored for each in results]


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, run: _Run, training: bool, *arguments: Tensor) -> Any:
        save_state(ctx, run)
        run.own.awaiting_backward.add(run)
        return tuple(run.forward(training))

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> Any:
        wanted = ctx.needs_input_grad[2:]
        results = saved_state(ctx).backward([each.clone() for each in grads], wanted, [DENSE] * len(wanted))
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
    attrs = Attrs(**keywords)
    run = _Run(attrs, data, device, [DENSE] * len(_definition(attrs).outputs))
    if any(each.requires_grad for each in data):
        return _Differentiable.apply(run, training, *data[: len(run.arguments)])
    return run.forward(training)
