"""Imports point one way: regluon, then mxnet, then mxnet._core, then PyTorch."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src"
CORE_FOLDERS = (
    "dataloader",
    "export",
    "graph",
    "imperative",
    "ops",
    "registry",
    "distributed",
    "kernels",
    "images",
    "formats",
)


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


# Each of these imports closes a cycle, which MXNet's API forces.
FORCED = {
    ("mxnet.symbol._binding", "mxnet.executor"): "Symbol.bind returns an Executor, which returns its Symbol.",
    ("mxnet.kvstore.base", "mxnet.kvstore.kvstore"): "kvstore.base has both KVStore's base class and create().",
    ("mxnet.kvstore.base", "mxnet.kvstore.distributed"): "create('dist_sync') returns a subclass of KVStore.",
    ("mxnet.gluon.block.summary", "mxnet.gluon.nn"): "Block.summary leaves out nn.Sequential, which is a Block.",
    ("mxnet.ndarray.ndarray", "mxnet.numpy._array"): "NDArray.as_np_ndarray returns a subclass of NDArray.",
    ("mxnet.symbol.symbol", "mxnet.symbol.numpy._symbol"): "Symbol.as_np_ndarray returns a subclass of Symbol.",
    ("mxnet.test_utils", "mxnet"): "mx.test_utils exports mx.",
}


def cycle_without(left_out):
    """A cycle of imports, if there is one. Those in functions and under TYPE_CHECKING count."""
    modules = {".".join(path.relative_to(SOURCE).with_suffix("").parts) for path in SOURCE.rglob("*.py")}
    modules = {module.removesuffix(".__init__") for module in modules}
    sorter = graphlib.TopologicalSorter()
    for module, name in IMPORTS:
        edge = module.removesuffix(".__init__"), name if name in modules else name.rpartition(".")[0]
        if edge[0] != edge[1] and edge not in left_out:
            sorter.add(*edge)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_imports_have_no_cycle_but_the_forced_ones():
    assert cycle_without(FORCED) is None


@pytest.mark.parametrize("edge", FORCED, ids="->".join)
def test_each_allowed_import_closes_a_cycle(edge):
    assert cycle_without(FORCED.keys() - {edge})
