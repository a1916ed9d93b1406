"""Runs an ONNX file in ONNX Runtime."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped, unused-ignore]
import torch

from mxnet._core.export.onnx.saving import KEYS_PROPERTY
from mxnet._core.export.source import ExportError

_FATAL_ONLY = 4
_CACHED_SESSIONS = 2


@contextmanager
def _explained(what: str) -> Iterator[None]:
    # The errors of protobuf and of ONNX Runtime have no base class but Exception.
    try:
        yield
    except Exception as error:
        raise ExportError(f"{what}: {str(error).strip()}") from None


class OnnxFile:
    """An ``Exported``. The file is taken as it is, with whatever was edited in it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _explained(f"{path} cannot be loaded as an ONNX model"):
            model = self._read()
            made = {name for node in model.graph.node for name in node.output}
            keys = json.loads({each.key: each.value for each in model.metadata_props}.get(KEYS_PROPERTY, "{}"))
            self._tensors: dict[str, str] = {key: name for key, name in keys.items() if name in made}
            self._outputs = [each.name for each in model.graph.output]
            del model
            self._plain = self._open(str(path))
        self._watching: dict[frozenset[str], onnxruntime.InferenceSession] = {}

    def _read(self) -> onnx.ModelProto:
        return onnx.load_model_from_string(self.path.read_bytes())

    def _open(self, model: str | bytes) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = torch.get_num_threads()
        # Idle threads would spin while PyTorch runs the source.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if isinstance(model, bytes):
            folder = str(self.path.absolute().parent)
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"], enable_fallback=False)

    def _run(
        self, session: onnxruntime.InferenceSession, inputs: Sequence[np.ndarray], wanted: Sequence[str]
    ) -> list[np.ndarray]:
        names = [each.name for each in session.get_inputs()]
        if len(names) != len(inputs):
            raise ExportError(f"{self.path} takes {len(names)} inputs ({', '.join(names)}), got {len(inputs)}.")
        options = onnxruntime.RunOptions()
        options.log_severity_level = _FATAL_ONLY
        with _explained(f"ONNX Runtime cannot run {self.path}"):
            return list(session.run(wanted, dict(zip(names, inputs, strict=True)), options))

    def run(self, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return self._run(self._plain, inputs, self._outputs)

    def keys(self) -> Collection[str]:
        return self._tensors.keys()

    def watch(
        self, inputs: Sequence[np.ndarray], keys: Collection[str]
    ) -> tuple[list[np.ndarray], Mapping[str, np.ndarray]]:
        if absent := sorted(set(keys) - self._tensors.keys()):
            raise ExportError(f"{self.path} has no value for {', '.join(absent)}.")
        extra = frozenset(self._tensors[key] for key in keys) - set(self._outputs)
        wanted = [*self._outputs, *extra]
        found = dict(zip(wanted, self._run(self._showing(extra), inputs, wanted), strict=True))
        return [found[name] for name in self._outputs], {key: found[self._tensors[key]] for key in keys}

    def _showing(self, tensors: frozenset[str]) -> onnxruntime.InferenceSession:
        if not tensors:
            return self._plain
        session = self._watching.pop(tensors, None)
        if len(self._watching) == _CACHED_SESSIONS:
            del self._watching[next(iter(self._watching))]
        if session is None:
            with _explained(f"{self.path} cannot be loaded with more outputs"):
                model = self._read()
                model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in sorted(tensors))
                session = self._open(model.SerializeToString())
        self._watching[tensors] = session
        return session
