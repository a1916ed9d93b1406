"""An ONNX node as its converter sees it, and the table of converters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import onnx

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._tensors import Dim, Tensor, Unsupported, require
from mxnet.symbol import Symbol


class Shaped(NamedTuple):
    """A result whose shape the converter knows better than ONNX's inference."""

    symbol: Symbol
    dims: Sequence[Dim | None]


class Node:
    """It notes which attributes were read, so that none is ignored."""

    def __init__(self, proto: onnx.NodeProto, inputs: Sequence[Tensor | None], opset: int) -> None:
        self.proto, self.kind, self.inputs, self.opset = proto, proto.op_type, inputs, opset
        self.attributes = {each.name: _plain(onnx.helper.get_attribute_value(each)) for each in proto.attribute}
        self.unread = set(self.attributes)

    def __getitem__(self, index: int) -> Tensor:
        if (tensor := self.optional(index)) is None:
            raise Unsupported(f"input {index} is missing")
        return tensor

    def optional(self, index: int) -> Tensor | None:
        return self.inputs[index] if index < len(self.inputs) else None

    @property
    def tensors(self) -> list[Tensor]:
        return [each for each in self.inputs if each is not None]

    def get(self, name: str, default: Any = None) -> Any:
        self.unread.discard(name)
        return self.attributes.get(name, default)

    def choice(self, name: str, *supported: Any) -> Any:
        """An attribute of which only some values can be imported. The first is its default."""
        value = self.get(name, supported[0])
        require(value in supported, f"{name}={value!r} is not supported, only {', '.join(map(repr, supported))}")
        return value

    def setting(self, name: str, index: int, default: Any = None, dynamic: bool = False) -> Any:
        """What old opsets hold in an attribute, and later ones in an input. If ``dynamic``, it may hold Sizes."""
        if (tensor := self.optional(index)) is None:
            return self.get(name, default)
        if tensor.value is None or (tensor.holds_sizes and not dynamic):
            raise Unsupported(f"the input {name} ({tensor.name!r}) is computed at run time, and must be a constant")
        return tensor.value.tolist()

    def number(self, name: str, index: int, default: Any = None) -> Any:
        return np.asarray(self.setting(name, index, default)).item()


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


Result = Symbol | Shaped | Tensor
Converter = Callable[[Builder, Node], Result | list[Result]]
_Converter = TypeVar("_Converter", bound=Converter)
CONVERTERS: dict[str, Converter] = {}


def converts(*kinds: str) -> Callable[[_Converter], _Converter]:
    def register(converter: _Converter) -> _Converter:
        CONVERTERS.update(dict.fromkeys(kinds, converter))
        return converter

    return register
