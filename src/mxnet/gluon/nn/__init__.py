"""The layers that networks are made of."""

from mxnet.gluon.block import Block, HybridBlock, SymbolBlock
from mxnet.gluon.nn import activations, basic_layers, conv_layers
from mxnet.gluon.nn.activations import *
from mxnet.gluon.nn.basic_layers import *
from mxnet.gluon.nn.conv_layers import *
