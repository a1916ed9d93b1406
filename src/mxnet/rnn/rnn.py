"""Checkpoints with one array per gate, which fused and unfused cells can both load."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from mxnet import callback, model
from mxnet._core.errors import warn
from mxnet._core.formats.atomic import FilePath
from mxnet.base import _as_list
from mxnet.rnn.base import BaseRNNCell, Unrolled, Weights
from mxnet.symbol import Symbol, var


def rnn_unroll(
    cell: BaseRNNCell,
    length: int,
    inputs: Any = None,
    begin_state: Any = None,
    input_prefix: str = "",
    layout: str = "NTC",
) -> Unrolled:
    """An older form of ``cell.unroll``. Without ``inputs``, step 0 is the variable ``input_prefix + 't0_data'``.

    Parameters
    ----------
    cell
        The cell to unroll.
    length, inputs, begin_state, layout
        As in ``BaseRNNCell.unroll``.
    input_prefix
        The start of the names of the variables that stand in for missing ``inputs``.
    """
    warn("rnn_unroll is deprecated. Call cell.unroll.")
    if inputs is None:
        inputs = [var(f"{input_prefix}t{step}_data") for step in range(length)]
    return cell.unroll(length, inputs, begin_state, layout)


def _unpacked(cells: Any, args: Weights) -> Weights:
    return functools.reduce(lambda weights, cell: cell.unpack_weights(weights), _as_list(cells), args)


def save_rnn_checkpoint(
    cells: Any, prefix: FilePath, epoch: int, symbol: Symbol, arg_params: Weights, aux_params: Weights
) -> None:
    """``mx.model.save_checkpoint``, with the weights of a cell or a list of cells unpacked.

    Parameters
    ----------
    cells
        The cells whose weights are stored as an array per gate.
    prefix, epoch, symbol, arg_params, aux_params
        As in ``mx.model.save_checkpoint``.
    """
    model.save_checkpoint(prefix, epoch, symbol, _unpacked(cells, arg_params), aux_params)


def load_rnn_checkpoint(cells: Any, prefix: FilePath, epoch: int) -> tuple[Symbol, Weights, Weights]:
    """``mx.model.load_checkpoint``, with the weights packed for these cells.

    Parameters
    ----------
    cells
        A cell or a list of them, fused or not.
    prefix, epoch
        As given to ``save_rnn_checkpoint``.
    """
    symbol, args, aux = model.load_checkpoint(prefix, epoch)
    for cell in _as_list(cells):
        args = cell.pack_weights(args)
    return symbol, args, aux


def do_rnn_checkpoint(cells: Any, prefix: FilePath, period: int = 1) -> Callable[..., None]:
    """An ``epoch_end_callback`` that saves checkpoints as ``save_rnn_checkpoint`` does.

    Parameters
    ----------
    cells
        A cell or a list of them.
    prefix, period
        The start of the files' paths, and the epochs between checkpoints.
    """
    save = callback.do_checkpoint(prefix, period)

    def save_unpacked(iter_no: int, sym: Any = None, arg: Any = None, aux: Any = None) -> None:
        save(iter_no, sym, _unpacked(cells, arg), aux)

    return save_unpacked
