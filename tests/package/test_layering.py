"""Imports point one way: regluon, then mxnet, then mxnet._core, then PyTorch."""

import ast
import re
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src"
CORE_FOLDERS = ("dataloader", "graph", "imperative", "ops", "registry", "distributed", "kernels", "images", "formats")


def imports_of(path):
    """The absolute name of everything a file imports, anywhere in it."""
    package = path.relative_to(SOURCE).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join(filter(None, [*parent, node.module, alias.name])) for alias in node.names)


IMPORTS = {
    (".".join(path.relative_to(SOURCE).with_suffix("").parts), name)
    for path in SOURCE.rglob("*.py")
    for name in imports_of(path)
}


def within(name, *packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def importers_of(*packages):
    return {module for module, name in IMPORTS if within(name, *packages)}


def test_mxnet_does_not_import_regluon():
    assert {module.split(".")[0] for module in importers_of("regluon")} == {"regluon"}


def test_the_core_does_not_import_the_api_above_it():
    used = {(module, name) for module, name in IMPORTS if within(module, "mxnet._core") and within(name, "mxnet")}
    assert used
    assert {(module, name) for module, name in used if not within(name, "mxnet._core")} == set()


def level_of(name):
    """The place of a module of the core in the order of its folders. The loose files come last."""
    folder = name.split(".")[2]
    return CORE_FOLDERS.index(folder) if folder in CORE_FOLDERS else len(CORE_FOLDERS)


def test_every_folder_of_the_core_has_its_place():
    assert {path.parent.name for path in SOURCE.glob("mxnet/_core/*/__init__.py")} == set(CORE_FOLDERS)


def test_each_folder_of_the_core_uses_only_those_below_it():
    inner = {(module, name) for module, name in IMPORTS if within(module, "mxnet._core") and within(name, "mxnet")}
    assert {(module, name) for module, name in inner if level_of(name) < level_of(module)} == set()


def test_the_documented_order_is_the_true_one():
    text = (SOURCE.parent / "docs" / "internals.md").read_text(encoding="utf-8")
    assert tuple(re.findall(r"^\| `(\w+)/` \|", text, re.MULTILINE)) == CORE_FOLDERS


def test_only_the_core_and_the_converters_import_torch():
    assert importers_of("torch")
    assert {
        module for module in importers_of("torch") if not within(module, "mxnet._core", "regluon._convert")
    } == set()
