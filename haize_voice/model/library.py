"""The bundled behaviours and acts. A policy refers to them by name, so that a stored one stays small."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal

from haize_voice.model.bundled import bundled_folder
from haize_voice.model.patterns import Patterns
from haize_voice.model.policy import Behaviour, Policy, Rule

Side = Literal["behaviours", "acts"]
"""The agent has behaviours; the caller has acts."""

_ALWAYS_KNOWN = "conversation"
_SHARES_TERMS = "everyday"


@dataclass(frozen=True)
class Library:
    """One folder of scenarios/behaviours."""

    entries: dict[Side, dict[str, Behaviour]] = field(default_factory=lambda: {"behaviours": {}, "acts": {}})
    neutral: dict[Side, list[str]] = field(default_factory=lambda: {"behaviours": [], "acts": []})
    """Sentences that show none of the entries."""
    word_classes: dict[str, list[str]] = field(default_factory=dict)
    """Words that can stand for each other, so that an example with one teaches the rest."""
    cues: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For an entry, word classes without any of which a sentence is unlikely to show it."""
    caution: dict[str, float] = field(default_factory=dict)
    """For an entry whose false alarms are costly, how much further past the boundary a sentence must lie."""
    wordings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For an entry, patterns for the verb phrases by which a rule in plain English means just that."""
    patterns: dict[str, Patterns] = field(default_factory=dict)
    terms: dict[str, str] = field(default_factory=dict)
    """Parts that its patterns share. Those of `everyday` serve every library."""
    background: list[str] = field(default_factory=list)
    """If any, it is fitted apart, against the neutral sentences of these libraries, so that no other can move it."""
    remarks: set[str] = field(default_factory=set)
    """Acts that scenarios use to label a turn, and that set off no rule."""
    amount_replies: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The turns `confirm`, `correct` and `decline`, for a caller to whom an amount is read back."""

    @property
    def names(self) -> set[str]:
        return {*self.entries["behaviours"], *self.entries["acts"]}


@cache
def bundled_libraries() -> Mapping[str, Library]:
    libraries: dict[str, Library] = {}
    paths = sorted((bundled_folder("scenarios") / "behaviours").glob("*/*.toml"))
    files = [(path.parent.name, tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths]
    for name, content in files:
        libraries.setdefault(name, Library()).terms.update(content.get("terms", {}))
    for name, content in files:
        libraries[name].terms.update(libraries[_SHARES_TERMS].terms | libraries[name].terms)
        _add_file(libraries[name], content)
    return libraries


@cache
def bundled_patterns() -> Mapping[str, Patterns]:
    return {name: one for library in bundled_libraries().values() for name, one in library.patterns.items()}


def _add_file(library: Library, content: dict[str, Any]) -> None:
    library.background.extend(content.get("background", ()))
    for side, entries in library.entries.items():
        library.neutral[side] += _lines(content.get("neutral", {}).get(side, ""))
        for name, written in content.get(side, {}).items():
            library.cues[name] = tuple(written.pop("cues", ()))
            library.wordings[name] = tuple(written.pop("wordings", ()))
            library.caution[name] = written.pop("caution", 0.0)
            if (patterns := Patterns.taken_from(written, library.terms)) != Patterns():
                library.patterns[name] = patterns
            sentences = {key: _lines(written.get(key, "")) for key in ("examples", "counterexamples")}
            entries[name] = Behaviour.model_validate(written | sentences)
    library.amount_replies.update(content.get("amount_replies", {}))
    library.remarks.update(content.get("remarks", ()))
    for name, words in content.get("words", {}).items():
        library.word_classes[name] = [word.strip() for word in words.split(",")]


def _lines(block: str) -> list[str]:
    return [line for line in block.splitlines() if line and not line.startswith("#")]


def amount_replies() -> dict[str, dict[str, Any]]:
    return next(library.amount_replies for library in bundled_libraries().values() if library.amount_replies)


def names_in(rule: Rule) -> tuple[str, ...]:
    """Every behaviour and act that a rule mentions."""
    keys = ("after", "until", "whenever", "never", "must", "only_after", "unless", "consent_acts")
    return tuple(name for part in rule.parts for key in keys for name in getattr(part, key))


def libraries_of(policy: Policy) -> list[Library]:
    """Naming anything from a library brings in the whole of it."""
    named = {name for rule in policy.rules for name in names_in(rule)}
    for name, entry in (*policy.behaviours.items(), *policy.acts.items()):
        named |= {name, *entry.includes, *entry.yes_to, *entry.no_to}
    return [library for name, library in bundled_libraries().items() if name == _ALWAYS_KNOWN or library.names & named]


def known_entries(policy: Policy, side: Side) -> dict[str, Behaviour]:
    known = {name: entry for library in libraries_of(policy) for name, entry in library.entries[side].items()}
    own: dict[str, Behaviour] = getattr(policy, side)
    return known | {name: known[name].extended_by(entry) if name in known else entry for name, entry in own.items()}


def known_behaviours(policy: Policy) -> dict[str, Behaviour]:
    """What can be recognised of the agent under this policy, the library's examples included."""
    return known_entries(policy, "behaviours")


def known_acts(policy: Policy) -> dict[str, Behaviour]:
    """What can be inferred of the caller under this policy, the library's examples included."""
    return known_entries(policy, "acts")


def entailed_names(policy: Policy) -> frozenset[str]:
    """The behaviours and acts that are recognised from their descriptions, and not by a detector fitted to examples."""
    libraries = libraries_of(policy)
    taught = {
        name for library in libraries for side in library.entries.values() for name in side if side[name].examples
    }
    return frozenset(
        name
        for name, entry in (known_behaviours(policy) | known_acts(policy)).items()
        if entry.hypotheses and (entry.replace or name not in taught)
    )


def doubts_about_acts(acts: Iterable[str], policy: Policy) -> Iterator[str]:
    """A sentence on each act that no rule knows. It may be the writer's own, but a slip would leave a rule untested."""
    known = known_acts(policy)
    bundled = {
        name for library in bundled_libraries().values() for name in (*library.entries["acts"], *library.remarks)
    }
    for act in dict.fromkeys(acts):
        if act not in known and act not in bundled:
            nearest = "".join(f" Did you mean {name!r}?" for name in get_close_matches(act, known, n=1))
            yield (
                f"no rule knows the act {act!r}, so that turn sets off none.{nearest} "
                "An act of your own goes under `acts` in the policy."
            )


def compared_facts(rule: Rule, policy: Policy) -> list[str]:
    """Those that the rule's keys or acts compare with."""
    known = known_acts(policy)
    compared = (fact for part in rule.parts for fact in (*part.when, part.equals, part.at_most))
    credentials = (fact for name in names_in(rule) if (act := known.get(name)) for fact in (act.states, act.misstates))
    return [fact for fact in (*compared, *credentials) if fact]
