"""The three places that a side's steps come from: this process, another interpreter, and a recording."""

from __future__ import annotations

import json
import os
import shutil
import struct
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np

import mxnet
from mxnet._core.settings import Change
from mxnet._core.tolerance import relative_difference
from regluon.comparison import recorder, validation
from regluon.comparison.compiled import GraphWatcher
from regluon.comparison.exported import ExportRun
from regluon.comparison.inputs import reporting
from regluon.comparison.recorder import Json, Reader, Start, Writer
from regluon.comparison.regions import Port, State, Step
from regluon.comparison.results import ComparisonError
from regluon.comparison.sides import Side

_KEPT_ARRAYS = 12
_NAME_LENGTH_OFFSET = 26  # in a zip member's header, which ends with the lengths of its name and its extra field


class Source(Protocol):
    description: Json

    def step(self, number: int) -> Step:
        """The next step. It can be read until the one after next is asked for."""


class _ScratchReader(Reader):
    """Reads a file that this comparison has just written straight into arrays, without checksums."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.recent: dict[str, np.ndarray] = {}  # a layer's result is asked for again as the next one's input

    def get(self, name: str) -> np.ndarray:
        values = self.recent[name] = self.recent.pop(name) if name in self.recent else self._read(name)
        if len(self.recent) > _KEPT_ARRAYS:
            del self.recent[next(iter(self.recent))]
        return values

    def _read(self, name: str) -> np.ndarray:
        with open(self.path, "rb") as file:
            file.seek(self.archive.getinfo(name).header_offset + _NAME_LENGTH_OFFSET)
            file.seek(sum(struct.unpack("<HH", file.read(4))), os.SEEK_CUR)
            return np.lib.format.read_array(file, allow_pickle=False)


class _StepFiles:
    """Holds a running side's two latest steps on disk."""

    def __init__(self, folder: Path, exits: ExitStack) -> None:
        self.folder = folder
        self._readers: list[Reader] = []
        exits.callback(self._keep, 0)

    def _keep(self, count: int) -> None:
        while len(self._readers) > count:
            reader = self._readers.pop(0)
            reader.archive.close()
            os.remove(reader.path)

    def _path(self, number: int) -> str:
        return str(self.folder / f"step-{number}.zip")

    def step(self, number: int) -> Step:
        self._keep(1)
        path = self._path(number)
        self._write(number, path)
        self._readers.append(_ScratchReader(path))
        return Step(self._readers[-1], number)

    def _write(self, number: int, path: str) -> None:
        raise NotImplementedError


def _failure(side: Side) -> str:
    dtype = side.words["dtype"]
    hint = "" if dtype == "float32" else f", where any array that its own code makes must be {dtype} too"
    return f"The model failed on the side {side.label!r}{hint}"


class LocalRun:
    """A side on Regluon, in this process and under its own settings."""

    def __init__(self, build: Callable[[], Any], side: Side, start: Start, loss: Any) -> None:
        self.side, self._failure = side, _failure(side)
        with reporting(self._failure), Change(**side.settings):
            self._run = recorder.Run(build(), side.words, start, GraphWatcher, loss)
        self._unwatched = lambda: recorder.Run(build(), side.words, start, None, loss)
        with Change(**side.settings):
            self.description = self._run.describe()

    def record(self, number: int, writer: Writer) -> None:
        with reporting(self._failure), Change(**self.side.settings):
            self._run.record(number, writer)

    def effect_of_watching(self, watched: Step) -> float:
        """How far the first step's outputs and gradients are from those of a run that nothing watches."""
        with reporting(self._failure), Change(**self.side.settings):
            run = self._unwatched()
            outputs, heads = run.forward(0)
            places = [Port("", "outputs", at, "value") for at in range(len(outputs))]
            worst = max(map(relative_difference, map(watched.get, places), (each.asnumpy() for each in outputs)))
            if not run.backward:
                return worst
            run.differentiate(0, heads)
            # Against the largest gradient of all, since some are nothing but rounding.
            gaps, sizes = [0.0], [np.finfo(float).tiny]
            for name, gradient in run.gradients():
                gaps.append(np.abs(np.nan_to_num(gradient - watched.get(State(name, "grads")))).max(initial=0))
                sizes.append(np.abs(np.nan_to_num(gradient)).max(initial=0))
            return max(worst, float(max(gaps)) / float(max(sizes)))


