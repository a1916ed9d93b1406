"""Puts sparse values into PyTorch's graph.

A link is a tensor of the array's shape on a single number, so it takes no memory, and only its gradient matters. A
sparse gradient travels as one of PyTorch's COO tensors, which its engine knows how to add up.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import torch_private
from mxnet._core.kernels.sparse import formats
from mxnet._core.kernels.sparse.formats import Csr, RowSparse, Sparse, Stored

# Gets the outputs' gradients, and which inputs need one. It may give any input a gradient in any storage type.
Backward = Callable[[Sequence[Stored], Sequence[bool]], Sequence[Stored | None]]


def new_link(value: Sparse, dtype: torch.dtype | None = None) -> Tensor:
    link = torch.zeros((), dtype=dtype or value.dtype, device=value.device).expand(value.shape)
    vars(link)["links"] = value.layout
    return link


def is_link(tensor: Tensor) -> bool:
    return hasattr(tensor, "links")


def unlinked(value: Stored) -> Stored:
    return value.with_data(value.data) if isinstance(value, Sparse) else value.data


def _has_coo(device: torch.device) -> bool:
    return device.type in ("cpu", "cuda")


def repeated_rows(indices: Tensor, rows: Tensor, shape: Sequence[int]) -> Stored:
    """A gradient that is the sum of ``rows`` at ``indices``, which may repeat. They are summed once, at the end."""
    if not _has_coo(rows.device):
        return formats.sum_rows(indices.reshape(-1), rows, tuple(shape))
    return torch.sparse_coo_tensor(indices.reshape(1, -1), rows, tuple(shape), check_invariants=False)


def from_gradient(gradient: Tensor) -> Stored:
    """What a gradient of PyTorch's engine stands for."""
    if not gradient.is_sparse:
        return gradient
    indices, values = torch_private.coo_parts(gradient)
    if len(indices) == 2:
        flat = formats.sum_rows(indices[0] * gradient.shape[1] + indices[1], values, (gradient.numel(),))
        return formats.unflattened(flat, gradient.shape)
    if gradient.is_coalesced():
        return RowSparse(values.contiguous(), indices[0], gradient.shape)
    return formats.sum_rows(indices[0], values, gradient.shape)


def accepted_by(tensor: Tensor) -> str:
    """The sparse gradient that ``tensor`` can take. PyTorch's derivatives take none, and two kinds do not add up."""
    return getattr(tensor, "links", formats.ROW_SPARSE if tensor.is_leaf else formats.DENSE)


def as_gradient(value: Stored, accepted: str) -> Tensor:
    if isinstance(value, Tensor):
        if not value.is_sparse or accepted == formats.ROW_SPARSE:
            return value
        value = from_gradient(value)
    value = formats.converted(value, accepted if _has_coo(value.device) else formats.DENSE)
    if isinstance(value, Tensor):
        return value
    indices = torch.stack([value.rows(), value.indices]) if isinstance(value, Csr) else value.indices[None]
    return torch.sparse_coo_tensor(indices, value.data, value.shape, check_invariants=False, is_coalesced=True)


class _Widened(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor) -> Tensor:
        return tensor.new_zeros((), dtype=torch.float32).expand(tensor.shape)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Tensor:
        return grad


def _receiver(value: Stored) -> Tensor | None:
    """What gets the gradient of ``value``.

    PyTorch cannot add two 16-bit COO tensors on a CPU, so all uses of such a value share one float32 link to it.
    """
    tensor = value.link if isinstance(value, Sparse) else value
    if tensor is None or tensor.element_size() != 2 or not (tensor.requires_grad and tensor.is_cpu):
        return tensor
    if (accepted := accepted_by(tensor)) == formats.DENSE:
        return tensor
    link: Tensor | None = tensor.wide_link() if hasattr(tensor, "wide_link") else None
    if link is None:
        link = _Widened.apply(tensor)
        vars(link)["links"], vars(tensor)["wide_link"] = accepted, weakref.ref(link)
    return link


class _Linked(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, backward: Backward, outputs: Sequence[Stored], *links: Tensor | None) -> Any:
        holder = torch.empty(0)  # unlike an attribute of ctx, what it holds is freed by the backward pass
        vars(holder).update(backward=backward, links=links)
        ctx.save_for_backward(holder)
        ctx.set_materialize_grads(len(outputs) > 1)  # PyTorch would stand in dense zeros for a missing gradient
        ctx.accepted = [formats.DENSE if link is None else accepted_by(link) for link in links]
        return tuple(new_link(each) if isinstance(each, Sparse) else each.data for each in outputs)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> Any:
        needed = ctx.needs_input_grad[2:]
        if grads[0] is None:
            return (None,) * (len(needed) + 2)
        results = ctx.saved_tensors[0].backward(list(map(from_gradient, grads)), needed)
        given = zip(results, ctx.accepted, needed, strict=True)
        return (
            None,
            None,
            *(as_gradient(each, kind) if needs and each is not None else None for each, kind, needs in given),
        )


def linked(outputs: Sequence[Stored], inputs: Sequence[Stored], backward: Backward) -> list[Stored]:
    """``outputs``, which were computed outside PyTorch's graph, as results of ``inputs``."""
    if not any(each.requires_grad for each in inputs):
        return list(outputs)
    links = _Linked.apply(backward, outputs, *map(_receiver, inputs))
    results: list[Stored] = []
    for output, link in zip(outputs, links, strict=True):
        if isinstance(output, Sparse):
            vars(link)["links"] = output.layout
        results.append(output.with_data(output.data, link) if isinstance(output, Sparse) else link)
    return results


def converted(value: Stored, stype: str) -> Stored:
    """``formats.converted``, differentiable."""
    if formats.stype_of(value) == stype:
        return value
    return linked([formats.converted(unlinked(value), stype)], [value], lambda grads, needed: grads)[0]


def dense_form(value: Stored) -> Tensor:
    """Differentiable. It may share the memory of ``value``."""
    result = converted(value, formats.DENSE)
    assert isinstance(result, Tensor)
    return result
