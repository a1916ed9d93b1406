"""Take a Gluon model to ONNX and to plain PyTorch. Each export is verified against it, layer by layer."""

from __future__ import annotations

import argparse
from pathlib import Path

from rich.console import Console
from rich.syntax import Syntax

import mxnet as mx
import regluon
from mxnet.gluon import nn


def classifier() -> nn.HybridSequential:
    net = nn.HybridSequential()
    net.add(nn.Conv2D(8, 3), nn.BatchNorm(), nn.Activation("relu"), nn.GlobalAvgPool2D(), nn.Dense(10))
    net.initialize(mx.init.Xavier())
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("out"), help="where to save the exports")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    console = Console(highlight=False, width=min(Console().width, 100))
    console.print()
    console.rule("[bold]Exporting a model to ONNX and to plain PyTorch", align="left")
    net, image = classifier(), mx.nd.random.normal(shape=(1, 3, 32, 32))
    for name in ("classifier.onnx", "classifier"):
        console.print(str(regluon.export(net, image, folder / name)), markup=False)
    console.print(Syntax.from_path(str(folder / "classifier" / "model.py"), background_color="default"))


if __name__ == "__main__":
    main()
