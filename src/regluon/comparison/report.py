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

    ``regluon.compare`` makes it, and each parameter is an attribute. A report is false if the sides are different.

    Parameters
    ----------
    verdict : str
        ``"same"`` if every compared value is identical, ``"rounding"`` if no layer differs by more than rounding
        explains, and else ``"different"``.
    summary : str
        The verdict in a sentence or two.
    first : Row or None
        The earliest of ``rows`` that is different.
    model : str
        The text that named the model, or the name of the block's class.
    a, b : SideSummary
        How each side ran: its ``label``, ``context``, ``dtype``, ``hybrid``, ``training`` and ``versions``.
    steps : int
        How many steps were compared.
    rows : list of Row
        One for each ``tensor`` of each ``layer``, ``phase`` and ``step``, in the order of computation. ``difference``
        is the whole gap between the sides, ``own_error`` the part that the layer's inputs do not explain, and
        ``allowance`` the own error that rounding explains, all relative to the tensor's largest value. ``status`` is
        a verdict, or ``"inherited"`` where the layer only passes a difference on.
    causes : list of Cause
        The known reasons that were recognised, each with an ``explanation`` and a ``remedy``.
    notes : list of str
        How the comparison was made, and what could not be judged or replayed, with the cause.
    unpaired : list of str
        The layers that only one side ran or showed.
    statistics : list of Statistic
        Each running statistic's mean over its channels on both sides, before the first step and after each.
    departs : str or None
        Which side's result at ``first`` departs from a replay of the layer in float64: ``"a"``, ``"b"`` or ``"both"``.
        None if the replay cannot tell.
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
        """Raise an ``AssertionError`` that holds the report, if the sides are different. It is meant for test suites.

        Parameters
        ----------
        exactly : bool
            Refuse the verdict ``"rounding"`` too, so that only identical values pass.
        """
        __tracebackhide__ = True  # pytest then shows the caller's line
        if not self or (exactly and self.verdict != "same"):
            raise AssertionError(f"The two sides {'agree only up to rounding' if self else 'disagree'}.\n{self}")

    def to_dataframe(self) -> pandas.DataFrame:
        """Return ``rows`` as a pandas DataFrame, with a column for each of their fields. It needs pandas."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError(
                "to_dataframe needs pandas: pip install pandas. report.rows has the same data."
            ) from error
        frame = pandas.DataFrame(map(vars, self.rows), columns=[field.name for field in dataclasses.fields(Row)])
        return frame.astype({"error_a": float, "error_b": float})

    def to_json(self) -> str:
        """Return the report as JSON, with a key for each attribute, and ``"format": 1``.

        ``first`` has only its layer, tensor, phase and step. Numbers that JSON lacks are the strings ``"NaN"``,
        ``"Infinity"`` and ``"-Infinity"``.
        """
        first = self.first and {name: getattr(self.first, name) for name in ("layer", "tensor", "phase", "step")}
        head = {"verdict": self.verdict, "first": first, "format": JSON_FORMAT}
        rest = {name: value for name, value in vars(self).items() if name not in head}
        return json.dumps(_plain(head | rest), allow_nan=False, indent=1)

    def to_html(self) -> str:
        """Return the report as an HTML page that needs no other file, with charts of errors and running statistics."""
        from regluon.comparison.display import page

        return page.render(self, standalone=True)

    def save_json(self, path: FilePath) -> None:
        """Write ``to_json()`` to the file ``path``. An earlier file is replaced only once the new one is whole."""
        _save(path, self.to_json())

    def save_html(self, path: FilePath) -> None:
        """Write ``to_html()`` to the file ``path``. An earlier file is replaced only once the new one is whole."""
        _save(path, self.to_html())


def compare(
    net: Any,
    inputs: Any,
    a: Any,
    b: Any,
    steps: int | None = None,
    loss: Callable[..., Any] | None = None,
    *,
    forward_only: bool = False,
    backward: bool = False,
) -> Report:
    """Run a model in two ways from the same weights and data, and find the first layer where they disagree.

    Each step runs forward, backward and an SGD update on the one batch, or only forward if both sides predict. A layer
    whose results differ is run again in float64 on each side's own inputs, which tells its own error from one that it
    only passes on.

    Parameters
    ----------
    net : Block or str
        A block, which is left untouched, or a zoo name, ``"file.py:function"`` or a checkpoint's prefix.
    inputs : NDArray, numpy.ndarray, list of them, or None
        The model's arguments. None takes those of a recording, or two random images for a zoo model.
    a, b : str or Block
        The two sides. Each is the path of a recording, or words joined by commas, as in ``"gpu:0,hybrid"``: a
        context, a dtype, ``hybrid``, ``predict``, ``reference`` (eager, float64 and no tuned kernel), a setting such
        as ``batchnorm=mxnet-cudnn``, or ``python=PATH`` for a real MXNet, which needs ``net`` as text. The defaults
        are CPU, eager, float32 and training. One side may be the int8 form of ``net``, as a block or a checkpoint's
        prefix: the rows then have each layer's quantization error, under the name that ``exclude_layers`` takes.
    steps : int, optional
        How many training steps to compare: 2, or as many as a recording has.
    loss : callable, optional
        Maps the model's result to the array to minimise. If its labels have another dtype or context than a side,
        that side's result is converted to theirs. Without a loss, backward starts from a seeded random gradient.
        Neither a recording nor a real MXNet takes one.
    forward_only : bool
        Leave out the backward pass and the update.
    backward : bool
        Compare gradients and updates even if both sides predict. A ``loss`` does that too.

    Returns
    -------
    Report
        The verdict, the first divergence, and the numbers behind them.

    Raises
    ------
    ComparisonError
        If the comparison cannot be made.

    Examples
    --------
    >>> net = mx.gluon.nn.Dropout(0.5)
    >>> x = mx.nd.ones((4, 8))
    >>> regluon.compare(net, x, "cpu", "cpu").verdict
    'same'
    >>> report = regluon.compare(net, x, "train", "predict")
    >>> report.verdict, report.first.phase
    ('different', 'forward')
    """
    from regluon.comparison.engine import run_comparison

    result = run_comparison(net, inputs, a, b, steps=steps, loss=loss, forward_only=forward_only, backward=backward)
    return Report(**vars(result))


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
