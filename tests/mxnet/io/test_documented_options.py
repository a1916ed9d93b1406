"""The file iterators' options are keywords, so their signatures cannot show which ones a docstring lacks."""

import inspect
import re

import pytest

import mxnet as mx
from mxnet.io.options import Options


class OptionsTaken(Exception):
    pass


@pytest.mark.parametrize("name", ["CSVIter", "LibSVMIter", "MNISTIter", "ImageRecordIter", "ImageDetRecordIter"])
def test_the_docstring_explains_exactly_the_options_that_are_taken(name, monkeypatch):
    def stop_before_reading(options):
        raise OptionsTaken(options._known)

    monkeypatch.setattr(Options, "finish", stop_before_reading)
    iterator, shape = getattr(mx.io, name), (3, 8, 8) if name.startswith("Image") else (8,)
    with pytest.raises(OptionsTaken) as taken:
        iterator(batch_size=1, data_shape=shape, data_csv="unread", data_libsvm="unread", path_imgrec="unread")
    entries = re.findall(r"^(\w+(?:, \w+)*)\n    \S", inspect.getdoc(iterator), re.MULTILINE)
    assert {option for entry in entries for option in entry.split(", ")} == taken.value.args[0]
