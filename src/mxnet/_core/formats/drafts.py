"""Files that are written over many calls, and replace the earlier ones only if the work ends well."""

from __future__ import annotations

import multiprocessing
import os
import stat
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import atomic_write
from mxnet._core.formats.unwinding import FailureWatch


class Drafts:
    """They take their names when they are finished, the last of them first.

    Many programs never close their writer, so the drafts are also settled when ``owner`` is freed or the process
    ends. ``opener`` is the frame that asks for them.
    """

    def __init__(self, paths: Sequence[str], owner: object, opener: FrameType) -> None:
        self.paths, self._process = paths, os.getpid()
        self._stack, self._is_empty = ExitStack(), True
        self.watch = FailureWatch(opener if self._would_replace() else None)
        self._finalizer = weakref.finalize(owner, self._settle)
        with self._saving():
            self._files = [self._stack.enter_context(atomic_write(path)) for path in paths]
        if multiprocessing.parent_process():  # such a child ends without running atexit's functions
            from multiprocessing.util import Finalize

            Finalize(self, _run_if_last_thread, (self._finalizer,), exitpriority=0)

    def append(self, *contents: bytes) -> None:
        """Add to each file."""
        if self._files[0].closed:
            raise MXNetError(f"Cannot go on saving {self.paths[-1]!r}: an earlier write failed.")
        with self._saving():
            for file, content in zip(self._files, contents, strict=True):
                file.write(content)
                file.flush()  # a forked child would write what is buffered a second time
        self._is_empty = False

    def discard(self) -> None:
        self._release()
        if os.getpid() == self._process:
            with suppress(OSError):
                self._stack.__exit__(GeneratorExit, GeneratorExit(), None)

    def finish(self) -> None:
        self._release()
        if os.getpid() == self._process:
            with self._saving():
                for file in self._files:  # a disk may prove full only now, and then neither file must be replaced
                    if not file.closed and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                        os.fsync(file.fileno())
                self._stack.close()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.discard()
            if isinstance(error, OSError):
                raise MXNetError(f"Cannot save {error.filename or self.paths[-1]!r}: {error.strerror}.") from error
            raise

    def _release(self) -> None:
        self._finalizer.detach()
        self.watch.stop()

    def _would_replace(self) -> bool:
        return os.path.isfile(self.paths[-1]) and os.path.getsize(self.paths[-1]) > 0

    def _settle(self) -> None:
        if not (os.getpid() == self._process and self.watch.failed and self._would_replace()):
            self.finish()
            return
        kept = [] if self._is_empty else self._set_aside()
        self.discard()
        where = f" What it wrote is in {' and '.join(map(repr, kept))}." if kept else ""
        warn(f"The program failed before it closed {self.paths[-1]!r}, so the earlier file is kept.{where}")

    def _set_aside(self) -> list[str]:
        """The failure may have come after the last record. Hidden names keep them from readers of a whole folder."""
        kept = []
        for file, path in zip(self._files, self.paths, strict=True):
            if file.name != path:  # a pipe or device has no draft
                name = os.path.join(os.path.dirname(file.name), f".{os.path.basename(path)}.partial")
                with suppress(OSError):
                    file.close()  # Windows does not rename an open file
                    os.replace(file.name, name)
                    kept.append(name)
        return kept


def _run_if_last_thread(finalizer: weakref.finalize) -> None:
    if all(each.daemon or each is threading.current_thread() for each in threading.enumerate()):
        finalizer()
