"""The public helpers behind indexing, metrics, loaders, SVRG, notebooks and ``mx.base``."""

import array
import ctypes
import os
import queue
import tempfile
import threading
import types
from pathlib import Path

import numpy as np

import mxnet as mx
from mxnet.contrib.svrg_optimization import svrg_optimizer
from mxnet.gluon.data import dataloader
from tests.oracle import program, raised


def dispatch_codes():
    code = mx.nd.get_indexing_dispatch_code
    keys = (), (1, slice(2), None), (np.int64(1),), ([1], 1.5), (0, np.ones(1)), (mx.nd.ones(1),), (range(2),), ((1,),)
    return [list(map(code, keys)), [raised(code, key) for key in ((...,), (1.5, [1]), [1])]]


def expanded_keys():
    def expand(key):
        items, length = mx.nd.indexing_key_expand_implicit_axes(key, (2, 3, 4))
        return [[each if isinstance(each, mx.nd.NDArray) else repr(each) for each in items], length]

    keys = [1, (), (..., 1), (1, None, ..., 2), (1, 2, 3, ...), (1, 2, 3, 4), [1, 0], (1, True), (False, ...)]
    mx.npx.set_np()
    try:
        mask = mx.np.array([[1, 0, 1], [0, 0, 1]], dtype="bool")
        keys += [mask, (1, mask[0]), mx.np.array(True, dtype="bool"), mx.np.array(1, dtype="int32")]
        return [list(map(expand, keys)), raised(expand, (..., ...)), raised(expand, mask[0])]
    finally:
        mx.npx.reset_np()


def gathered_shapes():
    shape, check = mx.nd.get_oshape_of_gather_nd_op, mx.nd.ndarray.check_boolean_array_dimension
    return {
        "shapes": [list(shape((2, 3, 4), indices)) for indices in ((2, 5), (3, 5, 6), (2,), (1, 4))],
        "no axis": raised(shape, (), (1,)),
        "masks": [raised(check, (2, 3, 4), 1, mask) for mask in ((3, 4), (3,), (3, 5), (3, 4, 1))],
    }


@program(tol=1e-6)
def pearson_steps():
    metric, (label, pred) = mx.metric.PearsonCorrelation(average="micro"), np.random.rand(2, 5)
    first = metric.update_variance(label, 0, 0, 0)
    results = [list(first), list(metric.update_variance(pred, *first))]
    metric.update([mx.nd.array(label)], [mx.nd.array(pred)])
    metric.update_cov(label[:2], pred[2:4])
    results.append(metric.get()[1])
    metric.reset_micro()
    metric.update([mx.nd.array(label)], [mx.nd.array(label**2)])
    return [*results, metric.get()[1]]


@program(cases=[False, True])
def loader_loops(pin_memory):
    orders, batches, collected = queue.Queue(), queue.Queue(), {}
    for order in (4, [2, 0]), (0, [1]), (None, None):
        orders.put(order)
    dataloader.worker_loop_v1([(1.0, 2), (3.0, 4), (5.0, 6)], orders, batches, dataloader.default_batchify_fn)
    batches.put((None, None))
    dataloader.fetcher_loop_v1(batches, collected, pin_memory, 0, threading.Lock() if pin_memory else None)
    return [[number, batch, str(batch[0].context)] for number, batch in collected.items()]


def loader_transport():
    values = mx.nd.array([[1, 2, 3]], dtype="int32")
    results = []
    for channel in dataloader.Queue(2), dataloader.SimpleQueue():
        channel.put((7, values))
        results.append(list(channel.get()))
    for rebuild, parts in dataloader.reduce_ndarray(values), dataloader.reduce_np_ndarray(values.as_np_ndarray()):
        copy = rebuild(*parts)
        results.append([copy, type(copy).__name__, str(copy.ctx), list(parts[2])])
    return results


@program(cases=[0, 1, "w", "w_full"])
def svrg_updates(index):
    options = {"learning_rate": 0.5, "momentum": 0.9, "param_idx2name": {0: "w", 1: "w_full"}}
    optimizer = mx.optimizer.create(svrg_optimizer._SVRGOptimizer.__name__, default_optimizer="sgd", **options)
    weight = mx.nd.array([1, 2])
    state = optimizer.create_state(index, weight)
    for _ in range(2):
        optimizer.update(index, weight, mx.nd.array([10, 20]), state)
    return [weight, state]


