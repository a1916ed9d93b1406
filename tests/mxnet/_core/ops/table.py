"""The operator table: what a row says, and the cases (one per row and dtype) that come from the files in ``rows/``."""

from __future__ import annotations

import collections
import functools
import hashlib
import importlib
import zlib
from pathlib import Path

import numpy as np

from tests.mxnet._core.ops import running
from tests.mxnet._core.ops.inputs import Input, values
from tests.oracle.recording import Raised, recorded
from tests.oracle.runner import raised

FLOATS = ("float32", "float64", "float16")
INTEGERS = ("int32", "int64", "int8", "uint8")


class Row:
    """One call of an operator. Keywords other than those below, and ``attrs``, are the operator's attributes.

    op: the name as registered, such as ``_plus_scalar`` or ``_contrib_box_nms``.
    inputs: makers from ``tests.mxnet._core.ops.inputs``, or nested lists.
    dtypes: the row runs once for each.
    grads: positions of the inputs whose gradient is checked; by default, every float input but indices.
    tol: one number or ``(rtol, atol)``, in place of the dtype's own.
    train: run in training mode.
    out: positions of the inputs that are also passed as ``out=``.
    settings: Regluon settings.
    random: check shapes, dtypes and that a seed repeats the result, but no values.
    data_dependent_shape: the values decide the shape of the output, so it cannot be inferred.
    error: True if the call must raise what MXNet raises; or, with a reason, the name of the type.
    match: a pattern that the error's message must contain.
    expect: ``f(*inputs)`` gives the outputs, in place of MXNet. Float inputs come as float64, and a float64 result
        stands for the row's dtype. Gradients are then its central differences.
    expect_grads: ``f(heads, *inputs)`` gives the list of the gradients that ``grads`` names.
    expect_inputs: with ``expect``, ``f(*inputs)`` gives ``{position: new value}`` for the inputs that are written.
    reason: why MXNet's own result does not serve.
    """

    def __init__(
        self,
        op,
        /,
        *inputs,
        dtypes=("float32",),
        grads=None,
        tol=None,
        train=False,
        out=(),
        settings=None,
        random=False,
        data_dependent_shape=False,
        error=None,
        match=None,
        expect=None,
        expect_grads=None,
        expect_inputs=None,
        reason=None,
        attrs=None,
        **more_attrs,
    ):
        if (expect or expect_grads or isinstance(error, str)) and not reason:
            raise ValueError(f"A row of {op} sets MXNet's result aside, so it needs reason=.")
        if expect_inputs and not expect:
            raise ValueError(f"A row of {op} has expect_inputs=, so it needs expect=.")
        self.op, self.attrs = op, {**more_attrs, **(attrs or {})}
        self.inputs = [item if isinstance(item, Input) else values(item) for item in inputs]
        self.dtypes = (dtypes,) if isinstance(dtypes, str) else tuple(dtypes)
        self.grads, self.tol, self.train, self.out = grads, tol, train, tuple(out)
        self.settings, self.random, self.error, self.match = settings or {}, random, error, match
        self.expect, self.expect_grads, self.expect_inputs = expect, expect_grads, expect_inputs
        self.data_dependent_shape = data_dependent_shape


class Case:
    """A row in one dtype."""

    def __init__(self, topic, row, dtype):
        self.topic, self.row, self.dtype = topic, row, dtype
        seed = zlib.crc32(row.op.encode()) // 2
        self.inputs = [item.build(seed + position, dtype) for position, item in enumerate(row.inputs)]
        wanted = row.grads
        if wanted is None:
            differentiable = [position for position, item in enumerate(row.inputs) if item.differentiable]
            wanted = () if row.random or row.error or row.out else differentiable
        self.grads = [position for position in wanted or () if self.inputs[position].dtype.kind == "f"]
        self.needs_oracle = not (row.expect or isinstance(row.error, str))
        shapes = ["x".join(map(str, data.shape)) for data in self.inputs]
        attrs = [f"{key}={getattr(value, '__name__', value)}".replace(" ", "") for key, value in row.attrs.items()]
        self.name = "-".join([row.op, *shapes, *attrs, *["train"] * row.train, dtype])

    @functools.cached_property
    def stamp(self):
        row = self.row
        dtypes = [data.dtype.name for data in self.inputs]
        text = repr((dtypes, self.grads, row.out, row.random, row.error, row.expect_grads is None))
        return [hashlib.sha256(text.encode()).hexdigest()[:8], *map(_checksum, self.inputs)]

    def record(self):
        if self.row.error:
            error = raised(running.run, self)
            if error is None:
                raise ValueError("The row expects an error, and MXNet raised none.")
            return error
        result = running.run(self, backward=self.row.expect_grads is None)
        return running.without_values(result) if self.row.random else result

    @functools.cached_property
    def expected(self):
        """The right result, in the form that ``running.run`` returns."""
        row = self.row
        if isinstance(row.error, str):
            return Raised((row.error,))
        wide = [data.astype(float) if data.dtype.kind == "f" else data for data in self.inputs]
        if row.expect:
            written = row.expect_inputs(*wide) if row.expect_inputs else {}
            outputs = [out.astype(self.dtype) if out.dtype == float else out for out in _arrays(row.expect(*wide))]
            result = {"outputs": outputs, "written": self._like_inputs(written.items()), "grads": {}}
        else:
            result = recorded(self)
        if self.grads and (row.expect or row.expect_grads):
            heads = [head.astype(float) for head in running.head_gradients(result["outputs"])]
            if row.expect_grads:
                grads = _arrays(row.expect_grads(heads, *wide))
            else:
                grads = [_central_differences(row.expect, wide, position, heads) for position in self.grads]
            result = {**result, "grads": self._like_inputs(zip(self.grads, grads, strict=True))}
        return result

    def _like_inputs(self, pairs):
        return {str(position): np.asarray(data).astype(self.inputs[position].dtype) for position, data in pairs}


def _arrays(result):
    return [np.asarray(item) for item in (result if isinstance(result, list | tuple) else [result])]


def _checksum(data):
    bounded = np.arcsinh(np.nan_to_num(data.astype(float).ravel(), nan=0.123, posinf=1e9, neginf=-1e9))
    return round(float(bounded @ np.cos(np.arange(data.size))), 7)


def _central_differences(function, inputs, position, heads, step=1e-6):
    def loss(index, shift):
        moved = [data.copy() for data in inputs]
        moved[position][index] += shift
        return sum((out * head).sum() for out, head in zip(_arrays(function(*moved)), heads, strict=True))

    shape = inputs[position].shape
    return np.reshape([(loss(index, step) - loss(index, -step)) / (2 * step) for index in np.ndindex(shape)], shape)


def topics():
    return sorted(f"ops/{path.stem}" for path in (Path(__file__).parent / "rows").glob("[!_]*.py"))


@functools.cache
def cases(topic):
    rows = importlib.import_module(f"tests.mxnet._core.ops.rows.{topic.partition('/')[2]}").ROWS
    found = [Case(topic, row, dtype) for row in rows for dtype in row.dtypes]
    seen = collections.Counter()
    for case in found:
        seen[case.name] += 1
        if seen[case.name] > 1:
            case.name += f"-{seen[case.name]}"
    return found
