"""A block's parameter files."""

from __future__ import annotations

import os
from typing import Any

from mxnet.gluon.block.protocols import BlockLike
from mxnet.gluon.parameter.loading import FileName, load_arrays, read_named_arrays, without_roles
from mxnet.ndarray.utils import save_any_class


def save_by_path(block: BlockLike, filename: FileName, deduplicate: bool) -> None:
    params = block._collect_params_with_prefix()
    if deduplicate:
        last_paths = {id(param): path for path, param in params.items()}
        params = {path: params[path] for path in last_paths.values()}
    save_any_class(os.fspath(filename), {path: param._reduce() for path, param in params.items()})


def load_by_any_name(block: BlockLike, filename: FileName, **options: Any) -> None:
    """Load a file keyed by attribute path, by name less the block's prefix, or by full name: whichever fits best."""
    saved = without_roles(read_named_arrays(filename))
    by_path = block._collect_params_with_prefix()
    has_paths = any("." in key for key in saved)
    params = by_path
    # Paths that fit need no names, and so work even where two parameters have the same name.
    if not has_paths or by_path.keys().isdisjoint(saved):
        by_name = dict(block.collect_params().items())
        by_short_name = {name.removeprefix(block.prefix): param for name, param in by_name.items()}
        likeliest_first = [by_path, by_short_name, by_name] if has_paths else [by_short_name, by_path, by_name]
        params = max(likeliest_first, key=lambda candidate: len(candidate.keys() & saved.keys()))
    extra_error = ValueError if has_paths else AssertionError
    load_arrays(params, saved, filename=filename, extra_error=extra_error, **options)
