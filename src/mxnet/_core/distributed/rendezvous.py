"""How the workers of a job find each other, and what becomes of MXNet's server and scheduler processes."""

from __future__ import annotations

import contextlib
import os
import socket
import sys
import threading
import time
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

from mxnet._core import settings
from mxnet._core.distributed import environment, network
from mxnet._core.distributed.environment import Job
from mxnet._core.errors import MXNetError

_PULSE_SECONDS = 1
_SILENCE_SECONDS = 5  # after which the scheduler takes the job for over
_POLL_SECONDS = 0.05


def join(job: Job) -> None:
    """Start PyTorch's default process group. It returns once all workers have called it."""
    if not dist.is_available() or not dist.is_gloo_available():
        raise MXNetError(f"PyTorch {torch.__version__} was built without Gloo, which several workers need.")
    seconds = settings.current.worker_timeout
    address = network.resolve(job.host)
    _choose_interface(job, address)
    backend = "cpu:gloo,cuda:nccl" if torch.cuda.is_available() and dist.is_nccl_available() else "gloo"
    try:
        store = _open_store(job, address, seconds)
        # torchrun keeps its store when it restarts the workers.
        store = dist.PrefixStore(f"regluon/{os.environ.get('TORCHELASTIC_RESTART_COUNT', 0)}", store)
        rank = _take_rank(job, store, seconds)
        dist.init_process_group(
            backend, store=store, rank=rank, world_size=job.size, timeout=timedelta(seconds=seconds)
        )
    except MXNetError:
        raise
    except RuntimeError as error:
        raise _not_gathered(job, f"{str(error).splitlines()[0]}") from error
    if job.rank is None and not network.is_loopback(address):
        threading.Thread(target=_send_pulses, args=[store], name="regluon-pulse", daemon=True).start()


def _choose_interface(job: Job, address: str) -> None:
    # Gloo would listen on the address of the host's name, which may be public, or out of the other workers' reach.
    one_machine = os.environ.get("LOCAL_WORLD_SIZE") == str(job.size)
    name = os.environ.get("DMLC_INTERFACE") or network.interface_towards("127.0.0.1" if one_machine else address)
    if name:
        os.environ.setdefault("GLOO_SOCKET_IFNAME", name)
        os.environ.setdefault("NCCL_SOCKET_IFNAME", name)


def _not_gathered(job: Job, cause: str) -> MXNetError:
    return MXNetError(
        f"The {job.size} workers could not meet at {job.host}:{job.port}: {cause.rstrip('.')}. Check that all were "
        f"started and can reach that address. The setting worker_timeout is {settings.current.worker_timeout:g} s."
    )


def _tcp_store(address: str, port: int, seconds: float, **role: Any) -> dist.Store:
    # PyTorch's builds for Windows lack libuv, and with it 2.6 cannot serve on a socket that is already open.
    timeout = timedelta(seconds=seconds)
    return dist.TCPStore(address, port, timeout=timeout, wait_for_workers=False, use_libuv=False, **role)


def _serve(listener: socket.socket, seconds: float) -> dist.Store:
    # Left to itself, the store would listen on every interface.
    address, port = listener.getsockname()[:2]
    return _tcp_store(address, port, seconds, is_master=True, master_listen_fd=listener.detach())


def _open_store(job: Job, address: str, seconds: float) -> dist.Store:
    served_by_launcher = os.environ.get("TORCHELASTIC_USE_AGENT_STORE") == "True"
    if not served_by_launcher and job.rank in (0, None):
        if listener := network.listen(address, job.port):
            return _serve(listener, seconds)
        if job.rank == 0:
            raise _not_gathered(job, "worker 0 cannot listen there; the port is taken, or the address is not its own")
    if not network.wait_for_listener(address, job.port, seconds):
        raise _not_gathered(job, "nothing listens there")
    return _tcp_store(address, job.port, seconds, is_master=False)


def _take_rank(job: Job, store: dist.Store, seconds: float) -> int:
    """Wait until all are here. Without a rank from the launcher, go by its numbers, and then by arrival."""
    arrival = store.add("arrived", 1)
    if arrival > job.size:
        raise _not_gathered(job, "they are all there already, so another job may be using the port")
    number = job.number if job.rank is None else job.rank
    store.set(f"number/{arrival}", str(sys.maxsize if number is None else number))
    deadline = time.monotonic() + seconds
    while (count := store.add("arrived", 0)) < job.size:
        if time.monotonic() > deadline:
            raise _not_gathered(job, f"only {count} came")
        time.sleep(_POLL_SECONDS)
    numbers = {each: int(store.get(f"number/{each}")) for each in range(1, job.size + 1)}
    if job.rank is not None and sorted(numbers.values()) != list(range(job.size)):
        raise _not_gathered(job, f"each needs its own RANK, but they have {sorted(numbers.values())}")
    return sorted(numbers, key=numbers.__getitem__).index(arrival)


def _send_pulses(store: dist.Store) -> None:
    with contextlib.suppress(RuntimeError):  # the store's process has ended, and nobody is listening
        while True:
            store.add("pulse", 1)
            time.sleep(_PULSE_SECONDS)


def end_unless_worker() -> None:
    """As in MXNet, a server or scheduler process ends inside ``import mxnet``. The workers do the servers' work."""
    role = environment.role()
    if role == "scheduler" and (job := environment.job()):
        _host(job)
    if role != "worker":
        sys.exit(0)


def _host(job: Job) -> None:
    """Be the meeting place of workers on other machines, and stay while they run, as launchers wait for that."""
    address, seconds = network.resolve(job.host), settings.current.worker_timeout
    if network.is_loopback(address) or not (listener := network.listen(address, job.port)):
        return  # a worker on this machine hosts the others
    store = dist.PrefixStore("regluon/0", _serve(listener, seconds))
    pulses, deadline = 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(_PULSE_SECONDS)
        if (count := store.add("pulse", 0)) > pulses:
            pulses, deadline = count, time.monotonic() + _SILENCE_SECONDS
    if not pulses:
        raise _not_gathered(job, f"only {store.add('arrived', 0)} came")
