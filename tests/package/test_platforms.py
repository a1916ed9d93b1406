"""Windows, as far as Linux can imitate it: what Python and PyTorch lack there is taken away."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch.distributed as dist

import mxnet as mx
import regluon
from mxnet._core.distributed import rendezvous
from mxnet._core.distributed.environment import Job

SMOKE = Path(__file__).with_name("smoke.py")
# A spawned worker runs this too, as its main module.
WITHOUT_POSIX = f"""
import ctypes, importlib, mmap, multiprocessing, os, pkgutil, platform, runpy, signal, socket, sys
import multiprocessing.popen_spawn_posix, numpy.testing, torch  # these are Linux's builds

MISSING = {{
    os: "fork register_at_fork sysconf sysconf_names pread preadv pwrite memfd_create chown getuid geteuid killpg "
        "sched_getaffinity posix_fadvise O_CLOEXEC",
    mmap: "MAP_PRIVATE MAP_SHARED MAP_ANONYMOUS PROT_READ PROT_WRITE MADV_HUGEPAGE",
    signal: "SIGHUP SIGALRM SIGPIPE SIGUSR1 alarm setitimer",
}}
for module, names in MISSING.items():
    for name in names.split():
        vars(module).pop(name, None)
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "mxnet._core.kernels._native"]))
platform.libc_ver = lambda: ("", "")
ctypes.CDLL = lambda name, load=ctypes.CDLL, **options: load(os.fspath(name), **options)  # which refuses None
multiprocessing.set_start_method("spawn", force=True)

if __name__ == "__main__":
    import mxnet
    for module in pkgutil.walk_packages(mxnet.__path__, "mxnet."):
        if not module.name.endswith("._native"):
            importlib.import_module(module.name)
    runpy.run_path({str(SMOKE)!r})["main"]()
"""


def test_the_basics_need_nothing_of_posix(tmp_path):
    (script := tmp_path / "script.py").write_text(WITHOUT_POSIX)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=280)
    assert done.stdout == "passed\n", done.stderr


def test_workers_meet_without_libuv(monkeypatch):
    def store_without_libuv(*arguments, use_libuv=True, real=dist.TCPStore, **options):
        if use_libuv:
            raise RuntimeError("this build has no libuv")
        return real(*arguments, use_libuv=False, **options)

    monkeypatch.setattr(dist, "TCPStore", store_without_libuv)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    host, guest = (rendezvous._open_store(Job(2, "127.0.0.1", port, rank), "127.0.0.1", 60) for rank in (0, 1))
    guest.set("key", "value")
    assert host.get("key") == b"value"


def test_memory_that_cannot_be_read_is_a_clear_error(monkeypatch):
    monkeypatch.delattr(os, "sysconf_names")
    with regluon.settings(gpu_as="cpu"), pytest.raises(mx.MXNetError, match=r"gpu_memory_info.*only on Linux"):
        mx.context.gpu_memory_info(0)
