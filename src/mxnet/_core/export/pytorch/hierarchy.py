"""Sorts the statements into the user's blocks, and gives each layer and weight its place among them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import nn

from mxnet._core.export.pytorch.names import Namespace, identifier
from mxnet._core.export.pytorch.statements import Layer, Like, Marks, Statement, Stored
from mxnet._core.export.source import Call, Source
from mxnet._core.graph.ir import Node, Value

# Gluon's own layers. Outside a Sequential, their few operators are written into the caller's `forward`.
_LAYER_KINDS = re.compile(
    r"Dense|Conv\dD(Transpose)?|(Sync)?BatchNorm(ReLU)?|(Layer|Group|Instance)Norm|Embedding|Dropout|Flatten|"
    r"(Global)?(Max|Avg)Pool\dD|Activation|LeakyReLU|PReLU|ELU|SELU|GELU|LSTM|GRU|RNN"
)
_WEIGHT_NAME = re.compile(r"(.*?)_?(?:weight|gamma|alpha|parameters)", re.DOTALL)
_INDEX = re.compile(r"0|[1-9][0-9]{0,2}")
_NEIGHBOURS = 16  # how far to look for a tensor to take a device from


@dataclass(eq=False)
class Block:
    """A module of the exported model."""

    parent: Block | None
    label: str  # the user's name for it
    kind: str = ""
    name: str = ""  # its attribute, or its index in a list
    layer: Layer | None = None  # what it is, or derives from
    children: dict[Hashable, Block] = field(default_factory=dict)
    tensors: dict[Hashable, Held] = field(default_factory=dict)
    scopes: list[Scope] = field(default_factory=list)
    methods: dict[tuple[str, ...], str] = field(default_factory=dict)  # each one's parameters and lines, and its name
    is_list: bool = False

    def child(self, key: Hashable, label: str) -> Block:
        return self.children.setdefault(key, Block(self, label))

    def walk(self) -> Iterator[Block]:
        yield self
        for child in self.children.values():
            yield from child.walk()

    def key(self, *attribute: str) -> str:
        """Its name, or an attribute's, in the state dict."""
        return self.parent.key(self.name, *attribute) if self.parent else ".".join(attribute)

    def code(self, within: Block | None = None) -> str:
        if self is within or self.parent is None:
            return "self"
        return self.parent.code(within) + (f"[{self.name}]" if self.parent.is_list else f".{self.name}")

    @property
    def inherits_forward(self) -> bool:
        return len(self.methods) <= 1 and all(scope.is_inherited for scope in self.scopes)


@dataclass(eq=False)
class Held:
    """A parameter or buffer that a block's own code reads."""

    block: Block
    label: str
    stored: Stored
    is_saved: bool = True
    name: str = ""


@dataclass(eq=False)
class Scope:
    """One call of a block."""

    block: Block
    call: Call
    steps: list[Statement | Scope] = field(default_factory=list)
    defined: list[Value] = field(default_factory=list)
    inputs: list[Hashable] = field(default_factory=list)
    outputs: list[Hashable] = field(default_factory=list)
    method: str = ""
    is_inherited: bool = False  # nn.Sequential's or the layer's own `forward` does just this


class Outline:
    """Which of a node's calls stay calls in the code."""

    def __init__(self, source: Source) -> None:
        kept = set[str]()
        for calls in source.calls.values():
            callers = (source.name, *(call.kind for call in calls))
            for depth, call in enumerate(calls):
                is_layer = all(not each.kind or _LAYER_KINDS.fullmatch(each.kind) for each in calls[depth:])
                if call.kind and (not is_layer or callers[depth].endswith("Sequential")):
                    kept.add(call.path)
        self.stacks: dict[Node, tuple[Call, ...]] = {}
        self.modules = set[Node]()
        for node, calls in source.calls.items():
            depth = max((at + 1 for at, call in enumerate(calls) if call.kind and call.path in kept), default=0)
            self.stacks[node] = calls[:depth]
            if calls and len(calls) <= depth + 1 and _LAYER_KINDS.fullmatch(calls[-1].kind):
                self.modules.add(node)


