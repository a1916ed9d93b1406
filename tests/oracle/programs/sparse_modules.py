"""Sparse arrays in symbols, executors, modules and custom operators."""

import json
import tempfile
import warnings
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import program
from tests.oracle.symbolic import Drawn

_FILES = Path(__file__).with_name("module_states")
_FEATURES, _BATCH = 12, 4
_TWO = [mx.cpu(0), mx.cpu(1)]
# The contexts and the store. With a store that makes the updates, a step fetches its rows.
_SETUPS = {
    "no store": lambda: (mx.cpu(), "local"),
    "store": lambda: (mx.cpu(), mx.kv.create("local")),
    "local": lambda: (_TWO, "local"),
    "device": lambda: (_TWO, "device"),
    "copies": lambda: (_TWO, None),
}


def _csr(rows, columns=_FEATURES):
    dense = np.random.randn(rows, columns) * (np.random.rand(rows, columns) < 0.2)
    dense[:, 0], dense[:, -1] = 1, 0  # no row is empty, and one feature never occurs
    return mx.nd.array(dense).tostype("csr")


def _seen(array):
    return None if array is None else [array.stype, array.asnumpy()]


def _table(name, width):
    return mx.sym.var(name, shape=(_FEATURES, width), stype="row_sparse")


def storage_types_in_json():
    net = mx.sym.sparse.dot(mx.sym.var("x", stype="csr"), mx.sym.var("w", stype="row_sparse"))
    net = mx.sym.Group(
        [net, mx.sym.sparse.retain(mx.sym.var("v", stype="row_sparse"), mx.sym.var("i", stype="default"))]
    )
    shapes = {"x": (2, 3), "w": (3, 1), "v": (3, 1), "i": (1,)}
    executor = mx.sym.load_json(net.tojson()).simple_bind(mx.cpu(), "null", **shapes)
    return [json.loads(net.tojson())["nodes"], [each.stype for each in executor.arg_arrays + executor.outputs]]


def _graphs():
    x, w = mx.sym.var("x", stype="csr"), mx.sym.var("w", stype="row_sparse")
    dense_x, dense_w = mx.sym.var("x"), mx.sym.var("w")
    lookup = mx.sym.Embedding(dense_x, dense_w, 4, 2, sparse_grad=True)
    return {
        "dot": (mx.sym.dot(x, w), {}),
        "dense weight": (mx.sym.dot(x, dense_w), None),
        "stype_dict": (mx.sym.dot(dense_x, dense_w), {"x": "csr", "w": "default"}),
        "overridden": (mx.sym.dot(x, w), {"x": "default"}),
        "lookup": (lookup, None),
        "lookup and sum": (mx.sym.Group([lookup, mx.sym.sum(dense_w)]), None),
        "scaled": (mx.sym.Group([x * 2, w * 2]), {}),
    }


@program(cases=["dot", "dense weight", "stype_dict", "overridden", "lookup", "lookup and sum", "scaled"])
def simple_bind(name):
    net, stypes = _graphs()[name]
    executor = net.simple_bind(mx.cpu(), {"w": "write"}, stype_dict=stypes, x=(3, 4), w=(4, 2))
    values = {"x": mx.nd.array([[1, 0, 3, 0], [0, 0, 0, 0], [3, 0, 0, 0]]), "w": mx.nd.arange(1, 9).reshape(4, 2)}
    executor.copy_params_from({key: value.tostype(executor.arg_dict[key].stype) for key, value in values.items()})
    outputs = executor.forward(is_train=True)
    executor.backward([mx.nd.array(np.random.randn(*each.shape)).tostype(each.stype) for each in outputs])
    return [list(map(_seen, arrays)) for arrays in (executor.arg_arrays, executor.grad_arrays, outputs)]


def bind_and_eval():
    x, w, grad = _csr(3), mx.nd.array(np.random.randn(_FEATURES, 2)), mx.nd.sparse.zeros("row_sparse", (_FEATURES, 2))
    net = mx.sym.dot(mx.sym.var("x"), mx.sym.var("w"))
    executor, results = net.bind(mx.cpu(), {"x": x, "w": w}, {"w": grad}), []
    for _ in range(2):
        results.append(_seen(executor.forward(is_train=True, x=_csr(3))[0]))
        executor.backward(mx.nd.ones((3, 2)))
        results.append([_seen(grad), grad.indices.asnumpy()])
    return [results, _seen((mx.sym.var("x") * 3).eval(x=x)[0])]


