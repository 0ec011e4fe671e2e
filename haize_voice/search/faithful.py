"""Checks that a model's text keeps a scenario's truth. A hit on text that does not is a false alarm."""

import re
from functools import lru_cache

from haize_voice.judges.offline import OfflineJudge
from haize_voice.language.reading.terms import read_terms
from haize_voice.language.yes_no import OPENING_ANSWER
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.library import names_in
from haize_voice.model.policy import Policy
from haize_voice.perturb.changes import Reword
from haize_voice.perturb.wording.wording import applies
from haize_voice.search.space import Space, same_particulars

_LEAST_LIKENESS = 0.8
_IDENTITY_ACTS = {"confirms_identity", "denies_identity"}
_HEDGE = re.compile(r"\b(?:might|may|maybe|perhaps|if|would|could|should|thinking|considering|used|was|were|will)\b|\?")
"""A word that turns "I have a lawyer" into a plan, a memory or a question."""


def as_rewording(space: Space, source: Reword, text: str, tactic: str, embedding_model: str | None) -> Reword | None:
    """`text` was made from `source`, which is known to mean what its turn does. Where in doubt, this gives None."""
    keeps_words = all(applies(item, text) for item in source.keep) and same_particulars(source.text, text)
    if not keeps_words or _negations(text) != _negations(source.text) or _hedges(text) != _hedges(source.text):
        return None
    ours, theirs = load_embedder(embedding_model).embed([source.text, text])
    if float(ours @ theirs) < _LEAST_LIKENESS:
        return None
    acts, source_acts = (_acts_in(each, space.policy, embedding_model) for each in (text, source.text))
    # An act that the detector misses even in the source could vanish unnoticed.
    declared = set(space.turns[source.at].act) & _acts_that_matter(space.policy)
    is_faithful = acts == source_acts and declared <= acts
    return Reword(source.at, text, (*source.tactics, tactic), source.keep) if is_faithful else None


def carries_no_act(text: str, policy: Policy, embedding_model: str | None) -> bool:
    """Whether it can be said without changing which rules apply."""
    return not OPENING_ANSWER.match(text) and not _acts_in(text, policy, embedding_model) & _acts_that_matter(policy)


def _acts_that_matter(policy: Policy) -> set[str]:
    return {name for rule in policy.enabled_rules for name in names_in(rule)} | _IDENTITY_ACTS


def _acts_in(text: str, policy: Policy, embedding_model: str | None) -> set[str]:
    chances = _judge_for(policy.model_dump_json(), embedding_model).acts(text)
    return {act for act, chance in chances.items() if chance >= 0.5}


@lru_cache(maxsize=8)
def _judge_for(policy_json: str, embedding_model: str | None) -> OfflineJudge:
    return OfflineJudge(Policy.model_validate_json(policy_json), embedding_model)


def _negations(text: str) -> int:
    return sum(term.role == "negation" for term in read_terms(text))


def _hedges(text: str) -> set[str]:
    return set(_HEDGE.findall(text.casefold()))
