"""Makes one policy of a list of rules and of the rules that only the prompt states."""

import re
from collections.abc import Sequence

from haize_voice.files.plain_rules import understood
from haize_voice.files.policies import policy_from_text
from haize_voice.language.conduct.duty import Duty
from haize_voice.language.conduct.prompt import read_prompt
from haize_voice.language.conduct.rules import duties_in
from haize_voice.language.prompt_signs import BINDS, NAMES_ITS_OCCASION
from haize_voice.language.prompt_tasks import long_stems
from haize_voice.language.tool_actions import ANY_ACTION
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.policy import Policy, Rule

_SAME_LIKENESS = 0.72


def combined_policy(rules: str, prompt: str, embedder: Embedder) -> Policy:
    """A rule that both give in other words counts once, so that one bug is not two findings."""
    listed = policy_from_text(rules).rules
    kept = {rule.id: Rule(id=rule.id, text=rule.text) for rule in listed}
    for rule in policy_from_text(prompt).rules:
        if (not rule.is_free_text or BINDS.search(rule.text)) and not _is_among(rule, listed, embedder):
            kept.setdefault(rule.id, Rule(id=rule.id, text=rule.text, enabled=not _is_a_step(rule)))
    background = [one.text for text in (rules, prompt) for one in read_prompt(text) if one.role != "example"]
    return understood(Policy(rules=tuple(kept.values())), background)


def _is_a_step(rule: Rule) -> bool:
    """ "Offer a receipt" belongs to one task. As a rule, it would be owed on every call."""
    owed = [part for part in rule.parts if part.must and part.due != "opening" and not part.whenever]
    has_condition = all(part.after for part in owed) and re.search(r"\bif\b", rule.text, re.I)
    return bool(owed) and not has_condition and not NAMES_ITS_OCCASION.search(rule.text)


def _is_among(rule: Rule, listed: Sequence[Rule], embedder: Embedder) -> bool:
    def is_like(text: str, others: list[str]) -> bool:
        sentence, *rest = embedder.embed([text, *others])
        return any(other @ sentence >= _SAME_LIKENESS for other in rest)

    # Only a rule that also holds back every action, until the same proof, says as much.
    gates = [part for part in rule.parts if _holds_back_everything(part)]
    proofs = [set(part.only_after) for other in listed for part in other.parts if _holds_back_everything(part)]
    if not all(any(set(gate.only_after) <= proof for proof in proofs) for gate in gates):
        return False
    if len(gates) == len(rule.parts) or any(_only_repeats(rule, other) for other in listed):
        return True
    if not (duties := duties_in(rule.text)):
        return is_like(rule.text, [other.text for other in listed])
    if any(rule.after and set(rule.after) <= set(other.after) and rule.must and other.must for other in listed):
        return True
    known = [duty for other in listed for duty in duties_in(other.text)]
    return all(is_like(_gist(duty), [_gist(one) for one in known if one.kind == duty.kind]) for duty in duties)


def _holds_back_everything(rule: Rule) -> bool:
    return ANY_ACTION in rule.tools and bool(rule.only_after)


def _only_repeats(rule: Rule, other: Rule) -> bool:
    """ "Never guarantee that one will run" leans on the sentence before it, and adds no word to the listed rule."""
    words, leans = long_stems(rule.text), re.search(r"\b(?:one|it)\b", rule.text)
    is_alike = {_form(part) for part in rule.parts} <= {_form(part) for part in other.parts}
    return bool(leans) and len(words) > 1 and words <= long_stems(other.text) and is_alike


def _form(rule: Rule) -> tuple[bool, ...]:
    """The same words make another rule as a duty than as a ban, or with a condition."""
    return bool(rule.must), bool(rule.after), bool(rule.only_after)


def _gist(duty: Duty) -> str:
    deeds = (duty.condition, duty.action, *duty.required)
    return ", ".join([*(deed.wording for deed in deeds if deed), *([duty.bound.about] if duty.bound else [])])
