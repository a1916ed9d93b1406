"""Recurrent cells that build Symbols, with their checkpoints and a bucketing iterator. Gluon has its own cells."""

from mxnet.rnn import io, rnn, rnn_cell
from mxnet.rnn.io import BucketSentenceIter, encode_sentences
from mxnet.rnn.rnn import do_rnn_checkpoint, load_rnn_checkpoint, rnn_unroll, save_rnn_checkpoint
from mxnet.rnn.rnn_cell import *
