"""An exported file or folder as a side: the model's own calls, with the export's values at their ports."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

import mxnet as mx
from mxnet._core.export import saving
from mxnet._core.graph.ir import Value
from mxnet.gluon.block.capturing import Capture
from regluon.comparison import recorder
from regluon.comparison.inputs import reporting
from regluon.comparison.recorder import Json, Start, Writer
from regluon.comparison.results import ComparisonError
from regluon.comparison.sides import Side


class _ExportWatcher(recorder.Watcher):
    """Lists the calls of an eager run, and lets ``substitute`` fill their ports."""

    substitute: Callable[[list[Json], Writer], None]

    def open_port(self, array: Any) -> tuple[Any, Json]:
        return array, {}

    def finish(self) -> list[Json]:
        calls = super().finish()
        self.substitute(calls, self.writer)
        return calls


class ExportRun:
    def __init__(self, build: Callable[[], Any], side: Side, start: Start) -> None:
        self.side, self._failure = side, f"Cannot run the export {side.label}"
        with reporting(self._failure):
            self._exported = saving.load(side.label)
            start = start._replace(plan={**start.plan, "forward_only": True})
            net = build()
            labels = recorder.zero_labels(net)
            recorder.prepare(net, start, side.words["dtype"], mx.cpu(), False)
            self._inputs = [recorder.to_array(each, side.words["dtype"], mx.cpu()) for each in start.inputs]
            self._capture = Capture(net, self._inputs)
            for name in labels:
                self._capture.weights.pop(name, None)
            self._source = self._capture.source(dynamic_batch=False)
            self._run = recorder.Run(build(), side.words, start, _ExportWatcher)
        self._run.watcher.substitute = self._substitute
        self.description = {**self._run.describe(), "is_export": True}

    def record(self, number: int, writer: Writer) -> None:
        with reporting(self._failure):
            self._run.record(number, writer)

    def _substitute(self, calls: list[Json], writer: Writer) -> None:
        capture, source = self._capture, self._source
        given = {name: array.asnumpy() for name, array in zip(capture.example, self._inputs, strict=True)}
        keys, shown = capture.keys(), set(self._exported.keys())
        wanted = {keys.get(value) for ends in capture.log.ports.values() for end in ends for value in end}
        outputs, seen = self._exported.watch([given[node.name] for node in source.inputs], shown & wanted)
        if len(outputs) != len(capture.outputs):
            raise ComparisonError(
                f"The export {self.side.label} has {len(outputs)} outputs, and the model has {len(capture.outputs)}. "
                "Give the model that it was made from, without the outputs that need a label."
            )
        arrays = {value: seen[key] for value, key in keys.items() if key in seen}
        arrays.update(zip(capture.outputs, outputs, strict=True))

        def find(value: Value) -> Any:
            return arrays.get(value) if value.node.op else given.get(value.node.name)

        counts = Counter[str]()
        for call in calls:
            ends = capture.log.ports.get((call["layer"], counts[call["layer"]]), ([], []))
            counts[call["layer"]] += 1
            found = [[find(value) for value in dict.fromkeys(end)] for end in ends]
            if call["parent"] is None:
                found = [list(given.values()), [arrays[value] for value in dict.fromkeys(capture.outputs)]]
            fits = [len(end) for end in found] == [len(call["inputs"]), len(call["outputs"])]
            if call["parent"] is None or (fits and all(each is not None for end in found for each in end)):
                for name, end in zip(("inputs", "outputs"), found, strict=True):
                    call[name] = [{"value": writer.put(each), "grad": recorder.UNTRACKED} for each in end]
            else:
                del call["inputs"], call["outputs"]
