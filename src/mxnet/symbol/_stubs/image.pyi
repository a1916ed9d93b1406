# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

__all__ = []
