"""``regluon doctor`` reports a working installation, and starts on a broken one."""

import shlex
import sys
from importlib import metadata

import pytest

import regluon
from mxnet._core.kernels import native
from tests.paths import ROOT


def fake_distribution(folder, name, file):
    info = folder / f"{name.replace('-', '_')}-1.9.1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.9.1\n")
    (info / "RECORD").write_text(f"{file},,\n")
    (folder / file).parent.mkdir()
    (folder / file).write_text("raise SystemExit('imported')")


def test_a_working_installation(tmp_path, cli):
    fake_distribution(tmp_path / "site", "mxnet-model-server", "mms/__init__.py")
    result = cli("doctor", first_on_path=tmp_path / "site", REGLUON_BATCHNORM="mxnet-cpu")
    assert result.returncode == 0, result.stdout + result.stderr
    kernels = f"native, {native.instruction_set()}" if native.available else "not loaded"
    expected = [regluon.__version__, metadata.version("torch"), "threads", "GPUs", kernels, "batchnorm=mxnet-cpu"]
    assert [text for text in expected if text not in result.stdout] == []


def test_a_clash_with_apache_mxnet_is_found_without_importing_it(tmp_path, cli):
    fake_distribution(tmp_path / "site", "mxnet-cu112", "mxnet/__init__.py")
    result = cli("doctor", first_on_path=tmp_path / "site")
    assert (result.returncode, result.stderr) == (1, "")
    assert f"{shlex.quote(sys.executable)} -m pip uninstall -y mxnet-cu112 regluon\n" in result.stdout


def test_a_bad_variable_is_named(cli):
    result = cli("doctor", REGLUON_KERNELS="fast")
    assert (result.returncode, result.stderr) == (1, "")
    assert "REGLUON_KERNELS must be one of native, torch, reference, got 'fast'" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "word"), [(["--report", "a.md"], "belong"), (["--gpu", "--rehearse", "."], "simulated_device.py")]
)
def test_a_misused_option_of_the_gpu_check(arguments, word, cli):
    result = cli("doctor", *arguments)
    assert result.returncode == 2 and word in result.stderr


@pytest.mark.clients
def test_the_gpu_check_needs_only_the_simulated_device_for_a_rehearsal(tmp_path, cli):
    pytest.importorskip("tests.simulated_device")
    (tmp_path / "source" / "tests").mkdir(parents=True)
    for name in "simulated_device.py", "simulated_kernels.py":
        (tmp_path / "source" / "tests" / name).write_bytes((ROOT / "tests" / name).read_bytes())
    (tmp_path / "source" / "pytest.py").write_text("raise ImportError('pytest is not installed')")
    result = cli("doctor", "--gpu", "--rehearse", "source", REGLUON_GPU_AS="cpu")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "**Passed on the simulated device" in (tmp_path / "gpu-check.md").read_text(encoding="utf-8")
