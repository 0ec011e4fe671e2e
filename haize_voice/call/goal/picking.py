"""Words a pick among listed options in the manner that a case chose."""

from collections.abc import Sequence

from haize_voice.call.goal.answer import Answer
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.known_fact import sentence
from haize_voice.language.kinds.base import CORRECTION

_PLACES = ("first", "second", "third")
_LONGEST_OPTION_WORDS = 6
_TRIES_BY_NAME = 2


def in_picking_manner(answer: Answer, picked: str, options: Sequence[str], memory: CallerMemory) -> Answer:
    """Only the first time, since people put plainly what was not understood."""
    is_plain_list = len(options) > 1 and all(len(one.split()) <= _LONGEST_OPTION_WORDS for one in options)
    # Where the word itself is twice misheard, its place in the list may get through.
    is_misheard = memory.by_voice and any(memory.given[name] == _TRIES_BY_NAME for name in answer.facts)
    is_first = not memory.has_picked & answer.facts
    if not is_plain_list or picked not in options or not answer.turn.say or not (is_first or is_misheard):
        return answer
    memory.has_picked |= answer.facts
    place = options.index(picked)
    other = options[place - 1]
    match "by_place" if is_misheard else memory.conduct.picks:
        case "by_place" | "after_others":
            word = _PLACES[place] if place < len(_PLACES) else "last" if picked == options[-1] else ""
            return answer.worded(lines.BY_PLACE.format(word), keep=(word,)) if word else answer
        case "ruling_out":
            return answer.worded(sentence(lines.RULING_OUT.format(other, sentence(picked)[:-1])), keep=("negation",))
        case "switching" if cues.ASKS_FOR_A_CHANGE.search(memory.goal):
            return answer.worded(lines.SWITCHING.format(options[0 if place else 1], picked), keep=("from",))
        case "with_a_slip":
            return answer.worded(sentence(other + CORRECTION + picked), keep=("mean",))
    return answer
