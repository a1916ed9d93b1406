"""One command-line flag for each setting."""

from __future__ import annotations

import inspect
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

import regluon

if TYPE_CHECKING:
    from mxnet._core.settings import Setting


def with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags. They set the environment variables, so child processes inherit them."""
    settings = _declared_settings()

    def wrapper(**arguments: Any) -> None:
        for setting in settings:
            if (text := arguments.pop(setting.name)) is not None:
                _export(setting, text)
        command(**arguments)

    parameters = [*inspect.signature(command, eval_str=True).parameters.values(), *map(_flag, settings)]
    vars(wrapper)["__signature__"] = inspect.Signature(parameters)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    wrapper.__name__, wrapper.__doc__ = command.__name__, command.__doc__
    return wrapper


def _declared_settings() -> list[Setting]:
    # Read by its path, because importing it would import all of `mxnet`, and PyTorch with it.
    source = Path(regluon.__file__).parent.parent / "mxnet" / "_core" / "settings.py"
    try:
        return list(runpy.run_path(str(source))["SETTINGS"].values())
    except FileNotFoundError:
        _stop(f"{source} is missing. Run `regluon doctor`.")
    except ValueError as bad_variable:
        _stop(str(bad_variable))


def _stop(cause: str) -> NoReturn:
    print(f"regluon: {cause}", file=sys.stderr)
    sys.exit(2)  # 1 is compare's "different"


def _spelling(setting: Setting) -> str:
    return "--" + setting.name.replace("_", "-")


def _flag(setting: Setting) -> inspect.Parameter:
    option = typer.Option(
        _spelling(setting),
        help=setting.help,
        metavar="VALUE",
        show_default=setting.default or False,
        rich_help_panel="Settings",
    )
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, option]
    )


def _export(setting: Setting, text: str) -> None:
    try:
        setting.parse(text)
    except ValueError as expected:
        raise typer.BadParameter(f"must be {expected}, got {text!r}.", param_hint=_spelling(setting)) from None
    os.environ[setting.variable] = text
