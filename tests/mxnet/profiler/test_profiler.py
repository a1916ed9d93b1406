"""``mx.profiler``: what it counts, and the files that it writes."""

import json
import subprocess
import sys

import pytest

import mxnet as mx
from mxnet import profiler
from mxnet._core import profiling


@pytest.fixture
def trace(tmp_path):
    path = tmp_path / "trace.json"
    profiler.set_config(filename=path, aggregate_stats=True)
    profiler.dumps(reset=True)
    profiler.set_state("run")
    yield path
    profiler.dump()


def counts(category="operator"):
    return {name: row["Count"] for name, row in json.loads(profiler.dumps(format="json"))["Time"][category].items()}


def events(path):
    return json.loads(path.read_text())["traceEvents"]


def test_each_call_is_counted_once_and_none_while_paused(trace):
    x = mx.nd.array([4.0])
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.sqrt(x) + 1 + 2
    y.backward()
    profiler.pause()
    mx.nd.exp(x)
    profiler.resume()
    mx.nd.sqrt(x)
    assert counts() == {"sqrt": 2, "_plus_scalar": 2, "_backward": 1}
    assert x.grad.asscalar() == 0.25


@pytest.mark.parametrize(("option", "expected"), [("profile_imperative", "tanh"), ("profile_symbolic", "exp")])
def test_graphs_and_calls_are_switched_apart(trace, option, expected):
    executor = mx.sym.tanh(mx.sym.var("x")).bind(mx.cpu(), [mx.nd.array([1.0])])
    profiler.set_config(filename=trace, aggregate_stats=True, **{option: False})
    profiler.dumps(reset=True)
    mx.nd.exp(executor.forward()[0])
    assert counts() == {expected: 1}


def test_a_custom_operator_has_its_own_section(trace):
    class Double(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            self.assign(out_data[0], req[0], in_data[0] * 2)

    @mx.operator.register("profiled")
    class Declaration(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Double()

    mx.nd.Custom(mx.nd.array([1.0]), op_type="profiled")
    assert counts("Custom Operator").items() >= {"profiled::pure_python": 1, "profiled::_mul_scalar": 1}.items()


def test_memory_rises_and_falls_with_the_results(trace):
    array = mx.nd.ones(1000)
    del array
    profiler.dump()
    held, freed = (each["args"]["Memory: cpu/0"] for each in events(trace) if each["ph"] == "C")
    assert held - freed == 4000


def test_marks_reach_the_trace_and_the_table(trace, monkeypatch):
    monkeypatch.setattr(profiling, "now", iter(range(0, 10**6, 1000)).__next__)
    domain = profiler.Domain('say "hi"')
    task, frame, event = domain.new_task("task"), domain.new_frame("frame"), profiler.Event("event")
    for step in task.start, frame.start, frame.stop, task.stop, event.start, event.stop:
        step()
    counter = domain.new_counter("counter", 5)
    counter += 3
    counter -= 1
    domain.new_marker("marker").mark("global")
    assert ["task", "1", *["3.0000"] * 4] in [line.split() for line in profiler.dumps().splitlines()]
    profiler.dump()
    found = events(trace)
    assert " ".join(each["ph"] + each["name"] for each in found[:6]) == "Btask Bframe Eframe Etask Bevent Eevent"
    assert [each["args"]["counter"] for each in found[6:9]] == [5, 8, 7]
    assert (found[9]["cat"], found[9]["s"]) == ('say "hi",instant_marker', "g")


@pytest.mark.parametrize(
    ("key", "order"), [("total", "bca"), ("count", "cba"), ("min", "bac"), ("max", "bac"), ("avg", "bac")]
)
def test_sorting(trace, key, order):
    for name, times in {"a": [3], "b": [4, 5], "c": [1, 1, 2]}.items():
        for each in times:
            profiling.note("span", "domain", name, each)
    for ascending in False, True:
        rows = json.loads(profiler.dumps(format="json", sort_by=key, ascending=ascending))["Time"]["domain"]
        assert "".join(rows) == (order[::-1] if ascending else order)


def test_a_trace_grows_until_it_is_finished(trace):
    profiler.set_config(filename=trace, profile_memory=False, dump_period=0)
    mx.nd.ones(1)
    assert len(events(trace)) == 2
    profiler.dump(finished=False)
    mx.nd.ones(1)
    profiler.dump()
    mx.nd.ones(1)
    profiler.dump()
    assert len(events(trace)) == 4


def test_the_trace_is_written_at_exit(tmp_path):
    program = "import mxnet as mx; mx.profiler.set_state('run'); mx.nd.ones(1)"
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert "_ones" in {each["name"] for each in events(tmp_path / "profile.json")}


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: profiler.set_config(file="x"), mx.MXNetError, "no option 'file'"),
        (lambda: profiler.set_config(profile_all="maybe"), mx.MXNetError, "True or False"),
        (lambda: profiler.set_state("go"), KeyError, "'run' or 'stop'"),
        (lambda: profiler.dumps(sort_by="size"), AssertionError, "sort_by"),
        (lambda: profiler.pause("server"), NotImplementedError, "server"),
        (lambda: profiler.Event("late").stop(), mx.MXNetError, "not started"),
    ],
)
def test_bad_requests(call, kind, message):
    with pytest.raises(kind, match=message):
        call()
