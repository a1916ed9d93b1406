"""Tables of named subclasses, from which objects are made by name or from JSON."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from mxnet._core.errors import warn

_REGISTRY: dict[type, dict[str, type]] = defaultdict(dict)


def get_registry(base_class: type) -> dict[str, type]:
    """Return a copy of the table of ``base_class``: lower-case names to subclasses."""
    return dict(_REGISTRY[base_class])


def _path(klass: type) -> str:
    return f"{klass.__module__}.{klass.__name__}"


def get_register_func(base_class: type, nickname: str) -> Callable[..., Any]:
    """Return a decorator that enters a subclass of ``base_class``. Messages call such a class a ``nickname``."""
    table = _REGISTRY[base_class]

    def register(klass: type, name: str | None = None) -> type:
        """Enter the class ``klass`` under ``name``, or else under its own name, and return it.

        Case does not matter. Taking a name that is in use gives a warning.
        """
        if not (isinstance(klass, type) and issubclass(klass, base_class)):
            raise AssertionError(f"A registered {nickname} must be a subclass of {base_class.__name__}, got {klass!r}.")
        key = (name or klass.__name__).lower()
        if key in table:
            warn(f"The {nickname} name '{key}' now means {_path(klass)}, overriding {_path(table[key])}.")
        table[key] = klass
        return klass

    return register


def get_alias_func(base_class: type, nickname: str) -> Callable[..., Callable[[Any], Any]]:
    """Return ``alias``, for which ``@alias("a", "b")`` enters a subclass of ``base_class`` under more names.

    Messages call such a class a ``nickname``.
    """
    register = get_register_func(base_class, nickname)

    def alias(*aliases: str) -> Callable[[Any], Any]:
        """Return a decorator that enters a class under each of the names ``aliases``."""

        def decorate(klass: type) -> type:
            for name in aliases:
                register(klass, name)
            return klass

        return decorate

    return alias


def get_create_func(base_class: type, nickname: str) -> Callable[..., Any]:
    """Return a function that makes an instance of a registered subclass of ``base_class``.

    Messages call such a class a ``nickname``, which is also the keyword that may hold its name.
    """
    table = _REGISTRY[base_class]

    def create(*args: Any, **kwargs: Any) -> Any:
        """Make an object from a name and its arguments, from a dict, or from JSON. An instance is passed through.

        Parameters
        ----------
        *args
            First a registered name in any case, and then arguments for its class. Or, alone: an instance, the JSON
            ``["name", {arguments}]``, or a dict or JSON object that holds the name beside the arguments.
        **kwargs
            Arguments for the class.
        """
        if args:
            wanted, args = args[0], args[1:]
        else:
            wanted = kwargs.pop(nickname)

        if isinstance(wanted, str) and not wanted.startswith(("[", "{")):
            if wanted.lower() not in table:
                raise AssertionError(
                    f"The {nickname} '{wanted}' is not registered. Use one of {', '.join(sorted(table))}, "
                    "or register its class first."
                )
            return table[wanted.lower()](*args, **kwargs)

        if not isinstance(wanted, str | dict | base_class):
            raise AssertionError(
                f"The {nickname} must be a name, JSON or an instance of {base_class.__name__}, got {wanted!r}."
            )
        if args or kwargs:
            raise AssertionError(f"The {nickname} {wanted!r} is complete, so it takes no further arguments.")
        if isinstance(wanted, base_class):
            return wanted
        description: Any = json.loads(wanted) if isinstance(wanted, str) else wanted
        if isinstance(description, dict):
            return create(**description)
        name, arguments = description
        return create(name, **arguments)

    return create
