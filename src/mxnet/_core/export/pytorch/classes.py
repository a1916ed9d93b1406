"""Writes the classes. Blocks of like structure share one, whose constructor takes what differs among them."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch

from mxnet._core.export.pytorch.hierarchy import Block, Held
from mxnet._core.export.pytorch.names import Namespace, class_name
from mxnet._core.export.pytorch.statements import Argument
from mxnet._core.export.pytorch.text import indented, listed, literal, wrapped

_WIDTHS = ("channels", "features", "normalized_shape", "groups", "_dim", "size_", "num_parameters")
_SHORTEST_RUN = 3  # of equal layers that are written as a loop


@dataclass(eq=False)
class Class:
    blocks: list[Block] = field(default_factory=list)
    name: str = ""
    arguments: dict[Block, list[Argument]] = field(default_factory=dict)


class Construction(NamedTuple):
    """A call that makes a module or a tensor."""

    callee: str
    arguments: Sequence[Argument] = ()
    items: Sequence[Construction] = ()

    def all_arguments(self) -> Iterator[Argument]:
        yield from self.arguments
        for item in self.items:
            yield from item.all_arguments()

    def inside(self, values: Iterator[str]) -> str:
        """What stands in its brackets, with ``values`` in place of ``all_arguments``."""
        given = [(each, next(values)) for each in self.arguments]
        parts = [v if each.default is None else f"{each.keyword}={v}" for each, v in given if v != each.default]
        for code, run in itertools.groupby([item.code(values) for item in self.items]):
            count = len(list(run))
            parts += [f"*[{code} for _ in range({count})]"] if count >= _SHORTEST_RUN else [code] * count
        if self.callee != "nn.ModuleList":
            return listed(parts)
        return parts[0][1:] if len(parts) == 1 and parts[0].startswith("*") else f"[{listed(parts)}]"

    def code(self, values: Iterator[str]) -> str:
        return f"{self.callee}({self.inside(values)})"


def _tensor(held: Held) -> Construction:
    tensor = held.stored.tensor
    sizes = [Argument(f"size_{axis}", str(size)) for axis, size in enumerate(tensor.shape)] or [Argument("size", "()")]
    return Construction("torch.zeros", [*sizes, Argument("dtype", str(tensor.dtype), str(torch.float32))])


def _base_name(block: Block) -> str:
    if block.layer:
        return block.layer.constructor
    if block.is_list:
        return "nn.Sequential" if block.scopes and block.inherits_forward else "nn.ModuleList"
    return "nn.Module"


def _attributes(block: Block) -> list[Block]:
    return [] if block.is_list else list(block.children.values())


class Classes:
    def __init__(self, root: Block, names: Namespace) -> None:
        self.root, self.names = root, names
        self._classes = defaultdict[Hashable, Class](Class)  # each comes after those that it uses
        self.of: dict[Block, Class] = {}
        self._sort(root)
        self._name_classes()

    def _sort(self, block: Block) -> Hashable:
        """Gives a block its class, if it needs one, and returns what it has in common with the like ones."""
        children = tuple((child.name, self._sort(child)) for child in block.children.values())
        base = _base_name(block), tuple(each.keyword for each in block.layer.arguments) if block.layer else ()
        if block.parent and block.inherits_forward and not block.tensors and not _attributes(block):
            return base, children
        tensors = tuple(
            (each.name, each.stored.is_parameter, each.is_saved, each.stored.tensor.dim())
            for each in block.tensors.values()
        )
        self.of[block] = self._classes[block.kind, block is self.root, base, children, tensors, tuple(block.methods)]
        self.of[block].blocks.append(block)
        return self.of[block]

    def _name_classes(self) -> None:
        variants = defaultdict[str, list[Class]](list)
        for each in sorted(self._classes.values(), key=lambda each: self.root not in each.blocks):
            first = each.blocks[0]
            kind = "Model" if first is self.root and first.kind.endswith("Sequential") else first.kind
            variants[class_name(kind or first.label, "Block")].append(each)
        for name, found in variants.items():
            members = [[child.name for child in _attributes(each.blocks[0])] for each in found]
            for each, own in zip(found, members, strict=True):
                extra = [member for member in own if not all(member in others for others in members)]
                is_marked = len(extra) == 1 and self.root not in each.blocks
                each.name = self.names.claim(f"{name}With{class_name(extra[0], 'Layer')}" if is_marked else name)

    def _base(self, block: Block) -> Construction:
        items = []
        if block.is_list:
            found = {int(child.name): self._construction(child) for child in block.children.values()}
            items = [found.get(index, Construction("nn.Identity")) for index in range(max(found) + 1)]
        return Construction(_base_name(block), block.layer.arguments if block.layer else (), items)

    def _construction(self, block: Block) -> Construction:
        own = self.of.get(block)
        return Construction(own.name, own.arguments[block]) if own else self._base(block)

    def _arguments(self, block: Block) -> list[tuple[str, Argument]]:
        """Every argument in the block's constructor, with the name of the member that takes it."""
        parts = [
            ("", self._base(block)),
            *((held.name, _tensor(held)) for held in block.tensors.values()),
            *((child.name, self._construction(child)) for child in _attributes(block)),
        ]
        return [(name, argument) for name, part in parts for argument in part.all_arguments()]

    def _parameters(self, own: Class) -> list[str]:
        """Fills in ``own.arguments``, and gives the code for each argument in the constructor."""
        space, values, parameters = Namespace(self.names.taken), [], dict[Hashable, str]()
        own.arguments = {block: [] for block in own.blocks}
        for column in zip(*map(self._arguments, own.blocks), strict=True):
            (member, first), given = column[0], tuple(argument.value for _, argument in column)
            if len(set(given)) == 1:
                values.append(first.value)
                continue
            key = any(word in first.keyword for word in _WIDTHS) or first.keyword, given
            if key not in parameters:
                is_vague = first.keyword in space.taken or first.keyword.startswith("size_")
                parameters[key] = space.claim(f"{member}_{first.keyword}" if member and is_vague else first.keyword)
                for block, value in zip(own.blocks, given, strict=True):
                    own.arguments[block].append(Argument(parameters[key], value, ""))
            values.append(parameters[key])
        return values

    def _definition(self, own: Class, last_lines: Sequence[str]) -> str:
        block, values = own.blocks[0], iter(self._parameters(own))
        base = self._base(block)
        body = [f"super().__init__({base.inside(values)})"]
        for held in block.tensors.values():
            tensor = _tensor(held).code(values)
            buffer = f"self.register_buffer({literal(held.name)}, {tensor}{', persistent=False' * (not held.is_saved)})"
            body.append(f"self.{held.name} = nn.Parameter({tensor})" if held.stored.is_parameter else buffer)
        body += [f"self.{child.name} = {self._construction(child).code(values)}" for child in _attributes(block)]
        body += last_lines if block is self.root else ()
        lines = []
        if body != ["super().__init__()"] or block.inherits_forward:
            parameters = listed(["self", *(each.keyword for each in own.arguments[block])])
            lines += ["", f"def __init__({parameters}):", *indented(body)]
        for (parameters, *statements), name in () if block.inherits_forward else block.methods.items():
            lines += ["", f"def {name}({parameters}):", *indented(statements)]
        whole = [f"class {own.name}({base.callee}):", *indented(lines[1:])]
        return "\n".join(part for line in whole for part in wrapped(line))

    def definitions(self, last_lines: Sequence[str]) -> list[str]:
        """``last_lines`` end the root's constructor."""
        return [self._definition(each, last_lines) for each in self._classes.values()]
