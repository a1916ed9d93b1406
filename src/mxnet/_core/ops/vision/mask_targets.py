"""The training targets of Mask R-CNN's mask head."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.kernels.precision import widened
from mxnet._core.ops.vision.regions import roi_align
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, require, show


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    size, count = attrs.mask_size, attrs.num_rois
    require(len(size) == 2 and min(size) > 0, f"mask_size must be a positive height and width, got {size}.")
    require(
        min(count, attrs.num_classes) > 0,
        f"num_rois and num_classes must be positive, got {count} and {attrs.num_classes}.",
    )
    shapes.input(0, (UNKNOWN, count, 4))
    batch = (shapes.inputs[0] or ())[0]
    for index, shape in {1: (batch, UNKNOWN, UNKNOWN, UNKNOWN), 2: (batch, count), 3: (batch, count)}.items():
        shapes.input(index, shape)
    require(0 not in (masks := shapes.inputs[1] or ()), f"gt_masks must not be empty, got shape {show(masks)}.")
    for index in 0, 1:
        shapes.output(index, (batch, count, attrs.num_classes, *size))


@op("_contrib_mrcnn_mask_target", shape=_shape, dtype=float_type, outputs=numbered(2))
def mask_target(
    rois: Tensor,
    gt_masks: Tensor,
    matches: Tensor,
    cls_targets: Tensor,
    *,
    num_rois: int,
    num_classes: int,
    mask_size: Ints,
    sample_ratio: int = 2,
    aligned: bool = False,
) -> tuple[Tensor, Tensor]:
    """Each region's part of the mask that ``matches`` names, by ``ROIAlign``, and weights that select its class.

    Both results are ``(batch, num_rois, num_classes, *mask_size)``. The gradient is zero.

    Parameters
    ----------
    rois : NDArray or Symbol
        The corners of the regions, in pixels of the masks, of shape ``(batch, num_rois, 4)``.
    gt_masks : NDArray or Symbol
        The objects' masks, of shape ``(batch, objects, height, width)``.
    matches : NDArray or Symbol
        Each region's object, of shape ``(batch, num_rois)``. A negative one gives an empty mask.
    cls_targets : NDArray or Symbol
        Each region's class, of shape ``(batch, num_rois)``.
    num_rois : int
        The number of regions of each image.
    num_classes : int
        The number of classes that the mask head predicts.
    mask_size : tuple of int
        The height and the width of each target.
    sample_ratio : int
        The number of samples each way in a bin. Below 1, it is about one per pixel.
    aligned : bool
        Put the centres of pixels at halves.
    """
    batch, objects = gt_masks.shape[:2]
    chosen = widened(matches.detach()).trunc()
    require(bool((chosen < objects).all()), f"matches must be below {objects}, the number of masks of each image.")
    first = torch.arange(batch, device=rois.device)[:, None] * objects
    regions = torch.cat([torch.where(chosen >= 0, chosen + first, -1)[..., None], widened(rois.detach())], 2)
    masks = roi_align(
        gt_masks.detach().flatten(0, 1)[:, None],
        regions.flatten(0, 1),
        pooled_size=mask_size,
        spatial_scale=1,
        sample_ratio=sample_ratio,
        aligned=aligned,
    )
    shape = (batch, num_rois, num_classes, *mask_size)
    selected = cls_targets.detach().long()[..., None] == torch.arange(num_classes, device=rois.device)
    weights = selected.to(masks.dtype)[..., None, None]
    return masks.unflatten(0, (batch, num_rois)).expand(shape).contiguous(), weights.expand(shape).contiguous()
