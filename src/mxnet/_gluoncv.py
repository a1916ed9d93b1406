"""Lets GluonCV be imported beside PyTorch 2.

GluonCV's ``__init__`` imports ``mxnet``, then its own MXNet half, and then raises if the installed PyTorch is too
new for its PyTorch half. Whichever package the user imports first, the second step comes after this module has run,
so that is where the check is replaced by one that reports PyTorch as absent.
"""

from __future__ import annotations

import sys


def _no_usable_pytorch(*versions: str) -> None:
    raise ImportError("GluonCV's PyTorch models need PyTorch 1, and Regluon runs on PyTorch 2.")


class _Watcher:
    """An import hook that finds nothing itself."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith("gluoncv."):
            names = getattr(sys.modules.get("gluoncv"), "__dict__", {})
            if "_require_pytorch_version" in names:
                names["_require_pytorch_version"] = _no_usable_pytorch


sys.meta_path.insert(0, _Watcher())
