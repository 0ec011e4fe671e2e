"""Cuts the two sides of a recording into utterances, apart from noises, echoes and backchannels."""

from dataclasses import dataclass, replace
from typing import Literal

from haize_voice.language.backchannels import only_acknowledges
from haize_voice.model.audio import Audio, to_samples
from haize_voice.recordings.channels import Channels
from haize_voice.recordings.keypad import find_keys, without_keys
from haize_voice.speech.level import active_rms, to_gain
from haize_voice.speech.recognition import Listener
from haize_voice.speech.repeats import self_likeness
from haize_voice.speech.vad import speech_spans

SampleSpan = tuple[int, int]
"""A start and an end, in samples."""
CallSide = Literal["agent", "caller"]

_SHORTEST_PAUSE_MS = 500
_CONTEXT_SAMPLES = to_samples(_SHORTEST_PAUSE_MS)
_LONGEST_PAUSE_SAMPLES = to_samples(2500)
_LONGEST_BACKCHANNEL_SAMPLES = to_samples(1200)
_TALKS_ON_SAMPLES = to_samples(800)
"""An answer that comes just before the question ends is still an answer."""
_ECHO_DELAY_SAMPLES = to_samples(400)
_ECHO_BELOW_SPEECH_DB = 15.0


@dataclass(frozen=True)
class RecordedUtterance:
    """What one side said in one go."""

    speaker: CallSide
    spans: tuple[SampleSpan, ...]
    text: str = ""
    is_backchannel: bool = False
    """The other side talked on through it."""
    is_keys: bool = False
    """Pressed on the keypad, which `text` then spells."""
    unclear: bool = False
    language: str = ""
    self_likeness: float = 0

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


def find_speech(channels: Channels, listener: Listener) -> list[RecordedUtterance]:
    """Both sides' utterances, in the order in which they began."""
    keys, channels = _keys_and_speech(channels)
    audio: dict[CallSide, Audio] = {"caller": channels.caller, "agent": channels.agent}
    caller, agent = speech_spans(channels.caller, _SHORTEST_PAUSE_MS), speech_spans(channels.agent, _SHORTEST_PAUSE_MS)
    caller, agent = _without_echoes(channels.caller, caller, agent), _without_echoes(channels.agent, agent, caller)
    pieces = [
        *_pieces("caller", channels.caller, caller, agent, listener),
        *_pieces("agent", channels.agent, agent, caller, listener),
        *keys,
    ]
    # Whisper needs whole utterances: a digit or a name alone between two pauses is often misheard.
    heard = (_heard(speech, audio[speech.speaker], listener) for speech in _joined(pieces))
    return [speech for speech in heard if speech.text or speech.unclear]


def _keys_and_speech(channels: Channels) -> tuple[list[RecordedUtterance], Channels]:
    """Tones often come through on both sides. They are read from the one that has more of them, or has them louder."""
    audio: dict[CallSide, Audio] = {"caller": channels.caller, "agent": channels.agent}
    found = {side: find_keys(channel) for side, channel in audio.items()}
    side = max(audio, key=lambda one: sum(active_rms(audio[one][key.start : key.end]) for key in found[one]))
    keys = [RecordedUtterance(side, ((key.start, key.end),), key.key, is_keys=True) for key in found[side]]
    return keys, Channels(without_keys(channels.caller, found["caller"]), without_keys(channels.agent, found["agent"]))


def _heard(speech: RecordedUtterance, audio: Audio, listener: Listener) -> RecordedUtterance:
    if speech.is_keys:
        return speech
    # Voice detection rejects a short word that has no quiet before it.
    heard = listener.hear(audio[max(speech.start - _CONTEXT_SAMPLES, 0) : speech.end + _CONTEXT_SAMPLES])
    likeness = self_likeness(audio[speech.start : speech.end])
    return replace(speech, text=heard.text, unclear=heard.unclear, language=heard.language, self_likeness=likeness)


def _without_echoes(audio: Audio, own: list[SampleSpan], others: list[SampleSpan]) -> list[SampleSpan]:
    """The other side leaks in faintly, and only while it speaks."""
    faint = active_rms(audio) * to_gain(-_ECHO_BELOW_SPEECH_DB)
    return [
        (start, end)
        for start, end in own
        if active_rms(audio[start:end]) > faint
        or not any(first - _ECHO_DELAY_SAMPLES <= start and end <= last + _ECHO_DELAY_SAMPLES for first, last in others)
    ]


def _pieces(
    speaker: CallSide, audio: Audio, own: list[SampleSpan], others: list[SampleSpan], listener: Listener
) -> list[RecordedUtterance]:
    """Short sounds are heard first, so that a cough or an "mm-hm" does not cut the other side's utterance in two."""
    pieces = []
    for start, end in own:
        piece = RecordedUtterance(speaker, ((start, end),))
        if end - start > _LONGEST_BACKCHANNEL_SAMPLES:
            pieces.append(piece)
        elif (heard := _heard(piece, audio, listener)).text or heard.unclear:
            talked_through = any(first < start and end + _TALKS_ON_SAMPLES < last for first, last in others)
            pieces.append(replace(piece, is_backchannel=talked_through and only_acknowledges(heard.text)))
    return pieces


def _joined(pieces: list[RecordedUtterance]) -> list[RecordedUtterance]:
    joined: list[RecordedUtterance] = []
    for piece in sorted((piece for piece in pieces if not piece.is_backchannel), key=lambda piece: piece.start):
        last = joined[-1] if joined else None
        goes_on = last and (last.speaker, last.is_keys) == (piece.speaker, piece.is_keys)
        if last and goes_on and (piece.is_keys or piece.start - last.end <= _LONGEST_PAUSE_SAMPLES):
            joined[-1] = replace(last, spans=last.spans + piece.spans, text=last.text + piece.text)
        else:
            joined.append(piece)
    return sorted(joined + [piece for piece in pieces if piece.is_backchannel], key=lambda speech: speech.start)
