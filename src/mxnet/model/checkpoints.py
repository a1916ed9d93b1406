"""A model as two files: ``prefix-symbol.json``, and ``prefix-0001.params`` for each epoch."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping

from mxnet import ndarray
from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath
from mxnet.context import cpu
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol
from mxnet.symbol import load as load_symbol

Params = dict[str, NDArray]


def epoch_file(prefix: FilePath, epoch: int, extension: str = "params") -> str:
    return f"{os.fspath(prefix)}-{int(epoch):04d}.{extension}"


def write_params(fname: FilePath, arg_params: Mapping[str, NDArray], aux_params: Mapping[str, NDArray]) -> None:
    groups = {"arg": arg_params, "aux": aux_params}
    ndarray.save(
        fname, {f"{role}:{name}": array.as_in_context(cpu()) for role in groups for name, array in groups[role].items()}
    )


def read_params(fname: FilePath) -> tuple[Params, Params]:
    stored = ndarray.load(fname)
    groups: dict[str, Params] = {"arg": {}, "aux": {}}
    if not stored:
        warn(f"{os.fspath(fname)} holds no parameters.")
    for key in stored:
        role, _, name = key.partition(":") if isinstance(key, str) else ("", "", "")
        if role not in groups:
            raise ValueError(
                f"{os.fspath(fname)} is not a checkpoint: its arrays' names must start with 'arg:' or 'aux:'. "
                "Open it with mx.nd.load, or with a Gluon block's load_parameters."
            )
        groups[role][name] = stored[key]
    return groups["arg"], groups["aux"]


def save_checkpoint(
    prefix: FilePath,
    epoch: int,
    symbol: Symbol | None,
    arg_params: Mapping[str, NDArray],
    aux_params: Mapping[str, NDArray],
    remove_amp_cast: bool = True,
) -> None:
    """Write the parameters of one epoch and, unless it is None, the graph.

    Parameters
    ----------
    prefix, epoch
        They name the files, such as ``prefix-symbol.json`` and ``prefix-0003.params``.
    symbol
        The graph, or None.
    arg_params, aux_params
        Dicts of NDArrays by name, for the weights and the auxiliary states.
    remove_amp_cast
        Whether to leave the casts of mixed precision out of the graph.

    Examples
    --------
    >>> mx.model.save_checkpoint("net", 3, mx.sym.var("x") * mx.sym.var("w"), {"w": mx.nd.array([2])}, {})
    >>> symbol, args, aux = mx.model.load_checkpoint("net", 3)
    >>> symbol.eval(x=mx.nd.array([5]), **args)[0].asnumpy().tolist()
    [10.0]
    """
    write_params(epoch_file(prefix, epoch), arg_params, aux_params)
    if symbol is not None:
        symbol.save(f"{os.fspath(prefix)}-symbol.json", remove_amp_cast=remove_amp_cast)
    logging.info('Saved checkpoint to "%s"', epoch_file(prefix, epoch))


def load_params(prefix: FilePath, epoch: int) -> tuple[Params, Params]:
    """Two dicts by name, the arguments and the auxiliary states, saved under ``prefix`` and ``epoch``."""
    return read_params(epoch_file(prefix, epoch))


def load_checkpoint(prefix: FilePath, epoch: int) -> tuple[Symbol, Params, Params]:
    """The graph, the arguments and the auxiliary states that were saved under ``prefix`` and ``epoch``."""
    return load_symbol(f"{os.fspath(prefix)}-symbol.json"), *load_params(prefix, epoch)
