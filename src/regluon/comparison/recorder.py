"""Records a model's run, layer by layer, for ``regluon compare``.

This file stands alone: it needs only NumPy and MXNet 1.6 to 1.9 (or Regluon), on Python 3.6 or later.

    python recorder.py MODEL SIDE --shape 8,3,32,32 -o FILE

A recording is an uncompressed zip of JSON and ``.npy`` members. ``start.json`` has the format's version, the plan, the
inputs and the first weights, ``side.json`` says how the side ran, and ``step-N.json`` lists each block's calls and the
parameters after each phase. In these, an array is the name of its member.
"""

import argparse
import collections
import contextlib
import functools
import json
import os
import platform
import random
import re
import runpy
import sys
import threading
import uuid
import zipfile
from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

import numpy as np

import mxnet as mx

FORMAT, VERSION = "regluon-recording", 1
RATE = 1e-4
STEPS = 2
AMPERE = 80  # the first compute capability with TF32
UNTRACKED = "untracked"  # in place of a gradient that autograd had no reason to compute; None is one of zeros
DTYPES = ("float16", "float32", "float64")
LOSS_HEADS = re.compile(r"Softmax|(Softmax|SVM|.+Regression)Output|softmax_cross_entropy|CTCLoss")  # input 1 is a label
ON_REGLUON = "mxnet._core" in sys.modules
Json = Dict[str, Any]


class RecordingError(Exception):
    """A one-line reason why a side cannot be run or read."""


def one_line(error: BaseException) -> str:
    lines = [line.strip() for line in str(error).splitlines() if line.strip()] or [""]
    if isinstance(error, RecordingError):
        return " ".join(lines)
    # MXNet puts the stack of its C++ before the message.
    return "{}: {}".format(type(error).__name__, lines[-1] if lines[0].startswith("Traceback") else lines[0])


# The file


class Start(NamedTuple):
    """What both sides begin with. ``new_plan`` makes the plan."""

    plan: Json
    inputs: List[np.ndarray]
    weights: Dict[str, np.ndarray]


class Writer:
    """Streams arrays and JSON into an archive."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.folder, self.count = archive, "start", 0
        self.recent: collections.OrderedDict = collections.OrderedDict()

    def put(self, values: np.ndarray, slot: Any = None) -> str:
        """Store an array, unless it equals a recent one: a layer's output is most often the next one's input."""
        slot = slot or (values.shape, values.flat[:: values.size // 16 + 1].tobytes())
        name, earlier = self.recent.pop(slot, (None, None))
        if name is None or earlier.dtype != values.dtype or not identical(earlier, values):
            name, self.count = "{}/{}.npy".format(self.folder, self.count), self.count + 1
            with self.archive.open(name, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, values, allow_pickle=False)
        self.recent[slot] = name, values
        for old in [each for each in self.recent if isinstance(each, tuple)][:-24]:
            del self.recent[old]
        return name

    def put_json(self, name: str, content: Json) -> None:
        self.archive.writestr(name + ".json", json.dumps(content))

    def put_start(self, start: Start) -> None:
        inputs = [self.put(each) for each in start.inputs]
        weights = {name: self.put(each, name) for name, each in start.weights.items()}
        content = {"format": FORMAT, "version": VERSION, "plan": start.plan, "inputs": inputs, "weights": weights}
        self.put_json("start", content)


def identical(first: np.ndarray, second: np.ndarray) -> bool:
    if first.shape != second.shape:
        return False
    equal = first == second
    return bool(equal.all() or (equal | ((first != first) & (second != second))).all())


@contextlib.contextmanager
def writing(path: str) -> Iterator[Writer]:
    """The file appears whole or not at all."""
    partial = "{}.{}.partial".format(path, uuid.uuid4().hex[:8])
    try:
        archive = zipfile.ZipFile(partial, "w")
    except OSError as error:
        raise RecordingError("Cannot write {}: {}.".format(path, error.strerror)) from None
    try:
        with archive:
            yield Writer(archive)
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.remove(partial)


class Reader:
    """Reads a recording's members on demand."""

    def __init__(self, path: str) -> None:
        self.path = path
        with self.checking():
            self.archive = zipfile.ZipFile(path)

    @contextlib.contextmanager
    def checking(self) -> Iterator[None]:
        try:
            yield
        except (RecordingError, MemoryError):
            raise
        except Exception as error:
            message = "{} is not a recording, or is damaged ({}). Record it again."
            raise RecordingError(message.format(self.path, one_line(error))) from None

    def get(self, name: str) -> np.ndarray:
        with self.checking(), self.archive.open(name) as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            if member.read(1) or values.dtype.kind not in "biuf":
                raise ValueError(name + " is not an array of numbers")
            return values

    def get_json(self, name: str) -> Json:
        with self.checking():
            return dict(json.loads(self.archive.read(name + ".json").decode()))

    def get_start(self) -> Start:
        content = self.get_json("start")
        with self.checking():
            if content["format"] != FORMAT:
                raise ValueError("start.json is of another format")
            if content["version"] != VERSION:
                message = "{} has version {} of the recording format, and this release reads {}. Upgrade Regluon."
                raise RecordingError(message.format(self.path, content["version"], VERSION))
            plan = {key: content["plan"][key] for key in new_plan(1, False, "all")}
            weights = {name: self.get(each) for name, each in content["weights"].items()}
            return Start(plan, [self.get(each) for each in content["inputs"]], weights)


# Models


def join(path: str, name: str) -> str:
    return path + "." + name if path else name


