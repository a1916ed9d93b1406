"""Train a small BatchNorm network on scikit-learn's 8×8 digits, and plot the result. It is ordinary Gluon code."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from rich.console import Console
from rich.progress import Progress
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

import mxnet as mx
from mxnet import autograd, gluon
from mxnet.gluon import nn

BATCH_SIZE = 64
console = Console(highlight=False, width=min(Console().width, 100))


def build_network() -> nn.HybridSequential:
    net = nn.HybridSequential()
    for channels in 16, 32:
        net.add(nn.Conv2D(channels, 3, padding=1, use_bias=False), nn.BatchNorm(), nn.Activation("relu"))
    net.add(nn.MaxPool2D(), nn.Dense(10))
    net.initialize(mx.init.Xavier())
    net.hybridize()
    return net


def train_epoch(net: gluon.Block, trainer: gluon.Trainer, images: np.ndarray, labels: np.ndarray) -> float:
    """One pass over the data in a random order. Returns the mean loss."""
    loss_function, total = gluon.loss.SoftmaxCrossEntropyLoss(), 0.0
    for batch in np.array_split(np.random.permutation(len(images)), len(images) // BATCH_SIZE):
        with autograd.record():
            loss = loss_function(net(mx.nd.array(images[batch])), mx.nd.array(labels[batch]))
        loss.backward()
        trainer.step(len(batch))
        total += float(loss.sum().asscalar())
    return total / len(images)


def plot(
    losses: list[float], accuracies: list[float], images: np.ndarray, labels: np.ndarray, answers: np.ndarray
) -> Figure:
    figure = Figure(figsize=(10, 5.5), layout="constrained")
    top, bottom = figure.subfigures(2, height_ratios=[5, 2])
    left, right = top.subplots(1, 2)
    epochs = range(1, len(losses) + 1)
    left.semilogy(epochs, losses, marker="o")
    left.set(title="Training loss", xlabel="Epoch", ylabel="Cross-entropy")
    right.plot(epochs, 100 * np.array(accuracies), marker="o", color="tab:green")
    right.set(title=f"Accuracy on {len(labels)} unseen digits: {accuracies[-1]:.1%}", xlabel="Epoch", ylabel="%")
    for axes in left, right:
        axes.grid(alpha=0.3)
        axes.locator_params(axis="x", integer=True)

    bottom.suptitle("The network's answers on unseen digits, with its mistakes first")
    for axes, index in zip(bottom.subplots(1, 12), np.argsort(answers == labels, kind="stable"), strict=False):
        answer, truth = answers[index], labels[index]
        axes.imshow(images[index, 0], cmap="gray_r")
        axes.set_title(str(answer) if answer == truth else f"{answer} (is {truth})")
        axes.title.set_color("black" if answer == truth else "tab:red")
        axes.set(xticks=[], yticks=[])
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--plot", type=Path, default=Path("out/digits.png"), help="where to save the plot")
    parser.add_argument("--int8", action="store_true", help="also quantize it, and show what that costs")
    options = parser.parse_args()
    if options.epochs < 1:
        parser.error(f"--epochs must be at least 1, got {options.epochs}")

    np.random.seed(0)
    mx.random.seed(0)
    digits = load_digits()
    images, test_images, labels, test_labels = train_test_split(
        digits.images[:, None] / 16, digits.target, test_size=0.2, stratify=digits.target, random_state=0
    )
    console.print()
    console.rule(f"[bold]Training a BatchNorm network on {len(images):,} handwritten digits", align="left")

    net = build_network()
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.003})
    losses, accuracies = [], []
    with Progress(console=console) as progress:
        task = progress.add_task("Starting", total=options.epochs)
        for epoch in range(1, options.epochs + 1):
            losses.append(train_epoch(net, trainer, images, labels))
            answers = net(mx.nd.array(test_images)).asnumpy().argmax(axis=1)
            accuracies.append(float(np.mean(answers == test_labels)))
            progress.update(task, advance=1, description=f"Epoch {epoch}, loss {losses[-1]:.3f}")

    options.plot.parent.mkdir(parents=True, exist_ok=True)
    plot(losses, accuracies, test_images, test_labels, answers).savefig(options.plot, dpi=110)
    print(f"Accuracy on {len(test_labels)} digits that it has not seen: {accuracies[-1]:.1%}")
    for mode in ("naive", "entropy") if options.int8 else ():
        batches = gluon.data.DataLoader(images[:512].astype("float32"), BATCH_SIZE)
        small = mx.contrib.quantization.quantize_net(net, calib_data=batches, calib_mode=mode)
        answers = small(mx.nd.array(test_images)).asnumpy().argmax(axis=1)
        print(f"Accuracy in int8, with {mode} calibration: {np.mean(answers == test_labels):.1%}")
    print(f"Plot saved to {options.plot}")


if __name__ == "__main__":
    main()
