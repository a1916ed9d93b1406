"""GluonTS 0.17: every estimator of ``gluonts.mx``, tiny, trained from seeded weights, saved and loaded again."""

import importlib
import io
import tempfile
import zipfile
import zlib
from pathlib import Path

import numpy as np

import mxnet as mx
from tests.oracle import program

SAMPLES = 4000
# Each quartile, with the levels between which another draw of it must fall: five standard errors on either side.
LEVELS = np.add.outer([-0.06, 0, 0.06], [0.25, 0.5, 0.75])
DAILY = {"freq": "D", "context_length": 4}
LENGTH = {"prediction_length": 2}
RNN = {"num_layers": 1, "num_cells": 3, "dropout_rate": 0}
SAMPLED = {"num_parallel_samples": SAMPLES}
LAGGED = {**DAILY, **LENGTH, **RNN, **SAMPLED, "lags_seq": [1, 2]}
CANONICAL = {**DAILY, **LENGTH, **SAMPLED, "embedding_dimension": 2}
STACKS = {
    "num_stacks": 3,
    "stack_types": ["T", "S", "G"],
    "widths": [4],
    "num_block_layers": [1],
    "expansion_coefficient_lengths": [2],
}
# The module under gluonts.mx.model, the class and its arguments.
ESTIMATORS = {
    "canonical-rnn": ("canonical", "CanonicalRNNEstimator", {**CANONICAL, "num_cells": 3}),
    "canonical-mlp": ("canonical._estimator", "MLPForecasterEstimator", {**CANONICAL, "hidden_dim_sequence": [3]}),
    "deep-factor": (
        "deep_factor",
        "DeepFactorEstimator",
        {**CANONICAL, "num_hidden_global": 3, "num_factors": 2, "cardinality": [3]},
    ),
    "deepar": ("deepar", "DeepAREstimator", {**LAGGED, "use_feat_static_cat": True, "cardinality": [3]}),
    "deepstate": (
        "deepstate",
        "DeepStateEstimator",
        {"freq": "D", **LENGTH, **RNN, **SAMPLED, "cardinality": [3], "past_length": 4, "add_trend": True},
    ),
    "deepvar": ("deepvar", "DeepVAREstimator", {**LAGGED, "target_dim": 3, "rank": 2, "conditioning_length": 5}),
    "deepvar-hierarchical": (
        "deepvar_hierarchical",
        "DeepVARHierarchicalEstimator",
        {
            **LAGGED,
            "S": np.array([[1, 1], [1, 0], [0, 1]]),
            "likelihood_weight": 1,
            "CRPS_weight": 0,
            "coherent_train_samples": False,
            "num_samples_for_loss": 5,
        },
    ),
    "gaussian-process": ("gp_forecaster", "GaussianProcessEstimator", {**DAILY, **LENGTH, **SAMPLED, "cardinality": 3}),
    "gpvar": ("gpvar", "GPVAREstimator", {**LAGGED, "target_dim": 3, "conditioning_length": 8}),
    "lstnet": (
        "lstnet",
        "LSTNetEstimator",
        {
            **LENGTH,
            "context_length": 6,
            "num_series": 3,
            "skip_size": 2,
            "ar_window": 2,
            "channels": 2,
            "kernel_size": 3,
            "rnn_num_cells": 3,
            "rnn_num_layers": 1,
            "skip_rnn_num_cells": 2,
            "dropout_rate": 0,
        },
    ),
    "n-beats": ("n_beats", "NBEATSEstimator", {**DAILY, **LENGTH, **STACKS}),
    "n-beats-generic": ("n_beats", "NBEATSEstimator", {**DAILY, **LENGTH, **STACKS, "stack_types": ["G"]}),
    "n-beats-ensemble": (
        "n_beats",
        "NBEATSEnsembleEstimator",
        {"freq": "D", **LENGTH, **STACKS, "meta_context_length": [4], "meta_bagging_size": 1},
    ),
    "renewal": ("renewal", "DeepRenewalProcessEstimator", {**LENGTH, **RNN, **SAMPLED, "context_length": 4}),
    "mq-cnn": (
        "seq2seq",
        "MQCNNEstimator",
        {
            **DAILY,
            **LENGTH,
            "decoder_mlp_dim_seq": [3],
            "channels_seq": [2, 2],
            "dilation_seq": [1, 2],
            "kernel_size_seq": [2, 2],
        },
    ),
    "mq-rnn": ("seq2seq", "MQRNNEstimator", {**DAILY, **LENGTH, "decoder_mlp_dim_seq": [3]}),
    "feedforward": (
        "simple_feedforward",
        "SimpleFeedForwardEstimator",
        {**LENGTH, **SAMPLED, "num_hidden_dimensions": [3, 2], "batch_normalization": True},
    ),
    "tft": (
        "tft",
        "TemporalFusionTransformerEstimator",
        {**DAILY, **LENGTH, "hidden_dim": 4, "num_heads": 2, "dropout_rate": 0},
    ),
    "transformer": (
        "transformer",
        "TransformerEstimator",
        {**CANONICAL, "model_dim": 4, "num_heads": 2, "inner_ff_dim_scale": 1, "lags_seq": [1, 2], "dropout_rate": 0},
    ),
    "wavenet": (
        "wavenet",
        "WaveNetEstimator",
        {"freq": "D", **LENGTH, **SAMPLED, "num_bins": 200, "n_residue": 3, "n_skip": 2, "dilation_depth": 2},
    ),
}
MULTIVARIATE = ("deepvar", "deepvar-hierarchical", "gpvar", "lstnet")
# GluonTS cannot trace these prediction networks, or write this one's arguments, on MXNet either.
NO_SYMBOL_BLOCK = ("deepstate", "deepvar-hierarchical", "n-beats", "n-beats-ensemble", "renewal")
ONLY_SYMBOL_BLOCK = ("canonical-mlp",)


