"""Everything that changes what a call does, apart from its arguments, as one value.

Every cache has ``thread.modes`` in its key, and every shortcut asks ``thread.modes.allows_shortcuts``. So a new mode is
one more field of ``Modes``: caches then tell it apart, and shortcuts stand aside while it is on.
"""

from __future__ import annotations

import dataclasses
import functools
import os
import threading
import weakref
from typing import Any

import torch

from mxnet._core import settings

_PER_THREAD = frozenset(
    {"recording", "training", "numpy_shapes", "numpy_arrays"}
)  # the others hold for the whole process
# Shortcuts only do arithmetic and take views, which these modes leave alone.
_SAFE_FOR_SHORTCUTS = frozenset({"training", "numpy_shapes", "numpy_arrays", "settings"})


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Modes:
    """There is one instance for each combination, so that a key which holds it is hashed and compared by identity."""

    recording: bool = False
    training: bool = False
    numpy_shapes: bool = False  # () is a scalar's shape, 0 an empty axis and -1 an unknown one
    numpy_arrays: bool = False  # Gluon makes mx.np arrays
    precision: Any = None  # the Policy of mixed precision
    profile_operators: bool = False
    profile_graphs: bool = False
    settings: tuple[tuple[str, Any], ...] = ()
    allows_shortcuts: bool = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        in_force = {name for name in NAMES if getattr(self, name)}
        object.__setattr__(self, "allows_shortcuts", in_force <= _SAFE_FOR_SHORTCUTS)


NAMES = tuple(field.name for field in dataclasses.fields(Modes) if field.init)
_instance = functools.cache(Modes)


@functools.cache
def _changed(modes: Modes, **changes: Any) -> Modes:
    return _instance(*({name: getattr(modes, name) for name in NAMES} | changes).values())


_lock = threading.RLock()
_of_new_threads = _changed(Modes(), settings=tuple(vars(settings.current).items()))
_states: weakref.WeakKeyDictionary[threading.Thread, dict[str, Modes]] = weakref.WeakKeyDictionary()


class _Thread(threading.local):
    def __init__(self) -> None:
        with _lock:
            self.modes = _of_new_threads
            _states[threading.current_thread()] = vars(self)  # through which other threads change it


thread = _Thread()


def change(**changes: Any) -> Modes:
    """Set modes, for this thread or the process as each one goes, and return this thread's earlier ones."""
    global _of_new_threads
    with _lock:
        earlier = thread.modes
        if not changes.keys() <= _PER_THREAD:
            shared = {name: value for name, value in changes.items() if name not in _PER_THREAD}
            _of_new_threads = _changed(_of_new_threads, **shared)
            for state in list(_states.values()):
                state["modes"] = _changed(state["modes"], **shared)
        thread.modes = _changed(earlier, **changes)
    return earlier


def set_recording(recording: bool) -> bool:
    """Returns the earlier state."""
    if recording and not torch.is_grad_enabled():
        torch.set_grad_enabled(True)  # a caller's no_grad would silently make every gradient zero
    return change(recording=bool(recording)).recording


@functools.cache
def _with_flags(modes: Modes, recording: bool | None, training: bool | None) -> Modes:
    flags = {"recording": recording, "training": training}
    return _changed(modes, **{name: bool(value) for name, value in flags.items() if value is not None})


class Scope:
    """Sets the two autograd flags for a ``with`` block. None leaves a flag as it is."""

    def __init__(self, recording: bool | None, training: bool | None) -> None:
        self._recording, self._training = recording, training
        self._earlier: list[tuple[Modes, bool]] = []

    def __enter__(self) -> None:
        with _lock:
            earlier = thread.modes
            thread.modes = _with_flags(earlier, self._recording, self._training)
        if enables_grad := bool(self._recording) and not torch.is_grad_enabled():
            torch.set_grad_enabled(True)
        self._earlier.append((earlier, enables_grad))

    def __exit__(self, *exception: object) -> None:
        earlier, enabled_grad = self._earlier.pop()
        recording = None if self._recording is None else earlier.recording
        with _lock:
            thread.modes = _with_flags(thread.modes, recording, None if self._training is None else earlier.training)
        if enabled_grad:
            torch.set_grad_enabled(False)


def _follow_settings() -> None:
    change(settings=tuple(vars(settings.current).items()))


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()  # another thread of the parent may have held it


settings.on_change(_follow_settings)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)
