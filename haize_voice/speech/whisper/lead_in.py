"""A silent lead-in that makes short windows safe.

Whisper learnt on 30-second windows that mostly end in silence, and relies on seeing that end: cut to 10 seconds, it
repeats itself. Attention knows where a frame lies only from its position encoding, though. So we put a few silent
frames before the audio and give them the encodings of the window's last 10 seconds, thinned out. The model then
sees the ending that it expects, at a tenth of the price.
"""

import numpy as np

from haize_voice.model.audio import Audio
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES, HOP_SAMPLES

LEAD_IN_POSITIONS = 150
LEAD_IN_SAMPLES = LEAD_IN_POSITIONS * 2 * HOP_SAMPLES
LONGEST_AUDIO_SAMPLES = FULL_WINDOW_SAMPLES * 2 // 3


def with_lead_in(position_encodings: Audio) -> Audio:
    """The encoder's table of positions, with the lead-in's moved first. So the full window is still Whisper's own."""
    count = len(position_encodings)
    ending = np.linspace(count * 2 // 3, count - 1, LEAD_IN_POSITIONS).astype(int)
    return np.concatenate([position_encodings[ending], np.delete(position_encodings, ending, axis=0)])


def lead_in_last(states: Audio) -> Audio:
    """Move the lead-in to the end of the encoder's output, so that word timings count from the audio's start."""
    return np.roll(states, -LEAD_IN_POSITIONS, axis=1)
