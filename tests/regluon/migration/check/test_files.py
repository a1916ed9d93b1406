"""Each kind of file, as people save it."""

import json

import pytest

import mxnet as mx

SOURCE = "# größe\nimport mxnet as mx\nmx.nd.planned()\n"


def notebook(*cells, **metadata):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "print 1"}, *code], "metadata": metadata})


@pytest.mark.parametrize(
    "content",
    [
        SOURCE.encode("utf-8-sig"),
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.replace("\n", "\r").encode(),
        SOURCE.replace("#", "# coding: latin-1").encode("latin-1"),
        SOURCE.replace("größe", "-*- coding: gbk -*- 训练").encode("gbk"),
    ],
)
def test_python_is_decoded_as_python_does(found, content):
    assert found(content) == [("not-built", 3)]


@pytest.mark.parametrize("content", [SOURCE.encode("utf-16"), b"x = '\xf6'", b"# coding: absent"])
def test_what_python_cannot_decode_cannot_run(found, content):
    assert found(content) == [("syntax", 1)]


def test_environments_and_hidden_folders_are_skipped(found, tmp_path):
    found("")
    (tmp_path / "conda" / "conda-meta").mkdir(parents=True)
    found("", "env/pyvenv.cfg")
    for name in ("env/a.py", "conda/a.py", ".ipynb_checkpoints/a.py", "lib/site-packages/a.py", "._a.py"):
        assert found(SOURCE, name) == []
    assert found(SOURCE, "venv/a.py") == [("not-built", 3)]  # only a folder with that name


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\n!ls 'it\nnd.planned()",
        "%%time\nx = 1\nnd.planned()",
        "x = 1\n\n%timeit -n 3 nd.planned()",
        "files = !ls\nnd.dot?\nnd.planned()",
        "!wget a \\\n  -O b\nnd.planned()",
        "if x:\n  !ls\nnd.planned()",
        "try:\n  %load_ext x\nexcept KeyError: nd.planned()",
        "!ls\nx = ('%s'\n% nd.planned())",
        "cd data\nrun = 1\nnd.planned()",
        "  x = 1\r\n  !ls\r\n  nd.planned()",
    ],
)
def test_notebooks_give_the_cell_and_the_line(found, cell):
    assert found(notebook("from mxnet import nd", cell), "a.ipynb") == [("not-built", 3, 3)]


def test_a_bad_cell_does_not_hide_the_others(found):
    cells = "%%bash\necho 'a' b", "!ls\nprint 1", "!pip install -q mxnet-cu101==1.7.0 d2l", SOURCE
    assert found(notebook(*cells), "a.ipynb") == [("not-built", 5, 3), ("python-2", 3, 2), ("requirement", 4, 1)]


def test_notebooks_of_format_3_and_of_other_languages(found):
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": SOURCE}]}]}
    assert found(json.dumps(old), "a.ipynb") == [("not-built", 1, 3)]
    assert found(notebook("f <- function(x) {", kernelspec={"language": "R"}), "a.ipynb") == []


@pytest.mark.parametrize("content", ["", '{"cells": [', "[]", '{"cells": [1]}'])
def test_a_damaged_notebook_is_named(found, content):
    assert found(content, "a.ipynb") == [("unreadable", 1)]


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("requirements.txt", "# mxnet\nmxnet_cu102mkl>=1.5  # GPU\nnumpy==1.16.6\nnumpy>=1.16\nmxnet-x\n-e .", [2, 3]),
        ("requirements-gpu.txt", "scipy\r\nMXNet==1.6.0 \\\r\n --hash=sha256:00".encode("utf-16"), [2]),
        ("requirements/base.txt", "gluonts[mxnet]\nnumpy<1.17; python_version < '3'", [1]),
        ("setup.py", "setup(\nkeywords=['mxnet'],\ninstall_requires=['six',\n'mxnet<2'])", [4]),
        ("setup.cfg", "[metadata]\nkeywords = mxnet\n[options]\ninstall_requires =\n  mxnet>=1", [5]),
        ("pyproject.toml", "[project]\nkeywords = ['mxnet']\ndependencies = [\n  'mxnet==1.8',\n]", [4]),
        ("environment.YAML", "dependencies:\n- mxnet", [2]),
        ("environment.yml", "name: mxnet\ndependencies:\n- numpy=1.16.4=py37_0\n- pip:\n  - mxnet==1.5.0", [3, 5]),
    ],
)
def test_requirements(found, name, content, lines):
    assert found(content, name) == [("requirement", line) for line in lines]


def test_mxnet_2_cannot_run(found):
    assert found("mxnet>=2.0.0b1", "requirements.txt") == [("mxnet-version", 1)]


def test_graphs(found):
    graph = mx.sym.tanh(mx.sym.relu(mx.sym.var("data"), name="a"), name="b").tojson()
    line = next(number for number, text in enumerate(graph.splitlines(), 1) if '"tanh"' in text)
    assert found(graph, "m-symbol.json") == []
    assert found(graph.replace('"tanh"', '"_from_a_fork"'), "m-symbol.json") == [("missing-operator", line)]
    assert found(graph[:50], "m-symbol.json") == [("invalid-graph", 1)]
