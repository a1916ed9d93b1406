"""A writer that is never closed replaces an earlier file if its work ended well, and else keeps it."""

import os
import subprocess
import sys
import threading
import warnings

import pytest

from mxnet.recordio import MXIndexedRecordIO, MXRecordIO

pytestmark = pytest.mark.skipif(sys.gettrace() is not None, reason="a debugger or coverage tool has the trace function")

PRELUDE = """
import asyncio, contextlib, gc, multiprocessing, os, signal, sys, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

fork = multiprocessing.get_context("fork")

def new():
    return mx.recordio.MXIndexedRecordIO("a.idx", "a.rec", "w")

def fill(writer, end=int):
    writer.write_idx(0, b"new")
    end()

def pack(end=int):
    writer = new()
    fill(writer, end)

def pack_global(end=int):
    global writer
    writer = new()
    fill(writer, end)

def fail():
    raise OSError("unreadable image")

def run(kind, target, *args):
    (worker := kind(target=target, args=args)).start()
    worker.join()

def fork_and(end):
    if not (child := os.fork()):
        end()
    os.waitpid(child, 0)
"""
FAILING = {
    "exception": "w = new(); fill(w); fail()",
    "exception in a function": "pack(fail)",
    "exit with a message": "w = new(); fill(w); sys.exit('bad')",
    "exit with a status in a function": "pack(lambda: sys.exit(3))",
    "raised SystemExit": "w = new(); fill(w); raise SystemExit(1)",
    "exit with the result of main": "sys.exit(pack_global() or 1)",
    "Ctrl-C": "pack(lambda: (os.kill(os.getpid(), signal.SIGINT), time.sleep(60)))",
    "Ctrl-C turned into status 0": "try: pack(lambda: signal.raise_signal(2))\nexcept KeyboardInterrupt: sys.exit(0)",
    "caught": "try: pack(fail)\nexcept OSError: pass",
    "caught and kept": "try: pack(fail)\nexcept OSError as error: kept = error",
    "caught, of an argument": "with contextlib.suppress(OSError): fill(new(), fail)",
    "caught in a cycle": "try: fill(new(), fail)\nexcept OSError as error: error.me = error\ngc.collect()",
    "through finally": "def f():\n w = new()\n try: fill(w, fail)\n finally: list(x for x in 'a')\nf()",
    "thread": "run(threading.Thread, pack, fail)",
    "thread with main's writer": "w = new(); run(threading.Thread, fill, w, fail)",
    "thread pool": "with ThreadPoolExecutor() as pool: pool.submit(pack, fail)",
    "child": "run(fork.Process, pack, fail)",
    "child that exits": "run(fork.Process, pack_global, lambda: sys.exit(1))",
    "process pool": "with ProcessPoolExecutor(1, fork) as pool: pool.submit(pack, fail)",
    "coroutine": "async def f():\n w = new(); fill(w); await asyncio.sleep(0); fail()\nasyncio.run(f())",
    "after a child ended well": "w = new(); fill(w); fork_and(sys.exit); sys.exit(1)",
}
ENDING_WELL = {
    "end": "w = new(); fill(w)",
    "return": "pack(); assert open('a.idx').read() == '0\\t0\\n'; sys.exit(1)",
    "exit": "w = new(); fill(w); sys.exit()",
    "exit in a function": "pack(lambda: sys.exit(0))",
    "exit in a with block": "with new() as w: fill(w, sys.exit)",
    "raised SystemExit": "pack_global(); raise SystemExit(0)",
    "handled": "w = new()\ntry: fill(w, fail)\nexcept OSError: pass",
    "handled in a function": "def f():\n w = new()\n try: fill(w, fail)\n except OSError: return 1\nf()",
    "kept to the end": "def f():\n global k; w = new()\n try: fail()\n except OSError as e: k = e\n fill(w)\nf()",
    "in a handler": "try: fail()\nexcept OSError: pack()",
    "resumed": "try: pack_global(fail)\nexcept OSError: fill(writer)",
    "generator": "def f():\n w = new()\n while True: fill(w); yield\nnext(f())",
    "thread": "run(threading.Thread, pack)",
    "thread that exits": "run(threading.Thread, pack, sys.exit)",
    "another thread fails": "w = new(); fill(w); run(threading.Thread, fail)",
    "child": "run(fork.Process, pack)",
    "child with a global": "run(fork.Process, pack_global)",
    "pool's worker": "p = fork.Pool(1, pack_global); p.close(); p.join()",
    "heir fails": "w = new(); run(fork.Process, fail); fork_and(lambda: sys.exit(1)); fill(w)",
    "closed in finally": "w = new()\ntry: fill(w, fail)\nfinally: w.close()",
}
# One import serves all: each program runs in a fork, and ends as the interpreter's main program.
LAUNCHER = """
import gc, os, sys
import mxnet as mx
mx.recordio
gc.freeze()  # or each exit would walk all of PyTorch's objects
for folder in sys.argv[1:]:
    if not (child := os.fork()):
        os.chdir(folder)
        os.dup2(os.open("errors", os.O_WRONLY | os.O_CREAT), 2)
        exec(open("program.py").read())
        break
    os.waitpid(child, 0)
"""


