"""Old code gets the old behaviour under ``regluon run``, and libraries written for today's NumPy do not."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import regluon
from regluon.migration.restoring import hints, numpy_calls, stdlib_calls, tables

HERE = Path(__file__).parent
CHILDREN = """
import multiprocessing, subprocess, sys
import old_lines

if __name__ == "__main__":
    found = old_lines.failures()
    for method in multiprocessing.get_all_start_methods()[:2]:
        with multiprocessing.get_context(method).Pool(1) as pool:
            found += pool.apply(old_lines.failures)
    print(found, subprocess.call([sys.executable, "-m", "old_lines"]))
"""
PROBE = """
import numpy as np

mean = np.mean

def accepted():
    count = 0
    for attempt in lambda: np.array([[1], [2, 3]]), lambda: np.array([1], copy=False), lambda: float(np.ones(1)):
        try:
            attempt()
            count += 1
        except (TypeError, ValueError):
            pass
    return count
"""
LIBRARIES = """
import pickle, numpy as np, recent, dated, client
assert recent.mean is vars(np)["mean"] is pickle.loads(pickle.dumps(recent.mean))
assert {recent.mean: 1}[np.mean] == 1 and pickle.loads(pickle.dumps(np)) is np
print(recent.accepted(), dated.accepted(), client.accepted())
"""
FAILING = """
import threading, numpy as np
thread = threading.Thread(target=lambda: np.loads)
thread.start()
thread.join()
np.histogram([1], normed=True)
"""


@pytest.fixture
def restored(tmp_path):
    """Runs a script in the environment that ``regluon run`` makes."""

    def run(text):
        (tmp_path / "script.py").write_text(text)
        folders = Path(regluon.__file__).parent / "_startup", HERE, tmp_path / "site-packages"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
        command = [sys.executable, "script.py"]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)

    return run


def test_old_lines_hold_in_imported_modules_and_child_processes(restored):
    result = restored(CHILDREN)
    assert result.stdout == "[] 0\n", result.stderr


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="older versions refuse less")
def test_a_library_for_todays_numpy_keeps_its_errors(restored, tmp_path):
    for name, python, needs in ("recent", "3.10", "numpy"), ("dated", "3.6", "numpy"), ("client", "3.10", "mxnet"):
        folder = tmp_path / "site-packages" / f"{name}-1.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text(f"Name: {name}\nRequires-Python: >={python}\nRequires-Dist: {needs}\n")
        (folder.parent / f"{name}.py").write_text(PROBE)
    result = restored(LIBRARIES)
    assert result.stdout == "0 3 3\n", result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ever forked by default")
def test_processes_fork_unless_the_program_chooses(restored):
    assert restored("import multiprocessing as m; print(m.get_start_method())").stdout == "fork\n"
    chosen = "import multiprocessing as m; m.set_start_method('spawn'); print(m.get_start_method())"
    assert restored(chosen).stdout == "spawn\n"


@pytest.mark.clients
def test_a_list_of_numbers_and_arrays_of_one_element_is_plotted(restored):
    script = """
import mxnet as mx, numpy as np
from matplotlib.figure import Figure
(line,) = Figure().subplots().plot((-5, mx.np.ones(1), mx.nd.array([2])), [0, np.full(1, 3.0), 4], "-o")
print(line.get_xydata().tolist())
"""
    result = restored(script)
    assert result.stdout == "[[-5.0, 0.0], [1.0, 3.0], [2.0, 4.0]]\n", result.stderr


def test_every_name_in_the_tables_exists(restored):
    names = [*tables.RENAMED, *tables.REWRITTEN, *tables.CALLS]
    result = restored(f"import pkgutil; print(len([pkgutil.resolve_name(name) for name in {names}]))")
    assert result.stdout == f"{len(names)}\n", result.stderr


def test_the_table_of_calls_lists_the_adapters():
    adapters = numpy_calls.ADAPTERS | stdlib_calls.ADAPTERS
    assert {f"{module}.{name}" for module in adapters for name in adapters[module]} == set(tables.CALLS)


def test_tracebacks_give_the_remedy(restored):
    result = restored(FAILING)
    assert result.returncode == 1
    assert "Hint from regluon run: Use pickle.loads." in result.stderr
    assert result.stderr.endswith("Hint from regluon run: Pass density= in place of normed=.\n")


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("import numpy.dual", "numpy.linalg"),
        ("from numpy import MachAr", "np.finfo"),
        ("open('x', 'rU')", "Leave the letter out"),
        ("import re; re.compile('a(?i)')", "must open"),
        ("np.ones((2, 2))[[slice(1), slice(1)]]", "tuple(the_list)"),
    ],
)
def test_real_errors_find_their_remedy(line, remedy):
    with pytest.raises(Exception, match=r".") as caught:
        exec(line, {"np": np})
    assert remedy in hints.remedy_for(caught.value)


def test_other_errors_get_no_hint():
    assert hints.remedy_for(ValueError("bad")) is hints.remedy_for(AttributeError("bad")) is None
