"""The commands on the page. Its script puts in the folder where the page now lies."""

import shlex
from dataclasses import dataclass
from typing import Self

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.shown_paths import portable_path
from haize_voice.model.summary import Summary
from haize_voice.model.verdict import Ruling
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding, portable_flags
from haize_voice.reports.wording import replay_options, review_options
from haize_voice.triage.answered import hit_of, may_be_false_alarm


@dataclass(frozen=True)
class PageCommands:
    run: str
    replay_options: str
    review_options: str
    """Both are quoted for a shell."""

    @classmethod
    def of(cls, folder: RunFolder, summary: Summary) -> Self:
        flags = portable_flags(summary.replay_flags)
        replay = replay_options(summary.agent, summary.protocol, flags)
        return cls(portable_path(folder.path), shlex.join(replay), shlex.join(review_options(flags)))

    def replay(self, path: str) -> str:
        return f"haize-voice replay {shlex.quote(f'{self.run}/{path}')} {self.replay_options}"

    @property
    def review(self) -> str:
        return f"haize-voice review {shlex.quote(self.run)} {self.review_options}".strip()


@dataclass(frozen=True)
class Marking:
    """What `review` takes for one finding."""

    words: str
    """Findings that share these share one answer."""
    rulings: tuple[Ruling, ...]
    is_exact: bool


def markings(contents: Contents) -> dict[str, Marking]:
    words = {hit.finding.id: hit_of(hit.finding).id for hit in contents.hits}
    exact = {words[hit.finding.id] for hit in contents.hits if not may_be_false_alarm(hit.finding)}

    def marking(hit: ReportedFinding) -> Marking:
        finding, is_exact = hit.finding, words[hit.finding.id] in exact
        is_live = finding.is_reproduced or finding.is_open or finding.answer is not None
        # A sweep's hit was not redialled, so no answer confirms it, but later sweeps follow the other two.
        is_counted = is_live or (contents.sweep is not None and finding.status != "unfair")
        offered: dict[Ruling, bool] = {
            "true": is_live,
            "false_alarm": is_counted and not is_exact,
            "accepted": is_counted,
        }
        return Marking(words[finding.id], tuple(ruling for ruling in offered if offered[ruling]), is_exact)

    return {hit.finding.id: marking(hit) for hit in contents.hits}