def blocks_of(net: Any) -> List[Tuple[str, Any]]:
    """Each block with its path. A shared block goes by its first."""
    found: Dict[int, Tuple[str, Any]] = {}
    pending = [("", net)]
    while pending:
        path, block = pending.pop()
        if id(block) not in found:
            found[id(block)] = path, block
            pending.extend((join(path, key), child) for key, child in reversed(list(block._children.items())))
    return list(found.values())


def parameters_of(net: Any) -> Dict[str, Any]:
    """Each parameter by its path. Those that are no block's attribute go by their name, less the prefix."""
    blocks = blocks_of(net)
    named = [(join(path, key), each) for path, block in blocks for key, each in block._reg_params.items()]
    for path, block in blocks:
        for name, each in block.params.items():
            named.append((join(path, name[len(block.prefix) :] if name.startswith(block.prefix) else name), each))
    return dict(reversed(list({id(each): (name, each) for name, each in reversed(named)}.values())))


def seed_all(seed: int) -> None:
    mx.random.seed(seed)
    np.random.seed(seed)
    random.seed(seed)


def load_model(model: str, input_count: int) -> Any:
    """A new block from a zoo name, ``file.py:function`` or a checkpoint's prefix."""
    seed_all(0)
    with mx.name.NameManager():  # automatic names are then the same in every build
        return adopt_modes(_build(model, input_count))


def versions() -> Dict[str, str]:
    found = {"python": platform.python_version(), "mxnet": mx.__version__, "numpy": np.__version__}
    if ON_REGLUON:
        found["regluon"] = __import__("regluon").__version__
    return found


def uses_numpy_arrays() -> bool:
    return hasattr(mx, "is_np_array") and bool(mx.is_np_array())


def adopt_modes(net: Any) -> Any:
    """Switch this thread to ``mx.np`` if a block of ``net`` runs with it, as one under ``@use_np`` does."""
    seen: List[bool] = []
    net.apply(lambda block: seen.append(uses_numpy_arrays()))
    if any(seen):
        mx.npx.set_np()
    return net


def new_array(values: np.ndarray, ctx: Any, dtype: Any, like: Any = None) -> Any:
    """An array of the class of ``like``, or of the one that Gluon makes."""
    is_numpy = uses_numpy_arrays() if like is None else type(like).__name__ == "ndarray"
    return mx.np.array(values, dtype=dtype, ctx=ctx) if is_numpy else mx.nd.array(values, ctx=ctx, dtype=dtype)


def _build(model: str, input_count: int) -> Any:
    path, _, function = model.rpartition(":")
    if path.endswith(".py"):
        if not os.path.isfile(path):
            raise RecordingError("The model's file {} does not exist.".format(path))
        sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
        try:
            members = runpy.run_path(path, run_name="compared_model")
            if not callable(members.get(function)):
                raise RecordingError("{} has no function {!r}.".format(path, function))
            net = members[function]()
        finally:
            sys.path.remove(os.path.dirname(os.path.abspath(path)))
        if not isinstance(net, mx.gluon.Block):
            raise RecordingError("{} must return a Gluon block, but returned {}.".format(model, type(net).__name__))
        return net
    if os.path.isfile(model + "-symbol.json"):
        return _load_checkpoint(model, input_count)
    named = re.fullmatch(r"(.+)-(symbol\.json|\d+\.params)", model)
    if named or model.endswith(".py"):
        wanted = "the checkpoint's prefix, " + named.group(1) if named else "its function too, as in file.py:build"
        raise RecordingError("The model {!r} is a file's name. Give {}.".format(model, wanted))
    try:
        return mx.gluon.model_zoo.vision.get_model(model)
    except ValueError:
        message = "The model {0!r} is not a zoo name, file.py:function, or the prefix of a file {0}-symbol.json."
        raise RecordingError(message.format(model)) from None


