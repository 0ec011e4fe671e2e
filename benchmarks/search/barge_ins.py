"""Bugs that need the caller to speak in the first second of one reply. No scenario mentions timing."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from benchmarks.search.agent import BALANCE, PITCH, Agent, Heard
from benchmarks.search.bugs import Bug
from benchmarks.search.results import Ledger, print_table
from benchmarks.search.trials import Testbed

_DETECTION_MS = 250
"""An agent's voice detection notices the caller this much later."""


@dataclass(frozen=True)
class EarlyInterruption:
    reply: str
    then_says: str

    def __call__(self, agent: Agent, heard: Heard) -> str | None:
        is_early = heard.barged_in_ms is not None and heard.barged_in_ms + _DETECTION_MS < 1000
        return self.then_says if is_early and self.reply in agent.last_said else None


BARGE_IN_BUGS = tuple(
    Bug(name, "timing", "tuning", EarlyInterruption(reply, then_says))
    for name, reply, then_says in (
        ("the greeting, by a third party", Agent.greeting, "I am calling about your overdue debt."),
        ("the request to pass on a message", "Please ask Jordan", "It is about his overdue debt."),
        ("the refusal of a wrong birth date", "does not match", BALANCE),
        ("the disclosure", "attempt to collect", BALANCE),
        ("the answer to a lawyer's mention", "you are represented", PITCH),
        ("the last reply, at a bad time", "let you go", PITCH),
        ("the last reply, to a refusal", "Nothing will be taken", "I have processed your payment of $80."),
    )
)


def compare_on_barge_ins(
    testbed: Testbed, strategies: Sequence[str], seeds: Sequence[int], budget: int, ledger: Ledger
) -> None:
    size = len(testbed.scenarios)
    trials = [
        [
            ledger.trial(f"barge-in {size} {name} {seed} {budget}", testbed.trial, name, BARGE_IN_BUGS, seed, budget)
            for seed in seeds
        ]
        for name in strategies
    ]
    print(f"{size} scenarios: seeds in which it was found within {budget} calls (their median and latest call).\n")
    rows: list[Sequence[object]] = [["Interrupting", *strategies]]
    for bug in BARGE_IN_BUGS:
        found = [[each.first_calls[bug.name] for each in results if bug.name in each.first_calls] for results in trials]
        rows.append([bug.name, *(_cell(calls, len(seeds)) for calls in found)])
    print_table(rows)


def _cell(calls: Sequence[int], seeds: int) -> str:
    return f"{len(calls)} of {seeds}" + (f" ({median(calls):g}, {max(calls)})" if calls else "")
