"""GluonCV, unedited, gives what it gave on MXNet 1.9.1."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.oracle.compare import assert_same
from tests.oracle.recording import recorded
from tests.oracle.topics import all_topics, cases_of

TOPICS = [topic for topic in all_topics() if topic.startswith("clients/gluoncv_")]
CASES = {case.name: case for topic in TOPICS for case in cases_of(topic)}
QUICK = ("prediction(cifar_resnet20_v1)", "prediction(yolo3_mobilenet0.25_voc)", "ssd(hybridized)", "image_transforms")
# These use names that NumPy has removed.
OLD_NUMPY = [name for name in CASES if "rcnn" in name or name == "architecture(hrnet_w18_small_v1_s)"]


def check(name):
    case = CASES[name]
    assert_same(case.run(), recorded(case), case.tol)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name in QUICK else pytest.mark.clients) for name in CASES if name not in OLD_NUMPY],
)
def test_gives_the_recorded_result(name):
    check(name)


@pytest.mark.clients
@pytest.mark.parametrize("name", OLD_NUMPY)
def test_gives_the_recorded_result_under_regluon_run(name, tmp_path):
    script = tmp_path / "check.py"
    script.write_text(f"from tests.clients.test_gluoncv import check\n\ncheck({name!r})\nprint('same')\n")
    folders = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}
    command = [sys.executable, "-m", "regluon", "run", str(script)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0 and done.stdout.endswith("same\n"), done.stderr
