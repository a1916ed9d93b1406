"""Checkpoints of symbolic models, and the ``FeedForward`` model."""

from mxnet._frontend import paths as _paths
from mxnet.callback import BatchEndParam
from mxnet.model.checkpoints import load_checkpoint, load_params, save_checkpoint
from mxnet.model.feed_forward import FeedForward
from mxnet.model.updates import _create_kvstore, _initialize_kvstore, _update_params, _update_params_on_kvstore

_paths.publish(__name__, FeedForward)
