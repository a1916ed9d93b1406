"""Times operators and marked parts of a program, for a Chrome trace or a table."""

from mxnet.profiler._control import *
from mxnet.profiler._marks import *
