"""The call engine. It takes frames and answers, returns frames and requests, and counts time in samples."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from haize_voice.call.caller import AgentReply, Improvise, KeepWaiting, LiveCaller, Render
from haize_voice.call.log import MAX_EVENTS, CallLog, SentTurn
from haize_voice.call.mixer import KEY_SAMPLES, SILENT_FRAME, OutboundMixer
from haize_voice.call.playout import Playout
from haize_voice.call.reply_window import ReplyWindow, as_reply, without_idle_prompt
from haize_voice.call.segmenter import SpeechSegment, SpeechSegmenter
from haize_voice.model.audio import FRAME_SAMPLES, Audio, silence, to_ms, to_samples
from haize_voice.model.cue import Anchor, Cue
from haize_voice.model.frame import Clear, Cleared, Dtmf, Frame, HangUp, Hold, Mark, Sound, Text, Tool, Transfer, Words
from haize_voice.model.settings import Limits
from haize_voice.model.take import Delivery
from haize_voice.model.transcript import Ending

_OPENING_SAMPLES = to_samples(500)
_SENT_QUIET_SAMPLES = to_samples(100)
_REPLY_BEGINS = Anchor(event="agent_speaks")
_LINGER_SAMPLES = to_samples(3000)
_RECOGNITION_WAIT_SAMPLES = to_samples(6000)
_STATEMENT_PATIENCE = 1.5
_FILLER_WORDS = 4
_AFTER_FILLER_SAMPLES = to_samples(5000)
_BACKGROUND_SAMPLES = to_samples(1000)
_LONG_WAIT_SHARE = 0.7
"""Of the limits on the call and on an agent's turn, neither of which our own waiting may use up."""
_IN_FLIGHT_SAMPLES = to_samples(300)
"""An agent that paces its audio stays a little ahead, and a carrier takes a moment to end the call."""