class Hierarchy:
    def __init__(
        self, source: Source, outline: Outline, marks: Marks, statements: Sequence[Statement], outputs: Sequence[str]
    ) -> None:
        self.source, self.marks = source, marks
        self.root = Block(None, source.name, source.name)
        self.main = Scope(self.root, Call("", source.name, 0))
        self.root.scopes.append(self.main)
        self.homes: dict[Layer, Block] = {}
        self._order = {Value(node): -1 for node in source.inputs}
        self._order |= {value: at for at, each in enumerate(statements) for value in each.results}
        stack = [self.main]
        for statement in statements:
            self._enter(stack, outline.stacks[statement.node])
            self._place(statement, stack)
        self.main.outputs = [self._read(each, [self.main]) for code in outputs for each in marks.within(code)]
        for block in list(self.root.walk()):
            for scope in block.scopes:
                self._find_likes(scope)
        self._find_inputs(self.main)
        self.main.inputs = [Value(node) for node in source.inputs]
        self._find_outputs()
        for block in self.root.walk():
            _name_members(block)

    def _enter(self, stack: list[Scope], calls: Sequence[Call]) -> None:
        depth = 0
        while depth < min(len(calls), len(stack) - 1) and stack[depth + 1].call == calls[depth]:
            depth += 1
        del stack[depth + 1 :]
        for call in calls[depth:]:
            scope = Scope(_block_of(call, stack[-1].block, stack[-1].call), call)
            scope.block.scopes.append(scope)
            stack[-1].steps.append(scope)
            stack.append(scope)

    def _place(self, statement: Statement, stack: Sequence[Scope]) -> None:
        stack[-1].steps.append(statement)
        for scope in stack:
            scope.defined += statement.results
        reads = statement.reads(self.marks)
        for layer in reads:
            if isinstance(layer, Layer):
                self.homes[layer] = self._home(layer, statement.node, stack)
                self.homes[layer].layer = layer
        statement.replace(self.marks, {each: self._read(each, stack) for each in reads})

    def _home(self, layer: Layer, node: Node, stack: Sequence[Scope]) -> Block:
        block, call, calls = stack[-1].block, stack[-1].call, self.source.calls[node]
        for inner in calls[len(stack) - 1 :]:
            if inner.kind:
                block, call = _block_of(inner, block, call), inner
        owner, _, name = layer.weight_name.rpartition(".")
        stem = match[1] if (match := _WEIGHT_NAME.fullmatch(name)) else name
        is_flat = bool(calls) and not calls[-1].kind
        is_the_block = _LAYER_KINDS.fullmatch(call.kind) or (name and not stem and owner == call.path)
        if is_the_block and not is_flat and (block.layer or layer).identity == layer.identity:
            return block
        # The calls inside a loop are not known, so there only its weight tells a layer's name.
        by_weight = owner.removeprefix(f"{call.path}.") if hasattr(node.attrs, "subgraphs") else ""
        label = stem or by_weight or (node.name.removesuffix("_fwd") if is_flat else layer.hint)
        return stack[-1].block.child((layer.identity, "" if layer.state else label), label)

    def _read(self, thing: Hashable, stack: Sequence[Scope]) -> Hashable:
        """A weight belongs to its own block if that is among the callers, and else to the block that reads it."""
        if not isinstance(thing, Value) or (weight := self.source.weights.get(thing.node)) is None:
            return thing
        owner, _, name = weight.name.rpartition(".")
        scope = next((each for each in stack if each.call.path == owner), None)
        label = name if scope else weight.name.removeprefix(f"{stack[-1].call.path}.")
        block = (scope or stack[-1]).block
        trainable = weight.trainable and weight.tensor.is_floating_point()
        stored = Stored(self.marks.of(thing), weight.tensor, trainable, trainable)
        return block.tensors.setdefault(thing, Held(block, label, stored))

    def _find_likes(self, scope: Scope) -> None:
        own = [step for step in scope.steps if isinstance(step, Statement)]
        for at, statement in enumerate(own):
            for like in statement.reads(self.marks):
                if isinstance(like, Like):
                    near = [statement, *own[at + 1 : at + _NEIGHBOURS], *own[max(at - _NEIGHBOURS, 0) : at][::-1]]
                    statement.replace(self.marks, {like: self._tensor_like(like, near, scope)})

    def _tensor_like(self, like: Like, near: Sequence[Statement], scope: Scope) -> Hashable:
        now = self._order[near[0].results[0]]
        things = [thing for each in near for thing in (*each.results, *each.reads(self.marks))]
        for thing in (*things, *(map(Value, self.source.inputs) if scope is self.main else ())):
            is_ready = isinstance(thing, Value) and self._order[thing] < now
            if isinstance(thing, Value) and is_ready and like.dtype in (None, self.source.types[thing]):
                return thing
            if isinstance(thing, Held) and like.dtype in (None, thing.stored.tensor.dtype):
                return thing
        # An empty buffer follows `model.to()` too.
        stored = Stored(None, torch.zeros(0, dtype=like.dtype or torch.float32), False, False)
        return scope.block.tensors.setdefault(like.dtype, Held(scope.block, "prototype", stored, is_saved=False))

    def reads(self, step: Statement | Scope) -> list[Hashable]:
        return step.inputs if isinstance(step, Scope) else step.reads(self.marks)

    def _find_inputs(self, scope: Scope) -> None:
        for step in scope.steps:
            if isinstance(step, Scope):
                self._find_inputs(step)
        defined = set(scope.defined)
        scope.inputs = [
            each
            for each in dict.fromkeys(thing for step in scope.steps for thing in self.reads(step))
            if (isinstance(each, Value) and each not in defined)
            or (isinstance(each, Held) and each.block is not scope.block)
        ]

    def _find_outputs(self) -> None:
        """Like calls of a block all return what any of them must, so that one method serves them."""
        level = [self.main]
        while level:
            wanted = defaultdict[Hashable, set[int]](set)
            inner = []
            for scope in level:
                needed = {*scope.outputs, *(thing for step in scope.steps for thing in self.reads(step))}
                for step in scope.steps:
                    if isinstance(step, Scope):
                        inner.append(step)
                        wanted[_form(step)] |= {at for at, value in enumerate(step.defined) if value in needed}
            for scope in inner:
                scope.outputs = [scope.defined[at] for at in sorted(wanted[_form(scope)])]
            level = inner


