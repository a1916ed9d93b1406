"""Process-wide settings. Each is declared once here, and gets its keyword, environment variable and flag from that."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from types import TracebackType
from typing import Any


@dataclass(frozen=True)
class Setting:
    name: str
    default: str
    parse: Callable[[Any], Any]  # takes the Python or the text form; raises ValueError with what it expected
    help: str

    @property
    def variable(self) -> str:
        return f"REGLUON_{self.name.upper()}"


def _choice(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return word

    return parse


def _switch(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("1", "true", "on", "yes", "0", "false", "off", "no"):
        raise ValueError("on or off")
    return word in ("1", "true", "on", "yes")


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        seconds = 0
    if not 0 < seconds <= 1e6:
        raise ValueError("a number of seconds above 0, and a million at most")
    return seconds


def _names(value: Any) -> frozenset[str]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list | tuple | set | frozenset) or not all(isinstance(name, str) for name in names):
        raise ValueError("a list of names")
    return frozenset(name.strip() for name in names) - {""}


SETTINGS = {
    setting.name: setting
    for setting in (
        Setting(
            "batchnorm",
            "standard",
            _choice("standard", "mxnet-cpu", "mxnet-cudnn"),
            "How BatchNorm's running statistics move: standard, mxnet-cpu or mxnet-cudnn.",
        ),
        Setting(
            "gpu_as", "gpu", _choice("gpu", "cpu"), "Where mx.gpu() computes: gpu, or cpu on a machine without one."
        ),
        Setting("tf32", "off", _switch, "Let a GPU round float32 products to TF32: on or off."),
        Setting(
            "kernels",
            "native",
            _choice("native", "torch", "reference"),
            "Which kernels run: native (the tuned ones), torch (PyTorch's) or reference (the plain definitions).",
        ),
        Setting("disable_passes", "", _names, "Compiler passes to switch off, separated by commas, or all."),
        Setting(
            "trust_pickles", "off", _switch, "Let saved optimizer states load any class, and so run code: on or off."
        ),
        Setting("worker_timeout", "600", _seconds, "How many seconds a worker or a thread waits for the others."),
    )
}


class Values:
    """The values in force. They are plain attributes, so that operators can read them on every call."""

    batchnorm: str
    gpu_as: str
    tf32: bool
    kernels: str
    disable_passes: frozenset[str]
    trust_pickles: bool
    worker_timeout: float

    def __setattr__(self, name: str, value: Any) -> None:
        Change(**{name: value})


def _parse(setting: Setting, value: Any, spelling: str) -> Any:
    try:
        return setting.parse(value)
    except ValueError as expected:
        raise ValueError(f"{spelling} must be {expected}, got {value!r}.") from None


current = Values()
for _setting in SETTINGS.values():
    _text = os.environ.get(_setting.variable) or _setting.default
    vars(current)[_setting.name] = _parse(_setting, _text, _setting.variable)

_listeners: list[Callable[[], None]] = []


def on_change(listener: Callable[[], None]) -> None:
    """Call ``listener`` after every change, to drop what was derived from the old values."""
    _listeners.append(listener)


def _assign(values: dict[str, Any]) -> None:
    vars(current).update(values)
    for listener in _listeners:
        listener()


class Change:
    """Settings that apply at once. As a ``with`` block, it puts the earlier values back at the end."""

    def __init__(self, **values: Any) -> None:
        if unknown := sorted(values.keys() - SETTINGS.keys()):
            raise TypeError(f"Unknown setting {', '.join(unknown)}. The settings are {', '.join(SETTINGS)}.")
        parsed = {name: _parse(SETTINGS[name], value, f"The setting {name}") for name, value in values.items()}
        self._earlier = {name: getattr(current, name) for name in parsed}
        if parsed:
            _assign(parsed)

    def __enter__(self) -> Values:
        return current

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        _assign(self._earlier)

    def __repr__(self) -> str:
        return f"settings({', '.join(f'{name}={value!r}' for name, value in vars(current).items())})"
