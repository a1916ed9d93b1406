"""Times operators and marked parts of a program, for a Chrome trace or a table."""

from mxnet._frontend import paths as _paths
from mxnet.profiler._control import *
from mxnet.profiler._marks import *

_paths.publish_all(globals())
