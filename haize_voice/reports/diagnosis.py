"""What `init` and `doctor` print."""

import shlex
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path
from typing import TYPE_CHECKING

from haize_voice.doctor.check import DoctorCheck
from haize_voice.reports.console import say
from haize_voice.reports.wording import clipped, clock_time, count_of

if TYPE_CHECKING:
    from haize_voice.scaffold.project_folder import ProjectFolder

_STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red"}
_INDENT = " " * 21


def print_starter(starter: "ProjectFolder", calls: int) -> None:
    for name in starter.written:
        say(("wrote ", "green"), str(starter.path / name))
    for name in starter.kept:
        say((" kept ", "yellow"), f"{starter.path / name}, which was there already")
    for note in starter.notes:
        say(note)
    say()
    say("Next:")
    if starter.path.resolve() != Path.cwd():
        say("  ", shlex.join(["cd", str(starter.path)]))
    if starter.bundled_agent:
        say(
            f"  haize-voice agent {starter.bundled_agent}", ("   # in another terminal: an agent to practise on", "dim")
        )
    say("  haize-voice doctor")
    say(f"  haize-voice run scenarios --calls {calls}")


async def print_diagnosis(checks: AsyncIterator[DoctorCheck]) -> bool:
    """Show each check as it comes, and return whether a run could go ahead."""
    counts = Counter[str]()
    async for check in checks:
        counts[check.status] += 1
        _print_check(check)
    say()
    if counts["problem"]:
        say((f"Not ready: {count_of(counts['problem'], 'problem')}.", _STYLES["problem"]))
    else:
        warnings = f", with {count_of(counts['warning'], 'warning')}" if counts["warning"] else ""
        say((f"Ready for `haize-voice run`{warnings}.", _STYLES["ok"]))
    return not counts["problem"]


def _print_check(check: DoctorCheck) -> None:
    say((f"{check.status:>7} ", _STYLES[check.status]), (f"{check.subject:<13}", "bold"), clipped(check.text))
    for turn in check.heard:
        label = f"{clock_time(turn.start_ms)} {turn.speaker:>6}: ".lstrip()
        say(_INDENT, (label, "dim"), clipped(turn.text) or "[no words]")
    if check.remedy:
        say(_INDENT, check.remedy)
