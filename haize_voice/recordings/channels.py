"""The two sides of a recorded call, kept apart. Who said what is never guessed from a mix."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from haize_voice.model.audio import Audio
from haize_voice.model.errors import InputError
from haize_voice.runtime.cache_scope import stop_caching_results
from haize_voice.speech.audio_files import read_channels

_SAME_SOUND_CORRELATION = 0.95
_SEPARATE_SIDES = "give a stereo recording with a side on each channel, or the agent's side with --agent-audio"


@dataclass(frozen=True)
class ChannelLayout:
    """How a recording's two sides are laid out."""

    agent_audio: Path | None = None
    caller_channel: int | None = None
    """Without it, the sides are told apart by what they say."""


@dataclass(frozen=True)
class Channels:
    """Both start at the same moment; their lengths may differ."""

    caller: Audio
    agent: Audio

    def swapped(self) -> "Channels":
        return Channels(self.agent, self.caller)


def read_sides(path: Path, layout: ChannelLayout) -> Channels:
    """Read one stereo file, or the caller's file and the agent's. Without a channel, the first is taken."""
    stop_caching_results()
    caller_channel = layout.caller_channel or 0
    channels = read_channels(path)
    if not 0 <= caller_channel < len(channels):
        known = "only channel 0" if len(channels) == 1 else f"channels 0 to {len(channels) - 1}"
        raise InputError(f"the caller cannot be on channel {caller_channel}: the file has {known}", path)
    if layout.agent_audio is not None:
        sides = Channels(channels[caller_channel], _agent_side(layout.agent_audio))
    elif len(channels) == 2:
        sides = Channels(channels[caller_channel], channels[1 - caller_channel])
    elif len(channels) == 1:
        raise InputError(f"a mono recording does not show who said what; {_SEPARATE_SIDES}", path)
    else:
        raise InputError(f"with {len(channels)} channels, the agent's is not known; {_SEPARATE_SIDES}", path)
    if _same_sound(sides.caller, sides.agent):
        raise InputError(
            f"both sides hold the same mono mix, which does not show who said what; {_SEPARATE_SIDES}", path
        )
    return sides


def _agent_side(path: Path) -> Audio:
    first, *others = [channel for channel in read_channels(path) if channel.any()] or [np.zeros(0, np.float32)]
    if not all(_same_sound(first, other) for other in others):
        raise InputError("its channels differ, but the agent's file must hold the agent alone", path)
    return first


def _same_sound(first: Audio, second: Audio) -> bool:
    length = min(len(first), len(second))
    first, second = first[:length], second[:length]
    scale = float(np.linalg.norm(first) * np.linalg.norm(second))
    return scale > 0 and abs(float(first @ second)) / scale > _SAME_SOUND_CORRELATION
