"""Joining the cluster that RAY_ADDRESS names, or starting one that stays on loopback."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlsplit

import ray
from ray._private import ray_constants
from ray._private.node import Node

from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.settings import LOOPBACK_HOSTS
from haize_voice.runtime.threads import usable_cores

_SET_BY_RAY = ("PYTHONBREAKPOINT", "RAY_AUTH_MODE")
_CONNECT_TIMEOUT_S = 10
# Ray would reserve 30% of the machine's memory; only recordings on their way to the driver pass through.
_OBJECT_STORE_BYTES = 512 * 2**20


@contextlib.contextmanager
def staying_on_loopback() -> Iterator[None]:
    """Ray nodes that start in here bind to loopback, and contact nothing beyond this machine.

    Ray has no public setting for either. A Ray that has renamed what is replaced here fails before it starts.
    """
    with (
        # On any system, the second means loopback alone.
        _variables(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
        # Otherwise Ray finds its own address by routing a socket towards a public DNS server.
        _replaced(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage statistics off, this server asks three clouds' metadata addresses.
        _replaced(Node, "start_api_server", lambda *_, **__: None),
    ):
        yield


@contextlib.contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextlib.contextmanager
def _variables(**values: str | None) -> Iterator[None]:
    """Set those that have a value. Afterwards, each is as it was."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update({name: value for name, value in values.items() if value is not None})
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextlib.asynccontextmanager
async def joined_cluster() -> AsyncIterator[bool]:
    """Yield whether the cluster is our own, whose one node has the driver's disk and environment."""
    if ray.is_initialized():
        yield False
        return
    address = os.environ.get("RAY_ADDRESS") or "local"
    # Off the main thread Ray leaves our signal handlers alone. Its processes die with the thread that started them.
    with _variables(**dict.fromkeys(_SET_BY_RAY)), ThreadPoolExecutor(1, "ray") as thread:
        try:
            await asyncio.wrap_future(thread.submit(_start_own if address == "local" else partial(_join, address)))
            yield address == "local"
        finally:
            thread.submit(ray.shutdown).result()


def _start_own() -> None:
    try:
        # Ray would run workers at a low priority, and they are the ones who must keep time.
        with staying_on_loopback(), _variables(RAY_worker_niceness="0"):
            ray.init(
                "local",
                _node_ip_address="127.0.0.1",
                num_cpus=usable_cores(),
                resources={"TPU": 0},  # Ray would ask Google's metadata server about any that it counted.
                object_store_memory=_OBJECT_STORE_BYTES,
                include_dashboard=False,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
    except Exception as error:  # Ray raises many kinds, plain Exception among them.
        raise ModelError(f"Ray {ray.__version__} could not start a local cluster: {error}") from error


def _join(address: str) -> None:
    host = None if address == "auto" else _answering_host(address)
    try:
        with staying_on_loopback() if host in LOOPBACK_HOSTS else contextlib.nullcontext():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise InputError(f"could not join the Ray cluster at RAY_ADDRESS={address}: {error}") from error


def _answering_host(address: str) -> str:
    """Return the address's host, if something answers there. Ray itself would go on trying for many minutes."""
    if "://" in address:
        raise InputError("RAY_ADDRESS must be the head node's HOST:PORT, or auto; run haize-voice on one of the nodes")
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError("it must be HOST:PORT, or auto")
        socket.create_connection((parts.hostname, parts.port), _CONNECT_TIMEOUT_S).close()
    except (OSError, ValueError) as error:
        raise InputError(f"no Ray cluster answers at RAY_ADDRESS={address}: {error}") from None
    return parts.hostname
