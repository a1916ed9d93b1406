"""The published checkpoints in the shared folder, with their expected outputs."""

import numpy as np

# LFFD's are those of MXNet 1.9.1 without its oneDNN fusion, which drops three of the network's ReLUs.
_EXPECTED = {"sagemaker-linear": "expected.npz", "lffd-plate": "expected-unfused.npz"}


def published(shared, name):
    """A checkpoint's prefix, its input, and its expected outputs by name."""
    folder = shared / "checkpoints" / name
    expected = dict(np.load(folder / _EXPECTED[name]))
    return str(folder / "model"), expected.pop("data").astype("float32"), expected


def assert_expected(outputs, expected):
    assert sorted(outputs) == sorted(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(outputs[name].asnumpy(), values, rtol=1e-4, atol=1e-5 * np.abs(values).max())
