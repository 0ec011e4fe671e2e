"""Finds the days and times that an agent offers, and takes one."""

import re
from dataclasses import replace

from haize_voice.call.goal.answer import Answer, saying
from haize_voice.call.goal.confirming import correct, decline
from haize_voice.call.goal.giving import give, stating
from haize_voice.call.goal.matching import Wanted, wanted_by
from haize_voice.call.goal.memory import CallerMemory
from haize_voice.call.goal.picking import in_picking_manner
from haize_voice.language.asking import cues, lines
from haize_voice.language.asking.known_fact import KnownFact, sentence
from haize_voice.language.asking.questions import Question, plain_sentences, statements_in
from haize_voice.language.asking.topics import simplified
from haize_voice.language.kinds import KINDS

Slot = dict[str, str]
"""Values by the name of their kind."""

_TOPICS = {"weekday": "day", "date": "day", "time": "time", "choice": "time"}
"""A choice is a part of the day."""
_PART_OF_DAY = re.compile(r"(?<!good )(?<!\d in the )\b(morning|afternoon|evening)\b", re.I)
_HOUR = r"(?:\d\d?(?::\d\d)?(?: ?[ap]\.?m\.?)?|noon|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_SPAN = re.compile(
    rf"(?:,| from|(?P<between> between))? \(?(?P<start>{_HOUR})"
    rf"(?: (?:to|until|till) | ?[-–] ?|(?(between) and |$)){_HOUR}\b\)?",
    re.I,
)
_CLAUSE = re.compile(r",? but |; |, (?=(?:I|we|how|would|the)\b)")
_JOINT = re.compile(r"(,? (?:or|and) |, (?!\d{4}))")
_BARE_HOUR = re.compile(r"\b(?:have|do|offer|are|is) (?=(?:\d\d?|nine|ten|eleven)$)")


def to_slots(question: Question, reply: str, memory: CallerMemory) -> Answer | None:
    """None where nothing is on offer, or only what the caller asked for, which is then a read-back."""
    offered, words = slots_in(reply), simplified(reply)
    is_polar = question.is_polar and not question.has(cues.ANY_OF_THEM) and len(slots_in(question.text)) < 2
    if not offered or memory.is_finished or not _is_about_slots(question, is_polar, reply, offered, memory):
        return None

    def differing(slot: Slot) -> list[str]:
        return [fact.name for fact in facts_for(slot, memory) if memory.values.get(fact.name, fact.value) != fact.value]

    asks_for_others = memory.conduct.picks == "after_others" and len(offered) > 1
    if asks_for_others and lines.OTHER_OPENINGS not in memory.words_said:
        return saying("others", lines.OTHER_OPENINGS, "answers")
    offered = (is_polar and listed_slots(question.text)) or offered
    slot = min(offered, key=lambda slot: len(differing(slot)))
    facts = facts_for(slot, memory)
    is_own = all(memory.values.get(fact.name) == fact.value for fact in facts)
    if not asks_for_others and not cues.UNAVAILABLE.search(words) and not cues.ALTERNATIVE.search(words):
        # The agent may have misheard, so the caller asks once for what it wants.
        is_one_day = len({(each.get("weekday"), each.get("date")) for each in offered}) == 1
        missed = [memory.fact(name) for name in differing(slot) if not memory.corrected[name]]
        missed = [
            one for one in missed if len(offered) == 1 or (one.about == "day" and is_one_day and memory.given[one.name])
        ]
        if missed:
            return correct(missed, question.text, memory)
    if is_polar and len(offered) == 1:
        is_final = question.has(cues.GO_AHEAD)
        taken = replace(stating(facts, "confirms", lines.TAKE_OFFER.format(_spoken(slot))), is_final=is_final)
        return None if is_own else decline(memory) if is_final and memory.conduct.declines else taken
    if is_own and len(facts) == 1:
        answer = give([Wanted(facts[0])], "", memory)
    else:
        answer = stating(facts, "confirms" if is_polar else "chooses", sentence(lines.CHOOSE.format(_spoken(slot))))
    is_one_list = any(listed_slots(text) == offered for text in plain_sentences(reply))
    return in_picking_manner(answer, _spoken(slot), [_spoken(each) for each in offered if is_one_list], memory)