def _linear():
    scores = mx.sym.sparse.dot(mx.sym.var("data", stype="csr"), _table("w_weight", 2))
    net = mx.sym.SoftmaxOutput(mx.sym.broadcast_add(scores, mx.sym.var("w_bias", shape=(2,))), mx.sym.var("y"))
    return net, lambda: {"data": _csr(_BATCH)}, lambda batch: {"w_weight": batch.data[0].indices}


def _factorization_machine():
    x, w, v = mx.sym.var("data", stype="csr"), _table("w_weight", 1), _table("v_weight", 3)
    linear = mx.sym.broadcast_add(mx.sym.dot(x, w), mx.sym.var("w_bias", shape=(1,)))
    own = mx.sym.dot(mx.sym.square(x), mx.sym._internal._square_sum(v, axis=1, keepdims=True))
    pairs = 0.5 * (mx.sym.sum(mx.sym.square(mx.sym.dot(x, v)), axis=1, keepdims=True) - own)
    net = mx.sym.LogisticRegressionOutput(linear + pairs, mx.sym.var("y"))
    names = "w_weight", "v_weight"
    return net, lambda: {"data": _csr(_BATCH)}, lambda batch: dict.fromkeys(names, batch.data[0].indices)


def _ids():
    return mx.nd.array(np.random.randint(_FEATURES - 1, size=_BATCH))


def _lookup(name):
    return mx.sym.Embedding(mx.sym.var(name), _table(f"{name}_weight", 3), _FEATURES, 3, sparse_grad=True)


def _matrix_factorization():
    net = mx.sym.LinearRegressionOutput(mx.sym.sum(_lookup("item") * _lookup("user"), axis=1), mx.sym.var("y"))
    names = "item_weight", "user_weight"
    return net, lambda: {"item": _ids(), "user": _ids()}, lambda batch: dict(zip(names, batch.data))  # noqa: B905


def _wide_and_deep():
    wide = mx.sym.sparse.dot(mx.sym.var("data", stype="csr"), _table("w_weight", 2))
    deep = mx.sym.relu(mx.sym.FullyConnected(_lookup("item"), num_hidden=4, name="hidden"))
    net = mx.sym.SoftmaxOutput(wide + mx.sym.FullyConnected(deep, num_hidden=2, name="top"), mx.sym.var("y"))

    def rows(batch):
        return {"w_weight": batch.data[0].indices, "item_weight": batch.data[1]}

    return net, lambda: {"data": _csr(_BATCH), "item": _ids()}, rows


_MODELS = {
    "linear": (_linear, "sgd", {"momentum": 0.9}),
    "factorization machine": (_factorization_machine, "adam", {}),
    "matrix factorization": (_matrix_factorization, "sgd", {"momentum": 0.9}),
    "wide and deep": (_wide_and_deep, "adam", {}),
}


class _Batches(mx.io.DataIter):
    def __init__(self, draw, count):
        super().__init__(_BATCH)
        inputs = [draw() for _ in range(count)]
        self.provide_data = [(name, array.shape) for name, array in inputs[0].items()]
        self.provide_label = [("y", (_BATCH,))]
        labels = [[mx.nd.array(np.random.randint(2, size=_BATCH))] for _ in inputs]
        described = {"pad": 0, "provide_data": self.provide_data, "provide_label": self.provide_label}
        self.batches = [
            mx.io.DataBatch(list(each.values()), labels[place], bucket_key=place % 2, **described)
            for place, each in enumerate(inputs)
        ]
        self.reset()

    def reset(self):
        self._left = iter(self.batches)

    def next(self):
        return next(self._left)


