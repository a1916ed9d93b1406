"""What a symbolic model tells about itself: callbacks, the monitor and the summary."""

import contextlib
import io
import os
import tempfile

import mxnet as mx
from tests.oracle import program, raised
from tests.oracle.symbolic import Drawn, batch, batches, logged, network, ready

_CALLBACKS = {
    "speed": lambda: mx.callback.Speedometer(4, 2),
    "speed without reset": lambda: mx.callback.Speedometer(4, 2, auto_reset=False),
    "metric": lambda: mx.callback.log_train_metric(2, auto_reset=True),
    "bar": lambda: mx.callback.ProgressBar(6, 10),
}


@program(cases=list(_CALLBACKS))
def progress(kind):
    with logged() as lines:
        mx.mod.Module(network()).fit(
            batches(24, 4),
            batches(),
            ["acc", "ce"],
            batch_end_callback=_CALLBACKS[kind](),
            eval_end_callback=mx.callback.LogValidationMetricsCallback(),
            initializer=Drawn(),
            num_epoch=2,
        )
    return lines


def checkpoints():
    module = mx.mod.Module(network(batch_norm=True))
    with tempfile.TemporaryDirectory() as folder, logged() as lines:
        savers = [
            mx.callback.do_checkpoint(f"{folder}/a", 2),
            mx.callback.module_checkpoint(module, f"{folder}/b", 3, True),
        ]
        module.fit(batches(), epoch_end_callback=savers, initializer=Drawn(), num_epoch=4)
        symbol, args, aux = mx.model.load_checkpoint(f"{folder}/a", 2)
        saved = [line.replace(folder, "") for line in lines if "Saved" in line]
        return sorted(os.listdir(folder)), saved, symbol.list_inputs(), args, aux


@program(cases=[".*_output", ".*(weight|bias)$", "data|softmax_label"], tol=1e-4)
def monitoring(pattern):
    module, monitor, seen = ready(), mx.mon.Monitor(2, pattern=pattern, sort=True), []
    module.install_monitor(monitor)
    for _ in range(3):
        monitor.tic()
        module.forward(batch(8), is_train=True)
        seen.append([[step, name, float(text)] for step, name, text in monitor.toc()])
    return seen


def _convolutional():
    data = mx.sym.var("data")
    net = mx.sym.Convolution(data, kernel=(3, 3), num_filter=4, num_group=2, pad=(1, 1), name="conv")
    net = mx.sym.Activation(mx.sym.BatchNorm(net, name="bn"), "relu", name="relu")
    net = mx.sym.Pooling(mx.sym.concat(net, data, name="join"), kernel=(2, 2), stride=(2, 2), name="pool")
    net = mx.sym.FullyConnected(mx.sym.Flatten(net, name="flat"), num_hidden=3, name="fc")
    return mx.sym.SoftmaxOutput(net, name="softmax")


@program(cases=["plain", "narrow", "embedding"])
def summary(kind):
    symbol, options = _convolutional(), {"shape": {"data": (1, 2, 4, 4)}}
    if kind == "narrow":
        options.update(line_length=60, positions=[20, 30, 45, 60])
    if kind == "embedding":
        symbol, options = mx.sym.Embedding(mx.sym.var("data"), input_dim=7, output_dim=2), {"shape": {"data": (1, 3)}}
    with contextlib.redirect_stdout(io.StringIO()) as text:
        mx.viz.print_summary(symbol, **options)
    return text.getvalue().splitlines(), raised(mx.viz.print_summary, "net")