class LocalSource(_StepFiles):
    def __init__(self, run: LocalRun | ExportRun, folder: Path, exits: ExitStack) -> None:
        super().__init__(folder, exits)
        self.run, self.description = run, run.description

    def _write(self, number: int, path: str) -> None:
        with recorder.writing(path) as writer:
            self.run.record(number, writer)
        if number == 0 and isinstance(self.run, LocalRun) and self.run.side.words["hybrid"]:
            reader = Reader(path)
            with reader.archive:
                self.description["effect_of_watching"] = self.run.effect_of_watching(Step(reader, 0))


def _environment() -> dict[str, str]:
    """This process's, less the paths that would put Regluon in place of the other interpreter's MXNet."""
    home = Path(mxnet.__file__).resolve().parent.parent
    ours = home, home / "regluon" / "_startup"
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    kept = os.pathsep.join(path for path in paths if path and Path(path).resolve() not in ours)
    return {"OMP_WAIT_POLICY": "passive", **os.environ, "PYTHONPATH": kept}  # it shares the cores with this process


class ForeignSource(_StepFiles):
    """A side that the standalone recorder runs in another interpreter, a step at a time."""

    def __init__(self, model: str, side: Side, start: Start, folder: Path, exits: ExitStack) -> None:
        super().__init__(folder, exits)
        self.side, self._log, self._requested = side, folder / "log", -1
        with recorder.writing(str(folder / "start.zip")) as writer:
            writer.put_start(start)
        script = shutil.copy(recorder.__file__, folder / "regluon_recorder.py")  # so ours stay off its sys.path
        words = side.words
        modes = "hybrid" if words["hybrid"] else "eager", "train" if words["training"] else "predict"
        text = ",".join([words["context"], words["dtype"], *modes])
        command = [str(side.python), str(script), "--like", str(folder / "start.zip"), "--serve", "--", model, text]
        with reporting(f"Cannot start {side.python}"), self._log.open("wb") as log:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=_environment())
        exits.callback(self._stop)
        self.description = {**self._answer(), "label": side.label}

    def _stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.communicate()

    def _answer(self) -> Json:
        assert self._process.stdout is not None
        for line in self._process.stdout:
            with suppress(ValueError):  # an interpreter may print as it starts
                if isinstance(answer := json.loads(line), dict):
                    if "error" in answer:
                        raise ComparisonError(f"{_failure(self.side)}: {answer['error']}")
                    return answer
        status = self._process.wait()
        last = (self._log.read_text(errors="replace").strip().splitlines() or ["it printed nothing"])[-1].strip()
        raise ComparisonError(f"{self.side.python} stopped with status {status}, and must have a working MXNet: {last}")

    def request(self, number: int) -> None:
        """Let the step begin, so that it runs beside the other side's."""
        assert self._process.stdin is not None
        if number > self._requested:
            self._requested = number
            self._keep(1)
            with suppress(OSError):  # if it has died, the missing answer says why
                self._process.stdin.write(json.dumps(self._path(number)).encode() + b"\n")
                self._process.stdin.flush()

    def _write(self, number: int, path: str) -> None:
        self.request(number)
        self._answer()


class RecordedSource:
    def __init__(self, side: Side, exits: ExitStack) -> None:
        self.reader = Reader(str(side.recording))
        exits.callback(self.reader.archive.close)
        self.start = self.reader.get_start()
        with self.reader.checking():
            validation.check_start(self.start)
            self.description = {**validation.checked_side(self.reader.get_json("side")), "label": side.label}
        self.step(0)  # it vouches for the first weights and inputs, before the other side fails on them

    def step(self, number: int) -> Step:
        with self.reader.checking():
            member = f"step-{number}"
            content = self.reader.get_json(member)
            validation.check_step(member, content, self.start)
            validation.check_shapes(member, content, self.start, self.reader.archive)
        return Step(self.reader, number)
