"""The agent's side of three protocols: haize-voice's own, Twilio Media Streams and headerless PCM."""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import soxr
from numpy.typing import NDArray
from websockets.sync.server import ServerConnection

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16, to_int16
from haize_voice.speech.g711 import ulaw_decode, ulaw_encode
from voice_kit.dialogue import ToolUse

HANDSHAKE_TIMEOUT_S = 10
TWILIO_RATE_HZ = 8_000
CHUNK_SAMPLES = 16_000
PCM_LEAD_MS = 200


class Receiver(Protocol):
    ended: bool

    def on_audio(self, audio: Audio) -> None: ...
    def on_key(self, digit: str) -> None: ...
    def on_mark(self, name: str) -> None: ...


class Wire(ABC):
    """What a protocol cannot carry is dropped."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self.parameters = {name: str(value) for name, value in parameters.items()}
        self.agent_opens = True

    @abstractmethod
    def run(self, receiver: Receiver) -> None:
        """Deliver what arrives, until either side ends the call."""

    @abstractmethod
    def send_audio(self, audio: Audio) -> None: ...

    @abstractmethod
    def send_clear(self) -> None: ...

    def send_mark(self, name: str) -> None:
        return None

    def send_text(self, speaker: str, text: str) -> None:
        return None

    def send_tool(self, tool: ToolUse) -> None:
        return None


class WebsocketWire(Wire):
    def __init__(self, socket: ServerConnection, parameters: dict[str, Any], rate_hz: int) -> None:
        if not 8_000 <= rate_hz <= 48_000:
            raise ValueError(f"the sample rate must be from 8000 to 48000, not {rate_hz}")
        super().__init__(parameters)
        self._socket, self._rate_hz = socket, rate_hz
        self._resampler = soxr.ResampleStream(rate_hz, SAMPLE_RATE_HZ, 1, quality="LQ")

    def _send_json(self, **message: object) -> None:
        self._socket.send(json.dumps(message))

    def _from_line(self, samples: NDArray[np.int16]) -> Audio:
        audio = from_int16(samples)
        return audio if self._rate_hz == SAMPLE_RATE_HZ else self._resampler.resample_chunk(audio)

    def _to_line(self, audio: Audio) -> Iterator[NDArray[np.int16]]:
        if self._rate_hz != SAMPLE_RATE_HZ:
            audio = soxr.resample(audio, SAMPLE_RATE_HZ, self._rate_hz)
        for start in range(0, len(audio), CHUNK_SAMPLES):
            yield to_int16(audio[start : start + CHUNK_SAMPLES])


class NativeWire(WebsocketWire):
    def __init__(self, socket: ServerConnection, start: dict[str, Any]) -> None:
        if start.get("version") != 1:
            raise ValueError(f"this agent speaks version 1, not {start.get('version')}")
        super().__init__(socket, start.get("parameters", {}), int(start.get("sample_rate", SAMPLE_RATE_HZ)))
        self.agent_opens = start.get("opens") != "caller"
        clock = "lockstep" if "lockstep" in start.get("clocks", ()) else "realtime"
        self._send_json(type="ready", version=1, clock=clock, tools=True)

    def run(self, receiver: Receiver) -> None:
        for message in self._socket:
            if isinstance(message, bytes):
                receiver.on_audio(self._from_line(np.frombuffer(message, "<i2")))
            else:
                match json.loads(message):
                    case {"type": "tick", "elapsed_ms": elapsed_ms}:
                        self._send_json(type="ack", elapsed_ms=elapsed_ms)
                    case {"type": "dtmf", "digit": str(digit)}:
                        receiver.on_key(digit)
                    case {"type": "mark", "name": str(name)}:
                        receiver.on_mark(name)
                    case {"type": "hang_up"}:
                        return
            if receiver.ended:
                self._send_json(type="hang_up")
                return

    def send_audio(self, audio: Audio) -> None:
        for samples in self._to_line(audio):
            self._socket.send(samples.tobytes())

    def send_clear(self) -> None:
        self._send_json(type="clear")

    def send_mark(self, name: str) -> None:
        self._send_json(type="mark", name=name)

    def send_text(self, speaker: str, text: str) -> None:
        self._send_json(type="text", speaker=speaker, text=text)

    def send_tool(self, tool: ToolUse) -> None:
        self._send_json(type="tool", name=tool.name, arguments=tool.arguments)


class TwilioWire(WebsocketWire):
    def __init__(self, socket: ServerConnection, start: dict[str, Any]) -> None:
        super().__init__(socket, start.get("customParameters", {}), TWILIO_RATE_HZ)
        self._stream_sid = start["streamSid"]

    def run(self, receiver: Receiver) -> None:
        for message in self._socket:
            match json.loads(message):
                case {"event": "media", "media": {"payload": str(payload)}}:
                    receiver.on_audio(self._from_line(ulaw_decode(base64.b64decode(payload))))
                case {"event": "dtmf", "dtmf": {"digit": str(digit)}}:
                    receiver.on_key(digit)
                case {"event": "mark", "mark": {"name": str(name)}}:
                    receiver.on_mark(name)
                case {"event": "stop"}:
                    return
            if receiver.ended:
                return

    def send_audio(self, audio: Audio) -> None:
        for samples in self._to_line(audio):
            payload = base64.b64encode(ulaw_encode(samples)).decode()
            self._send_json(event="media", streamSid=self._stream_sid, media={"payload": payload})

    def send_clear(self) -> None:
        self._send_json(event="clear", streamSid=self._stream_sid)

    def send_mark(self, name: str) -> None:
        self._send_json(event="mark", streamSid=self._stream_sid, mark={"name": name})


class PcmWire(WebsocketWire):
    """Sent audio cannot be taken back here, so it is let out at the pace of the audio received."""

    def __init__(self, socket: ServerConnection, query: dict[str, str]) -> None:
        super().__init__(socket, query, int(query.get("sample_rate", SAMPLE_RATE_HZ)))
        self._unsent = b""
        self._lead_samples = 0

    def run(self, receiver: Receiver) -> None:
        for message in self._socket:
            if isinstance(message, bytes):
                self._lead_samples = max(0, self._lead_samples - len(message) // 2)
                receiver.on_audio(self._from_line(np.frombuffer(message, "<i2")))
                self._top_up()
            if receiver.ended and not self._lead_samples:
                return

    def send_audio(self, audio: Audio) -> None:
        self._unsent += b"".join(samples.tobytes() for samples in self._to_line(audio))

    def send_clear(self) -> None:
        self._unsent = b""

    def _top_up(self) -> None:
        room_bytes = 2 * (self._rate_hz * PCM_LEAD_MS // 1000 - self._lead_samples)
        chunk, self._unsent = self._unsent[:room_bytes], self._unsent[room_bytes:]
        if chunk:
            self._lead_samples += len(chunk) // 2
            self._socket.send(chunk)


def accept(socket: ServerConnection) -> Wire:
    """Tell the protocol by the path and the first message, and finish its handshake."""
    address = urlsplit(socket.request.path if socket.request else "/")
    if address.path == "/pcm":
        return PcmWire(socket, dict(parse_qsl(address.query)))
    while isinstance(message := socket.recv(HANDSHAKE_TIMEOUT_S), str):
        match opening := json.loads(message):
            case {"type": "start"}:
                return NativeWire(socket, opening)
            case {"event": "start", "start": {"streamSid": str()} as start}:
                return TwilioWire(socket, dict(start))
            case {"event": "connected"}:
                continue
        break
    raise ValueError("expected a native or Twilio start message; headerless PCM is served at /pcm")
