"""Reading and augmenting images."""

from mxnet.image import image
from mxnet.image.image import *
