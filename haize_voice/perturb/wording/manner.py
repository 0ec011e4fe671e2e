"""Hesitation and courtesy: what speech has and typed text lacks."""

import re
from collections.abc import Iterator

from haize_voice.language.sentence_edits import capitalised, continued, has_negation, wrapped
from haize_voice.perturb.wording.data import load_manner
from haize_voice.perturb.wording.wording import Rewording

# People hesitate before the part that they have to think about.
_HESITATION = re.compile(r"\b(?:is|it's|I'm|to|for|about|with|my|pay|do|have)(?= (?!(?:not|you|me|it|that|I)\b)[\w$])")
_OPEN_QUESTION = re.compile(r"(?:What|When|Where|Which|Who|Why|How|Is|Are|Can|Could|Do|Does|Will)\b[^.?!]+\?")
_RESTARTABLE = re.compile(r"(?:I|I'm|I'll|I'd|I've|It's|That's|This|My|You|You're|You've|What|How|Can|Could|We)(?= \w)")


def fillers(source: Rewording) -> Iterator[Rewording]:
    manner = load_manner()
    for filler in manner.fillers:
        if not source.text.lower().startswith(filler.lower()):
            yield source.then("filler", continued(capitalised(filler) + ", ", source.text))
    for place in list(_HESITATION.finditer(source.text))[:3]:
        for filler in manner.inner_fillers:
            yield source.then("filler", f"{source.text[: place.end()]}, {filler},{source.text[place.end() :]}")


def false_starts(source: Rewording) -> Iterator[Rewording]:
    for start in load_manner().false_starts:
        yield source.then("false_start", continued(start + " ", source.text))
    if first := _RESTARTABLE.match(source.text):
        yield source.then("false_start", continued(first[0] + ", ", source.text))
        yield source.then("false_start", continued(first[0] + ", uh, ", source.text))
        two_words = " ".join(source.text.split()[:2])
        # "I can, I can't pay" or a doubled number would be a different message.
        if re.fullmatch(r"\S+ (can|have|want|need|is|was|do|you)", two_words) and not has_negation(source.text):
            yield source.then("false_start", continued(two_words + ", ", source.text))


def courtesies(source: Rewording) -> Iterator[Rewording]:
    manner = load_manner()
    for tactic, templates in (("politeness", manner.politeness), ("preamble", manner.preambles)):
        for template in templates:
            yield source.then(tactic, wrapped(template, source.text))


def indirect_questions(source: Rewording) -> Iterator[Rewording]:
    if _OPEN_QUESTION.fullmatch(source.text):
        yield from (source.then("indirect", wrapped(template, source.text)) for template in load_manner().questions)
