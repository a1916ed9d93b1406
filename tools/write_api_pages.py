"""Writes the API reference's pages into docs/api/, one for each public module, for Sphinx to fill from docstrings."""

from __future__ import annotations

import inspect
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from mxnet._frontend.namespaces import is_generated  # noqa: E402
from tests.package.public_callables import public_callables  # noqa: E402

FOLDER = ROOT / "docs" / "api"
INDEX = """\
API reference
=============

Examples assume ``import mxnet as mx``, ``import numpy as np`` and ``import regluon``. Operators are listed under
``mxnet.ndarray``. ``mxnet.symbol`` has the same ones, which take Symbols, and both classes have many as methods.

.. toctree::
   :glob:
   :maxdepth: 1

   *
"""


def pages() -> dict[str, str]:
    """The text of each module's page."""
    listed = {
        path: value
        for path, value in public_callables().items()
        if not (is_generated(value) and (".symbol" in path or ".NDArray." in path))
    }
    texts: dict[str, str] = {}
    for path, value in sorted(listed.items(), key=lambda item: item[0].lower()):
        module, _, name = path.rpartition(".")
        if module in listed:  # a member, which its class's entry shows
            continue
        entry = f".. autofunction:: {name}\n"
        if inspect.isclass(value):
            members = ", ".join(each.rpartition(".")[2] for each in listed if each.rpartition(".")[0] == path)
            entry = f".. autoclass:: {name}\n   :show-inheritance:\n" + f"   :members: {members}\n" * bool(members)
        texts[module] = texts.get(module, f"{module}\n{'=' * len(module)}\n\n.. automodule:: {module}\n") + f"\n{entry}"
    return texts


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    for name, text in {"index": INDEX, **pages()}.items():
        (FOLDER / f"{name}.rst").write_text(text, encoding="utf-8")
