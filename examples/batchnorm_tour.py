"""Four ways in which BatchNorm surprised MXNet's users, and what the same code does now.

Every number is computed when you run this. MXNet's running statistics come from Regluon's replay of its two rules,
the setting ``batchnorm``. Without a GPU, ``mx.gpu()`` runs on the CPU.
"""

from __future__ import annotations

import warnings

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text

import mxnet as mx
import regluon
from mxnet import autograd, gluon
from mxnet.gluon import nn

console = Console(highlight=False, width=min(Console().width, 100))

RULES = [
    ("MXNet on a CPU (replayed)", "mxnet-cpu", mx.cpu()),
    ("MXNet on a GPU (replayed)", "mxnet-cudnn", mx.gpu()),
    ("Regluon on mx.cpu()", "standard", mx.cpu()),
    ("Regluon on mx.gpu()", "standard", mx.gpu()),
]


def introduce(title: str, then: str, now: str) -> None:
    console.print()
    console.rule(f"[bold]{title}", align="left")
    story = Table.grid(padding=(0, 2))
    story.add_row("[yellow]MXNet", Text(then))
    story.add_row("[green]Now", Text(now))
    console.print(story)


def show(heading: list[str], rows: list[list[str]]) -> None:
    table = Table(*heading)
    for row in rows:
        table.add_row(*map(Text, row))
    console.print(table)


def numbers(array: mx.nd.NDArray) -> str:
    return "  ".join(f"{value:6.3f}" for value in array.asnumpy().ravel())


def single_sample() -> None:
    introduce(
        "1. A batch of one sample turns into zeros",
        "In training it returned zeros and said nothing, so people took it for a bug.",
        "Zeros are right, since a single value is its own mean. A warning says so and names the ways out.",
    )
    layer = nn.BatchNorm()
    layer.initialize()
    sample = mx.nd.array([[0.5, -2.0, 3.0]])
    predicted = layer(sample)
    with warnings.catch_warnings(record=True) as notices, autograd.record():
        warnings.simplefilter("always")
        trained = layer(sample)
    steps = {"input": sample, "output when predicting": predicted, "output when training": trained}
    show(["", "three channels"], [[label, numbers(array)] for label, array in steps.items()])
    for notice in notices:
        console.print(Text(f"Warning: {notice.message}", style="italic"))


def running_statistics() -> None:
    introduce(
        "2. The running statistics depend on the device",
        "A GPU moved them in the forward pass, a CPU only in the backward pass.",
        "The forward pass moves them, on every device. Below: 20 forward passes over values that are all 1, "
        f"after which the mean should be 1 - 0.9^20 = {1 - 0.9**20:.3f}.",
    )
    rows = []
    for label, rule, ctx in RULES:
        layer = nn.BatchNorm()
        layer.initialize(ctx=ctx)
        with regluon.settings(batchnorm=rule), autograd.record():
            for _ in range(20):
                layer(mx.nd.ones((4, 1), ctx=ctx))
        rows.append([label, numbers(layer.running_mean.data()), numbers(layer.running_var.data())])
    show(["", "running mean", "running variance"], rows)


def beta_gradient() -> None:
    introduce(
        "3. The gradient of the shift (beta) with scale=False",
        "Users reported a wrong gradient on a GPU.",
        "Each of the 4 samples adds 1 to it, so it is 4 in every step, on every device.",
    )
    rows = []
    for ctx in mx.cpu(), mx.gpu():
        layer = nn.BatchNorm(scale=False)
        layer.initialize(ctx=ctx)
        layer.hybridize()
        rows.append([f"Regluon on mx.{ctx.device_type}()"])
        for _ in range(3):
            with autograd.record():
                output = layer(mx.nd.random.normal(shape=(4, 1), ctx=ctx))
            output.backward()
            rows[-1].append(numbers(layer.beta.grad()))
    show(["", "step 1", "step 2", "step 3"], rows)


def embedding_tail() -> None:
    introduce(
        "4. Embeddings become NaN",
        "On a GPU, training on one sample divided the variance by n - 1 = 0. Every later prediction was NaN.",
        "The running variance is the one that normalised the batch, which is always a number. "
        "Below: the same network after one training step on one sample.",
    )
    rows = []
    for label, rule, ctx in RULES:
        net = nn.HybridSequential()
        net.add(nn.Dense(3), nn.BatchNorm())
        net.initialize(mx.init.Constant(0.25), ctx=ctx)
        trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1})
        sample = mx.nd.array([[1.0, 2.0]], ctx=ctx)
        with regluon.settings(batchnorm=rule):
            with autograd.record():
                loss = gluon.loss.L2Loss()(net(sample), mx.nd.array(np.eye(1, 3), ctx=ctx))
            loss.backward()
        trainer.step(1)
        rows.append([label, numbers(net(sample))])
    show(["", "embedding"], rows)


def main() -> None:
    console.print(
        "[bold]BatchNorm[/] rescales each channel by its mean and variance: those of the batch in training, "
        "and running averages of them in prediction. MXNet had six versions of it. Regluon has one rule."
    )
    if not mx.context.num_gpus():
        regluon.settings(gpu_as="cpu")
        console.print("This machine has no GPU, so mx.gpu() runs on the CPU here.")
    warnings.simplefilter("ignore", UserWarning)  # the first part shows the notice; the others would repeat it
    for part in single_sample, running_statistics, beta_gradient, embedding_tail:
        part()


if __name__ == "__main__":
    main()
