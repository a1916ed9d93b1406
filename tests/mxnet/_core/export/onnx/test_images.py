"""``image.resize`` in ONNX Runtime, against OpenCV."""

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.export.source import UnsupportedOperators
from tests.mxnet._core.export.onnx.exporting import exported, normal, of_function

cv2 = pytest.importorskip("cv2")


@pytest.mark.parametrize("interp", [0, 1, 2])
def test_the_shorter_side_is_found_at_run_time(interp, tmp_path):
    source = of_function(lambda x: mx.sym.image.resize(x, 14, True, interp), normal(5, 30, 3), axes="hw.")
    model = exported(source, tmp_path)
    for height, width, new in (6, 9, (21, 14)), (49, 21, (14, 32)), (1, 1, (14, 14)):
        image = normal(height, width, 3)
        np.testing.assert_allclose(model.run([image])[0], cv2.resize(image, new, interpolation=interp), atol=1e-4)


@pytest.mark.parametrize("interp", [1, 2])
def test_a_batch(interp, tmp_path):
    model = exported(of_function(lambda x: mx.sym.image.resize(x, (7, 3), interp=interp), normal(1, 5, 4, 3)), tmp_path)
    images = normal(3, 5, 4, 3)
    np.testing.assert_allclose(
        model.run([images])[0], [cv2.resize(each, (7, 3), interpolation=interp) for each in images], atol=1e-5
    )


@pytest.mark.parametrize(("dtype", "interp", "reason"), [("uint8", 1, "to float32 first"), ("float32", 3, "area")])
def test_what_onnx_would_compute_otherwise_is_refused(dtype, interp, reason, tmp_path):
    source = of_function(lambda x: mx.sym.image.resize(x, 3, interp=interp), np.ones((1, 5, 4, 3), dtype))
    with pytest.raises(UnsupportedOperators, match=reason):
        exported(source, tmp_path)