def _form(scope: Scope) -> Hashable:
    return scope.block, tuple(value.node.op_name for value in scope.defined)


def _block_of(call: Call, caller: Block, calling: Call) -> Block:
    prefix = f"{calling.path}." if calling.path else ""
    if call.path.startswith(prefix):
        block = caller
        for label in call.path.removeprefix(prefix).split("."):
            block = block.child(label, label)
    else:  # It is shared with a block elsewhere. This one gets a module of its own, with the same weights.
        label = call.path.rpartition(".")[2]
        if caller.kind.endswith("Sequential"):
            indices = [int(each.label) for each in caller.children.values() if _INDEX.fullmatch(each.label)]
            label = str(max(indices, default=-1) + 1)
        block = caller.child((call.path,), label)
    block.kind = call.kind
    return block


def _name_members(block: Block) -> None:
    labels = {child.label for child in block.children.values()}
    block.is_list = (
        block.layer is None and 0 < len(labels) == len(block.children) and all(map(_INDEX.fullmatch, labels))
    )
    taken = {*dir(nn.Sequential() if block.is_list else nn.Module())}
    taken.update(f"forward_{number + 1}" for number in range(len(block.scopes)))
    if block.layer and (block.children or block.tensors):
        base = getattr(nn, block.layer.constructor.removeprefix("nn.").removeprefix("Frozen"), nn.GroupNorm)
        taken.update(dir(base), getattr(base, "__constants__", ()), block.layer.state, ("bias", "transposed"))
    names = Namespace(taken)
    # A name that needs no change keeps it, whatever others become.
    members: list[Block | Held] = [*block.children.values(), *block.tensors.values()]
    for member in sorted(members, key=lambda each: each.label != identifier(each.label, "")):
        is_item = block.is_list and isinstance(member, Block)
        default = "layer" if isinstance(member, Block) else "weight"
        member.name = member.label if is_item else names.claim(identifier(member.label, default))
    if block.is_list:
        block.children = dict(sorted(block.children.items(), key=lambda item: int(item[1].name)))
