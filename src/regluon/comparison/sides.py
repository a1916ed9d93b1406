"""What a SIDE's words mean."""

from __future__ import annotations

import os
import re
import shutil
from dataclasses import dataclass, field, replace
from typing import Any

from mxnet._core.export.saving import format_of
from mxnet._core.settings import SETTINGS
from regluon.comparison import recorder
from regluon.comparison.results import ComparisonError


@dataclass(frozen=True)
class Side:
    """A way to run a model: here, in another interpreter, as an export, or already done and in a file."""

    label: str
    words: dict[str, Any] = field(default_factory=dict)  # as the recorder takes them
    settings: dict[str, str] = field(default_factory=dict)
    python: str | None = None
    recording: str | None = None
    is_export: bool = False  # the label is then its path

    @property
    def is_opaque(self) -> bool:
        """Whether it runs a graph that cannot be looked into."""
        return self.python is not None and self.words["hybrid"]


def _regluon_word(word: str, choice: dict[str, Any]) -> bool:
    name, equals, value = word.partition("=")
    name = name.replace("-", "_")
    if word == "reference":
        choice.update(dtype="float64", hybrid=False, kernels="reference")
    elif equals and name in SETTINGS:
        try:
            SETTINGS[name].parse(value)
        except ValueError as expected:
            raise ComparisonError(f"In a side, {name} must be {expected}, got {value!r}.") from None
        choice[name] = value
    elif equals and name == "python":
        choice[name] = value
    return bool(choice)


def parse_side(text: str | os.PathLike[str]) -> Side:
    if not isinstance(text, str | os.PathLike):
        raise ComparisonError(f"A side is text such as 'cpu,hybrid', or a recording's path, got {text!r}.")
    label = os.fspath(text)
    try:
        words = recorder.parse_side(label, _regluon_word)
    except recorder.RecordingError as error:
        if format_of(label):
            return Side(label, {**recorder.parse_side("predict"), "label": label}, is_export=True)
        if os.path.isfile(label):
            return Side(label, recording=label)
        if re.fullmatch(r"[^,=]*[./\\][^,=]*", label):
            raise ComparisonError(
                f"There is no recording {label!r}, and no export. Make one with `regluon record` or `regluon export`."
            ) from None
        raise ComparisonError(str(error)) from None
    settings = {name: words.pop(name) for name in SETTINGS if name in words}
    python = words.pop("python", None)
    if python is None:
        return Side(label, words, settings)
    if settings:
        raise ComparisonError(f"The side {label!r} runs a real MXNet, which has no `reference` and no settings.")
    if (found := shutil.which(os.path.expanduser(python))) is None:
        raise ComparisonError(f"There is no Python interpreter at {python!r}. Name one that has MXNet installed.")
    return Side(label, words, python=found)


def beside_export(sides: list[Side], wants_gradients: bool) -> list[Side]:
    """An export only predicts, so the other side does too."""
    words = {word.strip() for side in sides if not side.is_export for word in side.label.split(",")}
    if wants_gradients or "train" in words:
        raise ComparisonError("An export is compared by its predictions. Leave out `train`, --backward and any loss.")
    return [side if side.recording else replace(side, words={**side.words, "training": False}) for side in sides]
