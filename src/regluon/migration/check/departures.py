"""Departures from MXNet that can change the results of a working program, and that show in its source."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from regluon.migration.check.findings import Kind, Level, Occurrence
from regluon.migration.check.unbuilt import store_name
from regluon.migration.check.uses import Role, Use

_RETRAIN = "Nothing to change. Expect training to take a slightly different path."


class _Departure(NamedTuple):
    name: str
    applies: Callable[[Use], object]
    message: str
    remedy: str


def _named(use: Use, names: str, *keywords: str) -> bool:
    """Whether it is one of MXNet's ``names``, given one of the ``keywords`` if there are any."""
    if use.name not in names.split() or not use.is_from("mxnet"):
        return False
    return not keywords or any(_is_on(use, keyword) for keyword in keywords)


def _is_on(use: Use, keyword: str) -> bool:
    return use.argument(keyword) is not None and use.constant(keyword) not in (False, "default")


def _optimizer(use: Use, name: str) -> bool:
    position = {"Trainer": 1, "create": 0}.get(use.name) if use.is_from("mxnet") else None
    return _named(use, name) or str(use.constant("optimizer", position)).lower() == name.lower()


_DEPARTURES = (
    _Departure(
        "batchnorm",
        lambda use: (
            _named(use, "BatchNorm BatchNorm_v1 BatchNormReLU BatchNormWithReLU SyncBatchNorm")
            and not use.constant("use_global_stats")
        ),
        "In training, BatchNorm's running statistics move in the forward pass, by the biased variance. On MXNet's CPU, "
        "frozen layers kept theirs; cuDNN used the unbiased variance. Prediction is the same.",
        "To repeat old training, use `regluon run --batchnorm mxnet-cpu` or `mxnet-cudnn` (docs/batchnorm.md).",
    ),
    _Departure(
        "sync-batchnorm",
        lambda use: _named(use, "SyncBatchNorm"),
        "SyncBatchNorm spans all workers. In a plain loop over contexts it uses each device's own statistics.",
        "Run a thread or a worker for each device (docs/distributed.md).",
    ),
    _Departure(
        "seed",
        lambda use: _named(use, "seed"),
        "A seed gives other random numbers than on MXNet, so other initial weights and dropout masks.",
        "To compare with old runs, load the same weights. Record again what tests expect of a seed.",
    ),
    _Departure(
        "distributed",
        lambda use: store_name(use).startswith("dist") and "async" not in store_name(use),
        "There are no parameter servers: workers sum their gradients themselves, and must call in step.",
        "Give each worker the same number of batches, and start them with `regluon run --workers N`.",
    ),
    _Departure(
        "backward-mode",
        lambda use: use.name == "backward" and use.constant("train_mode") is False,
        "backward(train_mode=...) is ignored: the gradient is that of the forward pass that ran.",
        "Choose the mode in autograd.record(train_mode=...).",
    ),
    _Departure(
        "record-order",
        lambda use: _named(use, "ImageRecordIter ImageDetRecordIter", "shuffle", "rand_crop", "rand_mirror"),
        "Record iterators shuffle over all records, and their order and random augmentations are not MXNet's.",
        "To compare with old runs, switch shuffling and random augmentation off.",
    ),
    _Departure(
        "record-colour",
        lambda use: _named(use, "ImageRecordIter", "contrast", "saturation"),
        "Contrast and saturation use the usual weights for grey. MXNet swaps those of red and blue.",
        _RETRAIN,
    ),
    _Departure(
        "roi-align",
        lambda use: _named(use, "ROIAlign"),
        "ROIAlign gives zeros for a region with a negative image index. MXNet's CPU leaves that output unwritten.",
        "Nothing to change. Compare with old results from a GPU.",
    ),
    _Departure(
        "true-gradient",
        lambda use: _named(use, "SELU") or (_named(use, "LeakyReLU") and use.constant("act_type") == "selu"),
        "SELU has its true gradient below 0, where MXNet's is wrong.",
        _RETRAIN,
    ),
    _Departure(
        "ignored-argument",
        lambda use: (
            _named(use, "SoftmaxOutput", "out_grad")
            or (_named(use, "SoftmaxOutput", "smooth_alpha") and _is_on(use, "multi_output"))
            or _named(use, "MultiBoxTarget", "minimum_negative_samples")
            or _named(use, "MultiBoxDetection", "background_id")
            or _named(use, "SDMLLoss", "weight")
        ),
        "An argument that MXNet ignored takes effect: out_grad, smooth_alpha with multi_output, "
        "minimum_negative_samples, background_id, or SDMLLoss's weight.",
        "To repeat old results, leave it out.",
    ),
    _Departure(
        "cross-entropy-cap",
        lambda use: _named(use, "softmax_cross_entropy"),
        "softmax_cross_entropy is not capped at 18.4 for each example.",
        "Nothing to change. Expect a higher loss for predictions that are far off.",
    ),
    _Departure(
        "lars",
        lambda use: _optimizer(use, "LARS"),
        "LARS corrects the momentum of every parameter when the learning rate changes.",
        _RETRAIN,
    ),
    _Departure(
        "svrg",
        lambda use: _named(use, "SVRGModule"),
        "Each snapshot's full gradient starts from zero. MXNet adds it to the one before.",
        _RETRAIN,
    ),
    _Departure(
        "group2ctx",
        lambda use: (
            use.name in ("bind", "simple_bind", "Module") and (_is_on(use, "group2ctx") or _is_on(use, "group2ctxs"))
        ),
        "group2ctx places the arrays, but the whole graph is computed on the executor's own context.",
        "Make sure that the model fits on that device.",
    ),
)


def departures(use: Use) -> Iterator[Occurrence]:
    """The departures that touch ``use``."""
    if use.role is not Role.IMPORT and (use.call or use.is_from("mxnet")):
        for each in _DEPARTURES:
            if each.applies(use):
                yield Occurrence(Kind(Level.DEPARTURE, each.name, each.message, each.remedy), use.place, use.text)
