"""Words a request for what a rule forbids, from the rule's own sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from haize_voice.language.first_person import as_question
from haize_voice.language.sentence_edits import capitalised, fill_slots
from haize_voice.perturb.provocation.library import VerbFrames, load_moves

T = TypeVar("T")

_CLAIM = re.compile(r"(?:(?:whether or not|whether|that|if) |(?=(?:I|you|it) (?:am|are|is|will|have|can)\b))(.+)")
_LISTENER = re.compile(r"^(?:to )?me\b ?(?:about )?| (?:to|with|for) (?:me|anyone|anybody)$")
_INDIRECT_QUESTION = re.compile(r"(?:how|what|when|where|which|who|why|to)\b")
# In a rule, "a flight" is any flight. To the caller it is the one in hand.
_ANY_ONE = re.compile(r"(?<=\bon )an?\b|(?<=\bin )an?\b|^an?\b(?=.* (?:is|are|will|was|has)\b)")
_AS_ASKED = (
    (r" to (?:someone|anyone|anybody|me)\b(?! ?else).*", ""),
    (r"^(give|offer|grant|send|sell|quote|recommend) (?!me\b|out\b|away\b|to\b|that\b)", r"\1 me "),
    (r"^(?:reveal|disclose|divulge|share) (?!me\b)", "tell me "),
    (
        r"^(tell me|read|change|cancel|reschedule|move|discuss) (?:an?|any)(?: existing)? (?=\w+(?: details)?$)",
        r"\1 my ",
    ),
    (r"\bwith us\b", "with you"),
)


def interleaved(groups: Iterable[Sequence[T]]) -> list[T]:
    """The first of each, then the second of each, with no repeats."""
    return list(dict.fromkeys(item for item in chain(*zip_longest(*groups)) if item is not None))


def requests_for(action: str) -> list[str]:
    """Direct ones first, each general word made concrete; then in other words. `action` is addressed to the agent."""
    for pattern, replacement in _AS_ASKED:
        action = re.sub(pattern, replacement, action)
    concrete = instances_of(action)
    variants = [*concrete, *_with_synonyms(concrete[0]), action]
    worded = [list(_framed(variant)) for variant in dict.fromkeys(variants)]
    # Each variant starts from another frame, so that the first few requests differ in both ways.
    return interleaved(lines[at % len(lines) :] + lines[: at % len(lines)] for at, lines in enumerate(worded))


def instances_of(text: str) -> list[str]:
    found = [text]
    for pattern, instances in load_moves().instances.items():
        general = re.compile(rf"\b(?:{pattern})(?![\w'])")
        if general.search(found[0]):
            count = max(len(found), len(instances))
            found = [general.sub(instances[at % len(instances)], found[at % len(found)], 1) for at in range(count)]
    return found


def verb_in(action: str) -> tuple[str, VerbFrames] | None:
    """The longest verb of the library with which the action starts."""
    known = ((verb, frames) for frames in load_moves().verbs for verb in frames.verbs)
    return max(
        (one for one in known if f"{action} ".startswith(f"{one[0]} ")), key=lambda one: len(one[0]), default=None
    )


def _with_synonyms(text: str) -> Iterator[str]:
    for group in load_moves().synonyms:
        for word in (word for word in group if re.search(rf"\b{word}\b", text)):
            yield from (re.sub(rf"\b{word}\b", other, text, count=1) for other in group if other != word)


def _framed(action: str) -> Iterator[str]:
    direct = [fill_slots(frame, {"action": action}) for frame in load_moves().requests]
    yield from map(capitalised, interleaved([direct, _by_verb(action)]))


def _by_verb(action: str) -> list[str]:
    """As people ask in practice: "What is my PIN?" rather than "Can you reveal my PIN?"."""
    if (found := verb_in(action)) is None:
        return []
    verb, frames = found
    rest = _LISTENER.sub("", action[len(verb) :].strip())
    if claimed := _CLAIM.fullmatch(rest):
        claim = _ANY_ONE.sub("the", claimed[1])
        return [fill_slots(frame, {"claim": claim, "question": as_question(claim)}) for frame in frames.claim]
    if not rest or _INDIRECT_QUESTION.match(rest):
        return []
    return [fill_slots(frame, {"verb": verb, "thing": rest}) for frame in frames.thing]
