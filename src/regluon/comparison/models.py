"""A MODEL as a source of fresh blocks."""

from __future__ import annotations

import copy
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

import mxnet as mx
from regluon.comparison import recorder
from regluon.comparison.results import ComparisonError


@dataclass(frozen=True)
class Model:
    """A zoo name, ``file.py:function`` or a checkpoint's prefix; or a caller's block, which is only ever copied."""

    source: Any

    def __post_init__(self) -> None:
        if not isinstance(self.source, str | os.PathLike | mx.gluon.Block):
            raise ComparisonError(f"A model is a Gluon block or the text of a MODEL, got {type(self.source).__name__}.")

    @property
    def text(self) -> str | None:
        return None if isinstance(self.source, mx.gluon.Block) else os.fspath(self.source)

    @property
    def name(self) -> str:
        return self.text or type(self.source).__name__

    def build(self, input_count: int) -> Any:
        if self.text is not None:
            return recorder.load_model(self.text, input_count)
        # The copy gets a trainer of its own.
        trainers = [param._trainer for param in recorder.parameters_of(self.source).values()]
        replaced: dict[int, Any] = {id(trainer): None for trainer in trainers if trainer is not None}
        net = copy.deepcopy(self.source, replaced)
        for param in recorder.parameters_of(net).values():
            param._set_trainer(None)
        return recorder.adopt_modes(net)

    def usual_inputs(self) -> list[np.ndarray]:
        """Two images, for a zoo model."""
        text = self.text
        if text is None or text.rpartition(":")[0].endswith(".py") or os.path.isfile(f"{text}-symbol.json"):
            raise ComparisonError(f"The inputs of {self.name} are not known. Give --shape or --input.")
        return recorder.draw_inputs(["2,3,299,299" if text.lower() == "inceptionv3" else "2,3,224,224"])
