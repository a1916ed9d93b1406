"""The backward pass: walks the tape for variables, asks PyTorch for their gradients, and fills their buffers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import profiling, torch_private
from mxnet._core.errors import MXNetError
from mxnet._core.imperative import joint_backward
from mxnet._core.imperative.array import A, Array, enter_graph, own_memory, set_result, variable_of
from mxnet._core.imperative.head_gradients import head_gradients
from mxnet._core.imperative.release import Cleanup, Gradient, is_freed, release
from mxnet._core.imperative.sparse_array import Cell, SparseArray, wrap
from mxnet._core.imperative.tape import Applied, Constant, Joint, Node, Variable
from mxnet._core.kernels import gradient_buffers
from mxnet._core.kernels.sparse import formats
from mxnet._core.kernels.tensor_lists import write_all
from mxnet._core.modes import Scope, thread
from mxnet._core.registry.gradients import save_state, saved_state
from mxnet._core.registry.integer_gradients import proxy_of

_USED_UP = (
    "Cannot differentiate through a graph that an earlier backward pass has freed. Pass retain_graph=True to the "
    "earlier call, or give all heads to one autograd.backward([...])."
)


def _walk(heads: Sequence[Array], across_joints: bool = False) -> list[Node]:
    """Every node that the heads come from. Across joints, that includes the nodes of other contexts."""
    nodes: list[Node] = []
    for head in heads:
        if head._entry is None:
            raise MXNetError(
                "Cannot differentiate an array that is not in a computational graph. Compute it inside "
                "`with autograd.record():`, from arrays on which attach_grad() was called."
            )
        nodes.append(head._entry[0])
    nodes = list(dict.fromkeys(nodes))
    seen = set(nodes)
    for node in nodes:  # grows while it is read
        if is_freed(node):
            raise MXNetError(_USED_UP)
        parents = node.parents
        if across_joints and type(node) is Joint:
            parents = [(member, 0) for member in node.members]
        for parent, _ in parents:
            if parent not in seen:
                seen.add(parent)
                nodes.append(parent)
    return nodes


def _gradients(
    outputs: Sequence[Tensor],
    grads: Sequence[Tensor],
    variables: Sequence[Variable],
    buffers: dict[int, Tensor],
    retain: bool,
    create: bool,
    training: bool,
) -> Sequence[Tensor | None]:
    if not outputs:
        return [None] * len(variables)
    offer = gradient_buffers.offer
    outer, offer.buffers = offer.buffers, buffers
    try:
        # On an accelerator PyTorch would run backward on another thread, which lacks our flags.
        with Scope(create, training), torch.autograd.set_multithreading_enabled(False):
            differentiate = torch_private.gradients
            if thread.modes.profile_operators or thread.modes.profile_graphs:
                differentiate = profiling.timed("_backward", differentiate)
            return differentiate(outputs, grads, [each.leaf for each in variables], retain, create)
    except MXNetError:
        raise
    except RuntimeError as error:
        raise MXNetError(_USED_UP if "a second time" in str(error) else f"The backward pass failed: {error}") from error
    finally:
        offer.buffers = outer


def backward(heads: Sequence[Array], head_grads: Sequence[Array | None], retain: bool, training: bool) -> None:
    nodes = _walk(heads)
    if not (joints := [node for node in nodes if type(node) is Joint]):
        _fill_buffers(heads, head_grads, nodes, (), retain, training)
        return

    def one_pass(requests: Sequence[joint_backward.Request], visited: Collection[Node], retain: bool) -> list[Node]:
        heads = [head for request in requests for head in request.heads]
        head_grads = [given for request in requests for given in request.head_grads]
        nodes = _walk(heads, across_joints=True)
        _fill_buffers(heads, head_grads, nodes, visited, retain, training)
        if not retain:
            release(visited)
        return nodes

    first = min(joints, key=lambda joint: joint.number)  # the one that every context's heads reach
    joint_backward.run(first, joint_backward.Request(heads, head_grads, retain, nodes), one_pass)


def _fill_buffers(
    heads: Sequence[Array],
    head_grads: Sequence[Array | None],
    nodes: Sequence[Node],
    added_to: Collection[Node],
    retain: bool,
    training: bool,
) -> None:
    variables = [node for node in nodes if type(node) is Variable and node.tracked]
    if not variables:
        raise MXNetError(
            "Nothing in this computational graph needs a gradient. Call attach_grad() on an input before recording, "
            "or set a parameter's grad_req to 'write'."
        )
    outputs, grads = head_gradients(heads, head_grads, create_graph=False)
    if any(given is not None for given in head_grads):
        dense = [each.buffer for each in variables if each.buffer_storage is not None]
        grads = [grad if grad.is_sparse else own_memory(grad, dense) for grad in grads]
    # A buffer that the graph also reads must keep its values until the pass is over.
    read = {id(node.storage) for node in nodes if isinstance(node, Constant)}
    direct = [each for each in variables if each.direct and each not in added_to]
    buffers = {id(each.leaf): each.buffer for each in direct if id(each.buffer_storage) not in read}
    torch.autograd.graph.increment_version(buffers.values())
    cleanup = None if retain else Cleanup(heads, nodes)
    results = _gradients(outputs, grads, variables, buffers, not cleanup or cleanup.retains_buffers, False, training)
    # By memory, since writes that are launched together must not overlap.
    later: dict[str, dict[int, tuple[Tensor, Tensor]]] = {"copy_": {}, "add_": {}}
    for variable, grad in zip(variables, results, strict=True):
        memory = id(variable.buffer_storage)
        if memory in later["copy_"] or memory in later["add_"]:
            _write(later)
        buffer, adds = variable.buffer, variable.grad_req == "add" or variable in added_to
        if variable.buffer_storage is None:
            buffer.take_gradient(grad, adds)
        elif grad is None:  # reached only through operators without a gradient
            if not adds:
                buffer.zero_()
        elif grad.is_sparse:
            (buffer if adds else buffer.zero_()).add_(grad.to(buffer.device, buffer.dtype))
        elif adds:
            later["add_"][memory] = buffer, grad.to(buffer.device, buffer.dtype)
        elif grad is not buffer:
            later["copy_"][memory] = buffer, grad
        variable.fresh = True
    _write(later)
    if cleanup:
        cleanup.run()


def _write(pending: dict[str, dict[int, tuple[Tensor, Tensor]]]) -> None:
    for method, pairs in pending.items():
        if pairs:
            write_all(method, *zip(*pairs.values(), strict=True))
            pairs.clear()


def grad(
    heads: Sequence[Array],
    head_grads: Sequence[Array | None],
    arrays: Sequence[A],
    retain: bool,
    create: bool,
    training: bool,
) -> list[A]:
    """The gradients for ``arrays``, as new arrays. Buffers and fresh flags are left alone."""
    nodes = _walk(heads, across_joints=True)
    reached = set(nodes)
    variables = []
    for position, array in enumerate(arrays):
        variable = variable_of(array)
        if variable is None or not variable.tracked:
            raise MXNetError(
                f"Variable {position} has no gradient attached. Call attach_grad() on it before recording."
            )
        if variable not in reached:
            raise MXNetError(f"Variable {position} is unreachable from the heads: they were not computed from it.")
        variables.append(variable)
    outputs, grads = head_gradients(heads, head_grads, create)
    cleanup = None if retain or create else Cleanup(heads, nodes)
    results = _gradients(outputs, grads, variables, {}, not cleanup or cleanup.retains_buffers, create, training)
    node = Gradient(heads, head_grads, variables) if create else None
    taken = [each for each in grads if not each.is_sparse]
    gradients = []
    for index, (array, result) in enumerate(zip(arrays, results, strict=True)):
        if node is None and (variable := variables[index]).buffer_storage is None:  # as its `grad` is stored
            stored = variable.buffer.get()
            cell = Cell(formats.zeros(stored.layout, stored.shape, stored.dtype, stored.device))
            cell.take_gradient(result, add=False)
            gradients.append(SparseArray._sharing(cell, array._ctx))
            continue
        stored = array._stored
        if result is None:
            tensor = torch.zeros(stored.shape, dtype=stored.dtype, device=stored.device)
        else:
            tensor = own_memory((result.to_dense() if result.is_sparse else result).to(stored.dtype), taken)
        taken.append(tensor)
        gradients.append(wrap(type(array), tensor, array._ctx, node, index))
    if cleanup:
        cleanup.run()
    return gradients


class _Bridge(torch.autograd.Function):
    """Puts outputs that were computed elsewhere into PyTorch's graph."""

    @staticmethod
    def forward(ctx: Any, rule: Any, outputs: Sequence[Tensor], *inputs: Tensor) -> Any:
        save_state(ctx, rule)
        return tuple(output.data for output in outputs)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> Any:
        return None, None, *saved_state(ctx)(grads)


