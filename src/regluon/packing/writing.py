"""Writing listed images to record files, in order, while threads convert the next ones."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from mxnet import recordio
from mxnet._core.errors import MXNetError
from mxnet._core.formats import image_list
from mxnet._core.formats.image_list import ListedImage
from regluon.packing.conversion import Conversion

Parts = Mapping[str, Sequence[ListedImage]]  # by the path of their files, less the extension


def write_records(
    parts: Parts,
    root: Path,
    convert: Conversion,
    threads: int,
    on_image: Callable[[], object],
    on_bad_image: Callable[[MXNetError], object],
) -> Parts:
    """Gives what was written. No file is replaced before all are complete; ``on_bad_image`` may raise to stop."""

    def record_of(entry: ListedImage) -> bytes:
        label = entry.labels if len(entry.labels) > 1 else entry.labels[0]
        return recordio.pack((0, label, entry.key, 0), convert(image_list.locate(root, entry.path)))

    def converted(entries: Sequence[ListedImage]) -> Iterator[Future[bytes]]:
        coming: collections.deque[Future[bytes]] = collections.deque()
        for entry in entries:
            coming.append(pool.submit(record_of, entry))
            if len(coming) > 4 * threads:  # a slow disk must not let the records pile up in memory
                yield coming.popleft()
        yield from coming

    written: dict[str, list[ListedImage]] = {prefix: [] for prefix in parts}
    with ExitStack() as writers, ThreadPoolExecutor(threads) as pool:
        for prefix, entries in parts.items():
            writer = writers.enter_context(recordio.MXIndexedRecordIO(f"{prefix}.idx", f"{prefix}.rec", "w"))
            for entry, future in zip(entries, converted(entries), strict=True):
                try:
                    record = future.result()
                except MXNetError as error:
                    on_bad_image(error)
                else:
                    writer.write_idx(entry.key, record)
                    written[prefix].append(entry)
                on_image()
            if not written[prefix]:
                raise MXNetError(f"None of the {len(entries):,} images for {prefix}.rec could be read.")
    return written
