"""Sorting and selecting."""

from __future__ import annotations

import math

import torch

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Term, product


@rule("sort", "argsort", "topk")
def ranked(c: Context) -> Term | list[Term]:
    attrs, sizes = c.attrs, c.sizes()
    data, axis = (c.data.reshape(-1), 0) if attrs.axis is None else (c.data, attrs.axis)
    count = getattr(attrs, "k", 0)
    length = product(sizes) if attrs.axis is None else sizes[axis]
    # ONNX gives NaN no place in the order, and MXNet's operators here count it as the largest.
    keys = data.widened()
    if keys.dtype.is_floating_point:
        keys = keys.like(math.inf).where(keys.op("IsNaN"), keys.op("Min", torch.finfo(keys.dtype).max))
    positions = keys.top(count if count > 0 else length, axis, largest=not attrs.is_ascend)
    values = data.op("GatherElements", positions, axis=axis)
    wanted = {"sort": "value", "argsort": "indices"}.get(c.node.op_name) or attrs.ret_typ
    if wanted == "mask":
        zeros, ones = (
            each.op("Shape").op("ConstantOfShape", value=torch.tensor([fill]))
            for fill, each in enumerate((data, values))
        )
        return c.as_result(zeros.op("ScatterElements", positions, ones, axis=axis), sizes)
    return {"value": [values], "indices": [positions], "both": [values, positions]}[wanted]
