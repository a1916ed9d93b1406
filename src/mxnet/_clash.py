"""Refuses to load when Regluon was installed over Apache MXNet, whose remaining modules would mix with ours."""

from __future__ import annotations

import os

_FOLDER = os.path.dirname(__file__)

if any(os.path.exists(os.path.join(_FOLDER, f"libmxnet.{suffix}")) for suffix in ("so", "dylib", "dll")):
    raise ImportError(
        f"Both Apache MXNet and Regluon are installed in {_FOLDER}. Uninstall both, then install Regluon again. "
        "`regluon doctor` prints the commands."
    )
