"""MXNet 1.9.1's public paths, names and parameters, as recorded from the wheel."""

import importlib
import inspect

import pytest

from mxnet._frontend.namespaces import is_generated
from tests.oracle.public_names import recorded
from tools import write_api_table as api

ENTRIES = recorded()
KINDS = inspect.Parameter


def test_the_table_is_current():
    assert api.PAGE.read_text(encoding="utf-8") == api.page(), "run: python tools/write_api_table.py"


@pytest.mark.parametrize(
    ("module", "name", "state"),
    [
        ("mxnet.ndarray", "NDArray.tostype", api.BUILT),
        ("mxnet.kvstore", "KVStore.row_sparse_pull", api.BUILT),
        ("mxnet.ndarray.contrib", "backward_quadratic", api.NOT_BUILT),
        ("mxnet.ndarray.sparse", "dot", api.BUILT),
        ("mxnet.rtc", "CudaModule", api.NOT_BUILT),
    ],
)
def test_states(module, name, state):
    assert api.state(module, name) == state


def test_a_missing_name_stops_the_tool():
    with pytest.raises(LookupError, match="unheard_of"):
        api.state("mxnet.ndarray", "NDArray.unheard_of")


def test_every_path_imports_and_has_what_a_shorter_one_has():
    modules = [(importlib.import_module(entry["module"]), entry["repeats"]) for entry in ENTRIES]
    assert [
        f"{module.__name__}.{name}" for module, names in modules for name in names if not hasattr(module, name)
    ] == []


def misfit(function, recorded_parameters):
    """Why a call that MXNet takes would not bind to the same names here, if so."""
    receiver = "data" if is_generated(function) else "self"
    ours = {name: each for name, each in inspect.signature(function).parameters.items() if name != receiver}
    kinds = {each.kind for each in ours.values()}
    positions = [name for name, each in ours.items() if each.kind is KINDS.POSITIONAL_OR_KEYWORD]
    words = recorded_parameters.split()
    for position, word in enumerate(words):
        name, by_position = word.rstrip("="), "*" not in words[: position + 1]
        if word == "*":
            continue
        if name not in ours and KINDS.VAR_KEYWORD not in kinds:
            return f"lacks {name}"
        if name in ours and word.endswith("=") and ours[name].default is KINDS.empty:
            return f"requires {name}"
        found = positions[position] if position < len(positions) else name if KINDS.VAR_POSITIONAL in kinds else None
        if by_position and found != name:
            return f"has {found} in the place of {name}"
    return None


def test_calls_bind_to_the_same_parameters():
    misfits = {}
    for entry in ENTRIES:
        for name, state in api.states(entry["module"], list(entry["names"])).items():
            parameters = entry["names"][name]
            if (
                parameters
                and state != api.NOT_BUILT
                and (reason := misfit(api.find(entry["module"], name), parameters))
            ):
                misfits[f"{entry['module']}.{name}"] = reason
    # MXNet makes these from handles of its C library.
    assert misfits == dict.fromkeys(
        ["mxnet.executor.Executor", "mxnet.io.MXDataIter", "mxnet.kvstore.KVStore"], "lacks handle"
    )
