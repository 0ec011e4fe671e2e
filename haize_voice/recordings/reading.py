"""A recorded call as a transcript that any judge can read."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from haize_voice.model.audio import to_ms
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Models
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.recordings.channels import Channels, read_lanes
from haize_voice.recordings.sides import CLEAR_LEAD, lead_of_agent
from haize_voice.recordings.utterances import RecordedUtterance, find_speech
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
    listener = (listener or load_listener(Models().reference)).private()
    lanes, speeches = hear_call(lanes, listener, path, agent_path, caller_channel)
    conditions = Conditions(
        clock="recording",
        ending="caller_hung_up",  # A recording does not show how the call ended, so the agent is not blamed for it.
        duration_ms=to_ms(max(len(lanes.caller), len(lanes.agent))),
        opens=speeches[0].speaker,
    )
    turns = tuple(map(_utterance, speeches))
    return Transcript(id=Path(path).stem, facts=dict(facts or {}), turns=turns, conditions=conditions)


def hear_call(
    lanes: Channels, listener: Listener, path: Path, agent_path: Path | None, caller_channel: int | None
) -> tuple[Channels, list[RecordedUtterance]]:
    """The lanes the right way round, and their speech. A channel that the user named is obeyed."""
    speeches = find_speech(lanes, listener)
    # A silent side usually means that the other holds a mix, and it would pass every rule.
    for speaker, source in (("caller", path), ("agent", agent_path or path)):
        if not any(speech.speaker == speaker and not speech.is_backchannel for speech in speeches):
            side = f"the {speaker}'s side" if agent_path or caller_channel is not None else "one of its two channels"
            raise InputError(f"found no speech on {side}; each side needs its own channel or file", source)
    if caller_channel is None and _is_swapped(speeches, path, agent_path):
        lanes = lanes.swapped()
        speeches = [replace(one, speaker="agent" if one.speaker == "caller" else "caller") for one in speeches]
    # Some platforms play the caller's keys on the agent's side.
    return lanes, [replace(speech, speaker="caller") if speech.is_keys else speech for speech in speeches]


def _is_swapped(speeches: list[RecordedUtterance], path: Path, agent_path: Path | None) -> bool:
    """Naming the agent's file is a sign too, though people do mix the two up."""
    lead = lead_of_agent(speeches)
    if abs(lead) >= CLEAR_LEAD or (agent_path and lead > 0):
        return lead < 0
    remedy = (
        "if this file is the caller's and --agent-audio the agent's, add --caller-channel 0"
        if agent_path
        else "give --caller-channel 0 if the caller is on the left, or 1 if on the right"
    )
    raise InputError(f"the words do not show which side is the agent; {remedy}", path)


def _utterance(speech: RecordedUtterance) -> Utterance:
    return Utterance(
        speaker=speech.speaker,
        text=f"[{speech.text}]" if speech.is_backchannel else speech.text,
        kind="aside" if speech.is_backchannel else "keys" if speech.is_keys else "speech",
        unclear=speech.unclear and speech.speaker == "agent",
        start_ms=to_ms(speech.start),
        end_ms=to_ms(speech.end),
    )
