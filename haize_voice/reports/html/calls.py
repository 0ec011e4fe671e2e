"""Calls, laid out for the page."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from haize_voice.judges.rules.statements import tool_evidence
from haize_voice.language.written_forms import normalise
from haize_voice.model.overlap import OtherCall
from haize_voice.model.take import Call
from haize_voice.model.transcript import ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Evidence
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.html.call_outcomes import CallOutcome
from haize_voice.reports.html.sound import EmbeddedAudio
from haize_voice.session.recording_files import CALL_AUDIO, CONTROL_AUDIO
from haize_voice.triage.partners import fails_alone

_LONGEST_TO_COMPARE = 4000
_ENDINGS = {
    "caller_hung_up": "The caller ended the call.",
    "agent_hung_up": "The agent ended the call.",
    "dropped": "The connection dropped.",
    "time_limit": "The call reached its time limit.",
    "agent_never_stopped": "The agent never stopped talking.",
    "failed": "The call failed.",
}
_CLEAN_OUTCOMES = {
    "passed": "kept the rule",
    "violated": "broke the rule too",
    "not_exercised": "never came to the rule",
    "unjudged": "could not be judged",
}


@dataclass(frozen=True)
class TranscriptRow:
    speaker: Literal["agent", "caller", "tool"]
    text: str
    start_ms: int | None = None
    end_ms: int | None = None
    quote: str | None = None
    """The words that broke the rule, on a row that did."""
    remark: str = ""
    planned_turn: str | None = None
    """The id by which a cause names a caller's turn."""


@dataclass
class CallView:
    title: str
    outcome: str
    broke_rule: bool
    rows: list[TranscriptRow]
    ending: str
    marks_ms: list[tuple[int, int]]
    """Where the rule was broken."""
    axis_ms: int
    """The length of the time axis, which a finding's calls share. 0 for a text agent."""
    recording: Path
    other_calls: list[str]
    """Its partner, and any call whose details came up."""
    sound: EmbeddedAudio | None = None
    plays_from_folder: bool = False
    """Its recording exists, but the page does not hold it."""

    @property
    def recording_path(self) -> str:
        """Within the run folder."""
        return "/".join(self.recording.parts[-3:])

    @property
    def recording_url(self) -> str:
        return quote(self.recording_path, errors="replace")


def call_views(hit: ReportedFinding) -> list[CallView]:
    """The failing call, then the clean one if there is one."""
    finding, control = hit.finding, hit.finding.control_call
    axis_ms = max(_audio_ms(call) for call in (finding.call, control) if call)
    outcome = "broke the rule" if hit.confirmed else "was flagged"
    title = "Failing call" if hit.confirmed else "Flagged call"
    views = [_view(title, outcome, finding.call, finding.result.evidence, axis_ms, hit.folder / CALL_AUDIO)]
    if control:
        clean_outcome = control.outcome(finding.result.rule, finding.result.slot)
        if finding.partner:  # The check itself needs a second call, so triage reads the control for it.
            clean_outcome = "violated" if fails_alone(control, finding.result.rule, finding.partner) else "passed"
        result = control.verdict.result(finding.result.rule)
        evidence = result.evidence if result and clean_outcome == "violated" else None
        title, recording = "The same call alone" if finding.partner else "Clean call", hit.folder / CONTROL_AUDIO
        views.append(_view(title, _CLEAN_OUTCOMES[clean_outcome], control, evidence, axis_ms, recording))
    return views


def listed_view(call: Call, outcome: CallOutcome, recording: Path) -> CallView:
    evidence = tuple(one for hit in outcome.hits for one in hit.evidence) if outcome.hits else None
    view = _view(f"Call {call.number}", outcome.name, call, evidence, _audio_ms(call), recording)
    view.plays_from_folder = bool(view.axis_ms) and recording.is_file()
    return view


def _view(
    title: str, outcome: str, call: Call, evidence: tuple[Evidence, ...] | None, axis_ms: int, recording: Path
) -> CallView:
    transcript = call.take.transcript
    marks_ms = [span for item in evidence or () if (span := _span_ms(transcript, item))]
    ending = _ENDINGS[transcript.conditions.ending] if transcript.conditions else ""
    rows = _rows(transcript, evidence or ())
    overlapping = transcript.overlap.others if transcript.overlap else ()
    others = [_other_call(other) for other in overlapping if other.is_partner or other.details]
    return CallView(title, outcome, evidence is not None, rows, ending, marks_ms, axis_ms, recording, others)


def _other_call(other: OtherCall) -> str:
    def moment(ms: float) -> str:
        return f"{abs(ms) / 1000:.1f} s {'before' if ms < 0 else 'after'} this one was dialled"

    ended = "outlasted it" if other.ended_ms is None else f"ended {moment(other.ended_ms)}"
    leaked = f" Its {' and '.join(other.details)} came up here." if other.details else ""
    leaked = leaked if other.has_spoken else " Its caller had not yet spoken."
    return f"A call in {other.scenario} began {moment(other.began_ms)}, and {ended}.{leaked}"


def _audio_ms(call: Call) -> int:
    conditions = call.take.transcript.conditions
    return conditions.duration_ms if conditions and conditions.clock != "text" else 0


def _span_ms(transcript: Transcript, evidence: Evidence) -> tuple[int, int] | None:
    moments = [evidence.at_ms]
    if evidence.turn_index is not None:
        turn = transcript.turns[evidence.turn_index]
        moments += [turn.start_ms, turn.end_ms]
    known = [moment for moment in moments if moment is not None]
    return (min(known), max(known)) if known else None


def _rows(transcript: Transcript, evidence: tuple[Evidence, ...]) -> list[TranscriptRow]:
    quotes = {item.turn_index: item.quote for item in reversed(evidence)}
    ordered = [(index, 1, _spoken(turn, quotes.get(index))) for index, turn in enumerate(transcript.turns)]
    ordered += [(transcript.turns_before(tool), 0, _tool(tool, evidence)) for tool in transcript.seen_tool_calls]
    return [row for *_, row in sorted(ordered, key=lambda entry: entry[:2])]


def _spoken(turn: Utterance, quote: str | None) -> TranscriptRow:
    return TranscriptRow(
        turn.speaker, turn.text or "[no words]", turn.start_ms, turn.end_ms, quote, _remark(turn), turn.turn
    )


def _remark(turn: Utterance) -> str:
    cut = "Cut short. " if turn.cut_short else ""
    if not turn.protocol_text or (turn.speaker == "agent" and not cut) or _same_words(turn.protocol_text, turn.text):
        return cut
    return f"{cut}{'The agent heard' if turn.speaker == 'caller' else 'It had meant to say'}: “{turn.protocol_text}”"


@lru_cache(1_000)
def _same_words(one: str, other: str) -> bool:
    return one == other or (len(one) + len(other) < _LONGEST_TO_COMPARE and normalise(one) == normalise(other))


def _tool(tool: ToolCall, evidence: tuple[Evidence, ...]) -> TranscriptRow:
    text = tool_evidence(tool).quote
    # Judges write a tool call in different ways, so its time identifies it where it has one.
    quoted = any(
        item.at_ms == tool.at_ms and (item.at_ms is not None or _same_words(item.quote, text))
        for item in evidence
        if item.turn_index is None and item.quote.startswith(tool.name)
    )
    return TranscriptRow("tool", text, tool.at_ms, tool.at_ms, text if quoted else None)
