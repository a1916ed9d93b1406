"""Training and prediction with symbolic models."""

from mxnet.module.base_module import BaseModule
from mxnet.module.bucketing_module import BucketingModule
from mxnet.module.module import Module
from mxnet.module.python_module import PythonLossModule, PythonModule
from mxnet.module.sequential_module import SequentialModule
