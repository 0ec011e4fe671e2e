import json

import pytest

from haize_voice.files.stored import read_json, write_bytes, write_json
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Transcript


def test_stored_text_comes_back_exactly(tmp_path):
    call = Transcript(id="a", turns=[{"speaker": "agent", "text": "e\u0301\xa0\ufeff\r\n\0\x1b[2J"}])
    write_json(path := tmp_path / "new" / "call.json", call)
    assert read_json(path, Transcript) == call


def test_a_newer_stored_format_is_named_before_its_new_keys(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"format": 2, "novelty": 1}))
    with pytest.raises(InputError, match=r"format 2.*upgrade"):
        read_json(path, Settings)


@pytest.mark.parametrize("content", ['{"format": 1', "[" * 100_000], ids=["cut short", "deep"])
def test_a_damaged_stored_file_is_refused(tmp_path, content):
    (path := tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match="not valid JSON"):
        read_json(path, Settings)


def test_a_failed_write_names_its_target_and_leaves_nothing_behind(tmp_path):
    (target := tmp_path / "taken").mkdir()
    with pytest.raises(OSError, match="taken"):
        write_bytes(target, b"x")
    assert list(tmp_path.iterdir()) == [target]
