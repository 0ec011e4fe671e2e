"""Holds every call's panel, compressed in batches, of which a browser unpacks only those that are opened."""

import base64
import gzip
import json
import secrets

BESIDE_FOLDER = "report-calls"
"""In the run folder, for the batches that the page must not hold, or has no room for."""

_BATCH_CALLS = 50
_BATCH_CHARACTERS = 1_000_000


class CallStore:
    def __init__(self, room_bytes: int) -> None:
        self.batches: list[str | None] = []
        """Each in base64, or None where it lies beside the page."""
        self.beside: dict[str, bytes] = {}
        """Those, by their place in the run folder. They are scripts, as a page on disk may read no other file."""
        self.nonce = ""
        self._room_bytes = room_bytes
        self._filling: dict[bool, tuple[int, dict[int, str]]] = {}

    def add(self, number: int, panel: str, is_private: bool) -> int:
        """Returns its batch."""
        if is_private not in self._filling:
            self._filling[is_private] = len(self.batches), {}
            self.batches.append(None)
        batch, panels = self._filling[is_private]
        panels[number] = panel
        if len(panels) == _BATCH_CALLS or sum(map(len, panels.values())) > _BATCH_CHARACTERS:
            self._pack(is_private)
        return batch

    def finish(self) -> None:
        for is_private in list(self._filling):
            self._pack(is_private)

    def _pack(self, is_private: bool) -> None:
        batch, panels = self._filling.pop(is_private)
        packed = base64.b64encode(gzip.compress(json.dumps(panels).encode(), compresslevel=6, mtime=0)).decode()
        if is_private or len(packed) > self._room_bytes:
            self.beside[f"{BESIDE_FOLDER}/{batch}.js"] = f'document.currentScript.packed = "{packed}";\n'.encode()
            self.nonce = self.nonce or secrets.token_hex(16)
        else:
            self.batches[batch] = packed
            self._room_bytes -= len(packed)
