"""Training and predicting with Module."""

import numpy as np

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.symbolic import Drawn, batch, batches, logged, network, random, ready, values

_MOMENTUM = {"learning_rate": 0.3, "momentum": 0.9, "wd": 0.01}
_TWO = [mx.cpu(0), mx.cpu(1)]


@program(cases=["sgd", "adam", "nag", "rmsprop"], tol=1e-4)
def fitting(optimizer):
    module, calls = mx.mod.Module(network(batch_norm=True)), []
    with logged() as lines:
        module.fit(
            batches(),
            batches(10, 4),
            ["acc", "ce"],
            epoch_end_callback=lambda epoch, symbol, args, aux: calls.append([epoch, symbol.name, values([args, aux])]),
            batch_end_callback=lambda at: calls.append([at.epoch, at.nbatch, at.eval_metric.get()[1]]),
            eval_batch_end_callback=[lambda at: calls.append(["scored", at.epoch, at.nbatch])],
            eval_end_callback=lambda at: calls.append(["done", at.epoch, at.nbatch]),
            optimizer=optimizer,
            optimizer_params={"learning_rate": 0.05, "wd": 0.1},
            initializer=Drawn(),
            begin_epoch=1,
            num_epoch=3,
        )
    return lines, calls, module.get_params()


@program(cases=["local", "device", "none", "object"], tol=1e-4)
def several_contexts(store):
    module = mx.mod.Module(network(batch_norm=True), context=_TWO, work_load_list=[3, 5])
    kvstore = mx.kv.create("local") if store == "object" else None if store == "none" else store
    module.fit(batches(), kvstore=kvstore, optimizer_params=_MOMENTUM, initializer=Drawn(), num_epoch=2)
    module.forward(batch(8), is_train=False)
    parts = module.get_outputs(merge_multi_context=False)
    where = [str(each.context) for each in parts[0] + module.get_outputs()]
    return module.get_params(), parts, module.get_outputs(), where, bool(module._update_on_kvstore)


def predicting():
    module, data = ready(size=4, bind={"for_training": False}), batches(10, 4)
    stepwise = [[values(outputs), number, each.pad] for outputs, number, each in module.iter_predict(data)]
    return {
        "stepwise": stepwise,
        "joined": module.predict(data),
        "two": module.predict(data, num_batch=2, always_output_list=True),
        "apart": module.predict(data, merge_batches=False),
        "score": module.score(data, ["acc", mx.metric.TopKAccuracy(2)]),
        "score of one": module.score(data, "ce", num_batch=1),
        "array": values(module.predict(random(4, 5))),
        "numpy": values(module.predict(np.random.randn(4, 5))),
    }


def description():
    module = ready(context=_TWO)
    group = module._exec_group
    return {
        "names": [module.data_names, module.label_names, module.output_names, module._param_names],
        "shapes": [repr(module.data_shapes), repr(module.label_shapes)],
        "flags": [module.binded, module.for_training, module.params_initialized, module.optimizer_initialized],
        "group": [group.batch_size, repr(group.slices), group.grad_req, group.data_layouts, group.output_layouts],
        "arrays": [group.param_arrays, [[each.shape for _, each in parts] for parts in group.data_arrays]],
    }


@program(cases=[1, 2])
def changing_batch_sizes(contexts):
    module, seen = ready(context=_TWO[:contexts]), []
    module.init_optimizer(optimizer_params=_MOMENTUM)
    for size in 8, 3, 12, 8:
        module.forward_backward(batch(size))
        module.update()
        seen.append([values(module.get_outputs()), module.data_shapes[0].shape, module.label_shapes[0].shape])
    module.reshape([("data", (6, 5))], [("softmax_label", (6,))])
    module.forward(batch(6))
    seen.append(values(module.get_outputs()))
    module.get_params()  # without it, MXNet's rebinding loses the updates
    module.bind([("data", (2, 5))], for_training=False, force_rebind=True)
    module.forward(mx.io.DataBatch([random(2, 5)]))
    return seen, module.get_outputs(), module.output_shapes, module.get_params()


def fixed_parameters_and_multipliers():
    weight = mx.sym.var("scale", shape=(1, 5), lr_mult=0.1, wd_mult=2, init=mx.init.Constant(2))
    net = mx.sym.FullyConnected(mx.sym.broadcast_mul(mx.sym.var("data"), weight), num_hidden=3, name="fc")
    module = ready(mx.sym.SoftmaxOutput(net, name="softmax"), fixed_param_names=["fc_weight", "fc_bias"])
    module.init_optimizer(optimizer_params=_MOMENTUM)
    for _ in range(2):
        module.forward_backward(batch(8))
        module.update()
    return module.get_params(), module._exec_group.grad_arrays


@program(cases=["write", "add"])
def gradients_of_inputs(request):
    a, b = mx.sym.var("a"), mx.sym.var("b")
    module = mx.mod.Module(mx.sym.Group([a * b, a + 1]), ["b", "a"], None, context=_TWO)
    module.bind([("b", (4, 2)), ("a", (4, 2))], inputs_need_grad=True, grad_req=request)
    module.init_params()
    for _ in range(2):
        module.forward(mx.io.DataBatch([random(4, 2), random(4, 2)]))
        module.backward([random(4, 2), random(4, 2)])
    return module.get_input_grads(), module.get_input_grads(merge_multi_context=False)


def states():
    total = mx.sym.var("data") + mx.sym.var("carried")
    module = mx.mod.Module(total, label_names=None, state_names=["carried"], context=_TWO)
    module.bind([("data", (4, 2))], for_training=False)
    module.init_params()
    module.set_states(value=1)
    for _ in range(2):
        module.forward(mx.io.DataBatch([random(4, 2)]))
        module.set_states(module.get_outputs(merge_multi_context=False))
    return module.get_states(merge_multi_context=False), module.get_params()