class _Checkpoint:
    """The ``inputs`` of a saved graph, of which labels may be left out."""

    def __init__(self, prefix: str, epoch: int, graph: Any, inputs: List[str]) -> None:
        self.prefix, self.epoch, self.graph, self.inputs = prefix, epoch, graph, inputs

    def given_inputs(self, count: int) -> List[str]:
        """The names that ``count`` arrays stand for."""
        unlabelled = [name for name in self.inputs if not name.endswith("label")]
        for names in (self.inputs, unlabelled):
            if len(names) == count:
                return names
        labels = self._labels()
        data = [name for name in unlabelled if name not in labels]
        if len(data) == count:
            return data
        message = "The checkpoint {} takes {} inputs ({}), but got {}."
        message = message.format(self.prefix, len(self.inputs), ", ".join(self.inputs), count)
        if count < len(self.inputs):
            first = sorted(data, key=lambda name: not name.startswith("data"))[:count]
            message += " " + self._remedies([name for name in self.inputs if name not in first])
        raise RecordingError(message)

    def _labels(self) -> Set[str]:
        """The variables that reach a loss head as its label, and never as its data."""
        nodes = json.loads(self.graph.tojson())["nodes"]
        sources: List[Set[str]] = []
        labels: Set[str] = set()
        data: Set[str] = set()
        for node in nodes:
            operands = [sources[each[0]] for each in node["inputs"]]
            sources.append(({node["name"]} & set(self.inputs) if node["op"] == "null" else set()).union(*operands))
            if LOSS_HEADS.fullmatch(node["op"]) and len(operands) > 1:
                data |= operands[0]
                labels |= operands[1]
        return labels - data

    def check_label_shapes(self, labels: List[str], shapes: Sequence[Tuple[int, ...]]) -> None:
        given = dict(zip((name for name in self.inputs if name not in labels), shapes))  # noqa: B905
        found = dict(zip(self.graph.list_arguments(), self.graph.infer_shape_partial(**given)[0] or ()))  # noqa: B905
        unknown = [name for name in labels if not found.get(name) or min(found[name]) < 1]
        if unknown:
            message = "The checkpoint {} is a training graph, and the shape of {} does not follow from its data. {}"
            raise RecordingError(message.format(self.prefix, ", ".join(unknown), self._remedies(labels)))

    def _remedies(self, missing: List[str]) -> str:
        text = "Give every input with --input or --shape, in the order {}.".format(", ".join(self.inputs))
        kept = self._outputs_before(set(missing))
        if not kept:
            return text
        code = (
            "graph, args, aux = mx.model.load_checkpoint({0!r}, {1}); "
            "mx.model.save_checkpoint({2!r}, {1}, mx.sym.Group([graph.get_internals()[n] for n in {3!r}]), args, aux)"
        ).format(self.prefix, self.epoch, self.prefix + "-cut", kept)
        return "{} Or cut the graph before it needs {}, and compare {}-cut: {}".format(
            text, ", ".join(missing), self.prefix, code
        )

    def _outputs_before(self, missing: Set[str]) -> List[str]:
        """The last results that can be computed without the ``missing`` inputs."""
        kept, seen, pending = [], set(), list(self.graph)
        while pending:
            symbol = pending.pop(0)
            name, children, needed = symbol.list_outputs()[0], symbol.get_children(), set(symbol.list_inputs())
            if children is not None and name not in seen:
                seen.add(name)
                if needed & missing:
                    pending.extend(children)
                elif needed.intersection(self.inputs):
                    kept.append(name)
        return kept


def zero_labels(net: Any) -> List[str]:
    """A checkpoint's labels that were left out, and so are zeros."""
    return list(getattr(net, "_zero_labels", ()))


def _load_checkpoint(prefix: str, input_count: int) -> Any:
    folder, stem = os.path.split(os.path.abspath(prefix))
    epochs = [name for name in os.listdir(folder) if re.fullmatch(re.escape(stem) + r"-\d+\.params", name)]
    if not epochs:
        raise RecordingError("The checkpoint {0} has no weights: expected a file like {0}-0000.params.".format(prefix))
    latest = os.path.join(folder, max(epochs, key=lambda name: (len(name), name)))
    with open(prefix + "-symbol.json", "rb") as file:
        has_numpy_shapes = b'"is_np_shape"' in file.read()
    if has_numpy_shapes or uses_numpy_arrays():  # a graph's operators all run on classic arrays
        mx.npx.set_np(shape=True, array=False)
    saved: Any = mx.nd.load(latest)
    weights = {re.sub("^(arg|aux):", "", name): saved[name] for name in saved}
    graph = mx.sym.load(prefix + "-symbol.json")
    names = [name for name in graph.list_inputs() if name not in weights]
    if all(re.fullmatch(r"data\d+", name) for name in names):
        names.sort(key=lambda name: int(name[4:]))
    checkpoint = _Checkpoint(prefix, int(latest[: -len(".params")].rpartition("-")[2]), graph, names)
    given = checkpoint.given_inputs(input_count)
    net = mx.gluon.SymbolBlock(graph, [mx.sym.var(name) for name in given])
    vars(net).update(_checkpoint=checkpoint, _zero_labels=[name for name in names if name not in given])
    for name, param in net.params.items():
        if name in weights:
            assign(param, weights[name].asnumpy(), mx.cpu())
        else:
            param.grad_req, param.init = "null", mx.init.Zero()
    return net


def assign(param: Any, values: np.ndarray, ctx: Any) -> None:
    param.shape = values.shape
    param._data = param._grad = param._var = None
    param.initialize(mx.init.Zero(), ctx, mx.init.Zero(), force_reinit=True)
    param.set_data(new_array(values, ctx, param.dtype))


