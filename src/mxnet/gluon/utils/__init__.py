"""Helpers for training on several devices and for fetching files."""

from mxnet.gluon.block.hooks import HookHandle
from mxnet.gluon.utils.arrays import clip_global_norm, shape_is_known, split_and_load, split_data
from mxnet.gluon.utils.files import _get_repo_file_url, _get_repo_url, check_sha1, download, replace_file
from mxnet.gluon.utils.text import _brief_print_list, _indent

__all__ = ["split_data", "split_and_load", "clip_global_norm", "check_sha1", "download", "replace_file"]
