"""``regluon install`` in a scratch environment, on wheels that the tests build."""

import hashlib
import os
import subprocess
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import typer
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import regluon
from regluon.migration.installing.policy import Policy, is_mxnet, mxnet_version


def contents(name, version, requires=(), module=None):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    fields = [f"Name: {name}", f"Version: {version}", "Provides-Extra: gpu", *(f"Requires-Dist: {r}" for r in requires)]
    files = {
        f"{module or name}/__init__.py": f"origin = '{name} {version}'",
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *fields, ""]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return files | {f"{info}/RECORD": "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])}


class Scratch:
    """An environment with a pretended Regluon, NumPy and PyTorch, which borrows pip and the command's code."""

    def __init__(self, folder):
        self.folder, self.wheels = folder, folder / "wheels"
        self.wheels.mkdir()
        venv.create(folder / "env", symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
        self.site, self.executable = Path(paths["purelib"]), Path(paths["scripts"]) / "python"
        # Code without its metadata, so that pip neither sees nor changes the real environment.
        borrowed = folder / "borrowed"
        borrowed.mkdir()
        (self.site / "borrowed.pth").write_text(str(borrowed))
        code = {path.name: path for path in Path(typer.__file__).parents[1].iterdir() if path.stem.isidentifier()}
        for name, path in (code | {"regluon": Path(regluon.__file__).parent}).items():
            if path.suffix in ("", ".py"):
                (borrowed / name).symlink_to(path)
        self.add("pip", metadata.version("pip"), module="pip_files")
        self.add("regluon", "0.2.0", ["numpy>=1.26", "torch>=2.6", "plots>=3"], module="mxnet")
        for name, version in [("numpy", "2.4.0"), ("torch", "2.13.0+cpu"), ("plots", "3.5")]:
            self.add(name, version)
        for name, version in [("numpy", "1.19.5"), ("numpy", "2.5.0"), ("torch", "1.4.0"), ("plots", "2.0")]:
            self.wheel(name, version)
        for name in ("mxnet", "mxnet-mkl", "mxnet-cu102"):
            self.wheel(name, "1.5.1", ["numpy<2"], module="mxnet")

    def add(self, *arguments, **options):
        for name, text in contents(*arguments, **options).items():
            (self.site / name).parent.mkdir(exist_ok=True)
            (self.site / name).write_text(text)

    def wheel(self, name, version, requires=(), module=None):
        path = self.wheels / f"{name.replace('-', '_')}-{version}-py3-none-any.whl"
        with zipfile.ZipFile(path, "w") as wheel:
            for file, text in contents(name, version, requires, module).items():
                wheel.writestr(file, text)
        return path

    def python(self, *arguments):
        variables = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHONPATH"))}
        variables |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        command = [self.executable, *arguments]
        return subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True, timeout=300)

    def install(self, *arguments, status=0):
        result = self.python("-m", "regluon", "install", "--no-index", "-f", "wheels", *arguments)
        assert result.returncode == status, result.stdout + result.stderr
        assert "Traceback" not in result.stderr
        self.assert_intact()
        return result.stdout + result.stderr

    def versions(self):
        return {found.name: found.version for found in metadata.distributions(path=[str(self.site)])}

    def assert_intact(self):
        assert (self.site / "mxnet/__init__.py").read_text() == "origin = 'regluon 0.2.0'"
        kept = {"regluon": "0.2.0", "numpy": "2.4.0", "torch": "2.13.0+cpu", "plots": "3.5"}
        assert kept.items() <= self.versions().items()


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path)


def test_an_old_project_installs_and_plain_pip_is_content_afterwards(scratch):
    scratch.wheel("app", "1.0", ["client", "mxnet>=1.6; extra == 'gpu'", "six; extra == 'gpu'"])
    scratch.wheel("client", "1.0", ["mxnet-mkl (==1.4.1)", "numpy<2", "plots==2.0", "torch==1.4.0", "tool"])
    for name, version, requires in [
        ("six", "1", []),
        ("six", "2", []),
        ("tool", "1", []),
        ("tool", "2", ["numpy>2.4"]),
    ]:
        scratch.wheel(name, version, requires)
    (scratch.folder / "my project").mkdir()
    files = {
        "all.txt": "-r base.txt  # shared\r\n-c limits.txt\r\napp[gpu]\r\nmxnet>=2; python_version < '3'\r\n",
        "base.txt": "MXNet_cu102 \\\n  ==1.6.0.post0\nmxnet==1.5.1\nnumpy==1.19.5\n",
        "limits.txt": "six<2\nnumpy<1.20\n",
    }
    for name, text in files.items():
        (scratch.folder / "my project" / name).write_text(
            text, encoding="utf-16" if name == "base.txt" else "utf-8-sig"
        )

    said = scratch.install("-Ur", "my project/all.txt")
    assert "base.txt:4 asks for numpy==1.19.5: NumPy stays at 2.4.0. `regluon run` restores" in said
    assert "client 1.0 asks for mxnet-mkl==1.4.1: Regluon meets it." in said
    # tool 2 needs a newer NumPy, so pip goes back to tool 1.
    assert {"app": "1.0", "client": "1.0", "six": "1", "tool": "1"}.items() <= scratch.versions().items()
    assert (scratch.site / "client/__init__.py").exists()

    assert scratch.python("-m", "pip", "check").returncode == 0
    again = scratch.python("-m", "pip", "install", "-f", "wheels", "app[gpu]", "mxnet==1.5.1", "mxnet-cu102<1.7")
    assert (again.returncode, "Installing" in again.stdout) == (0, False)
    assert "mxnet==1.5.1\n" in scratch.python("-m", "pip", "freeze").stdout
    assert scratch.python("-c", "from regluon.cli.doctor import clash; print(clash())").stdout == "None\n"
    assert scratch.python("-m", "pip", "uninstall", "-y", "mxnet", "mxnet-mkl", "client").returncode == 0
    assert not list(scratch.site.glob("client*"))
    scratch.assert_intact()


