"""``regluon run`` is ``python script.py`` with settings."""

import pytest

import regluon
from mxnet._core.settings import SETTINGS

REPORT = """
import sys, neighbour
print(__name__, __file__, sys.argv, sys.path, {"torch", "numpy", "mxnet"} & set(sys.modules))
"""
SPAWN = """
import multiprocessing, os
import numpy as np

def report():
    print(np.float("1.5"), np.int(2.7), np.NaN, np.product([2, 3]), os.environ["REGLUON_BATCHNORM"], flush=True)

if __name__ == "__main__":
    from distutils.version import LooseVersion
    report()
    child = multiprocessing.get_context("spawn").Process(target=report)
    child.start()
    child.join()
"""


@pytest.mark.parametrize(
    ("ending", "status"),
    [("", 0), ("sys.exit(7)", 7), ("def fail(): 1 / 0\nfail()", 1), ("def (", 1), ("raise KeyboardInterrupt", -2)],
    ids=["plain", "exit", "exception", "syntax", "interrupt"],
)
def test_a_script_sees_and_does_what_it_would_under_python(tmp_path, python, cli, ending, status):
    (tmp_path / "my code").mkdir()
    (tmp_path / "my code/neighbour.py").touch()
    (tmp_path / "my code/train.py").write_text(REPORT + ending)
    command = ["my code/train.py", "--help", "--gpu-as", "x", "--", "-m", "$HOME", "a b", ""]
    expected, actual = python(*command), cli("run", "--tf32", "on", *command)
    assert expected.returncode == status
    assert (actual.returncode, actual.stdout, actual.stderr) == (status, expected.stdout, expected.stderr)


def test_spawned_children_get_the_settings_and_numpys_removed_names(tmp_path, cli):
    (tmp_path / "spawning.py").write_text(SPAWN)
    result = cli("run", "--batchnorm", "mxnet-cpu", "-m", "spawning", REGLUON_BATCHNORM="mxnet-cudnn")
    assert result.stdout == "1.5 2 nan 6 mxnet-cpu\n" * 2, result.stderr


def test_the_users_own_sitecustomize_still_runs(tmp_path, cli):
    (tmp_path / "sitecustomize.py").write_text("import builtins; builtins.customized = 'yes'")
    (tmp_path / "script.py").write_text("print(customized)")
    assert cli("run", "script.py", first_on_path=tmp_path).stdout == "yes\n"


def test_every_setting_has_a_flag(tmp_path, cli):
    (tmp_path / "script.py").write_text("import os, sys; print([os.environ[name] for name in sys.argv[1:]])")
    flags = [f"--{name.replace('_', '-')}={setting.default}" for name, setting in SETTINGS.items()]
    result = cli("run", *flags, "script.py", *(setting.variable for setting in SETTINGS.values()))
    assert result.stdout == f"{[setting.default for setting in SETTINGS.values()]}\n"


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["missing.py"], {}, ["missing.py", "No such file"]),
        (["--batchnorm", "fast", "x.py"], {}, ["--batchnorm", "mxnet-cudnn", "'fast'"]),
        (["x.py"], {"REGLUON_GPU_AS": "tpu"}, ["REGLUON_GPU_AS", "gpu, cpu", "'tpu'"]),
    ],
)
def test_bad_input_is_explained_without_a_traceback(cli, arguments, variables, words):
    result = cli("run", *arguments, COLUMNS="200", **variables)
    assert result.returncode != 0
    assert [word for word in words if word not in result.stderr] == []
    assert "Traceback" not in result.stderr


def test_version_and_help(cli):
    assert cli("--version").stdout == f"regluon {regluon.__version__}\n"
    assert {"run", "doctor"} <= set(cli("--help").stdout.split())
