"""Further recurrent cells: variational dropout, projections and convolutions."""

from mxnet.gluon.contrib.rnn import conv_rnn_cell as conv_rnn_cell
from mxnet.gluon.contrib.rnn import rnn_cell as rnn_cell
from mxnet.gluon.contrib.rnn.conv_rnn_cell import *
from mxnet.gluon.contrib.rnn.rnn_cell import *
