import json

import pytest

from haize_voice.files.stored import read_json, write_bytes, write_json
from haize_voice.files.text_file import read_text
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Transcript

TEXT = "name: José Núñez\nsay: “It’s fine”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    (path := tmp_path / "a.txt").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["say: I can pay €5\n", "say: £50\n", "a: é", "say: Acme™, so…\n"])
def test_a_few_signs_in_a_short_file(tmp_path, text, encoding):
    (path := tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04\x14\0\0\0", "save it as plain text or CSV"),
        ("say: Hello".encode("utf-16-le"), "in UTF-8"),
        (b"RIFF\x24\x08\0\0WAVEfmt ", "not text"),
        ("Здравствуйте".encode("cp1251"), "in UTF-8"),
        (b"x" * 101, "larger than the limit"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    (path := tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(path, max_bytes=100)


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