def bridge(
    tensors: Sequence[Tensor], outputs: Sequence[Array], rule: Callable[..., Sequence[Array]]
) -> Sequence[Tensor]:
    """``outputs`` as computed from ``tensors``, with ``rule(*output_grads)`` giving the gradients of those."""
    kinds = [(type(output), output._ctx) for output in outputs]
    shapes = [tensor.shape for tensor in tensors]

    def on_tensors(grads: Sequence[Tensor]) -> list[Tensor]:
        # Copies, since the rule may write to them and PyTorch may share them with other nodes.
        copies = [each.detach().clone(memory_format=torch.contiguous_format) for each in grads]
        with Scope(False, None):
            results = rule(*[cls._wrap(each, ctx) for (cls, ctx), each in zip(kinds, copies, strict=True)])
        for position, (result, shape) in enumerate(zip(results, shapes, strict=True)):
            if result._t.numel() != shape.numel():
                raise MXNetError(
                    f"backward gave input {position} a gradient of shape {tuple(result._t.shape)}, not {tuple(shape)}."
                )
        return [result._t.view(shape).clone() for result, shape in zip(results, shapes, strict=True)]

    return _Bridge.apply(on_tensors, [output._t for output in outputs], *map(proxy_of, tensors))


def attach_backward(
    inputs: Sequence[Array], outputs: Sequence[A], rule: Callable[..., Sequence[Array]], rerun: Callable[..., Any]
) -> list[A]:
    """``outputs``, recorded as computed from ``inputs``. ``rerun`` gives the outputs and the rule for other inputs."""
    input_types, output_types = ([each._stored.dtype for each in arrays] for arrays in (inputs, outputs))
    node, tensors = enter_graph(inputs, Applied(rerun, list(map(type, inputs)), input_types, output_types))
    bridged, results = bridge(tensors, outputs, rule), []
    for index, (output, tensor) in enumerate(zip(outputs, bridged, strict=True)):
        result = output._wrap(output._t, output._ctx)
        set_result(result, tensor, node, index)
        results.append(result)
    return results
