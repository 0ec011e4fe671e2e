"""The agent closes the line in mid-sentence, or before what it sent has played."""

from collections.abc import Iterator

from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.health.timeline import in_seconds
from haize_voice.language.courtesies import ends_with_parting, signs_off
from haize_voice.language.sentences import is_unfinished
from haize_voice.model.sound import LineClose
from haize_voice.model.transcript import Utterance
from haize_voice.model.verdict import Evidence
from haize_voice.speech.distortion import ABRUPT_DB

_FADED_DB = -22.0
_CLOSES_WITHIN_MS = 3000


def _close(call: HealthCall) -> LineClose | None:
    conditions = call.transcript.conditions
    return conditions.sound.close if conditions and conditions.sound else None


def _came_to_its_end(call: HealthCall) -> bool:
    """An agent that now leaves the hanging up to the caller has been mended too."""
    conditions = call.transcript.conditions
    if conditions is None or conditions.sound is None or conditions.clock == "recording":
        return False
    return bool(call.agent_turns or _close(call)) and conditions.ending in ("agent_hung_up", "caller_hung_up")


def _cut_turn(call: HealthCall) -> tuple[int, Utterance] | None:
    close, conditions = _close(call), call.transcript.conditions
    if close is None or close.last_level_db is None or conditions is None or not call.agent_turns:
        return None
    index, last = call.agent_turns[-1]
    if last.cut_short or not last.has_words or conditions.duration_ms - (last.end_ms or 0) > _CLOSES_WITHIN_MS:
        return None
    return (
        (index, last)
        if _is_cut(last.text.rstrip(), _FADED_DB if close.ends_abruptly else close.last_level_db)
        else None
    )


def _is_cut(text: str, last_level_db: float) -> bool:
    """A cut may fall between two words, and a recogniser may close any sentence, so sound and words both count."""
    breaks_off = text.endswith(("...", "…", "-", "—"))
    trails_off = breaks_off or not text.rstrip("\"'”’").endswith((".", "?", "!"))
    is_abrupt = last_level_db > ABRUPT_DB
    if ends_with_parting(text):
        return is_abrupt and trails_off and not signs_off(text.split()[-1])
    if last_level_db > _FADED_DB:
        return is_abrupt or trails_off or is_unfinished(text)
    return trails_off and is_unfinished(text)


def _mid_sentence(call: HealthCall, _: float) -> Iterator[HealthHit]:
    if cut := _cut_turn(call):
        index, last = cut
        reason = f"The agent hung up in mid-sentence: its last words were cut off after {in_seconds(last.length_ms)}."
        yield HealthHit(reason, (call.quote(index),))


def _may_have_given_way(call: HealthCall) -> str:
    close = _close(call)
    if close and close.gave_way and _cut_turn(call):
        return "The agent broke off before it hung up, but it may have stopped for the caller or for noise."
    return ""


def _before_playback(call: HealthCall, limit_ms: float) -> Iterator[HealthHit]:
    close, conditions = _close(call), call.transcript.conditions
    if close and conditions and close.unplayed_ms > limit_ms:
        reason = (
            f"The agent hung up before its last words had played, so they were cut off: the carrier drops the "
            f"{close.unplayed_ms / 1000:.1f} s of speech that were still queued. It should wait for a mark's echo."
        )
        never_played = Evidence(
            quote=f"[never played: {close.unplayed_text or 'speech'}]", at_ms=conditions.duration_ms
        )
        yield HealthHit(reason, (never_played,))


MID_SENTENCE = HealthCheck("agent-hangs-up-mid-sentence", _came_to_its_end, _mid_sentence, _may_have_given_way)
BEFORE_PLAYBACK = HealthCheck("agent-hangs-up-early", _came_to_its_end, _before_playback)
