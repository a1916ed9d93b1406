"""Whatever becomes of a part's process, the report is written and tells the truth."""

import json
import sys

import pytest

import mxnet as mx
from regluon.gpu_check import running, worker
from regluon.gpu_check.checks import Check, NotApplicableError
from regluon.gpu_check.results import DEVICE_LOST, Part
from tests import simulated_device
from tests.paths import ROOT

# Stands in for the worker, which takes seconds to start. A part's source lists what its checks do.
SCRIPTED = """
import json, os, sys, time
source, events, first = sys.argv[1:4]
words, events = source.split(), open(events, "w", buffering=1)
def note(*event):
    print(json.dumps(event), file=events)
if words == ["unimportable"]:
    import no_such_part
note("planned", len(words))
for word in words[int(first):]:
    note("started", word)
    if word == "crashes":
        sys.exit("a message from the driver")
    if word == "hangs":
        time.sleep(600)
    text = repr([os.environ.get("REGLUON_GPU_AS"), os.environ.get("PYTHONOPTIMIZE")]) if word == "env" else "a | b"
    note("ended", [word, word if word in ("failed", "skipped") else "passed", text])
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "report.md"


def check(path, *sources, seconds=60, rehearsal=False):
    parts = [Part(f"Part {place}", source, seconds) for place, source in enumerate(sources)]
    return running.check_gpu(parts, path, command="check", rehearsal=rehearsal, checkout=ROOT, how_to_rehearse="--try")


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr(running, "WORKER", ("-S", "-c", SCRIPTED))


@pytest.mark.parametrize("rehearsal", [False, True])
def test_a_report_says_what_it_ran_on(rehearsal, scripted, path):
    assert check(path, "passed skipped", "passed", rehearsal=rehearsal) == 0
    text = path.read_text("utf-8")
    assert "| Part 0 | passed | 1 passed, 1 skipped |" in text and r"| passed | a \| b |" in text
    assert ("simulated device, not on a GPU" in text[:100]) == ("say nothing of a GPU" in text) == rehearsal
    assert ("Passed on gpu(0): 2 checks" in text) != rehearsal


@pytest.mark.parametrize(
    ("source", "counts", "words"),
    [
        ("passed failed", "1 passed, 1 failed", "    a | b"),
        ("", "0 passed", "It ran no check."),
        ("skipped", "0 passed, 1 skipped", "It ran no check."),
        ("unimportable", "0 passed", "no_such_part"),
        ("passed crashes passed crashes", "2 passed, 2 failed", "a message from the driver"),
    ],
)
def test_a_part_that_fails_fails_the_whole_and_stops_no_other(source, counts, words, scripted, path):
    assert check(path, source, "passed") == 1
    text = path.read_text("utf-8")
    assert f"| Part 0 | FAILED | {counts} |" in text and "| Part 1 | passed |" in text
    assert words in text and "**FAILED on gpu(0): Part 0.**" in text


def test_a_hang_is_named_and_loses_nothing(scripted, path):
    parts = [Part("Stuck", "passed hangs passed", 3), Part("Next", "passed", 60)]
    assert running.check_gpu(parts, path, command="", rehearsal=False, checkout=None, how_to_rehearse="") == 1
    text = path.read_text("utf-8")
    assert "| Stuck | FAILED | 1 passed, 1 failed, 1 not reached |" in text and "| Next | passed |" in text
    assert "`` hangs ``\n\n    It ran out of time" in text


def test_an_interrupted_run_leaves_a_report_that_is_no_pass(scripted, path, monkeypatch):
    run_part = running._run_part

    def interrupted(result, *args):
        if result.part.title == "Part 1":
            raise KeyboardInterrupt
        run_part(result, *args)

    monkeypatch.setattr(running, "_run_part", interrupted)
    with pytest.raises(KeyboardInterrupt):
        check(path, "passed", "passed")
    assert "**Not finished" in path.read_text("utf-8") and "| Part 1 | not finished |" in path.read_text("utf-8")


def test_variables_that_would_void_the_checks_do_not_reach_them(scripted, path, monkeypatch):
    monkeypatch.setenv("REGLUON_GPU_AS", "cpu")
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    check(path, "env")
    assert "[None, None]" in path.read_text("utf-8")


def test_a_report_that_cannot_be_written(scripted, path, capsys):
    path.parent.touch()
    assert check(path, "passed") == 2
    assert str(path.parent) in capsys.readouterr().err


@pytest.mark.skipif(mx.context.num_gpus() > 0, reason="there is a GPU")
def test_without_a_gpu_it_refuses_and_keeps_an_earlier_report(tmp_path, capsys):
    path = tmp_path / "report.md"
    path.write_text("earlier")
    assert check(path, "regluon.gpu_check.parts.device:checks") == 2
    error = capsys.readouterr().err
    assert "finds no GPU" in error and "--try" in error
    assert path.read_text("utf-8") == "earlier"


def test_a_worker_goes_on_after_a_failure_unless_the_device_is_lost(tmp_path, monkeypatch):
    def skips():
        raise NotApplicableError("no float64")

    def breaks_the_device():
        monkeypatch.setattr(simulated_device.simulated_kernels, "run", None)
        raise RuntimeError("device-side assert")

    bodies = [None, lambda: "1 ms", skips, lambda: 1 / 0, breaks_the_device, lambda: None]
    monkeypatch.setattr(worker, "part", lambda _: [Check("", body) for body in bodies], raising=False)
    monkeypatch.setattr(sys, "argv", ["", f"{worker.__name__}:part", str(tmp_path / "events"), "1", "--rehearsal"])
    monkeypatch.setattr(worker.os, "_exit", sys.exit)
    with pytest.raises(SystemExit) as ended:
        worker.main()
    events = [json.loads(line) for line in (tmp_path / "events").read_text().splitlines()]
    assert (ended.value.code, events[0]) == (DEVICE_LOST, ["planned", 6])
    assert [(value[1], value[2].splitlines()[-1]) for kind, value in events if kind == "ended"] == [
        ("passed", "1 ms"),
        ("skipped", "no float64"),
        ("failed", "ZeroDivisionError: division by zero"),
        ("failed", "RuntimeError: device-side assert"),
    ]
