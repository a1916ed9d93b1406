"""What every install must do, on any system. A script, so that a wheel can be tried without pytest.

With ``--native``, the native kernels must do the work.
"""

import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np

import mxnet as mx
from mxnet._core.kernels import buffers, native
from mxnet.gluon import nn

# Large enough for the paths that map memory.
IMAGES = np.random.default_rng(0).normal(3, 2, (8, 16, 48, 48)).astype("float32")


def check_training_step():
    """One step of SGD on half the mean square of BatchNorm's output, whose gradient for gamma is the variance, 1."""
    net = nn.BatchNorm(in_channels=16, beta_initializer=mx.init.Constant(2))
    net.initialize()
    net.hybridize()
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.25})
    with mx.autograd.record():
        loss = net(mx.nd.array(IMAGES)).square().mean(axis=1, exclude=True) / 2
    loss.backward()
    trainer.step(1)
    np.testing.assert_allclose(net.gamma.data().asnumpy(), 1 - 0.25 * 1, rtol=1e-4)
    np.testing.assert_allclose(net.beta.data().asnumpy(), 2 - 0.25 * 2, rtol=1e-4)
    np.testing.assert_allclose(net.running_mean.data().asnumpy(), 0.1 * IMAGES.mean((0, 2, 3), "float64"), rtol=1e-4)


def check_native_training_step():
    assert native.available, native.load_error
    with mock.patch.object(native.module, "batch_norm_backward", wraps=native.module.batch_norm_backward) as kernel:
        check_training_step()
    kernel.assert_called()


def check_mapped_memory():
    assert buffers.empty_like(mx.nd.array(IMAGES)._t).fill_(1).sum() == IMAGES.size


def check_files(folder):
    large = np.tile(IMAGES, (4, 1, 1, 1))
    for sign in 1, -1:  # the second time replaces the files
        mx.nd.save(str(folder / "a.params"), {"größe": mx.nd.array(sign * large)})
        np.testing.assert_array_equal(mx.nd.load(str(folder / "a.params"))["größe"].asnumpy(), sign * large)
        records = mx.recordio.MXIndexedRecordIO(str(folder / "a.idx"), str(folder / "a.rec"), "w")
        records.write_idx(7, b"%d\r\n\x1a" % sign)
        records.close()
        records = mx.recordio.MXIndexedRecordIO(str(folder / "a.idx"), str(folder / "a.rec"), "r")
        assert records.read_idx(7) == b"%d\r\n\x1a" % sign
        records.close()


def check_workers():
    batches = mx.gluon.data.DataLoader(IMAGES, batch_size=4, num_workers=1)
    np.testing.assert_array_equal(np.concatenate([batch.asnumpy() for batch in batches]), IMAGES)


def main():
    check_native_training_step() if "--native" in sys.argv else check_training_step()
    check_mapped_memory()
    with tempfile.TemporaryDirectory() as temporary:
        check_files(Path(temporary))
    check_workers()
    print("passed")


if __name__ == "__main__":
    main()