def _gluonts(module):
    return importlib.import_module(f"gluonts.{module}")


class _SeededWeights(mx.init.Xavier):
    def __call__(self, desc, arr):
        super().__call__(desc, arr)
        if desc.endswith(("weight", "bias")):
            arr[:] = np.random.RandomState(zlib.crc32(desc.encode())).uniform(-0.4, 0.4, arr.shape)


def _dataset(name):
    random, start = np.random.RandomState(1), "2020-01-01"
    series = 3 + np.sin(np.arange(24)) + random.uniform(size=(3, 24))
    if name == "renewal":
        series = series.round() * random.randint(2, size=series.shape)
    if name in MULTIVARIATE:
        series = [[series[1] + series[2], series[1], series[2]]]
    entries = [{"start": start, "target": target, "feat_static_cat": [index]} for index, target in enumerate(series)]
    return _gluonts("dataset.common").ListDataset(entries, "D", one_dim_target=name not in MULTIVARIATE)


def _train(name, hybridize):
    """A predictor, and the loss of each epoch."""
    module, kind, options = ESTIMATORS[name]
    history = _gluonts("mx.trainer.callback").TrainingHistory()
    trainer = _gluonts("mx").Trainer(
        epochs=3,
        num_batches_per_epoch=1,
        learning_rate=0.01,
        init=_SeededWeights(),
        hybridize=hybridize,
        callbacks=[history],
    )
    estimator = getattr(_gluonts(f"mx.model.{module}"), kind)(trainer=trainer, **options)
    return estimator.train(_dataset(name)), [float(loss) for loss in history.loss_history]


def _first_series(name):
    return list(_dataset(name))[:1]


def _forecast(name, predictor):
    """The first series' forecast: its values, or else quantiles of its samples."""
    mx.random.seed(0)
    np.random.seed(0)
    (forecast,) = predictor.predict(_first_series(name))
    if not hasattr(forecast, "samples"):
        return {"values": forecast.forecast_array}
    if len(forecast.samples) < SAMPLES:
        return {"values": forecast.samples}
    return {"quantiles": np.quantile(forecast.samples, LEVELS, axis=0)}


def _pack(predictor):
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        predictor.serialize(Path(folder))
        for path in sorted(Path(folder).rglob("*")):
            files.write(path, path.relative_to(folder))
    return np.frombuffer(archive.getvalue(), "uint8")


def _unpack(archive):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(io.BytesIO(archive.tobytes())) as files:
        files.extractall(folder)
        return _gluonts("model.predictor").Predictor.deserialize(Path(folder))


@program(cases=list(ESTIMATORS), tol=1e-3)
def trained(name):
    """The losses and the forecast, which the tests expect of every mode, and the saved predictor."""
    predictor, losses = _train(name, hybridize=True)
    forecast = _forecast(name, predictor)
    if name in ONLY_SYMBOL_BLOCK:
        predictor = predictor.as_symbol_block_predictor(dataset=_first_series(name))
    return {"losses": losses, "forecast": forecast, "files": _pack(predictor)}


@program(cases=["deepar", "feedforward", "gaussian-process", "n-beats-generic", "transformer", "wavenet"])
def symbol_block_files(name):
    return _pack(_train(name, hybridize=True)[0].as_symbol_block_predictor(dataset=_first_series(name)))
