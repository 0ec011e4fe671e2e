"""Text in whatever encoding an editor or a spreadsheet saved it."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import charset_normalizer

from haize_voice.model.errors import InputError

MAX_TEXT_BYTES = 256 * 2**20

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: Path | str, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """Read a file that a person wrote. Lines end in a bare newline, spaces are plain, and accents are composed."""
    # Joined files keep a byte-order mark at each seam, and DOS tools leave an end-of-file mark.
    text = _decode(read_bytes(Path(path), max_bytes), path).replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\xa0", " ")
    return unicodedata.normalize("NFC", _unfenced(text))


def _unfenced(text: str) -> str:
    """Text copied from a chat or a README may bring its code fence along. Line numbers stay as they were."""
    opening, _, rest = text.partition("\n")
    if re.fullmatch(r"```\w* *", opening) and rest.rstrip().endswith("\n```"):
        return "\n" + rest.rstrip().removesuffix("```")
    return text


def _decode(data: bytes, path: Path | str) -> str:
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # Not `best()`, which takes UTF-8's "€5" for Windows-1252.
    reading = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if reading is None or "\0" in str(reading):
        raise InputError(
            "this is not text in UTF-8, UTF-16 or Windows-1252; save it as plain text or CSV in UTF-8", path
        )
    return str(reading)


def read_bytes(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file", path)
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)  # a pipe does not tell its size
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if len(data) > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes / 2**20:g} MiB", path)
    return data


def create_text(path: Path, text: str) -> bool:
    """Write a file for a person to edit, making its folder if need be. False if something is there already."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
            file.write(text)
            return True
    except OSError as error:
        raise InputError(f"cannot write this file: {error.strerror}", path) from None
    return False
