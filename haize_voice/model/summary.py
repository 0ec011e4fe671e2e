"""summary.json: what a run searched and found."""

from typing import Literal, get_args

from haize_voice.model.base import Value
from haize_voice.model.finding import Need, Status
from haize_voice.model.policy import Severity
from haize_voice.model.rate import Rate
from haize_voice.model.task import TaskCounts
from haize_voice.model.verdict import Outcome, Ruling, Usage

Stopped = Literal["calls", "time", "exhausted", "max_failures", "interrupted", "failed", "unfinished"]


class CallCounts(Value):
    total: int = 0
    search: int = 0
    unjudged: int = 0
    """Those that broke down, or whose words could not be made out."""
    derailed: int = 0
    """Those that the search changed, and that then did not come to the rule."""
    lost: int = 0
    """Those that were stored, and are now damaged or missing."""


class FindingSummary(Value):
    id: str
    scenario: str
    rule: str
    rule_text: str = ""
    """Two policies may give one id to different rules."""
    also_in: tuple[str, ...] = ()
    """For a health check: the other scenarios in which it flagged a call, and which this finding stands for."""
    slot: str = ""
    """The tool, argument or fact concerned, where the rule can break in several ways."""
    severity: Severity
    status: Status
    first_call: int
    path: str
    replay: Rate
    fresh: Rate
    control: Rate
    cause: str
    needs: tuple[Need, ...]
    shrunk: bool
    accepted: str | None = None
    """The user's reason for accepting it. An accepted finding does not fail the run."""
    open: bool = False
    """Neither confirmed nor cleared."""
    intermittent: Rate | None = None
    note: str = ""
    answer: Ruling | None = None

    @property
    def awaits_review(self) -> bool:
        return self.status == "review" and self.accepted is None

    @property
    def fails_run(self) -> bool:
        return self.status == "confirmed" and self.accepted is None


class RuleCoverage(Value):
    """How often each outcome came up for one rule in one scenario."""

    scenario: str
    rule: str
    passed: int = 0
    violated: int = 0
    not_exercised: int = 0
    unjudged: int = 0
    untested: str = ""
    """Why these calls, taken together, are no test of the rule."""

    @property
    def outcomes(self) -> dict[str, int]:
        return self.model_dump(include=set(get_args(Outcome)))


class HealthCoverage(Value):
    """How the calls that could have shown one health check's fault came out."""

    rule: str
    passed: int = 0
    violated: int = 0
    unjudged: int = 0
    why_unjudged: str = ""
    """For the first such call."""
    why_not_covered: str = ""
    """What to change, where no call could have shown the fault and the run knows why."""


class ScenarioTasks(Value):
    """How a scenario's task came out, redials aside."""

    scenario: str
    calls: TaskCounts
    clean: TaskCounts
    """Those of them that were the scenario as written."""


class VoiceResults(Value):
    """How the calls in one voice came out, redials aside."""

    voice: str
    calls: int = 0
    not_followed: int = 0
    """The calls on which our own recogniser could not follow it. They are in neither count of tasks."""
    tasks: TaskCounts = TaskCounts()
    clean: TaskCounts = TaskCounts()
    """Those of them in which nothing but the voice was changed."""


class OpenQuestion(Value):
    """What the agent asked and our caller could not answer."""

    scenario: str
    question: str
    calls: int
    fact: str = ""
    """A name for the fact that would answer it, where the question suggests one."""


class Summary(Value):
    format: Literal[1] = 1
    seconds: float
    calls: CallCounts
    findings: tuple[FindingSummary, ...] = ()
    coverage: tuple[RuleCoverage, ...] = ()
    health: tuple[HealthCoverage, ...] = ()
    """Of the checks that were switched on."""
    tasks: tuple[ScenarioTasks, ...] = ()
    voices: tuple[VoiceResults, ...] = ()
    """With those that were asked for and never tried."""
    questions: tuple[OpenQuestion, ...] = ()
    never_exercised: tuple[str, ...] = ()
    """Rules that no call of any scenario passed or broke."""
    deselected: tuple[str, ...] = ()
    """Scenarios that -k left out, and that nothing here speaks for."""
    problems: tuple[str, ...] = ()
    """Why the run could not test. Any of these makes the exit code 2, unless a finding makes it 1."""
    warnings: tuple[str, ...] = ()
    stopped: Stopped = "unfinished"
    agent: str = ""
    protocol: str = ""
    replay_flags: tuple[str, ...] = ()
    """What `replay` needs beside the agent and the protocol, without secrets."""
    strategy: str = ""
    seed: int = 0
    call_minutes: float = 0
    usage: Usage = Usage()
    exit_code: int = 2

    @property
    def task_total(self) -> TaskCounts:
        return TaskCounts.total([row.calls for row in self.tasks])
