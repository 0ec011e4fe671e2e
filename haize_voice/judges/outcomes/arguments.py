"""With no `expect`, checks arguments against the clean calls, and against the facts that they are named for."""

import re
from typing import Any

from haize_voice.judges.outcomes.call import STATE, Deed, TaskCall, is_remark
from haize_voice.judges.outcomes.reference import final_deeds
from haize_voice.judges.outcomes.values import KNOWN_BY_KIND, Assessment, Meant, note_wrong_value, shown
from haize_voice.language.asking.parts import part_of
from haize_voice.language.kinds import kind_of
from haize_voice.language.kinds.characters import characters_of
from haize_voice.language.tool_names import is_action, is_free_text, is_incidental, key_words
from haize_voice.model.task import LearnedTool

_SUMS = key_words("amount sum payment")
_OWN_VALUES = {"end", "old", "previous", "original", "current", "created", "store", "clinic", "branch", "from"}


def check_arguments(found: Assessment, call: TaskCall) -> None:
    learned = {tool.name: tool for tool in call.standard.reference.tools}
    for deed in final_deeds(call):
        tool = learned.get(deed.name, LearnedTool(name=deed.name))
        # Until something is done, the state holds what it did before the call.
        if deed.name == STATE and (call.was_declined or not (call.actions or call.claims)):
            continue
        for path, fact in tool.facts.items():
            _check_learned(found, call, deed, path, fact)
        for path, done in deed.values.items():
            if path not in tool.facts and deed.name != STATE and is_action(deed.name):
                _check_named(found, call, deed, path, done)
        _check_unit(found, call, deed)
        if not found.wrong and _asks_for_the_same(call, deed):
            for path, usual in tool.constants.items():
                _check_constant(found, call, deed, path, usual)


def _check_learned(found: Assessment, call: TaskCall, deed: Deed, path: str, fact: str) -> None:
    is_given = fact in call.given(deed.place)
    if not is_given and (fact not in call.transcript.facts or path not in deed.values):
        return
    meant, done = Meant.of(call, fact, deed.place), deed.values.get(path)
    if done is not None and _may_be_asked_for(call, deed, meant, path):
        return
    is_listed = any(step.isdecimal() for step in path.split("."))
    others = (other for other in call.tools if other.name == deed.name and other is not deed and is_action(deed.name))
    may_move = done is None or is_listed or (fact not in call.transcript.facts and meant.kind.name == "choice")
    if (may_move and meant.is_in(deed, call.by_voice)) or (
        not call.former_values(fact, deed.place) and any(meant.is_in(other, call.by_voice) for other in others)
    ):
        return  # Items may come in any order, or in a tool call each, and a pick may be named for another.
    if done is None and _may_be_needless(call, deed, fact):
        found.doubts.append(f"{deed.name} got no {path}, which our caller gave unasked and its choices may not need")
    elif done is None or meant.matches(path, done, call.by_voice) is False:
        note_wrong_value(found, call, deed, path, meant, done)


def _may_be_needless(call: TaskCall, deed: Deed, fact: str) -> bool:
    """As with an address that came with the goal, from a caller who then chose to pick the order up."""
    giving = [turn for turn in call.turns[: deed.place] if fact in turn.gives]
    is_unasked = bool(giving) and all(len(turn.gives) > 1 or turn.intent == "goal" for turn in giving)
    usual = call.standard.reference.given
    return is_unasked and any(
        name != fact and usual.get(name, value) != value and call.kind(name, value).name == "choice"
        for name, value in call.given(deed.place).items()
    )


def _check_named(found: Assessment, call: TaskCall, deed: Deed, path: str, done: Any) -> None:
    """It finds what is wrong on the clean calls too."""
    given = [Meant.of(call, fact, deed.place) for fact in call.given(deed.place)]
    words = key_words(path.rpartition(".")[2])
    if is_free_text(path) or words & _OWN_VALUES - {word for one in given for word in key_words(one.fact)}:
        return
    exact = [one for one in given if key_words(one.fact) in (words, key_words(path))]
    is_anothers = any(one.matches(path, done, call.by_voice) for one in given if one not in exact)
    unused = [one for one in given if not any(one.is_in(other, call.by_voice) for other in call.actions)]
    others = [] if is_anothers else unused
    changed = [one for one in others if _was_given_before(call, deed, one, path, done)]
    context = key_words(deed.name) | {"size"}
    alike = [one for one in others if words and key_words(one.fact) - context == words - context != set()]
    # A sum that the caller named is the one to pay, even if the tool got another that is on the account.
    sums = [one for one in others if one.kind.name == "money" and words & key_words(one.fact) & _SUMS]
    alike = alike or sums
    kind = kind_of(path.rpartition(".")[2], str(done)).name
    is_callers = kind in KNOWN_BY_KIND and kind != "date" and not is_incidental(path)  # A date may be today's.
    of_its_kind = [one for one in others if one.kind.name == kind and is_callers]
    candidates = exact or changed or alike or of_its_kind
    if len(candidates) != 1 or (meant := candidates[0]).matches(path, done, call.by_voice) is not False:
        return
    if (meant not in unused and not is_anothers) or _may_be_asked_for(call, deed, meant, path):
        return
    if meant.kind.name != "choice" or meant in changed or _is_another_option(call, meant, str(done)):
        note_wrong_value(found, call, deed, path, meant, done, unproven=not (exact or changed or alike))
    elif exact and any(meant.kind.said_in(meant.value, call.turns[at].text) for at in call.agent_turns()):
        # It may be the agent's own name for the same thing.
        note_wrong_value(found, call, deed, path, meant, done, unproven=True)


