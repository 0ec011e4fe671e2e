"""Sweeps made up from grades, without any call."""

from haize_voice.model.sweep import Point, Sweep, SweptScenario, Trial
from haize_voice.sweeps.grid import SweepOptions, choose_conditions

STANDARD = choose_conditions(SweepOptions(), None)
SCENARIOS = ("a", "b", "c", "d")


def made_up(grade_of, conditions=STANDARD, scenarios=SCENARIOS, repeats=1):
    """`grade_of(condition, scenario)` gives each call's grade."""

    def trial(condition, scenario, repeat):
        grade = grade_of(condition, scenario)
        findings = (f"bug-{scenario}",) if grade == "broke" else ()
        return Trial(scenario=scenario, repeat=repeat, call=1, grade=grade, findings=findings)

    points = [
        Point(condition=condition, trials=[trial(condition, name, n) for n in range(repeats) for name in scenarios])
        for condition in conditions
    ]
    swept = [SweptScenario(name=name, digest="same", rules=("rule",)) for name in scenarios]
    return Sweep(seed=0, repeats=repeats, scenarios=swept, points=points)


def passing(condition, scenario):
    return "passed"
