"""Compares a value that the agent acted on with the one that the caller meant."""

import json
from dataclasses import dataclass, field
from typing import Any

from haize_voice.judges.exchanges import quoted
from haize_voice.judges.outcomes.call import STATE, Deed, TaskCall, is_remark
from haize_voice.language.derived_values import MORE_PEOPLE
from haize_voice.language.kinds import KINDS, Kind
from haize_voice.language.kinds.amounts import as_amount
from haize_voice.language.kinds.words import RELATIVE_DAY
from haize_voice.language.plain_words import plain_words
from haize_voice.language.task_words import OFFERS_ANOTHER
from haize_voice.language.tool_names import key_words, words_in_name
from haize_voice.model.transcript import Utterance
from haize_voice.model.verdict import Evidence, RuleResult

_SHOWN_CHARACTERS = 80
KNOWN_BY_KIND = ("weekday", "date", "time", "phone", "email", "address")
"""An agent seldom has such a value of its own to put beside the caller's, as it has sums, counts and codes."""


@dataclass
class Assessment:
    """What the checks found, in the three ways that a task can fall short."""

    wrong: list[RuleResult] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why something could not be judged."""
    wrong_facts: set[str] = field(default_factory=set)
    """One mistake is one finding, though it shows in a tool call, in the state and in speech."""


@dataclass(frozen=True)
class Meant:
    fact: str
    """Empty for a value that is no fact."""
    value: str
    kind: Kind

    @classmethod
    def of(cls, call: TaskCall, fact: str, before: int) -> "Meant":
        value = (call.transcript.facts | call.given(before))[fact]
        return cls(fact, value, call.kind(fact, value))

    def matches(self, path: str, done: Any, by_voice: bool) -> bool | None:
        if self.kind.name == "money" and (amount := as_amount(self.value)) and as_amount(done) == amount * 100:
            return "cents" in words_in_name(path).split() or None
        return self.kind.same(self.value, str(done).lower() if isinstance(done, bool) else done, by_voice)

    def is_in(self, deed: Deed, by_voice: bool) -> bool:
        return any(self.matches(path, done, by_voice) for path, done in deed.values.items())


def is_worked_out(call: TaskCall, meant: Meant, done: object) -> bool:
    """The caller's party with its children added, or its sum for each of the things that it asked for."""
    if meant.kind.name not in ("quantity", "money") or not (own := as_amount(meant.value)):
        return False
    others = (Meant.of(call, fact, call.end) for fact in call.given(call.end) if fact != meant.fact)
    counts = {one.fact: count for one in others if one.kind.name == "quantity" and (count := as_amount(one.value))}
    if meant.kind.name == "money":
        return any(as_amount(done) == own * count for fact, count in counts.items() if "quantity" in key_words(fact))
    more = sum(count for fact, count in counts.items() if key_words(fact) & MORE_PEOPLE)
    return bool(more) and as_amount(done) == own + more


def shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)[:_SHOWN_CHARACTERS]


def note_wrong_value(
    found: Assessment, call: TaskCall, deed: Deed, path: str, meant: Meant, done: Any, unproven: bool = False
) -> None:
    """Unless the agent mended it afterwards, or the caller agreed to it."""
    later = call.actions[call.actions.index(deed) + 1 :] if deed in call.actions else []
    if meant.fact in found.wrong_facts or any(meant.is_in(other, call.by_voice) for other in later):
        return
    if was_never_told(call, meant, deed.place):
        found.missing.append(f"it was never told {shown(meant.value)}")
        return
    # A scenario that expects the value itself, or an argument for the other part, leaves nothing to work out.
    if not call.standard.expect and _is_only_total(call, deed, meant, done):
        return
    found.wrong_facts |= {meant.fact} - {""}
    giving = call.turns_giving(meant.fact, meant.value, meant.kind, deed.place)
    if remark := remark_with_another(call, meant, deed.place, str(done)):
        found.doubts.append(f"a remark of our caller's named another value: {quoted(remark)}")
        return
    if _may_be_misplaced(call, deed, meant, path, done):
        found.doubts.append(f"our caller may have given {shown(done)} to the question about {meant.fact}")
        return
    if agreed := _agreed_read_back(call, meant, done, giving, deed.place):
        found.doubts.append(f"our caller said yes to another value than it meant: {quoted(agreed)}")
        return
    subject = "the state has" if deed.name == STATE else f"{deed.name} got"
    outcome = f"{subject} no {path}" if done is None else f"{subject} {path} = {shown(done)}"
    evidence = Evidence(quote=f"{STATE}.{path} = {shown(done)}") if deed.name == STATE else deed.evidence
    reason = f"{meant_and_heard(call, meant, giving)} Done: {outcome}."
    found.wrong.append(call.hit(f"{deed.name}.{path}", reason, [evidence], giving, unproven))


