"""The arguments that Python 3.7's functions took. A call that today's Python accepts keeps its result."""

from __future__ import annotations

import sys
from collections.abc import Callable, Set
from typing import Any

from .adapting import Adapter

Function = Callable[..., Any]


def _load_json(real: Function, *args: Any, **kwargs: Any) -> Any:
    if "cls" not in kwargs:  # a decoder of the caller's own may want it
        kwargs.pop("encoding", None)  # Python 3 always ignored it
    return real(*args, **kwargs)


def _whole(value: Any) -> Any:
    return int(value) if hasattr(value, "is_integer") and value.is_integer() else value


def _range(real: Function, *args: Any, **kwargs: Any) -> Any:
    return real(*map(_whole, args), **{name: _whole(value) for name, value in kwargs.items()})


def _sample(real: Function, population: Any, *args: Any, **kwargs: Any) -> Any:
    return real(tuple(population) if isinstance(population, Set) else population, *args, **kwargs)


def _seed(real: Function, a: Any = None, version: int = 2) -> Any:
    if not isinstance(a, (type(None), int, float, str, bytes, bytearray)):
        a = hash(a) % 2**sys.hash_info.width  # the hash was read as unsigned
    return real(a, version)


def _shuffle(real: Function, x: Any, random: Callable[[], float] | None = None) -> None:
    if random is None:
        real(x)
        return
    for last in range(len(x) - 1, 0, -1):
        other = int(random() * (last + 1))
        x[last], x[other] = x[other], x[last]


ADAPTERS: dict[str, dict[str, Adapter]] = {
    "json": {"load": _load_json, "loads": _load_json},
    "random": {"randint": _range, "randrange": _range, "sample": _sample, "seed": _seed, "shuffle": _shuffle},
}
