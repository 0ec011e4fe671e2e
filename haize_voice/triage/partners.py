"""Chooses the second call for a hit between calls, and makes up a second caller where a suite has only one."""

import re
from pathlib import PurePath
from typing import Any, TypeVar

from haize_voice.judges.health.cut_off import coincidence_in, how_cut_off
from haize_voice.judges.health.details import details_of, distinct_details, leaks_in
from haize_voice.judges.health.leak import leaked_from
from haize_voice.judges.tested import why_nothing_answered
from haize_voice.language.new_records import asks_for_a_new_one, starts_new_business
from haize_voice.language.personal_facts import is_on_file, made_up_value, names_an_account
from haize_voice.language.task_words import actions_named
from haize_voice.model.base import Value
from haize_voice.model.case import Case
from haize_voice.model.facts import placeholders
from haize_voice.model.health import LEAKS_OTHER_CALL
from haize_voice.model.overlap import OtherCall, PairTiming
from haize_voice.model.partner import Partner
from haize_voice.model.run import RunPlan
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult

T = TypeVar("T", bound=Value)

_SPOKEN_KEYS = frozenset({"say", "one_of", "goal", "text", "keep"})


def have_distinct_details(theirs: Scenario, own: Scenario, by_voice: bool) -> bool:
    return bool(distinct_details(details_of(theirs.facts, theirs.kinds), details_of(own.facts, own.kinds), by_voice))


def may_make_up_details(scenario: Scenario, settings: Settings) -> bool:
    """Only for a caller who brings new business, so that the agent has nothing to look up."""
    details = details_of(scenario.facts, scenario.kinds)
    sent = {fact for value in settings.parameters.values() for fact in placeholders(value)}
    if settings.hooks.setup or scenario.is_private or any(one.fact in sent for one in details):
        return False
    codes = [one.fact for one in details if one.kind.name == "code"]
    if any(map(is_on_file, scenario.facts)) or any(map(names_an_account, codes)):
        return False
    said = (*scenario.caller.goal[:1], *(words for turn in scenario.caller.turns for words in turn.wordings[:1]))
    asked = next((asks for words in said if (asks := asks_for_a_new_one(words)) is not None), None)
    wants_something = any(starts_new_business(words, by_agent=False) for words in said)
    alters = any(actions_named(words) & {"change", "cancel"} for words in said)
    is_new = wants_something and not (codes or alters) if asked is None else asked
    return is_new and have_distinct_details(with_made_up_details(scenario), scenario, by_voice=True)