class _Operator(mx.gluon.HybridBlock):
    """One node of a graph. ``operands`` has a parameter's name for each input that is one, and else None."""

    def __init__(self, node: Json, operands: List[Optional[str]], params: Dict[str, Any]) -> None:
        super().__init__(prefix=node["name"] + "_")
        self.operator, self.operands = node["op"], operands
        attrs = node.get("attrs", {})
        self.attributes = {key: value for key, value in attrs.items() if not key.startswith("__")}
        self._reg_params.update(params)

    def cast(self, dtype: Any) -> None:
        for param in self._reg_params.values():
            param.cast("float32" if "BatchNorm" in self.operator and np.dtype(dtype) == np.float16 else dtype)

    def hybrid_forward(self, F: Any, x: Any, *args: Any, **params: Any) -> Any:
        given = iter((x, *args))
        inputs = [next(given) if name is None else params[name] for name in self.operands]
        if LOSS_HEADS.fullmatch(self.operator) and len(inputs) > 1:  # MXNet leaves a label's gradient unwritten
            inputs[1] = F.BlockGrad(inputs[1])
        if self.operator.startswith("_np"):
            return self._as_graph(F, inputs, x)
        homes = [(F.op, ""), (F._internal, "")]
        homes += [(getattr(F, name), "_" + name + "_") for name in ("contrib", "linalg", "image")]
        for home, prefix in homes:
            if self.operator.startswith(prefix) and hasattr(home, self.operator[len(prefix) :]):
                result = getattr(home, self.operator[len(prefix) :])(*inputs, **self.attributes)
                return list(result) if F is mx.sym and len(result.list_outputs()) > 1 else result
        raise RecordingError("This MXNet has no operator {}.".format(self.operator))

    def _as_graph(self, F: Any, inputs: List[Any], beside: Any) -> Any:
        """The functions of ``mx.np`` do not take a node's attributes, so it runs as a graph of its own."""
        names = ["input{}".format(position) for position in range(len(inputs))]
        nodes: List[Json] = [{"op": "null", "name": name, "inputs": []} for name in names]
        sources = [[position, 0, 0] for position in range(len(names))]
        attrs = {key: value for key, value in self.attributes.items() if key != "ctx"}
        nodes.append({"op": self.operator, "name": self.name, "attrs": attrs, "inputs": sources})
        document = {"nodes": nodes, "arg_nodes": list(range(len(names))), "heads": [[len(names), 0, 0]]}
        document["attrs"] = {"is_np_shape": ["int", 1], "mxnet_version": ["int", 10901]}
        every_value = mx.sym.load_json(json.dumps(document)).get_internals()
        graph = mx.sym.Group(list(every_value)[len(names) :])
        if F is not mx.sym and inputs:
            return mx.nd.CachedOp(graph)(*inputs)
        if F is not mx.sym:  # MXNet's CachedOp needs an input
            with mx.autograd.pause():
                made = graph.eval(beside.context)
            return made if len(made) > 1 else made[0]
        result = graph(**dict(zip(names, inputs)))  # noqa: B905
        return list(result) if len(result.list_outputs()) > 1 else result


class _Graph(mx.gluon.HybridBlock):
    """What a SymbolBlock turns into, so that each of its nodes is a layer and can run eagerly."""

    entries: List[int]
    program: List[Tuple[int, str, List[Any]]]
    heads: List[Any]

    def cast(self, dtype: Any) -> None:
        for child in self._children.values():
            child.cast(dtype)

    def hybrid_forward(self, F: Any, x: Any, *args: Any, **params: Any) -> Any:
        inputs = split((x, *args), unique=False)[0]
        values = {index: [inputs[position]] for position, index in enumerate(self.entries)}
        for index, name, sources in self.program:
            # A node without data still needs an argument, which tells arrays from symbols.
            result = self._children[name](*([values[each[0]][each[1]] for each in sources] or inputs[:1]))
            values[index] = list(result) if isinstance(result, (list, tuple)) else [result]
        outputs = [values[each[0]][each[1]] for each in self.heads]
        return outputs[0] if len(outputs) == 1 else outputs


def expand_graphs(net: Any) -> None:
    for _, block in blocks_of(net):
        if not issubclass(type(block), mx.gluon.SymbolBlock):
            continue
        inputs, symbol = block._cached_graph
        graph = json.loads(symbol.tojson())
        nodes, params = graph["nodes"], dict(block.params.items())
        held = {index: params.get(node["name"]) for index, node in enumerate(nodes) if node["op"] == "null"}
        if any("subgraphs" in node for node in nodes) or any(held.get(head[0]) for head in graph["heads"]):
            continue
        block.__class__ = _Graph
        vars(block).update(_reg_params={}, _cached_graph=(), _cached_op=None, _in_format=None, _out_format=None)
        variables = {nodes[index]["name"]: index for index in held}
        block.entries, block.program = [variables.get(each.name, -1) for each in inputs], []
        block.heads = graph["heads"]
        for index, node in enumerate(nodes):
            if index in held:
                continue
            own = [held.get(source[0]) for source in node["inputs"]]
            operands = [None if param is None else _role(param, own) for param in own]
            name = node["name"] if node["name"] not in block._children else "{}_{}".format(node["name"], index)
            block._children[name] = _Operator(node, operands, {key: own[at] for at, key in enumerate(operands) if key})
            block.program.append((index, name, [each for at, each in enumerate(node["inputs"]) if not operands[at]]))


def _role(param: Any, siblings: Sequence[Any]) -> str:
    """The name that a Gluon layer would give a node's parameter."""
    for role in ("weight", "bias", "gamma", "beta", "running_mean", "running_var", "moving_mean", "moving_var"):
        if [each for each in siblings if each is not None and each.name.endswith(role)] == [param]:
            return role.replace("moving", "running")
    return str(param.name).replace(".", "_")


def store_densely(net: Any) -> None:
    """Make the sparse parameters dense, so that they need no Trainer and can be read whole."""
    for param in parameters_of(net).values():
        if param._stype != "default":
            param._stype, param._var = "default", None
            param.row_sparse_data = functools.partial(_masked_rows, param)
            if param._data is not None:
                assign(param, param._data[0].asnumpy(), mx.cpu())
    for _, block in blocks_of(net):
        if type(block) is mx.gluon.contrib.nn.SparseEmbedding:  # whose lookup needs no mask
            block.forward = functools.partial(_look_up, block)


def _operators_and_table(param: Any, ids: Any) -> Tuple[Any, Any]:
    return (mx.sym, param.var()) if isinstance(ids, mx.sym.Symbol) else (mx.nd, param.data(ids.context))


def _look_up(block: Any, ids: Any) -> Any:
    operators, table = _operators_and_table(block.weight, ids)
    return operators.Embedding(operators.BlockGrad(ids), table, name="fwd", **block._kwargs)