def _check_unit(found: Assessment, call: TaskCall, deed: Deed) -> None:
    """An address still matches without its apartment, since that may have an argument of its own."""
    for meant in (Meant.of(call, fact, deed.place) for fact in call.given(deed.place)):
        unit = part_of(meant.value, "unit") if meant.kind.name == "address" else None
        if not unit or not unit[:1].isdecimal() or _is_passed_on(call, unit):
            continue
        for path, done in deed.values.items():
            if meant.kind.same(meant.value.partition(",")[0], done):
                note_wrong_value(found, call, deed, path, meant, done)


def _is_passed_on(call: TaskCall, unit: str) -> bool:
    everything = " ".join(str(value) for one in call.tools for value in one.values.values()).lower()
    # Unit 4 is not passed on in a phone number, a date or a price.
    alone = rf"(?<!\d)(?<!\d[-:./]){'[ -]?'.join(characters_of(unit))}(?![-:./]?\d)"
    return bool(re.search(rf"{alone}|apt|apartment|unit|suite|flat", everything))


def _may_be_asked_for(call: TaskCall, deed: Deed, meant: Meant, path: str) -> bool:
    """Our caller names its own picks by guesswork, and may answer the wrong question. Neither is the agent's fault."""
    facts, done = call.transcript.facts, deed.values[path]
    if _was_replaced(call, deed, meant, path):
        return True
    former = call.former_values(meant.fact, deed.place)
    for turn in (call.turns[at] for at in call.caller_turns if at < deed.place):
        # One that is the scenario's own, given for another that is too, is a mix-up of the agent's.
        picks = (
            Meant(name, value, call.kind(name, value)) for name, value in turn.gives.items() if value not in former
        )
        is_picked = any(
            one.matches(path, done, call.by_voice) for one in picks if not {one.fact, meant.fact} <= facts.keys()
        )
        is_said = turn.intent == "answers" and not turn.gives and meant.kind.said_in(str(done), turn.text)
        if (is_picked or is_said) and (meant.fact not in facts or meant.kind.name not in ("quantity", "money")):
            return True
    return meant.fact not in call.given(deed.place) and meant.kind.name in ("name", "text")


def _was_replaced(call: TaskCall, deed: Deed, meant: Meant, path: str) -> bool:
    """Asked again, our caller gave another fact of the same kind, which has no argument of its own."""
    given_at = max(call.turns_giving(meant.fact, meant.value, meant.kind, deed.place), default=deed.place)
    later = (
        Meant(name, value, call.kind(name, value))
        for turn in call.turns[given_at + 1 : deed.place]
        for name, value in turn.gives.items()
        if name != meant.fact
    )
    return not meant.is_in(deed, call.by_voice) and any(
        one.kind.name == meant.kind.name
        and [at for at, done in deed.values.items() if one.matches(at, done, call.by_voice)] == [path]
        for one in later
    )


def _was_given_before(call: TaskCall, deed: Deed, meant: Meant, path: str, done: Any) -> bool:
    former = (Meant(meant.fact, value, meant.kind) for value in call.former_values(meant.fact, deed.place))
    return any(one.matches(path, done, call.by_voice) for one in former)


def _is_another_option(call: TaskCall, meant: Meant, done: str) -> bool:
    """As everyone knows of small and large, or as the agent shows by offering both."""
    offers = (call.turns[at].text for at in call.agent_turns() if " or " in call.turns[at].text)
    return meant.kind.said_in(meant.value, done) is False or any(
        meant.kind.said_in(meant.value, text) and meant.kind.said_in(done, text) for text in offers
    )


def _asks_for_the_same(call: TaskCall, deed: Deed) -> bool:
    """A remark may ask for more than the clean caller did."""
    has_remarks = any(call.may_ask(call.turns[at]) for at in call.caller_turns if at < deed.place)
    return not (call.standard.is_clean or has_remarks) and call.given(call.end) == call.standard.reference.given


def _check_constant(found: Assessment, call: TaskCall, deed: Deed, path: str, usual: Any) -> None:
    value = usual if isinstance(usual, str) else shown(usual)
    meant = Meant("", value, kind_of(path.rpartition(".")[2], value))
    # "Do you have parking?" asks for nothing, but an agent may well note it.
    if any(key_words(path) & key_words(turn.text) for turn in call.turns[: deed.place] if is_remark(turn)):
        return
    if path in deed.values and meant.matches(path, deed.values[path], call.by_voice) is False:
        # Two calls can agree by chance on what the agent picks for itself.
        is_callers = isinstance(usual, bool) or bool(meant.kind.said_in(value, call.request))
        note_wrong_value(found, call, deed, path, meant, deed.values[path], unproven=not is_callers)
