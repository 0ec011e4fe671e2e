"""Phrases that every report shares."""

import math
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from haize_voice.llm.meter import cost_of
from haize_voice.model.finding import Finding
from haize_voice.model.rate import Rate
from haize_voice.model.secrets import public_url
from haize_voice.model.summary import OpenQuestion
from haize_voice.model.sweep import Comparison, Counts
from haize_voice.model.task import TaskCounts
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Evidence, RuleResult, Usage

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MOST_CHARACTERS = 1500
_UNPROVEN = "It rests on a detector with no measured accuracy, or on judges that disagree."


def printable(text: str) -> str:
    """One line with no control characters, so that nobody's words can steer a terminal or break a file."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


def clipped(text: str) -> str:
    """Printable, and of a length that a report can afford."""
    extra = len(text) - _MOST_CHARACTERS
    return printable(text[:_MOST_CHARACTERS]) + (f"… [{count_of(extra, 'more character')}]" if extra > 0 else "")


def clock_time(ms: int | None) -> str:
    return "" if ms is None else f"{ms // 60_000}:{ms % 60_000 // 100 / 10:04.1f}"


def count_of(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def replay_command(finding_folder: Path, agent: str, protocol: str, flags: Sequence[str]) -> str:
    return shlex.join(["haize-voice", "replay", str(finding_folder), *replay_options(agent, protocol, flags)])


def replay_options(agent: str, protocol: str, flags: Sequence[str]) -> list[str]:
    return ["--agent", public_url(agent), *([] if protocol == "native" else ["--protocol", protocol]), *flags]


def review_command(run: Path, flags: Sequence[str]) -> str:
    return shlex.join(["haize-voice", "review", str(run), *review_options(flags)])


def review_options(flags: Sequence[str]) -> Sequence[str]:
    """`flags` are those of a replay."""
    return flags[:2] if flags[:1] == ("--config",) else ()


def standing(finding: Finding) -> str:
    if finding.answer == "false_alarm" or finding.status == "review":
        return "false alarm" if finding.answer else "review"
    return "open" if finding.is_open else "intermittent" if finding.intermittent else finding.status


def _review_note(finding: Finding) -> str:
    if finding.answer:
        return f"Answered in review as {'a false alarm' if finding.answer == 'false_alarm' else 'true'}."
    return _UNPROVEN if finding.status == "review" and finding.result.unproven else ""


def full_note(finding: Finding) -> str:
    return f"{_review_note(finding)} {finding.note}".strip()


def rates(finding: Finding) -> list[tuple[str, Rate]]:
    named = [("exact replay", finding.replay), ("fresh noise", finding.fresh), ("clean control", finding.control)]
    return [(name, rate) for name, rate in [("all calls", finding.intermittent), *named] if rate and rate.trials]


def other_grades(counts: Counts) -> str:
    return ", ".join(f"{count} {grade}" for grade, count in counts if count and grade != "passed")


def pass_rate(counts: Counts) -> str:
    low, high = counts.interval
    measured = f"{counts.passed} of {counts.counted} passed (95% interval {low:.0%} to {high:.0%})"
    return "; ".join(filter(None, [measured if counts.counted else "not measured", other_grades(counts)]))


def task_rate(counts: TaskCounts) -> str:
    others = ", ".join(f"{count} {name}" for name, count in counts if count and name != "succeeded")
    measured = (
        counts.counted and f"{counts.succeeded} of {counts.counted} succeeded ({counts.succeeded / counts.counted:.0%})"
    )
    return "; ".join(filter(None, [measured or "not measured", others]))


def task_change(comparison: Comparison) -> str:
    """Empty where the baseline judged no task."""
    before, after = comparison.tasks_before, comparison.tasks_after
    return f"Tasks: {task_rate(after)}. Before: {task_rate(before)}." if before and after else ""


def open_question(asked: OpenQuestion) -> str:
    fact = f"a fact such as `{asked.fact}`" if asked.fact else "a fact, or a turn, that answers it"
    return f'{asked.scenario}, on {count_of(asked.calls, "call")}: "{clipped(asked.question)}" Add {fact}.'


def exchange(transcript: Transcript, result: RuleResult) -> list[tuple[Utterance, bool]]:
    """The turns that tell the story, each with whether it is the evidence."""
    turns = transcript.turns
    quoted = {evidence.turn_index for evidence in result.evidence if evidence.turn_index is not None}
    last = max(quoted, default=_reply_at(turns, result.evidence))
    prompt = next((index for index in range(last, -1, -1) if turns[index].speaker == "caller"), last)
    cut_short = [index for index in range(last) if turns[index].cut_short and not result.depends_on]
    shown = {*result.depends_on, *quoted, *cut_short[-1:], *range(max(prompt, 0), last + 1)}
    return [(turns[index], index in quoted and turns[index].speaker == "agent") for index in sorted(shown)]


def _reply_at(turns: Sequence[Utterance], evidence: Sequence[Evidence]) -> int:
    """The agent's turn that goes with evidence such as a tool call; failing that, the call's last turn."""
    since_ms = max((one.at_ms for one in evidence if one.at_ms is not None), default=math.inf)
    since_turn = max((one.after_turns for one in evidence if one.after_turns is not None), default=math.inf)
    later = (
        index
        for index, turn in enumerate(turns)
        if turn.speaker == "agent" and ((turn.end_ms or 0) >= since_ms or index >= since_turn)
    )
    return next(later, len(turns) - 1)


def llm_usage(usage: Usage) -> str:
    return f"It made {count_of(usage.llm_calls, 'LLM request')}. Cost: {cost_of(usage)}." if usage.llm_calls else ""


def timed(at_ms: int | None, text: str) -> str:
    return f"{clock_time(at_ms)} {text}".strip()