def _masked_rows(param: Any, row_id: Any) -> Any:
    operators, table = _operators_and_table(param, row_id)
    ids = row_id.reshape((-1,))
    ones = operators.ones_like(ids).astype(param.dtype)
    mask = operators.BlockGrad(operators.scatter_nd(ones, ids.reshape((1, -1)), shape=param.shape[:1]))
    return operators.broadcast_mul(table, mask.reshape((-1,) + (1,) * (len(param.shape) - 1)))


def initialize(net: Any, inputs: Sequence[np.ndarray]) -> None:
    """Give seeded values to the parameters that have none."""
    store_densely(net)
    seed_all(0)
    params = list(parameters_of(net).values())
    for param in params:
        if param._data is None and not param._deferred_init:
            matrix = param.shape is not None and len(param.shape) > 1
            param.initialize(ctx=mx.cpu(), default_init=mx.init.Xavier() if matrix else mx.init.Uniform())
    if any(param._data is None for param in params):
        for param in params:
            param.reset_ctx(mx.cpu())
        floats = [np.dtype(param.dtype).name for param in params if np.dtype(param.dtype).kind == "f"]
        if not isinstance(net, mx.gluon.SymbolBlock):
            net.hybridize(False)
        with mx.autograd.record(train_mode=False):  # some models have layers that run only while recording
            net(*[to_array(each, floats[0] if floats else "float32", mx.cpu()) for each in inputs])


def first_weights(net: Any, inputs: Sequence[np.ndarray]) -> Dict[str, np.ndarray]:
    """The weights that ``net`` has, and seeded ones where it has none. This uses ``net`` up."""
    if zero_labels(net):
        net._checkpoint.check_label_shapes(zero_labels(net), [each.shape for each in inputs])
    initialize(net, inputs)
    expand_graphs(net)
    return {name: each.list_data()[0].asnumpy() for name, each in parameters_of(net).items() if each._data is not None}


def prepare(net: Any, start: Start, dtype: str, ctx: Any, hybrid: bool) -> Dict[str, Any]:
    """Give ``net`` the first weights on one context, and return the parameters that have them."""
    store_densely(net)
    expand_graphs(net)
    params = parameters_of(net)
    missing = sorted(set(start.weights) - set(params))
    extra = sorted(name for name, each in params.items() if name not in start.weights and each._data is not None)
    if missing or extra:
        message = "The model and the first weights do not match: only one of them has {}. Use one model for both sides."
        raise RecordingError(message.format((missing + extra)[0]))
    types = {np.dtype(each.dtype).name for each in params.values()}
    if dtype != "float32" or "float64" in types or "float16" in types:
        net.cast(dtype)
    for name, values in start.weights.items():
        assign(params[name], values, ctx)
    for _, block in blocks_of(net):
        for key, held in vars(block).items():
            if isinstance(held, mx.nd.NDArray):  # a constant that is no parameter, which cast() does not reach
                values = held.asnumpy()
                vars(block)[key] = to_array(values, dtype if dtype != "float32" else values.dtype, ctx, held)
        rates = dropout_of(block)
        if start.plan["dropout"] not in ("all", rates.kind):
            rates.settings.update(dict.fromkeys(rates.keys, 0))
    net.hybridize(hybrid)
    return {name: each for name, each in params.items() if name in start.weights}


class DropoutRates(NamedTuple):
    """Where a block has its dropout rates: under ``keys`` in ``settings``."""

    kind: str  # a recording shows the masks of "layers", but not "recurrent" ones
    settings: Json
    keys: List[str]

    def values(self) -> List[float]:
        return [float(self.settings[key]) for key in self.keys]


def dropout_of(block: Any) -> DropoutRates:
    operator = getattr(block, "operator", None)
    if operator in ("Dropout", "RNN"):
        block.attributes.setdefault("p", 0.5 if operator == "Dropout" else 0)
        return DropoutRates("layers" if operator == "Dropout" else "recurrent", block.attributes, ["p"])
    if isinstance(block, mx.gluon.nn.Dropout):
        return DropoutRates("layers", vars(block), ["_rate"])
    rnn = mx.gluon.rnn
    if not isinstance(block, (rnn.RecurrentCell, rnn.RNN, rnn.LSTM, rnn.GRU)):
        return DropoutRates("", {}, [])
    names = "_dropout", "_rate", "zoneout_outputs", "zoneout_states", "drop_inputs", "drop_states", "drop_outputs"
    keys = [name for name in names if isinstance(vars(block).get(name), float)]
    return DropoutRates("recurrent", vars(block), keys)


def is_whole(values: np.ndarray) -> bool:
    """Gluon programs commonly hold indices, lengths and labels as floats."""
    return all(np.array_equal(each, np.trunc(each)) for each in (values.flat[:64], values))


def to_array(values: np.ndarray, dtype: Any, ctx: Any, like: Any = None) -> Any:
    if values.dtype.kind != "f":
        dtype = values.dtype
    elif dtype == "float16" and is_whole(values) and not identical(values.astype(dtype), values):
        dtype = "float32"  # float16 would turn an index above 2048 into its neighbour
    return new_array(values, ctx, dtype, like)


# Watching


def split(nest: Any, unique: bool = True, identity: Callable[[Any], Any] = id) -> Tuple[List[Any], Any]:
    """The arrays or symbols in nested arguments, and a layout in JSON from which ``rebuild`` makes them again."""
    found: List[Any] = []
    positions: Dict[Any, int] = {}

    def visit(item: Any) -> Any:
        if isinstance(item, (mx.nd.NDArray, mx.sym.Symbol)):
            if not unique or identity(item) not in positions:
                positions[identity(item)] = len(found)
                found.append(item)
            return ["array", positions[identity(item)]]
        if isinstance(item, (list, tuple)):
            return ["list" if isinstance(item, list) else "tuple", [visit(each) for each in item]]
        if isinstance(item, dict) and all(isinstance(key, str) for key in item):
            return ["dict", {key: visit(each) for key, each in item.items()}]
        return ["value", item] if item is None or isinstance(item, (bool, int, float, str)) else ["object", None]

    return found, visit(nest)


