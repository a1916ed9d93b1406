"""Downloads, the model store and published data sets, against a server on the loopback interface."""

import bz2
import gzip
import hashlib
import io
import os
import tarfile
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import data, utils
from mxnet.gluon.contrib.data import text
from mxnet.gluon.model_zoo import model_store, vision
from tests.oracle.published import expecting, idx_content, random_bytes

CUT_SHORT, GZIPPED = object(), gzip.compress(b"text")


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
        if answer is GZIPPED:
            self.send_header("Content-Encoding", "gzip")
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
        (CUT_SHORT, ConnectionError, "broke off", 3),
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


def test_a_server_that_is_gone_is_named(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(ConnectionError, match=f"Could not reach {server.url}/file"):
        utils.download(f"{server.url}/file", retries=2)


def test_a_terminal_shows_the_progress(server, monkeypatch, capsys):
    server.answers = [bytes(200_000)]
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    utils.download(f"{server.url}/file")
    assert "200.0/200.0 kB" in capsys.readouterr().err


def test_a_reply_that_was_compressed_for_the_way_is_saved_unpacked(server, tmp_path):
    server.answers = [GZIPPED]
    utils.download(f"{server.url}/file")
    assert (tmp_path / "file").read_bytes() == b"text"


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


def test_several_callers_may_fetch_one_model_at_once(publish, tmp_path):
    stem = publish("tiny", b"weights" * 100_000)
    with ThreadPoolExecutor(4) as pool:
        [path] = set(pool.map(model_store.get_model_file, ["tiny"] * 4))
    assert utils.check_sha1(path, sha1(b"weights" * 100_000))
    assert os.listdir(tmp_path / "models") == [f"{stem}.params"]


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


def test_digits_are_fetched_once_into_the_home_folder(server, tmp_path):
    images, labels = random_bytes(3, 28, 28), random_bytes(3)
    server.answers = contents = [idx_content(images), idx_content(labels)]
    small = expecting(data.vision.MNIST, _test_data=("x", sha1(contents[0])), _test_label=("y", sha1(contents[1])))
    for _ in range(2):
        image, label = small(train=False)[2]
        assert (image.asnumpy()[..., 0] == images[2]).all() and label == labels[2]
    assert server.requests == ["/gluon/dataset/mnist/x", "/gluon/dataset/mnist/y"]
    assert sorted(os.listdir(tmp_path / "datasets" / "mnist")) == ["x", "y"]


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def test_photos_are_unpacked_and_a_damaged_file_is_repaired(server, tmp_path):
    rows = random_bytes(2, 3073)
    members = {"folder/a": rows.tobytes(), "folder/b": rows[:1].tobytes(), "folder/readme": b"not wanted"}
    server.answers = [tarred(members)]
    files = {name: [(name, sha1(members[f"folder/{name}"]))] for name in "ab"}
    archive = "all.tar.gz", sha1(server.answers[0])
    small = expecting(data.vision.CIFAR10, _archive_file=archive, _train_data=files["a"], _test_data=files["b"])
    assert len(small("photos", train=False)) == 1
    (tmp_path / "photos" / "a").write_bytes(b"damaged")
    np.testing.assert_array_equal(small("photos")[1][0].asnumpy(), rows[1, 1:].reshape(3, 32, 32).transpose(1, 2, 0))
    assert sorted(os.listdir("photos")) == ["a", "all.tar.gz", "b"]
    assert server.requests == ["/gluon/dataset/cifar10/all.tar.gz"]


def test_words_come_from_a_zip_archive(server):
    server.answers = [zipped({"folder/train": b" a b a \n b a \n"})]
    archive, files = ("all.zip", sha1(server.answers[0])), {"train": ("train", sha1(b" a b a \n b a \n"))}
    words = expecting(text.WikiText2, _archive_file=archive, _data_file=files)(seq_len=3)
    assert [words.vocabulary.to_tokens(part.asnumpy().tolist()) for part in words[0]] == [
        ["a", "b", "a"],
        ["b", "a", "<eos>"],
    ]
    with pytest.raises(mx.MXNetError, match=r"all\.zip' lacks other"):
        expecting(text.WikiText2, _archive_file=archive, _data_file={"train": ("other", "0")})()


def test_word_vectors_are_fetched_once(server):
    server.answers = [zipped({"glove.6B.50d.txt": "a 1 2\n"})]
    for _ in range(2):
        embedding = mx.contrib.text.embedding.create("GloVe", pretrained_file_name="glove.6B.50d.txt")
        assert embedding.get_vecs_by_tokens("a").asnumpy().tolist() == [1, 2]
    assert server.requests == ["/gluon/embeddings/glove/glove.6B.zip"]
