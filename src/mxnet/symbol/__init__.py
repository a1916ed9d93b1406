"""Graphs of operators: ``mx.sym``."""

from mxnet.symbol import _internal, contrib, image, linalg, op, random, symbol
from mxnet.symbol.arithmetic import *
from mxnet.symbol.creation import *
from mxnet.symbol.op import *
from mxnet.symbol.symbol import Group, Symbol, Variable, load, load_json, var
