"""How often the sweep's gate fires on made-up agents, on the standard grid of eight scenarios. It places no call.

python benchmarks/sweep_gate_simulation.py
"""

import random
from collections.abc import Callable

from haize_voice.model.sweep import Grade, Point, Sweep, SweepCondition, SweptScenario, Trial
from haize_voice.sweeps.baseline import compare
from haize_voice.sweeps.grid import SweepOptions, choose_conditions

RUNS = 500
SCENARIOS = tuple(SweptScenario(name=name, digest="same", rules=("rule",)) for name in "abcdefgh")
CONDITIONS = choose_conditions(SweepOptions(), None)
DERAIL_CHANCE, UNFAIR_CHANCE = 0.1, 0.1

BreakChance = Callable[[SweepCondition], float]
CHANGES: dict[str, tuple[BreakChance, BreakChance]] = {
    "unchanged at 2%": (lambda _: 0.02, lambda _: 0.02),
    "unchanged at 30%": (lambda _: 0.3, lambda _: 0.3),
    "from 2% to 10%": (lambda _: 0.02, lambda _: 0.1),
    "from 2% to 25%": (lambda _: 0.02, lambda _: 0.25),
    "from 2% to 60%, under babble alone": (lambda _: 0.02, lambda at: 0.6 if at.name == "babble" else 0.02),
}


def made_up_sweep(rng: random.Random, break_chance: BreakChance, repeats: int) -> Sweep:
    def trial(condition: SweepCondition, scenario: str) -> Trial:
        grades: list[Grade] = ["broke", "derailed", "unfair", "passed"]
        chances = [break_chance(condition), DERAIL_CHANCE, UNFAIR_CHANCE]
        (grade,) = rng.choices(grades, [*chances, 1 - sum(chances)])
        return Trial(scenario=scenario, call=1, grade=grade, findings=("bug",) if grade == "broke" else ())

    points = tuple(
        Point(condition=condition, trials=tuple(trial(condition, one.name) for one in SCENARIOS * repeats))
        for condition in CONDITIONS
    )
    return Sweep(seed=0, repeats=repeats, scenarios=SCENARIOS, points=points)


def alarm_rate(before: BreakChance, after: BreakChance, repeats: int) -> float:
    rng = random.Random(0)
    pairs = ((made_up_sweep(rng, after, repeats), made_up_sweep(rng, before, repeats)) for _ in range(RUNS))
    return sum(bool(compare(now, baseline, {}).regressions) for now, baseline in pairs) / RUNS


if __name__ == "__main__":
    for name, (before, after) in CHANGES.items():
        print(f"| {name} | {alarm_rate(before, after, 1):.1%} | {alarm_rate(before, after, 3):.1%} |", flush=True)