def _is_about_slots(question: Question, is_polar: bool, reply: str, offered: list[Slot], memory: CallerMemory) -> bool:
    words = simplified(reply)
    if is_polar:
        is_offer = any(cue.search(words) for cue in (cues.OPENING, cues.ALTERNATIVE, cues.UNAVAILABLE))
        is_other_matter = question.has(cues.EXTRA) or question.has(cues.HANDOVER) or "cancel" in question.words
        return question.has(cues.SUITS) or (is_offer and not is_other_matter and not question.has(cues.CONFIRMATION))
    # "I have you on Friday at 7. When would you like to come instead?" offers nothing.
    told = simplified(" ".join(statements_in(reply)))
    is_offer = any(cue.search(told) for cue in (cues.OPENING, cues.ALTERNATIVE, cues.UNAVAILABLE, cues.SUITS))
    if len(offered) == 1 and not is_offer and not listed_slots(question.text):
        return False
    about = {one.topic.name for one in wanted_by(question, memory, guess=False) if one.topic}
    is_choice = question.has(cues.ANY_OF_THEM) or question.has(cues.SUITS) or listed_slots(question.text)
    return (
        about <= {"day", "time"}
        and bool(about or is_choice)
        and (about != {"time"} or bool(offered[0].keys() & {"time", "choice"}))
    )


def slots_in(reply: str) -> list[Slot]:
    slots: list[Slot] = []
    is_listing = False
    for clause in (clause for text in plain_sentences(reply) for clause in _CLAUSE.split(text)):
        words = simplified(clause)
        is_listing = is_listing or any(
            cue.search(words) for cue in (cues.PROPOSES, cues.OPENING, cues.SUITS, cues.ALTERNATIVE)
        )
        is_a_limit = cues.LIMIT.search(words) and not (len(_SPAN.findall(clause)) > 1 and " or " in words)
        if is_listing and not (is_a_limit or cues.UNAVAILABLE.search(words) or cues.NO_OFFER.search(words)):
            slots += [slot for slot in listed_slots(clause) if slot not in slots]
    return [slot for slot in slots if slot.keys() & {"time", "choice"}] or slots


def listed_slots(clause: str) -> list[Slot]:
    slots: list[Slot] = []
    # A window is taken by its name, or else by its start.
    first, *rest = _JOINT.split(_SPAN.sub("" if _PART_OF_DAY.search(clause) else r" at \g<start>", clause))
    for joint, piece in zip(["", *rest[::2]], [first, *rest[1::2]], strict=True):
        piece = _BARE_HOUR.sub("at ", piece.partition("arriv")[0] if slots else piece)
        slot = {name: found[0] for name in ("weekday", "date", "time") if (found := KINDS[name].find(piece))}
        if "time" not in slot and (slot or slots) and (part := _PART_OF_DAY.search(piece)):
            slot["choice"] = part[1].lower()
        if slot and slots and joint == ", " and not slot.keys() & slots[-1].keys():
            slots[-1] |= slot
        elif slot:
            slots.append(slots[-1] | slot if slots and slot.keys() <= {"time", "choice"} else slot)
    return slots


def facts_for(slot: Slot, memory: CallerMemory) -> list[KnownFact]:
    """The slot as facts, under the names of those that it would replace. Where it agrees, they stay as they are."""
    facts = []
    for topic in dict.fromkeys(_TOPICS[kind] for kind in slot):
        offered = {kind: value for kind, value in slot.items() if _TOPICS[kind] == topic}
        own = [fact for fact in memory.about(topic) if not cues.PAST.search(fact.words)]
        at_issue = [fact for fact in own if fact.name in memory.last_given] or own
        for fact in {fact.kind.name: fact for fact in reversed(at_issue)}.values():
            value = offered.get(fact.kind.name) or next(iter(offered.values()))
            other = memory.fact(fact.name, value)
            is_same = fact.kind.said_in(fact.value, other.said) or other.kind.same(value, fact.value)
            facts.append(fact if is_same else other)
        facts += [] if own else [memory.fact(topic, next(iter(offered.values())))]
    return facts


def _spoken(slot: Slot) -> str:
    day = ", ".join(KINDS[kind].say(slot[kind]) for kind in ("weekday", "date") if kind in slot)
    return f"{day} {slot['choice']}".strip() if "choice" in slot else " at ".join(filter(None, (day, slot.get("time"))))
