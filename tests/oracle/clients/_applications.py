"""Runs a function in a process that can import one application from PyPI.

Each application has a folder of its own, since two versions of Sockeye cannot share one. The Makefile fills them.
"""

import collections.abc
import importlib.util
import os
import pickle
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.oracle.recording import plain
from tests.paths import ROOT

FOLDER = Path(os.environ.get("REGLUON_APPLICATIONS", Path(sys.prefix, "applications"))).resolve()
ON_REGLUON = importlib.util.find_spec("regluon") is not None


def is_installed(application):
    return (FOLDER / application / ".installed").exists()


def call(application, function, *arguments):
    """The result of ``function(*arguments)``, run in an empty folder, and on Regluon under ``regluon run``."""
    launcher = [sys.executable, "-m", "regluon", "run"] if ON_REGLUON else [sys.executable]
    paths = os.pathsep.join([str(FOLDER / application), str(ROOT)])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "call.pickle").write_bytes(pickle.dumps((function, arguments)))
        environment = {**os.environ, "PYTHONPATH": paths, "OMP_NUM_THREADS": "1"}
        process = subprocess.run(
            [*launcher, "-m", __name__], cwd=folder, env=environment, capture_output=True, text=True, check=False
        )
        assert process.returncode == 0, f"{application} failed:\n{process.stderr[-6000:]}"
        return pickle.loads(Path(folder, "result.pickle").read_bytes())


if __name__ == "__main__":
    if not ON_REGLUON:
        collections.Iterable = collections.abc.Iterable  # Keras 2.2 is older than the real wheel's Python
    random.seed(0)
    np.random.seed(0)
    function, arguments = pickle.loads(Path("call.pickle").read_bytes())
    Path("result.pickle").write_bytes(pickle.dumps(plain(function(*arguments))))
