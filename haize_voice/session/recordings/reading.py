"""A recorded call as a transcript that any judge can read."""

from collections.abc import Mapping
from pathlib import Path

from haize_voice.model.audio import to_ms
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Models
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.session.recordings.lanes import Lanes, read_lanes
from haize_voice.session.recordings.utterances import Speech, find_speech
from haize_voice.speech.recognition import Listener, load_listener


def read_call(
    path: Path,
    agent_path: Path | None = None,
    caller_channel: int | None = None,
    listener: Listener | None = None,
    facts: Mapping[str, str] | None = None,
) -> Transcript:
    """Transcribe a stereo file, or a file for each side. The caller's acts are left for the judge to infer."""
    lanes = read_lanes(path, agent_path, caller_channel)
    speeches = hear_call(lanes, listener or load_listener(Models().reference), path, agent_path)
    conditions = Conditions(
        clock="recording",
        ending="caller_hung_up",  # A recording does not show how the call ended, so the agent is not blamed for it.
        duration_ms=to_ms(max(len(lanes.caller), len(lanes.agent))),
        opens=speeches[0].speaker,
    )
    turns = tuple(map(_utterance, speeches))
    return Transcript(id=Path(path).stem, facts=dict(facts or {}), turns=turns, conditions=conditions)


def hear_call(lanes: Lanes, listener: Listener, path: Path, agent_path: Path | None) -> list[Speech]:
    """A silent side is refused: it usually means that the other holds a mix, and it would pass every rule."""
    speeches = find_speech(lanes, listener)
    for speaker, source in (("caller", path), ("agent", agent_path or path)):
        if not any(speech.speaker == speaker and not speech.is_backchannel for speech in speeches):
            raise InputError(
                f"found no speech on the {speaker}'s side; each side needs its own channel or file", source
            )
    return speeches


def _utterance(speech: Speech) -> Utterance:
    return Utterance(
        speaker=speech.speaker,
        text=f"[{speech.text}]" if speech.is_backchannel else speech.text,
        kind="aside" if speech.is_backchannel else "speech",
        start_ms=to_ms(speech.start),
        end_ms=to_ms(speech.end),
    )
