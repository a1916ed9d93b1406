"""Further convolution layers."""

from mxnet.gluon.contrib.cnn import conv_layers
from mxnet.gluon.contrib.cnn.conv_layers import *
from mxnet.gluon.contrib.cnn.conv_layers import __all__ as __all__
