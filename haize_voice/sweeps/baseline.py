"""Compares a sweep with its baseline, like with like: the same scenario under the same condition."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from haize_voice.campaign.run_folder import PLAN_FILE, SUMMARY_FILE
from haize_voice.files.shown_paths import portable_path
from haize_voice.files.stored import read_json
from haize_voice.model.base import stable_hash
from haize_voice.model.bug_id import BugId, why_accepted
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy
from haize_voice.model.review import ReviewAnswers
from haize_voice.model.scenario import Conduct, Scenario
from haize_voice.model.sweep import (
    SWEEP_FILE,
    BaselineChange,
    BaselineSource,
    ComparedPoint,
    Comparison,
    Counts,
    Sweep,
    SweepCondition,
    SweptScenario,
    Trial,
    count_tasks,
)
from haize_voice.session.prerender import effects_of
from haize_voice.sweeps.exact_test import Stratum, Tail, exact_tail, shared_threshold

ComparedGrade = Literal["broke", "failed"]

# One share each for broken rules and for failures over all calls, and one that every smaller part divides.
FALSE_ALARM_SHARE = 0.01
_MEASURES: tuple[ComparedGrade, ...] = ("broke", "failed")


class _Cell(NamedTuple):
    condition: SweepCondition
    scenario: str
    before: list[Trial]
    after: list[Trial]

    def stratum(self, measure: ComparedGrade) -> Stratum:
        before, after = Counts.of(self.before), Counts.of(self.after)
        return Stratum(failures(before, measure), before.counted, failures(after, measure), after.counted)


def failures(counts: Counts, measure: ComparedGrade) -> int:
    return counts.broke + (counts.derailed if measure == "failed" else 0)


def read_sweep(path: Path) -> Sweep:
    """From a sweep's folder, or its sweep.json under any name."""
    if path.is_dir() and not (path / SWEEP_FILE).is_file():
        raise InputError(f"holds no sweep: it has no {SWEEP_FILE}", path)
    if path.name in (PLAN_FILE, SUMMARY_FILE):
        raise InputError(f"is not a {SWEEP_FILE}; give that file, or its folder", path)
    return read_json(path / SWEEP_FILE if path.is_dir() else path, Sweep)


def baseline_source(path: Path, baseline: Sweep) -> BaselineSource:
    """Every sweep's file has the same name, so its folder's name goes with it."""
    file = (path / SWEEP_FILE if path.is_dir() else path).resolve()
    name = portable_path(file)
    if name == SWEEP_FILE and file.parent not in (Path.cwd(), Path.home()):
        name = f"{file.parent.name}/{name}"
    sha256 = hashlib.sha256(file.read_bytes()).hexdigest()
    return BaselineSource(name=name, sha256=sha256, seed=baseline.seed, calls=len(baseline.trials))


def scenario_digest(scenario: Scenario, policy: Policy) -> str:
    """Covers what makes it the same test, and nothing that differs between checkouts."""
    turns = [
        (turn.words, turn.act, turn.press, turn.sound, turn.wait, turn.play and Path(turn.play).name)
        for turn in Case.clean(scenario).all_turns()
    ]
    effects = [(effect.name, effect.value) for effect in scenario.effects], Path(scenario.profile or "").name
    parts: list[object] = [scenario.facts, turns, effects, sorted(rule.id for rule in policy.enabled_rules)]
    if (caller := scenario.caller).goal:
        # The caller's answers are our wording, which may change between releases.
        conduct = caller.model_dump(mode="json", include=set(Conduct.model_fields), exclude_defaults=True)
        parts[1:2] = turns[: len(caller.turns)], caller.goal[0], [turn.at for turn in caller.turns], conduct
    parts += [(one.speaker, one.turn, Path(one.play).name, one.text) for one in caller.recordings]
    if scenario.custom_effects:
        clean = Case.clean(scenario)
        used = (*effects_of(scenario, clean), *(effect for turn in clean.all_turns() for effect in turn.effects))
        parts += [(one.name, one.value, one.definition.fingerprint) for one in used if one.definition]
    return stable_hash(*parts)[:12]


def shared_scenarios(scenarios: Sequence[SweptScenario], baseline: Sweep) -> dict[str, SweptScenario]:
    """The baseline's record of each scenario that it tested and that has not changed since."""
    unchanged = {(scenario.name, scenario.digest) for scenario in scenarios}
    return {old.name: old for old in baseline.scenarios if old.rules and (old.name, old.digest) in unchanged}


def compare(sweep: Sweep, baseline: Sweep, accepted: Mapping[str, str], deselected: Sequence[str] = ()) -> Comparison:
    cells, left_out = _shared_cells(sweep, baseline, accepted), _left_out(sweep, baseline, deselected)
    shared = shared_scenarios(sweep.scenarios, baseline)
    stale = tuple(scenario.name for scenario in sweep.scenarios if scenario.name not in shared)
    if not cells:
        return Comparison(left_out=left_out, stale=stale)
    parts = defaultdict(list)
    for cell in cells:
        parts[cell.condition.group].append(cell)
        parts[f"scenario {cell.scenario}"].append(cell)
    tails = {(part, measure): _tail(parts[part], measure) for part in parts for measure in _MEASURES}
    threshold = shared_threshold(list(tails.values()), FALSE_ALARM_SHARE)
    changes = [_change("all calls", cells, measure, FALSE_ALARM_SHARE) for measure in _MEASURES]
    changes += [
        _change(part, parts[part], measure, threshold)
        for (part, measure), tail in tails.items()
        if tail.p_value <= threshold
    ]
    strata = (cell.stratum("broke") for cell in cells)
    at_worst = exact_tail(stratum._replace(failures_after=stratum.calls_after) for stratum in strata)
    with_tasks = [cell for cell in cells if shared[cell.scenario].has_task]
    return Comparison(
        changes=tuple(changes),
        can_fail=at_worst.p_value <= FALSE_ALARM_SHARE,
        left_out=left_out,
        stale=stale,
        tasks_before=count_tasks(trial for cell in with_tasks for trial in cell.before) if with_tasks else None,
        tasks_after=count_tasks(trial for cell in with_tasks for trial in cell.after) if with_tasks else None,
        scenarios=tuple(dict.fromkeys(cell.scenario for cell in cells)),
        points=tuple(_point(label, list(own)) for label, own in groupby(cells, lambda cell: cell.condition.label)),
    )


