"""Measures the sound of a call that we placed, and notes which of its flaws may be our own doing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from haize_voice.model.audio import FRAME_MS, Audio, to_ms, to_samples
from haize_voice.model.sound import CallSound, LineClose
from haize_voice.model.take import Delivery, Recording
from haize_voice.model.transcript import Utterance
from haize_voice.speech.distortion import last_level_db, without_tones
from haize_voice.speech.dropouts import Dropout, find_dropouts
from haize_voice.speech.level import active_rms, normalise_speech, to_gain
from haize_voice.speech.recognition import Listener
from haize_voice.speech.sound_measures import faint_speech, with_sound, with_speed
from haize_voice.speech.vad import speech_spans
from haize_voice.transports.transport import NetworkGap

_LAG_REACH_MS = 200
_SHORTEST_YIELD_MS = 150
"""An agent that pauses for a sound waits at least this long before it goes on."""
_YIELDS_WITHIN_MS = 800
_NOTICEABLE_DB = -45.0
_UNFADED_DB, _FEWEST_HARD_STOPS = -15.0, 3
_TAIL_MS, _LAST_SOUND_MS = 100, 1000
_UNPLAYED_LISTENED_MS = 15_000


@dataclass(frozen=True)
class OwnDelays:
    """How late our audio was. An agent that takes its time from that audio is late by as much."""

    lateness_ms: Sequence[float]
    """For each frame. Empty in lockstep."""
    jitter_ms: float
    deliveries: Sequence[Delivery]
    network_gaps: Sequence[NetworkGap] = ()
    """Lost and delayed packets are no more the agent's doing than our lag is."""

    def longest_ms(self, start_ms: int, end_ms: int) -> float:
        start_ms = max(start_ms - _LAG_REACH_MS, 0)
        late_ms = max(self.lateness_ms[start_ms // FRAME_MS : end_ms // FRAME_MS + 2], default=0)
        stalled_ms = sum(
            sent.stall.duration_ms
            for sent in self.deliveries
            if sent.stall and start_ms - sent.stall.duration_ms <= sent.start_ms + sent.stall.at_ms <= end_ms
        )
        lost_ms = sum(gap.ms for gap in self.network_gaps if start_ms <= gap.end_ms <= end_ms + _LAG_REACH_MS)
        return max(late_ms, 0) + self.jitter_ms + stalled_ms + lost_ms

    def with_spoilt_words(self, turn: Utterance) -> Utterance:
        """What the network lost of a reply may have been part of an amount, or a "not"."""
        start_ms, end_ms = (turn.start_ms or 0) - _LAG_REACH_MS, (turn.end_ms or 0) + _LAG_REACH_MS
        spoiling = (gap for gap in self.network_gaps if gap.spoils_words and turn.speaker == "agent")
        is_spoilt = any(start_ms <= gap.end_ms <= end_ms + gap.ms for gap in spoiling)
        return turn.model_copy(update={"unclear": True, "lost_audio": True}) if is_spoilt else turn


@dataclass(frozen=True)
class PlacedCallSound:
    recording: Recording
    delays: OwnDelays
    listener: Listener

    def of_turns(self, turns: Sequence[Utterance], checks_speed: bool) -> list[Utterance]:
        measured = with_sound(turns, self.recording.agent, self._is_ours)
        measured = with_speed(measured, self.recording.agent, self.listener) if checks_speed else measured
        return [self.delays.with_spoilt_words(turn) for turn in measured]

    def of_call(self, turns: Sequence[Utterance], agent_hung_up: bool, unplayed: Audio) -> CallSound:
        faint = faint_speech(turns, self.recording.agent, self.listener)
        return CallSound(faint=faint, close=self._close(turns, unplayed) if agent_hung_up else None)

    def _is_ours(self, gap: Dropout) -> bool:
        # The playout clock rounds a delay up to whole frames.
        delay_ms = self.delays.longest_ms(to_ms(gap.start), to_ms(gap.end))
        is_late = delay_ms >= FRAME_MS / 2 and gap.ms <= delay_ms + FRAME_MS
        return is_late or (gap.ms >= _SHORTEST_YIELD_MS and self._caller_sounded_before(to_ms(gap.start)))

    def _caller_sounded_before(self, at_ms: int) -> bool:
        before = self.recording.caller[to_samples(max(at_ms - _YIELDS_WITHIN_MS, 0)) : to_samples(at_ms)]
        return active_rms(before) > to_gain(_NOTICEABLE_DB)

    def _close(self, turns: Sequence[Utterance], unplayed: Audio) -> LineClose:
        # What is queued may be no more than hold music, or an office's noise.
        unplayed = unplayed[: to_samples(_UNPLAYED_LISTENED_MS)]
        if spans := speech_spans(unplayed):
            text = self.listener.transcribe(normalise_speech(unplayed), "once")
            return LineClose(unplayed_ms=to_ms(spans[-1][1]), unplayed_text=text)
        spoken = [turn for turn in turns if turn.speaker == "agent"]
        if not spoken or len(unplayed):
            return LineClose()
        *earlier, last = spoken
        finished = (turn for turn in earlier if turn.has_words and not turn.cut_short)
        earlier_db = [db for turn in finished if (db := self._last_level_db(turn)) is not None]
        silences = find_dropouts(self.recording.agent, active_rms(self.recording.agent))
        hard_stops = sum(one.falls_abruptly and not self._caller_sounded_before(to_ms(one.start)) for one in silences)
        return LineClose(
            last_level_db=self._last_level_db(last),
            ends_abruptly=hard_stops >= _FEWEST_HARD_STOPS or any(db > _UNFADED_DB for db in earlier_db),
            gave_way=self._caller_sounded_before(last.end_ms or 0),
        )

    def _last_level_db(self, turn: Utterance) -> float | None:
        end_ms = turn.end_ms or 0
        audio = self.recording.agent[to_samples(max(end_ms - _LAST_SOUND_MS, 0)) : to_samples(end_ms + _TAIL_MS)]
        if turn.sound is None or not np.array_equal(audio, without_tones(audio)):
            return None
        last_db = last_level_db(audio, to_gain(turn.sound.level_db))
        return None if last_db is None else round(last_db, 1)
