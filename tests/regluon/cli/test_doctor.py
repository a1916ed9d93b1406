"""``regluon doctor`` reports a working installation, and starts on a broken one."""

import shlex
import sys
from importlib import metadata

import regluon
from mxnet._core.kernels import native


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
