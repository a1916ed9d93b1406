"""``regluon doctor``: what is installed, what it will run on, and how to repair it."""

from __future__ import annotations

import importlib.util
import json
import platform
import shlex
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

import regluon

_REPORT = Path("gpu-check.md")


def doctor(
    gpu: Annotated[bool, typer.Option("--gpu", help="Check the GPU against the CPU, and write a report.")] = False,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, help=f"With --gpu: the report's file, in place of {_REPORT}.")
    ] = None,
    rehearse: Annotated[
        Path | None,
        typer.Option(metavar="CHECKOUT", help="With --gpu: use the simulated device in this copy of Regluon's source."),
    ] = None,
) -> None:
    """Show versions, devices, kernels and settings, and check the installation. Exits with 1 if it is broken."""
    if not gpu and (report or rehearse):
        raise typer.BadParameter("--report and --rehearse belong to --gpu. Add it.")
    if rehearse and not (rehearse / "tests" / "simulated_device.py").is_file():
        raise typer.BadParameter(f"--rehearse needs Regluon's source, but {rehearse} has no tests/simulated_device.py.")
    _show("Regluon", f"{regluon.__version__} ({Path(regluon.__file__).parent})")
    _show("Python", f"{platform.python_version()} on {platform.system()} {platform.machine()} ({sys.executable})")
    _show("PyTorch", _version("torch"))
    _show("NumPy", _version("numpy"))
    problem = clash() or _misplaced_package()
    if problem is None:
        try:
            if gpu:  # its own processes ask about the GPU, since a broken driver may never answer
                importlib.import_module("mxnet")
            else:
                for label, text in _engine_facts():
                    _show(label, text)
        except Exception as error:  # whatever stops the engine is the diagnosis
            problem = f"Regluon does not start. {type(error).__name__}: {error}"
    if gpu and problem is None:
        raise typer.Exit(_check_gpu(report or _REPORT, rehearse))
    print(f"\nProblem: {problem}" if problem else "\nThe installation works.")
    raise typer.Exit(1 if problem else 0)


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def _check_gpu(report: Path, checkout: Path | None) -> int:
    from regluon.gpu_check import quick, running

    print(flush=True)
    return running.check_gpu(
        quick.PARTS,
        report,
        command="regluon doctor --gpu",
        rehearsal=checkout is not None,
        checkout=checkout,
        how_to_rehearse="regluon doctor --gpu --rehearse CHECKOUT, with the folder of Regluon's source",
    )


def _show(label: str, text: str) -> None:
    print(f"{label:<10} {text}", flush=True)


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return "not installed"


def _engine_facts() -> Iterator[tuple[str, str]]:
    import mxnet as mx
    from mxnet._core import devices, settings
    from mxnet._core.kernels import native

    yield "MXNet API", mx.__version__
    yield "CPU", f"{devices.cpu_threads()} threads"
    gpus = [f"gpu({index}): {name}" for index, name in enumerate(devices.gpu_names())]
    yield "GPUs", ", ".join(gpus) or "none. With --gpu-as cpu, mx.gpu() computes on the CPU."
    if not native.available:
        yield "Kernels", f"PyTorch's. The native kernels are not loaded: {native.load_error}."
    elif settings.current.kernels != "native":
        yield "Kernels", f"{settings.current.kernels}, by the setting kernels (native: {native.instruction_set()})"
    else:
        threads = "on PyTorch's threads" if native.shares_threads() else "on one thread (OpenMP was not found)"
        yield "Kernels", f"native, {native.instruction_set()}, {threads}"
    yield "Settings", ", ".join(f"{name}={_as_text(value)}" for name, value in vars(settings.current).items())


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return (",".join(sorted(value)) or "(none)") if isinstance(value, frozenset) else str(value)


def clash() -> str | None:
    """pip lets two distributions own the same files, and each install overwrites the other's."""
    rivals = {
        found.name: found.version
        for found in metadata.distributions()
        if "mxnet" in (found.metadata["Name"] or "").lower() and "mxnet/__init__.py" in map(str, found.files or ())
    }
    if not rivals:
        return None
    names = ", ".join(f"{name} {version}" for name, version in rivals.items())
    return f"Apache MXNet ({names}) is installed too, and both provide the package mxnet.\n{_repair(*rivals)}"


def _misplaced_package() -> str | None:
    ours = Path(regluon.__file__).resolve().parent.parent / "mxnet" / "__init__.py"
    spec = importlib.util.find_spec("mxnet")
    if not ours.is_file() or spec is None or spec.origin is None:
        return f"Regluon's package mxnet is missing files, as happens when Apache MXNet is uninstalled.\n{_repair()}"
    if Path(spec.origin).resolve() != ours:
        return f"`import mxnet` finds {spec.origin}, which hides Regluon's. Rename it, or take it off PYTHONPATH."
    return None


def _repair(*rivals: str) -> str:
    pip = f"{shlex.quote(sys.executable)} -m pip"
    return f"To repair it:\n    {pip} uninstall -y {shlex.join([*rivals, 'regluon'])}\n    {pip} install {_origin()}"


def _origin() -> str:
    """Where pip installed Regluon from."""
    try:
        record = json.loads(metadata.distribution("regluon").read_text("direct_url.json") or "")
    except (metadata.PackageNotFoundError, ValueError):
        return "PATH_OR_URL_OF_REGLUON"
    url: str = record["url"]
    if repository := record.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    return shlex.quote(url)
