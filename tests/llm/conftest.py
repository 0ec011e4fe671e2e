import pytest

from haize_voice.runtime import endpoint_client
from tests.llm.scripted import scripted_server


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A scripted endpoint, with an empty cache and no waiting between retries."""
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(endpoint_client, "_RETRY_DELAYS_S", (0, 0, 0))
    with scripted_server() as running:
        yield running
