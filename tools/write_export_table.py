"""Writes the operators that each exporter takes into docs/export.md: python tools/write_export_table.py"""

from __future__ import annotations

from pathlib import Path

from mxnet._core.export.saving import exporter
from mxnet._core.formats.atomic import atomic_write
from mxnet._core.registry.operators import OPERATORS

PAGE = Path(__file__).resolve().parents[1] / "docs" / "export.md"
START, END = "<!-- Written by tools/write_export_table.py -->\n", "<!-- End of the written part -->\n"


def table() -> str:
    public = {each.name for each in OPERATORS.values() if not each.internal}
    onnx, pytorch = (public.intersection(exporter(to).supported_operators()) for to in ("onnx", "pytorch"))
    groups = {"Both": onnx & pytorch, "PyTorch only": pytorch - onnx, "ONNX only": onnx - pytorch}
    rows = ["| Exported to | Operators, as graphs name them |", "|---|---|"]
    for title, names in {**groups, "Neither": public - onnx - pytorch}.items():
        listed = " ".join(f"`{name}`" for name in sorted(names, key=lambda name: (name.lstrip("_").lower(), name)))
        rows += [f"| {title} | <details><summary>{len(names)}</summary>{listed}</details> |"] if names else []
    return "\n".join(rows) + "\n"


def page() -> str:
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(START)
    return before + START + table() + END + rest.partition(END)[2]


if __name__ == "__main__":
    text = page()
    with atomic_write(PAGE, "w") as file:
        file.write(text)
