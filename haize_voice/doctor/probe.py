"""A short call that takes a run's own path, hooks included, and keeps the agent's audio as it came off the wire."""

from contextlib import aclosing
from dataclasses import dataclass

from haize_voice.model.case import Case
from haize_voice.model.liveness import DROPS_CALL
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Reaction, Scenario, Turn
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Recording
from haize_voice.model.transcript import Conditions, Transcript
from haize_voice.session.call_request import CallRequest
from haize_voice.session.trial_executor import trial_executor
from haize_voice.transports.capture import Capture, capturing

# The doctor asks whether calls work, not whether the agent behaves.
PROBE_POLICY = Policy(name="doctor", rules=(DROPS_CALL,))


@dataclass(frozen=True)
class Probe:
    settings: Settings
    scenario: Scenario
    call: Call
    recording: Recording | None
    capture: Capture

    @property
    def transcript(self) -> Transcript:
        return self.call.take.transcript

    @property
    def conditions(self) -> Conditions:
        assert self.transcript.conditions is not None
        return self.transcript.conditions

    @property
    def agent_made_sound(self) -> bool:
        return any(turn.speaker == "agent" for turn in self.transcript.turns)

    @property
    def agent_spoke(self) -> bool:
        return any(turn.speaker == "agent" and turn.text for turn in self.transcript.turns)


def spoken_turns(scenario: Scenario) -> list[Turn]:
    goal = [Turn(say=wording) for wording in scenario.caller.goal[:1]]
    return goal + [turn for turn in scenario.caller.turns if turn.wordings or turn.play or turn.press]


async def place_probe(settings: Settings, scenario: Scenario, turns: int) -> Probe:
    """Say the scenario's first spoken turns on a clean line, and hang up. A failed call is not retried."""
    spoken = spoken_turns(scenario)
    plain = tuple(turn.model_copy(update={"effects": (), "follows": "agent"}) for turn in spoken[:turns])
    repeats = Reaction(hears="asks_to_repeat", do="repeat", times=turns - 1)
    caller = scenario.caller.model_copy(
        update={"turns": (*plain, Turn(hang_up=True)), "reactions": (repeats,), "goal": ()}
    )
    short = scenario.model_copy(update={"caller": caller, "profile": None, "effects": ()})
    with capturing() as capture:
        async with aclosing(trial_executor(settings)) as executor:
            call, recording = await executor.place(CallRequest(short, PROBE_POLICY, Case.clean(short)))
    return Probe(settings, scenario, call, recording, capture)
