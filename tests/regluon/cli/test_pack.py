"""``regluon pack``."""

import io
import os

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

import mxnet as mx
from regluon.cli import pack as command
from tests.oracle.pictures import picture

NAMES = ["cats/a.jpg", "cats/b é.PNG", "dogs/c.jpeg", "dogs/big/d.bmp", "dogs/big/e.png"]
LABELS = [0, 0, 1, 2, 2]


def pack(*arguments):
    app = typer.Typer()
    command.register(app)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return result.exit_code, result.output


def records(prefix):
    with mx.recordio.MXIndexedRecordIO(f"{prefix}.idx", f"{prefix}.rec", "r") as reader:
        return {key: mx.recordio.unpack(reader.read_idx(key)) for key in reader.keys}


def opened(content):
    return Image.open(io.BytesIO(content))


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, name in enumerate(NAMES):
        (path := tmp_path / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture(number)).save(path)
    (tmp_path / "photos/cats/._a.jpg").write_text("macOS leaves these")
    (tmp_path / "photos/notes.txt").write_text("no image")
    return tmp_path / "photos"


def test_a_folder_is_labelled_by_its_folders_and_loses_nothing(photos):
    status, text = pack("photos")
    assert (status, "label 2: dogs/big (2)" in text, "1 other files" in text) == (0, True, True)
    packed = records("photos")
    assert list(packed) != sorted(packed)
    assert [(packed[key][0].id, packed[key][0].label) for key in range(5)] == list(enumerate(LABELS))
    assert [packed[key][1] for key in (0, 1, 2)] == [(photos / name).read_bytes() for name in NAMES[:3]]
    assert opened(packed[3][1]).format == "PNG"
    np.testing.assert_array_equal(opened(packed[3][1]), picture(3))


def test_the_list_that_it_writes_packs_to_the_same_bytes(tmp_path):
    assert pack("photos", "new/all.rec", "--write-list", "--threads", 3)[0] == 0
    assert pack("new/all.lst", "again/", "--root", "photos", "--threads", 1)[0] == 0
    for name in "all.rec", "all.idx":
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "new" / name).read_bytes()


def test_a_list_keeps_its_order_keys_and_labels(photos):
    (photos / "a.lst").write_bytes("\ufeff9\t1\t2.5\tcats\\b é.PNG\r\n\r\n4\t7\tcats/a.jpg\r\n".encode())
    assert pack(photos / "a.lst")[0] == 0
    assert [(key, np.ravel(head.label).tolist()) for key, (head, _) in records(photos / "a").items()] == [
        (9, [1, 2.5]),
        (4, [7]),
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--resize 5", [("JPEG", "RGB", (7, 5)), ("PNG", "RGB", (7, 5))]),
        ("--center-crop --encoding png", [("PNG", "RGB", (10, 10))] * 2),
        ("--color 0 --quality 80", [("JPEG", "L", (14, 10))] * 2),
    ],
)
def test_conversions(options, expected):
    pack("photos", *options.split())
    images = [opened(records("photos")[key][1]) for key in (0, 1)]
    assert [(each.format, each.mode, each.size) for each in images] == expected
    if "crop" in options:
        np.testing.assert_array_equal(images[1], picture(1)[:, 2:12])


def test_a_turned_photo_is_stored_upright(photos):
    for name, orientation in ("cats/a.jpg", 6), ("dogs/c.jpeg", 1):
        (exif := Image.Exif())[0x0112] = orientation
        Image.fromarray(picture()).save(photos / name, exif=exif)
    pack("photos")
    assert opened(records("photos")[0][1]).size == (10, 14)
    assert records("photos")[2][1] == (photos / NAMES[2]).read_bytes()


def test_a_jpeg_gets_its_end_mark_back_but_lost_pixels_stop_the_command(photos):
    whole = (path := photos / NAMES[0]).read_bytes()
    path.write_bytes(whole[:-2])
    assert pack("photos")[0] == 0
    path.write_bytes(whole[:-30])
    status, text = pack("photos")
    assert (status, "a.jpg" in text, "has lost pixels" in " ".join(text.split())) == (2, True, True)
    assert records("photos")[0][1] == whole


def test_splits_share_out_every_image():
    assert pack("photos", "--train-ratio", 0.6, "--test-ratio", 0.2)[0] == 0
    parts = [list(records(f"photos_{name}")) for name in ("train", "val", "test")]
    assert (list(map(len, parts)), sorted(key for part in parts for key in part)) == ([3, 1, 1], list(range(5)))


@pytest.mark.parametrize("damage", [lambda content: content[: len(content) * 9 // 10], lambda _: b"<html>404"])
def test_a_bad_image_is_named_and_leaves_the_earlier_files(photos, tmp_path, damage):
    pack("photos")
    earlier = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    (photos / NAMES[2]).write_bytes(damage((photos / NAMES[2]).read_bytes()))
    status, text = pack("photos")
    assert (status, "c.jpeg" in text, "--skip-bad" in text) == (2, True, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == earlier
    status, text = pack("photos", "--skip-bad")
    assert (status, "1 unreadable" in text, sorted(records("photos"))) == (0, True, [0, 1, 3, 4])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent", "'absent': No such file"),
        ("empty", "holds no image"),
        ("loop", "link to a folder that contains it"),
        ("photos/notes.txt", "line 1: expected an index"),
        ("a.lst", "--root says"),
        ("a.lst --skip-bad", "None of the 1 images"),
        ("a.lst --root photos --write-list", "would replace 'a.lst'"),
        ("photos --train-ratio 0.9 --test-ratio 0.2", "add up to 1.1"),
        ("photos --train-ratio 0.99", "leaves none for _val"),
        ("photos a.lst/out", "a.lst"),
    ],
)
def test_mistakes_are_named_and_write_nothing(tmp_path, arguments, cause):
    (tmp_path / "a.lst").write_text("0\t0\tcats/a.jpg\n")
    (tmp_path / "empty").mkdir()
    (tmp_path / "loop").mkdir()
    (tmp_path / "loop/self").symlink_to(tmp_path / "loop")
    earlier = sorted(os.listdir())
    status, text = pack(*arguments.split())
    assert (status, cause in text, sorted(os.listdir())) == (2, True, earlier), text
