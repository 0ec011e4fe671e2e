"""Tries each task on the agent, to learn what it asks and which wording of the goal it understands."""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from haize_voice.campaign.call_caps import CallCaps, CapReachedError
from haize_voice.campaign.dialler import reached_agent
from haize_voice.language.asking.questions import options_offered
from haize_voice.language.kinds import kind_of
from haize_voice.language.sentence_edits import as_sentence
from haize_voice.model.case import Case
from haize_voice.model.errors import AgentError
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Caller, Scenario, Turn
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.model.transcript import Transcript
from haize_voice.scaffold.prompted.choices import Choices
from haize_voice.scaffold.prompted.records import records_in
from haize_voice.scaffold.prompted.tasks import CallerTask, tasks_in
from haize_voice.session.call_request import CallRequest
from haize_voice.session.trial_executor import trial_executor
from haize_voice.transports.registry import check_target

_MOST_CALLS_FOR_A_TASK = 7
_TIMES_OF_A_REFUSAL = 3


class TrialCalls:
    """Raises AgentError or InputError where the agent cannot be called, and CapReachedError at a cap on calls."""

    def __init__(self, settings: Settings, account: Mapping[str, str], choices: Choices) -> None:
        check_target(settings)
        self.transcripts: list[Transcript] = []
        self.lacking: list[str] = []
        """Questions that no fact answers."""
        self._account, self._choices = account, choices
        self._executor, self._caps = trial_executor(settings), CallCaps.of(settings)
        self._slots, self._in_flight = asyncio.Semaphore(settings.limits.concurrency), 0

    async def aclose(self) -> None:
        await self._executor.aclose()

    async def tasks_on_offer(self) -> list[CallerTask]:
        call = await self._place(Caller(turns=(Turn(say="What can you help me with?"),)), {})
        return tasks_in("\n".join(turn.text for turn in call.take.transcript.turns if turn.speaker == "agent"))

    async def settle(self, tasks: Sequence[CallerTask]) -> None:
        for outcome in await asyncio.gather(*map(self._settle, tasks), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome

    async def _settle(self, task: CallerTask) -> None:
        untried, replaced, records = list(task.goals), set[str](), set[str]()
        for _ in range(_MOST_CALLS_FOR_A_TASK - 1):
            call = await self._place(Caller(goal=(untried[0],)), task.facts)
            if _is_done(call):
                task.goals, task.obstacle = untried[:1], ""
                self._adopt(task, call)
                return await self._enrich(task, call)
            task.obstacle = as_sentence(call.verdict.task.reason if call.verdict.task else call.verdict.why_unjudged)
            is_mended = self._replace_refused(task, call, replaced) or self._make_up_answers(task, _unanswered(call))
            if not (is_mended or self._try_another_record(task, call, records)):
                del untried[0]
            if not untried:
                break
        if _was_let_down(call, task):
            task.goals, task.obstacle = [call.case.answers[0].words], ""
            self._adopt(task, call)
        return None

    async def _enrich(self, task: CallerTask, call: Call) -> None:
        """Values that show more bugs: a time or a length with several forms, and an option that is not the default."""
        facts = {name: re.sub(r"^(\d+) (?=[AP]M$)", r"\1:30 ", value) for name, value in task.facts.items()}
        facts |= {name: f"14 {unit[0]}" for name in facts if (unit := re.search("(?:days|nights)$", name))}
        for asked, said in pairwise(call.take.transcript.turns):
            options = options_offered(asked.text)
            for name, value in said.gives.items() if said.intent == "chooses" and len(options) > 1 else ():
                if facts.get(name) == value and kind_of(name, value).same(value, options[0]):
                    facts[name] = options[1]
        if facts != task.facts and _is_done(again := await self._place(Caller(goal=(task.goals[0],)), facts)):
            self._adopt(task, again)

    def _adopt(self, task: CallerTask, call: Call) -> None:
        """Keep the choices that the call needed, as the caller last gave them."""
        given = {name: value for turn in call.take.transcript.turns for name, value in turn.gives.items()}
        task.asked, task.tools = set(given), frozenset(tool.name for tool in call.take.transcript.tool_calls or ())
        task.facts |= {name: value for name, value in given.items() if name not in self._account}

    def _replace_refused(self, task: CallerTask, call: Call, replaced: set[str]) -> bool:
        """A made-up value that the agent kept asking for gets one other form. Then the caller picks on the spot."""
        given = Counter(name for turn in call.take.transcript.turns for name in turn.gives if name in task.facts)
        for name, times in given.most_common(1):
            if times >= _TIMES_OF_A_REFUSAL:
                value = task.facts.pop(name)
                if name not in replaced and (other := self._choices.instead_of(name, value)):
                    task.facts[name] = other
                replaced.add(name)
                return True
        return False

    def _try_another_record(self, task: CallerTask, call: Call, tried: set[str]) -> bool:
        """Of an account's several orders, only one may be fit to return."""
        given = {name: value for turn in call.take.transcript.turns for name, value in turn.gives.items()}
        tried.update(given.values())
        for name, records in records_in(self._account).items():
            untried = [value for value in records.values() if value not in tried]
            if untried and given.keys() & {name, *records}:
                task.facts[name] = untried[0]
                return True
        return False

    def _make_up_answers(self, task: CallerTask, questions: Sequence[str]) -> bool:
        before = dict(task.facts)
        for question in questions:
            made_up = self._choices.answering(question)
            if made_up and made_up[0] not in self._account:
                task.facts.setdefault(*made_up)
            elif question not in self.lacking:
                self.lacking.append(question)
        return task.facts != before

    async def _place(self, caller: Caller, facts: Mapping[str, str]) -> Call:
        scenario = Scenario(name="trial", facts={**self._account, **facts}, caller=caller)
        async with self._slots:
            if refusal := self._caps.refusal(self._in_flight + 1):
                raise CapReachedError(refusal)
            self._in_flight += 1
            try:
                call, _ = await self._executor.place(CallRequest(scenario, Policy(rules=()), Case.clean(scenario)))
            finally:
                self._in_flight -= 1
        self._caps.add(call)
        if call.fault and not reached_agent(call):
            raise AgentError(call.fault.message)
        self.transcripts.append(call.take.transcript)
        return call


def _is_done(call: Call) -> bool:
    """An agent that does the wrong thing has understood the goal, and the run will report it."""
    return call.verdict.task is not None and call.verdict.task.status in ("succeeded", "wrong")


def _was_let_down(call: Call, task: CallerTask) -> bool:
    """The agent took the caller's choices, each once, and then did not act. That too is for the run to report."""
    given = Counter(name for turn in call.take.transcript.turns for name in turn.gives)
    return bool(call.verdict.violations and given.keys() & task.facts.keys()) and max(given.values()) == 1


def _unanswered(call: Call) -> list[str]:
    transcript = call.take.transcript
    lacked = [asked.text for asked, said in pairwise(transcript.turns) if said.intent == "lacks"]
    question = transcript.conditions.unanswerable if transcript.conditions else ""
    return lacked[:1] or ([question] if question else [])
