"""Helpers for the test suites of programs that use MXNet."""

# Suites start with `from mxnet.test_utils import *`, and rely on all of these coming along.
import bz2
import errno
import gzip
import importlib as _importlib
import json
import logging
import numbers
import os
import platform
import struct
import sys
import time
import traceback
import zipfile
from collections import OrderedDict
from contextlib import contextmanager
from typing import Any as _Any

import numpy as np
import numpy.random as rnd
import numpy.testing as npt

import mxnet as mx
from mxnet._frontend import paths as _paths
from mxnet.context import Context, current_context
from mxnet.ndarray import array
from mxnet.ndarray.ndarray import _STORAGE_TYPE_STR_TO_ID
from mxnet.runtime import Features
from mxnet.symbol import Symbol
from mxnet.test_utils._assertions import *
from mxnet.test_utils._consistency import *
from mxnet.test_utils._data import *
from mxnet.test_utils._data import DummyIter
from mxnet.test_utils._downloads import *
from mxnet.test_utils._gradients import *
from mxnet.test_utils._sampling import *
from mxnet.test_utils._sparse import *
from mxnet.test_utils._surroundings import *
from mxnet.test_utils._symbols import *
from mxnet.test_utils._symbols import _parse_aux_states, _parse_location
from mxnet.test_utils._tolerances import *
from mxnet.util import get_cuda_compute_capability, getenv, setenv, use_np

_paths.publish(__name__, DummyIter)

np_symbol = vars(_importlib.import_module("mxnet.symbol.numpy"))["_Symbol"]

_OPTIONAL = {"ss": "scipy.stats", "requests": "requests"}

globals()["__all__"] = [name for name in (*globals(), *_OPTIONAL) if not name.startswith("_")]


def __getattr__(name: str) -> _Any:
    # These load slowly and nothing here needs them. Without the package, the name is None.
    if name not in _OPTIONAL:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return _importlib.import_module(_OPTIONAL[name])
    except ImportError:
        return None
