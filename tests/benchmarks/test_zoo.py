"""GluonCV's models as the benchmarks give them to each peer."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.networks.zoo import Model
from benchmarks.workload import FOLDER_VARIABLE, OURS, all_workloads
from benchmarks.workloads.gluoncv_zoo import WORKLOADS


def test_all_sixteen_models_predict_and_the_thirteen_classifiers_train():
    assert Counter(workload.group for workload in WORKLOADS) == {
        ("gluoncv-inference-batch01", 1.2): 16,
        ("gluoncv-inference-batch08", 1.3): 16,
        ("gluoncv-training-batch08", None): 13,
    }


def test_a_detector_is_judged_on_each_image_s_sorted_scores():
    scores = np.array([[[0.5], [0.9]], [[0.3], [0.1]]])
    result = Model("any", kind="detector").result([np.zeros((2, 2, 1)), scores, np.zeros((2, 2, 4))])
    assert result.tolist() == [[[0.5], [0.9]], [[0.1], [0.3]]]


@pytest.mark.clients
@pytest.mark.parametrize("peer", ["onnxruntime", "openvino"])
@pytest.mark.parametrize("name", ["cifar_resnet20_v2-inference-batch08", "ssd_300_mobilenet0.25_voc-inference-batch01"])
def test_a_peer_runs_the_exported_file_and_agrees(name, peer, tmp_path, monkeypatch):
    pytest.importorskip(peer)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    workload = all_workloads()[f"gluoncv-{name}"]
    ours, theirs = workload.prepare[OURS](), workload.prepare[peer]()
    theirs.step()
    assert np.ptp(ours.result()) > 1e-3
    np.testing.assert_allclose(theirs.result(), ours.result(), atol=1e-4 * np.abs(ours.result()).max())
