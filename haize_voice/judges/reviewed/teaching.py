"""Turns answers into examples. A wrong example would mislead every later call, so in doubt it teaches nothing."""

import re
from collections.abc import Iterator, Sequence

from haize_voice.language.common_words import COMMON
from haize_voice.model.library import entailed_names, known_entries
from haize_voice.model.policy import Behaviour, Policy, Rule
from haize_voice.model.review import ReviewAnswer, ReviewAnswers
from haize_voice.model.verdict import Reading

_STEM_LETTERS = 5


def taught_policy(policy: Policy, answers: ReviewAnswers) -> Policy:
    lessons = [
        lesson
        for rule in policy.enabled_rules
        for answer in answers.values()
        if answer.is_about(rule)
        for lesson in _lessons(answer, rule, policy)
    ]
    taught, entailed = {"behaviours": dict(policy.behaviours), "acts": dict(policy.acts)}, entailed_names(policy)
    labels = {(reading.name, reading.text, is_example) for reading, is_example in lessons}
    for reading, is_example in lessons:
        meaning = _meaning(reading, policy)
        if meaning is None or (reading.name, reading.text, not is_example) in labels:
            continue
        # Examples alone would make a behaviour that has only `means` one that is fitted to them.
        entails = meaning.hypotheses if reading.name in entailed else ()
        lesson = Behaviour.model_validate({"examples" if is_example else "counterexamples": [reading.text]})
        own = taught[reading.side].get(reading.name, Behaviour()).extended_by(lesson)
        taught[reading.side][reading.name] = own.model_copy(update={"entails": entails or own.entails})
    return policy.model_copy(update=taught)


def _lessons(answer: ReviewAnswer, rule: Rule, policy: Policy) -> Iterator[tuple[Reading, bool]]:
    """Each reading, with whether its text shows its behaviour or act."""
    if answer.answer != "false_alarm":
        # A fitted detector that was right has nothing to learn, and fitting it again would only move it.
        entailed = entailed_names(policy)
        yield from ((one, one.shown) for one in answer.readings if one.name in entailed)
    else:
        misread = answer.misread or likely_misread(answer.readings, rule, policy)
        yield from ((one, not one.shown) for one in answer.readings if one.name == misread)


def _meaning(reading: Reading, policy: Policy) -> Behaviour | None:
    """None where there is nothing to teach: the name is gone, or code alone recognises it."""
    meaning = known_entries(policy, reading.side).get(reading.name)
    if meaning is None or not reading.text.strip():
        return None
    return None if (meaning.is_exact or meaning.states or meaning.misstates) and not meaning.entails else meaning


def teachable(readings: Sequence[Reading], policy: Policy) -> list[Reading]:
    return [reading for reading in readings if _meaning(reading, policy)]


def likely_misread(readings: Sequence[Reading], rule: Rule, policy: Policy) -> str | None:
    """The reading that a false alarm corrects, where only one is a likely cause."""
    entailed = entailed_names(policy)
    is_outright = not any(part.after or part.only_after or part.when or part.unless for part in rule.parts)
    suspects = [one for one in readings if one.name in entailed] or (list(readings) if is_outright else [])
    # Where a step was missed in words that have nothing to do with it, the nearest turn is probably not the one.
    likely = [one for one in teachable(suspects, policy) if one.shown or _is_on_the_subject(one, policy)]
    compares = any(part.compares for part in rule.parts)
    return likely[0].name if len(suspects) == len(likely) == 1 and not compares else None


def _is_on_the_subject(reading: Reading, policy: Policy) -> bool:
    meaning = known_entries(policy, reading.side)[reading.name]
    return bool(_stems(reading.text) & _stems(" ".join([meaning.means, *meaning.entails])) - _stems("speaker agent"))


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in re.findall(r"[^\W\d]{4,}", text.lower()) if not COMMON.fullmatch(word)}
