"""An operator is declared once, as a typed function. Everything else about it is derived here."""

from __future__ import annotations

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import torch

from mxnet._core.devices import parse_context
from mxnet._core.errors import MXNetError, warn
from mxnet._core.registry import attributes
from mxnet._core.registry.attributes import Attrs, Parser
from mxnet._core.registry.gradients import override_backward
from mxnet._core.registry.rules import ShapeRule, TypeRule, same_type

Function = TypeVar("Function", bound=Callable[..., Any])
REQUIRED = inspect.Parameter.empty

# Attributes of a node that are for its readers, not its operator. Files spell them with two underscores on each side.
NODE_ATTRIBUTES = frozenset({"ctx_group", "lr_mult", "wd_mult", "force_mirroring", "mirror_stage", "profiler_scope"})


class Attribute(NamedTuple):
    parser: Parser
    default: Any
    annotation: Any


class Declaration(NamedTuple):
    """What an operator's signature says."""

    inputs: tuple[str, ...]
    required_inputs: int
    variadic: str | None
    attributes: dict[str, Attribute]
    open_attributes: bool  # takes any further attributes, as text
    takes_training: bool
    takes_device: bool


@dataclass(eq=False, repr=False)
class Operator:
    """One operator. ``docs/internals.md`` explains the fields."""

    name: str
    function: Callable[..., Any]
    shape: ShapeRule
    dtype: TypeRule = same_type
    aliases: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    inputs: Callable[[Attrs], Sequence[str]] | None = None
    outputs: Sequence[str] | Callable[[Attrs], Sequence[str]] = ("output",)
    aux: Sequence[str] | Callable[[Attrs], Sequence[str]] = ()
    mutates: Sequence[int] | Callable[[Attrs], Sequence[int]] = ()
    input_init: Mapping[str, str] | Callable[[Attrs], Mapping[str, str]] = field(default_factory=dict)
    complete: Callable[[Attrs], None] | None = None
    backward: Callable[..., Any] | None = None
    merge_out: Callable[[torch.Tensor, torch.Tensor, Attrs], torch.Tensor] | None = None
    may_alias: bool = False
    random: bool = False
    open_shape: bool | Callable[[Attrs], bool] = False
    internal: bool = False
    cached: bool = False
    integer_gradients: bool = True
    family: str = "classic"

    def __repr__(self) -> str:
        return f"<operator {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return find, (self.name,)

    @functools.cached_property
    def declaration(self) -> Declaration:
        # Read on first use: doing it for every operator would slow `import mxnet`.
        hints = typing.get_type_hints(self.function, include_extras=True)
        parameters = inspect.signature(self.function).parameters
        inputs = [each for each in parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD]
        variadic = next((each.name for each in parameters.values() if each.kind is each.VAR_POSITIONAL), None)
        declared = {}
        for name, each in parameters.items():
            if name == "device" and not inputs and not variadic:
                declared["ctx"] = Attribute(Parser("a context", parse_context), None, Any)
            elif each.kind is each.KEYWORD_ONLY and name not in ("training", "device"):
                parser = attributes.parser_for(hints[name])
                default = each.default if each.default in (REQUIRED, None) else parser.read(each.default)
                declared[name] = Attribute(parser, default, hints[name])
        return Declaration(
            inputs=tuple(each.name for each in inputs),
            required_inputs=sum(each.default is REQUIRED for each in inputs),
            variadic=variadic,
            attributes=declared,
            open_attributes=any(each.kind is each.VAR_KEYWORD for each in parameters.values()),
            takes_training="training" in parameters,
            takes_device="device" in parameters,
        )

    @property
    def has_integer_gradients(self) -> bool:
        """Whether a gradient goes on through its integer inputs. It does only in the classic family."""
        return self.integer_gradients and not self.random and self.family == "classic"

    @functools.cached_property
    def compute(self) -> Callable[..., Any]:
        """The function to call on tensors, with its backward override in place."""
        return self.function if self.backward is None else override_backward(self.function, self.backward)

    def parse(self, given: Mapping[str, Any]) -> Attrs:
        """Typed attributes, with defaults, from Python values or their text."""
        declared = self.declaration.attributes
        values = {}
        for name, value in given.items():
            if name in declared:
                unset = declared[name].default == () and attributes.is_none(value)
                values[name] = () if unset else attributes.read(name, declared[name].parser, value)
            elif (name.startswith("__") and name.endswith("__")) or name in NODE_ATTRIBUTES:
                continue
            elif self.declaration.open_attributes:
                values[name] = attributes.to_text(value)
            elif declared:
                raise MXNetError(f"there is no attribute {name!r}. The attributes are {', '.join(declared)}.")
            else:  # MXNet lets these pass, so working programs have them
                warn(f"{self.name} has no attributes, so {name}={value!r} has no effect.")
        for name, attribute in declared.items():
            if name not in values:
                if attribute.default is REQUIRED:
                    raise MXNetError(f"the attribute {name} ({attribute.parser.expected}) is required.")
                values[name] = attribute.default
        attrs = Attrs(**values)
        if self.complete is not None:
            self.complete(attrs)
        return attrs

    def keywords(self, attrs: Attrs, training: bool, device: torch.device) -> dict[str, Any]:
        """What to call ``compute`` with, after the tensors."""
        keywords = dict(vars(attrs))
        if self.declaration.takes_training:
            keywords["training"] = training
        if self.declaration.takes_device:
            keywords.pop("ctx", None)
            keywords["device"] = device
        return keywords

    def input_names(self, attrs: Attrs, given: int) -> Sequence[str]:
        """The inputs that these attributes call for. ``given`` settles what they leave open."""
        if self.inputs is not None:
            return self.inputs(attrs)
        names, required, variadic = self.declaration[:3]
        if variadic:
            count = getattr(attrs, "num_args", given)
            require_plausible(count, "num_args")
            return (*names, *(f"arg{index}" for index in range(max(count, 1) - len(names))))
        return names[: max(required, given)]

    def output_names(self, attrs: Attrs) -> Sequence[str]:
        return self.outputs(attrs) if callable(self.outputs) else self.outputs

    def has_open_shape(self, attrs: Attrs) -> bool:
        """Whether a graph must complete the ``shape`` attribute by inference."""
        if callable(self.open_shape):
            return self.open_shape(attrs)
        return self.open_shape and (not attrs.shape or min(attrs.shape) <= 0)

    def aux_names(self, attrs: Attrs) -> Sequence[str]:
        return self.aux(attrs) if callable(self.aux) else self.aux

    def mutated(self, attrs: Attrs) -> Sequence[int]:
        """The positions of the inputs that a call may write to. No gradient flows through them."""
        if callable(self.mutates):
            return self.mutates(attrs)
        return self.mutates or [self.declaration.inputs.index(name) for name in self.aux_names(attrs)]


OPERATORS: dict[str, Operator] = {}


def op(name: str, *aliases: str, **properties: Any) -> Callable[[Function], Function]:
    """Register the decorated function as an operator. It stays an ordinary function on tensors."""

    def register(function: Function) -> Function:
        operator = Operator(name, function, aliases=aliases, **properties)
        for spelling in (name, *aliases):
            if OPERATORS.setdefault(spelling, operator) is not operator:
                raise ValueError(f"The operator {spelling} is declared twice.")
        return function

    return register


def find(name: str) -> Operator:
    return OPERATORS[name]


def require_plausible(count: int, what: str) -> None:
    # Keeps a corrupt file from making us build a list of billions of names.
    if not 0 <= count <= 1_000_000:
        raise MXNetError(f"{what} must be between 0 and 1,000,000, got {count}.")


def numbered(count: int) -> list[str]:
    """The names of ``count`` like outputs."""
    require_plausible(count, "the number of outputs")
    return [f"output{index}" for index in range(count)]
