"""``regluon compare`` and ``regluon record``: statuses, streams and files. The commands run in this process."""

import json
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import regluon
from regluon import cli as command_line
from regluon.cli import running
from tests.paths import ROOT

MODELS = """
import sys
from mxnet.gluon import nn

def small():
    print("building the model")
    net = nn.HybridSequential()
    net.add(nn.Dense(4), nn.BatchNorm(), nn.Dense(2))
    return net

class Pair(nn.HybridBlock):
    def hybrid_forward(self, F, x, y):
        return F.dot(x, y), x * 2

def raising():
    raise ValueError("first line [/red]\\nsecond line")

def leaving():
    sys.exit(1)
"""
SMALL = "models.py:small --shape 8,3"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    (tmp_path / "models.py").write_text(MODELS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr("regluon.cli.running.restore_for", lambda model: None)  # it would outlast the test

    def run(line):
        monkeypatch.setattr(sys, "argv", ["regluon", *line.split()])
        with pytest.raises(SystemExit) as ending:
            command_line.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ending.value.code, out=out, err=err)

    return run


@pytest.mark.parametrize(("side", "verdict"), [("cpu", "same"), ("reference", "rounding")])
def test_agreeing_sides_exit_with_0_and_the_verdict_comes_first(run, tmp_path, side, verdict):
    result = run(f"compare {SMALL} cpu {side} --json r.json")
    assert (result.status, result.out.split(":")[0]) == (0, verdict.upper())
    assert set(result.err.splitlines()) == {"building the model"}
    data = json.loads((tmp_path / "r.json").read_text())
    assert (data["verdict"], data["first"]) == (verdict, None)


def test_different_sides_exit_with_1_and_name_the_layer_and_the_cause(run, tmp_path):
    result = run(f"compare {SMALL} cpu batchnorm=mxnet-cudnn --steps 3 --json r.json --html r.html")
    assert (result.status, result.out.split(":")[0]) == (1, "DIFFERENT")
    assert "unbiased" in result.out
    data = json.loads((tmp_path / "r.json").read_text())
    assert data["first"] == {"layer": "1", "tensor": "running_var", "phase": "forward", "step": 0}
    assert {len(statistic["b"]) for statistic in data["statistics"]} == {4}
    assert "unbiased" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_readme_shows_what_its_command_prints(run):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    command, shown = re.search(r"\$ regluon (compare .*?)\n(.*?)\n\.\.\.\n", readme, re.DOTALL).groups()

    def words(text):
        return " ".join(re.sub(r"\d\.\de-\d\d", "error", text).split())  # last digits vary with the processor

    assert words(run(command).out).startswith(words(shown))


def test_several_inputs_come_from_shapes_or_from_a_file(run, tmp_path):
    np.savez(tmp_path / "data.npz", z=np.ones((2, 3)), a=np.ones((3, 4)))
    assert run("compare models.py:Pair cpu hybrid --input data.npz").status == 0
    assert run("compare models.py:Pair cpu hybrid --shape 2,3 --shape 3,4 --forward-only").status == 0


def test_a_recording_is_a_side(run):
    recorded = run(f"record {SMALL} batchnorm=mxnet-cudnn -o gpu.rec")
    assert recorded.status == 0
    assert recorded.out.endswith("regluon compare models.py:small gpu.rec cpu\n")
    assert run("compare models.py:small gpu.rec batchnorm=mxnet-cudnn").status == 0
    assert run("compare models.py:small gpu.rec cpu").status == 1


def test_the_printed_recorder_makes_a_recording(run, python, tmp_path):
    (tmp_path / "standalone.py").write_text(run("record --print-recorder").out, encoding="utf-8")
    assert python("standalone.py", *SMALL.split(), "cpu", "-o", "old.rec").returncode == 0
    assert run("compare models.py:small old.rec cpu").out.startswith("SAME")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare", "MODEL"),
        (f"compare {SMALL} cpu", "SIDE"),
        (f"compare {SMALL} cpu cpu --colour", "--colour"),
        (f"compare {SMALL} cpu cpu --steps 0", "--steps"),
        (f"compare {SMALL} cpu cpu --steps", "--steps"),
        (f"compare {SMALL} cpu cpu --gpu-as tpu", "'tpu'"),
        (f"compare {SMALL} cpu cpu --input data.npz", "Use one of them"),
        (f"compare {SMALL} predict predict --backward --forward-only", "contradict"),
        (f"compare {SMALL} cpu hybird", "'hybird'"),
        (f"compare {SMALL} cpu python=missing/python", "missing/python"),
        (f"compare {SMALL} cpu models.py", "not a recording"),
        (f"compare {SMALL} cpu cpu --json missing/r.json", "no folder"),
        (f"compare {SMALL} cpu cpu --html .", "is a folder"),
        (f"compare {SMALL} cpu cpu --json r --html r", "would replace the file of --json"),
        (f"compare {SMALL} cpu cpu --json models.py", "would replace"),
        ("compare models.py:small cpu cpu --shape 8x3", "'8x3'"),
        ("compare models.py:small cpu cpu --input missing.npz", "missing.npz"),
        ("compare models.py:raising cpu cpu --shape 2", "ValueError: first line [/red]"),
        ("compare models.py:leaving cpu cpu --shape 2", "exit"),
        ("compare resnet19 cpu cpu --shape 2", "resnet19"),
        (f"record {SMALL} cpu", "--output"),
        (f"record {SMALL} cpu -o models.py", "would replace"),
        ("record models.py:raising cpu --shape 2 -o r.rec", "first line"),
    ],
)
def test_an_error_is_one_line_and_status_2_and_changes_no_file(run, tmp_path, line, cause):
    result = run(line)
    assert (result.status, result.out) == (2, "")
    (message,) = [line for line in result.err.splitlines() if line != "building the model"]
    assert cause.lower() in message.lower()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"models.py": MODELS}


def test_a_bad_setting_in_the_environment_is_not_taken_for_different(run, monkeypatch):
    monkeypatch.setenv("REGLUON_GPU_AS", "tpu")
    assert run(f"compare {SMALL} cpu cpu").status == 2


def test_a_long_run_shows_progress_on_standard_error(run, monkeypatch):
    monkeypatch.setattr(running, "SECONDS_BETWEEN_LINES", 0)
    result = run(f"compare {SMALL} cpu cpu")
    assert "[0/" in result.err
    assert "[0/" not in result.out


def test_a_reader_that_leaves_early_changes_neither_status_nor_files(tmp_path):
    (tmp_path / "models.py").write_text(MODELS)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "regluon", *f"compare {SMALL} cpu cpu --json r.json".split()]
    status = subprocess.call(command, cwd=tmp_path, stdout=writing, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    os.close(writing)
    assert status == 0
    assert json.loads((tmp_path / "r.json").read_text())["verdict"] == "same"


def test_the_function_gives_the_commands_report(run):
    printed = run(f"compare {SMALL} cpu predict").out
    inputs = np.random.RandomState(0).standard_normal((8, 3)).astype("float32")
    assert str(regluon.compare("models.py:small", inputs, "cpu", "predict")) + "\n" == printed
    with pytest.raises(regluon.ComparisonError, match="hybird"):
        regluon.compare("models.py:small", inputs, "cpu", "hybird")
