"""A recorded call as a transcript that any judge can read."""

from dataclasses import replace
from pathlib import Path

from haize_voice.model.audio import to_ms
from haize_voice.model.errors import InputError
from haize_voice.model.sound import CallSound
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.recordings.channels import ChannelLayout, Channels, read_sides
from haize_voice.recordings.sides import CLEAR_MARGIN, agent_margin
from haize_voice.recordings.utterances import RecordedUtterance, find_speech
from haize_voice.speech.level import active_rms, to_db
from haize_voice.speech.recognition import Listener
from haize_voice.speech.sound_measures import with_sound, with_speed


def read_call(path: Path, layout: ChannelLayout, listener: Listener, checks_speed: bool = True) -> Transcript:
    """Transcribe a stereo file, or a file for each side. The caller's acts are left for the judge to infer."""
    listener = listener.private()
    channels, speeches = hear_call(read_sides(path, layout), listener, path, layout)
    conditions = Conditions(
        clock="recording",
        ending="caller_hung_up",  # A recording does not show how the call ended, so the agent is not blamed for it.
        duration_ms=to_ms(max(len(channels.caller), len(channels.agent))),
        opens=speeches[0].speaker,
        sound=CallSound(caller_level_db=round(to_db(active_rms(channels.caller) or 1), 1)),
    )
    turns = with_sound(list(map(_utterance, speeches)), channels.agent)
    turns = with_speed(turns, channels.agent, listener) if checks_speed else turns
    return Transcript(id=path.stem, turns=tuple(turns), conditions=conditions)


def hear_call(
    channels: Channels, listener: Listener, path: Path, layout: ChannelLayout
) -> tuple[Channels, list[RecordedUtterance]]:
    """The channels the right way round, and their speech. A channel that the user named is obeyed."""
    speeches = find_speech(channels, listener)
    # A silent side usually means that the other holds a mix, and it would pass every rule.
    for speaker, source in (("caller", path), ("agent", layout.agent_audio or path)):
        if not any(speech.speaker == speaker and not speech.is_backchannel for speech in speeches):
            side = f"the {speaker}'s side" if layout != ChannelLayout() else "one of its two channels"
            raise InputError(f"found no speech on {side}; each side needs its own channel or file", source)
    if layout.caller_channel is None and _is_swapped(speeches, path, layout.agent_audio):
        channels = channels.swapped()
        speeches = [replace(one, speaker="agent" if one.speaker == "caller" else "caller") for one in speeches]
    # Some platforms play the caller's keys on the agent's side.
    return channels, [replace(speech, speaker="caller") if speech.is_keys else speech for speech in speeches]


def _is_swapped(speeches: list[RecordedUtterance], path: Path, agent_path: Path | None) -> bool:
    """Naming the agent's file is a sign too, though people do mix the two up."""
    margin = agent_margin(speeches)
    if abs(margin) >= CLEAR_MARGIN or (agent_path and margin > 0):
        return margin < 0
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
        language=speech.language,
        self_likeness=speech.self_likeness,
        start_ms=to_ms(speech.start),
        end_ms=to_ms(speech.end),
    )
