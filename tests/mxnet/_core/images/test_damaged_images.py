"""What MXNet's recorded results cannot show: it reads a JPEG that is cut short in silence, and loses rows of it."""

import warnings

import cv2
import numpy as np
import pytest

import mxnet as mx
from tests.oracle.odd_images import JFIF, exif, jpeg_with, readers, segment, stored, tiff_with

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def unpacked(content):
    return mx.recordio.unpack_img(mx.recordio.pack((0, 0, 7, 0), content))[1]


@pytest.mark.parametrize("missing", [1, 2])
@pytest.mark.parametrize("name", ["plain.jpg", "restarts.jpg", "grey.jpg", "cmyk.jpg"])
def test_a_jpeg_without_its_end_mark_reads_as_a_whole_one(name, missing, capfd):
    whole = {reader: read().asnumpy() for reader, read in readers(stored(name)).items()}
    for reader, read in readers(stored(name)[:-missing]).items():
        np.testing.assert_array_equal(read().asnumpy(), whole[reader], reader)
    np.testing.assert_array_equal(unpacked(stored(name)[:-missing]), unpacked(stored(name)))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["plain.jpg", "restarts.jpg", "grey.jpg"])
def test_no_cut_changes_pixels_in_silence(name):
    content, warned = stored(name), 0
    whole = unpacked(content)
    for length in range(len(content)):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                pixels = unpacked(content[:length])
            except mx.MXNetError as error:
                assert "record 7" in str(error)
                assert length < content.index(b"\xff\xda") + 14  # the header of the scan
                continue
        assert caught or np.array_equal(pixels, whole), length
        warned += len(caught)
    assert warned > 100


@pytest.mark.parametrize(
    ("reader", "source"),
    [
        ("imread 1", "a.jpg"),
        ("imdecode 0", "the image"),
        ("ImageFolderDataset", "a.jpg"),
        ("ImageRecordDataset", "record 0 of 'class.rec'"),
        ("ImageIter", "class.rec"),
        ("ImageDetIter", "boxes.rec"),
        ("ImageRecordIter", "byte 0 of 'class.rec'"),
        ("ImageDetRecordIter", "byte 0 of 'boxes.rec'"),
    ],
)
def test_lost_pixels_are_reported_with_their_source(reader, source):
    with pytest.warns(UserWarning, match=f"Pixels are missing from .*{source}.*cut short"):
        readers(stored("plain.jpg")[:-100])[reader]()


@pytest.mark.parametrize(
    "content",
    [jpeg_with(JFIF + segment(0xE1, stored("grey.jpg")))[:-100], stored("plain.jpg")[:-100] + bytes(5000)],
    ids=["thumbnail", "zeros"],
)
def test_a_cut_is_found_despite(content):
    with pytest.warns(UserWarning, match="cut short"):
        mx.image.imdecode(content)


def test_a_photo_that_is_cut_short_is_still_turned():
    upright = np.rot90(mx.image.imdecode(stored("plain.jpg")).asnumpy(), -1)
    with pytest.warns(UserWarning, match="cut short"):
        pixels = mx.image.imdecode(jpeg_with(exif(6))[:-100]).asnumpy()
    np.testing.assert_array_equal(pixels[:, -8:], upright[:, -8:])


def test_a_progressive_jpeg_that_is_cut_short_is_refused_with_the_cause():
    with pytest.raises(mx.MXNetError, match=r"a\.jpg.*progressive JPEG that is cut short"):
        readers(stored("progressive.jpg")[:-50])["imread 1"]()


@pytest.mark.parametrize("flag", [cv2.IMREAD_UNCHANGED, cv2.IMREAD_ANYDEPTH, cv2.IMREAD_ANYCOLOR])
def test_flags_that_mxnet_refuses_give_colour(flag):
    content = stored("16-bit-grey.png")
    np.testing.assert_array_equal(mx.image.imdecode(content, flag).asnumpy(), mx.image.imdecode(content).asnumpy())


def test_a_tiff_on_its_side_comes_upright():
    upright = np.rot90(mx.image.imdecode(tiff_with(1)).asnumpy(), -1)
    np.testing.assert_array_equal(mx.image.imdecode(tiff_with(6)).asnumpy(), upright)
