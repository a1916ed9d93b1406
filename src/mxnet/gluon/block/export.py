"""Writing a traced block as a graph and a parameter file, which need none of its Python code."""

from __future__ import annotations

import os
from collections.abc import Mapping

from mxnet.gluon.block.variables import with_current_dtypes
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.parameter.loading import FileName
from mxnet.ndarray.utils import save_any_class
from mxnet.symbol import Symbol


def write_model(
    graph: Symbol, params: Mapping[str, Parameter], path: FileName, epoch: int, remove_amp_cast: bool
) -> None:
    roles = dict.fromkeys(graph.list_arguments(), "arg") | dict.fromkeys(graph.list_auxiliary_states(), "aux")
    # Whatever can fail comes before the first write, so that an older pair of files stays a pair.
    arrays = {f"{roles[name]}:{name}": param._reduce() for name, param in params.items() if name in roles}
    graph = with_current_dtypes(graph, params)
    save_any_class(f"{os.fspath(path)}-{int(epoch):04d}.params", arrays)
    graph.save(f"{os.fspath(path)}-symbol.json", remove_amp_cast=remove_amp_cast)