@program(cases=["float16", "float64"], tol=1e-2)
def types_and_layouts(dtype):
    module = mx.mod.Module(mx.sym.var("data") * 2, label_names=None, context=_TWO)
    module.bind([mx.io.DataDesc("data", (3, 4, 2), np.dtype(dtype).type, layout="TNC")])
    module.init_params()
    module.forward(mx.io.DataBatch([random(3, 4, 2).astype(dtype)]))
    return module.get_outputs(merge_multi_context=False)


def batches_in_parts():
    module, accuracy = ready(context=_TWO), mx.metric.CrossEntropy()
    parts = [batch(4), batch(4)]
    module.forward(parts)
    module.update_metric(accuracy, [each.label for each in parts], pre_sliced=True)
    return module.get_outputs(), accuracy.get()


def setting_parameters():
    module = ready()
    given = {name: random(*array.shape) for name, array in sorted(module.get_params()[0].items())}
    some, more = {"first_bias": random(4)}, {**given, "other": random(1)}
    seen = [raised(module.set_params, some, {}), raised(module.set_params, more, {})]
    module.set_params(more, {}, allow_extra=True)
    seen.append(values(module.get_params()))
    module.set_params(some, {}, allow_missing=True)
    module.forward(batch(8))
    seen.append(values(module.get_outputs()))
    module.init_params(mx.init.One(), some, allow_missing=True, force_init=True)
    return seen, module.get_params()


def editing_the_private_parameters():
    module = mx.mod.Module(network())
    module.bind([("data", (8, 5))], for_training=False)
    shapes = {name: array.shape for name, array in module._arg_params.items()}
    module.init_params(Drawn())
    module._arg_params["second_bias"][:] = random(3)
    module._exec_group.set_params(module._arg_params, module._aux_params)
    module._reset_bind()
    module.bind([("data", (2, 5))], for_training=False)
    module.forward(mx.io.DataBatch([random(2, 5)]))
    group = module._exec_group
    return shapes, module.get_outputs(), group.decide_slices(module.data_shapes), module._total_exec_bytes >= 0


def sharing():
    first, second = ready(), mx.mod.Module(network())
    first.init_optimizer(optimizer_params=_MOMENTUM)
    second.bind([("data", (4, 5))], [("softmax_label", (4,))], shared_module=first)
    for module, size in (first, 8), (second, 4), (first, 8):
        module.forward_backward(batch(size))
        module.update()
    return first.get_params(), second.optimizer_initialized


def context_groups():
    with mx.AttrScope(ctx_group="early"):
        doubled = mx.sym.var("a") * 2
    with mx.AttrScope(ctx_group="late"):
        net = doubled + mx.sym.var("b")
    groups = {"early": [mx.cpu(2), mx.cpu(3)], "late": mx.cpu(4)}
    module = mx.mod.Module(net, ["a", "b"], None, context=_TWO, group2ctxs=groups)
    module.bind([("a", (2, 3)), ("b", (2, 3))], inputs_need_grad=True)
    module.init_params()
    module.forward(mx.io.DataBatch([random(2, 3), random(2, 3)]))
    module.backward([random(2, 3)])
    grads = module.get_input_grads(merge_multi_context=False)
    return grads, [str(each.context) for parts in grads for each in parts]


@program(cases=[False, True])
def executor_groups(shared):
    symbol, names = network(), ["first_weight", "first_bias", "second_weight", "second_bias"]

    def make(size, other=None):
        shapes = batches(size, size).provide_data, batches(size, size).provide_label
        kind = mx.module.executor_group.DataParallelExecutorGroup
        return kind(symbol, _TWO, [1, 1], *shapes, names, True, False, other)

    group, args = make(8), ready().get_params()[0]
    group.set_params(args, {})
    group = make(4, group) if shared else group
    group.forward(batch(group.batch_size))
    group.backward()
    copies = {name: mx.nd.zeros(array.shape) for name, array in args.items()}
    group.get_params(copies, {})
    return group.get_outputs(), group.grad_arrays, copies, [sorted(each) for each in group.shared_data_arrays]


def refusals():
    unbound, predictor = mx.mod.Module(network()), ready(bind={"for_training": False})
    attempts = [
        lambda: mx.mod.Module(network(), data_names=["input"]),
        lambda: mx.mod.Module(network(), fixed_param_names=["third_weight"]),
        lambda: mx.mod.Module(network(), state_names=["state"]),
        lambda: mx.mod.Module(network(), context=_TWO, work_load_list=[1]),
        lambda: unbound.init_params(),
        lambda: unbound.forward(batch(8)),
        lambda: unbound.data_shapes,
        lambda: unbound.fit(batches()),
        lambda: mx.mod.Module(network()).bind([("input", (2, 5))]),
        lambda: mx.mod.Module(network()).bind([("data", (2, 5))], [("softmax_label", (3,))]),
        lambda: mx.mod.Module(network()).bind([("data", (2, 5))], for_training=False, inputs_need_grad=True),
        lambda: mx.mod.Module(network(), context=_TWO).bind([("data", (1, 5))]),
        lambda: predictor.backward(),
        lambda: predictor.update(),
        lambda: predictor.get_input_grads(),
        lambda: predictor.predict([1, 2]),
        lambda: predictor.init_optimizer(kvstore=3),
        lambda: predictor.forward(mx.io.DataBatch([random(8, 6)])),
    ]
    return [raised(attempt) for attempt in attempts]
