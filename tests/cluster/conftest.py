import tempfile

import pytest

NODE = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "resources": {"TPU": 0}, "include_log_monitor": False}


@pytest.fixture(scope="package")
def cluster():
    """Two real nodes on loopback, with room for one worker each."""
    pytest.importorskip("ray")
    from ray.cluster_utils import Cluster

    from haize_voice.cluster.ray_connection import staying_on_loopback

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,  # A short path: Ray keeps sockets there.
        pytest.MonkeyPatch.context() as patch,
        staying_on_loopback(),
    ):
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_worker_niceness", "0")
        nodes = Cluster(shutdown_at_exit=False, enable_token_auth=False)
        try:
            nodes.add_node(**NODE, include_dashboard=False, no_monitor=True)
            nodes.add_node(**NODE)
            yield nodes
        finally:
            nodes.shutdown()


@pytest.fixture
def on_cluster(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_ADDRESS", cluster.address)
    monkeypatch.chdir(tmp_path)
