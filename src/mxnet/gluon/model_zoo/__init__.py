"""Well-known networks, and the store of their pretrained weights."""

from mxnet.gluon.model_zoo import model_store, vision
