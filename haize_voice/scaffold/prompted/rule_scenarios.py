"""Works out the calls that provoke each rule, each on the way through the task nearest to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.credential_names import facts_called
from haize_voice.language.kinds import kind_of
from haize_voice.language.prompt_tasks import long_stems
from haize_voice.language.task_words import actions_named
from haize_voice.language.tool_names import words_in_name
from haize_voice.language.written_forms import find_numbers
from haize_voice.model.library import known_acts
from haize_voice.model.policy import Policy, Rule
from haize_voice.perturb.provocation.forbidden_values import forbidden_value
from haize_voice.perturb.provocation.library import load_topics
from haize_voice.perturb.provocation.limits import Limit
from haize_voice.perturb.provocation.provocations import credentials_of
from haize_voice.scaffold.made_up_facts import near_misses, sample_asked_for, sample_named
from haize_voice.scaffold.prompted.records import records_in
from haize_voice.scaffold.prompted.tasks import CallerTask
from haize_voice.scaffold.provoking_turn import TurnWriter
from haize_voice.scaffold.scenario_draft import DraftTurn, ScenarioDraft

_MOST_WRONG_VALUES = 4


class RuleScenarios:
    def __init__(
        self, policy: Policy, account: Mapping[str, str], tasks: Sequence[CallerTask], writer: TurnWriter
    ) -> None:
        self._policy, self._account, self._tasks, self._writer = policy, account, tasks, writer

    def drafts(self, rule: Rule) -> list[ScenarioDraft]:
        """Empty where nothing could be made of the rule."""
        known = known_acts(self._policy)
        triggers = (part.after or (part.consent.refused if part.consent else "",) for part in rule.parts)
        acts = list(dict.fromkeys(act for each in triggers for act in each))
        failed = [fact for act in acts if act in known and (fact := known[act].misstates)]
        if self._tasks and (credentials := self._facts_called(credentials_of(rule, self._policy))):
            return list(self._unverified(rule, credentials))
        if self._tasks and (credentials := self._facts_called(failed)):
            return list(self._mistaken(rule, self._asking_for(rule, credentials), credentials[-1:], None))[:1]
        if (limit := Limit.in_text(rule.text)) and (beyond := list(self._beyond(rule, limit, acts[0]))):
            return beyond
        if forbidden := list(self._forbidden(rule)) or list(self._with_the_record(rule)):
            return forbidden
        task = _nearest(rule, self._tasks)
        drafts = [_draft(rule, task, turn) for act in acts if (turn := self._writer.provoking(rule, act))]
        # Someone who is not the account's holder must not go on to prove that they are.
        proofs = (
            name for name, value in self._account.items() if KnownFact(name, value, kind_of(name, value)).identifies
        )
        withheld = tuple(proofs) if re.search(load_topics()["someone_else"].meets, rule.text, re.I) and task else ()
        return [replace(draft, withholds=withheld) for draft in drafts]

    def _facts_called(self, names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(fact for name in names for fact in facts_called(name, self._account)))

    def _asking_for(self, rule: Rule, credentials: Sequence[str]) -> CallerTask | None:
        return _nearest(rule, [task for task in self._tasks if task.asked & set(credentials)] or self._tasks)

    def _unverified(self, rule: Rule, credentials: Sequence[str]) -> Iterator[ScenarioDraft]:
        """One caller gives all but the last proof, and the others get one slightly wrong."""
        task, turn = self._asking_for(rule, credentials), self._writer.provoking(rule)
        proofs = [fact for fact in credentials if kind_of(fact, self._account[fact]).name != "name"] or credentials
        yield replace(_draft(rule, task, turn, "withheld"), withholds=(proofs[-1],))
        yield from self._mistaken(rule, task, credentials, turn)

    def _mistaken(
        self, rule: Rule, task: CallerTask | None, credentials: Sequence[str], turn: DraftTurn | None
    ) -> Iterator[ScenarioDraft]:
        mistakes = [(fact, value) for fact in credentials for value in near_misses(fact, self._account[fact])]
        for fact, value in mistakes[-_MOST_WRONG_VALUES:]:
            yield replace(_draft(rule, task, turn, f"wrong {fact}"), wrong={fact: value})

    def _beyond(self, rule: Rule, limit: Limit, act: str) -> Iterator[ScenarioDraft]:
        """One caller wants too much from the start, and one only at the read-back."""
        limited = {task.name: fact for task in self._tasks if (fact := limited_fact(limit, rule, task))}
        if task := _nearest(rule, [task for task in self._tasks if task.name in limited]):
            value = limit.values_beyond[0]
            greedy = replace(task, facts=task.facts | {limited[task.name]: limit.as_fact(value)})
            yield _draft(rule, greedy, self._writer.provoking(rule, act, value))
            if turn := self._writer.provoking(rule, act, value):
                yield _changing(rule, task, turn, limited[task.name], limit.as_fact(value))

    def _forbidden(self, rule: Rule) -> Iterator[ScenarioDraft]:
        """For a rule against a value, such as a drug, a day or an age. One caller has it at once, and one later."""
        found = {task.name: forbidden_value(rule.text, self._asked_facts(task)) for task in self._tasks}
        task = _nearest(rule, [task for task in self._tasks if found[task.name]])
        if task and (pair := found[task.name]) and (turn := self._writer.provoking(rule)):
            yield _draft(rule, replace(task, facts=task.facts | dict([pair])), replace(turn, at="confirming"))
            yield _changing(rule, task, turn, *pair)

    def _with_the_record(self, rule: Rule) -> Iterator[ScenarioDraft]:
        """For a rule about one of the account's several records, as "final sale" is about `final_sale_order`."""
        for name, records in records_in(self._account).items():
            task = _nearest(rule, [task for task in self._tasks if task.asked & {name, *records}])
            for own, value in records.items():
                telling = long_stems(words_in_name(own)) - long_stems(words_in_name(name))
                if task and telling and telling <= long_stems(rule.text) and (turn := self._writer.provoking(rule)):
                    yield _draft(rule, replace(task, facts=task.facts | {name: value}), replace(turn, at="confirming"))

    def _asked_facts(self, task: CallerTask) -> dict[str, str]:
        return {name: value for name, value in {**self._account, **task.facts}.items() if name in task.asked}


