"""Checks on a WAV file's header, for the faults that decoders pass over in silence."""

import io
import struct
from typing import BinaryIO, Literal

_BYTE_ORDERS: dict[bytes, Literal["little", "big"]] = {b"RIFF": "little", b"RF64": "little", b"RIFX": "big"}
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE
# Recorders that write to a pipe cannot go back to fill in the length, and leave a value near 2 or 4 GiB.
_UNKNOWN_LENGTH_BYTES = 0x7FFF0000
_MOST_CHUNKS = 1000


def wav_problem(file: BinaryIO) -> str | None:
    """Why this file would be misread; None if it is sound, or is no WAV file."""
    file_bytes = file.seek(0, io.SEEK_END)
    file.seek(0)
    head = file.read(12)
    order = _BYTE_ORDERS.get(head[:4])
    if order is None or head[8:] != b"WAVE":
        return None
    long_data_bytes = 0
    for _ in range(_MOST_CHUNKS):
        chunk = file.read(8)
        if len(chunk) < 8:
            break
        name, size, start = chunk[:4], int.from_bytes(chunk[4:], order), file.tell()
        if name == b"data":
            declared = size if size < _UNKNOWN_LENGTH_BYTES else long_data_bytes
            held = file_bytes - start
            return (
                f"it is cut short: {held:,} of its {declared:,} bytes of audio are there" if held < declared else None
            )
        body = file.read(min(size, 16))
        if name == b"ds64":
            long_data_bytes = int.from_bytes(body[8:], order)
        if name == b"fmt " and len(body) == 16 and (problem := _format_problem(body, order)):
            return problem
        file.seek(start + size + size % 2)
    return "it is cut short inside its header" if file.tell() == file_bytes else None


def _format_problem(body: bytes, order: str) -> str | None:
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
