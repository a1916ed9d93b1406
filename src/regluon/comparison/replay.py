"""The arbiter: runs regions of the model again in float64, on what one side fed them."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

import mxnet as mx
from mxnet._core.graph.tapping import needs_gradient
from mxnet._core.settings import Change
from regluon.comparison import recorder
from regluon.comparison.recorder import Json, Start
from regluon.comparison.regions import Place, Port, Region, State

Feed = Callable[[Place], np.ndarray]
Values = dict[Place, np.ndarray]


class Failure(NamedTuple):
    """Something that the arbiter could not do. The comparison goes on without it, and the report says why."""

    task: str  # completes "Could not ..."
    cause: str


class _Answer(NamedTuple):
    """Takes the place of a call. The ``result`` may itself be None."""

    result: Any


def _is_float(array: Any) -> bool:
    return bool(np.dtype(array.dtype).kind == "f")


def _dropout_rate(block: Any) -> float:
    """Of a block that is nothing but dropout."""
    if type(block) is not mx.gluon.nn.Dropout and getattr(block, "operator", None) != "Dropout":
        return 0
    (rate,) = recorder.dropout_of(block).values()
    return rate


def _next_draws() -> tuple[float, float, float]:
    return float(mx.nd.random.uniform().asscalar()), np.random.random(), random.random()


class _Copy:
    """One instance of the model, whose inner calls can be answered from a recording."""

    def __init__(self, net: Any, start: Start, dtype: str, training: bool) -> None:
        self.net, self.dtype, self.training = net, dtype, training
        self.recording = training or not start.plan["forward_only"]  # as the sides ran, since a model may ask
        self.params = recorder.prepare(net, start, dtype, mx.cpu(), hybrid=False)
        self.blocks = dict(recorder.blocks_of(net))
        self.stack: list[Json] = []
        self.answer: Callable[[Json, Any, Any], _Answer | None] = lambda call, block, arguments: None
        for path, block in self.blocks.items():
            block.forward = partial(self._forward, path, block, block.forward)
        # A block that counts its calls must be the same function in every replay.
        self.plain = [
            (vars(block), {key: value for key, value in vars(block).items() if type(value) in (bool, int, float)})
            for block in self.blocks.values()
            if not type(block).__module__.startswith("mxnet.")
        ]

    def _forward(self, path: str, block: Any, method: Any, *args: Any, **kwargs: Any) -> Any:
        call = {"id": recorder.call_id(self.stack[-1], path), "layer": path} if self.stack else self.entry
        if (answer := self.answer(call, block, (args, kwargs))) is not None:
            return answer.result
        self.stack.append(call)
        try:
            return method(*args, **kwargs)
        finally:
            self.stack.pop()

    def enter(self, name: str, path: str, args: Any, kwargs: Any) -> Any:
        self.entry = {"id": name, "layer": path}
        return self.blocks[path].forward(*args, **kwargs)

    def array(self, values: np.ndarray, variable: bool = False) -> Any:
        array = recorder.to_array(values, self.dtype, mx.cpu())
        if variable and _is_float(array):
            array.attach_grad()
        return array

    def replay(self, regions: Sequence[Region], feed: Feed, exact: Feed, backward: bool) -> Values:
        for attributes, first in self.plain:
            attributes.update(first)
        params = {name: self.params[name] for region in regions for name in region.params}
        for name, param in params.items():
            param.data()[...] = feed(State(name, "before"))
            if backward and param.grad_req != "null":
                param.grad_req = "add"
                param.zero_grad()
        found: Values = {}
        for region in regions:
            self._replay_region(region, feed, exact, backward, found)
        for name, param in params.items():
            found[State(name, "forward")] = param.data().asnumpy()
            if backward and param.grad_req != "null":
                found[State(name, "grads")] = param.grad().asnumpy()
        return found

    def _replay_region(self, region: Region, feed: Feed, exact: Feed, backward: bool, found: Values) -> None:
        inner = {call["id"]: call for call in region.inner}
        given: dict[Port, Any] = {}
        made: dict[Port, Any] = {}

        def take(call: Json, end: str, layout: str) -> Any:
            ports = [Port(call["id"], end, at, "value") for at in range(len(call[end]))]
            with mx.autograd.pause():
                given.update({port: self.array(feed(port), backward) for port in ports})
            return recorder.rebuild(call[layout], [given[port] for port in ports])

        def give(call: Json, end: str, nest: Any) -> None:
            for at, array in enumerate(recorder.split(nest)[0][: len(call[end])]):
                made[Port(call["id"], end, at, "value")] = array
                found[Port(call["id"], end, at, "value")] = array.asnumpy()

        def answer(call: Json, block: Any, arguments: Any) -> _Answer | None:
            if call["id"] in inner:
                give(inner[call["id"]], "inputs", arguments)
                return _Answer(take(inner[call["id"]], "outputs", "result"))
            if call["id"] == region.call["id"] and self.training and 0 < _dropout_rate(block) < 1:
                (data, *_), _kwargs = arguments
                return _Answer(data * self.array(_dropout_mask(call["id"], exact) / (1 - _dropout_rate(block))))
            return None

        self.answer = answer
        with mx.autograd.record(self.training) if self.recording else mx.autograd.pause():
            args, kwargs = take(region.call, "inputs", "arguments")
            give(region.call, "outputs", self.enter(region.call["id"], region.call["layer"], args, kwargs))
        if backward:
            heads = {port: array for port, array in made.items() if _is_float(array) and needs_gradient(array)}
            if heads:
                grads = [self.array(feed(port._replace(part="grad"))) for port in heads]
                mx.autograd.backward(list(heads.values()), grads, train_mode=self.training)
            for port, array in given.items():
                if _is_float(array):
                    found[port._replace(part="grad")] = array.grad.asnumpy()


def _dropout_mask(call: str, feed: Feed) -> np.ndarray:
    """The mask that a side's Dropout drew. Where its input was zero, only the gradient tells."""
    return (feed(Port(call, "outputs", 0, "value")) != 0) | (
        (feed(Port(call, "inputs", 0, "value")) == 0) & (feed(Port(call, "inputs", 0, "grad")) != 0)
    )


