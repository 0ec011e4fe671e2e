"""A finding as it is stored: with no path of this machine, and no fact that it does not need."""

import json
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from haize_voice.judges.llm.prompts import facts_read
from haize_voice.model.facts import placeholders
from haize_voice.model.finding import Finding
from haize_voice.model.library import known_acts

_PATH_KEYS = frozenset({"policy", "profile", "noise", "play", "path", "voice", "voices", "judge"})


def portable(finding: Finding, keeps_all_facts: bool) -> Finding:
    """Hooks and users' checks are given every fact, and nothing shows which they need, so then all are kept."""
    stored = finding.model_dump(mode="json")
    paths = sorted({text for key, text in _strings(stored) if key in _PATH_KEYS and _is_absolute(text)}, key=len)
    keeps_all_facts |= finding.scenario.has_task or any(rule.function for rule in finding.policy.enabled_rules)
    needed = set(finding.scenario.facts) if keeps_all_facts else _needed_facts(finding)

    def cleaned(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            is_calls = key == "facts" and value.keys() == finding.scenario.facts.keys()
            return {name: cleaned(item, name) for name, item in value.items() if not is_calls or name in needed}
        if isinstance(value, list):
            return [cleaned(item, key) for item in value]
        for path in reversed(paths) if isinstance(value, str) else ():
            value = value.replace(path, PurePath(path).name)
        return value

    kept = {**cleaned(stored), "policy": stored["policy"]}
    if (partner := finding.partner) is not None:
        facts = partner.scenario.facts
        wanted = set(facts) if keeps_all_facts or partner.scenario.has_task else _shared_with_partner(finding)
        kept["partner"]["policy"] = stored["partner"]["policy"]
        kept["partner"]["scenario"]["facts"] = {name: value for name, value in facts.items() if name in wanted}
    return Finding.model_validate(kept)


def _shared_with_partner(finding: Finding) -> set[str]:
    """What the partner call sends or leaked, and the names that tell the two callers apart."""
    if (partner := finding.partner) is None:
        return set()
    scenarios = finding.scenario, partner.scenario
    names = (fact for one in scenarios for fact in one.facts if partner.watched and one.kind_of(fact).name == "name")
    return {*partner.watched, *names, *(fact for value in finding.parameters.values() for fact in placeholders(value))}


def _needed_facts(finding: Finding) -> set[str]:
    facts, policy = finding.scenario.facts, finding.policy
    said = json.dumps([turn.text for turn in finding.call.take.transcript.turns], ensure_ascii=False).casefold()
    return {
        *_shared_with_partner(finding),
        *(fact for rule in policy.enabled_rules for fact in facts_read(rule, policy, facts)),
        *filter(None, (act.states or act.misstates for act in known_acts(policy).values())),
        *(fact for value in finding.parameters.values() for fact in placeholders(value)),
        *(fact for fact, value in facts.items() if value.casefold() in said),
    }


def _is_absolute(text: str) -> bool:
    return PurePath(text).is_absolute() and bool(PurePath(text).name)


def _strings(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _strings(item, name) if name not in ("facts", "arguments", "parameters") else ()
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, key)
