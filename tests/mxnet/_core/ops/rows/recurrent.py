"""The fused recurrent operator."""

import numpy as np

from tests.mxnet._core.ops.inputs import normal, values
from tests.mxnet._core.ops.table import Row

GATES = {"rnn_relu": 1, "rnn_tanh": 1, "gru": 3, "lstm": 4}
STEPS, BATCH, FEATURES, SIZE = 3, 2, 3, 2
GPU_ONLY = "MXNet has it only with cuDNN."


def row(mode, layers=1, both=False, *more, projection=None, **options):
    directions, width = 1 + both, projection or SIZE
    widths = [FEATURES] + [directions * width] * (layers - 1)
    count = directions * sum(GATES[mode] * SIZE * (each + width + 2) + (projection or 0) * SIZE for each in widths)
    states = [normal(layers * directions, BATCH, each) for each in (width, SIZE)][: 1 + (mode == "lstm")]
    attrs = {"mode": mode, "state_size": SIZE, "num_layers": layers, "bidirectional": both, **options}
    if projection:
        attrs["projection_size"] = projection
    return Row("RNN", normal(STEPS, BATCH, FEATURES), normal(count, scale=0.5), *states, *more, **attrs)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lstm(clip=np.inf, projection=0):
    """One layer in each direction, one sequence at a time."""

    def expect(data, parameters, hidden, cell, lengths=(STEPS,) * BATCH):
        directions, width, gates = len(hidden), projection or SIZE, 4 * SIZE
        weights = parameters[: -2 * gates * directions].reshape(directions, -1)
        biases = parameters[-2 * gates * directions :].reshape(directions, 2, gates).sum(1)
        output, hidden, cell = np.zeros((STEPS, BATCH, directions, width)), hidden.copy(), cell.copy()
        for way, item in np.ndindex(directions, BATCH):
            driving, feeding, projecting = np.split(weights[way], [gates * FEATURES, gates * (FEATURES + width)])
            for step in range(int(lengths[item]))[:: -1 if way else 1]:
                total = driving.reshape(gates, -1) @ data[step, item] + feeding.reshape(gates, -1) @ hidden[way, item]
                i, f, g, o = np.split(total + biases[way], 4)
                cell[way, item] = np.clip(sigmoid(f) * cell[way, item] + sigmoid(i) * np.tanh(g), -clip, clip)
                new = sigmoid(o) * np.tanh(cell[way, item])
                output[step, item, way] = hidden[way, item] = projecting.reshape(width, -1) @ new if projection else new
        return [output.reshape(STEPS, BATCH, -1), hidden, cell]

    return {"expect": expect, "state_outputs": True}


CLIP = {"lstm_state_clip_min": -0.3, "lstm_state_clip_max": 0.3, "lstm_state_clip_nan": True}
ROWS = [
    *(row(mode, train=True, dtypes=("float32", "float64")) for mode in GATES),
    *(row(mode, 2, True, train=True, state_outputs=True, dtypes="float64") for mode in GATES),
    row("gru", 2, p=0.5, grads=()),
    row("lstm", 2, p=0.5, train=True, random=True),
    row("lstm", 2, True, projection=1, state_outputs=True, grads=()),
    row("lstm", 1, True, projection=1, **lstm(projection=1), reason="MXNet has no gradient for it on a CPU."),
    row("lstm", 1, True, values([3, 1], dtype="int32"), use_sequence_length=True, **lstm(), reason=GPU_ONLY),
    row("lstm", **CLIP, **lstm(clip=0.3), reason=GPU_ONLY),
    row("lstm", dtypes="float16", **lstm(), reason=GPU_ONLY),
    row(
        "gru",
        1,
        False,
        values([3, 4], dtype="int32"),
        use_sequence_length=True,
        error="MXNetError",
        match="between 0",
        reason=GPU_ONLY,
    ),
    row("gru", state_size=3, error=True, match="parameters must have shape"),
    row("gru", **CLIP, error="MXNetError", match="needs an LSTM", reason="MXNet ignores it."),
]
