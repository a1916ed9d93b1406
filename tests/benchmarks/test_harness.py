"""The benchmark harness's bookkeeping. Nothing here depends on how fast anything runs."""

import json
import subprocess
import sys

import pytest

from benchmarks.__main__ import summarize_groups
from benchmarks.harness import ROOT, PeerError, Worker, measure
from benchmarks.workload import Group, Workload, faster_by, speedup


class Scripted:
    """A peer that gives set answers, and notes when it was asked."""

    def __init__(self, name, log, result, turns):
        self.name, self.log, self.result, self.turns = name, log, result, iter(turns)

    def ask(self, command, argument):
        if command == "prepare":
            return self.result
        self.log.append(self.name)
        if (turn := next(self.turns)) is None:
            raise PeerError("it broke")
        return turn


def run(**peers):
    log = []
    workers = {name: Scripted(name, log, *script) for name, script in peers.items()}
    return measure(Workload("work", dict.fromkeys([*peers, "absent"])), workers, rounds=2, turn_seconds=0), log


def test_peers_take_turns_and_the_best_median_counts():
    measurement, log = run(regluon=([1.0], [[9, 1, 4], [2, 2, 50]]), torch=([1.0001], [[5], [7]]))
    assert log == ["regluon", "torch"] * 2
    assert measurement.seconds == {"regluon": 2, "torch": 5}
    assert speedup(measurement.seconds) == 2.5


@pytest.mark.parametrize("script", [([1.1], []), ([float("nan")], []), ([1.0], [[1], None])])
def test_a_peer_that_disagrees_or_breaks_gets_no_time(script):
    measurement, _ = run(regluon=([1.0], [[1], [1]]), torch=script)
    assert (list(measurement.failures), measurement.seconds) == (["torch"], {"regluon": 1})


def test_a_target_needs_all_its_peers():
    is_met = faster_by(2, "mxnet", "torch").is_met
    assert is_met({"regluon": 1, "mxnet": 2, "torch": 3}) is True
    assert is_met({"regluon": 1, "mxnet": 3, "torch": 1.9}) is False
    assert is_met({"regluon": 1, "torch": 3}) is None


def test_a_group_has_a_geometric_mean_and_a_minimum_and_its_verdict_needs_every_member_and_peer():
    workloads = [Workload(name, {}, group=Group("pair", 2.5)) for name in "ab"] + [Workload("c", {})]
    a, b, c = (
        {"name": name, "speedup": ratio, "target_met": True} for name, ratio in zip("abc", (8, 0.5, 0.1), strict=True)
    )
    (group,) = summarize_groups(workloads, [a, b, c])
    assert (group["mean"], group["minimum"], group["slowest"], group["target_met"]) == (
        pytest.approx(2),
        0.5,
        "b",
        False,
    )
    assert summarize_groups(workloads, [a, {**b, "speedup": 2}])[0]["target_met"] is True
    assert summarize_groups(workloads, [a])[0]["target_met"] is None
    assert summarize_groups(workloads, [a, {**b, "target_met": None}])[0]["target_met"] is None
    assert summarize_groups(workloads, [c]) == []


def test_an_interpreter_that_does_not_exist_is_reported(tmp_path):
    with pytest.raises(PeerError, match="cannot start"):
        Worker("mxnet", str(tmp_path / "python"))


@pytest.mark.clients
def test_the_command_runs_a_workload_and_reports_a_missing_peer(tmp_path):
    options = ["batchnorm*32x128", "--rounds=1", "--seconds=0", "--mxnet-python=", f"--json={tmp_path / 'out.json'}"]
    done = subprocess.run([sys.executable, "-m", "benchmarks", *options], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "mxnet is missing" in done.stdout
    (row,) = json.loads((tmp_path / "out.json").read_text())["workloads"]
    assert (row["name"], list(row["seconds"])) == ("batchnorm-relu-32x128", ["regluon", "torch"])
