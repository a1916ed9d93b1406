"""Derived operators on the rows of the operator tables."""

import collections
import contextlib
import functools

import pytest

from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.derived import derivable_operators
from mxnet._core.export.onnx.rules import RULES
from tests.mxnet._core.export.onnx.derived_tables import TOPICS, check_dynamic, check_fixed, examples

pytestmark = pytest.mark.filterwarnings("ignore")  # the rows' own tests see to those
EXAMPLES = [example for topic in TOPICS for example in examples(topic)]
EVERYDAY = """
pick one_hot gather_nd where norm moments SequenceMask SequenceLast SequenceReverse batch_dot _linalg_gemm2
_contrib_box_encode _contrib_interleaved_matmul_encdec_qk _image_normalize BilinearSampler
_npi_tensordot _npi_std _npi_average
"""


@functools.cache
def by_operator():
    found = collections.defaultdict(list)
    for example in EXAMPLES:
        for name in example.operators() if all(each.size for each in example.inputs.values()) else ():
            found[name].append(example)
    return found


@pytest.mark.clients
def test_each_listed_operator_is_right_on_a_row():
    derived = set()
    for name in sorted(set(derivable_operators()) - RULES.keys()):  # the full sweep has the others too
        for example in by_operator()[name]:
            if name not in derived:
                with contextlib.suppress(Unsupported):
                    derived |= check_fixed(example)
        assert name in derived


@pytest.mark.parametrize("name", EVERYDAY.split())
def test_dynamic_axes(name):
    assert check_dynamic(by_operator()[name][0])


@pytest.mark.clients
def test_every_row_is_right_or_refused_and_the_list_is_complete():
    derived = set()
    for example in EXAMPLES:
        with contextlib.suppress(Unsupported):
            derived |= check_fixed(example)
    assert sorted(derived) == derivable_operators()


@pytest.mark.clients
def test_every_row_is_right_or_refused_with_dynamic_axes():
    compared = 0
    for example in EXAMPLES:
        with contextlib.suppress(Unsupported):
            compared += bool(check_dynamic(example))
    assert compared > len(EXAMPLES) / 2
