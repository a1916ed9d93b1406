"""``_CustomFunction``: a node that calls an object of this process, as ``autograd.get_symbol`` makes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import torch
from torch import Tensor

from mxnet._core.registry.attributes import Attrs, Parser
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import Types, no_rule


class Step(NamedTuple):
    run: Callable[[Sequence[Tensor], bool], Sequence[Tensor]]  # from the inputs and whether it is training
    types: Callable[[Sequence[torch.dtype | None]], Sequence[torch.dtype | None]]  # the outputs', from the inputs'
    num_outputs: int


def _types(types: Types, attrs: Attrs) -> None:
    for index, dtype in enumerate(attrs.step.types(types.inputs)):
        types.output(index, dtype)


@op(
    "_CustomFunction",
    shape=no_rule,
    dtype=_types,
    outputs=lambda attrs: numbered(attrs.step.num_outputs),
    may_alias=True,
    random=True,  # it may do anything, so no pass may merge or repeat it
    internal=True,
)
def python_step(
    *data: Tensor, step: Annotated[Step, Parser("a recorded step", Step._make)], training: bool
) -> Sequence[Tensor]:
    """Runs a recorded step on other inputs. No file can hold it."""
    return step.run(data, training)
