"""``ImageDetRecordIter``'s augmentation: resize, colour, mirror, crop, pad, then fit. The boxes follow the pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from mxnet._core.images import boxes
from mxnet._core.registry.attributes import Floats, Ints
from mxnet.io.options import require
from mxnet.io.pixels import Random, Resizing, between, bordered, shifted_in_hls, to_bytes

Example = tuple[np.ndarray, np.ndarray]  # pixels and objects


@dataclass(kw_only=True)
class BoxAugmentation(Resizing):
    data_shape: Ints
    aug_seq: Literal["det_aug_default"] = "det_aug_default"
    rand_crop_prob: float = 0
    min_crop_scales: Floats = (0,)
    max_crop_scales: Floats = (1,)
    min_crop_aspect_ratios: Floats = (1,)
    max_crop_aspect_ratios: Floats = (1,)
    min_crop_overlaps: Floats = (0,)
    max_crop_overlaps: Floats = (1,)
    min_crop_sample_coverages: Floats = (0,)
    max_crop_sample_coverages: Floats = (1,)
    min_crop_object_coverages: Floats = (0,)
    max_crop_object_coverages: Floats = (1,)
    max_crop_trials: Ints = (25,)
    num_crop_sampler: int = 1
    crop_emit_mode: Literal["center", "overlap"] = "center"
    emit_overlap_thresh: float = 0.3
    rand_pad_prob: float = 0
    max_pad_scale: float = 1
    max_random_hue: int = 0
    random_hue_prob: float = 0
    max_random_saturation: int = 0
    random_saturation_prob: float = 0
    max_random_illumination: int = 0
    random_illumination_prob: float = 0
    max_random_contrast: float = 0
    random_contrast_prob: float = 0
    rand_mirror_prob: float = 0
    fill_value: int = 127
    resize_mode: Literal["fit", "force", "shrink"] = "force"

    def __post_init__(self) -> None:
        count = self.num_crop_sampler
        self._samplers: list[dict[str, float]] = [{} for _ in range(count)]
        for name in (field.name for field in fields(self) if field.name.startswith(("min_crop_", "max_crop_"))):
            values = getattr(self, name)
            require(len(values) in (1, count), f"{name} needs 1 value or num_crop_sampler={count}, got {len(values)}.")
            require(min(values) >= 0, f"{name} must not be negative, got {values}.")
            for position, sampler in enumerate(self._samplers):
                sampler[name] = values[position % len(values)]

    def __call__(self, pixels: np.ndarray, objects: np.ndarray, random: Random) -> Example:
        pixels = self._recolored(self.with_shorter_side(pixels, random), random)
        if random.random() < self.rand_mirror_prob:
            pixels, objects = pixels[:, ::-1], boxes.mirrored(objects)
        if random.random() < self.rand_crop_prob:
            pixels, objects = self._cropped(pixels, objects, random)
        if random.random() < self.rand_pad_prob and self.max_pad_scale > 1:
            pixels, objects = self._padded(pixels, objects, random)
        return self._fitted(pixels, random), objects

    def _recolored(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        def change(limit: float, chance: float) -> float:
            return limit * between(random, -1, 1) if random.random() < chance else 0

        shifts = [
            int(change(self.max_random_hue, self.random_hue_prob)),
            int(change(self.max_random_illumination, self.random_illumination_prob)),
            int(change(self.max_random_saturation, self.random_saturation_prob)),
        ]
        pixels = shifted_in_hls(pixels, shifts) if any(shifts) else pixels
        contrast = change(self.max_random_contrast, self.random_contrast_prob)
        return to_bytes(pixels * np.float32(1 + contrast)) if contrast else pixels

    def _cropped(self, pixels: np.ndarray, objects: np.ndarray, random: Random) -> Example:
        """The first crop that suits its sampler and keeps an object. The samplers take their turns at random."""
        size = np.array(pixels.shape[1::-1])
        for position in random.permutation(len(self._samplers)):
            sampler = self._samplers[position]
            for _ in range(int(sampler["max_crop_trials"])):
                corners = _propose(sampler, size, random)
                window = corners / np.tile(size, 2)
                kept = objects[self._stays(objects, window)]
                if not len(objects) or (len(kept) and _suits(sampler, objects, window)):
                    left, top, right, bottom = corners
                    return pixels[top:bottom, left:right], boxes.seen_through(kept, window)
        return pixels, objects

    def _stays(self, objects: np.ndarray, window: np.ndarray) -> np.ndarray:
        if self.crop_emit_mode == "overlap":
            return boxes.shares_inside(objects, window) > self.emit_overlap_thresh
        centres = (objects[:, 1:3] + objects[:, 3:5]) / 2
        return ((window[:2] <= centres) & (centres < window[2:])).all(1)

    def _padded(self, pixels: np.ndarray, objects: np.ndarray, random: Random) -> Example:
        size = np.array(pixels.shape[1::-1])
        spare = (size * between(random, 0, self.max_pad_scale - 1)).astype(int)
        before = random.integers(spare + 1)
        (left, top), (right, bottom) = before.tolist(), (spare - before).tolist()
        window = np.concatenate([-before, size + spare - before]) / np.tile(size, 2)
        return bordered(pixels, top, bottom, left, right, self.fill_value), boxes.seen_through(objects, window)

    def _fitted(self, pixels: np.ndarray, random: Random) -> np.ndarray:
        _, height, width = self.data_shape
        rows, columns, _ = pixels.shape
        if self.resize_mode == "shrink" and rows <= height and columns <= width:
            return pixels
        if self.resize_mode != "force":
            width, height = min(width, columns * height // rows), min(height, rows * width // columns)
        return self.resized(pixels, max(width, 1), max(height, 1), random)


def _propose(sampler: dict[str, float], size: np.ndarray, random: Random) -> np.ndarray:
    """The corners of a crop, in pixels. Its scale is the root of its share of the area."""
    scale = max(between(random, sampler["min_crop_scales"], sampler["max_crop_scales"]), 1e-6)
    ratios = np.array([sampler["min_crop_aspect_ratios"], sampler["max_crop_aspect_ratios"]]) * size[1] / size[0]
    skew = math.sqrt(between(random, *ratios.clip(scale**2, scale**-2)))
    sides = (size * [scale * skew, scale / skew]).round().astype(int).clip(1, size)
    origin = random.integers(size - sides + 1)
    return np.concatenate([origin, origin + sides])


def _suits(sampler: dict[str, float], objects: np.ndarray, window: np.ndarray) -> bool:
    """Whether some object overlaps the window as the sampler asks, by all three measures."""
    common, area = boxes.areas_inside(objects, window), boxes.areas(window)
    measures = {
        "overlaps": common / (area + boxes.areas(objects[:, 1:5]) - common),
        "sample_coverages": common / area,
        "object_coverages": boxes.shares_inside(objects, window),
    }
    within = [
        (sampler[f"min_crop_{name}"] <= values) & (values.clip(max=1) <= sampler[f"max_crop_{name}"])
        for name, values in measures.items()
    ]
    return bool(np.all(within, axis=0).any())
