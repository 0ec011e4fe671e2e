"""Text in whatever encoding an editor or a spreadsheet saved it."""

import codecs
import re
import unicodedata
from pathlib import Path

from haize_voice.model.errors import InputError

MAX_TEXT_BYTES = 256 * 2**20

_ENCODING_BY_MARK = {  # UTF-32 comes first, since its little-endian mark starts like UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODED_BYTES = re.compile("[\udc80-\udcff]+")
_LONGEST_WESTERN_RUN = 4
"""Western text never has more accented letters in a row; other alphabets' code pages do."""


def read_text(path: Path | str, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """Read a file that a person wrote. Lines end in a bare newline, spaces are plain, and accents are composed."""
    # Joined files keep a byte-order mark at each seam, and DOS tools leave an end-of-file mark.
    text = read_exact_text(path, max_bytes).replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\xa0", " ")
    return unicodedata.normalize("NFC", _unfenced(text))


def _unfenced(text: str) -> str:
    """Text copied from a chat or a README may bring its code fence along. Line numbers stay as they were."""
    opening, _, rest = text.partition("\n")
    if re.fullmatch(r"```\w* *", opening) and rest.rstrip().endswith("\n```"):
        return "\n" + rest.rstrip().removesuffix("```")
    return text


def read_exact_text(path: Path | str, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, and change nothing but a leading byte-order mark."""
    data = _read_bytes(Path(path), max_bytes)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a workbook, a document or an archive; save it as CSV or plain text", path)
    try:
        text = _decode(data)
    except UnicodeError:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8", path) from None
    if "\0" in text:
        raise InputError("this is not a text file", path)
    return text.removeprefix("\ufeff")


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    too_large = InputError(f"the file is larger than the limit of {max_bytes / 2**20:g} MiB", path)
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file", path)
        if path.stat().st_size > max_bytes:
            raise too_large
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)  # a pipe does not tell its size
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if len(data) > max_bytes:
        raise too_large
    return data


def _decode(data: bytes) -> str:
    for mark, encoding in _ENCODING_BY_MARK.items():
        if data.startswith(mark):
            return data.decode(encoding)
    start = data[:400]
    for high_bytes, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return data.decode(encoding)
    # Byte by byte, since a file that two editors have touched can hold both encodings.
    return _UNDECODED_BYTES.sub(_as_windows_1252, data.decode("utf-8", "surrogateescape"))


def _as_windows_1252(undecoded: re.Match[str]) -> str:
    text = undecoded[0].encode("utf-8", "surrogateescape").decode("cp1252")
    if sum(map(str.isalpha, text)) > _LONGEST_WESTERN_RUN:
        raise UnicodeError
    return text