class Arbiter:
    """Replays in float64, or in float32 where a model's own code has no other type."""

    def __init__(self, build: Callable[[], Any], start: Start, training: bool) -> None:
        self._build, self._start, self._training = build, start, training
        self._copies: dict[str, _Copy | None] = {}
        self.failures: dict[Failure, dict[str, None]] = {}  # each with the layers where it happened, in order

    def _note(self, task: str, error: Exception, regions: Sequence[Region] = ()) -> None:
        layers = self.failures.setdefault(Failure(task, recorder.one_line(error)), {})
        layers.update(dict.fromkeys(region.call["layer"] for region in regions))

    def _each_copy(self, *dtypes: str) -> Iterator[_Copy]:
        for dtype in dtypes:
            if dtype not in self._copies:
                try:
                    self._copies[dtype] = _Copy(self._build(), self._start, dtype, self._training)
                except Exception as error:  # a model may run on another MXNet only; its sides are compared directly
                    self._note(f"build the model for a replay in {dtype}", error)
                    self._copies[dtype] = None
            if copy := self._copies[dtype]:
                yield copy

    def replay(
        self,
        regions: Sequence[Region],
        feed: Feed,
        exact: Feed,
        backward: bool,
        batchnorm: str = "standard",
        seed: int = 0,
        quick: bool = False,
    ) -> Values:
        """The regions' results, or none if they cannot be replayed. ``feed`` may be a perturbed ``exact``.

        A ``quick`` replay is in float32, on the tuned kernels.
        """
        with Change(kernels="native" if quick else "reference", batchnorm=batchnorm):
            for copy in self._each_copy("float32") if quick else self._each_copy("float64", "float32"):
                recorder.seed_all(seed)
                try:
                    return copy.replay(regions, feed, exact, backward)
                except recorder.RecordingError:
                    raise
                except Exception as error:
                    self._note(f"replay in {copy.dtype}", error, regions)
        return {}

    def precision_at(self, layers: Iterable[str]) -> str:
        """The dtype in which these layers were replayed."""
        failed = {layer for each, where in self.failures.items() if each.task == "replay in float64" for layer in where}
        return "float64" if self._copies.get("float64", True) and failed.isdisjoint(layers) else "float32"

    @cached_property
    def _model(self) -> Any:
        try:
            net = self._build()
            recorder.expand_graphs(net)
        except Exception as error:
            self._note("look for dropout in the model", error)
            return None
        return net

    def dropout_kinds(self) -> set[str]:
        """Which of "layers" and "recurrent" dropout the model has."""
        if self._model is None:
            return set()
        found = (recorder.dropout_of(block) for _, block in recorder.blocks_of(self._model))
        return {rates.kind for rates in found if any(rates.values())}

    def zero_labels(self) -> list[str]:
        return recorder.zero_labels(self._model)

    def drew_at_random(self, seed: int) -> bool:
        """Whether the replay just made, with this seed, drew from MXNet's, NumPy's or Python's generator."""
        after = _next_draws()
        recorder.seed_all(seed)
        return after != _next_draws()

    def single_value_layers(self) -> list[str]:
        """The BatchNorms that normalise by the statistics of one value."""
        found: list[str] = []

        def look(call: Json, block: Any, arguments: Any) -> None:
            attributes = getattr(block, "attributes", None) or getattr(block, "_kwargs", None)
            is_norm = isinstance(block, mx.gluon.nn.BatchNorm) or "BatchNorm" in getattr(block, "operator", "")
            if is_norm and str((attributes or {}).get("use_global_stats")).lower() not in ("true", "1"):
                shape = arguments[0][0].shape
                if math.prod(shape) == shape[int((attributes or {}).get("axis", 1))]:
                    found.append(call["layer"])

        for copy in self._each_copy("float32", "float64") if self._training else ():
            copy.answer = look
            try:
                with mx.autograd.record():
                    copy.enter("", "", [copy.array(each) for each in self._start.inputs], {})
            except Exception as error:
                self._note(f"look for BatchNorms with one value per channel in {copy.dtype}", error)
            else:
                break
        return list(dict.fromkeys(found))
