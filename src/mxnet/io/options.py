"""The keyword options of the file iterators. Like an operator's attributes, they may be given as text."""

from __future__ import annotations

import dataclasses
import difflib
import os
import typing
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import numpy as np

from mxnet._core.errors import MXNetError, warn
from mxnet._core.registry.attributes import Parser, parser_for, read

Path = Annotated[str, Parser("a path", os.fsdecode)]
TypeName = Annotated[str, Parser("a type such as 'float32'", lambda value: np.dtype(value).name)]
_Group = TypeVar("_Group")


@dataclasses.dataclass(kw_only=True)
class Batching:
    batch_size: int
    round_batch: bool = True
    dtype: TypeName | None = None
    data_name: str = "data"
    label_name: str = "softmax_label"
    prefetch_buffer: int = 4
    ctx: Literal["cpu", "gpu"] = "gpu"  # a hint: batches are always made on the CPU

    def __post_init__(self) -> None:
        require(self.batch_size > 0, f"batch_size must be positive, got {self.batch_size}.")


@dataclasses.dataclass(kw_only=True)
class Part:
    num_parts: int = 1
    part_index: int = 0

    def __post_init__(self) -> None:
        require(
            0 <= self.part_index < self.num_parts,
            f"part_index must be from 0 to num_parts - 1, got {self.part_index} with num_parts={self.num_parts}.",
        )

    def share_of(self, count: int) -> np.ndarray:
        """The numbers of this part's examples."""
        return np.arange(count * self.part_index // self.num_parts, count * (self.part_index + 1) // self.num_parts)


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise MXNetError(complaint)


class Options:
    """Deals an iterator's keywords out to dataclasses."""

    def __init__(self, iterator: object, positional: tuple[Any, ...], given: Mapping[str, Any]) -> None:
        self._iterator, self._given = type(iterator).__name__, given
        self._known: set[str] = set()
        self._positional = positional

    def take(self, group: type[_Group], **defaults: Any) -> _Group:
        values = dict(defaults)
        annotations = typing.get_type_hints(group, include_extras=True)
        try:
            for field in dataclasses.fields(group):  # type: ignore[arg-type]
                name = field.name
                self._known.add(name)
                if self._given.get(name) is not None:
                    values[name] = read(name, parser_for(annotations[name]), self._given[name])
                require(name in values or field.default is not dataclasses.MISSING, f"{name}=… is required.")
            return group(**values)
        except MXNetError as error:
            raise MXNetError(f"{self._iterator}: {error}") from None

    def finish(self) -> None:
        """Deal with what nothing took. MXNet accepts any keyword, and many scripts pass some that it never had."""
        if self._positional:
            raise TypeError(f"{self._iterator} takes keyword arguments only.")
        for name in sorted(self._given.keys() - self._known):
            advice = "".join(f" Did you mean {each}?" for each in difflib.get_close_matches(name, self._known, 1, 0.8))
            warn(f"{self._iterator} has no option {name}, so it has no effect.{advice}")
