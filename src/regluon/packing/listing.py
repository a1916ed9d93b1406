"""Which images go into which record file, and with which labels."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from mxnet._core.errors import MXNetError
from mxnet._core.formats.image_list import ListedImage
from mxnet._core.formats.text import unreadable

EXTENSIONS = ".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"


def list_folder(root: Path) -> tuple[list[ListedImage], list[str], int]:
    """The images, the classes, and the number of other files. Each folder that holds images is a class."""
    entries: list[ListedImage] = []
    classes: list[str] = []
    others = 0
    for folder, names in _folders(root, frozenset()):
        images = [name for name in names if name.lower().endswith(EXTENSIONS)]
        others += len(names) - len(images)
        for name in images:
            entries.append(ListedImage(len(entries), (len(classes),), (folder / name).relative_to(root).as_posix()))
        if images:
            classes.append(folder.relative_to(root).as_posix())
    if not entries:
        raise unreadable(root, f"it holds no image. Expected names that end in {', '.join(EXTENSIONS)}.")
    return entries, classes, others


def _folders(folder: Path, above: frozenset[Path]) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files, in the order of their names. Links are followed, and hidden entries left out."""
    if (real := folder.resolve()) in above:
        raise unreadable(folder, "it is a link to a folder that contains it. Remove the link.")
    _, inner, files = next(os.walk(folder, onerror=_refuse))
    yield folder, _visible(files)
    for name in _visible(inner):
        yield from _folders(folder / name, above | {real})


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _refuse(error: OSError) -> NoReturn:
    raise unreadable(error.filename, error)


def split(entries: list[ListedImage], train_ratio: float | None, test_ratio: float) -> dict[str, list[ListedImage]]:
    """The parts, by the ending of their names. What is neither for training nor for testing is for validation."""
    if train_ratio is None:
        train_ratio = 1 - test_ratio
    if train_ratio == 1 and not test_ratio:
        return {"": entries}
    spare = round(1 - train_ratio - test_ratio, 9)
    if not spare >= 0:
        raise MXNetError(f"--train-ratio and --test-ratio add up to {train_ratio + test_ratio:g}. Expected 1 at most.")
    train_end, test_start = round(len(entries) * train_ratio), round(len(entries) * (train_ratio + spare))
    parts = {
        "_train": (train_ratio, entries[:train_end]),
        "_val": (spare, entries[train_end:test_start]),
        "_test": (test_ratio, entries[test_start:]),
    }
    for ending, (ratio, part) in parts.items():
        if ratio and not part:
            raise MXNetError(f"A share of {ratio:g} of {len(entries)} images leaves none for {ending}. Raise it.")
    return {ending: part for ending, (_, part) in parts.items() if part}
