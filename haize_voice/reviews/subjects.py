"""What can be reviewed: a run or a sweep, saved findings, and calls that were judged without dialling."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from haize_voice.campaign.answered_runs import rules_of, settings_for_stored
from haize_voice.campaign.checks import exit_code, saved_finding_check
from haize_voice.campaign.replaying import read_answered
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.answers import load_answers
from haize_voice.judges.reviewed.judge import unused_answers
from haize_voice.judges.reviewed.same_words import Hit
from haize_voice.model.bug_id import why_accepted
from haize_voice.model.errors import InputError
from haize_voice.model.finding import BUILT_IN_RULES, Finding
from haize_voice.model.policy import Policy
from haize_voice.model.review import accepted_in_review
from haize_voice.model.settings import Settings
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.judged_calls import JudgedCalls
from haize_voice.recordings.judging import AUDIO_SUFFIXES, judge_files
from haize_voice.reports.files import write_reports
from haize_voice.reports.findings import read_findings
from haize_voice.reports.stored_runs import summarise_stored
from haize_voice.reviews.questions import Question
from haize_voice.reviews.review import Review
from haize_voice.session.recording_files import CALL_AUDIO
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.answered import hit_of, is_exact_hit, may_be_false_alarm
from haize_voice.triage.finding_folder import FINDING_FILE, finding_folders


def open_review(
    paths: Sequence[Path],
    policy: str | None,
    settings: Settings,
    facts: Mapping[str, str],
    layout: ChannelLayout,
    finds_project: bool,
) -> Review:
    """`finds_project`: no settings were named, so a run's answers go to the project that it was made in."""
    review: Review
    if policy or any(path.is_file() and path.name != FINDING_FILE for path in paths):
        review = CallsReview(settings, paths, policy, facts, layout)
    elif len(paths) == 1 and (run := _run_holding(paths[0])):
        own = {"answers": settings_for_stored(run).answers} if finds_project else {}
        review = RunReview(settings.model_copy(update=own), run)
    else:
        review = FindingsReview(settings, paths)
    review.refresh()
    return review


def _run_holding(path: Path) -> RunFolder | None:
    places = (path, *(parent.parent for parent in (path, *path.parents[:2]) if parent.name == "findings"))
    return next((run for run in map(RunFolder, places) if run.has_plan and path.exists()), None)


class RunReview(Review):
    def __init__(self, settings: Settings, folder: RunFolder) -> None:
        super().__init__(settings)
        self.folder = folder

    def _read(self) -> Iterator[Question]:
        shared = SharedModels(Settings(models=self.settings.models, answers=self.settings.answers))
        before, self.summary = self.folder.read_summary(), summarise_stored(self.folder, shared)
        if self.summary != before:
            self.folder.write_summary(self.summary)
            write_reports(self.folder, self.summary, shared.settings)
        rules = rules_of(self.folder.read_plan().policies.values())
        self.warnings = list(unused_answers(shared.answers, rules, self.settings.answers))
        self.exit_code = self.summary.exit_code
        for hit in read_findings(self.folder, self.summary):
            if hit.finding.status != "unfair":
                yield _question(hit.finding, hit.folder, hit.accepted is not None)


class FindingsReview(Review):
    def __init__(self, settings: Settings, paths: Sequence[Path]) -> None:
        super().__init__(settings)
        self._folders = [folder for path in paths for folder in finding_folders(path)]
        if not self._folders:
            raise InputError("holds neither a run nor findings; name the call logs, and their --policy", paths[0])

    def _read(self) -> Iterator[Question]:
        findings = {folder: read_answered(folder, self.settings) for folder in self._folders}
        rules = rules_of(finding.policy for finding in findings.values())
        accepted = accepted_in_review(load_answers(self.file), rules) | self.settings.accepted
        standing = [one for one in findings.values() if why_accepted(one.id, accepted) is None]
        self.exit_code = exit_code(map(saved_finding_check, standing))
        yield from (_question(one, folder, one not in standing) for folder, one in findings.items())


def _question(finding: Finding, folder: Path, is_accepted: bool) -> Question:
    return Question(
        finding.id,
        hit_of(finding),
        finding.policy,
        (finding.scenario.name,),
        (finding.id,),
        waits=finding.is_open and (finding.finished or finding.is_reproduced) and not is_accepted,
        answer=finding.answer,
        audio=folder / CALL_AUDIO if (folder / CALL_AUDIO).is_file() else None,
        is_private=finding.scenario.is_private,
        is_exact=not may_be_false_alarm(finding),
    )


class CallsReview(Review):
    def __init__(
        self,
        settings: Settings,
        paths: Sequence[Path],
        policy: str | None,
        facts: Mapping[str, str],
        layout: ChannelLayout,
    ) -> None:
        super().__init__(settings)
        self._paths, self._policy, self._facts, self._layout = paths, policy, facts, layout

    def _read(self) -> Iterator[Question]:
        shared, self.counts = SharedModels(self.settings), JudgedCalls(self.settings.limits.unjudged_share)
        recordings = {path.stem: path for path in self._paths if path.suffix.lower() in AUDIO_SUFFIXES}
        policies: list[Policy] = []
        for transcript, policy, verdict in judge_files(self._paths, self._policy, shared, self._facts, self._layout):
            self.counts.add(transcript, verdict)
            policies += [] if policy in policies else [policy]
            rules = BUILT_IN_RULES | {rule.id: rule for rule in policy.rules}
            for result in verdict.hits:
                hit = Hit(rules[result.rule], result, shared.judge(policy).masked(transcript))
                waits = result.unproven or (result in verdict.health and result.answer is None)
                question = Question(hit.id, hit, policy, (transcript.id,), waits=waits, answer=result.answer)
                audio = recordings.get(transcript.id)
                yield replace(question, audio=audio, is_private=True, is_exact=is_exact_hit(hit.rule, result))
        self.warnings = list(unused_answers(shared.answers, rules_of(policies), self.settings.answers))
        self.exit_code = exit_code(self.counts.checks())
