"""``make gpu-check``: checks a GPU against the CPU and beside plain PyTorch, and writes one report."""

import argparse
from pathlib import Path

from regluon.gpu_check import quick, running
from regluon.gpu_check.results import Part

PARTS = (
    *quick.COMMON,
    Part("Operator table", "tests.gpu_check.tables:operators", 75),
    Part("Table of mx.np", "tests.gpu_check.tables:numpy_functions", 30),
    Part("Table of sparse operators", "tests.gpu_check.tables:sparse_operators", 20),
    Part("Zoo models", "tests.gpu_check.models:families", 130),
    Part("ResNet-50 in float32", "tests.gpu_check.speed:in_float32", 90, autotune=True),
    Part("ResNet-50 in mixed precision", "tests.gpu_check.speed:in_mixed_precision", 90, autotune=True),
)


def main():
    parser = argparse.ArgumentParser(prog="make gpu-check ARGS=", description=__doc__)
    parser.add_argument("--report", type=Path, default=Path("out/gpu-check.md"), help="by default %(default)s")
    parser.add_argument("--rehearse", action="store_true", help="run on the simulated device, at smaller sizes")
    options = parser.parse_args()
    return running.check_gpu(
        PARTS,
        options.report,
        command="make gpu-check",
        rehearsal=options.rehearse,
        checkout=Path(__file__).parents[2],
        how_to_rehearse="make gpu-check ARGS=--rehearse",
    )


if __name__ == "__main__":
    raise SystemExit(main())
