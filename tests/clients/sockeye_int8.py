"""Sockeye 2's int8 commands, which have no recording: MXNet's wheel is built without intgemm."""

import importlib
import json
import shutil
from pathlib import Path

import mxnet as mx
from tests.oracle.clients.sockeye_models import _command, _unpack


def _translated(folder, options=""):
    _command("translate", f"-m {folder} --use-cpu -i dev.src -o dev.out --output-type json --beam-size 3 {options}")
    return [[each["translation"], each["score"]] for each in map(json.loads, Path("dev.out").read_text().splitlines())]


def quantize(archive):
    """What the model translates in float32, and in int8 by each of Sockeye's ways."""
    _unpack(archive)
    Path("table").write_text("".join(f"{letter}\t{letter.upper()}\t0\n" for letter in "abcde"))
    _command("lexicon", "create -i table -m model -k 1 -o lexicon")
    short_list = "--restrict-lexicon lexicon"
    results = {
        "float32": _translated("model"),
        "float32, short list": _translated("model", short_list),
        "on loading": _translated("model", "--dtype int8"),
    }
    model, *_ = importlib.import_module("sockeye.model").load_model("model", dtype="int8", for_disk_saving="int8")
    shutil.copytree("model", "int8", ignore=shutil.ignore_patterns("params.best", "config"))
    model.save_parameters("int8/params.best")
    model.save_config("int8")
    _command("quantize", "--model model")
    return results | {
        "annotated": _translated("model", "--dtype int8"),
        "saved": _translated("int8"),
        "saved, short list": _translated("int8", short_list),
        "files": [mx.nd.load(name) for name in ("model/params.best.float32", "int8/params.best")],
    }
