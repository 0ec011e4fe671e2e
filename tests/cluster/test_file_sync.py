import pytest

from haize_voice.cluster import file_sync
from haize_voice.cluster.worker_paths import under, with_drivers_paths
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


@pytest.mark.parametrize(
    ("path", "copy"),
    [
        (r"C:\proj\a.wav", r"C:\Temp\w1\C\proj\a.wav"),
        ("d:/proj/a.wav", r"C:\Temp\w1\d/proj/a.wav"),
        (r"\\nas\share\a.wav", r"C:\Temp\w1\UNC\nas\share\a.wav"),
        (r".\noise\a.wav", r".\noise\a.wav"),
    ],
)
def test_a_windows_path_goes_under_the_root_and_comes_back(path, copy):
    assert under(r"C:\Temp\w1", path, on_windows=True) == copy
    assert under("", path, on_windows=True) == path
    assert with_drivers_paths(r"C:\Temp\w1", {"a": [f"no {copy}", 1]}, on_windows=True) == {"a": [f"no {path}", 1]}


def test_a_windows_hook_keeps_its_backslashes():
    words = file_sync.shell_words(r'python .\hooks\setup.py "my data\a.csv"&& echo O' + "'Neil", on_windows=True)
    assert words == ["python", r".\hooks\setup.py", r"my data\a.csv", "&&", "echo", "O'Neil"]


def test_every_model_that_is_a_folder_travels(tmp_path):
    folders = {role: str(tmp_path / role) for role in ("surrogate", "entailment")}
    for role in folders:
        (tmp_path / role).mkdir()
    assert file_sync.paths_named(file_sync.relocate_settings, Settings(models=folders)) == list(folders.values())
