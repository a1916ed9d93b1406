"""Downloads and the model store, against a server on the loopback interface."""

import bz2
import hashlib
import io
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import utils
from mxnet.gluon.model_zoo import model_store, vision

CUT_SHORT = object()


class Handler(BaseHTTPRequestHandler):
    """Gives the server's ``answers`` in turn and repeats the last: a body, a status or CUT_SHORT."""

    def do_GET(self):
        answers, requests = self.server.answers, self.server.requests
        answer = answers[min(len(requests), len(answers) - 1)]
        requests.append(self.path)
        if isinstance(answer, int):
            self.send_error(answer)
            return
        self.send_response(200)
        self.send_header("Content-Length", "100" if answer is CUT_SHORT else str(len(answer)))
        self.end_headers()
        self.wfile.write(b"half" if answer is CUT_SHORT else answer)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.requests, server.url = [b"new"], [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("MXNET_GLUON_REPO", server.url)
        monkeypatch.setenv("MXNET_HOME", str(tmp_path))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr("mxnet.gluon.utils.files._RETRY_PAUSE_SECONDS", 0)
        monkeypatch.chdir(tmp_path)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def sha1(content):
    return hashlib.sha1(content).hexdigest()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(("path", "saved"), [(None, "a b.txt"), (".", "./a b.txt"), ("new/name", "new/name")])
def test_download_chooses_the_file_and_reports_on_stderr(server, tmp_path, capsys, path, saved):
    assert utils.download(f"{server.url}/a b.txt", path) == saved
    assert (tmp_path / saved).read_bytes() == b"new"
    assert server.requests == ["/a%20b.txt"]
    printed = capsys.readouterr()
    assert printed.out == "" and saved in printed.err


@pytest.mark.parametrize(
    ("options", "content"),
    [
        ({}, b"old"),
        ({"sha1_hash": sha1(b"old")}, b"old"),
        ({"sha1_hash": sha1(b"new")}, b"new"),
        ({"overwrite": True}, b"new"),
    ],
)
def test_an_existing_file_is_replaced_only_for_a_reason(server, tmp_path, options, content):
    (tmp_path / "file").write_bytes(b"old")
    utils.download(f"{server.url}/file", **options)
    assert (tmp_path / "file").read_bytes() == content


def test_download_tries_again(server, tmp_path):
    server.answers = [503, CUT_SHORT, b"wrong", b"new"]
    utils.download(f"{server.url}/file", sha1_hash=sha1(b"new"))
    assert (tmp_path / "file").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("answer", "error", "message", "attempts"),
    [
        (404, RuntimeError, "answered 404", 1),
        (500, RuntimeError, "answered 500", 3),
        (CUT_SHORT, ConnectionError, "96 bytes before its end", 3),
        (b"wrong", UserWarning, f"expected {sha1(b'new')}", 3),
    ],
)
def test_a_failed_download_leaves_the_old_file_alone(server, tmp_path, answer, error, message, attempts):
    server.answers = [answer]
    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(error, match=message):
        utils.download(f"{server.url}/file", sha1_hash=sha1(b"new"), retries=3)
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"file": b"old"}
    assert len(server.requests) == attempts


def test_bad_arguments_of_download(server):
    with pytest.raises(AssertionError, match="does not end in a file name"):
        utils.download(f"{server.url}/")
    with pytest.raises(AssertionError, match="retries must be 0 or more"):
        utils.download(f"{server.url}/file", retries=-1)
    with pytest.raises(ValueError, match="must start with http"):
        utils.download("folder/file")
    with pytest.warns(UserWarning, match="verify_ssl=False"):
        utils.download(f"{server.url}/file", verify_ssl=False)


def test_replace_file(tmp_path):
    (tmp_path / "draft").write_text("new")
    (tmp_path / "final").write_text("old")
    utils.replace_file("draft", "final")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"final": "new"}


@pytest.fixture
def publish(server, monkeypatch):
    def publish(name, content):
        monkeypatch.setitem(model_store._model_sha1, name, sha1(content))
        stem = f"{name}-{sha1(content)[:8]}"
        server.answers = [zipped({f"{stem}.params": content, "notes.txt": b"not wanted"})]
        return stem

    return publish


def test_the_store_fetches_once_and_repairs_a_damaged_file(server, publish, tmp_path):
    stem = publish("tiny", b"weights")
    file = tmp_path / "models" / f"{stem}.params"
    assert model_store.get_model_file("tiny") == model_store.get_model_file("tiny") == str(file)
    assert server.requests == [f"/gluon/models/{stem}.zip"]
    file.write_bytes(b"damaged")
    with pytest.warns(UserWarning, match="downloaded again"):
        model_store.get_model_file("tiny")
    assert file.read_bytes() == b"weights"
    assert os.listdir(file.parent) == [file.name]


@pytest.mark.parametrize("fault", ["no archive", "another member", "other content"])
def test_the_store_keeps_nothing_of_a_bad_archive(server, publish, tmp_path, fault):
    stem = publish("tiny", b"weights")
    archives = {
        "another member": zipped({"other.params": b"weights"}),
        "other content": zipped({f"{stem}.params": b"?"}),
    }
    server.answers = [archives.get(fault, b"<html>")]
    with pytest.raises(ValueError, match="does not hold the weights of tiny"):
        model_store.get_model_file("tiny", root="store")
    assert os.listdir(tmp_path / "store") == []


def test_purge_deletes_weights_only(tmp_path):
    for name in ("a.params", "b.vocab"):
        (tmp_path / name).touch()
    model_store.purge(tmp_path)
    assert os.listdir(tmp_path) == ["b.vocab"]


def test_a_pretrained_model_has_the_published_weights(publish, tmp_path):
    original, image = vision.mobilenet0_25(), mx.nd.array(np.random.normal(size=(1, 3, 32, 32)))
    original.initialize(mx.init.Xavier(magnitude=6))
    expected = original(image).asnumpy()
    original.save_parameters("original.params")
    publish("mobilenet0.25", (tmp_path / "original.params").read_bytes())
    loaded = vision.get_model("mobilenet0.25", pretrained=True, ctx=mx.cpu(1))
    assert expected.any()
    np.testing.assert_array_equal(loaded(image.as_in_context(mx.cpu(1))).asnumpy(), expected)


def test_the_test_helpers_fetch_and_unpack_once(server, tmp_path):
    server.answers = [zipped({"inner/a.txt": "zip"}), bz2.compress(b"bz2"), b"graph", b"weights"]
    for _ in range(2):
        mx.test_utils.get_zip_data("data", f"{server.url}/a.zip", "a.zip")
        mx.test_utils.get_bz2_data("data", "b.txt", f"{server.url}/b.bz2", "b.bz2")
        addresses = {"net": {"symbol": f"{server.url}/s", "params": f"{server.url}/p"}}
        assert mx.test_utils.download_model("net", "data", addresses) == ("data/net", 0)
    contents = [(tmp_path / "data" / name).read_text() for name in ("inner/a.txt", "b.txt", "net-0000.params")]
    assert (contents, len(server.requests)) == (["zip", "bz2", "weights"], 4)


def test_an_archive_for_a_test_cannot_write_outside_its_folder(server, tmp_path):
    server.answers = [zipped({"../outside": "x"})]
    with pytest.raises(ValueError, match="outside"):
        mx.test_utils.get_zip_data("data", f"{server.url}/a.zip", "a.zip")
    assert not (tmp_path / "outside").exists()
