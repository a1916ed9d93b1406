"""Layers that summarise windows of their input, or all of it, by the maximum or the mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.errors import MXNetError
from mxnet.gluon._types import Operators, PerAxis, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._arguments import check_choice, per_axis

_LAYOUTS_1D, _LAYOUTS_2D, _LAYOUTS_3D = ("NCW", "NWC"), ("NCHW", "NHWC"), ("NCDHW", "NDHWC")


class _Pooling(HybridBlock):
    """Pooling over the spatial axes that ``layout`` names."""

    _layouts: Sequence[str] = _LAYOUTS_1D + _LAYOUTS_2D + _LAYOUTS_3D

    def __init__(
        self,
        pool_size: PerAxis,
        strides: PerAxis | None,
        padding: PerAxis,
        ceil_mode: bool,
        global_pool: bool,
        pool_type: str,
        layout: str,
        count_include_pad: bool | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        check_choice(self, "layout", layout, self._layouts)
        rank = len(layout) - 2
        window = per_axis(self, "pool_size", pool_size, rank)
        self._kwargs: dict[str, Any] = {
            "kernel": window,
            "stride": window if strides is None else per_axis(self, "strides", strides, rank, MXNetError),
            "pad": per_axis(self, "padding", padding, rank, MXNetError),
            "global_pool": global_pool,
            "pool_type": pool_type,
            "layout": layout,
            "pooling_convention": "full" if ceil_mode else "valid",
        }
        if count_include_pad is not None:
            self._kwargs.update(count_include_pad=count_include_pad)

    def _alias(self) -> str:
        return "pool"

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.Pooling(x, **self._kwargs, name="fwd")

    def __repr__(self) -> str:
        options = self._kwargs
        shown = {"size": options["kernel"], "stride": options["stride"], "padding": options["pad"]}
        shown["ceil_mode"] = options["pooling_convention"] == "full"
        shown |= {key: options[key] for key in ("global_pool", "pool_type", "layout")}
        return f"{type(self).__name__}({', '.join(f'{key}={value}' for key, value in shown.items())})"


class MaxPool1D(_Pooling):
    """``MaxPool2D`` for data of shape (batch, channels, width)."""

    _layouts = _LAYOUTS_1D

    def __init__(
        self,
        pool_size: PerAxis = 2,
        strides: PerAxis | None = None,
        padding: PerAxis = 0,
        layout: str = "NCW",
        ceil_mode: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "max", layout, **kwargs)


class MaxPool2D(_Pooling):
    """The largest value in each window of images of shape (batch, channels, height, width).

    Each spatial size becomes ``(size + 2 * padding - pool_size) / strides + 1``, rounded down, or up with
    ``ceil_mode``. Without ``strides`` the windows lie side by side.
    """

    _layouts = _LAYOUTS_2D

    def __init__(
        self,
        pool_size: PerAxis = (2, 2),
        strides: PerAxis | None = None,
        padding: PerAxis = 0,
        layout: str = "NCHW",
        ceil_mode: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "max", layout, **kwargs)


class MaxPool3D(_Pooling):
    """``MaxPool2D`` for data of shape (batch, channels, depth, height, width)."""

    _layouts = _LAYOUTS_3D

    def __init__(
        self,
        pool_size: PerAxis = (2, 2, 2),
        strides: PerAxis | None = None,
        padding: PerAxis = 0,
        ceil_mode: bool = False,
        layout: str = "NCDHW",
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "max", layout, **kwargs)


class AvgPool1D(_Pooling):
    """``AvgPool2D`` for data of shape (batch, channels, width)."""

    _layouts = _LAYOUTS_1D

    def __init__(
        self,
        pool_size: PerAxis = 2,
        strides: PerAxis | None = None,
        padding: PerAxis = 0,
        layout: str = "NCW",
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "avg", layout, count_include_pad, **kwargs)


class AvgPool2D(_Pooling):
    """The mean of each window, with the sizes of ``MaxPool2D``.

    With ``count_include_pad`` the padding counts as zeros; without it, a window averages only the data it covers.
    """

    _layouts = _LAYOUTS_2D

    def __init__(
        self,
        pool_size: PerAxis = (2, 2),
        strides: PerAxis | None = None,
        padding: PerAxis = 0,
        ceil_mode: bool = False,
        layout: str = "NCHW",
        count_include_pad: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "avg", layout, count_include_pad, **kwargs)


class AvgPool3D(_Pooling):
    """``AvgPool2D`` for data of shape (batch, channels, depth, height, width)."""

    _layouts = _LAYOUTS_3D

    def __init__(
        self,
        pool_size: PerAxis = (2, 2, 2),
        strides: PerAxis | None = None,
        padding: PerAxis = 0,
        ceil_mode: bool = False,
        layout: str = "NCDHW",
        count_include_pad: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, False, "avg", layout, count_include_pad, **kwargs)


class GlobalMaxPool1D(_Pooling):
    """The largest value of each channel: (batch, channels, width) becomes (batch, channels, 1)."""

    _layouts = _LAYOUTS_1D

    def __init__(self, layout: str = "NCW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="max", layout=layout, **kwargs)


class GlobalMaxPool2D(_Pooling):
    """The largest value of each channel: (batch, channels, height, width) becomes (batch, channels, 1, 1)."""

    _layouts = _LAYOUTS_2D

    def __init__(self, layout: str = "NCHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="max", layout=layout, **kwargs)


class GlobalMaxPool3D(_Pooling):
    """The largest value of each channel: (batch, channels, depth, height, width) becomes (batch, channels, 1, 1, 1)."""

    _layouts = _LAYOUTS_3D

    def __init__(self, layout: str = "NCDHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="max", layout=layout, **kwargs)


class GlobalAvgPool1D(_Pooling):
    """The mean of each channel: (batch, channels, width) becomes (batch, channels, 1)."""

    _layouts = _LAYOUTS_1D

    def __init__(self, layout: str = "NCW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="avg", layout=layout, **kwargs)


class GlobalAvgPool2D(_Pooling):
    """The mean of each channel: (batch, channels, height, width) becomes (batch, channels, 1, 1)."""

    _layouts = _LAYOUTS_2D

    def __init__(self, layout: str = "NCHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="avg", layout=layout, **kwargs)


class GlobalAvgPool3D(_Pooling):
    """The mean of each channel: (batch, channels, depth, height, width) becomes (batch, channels, 1, 1, 1)."""

    _layouts = _LAYOUTS_3D

    def __init__(self, layout: str = "NCDHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="avg", layout=layout, **kwargs)
