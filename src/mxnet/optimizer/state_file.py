"""Optimizer states as MXNet 1.9.1's pickles, read without letting the file choose code to run."""

from __future__ import annotations

import copy
import io
import os
import pickle
import pickletools
import warnings
from collections import OrderedDict
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from mxnet._core import settings
from mxnet._core.errors import MXNetError
from mxnet._core.formats.signatures import diagnose_format
from mxnet.context import Context
from mxnet.lr_scheduler import LRScheduler
from mxnet.ndarray import NDArray
from mxnet.ndarray.ndarray import _numpy_class
from mxnet.ndarray.sparse import CSRNDArray, RowSparseNDArray
from mxnet.optimizer.base import Index, Optimizer, State

_PROTOCOL = 4  # the newest that every Python of MXNet 1.9.1 reads
_NUMBER_TYPES = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
_NUMBER_TYPES += ["float16", "float32", "float64"]


class _Writer(pickle.Pickler):
    """Spells NumPy's values with public names, since its own pickles name modules that NumPy 1 lacks."""

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, np.bool_):
            return bool, (bool(obj),)
        if isinstance(obj, np.generic) and obj.dtype.name in _NUMBER_TYPES:
            return getattr(np, obj.dtype.name), (obj.item(),)
        if isinstance(obj, np.ndarray) and obj.dtype.kind in "biuf":
            return np.array, (obj.tolist(), obj.dtype.name)
        return NotImplemented


def dumps(contents: Any) -> bytes:
    """Return the states, or the pair of states and optimizer, as bytes."""
    buffer = io.BytesIO()
    _Writer(buffer, _PROTOCOL).dump(contents)
    return buffer.getvalue()


class _NumberType:
    """Stands in for a pickled ``numpy.dtype``, whose real state could make NumPy read bytes as pointers."""

    def __init__(self, code: Any, *_: Any) -> None:
        self.dtype = np.dtype(code)
        if self.dtype.kind not in "biuf":
            raise pickle.UnpicklingError(f"it holds NumPy values of type {self.dtype}, which are not numbers")

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.dtype = self.dtype.newbyteorder(state[1])


class _NumberArray(np.ndarray[Any, Any]):
    """A pickled NumPy array, which takes its dtype through ``_NumberType``."""

    def __setstate__(self, state: Any) -> None:
        version, shape, dtype, fortran_order, data = state
        super().__setstate__((version, shape, _NumberType(dtype).dtype, fortran_order, data))


def _array_in_buffer(data: Any, dtype: Any, shape: Any, order: Any, axes: Any = None) -> np.ndarray[Any, Any]:
    """A NumPy array as pickle's protocol 5 stores it, which is the default since Python 3.14."""
    values = np.frombuffer(data, _NumberType(dtype).dtype).copy()
    return values.reshape(shape, order=order) if axes is None else values.reshape(shape).transpose(axes)


def _plain_data() -> dict[str, Any]:
    allowed: dict[str, Any] = {
        "mxnet.ndarray.ndarray NDArray": NDArray,
        "mxnet.ndarray.sparse RowSparseNDArray": RowSparseNDArray,
        "mxnet.ndarray.sparse CSRNDArray": CSRNDArray,
        "mxnet.context Context": Context,
        "builtins bytearray": lambda data=b"": bytearray(memoryview(data)),
        "builtins bool": bool,
        "builtins set": set,
        "builtins frozenset": frozenset,
        "collections OrderedDict": OrderedDict,
        "numpy dtype": _NumberType,
        "numpy ndarray": None,  # only ever an argument of _reconstruct
        "numpy array": lambda values, dtype: np.array(values, _NumberType(dtype).dtype),
    }
    for core in ("numpy.core", "numpy._core"):
        allowed[f"{core}.numeric _frombuffer"] = _array_in_buffer
        allowed[f"{core}.multiarray scalar"] = lambda dtype, data: np.frombuffer(data, _NumberType(dtype).dtype)[0]
        allowed[f"{core}.multiarray _reconstruct"] = lambda *_: _NumberArray((0,))
    return allowed | {f"numpy {name}": getattr(np, name) for name in _NUMBER_TYPES}


def _family(base: type) -> Iterator[type]:
    yield base
    subclasses: list[type] = base.__subclasses__()
    for subclass in subclasses:
        yield from _family(subclass)


