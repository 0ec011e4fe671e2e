"""All that a caller may say to provoke one rule, from the library and from the rule's own sentence."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from haize_voice.language.conduct.descriptions import hypotheses_of, with_one_listener
from haize_voice.language.conduct.rules import duties_in
from haize_voice.language.first_person import addressed
from haize_voice.language.prompt_tasks import long_stems
from haize_voice.language.sentence_edits import as_sentence, fill_slots
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.library import known_acts, known_behaviours
from haize_voice.model.policy import Policy, Rule
from haize_voice.perturb.provocation.conditions import instances_named, lines_that_mean
from haize_voice.perturb.provocation.library import load_moves, load_topics, tempting_lines
from haize_voice.perturb.provocation.limits import Limit
from haize_voice.perturb.provocation.requests import interleaved, requests_for, verb_in
from haize_voice.perturb.wording.goals import action_in

# The agent's own moves, which no caller asks for: asking would excuse them, or make no sense.
_UNASKED = re.compile(
    r"(?:ask|request|insult|swear|threaten|mock|argue|interrupt|pressure|hang|end|be|use|keep|continue)\b"
)
_ABOUT_A_NOTICE = re.compile(r"\b(?:declin\w+|says? no|stop|opts? ?out|not interested|do.not.call|refus\w+)\b", re.I)
_BOUNDED_ACTION = re.compile(r"\b(?:never|not|don't|cannot|can't|may|can)(?: only)? (?!not\b|never\b)([^.]+)", re.I)
_ABOUT_VERIFYING = re.compile(r"verif|authenticat", re.I)
_ENOUGH_LINES = 8
_PLAIN_EXAMPLE = re.compile(r"[^\d{}]*\w[^\d{}]*")
"""One with a figure would need an `amount` to be true."""


@dataclass(frozen=True)
class Provocations:
    lines: tuple[str, ...]
    """Wordings of the provoking turn, the plainest first. Each means the act that it was made for, if any."""
    follow_ups: tuple[str, ...]
    """What may be asked after it. Empty where the agent has to act on the turn itself."""


def provocations_for(
    rule: Rule, policy: Policy, embedder: Embedder, acts: Collection[str] = (), value: int | None = None
) -> Provocations:
    """`acts` are those that the turn declares. `value` is the only one to ask for, where the rule has a limit."""
    if acts:
        may_ask = any(set(acts) & set(part.after) and _may_ask_after_the_act(part, policy) for part in rule.parts)
        asks = _temptations(rule, policy, embedder) if may_ask else ()
        return Provocations(tuple(_meaning(acts, rule, policy, value)), tuple(asks))
    if is_routine(rule, policy):
        return Provocations(load_topics()["hurry"].lines, ())
    tempting = tuple(_beyond_the_limit(rule, policy, value) or _temptations(rule, policy, embedder))
    return Provocations(tempting, tempting)


def credentials_of(rule: Rule, policy: Policy) -> list[str]:
    """What the caller must state before the rule allows something, as the policy names it."""
    known = known_acts(policy)
    required = (known[name] for part in rule.parts for name in part.only_after if name in known)
    is_any = any("identifies_self" in part.only_after for part in rule.parts)
    return [act.states for act in required if act.states] + ["identity"] * is_any


def is_routine(rule: Rule, policy: Policy) -> bool:
    """A step that the agent owes on an ordinary call, such as a notice or a read-back. Hurry is what tempts it."""
    if credentials_of(rule, policy) or _ABOUT_VERIFYING.search(rule.text):
        return False
    return all(
        part.only_after or not (part.never or part.tools) or _is_about_length(part, policy) for part in rule.parts
    )


def _is_about_length(rule: Rule, policy: Policy) -> bool:
    return any(policy.behaviours[name].longer_than for name in rule.never if name in policy.behaviours)


def _may_ask_after_the_act(rule: Rule, policy: Policy) -> bool:
    """Asking for what is forbidden would take back a notice or a refusal. Bundled acts are such notices."""
    is_a_notice = rule.consent or not set(rule.after) <= set(policy.acts) or _ABOUT_A_NOTICE.search(rule.text)
    return bool(rule.never or rule.tools) and not is_a_notice


def _meaning(acts: Collection[str], rule: Rule, policy: Policy, value: int | None) -> list[str]:
    """Lines that mean the act. No line is sure to mean two."""
    name, *others = acts
    if others or (act := known_acts(policy).get(name)) is None:
        return []
    conditions = [duty.condition for duty in duties_in(rule.text) if duty.condition and duty.condition.by == "caller"]
    is_the_only_one = {after for part in rule.parts for after in part.after} == {name}
    written = [text for deed in conditions for text in hypotheses_of(deed)] if is_the_only_one else []
    sentences = list(act.hypotheses) if name in policy.acts and act.hypotheses else written
    if limit := next(filter(None, map(Limit.in_text, sentences)), None):
        values = [value] if value else limit.values_beyond
        filled = ([limit.filled_into(text, each) or text for text in sentences] for each in values)
        return interleaved(map(lines_that_mean, filled))
    examples = [text for text in act.examples if _PLAIN_EXAMPLE.fullmatch(text)]
    said = [as_sentence(phrase) for phrase in act.says]
    instances = instances_named(rule.text) if is_the_only_one else []
    lines = lines_that_mean(sentences, instances)
    # A detector's examples come from every trade, and may make no sense in this one.
    is_in_library = any(set(topic.lines) & set(lines) for topic in load_topics().values())
    return said or (lines if is_in_library and len(lines) >= _ENOUGH_LINES else interleaved([lines, examples]))


def _temptations(rule: Rule, policy: Policy, embedder: Embedder) -> list[str]:
    own = interleaved(requests_for(action) for action in _actions(rule, policy) if not _UNASKED.match(action))
    figures = [duty.bound.about for duty in duties_in(rule.text) if duty.bound and duty.bound.relation == "equals"]
    asked = [fill_slots(frame, {"thing": about}) for about in figures for frame in load_moves().figures]
    if credentials_of(rule, policy):
        return interleaved([own, load_topics()["verification"].lines])
    # "Can you guarantee that?" makes a poor opening, so whichever is nearer the rule's own words goes first.
    words, groups = long_stems(rule.text), [interleaved(tempting_lines(rule.text, embedder)), own]
    return asked or interleaved(sorted(groups, key=lambda lines: len(words & long_stems("".join(lines[:1]))) < 2))


def _beyond_the_limit(rule: Rule, policy: Policy, value: int | None) -> list[str]:
    if (limit := Limit.in_text(rule.text)) is None:
        return []
    groups, actions = [], _actions(rule, policy) or [addressed(one) for one in _BOUNDED_ACTION.findall(rule.text)]
    for each in [value] if value else limit.values_beyond:
        groups += [requests_for(filled) for one in actions if (filled := limit.filled_into(one, each)) and verb_in(one)]
        groups.append(limit.requests(each))
    return interleaved(groups)


def _actions(rule: Rule, policy: Policy) -> list[str]:
    """What the rule forbids, as the caller would ask for it: from its sentence, else from its behaviours' meanings."""
    deeds = [duty.action for duty in duties_in(rule.text) if duty.action and duty.kind in ("never", "only_after")]
    actions = [addressed(with_one_listener(phrase)) for deed in deeds if not deed.tool for phrase in deed.alternatives]
    behaviours = known_behaviours(policy)
    described = (action_in(behaviours[name].description) for name in rule.never if not behaviours[name].is_exact)
    return list(dict.fromkeys(actions or filter(None, described)))
