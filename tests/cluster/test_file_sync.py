import pytest

from haize_voice.cluster import file_sync
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings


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


def test_hooks_run_in_the_workers_copy_of_their_folder(tmp_path):
    (tmp_path / "reset.sh").touch()
    settings = Settings(hooks={"setup": "sh ./reset.sh now", "folder": str(tmp_path)})
    assert file_sync.hook_files(settings) == [str(tmp_path / "reset.sh")]
    assert file_sync.with_hooks_under("/worker", settings).hooks.folder == f"/worker{tmp_path}"