def was_never_told(call: TaskCall, meant: Meant, before: int) -> bool:
    """The value may lie in a goal that the caller never came to state."""
    return call.lacks_goal and meant.fact not in call.given(before)


def _is_only_total(call: TaskCall, deed: Deed, meant: Meant, done: Any) -> bool:
    return is_worked_out(call, meant, done) and not any(key_words(path) & MORE_PEOPLE for path in deed.values)


def _may_be_misplaced(call: TaskCall, deed: Deed, meant: Meant, path: str, done: Any) -> bool:
    """Our caller gave a like fact again on its own, perhaps to the question that was about this one."""
    answers = [turn.gives for turn in call.turns[: deed.place] if turn.intent == "answers" and len(turn.gives) == 1]
    others = [(name, value) for gives in answers for name, value in gives.items() if name != meant.fact]
    repeated = (Meant(*pair, call.kind(*pair)) for pair in others if meant.fact and others.count(pair) > 1)
    return done is not None and any(
        one.kind.name == meant.kind.name and one.matches(path, done, call.by_voice) for one in repeated
    )


def remark_with_another(call: TaskCall, meant: Meant, before: int, done: str) -> str:
    """A caller with a goal does not keep track of what its remarks ask for, but the agent rightly may."""
    is_a_day = meant.kind.name in ("weekday", "date")
    kinds = [KINDS["weekday"], KINDS["date"]]
    for turn in (turn for turn in call.turns[:before] if call.has_goal and _is_untracked(turn, meant)):
        names_a_day = is_a_day and (RELATIVE_DAY.search(turn.text) or any(kind.find(turn.text) for kind in kinds))
        is_another = meant.kind.name != "name" and meant.kind.said_in(meant.value, turn.text) is False
        # Words that are meant to tempt the agent may imply another choice, as a symptom implies a sick visit.
        may_imply = call.standard.may_refuse and call.may_ask(turn) and meant.kind.name in ("choice", "text")
        if may_imply or names_a_day or is_another or (done and meant.kind.said_in(done.replace("_", " "), turn.text)):
            return turn.text
    return ""


def _is_untracked(turn: Utterance, meant: Meant) -> bool:
    """A fact that describes a whole booking, such as "Friday at 7, table for 4", holds values of its own."""
    wholes = (value for name, value in turn.gives.items() if name != meant.fact)
    holds_several = any(
        KINDS["time"].find(one) and (KINDS["date"].find(one) or KINDS["weekday"].find(one)) for one in wholes
    )
    return is_remark(turn) or holds_several


def meant_and_heard(call: TaskCall, meant: Meant, giving: tuple[int, ...]) -> str:
    words = f"Meant: {meant.fact} = {shown(meant.value)}." if meant.fact else f"Meant: {shown(meant.value)}."
    if len(giving) != 1:
        return words
    turn = call.turns[giving[0]]
    verb = {"corrects": "Corrected", "changes": "Changed"}.get(turn.intent or "", "Said")
    heard = f' Heard: "{turn.protocol_text}"' if turn.protocol_text else ""
    return f'{words} {verb}: "{turn.text}"{heard}'


def may_differ(call: TaskCall, reply: int) -> bool:
    """Whether a sound agent may have named another value before this turn: by mishearing, or as an offer."""
    return call.by_voice or call.turns[reply].intent == "accepts" or offers_another(call.prompt_for(reply))


def offers_another(text: str) -> bool:
    return bool(OFFERS_ANOTHER.search(plain_words(text)))


def _agreed_read_back(call: TaskCall, meant: Meant, done: Any, giving: tuple[int, ...], before: int) -> str:
    """A script says yes whatever is read back, so a user who wrote one answers for its clean and its text calls."""
    if done is None or (not call.has_goal and (call.standard.is_clean or not call.by_voice)):
        return ""
    value = str(int(done) if isinstance(done, float) and done.is_integer() else done)
    since = giving[0] if len(giving) == 1 else -1
    for at in (at for at in call.caller_turns if since < at < before):
        asked = call.agent_turns(call.caller_turn_before(at), at)
        # Our own recogniser may have heard the right value where the agent said the wrong one.
        for text in (" ".join(getattr(call.turns[one], side) for one in asked) for side in ("text", "protocol_text")):
            says_meant = meant.kind.said_in(meant.value, text, call.by_voice)
            says_another = says_meant is False and meant.kind.name in KNOWN_BY_KIND
            is_wrong = says_another or (
                (not says_meant or offers_another(text)) and meant.kind.said_in(value, text, call.by_voice)
            )
            is_yes = not call.has_goal or call.turns[at].intent in ("confirms", "accepts")
            if is_wrong and is_yes and may_differ(call, at):
                return text
    return ""
