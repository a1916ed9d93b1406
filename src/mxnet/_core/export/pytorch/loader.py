"""Runs an exported folder's model.py, and leaves no trace of it in the process or on the disk."""

from __future__ import annotations

import ast
import functools
import json
import sys
import traceback
import types
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from mxnet._core.export.pytorch import watching
from mxnet._core.export.pytorch.writer import CODE_FILE, WEIGHTS_FILE
from mxnet._core.export.source import Exported, ExportError

_MODULE_NAME = "_regluon_exported_model"


def _leaves(result: object) -> list[object]:
    return [leaf for each in result for leaf in _leaves(each)] if isinstance(result, tuple | list) else [result]


def _copied(tensor: Tensor) -> np.ndarray:
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True).copy()


class Folder:
    def __init__(self, folder: Path) -> None:
        from safetensors import SafetensorError, safe_open

        self.path = folder.absolute() / CODE_FILE
        if missing := [name for name in (CODE_FILE, WEIGHTS_FILE) if not (folder / name).is_file()]:
            raise ExportError(f"{folder} is no exported PyTorch model: it lacks {' and '.join(missing)}.")
        try:
            with safe_open(folder / WEIGHTS_FILE, "pt") as file:
                # Weights that were saved again have no list, and then only the outputs can be compared.
                listed = json.loads((file.metadata() or {}).get(watching.METADATA_KEY, "{}"))
            self._points = [watching.Point(*each) for each in listed.get("points", ())]
            self._expressions = dict(listed.get("expressions", {}))
        except (SafetensorError, OSError, ValueError, TypeError, AttributeError) as error:
            raise ExportError(f"{folder / WEIGHTS_FILE} is damaged ({error}). Export the model again.") from error
        with self._running("read"):
            self._code = self.path.read_bytes()
            tree = ast.parse(self._code, self.path)
        self.model = self._load(tree)
        self._pending: dict[tuple[int, str, int], deque[watching.Point]] = {}
        self._wanted: Collection[str] = ()
        self._seen: dict[str, np.ndarray] = {}

    @contextmanager
    def _running(self, verb: str) -> Iterator[None]:
        try:
            with torch.random.fork_rng(devices=[]):
                yield
        except (Exception, SystemExit) as error:
            lines = [
                each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(self.path)
            ]
            where = f" at line {lines[-1]}" if lines else ""
            raise ExportError(f"{self.path} could not be {verb}{where}: {type(error).__name__}: {error}") from error

    def _load(self, tree: ast.Module) -> nn.Module:
        module = types.ModuleType(_MODULE_NAME)
        vars(module).update({"__file__": str(self.path), watching.CALLBACK: self._see})
        sys.modules[_MODULE_NAME] = module  # dataclasses look their module up
        try:
            with self._running("loaded"):
                exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))
                model = module.load()
        finally:
            del sys.modules[_MODULE_NAME]
        if not isinstance(model, nn.Module):
            raise ExportError(f"load() in {self.path} must return a torch.nn.Module, got {type(model).__name__}.")
        return model

    def _run(self, model: nn.Module, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        with self._running("run"), torch.no_grad():
            results = _leaves(model(*(torch.from_numpy(np.array(each, order="C")) for each in inputs)))
        if others := [type(each).__name__ for each in results if not isinstance(each, Tensor)]:
            raise ExportError(f"The model in {self.path} must return a tensor or a tuple of them, got {others[0]}.")
        return [_copied(each) for each in results if isinstance(each, Tensor)]

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return self._run(self.model, inputs)

    @functools.cached_property
    def _watched(self) -> tuple[nn.Module, list[tuple[nn.Module, watching.Point]]]:
        """A second model whose statements report their values, and the points that it still has."""
        tree = ast.parse(self._code, self.path)
        found = watching.instrument(tree, self._expressions)
        model = self._load(tree)
        modules = dict(model.named_modules(remove_duplicate=False))
        points = [each for each in self._points if not each.method or (each.method, each.statement) in found]
        return model, [(modules[each.module], each) for each in points if each.module in modules]

    def keys(self) -> Collection[str]:
        return {key for _, point in self._watched[1] for keys in point.keys for key in keys}

    def _see(self, module: nn.Module, method: str, statement: int, result: object) -> object:
        if queue := self._pending.get((id(module), method, statement)):
            point, leaves = queue.popleft(), _leaves(result)
            for keys, leaf in zip(point.keys, leaves, strict=True) if len(leaves) == len(point.keys) else ():
                if isinstance(leaf, Tensor) and (wanted := [key for key in keys if key in self._wanted]):
                    self._seen.update(dict.fromkeys(wanted, _copied(leaf)))
        return result

    def watch(
        self, inputs: Sequence[np.ndarray], keys: Collection[str]
    ) -> tuple[list[np.ndarray], Mapping[str, np.ndarray]]:
        model, points = self._watched
        self._pending, self._wanted, self._seen = defaultdict(deque), set(keys), {}
        for module, point in points:
            self._pending[id(module), point.method, point.statement].append(point)
        with ExitStack() as hooks:
            for module in {module for module, point in points if not point.method}:
                hooks.enter_context(module.register_forward_hook(lambda own, _, result: self._see(own, "", 0, result)))
            outputs = self._run(model, inputs)
        seen, self._seen = self._seen, {}
        return outputs, seen


def load(folder: Path) -> Exported:
    """Runs the folder's model.py, as importing it would."""
    return Folder(folder)
