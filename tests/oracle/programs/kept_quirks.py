"""Surprising behaviour of MXNet 1.9.1 that stays, because a change would alter what programs learn or report."""

import numpy as np

import mxnet as mx
from tests.oracle import program

_SCHEDULES = {
    "Factor": {"step": 2, "factor": 0.5},
    "MultiFactor": {"step": [3], "factor": 0.5},
    "Poly": {"max_update": 6},
    "Cosine": {"max_update": 6},
}


@program(cases=list(_SCHEDULES))
def learning_rate_against_base_lr(kind):
    rates = []
    for warm_up in {}, {"warmup_steps": 2}, {"warmup_steps": 2, "warmup_mode": "constant", "warmup_begin_lr": 0.3}:
        schedule = getattr(mx.lr_scheduler, f"{kind}Scheduler")(base_lr=1, **_SCHEDULES[kind], **warm_up)
        mx.optimizer.SGD(learning_rate=0.1, lr_scheduler=schedule)
        rates.append([float(schedule(update)) for update in range(7)])
    return rates


def which_optimizers_replace_base_lr():
    names = "adadelta adagrad adam adamax dcasgd ftml ftrl lamb lars lbsgd nadam nag rmsprop sgd sgld signum"

    def rate(name, **options):
        schedule = mx.lr_scheduler.FactorScheduler(2, base_lr=1.0)
        return mx.optimizer.create(name, lr_scheduler=schedule, **options).learning_rate

    return {name: [rate(name), rate(name, learning_rate=0.5)] for name in names.split()}


@program(cases=["mae", "mse", "rmse"])
def errors_are_averaged_by_batch(name):
    metric = mx.metric.create(name)
    for errors in [1, 1, 1], [5]:
        metric.update([mx.nd.zeros(len(errors))], [mx.nd.array(errors)])
    return float(metric.get()[1])


@program(cases=["null", "batch", "valid"])
def softmax_output_normalises_per_device(normalization):
    scores = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=2, no_bias=True, name="dense")
    net = mx.sym.SoftmaxOutput(scores, normalization=normalization, use_ignore=True, name="softmax")
    batch = mx.io.DataBatch([mx.nd.array([[1], [2], [4], [8]])], [mx.nd.array([0, -1, 1, 1])])
    weights = []
    for devices in 1, 2:
        module = mx.mod.Module(net, context=[mx.cpu(number) for number in range(devices)])
        module.bind([("data", (4, 1))], [("softmax_label", (4,))])
        module.init_params(mx.init.Zero())
        module.init_optimizer(optimizer_params={"learning_rate": 1})
        module.forward_backward(batch)
        module.update()
        weights.append(module.get_params()[0]["dense_weight"])
    return weights


@program(cases=["gluon", "symbol"], tol=(0, 0.03))  # a share of 40,000 draws has a deviation of 0.0025
def zoneout_draws_two_masks(interface):
    """An RNN's output is its state. With one mask they would stay equal; with two, half of the units differ."""
    mx.random.seed(0)
    data, state = mx.nd.ones((200, 1)), mx.nd.zeros((200, 200))
    if interface == "gluon":
        cell = mx.gluon.rnn.ZoneoutCell(mx.gluon.rnn.RNNCell(200), 0.5, 0.5)
        cell.initialize(mx.init.One())
        with mx.autograd.train_mode():
            output, (state,) = cell(data, [state])
    else:
        cell = mx.rnn.ZoneoutCell(mx.rnn.RNNCell(200), 0.5, 0.5)
        output, states = cell(mx.sym.var("data"), [mx.sym.var("state")])
        executor = mx.sym.Group([output, *states]).simple_bind(mx.cpu(), data=data.shape, state=state.shape)
        for array in executor.arg_arrays:
            array[:] = 1
        output, state = executor.forward(is_train=True, state=state)
    output_held, state_held = output.asnumpy() == 0, state.asnumpy() == 0
    return [float(np.mean(each)) for each in (output_held, state_held, output_held != state_held)]
