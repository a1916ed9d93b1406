"""MXNet 1.9.1's Python API, as provided by Regluon."""

from __future__ import annotations

import importlib
import multiprocessing.pool  # programs use these two after a bare `import multiprocessing`, since MXNet loads them
import multiprocessing.queues
import pkgutil
from typing import TYPE_CHECKING, Any

from mxnet import _clash, _gluoncv, _unbuilt, autograd, base, context, ndarray
from mxnet import ndarray as nd
from mxnet._core.distributed.rendezvous import end_unless_worker as _end_unless_worker
from mxnet._frontend import old_paths as _old_paths
from mxnet.attribute import AttrScope
from mxnet.base import MXNetError
from mxnet.context import Context, cpu, cpu_pinned, current_context, gpu
from mxnet.util import is_np_array, is_np_shape, np_array, np_shape, set_np_shape, use_np, use_np_array, use_np_shape

if TYPE_CHECKING:  # for editors; at run time these load on first use
    from mxnet import (
        callback,
        contrib,
        engine,
        gluon,
        image,
        initializer,
        io,
        kvstore,
        lr_scheduler,
        metric,
        model,
        module,
        monitor,
        optimizer,
        profiler,
        random,
        recordio,
        rnn,
        runtime,
        symbol,
        test_utils,
        visualization,
    )
    from mxnet import initializer as init
    from mxnet import module as mod
    from mxnet import symbol as sym
    from mxnet import visualization as viz

__version__ = "1.9.1"

_end_unless_worker()
_old_paths.install()

# Parts of MXNet's build, with nothing for programs to call. They are importable, but stay out of `import *`.
for _name in "api", "cython", "ndarray_doc", "space", "torch", "tvmop":
    _unbuilt.declare_empty_module(f"{__name__}.{_name}")

_SHORT_NAMES = {
    "img": "image",
    "init": "initializer",
    "kv": "kvstore",
    "mod": "module",
    "mon": "monitor",
    "np": "numpy",
    "np_symbol": "symbol.numpy",
    "npx": "numpy_extension",
    "rnd": "random",
    "sym": "symbol",
    "viz": "visualization",
}


def _submodules() -> list[str]:
    present = {module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")}
    return [*present, *(short for short, name in _SHORT_NAMES.items() if name.partition(".")[0] in present)]


def _starred() -> list[str]:
    """The names for ``import *``. ``mx.np`` would hide the caller's own ``np``."""
    hidden = {"np", "numpy", "annotations", "importlib", "multiprocessing", "pkgutil", "Any", "TYPE_CHECKING"}
    return [name for name in __dir__() if not name.startswith("_") and name not in hidden]


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return _starred()
    # Submodules load on first use, which keeps `import mxnet` quick.
    if name not in _submodules():
        raise AttributeError(f"module 'mxnet' has no attribute {name!r}")
    module = globals()[name] = importlib.import_module(f"mxnet.{_SHORT_NAMES.get(name, name)}")
    return module


def __dir__() -> list[str]:
    return sorted({*globals(), *_submodules()})
