"""From an augmented image to its place in a batch: (pixel − mean) × scale / std, channels first and red first."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.errors import warn
from mxnet._core.formats.text import unreadable
from mxnet.io.options import Path, require
from mxnet.io.pixels import planes


@dataclass(kw_only=True)
class Normalization:
    mean_img: Path = ""
    mean_r: float = 0
    mean_g: float = 0
    mean_b: float = 0
    mean_a: float = 0
    std_r: float = 1
    std_g: float = 1
    std_b: float = 1
    std_a: float = 1
    scale: float = 1

    def __post_init__(self) -> None:
        self._mean = np.array([self.mean_r, self.mean_g, self.mean_b, self.mean_a], np.float32)
        # A deviation of 0 is ImageDetRecordIter's way to ask for none.
        deviations = [each or 1 for each in (self.std_r, self.std_g, self.std_b, self.std_a)]
        self._factors = np.float32(self.scale) / np.array(deviations, np.float32)

    def prepare(self, shape: tuple[int, ...], dtype: str, images: Iterable[np.ndarray], varies: bool) -> None:
        """Check the options against the type, and load the mean image. A missing one is computed from ``images``."""
        require(dtype in ("uint8", "int8") or np.dtype(dtype).kind == "f", f"Images cannot be read as {dtype}.")
        if dtype in ("uint8", "int8") and (varies or (self._factors != 1).any()):
            warn(
                f"{dtype} images are not scaled, so scale, std_*, and random contrast and illumination have no effect."
            )
        if dtype == "uint8":
            if self.mean_img or self._mean.any():
                warn("uint8 images keep their mean, so mean_img and mean_* have no effect.")
        elif self.mean_img:
            if self._mean.any():
                warn("mean_img is subtracted, so mean_r, mean_g, mean_b and mean_a have no effect.")
            if not os.path.exists(self.mean_img):
                nd.save(self.mean_img, {"mean_img": nd.array(_mean_of(images, shape))})
            self._mean = _load_mean(self.mean_img, shape)

    def write(self, pixels: np.ndarray, out: np.ndarray, contrast: float = 1, illumination: float = 0) -> None:
        """Fill ``out``, of shape (channels, height, width)."""
        for plane, target, mean, factor in zip(planes(pixels), out, self._mean, self._factors, strict=False):
            if out.dtype == np.uint8:
                target[:] = plane
            elif out.dtype == np.int8:
                target[:] = (plane - np.floor(mean + 0.5)).clip(-128, 127)
            else:
                np.subtract(plane, mean, out=target, dtype=np.promote_types(out.dtype, np.float32))
                if factor * contrast != 1:
                    target *= factor * np.float32(contrast)
                if illumination:
                    target += factor * np.float32(illumination)


def _mean_of(images: Iterable[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    total, count = np.zeros(shape), 0
    for pixels in images:
        total, count = total + planes(pixels), count + 1
    return total / count


def _load_mean(path: str, shape: tuple[int, ...]) -> np.ndarray:
    loaded = nd.load(path)
    arrays = list(loaded.values() if isinstance(loaded, dict) else loaded)
    if (shapes := [each.shape for each in arrays]) != [shape]:
        cause = f"expected one mean image of shape {shape}, got {shapes[:4]}. Delete it, and it is computed again."
        raise unreadable(path, cause)
    return arrays[0].asnumpy().astype(np.float32)
