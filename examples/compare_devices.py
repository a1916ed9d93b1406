"""Find out why a model gave NaN on MXNet's GPU and numbers on its CPU, by replaying both of its BatchNorm rules."""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
from rich.console import Console

import regluon
from mxnet.gluon import nn


def embedder() -> nn.HybridSequential:
    net = nn.HybridSequential()
    net.features, net.tail = nn.HybridSequential(), nn.HybridSequential()
    net.features.add(nn.Conv2D(8, 3, activation="relu"), nn.Conv2D(16, 3, activation="relu"), nn.GlobalAvgPool2D())
    net.tail.add(nn.Dense(32), nn.BatchNorm(), nn.Dense(10))
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--html", type=Path, default=Path("out/compare.html"), help="where to save the page")
    options = parser.parse_args()

    console = Console(highlight=False, width=min(Console().width, 100))
    console.print()
    console.rule("[bold]Comparing MXNet's CPU rule with its GPU rule, on a batch of one image", align="left")
    image = np.random.RandomState(0).standard_normal((1, 3, 32, 32)).astype("float32")
    report = regluon.compare(embedder(), image, "batchnorm=mxnet-cpu", "batchnorm=mxnet-cudnn")
    console.print(report)
    options.html.parent.mkdir(parents=True, exist_ok=True)
    report.save_html(options.html)
    print(f"\nThe report with plots is in {options.html}")


if __name__ == "__main__":
    main()
