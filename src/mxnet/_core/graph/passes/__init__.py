"""The compiler's passes, in the order in which they run. The setting ``disable_passes`` switches any of them off."""

from __future__ import annotations

from collections.abc import Callable

from mxnet._core import settings
from mxnet._core.errors import MXValueError
from mxnet._core.graph.passes import casts, convolutions
from mxnet._core.graph.passes.batch_norm_fusion import fuse_batch_norm, fuse_dense
from mxnet._core.graph.passes.folding import fold_batch_norm
from mxnet._core.graph.passes.int8 import lower_int8
from mxnet._core.graph.passes.redundancy import merge_repeats
from mxnet._core.graph.rewriting import Graph

# Each pass rewrites the graph in place, and returns how many changes it made.
PASSES: dict[str, Callable[[Graph], int]] = {
    "lower_int8": lower_int8,
    "drop_idle_casts": casts.drop_idle_casts,
    "merge_repeats": merge_repeats,
    "fold_batch_norm": fold_batch_norm,
    "channels_last": convolutions.channels_last,
    "fuse_convolution": convolutions.fuse_convolution,
    "pack_weights": convolutions.pack_weights,
    "absorb_weight_casts": casts.absorb_weight_casts,
    "keep_cast_weights": casts.keep_cast_weights,
    "fuse_depthwise": convolutions.fuse_depthwise,
    "fuse_batch_norm": fuse_batch_norm,
    "fuse_dense": fuse_dense,
    "reuse_memory": convolutions.reuse_memory,
}


def run_passes(graph: Graph) -> dict[str, int]:
    """Run the passes that are switched on, and count the changes of those that fired."""
    disabled = settings.current.disable_passes
    if unknown := sorted(disabled - {"all", "plan", *PASSES}):
        raise MXValueError(
            f"disable_passes names {', '.join(unknown)}. The passes are {', '.join(PASSES)}, plan, or all."
        )
    if "all" in disabled:
        return {}
    counts = {name: run(graph) for name, run in PASSES.items() if name not in disabled}
    return {name: count for name, count in counts.items() if count}
