"""The process that runs one part. It notes each check before and after, so that a crash or a hang loses no other."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import json
import os
import pkgutil
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

import mxnet as mx
from mxnet._core import devices
from regluon.gpu_check.checks import Check, NotApplicableError
from regluon.gpu_check.results import DEVICE_LOST, REFUSED, Outcome

_LONGEST_TEXT = 3000


def outcome_of(check: Check) -> Outcome:
    try:
        return Outcome(check.name, "passed", check.run() or "")
    except NotApplicableError as reason:
        return Outcome(check.name, "skipped", str(reason))
    except Exception as error:
        # A failed comparison says all in its message. Anything else is a fault, whose place matters.
        frames = 0 if isinstance(error, AssertionError) and str(error) else -4
        text = "".join(traceback.format_exception(error, limit=frames))
        return Outcome(check.name, "failed", text[-_LONGEST_TEXT:].strip())


def _device_is_lost() -> bool:
    """After some errors, such as an index out of range, CUDA refuses every call for the rest of the process."""
    try:
        (mx.nd.ones(1, mx.gpu()) + 1).asnumpy()
    except Exception:
        return True
    return False


def _choose_device(rehearsal: bool, exits: contextlib.ExitStack, refuse: Callable[[str], NoReturn]) -> None:
    if rehearsal:
        try:
            simulated = importlib.import_module("tests.simulated_device")
        except Exception as error:
            refuse(f"The simulated device does not load. {type(error).__name__}: {error}")
        exits.enter_context(simulated.switched_on())
        exits.enter_context(devices.use_accelerator(simulated.TYPE, simulated.COUNT))
    elif not devices.accelerator()[1]:
        refuse(f"{devices.describe_torch()} finds no GPU, so nothing was checked.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("events")
    parser.add_argument("first", type=int)
    parser.add_argument("--rehearsal", action="store_true")
    options = parser.parse_args()

    with open(options.events, "w", buffering=1, encoding="utf-8") as events, contextlib.ExitStack() as exits:

        def note(kind: str, value: Any) -> None:
            events.write(json.dumps([kind, value]) + "\n")

        def refuse(reason: str) -> NoReturn:
            note("refused", reason)
            raise SystemExit(REFUSED)

        _choose_device(options.rehearsal, exits, refuse)
        checks = list(pkgutil.resolve_name(options.source)(options.rehearsal))
        note("planned", len(checks))
        for check in checks[options.first :]:
            note("started", check.name)
            outcome = outcome_of(check)
            note("ended", outcome)
            if outcome.status == "failed" and _device_is_lost():
                os._exit(DEVICE_LOST)  # freeing its tensors would abort


if __name__ == "__main__":
    main()