@dataclass(frozen=True)
class Recognise:
    """A request for the words and behaviours in the agent's speech that began at this time."""

    start_ms: int
    audio: Audio
    words: str | None = None
    """Where they are known."""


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
        self.caller, self.mixer = caller, mixer
        # Not through `self`: a cycle would keep each call's audio until the collector's rare full pass.
        requests: list[EngineRequest] = []
        self.segmenter = SpeechSegmenter(
            is_speech, lambda start, audio: requests.append(Recognise(to_ms(start), audio))
        )
        self.log = CallLog()
        self.agent_channel: list[Audio] = []
        self.now = 0
        self.ending: Ending | None = None
        self.line_closed_at = 0
        self.unplayed = silence(0)
        """What the carrier dropped when the agent closed the line."""
        self.greeting_missed = False
        self.missed_anchor: str | None = None
        self.longest_delay_samples = 0
        self._limits, self._is_paced = limits, is_paced
        self._playout = Playout()
        self._requests = requests
        self._outbox: list[Frame] = []
        self._last_audio_at = 0
        self._announcements: list[tuple[int, str]] = []
        self._chosen: tuple[Cue, int] | None = None
        self._chosen_anchor: Anchor | None = None
        self._preparing = False
        self._delayed_since: int | None = None
        self._window = self._open_window(0, 0 if agent_opens else _OPENING_SAMPLES, expects_reply=agent_opens)

    @property
    def activity(self) -> Literal["agent_talks", "both_talk", "open"]:
        if not self._playout.has_more_to_say:
            return "open"
        if self.mixer.busy:
            return "both_talk"
        return "agent_talks" if self.mixer.line_is_quiet else "open"

    @property
    def _has_speech_queued(self) -> bool:
        """Some agents stream office noise or music all the time, so their queue never falls silent."""
        return self._playout.has_more_to_say and self.segmenter.background_samples < _BACKGROUND_SAMPLES

    def receive(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            if self.ending:
                return
            match frame:
                case Sound(audio, late_ms=late_ms):
                    if late_ms:
                        self.segmenter.close_gap()
                    # Audio beyond the call's length could never play.
                    if self._playout.queued_samples < to_samples(self._limits.call_length):
                        self._playout.add(audio)
                    self._last_audio_at = self.now
                case Clear():
                    self.segmenter.cut(self.now, self._playout.has_more_to_say)
                    self._outbox.append(Cleared(self._playout.clear()))
                case Words(text):
                    self._announcements.append((self.now + self._playout.queued_samples, text))
                    self._playout.add(SILENT_FRAME)  # Its place in the order of things.
                case Mark():
                    self._playout.mark(frame)
                case Tool():
                    self.log.add_tool(self.now, frame)
                    if self._window.tool_call_at is None:
                        self._window.tool_call_at = self.now
                case Text() if len(self.log.texts) < MAX_EVENTS:
                    self.log.texts.append((self.now, frame))
                case Dtmf(key) if len(self.log.agent_keys) < MAX_EVENTS:
                    self.log.agent_keys += key
                case Hold(is_on):
                    self.mixer.is_heard = not is_on
                    self.log.note_hold(self.now, is_on)
                    self._wait_afresh()
                case Transfer():
                    self.log.transfer = self.now, frame
                    self.end("agent_hung_up")
                case HangUp():
                    self.end("agent_hung_up")

    def hear_early(self, speech: Audio) -> None:
        """Before the first step: what the agent said before it answered. The caller waits for what follows."""
        if len(speech):
            self._playout.add(speech)
            self._play_queued()
            self._wait_afresh()

    def _wait_afresh(self) -> None:
        self._window.turn_end, self._delayed_since = max(self._window.turn_end, self.now), None

    def _play_queued(self) -> None:
        while self._playout.queued_samples:
            self._play_agent()
            self.mixer.channel.append(SILENT_FRAME)
            self.now += FRAME_SAMPLES

    def step(self) -> list[Frame]:
        """Advance one frame, and return what to send."""
        self._outbox += self._playout.reached_marks()
        if self._announcements and self._announcements[0][0] <= self.now:
            self._announce(self._announcements.pop(0)[1])
        self._play_agent()
        self._take_turns()
        self._outbox += self.mixer.speak(self.now, self.agent_channel)
        self.now += FRAME_SAMPLES
        if self.now >= to_samples(self._limits.call_length):
            self.end("time_limit")
        frames, self._outbox = self._outbox, []
        return frames

    def take_requests(self) -> list[EngineRequest]:
        requests = self._requests.copy()
        self._requests.clear()
        return requests

    def supply_transcript(self, request: Recognise, said: AgentReply) -> None:
        next(one for one in reversed(self.segmenter.segments) if to_ms(one.start) == request.start_ms).said = said

    def supply(self, cue: Cue | None) -> None:
        """Answer a Render or Improvise request. None means that there is nothing more to say."""
        self._preparing = False
        if cue is not None:
            self._chosen = replace(cue, anchor=Anchor(), asides=()), self.now

    def end(self, ending: Ending) -> None:
        if self.ending is None:
            self.ending, self.line_closed_at = ending, self.now

    def finish(self, drops_queue: bool = False, lag_samples: int = 0) -> None:
        """After the end: play out or drop what an agent left queued when it closed the line, and stop listening.

        `lag_samples` is how far we may have fallen behind, which is audio that a carrier would have played by now.
        """
        if self.ending in ("agent_hung_up", "dropped"):
            queued = self._playout.queued_sound()
            if drops_queue and len(queued) > lag_samples + _IN_FLIGHT_SAMPLES:
                self._playout.clear()
                self._playout.add(queued[:lag_samples])
                self.unplayed = queued[lag_samples:]
            self._play_queued()
        if len(self.unplayed):
            self.segmenter.cut(self.now, dropped_speech=False)
        self.segmenter.close()
        if self._announcements and self.ending == "agent_hung_up":
            self._announce(" ".join(text for _, text in self._announcements))

    def _announce(self, text: str) -> None:
        """What the carrier says for the agent takes no time, and cannot be interrupted."""
        self.segmenter.add_silent(self.now)
        self._requests.append(Recognise(to_ms(self.now), SILENT_FRAME, text))

    def _play_agent(self) -> None:
        played = self._playout.play()
        whole = played if len(played) == FRAME_SAMPLES else SILENT_FRAME
        if 0 < len(played) < FRAME_SAMPLES:
            whole = np.concatenate([played, SILENT_FRAME[len(played) :]])
        self.agent_channel.append(whole)
        self.segmenter.hear(whole, len(played), self.now)
        if self._window.sent_at is None and self._reply_was_sent():
            self._window.sent_at = self.now

    def _reply_was_sent(self) -> bool:
        """A paced line hides when that was, so it is taken to be when a reply that was sent at once would show it."""
        if self._is_paced:
            began_at = self._window.due_at(_REPLY_BEGINS)
            return began_at is not None and self.now - began_at >= _SENT_QUIET_SAMPLES
        all_arrived = self.now - self._last_audio_at >= _SENT_QUIET_SAMPLES and self._playout.has_more_to_say
        return all_arrived and self._last_audio_at >= self._window.turn_end

    def _take_turns(self) -> None:
        if self.now < self._window.turn_end or self._preparing or not self.mixer.is_heard:
            return
        if self._chosen is None:
            self._listen()
        if self._chosen and self.now >= self._chosen[1] and not self._agent_has_floor():
            self._speak(self._chosen[0])

    def _listen(self) -> None:
        self._make_asides()
        upcoming = self.caller.upcoming
        due_at_anchor = self._window.due_at(upcoming.anchor) if upcoming else None
        if due_at_anchor is None:
            self._await_reply()
        elif self.now >= due_at_anchor:
            assert upcoming is not None
            # A replay sends this turn after the silence that the first call gave up on.
            outwaits = upcoming.anchor.event == "caller_done" and upcoming.anchor.offset_ms >= self._limits.patience
            if outwaits and self._window.expects_reply:
                self._note_if_unanswered()
            self._speak(self.caller.interrupt())

    def _make_asides(self) -> None:
        for aside in self._window.asides:
            due_at = self._window.due_at(aside.anchor)
            if due_at is not None and self.now >= due_at and not self.mixer.busy:
                self._window.asides.remove(aside)
                self.mixer.play(aside.clip, self.now)
                self._window.last_aside = range(self.now, self.now + aside.clip.speech_samples)
                speech_ms = to_ms(aside.clip.speech_samples)
                delivery = Delivery(
                    aside=aside.name, anchor=aside.anchor, start_ms=to_ms(self.now), speech_ms=speech_ms
                )
                self.log.sent.append(SentTurn.of(delivery, aside.clip))
                return

    def _quiet_samples(self) -> int:
        """How long the agent has been silent, with nothing queued."""
        if self._has_speech_queued:
            return 0
        segments = self.segmenter.segments
        return self.now - (segments[-1].end if segments else -to_samples(self._limits.patience))

    def _agent_has_floor(self) -> bool:
        if self._quiet_samples() >= to_samples(self._limits.end_of_turn):
            return False
        self._delayed_since = None  # From here the caller waits for the agent, not for us.
        since = self._window.turn_end
        if self.now - since > to_samples(self._limits.agent_turn_length + self._limits.patience):
            self.end("agent_never_stopped")
        return True

    def _await_reply(self) -> None:
        if self._agent_has_floor():
            return
        window, quiet_samples = self._window, self._quiet_samples()
        heard, replies = window.heard(), window.replies()
        if any(segment.said is None for segment in heard):
            if self._note_delay() < _RECOGNITION_WAIT_SAMPLES:
                return
        elif window.expects_reply and not any(segment.text for segment in replies):
            # A beep or hold music is no reply.
            if min(quiet_samples, self.now - window.turn_end) < to_samples(self._limits.patience):
                self._delayed_since = None
                return
        elif replies and (quiet_samples < self._pause_samples(as_reply(replies)) or self._awaits_more(quiet_samples)):
            self._delayed_since = None
            return
        self._respond(without_idle_prompt(heard) if self.mixer.timing.long_wait_ms else heard, replied=bool(replies))

    def _awaits_more(self, quiet_samples: int) -> bool:
        """A caller who speaks now would free an agent that has stalled, or that an aside has stopped."""
        window, limits = self._window, self._limits
        if self.now < window.aside_settles_at(to_samples(limits.patience)):
            return True
        return (
            quiet_samples < to_samples(self.mixer.timing.long_wait_ms)
            and to_ms(self.now) < _LONG_WAIT_SHARE * limits.call_length
            and to_ms(self.now - window.turn_end) < _LONG_WAIT_SHARE * limits.agent_turn_length
            and window.may_go_on()
        )

    def _pause_samples(self, reply: AgentReply) -> float:
        """A question hands over the floor; after a statement the agent may go on, most of all before we hang up."""
        pause_samples = to_samples(self._limits.end_of_turn)
        if reply.text.rstrip().endswith("?"):
            return pause_samples
        only_announced = self.segmenter.segments[-1].end - self.segmenter.segments[-1].start <= FRAME_SAMPLES
        is_filler = 0 < len(reply.text.split()) <= _FILLER_WORDS or (reply.is_exact and only_announced)
        if is_filler and not reply.takes_leave:
            # "Okay." is what an agent says while it works out the real reply, and a carrier's notice leads up to one.
            return max(pause_samples, min(_AFTER_FILLER_SAMPLES, to_samples(self._limits.patience)))
        return max(pause_samples * _STATEMENT_PATIENCE, _LINGER_SAMPLES if self.caller.may_hang_up else 0)

    def _respond(self, heard: list[SpeechSegment], replied: bool) -> None:
        window, upcoming = self._window, self.caller.upcoming
        gave_up = window.expects_reply and not replied
        if gave_up:
            self._note_if_unanswered()
        if upcoming and (gave_up or upcoming.anchor.event != "agent_done") and self.missed_anchor is None:
            self.missed_anchor = f"turn {upcoming.turn.id} awaited {upcoming.anchor.event}, which never came"
        # With no reply to hang it on, a replay must send this turn after the same silence.
        silent_anchor = Anchor(event="caller_done", offset_ms=to_ms(self.now - window.turn_end))
        self._chosen_anchor = silent_anchor if gave_up else None
        match self.caller.respond(as_reply(heard, answered=not gave_up)):
            case Cue() as cue:
                self._chosen = cue, self.now + to_samples(cue.anchor.offset_ms)
                if cue.anchor.offset_ms:
                    self._delayed_since = None
            case Render() | Improvise() as request:
                self._requests.append(request)
                self._preparing = True
                self._note_delay()
            case KeepWaiting():
                window.held_at, window.expects_reply, self._delayed_since = self.now, True, None
            case None if replied and self._quiet_samples() < _LINGER_SAMPLES:
                # An unanswered question may still be followed by the words that matter.
                self._linger(_LINGER_SAMPLES - self._quiet_samples())
            case None if not window.expects_reply and window.held_at is None:
                # The last turn was a wait, and an agent answers the noise in one only once that stops.
                self._linger(_LINGER_SAMPLES)
            case None:
                self.end("caller_hung_up")

    def _linger(self, samples: int) -> None:
        self._window = replace(self._window, turn_end=self.now + samples, held_at=self.now, expects_reply=False)
        self._delayed_since = None

    def _note_if_unanswered(self) -> None:
        worded = [segment for segment in self.segmenter.segments if segment.text]
        heard = self._window.heard()
        if self.caller.heard_goodbye(as_reply(worded[-1:])) or any(
            segment.start >= self._window.turn_start for segment in heard
        ):
            return
        last_turn = next((sent for sent in reversed(self.log.sent) if sent.delivery.turn), None)
        if last_turn:
            last_turn.unanswered = True
        else:
            self.greeting_missed = True

    def _note_delay(self) -> int:
        """Track how long our own work has kept the caller from speaking."""
        if self._delayed_since is None:
            self._delayed_since = self.now
        delay_samples = self.now - self._delayed_since
        self.longest_delay_samples = max(self.longest_delay_samples, delay_samples)
        return delay_samples

    def _speak(self, cue: Cue) -> None:
        if self._delayed_since is not None:
            self._note_delay()
        turn, anchor = cue.turn, self._chosen_anchor or cue.anchor
        self._chosen = self._chosen_anchor = self._delayed_since = None
        speech_samples = cue.clip.speech_samples
        if turn.press and not turn.tones:
            self.mixer.press(turn.press, self.now)
            speech_samples = len(turn.press) * KEY_SAMPLES
        elif turn.wait:
            speech_samples = to_samples(turn.wait)
        self.mixer.play(cue.clip, self.now, cue.stall)
        delivery = Delivery(
            turn=turn, anchor=anchor, stall=cue.stall, start_ms=to_ms(self.now), speech_ms=to_ms(speech_samples)
        )
        self.log.sent.append(SentTurn.of(delivery, cue.clip))
        self.caller.note_said(turn)
        self._window = self._open_window(self.now, self.now + speech_samples, expects_reply=not turn.wait)
        self._window.asides += cue.interjections
        if turn.hang_up:
            self.end("caller_hung_up")

    def _open_window(self, turn_start: int, turn_end: int, expects_reply: bool) -> ReplyWindow:
        upcoming = self.caller.upcoming
        asides = list(upcoming.asides) if upcoming else []
        return ReplyWindow(self.segmenter.segments, turn_start, turn_end, expects_reply, asides)
