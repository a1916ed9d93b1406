"""Layers that summarise windows of their input, or all of it, by the maximum or the mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError
from mxnet.gluon._types import Operators, PerAxis, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._arguments import check_choice, per_axis

_LAYOUTS_1D, _LAYOUTS_2D, _LAYOUTS_3D = ("NCW", "NWC"), ("NCHW", "NHWC"), ("NCDHW", "NDHWC")

_WINDOW = """
pool_size
    The extent of a window. Like the other sizes, it is one integer for all spatial axes, or one for each.
strides
    The step from one window to the next. None takes ``pool_size``, so that the windows lie side by side.
padding
    How far the windows may reach beyond each end of an axis.
ceil_mode
    Whether to round the output size up, which keeps a last window that is cut short.
"""

_LAYOUT = """
layout
    The order of the axes: N for the batch, C for the channels, and D, H and W for depth, height and width. The
    channels come second, as in the default, or last.
**kwargs
    ``prefix`` and ``params``, as for ``Block``.
"""

_PADDED_MEAN = """
count_include_pad
    Whether the padding counts as zeros. If not, a window averages only the data that it covers.
"""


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


@fill_doc(window=_WINDOW, layout=_LAYOUT)
class MaxPool1D(_Pooling):
    """``MaxPool2D`` for data of shape (batch, channels, width).

    Parameters
    ----------
    {window}
    {layout}

    Examples
    --------
    >>> mx.gluon.nn.MaxPool1D(2, ceil_mode=True)(mx.nd.array([[[1, 4, 3, 2, 5]]])).asnumpy().tolist()
    [[[4.0, 3.0, 5.0]]]
    """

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


@fill_doc(window=_WINDOW, layout=_LAYOUT)
class MaxPool2D(_Pooling):
    """The largest value in each window of images of shape (batch, channels, height, width).

    Each spatial size becomes ``(size + 2 * padding - pool_size) / strides + 1``, rounded down unless ``ceil_mode``.

    Parameters
    ----------
    {window}
    {layout}

    Examples
    --------
    >>> mx.gluon.nn.MaxPool2D(2)(mx.nd.arange(16).reshape(1, 1, 4, 4)).asnumpy().tolist()
    [[[[5.0, 7.0], [13.0, 15.0]]]]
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


@fill_doc(window=_WINDOW, layout=_LAYOUT)
class MaxPool3D(_Pooling):
    """``MaxPool2D`` for data of shape (batch, channels, depth, height, width).

    Parameters
    ----------
    {window}
    {layout}
    """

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


@fill_doc(window=_WINDOW, padded_mean=_PADDED_MEAN, layout=_LAYOUT)
class AvgPool1D(_Pooling):
    """``AvgPool2D`` for data of shape (batch, channels, width).

    Parameters
    ----------
    {window}
    {padded_mean}
    {layout}

    Examples
    --------
    >>> x = mx.nd.array([[[2, 4]]])
    >>> mx.gluon.nn.AvgPool1D(2, padding=1)(x).asnumpy().tolist()
    [[[1.0, 2.0]]]
    >>> mx.gluon.nn.AvgPool1D(2, padding=1, count_include_pad=False)(x).asnumpy().tolist()
    [[[2.0, 4.0]]]
    """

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


@fill_doc(window=_WINDOW, padded_mean=_PADDED_MEAN, layout=_LAYOUT)
class AvgPool2D(_Pooling):
    """The mean of each window of images of shape (batch, channels, height, width), with the sizes of ``MaxPool2D``.

    Parameters
    ----------
    {window}
    {padded_mean}
    {layout}

    Examples
    --------
    >>> mx.gluon.nn.AvgPool2D(2)(mx.nd.arange(16).reshape(1, 1, 4, 4)).asnumpy().tolist()
    [[[[2.5, 4.5], [10.5, 12.5]]]]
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


@fill_doc(window=_WINDOW, padded_mean=_PADDED_MEAN, layout=_LAYOUT)
class AvgPool3D(_Pooling):
    """``AvgPool2D`` for data of shape (batch, channels, depth, height, width).

    Parameters
    ----------
    {window}
    {padded_mean}
    {layout}
    """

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


@fill_doc(layout=_LAYOUT)
class GlobalMaxPool1D(_Pooling):
    """The largest value of each channel: (batch, channels, width) becomes (batch, channels, 1).

    Parameters
    ----------
    {layout}
    """

    _layouts = _LAYOUTS_1D

    def __init__(self, layout: str = "NCW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="max", layout=layout, **kwargs)


@fill_doc(layout=_LAYOUT)
class GlobalMaxPool2D(_Pooling):
    """The largest value of each channel: (batch, channels, height, width) becomes (batch, channels, 1, 1).

    Parameters
    ----------
    {layout}

    Examples
    --------
    >>> mx.gluon.nn.GlobalMaxPool2D()(mx.nd.arange(8).reshape(1, 2, 2, 2)).asnumpy().tolist()
    [[[[3.0]], [[7.0]]]]
    """

    _layouts = _LAYOUTS_2D

    def __init__(self, layout: str = "NCHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="max", layout=layout, **kwargs)


@fill_doc(layout=_LAYOUT)
class GlobalMaxPool3D(_Pooling):
    """The largest value of each channel: (batch, channels, depth, height, width) becomes (batch, channels, 1, 1, 1).

    Parameters
    ----------
    {layout}
    """

    _layouts = _LAYOUTS_3D

    def __init__(self, layout: str = "NCDHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="max", layout=layout, **kwargs)


@fill_doc(layout=_LAYOUT)
class GlobalAvgPool1D(_Pooling):
    """The mean of each channel: (batch, channels, width) becomes (batch, channels, 1).

    Parameters
    ----------
    {layout}
    """

    _layouts = _LAYOUTS_1D

    def __init__(self, layout: str = "NCW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="avg", layout=layout, **kwargs)


@fill_doc(layout=_LAYOUT)
class GlobalAvgPool2D(_Pooling):
    """The mean of each channel: (batch, channels, height, width) becomes (batch, channels, 1, 1).

    Parameters
    ----------
    {layout}

    Examples
    --------
    >>> mx.gluon.nn.GlobalAvgPool2D()(mx.nd.arange(8).reshape(1, 2, 2, 2)).asnumpy().tolist()
    [[[[1.5]], [[5.5]]]]
    """

    _layouts = _LAYOUTS_2D

    def __init__(self, layout: str = "NCHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="avg", layout=layout, **kwargs)


@fill_doc(layout=_LAYOUT)
class GlobalAvgPool3D(_Pooling):
    """The mean of each channel: (batch, channels, depth, height, width) becomes (batch, channels, 1, 1, 1).

    Parameters
    ----------
    {layout}
    """

    _layouts = _LAYOUTS_3D

    def __init__(self, layout: str = "NCDHW", **kwargs: Any) -> None:
        super().__init__(1, None, 0, ceil_mode=True, global_pool=True, pool_type="avg", layout=layout, **kwargs)
