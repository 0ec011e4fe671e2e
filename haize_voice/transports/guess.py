"""Naming the protocol that a message belongs to, for when the user chose the wrong one."""

import json
import re

from haize_voice.transports.codec import Message

_SHORTEST_AUDIO_BYTES = 160
# Pipecat names each frame after its class, a few bytes into the protobuf.
_PIPECAT_FRAME = re.compile(rb'[\x0a\x12\x1a\x2a].{1,20}?[A-Za-z]+Frame#\d|\x22.{3,7}\{"label"', re.DOTALL)

_BY_TYPE = {
    "session.created": "openai-realtime",
    "Welcome": "deepgram",
    "conversation_initiation_metadata": "elevenlabs",
}


def is_pipecat_frame(message: bytes) -> bool:
    return _PIPECAT_FRAME.match(message) is not None


def guess_protocol(message: Message) -> str | None:
    """Only from messages that no other protocol would send; binary audio could be Vonage's too."""
    if isinstance(message, bytes):
        if is_pipecat_frame(message):
            return "pipecat"
        return "pcm" if len(message) >= _SHORTEST_AUDIO_BYTES else None
    try:
        event = json.loads(message)
    except (ValueError, RecursionError):
        return None
    match event:
        case {"event": "media", "streamSid": _}:
            return "twilio"
        case {"event": "media", "stream_sid": _}:
            return "exotel"
        case {"event": "media", "media": {"payload": _}}:
            return "telnyx"
        case {"event": "playAudio"}:
            return "plivo"
        case {"type": "ready", "version": _, "clock": _}:
            return "native"
        case {"type": str(kind)}:
            return _BY_TYPE.get(kind)
    return None
