"""The Trainer, on one context and on several, and its state files.

Run on MXNet 1.9.1 (``python -m tests.oracle.programs.trainer``), this writes the files in ``trainer_states/``.
"""

import pickletools
import tempfile
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import program, raised

STATES = Path(__file__).parent / "trainer_states"
TWO = [mx.cpu(0), mx.cpu(1)]
SAVED = {
    "sgd": {"momentum": np.float32(0.9), "wd": np.float64(0.1), "multi_precision": True},
    "adam": {},
    "nadam": {},
    "lars": {"momentum": 0.9},
    "lbsgd": {"batch_scale": 2, "warmup_epochs": 1, "updates_per_epoch": 8},
}


def _parameters(ctx=None, dtype="float32"):
    params = {name: mx.gluon.Parameter(name, shape=(size,), dtype=dtype) for name, size in (("b", 3), ("a", 2))}
    for param in params.values():
        param.initialize(mx.init.Constant(np.arange(param.shape[0]) + 1.0), ctx=ctx)
    return params


def _backward(params):
    with mx.autograd.record():
        losses = [(copy + 1) * data * data for param in params for copy, data in enumerate(param.list_data())]
    mx.autograd.backward(losses)


def _train(trainer, params, steps):
    for _ in range(steps):
        _backward(params.values())
        trainer.step(4)
    return {name: param.list_data() for name, param in params.items()}


def _scheduled(name, params):
    schedule = mx.lr_scheduler.FactorScheduler(2, 0.5, base_lr=0.1)
    return mx.gluon.Trainer(params, name, {"learning_rate": 0.1, "lr_scheduler": schedule, **SAVED[name]})


def _dtype(name):
    return "float16" if "multi_precision" in SAVED[name] else "float32"


@program(cases=["sgd", "adam", "nadam"], tol=1e-5)
def contexts(name):
    results = []
    for ctx, options in ((None, {}), (TWO, {}), (TWO, {"update_on_kvstore": False}), (TWO, {"kvstore": None})):
        params = _parameters(ctx)
        params["a"].lr_mult, params["b"].wd_mult = 2, 0.5
        trainer = mx.gluon.Trainer(params, name, {"learning_rate": 0.1, "wd": 0.1, "rescale_grad": 2}, **options)
        _train(trainer, params, 2)
        trainer.set_learning_rate(0.05)
        weights = _train(trainer, params, 2)
        results.append([weights, params["a"].list_grad(), trainer.learning_rate, trainer.optimizer.num_update])
    return results


def step_in_two_halves():
    params = _parameters(TWO)
    trainer = mx.gluon.Trainer(params, "sgd", {"learning_rate": 0.1}, update_on_kvstore=False)
    _backward(params.values())
    trainer.allreduce_grads()
    summed = [grad.copy() for grad in params["a"].list_grad()]
    for grad in params["a"].list_grad():
        grad *= 0.5
    trainer.update(2)
    return summed, params["a"].list_data(), params["b"].list_data()


def stale_gradients():
    params = _parameters()
    trainer = mx.gluon.Trainer(params, "sgd", {"learning_rate": 0.1, "wd": 1})
    before_backward = raised(trainer.step, 1)
    _backward([params["b"]])
    unreached = raised(trainer.step, 1)
    trainer.step(1, ignore_stale_grad=True)
    second_step = raised(trainer.step, 1)
    params["a"].grad_req = "null"
    _backward([params["b"]])
    trainer.step(1)
    return before_backward, unreached, second_step, params["a"].data(), params["b"].data()


def refusals():
    on_two = mx.gluon.Trainer(_parameters(TWO), "sgd")
    return [
        raised(mx.gluon.Trainer, 3, "sgd"),
        raised(mx.gluon.Trainer, [3], "sgd"),
        raised(mx.gluon.Trainer, [mx.gluon.Parameter("bare")], "sgd"),
        raised(mx.gluon.Trainer, _parameters(), mx.optimizer.SGD(), {"wd": 1}),
        raised(mx.gluon.Trainer, [_parameters()["a"], _parameters(TWO)["b"]], "sgd"),
        raised(on_two.update, 1),
        raised(on_two.allreduce_grads),
    ]


@program(cases=list(SAVED))
def resumes_from_the_file_of_mxnet(name):
    params = _parameters(dtype=_dtype(name))
    trainer = mx.gluon.Trainer(params, name)
    trainer.load_states(str(STATES / f"{name}.states"))
    return _train(trainer, params, 3), trainer.learning_rate, type(trainer.optimizer).__name__


@program(cases=["adam", "nadam"])
def file_names_the_classes_and_fields_of_mxnet(name):
    params = _parameters()
    trainer = _scheduled(name, params)
    _train(trainer, params, 1)
    with tempfile.TemporaryDirectory() as folder:
        trainer.save_states(f"{folder}/states")
        contents = Path(folder, "states").read_bytes()
    return sorted({argument for _, argument, _ in pickletools.genops(contents) if isinstance(argument, str)})


def _write_states():
    STATES.mkdir(exist_ok=True)
    for name in SAVED:
        params = _parameters(dtype=_dtype(name))
        trainer = _scheduled(name, params)
        _train(trainer, params, 4)
        trainer.save_states(str(STATES / f"{name}.states"))


if __name__ == "__main__":
    _write_states()
