import runpy
from pathlib import Path

import pytest


@pytest.mark.clients
def test_the_published_operators_are_those_of_the_tables():
    tool = runpy.run_path(str(Path(__file__).parents[3] / "tools" / "write_export_table.py"))
    assert tool["page"]() == tool["PAGE"].read_text(encoding="utf-8"), "Run python tools/write_export_table.py."
