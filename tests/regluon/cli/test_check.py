"""``regluon check``, as a user runs it."""

import json

import pytest

from regluon.migration.check import check

SEEDED = "import mxnet as mx\nmx.random.seed(1)\nmx.random.seed(2)\n"


def test_it_lists_only_files_with_findings_and_runs_nothing(cli, tmp_path):
    (tmp_path / "[red]old.py").write_text("import os\nfrom mxnet.base import _LIB\n")
    (tmp_path / "seeded.py").write_text(SEEDED)
    # PyTorch and Regluon import modules of these names.
    for name in ("torch", "packaging", "clean"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')\nimport clean\n")
    result = cli("check", ".")
    assert (result.returncode, result.stderr) == (1, "")
    listed = [line.strip() for line in result.stdout.splitlines() if ".py" in line]
    assert listed == ["[red]old.py:2: mx.base._LIB", "seeded.py:2: mx.random.seed (on 2 lines)"]
    assert result.stdout.count("Remedy: ") == 2
    assert not (tmp_path / "ran").exists()


def test_json_has_every_occurrence_and_a_departure_is_no_failure(cli, tmp_path):
    (tmp_path / "seeded.py").write_text(SEEDED)
    result = cli("check", "seeded.py", "--json")
    report = json.loads(result.stdout)
    (finding,) = report["findings"]
    assert (result.returncode, report["files"], report["can_run"]) == (0, 1, True)
    assert (finding["file"], finding["level"], finding["kind"]) == ("seeded.py", "departure", "seed")
    assert [each["line"] for each in finding["occurrences"]] == [2, 3]


def test_a_path_that_does_not_exist(cli):
    result = cli("check", "absent")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: Cannot read absent: ")


def test_a_folder_without_code_does_not_pass(tmp_path):
    with pytest.raises(ValueError, match="nothing to check"):
        check(tmp_path)


def test_a_file_that_cannot_be_read_does_not_pass(tmp_path):
    (tmp_path / "a.ipynb").write_text("{")
    assert check(tmp_path).exit_status == 2
