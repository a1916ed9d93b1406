"""The gradient of a graph, as a step of another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from mxnet._core.graph.subgraph import Subgraph
from mxnet._core.modes import Scope


@dataclass(frozen=True)
class GradientStep:
    """Runs ``forward``, and differentiates it. The inputs are its variables, and then the head gradients."""

    forward: Subgraph
    num_heads: int  # its first outputs
    variables: Sequence[int]  # the positions of those to differentiate by
    weighted: Sequence[int]  # the positions of the outputs that have a head gradient

    def types(self, inputs: Sequence[torch.dtype | None]) -> list[torch.dtype | None]:
        return [inputs[position] for position in self.variables]

    def __call__(self, tensors: Sequence[Tensor], training: bool) -> list[Tensor]:
        count, is_recorded = len(self.forward.variables), any(each.requires_grad for each in tensors)
        inputs, weights = list(tensors[:count]), dict(zip(self.weighted, tensors[count:], strict=True))
        for position in self.forward.written():  # running statistics move only in the graph's own forward pass
            inputs[position] = inputs[position].clone()
        with Scope(True, training), torch.enable_grad(), torch.autograd.set_multithreading_enabled(False):
            for position in self.variables:
                tensor = inputs[position]
                inputs[position] = tensor.view_as(tensor) if tensor.requires_grad else tensor.detach().requires_grad_()
            leaves = [inputs[position] for position in self.variables]
            outputs = self.forward.run(inputs, training)[: self.num_heads]
            heads = {at: head for at, head in enumerate(outputs) if head.requires_grad}
            if not heads:
                return [torch.zeros_like(each) for each in leaves]
            grads = [
                weights[at].reshape_as(head) if at in weights else torch.ones_like(head) for at, head in heads.items()
            ]
            results = torch.autograd.grad(
                list(heads.values()), leaves, grads, create_graph=is_recorded, materialize_grads=True
            )
        return [each.to_dense() if is_recorded else each.to_dense().detach() for each in results]
