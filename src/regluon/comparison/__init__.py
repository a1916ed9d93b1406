"""Finds the first layer where two runs of a model disagree, and says why.

``engine`` has the two entry points. Both raise ``results.ComparisonError`` for whatever goes wrong::

    run_comparison(model, inputs, a, b, *, steps=None, loss=None, forward_only=False, backward=False,
                   progress=None) -> Result
    record_side(model, inputs, side, path, *, steps=None, forward_only=False, progress=None) -> None

``model`` is a MODEL text or a block, and ``a``, ``b`` and ``side`` are SIDE texts. ``a`` or ``b`` may be an int8
block too. ``inputs`` is an array, a sequence of arrays, or None to take those of a recording (or a zoo model's usual
shape). ``steps`` defaults to a recording's, else to 2.
``inputs.draw_inputs(["8,3,32,32", ...])`` and ``inputs.load_inputs("data.npz")`` make inputs.
``recorder.py`` is the standalone recorder.
"""
