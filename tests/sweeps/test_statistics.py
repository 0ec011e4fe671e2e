import random

import pytest
from scipy import stats

from haize_voice.sweeps.baseline import compare
from haize_voice.sweeps.exact_test import Stratum, Tail, exact_tail, shared_threshold
from tests.sweeps.grids import STANDARD, made_up, passing


@pytest.mark.parametrize("table", [(1, 10, 7, 12), (5, 6, 6, 6), (0, 3, 3, 3), (4, 5, 1, 9), (0, 4, 0, 4)])
def test_one_stratum_is_fishers_test(table):
    failed_before, before, failed_after, after = table
    rows = [[failed_after, after - failed_after], [failed_before, before - failed_before]]
    assert exact_tail([Stratum(*table)]).p_value == pytest.approx(stats.fisher_exact(rows, "greater").pvalue)


def test_pairs_are_mcnemars_test():
    pairs = [Stratum(0, 1, 1, 1)] * 9 + [Stratum(1, 1, 0, 1)] * 2 + [Stratum(1, 1, 1, 1), Stratum(0, 1, 0, 1)] * 20
    assert exact_tail(pairs) == pytest.approx((stats.binomtest(9, 11, alternative="greater").pvalue, 0.5**11))


def test_only_tests_that_could_fire_share_the_threshold():
    assert shared_threshold([Tail(1, 0.5)] * 30 + [Tail(1, 1e-6)] * 4, 0.01) == 0.0025


def agent(rng, broke, derailed):
    """A made-up agent, from each outcome's chance under a condition."""

    def grade_of(condition, scenario):
        chances = [broke(condition), derailed(condition), 0.1 * abs(condition.strength), 0.02]
        return rng.choices(["broke", "derailed", "unfair", "unjudged", "passed"], [*chances, 1 - sum(chances)])[0]

    return grade_of


def alarm_rate(before, after, runs, repeats=1):
    alarms = (compare(made_up(after, repeats=repeats), made_up(before, repeats=repeats), {}) for _ in range(runs))
    return sum(bool(comparison.regressions) for comparison in alarms) / runs


def test_an_unchanged_flaky_agent_seldom_raises_an_alarm():
    flaky = agent(random.Random(1), lambda c: 0.1 + 0.25 * abs(c.strength), lambda c: 0.1 + 0.2 * abs(c.strength))
    assert alarm_rate(flaky, flaky, runs=300) <= 0.03


def test_a_regression_spread_over_the_grid_is_caught():
    rng = random.Random(2)
    before, after = agent(rng, lambda c: 0.02, lambda c: 0.1), agent(rng, lambda c: 0.25, lambda c: 0.1)
    assert alarm_rate(before, after, runs=60) >= 0.9


def test_a_regression_in_one_effect_is_caught_among_noisy_others():
    rng = random.Random(3)
    before = agent(rng, lambda c: 0.02 if c.name == "babble" else 0.3, lambda c: 0.05)
    after = agent(rng, lambda c: 0.6 if c.name == "babble" else 0.3, lambda c: 0.05)
    assert alarm_rate(before, after, runs=40, repeats=3) >= 0.9


def first_cells(count, grade):
    cells = [(condition.label, scenario) for condition in STANDARD for scenario in "abcd"][:count]
    return lambda condition, scenario: grade if (condition.label, scenario) in cells else "passed"


@pytest.mark.parametrize(("new_failures", "regressed"), [(0, False), (6, False), (7, True)])
def test_it_takes_seven_new_failures_against_a_spotless_baseline(new_failures, regressed):
    comparison = compare(made_up(first_cells(new_failures, "broke")), made_up(passing), {})
    assert bool(comparison.regressions) is regressed


def test_an_improvement_and_unfair_calls_are_no_regression():
    assert not compare(made_up(passing), made_up(first_cells(40, "broke")), {}).regressions
    assert not compare(made_up(first_cells(40, "unfair")), made_up(passing), {}).regressions


def test_derailing_more_and_breaking_instead_of_derailing_both_regress():
    derailing, breaking = made_up(first_cells(12, "derailed")), made_up(first_cells(12, "broke"))
    assert {change.measure for change in compare(derailing, made_up(passing), {}).regressions} == {"failed"}
    assert {change.measure for change in compare(breaking, derailing, {}).regressions} == {"broke"}


def test_gains_elsewhere_do_not_hide_a_regression_in_one_effect():
    before = made_up(lambda condition, _: "broke" if condition.name == "speed" else "passed")
    after = made_up(lambda condition, _: "broke" if condition.name == "babble" else "passed")
    assert {change.part for change in compare(after, before, {}).regressions} == {"babble"}


def test_a_finding_accepted_since_the_baseline_hides_no_new_one():
    broken = made_up(lambda _, scenario: "broke" if scenario == "a" else "passed")
    assert not compare(broken, broken, {}).regressions
    assert compare(broken, broken, {"bug-a": "Known."}).regressions


def test_a_grid_too_small_to_fail_says_so():
    small = made_up(passing, STANDARD[:3], ("a", "b"))
    assert not compare(small, small, {}).can_fail
    assert compare(made_up(passing), made_up(passing), {}).can_fail


def test_a_changed_scenario_makes_the_baseline_stale():
    now = made_up(lambda _, scenario: "broke" if scenario == "a" else "passed")
    now = now.model_copy(
        update={"scenarios": (now.scenarios[0].model_copy(update={"digest": "x"}), *now.scenarios[1:])}
    )
    comparison = compare(now, made_up(passing), {})
    assert (comparison.regressions, comparison.stale) == ((), ("a",))
