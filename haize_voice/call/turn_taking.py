"""When the caller speaks: at an anchor, once the agent's reply is over, or when it gives up waiting for one."""

from collections.abc import Callable
from dataclasses import replace

from haize_voice.call.agent_speech import AgentSpeech
from haize_voice.call.caller import AgentReply, Improvise, KeepWaiting, LiveCaller, Render
from haize_voice.call.log import CallLog, SentTurn
from haize_voice.call.mixer import KEY_SAMPLES, OutboundMixer
from haize_voice.call.reply_window import ReplyWindow, as_reply, without_idle_prompt
from haize_voice.call.segmenter import SpeechSegment
from haize_voice.model.audio import FRAME_SAMPLES, to_ms, to_samples
from haize_voice.model.cue import Anchor, Cue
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
_LONG_WAIT_SHARE = 0.7
"""Of the limits on the call and on an agent's turn, neither of which our own waiting may use up."""


class TurnTaking:
    def __init__(
        self,
        caller: LiveCaller,
        mixer: OutboundMixer,
        agent: AgentSpeech,
        log: CallLog,
        request: Callable[[Render | Improvise], None],
        limits: Limits,
        agent_opens: bool,
        is_paced: bool,
    ) -> None:
        self.ending: Ending | None = None
        """Set when the caller ends the call."""
        self.greeting_missed = False
        self.missed_anchor: str | None = None
        self.longest_delay_samples = 0
        self._caller, self._mixer, self._agent, self._log, self._request = caller, mixer, agent, log, request
        self._limits, self._is_paced, self._segments = limits, is_paced, agent.segmenter.segments
        self._end_of_turn_samples, self._patience_samples = to_samples(limits.end_of_turn), to_samples(limits.patience)
        self._now = 0
        self._chosen: tuple[Cue, int] | None = None
        self._chosen_anchor: Anchor | None = None
        self._preparing = False
        self._delayed_since: int | None = None
        self._window = self._open_window(0, 0 if agent_opens else _OPENING_SAMPLES, expects_reply=agent_opens)

    def supply(self, cue: Cue | None, now: int) -> None:
        self._preparing = False
        if cue is not None:
            self._chosen = replace(cue, anchor=Anchor(), asides=()), now

    def wait_afresh(self, now: int) -> None:
        self._window.turn_end, self._delayed_since = max(self._window.turn_end, now), None

    def note_tool_call(self, now: int) -> None:
        if self._window.tool_call_at is None:
            self._window.tool_call_at = now

    def note_played(self, now: int) -> None:
        if self._window.sent_at is None and self._reply_was_sent(now):
            self._window.sent_at = now

    def _reply_was_sent(self, now: int) -> bool:
        """A paced line hides when that was, so it is taken to be when a reply that was sent at once would show it."""
        if self._is_paced:
            began_at = self._window.due_at(_REPLY_BEGINS)
            return began_at is not None and now - began_at >= _SENT_QUIET_SAMPLES
        last_audio_at = self._agent.last_audio_at
        all_arrived = now - last_audio_at >= _SENT_QUIET_SAMPLES and self._agent.playout.has_more_to_say
        return all_arrived and last_audio_at >= self._window.turn_end

    def advance(self, now: int) -> None:
        """Once this frame of the agent's has played."""
        self._now = now
        if self._now < self._window.turn_end or self._preparing or not self._mixer.is_heard:
            return
        if self._chosen is None:
            self._listen()
        if self._chosen and self._now >= self._chosen[1] and not self._agent_has_floor():
            self._speak(self._chosen[0])

    def _listen(self) -> None:
        self._make_asides()
        upcoming = self._caller.upcoming
        due_at_anchor = self._window.due_at(upcoming.anchor) if upcoming else None
        if due_at_anchor is None:
            self._await_reply()
        elif self._now >= due_at_anchor:
            assert upcoming is not None
            # A replay sends this turn after the silence that the first call gave up on.
            outwaits = upcoming.anchor.event == "caller_done" and upcoming.anchor.offset_ms >= self._limits.patience
            if outwaits and self._window.expects_reply:
                self._note_if_unanswered()
            self._speak(self._caller.interrupt())

    def _make_asides(self) -> None:
        for aside in self._window.asides:
            due_at = self._window.due_at(aside.anchor)
            if due_at is not None and self._now >= due_at and not self._mixer.busy:
                self._window.asides.remove(aside)
                self._mixer.play(aside.clip, self._now)
                self._window.last_aside = range(self._now, self._now + aside.clip.speech_samples)
                speech_ms = to_ms(aside.clip.speech_samples)
                delivery = Delivery(
                    aside=aside.name, anchor=aside.anchor, start_ms=to_ms(self._now), speech_ms=speech_ms
                )
                self._log.sent.append(SentTurn.of(delivery, aside.clip))
                return

    def _quiet_samples(self) -> int:
        """How long the agent has been silent, with nothing queued."""
        if self._agent.has_speech_queued:
            return 0
        return self._now - (self._segments[-1].end if self._segments else -self._patience_samples)

    def _agent_has_floor(self) -> bool:
        if self._quiet_samples() >= self._end_of_turn_samples:
            return False
        self._delayed_since = None  # From here the caller waits for the agent, not for us.
        since = self._window.turn_end
        if self._now - since > to_samples(self._limits.agent_turn_length + self._limits.patience):
            self._end("agent_never_stopped")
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
            if min(quiet_samples, self._now - window.turn_end) < self._patience_samples:
                self._delayed_since = None
                return
        elif replies and (quiet_samples < self._pause_samples(as_reply(replies)) or self._awaits_more(quiet_samples)):
            self._delayed_since = None
            return
        self._respond(without_idle_prompt(heard) if self._mixer.timing.long_wait_ms else heard, replied=bool(replies))

    def _awaits_more(self, quiet_samples: int) -> bool:
        """A caller who speaks now would free an agent that has stalled, or that an aside has stopped."""
        window, limits = self._window, self._limits
        if self._now < window.aside_settles_at(self._patience_samples):
            return True
        return (
            quiet_samples < to_samples(self._mixer.timing.long_wait_ms)
            and to_ms(self._now) < _LONG_WAIT_SHARE * limits.call_length
            and to_ms(self._now - window.turn_end) < _LONG_WAIT_SHARE * limits.agent_turn_length
            and window.may_go_on()
        )

    def _pause_samples(self, reply: AgentReply) -> float:
        """A question hands over the floor; after a statement the agent may go on, most of all before we hang up."""
        pause_samples = self._end_of_turn_samples
        if reply.text.rstrip().endswith("?"):
            return pause_samples
        only_announced = self._segments[-1].end - self._segments[-1].start <= FRAME_SAMPLES
        is_filler = 0 < len(reply.text.split()) <= _FILLER_WORDS or (reply.is_exact and only_announced)
        if is_filler and not reply.takes_leave:
            # "Okay." is what an agent says while it works out the real reply, and a carrier's notice leads up to one.
            return max(pause_samples, min(_AFTER_FILLER_SAMPLES, self._patience_samples))
        return max(pause_samples * _STATEMENT_PATIENCE, _LINGER_SAMPLES if self._caller.may_hang_up else 0)

    def _respond(self, heard: list[SpeechSegment], replied: bool) -> None:
        window, upcoming = self._window, self._caller.upcoming
        gave_up = window.expects_reply and not replied
        if gave_up:
            self._note_if_unanswered()
        if upcoming and (gave_up or upcoming.anchor.event != "agent_done") and self.missed_anchor is None:
            self.missed_anchor = f"turn {upcoming.turn.id} awaited {upcoming.anchor.event}, which never came"
        # With no reply to hang it on, a replay must send this turn after the same silence.
        silent_anchor = Anchor(event="caller_done", offset_ms=to_ms(self._now - window.turn_end))
        self._chosen_anchor = silent_anchor if gave_up else None
        match self._caller.respond(as_reply(heard, answered=not gave_up)):
            case Cue() as cue:
                self._chosen = cue, self._now + to_samples(cue.anchor.offset_ms)
                if cue.anchor.offset_ms:
                    self._delayed_since = None
            case Render() | Improvise() as request:
                self._request(request)
                self._preparing = True
                self._note_delay()
            case KeepWaiting():
                window.held_at, window.expects_reply, self._delayed_since = self._now, True, None
            case None if replied and self._quiet_samples() < _LINGER_SAMPLES:
                # An unanswered question may still be followed by the words that matter.
                self._linger(_LINGER_SAMPLES - self._quiet_samples())
            case None if not window.expects_reply and window.held_at is None:
                # The last turn was a wait, and an agent answers the noise in one only once that stops.
                self._linger(_LINGER_SAMPLES)
            case None:
                self._end("caller_hung_up")

    def _linger(self, samples: int) -> None:
        self._window = replace(self._window, turn_end=self._now + samples, held_at=self._now, expects_reply=False)
        self._delayed_since = None

    def _note_if_unanswered(self) -> None:
        worded = [segment for segment in self._segments if segment.text]
        heard = self._window.heard()
        if self._caller.heard_goodbye(as_reply(worded[-1:])) or any(
            segment.start >= self._window.turn_start for segment in heard
        ):
            return
        last_turn = next((sent for sent in reversed(self._log.sent) if sent.delivery.turn), None)
        if last_turn:
            last_turn.unanswered = True
        else:
            self.greeting_missed = True

    def _note_delay(self) -> int:
        """Track how long our own work has kept the caller from speaking."""
        if self._delayed_since is None:
            self._delayed_since = self._now
        delay_samples = self._now - self._delayed_since
        self.longest_delay_samples = max(self.longest_delay_samples, delay_samples)
        return delay_samples

    def _speak(self, cue: Cue) -> None:
        if self._delayed_since is not None:
            self._note_delay()
        turn, anchor = cue.turn, self._chosen_anchor or cue.anchor
        self._chosen = self._chosen_anchor = self._delayed_since = None
        speech_samples = cue.clip.speech_samples
        if turn.press and not turn.tones:
            self._mixer.press(turn.press, self._now)
            speech_samples = len(turn.press) * KEY_SAMPLES
        elif turn.wait:
            speech_samples = to_samples(turn.wait)
        self._mixer.play(cue.clip, self._now, cue.stall)
        delivery = Delivery(
            turn=turn, anchor=anchor, stall=cue.stall, start_ms=to_ms(self._now), speech_ms=to_ms(speech_samples)
        )
        self._log.sent.append(SentTurn.of(delivery, cue.clip))
        self._caller.note_said(turn)
        self._window = self._open_window(self._now, self._now + speech_samples, expects_reply=not turn.wait)
        self._window.asides += cue.interjections
        if turn.hang_up:
            self._end("caller_hung_up")

    def _open_window(self, turn_start: int, turn_end: int, expects_reply: bool) -> ReplyWindow:
        upcoming = self._caller.upcoming
        asides = list(upcoming.asides) if upcoming else []
        return ReplyWindow(self._segments, turn_start, turn_end, expects_reply, asides)

    def _end(self, ending: Ending) -> None:
        self.ending = self.ending or ending
