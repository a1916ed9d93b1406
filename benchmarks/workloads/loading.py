"""One pass of a DataLoader with two worker processes over 256 JPEG records, from the page cache."""

from __future__ import annotations

import functools
import tempfile
from typing import Any

from benchmarks.workload import OURS, Case, Workload, faster_by

_RECORDS, _BATCH_SIZE, _HEIGHT, _WIDTH = 256, 32, 256, 340


def _write_records(prefix: str) -> None:
    import cv2
    import numpy as np

    import mxnet as mx

    random = np.random.RandomState(0)
    writer = mx.recordio.MXIndexedRecordIO(f"{prefix}.idx", f"{prefix}.rec", "w")
    for index in range(_RECORDS):
        # Patches with some grain, which compress about as well as photos do.
        patches = random.randint(0, 224, (_HEIGHT // 16, _WIDTH // 16 + 1, 3)).repeat(16, 0).repeat(16, 1)
        pixels = patches[:, :_WIDTH] + random.randint(0, 32, (_HEIGHT, _WIDTH, 1))
        content = cv2.imencode(".jpg", pixels.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
        writer.write_idx(index, mx.recordio.pack((0, index, index, 0), content))
    writer.close()


def _augmentation() -> Any:
    from mxnet.gluon.data.vision import transforms

    return transforms.Compose(
        [
            transforms.RandomResizedCrop(224),
            transforms.RandomFlipLeftRight(),
            transforms.ToTensor(),
            transforms.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
        ]
    )


def _loading(augmented: bool) -> Case:
    from mxnet import gluon

    folder = tempfile.TemporaryDirectory()
    _write_records(f"{folder.name}/images")
    dataset = gluon.data.vision.ImageRecordDataset(f"{folder.name}/images.rec")
    loader = gluon.data.DataLoader(
        dataset.transform_first(_augmentation()) if augmented else dataset, _BATCH_SIZE, num_workers=2
    )

    def last_batch(kept_alive: object = folder) -> Any:
        # Copied out, as a training step would read them: shared memory costs nothing until it is touched.
        for images, labels in loader:
            pixels, numbers = images.asnumpy(), labels.asnumpy()
        return numbers if augmented else pixels

    return Case(last_batch, last_batch)


WORKLOADS = [
    Workload(name, dict.fromkeys((OURS, "mxnet"), functools.partial(_loading, augmented)), faster_by(1, "mxnet"))
    for name, augmented in (("dataloader-jpeg", False), ("dataloader-jpeg-augmented", True))
]
