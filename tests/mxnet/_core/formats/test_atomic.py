"""A failed save leaves the earlier file whole."""

import errno
import os
import stat
import subprocess
import sys

import pytest

from mxnet._core.formats import atomic
from mxnet._core.formats.atomic import atomic_write


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "net.params"
    path.write_bytes(b"earlier")
    return path


def test_content_appears_only_at_the_end(earlier):
    with atomic_write(earlier, "w") as file:
        file.write("né")
        file.flush()
        assert earlier.read_bytes() == b"earlier"
    assert earlier.read_bytes() == "né".encode()
    assert list(earlier.parent.iterdir()) == [earlier]


def test_an_interrupt_leaves_the_earlier_file_and_no_draft(earlier):
    with pytest.raises(KeyboardInterrupt), atomic_write(earlier) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert earlier.read_bytes() == b"earlier"
    assert list(earlier.parent.iterdir()) == [earlier]


def test_a_full_disk_names_the_file(earlier, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*net\.params'"), atomic_write(earlier) as file:
        file.write(b"new")
    assert earlier.read_bytes() == b"earlier"
    assert list(earlier.parent.iterdir()) == [earlier]


def test_a_killed_process_leaves_the_earlier_file(earlier):
    program = (
        "import os, runpy, sys\n"
        "with runpy.run_path(sys.argv[1])['atomic_write'](sys.argv[2]) as file:\n"
        "    file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program, atomic.__file__, earlier]).returncode == 9
    assert earlier.read_bytes() == b"earlier"


def test_permissions_and_links_are_kept(earlier):
    earlier.chmod(0o640)
    link = earlier.with_name("latest")
    link.symlink_to(earlier.name)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert earlier.read_bytes() == b"new"
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o640


def test_a_new_file_gets_the_usual_permissions_and_may_have_a_long_name(earlier):
    path = earlier.with_name("n" * 255)
    with atomic_write(path) as file:
        file.write(b"new")
    assert path.stat().st_mode == earlier.stat().st_mode


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_write(pipe) as file:
            file.write(b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


@pytest.mark.parametrize("name", ["missing/net.params", "missing/", "."])
def test_a_bad_path_is_named(tmp_path, name):
    path = f"{tmp_path}/{name}"
    with pytest.raises(OSError) as caught, atomic_write(path):
        pass
    assert caught.value.filename == path


def test_appending_is_refused(earlier):
    with pytest.raises(ValueError, match="'ab'"), atomic_write(earlier, "ab"):
        pass
