"""The call engine. It takes frames and answers, returns frames and requests, and counts time in samples."""

from collections.abc import Callable, Iterable
from typing import Literal

from haize_voice.call.agent_speech import AgentSpeech, Recognise
from haize_voice.call.caller import AgentReply, Improvise, LiveCaller, Render
from haize_voice.call.log import MAX_EVENTS, CallLog
from haize_voice.call.mixer import OutboundMixer
from haize_voice.call.turn_taking import TurnTaking
from haize_voice.model.audio import FRAME_SAMPLES, SILENT_FRAME, Audio, to_ms, to_samples
from haize_voice.model.cue import Cue
from haize_voice.model.frame import Clear, Cleared, Dtmf, Frame, HangUp, Hold, Mark, Sound, Text, Tool, Transfer, Words
from haize_voice.model.settings import Limits
from haize_voice.model.transcript import Ending

EngineRequest = Recognise | Render | Improvise


class CallEngine:
    def __init__(
        self,
        caller: LiveCaller,
        mixer: OutboundMixer,
        is_speech: Callable[[Audio], bool],
        limits: Limits,
        agent_opens: bool,
        is_paced: bool = False,
    ) -> None:
        self.caller, self.mixer, self.log = caller, mixer, CallLog()
        self.now = 0
        self.ending: Ending | None = None
        self.line_closed_at = 0
        self._call_samples = to_samples(limits.call_length)
        self._requests: list[EngineRequest] = []
        self._outbox: list[Frame] = []
        request = self._requests.append
        self.agent = AgentSpeech(is_speech, request, self._call_samples)
        self.segments = self.agent.segmenter.segments
        self.turn_taking = TurnTaking(caller, mixer, self.agent, self.log, request, limits, agent_opens, is_paced)

    @property
    def activity(self) -> Literal["agent_talks", "both_talk", "open"]:
        if not self.agent.playout.has_more_to_say:
            return "open"
        if self.mixer.busy:
            return "both_talk"
        return "agent_talks" if self.mixer.line_is_quiet else "open"

    def receive(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            if self.ending:
                return
            match frame:
                case Sound():
                    self.agent.add(frame, self.now)
                case Clear():
                    self._outbox.append(Cleared(self.agent.clear(self.now)))
                case Words(text):
                    self.agent.add_announcement(text, self.now)
                case Mark():
                    self.agent.playout.mark(frame)
                case Tool():
                    self.log.add_tool(self.now, frame)
                    self.turn_taking.note_tool_call(self.now)
                case Text() if len(self.log.texts) < MAX_EVENTS:
                    self.log.texts.append((self.now, frame))
                case Dtmf(key) if len(self.log.agent_keys) < MAX_EVENTS:
                    self.log.agent_keys += key
                case Hold(is_on):
                    self.mixer.is_heard = not is_on
                    self.log.note_hold(self.now, is_on)
                    self.turn_taking.wait_afresh(self.now)
                case Transfer():
                    self.log.transfer = self.now, frame
                    self.end("agent_hung_up")
                case HangUp():
                    self.end("agent_hung_up")

    def hear_early(self, speech: Audio) -> None:
        """Before the first step: what the agent said before it answered. The caller waits for what follows."""
        if len(speech):
            self.agent.playout.add(speech)
            self._play_queued()
            self.turn_taking.wait_afresh(self.now)

    def step(self) -> list[Frame]:
        """Advance one frame, and return what to send."""
        now, agent, turn_taking = self.now, self.agent, self.turn_taking
        frames, self._outbox = self._outbox, []
        frames += agent.playout.reached_marks()
        agent.announce_if_due(now)
        agent.play(now)
        turn_taking.note_played(now)
        turn_taking.advance(now)
        if turn_taking.ending:
            self.end(turn_taking.ending)
        frames += self.mixer.speak(now, agent.channel)
        self.now += FRAME_SAMPLES
        if self.now >= self._call_samples:
            self.end("time_limit")
        return frames

    def take_requests(self) -> list[EngineRequest]:
        requests = self._requests.copy()
        self._requests.clear()
        return requests

    def supply_transcript(self, request: Recognise, said: AgentReply) -> None:
        next(one for one in reversed(self.segments) if to_ms(one.start) == request.start_ms).said = said

    def supply(self, cue: Cue | None) -> None:
        """Answer a Render or Improvise request. None means that there is nothing more to say."""
        self.turn_taking.supply(cue, self.now)

    def end(self, ending: Ending) -> None:
        if self.ending is None:
            self.ending, self.line_closed_at = ending, self.now

    def finish(self, drops_queue: bool = False, lag_samples: int = 0) -> None:
        """After the end: play out or drop what an agent left queued when it closed the line, and stop listening."""
        if self.ending in ("agent_hung_up", "dropped"):
            if drops_queue:
                self.agent.drop_queue(lag_samples)
            self._play_queued()
        self.agent.stop_listening(self.now)
        if self.ending == "agent_hung_up":
            self.agent.announce_the_rest(self.now)

    def _play_queued(self) -> None:
        while self.agent.playout.queued_samples:
            self.agent.play(self.now)
            self.turn_taking.note_played(self.now)
            self.mixer.channel.append(SILENT_FRAME)
            self.now += FRAME_SAMPLES
