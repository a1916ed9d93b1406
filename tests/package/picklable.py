"""Objects of many kinds, each with a use whose result is known. Run as a module, it writes their pickles."""

import logging
import pickle
import sys
from pathlib import Path

import numpy as np

import mxnet as mx
from mxnet import gluon, nd, sym

X = [[1.0, 2.0], [3.0, 4.0]]
TWICE_THE_SUMS = [[6.0], [14.0]]
KINDS = {}


def kind(name, make, use, expected):
    KINDS[name] = make, use, expected


def after(make, *steps):
    def made():
        value = make()
        for step in steps:
            step(value)
        return value

    return made


@mx.operator.register("pickled_double")
class DoubleProp(mx.operator.CustomOpProp):
    def create_operator(self, ctx, shapes, dtypes):
        return Double()


class Double(mx.operator.CustomOp):
    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0] * 2)


def call(block):
    return block(nd.array(X)).asnumpy()


def network():
    net = gluon.nn.HybridSequential()
    net.add(gluon.nn.Dense(1, use_bias=False), gluon.nn.BatchNorm(epsilon=0), gluon.nn.Activation("relu"))
    net[0].initialize(mx.init.Constant(2))
    net[1].initialize()
    return net


def dense():
    return sym.FullyConnected(sym.var("data"), sym.var("w"), num_hidden=1, no_bias=True, name="fc")


def symbol_block():
    block = gluon.SymbolBlock(dense(), sym.var("data"))
    block.collect_params()["w"].initialize(mx.init.Constant(2))
    return block


def recurrent():
    layer = gluon.rnn.LSTM(1)
    layer.initialize(mx.init.Zero())
    return layer


def parameter():
    weight = gluon.Parameter("weight", shape=(1,), init=mx.init.One())
    weight.initialize()
    return weight


def step(trainer):
    with mx.autograd.record():
        loss = trainer._params[0].data() * 2
    loss.backward()
    trainer.step(1)
    return trainer._params[0].data().asnumpy()


def trainer():
    schedule = mx.lr_scheduler.FactorScheduler(100, base_lr=0.25)
    return gluon.Trainer([parameter()], "sgd", {"learning_rate": 0.25, "momentum": 0.5, "lr_scheduler": schedule})


def update(updater):
    weight = nd.ones(1)
    updater(0, nd.ones(1), weight)
    return weight.asnumpy()


def updater():
    return mx.optimizer.get_updater(mx.optimizer.SGD(0.5, learning_rate=1))


def saved_states():
    return after(updater, update)().get_states(dump_optimizer=True)


def resume(states):
    resumed = mx.optimizer.get_updater(mx.optimizer.Adam())
    resumed.set_states(states)
    return update(resumed)


def compressing_trainer():
    weight = gluon.Parameter("weight", shape=(1,), init=mx.init.One())
    weight.initialize(ctx=[mx.cpu(0), mx.cpu(1)])
    return gluon.Trainer([weight], "sgd", {"learning_rate": 1}, compression_params={"type": "2bit", "threshold": 0.5})


def step_on_both(trainer):
    """Each of the two gradients is cut to the threshold, so a step takes 1 from the weight."""
    with mx.autograd.record():
        losses = [copy * 2 for copy in trainer._params[0].list_data()]
    mx.autograd.backward(losses)
    trainer.step(1)
    return trainer._params[0].list_data()[1].asnumpy()


def loop():
    return sym.contrib.foreach(lambda row, total: (row + total, row + total), sym.var("data"), sym.zeros(2))[0]


def custom():
    return sym.Custom(sym.var("data"), op_type="pickled_double")


def unknown_operator():
    return sym.load_json(sym.relu(sym.var("data") * 2, name="last").tojson().replace('"relu"', '"Unheard"'))


def evaluate(symbol):
    return symbol.eval(data=nd.array(X))[0].asnumpy()


def bound(make):
    return lambda: make().bind(mx.cpu(), {"data": nd.array(X)})


def forward(executor):
    return executor.forward()[0].asnumpy()


def executor():
    return dense().bind(mx.cpu(), [nd.zeros((2, 2)), nd.full((1, 2), 2)], {"w": nd.zeros((1, 2))})


def both_passes(executor):
    output = executor.forward(is_train=True, data=nd.array(X))[0].asnumpy()
    executor.backward()
    return [*output.ravel(), *executor.grad_dict["w"].asnumpy().ravel()]


def module(made=None):
    made = made or mx.mod.Module(dense(), label_names=None, logger=logging.getLogger())  # the default is a module
    made.bind([("data", (2, 2))])
    made.init_params(arg_params={"w": nd.full((1, 2), 2)})
    made.init_optimizer(optimizer_params={"learning_rate": 1, "rescale_grad": 1})
    return made


def bucket(key):
    return dense(), ["data"], None


