"""A short run of the sweep, which must meet every kind of step and fusion."""

from tests.mxnet._core.graph.planning import sweep

CASES = {
    *(f"{name}: {'chain' if place == 'alone' else place}" for name in sweep.OPERATIONS for place in sweep.PLACES),
    *(f"{kind} {convention}: pooling" for kind in ("max", "avg", "sum") for convention in ("valid", "full")),
    *("global: pooling", "adaptive: pooling", "few rows: dense", "many rows: dense", "softmax: softmax"),
    *("tile: copy", "repeat: copy", "UpSampling: copy", "concat: copy", "np.concatenate: copy", "transposition"),
    *("multiplier: convolution", "gate: prologue", "box_nms: box_nms", "a concatenation without a copy"),
    *("addend overwritten", "addend kept", "sin: Python", "integers: Python", "value-dependent shape: Python"),
}


def test_random_graphs_equal_their_definitions():
    faults, seen = sweep.sweep(range(sweep.ROUND))
    assert faults == ""
    assert sorted(CASES - seen) == []


def test_a_wrong_result_is_found():
    drawing = sweep.draw(0)
    drawing.outputs[0].exact.mul_(1.001)
    assert "is off by" in "".join(sweep.faults_of(drawing, set()))
