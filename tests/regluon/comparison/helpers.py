"""What the tests of the comparison share."""

import os
from pathlib import Path

import numpy as np
import pytest

from regluon.comparison.engine import run_comparison
from regluon.comparison.inputs import draw_inputs

PLANTED = str(Path(__file__).with_name("planted.py"))
REAL = f"python={os.environ.get('REGLUON_ORACLE_PYTHON')}"
needs_wheel = pytest.mark.skipif(REAL == "python=None", reason="REGLUON_ORACLE_PYTHON names no real MXNet")
TANGLED = [*draw_inputs(["4,5,6"]), np.arange(20, dtype="int32").reshape(4, 5) % 7]
WORDS = [np.arange(2049, 2079, 2, dtype="float32").reshape(3, 5), np.array([5, 2, 4], "float32")]


def compare(name, a, b, shape="4,3,8,8", **options):
    return run_comparison(f"{PLANTED}:{name}", draw_inputs([shape]), a, b, **options)


def where(result):
    first = result.first
    return first and (first.layer, first.tensor, first.phase, first.step)


def causes(result):
    return [cause.name for cause in result.causes]
