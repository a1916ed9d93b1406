"""``regluon.compare`` and the report that it returns."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rich.console import Group

from mxnet._core.formats.atomic import FilePath, atomic_write
from regluon.comparison.results import Result, Row

if TYPE_CHECKING:
    import pandas  # type: ignore[import-untyped]

JSON_FORMAT = 1


class Report(Result):
    """What a comparison found. Print it, or leave it as a notebook cell's value.

    ``verdict`` is ``"same"``, ``"rounding"`` or ``"different"``, and ``first`` is the first divergence or None.
    """

    def __str__(self) -> str:
        from regluon.comparison.display import terminal

        return terminal.render(self)

    __repr__ = __str__

    def __bool__(self) -> bool:
        """Whether the sides agree, so that ``assert report`` is a check that can fail."""
        return self.verdict != "different"

    def __rich__(self) -> Group:
        from regluon.comparison.display import terminal

        return Group(*terminal.parts_of(self))

    def _repr_html_(self) -> str:
        from regluon.comparison.display import page

        return page.render(self, standalone=False)

    def assert_agrees(self, *, exactly: bool = False) -> None:
        """Raise an ``AssertionError`` that holds the report if the sides differ; ``exactly`` refuses rounding too."""
        __tracebackhide__ = True  # pytest then shows the caller's line
        if not self or (exactly and self.verdict != "same"):
            raise AssertionError(f"The two sides {'agree only up to rounding' if self else 'disagree'}.\n{self}")

    def to_dataframe(self) -> pandas.DataFrame:
        """One row for each tensor of each layer and step, in the order of computation."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError(
                "to_dataframe needs pandas: pip install pandas. report.rows has the same data."
            ) from error
        frame = pandas.DataFrame(map(vars, self.rows), columns=[field.name for field in dataclasses.fields(Row)])
        return frame.astype({"error_a": float, "error_b": float})

    def to_json(self) -> str:
        """Strict JSON: numbers that it lacks are the strings "NaN", "Infinity" and "-Infinity"."""
        first = self.first and {name: getattr(self.first, name) for name in ("layer", "tensor", "phase", "step")}
        head = {"verdict": self.verdict, "first": first, "format": JSON_FORMAT}
        rest = {name: value for name, value in vars(self).items() if name not in head}
        return json.dumps(_plain(head | rest), allow_nan=False, indent=1)

    def to_html(self) -> str:
        """One page that needs no other file."""
        from regluon.comparison.display import page

        return page.render(self, standalone=True)

    def save_json(self, path: FilePath) -> None:
        _save(path, self.to_json())

    def save_html(self, path: FilePath) -> None:
        _save(path, self.to_html())


def compare(
    net: Any,
    inputs: Any,
    a: str,
    b: str,
    steps: int | None = None,
    loss: Callable[..., Any] | None = None,
    *,
    forward_only: bool = False,
) -> Report:
    """Run a model in two ways from the same weights and data, and find the first layer where they disagree.

    Parameters
    ----------
    net
        A block, which is left untouched, or a zoo name, ``"file.py:function"`` or a checkpoint's prefix.
    inputs
        An NDArray or NumPy array, or a list of them for a model with several inputs.
    a, b
        The two sides, such as ``"cpu"``, ``"gpu:0,hybrid"``, ``"reference"`` or the path of a recording.
    steps
        How many training steps to compare: 2, or as many as a recording has.
    loss
        Maps the model's result to the array to minimise. Without one, backward starts from a seeded random gradient.
    forward_only
        Leave out the backward pass and the update.

    Raises ``regluon.ComparisonError`` if the comparison cannot be made.
    """
    from regluon.comparison.engine import run_comparison

    return Report(**vars(run_comparison(net, inputs, a, b, steps=steps, loss=loss, forward_only=forward_only)))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return value


def _save(path: FilePath, text: str) -> None:
    with atomic_write(path, "w") as file:
        file.write(text + "\n")
