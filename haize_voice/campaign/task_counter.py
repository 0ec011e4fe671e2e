"""Counts how each scenario's task came out, and the questions that our caller could not answer."""

from collections import Counter, defaultdict

from haize_voice.language.task_words import thing_asked_for
from haize_voice.model.summary import OpenQuestion, ScenarioTasks
from haize_voice.model.take import Call
from haize_voice.model.task import TaskCounts

_MOST_QUESTIONS = 50


class TaskCounter:
    def __init__(self) -> None:
        self._all: dict[str, TaskCounts] = defaultdict(TaskCounts)
        self._clean: dict[str, TaskCounts] = defaultdict(TaskCounts)
        self._questions: Counter[tuple[str, str]] = Counter()

    def add(self, call: Call) -> None:
        """Redials are left out, since they repeat the calls that went wrong."""
        task, scenario = call.verdict.task, call.case.scenario
        if task is None or call.purpose not in ("search", "sweep"):
            return
        self._all[scenario] = self._all[scenario].plus("unjudged" if call.not_followed else task.tally)
        if task.standard.is_clean:
            self._clean[scenario] = self._clean[scenario].plus(task.tally)
        asked = scenario, task.question
        if task.question and (asked in self._questions or len(self._questions) < _MOST_QUESTIONS):
            self._questions[asked] += 1

    @property
    def tasks(self) -> tuple[ScenarioTasks, ...]:
        return tuple(
            ScenarioTasks(scenario=name, calls=one, clean=self._clean[name]) for name, one in self._all.items()
        )

    @property
    def questions(self) -> tuple[OpenQuestion, ...]:
        return tuple(
            OpenQuestion(scenario=scenario, question=question, calls=count, fact=thing_asked_for(question))
            for (scenario, question), count in self._questions.most_common()
        )
