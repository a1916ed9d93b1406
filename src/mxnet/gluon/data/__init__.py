"""Data sets, samplers and the loader that batches them."""

from mxnet.gluon.data import dataloader, dataset, sampler, vision
from mxnet.gluon.data.dataloader import *
from mxnet.gluon.data.dataset import *
from mxnet.gluon.data.sampler import *
