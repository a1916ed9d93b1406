"""Objects that an estimator calls at the beginning and end of training, of an epoch and of a batch."""

from mxnet._frontend import paths as _paths
from mxnet.gluon.contrib.estimator.event_handler.checkpoints import CheckpointHandler
from mxnet.gluon.contrib.estimator.event_handler.events import (
    BatchBegin,
    BatchEnd,
    EpochBegin,
    EpochEnd,
    EventHandler,
    TrainBegin,
    TrainEnd,
    _check_event_handlers,
)
from mxnet.gluon.contrib.estimator.event_handler.log import LoggingHandler
from mxnet.gluon.contrib.estimator.event_handler.steps import GradientUpdateHandler, MetricHandler, ValidationHandler
from mxnet.gluon.contrib.estimator.event_handler.stopping import EarlyStoppingHandler, StoppingHandler

__all__ = [
    "BatchBegin",
    "BatchEnd",
    "CheckpointHandler",
    "EarlyStoppingHandler",
    "EpochBegin",
    "EpochEnd",
    "GradientUpdateHandler",
    "LoggingHandler",
    "MetricHandler",
    "StoppingHandler",
    "TrainBegin",
    "TrainEnd",
    "ValidationHandler",
]

_paths.publish_all(globals())
_paths.publish(__name__, EventHandler)
