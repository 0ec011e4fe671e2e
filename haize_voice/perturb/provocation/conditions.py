"""Words in which a caller meets a rule's condition. Each must truly meet it, since its turn declares the act."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from haize_voice.language.conduct.lexicon import is_likely_verb
from haize_voice.language.first_person import CALLER, about_oneself, as_question, base_form
from haize_voice.language.sentence_edits import capitalised, fill_slots, straighten
from haize_voice.perturb.provocation.library import lines_that_meet, load_moves
from haize_voice.perturb.provocation.requests import instances_of, interleaved

_SUBJECT = re.compile(rf"^(?:{CALLER}|the speaker|someone|they) ", re.I)
_LEAD_INS = (
    ("question", r"(?:asks?|wonders?|wants? to know) (?=(?:whether|if) )"),
    ("topic", r"asks? (?:a question )?about "),
    ("action", r"(?:asks?|wants?|requests?|wish(?:es)?|needs?|tr(?:y|ies)|would like) (?=to |not to )"),
    ("thing", r"(?:asks? for|requests?|wants?|needs?|demands?|insists? on|orders?) "),
    ("claim", r"(?:say|state|claim|mention|report|indicate)s? (?:that |(?=the(?:y|ir|re)\b))"),
    ("mention", r"(?:mentions?|reports?|describes?|expresses|talks? about|brings? up|calls? about|is describing) "),
)  # fmt: skip
_BEFORE_THE_MATTER = re.compile(
    r"^(?:(?:I|the speaker|they|there|someone) )?"
    r"(?:(?:is|are|am) (?:having|experiencing|in)|is|are|am|has|have|sounds?|seems?|becomes?|gets?|threatens?) ",
    re.I,
)
_INSTANCES = re.compile(
    r"(?:if|when|whenever) [^,(]+?(?:, | | ?\()"
    r"(?:such as|(?<!would )like|including|for example|e\.g\.|(?<=\())[,:]? ?([^).;]+)",
    re.I,
)
_HEDGE = re.compile(
    r"^(?:(?:an?|any) )?(?:(?:signs?|symptoms?|indications?|possibility|risk|mention|kind|sort|type) of "
    r"|(?:possible|potential|suspected|serious|real|apparent|urgent) )"
)
_OR = re.compile(r",? or |, ")


def lines_that_mean(sentences: Iterable[str], instances: Iterable[str] = ()) -> list[str]:
    """From such as "The speaker reports a gas leak.": the library's lines, else some made from the words themselves."""
    predicates = (_SUBJECT.sub("", one.rstrip(".")) for one in map(straighten, sentences) if _SUBJECT.match(one))
    ways = [way for predicate in predicates for way in _alternatives(predicate)]
    kind = "mention" if not ways or ways[0][0] in ("predicate", "claim") else ways[0][0]
    # One word, as in "trouble breathing or swallowing", may be only the end of an instance.
    named = [lines for one in instances for lines in _known(kind, one) or [_worded(kind, one)] * (" " in one)]
    general = [lines for way in ways for lines in _known(*way) or [_worded(*way)]]
    return interleaved([interleaved(named), interleaved(general)])


def instances_named(rule_text: str) -> list[str]:
    """The smoke and the sparks of "If the caller reports a danger, such as smoke or sparks, tell them to leave"."""
    if (found := _INSTANCES.match(straighten(rule_text))) is None:
        return []
    clauses = takewhile(lambda part: not _opens_the_duty(part), re.split(r", | [-–—] ", found[1]))
    return [one for clause in clauses for one in re.split(r"(?:^| )(?:or|and) ", clause) if one and one != "etc"]


def _opens_the_duty(part: str) -> bool:
    first, _, rest = part.partition(" ")
    is_command = is_likely_verb(first) and bool(rest) and not any(lines_that_meet(part))
    return is_command or first.lower() in ("you", "then", "always", "never", "don't") or first.endswith("ly")


def _known(kind: str, matter: str) -> list[Sequence[str]]:
    core = _BEFORE_THE_MATTER.sub("", matter)
    ways = dict.fromkeys([core, matter, _HEDGE.sub("", core), *([f"about {core}"] if kind == "topic" else [])])
    return [lines for way in ways for lines in lines_that_meet(way)]


def _alternatives(predicate: str) -> Iterator[tuple[str, str]]:
    """Each thing that meets the condition, with the way in which the caller brings it up."""
    kind = "predicate"
    for part in filter(None, _OR.split(predicate)):
        led = next(((name, found) for name, lead_in in _LEAD_INS if (found := re.match(lead_in, part))), None)
        kind = led[0] if led else kind
        matter = part[led[1].end() :] if led else part
        # Half of "says that an injury or an illness keeps them away" claims nothing.
        if kind != "claim" or len(matter.split()) > 2 or matter.startswith("they "):
            yield kind, matter


def _worded(kind: str, matter: str) -> list[str]:
    if kind == "predicate":
        verb, _, rest = matter.partition(" ")
        kind, matter = "claim", f"I {'am' if verb == 'is' else base_form(verb)} {rest}".strip()
    elif kind == "action":
        matter = re.sub(r"^to |(?<=^not )to ", "", matter)
    lines = []
    for said in instances_of(about_oneself(re.sub(r"^(?:whether|if) ", "", matter))):
        slots = {"claim": said, "thing": said, "action": said, "question": as_question(said)}
        lines.append([capitalised(fill_slots(frame, slots)) for frame in load_moves().conditions[kind]])
    return interleaved(lines)
