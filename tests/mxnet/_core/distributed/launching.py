"""Starts the jobs of ``jobs.py``, and reads their results."""

import contextlib
import os
import pickle
import socket
import subprocess
import sys

from tests.paths import ROOT

LIMIT_SECONDS = 280


def job(folder, *names):
    return ["-m", "tests.mxnet._core.distributed.jobs", str(folder), *names]


@contextlib.contextmanager
def started(*arguments, inside=(), **variables):
    """A Python process, which is killed if it outlives the block."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", **{name: str(value) for name, value in variables.items()}}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*inside, sys.executable, *arguments], cwd=ROOT, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process, status=0):
    output = process.communicate(timeout=LIMIT_SECONDS)[0]
    assert process.returncode == status, output
    return output


def run_workers(count, *arguments, status=0):
    with started("-m", "regluon", "run", "--workers", str(count), *arguments) as launcher:
        return finish(launcher, status)


def results(folder, name, count=2):
    return [pickle.loads((folder / f"{name}.{rank}").read_bytes()) for rank in range(count)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