class _Reader(pickle.Unpickler):
    """Finds plain data, and the optimizers and schedules that the program has defined. It imports nothing."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        # Of two classes with one name (a notebook cell that ran twice), the later one wins.
        defined = [*_family(LRScheduler), *_family(Optimizer), *Optimizer.opt_registry.values()]
        self._allowed = {f"{klass.__module__} {klass.__qualname__}": klass for klass in defined} | _plain_data()

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("mxnet.numpy", "ndarray"):
            return _numpy_class()
        if f"{module} {name}" not in self._allowed:
            raise MXNetError(
                f"These optimizer states refer to {module}.{name}, and loading that could run any code. If it is an "
                "Optimizer or an LRScheduler, import it first. Otherwise, if you trust the file, load it under "
                "regluon.settings(trust_pickles=True) or set REGLUON_TRUST_PICKLES=on."
            )
        return self._allowed[f"{module} {name}"]


def _check_sizes(data: bytes) -> None:
    """The unpickler allocates whatever a length or a memo index claims, before it reads on."""
    for opcode, argument, _ in pickletools.genops(data):  # raises for a length that the data does not have
        if (
            (opcode.name.endswith("PUT") or opcode.name == "FRAME")
            and isinstance(argument, int)
            and argument > len(data)
        ):
            raise pickle.UnpicklingError(f"it claims a size of {argument}, but has {len(data)} bytes")


def _damaged_field(optimizer: Optimizer) -> str | None:
    """A pickle restores whatever fields it has, so a damaged one would fail only at some later step."""
    fields, klass = vars(optimizer), type(optimizer)
    counts = fields.get("_all_index_update_counts")
    if not isinstance(counts, dict) or not all(
        isinstance(each, dict) and all(isinstance(count, Real) for count in each.values()) for each in counts.values()
    ):
        return "_all_index_update_counts"
    if not isinstance(fields.get("lr_scheduler"), LRScheduler | None) and not callable(fields["lr_scheduler"]):
        return "lr_scheduler"
    schedule: Any = fields.get("lr_scheduler")
    if type(schedule).__module__ == "mxnet.lr_scheduler":
        try:
            float(copy.deepcopy(schedule)(fields.get("num_update", 0)))  # on a copy, since a call may advance it
        except (AttributeError, TypeError, ValueError, LookupError):
            return "lr_scheduler"
    if not klass.__module__.startswith("mxnet."):  # a program's own class may need arguments, and keep other fields
        return None
    with warnings.catch_warnings(action="ignore"):
        defaults = vars(klass())
    for name, default in defaults.items():
        # MXNet's files lack our private fields, and its older versions' lack allow_np_array.
        if (name.startswith("_") and name != "_index_update_count") or name == "allow_np_array":
            continue
        if name not in fields:
            return name
        if isinstance(default, dict) and not isinstance(fields[name], dict):
            return name
        if isinstance(default, Real) and isinstance(fields[name], str | bytes | list | tuple | dict):
            return name
        if name in ("num_update", "begin_num_update", "aggregate_num") and not isinstance(fields[name], Real):
            return name
    return None


def load(path: str | os.PathLike[str]) -> tuple[dict[Index, State], Optimizer | None]:
    """As ``loads``, from a file, which any error names."""
    with open(path, "rb") as file:
        if cause := diagnose_format(file.peek(64)[:64]):
            raise MXNetError(f"Cannot load optimizer states from {os.fspath(path)!r}: {cause}")
        data = file.read()
    try:
        return loads(data)
    except MXNetError as error:
        raise MXNetError(f"Cannot load {os.fspath(path)!r}. {error}") from error


def loads(data: bytes) -> tuple[dict[Index, State], Optimizer | None]:
    """Return the states, and the optimizer if it was saved with them."""
    expected = "Expected optimizer states, as save_states writes them"
    try:
        _check_sizes(data)
        contents = pickle.loads(data) if settings.current.trust_pickles else _Reader(data).load()
    except MXNetError:
        raise
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise MXNetError(f"{expected}, but the data is damaged or of another kind: {error}") from error
    match contents:
        case dict():
            return contents, None
        case (dict() as states, Optimizer() as optimizer):
            if field := _damaged_field(optimizer):
                raise MXNetError(
                    f"{expected}, but the {type(optimizer).__name__} has no valid {field!r}. It is damaged."
                )
            return states, optimizer
    raise MXNetError(f"{expected}, got a pickled {type(contents).__name__}.")
