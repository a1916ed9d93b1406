"""A large label arrives as it is, or with a warning. float32 has 24 bits, so 2**24 + 1 is the first that it rounds."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.formats import image_list
from tests.oracle.pictures import picture


def unpacked(record):
    return np.ravel(mx.recordio.unpack(record)[0].label)[-1]


def packed(label):
    return unpacked(mx.recordio.pack((0, label, 0, 0), b""))


def first_label(iterator):
    return iterator.next().label[0].asnumpy().ravel()[-1]


def file_of(text):
    Path("labels").write_text(text)
    return "labels"


def from_csv(label, **options):
    path = file_of(f"{label}\n")
    return first_label(mx.io.CSVIter(data_csv=path, data_shape=1, label_csv=path, batch_size=1, **options))


def from_libsvm(label):
    return first_label(mx.io.LibSVMIter(data_libsvm=file_of(f"{label} 0:1\n"), data_shape=1, batch_size=1))


def from_libsvm_labels(label):
    path = file_of(f"0 1:{label}\n")
    return first_label(mx.io.LibSVMIter(data_libsvm=path, data_shape=2, label_libsvm=path, label_shape=2, batch_size=1))


def from_python_list(label):
    Path("a.jpg").write_bytes(mx.recordio.unpack(mx.recordio.pack_img((0, 0, 0, 0), picture()))[1])
    return first_label(mx.image.ImageIter(1, (3, 4, 4), imglist=[[label, "a.jpg"]], path_root="."))


ROUTES = {
    "int": packed,
    "float": lambda label: packed(float(label)),
    "list": lambda label: packed([0.1, label]),
    "int64": lambda label: packed(np.array([[1, label]])),
    "NDArray": lambda label: packed(mx.nd.array([label], dtype="int32")),
    "pack_img": lambda label: unpacked(mx.recordio.pack_img((0, label, 0, 0), picture())),
    "lst": lambda label: np.float32(image_list.read(file_of(f"0\t0.1\t{label}\ta.jpg\n"))[0].labels[-1]),
    "imglist": from_python_list,
    "CSV": from_csv,
    "LibSVM": from_libsvm,
    "LibSVM's file of labels": from_libsvm_labels,
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("label", "stored"), [(2**24 + 2, 2**24 + 2), (2**24 + 1, 2**24), (-(2**24) - 1, -(2**24))])
@pytest.mark.parametrize("route", ROUTES)
def test_rounding_is_reported(route, label, stored):
    with warnings.catch_warnings(record=True, action="always") as said:
        assert ROUTES[route](label) == stored
    assert sum("16,777,216" in str(each.message) for each in said) == (label != stored)


def test_the_limit_is_that_of_the_dtype():
    with pytest.warns(UserWarning, match="2049 in 'labels' becomes 2048: float16"):
        from_csv(2049, dtype="float16")
    with warnings.catch_warnings(action="error"):
        assert from_csv(2**24 + 1, dtype="float64") == from_csv(2**24 + 1, dtype="int32") == 2**24 + 1