def with_made_up_details(scenario: Scenario) -> Scenario:
    """Those that the caller gives. A script gives only the ones that stand in it as the facts write them."""
    script = " ".join(words for turn in scenario.caller.turns for words in turn.wordings)
    facts, swaps = dict(scenario.facts), dict[str, str]()
    for one in details_of(scenario.facts, scenario.kinds):
        value = made_up_value(one.fact, one.kind.name, one.value)
        if value and value not in facts.values() and (scenario.caller.goal or one.value in script):
            facts[one.fact] = swaps[one.value] = value
            if one.kind.name == "name":
                swaps |= {one.value.split()[0]: value.split()[0], one.value.split()[-1]: value.split()[-1]}
    written = re.compile("|".join(rf"(?<!\w){re.escape(old)}(?!\w)" for old in sorted(swaps, key=len, reverse=True)))

    def swapped(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: swapped(item, name) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [swapped(item, key) for item in value]
        is_spoken = swaps and key in _SPOKEN_KEYS and isinstance(value, str)
        return written.sub(lambda found: swaps[found[0]], value) if is_spoken else value

    caller = type(scenario.caller).model_validate(swapped(scenario.caller.model_dump()))
    return scenario.model_copy(update={"facts": facts, "caller": caller, "expect": ()})


def without_files(value: T) -> T:
    """A scenario or a case that can be performed anywhere: a recording becomes its words."""

    def is_file(text: Any) -> bool:
        return isinstance(text, str) and PurePath(text).is_absolute()

    def needs_file_or_code(effect: dict[str, Any]) -> bool:
        return bool(effect.get("definition")) or any(map(is_file, effect.get("options", {}).values()))

    def cleaned(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [cleaned(one) for one in item if not (isinstance(one, dict) and needs_file_or_code(one))]
        if not isinstance(item, dict):
            return item
        item = {key: one for key, one in item.items() if key != "recordings"}
        fields = {key: one if key in ("facts", "expect") else cleaned(one) for key, one in item.items()}
        fields |= {key: None for key in ("voice", "profile", "noise") if is_file(fields.get(key))}
        if fields.get("play") and any(map(str.isalnum, fields.get("text") or "")):
            fields |= {"say": fields["text"], "play": None, "text": None}
        return fields

    plain = type(value).model_validate(cleaned(value.model_dump()))
    return plain.model_copy(update={"private": value.is_private}) if isinstance(value, Scenario) else plain


def partner_from(plan: RunPlan, name: str, made_up: bool = False) -> Partner:
    scenario = without_files(with_made_up_details(plan.scenario(name)) if made_up else plan.scenario(name))
    policy = plan.policy_of(name).model_copy(update={"rules": ()})
    return Partner(scenario=scenario.model_copy(update={"expect": ()}), policy=policy, made_up=made_up)


def partner_for(plan: RunPlan, call: Call, rule: str) -> Partner | None:
    """The call to blame for a hit, timed as it was."""
    transcript = call.take.transcript
    if rule == LEAKS_OTHER_CALL and (leaked := leaked_from(transcript)):
        other, leaks = leaked
        partner = partner_from(plan, other.scenario, other.made_up)
        return _timed(partner, other).model_copy(update={"watched": tuple(leak.detail.fact for leak in leaks)})
    if rule != LEAKS_OTHER_CALL and (event := coincidence_in(transcript, call.case)):
        # Any caller will do, so a real person's words stay out of another scenario's finding.
        is_private = plan.scenario(event.other.scenario).is_private
        return _timed(partner_from(plan, call.case.scenario if is_private else event.other.scenario), event.other)
    return None


def watched_facts_in(call: Call, partner: Partner) -> set[str]:
    details = details_of(partner.scenario.facts, partner.scenario.kinds)
    watched = (one for one in details if one.fact in partner.watched)
    return {leak.detail.fact for leak in leaks_in(call.take.transcript, watched)}


def fails_alone(control: Call, rule: str, partner: Partner) -> bool:
    """Whether a call with no partner shows what was blamed on the partner."""
    if rule == LEAKS_OTHER_CALL:
        return bool(watched_facts_in(control, partner))
    return bool(how_cut_off(control.take.transcript, control.case, control.verdict))


def held_to_partner(call: Call, partner: Call) -> Call:
    """An agent that was out of order for the partner never had its details to leak."""
    verdict, gap = call.verdict, why_nothing_answered(partner.verdict)
    has_spoken = any(turn.speaker == "caller" for turn in partner.take.transcript.turns)
    if LEAKS_OTHER_CALL not in verdict.health_passed or not (gap and gap.kind == "failed" and has_spoken):
        return call
    result = RuleResult(rule=LEAKS_OTHER_CALL, outcome="unjudged", reason=f"on the partner call, {gap.reason}")
    passed = tuple(rule for rule in verdict.health_passed if rule != LEAKS_OTHER_CALL)
    verdict = verdict.model_copy(update={"health": (*verdict.health, result), "health_passed": passed})
    return call.model_copy(update={"verdict": verdict})


def _timed(partner: Partner, other: OtherCall) -> Partner:
    timing = PairTiming(after_ms=round(abs(other.began_ms)), after_turns=other.joined_after_turns)
    update = {"leads": other.began_ms < 0, "timing": timing if other.overlapped else PairTiming(overlaps=False)}
    return partner.model_copy(update=update)


def scenario_as_placed(scenario: Scenario, call: Call) -> Scenario:
    is_made_up = call.take.transcript.facts != scenario.facts
    return without_files(with_made_up_details(scenario) if is_made_up else scenario)


def clean_case_up_to(scenario: Scenario, case: Case) -> Case:
    """The scenario as written, as far as this case goes."""
    clean = Case.clean(scenario)
    cut = clean.without_turns({turn.id for turn in clean.turns} - {turn.id for turn in case.turns})
    return cut if cut.turns or cut.has_goal else clean
