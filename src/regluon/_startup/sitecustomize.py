"""Starts ``regluon.migration.restoring`` in every Python process under ``regluon run``.

``regluon run`` puts this folder on ``PYTHONPATH``, so Python runs this file at the start of the script and of its child
processes. Those may be installations without Regluon, so the files are loaded by their paths, under private names.
"""

import importlib.machinery
import importlib.util
import os
import sys

_FOLDER = os.path.dirname(__file__)
_PACKAGES = os.path.dirname(os.path.dirname(_FOLDER))
_OLDEST = (3, 9)


def _execute(spec: "importlib.machinery.ModuleSpec | None") -> None:
    if spec is not None and spec.loader is not None:
        sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


def _load(name: str, *path: str) -> None:
    _execute(importlib.util.spec_from_file_location(name, os.path.join(_PACKAGES, *path)))


if sys.version_info >= _OLDEST:
    _load("_regluon_scalars", "mxnet", "_core", "numpy_scalars.py")
    _load("_regluon_restoring", "regluon", "migration", "restoring", "__init__.py")
    importlib.import_module("_regluon_restoring.startup").install(sys.modules["_regluon_scalars"])

# Leave sys.path as plain Python has it, and run the sitecustomize that this file hides.
sys.path[:] = [entry for entry in sys.path if entry != _FOLDER]
_execute(importlib.machinery.PathFinder.find_spec("sitecustomize"))
