"""The gate arithmetic of one step, shared by dense and convolutional cells.

``driven`` and ``fed_back`` are the products with the input and the previous output. Their gates lie along ``axis``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from mxnet.gluon._types import Operators, Tensor

# Called as activation(x, name=...).
Activation: TypeAlias = Callable[..., Tensor]


def lstm_step(
    F: Operators,
    driven: Tensor,
    fed_back: Tensor,
    memory: Tensor,
    *,
    gate: Activation,
    squash: Activation,
    stem: str,
    axis: int = 1,
    output: str = "out",
) -> tuple[Tensor, Tensor]:
    """The new output and memory. Node names start with ``stem``."""
    total = F.elemwise_add(driven, fed_back, name=f"{stem}plus0")
    parts = F.SliceChannel(total, num_outputs=4, axis=axis, name=f"{stem}slice")
    admit, keep = gate(parts[0], name=f"{stem}i"), gate(parts[1], name=f"{stem}f")
    candidate, emit = squash(parts[2], name=f"{stem}c"), gate(parts[3], name=f"{stem}o")
    kept = F.elemwise_mul(keep, memory, name=f"{stem}mul0")
    memory = F.elemwise_add(kept, F.elemwise_mul(admit, candidate, name=f"{stem}mul1"), name=f"{stem}state")
    return F.elemwise_mul(emit, squash(memory, name=f"{stem}activation0"), name=stem + output), memory


def gru_step(
    F: Operators, driven: Tensor, fed_back: Tensor, previous: Tensor, *, squash: Activation, stem: str, axis: int = 1
) -> Tensor:
    """The new output. Node names start with ``stem``."""
    new = F.SliceChannel(driven, num_outputs=3, axis=axis, name=f"{stem}i2h_slice")
    old = F.SliceChannel(fed_back, num_outputs=3, axis=axis, name=f"{stem}h2h_slice")
    reset, update = (
        F.Activation(F.elemwise_add(new[at], old[at], name=f"{stem}plus{at}"), act_type="sigmoid", name=stem + name)
        for at, name in enumerate(("r_act", "z_act"))
    )
    recalled = F.elemwise_mul(reset, old[2], name=f"{stem}mul0")
    candidate = squash(F.elemwise_add(new[2], recalled, name=f"{stem}plus2"), name=f"{stem}h_act")
    share = F.elemwise_sub(F.ones_like(update, name=f"{stem}ones_like0"), update, name=f"{stem}minus0")
    taken = F.elemwise_mul(share, candidate, name=f"{stem}mul1")
    return F.elemwise_add(taken, F.elemwise_mul(update, previous, name=f"{stem}mul20"), name=f"{stem}out")
