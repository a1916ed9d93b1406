"""The table of ``mx.np``'s functions. Its rows, in ``rows/``, also run on the real MXNet, without pytest or PyTorch.

A row is one call, written for any NumPy. The same call runs on NumPy in float64, on ``mx.np`` and on ``F.np``:

    Row("sum", lambda np, x: np.sum(x, axis=1), normal(2, 3))
"""

import functools
import importlib
import json
import zlib
from pathlib import Path

import numpy

RECORDINGS = Path(__file__).parents[2] / "oracle" / "recordings" / "numpy"


def normal(*shape, dtype="float32"):
    """An input whose values are distinct, and stay clear of whole numbers and halves, where functions jump."""

    def make(random, shape):
        size = int(numpy.prod(shape))
        places = random.permutation(size) - size // 2
        return ((places + random.uniform(0.2, 0.8, size)) / 2 / 2 ** numpy.ceil(numpy.log2(max(size, 8) / 8))).reshape(
            shape
        )

    return Input(make, shape, dtype)


def uniform(low, high, *shape, dtype="float32"):
    return Input(lambda random, shape: random.uniform(low, high, shape), shape, dtype)


def integers(low, high, *shape, dtype="int32"):
    return Input(lambda random, shape: random.randint(low, high, shape), shape, dtype)


def booleans(*shape):
    return integers(0, 2, *shape, dtype="bool")


def given(values, dtype="float32"):
    """An input with these values, which no other shape replaces."""
    return Input(lambda random, shape: values, None, dtype)


class Input:
    def __init__(self, make, shape, dtype):
        self.make, self.shape, self.dtype = make, shape, dtype

    def build(self, seed, shape=None):
        return numpy.asarray(
            self.make(numpy.random.RandomState(seed), self.shape if shape is None else shape), self.dtype
        )


class Row:
    """One call.

    name: starts with the function's name, such as ``linalg.inv``. A space and any words tell rows of a function apart.
    call: ``call(np, *inputs)`` gives an array or a sequence of them.
    expect: ``expect(numpy, *inputs)``, where today's NumPy spells the call otherwise or lacks it.
    gradient: false where there is none, or the inputs lie on a jump.
    hybridize: false for a function that symbols lack.
    edges: false if the call, though NumPy takes it, means something else for inputs without axes or elements.
    departs: why MXNet 1.9.1 gives another dtype or other values. A call that it refuses needs no reason.
    """

    def __init__(
        self, name, call, *inputs, expect=None, gradient=True, hybridize=True, edges=True, tol=2e-5, departs=None
    ):
        self.name, self.call, self.inputs, self.expect = name, call, inputs, expect or call
        self.gradient, self.hybridize, self.edges, self.tol, self.departs = gradient, hybridize, edges, tol, departs

    def arrays(self, shapes=None):
        seed = zlib.crc32(self.name.encode()) // 2
        return [each.build(seed + place, shapes and shapes[place]) for place, each in enumerate(self.inputs)]

    def edge_arrays(self):
        """The inputs without axes, and with each axis in turn empty."""
        shapes = [each.shape for each in self.inputs]
        if not (self.edges and shapes) or None in shapes:
            return
        yield self.arrays([()] * len(shapes))
        for axis in range(1, max(map(len, shapes)) + 1):
            yield self.arrays(
                [tuple(0 if len(each) - at == axis else size for at, size in enumerate(each)) for each in shapes]
            )

    def expected(self, arrays):
        """NumPy's results, from floats in float64."""
        wide = [each.astype("float64") if each.dtype.kind == "f" else each.copy() for each in arrays]
        return [numpy.asarray(each) for each in as_list(self.expect(numpy, *wide))]


def as_list(results):
    return list(results) if isinstance(results, (list, tuple)) else [results]


def topics():
    return sorted(path.stem for path in (Path(__file__).parent / "rows").glob("[!_]*.py"))


@functools.lru_cache(None)
def rows_of(topic):
    rows = importlib.import_module(f"tests.mxnet.numpy.rows.{topic}").ROWS
    assert len({row.name for row in rows}) == len(rows), f"Two rows of {topic} have one name."
    return rows


@functools.lru_cache(None)
def recordings_of(topic):
    """By row: the ``dtypes`` that MXNet gives and its ``graph``. None where it refuses or miscomputes."""
    lines = (RECORDINGS / f"{topic}.jsonl").read_text(encoding="utf-8").splitlines()
    return {entry["row"]: entry for entry in map(json.loads, lines)}


def graph_of(row, mx):
    """The row as a symbol with the inputs x0, x1 and so on."""
    inputs = [mx.sym.var(f"x{place}").as_np_ndarray() for place in range(len(row.inputs))]
    results = row.call(mx.sym.np, *inputs)
    results = [results] if isinstance(results, mx.sym.Symbol) else results
    return mx.sym.Group([each.as_nd_ndarray() for each in results])


def run_graph(graph, arrays, mx):
    """The results of a symbol for ``mx.np`` arrays, as classic arrays."""
    inputs = [arrays[int(name[1:])].as_nd_ndarray() for name in graph.list_inputs()]
    return as_list(mx.nd.CachedOp(graph)(*inputs, **({} if inputs else {"default_ctx": mx.cpu()})))


def are_right(row, results, arrays):
    expected, slack = row.expected(arrays), min(50 * row.tol, 0.05)
    return len(results) == len(expected) and all(
        found.shape == value.shape and numpy.allclose(found, value, slack, slack, equal_nan=True)
        for found, value in zip(results, expected)  # noqa: B905
    )


def outline(text):
    """The operators of a ``-symbol.json`` text, with their attributes."""
    return [[node["op"], node.get("attrs", {})] for node in json.loads(text)["nodes"] if node["op"] != "null"]
