"""Reading and augmenting images (not built)."""

from mxnet.image import image
from mxnet.image.image import *
