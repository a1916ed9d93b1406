"""The examples behind ``make demo`` show what they say they show."""

import re
import runpy
import sys
import warnings
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(monkeypatch, capsys):
    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        monkeypatch.setenv("COLUMNS", "100")
        with warnings.catch_warnings():
            runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_tour(example):
    output = example("batchnorm_tour.py")
    values = [re.findall(r"-?\d\.\d{3}|\bnan\b", row) for row in output.splitlines() if row.startswith("│")]
    moved = [f"{1 - 0.9**20:.3f}", f"{0.9**20:.3f}"]
    embedding = ["0.745", "0.712", "0.712"]  # MXNet 1.9.1 on a CPU
    assert values == [
        *[["0.500", "-2.000", "3.000"]] * 2,
        ["0.000"] * 3,
        *[["0.000", "1.000"], moved, moved, moved],
        *[["4.000"] * 3] * 2,
        *[embedding, ["nan"] * 3, embedding, embedding],
    ]
    assert output.count("Warning:") == 1


def test_the_digits_network_reaches_97_percent_and_loses_under_a_point_in_int8(example, tmp_path):
    output = example("train_digits.py", "--plot", str(tmp_path / "plots/digits.png"), "--int8")
    accuracy = float(re.search(r"has not seen: ([\d.]+)%", output)[1])
    assert accuracy >= 97
    for mode in "naive", "entropy":
        assert float(re.search(rf"int8, with {mode} calibration: ([\d.]+)%", output)[1]) > accuracy - 1
    assert (tmp_path / "plots/digits.png").read_bytes().startswith(b"\x89PNG")


def test_the_factorization_machine_learns_and_changes_only_the_rows_in_use(example):
    output = example("factorization_machine.py", "--epochs", "2")
    before, _, after = map(float, re.findall(r"([\d.]+)% right", output))
    assert before < 60
    assert after > 85
    assert 0 < int(re.search(r"changed (\d+) of 100,000", output)[1]) <= 200


def test_the_comparison_finds_the_layer_with_one_value_per_channel(example, tmp_path):
    output = " ".join(example("compare_devices.py", "--html", str(tmp_path / "pages/compare.html")).split())
    assert re.search(r"DIFFERENT: [^:]*tail\.1", output)
    assert "one value per channel" in output
    assert "tail.1" in (tmp_path / "pages/compare.html").read_text(encoding="utf-8")
