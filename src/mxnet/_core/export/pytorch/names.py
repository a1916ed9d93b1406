"""Makes Python identifiers of users' names, which may be any text."""

from __future__ import annotations

import builtins
import itertools
import keyword
import re
import unicodedata
from collections.abc import Iterable

# What every model.py may use, besides its helpers.
GLOBALS = frozenset({"torch", "nn", "F", "Path", "load_file", "load", "self", "model", "device", *dir(builtins)})
_LONGEST = 60


def identifier(text: str, default: str) -> str:
    """ASCII alone, since Python folds some other letters together. Two leading underscores would be mangled."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = re.sub(r"\W+", "_", plain).strip("_")[:_LONGEST]
    if not name or name[0].isdigit():
        return default + name
    return "_" + name if text.startswith("_") else name


def class_name(text: str, default: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in identifier(text.lstrip("_"), default).split("_"))


class Namespace:
    """Gives out each name once."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = {*taken, *keyword.kwlist}

    def claim(self, wanted: str) -> str:
        tries = itertools.chain([wanted], (f"{wanted}_{number}" for number in itertools.count(2)))
        name = next(each for each in tries if each not in self.taken)
        self.taken.add(name)
        return name
