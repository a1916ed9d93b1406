"""Modules made of modules or of Python, FeedForward, and the executor manager."""

import os
import pickle
import tempfile

import numpy as np

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.symbolic import Drawn, batch, batches, examples, logged, network, values

_MOMENTUM = {"learning_rate": 0.3, "momentum": 0.9}
_TWO = [mx.cpu(0), mx.cpu(1)]


def _language_model(length, fused=False):
    cell = mx.rnn.FusedRNNCell(3, mode="gru") if fused else mx.rnn.LSTMCell(3)
    embedded = mx.sym.Embedding(mx.sym.var("data"), input_dim=6, output_dim=3, name="embed")
    outputs = cell.unroll(length, embedded, merge_outputs=True)[0].reshape((-1, 3))
    labels = mx.sym.var("softmax_label").reshape((-1,))
    scores = mx.sym.FullyConnected(outputs, num_hidden=6, name="scores")
    return mx.sym.SoftmaxOutput(scores, labels, name="softmax"), ("data",), ("softmax_label",)


def _sentences():
    sentences = [list(np.random.randint(1, 6, length)) for length in (2, 3, 4) * 4]
    return mx.rnn.BucketSentenceIter(sentences, 4, invalid_label=0)


@program(cases=["cells", "fused", "two contexts"], tol=2e-4)
def bucketing(kind):
    data, contexts = _sentences(), _TWO if kind == "two contexts" else mx.cpu()
    module = mx.mod.BucketingModule(lambda length: _language_model(length, kind == "fused"), 4, context=contexts)
    with logged() as lines:
        module.fit(data, None, mx.metric.Perplexity(0), optimizer_params=_MOMENTUM, initializer=Drawn(), num_epoch=2)
    module.switch_bucket(2, None, None)
    shapes = repr(module.data_shapes), module.output_names
    return lines, shapes, sorted(module._buckets), module.get_params(), module.predict(data)


@program(tol=1e-4)
def bucketing_checkpoints():
    data, module = _sentences(), mx.mod.BucketingModule(_language_model, 4, fixed_param_names=["embed_weight"])
    module.fit(data, None, mx.metric.Perplexity(0), initializer=Drawn(), num_epoch=1)
    with tempfile.TemporaryDirectory() as folder:
        module.save_checkpoint(f"{folder}/model", 1)
        files, keys = sorted(os.listdir(folder)), mx.nd.load(f"{folder}/model.buckets")
        loaded = mx.mod.BucketingModule.load(f"{folder}/model", 1, _language_model, 4)
    loaded.bind(data.provide_data, data.provide_label, for_training=False)
    return files, keys, loaded.get_params(), loaded.predict(data)


def _chain(last, **wiring):
    first = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, name="first")
    chain = mx.mod.SequentialModule().add(mx.mod.Module(first, label_names=None, context=_TWO))
    return chain.add(last, take_labels=True, **wiring)


def _softmax_gradient(scores, labels):
    return (mx.nd.softmax(scores) - mx.nd.one_hot(labels, 3)).asnumpy()


@program(cases=["symbol", "python"], tol=1e-4)
def chains(kind):
    head = mx.sym.SoftmaxOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, name="second"), name="softmax")
    last = mx.mod.Module(head) if kind == "symbol" else mx.mod.PythonLossModule(grad_func=_softmax_gradient)
    chain, data, accuracy = _chain(last, auto_wiring=True), batches(), mx.metric.Accuracy()
    chain.bind(data.provide_data, data.provide_label, inputs_need_grad=True)
    chain.inputs_need_grad = True  # MXNet's bind forgets it
    chain.init_params(Drawn())
    chain.init_optimizer(optimizer_params=_MOMENTUM)
    for each in data:
        chain.forward_backward(each)
        chain.update()
        chain.update_metric(accuracy, each.label)
    described = chain.data_names, chain.output_names, chain.output_shapes
    return described, accuracy.get(), chain.get_params(), chain.get_outputs(), chain.get_input_grads()


def refusals():
    repeated = _chain(mx.mod.Module(network()), auto_wiring=True)
    repeated.bind([("data", (8, 5))], [("softmax_label", (8,))])
    attempts = [
        lambda: repeated.init_params(),
        lambda: mx.mod.SequentialModule().add(repeated, labels=True),
        lambda: mx.mod.SequentialModule().bind([("data", (8, 5))]),
        lambda: mx.mod.BucketingModule(_language_model),
        lambda: mx.mod.BucketingModule(_language_model, 4, state_names=["state"]),
        lambda: mx.mod.BucketingModule(_language_model, 4).switch_bucket(2, [("data", (4, 2))]),
        lambda: mx.mod.BaseModule().forward(None),
        lambda: mx.model.FeedForward(network(), num_epoch=1).fit(examples(8)[0]),
        lambda: mx.model.FeedForward(network(), num_epoch=1).fit([1, 2], [1, 2]),
    ]
    return [raised(attempt) for attempt in attempts]


@program(cases=["one context", "two contexts", "epoch size"], tol=1e-4)
def feed_forward(kind):
    options = {"two contexts": {"ctx": _TWO}, "epoch size": {"epoch_size": 2}}.get(kind, {})
    model = mx.model.FeedForward(network(batch_norm=True), num_epoch=3, initializer=Drawn(), **_MOMENTUM, **options)
    calls = []
    with logged() as lines:
        model.fit(
            batches(),
            eval_data=batches(16),
            batch_end_callback=lambda at: calls.append([at.epoch, at.nbatch, at.eval_metric.get()]),
            epoch_end_callback=lambda epoch, symbol, args, aux: calls.append([epoch, values(aux)]),
        )
    return lines, calls, model.arg_params, model.predict(batches(10, 4), return_data=True), model.score(batches())


@program(tol=1e-4)
def feed_forward_on_arrays():
    data, labels = examples(16)
    model = mx.model.FeedForward.create(network(), data, labels, num_epoch=2, initializer=Drawn(), numpy_batch_size=8)
    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model")
        loaded = mx.model.FeedForward.load(f"{folder}/model", 2, num_epoch=3, numpy_batch_size=8)
    before = loaded.predict(data[:3])
    loaded.fit(mx.nd.array(data), labels.reshape(-1, 1), eval_data=(data, labels))
    return before, loaded.begin_epoch, loaded.predict(data), pickle.loads(pickle.dumps(model)).predict(data)


@program(tol=1e-4)
def executor_manager():
    symbol, data, loss = network(), batches(), mx.metric.CrossEntropy()
    names = [name for name in symbol.list_arguments() if name not in ("data", "softmax_label")]
    manager = mx.executor_manager.DataParallelExecutorManager(
        symbol, _TWO, data, symbol.list_arguments(), names, [], work_load_list=[1, 3]
    )
    shapes = dict(zip(symbol.list_arguments(), symbol.infer_shape(data=(8, 5))[0]))  # noqa: B905
    manager.set_params({name: mx.nd.array(np.random.randn(*shapes[name])) for name in names}, {})
    manager.load_data_batch(batch(8))
    manager.forward(is_train=True)
    manager.backward()
    manager.update_metric(loss, batch(8).label)
    splits = [
        repr(mx.executor_manager._split_input_slice(*each)) for each in ((10, [1, 1, 1]), (7, [2, 1]), (5, [1, 1]))
    ]
    return manager.grad_arrays, loss.get(), repr(manager.slices), splits
