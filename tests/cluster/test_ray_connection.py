import asyncio
import os
import socket
import subprocess
import sys
import tempfile

import pytest

from haize_voice.campaign.executors import open_executor
from haize_voice.model.errors import InputError
from haize_voice.model.events import ignore
from haize_voice.model.settings import Settings
from haize_voice.session.shared_models import SharedModels

PRIVATE_CLUSTER = """
import asyncio, ipaddress, os, psutil
from haize_voice.cluster.ray_connection import joined_cluster

async def main():
    async with joined_cluster():
        processes = psutil.Process().children(recursive=True)
        assert not [process for process in processes if "dashboard.py" in " ".join(process.cmdline())]
        hosts = {open.raddr.ip for process in processes for open in process.net_connections() if open.raddr}
        assert hosts and all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts), hosts

before = dict(os.environ)
asyncio.run(main())
assert os.environ == before, {name for name, _ in os.environ.items() ^ before.items()}
"""


@pytest.mark.parametrize(
    ("address", "problem"),
    [("127.0.0.1:{port}", "no Ray cluster answers"), ("127.0.0.1", "HOST:PORT"), ("ray://127.0.0.1:{port}", "nodes")],
)
def test_a_wrong_address_is_refused_at_once(address, problem, monkeypatch):
    pytest.importorskip("ray")

    async def join():
        async with open_executor("ray", SharedModels(Settings(agent="ws://127.0.0.1:1")), ignore):
            pass

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_ADDRESS", address.format(port=not_listening.getsockname()[1]))
        with pytest.raises(InputError, match=problem):
            asyncio.run(join())


def test_what_keeps_ray_on_loopback_is_put_back(monkeypatch):
    pytest.importorskip("ray")
    from ray._private import node, ray_constants

    from haize_voice.cluster.ray_connection import staying_on_loopback

    def state():
        return os.environ["RAY_USAGE_STATS_ENABLED"], ray_constants.ENABLE_RAY_CLUSTER, node.Node.start_api_server

    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    before = state()
    with pytest.raises(ZeroDivisionError), staying_on_loopback():
        assert state()[:2] == ("0", False)
        assert node.Node.start_api_server(None, include_dashboard=False) is None
        raise ZeroDivisionError
    assert state() == before


def test_a_private_cluster_stays_on_loopback_and_leaves_the_environment_as_it_was():
    pytest.importorskip("ray")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # A short path: Ray keeps sockets there.
        others = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
        environment = {**others, "HOME": folder, "RAY_TMPDIR": folder}
        subprocess.run([sys.executable, "-c", PRIVATE_CLUSTER], env=environment, check=True)
