"""CnOCR 1.2: a text recognizer, trained with CTC on made-up lines from seeded weights, then read by ``CnOcr``."""

import argparse
import os
import zlib
from pathlib import Path

import numpy as np

from tests.oracle import program
from tests.oracle.clients._applications import call

ALPHABET = "abcd"
HYPERPARAMETERS = {"batch_size": 2, "img_width": 48, "num_label": 3, "drop_out": 0, "num_epoch": 1}


def _write_lines(count):
    import cv2

    rows = []
    for index in range(count):
        labels = np.random.randint(len(ALPHABET), size=3)
        image = np.full((32, 48, 3), 200, "uint8")
        for place, label in enumerate(labels):
            image[4 + 6 * label : 10 + 6 * label, 2 + 16 * place : 14 + 16 * place] = 0
        cv2.imwrite(f"{index}.png", image + np.random.randint(50, size=image.shape, dtype="uint8"))
        rows.append([labels + 1, f"{index}.png"])
    return rows


def _seeded_checkpoint(network, prefix):
    import mxnet as mx

    shapes, _, statistics = network.infer_shape(data=(2, 1, 32, 48), label=(2, 3))
    weights = {}
    for name, shape in zip(network.list_arguments(), shapes, strict=True):
        spread = np.sqrt(4 / np.prod(shape[1:])) if len(shape) > 1 else 0.1
        values = np.random.RandomState(zlib.crc32(name.encode())).uniform(-spread, spread, shape)
        weights[name] = mx.nd.array(values + name.endswith("gamma"))
    del weights["data"], weights["label"]
    names = network.list_auxiliary_states()
    states = {name: mx.nd.ones(shape) * name.endswith("var") for name, shape in zip(names, statistics, strict=True)}
    mx.model.save_checkpoint(prefix, 0, network, weights, states)


def _train_and_read(name):
    # With its threaded engine, MXNet saves the last running statistics while backward is still writing them.
    os.environ["MXNET_ENGINE_TYPE"] = "NaiveEngine"
    from cnocr import CnOcr
    from cnocr.consts import MODEL_VERSION
    from cnocr.data_utils.data_iter import GrayImageIter
    from cnocr.fit.ctc_metrics import CtcMetrics
    from cnocr.fit.fit import fit
    from cnocr.hyperparams.cn_hyperparams import CnHyperparams
    from cnocr.symbols.crnn import gen_network

    import mxnet as mx

    hp = CnHyperparams()
    vars(hp).update({f"_{key}": value for key, value in HYPERPARAMETERS.items()}, optimizer="sgd", _learning_rate=0.003)
    with mx.name.NameManager():
        network, hp = gen_network(name, hp)
    folder = Path("models", MODEL_VERSION, name)
    folder.mkdir(parents=True)
    (folder / "label_cn.txt").write_text(
        "".join(f"{chr(0x4E00 + index)}\n" for index in range(hp.num_classes - 1)), "utf-8"
    )
    prefix = str(folder / f"{CnOcr.MODEL_FILE_PREFIX}-{name}")
    _seeded_checkpoint(network, prefix)

    lines = GrayImageIter(2, (3, 32, 48), label_width=3, imglist=_write_lines(4), path_root=".", aug_list=[])
    fit(network, lines, None, CtcMetrics(hp.seq_length), argparse.Namespace(gpu=0, prefix=prefix, load_epoch=0), hp)
    before, after = (mx.nd.load(f"{prefix}-{epoch:04}.params") for epoch in (0, 1))
    steps = [(after[key] - before[key]).norm().asscalar() for key in sorted(before)]

    with mx.name.NameManager():
        reader = CnOcr(name, model_epoch=1, root="models")
    scores = np.log(reader._predict(next(lines).data[0])[:, :5])
    return {"steps": steps, "text": reader.ocr_for_single_line("0.png"), "scores": scores}


@program(cases=["conv-lite-fc", "densenet-lite-s-gru"], tol=1e-3)
def trained(name):
    return call("cnocr", _train_and_read, name)
