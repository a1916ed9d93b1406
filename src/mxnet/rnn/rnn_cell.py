"""All cells, under the path by which programs import them."""

from mxnet._frontend import paths as _paths
from mxnet.rnn.base import BaseRNNCell, RNNParams
from mxnet.rnn.containers import BidirectionalCell, SequentialRNNCell
from mxnet.rnn.conv_cells import BaseConvRNNCell, ConvGRUCell, ConvLSTMCell, ConvRNNCell
from mxnet.rnn.dense_cells import GRUCell, LSTMCell, RNNCell
from mxnet.rnn.fused import FusedRNNCell
from mxnet.rnn.modifiers import DropoutCell, ModifierCell, ResidualCell, ZoneoutCell

__all__ = [
    "BaseRNNCell",
    "RNNParams",
    "RNNCell",
    "LSTMCell",
    "GRUCell",
    "FusedRNNCell",
    "SequentialRNNCell",
    "BidirectionalCell",
    "DropoutCell",
    "ModifierCell",
    "ResidualCell",
    "ZoneoutCell",
    "BaseConvRNNCell",
    "ConvRNNCell",
    "ConvLSTMCell",
    "ConvGRUCell",
]

_paths.publish_all(globals())