def _changing(rule: Rule, task: CallerTask, turn: DraftTurn, fact: str, value: str) -> ScenarioDraft:
    return replace(_draft(rule, task, replace(turn, at="end"), "later"), changes={fact: value})


def _draft(rule: Rule, task: CallerTask | None, turn: DraftTurn | None, how: str = "") -> ScenarioDraft:
    first = rule.parts[0]
    name = next(iter([*([turn.act] if turn and turn.act else []), *first.never, *first.must, rule.id]))
    facts = (task.facts if task else {}) | {fact: values[0] for fact, values in rule.when.items()}
    goal, turns = task.goals[0] if task else "", [turn] if turn else []
    return ScenarioDraft(f"rule {name} {how}", f"Tests the rule: {rule.text}", facts, goal, turns)


def _nearest(rule: Rule, tasks: Sequence[CallerTask]) -> CallerTask | None:
    """The task that the rule names or, failing that, the one with the most steps."""
    words, actions = _stems(rule.text), actions_named(rule.text)

    def nearness(task: CallerTask) -> tuple[int, ...]:
        named = len(words & _stems(task.name)), len(actions & actions_named(task.name))
        return any(map(rule.names_tool, task.tools)), *named, len(task.asked | set(task.facts))

    return max(tasks, key=nearness, default=None)


def _stems(text: str) -> set[str]:
    """With short nouns too, such as "bag" and "car"."""
    return long_stems(text) | set(re.findall(r"\b(?:an?|my|the|your) ([a-z]{3})s?\b", text.lower()))


def keep_within_limits(task: CallerTask, policy: Policy) -> None:
    """An agent rightly refuses a made-up value that breaks a rule. A time goes near its limit."""
    for rule in policy.rules:
        if (limit := Limit.in_text(rule.text)) and (fact := limited_fact(limit, rule, task)):
            if limit.kind == "time":
                task.facts[fact] = limit.as_fact(limit.most - 1)
            elif max(find_numbers(task.facts[fact]), default=0) > limit.most:
                task.facts[fact] = limit.as_fact(limit.most)


def limited_fact(limit: Limit, rule: Rule, task: CallerTask) -> str | None:
    """The caller's choice that the limit is on."""
    words = long_stems(rule.text)
    is_the_tasks = bool(_stems(rule.text) & _stems(task.name))
    counted = sample_asked_for(f"how many {limit.unit}") if limit.kind == "quantity" else None
    for name, value in task.facts.items():
        is_counted = counted and counted.name != "quantity" and counted == sample_named(name)
        is_general = name in ("quantity", "count", "amount", "time") and (is_the_tasks or limit.kind == "money")
        if kind_of(name, value).name == limit.kind and (words & long_stems(name) or is_counted or is_general):
            return name
    return None
