import asyncio
import socket

import pytest

from haize_voice.campaign.executors import open_executor
from haize_voice.cluster import file_sync
from haize_voice.model.errors import InputError
from haize_voice.model.events import ignore
from haize_voice.model.settings import Settings
from haize_voice.session.shared_models import SharedModels


def test_only_named_variables_travel(monkeypatch):
    for name in ("KEY", "DATABASE", "UNRELATED"):
        monkeypatch.setenv(name, name.lower())
    settings = Settings(headers={"Authorization": "${KEY}"}, hooks={"setup": "reset $DATABASE $HOME"})
    assert file_sync.named_variables(settings) == {"KEY": "key", "DATABASE": "database"}


def test_a_folder_travels_without_hidden_files_environments_or_runs(tmp_path):
    for name in ("bot.py", "lib/a.py", ".env", "haize-voice.yaml", "env/pyvenv.cfg", "out/calls/000001/call.json"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert file_sync.files_at(str(tmp_path)) == [tmp_path / "bot.py", tmp_path / "lib/a.py"]


def test_what_is_missing_or_too_large_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(file_sync, "MOST_BYTES", 10)
    (tmp_path / "noise.wav").write_bytes(bytes(11))
    with pytest.raises(InputError, match="too much to send"):
        file_sync.files_at(str(tmp_path))
    with pytest.raises(InputError, match=r"gone\.wav.*no such file"):
        file_sync.files_at(str(tmp_path / "gone.wav"))


@pytest.mark.parametrize(("cpus_by_node", "plan"), [([8, 8], (2, 8)), ([0, 5], (2, 2)), ([1, 4], (1, 5)), ([], (2, 1))])
def test_workers_fill_the_nodes(cpus_by_node, plan):
    pytest.importorskip("ray")
    from haize_voice.cluster.pool import plan_workers

    assert plan_workers(cpus_by_node) == plan


@pytest.mark.parametrize(
    ("address", "problem"),
    [("127.0.0.1:{port}", "no Ray cluster answers"), ("127.0.0.1", "HOST:PORT"), ("ray://127.0.0.1:{port}", "nodes")],
)
def test_a_wrong_address_is_refused_at_once(address, problem, monkeypatch):
    pytest.importorskip("ray")

    async def join():
        async with open_executor("ray", SharedModels(Settings()), ignore):
            pass

    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_ADDRESS", address.format(port=not_listening.getsockname()[1]))
        with pytest.raises(InputError, match=problem):
            asyncio.run(join())


def test_hooks_run_in_the_workers_copy_of_their_folder(tmp_path):
    (tmp_path / "reset.sh").touch()
    settings = Settings(hooks={"setup": "sh ./reset.sh now", "folder": str(tmp_path)})
    assert file_sync.hook_files(settings) == [str(tmp_path / "reset.sh")]
    assert file_sync.with_hooks_under("/worker", settings).hooks.folder == f"/worker{tmp_path}"
