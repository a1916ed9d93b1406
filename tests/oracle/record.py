"""Records what MXNet 1.9.1 gives for the operator rows and the programs. Run it with the real wheel."""

from __future__ import annotations

import argparse
import contextlib
import multiprocessing
import sys
import traceback
from pathlib import Path

# This folder's modules are imported by their full names, from the root of the checkout.
sys.path[0] = str(Path(__file__).resolve().parents[2])

from tests.oracle import recording  # noqa: E402
from tests.oracle.topics import all_topics, cases_of, select  # noqa: E402

PATIENCE_SECONDS = 300


def serve(connection):
    """Run cases on request, in a process of their own, since MXNet aborts on some inputs."""
    import mxnet as mx

    while True:
        topic, index = connection.recv()
        case = cases_of(topic)[index]
        try:
            result = case.record()
            mx.nd.waitall()
            connection.send((recording.to_line({"case": case.name, "stamp": case.stamp, "result": result}), None))
        except Exception as error:
            with contextlib.suppress(Exception):
                mx.nd.waitall()
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if sys.path[0] in frame.filename]
            message = " ".join(line.strip() for line in str(error).splitlines() if not line.startswith("  ["))
            place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}"
            connection.send((None, f"{type(error).__name__} at {place}: {message[-400:]}"))


class Oracle:
    """A process that runs MXNet, started again whenever it dies."""

    def __init__(self):
        self.process = None

    def run(self, topic, index):
        """The case's entry and None, or None and what went wrong."""
        if self.process is None:
            context = multiprocessing.get_context("spawn")
            self.connection, theirs = context.Pipe()
            self.process = context.Process(target=serve, args=(theirs,))
            self.process.start()
            theirs.close()
        try:
            self.connection.send((topic, index))
            if self.connection.poll(PATIENCE_SECONDS):
                line, problem = self.connection.recv()
                return line and recording.from_line(line), problem
            problem = f"MXNet gave no answer in {PATIENCE_SECONDS} s"
        except (EOFError, ConnectionError):
            problem = "MXNet aborted"
        self.stop()
        return None, problem

    def stop(self):
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.process = None


def record(topic, oracle, again):
    """Bring a topic's file up to date, and return the number of cases that failed."""
    earlier = {} if again else recording.read(topic)
    entries, new, failed = [], 0, 0
    for index, case in enumerate(cases_of(topic)):
        if not case.needs_oracle:
            continue
        entry = earlier.get(case.name)
        if not recording.is_current(entry, case):
            entry, problem = oracle.run(topic, index)
            if problem:
                print(f"FAILED {topic} {case.name}: {problem}", flush=True)
                failed += 1
                continue
            new += 1
        entries.append(entry)
    recording.write(topic, entries)
    print(f"{topic}: {new} recorded, {len(entries) - new} kept, {failed} failed")
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help="such as reductions or ops/reductions; all by default")
    parser.add_argument("--again", action="store_true", help="also record the cases that are up to date")
    arguments = parser.parse_args()
    try:
        topics = select(all_topics(), arguments.topics)
    except ValueError as error:
        parser.error(str(error))

    import mxnet as mx

    if mx.__version__ != "1.9.1" or (Path(mx.__file__).parent / "_core").exists():
        parser.error(f"{mx.__file__} is not Apache MXNet 1.9.1. tests/oracle/README.md says how to install it.")
    oracle = Oracle()
    try:
        return 1 if sum(record(topic, oracle, arguments.again) for topic in topics) else 0
    finally:
        oracle.stop()


if __name__ == "__main__":
    sys.exit(main())
