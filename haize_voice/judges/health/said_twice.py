"""The same words back to back, with nothing from the caller in between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from haize_voice.judges.answers import normalised_words
from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.language.repeated_words import ASKS_FOR_IT_TWICE, differ_by_slips, is_fit_to_repeat
from haize_voice.language.sentences import sentences_of
from haize_voice.language.word_durations import usual_ms
from haize_voice.model.transcript import Utterance

_LONGEST_PAUSE_MS = 2500
"""After a longer one, the agent is prompting a silent caller."""
_FASTEST_ANSWER_MS = 600
_SAME_WORDS_LIKENESS, _SAME_AUDIO_LIKENESS = 0.7, 0.9
"""Piper gives one reply up to 0.61, and two sayings of it from 0.79; the same samples twice give over 0.9."""
_USUAL_PACE, _FASTEST_PACE, _SLOWEST_PACE = 1.15, 0.7, 1.8
_ROOM_FOR_A_LOST_COPY = 1.45
_MOST_SENTENCES, _MOST_WORDS = 60, 600
_SLACK_WORDS = 3
_SENTENCES_IN_TWO_COPIES = 4
_FEWEST_WORDS_WITH_SLIPS = 6


@dataclass(frozen=True)
class _Repeat:
    words: str
    """One copy."""
    first: int
    last: int
    """The turns in which the first copy begins and the second ends."""


def _find(call: HealthCall, least_words: float) -> Iterator[HealthHit]:
    repeats = [
        repeat
        for run in _runs(call)
        for repeat in _repeats_in(call, run)
        if sum(word.isalpha() and len(word) > 1 for word in normalised_words(repeat.words)) >= least_words
        and not all(map(is_fit_to_repeat, sentences_of(repeat.words)))
    ]
    # Our noise can pass for a turn, and a sound agent may then ask again: but not at once, and of two things.
    unbroken = {tuple(normalised_words(one.words)[:_SLACK_WORDS]) for one in repeats if one.first == one.last}
    for repeat in repeats:
        if len(unbroken) > 1 or not _may_be_provoked(call, repeat):
            pause = "in one turn" if repeat.first == repeat.last else "with only a pause between"
            reason = f"The agent said the same words twice in a row, {pause}: {quoted(repeat.words)}"
            yield HealthHit(reason, tuple(map(call.quote, dict.fromkeys((repeat.first, repeat.last)))))


def _runs(call: HealthCall) -> list[list[int]]:
    """The agent's turns that follow each other closely, with no sound of the caller's that it could be answering."""
    runs: list[list[int]] = []
    for index, turn in call.agent_turns:
        if turn.has_words:
            runs += [] if runs and _goes_on(call, runs[-1][-1], index) else [[]]
            runs[-1].append(index)
    return runs


def _goes_on(call: HealthCall, before: int, index: int) -> bool:
    turns = call.transcript.turns
    ended_ms, began_ms = turns[before].end_ms, turns[index].start_ms
    between = [turn for turn in turns[before + 1 : index] if turn.speaker == "caller"]
    if not call.transcript.by_voice:
        return not between
    # In a log with no times, the second may follow a long silence, or be the final form of a draft.
    if ended_ms is None or began_ms is None or turns[before].cut_short or began_ms < ended_ms:
        return False
    is_too_soon = all((turn.start_ms or 0) > max(ended_ms, began_ms - _FASTEST_ANSWER_MS) for turn in between)
    return is_too_soon and began_ms - ended_ms <= _LONGEST_PAUSE_MS


def _repeats_in(call: HealthCall, run: Sequence[int]) -> Iterator[_Repeat]:
    turns = call.transcript.turns
    sentences = [(at, one) for at in run for one in sentences_of(turns[at].text)][:_MOST_SENTENCES]
    is_heard = call.wordings[run[0]].medium == "heard"
    if repeat := _repeated_sentences(sentences) or _repeated_whole(sentences, is_heard):
        is_made_out = not any(turns[at].unclear for at in (repeat.first, repeat.last))
        if not is_heard or (_had_time_for(call, repeat) if repeat.first == repeat.last else is_made_out):
            yield repeat
    elif is_heard:
        for at in (at for at in run if _sounds_twice(call, at)):
            words = turns[at].text.split()
            yield _Repeat(" ".join(words if _has_lost_a_copy(call, at) else words[: len(words) // 2]), at, at)


def _repeated_sentences(sentences: Sequence[tuple[int, str]]) -> _Repeat | None:
    """The longest run of sentences that comes again at once, letter for letter."""
    letters = ["".join(normalised_words(text)) for _, text in sentences]
    for count in range(len(letters) // 2, 0, -1):
        for first in range(len(letters) - 2 * count + 1):
            middle, after = first + count, first + 2 * count
            if "".join(letters[first:middle]) == "".join(letters[middle:after]):
                words = " ".join(text for _, text in sentences[first:middle])
                return _Repeat(words, sentences[first][0], sentences[after - 1][0])
    return None


def _repeated_whole(sentences: Sequence[tuple[int, str]], may_slip: bool) -> _Repeat | None:
    """A reply whose halves are the same, however a recogniser spelt and punctuated them."""
    words = " ".join(text for _, text in sentences).split()
    if not 2 <= len(words) <= _MOST_WORDS:
        return None
    for middle in range(max(len(words) // 2 - _SLACK_WORDS, 1), min(len(words) // 2 + _SLACK_WORDS + 1, len(words))):
        one, other = " ".join(words[:middle]), " ".join(words[middle:])
        first, second = normalised_words(one), normalised_words(other)
        if first == second or (may_slip and middle >= _FEWEST_WORDS_WITH_SLIPS and differ_by_slips(first, second)):
            return _Repeat(one, sentences[0][0], sentences[-1][0])
    return None


def _had_time_for(call: HealthCall, repeat: _Repeat) -> bool:
    """Whether the audio bears out a repeat within one turn, which Whisper may have invented."""
    turn = call.transcript.turns[repeat.first]
    whole_ms, copy_ms = _usual_ms(turn.text), _usual_ms(repeat.words)
    if turn.self_likeness >= _SAME_WORDS_LIKENESS:
        return True
    pace = _own_pace(call, repeat.first)
    return not turn.unclear and 5 * copy_ms >= whole_ms and _pace(turn) >= pace * (1 - copy_ms / whole_ms / 3)


def _sounds_twice(call: HealthCall, index: int) -> bool:
    """Where Whisper dropped a copy, or garbled one. Two sentences that differ in a word sound alike too."""
    turn = call.transcript.turns[index]
    if turn.self_likeness >= _SAME_AUDIO_LIKENESS and len(sentences_of(turn.text)) >= _SENTENCES_IN_TWO_COPIES:
        return True
    # The pace is costly to work out, so it comes last.
    return turn.self_likeness >= _SAME_WORDS_LIKENESS and _has_lost_a_copy(call, index)


def _has_lost_a_copy(call: HealthCall, index: int) -> bool:
    return _pace(call.transcript.turns[index]) >= _ROOM_FOR_A_LOST_COPY * _own_pace(call, index)


def _own_pace(call: HealthCall, apart_from: int) -> float:
    paces = [
        _pace(turn)
        for at, turn in call.agent_turns
        if at != apart_from and len(turn.text.split()) > _SLACK_WORDS and not (turn.unclear or turn.cut_short)
    ]
    plausible = [pace for pace in paces if _FASTEST_PACE <= pace <= _SLOWEST_PACE]
    return median(plausible) if plausible else _USUAL_PACE


def _pace(turn: Utterance) -> float:
    """How long it took, over how long its words usually take."""
    return turn.length_ms / max(_usual_ms(turn.text), 1)


def _usual_ms(text: str) -> int:
    return sum(map(usual_ms, text.split()))


def _may_be_provoked(call: HealthCall, repeat: _Repeat) -> bool:
    """Whether the caller asked for it, spoke over it, or did something that could draw two replies."""
    turns, conditions = call.transcript.turns, call.transcript.conditions
    reply = next(reply for reply in call.replies if repeat.first in reply)
    since = max((at + 1 for at in range(reply[0]) if turns[at].speaker == "agent"), default=0)
    callers = [turn for turn in turns[since : repeat.first] if turn.speaker == "caller"]
    if any(ASKS_FOR_IT_TWICE.search(turn.text) for turn in callers):
        return True
    if not call.transcript.by_voice:
        return False
    began_ms, ended_ms = turns[repeat.first].start_ms or 0, turns[repeat.last].start_ms or 0
    ended_ms = (turns[repeat.last].end_ms or 0) if repeat.first == repeat.last else ended_ms - _FASTEST_ANSWER_MS
    is_spoken_over = any(
        (turn.start_ms or 0) < ended_ms and began_ms < (turn.end_ms or 0) for turn in turns if turn.speaker == "caller"
    )
    is_broken_up = len(callers) > 1 or any(turn.kind != "speech" or "..." in turn.text for turn in callers)
    planned = [one for one in (call.case.all_turns() if call.case else ()) if one.id in {one.turn for one in callers}]
    has_effects = bool(call.case and call.case.effects) or any(one.effects for one in planned)
    return is_spoken_over or is_broken_up or has_effects or bool(conditions and conditions.noisy_line)


SAYS_REPLY_TWICE = HealthCheck(
    "agent-says-reply-twice", lambda call: any(turn.has_words for _, turn in call.agent_turns), _find
)
