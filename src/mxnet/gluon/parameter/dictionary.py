"""Parameters by name: making, sharing and handling many at once."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from numbers import Integral
from typing import Any

import numpy as np

from mxnet import ndarray
from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import as_classic
from mxnet.context import Context
from mxnet.gluon._docs import CASTING, INITIALIZING, LOADING
from mxnet.gluon.parameter import shapes
from mxnet.gluon.parameter.constant import Constant
from mxnet.gluon.parameter.loading import FileName, load_arrays, read_named_arrays, without_roles
from mxnet.gluon.parameter.variable import DEFAULT_INITIALIZER, Contexts, Parameter, context_list, same_dtype
from mxnet.ndarray import NDArray
from mxnet.ndarray.utils import save_any_class

# The layer that makes a parameter decides these; one that shares it takes it as it is.
_SET_BY_THE_OWNER = frozenset({"allow_deferred_init", "differentiable", "stype", "grad_stype"})


class ParameterDict:
    """An ordered dictionary of parameters, keyed by their full names.

    Parameters
    ----------
    prefix : str
        Put before the names given to ``get`` and ``get_constant``.
    shared : ParameterDict, optional
        Where ``get`` looks before it makes a new parameter.

    Examples
    --------
    >>> params = mx.gluon.ParameterDict("net_")
    >>> params.get("weight", shape=(2, 3)) is params["net_weight"]
    True
    """

    def __init__(self, prefix: str = "", shared: ParameterDict | None = None) -> None:
        self._prefix = prefix
        self._shared = shared
        self._params: OrderedDict[str, Parameter] = OrderedDict()

    def __repr__(self) -> str:
        heading = f"{self._prefix} " if self._prefix else ""
        return heading + "(\n" + "\n".join(f"  {param!r}" for param in self.values()) + "\n)"

    # There is no __len__: programs write `if params:` to mean "is not None".
    def __getitem__(self, key: str) -> Parameter:
        return self._params[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __contains__(self, key: object) -> bool:
        return key in self._params

    def items(self) -> ItemsView[str, Parameter]:
        """The pairs of a full name and its parameter, in the order of their adding."""
        return self._params.items()

    def keys(self) -> KeysView[str]:
        """The full names, in the order of their adding."""
        return self._params.keys()

    def values(self) -> ValuesView[Parameter]:
        """The parameters, in the order of their adding."""
        return self._params.values()

    @property
    def prefix(self) -> str:
        """What ``get`` puts before a name."""
        return self._prefix

    def _get_impl(self, name: str) -> Parameter | None:
        """The parameter of this full name, adopted from the shared dictionary if it is only there."""
        if name not in self._params and self._shared is not None and name in self._shared:
            self._params[name] = self._shared[name]
        return self._params.get(name)

    def get(self, name: str, **kwargs: Any) -> Parameter:
        """The parameter ``prefix + name``, made with ``kwargs`` if there is none.

        An existing one must agree with ``kwargs``, and takes from them what it does not know yet.
        """
        full_name = self._prefix + name
        param = self._get_impl(full_name)
        if param is None:
            param = self._params[full_name] = Parameter(full_name, **kwargs)
        else:
            for attribute, wanted in kwargs.items():
                if wanted is not None and attribute not in _SET_BY_THE_OWNER:
                    _reconcile(param, attribute, wanted)
        return param

    def get_constant(self, name: str, value: Any = None) -> Parameter:
        """The constant ``prefix + name``, made from ``value`` if there is none."""
        full_name = self._prefix + name
        param = self._get_impl(full_name)
        if param is None:
            if value is None:
                raise KeyError(f"There is no constant '{full_name}'. Pass a value to make it.")
            param = self._params[full_name] = Constant(full_name, value)
        elif value is not None:
            if not isinstance(param, Constant):
                raise AssertionError(f"'{full_name}' exists as a trainable parameter. Name the constant otherwise.")
            given = ndarray.array(as_classic(value), dtype=param.value.dtype)
            if not np.array_equal(given.asnumpy(), param.value.asnumpy(), equal_nan=True):
                raise AssertionError(f"Constant '{full_name}' exists with another value. Name this one otherwise.")
        return param

    def update(self, other: ParameterDict | Mapping[str, Parameter]) -> None:
        """Add the parameters of ``other``. One name cannot stand for two of them."""
        own = self._params
        for name, param in other.items():
            if own.get(name, param) is not param:
                raise AssertionError(
                    f"Two different parameters have the same name '{name}'. Give their blocks different prefixes, "
                    "or make them inside name_scope()."
                )
        own.update(other.items())

    @fill_doc(initializing=INITIALIZING)
    def initialize(
        self, init: Any = DEFAULT_INITIALIZER, ctx: Contexts = None, verbose: bool = False, force_reinit: bool = False
    ) -> None:
        """Give every parameter its first value. Those of unknown shape wait until it is known.

        Parameters
        ----------
        {initializing}
        """
        if verbose:
            init.set_verbosity(verbose=verbose)
        contexts = None if ctx is None else context_list(ctx)
        for param in self.values():
            param.initialize(None, contexts, init, force_reinit=force_reinit)

    def zero_grad(self) -> None:
        """Set every gradient to zero."""
        for param in self.values():
            param.zero_grad()

    def reset_ctx(self, ctx: Contexts) -> None:
        """Move every parameter to ``ctx``."""
        contexts = None if ctx is None else context_list(ctx)
        for param in self.values():
            param.reset_ctx(contexts)

    def list_ctx(self) -> list[Context]:
        """Each context that holds a parameter, once."""
        return list(dict.fromkeys(ctx for param in self.values() for ctx in param.list_ctx()))

    def setattr(self, name: str, value: Any) -> None:
        """Set the attribute ``name`` of every parameter to ``value``: ``setattr('grad_req', 'null')`` freezes them."""
        for param in self.values():
            setattr(param, name, value)

    def save(self, filename: FileName, strip_prefix: str = "") -> None:
        """Write the values to ``filename`` under the parameters' names, less ``strip_prefix``, which all must have."""
        for param in self.values():
            if not param.name.startswith(strip_prefix):
                raise ValueError(
                    f"Cannot strip the prefix '{strip_prefix}' from Parameter '{param.name}'. Make child blocks "
                    "inside name_scope(), or use save_parameters(), which does not depend on names."
                )
        arrays = {param.name.removeprefix(strip_prefix): param._reduce() for param in self.values()}
        save_any_class(os.fspath(filename), arrays)

    @fill_doc(loading=LOADING, casting=CASTING)
    def load(
        self,
        filename: FileName,
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Take the parameters' values from a file, by name.

        Parameters
        ----------
        filename
            A file written by ``save`` or ``export``.
        restore_prefix
            The prefix that ``save`` stripped from the names.
        {loading}
        {casting}
        """
        saved = read_named_arrays(filename)
        self.load_dict(saved, ctx, allow_missing, ignore_extra, restore_prefix, filename, cast_dtype, dtype_source)

    @fill_doc(loading=LOADING, casting=CASTING)
    def load_dict(
        self,
        param_dict: Mapping[str, NDArray],
        ctx: Contexts = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        filename: FileName | None = None,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Take the parameters' values from arrays, by name.

        Parameters
        ----------
        param_dict
            A dict of NDArrays. Its keys may start with ``arg:`` or ``aux:``.
        restore_prefix
            The prefix that the keys lack.
        filename
            Where the arrays came from, for error messages only.
        {loading}
        {casting}
        """
        for name in self:
            if not name.startswith(restore_prefix):
                raise AssertionError(
                    f"restore_prefix is '{restore_prefix}', but Parameter '{name}' does not start with it. "
                    "Pass the prefix that was stripped when saving."
                )
        load_arrays(
            {name.removeprefix(restore_prefix): param for name, param in self.items()},
            without_roles(param_dict),
            filename=filename,
            ctx=ctx,
            allow_missing=allow_missing,
            ignore_extra=ignore_extra,
            cast_dtype=cast_dtype,
            dtype_source=dtype_source,
        )


def _reconcile(param: Parameter, attribute: str, wanted: Any) -> None:
    """Check one attribute that a layer asks of an existing parameter, or fill it in."""
    present = getattr(param, attribute, None)
    if attribute == "shape" and isinstance(wanted, Integral):
        wanted = (int(wanted),)
    if present is None:
        setattr(param, attribute, wanted)
    elif attribute == "shape" and shapes.agree(present, wanted):
        param._shape = shapes.combine(present, wanted)
    elif not (same_dtype(present, wanted) if attribute == "dtype" else _equal(present, wanted)):
        raise AssertionError(
            f"Cannot share Parameter '{param.name}': it has {attribute}={present!r}, but {wanted!r} is asked for."
        )


def _equal(first: Any, second: Any) -> bool:
    try:
        return bool(first == second)
    except TypeError:  # an Initializer compared with a name
        return False
