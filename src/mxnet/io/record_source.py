"""The labelled images in one part of one or more RecordIO files."""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np

from mxnet import recordio
from mxnet._core.errors import MXNetError
from mxnet._core.formats import image_list
from mxnet._core.formats.recordio import RecordFile, read_index
from mxnet._core.formats.text import files_at, unreadable
from mxnet._core.images import decoding
from mxnet.io.options import Part, Path, require


@dataclass(kw_only=True)
class RecordPaths:
    path_imgrec: Path
    path_imgidx: Path = ""
    path_imglist: Path = ""


class RecordSource:
    """Records by number. Threads may share it.

    Parts are MXNet's: equal runs of records with an index, and without one equal runs of bytes.
    """

    def __init__(self, paths: RecordPaths, part: Part) -> None:
        names = files_at(paths.path_imgrec)
        if os.path.isdir(paths.path_imgrec):
            names = [name for name in names if not name.endswith((".idx", ".lst"))] or names
        self._files = [RecordFile(name, paths.path_imgidx) for name in names]
        self._starts = np.cumsum([0, *(file.size for file in self._files)])
        self._list_path = paths.path_imglist
        self._listed = {each.key: each.labels for each in image_list.read(self._list_path)} if self._list_path else None
        size = int(self._starts[-1])
        if paths.path_imgidx:
            offsets = sorted(offset for _, offset in read_index(paths.path_imgidx))
            if offsets and offsets[-1] >= size:
                raise unreadable(
                    paths.path_imgrec,
                    f"{paths.path_imgidx!r} puts a record at byte {offsets[-1]}, but the file has {size}. "
                    "It is cut short, or the index belongs to another file.",
                )
            step = -(-len(offsets) // part.num_parts)
            self._offsets = np.array(offsets[step * part.part_index :][:step], np.int64)
        else:
            step = -(-size // (4 * part.num_parts)) * 4
            found = (start + each for file, start in zip(self._files, self._starts) for each in file.offsets())  # noqa: B905
            self._offsets = np.fromiter((each for each in found if each // step == part.part_index), np.int64)
        share = f" in part {part.part_index} of {part.num_parts}" if part.num_parts > 1 else ""
        require(len(self), f"{paths.path_imgidx or paths.path_imgrec!r} has no record{share}.")

    def __len__(self) -> int:
        return len(self._offsets)

    def describe(self, number: int) -> str:
        file, offset = self._place(number)
        return f"the record at byte {offset} of {file.path!r}"

    def read(self, number: int) -> tuple[int, np.ndarray, bytes]:
        """A record's id, labels and encoded image."""
        file, offset = self._place(number)
        record, _ = file.read(offset)
        try:
            header, content = recordio.unpack(record)
        except MXNetError as error:
            raise MXNetError(f"Cannot use {self.describe(number)}: {error}") from None
        if self._listed is not None and header.id not in self._listed:
            raise MXNetError(f"{self._list_path!r} has no line for the id {header.id} of {self.describe(number)}.")
        labels = header.label if self._listed is None else self._listed[header.id]
        return header.id, np.array(labels, np.float32, ndmin=1), content

    def decode(self, number: int, content: bytes, channels: int) -> np.ndarray:
        """Bytes of shape (height, width, channels), in OpenCV's order: blue first."""
        flag = {1: 0, 3: 1, 4: -1}[channels]
        pixels = np.atleast_3d(decoding.decode_for_iterator(content, flag, f"the image in {self.describe(number)}"))
        if pixels.shape[2] != channels or pixels.dtype != np.uint8:
            raise MXNetError(
                f"data_shape asks for {channels} channels of 8 bits, but {self.describe(number)} has "
                f"{pixels.shape[2]} of {8 * pixels.itemsize}."
            )
        return pixels

    def _place(self, number: int) -> tuple[RecordFile, int]:
        which = int(self._starts.searchsorted(self._offsets[number], "right")) - 1
        return self._files[which], int(self._offsets[number] - self._starts[which])
