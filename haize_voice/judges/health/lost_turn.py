"""The caller speaks again just as a reply starts, and the agent never answers that turn, or the next."""

from collections.abc import Iterator
from dataclasses import dataclass

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.health.timeline import Timeline, in_seconds, words_of
from haize_voice.judges.timed_turns import TimedTurn
from haize_voice.language import waiting
from haize_voice.language.asking import cues
from haize_voice.language.asking.topics import simplified

_AT_THE_START_MS = 1000
_BEFORE_THE_REPLY_MS = 3000
_LONGEST_FRAGMENT_MS = 1500
_LONGEST_LATENCY_MS = 6000
_SHORTEST_TURN_MS = 700
"""An agent may take less for a noise."""
_WORDED_ASIDES = frozenset(f"[{words}]" for words in waiting.INTERJECTIONS.values())


@dataclass(frozen=True)
class _Collision:
    said: TimedTurn
    reply: TimedTurn | None
    """Absent where the caller went on before any of it had played."""
    unanswered: TimedTurn | None = None
    """The turn that such a reply was due to."""

    @property
    def stopped_the_reply(self) -> bool:
        """An agent that cannot be interrupted may ignore what is said under its voice."""
        if (reply := self.reply) is None:
            return True
        is_fragment = reply.length_ms <= _LONGEST_FRAGMENT_MS and not reply.text.endswith("?")
        return reply.turn.cut_short or (is_fragment and reply.end_ms < self.said.end_ms)


def _collisions(line: Timeline) -> Iterator[_Collision]:
    for before, said in zip([None, *line.caller], line.caller if line.is_ours and line.is_fair else (), strict=False):
        has_words = said.turn.kind == "speech" or said.text in _WORDED_ASIDES
        onsets_ms = [said.start_ms, *(end_ms for _, end_ms in said.turn.pauses_ms)]
        starting = (*line.said_after(before)[:1], *line.said_after(said)[:1])
        met = (one for one in starting if any(abs(at_ms - one.start_ms) <= _AT_THE_START_MS for at_ms in onsets_ms))
        if reply := next((one for one in met if one.overlaps(said)), None):
            yield from [_Collision(said, reply)] if has_words else []
        elif said.turn.kind == "aside" and before and _awaits_reply(line, before, said.start_ms):
            yield _Collision(said, None, before)


def _awaits_reply(line: Timeline, said: TimedTurn, at_ms: int) -> bool:
    return _is_plain_to_hear(line, said) and not line.said_after(said) and at_ms - said.end_ms <= _BEFORE_THE_REPLY_MS


def _find(call: HealthCall, limit: float) -> Iterator[HealthHit]:
    line = Timeline(call)
    for collision in _collisions(line):
        said, reply = collision.said, collision.reply
        met = f"just as the agent began {quoted(reply.text)}" if reply and reply.text else "just as a reply was due"
        cause = f"The agent lost a turn. The caller {'coughed' if said.text == '[cough]' else 'spoke again'} {met}, and"
        is_audible = said.turn.kind == "aside" or _is_plain_to_hear(line, said)
        if collision.stopped_the_reply and is_audible and (loss := _loss(line, said)):
            lost = collision.unanswered or said
            reason = f"{cause} the agent dropped its reply, never answered {quoted(lost.text.strip('[]'))}, and {loss}."
            quotes = tuple(map(call.quote, sorted({lost.index, said.index})))
            yield HealthHit(reason, quotes, depends_on=(lost.index,))
        elif (then := line.next_sound(said)) and (loss := _later_loss(line, then)):
            reason = f"{cause} the next turn, {quoted(then.text)}, got no answer: the agent {loss}."
            yield HealthHit(reason, (call.quote(said.index), call.quote(then.index)), depends_on=(then.index,))


def _is_plain_to_hear(line: Timeline, said: TimedTurn) -> bool:
    return said.turn.kind == "speech" and said.length_ms >= _SHORTEST_TURN_MS and line.is_undistorted(said)


def _loss(line: Timeline, said: TimedTurn) -> str:
    """What the agent did in place of answering. After taking its leave, it owes nothing."""
    earlier = simplified(words_of([one for one in line.agent if one.start_ms < said.end_ms][-2:]))
    if cues.GOODBYE.search(earlier) or cues.HANDOVER.search(earlier):
        return ""
    until = line.next_sound(said)
    until_ms = until.start_ms if until else line.end_ms
    after = [one for one in line.agent if one.end_ms > said.end_ms + _AT_THE_START_MS / 2 and one.start_ms < until_ms]
    if after:
        is_prompt = after[0].start_ms >= said.end_ms and waiting.asks_if_there(after[0].text)
        return f"only asked {quoted(after[0].text)}" if is_prompt else ""
    silence_ms = until_ms - said.end_ms
    if silence_ms <= _LONGEST_LATENCY_MS + line.lag_ms or (until and _is_a_late_reply(line, until)):
        return ""
    return f"was silent for {in_seconds(silence_ms)}"


def _is_a_late_reply(line: Timeline, again: TimedTurn) -> bool:
    """A reply that was only slow comes while the caller is trying again."""
    return any(one.start_ms < again.end_ms and not waiting.asks_if_there(one.text) for one in line.said_after(again))


def _later_loss(line: Timeline, said: TimedTurn) -> str:
    if not (_is_plain_to_hear(line, said) and line.is_in_the_clear(said) and (loss := _loss(line, said))):
        return ""
    # An agent that has nothing to say to these words, or has died, would be silent without the collision.
    again = [one for one in line.caller if one.index > said.index and one.text == said.text]
    is_alive = line.said_after(said) or any(line.said_after(one) for one in again)
    return loss if is_alive else ""


CHECK = HealthCheck("agent-loses-turn", lambda call: any(_collisions(Timeline(call))), _find)
