"""Shows a campaign's events on standard error: a live bar on a terminal, occasional lines elsewhere."""

import time
from contextlib import ExitStack
from typing import Self

from rich import progress
from rich.console import Console

from haize_voice.model.events import CallFinished, CallsPlanned, Event, FindingChanged, Stage, Warned
from haize_voice.model.finding import Finding
from haize_voice.reports.console import say
from haize_voice.reports.wording import count_of
from haize_voice.runtime.downloads import watching_downloads

_LOG_LINE_EVERY_S = 15


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._console = Console(stderr=True, quiet=quiet)
        self._bar = progress.Progress(
            progress.SpinnerColumn("dots" if self._console.encoding.startswith("utf") else "line"),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TimeElapsedColumn(),
            console=self._console,
            transient=True,
            refresh_per_second=2,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("Calling", total=None, visible=False)
        self._calls = self._planned_done = self._unjudged = self._derailed = 0
        self._states: dict[tuple[int, str, str], str] = {}
        self._logged_s = time.monotonic()
        self._watching = ExitStack()
        self._downloads: dict[str, tuple[progress.TaskID, float]] = {}
        """Each one's bar, and when it was last logged."""

    def __enter__(self) -> Self:
        self._watching.enter_context(watching_downloads(self._show_download))
        return self

    def __exit__(self, *_: object) -> None:
        self._watching.close()
        if self._bar.live.is_started:
            self._bar.stop()

    def show(self, event: Event) -> None:
        match event:
            case CallsPlanned(notice, calls):
                say((notice, "dim"), console=self._console)
                self._bar.update(self._task, total=calls, visible=True)
                self._bar.reset(self._task)
                self._bar.start()
            case Stage(text):
                say((f"{text}...", "dim"), console=self._console)
            case Warned(text):
                say(("warning: ", "yellow"), text, console=self._console)
            case FindingChanged(finding):
                self._show_finding(finding)
            case CallFinished(call, counts):
                self._planned_done += call.purpose in ("search", "sweep")
                self._calls = counts.total if counts else self._calls + 1
                self._unjudged = counts.unjudged if counts else self._unjudged + (not call.judged)
                self._derailed = counts.derailed if counts else 0
                self._show_counts()

    def _show_download(self, name: str, done_bytes: int, size_bytes: int) -> None:
        if done_bytes == size_bytes:
            if name in self._downloads:
                self._bar.remove_task(self._downloads.pop(name)[0])
                if not any(task.visible for task in self._bar.tasks) and self._bar.live.is_started:
                    self._bar.stop()  # While it runs, it takes over standard output.
            return
        text, now_s = f"{name}, {done_bytes / 1e6:.0f} of {size_bytes / 1e6:.0f} MB", time.monotonic()
        task, logged_s = self._downloads.get(name) or (self._bar.add_task(text, total=size_bytes), now_s)
        self._bar.update(task, description=text, completed=done_bytes)
        self._bar.start()
        if not self._console.is_terminal and now_s - logged_s >= _LOG_LINE_EVERY_S:
            logged_s = now_s
            say(text, console=self._console)
        self._downloads[name] = task, logged_s

    def _show_finding(self, finding: Finding) -> None:
        undecided = finding.status == "unconfirmed" and not finding.finished
        state = "shrunk" if finding.shrunk and finding.status == "confirmed" else "hit" if undecided else finding.status
        hit = finding.hit_call, finding.result.rule, finding.result.slot  # Its id changes with its cause.
        if self._states.get(hit) != state:
            self._states[hit] = state
            style = "red" if finding.status == "confirmed" else "dim"
            say((f"{state:>11} ", style), f"{finding.result.rule} in {finding.scenario.name}", console=self._console)

    def _show_counts(self) -> None:
        confirmed = sum(state in ("confirmed", "shrunk") for state in self._states.values())
        counts = count_of(self._calls, "call")
        counts += f", {confirmed} confirmed" if self._states else ""
        counts += f", {self._unjudged} unjudged" if self._unjudged else ""
        counts += f", {self._derailed} derailed" if self._derailed else ""
        self._bar.update(self._task, description=counts, completed=self._planned_done)
        if not self._console.is_terminal and time.monotonic() - self._logged_s >= _LOG_LINE_EVERY_S:
            self._logged_s = time.monotonic()
            say(counts, console=self._console)
