"""A machine that cannot keep up."""

import pytest

from haize_voice.campaign.call_limiter import CallLimiter
from haize_voice.judges.checks.catalogue import run_check
from haize_voice.model.case import Case
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Take
from haize_voice.model.transcript import Conditions, Transcript
from haize_voice.model.verdict import Verdict

CASE = Case.clean(Scenario(name="s", policy="collections", caller={"turns": [{"say": "Hello."}]}))
TIMING_RULE = Rule(id="prompt", text="Answer promptly.", check="reply_latency")
OTHER_RULE = Rule(id="polite", text="Be polite.", never="abuses")
POLICY = Policy(rules=[TIMING_RULE])


def call(rules=(), seconds=0, **lag):
    conditions = Conditions(clock="realtime", ending="caller_hung_up", duration_ms=1000, **lag)
    transcript = Transcript(id="a", turns=(), conditions=conditions)
    verdict = Verdict(judge="offline", results=tuple(run_check(rule, transcript) for rule in rules))
    return Call(purpose="search", case=CASE, take=Take(transcript=transcript), verdict=verdict, seconds=seconds)


@pytest.mark.parametrize(
    ("ended", "concurrency"),
    [
        (call(frame_lateness_p99_ms=15, caller_delay_ms=1500, rules=[TIMING_RULE]), 20),
        (call(frame_lateness_p99_ms=80), 15),
        (call(caller_delay_ms=5000), 15),
        (call(caller_delay_ms=2500), 20),
        (call(caller_delay_ms=2500, rules=[TIMING_RULE]), 15),
    ],
)
def test_lag_lowers_the_concurrency_and_is_told(ended, concurrency):
    events = []
    limiter = CallLimiter(Settings(limits={"concurrency": 20}), events.append)
    limiter.learn_from(ended, POLICY if ended.verdict.results else Policy(rules=[OTHER_RULE]))
    assert limiter.concurrency == concurrency
    assert [event.text[-7:] for event in events] == ["now 15."] * (concurrency < 20)


def test_calls_that_began_before_a_cut_do_not_cut_again():
    limiter = CallLimiter(Settings(limits={"concurrency": 20}), lambda _: None)
    limiter.learn_from(call(frame_lateness_p99_ms=80), POLICY)
    limiter.learn_from(call(frame_lateness_p99_ms=80, seconds=30), POLICY)
    assert limiter.concurrency == 15


def test_the_concurrency_rises_after_easy_calls_and_more_warily_once_a_rise_has_failed():
    events = []
    limiter = CallLimiter(Settings(limits={"concurrency": 8}), events.append)

    def after(count, lateness_ms):
        for _ in range(count):
            limiter.learn_from(call(frame_lateness_p99_ms=lateness_ms, seconds=0), POLICY)
        return limiter.concurrency

    assert [after(1, 80), after(5, 2), after(1, 30), after(5, 2), after(1, 2)] == [6, 6, 6, 6, 7]
    assert [after(1, 80), after(9, 2), after(1, 2), after(100, 2)] == [5, 5, 6, 8]
    assert events[-1].text == "This machine keeps up again, so the concurrency is now 8."
