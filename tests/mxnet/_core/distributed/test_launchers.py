"""The ways to start workers, and what happens when one is lost."""

import contextlib
import os
import re
import shutil
import subprocess

import pytest

import mxnet as mx
import regluon
from mxnet._core.distributed import environment, rendezvous
from mxnet._core.distributed.environment import Job
from tests.mxnet._core.distributed import training
from tests.mxnet._core.distributed.launching import ROOT, finish, free_port, job, results, run_workers, started


def assert_trained(folder):
    for state in results(folder, "hybrid"):
        training.assert_same_state(state, training.train(training.build(), [12]))


@pytest.mark.clients
def test_the_documented_example_gives_one_result_on_any_number_of_workers(tmp_path):
    script = ROOT / "examples/train_on_workers.py"
    assert script.read_text().split("\n\n", 1)[1] in (ROOT / "docs/distributed.md").read_text()
    for count in (1, 2):
        output = run_workers(count, str(script), str(tmp_path / str(count)))
        assert float(re.search(r"step 100: loss (.*)", output)[1]) < 0.5  # guessing gives 0.69
    one, two = (mx.nd.load(tmp_path / f"{count}/20.params") for count in (1, 2))
    training.assert_same_state(*({name: array.asnumpy() for name, array in each.items()} for each in (two, one)))


@pytest.mark.clients
def test_torchrun(tmp_path):
    options = ["--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    with started("-m", "torch.distributed.run", *options, *job(tmp_path, "hybrid")) as launcher:
        finish(launcher)
    assert_trained(tmp_path)


def run_roles(folder, address, port, places):
    """``places`` pairs each role with the command that it runs inside."""
    shared = {"DMLC_PS_ROOT_URI": address, "DMLC_PS_ROOT_PORT": port, "DMLC_NUM_WORKER": 2, "DMLC_NUM_SERVER": 1}
    with contextlib.ExitStack() as stack:
        command = job(folder, "hybrid")
        processes = [stack.enter_context(started(*command, inside=at, DMLC_ROLE=role, **shared)) for role, at in places]
        assert not any("Traceback" in finish(process) for process in processes)


def test_the_variables_of_mxnets_launcher(tmp_path):
    run_roles(tmp_path, "127.0.0.1", free_port(), [(role, ()) for role in ("scheduler", "server", "worker", "worker")])
    assert_trained(tmp_path)


@pytest.fixture
def two_hosts():
    """Commands that run another inside each of two network namespaces, at 10.77.0.1 and 10.77.0.2."""
    names = [f"regluon-test-{os.getpid()}-{side}" for side in (1, 2)]
    commands = [f"netns add {name}" for name in names]
    commands.append(f"link add wire netns {names[0]} type veth peer name wire netns {names[1]}")
    for side, name in enumerate(names, 1):
        commands += [f"-n {name} {rest}" for rest in (f"addr add 10.77.0.{side}/24 dev wire", "link set wire up")]
        commands.append(f"-n {name} link set lo up")
    if not shutil.which("ip"):
        pytest.skip("there is no ip command")
    try:
        for command in [*commands, f"netns exec {names[0]} true"]:
            if subprocess.run(["ip", *command.split()], capture_output=True).returncode:
                pytest.skip("network namespaces cannot be made here")
        yield [("ip", "netns", "exec", name) for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], capture_output=True)


@pytest.mark.clients
def test_two_hosts(two_hosts, tmp_path):
    shared = {"MASTER_ADDR": "10.77.0.1", "MASTER_PORT": 29500, "WORLD_SIZE": 2}
    with (
        started(*job(tmp_path, "hybrid"), inside=two_hosts[0], RANK=0, **shared) as first,
        started(*job(tmp_path, "hybrid"), inside=two_hosts[1], RANK=1, **shared) as second,
    ):
        finish(first), finish(second)
    assert_trained(tmp_path)


@pytest.mark.clients
def test_a_scheduler_on_a_host_without_workers(two_hosts, tmp_path):
    run_roles(tmp_path, "10.77.0.1", 9091, [("scheduler", two_hosts[0]), *[("worker", two_hosts[1])] * 2])
    assert_trained(tmp_path)


def test_a_killed_worker_stops_the_others_and_the_job_resumes(tmp_path):
    output = run_workers(3, *job(tmp_path, "killed"), status=137)
    assert len(re.findall(r"Worker [01] of 3 stops while updating weights: another worker was killed", output)) == 2
    assert "regluon: worker 2 of 3 was killed" in output
    run_workers(3, *job(tmp_path, "resumed"))
    for done, state in results(tmp_path, "resumed", 3):
        assert done == 3
        training.assert_same_state(state, training.train(training.build(), [12]))


@pytest.mark.clients
def test_a_frozen_worker_stops_the_others_after_the_timeout(tmp_path):
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_port(), "WORLD_SIZE": 2, "REGLUON_WORKER_TIMEOUT": 15}
    with (
        started(*job(tmp_path, "frozen"), RANK=0, **shared) as first,
        started(*job(tmp_path, "frozen"), RANK=1, **shared),
    ):
        assert "another worker has not answered in 15 s (the setting worker_timeout)" in finish(first, status=1)


def test_the_launcher_ends_workers_that_do_not_notice_a_failure(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import os, sys, time\nsys.exit(3) if os.environ['RANK'] == '1' else time.sleep(1000)")
    output = run_workers(2, "--worker-timeout", "0.1", str(script), status=3)
    assert output == "regluon: worker 1 of 2 exited with status 3, so the job stops.\n"


@pytest.mark.parametrize(("rank", "cause"), [(0, "only 1 came"), (1, "nothing listens there")])
def test_a_worker_that_never_comes(rank, cause, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    with regluon.settings(worker_timeout=0.5), pytest.raises(mx.MXNetError, match=f"2 workers could not meet.*{cause}"):
        rendezvous.join(Job(2, "127.0.0.1", free_port(), rank))


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"WORLD_SIZE": "two"}, "WORLD_SIZE must be a whole number of at least 1, got 'two'"),
        ({"WORLD_SIZE": "2", "RANK": "0"}, "MASTER_ADDR is not set"),
        ({"WORLD_SIZE": "2", "RANK": "2", "MASTER_ADDR": "a", "MASTER_PORT": "1"}, "RANK must be .* from 0 to 1"),
        ({"DMLC_NUM_WORKER": "2", "DMLC_PS_ROOT_URI": "a"}, "DMLC_PS_ROOT_PORT is not set"),
    ],
)
def test_bad_variables(variables, message, monkeypatch):
    monkeypatch.setattr(os, "environ", variables)
    with pytest.raises(mx.MXNetError, match=message):
        environment.job()


def test_a_process_that_is_started_alone_is_the_only_worker():
    with pytest.warns(UserWarning, match="only worker.*--workers"):
        store = mx.kv.create("dist_sync")
    assert (store.type, store.rank, store.num_workers) == ("dist_sync", 0, 1)
