"""Records the ATen calls that a node makes on real tensors. It refuses whatever the record would not repeat."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from mxnet._core.export.evaluation import evaluate
from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.derived.decompositions import DECOMPOSITIONS
from mxnet._core.export.onnx.derived.program import Call, Program, Ref, leaves, mapped
from mxnet._core.export.onnx.derived.rules import RULES
from mxnet._core.graph.ir import Node
from mxnet._core.registry.rules import Shape, require
from mxnet._core.torch_private import AtenMode, below_autograd

_READS_VALUES = "its steps or sizes depend on the values of its inputs"
_KEEP_VALUES = frozenset({"clone", "contiguous", "alias", "detach", "detach_", "lift_fresh", "resolve_conj"})
_LEAVE_PYTORCH = frozenset({"tolist", "numpy", "__array__", "__dlpack__", "data_ptr"})
_FEW = 8  # a constant of so few numbers may hold sizes, so each gets a formula


def _constant(values: Tensor | list[float], shape: Shape, dtype: torch.dtype) -> Tensor:
    return torch.as_tensor(values, dtype=dtype).reshape(shape)


def _memory(tensor: Tensor) -> int:
    return tensor.untyped_storage().data_ptr()


class _Recorder(AtenMode):
    def __init__(self, inputs: Sequence[Tensor]) -> None:
        super().__init__()
        self.program = Program()
        self.refusal: Unsupported | None = None  # kept here, since an operator may catch the error
        self._tensors: dict[int, tuple[Tensor, int]] = {}  # by id. Holding a tensor keeps its id from being reused.
        self._stale: set[int] = set()  # the ids of tensors that were written through another view
        self._variable = {self._number(tensor) for tensor in inputs}

    def refuse(self, reason: str) -> Unsupported:
        self.refusal = self.refusal or Unsupported(reason)
        return self.refusal

    def is_variable(self, leaf: object) -> bool:
        """Whether this is a tensor whose values come from the inputs."""
        if not isinstance(leaf, Tensor) or id(leaf) not in self._tensors or not leaf.numel():
            return False
        return id(leaf) in self._stale or self._tensors[id(leaf)][1] in self._variable

    def _number(self, tensor: Tensor) -> int:
        index = len(self.program.shapes)
        self.program.shapes[index], self.program.types[index] = tuple(tensor.shape), tensor.dtype
        self._tensors[id(tensor)] = tensor, index
        return index

    def ref(self, leaf: Any) -> Any:
        if not isinstance(leaf, Tensor):
            return leaf
        if id(leaf) in self._stale:
            raise self.refuse("it writes to a part of an array")
        if id(leaf) not in self._tensors:
            values = leaf.flatten().tolist() if leaf.numel() <= _FEW else leaf.clone()
            arguments = [values, list(leaf.shape), leaf.dtype]
            self.program.calls.append(Call("constant", _constant, arguments, {}, self._number(leaf)))
        return Ref(self._tensors[id(leaf)][1])

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = func.overloadpacket.__name__, kwargs or {}
        if torch.Tag.nondeterministic_seeded in func.tags:
            raise self.refuse("it draws random numbers")
        if "out" in kwargs:
            raise self.refuse("it writes to a part of an array")
        if name in _KEEP_VALUES:
            index, result = self.ref(args[0]).index, func(*args, **kwargs)
            self._tensors[id(result)] = result, index
            return result
        if name.endswith("_") and not name.endswith("__"):
            return self._write(name[:-1], args, kwargs)
        if name in DECOMPOSITIONS:
            with self:
                if (result := DECOMPOSITIONS[name](*args, **kwargs)) is not NotImplemented:
                    return result
        if name in RULES:
            return self._record(name, func, args, kwargs)
        with self:
            if (result := func.decompose(*args, **kwargs)) is not NotImplemented:
                return result
        if any(map(self.is_variable, leaves([args, kwargs]))):
            reads = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(func.tags)
            raise self.refuse(_READS_VALUES if reads else f"it needs {name.strip('_')}, which has no ONNX form")
        return func(*args, **kwargs)  # a constant

    def _record(self, name: str, func: Any, args: Any, kwargs: Any) -> Tensor:
        refs = mapped(self.ref, args), mapped(self.ref, kwargs)
        is_variable = any(map(self.is_variable, leaves([args, kwargs])))
        result: Tensor = func(*args, **kwargs)
        if id(result) not in self._tensors:  # or else the call gave its input back
            self.program.calls.append(Call(name, func, *refs, index := self._number(result)))
            if is_variable:
                self._variable.add(index)
        return result

    def _write(self, name: str, args: Any, kwargs: Any) -> Tensor:
        """An in-place call is recorded as one that makes a new tensor, for which its target stands from then on."""
        target: Tensor = args[0]
        with self:
            result = getattr(torch.ops.aten, name)(*args, **kwargs).to(target.dtype)
        index = self.ref(result).index
        target.copy_(result.clone())
        views = (key for key, (each, _) in self._tensors.items() if each.numel() and _memory(each) == _memory(target))
        self._stale = {*self._stale, *views} - {id(target)}
        self._tensors[id(target)] = target, index
        return target


class _ReadGuard(TorchFunctionMode):
    """Sees the reads of values that make no ATen call, and lets those of ``require`` pass, which only check."""

    def __init__(self, recorder: _Recorder) -> None:
        super().__init__()
        self.recorder = recorder

    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, frame = getattr(func, "__name__", ""), inspect.currentframe()
        if name == "__bool__" and frame and frame.f_back and frame.f_back.f_code is require.__code__:
            return True
        read = args[:1] if name in _LEAVE_PYTORCH else []
        if name in ("tensor", "as_tensor", "new_tensor"):
            read = [each for each in args if isinstance(each, list | tuple)]
        if any(map(self.recorder.is_variable, leaves(read))):
            raise self.recorder.refuse("it reads the values of its inputs outside PyTorch")
        return func(*args, **(kwargs or {}))


def _without_dead_calls(program: Program) -> Program:
    needed, calls = set(program.outputs), []
    for call in reversed(program.calls):
        if call.result in needed:
            calls.append(call)
            needed.update(leaf.index for leaf in leaves([call.args, call.kwargs]) if isinstance(leaf, Ref))
    return Program(program.shapes, program.types, calls[::-1], program.outputs)


def _trace_on(node: Node, inputs: Sequence[Tensor]) -> Program:
    recorder = _Recorder(inputs)
    try:
        with below_autograd(), _ReadGuard(recorder), recorder:
            results = evaluate(node, inputs)
    finally:
        if recorder.refusal:
            raise recorder.refusal
    recorder.program.outputs = [recorder.ref(result).index for result in results]
    return _without_dead_calls(recorder.program)


def trace(node: Node, types: Sequence[torch.dtype], shapes: Sequence[Shape]) -> Program:
    """The node's calls at these shapes. It is an MXNetError if the operator does not take them."""

    def filled(value: int) -> list[Tensor]:
        return [torch.full((), value, dtype=dtype).expand(shape) for dtype, shape in zip(types, shapes, strict=True)]

    try:
        return _trace_on(node, filled(1))
    except IndexError:  # 1 is a good divisor, but no index for an axis of one element
        return _trace_on(node, filled(0))
