"""A recording stands for the side that made it, and a damaged one is refused."""

import ast
import json
import sys
import zipfile
from pathlib import Path

import pytest

from regluon.comparison import recorder
from regluon.comparison.engine import record_side, run_comparison
from regluon.comparison.inputs import draw_inputs
from regluon.comparison.results import ComparisonError
from tests.regluon.comparison.helpers import PLANTED, REAL, TANGLED, WORDS, compare, needs_wheel, where


@pytest.fixture
def recording(tmp_path):
    record_side(f"{PLANTED}:by_dtype", draw_inputs(["4,3,8,8"]), "cpu", tmp_path / "side.rec")
    return tmp_path / "side.rec"


def test_a_recording_is_a_side(recording):
    model = f"{PLANTED}:by_dtype"
    assert run_comparison(model, None, recording, "cpu").verdict == "same"
    assert where(run_comparison(model, None, "reference", recording)) == ("2.0", "output", "forward", 0)
    with pytest.raises(ComparisonError, match="other inputs"):
        compare("by_dtype", recording, "cpu", "2,3,8,8")
    with pytest.raises(ComparisonError, match="do not match"):
        run_comparison(f"{PLANTED}:norm", None, recording, "cpu")


@needs_wheel
def test_a_real_mxnet_can_be_recorded(tmp_path):
    record_side(f"{PLANTED}:tangle", TANGLED, f"predict,{REAL}", tmp_path / "real.rec")
    result = run_comparison(f"{PLANTED}:tangle", None, tmp_path / "real.rec", "predict")
    assert (result.verdict, "regluon" in result.a.versions) == ("rounding", False)


def test_a_damaged_or_newer_recording_is_refused(recording):
    with zipfile.ZipFile(recording) as archive:
        start = json.loads(archive.read("start.json"))
    recording.write_bytes(recording.read_bytes()[:-100])
    with pytest.raises(ComparisonError, match="damaged"):
        compare("by_dtype", recording, "cpu")
    with zipfile.ZipFile(recording, "w") as archive:
        archive.writestr("start.json", json.dumps({**start, "version": 99}))
    with pytest.raises(ComparisonError, match="version 99"):
        compare("by_dtype", recording, "cpu")


def test_a_failed_recording_leaves_the_earlier_file(recording):
    earlier = recording.read_bytes()
    with pytest.raises(ComparisonError, match="ZeroDivisionError"):
        record_side(f"{PLANTED}:raising", draw_inputs(["4,3,8,8"]), "cpu", recording)
    assert (recording.read_bytes(), list(recording.parent.iterdir())) == (earlier, [recording])


@pytest.mark.parametrize(
    ("member", "edit"),
    [
        ("start", lambda content: content.update(format="other")),
        ("start", lambda content: content["plan"].update(rate="fast")),
        ("start", lambda content: content["inputs"].clear()),
        ("side", lambda content: content.update(versions=[])),
        ("step-0", lambda content: content["before"].popitem()),
        ("step-0", lambda content: content["calls"].pop(0)),
        ("step-1", lambda content: content.pop("backward")),
        ("step-1", lambda content: content["calls"][1].update(arguments=["tuple", [3]])),
        ("step-1", lambda content: content["calls"][1]["outputs"][0].update(value="absent.npy")),
        ("start", lambda content: content["weights"].update({"0.weight": content["inputs"][0]})),
        ("start", lambda content: content.update(inputs=[content["weights"]["0.weight"]])),
        ("step-0", lambda content: content["before"].update({"0.weight": content["before"]["0.bias"]})),
        ("step-1", lambda content: content["update"].update({"0.weight": content["before"]["0.bias"]})),
        ("step-1", lambda content: content["grads"].update({"0.weight": content["before"]["0.bias"]})),
        ("step-1", lambda content: content["calls"][1]["outputs"][0].update(value=content["before"]["0.bias"])),
        ("step-1", lambda content: content["calls"][1]["outputs"][0].update(grad=content["before"]["0.bias"])),
    ],
)
def test_an_edited_recording_is_refused(recording, member, edit):
    with zipfile.ZipFile(recording) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    edit(content := json.loads(members[f"{member}.json"]))
    with zipfile.ZipFile(recording, "w") as archive:
        for name, data in {**members, f"{member}.json": json.dumps(content)}.items():
            archive.writestr(name, data)
    with pytest.raises(ComparisonError, match=r"side\.rec is not a recording, or is damaged"):
        run_comparison(f"{PLANTED}:by_dtype", None, recording, "cpu")


def test_a_recording_of_a_fused_graph_is_a_side(tmp_path):
    record_side(f"{PLANTED}:residual", draw_inputs(["4,3,8,8"]), "hybrid", tmp_path / "fused.rec")
    result = run_comparison(f"{PLANTED}:residual", None, "cpu", tmp_path / "fused.rec")
    assert where(result) == ("2.0", "output", "forward", 0)


def test_hidden_dropout_is_off_in_a_recording_and_the_report_says_so(tmp_path):
    record_side(f"{PLANTED}:Reader", WORDS, "cpu", tmp_path / "side.rec")
    result = run_comparison(f"{PLANTED}:Reader", None, tmp_path / "side.rec", "predict")
    assert result.verdict in ("same", "rounding")
    assert any("recurrent layers and cells is off" in note for note in result.notes)


def test_the_recorder_keeps_to_python_3_6_and_needs_no_regluon():
    tree = ast.parse(Path(recorder.__file__).read_text(encoding="utf-8"), feature_version=(3, 6))
    imported = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert imported - (sys.stdlib_module_names - {"__future__", "dataclasses"}) == {"mxnet", "numpy"}
