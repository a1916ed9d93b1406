"""Gives NumPy its removed names back, under ``regluon run``.

``regluon run`` puts this folder on ``PYTHONPATH``, so Python runs this file at the start of the script and of every
Python process that the script starts. Those may be other installations, so it uses the standard library only.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

_RENAMED = {
    "inf": "Inf Infinity infty PINF",
    "nan": "NaN NAN",
    "float64": "float_",
    "complex128": "complex_ cfloat",
    "str_": "unicode_",
    "bytes_": "string_",
    "prod": "product",
    "cumprod": "cumproduct",
    "all": "alltrue",
    "any": "sometrue",
    "round": "round_",
    "vstack": "row_stack",
    "trapezoid": "trapz",
    "asmatrix": "mat",
}


def _restore_names(numpy: ModuleType) -> None:
    names = vars(numpy)
    removed: dict[str, Any] = {kind.__name__: kind for kind in (bool, int, float, complex, object, str)}
    removed.update(long=int, unicode=str, NINF=float("-inf"), PZERO=0.0, NZERO=-0.0, asscalar=lambda a: a.item())
    removed["in1d"] = lambda ar1, ar2, *args, **kwargs: numpy.isin(ar1, ar2, *args, **kwargs).ravel()
    removed.update({old: names[new] for new, olds in _RENAMED.items() if new in names for old in olds.split()})
    for name, value in removed.items():
        names.setdefault(name, value)


class _NumPyFinder:
    """Waits for the script's own import, since scripts set thread counts in the environment before it."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "numpy":
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec: Any = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
        if spec is not None and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            spec.loader = _NumPyLoader(name, spec.origin)
        return spec


class _NumPyLoader(importlib.machinery.SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _restore_names(module)


def _step_aside() -> None:
    """Leave ``sys.path`` as plain Python has it, and run the ``sitecustomize`` that this file hides."""
    folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec is not None and spec.loader is not None:
        sys.modules["sitecustomize"] = hidden = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(hidden)


if "numpy" in sys.modules:
    _restore_names(sys.modules["numpy"])
else:
    sys.meta_path.insert(0, _NumPyFinder())
_step_aside()
