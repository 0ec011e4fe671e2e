"""A recording on disk: one stereo file (caller left, agent right) and, where it may be replayed, its clips."""

from pathlib import Path

from haize_voice.files.stored import write_bytes
from haize_voice.model.audio import Audio, silence
from haize_voice.model.take import Recording, Take
from haize_voice.speech.audio_files import encode_audio, read_audio, read_channels

CALL_AUDIO = "call.flac"
CONTROL_AUDIO = "control.flac"
_CLIPS = "clips"
_BED = "bed.flac"


def write_channels(path: Path, recording: Recording) -> None:
    if len(recording.caller):
        _write(path, recording.caller, recording.agent)


def write_clips(folder: Path, recording: Recording) -> None:
    (folder / _CLIPS).mkdir(exist_ok=True)
    for number, clip in enumerate(recording.clips, 1):
        if len(clip):
            _write(folder / _CLIPS / f"{number:02}.flac", clip)
    if recording.bed is not None:
        _write(folder / _CLIPS / _BED, recording.bed)


def read_recording(folder: Path, take: Take, with_clips: bool) -> Recording | None:
    conditions = take.transcript.conditions
    if conditions is None or conditions.duration_ms == 0:
        return None
    caller, agent = read_channels(folder / CALL_AUDIO)
    if not with_clips:
        return Recording(caller, agent)
    clips = []
    for number, sent in enumerate(take.deliveries, 1):
        path = folder / _CLIPS / f"{number:02}.flac"
        turn = sent.turn
        # Any other clip that is missing must be an error: replaying silence would pass untested.
        may_be_silent = turn and (turn.wait or turn.hang_up or (turn.press and not turn.tones))
        clips.append(silence(0) if may_be_silent and not path.exists() else read_audio(path))
    bed = folder / _CLIPS / _BED
    return Recording(caller, agent, tuple(clips), read_audio(bed) if bed.exists() else None)


def _write(path: Path, *channels: Audio) -> None:
    write_bytes(path, encode_audio(channels, "flac"))
