"""The base of all initializers, which picks a way to fill an array from the parameter's name."""

from __future__ import annotations

import json
import logging
import math
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from mxnet import ndarray as nd
from mxnet import registry
from mxnet._core.errors import warn
from mxnet._frontend.array_classes import as_classic
from mxnet.ndarray import NDArray

# How a name ends, and the method ``_init_<kind>`` that fills such a parameter.
_KIND_BY_ENDING = {
    "weight": "weight",
    "bias": "bias",
    "gamma": "gamma",
    "beta": "beta",
    "min": "zero",
    "max": "one",
    "weight_quantize": "quantized_weight",
    "bias_quantize": "quantized_bias",
}
# A bare string carries no attributes, so more is read from the name.
_KIND_BY_BARE_ENDING = _KIND_BY_ENDING | {
    "moving_mean": "zero",
    "moving_avg": "zero",
    "moving_inv_var": "zero",
    "moving_var": "one",
}


def _kind(name: str, kinds: dict[str, str]) -> str:
    return next((kind for ending, kind in kinds.items() if name.endswith(ending)), "default")


def _root_mean_square(array: NDArray) -> str:
    return str(array.as_nd_ndarray().norm().asscalar() / math.sqrt(array.size))


def fill_with(arr: NDArray, values: Any) -> None:
    """Write ``values`` over all of ``arr``. Either may be of ``mx.np``."""
    as_classic(arr)[:] = as_classic(values)


def _plain(value: Any) -> Any:
    """What JSON stores for an array or a NumPy scalar."""
    if isinstance(value, NDArray):
        return value.asnumpy().tolist()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"An initializer's arguments must be numbers, strings, lists or arrays, got {value!r}.")


class InitDesc(str):
    """A parameter's name, with its symbol attributes and the initializer that the whole model was given.

    It is a string, and the first argument of a call to an initializer.

    Parameters
    ----------
    name
        The name. Its ending decides how the array is filled.
    attrs
        The variable's attributes. ``__init__`` among them is the parameter's own initializer, which wins.
    global_init
        The model's initializer, to which ``FusedRNN`` may hand the parts of its vector.
    """

    attrs: dict[str, Any]
    global_init: Any

    def __new__(cls, name: str, attrs: dict[str, Any] | None = None, global_init: Any = None) -> Self:
        desc = super().__new__(cls, name)
        desc.attrs, desc.global_init = attrs or {}, global_init
        return desc


class Initializer:
    """The base of all initializers. A subclass defines ``_init_weight(name, array)``.

    A program hands one to ``Block.initialize`` or ``Module.fit``. A call ``init(InitDesc(name), array)`` fills the
    array in place, by the name's ending: ``weight`` gets the subclass's values, ``bias`` and ``beta`` get 0, and
    ``gamma`` gets 1. An initializer that is a parameter's own fills it whatever its name.

    A subclass passes its arguments on by keyword to this constructor, which keeps them for ``dumps``.

    Examples
    --------
    >>> weight, bias = mx.nd.empty(2), mx.nd.empty(2)
    >>> init = mx.init.Constant(3)
    >>> init(mx.init.InitDesc("fc_weight"), weight)
    >>> init(mx.init.InitDesc("fc_bias"), bias)
    >>> weight.asnumpy().tolist(), bias.asnumpy().tolist()
    ([3.0, 3.0], [0.0, 0.0])
    """

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = kwargs
        self._verbose = False
        self._print_func: Callable[[NDArray], str] | None = None

    def set_verbosity(self, verbose: bool = False, print_func: Callable[[NDArray], str] | None = None) -> Self:
        """Choose whether each filled array is logged, and return this initializer.

        Parameters
        ----------
        verbose
            Whether to log, at the level INFO.
        print_func
            Gives the text for an array. By default it is the root mean square.
        """
        self._verbose = verbose
        self._print_func = print_func or _root_mean_square
        return self

    def _verbose_print(self, desc: str, init: Any, arr: NDArray) -> None:
        if self._verbose and self._print_func:
            logging.info("Initialized %s as %s: %s", desc, init, self._print_func(arr))

    def dumps(self) -> str:
        """Return the JSON from which ``create`` makes an equal initializer."""
        return json.dumps([type(self).__name__.lower(), self._kwargs], default=_plain)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Initializer):
            return NotImplemented
        return type(self) is type(other) and self._kwargs == other._kwargs

    def __call__(self, desc: str, arr: NDArray) -> None:
        """Fill ``arr`` by the parameter's own initializer (its attribute ``__init__``), or else by its name."""
        if not isinstance(desc, InitDesc):
            self._legacy_init(desc, arr)
            return
        if desc.global_init is None:
            desc.global_init = self
        if how := desc.attrs.get("__init__"):
            create(how)._init_weight(desc, arr)
        else:
            how = _kind(desc, _KIND_BY_ENDING)
            getattr(self, f"_init_{how}")(desc, arr)
        self._verbose_print(desc, how, arr)

    def _legacy_init(self, name: str, arr: NDArray) -> None:
        if not isinstance(name, str) or not isinstance(arr, NDArray):
            raise TypeError(
                f"An initializer takes a name and an NDArray, got {type(name).__name__} and {type(arr).__name__}."
            )
        warn("Pass the parameter's name as mx.init.InitDesc(name); a bare string is deprecated.", DeprecationWarning)
        kind = _kind(name, _KIND_BY_BARE_ENDING)
        if name.startswith("upsampling"):
            kind = "bilinear"
        elif name.startswith("stn_loc"):
            kind = {"weight": "zero", "bias": "loc_bias"}.get(kind, kind)
        getattr(self, f"_init_{kind}")(name, arr)

    def _init_weight(self, name: Any, arr: NDArray) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _init_weight(name, array).")

    def _init_zero(self, _: str, arr: NDArray) -> None:
        fill_with(arr, 0)

    def _init_one(self, _: str, arr: NDArray) -> None:
        fill_with(arr, 1)

    _init_bias = _init_beta = _init_quantized_bias = _init_zero
    _init_gamma = _init_one

    def _init_quantized_weight(self, _: str, arr: NDArray) -> None:
        fill_with(arr, nd.random.randint(-127, 127, shape=arr.shape, ctx=arr.context).astype(arr.dtype))

    def _init_bilinear(self, name: str, arr: NDArray) -> None:
        if arr.ndim != 4:
            raise ValueError(f"A bilinear filter has four axes, but {name} has shape {arr.shape}.")
        height, width = arr.shape[2:]
        scale = math.ceil(width / 2)
        centre = scale - 0.5 - scale % 2 / 2
        tent = 1 - np.abs(np.arange(max(height, width)) - centre) / scale
        fill_with(arr, np.tile(np.outer(tent[:height], tent[:width]), (*arr.shape[:2], 1, 1)))

    def _init_loc_bias(self, name: str, arr: NDArray) -> None:
        if arr.shape[0] != 6:
            raise AssertionError(f"An affine transform has six values, but {name} has shape {arr.shape}.")
        fill_with(arr, np.eye(2, 3).ravel())

    def _init_default(self, name: str, _: NDArray) -> None:
        raise ValueError(
            f"Unknown initialization pattern for {name}: {type(self).__name__} fills parameters whose names end in "
            "weight, bias, gamma or beta. Give this one an initializer of its own with init=."
        )


register = registry.get_register_func(Initializer, "initializer")
alias = registry.get_alias_func(Initializer, "initializer")
create = registry.get_create_func(Initializer, "initializer")