def pandas_tables():
    from mxnet.notebook import callback

    logger, metric = callback.PandasLogger(4, frequent=2), mx.metric.create(["acc", "mse"])
    for batch in range(5):
        metric.update([mx.nd.array(np.random.rand(4) < 0.5)], [mx.nd.ones(4)])
        logger.train_cb(mx.model.BatchEndParam(3, batch, metric, {}))
    logger.epoch_cb()
    logger.append_metrics({"mine": 1.5}, "eval")
    return {
        "columns": {name: sorted(table) for name, table in logger.all_dataframes.items()},
        "rows": logger.train_df[["accuracy", "mse", "epoch", "minibatch_count"]].to_numpy(float),
        "keywords": {name: len(each) for name, each in callback.args_wrapper(logger, logger).items()},
        "no table": raised(logger.append_metrics, {}, "test"),
    }


def c_values():
    numbers, floats = array.array("i", [1, 2]), mx.base.c_array(ctypes.c_float, range(6))
    shared = mx.base.c_array_buf(ctypes.c_int, numbers)
    view = mx.base.ctypes2numpy_shared(ctypes.cast(floats, mx.base.mx_float_p), (2, 3))
    numbers[0], floats[1] = 5, 9
    text = mx.base.c_str("héllo")
    return {
        "shared": [list(shared), view.copy()],
        "text": repr([text.value, list(mx.base.c_str_array(["a", "é"]))]),
        "bytes": repr(mx.base.ctypes2buffer(ctypes.cast(text, ctypes.POINTER(ctypes.c_char)), 3)),
        "no pointer": [raised(mx.base.ctypes2buffer, floats, 1), raised(mx.base.ctypes2numpy_shared, floats, (1,))],
    }


def class_helpers():
    class Meta(type):
        pass

    class Counter(mx.base.with_metaclass(Meta, dict)):
        total = 1

        @mx.base.classproperty
        def count(cls):
            return f"{cls.__name__} {cls.total}"

        @count.setter
        def count(cls, value):
            cls.total = value

        fixed = mx.base.classproperty(lambda cls: 3)

    class Child(Counter):
        pass

    Child().count = 4
    bases = [each.__name__ for each in Counter.__mro__]
    return [type(Child).__name__, bases, Counter.count, Child().count, raised(setattr, Child(), "fixed", 1)]


def docstring_helpers():
    module = types.ModuleType("sample")
    source = "def f():\n 'F'\ndef g(): pass\nclass K:\n 'K'\n def m(self):\n  'M'\n"
    with tempfile.TemporaryDirectory() as folder:
        name = os.path.join(folder, "sample.py")
        Path(name).write_text(source)
        exec(compile(source, name, "exec"), vars(module))
        mx.base.add_fileline_to_docstring(module)
    docs = [str(each.__doc__).replace(name, "FILE") for each in (module.f, module.g, module.K, module.K.m)]
    parameters = ["a", "b", "a", "num_args"], ["int", "str", "float", "int"], ["First.", "", "Again.", "Count."]
    sections = [mx.base.build_param_doc(*parameters, remove_dup) for remove_dup in (True, False)]
    return [docs, sections, mx.base.build_param_doc([], [], [])]


def old_operator_symbols():
    """MXNet crashes when it binds them."""

    def node(base, **options):
        return type("Loss", (base,), {"list_arguments": lambda self: ["data", "label"]})(False)(**options)

    nodes = [
        node(mx.operator.NumpyOp, data=mx.sym.var("x")),
        node(mx.operator.NDArrayOp),
        node(mx.operator.NumpyOp, name="last"),
    ]
    hints = [mx.operator.NDArrayOp(needs).declare_backward_dependency([0], [1], [2]) for needs in (True, False)]
    return [[each.list_arguments() + each.list_outputs() for each in nodes], hints, raised(mx.operator.PythonOp())]