def write_earlier(folder):
    with MXIndexedRecordIO(folder / "a.idx", folder / "a.rec", "w") as writer:
        writer.write_idx(7, b"earlier")


def contents(folder, name="a.{}"):
    reader = MXIndexedRecordIO(folder / name.format("idx"), folder / name.format("rec"), "r")
    return {key: reader.read_idx(key) for key in reader.keys}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    folders = {program: tmp_path_factory.mktemp("program") for program in [*FAILING.values(), *ENDING_WELL.values()]}
    for program, folder in folders.items():
        write_earlier(folder)
        (folder / "program.py").write_text(PRELUDE + program)
    subprocess.run([sys.executable, "-c", LAUNCHER, *folders.values()], check=True, timeout=600)
    return folders


@pytest.mark.parametrize("ending", FAILING)
def test_a_failure_keeps_both_the_earlier_file_and_the_new_records(folders, ending):
    folder = folders[FAILING[ending]]
    assert (contents(folder), contents(folder, ".a.{}.partial")) == ({7: b"earlier"}, {0: b"new"})
    assert "the earlier file is kept. What it wrote is in" in (folder / "errors").read_text()


@pytest.mark.parametrize("ending", ENDING_WELL)
def test_a_good_end_completes_the_file(folders, ending):
    folder = folders[ENDING_WELL[ending]]
    assert (contents(folder), list(folder.glob(".*"))) == ({0: b"new"}, [])
    assert "AssertionError" not in (folder / "errors").read_text()


def test_a_failure_with_no_earlier_file_leaves_its_records(tmp_path):
    def pack():
        writer = MXRecordIO(tmp_path / "a.rec", "w")
        writer.write(b"new")
        raise OSError

    with warnings.catch_warnings(action="error"), pytest.raises(OSError):
        pack()
    assert MXRecordIO(tmp_path / "a.rec", "r").read() == b"new"


def test_tracing_ends_with_the_writer(tmp_path):
    write_earlier(tmp_path)
    with MXRecordIO(tmp_path / "a.rec", "w") as writer:
        writer.write(b"new")
        assert sys.gettrace() is None
    writer.open()
    assert sys.gettrace() is not None
    (closer := threading.Thread(target=writer.close)).start()
    closer.join()
    assert sys.gettrace() is None


def test_a_debugger_keeps_its_trace_function(tmp_path):
    def debugger(*_):
        return None

    write_earlier(tmp_path)
    sys.settrace(debugger)
    try:
        MXRecordIO(tmp_path / "a.rec", "w").write(b"new")
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(None)
    assert MXRecordIO(tmp_path / "a.rec", "r").read() == b"new"
