"""sweep.json: how an agent fared under each condition. It holds no address, path or secret, so it can be a baseline."""

from collections.abc import Iterable
from functools import reduce
from typing import Literal

from haize_voice.model.base import Value
from haize_voice.model.effect import Effect
from haize_voice.model.rate import wilson_interval
from haize_voice.model.task import Tally, TaskCounts

SWEEP_FILE = "sweep.json"

ConditionKind = Literal["clean", "profile", "voice", "effect"]
Grade = Literal["passed", "broke", "derailed", "unfair", "unjudged"]
"""passed: it got as far as the clean call does, and broke no rule.
broke: it broke a rule.
derailed: it broke none, but did not get as far as the clean call does.
unfair: it broke or derailed, and the reference listener could not understand the caller either; or, however
it went, that listener cannot follow its voice.
unjudged: it told us nothing.
"""


class SweepCondition(Value):
    """One change to the clean call."""

    kind: ConditionKind
    name: str
    """Of the profile, voice or effect."""
    label: str
    """Such as "babble at 10 dB". It is unique within a sweep."""
    value: float | None = None
    strength: float = 0
    """For an effect: 0 is mild and 1 is harsh; negative on the low side of a two-sided one."""
    effects: tuple[Effect, ...] = ()
    voice: str | None = None

    @property
    def group(self) -> str:
        """What it is tested with: its effect's other strengths, the other profiles or the other voices."""
        return {"effect": self.name, "profile": "profiles", "voice": "voices", "clean": "clean"}[self.kind]


class Trial(Value):
    """One call of a sweep."""

    scenario: str
    repeat: int = 0
    call: int
    """Its number in the run folder."""
    grade: Grade
    findings: tuple[str, ...] = ()
    """The finding ids of the rules that it broke, accepted ones aside."""
    unproven: dict[str, str] = {}
    """Those of them that no person had confirmed, each with the id that its answer would have."""
    health: dict[str, str] = {}
    """By id, the health checks that it failed. They are among its findings only where its scenario is held to them."""
    missed: tuple[str, ...] = ()
    """The clean call's rules that it never reached."""
    short_of: tuple[str, ...] = ()
    """The rules that it fell short of testing, and the clean call's tools and behaviours that it never reached."""
    intelligible: bool | None = None
    """Whether the reference listener understood the caller. Absent where it did not need to listen."""
    task: Tally | None = None
    """Absent where the scenario has none."""


def count_tasks(trials: Iterable[Trial]) -> TaskCounts:
    """Where the caller could not be understood, the task is unjudged."""
    tallies: Iterable[Tally] = ("unjudged" if trial.grade == "unfair" else trial.task for trial in trials if trial.task)
    return reduce(TaskCounts.plus, tallies, TaskCounts())


class Counts(Value):
    passed: int = 0
    broke: int = 0
    derailed: int = 0
    unfair: int = 0
    unjudged: int = 0

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Counts":
        grades = [trial.grade for trial in trials]
        return cls(**{grade: grades.count(grade) for grade in set(grades)})

    @property
    def counted(self) -> int:
        """Unfair and unjudged calls count neither for the agent nor against it."""
        return self.passed + self.broke + self.derailed

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.counted if self.counted else None

    @property
    def interval(self) -> tuple[float, float]:
        """Of the pass rate, at 95%."""
        return wilson_interval(self.passed, self.counted)


class Point(Value):
    condition: SweepCondition
    trials: tuple[Trial, ...] = ()

    @property
    def counts(self) -> Counts:
        return Counts.of(self.trials)

    @property
    def tasks(self) -> TaskCounts:
        return count_tasks(self.trials)


class Curve(Value):
    """One effect in one direction."""

    effect: str
    title: str
    """Such as "babble" or "speed, lower"."""
    unit: str
    labels: tuple[str, ...]
    """Its points, mildest first."""
    holds_to: float | None = None
    passes_to: float | None = None
    """Beyond `holds_to`, how far calls went on passing, though too few of them to say that it holds."""
    fails_from: float | None = None
    unintelligible_from: float | None = None
    """Each of the four is a value in the effect's unit, and absent where the sweep found none."""
    words: str = ""
    """The breaking point as a phrase."""


class SweptScenario(Value):
    name: str
    digest: str
    """Of its words, facts and rules, to tell whether a baseline swept the same thing."""
    rules: tuple[str, ...] = ()
    """What a call must exercise to pass. Empty where no clean call exercised any."""
    unjudged: dict[str, str] = {}
    """The rules that applied and that no clean call could be judged by, each with the reason."""
    milestones: tuple[str, ...] | None = None
    """What else every clean call reached, and a call must. Absent in baselines of the first release."""
    has_task: bool = False
    """A baseline that judged no task is compared on its rules alone."""
    health: tuple[str, ...] = ()
    """The health checks that its calls are held to. A baseline of the first release holds none."""


class BaselineChange(Value):
    """One part of a sweep against the same part of its baseline."""

    part: str
    """"all calls", an effect's name, "profiles", "voices", "clean" or "scenario NAME"."""
    measure: Literal["broke", "failed"]
    """failed is broke and derailed together."""
    before: Counts
    after: Counts
    p_value: float
    regressed: bool
    """Worse by more than chance, once the number of parts is allowed for."""


class ComparedPoint(Value):
    """One condition, over the scenarios that a sweep and its baseline share."""

    label: str
    before: Counts
    after: Counts


class BaselineSource(Value):
    """Which baseline it was."""

    name: str
    """Its file, as the project names it."""
    sha256: str
    """Of that file."""
    seed: int
    calls: int


class Comparison(Value):
    changes: tuple[BaselineChange, ...] = ()
    """The two for "all calls", then any other that regressed. Empty where the baseline shares no call."""
    can_fail: bool = False
    """False where so few calls are shared that no result could have been told from chance."""
    left_out: tuple[str, ...] = ()
    """What was not compared, and why."""
    stale: tuple[str, ...] = ()
    """The scenarios that are new, or have changed, since the baseline was taken."""
    tasks_before: TaskCounts | None = None
    tasks_after: TaskCounts | None = None
    """Over the shared calls. Absent where the baseline judged no task."""
    unproven_regressions: tuple[BaselineChange, ...] = ()
    """Where nothing regressed: what would have, were the unproven hits true."""
    unproven_targets: tuple[str, ...] = ()
    """The targets of those hits."""
    baseline: BaselineSource | None = None
    scenarios: tuple[str, ...] = ()
    points: tuple[ComparedPoint, ...] = ()
    """What was compared. The first release stored neither these nor which baseline it was."""

    @property
    def regressions(self) -> tuple[BaselineChange, ...]:
        return tuple(change for change in self.changes if change.regressed)


class Sweep(Value):
    format: Literal[1] = 1
    seed: int
    repeats: int
    """Calls for each scenario at each point."""
    scenarios: tuple[SweptScenario, ...]
    curves: tuple[Curve, ...] = ()
    comparison: Comparison | None = None
    """Absent without a baseline."""
    points: tuple[Point, ...]
    """The clean call, then profiles, voices and effects."""

    def points_of(self, curve: Curve) -> list[Point]:
        by_label = {point.condition.label: point for point in self.points}
        return [by_label[label] for label in curve.labels]

    @property
    def trials(self) -> list[Trial]:
        return [trial for point in self.points for trial in point.trials]

    @property
    def has_tasks(self) -> bool:
        return any(trial.task for trial in self.trials)

    @property
    def planned_calls(self) -> int:
        return len(self.scenarios) * len(self.points) * self.repeats
