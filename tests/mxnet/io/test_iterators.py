"""The iterators: seeds, departures from MXNet, and mistakes."""

import gzip
import struct

import numpy as np
import pytest

import mxnet as mx
from tests.oracle.pictures import picture, write_records


@pytest.fixture
def records(tmp_path):
    path = write_records(tmp_path / "a", range(7))
    return lambda **options: mx.io.ImageRecordIter(
        **{"path_imgrec": path, "data_shape": (3, 4, 6), "batch_size": 3, **options}
    )


def epoch(iterator):
    iterator.reset()
    return [(batch.pad, batch.label[0].asnumpy().tolist()) for batch in iterator]


def test_seeds_decide_the_augmentation_and_threads_do_not(records):
    def pixels(**options):
        return [each.data[0].asnumpy().tolist() for each in records(rand_crop=True, random_h=30, **options)]

    assert pixels(seed_aug=1, preprocess_threads=1) == pixels(seed_aug=1, seed=5, prefetch_buffer=1)
    assert pixels(seed_aug=1) != pixels(seed_aug=2)


def test_each_shuffled_epoch_has_every_record_in_a_new_order(records):
    iterator = records(shuffle=True, batch_size=7)
    first, second = (epoch(iterator)[0][1] for _ in range(2))
    assert first != second
    assert sorted(first) == sorted(second) == list(range(7))


def test_short_batches_are_filled_with_real_examples(records):
    assert epoch(records(round_batch=False))[-1] == (2, [6, 4, 5])
    assert epoch(records(batch_size=16)) == [(9, [each % 7 for each in range(16)])]


def test_saturation_and_contrast_keep_the_luma(tmp_path):
    path = write_records(tmp_path / "a", [0], [np.full((4, 4, 3), [60, 100, 160], np.uint8)])
    options = {"path_imgrec": path, "data_shape": (3, 4, 4), "batch_size": 20, "saturation": 0.5, "contrast": 0.5}
    colors = mx.io.ImageRecordIter(**options).next().data[0].asnumpy()[:, :, 0, 0]
    np.testing.assert_allclose(colors @ [0.299, 0.587, 0.114], 0.299 * 160 + 0.587 * 100 + 0.114 * 60, atol=1.5)
    assert colors[:, 0].std() > 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"data_shape": (5, 4, 4)}, "1, 3 or 4 channels"),
        ({"batch_size": 0}, "batch_size must be positive"),
        ({"label_width": 2}, r"a\.rec.*1 labels, but label_width is 2"),
        ({"num_parts": 2, "part_index": 2}, "part_index"),
        ({"inter_method": 7}, "inter_method"),
        ({"min_crop_size": 12, "max_crop_size": 12}, "max_crop_size is 12"),
        ({"path_imgrec": "absent.rec"}, r"absent\.rec.*No such file"),
    ],
)
def test_mistakes_are_named(records, options, cause):
    with pytest.raises(mx.MXNetError, match=cause):
        records(**options)


def test_an_unknown_option_warns(records):
    with pytest.warns(UserWarning, match="Did you mean rand_mirror"):
        records(and_mirror=True)


def test_prefetching_passes_an_exception_on():
    class Failing(mx.io.NDArrayIter):
        def next(self):
            raise OSError("disk gone")

    with pytest.raises(OSError, match="disk gone"):
        mx.io.PrefetchingIter(Failing(np.ones(3))).next()


def test_mnist_may_be_compressed_and_is_shuffled_once(tmp_path):
    (tmp_path / "x").write_bytes(gzip.compress(struct.pack(">4i", 2051, 9, 1, 1) + bytes(range(9))))
    (tmp_path / "y").write_bytes(struct.pack(">2i", 2049, 9) + bytes(range(9)))
    iterator = mx.io.MNISTIter(image=tmp_path / "x", label=tmp_path / "y", batch_size=9)
    order = (iterator.next().data[0].asnumpy().ravel() * 256).tolist()
    assert epoch(iterator) == [(0, order)]
    assert order != sorted(order) == list(range(9))


@pytest.mark.parametrize("options", [{"rand_crop": 1}, {"rand_pad": 1, "rand_mirror": True}])
def test_boxes_follow_their_pixels(tmp_path, options):
    image = np.zeros((40, 60, 3), np.uint8)
    image[10:30, 12:36] = 255
    path = write_records(tmp_path / "a", [[2, 5, 1, 0.2, 0.25, 0.6, 0.75]] * 20, [image] * 20)
    batch = mx.image.ImageDetIter(20, (3, 50, 50), path, pad_val=(0, 0, 0), inter_method=1, **options).next()
    boxes = batch.label[0].asnumpy()[:, 0, 1:] * 50
    for plane, box in zip(batch.data[0].asnumpy()[:, 0], boxes, strict=True):
        rows, columns = np.nonzero(plane > 127)
        np.testing.assert_allclose([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], box, atol=1)
    assert boxes.std(0).min() > 1


def test_augmenters_leave_their_input_unchanged():
    image = mx.nd.array(picture())
    for augmenter in mx.image.CreateAugmenter((3, 10, 14), mean=True, std=True, brightness=1, hue=1, pca_noise=1):
        augmenter(image)
    np.testing.assert_array_equal(image.asnumpy(), picture())


def test_labels_that_float32_rounds_get_a_warning(tmp_path):
    (tmp_path / "a.png").write_bytes(mx.recordio.unpack(mx.recordio.pack_img((0, 0, 0, 0), picture(), 3, ".png"))[1])
    with pytest.warns(UserWarning, match="labels are rounded"):
        mx.image.ImageIter(1, (3, 4, 4), imglist=[[2**24 + 1, tmp_path / "a.png"]], dtype="int64").next()
