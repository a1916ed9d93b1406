"""``regluon pack``: a record file and its index, from a folder of images or a list."""

from __future__ import annotations

import collections
import enum
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from regluon.cli.running import printable, say

_MOST_CLASSES_SHOWN = 30


class Encoding(enum.StrEnum):
    jpg = "jpg"
    png = "png"


def pack(
    source: Annotated[Path, Argument(help="A folder with a folder of images for each class, or a .lst file.")],
    output: Annotated[str | None, Argument(help="The files' name, such as data/train. By default SOURCE's.")] = None,
    root: Annotated[Path | None, Option(help="Where a list's paths start. By default its own folder.")] = None,
    resize: Annotated[int | None, Option(min=1, max=16384, help="Resize the shorter side to this.")] = None,
    center_crop: Annotated[bool, Option("--center-crop", help="Keep the largest square in the middle.")] = False,
    color: Annotated[int | None, Option(min=-1, max=1, help="1 for colour, 0 for grey, -1 to keep alpha.")] = None,
    encoding: Annotated[Encoding | None, Option(help="By default JPEG stays JPEG, and the rest is PNG.")] = None,
    quality: Annotated[int | None, Option(min=1, max=100, help="JPEG's (95), or PNG's compression (3).")] = None,
    shuffle: Annotated[bool | None, Option(help="By default a folder is shuffled, and a list is not.")] = None,
    seed: Annotated[int, Option(help="For the shuffling.")] = 0,
    train_ratio: Annotated[float | None, Option(min=0, max=1, help="The share for _train; _val has the rest.")] = None,
    test_ratio: Annotated[float, Option(min=0, max=1, help="The share for _test.")] = 0,
    write_list: Annotated[bool, Option("--write-list", help="Also write a .lst file of what was packed.")] = False,
    skip_bad: Annotated[bool, Option("--skip-bad", help="Leave out images that cannot be read.")] = False,
    threads: Annotated[int | None, Option(min=1, max=256, help="By default one for each processor.")] = None,
) -> None:
    """Pack images into OUTPUT.rec and OUTPUT.idx. JPEG and PNG files are kept as they are unless an option says so."""
    from rich.console import Console
    from rich.progress import Progress

    from mxnet import MXNetError
    from mxnet._core.formats import image_list
    from regluon.packing.conversion import Conversion
    from regluon.packing.listing import list_folder, split
    from regluon.packing.writing import write_records

    def on_bad_image(error: MXNetError) -> None:
        if not skip_bad:
            where = "" if is_folder or root else " --root says where the list's paths start."
            raise MXNetError(f"{error} Nothing was written. --skip-bad leaves such images out.{where}")
        print(f"Skipped: {printable(str(error))}", file=sys.stderr)

    with _failing_on(MXNetError, OSError, ImportError):
        is_folder = source.is_dir()
        if is_folder and root:
            raise MXNetError(f"--root is for a .lst file, but {str(source)!r} is a folder.")
        entries, classes, others = list_folder(source) if is_folder else (image_list.read(source), [], 0)
        if is_folder if shuffle is None else shuffle:
            random.Random(seed).shuffle(entries)
        prefix = _prefix(source, output)
        parts = {prefix + ending: part for ending, part in split(entries, train_ratio, test_ratio).items()}
        if write_list:
            if any(Path(f"{each}.lst").resolve() == source.resolve() for each in parts):
                raise MXNetError(f"--write-list would replace {str(source)!r}. Give another OUTPUT.")
            for entry in entries:
                image_list.check_name(entry.path)
        os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
        convert = Conversion(resize, center_crop, color, encoding, quality)
        root_of_images, console = root or (source if is_folder else source.parent), Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Packing", total=len(entries))
            written = write_records(
                parts, root_of_images, convert, threads or os.cpu_count() or 1, lambda: bar.advance(task), on_bad_image
            )
        for name, part in written.items():
            if write_list:
                image_list.write(f"{name}.lst", part)
            size = os.path.getsize(f"{name}.rec") / 1e6
            say(printable(f"Packed {len(part):,} images into {name}.rec ({size:,.1f} MB) and {name}.idx."))
    counts = collections.Counter(entry.labels[0] for part in written.values() for entry in part)
    for label, name in enumerate(classes[:_MOST_CLASSES_SHOWN]):
        say(printable(f"  label {label}: {name} ({counts[label]:,})"))
    if len(classes) > _MOST_CLASSES_SHOWN:
        say(f"  and {len(classes) - _MOST_CLASSES_SHOWN:,} more. --write-list saves each image's label.")
    if others or counts.total() < len(entries):
        say(f"Left out: {len(entries) - counts.total():,} unreadable images and {others:,} other files.")


def _prefix(source: Path, output: str | None) -> str:
    """The path of the files, less their extension."""
    named = source.resolve() if source.name in ("", "..") else source
    default = named if source.is_dir() else named.with_suffix("")
    if output is None:
        return str(default)
    if not os.path.basename(output) or os.path.basename(output) in (".", ".."):
        return os.path.join(output, default.name)
    return output[:-4] if output.endswith((".rec", ".idx")) else output


@contextmanager
def _failing_on(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        raise typer.Exit(2) from None


def register(app: typer.Typer) -> None:
    app.command()(pack)
