"""Record files: their images and labels, and whether the index beside them fits."""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core.formats.recordio import RecordFile, read_index
from mxnet._core.images import decoding
from regluon.inspection.findings import Findings, Listing


class _Tally:
    """Reads headers only, so it needs no OpenCV and is as fast as the disk."""

    def __init__(self) -> None:
        self.kinds: Counter[str] = Counter()
        self.label_counts: Counter[int] = Counter()
        self.lone_labels: set[float] = set()
        self.sizes: set[tuple[int, int]] = set()
        self.unhealthy_ids: list[int] = []

    def add(self, record: bytes) -> None:
        try:
            header, content = mx.recordio.unpack(record)
        except mx.MXNetError:
            content = b""
        kind = decoding.format_of(content)
        self.kinds[f"{kind} image" if kind else "other"] += 1
        if not kind:  # then its first bytes may be no header at all
            return
        labels = np.ravel(header.label)
        self.label_counts[labels.size] += 1
        self.sizes.add(decoding.claimed_size(content))
        if not np.isfinite(labels).all():
            self.unhealthy_ids.append(header.id)
        elif labels.size == 1:
            self.lone_labels.add(float(labels[0]))

    def listings(self) -> list[Listing]:
        counts = [(kind, f"{count:,}") for kind, count in self.kinds.most_common()]
        counts += [(f"with {size} label values", f"{count:,}") for size, count in self.label_counts.most_common(5)]
        sizes = self.sizes - {(0, 0)}
        values: dict[str, set[Any]] = {
            "label": self.lone_labels,
            "width": {width for width, _ in sizes},
            "height": {height for _, height in sizes},
        }
        ranges = [
            (name, f"{min(each):.8g}", f"{max(each):.8g}", f"{len(each):,}") for name, each in values.items() if each
        ]
        listings = [Listing("Records", ("kind", "count"), counts)]
        return listings + [Listing("Images", ("", "least", "greatest", "distinct"), ranges)] * bool(ranges)


def inspect_records(path: Path) -> Findings:
    tally, starts, size, problems = _Tally(), set[int](), 0, []
    with closing(RecordFile(path)) as file:
        offset = 0
        try:
            while offset < file.size:
                record, following = file.read(offset)
                tally.add(record)
                starts.add(offset)
                offset, size = following, size + len(record)
        except mx.MXNetError as error:
            problems.append(f"Reading stopped after {len(starts):,} records. {error}")
    if ids := tally.unhealthy_ids:
        problems.append(f"{len(ids):,} records have a NaN or infinite label. The first has the id {ids[0]}.")
    summary, index = f"{len(starts):,} records with {size:,} bytes", path.with_suffix(".idx")
    if index.exists():
        problems += _faults_of_index(index, starts)
        summary += f", and the index {index.name}"
    return Findings(summary, tally.listings(), problems)


def _faults_of_index(path: Path, starts: set[int]) -> list[str]:
    try:
        entries = read_index(path, str)
    except mx.MXNetError as error:
        return [str(error)]
    faults = []
    if strays := [key for key, offset in entries if offset not in starts]:
        faults.append(f"{path.name} has {len(strays):,} keys that lead to no record. The first is {strays[0]}.")
    if unlisted := starts - set(dict(entries).values()):
        faults.append(f"{len(unlisted):,} records have no key in {path.name}. It is cut short, or repeats keys.")
    return faults
