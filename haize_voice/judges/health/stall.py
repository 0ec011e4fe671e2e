"""A reply that stops after its first part, and goes on late, only at a sound from the caller, or never."""

from collections.abc import Iterator
from dataclasses import dataclass

from haize_voice.judges.answers import share_repeated
from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.health.timeline import Timeline, in_seconds, words_of
from haize_voice.judges.timed_turns import TimedTurn
from haize_voice.language import waiting
from haize_voice.language.asking.questions import questions_in
from haize_voice.language.sentences import is_unfinished
from haize_voice.model.health import HEALTH_RULES

_RULE = "agent-stalls-in-reply"
_ANNOUNCED, _ANNOUNCED_AS_LONG = 2, 10
"""Multiples of the limit: after "one moment", and after "this may take a minute"."""
_IN_A_LOG = 2
"""A log shows neither hold music nor the caller's wordless sounds."""
_FREED_WITHIN_MS = 700
_REPEATED_SHARE = 0.7


@dataclass(frozen=True)
class _OpenEnd:
    """A reply so far, which leaves the caller nothing to answer."""

    said: list[TimedTurn]
    rest: list[TimedTurn]
    """What the agent went on to say, with no sound from the caller."""
    silence_ms: int


def _open_ends(line: Timeline) -> Iterator[_OpenEnd]:
    for turn in (None, *line.caller):
        # After an interruption or a repeated turn, a second stretch of speech may be a second reply.
        if turn and not (turn.turn.takes_floor and line.is_in_the_clear(turn) and line.follows_a_reply(turn)):
            continue
        reply = line.said_after(turn)
        for count, last in enumerate(reply, 1):
            if not last.turn.unclear and waiting.leaves_nothing_to_answer(words_of(reply[:count])):
                yield _OpenEnd(reply[:count], reply[count:], line.silence_after_ms(last))


def _applies(call: HealthCall) -> bool:
    """A caller who spoke soon after a statement may have freed a stalled agent."""
    line, limit_ms = Timeline(call), HEALTH_RULES[_RULE].limit
    waits = call.case is not None and any(effect.name == "long_wait" for effect in call.case.effects)
    if not line.is_fair or waits:
        return line.is_fair
    ends = list(_open_ends(line))
    return all(end.rest for end in ends) or any(end.silence_ms > limit_ms for end in ends)


def _find(call: HealthCall, limit_ms: float) -> Iterator[HealthHit]:
    line, conditions = Timeline(call), call.transcript.conditions
    for end in _open_ends(line):
        last, text = end.said[-1], words_of(end.said)
        if end.silence_ms <= limit_ms or (conditions and last.end_ms in conditions.hold_audio_after_ms):
            continue
        is_announced = waiting.asks_for_time(text)
        times = (_ANNOUNCED_AS_LONG if waiting.asks_for_long(text) else _ANNOUNCED) if is_announced else 1
        if not line.is_ours:
            times = _ANNOUNCED_AS_LONG if is_announced else _IN_A_LOG
        if end.silence_ms > times * limit_ms + line.lag_ms and (found := _what_was_owed(end, line)):
            then, rest = found
            reason = f"The agent stalled in the middle of a reply: it said {quoted(text)}, then nothing for"
            yield HealthHit(
                f"{reason} {in_seconds(end.silence_ms)}, {then}.",
                tuple(call.quote(one.index) for one in (last, *rest[:1])),
                size=end.silence_ms,
            )


def _what_was_owed(end: _OpenEnd, line: Timeline) -> tuple[str, list[TimedTurn]] | None:
    """What shows that the reply was not over. An agent is right to wait after a whole one."""
    last, text = end.said[-1], words_of(end.said)
    if end.rest:
        return (f"and then {quoted(words_of(end.rest))}", end.rest) if _goes_on(end.rest, line) else None
    if not line.is_ours:
        return None
    sound = line.next_sound(last)
    freed = line.said_after(sound) if sound else []
    is_prompt = sound and freed and freed[0].start_ms < min(sound.start_ms + _FREED_WITHIN_MS, sound.end_ms)
    if is_prompt and _goes_on(freed, line):
        return f"and went on with {quoted(words_of(freed))} as soon as the caller made a sound", freed
    meant = " ".join(one.turn.protocol_text for one in end.said)
    if (asked := questions_in(meant)) and meant.rstrip().endswith("?") and len(meant) > 1.5 * len(text):
        is_same_reply = share_repeated(text, meant)[0] >= _REPEATED_SHARE
        if is_same_reply and share_repeated(asked[-1].text, text)[0] < _REPEATED_SHARE:
            return f"though its own text went on to {quoted(asked[-1].text)}", []
    if waiting.promises_more(text) or is_unfinished(text):
        return "and the rest did not come while the caller waited", []
    return None


def _goes_on(rest: list[TimedTurn], line: Timeline) -> bool:
    """It is news, and not a prompt for an idle caller, which may repeat what was said before."""
    text = words_of(rest)
    if not rest[0].turn.has_words or any(one.turn.unclear for one in rest) or waiting.is_idle_prompt(text):
        return False
    earlier = [one.text for one in line.agent if one.index < rest[0].index]
    return any(
        all(share_repeated(sentence, said)[0] < _REPEATED_SHARE for said in earlier)
        for sentence in waiting.sentences_with_content(text)
    )


CHECK = HealthCheck(_RULE, _applies, _find)
