"""Task success by the caller's voice, and the voices that the result does not speak for."""

from collections.abc import Iterator

from haize_voice.model.summary import Summary, VoiceResults
from haize_voice.reports.wording import count_of


def compared_voices(summary: Summary) -> list[VoiceResults]:
    """The least successful first. One voice alone is no comparison."""
    rows = [row for row in summary.voices if summary.tasks and row.calls > row.not_followed]
    ranked = sorted(rows, key=lambda row: row.tasks.succeeded / row.tasks.counted if row.tasks.counted else 2)
    return ranked if sum(row.calls > 0 for row in summary.voices) > 1 else []


def voice_gaps(summary: Summary) -> Iterator[str]:
    lost = [
        f"{row.voice} ({row.not_followed} of {count_of(row.calls, 'call')})"
        for row in summary.voices
        if row.not_followed
    ]
    if lost:
        yield f"Voices that our own recogniser could not follow, on calls that count neither way: {', '.join(lost)}."
    if untried := [row.voice for row in summary.voices if not row.calls]:
        yield f"Voices that no call tried: {', '.join(untried)}."
