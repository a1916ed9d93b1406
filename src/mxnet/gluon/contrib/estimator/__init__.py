"""A ready-made training loop, extended by event handlers."""

from mxnet.gluon.contrib.estimator import batch_processor, estimator, event_handler, utils
from mxnet.gluon.contrib.estimator.batch_processor import *
from mxnet.gluon.contrib.estimator.estimator import *
from mxnet.gluon.contrib.estimator.event_handler import *
