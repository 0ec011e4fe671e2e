import pytest

from haize_voice.files.text_file import read_text
from haize_voice.model.errors import InputError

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