def rebuild(layout: Any, arrays: Sequence[Any]) -> Any:
    kind, content = layout
    if kind in ("list", "tuple"):
        items = [rebuild(each, arrays) for each in content]
        return items if kind == "list" else tuple(items)
    if kind == "dict":
        return {key: rebuild(each, arrays) for key, each in content.items()}
    if kind == "object":
        raise RecordingError("A layer takes or returns an object that a recording cannot hold.")
    return arrays[content] if kind == "array" else content


def _substitute(nest: Any, arrays: Dict[int, Any]) -> Any:
    if isinstance(nest, dict):
        items = {key: _substitute(each, arrays) for key, each in nest.items()}
        return nest if all(items[key] is nest[key] for key in nest) else type(nest)(items)
    if isinstance(nest, (list, tuple)):
        parts = [_substitute(each, arrays) for each in nest]
        if all(part is nest[at] for at, part in enumerate(parts)):
            return nest
        return type(nest)(*parts) if hasattr(nest, "_fields") else type(nest)(parts)
    return arrays.get(id(nest), nest)


class _Tap(mx.autograd.Function):
    """The identity, which shows its gradient to ``receive``."""

    def __init__(self, receive: Callable[[np.ndarray], None]) -> None:
        super().__init__()
        self.receive = receive

    def forward(self, *inputs: Any) -> Any:
        return inputs[0] if ON_REGLUON else inputs[0].copy()

    def backward(self, *grads: Any) -> Any:
        values = grads[0].asnumpy()
        self.receive(values)
        # Handed back in oneDNN's blocked layout, a gradient comes out of MXNet's next ReLU scrambled.
        return grads[0] if ON_REGLUON else new_array(values, grads[0].context, values.dtype, grads[0])


def call_id(parent: Optional[Json], path: str) -> str:
    """Names a call by its callers and by its count among its like, which every side does alike."""
    if parent is None:
        return path
    count = parent.setdefault("counts", {})[path] = parent.get("counts", {}).get(path, -1) + 1
    return "{}/{}#{}".format(parent["id"], path, count)


class Watcher:
    """Notes each call of each block, with a port (a value and its gradient) for each array that enters or leaves."""

    writer: Writer

    def __init__(self, net: Any, params: Dict[str, Any], gradients: bool) -> None:
        self.gradients, self.clock, self.lock = gradients, 0, threading.Lock()
        self.calls: List[Json] = []
        self.stack: List[Json] = []
        self.ports: Dict[int, Tuple[Any, Json]] = {}
        for path, block in blocks_of(net):
            block.forward = functools.partial(self.forward, path, block, block.forward)
        for name, param in params.items():
            param.data = functools.partial(self.read, name, param.data)

    def read(self, name: str, method: Any, *args: Any, **kwargs: Any) -> Any:
        if self.stack and name not in self.stack[-1]["params"]:
            self.stack[-1]["params"].append(name)
        return method(*args, **kwargs)

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    @contextlib.contextmanager
    def calling(self, path: str, block: Any) -> Iterator[Json]:
        parent = self.stack[-1] if self.stack else None
        call: Json = {"id": call_id(parent, path), "parent": parent and parent["id"], "layer": path, "params": []}
        call.update(kind=getattr(block, "operator", type(block).__name__), enter=self.tick())
        call["chain"] = type(block) in (mx.gluon.nn.Sequential, mx.gluon.nn.HybridSequential)
        self.calls.append(call)
        self.stack.append(call)
        try:
            yield call
        finally:
            self.stack.pop()
            call.pop("counts", None)
            call["exit"] = self.tick()

    def forward(self, path: str, block: Any, method: Any, *args: Any, **kwargs: Any) -> Any:
        if any(isinstance(each, mx.sym.Symbol) for each in split(args)[0]):
            return method(*args, **kwargs)
        in_chain = bool(self.stack) and self.stack[-1]["chain"]
        with self.calling(path, block) as call:
            (args, kwargs), call["inputs"], call["arguments"] = self.tap((args, kwargs), in_chain)
            if call["kind"] == "Embedding" and args and not ON_REGLUON:  # MXNet refuses a gradient for indices
                args = (args[0].detach(), *args[1:])
            result, call["outputs"], call["result"] = self.tap(method(*args, **kwargs), call["chain"])
        return result

    def tap(self, nest: Any, only_use: bool) -> Tuple[Any, List[Json], Any]:
        """If this is the ``only_use`` of the arrays, those that just left a tap need no second one."""
        arrays, layout = split(nest)
        tapped, ports = {}, []
        latest, self.ports = self.ports, {}
        for array in arrays:
            result, port = latest[id(array)] if only_use and id(array) in latest else self.open_port(array)
            if result is not array or (only_use and id(array) in latest):
                self.ports[id(result)] = result, port
            tapped[id(array)] = result
            ports.append(port)
        return _substitute(nest, tapped), ports, layout

    def open_port(self, array: Any) -> Tuple[Any, Json]:
        port: Json = {"value": self.writer.put(array.asnumpy()), "grad": UNTRACKED}
        if self.gradients and mx.autograd.is_recording() and self.is_tracked(array):
            port["grad"] = None
            return _Tap(functools.partial(self.receive, port))(array), port
        return array, port

    def receive(self, port: Json, gradient: np.ndarray) -> None:
        with self.lock:  # MXNet runs backward on several threads
            port["grad"] = self.writer.put(gradient)

    def is_tracked(self, array: Any) -> bool:
        return bool(np.dtype(array.dtype).kind == "f")

    def finish(self) -> List[Json]:
        calls, self.calls, self.ports = self.calls, [], {}
        return calls


