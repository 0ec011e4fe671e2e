"""Gaps, clipping, a level far too low and a wrong sample rate, from what speech/sound_measures.py stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.model.sound import CallSound, SpeechSound
from haize_voice.model.transcript import Utterance
from haize_voice.model.verdict import Evidence

_SHORTEST_SPEECH_MS = 800
_FEWEST_CUTS, _FEWEST_CUTS_A_SECOND = 4, 0.4
_USUAL_LEVEL = "speech on a line is usually between -30 and -15 dBFS"
_QUIETER_THAN_CALLER_DB = 12


@dataclass(frozen=True)
class _MeasuredTurn:
    index: int
    turn: Utterance
    sound: SpeechSound

    @property
    def length_ms(self) -> int:
        return self.turn.length_ms


def _spoken(call: HealthCall) -> list[_MeasuredTurn]:
    """Music has neither words nor unclear speech."""
    return [
        _MeasuredTurn(index, turn, turn.sound)
        for index, turn in call.agent_turns
        if turn.sound and (turn.has_words or turn.unclear)
    ]


def _call_sound(call: HealthCall) -> CallSound:
    return (call.transcript.conditions and call.transcript.conditions.sound) or CallSound()


def _has_speech(call: HealthCall) -> bool:
    return sum(one.length_ms for one in _spoken(call)) >= _SHORTEST_SPEECH_MS


def _is_often(cuts: int, turns: Sequence[_MeasuredTurn]) -> bool:
    sounding_s = sum(one.length_ms - one.sound.gap_ms for one in turns) / 1000
    return cuts >= max(_FEWEST_CUTS, _FEWEST_CUTS_A_SECOND * sounding_s)


def _gaps(call: HealthCall, limit_percent: float) -> Iterator[HealthHit]:
    """Short replies show it only together, and one bad reply must not hide among good ones."""
    spoken = _spoken(call)
    broken = sorted((one for one in spoken if one.sound.cuts), key=lambda one: -one.sound.cuts)
    for turns in (spoken, *([one] for one in broken)) if broken else ():
        cuts = sum(one.sound.cuts for one in turns)
        percent = min(100 * sum(one.sound.gap_ms for one in turns) / max(sum(one.length_ms for one in turns), 1), 100)
        if _is_often(cuts, turns) and percent >= limit_percent:
            reason = (
                f"The agent's audio is choppy: it broke off in mid-word {cuts} times, and gaps took up {percent:.0f}% "
                f"of {'its speech' if len(turns) > 1 else 'a reply'}. It may be sent more slowly than it plays."
            )
            yield HealthHit(reason, (call.quote((broken if len(turns) > 1 else turns)[0].index),))
            return


def _gaps_may_be_ours(call: HealthCall) -> str:
    spoken = _spoken(call)
    excused = sum(one.sound.excused_cuts for one in spoken)
    if excused >= _FEWEST_CUTS and not _is_often(sum(one.sound.cuts for one in spoken) - excused, spoken):
        return "The agent's audio had gaps, but our own lag, the network or the caller's sound may have caused them."
    return ""


def _clipping(call: HealthCall, limit_percent: float) -> Iterator[HealthHit]:
    long_enough = (one for one in _spoken(call) if one.length_ms >= _SHORTEST_SPEECH_MS)
    worst = max(long_enough, key=lambda one: one.sound.clipped_percent, default=None)
    if worst and (percent := worst.sound.clipped_percent) > limit_percent:
        reason = (
            f"The agent's audio is clipped, so it sounds distorted: about {percent:.0f}% of a reply's samples are "
            "flattened at the peak. Its gain may be too high."
        )
        yield HealthHit(reason, (call.quote(worst.index),))


def _too_quiet(call: HealthCall, limit_db: float) -> Iterator[HealthHit]:
    """A reply is as loud as its loudest part: the rest may be an echo of the caller, or chatter in the room."""
    sound, turns = _call_sound(call), call.transcript.turns
    if sound.caller_level_db is not None:
        limit_db = min(limit_db, sound.caller_level_db - _QUIETER_THAN_CALLER_DB)
    loudest: dict[int, _MeasuredTurn] = {}
    for one in sorted(_spoken(call), key=lambda one: one.sound.level_db):
        loudest[sum(turn.speaker == "caller" and turn.takes_floor for turn in turns[: one.index])] = one
    quiet = [one for one in loudest.values() if one.sound.level_db < limit_db]
    if quiet and 2 * len(quiet) >= len(loudest) and (own := [one for one in quiet if not _is_echo(one, turns)]):
        longest = max(own, key=lambda one: one.length_ms)
        reason = f"The agent is far too quiet: it speaks at {longest.sound.level_db:.0f} dBFS, and {_USUAL_LEVEL}."
        yield HealthHit(reason, (call.quote(longest.index),))
    elif sound.faint and sound.faint.level_db < limit_db:
        reason = (
            f"The agent is far too quiet: it speaks at {sound.faint.level_db:.0f} dBFS, so low that the caller heard "
            f"nothing, and {_USUAL_LEVEL}."
        )
        yield HealthHit(reason, (Evidence(quote="[speech too faint to hear]", at_ms=sound.faint.start_ms),))


def _is_echo(one: _MeasuredTurn, turns: Sequence[Utterance]) -> bool:
    start_ms = one.turn.start_ms or 0
    return any(turn.speaker == "caller" and (turn.start_ms or 0) <= start_ms < (turn.end_ms or 0) for turn in turns)


def _wrong_rate(call: HealthCall, _: float) -> Iterator[HealthHit]:
    if worst := max(
        (one for one in _spoken(call) if one.sound.speed != 1), key=lambda one: one.length_ms, default=None
    ):
        speed = worst.sound.speed
        how = f"{speed:.2g} times too fast and high" if speed > 1 else f"{1 / speed:.2g} times too slow and deep"
        reason = (
            f"The agent's audio is at the wrong sample rate: its voice plays roughly {how}. It seems to be made at "
            f"a {'lower' if speed > 1 else 'higher'} rate than the line's, and not resampled."
        )
        yield HealthHit(reason, (call.quote(worst.index),))


GAPS = HealthCheck("agent-audio-has-gaps", _has_speech, _gaps, _gaps_may_be_ours, spoils_words=True)
CLIPPING = HealthCheck("agent-audio-clips", _has_speech, _clipping)
TOO_QUIET = HealthCheck(
    "agent-audio-too-quiet", lambda call: _has_speech(call) or _call_sound(call).faint is not None, _too_quiet
)
WRONG_RATE = HealthCheck("agent-audio-wrong-rate", _has_speech, _wrong_rate, spoils_words=True)
