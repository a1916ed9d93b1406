"""Further layers: parallel branches, synchronised BatchNorm and pixel shuffling."""

from mxnet.gluon.contrib.nn import basic_layers
from mxnet.gluon.contrib.nn.basic_layers import *
from mxnet.gluon.contrib.nn.basic_layers import __all__ as __all__
