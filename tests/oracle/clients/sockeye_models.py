"""Sockeye 1.18 (Module) and 2.3 (Gluon): their commands, on tiny models that learn to spell in capitals."""

import importlib
import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np

from tests.oracle import program
from tests.oracle.clients._applications import call

TRAINING = (
    "-s train.src -t train.trg -vs dev.src -vt dev.trg --use-cpu --num-layers 1 --num-embed 8 --max-seq-len 6"
    " --batch-type sentence --batch-size 16 --bucket-width 3 --initial-learning-rate 0.03"
)
TRANSFORMER = (
    "--transformer-model-size 8 --transformer-attention-heads 2 --transformer-feed-forward-num-hidden 8"
    " --transformer-dropout-attention 0 --transformer-dropout-act 0 --transformer-dropout-prepost 0"
)
RNN = "--encoder rnn --decoder rnn --rnn-num-hidden 8 --rnn-attention-type coverage --rnn-decoder-hidden-dropout 0"
# The application and the options of its model. Dropout is off, since the engines draw different masks.
MODELS = {
    "1-transformer": ("sockeye-1", TRANSFORMER),
    "1-rnn": ("sockeye-1", RNN),
    "1-cnn": ("sockeye-1", "--encoder cnn --decoder cnn --cnn-num-hidden 8 --cnn-hidden-dropout 0"),
    "2-transformer": ("sockeye-2", TRANSFORMER),
    "2-ssru": ("sockeye-2", f"{TRANSFORMER} --decoder ssru_transformer --length-task ratio"),
}
SEARCHES = {"greedy": "--beam-size 1", "beam": "--beam-size 3 --nbest-size 2 --batch-size 4"}
MODEL_FILES = ("config", "version", "params.best", "vocab.*")


def _command(name, options):
    sys.argv = [f"sockeye-{name}", *options.split()]
    importlib.import_module(f"sockeye.{name}").main()


def _write_corpus():
    random = np.random.RandomState(0)
    for part, count in (("train", 128), ("dev", 6)):
        text = "".join(" ".join(random.choice(list("abcde"), random.randint(1, 6))) + "\n" for _ in range(count))
        Path(f"{part}.src").write_text(text)
        Path(f"{part}.trg").write_text(text.upper())


def _train(name, folder, options):
    """The perplexities at each checkpoint."""
    _command("train", f"{TRAINING} {MODELS[name][1]} --output {folder} {options}")
    lines = Path(folder, "metrics").read_text().splitlines()
    checkpoints = [dict(field.split("=") for field in line.split("\t")[1:]) for line in lines]
    return {part: [float(metrics[f"perplexity-{part}"]) for metrics in checkpoints] for part in ("train", "val")}


def _translate(folder, search):
    _command("translate", f"-m {folder} --use-cpu -i dev.src -o dev.out --output-type json {SEARCHES[search]}")
    results = map(json.loads, Path("dev.out").read_text().splitlines())
    return [{key: result.get(key) for key in ("translation", "score", "translations", "scores")} for result in results]


def _unpack(archive):
    _write_corpus()
    zipfile.ZipFile(io.BytesIO(archive.tobytes())).extractall("model")


def _use(archive):
    _unpack(archive)
    _command("score", "-m model --use-cpu -s dev.src -t dev.trg -o dev.scores --batch-type sentence --batch-size 4")
    return {"scores": np.loadtxt("dev.scores"), **{search: _translate("model", search) for search in SEARCHES}}


def _train_further(name, archive):
    """Train on from the model's weights, and translate with the outcome."""
    _unpack(archive)
    options = "--params model/params.best --checkpoint-interval 3 --decode-and-evaluate 0"
    if MODELS[name][0] == "sockeye-2":  # Sockeye 1 resumes only on a NumPy whose np.load unpickles unasked
        _train(name, "further", f"{options} --max-updates 3")
    return {**_train(name, "further", f"{options} --max-updates 6"), "greedy": _translate("further", "greedy")}


def _train_anew(name, options="--decode-and-evaluate 0"):
    _write_corpus()
    return _train(name, "new", f"--max-updates 80 --checkpoint-interval 40 {options}")


def _record(name):
    _train_anew(name)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as files:
        for pattern in MODEL_FILES:
            for path in sorted(Path("new").glob(pattern)):
                files.write(path, path.name)
    archive = np.frombuffer(buffer.getvalue(), "uint8")
    return {"model": archive, "used": _use(archive), "further": _train_further(name, archive)}


@program(cases=list(MODELS))
def trained(name):
    """A model that was trained from scratch, what it translates, and how its training goes on."""
    return call(MODELS[name][0], _record, name)