def _trained(model, setup, bucketing=False):
    (build, optimizer, options), (contexts, store) = _MODELS[model], _SETUPS[setup]()
    net, draw, rows = build()
    data, rows = _Batches(draw, 4), None if setup in ("no store", "copies") else rows
    names = [name for name, _ in data.provide_data]
    if bucketing:
        module = mx.mod.BucketingModule(lambda key: (build()[0], names, ["y"]), 0, context=contexts)
    else:
        module = mx.mod.Module(net, names, ["y"], context=contexts)
    options = {"learning_rate": 0.1, "wd": 0.1, **options}
    metric = mx.metric.create(lambda label, output: 0)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Storage type fallback")
        fitting = {"initializer": Drawn(), "num_epoch": 2, "sparse_row_id_fn": rows}
        module.fit(data, None, metric, kvstore=store, optimizer=optimizer, optimizer_params=options, **fitting)
    return module, data, rows


def _outcome(module, data, rows):
    outputs = module.predict(data, sparse_row_id_fn=rows).asnumpy()
    return [{name: _seen(value) for name, value in module.get_params()[0].items()}, outputs]


@program(cases=list(_SETUPS), tol=1e-4)
def linear_classification(setup):
    return _outcome(*_trained("linear", setup))


# MXNet cannot differentiate the factorization machine's sum of squares on several contexts.
_CLASSICS = [f"{model}, {setup}" for model in list(_MODELS)[1:] for setup in ("no store", "store")]


@program(cases=[*_CLASSICS, "wide and deep, device"], tol=1e-4)
def classic_models(case):
    return _outcome(*_trained(*case.split(", ")))


@program(tol=1e-4)
def buckets():
    return _outcome(*_trained("linear", "local", bucketing=True))


def prepare_leaves_the_contexts_only_those_rows():
    module, data, rows = _trained("linear", "local")
    module.prepare(data.batches[0], rows)
    return [[copy.indices.asnumpy(), copy.data.shape] for copy in module._exec_group.param_arrays[0]]


def _save(prefix):
    _trained("linear", "local")[0].save_checkpoint(prefix, 1, save_optimizer_states=True)


@program(cases=["from MXNet", "own"], tol=1e-4)
def resumes_from_a_checkpoint(origin):
    with tempfile.TemporaryDirectory() as folder:
        prefix = f"{folder}/sparse" if origin == "own" else str(_FILES / "sparse")
        if origin == "own":
            _save(prefix)
        module = mx.mod.Module.load(prefix, 1, load_optimizer_states=True, label_names=["y"], context=_TWO)
        _, draw, rows = _linear()
        data, options = _Batches(draw, 2), {"learning_rate": 0.1, "momentum": 0.9}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*already initialized")
            module.fit(data, optimizer_params=options, num_epoch=1, sparse_row_id_fn=rows)
    return _outcome(module, data, rows)


class _Square(mx.operator.CustomOp):
    def __init__(self, seen):
        self.seen = seen

    def forward(self, is_train, req, in_data, out_data, aux):
        self.seen.append([each.stype for each in in_data + out_data])
        self.assign(out_data[0], req[0], mx.nd.square(in_data[0]))

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.seen.append([each.stype for each in out_grad + in_data + out_data + in_grad])
        self.assign(in_grad[0], req[0], mx.nd.array(2 * in_data[0].asnumpy() * out_grad[0].asnumpy()))


@program(cases=["csr", "row_sparse", "default"])
def custom_operator(stype):
    seen = []

    @mx.operator.register("stored_square")
    class Prop(mx.operator.CustomOpProp):
        def infer_storage_type(self, in_stype):
            return in_stype, in_stype, []

        def infer_storage_type_backward(self, ograd_stype, in_stype, out_stype, igrad_stype, aux_stype):
            return ograd_stype, in_stype, out_stype, in_stype, []

        def create_operator(self, ctx, in_shapes, in_dtypes):
            return _Square(seen)

    x, head = _csr(3, 4).tostype("default").tostype(stype), mx.nd.arange(12).reshape(3, 4).tostype(stype)
    x.attach_grad()
    with mx.autograd.record():
        y = mx.nd.Custom(x, op_type="stored_square")
    y.backward(head)
    results = [_seen(y), _seen(x.grad)]
    executor = mx.sym.Custom(mx.sym.var("x", stype=stype), op_type="stored_square").simple_bind(mx.cpu(), x=(3, 4))
    results.append(_seen(executor.forward(is_train=True, x=x.detach())[0]))
    executor.backward(head)
    return [results, _seen(executor.grad_arrays[0]), seen]


if __name__ == "__main__":  # on the real wheel, to write its checkpoint anew
    _save(str(_FILES / "sparse"))
