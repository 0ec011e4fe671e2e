"""Counts calls and their tasks by the caller's voice."""

from collections.abc import Iterable

from haize_voice.files.shown_paths import portable_path
from haize_voice.model.case import Case
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import VoiceResults
from haize_voice.model.sweep import Sweep
from haize_voice.model.take import Call
from haize_voice.model.task import Tally
from haize_voice.speech.synthesis import DEFAULT_VOICE
from haize_voice.speech.voices.sets import named_voices, own_voice
from haize_voice.transports.registry import is_text_protocol


class VoiceCounter:
    def __init__(self, plan: RunPlan) -> None:
        self._plan = plan
        self._rows: dict[str, VoiceResults] = {}
        if not plan.options.is_sweep and not is_text_protocol(plan.protocol):
            # A scenario's `fuzz.voices` outranks the run's.
            own_choice = all(scenario.fuzz.voices is not None for scenario in plan.scenarios)
            self._expect(named_voices(plan.scenarios, None if own_choice else plan.options.voices))

    @classmethod
    def of_sweep(cls, plan: RunPlan, sweep: Sweep) -> "VoiceCounter":
        """A sweep's grades know of more calls that could not be followed, since it listens to each that fails."""
        counter, own = cls(plan), {scenario.name: own_voice(scenario) for scenario in plan.scenarios}
        for point in (point for point in sweep.points if point.condition.kind in ("clean", "voice")):
            counter._expect(filter(None, [point.condition.voice]))
            for trial in point.trials:
                voice = point.condition.voice or own.get(trial.scenario, DEFAULT_VOICE)
                task = "unjudged" if trial.task and trial.grade == "unjudged" else trial.task
                counter._count(voice, trial.grade != "unfair", task, is_alone=True)
        return counter

    def add(self, call: Call) -> None:
        """Redials are left out, since they repeat the calls that went wrong."""
        if call.purpose != "search" or not call.take.transcript.by_voice:
            return
        scenario = self._plan.scenario(call.case.scenario)
        voice = DEFAULT_VOICE if call.used_stand_in else call.case.voice or own_voice(scenario)
        is_alone = call.case.changed(voice=None, seed=0) == Case.clean(scenario)
        self._count(voice, not call.not_followed, call.verdict.task.tally if call.verdict.task else None, is_alone)

    @property
    def rows(self) -> tuple[VoiceResults, ...]:
        return tuple(self._rows.values())

    def _expect(self, voices: Iterable[str]) -> None:
        for name in map(portable_path, voices):
            self._rows.setdefault(name, VoiceResults(voice=name))

    def _count(self, voice: str, is_followed: bool, task: Tally | None, is_alone: bool) -> None:
        self._expect([voice])
        row = self._rows[portable_path(voice)]
        counts: dict[str, object] = {"calls": row.calls + 1, "not_followed": row.not_followed + (not is_followed)}
        if task and is_followed:
            counts |= {"tasks": row.tasks.plus(task), "clean": row.clean.plus(task) if is_alone else row.clean}
        self._rows[row.voice] = row.model_copy(update=counts)
