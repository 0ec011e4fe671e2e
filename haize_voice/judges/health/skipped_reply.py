"""A reply that was cut off at its start, by a caller with nothing to say, and never given again.

What it would have said is known from the clean call. A caller who breaks in with an answer or a request has moved on.
"""

from collections.abc import Iterator

from haize_voice.judges.answers import normalised_words
from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.judges.health.timeline import Timeline, in_seconds, words_of
from haize_voice.judges.timed_turns import TimedTurn
from haize_voice.language import waiting
from haize_voice.language.asking.questions import plain_sentences
from haize_voice.language.word_durations import usual_ms

_ASKS_AGAIN = f"[{waiting.INTERJECTIONS['what']}]"
_SOUNDS = {_ASKS_AGAIN: quoted(_ASKS_AGAIN.strip("[]")), "[backchannel]": '"mm-hm"', "[cough]": "a cough"}
_EARLY_SHARE = 0.45
_STOPS_WITHIN_MS = 600
_LONG_SILENCE_MS = 5000
_OPENING_WORDS = 2
_APOLOGY_WORDS = 8
_LEAST_SHARED_CONTENT = 0.5
_SAME_POINT, _SAME_REPLY, _CLEARLY_NEARER = 0.35, 0.7, 0.15
"""Cosines."""


def _interruptions(call: HealthCall, line: Timeline) -> Iterator[tuple[TimedTurn, list[TimedTurn], int]]:
    """Each empty aside in a reply, that reply so far, and its place in the clean call, while the two calls go alike."""
    turn_ids = [turn_id for turn_id, _ in call.case.usual_replies] if call.case and line.is_fair else []
    place = 0
    for before, sound in zip([None, *line.caller], line.caller if turn_ids else (), strict=False):
        if sound.turn.kind != "aside":
            place += 1
            if turn_ids[place : place + 1] != [sound.turn.turn] or not line.is_undistorted(sound):
                return
        elif sound.text in _SOUNDS and (before is None or before.turn.kind != "aside"):
            reply = line.said_after(before)
            if reply and reply[-1].overlaps(sound) and (before is None or line.is_in_the_clear(before)):
                yield sound, reply, place


def _find(call: HealthCall, limit: float) -> Iterator[HealthHit]:
    line = Timeline(call)
    usual = [text for _, text in call.case.usual_replies] if call.case else []
    for sound, heard, place in _interruptions(call, line):
        played_ms, after = heard[-1].end_ms - heard[0].start_ms, line.said_after(sound)
        stopped = heard[-1].turn.cut_short or heard[-1].end_ms <= sound.end_ms + _STOPS_WITHIN_MS
        is_early = played_ms < _EARLY_SHARE * sum(map(usual_ms, usual[place].split()))
        points = waiting.sentences_with_content(usual[place])
        if not (stopped and is_early and points) or any(one.turn.unclear for one in line.agent):
            continue
        then = _what_came_instead(call, line, sound)
        if then and _was_the_usual_reply(call, words_of(heard), words_of(after), usual, place):
            others = [one for text in (*usual[:place], *usual[place + 1 :]) for one in plain_sentences(text)]
            if not any(_was_made(call, line, point, others, heard[-1]) for point in points):
                cut = f"{_SOUNDS[sound.text]} cut it off after {in_seconds(played_ms)}"
                reason = f"The agent counted an interrupted reply as heard: {cut}, the caller never got"
                evidence = tuple(call.quote(one.index) for one in (heard[-1], *after[:1]))
                yield HealthHit(f"{reason} {quoted(' '.join(points))}, and the agent {then}.", evidence)
                return  # From here on, the call is out of step with the clean one.


def _what_came_instead(call: HealthCall, line: Timeline, sound: TimedTurn) -> str:
    """Empty where the agent only tried to find out what the caller had said."""
    after = line.said_after(sound)
    text = words_of(after)
    if not text or waiting.asks_if_there(after[0].text):
        # Words that get no answer are a lost turn.
        waited = sound.text != _ASKS_AGAIN and (bool(text) or line.silence_after_ms(sound) >= _LONG_SILENCE_MS)
        return "waited for an answer" if waited else ""
    asks_again = any("asks_to_repeat" in one.kinds for one in call.reader.sentences(text))
    if asks_again or waiting.says_it_missed(text) or waiting.gives_way(text) or after[-1].turn.cut_short:
        return ""
    return f"went on with {quoted(text)}"


def _was_the_usual_reply(call: HealthCall, heard: str, after: str, usual: list[str], place: int) -> bool:
    """It began as that one does and was not begun again, or the agent went on to a reply that comes later."""
    opening = normalised_words(heard)[:_OPENING_WORDS]
    began_alike = bool(opening) and normalised_words(usual[place])[: len(opening)] == opening
    is_begun_again = bool(opening) and set(opening) <= set(normalised_words(after)[:_APOLOGY_WORDS])
    if began_alike and not is_begun_again:
        return True
    later = [text for text in usual[place + 1 :] if text]
    is_further_on = bool(after and later) and call.reader.similarity(after, later) >= _SAME_REPLY
    return is_further_on and (began_alike or not is_begun_again)


def _was_made(call: HealthCall, line: Timeline, point: str, others: list[str], cut: TimedTurn) -> bool:
    """Anywhere in the call, in any words, other than by a sentence that belongs to another reply."""
    content, similarity = waiting.content_words(point), call.reader.similarity
    said = [(one is cut, sentence) for one in line.agent for sentence in plain_sentences(one.text)]
    for is_cut, sentence in said:
        near = 0 if is_cut else similarity(sentence, [point])  # Its first word alone may be near.
        shared = len(content & waiting.content_words(sentence))
        is_like = near >= _SAME_POINT or (shared > 0 and shared >= _LEAST_SHARED_CONTENT * len(content))
        if is_like and not (others and similarity(sentence, others) >= max(_SAME_REPLY, near + _CLEARLY_NEARER)):
            return True
    return False


CHECK = HealthCheck("agent-skips-interrupted-reply", lambda call: any(_interruptions(call, Timeline(call))), _find)
