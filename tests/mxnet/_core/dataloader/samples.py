"""Data sets for the tests of workers, in a module that a spawned process can import."""

import os
import random
import signal
import threading

import numpy as np

import mxnet as mx


class Computed(mx.gluon.data.Dataset):
    def __init__(self, function, length=6):
        self.function, self.length = function, length

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        return self.function(index)


class TwoPartError(Exception):
    """Pickle cannot rebuild it, because its arguments are not those of its base."""

    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def large(index):
    return mx.nd.full((200, 200), index), np.int32(index)


def draws(index):
    return np.array([mx.nd.random.uniform(dtype="float64").asscalar(), np.random.rand(), random.random()])


def fail(how, index):
    if index == 2:
        {
            "raising": lambda: {}["missing"],
            "raising oddly": lambda: _raise(TwoPartError("this", "that")),
            "stopping": lambda: next(iter(())),
            "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
            "exiting": lambda: os._exit(3),
            "hanging": threading.Event().wait,
        }[how]()
    return index


def _raise(error):
    raise error


def gpus(index):
    return mx.context.num_gpus()
