"""What a launcher's variables say about the job: torchrun's, which ``regluon run`` sets too, or MXNet's ``DMLC_*``."""

from __future__ import annotations

import os
from typing import NamedTuple

from mxnet._core.errors import MXNetError

_ROLES = ("worker", "server", "scheduler")
_ADVICE = (
    "Set all of RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT, or all of DMLC_NUM_WORKER, DMLC_PS_ROOT_URI and "
    "DMLC_PS_ROOT_PORT, or start the job with `regluon run --workers N`."
)


class Job(NamedTuple):
    size: int
    host: str
    port: int
    rank: int | None  # None where ranks are dealt out on arrival
    number: int | None = None  # the launcher's own for this process, which orders that deal


def role() -> str:
    name = os.environ.get("DMLC_ROLE", "").strip().lower() or "worker"
    if name not in _ROLES:
        raise MXNetError(f"DMLC_ROLE must be one of {', '.join(_ROLES)}, got {name!r}.")
    return name


def job() -> Job | None:
    """None for a process that was started alone."""
    if os.environ.get("WORLD_SIZE") and (os.environ.get("RANK") or not os.environ.get("DMLC_NUM_WORKER")):
        size = _integer("WORLD_SIZE", 1)
        if size > 1:
            return Job(size, _text("MASTER_ADDR"), _integer("MASTER_PORT", 1, 65535), _integer("RANK", 0, size - 1))
    elif os.environ.get("DMLC_NUM_WORKER") and (size := _integer("DMLC_NUM_WORKER", 1)) > 1:
        numbers = [_integer(name, 0) for name in ("DMLC_WORKER_ID", "DMLC_TASK_ID") if os.environ.get(name)]
        host, port = _text("DMLC_PS_ROOT_URI"), _integer("DMLC_PS_ROOT_PORT", 1, 65535)
        return Job(size, host, port, None, numbers[0] if numbers else None)
    return None


def is_launched() -> bool:
    return bool(os.environ.get("WORLD_SIZE") or os.environ.get("DMLC_NUM_WORKER"))


def _text(name: str) -> str:
    if not (text := os.environ.get(name, "").strip()):
        raise MXNetError(f"The environment announces several workers, but {name} is not set. {_ADVICE}")
    return text


def _integer(name: str, low: int, high: int | None = None) -> int:
    text = _text(name)
    if not text.isdecimal() or int(text) < low or (high is not None and int(text) > high):
        bounds = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise MXNetError(f"{name} must be a whole number {bounds}, got {text!r}.")
    return int(text)