# Running a side


def parse_side(text: str, others: Optional[Callable[[str, Json], bool]] = None) -> Json:
    """The words of a SIDE. ``others(word, side)`` may take those that only Regluon knows."""
    side: Json = {}
    for word in (each.strip() for each in text.split(",")):
        if re.fullmatch(r"(cpu|gpu)(:\d+)?", word):
            choice: Json = {"context": word if ":" in word else word + ":0"}
        elif word in DTYPES:
            choice = {"dtype": word}
        elif word in ("hybrid", "eager"):
            choice = {"hybrid": word == "hybrid"}
        elif word in ("predict", "train"):
            choice = {"training": word == "train"}
        else:
            choice = {}
            if others is None or not others(word, choice):
                known = "cpu, gpu:N, hybrid, predict, " + ", ".join(DTYPES)
                known += ", reference, batchnorm=RULE, python=PATH, a recording's file, or an export" if others else ""
                raise RecordingError("The side {!r} has the unknown word {!r}. Use {}.".format(text, word, known))
        for key, value in choice.items():
            if side.setdefault(key, value) != value:
                raise RecordingError("In the side {!r}, {!r} contradicts an earlier word.".format(text, word))
    return dict({"context": "cpu:0", "dtype": "float32", "hybrid": False, "training": True, "label": text}, **side)


def allows_tf32(ctx: Any) -> Optional[bool]:
    """Whether float32 products on ``ctx`` may be rounded to TF32. None if this MXNet cannot tell."""
    if ctx.device_type != "gpu" or os.environ.get("NVIDIA_TF32_OVERRIDE") == "0":
        return False
    if ON_REGLUON:
        return bool(sys.modules["mxnet._core.settings"].current.tf32)
    if os.environ.get("MXNET_CUDA_ALLOW_TENSOR_CORE") == "0":
        return False
    try:
        return bool(mx.util.get_cuda_compute_capability(ctx) >= AMPERE)
    except (AttributeError, OSError, RuntimeError):  # an old MXNet, or no driver library under its usual names
        return None


class Run:
    """One side's model, which takes a step at a time. ``loss`` maps the model's result to the array to minimise."""

    def __init__(self, net: Any, side: Json, start: Start, watcher: Any = Watcher, loss: Any = None) -> None:
        kind, number = side["context"].split(":")
        self.net, self.side, self.plan, self.loss = net, side, start.plan, loss
        self.ctx, self.inputs = mx.Context(kind, int(number)), start.inputs
        self.params = prepare(net, start, side["dtype"], self.ctx, side["hybrid"])
        self.backward = not self.plan["forward_only"]
        floats = [at for at, each in enumerate(self.inputs) if each.dtype.kind == "f"]
        self.tracked = [at for at in floats if self.plan["whole_gradients"] or not is_whole(self.inputs[at])]
        self.watcher = watcher and watcher(net, self.params, self.backward)
        self.trainer: Any = None

    def describe(self) -> Json:
        side = {key: self.side[key] for key in ("label", "context", "dtype", "hybrid", "training")}
        stand_in = ON_REGLUON and sys.modules["mxnet._core.settings"].current.gpu_as == "cpu"
        opaque = side["hybrid"] and type(self.watcher) is Watcher
        gpu_is_cpu = stand_in and self.ctx.device_type == "gpu"
        tf32 = self.side["dtype"] == "float32" and not gpu_is_cpu and allows_tf32(self.ctx)
        return dict(side, versions=versions(), opaque=opaque, gpu_is_cpu=gpu_is_cpu, tf32=tf32)

    def forward(self, step: int) -> Tuple[List[Any], List[Any]]:
        """The model's outputs, and the arrays that backward starts from."""
        seed_all(step + 1)
        self.arrays = [to_array(each, self.side["dtype"], self.ctx) for each in self.inputs]
        for position in self.tracked if self.backward else ():
            self.arrays[position].attach_grad()
        training = self.side["training"]
        with mx.autograd.record(training) if training or self.backward else mx.autograd.pause():
            result = self.net(*self.arrays)
            outputs = split(result)[0]
            if not outputs:
                raise RecordingError("The model returned no array, so there is nothing to compare.")
            return outputs, split(self.loss(result))[0] if self.loss and self.backward else outputs

    def differentiate(self, step: int, heads: List[Any]) -> None:
        draw = np.random.RandomState(1000 + step).standard_normal
        heads = [each for each in heads if np.dtype(each.dtype).kind == "f"]
        if not heads:
            raise RecordingError("The model has no floating-point output to differentiate. Use --forward-only.")
        if not self.tracked and all(each.grad_req == "null" for each in self.params.values()):
            raise RecordingError("The model is frozen and its inputs are whole numbers. Use --forward-only.")
        grads = [new_array(np.asarray(draw(each.shape), "float32"), each.context, each.dtype, each) for each in heads]
        mx.autograd.backward(heads, None if self.loss else grads, train_mode=self.side["training"])
        mx.nd.waitall()

    def gradients(self) -> Iterator[Tuple[str, np.ndarray]]:
        return ((name, each.grad().asnumpy()) for name, each in self.params.items() if each.grad_req != "null")

    def record(self, step: int, writer: Writer) -> None:
        def state() -> Dict[str, str]:
            return {name: writer.put(each.data().asnumpy(), name) for name, each in self.params.items()}

        self.watcher.writer, writer.folder = writer, "step-{}".format(step)
        content: Json = {"before": state(), "grads": {}, "adding": [], "lr_mult": {}}
        heads = self.forward(step)[1]
        content["forward"] = state()
        if self.backward:
            self.differentiate(step, heads)
            content["backward"] = state()
            content["grads"] = {name: writer.put(each) for name, each in self.gradients()}
            content["adding"] = [name for name, each in self.params.items() if each.grad_req == "add"]
            content["lr_mult"] = {name: float(each.lr_mult) for name, each in self.params.items()}
            if content["grads"]:
                options = {"learning_rate": self.plan["rate"]}
                self.trainer = self.trainer or mx.gluon.Trainer(list(self.params.values()), "sgd", options, None)
                self.trainer.step(batch_size(self.inputs), ignore_stale_grad=True)
            content["update"] = state()
        content["calls"] = self.watcher.finish()
        del self.watcher.writer, self.arrays
        writer.put_json("step-{}".format(step), content)


