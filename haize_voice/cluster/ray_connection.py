"""Joining the cluster that RAY_ADDRESS names, or starting one that stays on loopback."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch
from urllib.parse import urlsplit

import ray

from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.settings import LOOPBACK_HOSTS
from haize_voice.runtime.threads import usable_cores

_KNOCK_TIMEOUT_S = 10
# Ray would reserve 30% of the machine's memory; only recordings on their way to the driver pass through.
_OBJECT_STORE_BYTES = 512 * 2**20


@contextlib.contextmanager
def staying_on_loopback() -> Iterator[None]:
    """Ray nodes that start in here bind to loopback, and contact nothing beyond this machine.

    Ray has no public setting for either. A Ray that has renamed what is patched here fails before it starts.
    """
    with (
        _switched_off("RAY_USAGE_STATS_ENABLED"),
        _switched_off("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"),  # On any system, 0 means loopback alone.
        # Otherwise Ray finds its own address by routing a socket towards a public DNS server.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage statistics off, this server asks three clouds' metadata addresses.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextlib.contextmanager
def _switched_off(variable: str) -> Iterator[None]:
    before, os.environ[variable] = os.environ.get(variable), "0"
    try:
        yield
    finally:
        del os.environ[variable]
        os.environ.update({} if before is None else {variable: before})


@contextlib.asynccontextmanager
async def joined_cluster() -> AsyncIterator[bool]:
    """Yield whether the cluster is our own, whose one node has the driver's disk and environment."""
    if ray.is_initialized():
        yield False
        return
    address = os.environ.get("RAY_ADDRESS") or "local"
    # Off the main thread Ray leaves our signal handlers alone. Its processes die with the thread that started them.
    with ThreadPoolExecutor(1, "ray") as thread:
        try:
            await asyncio.wrap_future(
                thread.submit(_start_own) if address == "local" else thread.submit(_join, address)
            )
            yield address == "local"
        finally:
            thread.submit(ray.shutdown).result()


def _start_own() -> None:
    try:
        # Ray would run workers at a low priority, and they are the ones who must keep time.
        with staying_on_loopback(), _switched_off("RAY_worker_niceness"):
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
    host = None if address == "auto" else _knock(address)
    try:
        with staying_on_loopback() if host in LOOPBACK_HOSTS else contextlib.nullcontext():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:
        raise InputError(f"could not join the Ray cluster at RAY_ADDRESS={address}: {error}") from error


def _knock(address: str) -> str:
    """Return the address's host, if something answers there. Ray itself would go on trying for many minutes."""
    if "://" in address:
        raise InputError("RAY_ADDRESS must be the head node's HOST:PORT, or auto; run haize-voice on one of the nodes")
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError("it must be HOST:PORT, or auto")
        socket.create_connection((parts.hostname, parts.port), _KNOCK_TIMEOUT_S).close()
    except (OSError, ValueError) as error:
        raise InputError(f"no Ray cluster answers at RAY_ADDRESS={address}: {error}") from None
    return parts.hostname
