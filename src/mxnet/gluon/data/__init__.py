"""Datasets, samplers and loaders (not built)."""

from mxnet.gluon.data import dataloader, dataset, sampler, vision
from mxnet.gluon.data.dataloader import *
from mxnet.gluon.data.dataset import *
from mxnet.gluon.data.sampler import *
