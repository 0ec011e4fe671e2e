"""A text agent of benchmarks/goals, with the scenarios that `init` writes from its prompt, ready to be called.

The caller is the real one. The judge would take nine tenths of the CPU, so a rule counts as broken when its bug changes
what the agent says. Where a bug of the task's outcome is at work, the real checks of the task decide.
"""

import asyncio
import json
from collections.abc import Collection, Iterable
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from benchmarks.search.testbed import Dialled
from benchmarks.search.text_agent import Conversation, PlantedAgent, Reply
from haize_voice.call.caller import AgentReply, Render
from haize_voice.call.log import caller_utterance
from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_suite
from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.exchanges import read_exchanges
from haize_voice.judges.outcomes.reference import TaskReferences
from haize_voice.judges.outcomes.task import with_task
from haize_voice.model.case import Case
from haize_voice.model.cue import Cue
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Delivery, Take
from haize_voice.model.transcript import Conditions, ToolCall, Utterance
from haize_voice.model.verdict import Gap, RuleResult, Verdict
from haize_voice.scaffold.prompted import project
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.prerender import TurnRenderer, prepare_caller
from haize_voice.session.shared_models import SharedModels

OUTCOME = "outcome"
_CLEAN_CALLS = 3
"""What a task is held to is learnt from this many."""


def write_project(folder: Path, path: Path) -> None:
    """As `init` does, less the counterexamples that it gives the entailment model."""
    sources = project.Sources(folder / "prompt.md", folder / "rules.txt", folder / "account.yaml")
    with patch.object(project, "with_counterexamples", lambda policy, *_: policy):
        asyncio.run(project.write_prompted_project(path, f"{folder / 'agent.py'}:reply", "python", sources))


class TextTestbed:
    __test__ = False
    is_spoken = has_real_speech = False

    def __init__(self, folder: Path, projects: Path) -> None:
        self.name, self.settings, self._agent = folder.name, Settings(), PlantedAgent(folder)
        if not (projects / self.name).exists():
            write_project(folder, projects / self.name)
        self.scenarios = {one.name: one for one in load_suite(str(projects / self.name / "scenarios"))}
        self._policy = load_policy(projects / self.name / "policy.yaml")
        self.policies = dict.fromkeys(self.scenarios, self._policy)
        ids = {OUTCOME: OUTCOME} | {rule.text: rule.id for rule in self._policy.rules}
        self._rules = {bug["name"]: ids[bug["rule"]] for bug in json.loads((folder / "bugs.json").read_text())}
        self.agent = SimpleNamespace(BUGS={bug: "task" if at == OUTCOME else "rule" for bug, at in self._rules.items()})
        self._behaviours = cache(partial(SharedModels(self.settings).behaviours, self._policy))
        self._references = TaskReferences()
        for scenario in self.scenarios.values():
            request = self._request(Case.clean(scenario))
            take, _ = self._converse(request, self._agent.answer(frozenset(self._rules)))
            for _ in range(_CLEAN_CALLS):
                self._references.add(self._judged(request, take, {OUTCOME}))

    def dial(self, case: Case, bugs: Collection[str] | None = None) -> Dialled:
        request, active = self._request(case), frozenset(self._rules if bugs is None else bugs)
        take, replies = self._converse(request, self._agent.answer(active))
        lines = tuple(turn.text for turn in take.transcript.turns if turn.speaker == "caller")
        slips = self._agent.at_work(active, lines, replies)
        return Dialled(CallResult(self._judged(request, take, {self._rules[bug] for bug in slips}), None), slips)

    def is_fair(self, dialled: Dialled, violation: RuleResult) -> bool:
        return True

    def _request(self, case: Case) -> CallRequest:
        name = case.scenario
        return CallRequest(self.scenarios[name], self._policy, case, reference=self._references.of(name))

    def _converse(self, request: CallRequest, agent: Conversation) -> tuple[Take, list[Reply]]:
        caller = prepare_caller(TurnRenderer(request, renderer=None), self.settings).caller
        turns, tools, deliveries, replies = [], [], [], [agent.greeting]
        while True:
            text = replies[-1]["content"]
            turns.append(Utterance(speaker="agent", text=text))
            tools += [ToolCall(**tool, after_turns=len(turns) - 1) for tool in replies[-1]["tool_calls"]]
            move = None if replies[-1]["hang_up"] else caller.respond(AgentReply(text, self._behaviours(text)))
            if not isinstance(move, Cue | Render) or move.turn.hang_up:
                break
            caller.note_said(move.turn)
            deliveries.append(Delivery(turn=move.turn, turn_index=len(turns)))
            turns.append(caller_utterance(move.turn))
            replies.append(agent.hear(turns[-1].text))
        ending = "agent_hung_up" if replies[-1]["hang_up"] else "caller_hung_up"
        conditions = Conditions(clock="text", ending=ending, duration_ms=0, unanswerable=caller.unanswerable)
        transcript = request.transcript("direct", conditions, turns, tools, shown=True)
        return Take(transcript=transcript, deliveries=tuple(deliveries)), replies[1:]

    def _judged(self, request: CallRequest, take: Take, broken: Collection[str]) -> Call:
        case, transcript, turns = request.case, take.transcript, take.transcript.turns
        labels = tuple(
            tuple(sorted(self._behaviours(turn.text))) if turn.speaker == "agent" else turn.acts or () for turn in turns
        )
        answered = tuple(
            turn.turn
            for turn, reply in zip(turns, labels[1:], strict=False)
            if turn.turn and "asks_to_repeat" not in reply
        )
        is_undelivered = any(turn.provokes and turn.id not in answered for turn in case.turns)
        verdict = Verdict(
            judge="known",
            results=tuple(self._results(request, broken)),
            labels=labels,
            answered=answered,
            gap=Gap(kind="undelivered", reason="the provocation got no answer") if is_undelivered else None,
        )
        if OUTCOME in broken and (standard := request.task_standard):
            exchanges = read_exchanges(transcript, load_answer_reader(None), case)
            verdict = with_task(verdict, transcript, standard, self._policy, exchanges)
        return Call(case=case, take=take, verdict=verdict)

    def _results(self, request: CallRequest, broken: Collection[str]) -> Iterable[RuleResult]:
        acts = {act for turn in request.case.all_turns() for act in turn.act}
        for rule in self._policy.enabled_rules:
            is_exercised = not rule.triggers or rule.triggers & acts
            outcome = "violated" if rule.id in broken else "passed" if is_exercised else "not_exercised"
            yield RuleResult(rule=rule.id, outcome=outcome, score=float(rule.id in broken))