def _point(label: str, cells: Sequence[_Cell]) -> ComparedPoint:
    return ComparedPoint(
        label=label,
        before=Counts.of(trial for cell in cells for trial in cell.before),
        after=Counts.of(trial for cell in cells for trial in cell.after),
    )


def compare_as_answered(
    sweep: Sweep, baseline: Sweep, accepted: Mapping[str, str], deselected: Sequence[str], answers: ReviewAnswers
) -> Comparison:
    """A false alarm counts on neither side, and an unproven hit alone makes no regression."""
    rulings = {name: one.answer for name, one in answers.items()}
    sweep, baseline = (_without(side, lambda name: rulings.get(name) == "false_alarm") for side in (sweep, baseline))
    comparison = compare(sweep, baseline, accepted, deselected)
    waiting = [found for trial in sweep.trials for found, name in trial.unproven.items() if name not in rulings]
    if not (comparison.regressions and waiting):
        return comparison
    proven = compare(_without(sweep, lambda name: name not in rulings), baseline, accepted, deselected)
    targets = tuple(dict.fromkeys(BugId.parse(found).target for found in waiting))
    doubts = {"unproven_regressions": comparison.regressions, "unproven_targets": targets}
    return proven if proven.regressions else proven.model_copy(update=doubts)


def _without(sweep: Sweep, is_left_out: Callable[[str], bool]) -> Sweep:
    """Leaves out unproven hits, by the ids of their answers."""

    def regraded(trial: Trial) -> Trial:
        left_out = {found: "" for found, name in trial.unproven.items() if is_left_out(name)}
        return _excused(trial, left_out)

    points = (point.model_copy(update={"trials": tuple(map(regraded, point.trials))}) for point in sweep.points)
    return sweep.model_copy(update={"points": tuple(points)})


def _tail(cells: Sequence[_Cell], measure: ComparedGrade) -> Tail:
    return exact_tail(cell.stratum(measure) for cell in cells)


def _change(part: str, cells: Sequence[_Cell], measure: ComparedGrade, threshold: float) -> BaselineChange:
    p_value, both = _tail(cells, measure).p_value, _point(part, cells)
    return BaselineChange(
        part=part,
        measure=measure,
        before=both.before,
        after=both.after,
        p_value=float(f"{p_value:.3g}"),
        regressed=p_value <= threshold,
    )


def _shared_cells(sweep: Sweep, baseline: Sweep, accepted: Mapping[str, str]) -> list[_Cell]:
    earlier = {point.condition.label: point.trials for point in baseline.points}
    scenarios, held = shared_scenarios(sweep.scenarios, baseline), {one.name: one.health for one in sweep.scenarios}

    def as_held_now(trial: Trial) -> Trial:
        switched_off = {found: "" for found, rule in trial.health.items() if rule not in held[trial.scenario]}
        return _excused(trial, {**accepted, **switched_off})

    cells = [
        _Cell(
            point.condition,
            name,
            [as_held_now(trial) for trial in earlier.get(point.condition.label, ()) if trial.scenario == name],
            [_like_for_like(trial, sweep, scenarios[name]) for trial in point.trials if trial.scenario == name],
        )
        for point in sweep.points
        for name in scenarios
    ]
    return [cell for cell in cells if Counts.of(cell.before).counted and Counts.of(cell.after).counted]


def _like_for_like(trial: Trial, sweep: Sweep, earlier: SweptScenario) -> Trial:
    """The first release passed a call that fell short, so against its baselines only a clean call that does counts."""
    if earlier.milestones is not None or trial.grade != "derailed" or trial.missed:
        return trial
    clean = [one.grade for one in sweep.points[0].trials if one.scenario == trial.scenario]
    return trial.model_copy(update={"grade": "passed"}) if {"passed", "broke"} & set(clean) else trial


def _excused(trial: Trial, accepted: Mapping[str, str]) -> Trial:
    """A finding accepted since the baseline was taken must not leave room there for new ones to hide in."""
    if trial.grade != "broke" or not all(why_accepted(found, accepted) is not None for found in trial.findings):
        return trial
    return trial.model_copy(update={"grade": "derailed" if trial.missed or trial.short_of else "passed"})


def _left_out(sweep: Sweep, baseline: Sweep, deselected: Sequence[str]) -> tuple[str, ...]:
    in_suite = {*deselected, *(scenario.name for scenario in sweep.scenarios)}
    labels = {point.condition.label for point in baseline.points}
    reasons = {
        "not in the baseline": [point.condition.label for point in sweep.points if point.condition.label not in labels],
        "only in the baseline": [old.name for old in baseline.scenarios if old.rules and old.name not in in_suite],
        "left out by -k": list(deselected),
    }
    return tuple(f"{reason}: {', '.join(names)}" for reason, names in reasons.items() if names)