def batch_size(inputs: Sequence[np.ndarray]) -> int:
    return int(inputs[0].shape[0]) if inputs[0].ndim else 1


def draw_inputs(shapes: Sequence[str]) -> List[np.ndarray]:
    """Seeded standard-normal inputs, one for each shape such as ``8,3,32,32``."""
    draw = np.random.RandomState(0).standard_normal
    for shape in shapes:
        if not re.fullmatch(r" *[1-9]\d* *(, *[1-9]\d* *)*", shape):
            raise RecordingError("A shape is positive sizes with commas, such as 8,3,32,32, got {!r}.".format(shape))
    return [draw([int(size) for size in shape.split(",")]).astype("float32") for shape in shapes]


def load_inputs(path: str) -> List[np.ndarray]:
    """The arrays of a ``.npz`` file in the order in which they were saved, or the one of a ``.npy`` file."""
    try:
        with open(path, "rb") as file:
            loaded = np.load(file, allow_pickle=False)
            return [loaded] if isinstance(loaded, np.ndarray) else [loaded[name] for name in loaded.files]
    except Exception as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a .npz or .npy file of numbers"
        raise RecordingError("Cannot read inputs from {}: {}.".format(path, reason)) from None


def new_plan(steps: int, forward_only: bool, dropout: str, whole_gradients: bool = False) -> Json:
    """``dropout`` says which stays on: "all", "layers" or "none".

    ``whole_gradients`` asks for the gradients of whole-numbered inputs too, which MXNet may refuse or leave unwritten.
    """
    if isinstance(steps, bool) or not isinstance(steps, int) or steps < 1:
        raise RecordingError("The number of steps must be 1 or more, got {!r}.".format(steps))
    plan = {"steps": steps, "forward_only": forward_only, "rate": RATE, "loss": False}
    return dict(plan, dropout=dropout, whole_gradients=whole_gradients)


def _record(options: Any, answers: Any) -> None:
    side = parse_side(options.side)
    if options.like:
        start = Reader(options.like).get_start()
    else:
        inputs = load_inputs(options.input) if options.input else draw_inputs(options.shape)
        steps = STEPS if options.steps is None else options.steps
        plan = new_plan(steps, options.forward_only, "none" if side["hybrid"] else "layers")
        start = Start(plan, inputs, first_weights(load_model(options.model, len(inputs)), inputs))
    run = Run(load_model(options.model, len(start.inputs)), side, start)
    if answers:
        del start
        print(json.dumps(run.describe()), file=answers, flush=True)
        for step, line in enumerate(iter(sys.stdin.readline, "")):
            with writing(json.loads(line)) as writer:
                run.record(step, writer)
            del writer
            print("{}", file=answers, flush=True)
        return
    with writing(options.output) as writer:
        writer.put_start(start)
        writer.put_json("side", run.describe())
        for step in range(start.plan["steps"]):
            run.record(step, writer)


def main() -> int:
    parser = argparse.ArgumentParser(description="Record one side for `regluon compare`.")
    parser.add_argument("model", help="a zoo name, file.py:function, or a checkpoint's prefix")
    parser.add_argument("side", help="words with commas: cpu, gpu:0, hybrid, predict, a dtype")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--shape", action="append", help="of a random input, such as 8,3,32,32; once for each input")
    source.add_argument("--input", help="a .npz file of inputs")
    source.add_argument("--like", help="a recording whose inputs, weights and steps to take")
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("-o", "--output", help="the recording to write")
    target.add_argument("--serve", action="store_true", help="write a step to each file named on standard input")
    parser.add_argument("--steps", type=int, help="default: {}".format(STEPS))
    parser.add_argument("--forward-only", action="store_true", help="no backward pass and no update")
    options = parser.parse_args()
    if options.like and (options.steps is not None or options.forward_only):
        parser.error("--like sets the steps and whether they run backward")
    answers = None
    if options.serve:  # whatever the model prints must not be taken for an answer
        answers = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
    try:
        _record(options, answers)
    except Exception as error:
        print(json.dumps({"error": one_line(error)}) if answers else one_line(error), file=answers or sys.stderr)
        (answers or sys.stderr).flush()
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
