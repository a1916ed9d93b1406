"""How an operator's sparse kernels are declared, chosen and run."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor

from mxnet._core import torch_private
from mxnet._core.errors import warn
from mxnet._core.kernels.sparse import linking
from mxnet._core.kernels.sparse.formats import DENSE, Sparse, Stored, stype_of
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import Operator

Function = TypeVar("Function", bound=Callable[..., Any])
Stypes = tuple[str, ...]
# From the attributes and the inputs' storage types to the outputs', or to None if the kernel does not take them.
StorageRule = Callable[[Attrs, Stypes], str | Sequence[str] | None]
# From the attributes, the inputs' storage types and those of the outputs' gradients, to those of the inputs' gradients.
GradientRule = Callable[[Attrs, Stypes, Stypes], Sequence[str]]


@dataclass(frozen=True, eq=False)
class Kernel:
    """``docs/internals.md`` explains the fields."""

    rule: StorageRule
    function: Callable[..., Any] | None
    backward: Callable[..., Any] | None = None
    updates: bool = False
    on_dense: Callable[[Attrs], bool] | None = None
    warns: bool = False
    links: bool = False


KERNELS: dict[str, list[Kernel]] = {}  # by the operator's first name; the first that fits is used
GRADIENT_RULES: dict[str, GradientRule] = {}


def takes(*inputs: str | Collection[str], gives: str, when: Callable[[Attrs], bool] | None = None) -> StorageRule:
    """The rule for one storage type, or any of several, in each position. Optional inputs may be absent."""

    def rule(attrs: Attrs, stypes: Stypes) -> str | None:
        pairs = zip(stypes, inputs, strict=False)
        fits = len(stypes) <= len(inputs) and all(
            stype == wanted if isinstance(wanted, str) else stype in wanted for stype, wanted in pairs
        )
        return gives if fits and (when is None or when(attrs)) else None

    return rule


def kernel(names: str, rule: StorageRule, **properties: Any) -> Callable[[Function], Function]:
    """Register the decorated function as a kernel of each of the space-separated operators."""

    def register(function: Function) -> Function:
        for name in names.split():
            KERNELS.setdefault(name, []).append(Kernel(rule, function, **properties))
        return function

    return register


def computes_densely(names: str, rule: StorageRule, **properties: Any) -> None:
    """Declare that these operators take such inputs without a warning, and compute on their dense forms."""
    for name in names.split():
        KERNELS.setdefault(name, []).append(Kernel(rule, None, **properties))


def gradient_storage(names: str, rule: GradientRule) -> None:
    """Declare how a graph stores the gradients of these operators' inputs. Without a rule they are dense."""
    GRADIENT_RULES.update(dict.fromkeys(names.split(), rule))


def concerns_dense_inputs(operator: Operator, attrs: Attrs) -> bool:
    """Whether these attributes ask for a sparse result or gradient, so that dense inputs need a kernel too."""
    return any(each.on_dense is not None and each.on_dense(attrs) for each in KERNELS.get(operator.name, ()))


def find_kernel(operator: Operator, attrs: Attrs, stypes: Stypes) -> tuple[Kernel, Stypes] | None:
    """The kernel for these inputs, and the storage types of its outputs."""
    is_dense = all(stype == DENSE for stype in stypes)
    for each in KERNELS.get(operator.name, ()):
        if is_dense and not (each.on_dense and each.on_dense(attrs)):
            continue
        if (gives := each.rule(attrs, stypes)) is not None:
            return each, (gives,) * len(operator.output_names(attrs)) if isinstance(gives, str) else tuple(gives)
    return None


def warn_of_fallback(operator: Operator, stypes: Stypes) -> None:
    if os.environ.get("MXNET_STORAGE_FALLBACK_LOG_VERBOSE") != "0":
        warn(
            f"Storage type fallback detected: {operator.name} has no kernel for inputs stored as [{', '.join(stypes)}] "
            "with these attributes, so they are made dense. MXNET_STORAGE_FALLBACK_LOG_VERBOSE=0 silences this."
        )


def _as_list(result: Any) -> list[Stored]:
    return [result] if isinstance(result, Tensor | Sparse) else list(result)


def _dense_gradients(
    operator: Operator,
    keywords: Mapping[str, Any],
    inputs: Sequence[Stored],
    grads: Sequence[Stored],
    needed: Sequence[bool],
) -> list[Tensor | None]:
    """By running the operator's own function again, on dense forms."""
    create_graph = torch.is_grad_enabled()
    with torch.enable_grad():
        dense = [linking.dense_form(each)[...] for each in inputs]
        pairs = zip(_as_list(operator.compute(*dense, **keywords)), grads, strict=True)
        heads = [(output, linking.dense_form(grad)) for output, grad in pairs if output.requires_grad]
    if not heads:
        return [None] * len(inputs)
    outputs: Any = [output for output, _ in heads]
    wanted = [each for each, needs in zip(dense, needed, strict=True) if needs]
    found = iter(torch_private.gradients(outputs, [grad for _, grad in heads], wanted, create_graph, create_graph))
    return [next(found) if needs else None for needs in needed]


def on_dense_forms(operator: Operator, inputs: Sequence[Stored], keywords: Mapping[str, Any]) -> list[Stored]:
    return _as_list(operator.compute(*map(linking.dense_form, inputs), **keywords))


def run_kernel(
    operator: Operator,
    found: tuple[Kernel, Stypes],
    inputs: Sequence[Stored],
    keywords: Mapping[str, Any],
    mutated: Sequence[int],
) -> list[Stored]:
    """The outputs, differentiable. A kernel that ``updates`` writes its first input."""
    chosen, gives = found
    if chosen.function is None:
        if chosen.warns:
            warn_of_fallback(operator, tuple(map(stype_of, inputs)))
        outputs = on_dense_forms(operator, inputs, keywords)
        return [linking.converted(each, stype) for each, stype in zip(outputs, gives, strict=True)]
    written = {*mutated, 0} if chosen.updates else mutated
    plain = [
        each if chosen.links or at in written or not each.requires_grad else linking.unlinked(each)
        for at, each in enumerate(inputs)
    ]
    if (result := chosen.function(*plain, **keywords)) is NotImplemented:
        warn_of_fallback(operator, tuple(map(stype_of, inputs)))
        return on_dense_forms(operator, inputs, keywords)
    outputs = _as_list(result)
    if chosen.links:
        return outputs
    assert tuple(map(stype_of, outputs)) == gives, f"A kernel of {operator.name} broke its storage rule."
    if chosen.updates:
        return outputs

    def backward(grads: Sequence[Stored], needed: Sequence[bool]) -> Sequence[Stored | None]:
        # Only the dense form can be differentiated again.
        if chosen.backward is not None and not torch.is_grad_enabled():
            results = chosen.backward(grads, plain, outputs, needed, **keywords)
            if results is not NotImplemented:
                return [*results, *[None] * (len(inputs) - len(results))]
        return _dense_gradients(operator, keywords, inputs, grads, needed)

    return linking.linked(outputs, inputs, backward)