@pytest.mark.clients
def test_an_editable_folder_with_an_extra(scratch):
    wheel = scratch.wheel("project", "1.0", ["mxnet~=1.4; extra == 'gpu'", "six==0.1; extra == 'gpu'"])
    scratch.wheel("six", "2")
    project = scratch.folder / "my project"
    project.mkdir()
    (project / "pyproject.toml").write_text("[build-system]\nrequires=[]\nbuild-backend='hooks'\nbackend-path=['.']")
    (project / "hooks.py").write_text(
        "import shutil\ndef build_editable(folder, *arguments, **options):\n"
        f"    shutil.copy({str(wheel)!r}, folder)\n    return {wheel.name!r}"
    )
    scratch.install("-e", "./my project[gpu]", "--no-build-isolation", "--unpin", "six")
    assert {"project": "1.0", "six": "2", "mxnet": "1.9.1"}.items() <= scratch.versions().items()
    assert '"editable": true' in (scratch.site / "project-1.0.dist-info/direct_url.json").read_text()


def test_a_dry_run_changes_nothing(scratch):
    wheel, before = scratch.wheel("client", "1.0", ["mxnet<1.7"]), scratch.versions()
    said = scratch.install("--dry-run", str(wheel), "wheels/mxnet_mkl-1.5.1-py3-none-any.whl")
    assert "Would install client-1.0\n" in said
    assert scratch.versions() == before


@pytest.mark.clients
def test_hashes_are_checked(scratch):
    digest = hashlib.sha256(scratch.wheel("client", "1.0", ["mxnet"]).read_bytes()).hexdigest()
    text = f"mxnet==1.5.1 \\\n  --hash=sha256:{'1' * 64}\nclient==1.0 \\\n  --hash=sha256:"
    (scratch.folder / "wrong.txt").write_text(text + "0" * 64)
    (scratch.folder / "right.txt").write_text(text + digest)
    assert "DO NOT MATCH THE HASHES" in scratch.install("-r", "wrong.txt", status=1)
    scratch.install("-r", "right.txt")
    assert scratch.versions()["client"] == "1.0"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["future"], "future 1.0 asks for mxnet>=2.0.0b1, which no MXNet 1.x meets"),
        (["numpy>=2.5"], "numpy stays at 2.4.0. Upgrade it with pip first"),
        (["-r", "loop.txt"], "loop.txt includes itself"),
        (["-r", "latin.txt"], "latin.txt is not Unicode"),
    ],
)
def test_refusals(scratch, arguments, message):
    scratch.wheel("future", "1.0", ["mxnet>=2.0.0b1"])
    (scratch.folder / "loop.txt").write_text("-r ./loop.txt")
    (scratch.folder / "latin.txt").write_text("mxnet  # é", encoding="latin-1")
    before = scratch.versions()
    assert message in scratch.install(*arguments, status=1)
    assert scratch.versions() == before


def test_an_installed_apache_mxnet_is_not_replaced(scratch):
    scratch.add("mxnet", "1.5.1")
    result = scratch.python("-m", "regluon", "install", "mxnet==1.6.0")
    assert (result.returncode, "pip uninstall -y mxnet regluon" in result.stderr) == (1, True)
    assert (scratch.site / "mxnet/__init__.py").exists()


def test_without_pip(scratch):
    next(scratch.site.glob("pip-*.dist-info")).rename(scratch.folder / "removed")
    assert "-m ensurepip" in scratch.install("mxnet", status=1)


def test_the_builds_of_mxnet_are_told_from_its_clients():
    builds = [
        "MXNet",
        "mxnet_cu102",
        "mxnet-cu101mkl",
        "mxnet.mkl",
        "mxnet-native",
        "aws-mxnet-cu101",
        "mxnet-cu80-win",
    ]
    assert list(filter(is_mxnet, [*builds, "keras-mxnet", "mxnet-model-server", "mxnet2onnx"])) == builds


@pytest.mark.parametrize(
    "text", ["", "==1.5.1", "==1.6.0.post0", "~=1.4", "<1.7", "==1.6.0b20191125", "==1.5.*", ">1.5.0,<1.6", "==1.7"]
)
def test_any_1x_range_is_met(text):
    version = mxnet_version(SpecifierSet(text))
    assert version.startswith("1.")
    assert SpecifierSet(text).contains(version, prereleases=True)


@pytest.mark.parametrize("text", [">=2", "==2.0.0b1", ">1.9.1", "<1", "==0.12.1", "~=0.11"])
def test_other_ranges_are_not(text):
    assert mxnet_version(SpecifierSet(text)) is None


def test_only_pins_on_an_older_numpy_are_waived():
    policy = Policy([])
    policy.kept["numpy"] = "2.4.1"
    older = ["<2", "==1.*", "~=1.16", "<=2.4.0", "<2.4.1", ">1.16,<2.0.0"]
    others = ["", "<3", "==2.4.*", "~=2.0", ">=2.5", "==2.5.0", "!=2.4.1"]
    assert [text for text in older + others if policy.waives(Requirement(f"numpy{text}"))] == older
