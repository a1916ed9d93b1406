"""``regluon inspect``."""

import json

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

import mxnet as mx
from regluon.cli import inspect as command
from tests.oracle.pictures import write_records


def inspect(path):
    app = typer.Typer()
    command.register(app)
    result = CliRunner().invoke(app, [str(path)], catch_exceptions=False)
    return result.exit_code, " ".join(result.output.split())


@pytest.fixture
def checkpoint(tmp_path):
    inputs = [mx.sym.var(name) for name in ("image", "gain", "shift", "centre", "spread")]
    mx.sym.relu(mx.sym.BatchNorm(*inputs), name="last").save(tmp_path / "net-symbol.json")
    values = {"arg:gain": [1, 2], "arg:shift": [-1, 0], "aux:centre": [np.nan, 0], "aux:spread": [-0.5, 1]}
    mx.nd.save(tmp_path / "net-0003.params", {name: mx.nd.array(each) for name, each in values.items()})
    return tmp_path


def test_unhealthy_statistics_are_found_by_their_role(checkpoint):
    status, text = inspect(checkpoint / "net-0003.params")
    assert status == 1
    assert "4 arrays with 8 values" in text
    assert "arg:shift (2,) float32 -1 0" in text
    assert "running mean aux:centre has 1 NaN" in text
    assert "running variance aux:spread has 1 negative" in text
    assert text.count("Problem") == 2


def test_names_stay_text_and_tell_statistics_without_a_graph(tmp_path):
    mx.nd.save(tmp_path / "a.params", {"[bold]\x1b[2J.running_var": mx.nd.array([-1])})
    assert "running variance [bold]\\x1b[2J.running_var has 1 negative" in inspect(tmp_path / "a.params")[1]


def test_a_graphs_inputs_and_missing_operators(checkpoint):
    path = checkpoint / "net-symbol.json"
    status, text = inspect(path)
    assert (status, "declared shape image unknown Outputs name last_output" in text) == (0, True)
    graph = json.loads(path.read_text())
    graph["nodes"][-1]["op"] = "WarpCTC"
    path.write_text(json.dumps(graph))
    status, text = inspect(path)
    assert (status, "WarpCTC is not built (first at node 'last')" in text) == (1, True)


def test_records_are_counted_up_to_the_damage(tmp_path):
    writer = mx.recordio.MXRecordIO(path := tmp_path / "data.rec", "w")
    for index in range(3):
        writer.write(mx.recordio.pack(mx.recordio.IRHeader(0, [1, 2], index, 0), b"\xff\xd8\xff" + bytes(9)))
    writer.close()
    status, text = inspect(path)
    assert (status, "JPEG image 3 with 2 label values 3" in text) == (0, True)
    path.write_bytes(path.read_bytes()[:-5])
    status, text = inspect(path)
    assert (status, "stopped after 2 records" in text) == (1, True)


def test_optimizer_states(tmp_path):
    updater = mx.optimizer.get_updater(mx.optimizer.Adam())
    updater(0, mx.nd.ones(2), mx.nd.ones(2))
    (tmp_path / "a.states").write_bytes(updater.get_states(dump_optimizer=True))
    assert "1 parameters, with Adam after 1 updates" in inspect(tmp_path / "a.states")[1]


def test_other_files_are_errors(cli, tmp_path):
    (tmp_path / "a.params").write_text("version https://git-lfs.github.com/spec/v1")
    result = cli("inspect", "a.params")
    assert (result.returncode, result.stdout, "Git LFS" in result.stderr) == (2, "", True)
    assert inspect(tmp_path / "absent")[0] == 2


def test_the_labels_sizes_and_index_of_records(tmp_path):
    path = write_records(tmp_path / "data", [3, 7, 3])
    status, text = inspect(path)
    assert (status, "label 3 7 2 width 14 14 1 height 10 20 2" in text) == (0, True)
    (tmp_path / "data.idx").write_text("0\t0\n1\t12\n")
    status, text = inspect(path)
    assert (status, "1 keys that lead to no record" in text, "2 records have no key" in text) == (1, True, True)
    status, text = inspect(write_records(tmp_path / "data", [1, np.nan]))
    assert (status, "NaN or infinite label. The first has the id 11" in text) == (1, True)


def test_a_graph_is_shown_beside_a_broken_checkpoint(checkpoint):
    (checkpoint / "net-0004.params").write_text("<html>")
    status, text = inspect(checkpoint / "net-symbol.json")
    assert (status, "BatchNorm 1" in text, "net-0004.params" in text) == (1, True, True)
