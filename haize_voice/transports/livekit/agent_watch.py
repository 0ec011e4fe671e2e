"""The agent's side of a room: who the agent is, its audio and transcriptions, and its leaving."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import aclosing, suppress
from typing import Any

import numpy as np
from livekit import rtc

from haize_voice.model.audio import FRAME_MS, SAMPLE_RATE_HZ, from_int16
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp, Sound, Text
from haize_voice.transports.livekit.inbox import Inbox
from haize_voice.transports.livekit.live_audio import LagTrimmer, TrackMixer, is_audible
from haize_voice.transports.livekit.options import RoomOptions
from haize_voice.transports.message_log import log_message
from haize_voice.transports.messages import parse_object, require

_LOST = ("SIGNAL_CLOSE", "STATE_MISMATCH", "CONNECTION_TIMEOUT", "MEDIA_FAILURE", "AGENT_ERROR", "JOIN_FAILURE")
_SPEAKS_FOR = "lk.publish_on_behalf"
_MAX_TEXT_CHARACTERS = 10_000

StartTask = Callable[[Coroutine[Any, Any, None]], None]


class AgentWatch:
    def __init__(self, room: rtc.Room, options: RoomOptions, used_agents: set[str], inbox: Inbox, start: StartTask):
        self._room, self._options, self._inbox, self._start = room, options, inbox, start
        self._earlier_agents, self._used_agents = frozenset(used_agents), used_agents
        self._tracks: dict[str, rtc.AudioStream] = {}
        self._mixer, self.trimmer = TrackMixer(), LagTrimmer()
        self._has_spoken = False
        self._identities: set[str] = set()
        room.on("track_subscribed", lambda *_: self.listen())
        room.on("participant_attributes_changed", lambda *_: self.listen())
        room.on("track_unsubscribed", lambda _, publication, __: self._stop_listening(publication.sid))
        room.on("participant_disconnected", self._left)
        room.register_text_stream_handler("lk.transcription", lambda *stream: start(self._read_text(*stream)))

    def _is_agent(self, participant: rtc.RemoteParticipant) -> bool:
        """An avatar speaks for its agent. A worker with no name joins every room, whichever agent was asked for."""
        if participant.sid in self._earlier_agents:
            return False
        if principal := self._room.remote_participants.get(participant.attributes.get(_SPEAKS_FOR, "")):
            participant = principal
        if self._options.agent_identity:
            return participant.identity == self._options.agent_identity
        wanted = self._options.agent_name
        is_wanted = not wanted or participant.attributes.get("lk.agent.name", wanted) == wanted
        return is_wanted and participant.kind == rtc.ParticipantKind.PARTICIPANT_KIND_AGENT

    def _agents(self) -> list[rtc.RemoteParticipant]:
        return list(filter(self._is_agent, self._room.remote_participants.values()))

    @property
    def obstacle(self) -> str | None:
        """Why the call cannot begin yet."""
        if not (agents := self._agents()):
            others = self._room.remote_participants.values()
            if any(other.sid in self._earlier_agents for other in others):
                return "an earlier call's agent is still in the token's room; api_key and api_secret give new rooms"
            if others:
                names = ", ".join(other.identity for other in others)
                return f"the agent never joined; if it is one of {names}, name it with the option agent_identity"
            if self._options.agent_name:
                return f"the agent never joined; is a worker named {self._options.agent_name!r} running on this server?"
            return "the agent never joined; if its worker has a name, give it as the option agent_name"
        if not self._tracks:
            return "the agent joined, but no audio track came from it; see its log"
        if not self._has_spoken and any(agent.attributes.get("lk.agent.state") == "initializing" for agent in agents):
            return "the agent joined, but never finished initializing; see its log"
        return None

    def listen(self) -> None:
        for agent in self._agents() if self._inbox.ending is None else ():
            self._identities.add(agent.identity)
            self._used_agents.add(agent.sid)
            for track_id, publication in agent.track_publications.items():
                if isinstance(publication.track, rtc.RemoteAudioTrack) and track_id not in self._tracks:
                    stream = rtc.AudioStream(publication.track, sample_rate=SAMPLE_RATE_HZ, frame_size_ms=FRAME_MS)
                    self._tracks[track_id] = stream
                    self._start(self._read_track(track_id, stream))

    def _stop_listening(self, track_id: str) -> None:
        self._mixer.remove(track_id)
        if stream := self._tracks.pop(track_id, None):
            self._start(stream.aclose())

    async def aclose(self) -> None:
        streams, self._tracks = list(self._tracks.values()), {}
        await asyncio.gather(*(stream.aclose() for stream in streams))

    async def _read_track(self, track_id: str, stream: rtc.AudioStream) -> None:
        async for event in stream:
            if self._tracks.get(track_id) is not stream:
                return
            audio = self._mixer.push(track_id, from_int16(np.frombuffer(event.frame.data, dtype=np.int16)))
            self._has_spoken = self._has_spoken or is_audible(audio)
            if len(audio) and len(audio := self.trimmer.pass_on(audio)):
                self._inbox.put([Sound(audio)])

    async def _read_text(self, reader: rtc.TextStreamReader, identity: str) -> None:
        """The agent writes its own words as it says them, and the caller's under the caller's name."""
        text = ""
        with suppress(rtc.StreamError):
            async with aclosing(reader):
                async for chunk in reader:
                    text = (text + chunk)[:_MAX_TEXT_CHARACTERS]
        with suppress(AgentError):  # The agent may be set to send lines of JSON.
            text = "".join([require(parse_object(line), "text", str) for line in text.splitlines()])
        attributes, caller = reader.info.attributes or {}, self._room.local_participant
        log_message("received", {"transcription": text, "of": identity, **attributes})
        if not text.strip():
            return
        if identity == caller.identity or attributes.get("lk.transcribed_track_id") in caller.track_publications:
            if attributes.get("lk.transcription_final") != "false":
                self._inbox.put([Text("caller", text)])
        elif identity in self._identities:
            self._inbox.put([Text("agent", text, follows_audio=True)])

    def _left(self, participant: rtc.RemoteParticipant) -> None:
        if not self._is_agent(participant) or any(_SPEAKS_FOR not in agent.attributes for agent in self._agents()):
            return
        reason = reason_name(participant.disconnect_reason)
        dropped = AgentError(f"the agent lost its connection to the room ({reason}); see its log", "dropped")
        self._inbox.end(dropped if reason in _LOST else HangUp())


def reason_name(reason: int | None) -> str:
    return next((name for name, value in rtc.DisconnectReason.items() if value == reason), "UNKNOWN_REASON")
