"""A short call that takes a run's own path, hooks included, and keeps the agent's audio as it came off the wire."""

from dataclasses import dataclass, field

from haize_voice.model.case import Case
from haize_voice.model.frame import Frame
from haize_voice.model.liveness import DROPS_CALL
from haize_voice.model.policy import Policy
from haize_voice.model.scenario import Reaction, Scenario, Turn
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call, Recording, Take
from haize_voice.model.transcript import Conditions, Fault, Transcript
from haize_voice.session.call_request import CallRequest
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.voice_call import VoiceCall
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.network.connection import Connection
from haize_voice.transports.registry import is_text_protocol
from haize_voice.transports.wire_audio import AudioReader

# The doctor asks whether calls work, not whether the agent behaves.
PROBE_POLICY = Policy(name="doctor", rules=(DROPS_CALL,))
_MOST_TAPPED_BYTES = 4 * 2**20


@dataclass
class Tap:
    """The agent's audio before decoding, and the reader that decoded it."""

    reader: AudioReader | None = None
    data: bytearray = field(default_factory=bytearray)

    def attach(self, connection: Connection) -> None:
        parts = vars(connection._codec).values()
        self.reader = next((part for part in parts if isinstance(part, AudioReader)), None)
        if self.reader is None:
            return
        read = self.reader.read

        def keep_and_read(data: bytes) -> list[Frame]:
            self.data += data[: _MOST_TAPPED_BYTES - len(self.data)]
            return read(data)

        self.reader.read = keep_and_read  # type: ignore[method-assign]


@dataclass(frozen=True)
class Probe:
    settings: Settings
    call: Call
    recording: Recording | None
    tap: Tap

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
    return [turn for turn in scenario.caller.turns if turn.wordings or turn.play or turn.press]


async def place_probe(settings: Settings, scenario: Scenario, turns: int) -> Probe:
    """Say the scenario's first spoken turns on a clean line, and hang up. A failed call is not retried."""
    spoken = spoken_turns(scenario)
    plain = tuple(turn.model_copy(update={"effects": (), "follows": "agent"}) for turn in spoken[:turns])
    repeats = Reaction(hears="asks_to_repeat", do="repeat", times=turns - 1)
    caller = scenario.caller.model_copy(update={"turns": (*plain, Turn(hang_up=True)), "reactions": (repeats,)})
    short = scenario.model_copy(update={"caller": caller, "profile": None, "effects": ()})
    limits = settings.limits.model_copy(update={"retries": 0})
    session = _TappedExecutor(SharedModels(settings.model_copy(update={"judge": "offline", "limits": limits})))
    placed = await session.place(CallRequest(short, PROBE_POLICY, Case.clean(short)))
    return Probe(settings, placed.call, placed.recording, session.tap)


class _TappedExecutor(LocalExecutor):
    def __init__(self, shared: SharedModels) -> None:
        super().__init__(shared)
        self.tap = Tap()

    async def _with_retries(self, job: CallRequest, setup: CallSetup) -> tuple[Take, Recording | None]:
        if is_text_protocol(self._settings.protocol):
            return await super()._with_retries(job, setup)
        call = _TappedCall(self._shared, job, setup)
        call.tap = self.tap
        return await call.run()


class _TappedCall(VoiceCall):
    tap: Tap

    async def _converse(self, connection: Connection) -> Fault | None:
        self.tap.attach(connection)
        return await super()._converse(connection)
