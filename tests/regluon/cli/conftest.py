"""Runs the command line in a process of its own."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def python(tmp_path):
    """Call with Python's arguments, and environment variables as keywords. Runs in ``tmp_path``."""

    def run(*arguments, first_on_path=None, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("REGLUON_")} | variables
        if first_on_path:
            folders = [str(first_on_path), os.environ.get("PYTHONPATH")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)

    return run


@pytest.fixture
def cli(python):
    return lambda *arguments, **options: python("-m", "regluon", *arguments, **options)
