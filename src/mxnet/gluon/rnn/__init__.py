"""Recurrent networks: cells, which compute one step, and layers, which compute a whole sequence at once."""

from mxnet.gluon.rnn import rnn_cell as rnn_cell
from mxnet.gluon.rnn import rnn_layer as rnn_layer
from mxnet.gluon.rnn.rnn_cell import *
from mxnet.gluon.rnn.rnn_layer import *
