"""All recurrent cells, under MXNet's path."""

from __future__ import annotations

from mxnet._frontend import paths as _paths
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell
from mxnet.gluon.rnn.containers import BidirectionalCell, HybridSequentialRNNCell, SequentialRNNCell
from mxnet.gluon.rnn.dense_cells import GRUCell, LSTMCell, RNNCell
from mxnet.gluon.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, ZoneoutCell
from mxnet.gluon.rnn.sequences import _format_sequence as _format_sequence
from mxnet.gluon.rnn.sequences import _get_begin_state as _get_begin_state
from mxnet.gluon.rnn.sequences import _mask_sequence_variable_length as _mask_sequence_variable_length

__all__ = [
    "RecurrentCell",
    "HybridRecurrentCell",
    "RNNCell",
    "LSTMCell",
    "GRUCell",
    "SequentialRNNCell",
    "HybridSequentialRNNCell",
    "DropoutCell",
    "ModifierCell",
    "ZoneoutCell",
    "ResidualCell",
    "BidirectionalCell",
]

_paths.publish_all(globals())
