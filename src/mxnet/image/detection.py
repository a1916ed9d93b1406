"""Augmenting and batching images with objects, under the path that MXNet has for them."""

from mxnet._frontend import paths as _paths
from mxnet.image.augmenters import *  # noqa: F403
from mxnet.image.box_augmenters import (
    CreateDetAugmenter,
    CreateMultiRandCropAugmenter,
    DetAugmenter,
    DetBorrowAug,
    DetHorizontalFlipAug,
    DetRandomCropAug,
    DetRandomPadAug,
    DetRandomSelectAug,
)
from mxnet.image.box_iterator import ImageDetIter
from mxnet.image.geometry import fixed_crop  # noqa: F401
from mxnet.image.iterator import ImageIter  # noqa: F401

__all__ = [
    "CreateDetAugmenter", "CreateMultiRandCropAugmenter", "DetAugmenter", "DetBorrowAug", "DetHorizontalFlipAug",
    "DetRandomCropAug", "DetRandomPadAug", "DetRandomSelectAug", "ImageDetIter",
]  # fmt: skip

_paths.publish_all(globals())
