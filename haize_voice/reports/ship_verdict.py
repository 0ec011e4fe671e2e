"""Ship, do not ship, or not tested. The exit code decides which, and the rest says why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Counts, Sweep
from haize_voice.reports.bugs import DistinctBug
from haize_voice.reports.wording import count_of

Advice = Literal["Ship", "Do not ship", "Not tested", "No verdict"]
_ADVICE: dict[int, Advice] = {0: "Ship", 1: "Do not ship"}
_CUT_SHORT = {"interrupted": "It was interrupted", "unfinished": "It has not finished", "failed": "It failed"}


@dataclass(frozen=True)
class ShipVerdict:
    advice: Advice
    reason: str
    """Whole sentences."""
    worst: DistinctBug | None = None
    is_ungated: bool = False
    """A sweep with no baseline, which no result can fail."""

    def __str__(self) -> str:
        return f"{self.advice}. {self.reason}"


def ship_verdict(summary: Summary, bugs: Sequence[DistinctBug], sweep: Sweep | None) -> ShipVerdict:
    advice = _ADVICE.get(summary.exit_code, "Not tested")
    chosen = " in the scenarios that -k chose" if summary.deselected else ""
    if sweep:
        seen = [bug for bug in bugs if bug.state != "accepted" and bug.findings[0].answer != "false_alarm"]
        worst = max(seen, key=lambda bug: bug.gravity, default=None)
        sentences = [_of_sweep(summary, sweep) + chosen]
        if worst:
            sentences.append(f"It saw {count_of(len({bug.key for bug in seen}), 'distinct bug')}{_worst(worst, seen)}")
        sentences += _waiting(bugs)
        is_ungated = advice == "Ship" and sweep.comparison is None
        return ShipVerdict(
            "No verdict" if is_ungated and worst else advice, ". ".join(sentences) + ".", worst, is_ungated
        )
    failing = [bug for bug in bugs if bug.state == "failing"]
    sentences = [_CUT_SHORT[summary.stopped]] if advice == "Not tested" and summary.stopped in _CUT_SHORT else []
    if failing:
        findings = count_of(sum(len(bug.findings) for bug in failing), "confirmed finding")
        found = f"{count_of(len(failing), 'distinct bug')}, from {findings}{chosen}{_worst(failing[0], failing)}"
        sentences.append(f"By then it had found {found}" if sentences else found)
    accepted = sum(bug.state == "accepted" for bug in bugs)
    if advice == "Ship":
        calls = count_of(summary.calls.search, "search call")
        sentences.append(f"No {'new' if accepted else 'confirmed'} finding in {calls}{chosen}")
    sentences += _waiting(bugs)
    if not sentences:
        sentences.append(f"This run does not show whether the agent keeps its rules{chosen}")
    if accepted:
        sentences.append(f"{count_of(accepted, 'known bug')} {'is' if accepted == 1 else 'are'} accepted")
    return ShipVerdict(advice, ". ".join(sentences) + ".", next(iter(failing), None))


def _worst(worst: DistinctBug, bugs: Sequence[DistinctBug]) -> str:
    opening = ". The worst is" if len({bug.key for bug in bugs}) > 1 else ":"
    return f"{opening} {worst.name} ({worst.severity})"


def _waiting(bugs: Sequence[DistinctBug]) -> list[str]:
    endings = {"review": "to review", "open": "neither confirmed nor cleared"}
    counts = {state: sum(len(bug.findings) for bug in bugs if bug.state == state) for state in endings}
    return [f"{count_of(count, 'hit')} {endings[state]}" for state, count in counts.items() if count]


def _of_sweep(summary: Summary, sweep: Sweep) -> str:
    is_worse = bool(sweep.comparison and sweep.comparison.regressions)
    if summary.exit_code == 1:
        return "Worse than the baseline, by more than chance"
    if summary.exit_code:
        why = _CUT_SHORT.get(summary.stopped, "This sweep does not show how the agent fares")
        return why + (", and by then it was worse than the baseline" if is_worse else "")
    if sweep.comparison:
        return "No regression larger than chance"
    counts = Counts.of(sweep.trials)
    passed = f"{counts.passed} of {count_of(counts.counted, 'call')} passed"
    return f"With no baseline, no result could have failed this sweep. {passed}"
