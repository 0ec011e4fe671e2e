"""Checks on an audio file's structure, for the faults that decoders pass over in silence."""

import io
import re
import struct
from collections.abc import Iterator
from typing import BinaryIO, Literal

_BYTE_ORDERS: dict[bytes, Literal["little", "big"]] = {b"RIFF": "little", b"RF64": "little", b"RIFX": "big"}
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# Recorders that write to a pipe cannot go back to fill in the length, and leave a value near 2 or 4 GiB.
_UNKNOWN_LENGTH_BYTES = 0x7FFF0000
_MOST_CHUNKS = 1000
_LONGEST_OGG_PAGE_BYTES = 65_307
_OGG_HEADER_BYTES = 27
_MP3_INDEX = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
_MP3_TOLERANCE = 0.98


def structural_problem(file: BinaryIO) -> str | None:
    """Why this file would be misread; None if nothing is known against it."""
    file_bytes = file.seek(0, io.SEEK_END)
    head = _read_at(file, 0, 12)
    if not head:
        return "it is empty"
    if head[:4] in _BYTE_ORDERS and head[8:] == b"WAVE":
        return _wav_problem(file, file_bytes, _BYTE_ORDERS[head[:4]])
    if head[:4] == b"FORM":
        return _shortfall(file_bytes, int.from_bytes(head[4:8], "big"))
    if head[:4] == b"OggS":
        return _ogg_problem(_read_at(file, max(file_bytes - _LONGEST_OGG_PAGE_BYTES, 0), _LONGEST_OGG_PAGE_BYTES))
    return _mp3_problem(file, file_bytes, head) if is_mp3(head) else None


def is_mp3(head: bytes) -> bool:
    """Or another stream of MPEG audio frames."""
    return head[:3] == b"ID3" or (head[:1] == b"\xff" and head[1:2] >= b"\xe0")


def _read_at(file: BinaryIO, start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)


def _shortfall(held_bytes: int, declared_bytes: int) -> str | None:
    is_short = held_bytes < declared_bytes
    return f"it is cut short: {held_bytes:,} of its {declared_bytes:,} bytes of audio are there" if is_short else None


def _chunks(file: BinaryIO, order: Literal["little", "big"]) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's name, start and size."""
    start = 12
    for _ in range(_MOST_CHUNKS):
        header = _read_at(file, start, 8)
        if len(header) < 8:
            return
        size = int.from_bytes(header[4:], order)
        yield header[:4], start + 8, size
        start += 8 + size + size % 2


def _wav_problem(file: BinaryIO, file_bytes: int, order: Literal["little", "big"]) -> str | None:
    long_data_bytes = 0
    for name, start, size in _chunks(file, order):
        if name == b"data":
            return _shortfall(file_bytes - start, size if size < _UNKNOWN_LENGTH_BYTES else long_data_bytes)
        body = _read_at(file, start, min(size, 16))
        if len(body) < min(size, 16):
            return "it is cut short inside its header"
        if name == b"ds64":
            long_data_bytes = int.from_bytes(body[8:], order)
        if name == b"fmt " and len(body) == 16 and (problem := _sample_format_problem(body, order)):
            return problem
    return None


def _sample_format_problem(body: bytes, order: str) -> str | None:
    codec, channels, _, _, block_bytes, bits = struct.unpack(("<" if order == "little" else ">") + "HHIIHH", body)
    if codec not in (_PCM, _FLOAT, _EXTENSIBLE) or not channels or not bits:
        return None
    if codec == _PCM and bits > 32:
        return f"{bits}-bit integer samples are not supported; export it with 32 bits or fewer"
    if block_bytes != channels * -(-bits // 8):
        return (
            f"its header puts {bits}-bit samples in {block_bytes / channels:g}-byte slots "
            "without saying how; export it again as ordinary PCM"
        )
    return None


def _ogg_problem(tail: bytes) -> str | None:
    """Live recorders often leave out the end-of-stream flag, so only a broken last page counts."""
    page = tail[max(tail.rfind(b"OggS\0"), 0) :]
    segments = page[_OGG_HEADER_BYTES - 1] if len(page) >= _OGG_HEADER_BYTES else 0
    body_start = _OGG_HEADER_BYTES + segments
    return "it is cut short" if len(page) < body_start + sum(page[_OGG_HEADER_BYTES:body_start]) else None


def _mp3_problem(file: BinaryIO, file_bytes: int, head: bytes) -> str | None:
    """Most encoders state the length in the first frame. Without that, any cut looks like the end."""
    has_tag = head[:3] == b"ID3"
    start = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:10]))) if has_tag else 0
    index = _MP3_INDEX.search(_read_at(file, start, 64))
    declared_bytes = int.from_bytes(index[1], "big") if index else 0
    return _shortfall(file_bytes, declared_bytes) if file_bytes < declared_bytes * _MP3_TOLERANCE else None