def train(module):
    """Each step takes the column sums, 4 and 6, from the weights."""
    batch = mx.io.DataBatch([nd.array(X)], bucket_key=2, provide_data=[("data", (2, 2))])
    module.forward_backward(batch)
    module.update()
    module.forward(batch, is_train=False)
    return module.get_outputs()[0].asnumpy()


def store():
    made = mx.kv.create()
    made.init(0, nd.ones(1))
    made.set_optimizer(mx.optimizer.SGD(learning_rate=0.25))
    return made


def push_and_pull(store):
    store.push(0, out := nd.ones(1))
    store.pull(0, out)
    return out.asnumpy()


def score(metric):
    metric.update([nd.array([0, 1])], [nd.array(X)])
    return metric.get()[1]


def raised(action):
    try:
        action()
    except mx.MXNetError as error:
        return error


def is_recording_in(scope):
    with scope:
        return mx.autograd.is_recording()


def first_batch(iterator):
    return next(iterator).data[0].asnumpy()


def loader():
    return gluon.data.DataLoader(gluon.data.ArrayDataset(nd.array(X)).transform(abs), 2)


kind("array", lambda: nd.array(X), nd.NDArray.asnumpy, X)
kind("context", lambda: mx.cpu(3), lambda ctx: ctx.device_id, 3)
kind("deferred_block", network, call, TWICE_THE_SUMS)
kind("block", after(network, call), call, TWICE_THE_SUMS)
kind("hybridized_block", after(network, gluon.HybridBlock.hybridize, call), call, TWICE_THE_SUMS)
kind("symbol_block", after(symbol_block, call), call, TWICE_THE_SUMS)
kind("recurrent_layer", recurrent, lambda layer: layer(nd.ones((1, 1, 2))).asscalar(), 0)
kind("pooling", gluon.nn.GlobalMaxPool1D, lambda layer: layer(nd.array([X])).asnumpy(), [[[2], [4]]])
kind("loss", gluon.loss.L2Loss, lambda loss: loss(nd.array(X), nd.zeros((2, 2))).asnumpy(), [5 / 4, 25 / 4])
kind("parameter", parameter, lambda weight: weight.data().asnumpy(), [1])
kind("new_trainer", trainer, step, [0.5])
kind("trainer", after(trainer, step), step, [0.5 - 0.25 - 0.5])
kind("updater", after(updater, update), update, [-0.5])
kind("kvstore", store, push_and_pull, [0.75])
kind("loop", loop, evaluate, np.cumsum(X, 0))
kind("custom", custom, evaluate, np.multiply(X, 2))
kind("unknown_operator", unknown_operator, lambda graph: evaluate(graph.get_children()), np.multiply(X, 2))
kind("cached_op", after(lambda: nd.CachedOp(sym.var("data") * 2), call), call, np.multiply(X, 2))
kind("new_executor", executor, both_passes, [6, 14, 4, 6])
kind("executor", after(executor, both_passes), both_passes, [6, 14, 4, 6])
kind("executor_of_loop", bound(loop), forward, np.cumsum(X, 0))
kind("executor_of_custom", bound(custom), forward, np.multiply(X, 2))
kind("new_module", module, train, [[-10], [-22]])
kind("module", after(module, train), train, [[-26], [-58]])
kind("bucketing_module", lambda: module(mx.mod.BucketingModule(bucket, 2, logging.getLogger())), train, [[-10], [-22]])
kind("iterator", after(lambda: mx.io.NDArrayIter(np.array(X), batch_size=1), next), first_batch, X[1:])
kind("batch", lambda: next(mx.io.NDArrayIter(np.array(X), batch_size=2)), lambda batch: batch.data[0].asnumpy(), X)
kind("loader", loader, lambda loader: next(iter(loader)).asnumpy(), X)
kind("augmenter", lambda: mx.image.HorizontalFlipAug(1), lambda flip: flip(nd.array([X])).asnumpy(), [X[::-1]])
kind("accuracy", after(mx.metric.Accuracy, score), score, 1 / 2)
kind("f1", after(mx.metric.F1, score), score, 2 / 3)
kind("cell", lambda: mx.rnn.LSTMCell(3), lambda cell: cell.state_shape, [(0, 3), (0, 3)])
kind("scope", mx.autograd.record, is_recording_in, True)
kind("not_built", lambda: raised(mx.rtc.CudaModule), lambda error: " is not built in Regluon. " in str(error), True)
kind("value_error", lambda: raised(lambda: nd.ones(2).reshape(3)), lambda error: isinstance(error, ValueError), True)
kind("optimizer_states", saved_states, resume, [-0.5])
kind("compressing_trainer", after(compressing_trainer, step_on_both), step_on_both, [-1])

if __name__ == "__main__":
    from tests.package import picklable  # the pickles must not name __main__

    for name, (make, _, _) in picklable.KINDS.items():
        try:
            Path(sys.argv[1], f"{name}.pickle").write_bytes(pickle.dumps(make(), 4))
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            print(f"{name}: {error}")
