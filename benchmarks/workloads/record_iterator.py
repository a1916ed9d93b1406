"""An epoch of ``ImageRecordIter`` over JPEG records, with the usual augmentation for ImageNet."""

from __future__ import annotations

import tempfile

from benchmarks.workload import OURS, Case, Workload

_IMAGES = 256
_OPEN = []  # MXNet can abort when an iterator is freed while it reads ahead


def _epoch() -> Case:
    import numpy as np

    import mxnet as mx

    folder, random = tempfile.TemporaryDirectory(), np.random.RandomState(0)
    writer = mx.recordio.MXRecordIO(f"{folder.name}/train.rec", "w")
    for key in range(_IMAGES):
        blurred = mx.image.imresize(mx.nd.array(random.randint(0, 256, (30, 40, 3)), dtype="uint8"), 500, 375)
        writer.write(mx.recordio.pack_img((0, key, key, 0), blurred.asnumpy(), 90))
    writer.close()
    iterator = mx.io.ImageRecordIter(
        path_imgrec=f"{folder.name}/train.rec", data_shape=(3, 224, 224), batch_size=32, preprocess_threads=2,
        random_resized_crop=True, min_random_area=0.08, min_aspect_ratio=3 / 4, max_aspect_ratio=4 / 3,
        rand_mirror=True, mean_r=124, mean_g=116, mean_b=104, std_r=58, std_g=57, std_b=57, verbose=False,
    )  # fmt: skip
    _OPEN.append((folder, iterator))

    def step() -> np.ndarray:
        iterator.reset()
        return np.concatenate([batch.label[0].asnumpy() for batch in iterator])

    return Case(step, step)


WORKLOADS = [Workload("image-record-iter", dict.fromkeys((OURS, "mxnet"), _epoch))]
