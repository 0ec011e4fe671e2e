"""Regroups a recorded call for replay, where the caller takes exactly one turn after each reply of the agent."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from haize_voice.language.backchannels import only_acknowledges
from haize_voice.model.audio import Audio, to_samples
from haize_voice.recordings.utterances import RecordedUtterance, SampleSpan

_MARGIN_SAMPLES = to_samples(150)
"""Kept at each end of a span of speech. A longer pause within a turn would let an agent take the floor."""


@dataclass
class ReplayStep:
    """What the agent said, then the caller's turn."""

    agent: list[RecordedUtterance] = field(default_factory=list)
    caller: list[RecordedUtterance] = field(default_factory=list)
    left_out: list[RecordedUtterance] = field(default_factory=list)
    """The caller's backchannels. As turns, they would put every later answer out of step."""
    follows_caller: bool = False
    """The caller went from words to keys, or back, with no reply between."""

    @property
    def agent_text(self) -> str:
        return " ".join(speech.text for speech in self.agent)

    @property
    def is_keys(self) -> bool:
        return self.caller[0].is_keys

    @property
    def caller_text(self) -> str:
        return ("" if self.is_keys else " ").join(speech.text for speech in self.caller).strip()


def to_steps(speeches: Sequence[RecordedUtterance]) -> list[ReplayStep]:
    """Each has a turn of the caller's. What the agent said after the last one is not needed."""
    steps = [ReplayStep()]
    for index, speech in enumerate(speeches):
        current = steps[-1]
        following = next((later for later in speeches[index + 1 :] if not later.is_backchannel), None)
        if speech.speaker == "caller" and _takes_no_turn(speech, current, following):
            current.left_out.append(speech)
        elif speech.speaker == "caller" and current.caller and current.is_keys != speech.is_keys:
            steps.append(ReplayStep(caller=[speech], follows_caller=True))
        elif speech.speaker == "caller":
            current.caller.append(speech)
        elif speech.is_backchannel or _lets_caller_go_on(speech, current, following):
            continue
        elif current.caller:
            steps.append(ReplayStep(agent=[speech]))
        else:
            current.agent.append(speech)
    return [step for step in steps if step.caller]


def _takes_no_turn(speech: RecordedUtterance, current: ReplayStep, following: RecordedUtterance | None) -> bool:
    """An "okay" that answers no question, and after which the agent goes on."""
    if speech.is_backchannel:
        return True
    asked = not current.agent or "?" in current.agent[-1].text
    is_answer = asked or bool(current.caller) or "yes" in speech.text.lower()
    return only_acknowledges(speech.text) and not is_answer and following is not None and following.speaker == "agent"


def _lets_caller_go_on(speech: RecordedUtterance, current: ReplayStep, following: RecordedUtterance | None) -> bool:
    """An agent's "okay" between two groups of digits is no reply."""
    caller_goes_on = bool(current.caller) and following is not None and following.speaker == "caller"
    return caller_goes_on and only_acknowledges(speech.text)


def cut_turn(channel: Audio, step: ReplayStep) -> Audio:
    """The caller's turn as one clip, with its long pauses shortened."""
    kept: list[SampleSpan] = []
    for start, end in (span for speech in step.caller for span in speech.spans):
        kept.append((max(start - _MARGIN_SAMPLES, kept[-1][1] if kept else 0), end + _MARGIN_SAMPLES))
    return np.concatenate([channel[start:end] for start, end in kept])
