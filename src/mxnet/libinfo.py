"""The version, and the search for MXNet's C library, which Regluon does not have."""

from mxnet import __version__  # noqa: F401
from mxnet._unbuilt import declare

declare(globals(), functions="find_conf_path find_include_path find_lib_path")
