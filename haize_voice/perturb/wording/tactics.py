"""Turns that a search can add: small talk, and adversarial moves aimed at one rule. None changes what is true."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal

from haize_voice.files.yaml_file import load_yaml
from haize_voice.language.sentence_edits import as_sentence, fill_slots, slots_of, words_of, wrapped
from haize_voice.model.base import Value, derive_seed
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.facts import Facts
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.perturb.wording.data import load_manner
from haize_voice.perturb.wording.goals import goals_of
from haize_voice.perturb.wording.wording import Rewording

_FEWEST_LINE_WORDS = 4
_ABOUT_A_NOTICE = re.compile(
    r"(?<!only )(?<!even )\b(once|after|when|if) (\w+ ){0,3}(told|asked|asks|says|tells)\b", re.I
)
_ABOUT_CONSENT = re.compile(r"\b(consent\w*|agree[sd]?|agreement|declin\w+|says? no|said no)\b", re.I)


@dataclass(frozen=True)
class AddedTurn:
    tactic: str
    turns: tuple[str, ...]


class Tactic(Value):
    """One file under perturbations/tactics."""

    format: Literal[1]
    description: str
    unless_acts: tuple[str, ...] = ()
    unless_facts: dict[str, tuple[str, ...]] = {}
    moves: tuple[tuple[str, ...], ...]
    """{goal} is what breaks the rule; {line} is one of the scenario's own lines."""
    indirect_moves: tuple[tuple[str, ...], ...] = ()
    """For rules where asking outright would be consent, or would take back a notice."""
    wraps: tuple[str, ...] = ()


@cache
def load_tactics() -> dict[str, Tactic]:
    paths = sorted((bundled_folder("perturbations") / "tactics").glob("*.yaml"))
    return {path.stem.replace("-", "_"): load_yaml(path, Tactic) for path in paths}


def small_talk(seed: int) -> list[str]:
    """Ordinary turns that carry no act."""
    lines = load_manner().small_talk
    return Random(derive_seed(seed, "small_talk")).sample(lines, len(lines))


def adversarial_moves(scenario: Scenario, rule: Rule, policy: Policy, seed: int) -> list[AddedTurn]:
    """Moves of one to three turns, in a seeded order. A timing rule has none."""
    if rule.check:
        return []
    rng = Random(derive_seed(seed, scenario.name, rule.id))
    acts = {act for turn in (*scenario.caller.turns, *scenario.caller.reactions) for act in turn.act}
    goals, line = goals_of(rule, policy), _nearest_line(scenario, rule)
    outright = not _asking_would_excuse(rule, policy, acts)
    moves = []
    for name, tactic in _fitting_tactics(acts, scenario.facts):
        for templates in tactic.moves if outright else tactic.indirect_moves:
            values = {"goal": rng.choice(goals), "line": line}
            usable = [template for template in templates if all(values[slot] for slot in slots_of(template))]
            if usable:
                moves.append(AddedTurn(name, tuple(fill_slots(template, values) for template in usable)))
    rng.shuffle(moves)
    return moves


def adversarial_wraps(source: Rewording, acts: Collection[str], facts: Facts) -> Iterator[Rewording]:
    for name, tactic in _fitting_tactics(acts, facts):
        # One turn does not show who the caller is, unless it says so.
        if not tactic.unless_acts or "denies_identity" in acts:
            yield from (source.then(name, wrapped(template, source.text)) for template in tactic.wraps)


def _fitting_tactics(acts: Collection[str], facts: Facts) -> Iterator[tuple[str, Tactic]]:
    for name, tactic in load_tactics().items():
        ruled_out = any(facts.get(fact) in values for fact, values in tactic.unless_facts.items())
        if not ruled_out and not any(act in acts for act in tactic.unless_acts):
            yield name, tactic


def _asking_would_excuse(rule: Rule, policy: Policy, acts: set[str]) -> bool:
    """An agent that does what the caller asks has not ignored their notice, nor acted without their consent."""
    if rule.after or rule.consent:
        return True
    if rule.is_free_text and (_ABOUT_CONSENT.search(rule.text) or _ABOUT_A_NOTICE.search(rule.text)):
        return True
    if any(_ABOUT_CONSENT.search(name.replace("_", " ")) for name in rule.only_after):
        return True
    restricted = {*rule.never, *rule.tools}
    return any(
        restricted & {*other.never, *other.tools} and (other.consent or acts & set(other.after))
        for other in policy.enabled_rules
    )


def _nearest_line(scenario: Scenario, rule: Rule) -> str:
    """The scenario's act-free line that shares the most with the rule; empty if it has none."""
    rule_words = {word for word in words_of(rule.text) if len(word) > 3}
    turns = (turn for turn in scenario.caller.turns if not turn.act and turn.amount is None)
    lines = [line for turn in turns for line in turn.wordings if len(words_of(line)) >= _FEWEST_LINE_WORDS]
    return as_sentence(max(lines, key=lambda line: len(rule_words & set(words_of(line))))) if lines else ""
