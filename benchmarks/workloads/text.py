"""GluonNLP's models in float32, with dropout: a small BERT and an LSTM language model, in training and inference."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.workload import OURS, Case, Workload, faster_by


class Model(NamedTuple):
    net: Any
    inputs: list[Any]
    scores: Callable[[Any], Any]  # picks them from the network's outputs
    labels: Any
    optimizer: str


def _bert(batch: int) -> Model:
    """BERT-mini as a classifier of sentences of up to 128 tokens."""
    import gluonnlp as nlp

    import mxnet as mx

    words, steps, units, random = 30522, 128, 256, np.random.RandomState(0)
    encoder = nlp.model.BERTEncoder(num_layers=4, units=units, hidden_size=1024, max_length=512, dropout=0.1)
    body = nlp.model.BERTModel(encoder, words, 2, units, units, use_decoder=False, use_classifier=False)
    inputs = [*(random.randint(high, size=(batch, steps)) for high in (words, 2)), random.randint(64, steps, batch)]
    labels = mx.nd.array(random.randint(2, size=batch))
    net = nlp.model.BERTClassifier(body, dropout=0.1)
    return Model(net, list(map(mx.nd.array, inputs)), lambda scores: scores, labels, "bertadam")


def _language_model(batch: int) -> Model:
    """The sizes of standard_lstm_lm_200, with 10,000 words and 35 steps."""
    import gluonnlp as nlp

    import mxnet as mx

    words, labels = map(mx.nd.array, np.random.RandomState(0).randint(10000, size=(2, 35, batch)))
    net = nlp.model.train.StandardRNN("lstm", 10000, 200, 200, 2, dropout=0.2, tie_weights=True)
    return Model(net, [words, net.begin_state(batch_size=batch)], lambda outputs: outputs[0], labels, "sgd")


def _with_seeded_weights(model: Model) -> Model:
    import mxnet as mx

    model.net.initialize()
    model.net(*model.inputs)
    random = np.random.RandomState(1)
    for name, param in model.net._collect_params_with_prefix().items():
        param.set_data(mx.nd.array(random.normal(name.endswith("gamma"), 0.05, param.shape)))
    model.net.hybridize(static_alloc=True, static_shape=True)
    return model


def _inference(build: Callable[[int], Model], batch: int) -> Case:
    model = _with_seeded_weights(build(batch))

    def step() -> Any:
        scores = model.scores(model.net(*model.inputs))
        scores.wait_to_read()
        return scores

    return Case(step, lambda: step().asnumpy())


def _training(build: Callable[[int], Model], batch: int) -> Case:
    import gluonnlp as nlp

    import mxnet as mx

    model = _with_seeded_weights(build(batch))
    # The peers draw different dropout masks, so they are compared before the first update.
    first_scores = model.scores(model.net(*model.inputs)).asnumpy()
    params = model.net.collect_params()
    trainer = mx.gluon.Trainer(params, model.optimizer, {"learning_rate": 1e-5})
    loss = mx.gluon.loss.SoftmaxCELoss()
    loss.hybridize(static_alloc=True, static_shape=True)

    def step() -> None:
        with mx.autograd.record():
            mean = loss(model.scores(model.net(*model.inputs)), model.labels).mean()
        mean.backward()
        nlp.utils.clip_grad_global_norm(params.values(), 1)
        trainer.step(1)
        mx.nd.waitall()

    return Case(step, lambda: first_scores)


def _workload(name: str, build: Callable[[int], Model], task: Callable[..., Case], batch: int) -> Workload:
    cases = dict.fromkeys((OURS, "mxnet"), partial(task, build, batch))
    return Workload(f"{name}-{task.__name__.strip('_')}-batch{batch:02}", cases, faster_by(1, "mxnet"), 1e-4)


WORKLOADS = [
    _workload(name, build, task, batch)
    for name, build, usual in (("bert-mini", _bert, 8), ("lstm-language-model", _language_model, 20))
    for task, batch in ((_training, usual), (_inference, 1), (_inference, usual))
]
