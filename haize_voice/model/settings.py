"""A project's settings, as haize-voice.yaml holds them. `${NAME}` stands for an environment variable."""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from haize_voice.model.base import DurationMs, Names, Value
from haize_voice.model.custom_effect import CustomEffect
from haize_voice.model.effect import check_custom_name
from haize_voice.model.errors import InputError
from haize_voice.model.health import Health

ANSWERS_NAME = "haize-voice-answers.yaml"
LOOPBACK_HOSTS = frozenset({"localhost", "127.0.0.1", "::1"})
ENVIRONMENT_VARIABLE = re.compile(r"\$\{(\w+)\}")


def expand_secrets(text: str) -> str:
    """Fill in `${NAME}`. Call it at the moment of use, so that stored settings hold only the name."""

    def look_up(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise InputError(f"the environment variable {match[1]} is not set")
        return os.environ[match[1]]

    return ENVIRONMENT_VARIABLE.sub(look_up, text)


MODEL_ROLES = ("listener", "reference", "surrogate", "embedding", "entailment", "kokoro")
"""The keys of `models` that may name a folder."""
LLM_ROLES = ("judge", "verifier", "caller")


class Models(Value):
    """Each is a Whisper size, a hub id or a folder."""

    listener: str = Field("base", description="Transcribes the agent.")
    reference: str = Field("small", description="Decides what was fair, and hears evidence again.")
    surrogate: str = Field("tiny", description="Stands in for the agent's ASR, to guide the search.")
    backend: Literal["ctranslate2", "faster-whisper", "openai-whisper"] = "ctranslate2"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    embedding: str | None = Field(None, description="The offline judge's sentence model, as a hub id or a folder.")
    entailment: str | None = Field(None, description="A copy of its entailment model, as a hub id or a folder.")
    kokoro: str | None = Field(None, description="Kokoro's model and `voices/`, as a hub id or a folder.")


class Endpoint(Value):
    """An OpenAI-compatible server or, without a `url`, a local transformers model."""

    model: str
    url: str | None = None
    api_key: str | None = None
    adapter: str | None = Field(None, description="A LoRA adapter's folder, for a local model.")
    input_usd_per_million: float | None = Field(None, ge=0, description="0 for a free server.")
    output_usd_per_million: float | None = Field(None, ge=0, description="0 for a free server.")

    @property
    def has_price(self) -> bool:
        """A local model is free."""
        return self.url is None or None not in (self.input_usd_per_million, self.output_usd_per_million)


class Llms(Value):
    judge: Endpoint | None = None
    verifier: Endpoint | None = Field(None, description="Checks the judge's answers; best a different model.")
    caller: Endpoint | None = None
    max_cost_usd: float | None = Field(None, ge=0)
    max_requests: int | None = Field(None, ge=0, description="By default 200 for a model whose price is unknown.")

    @property
    def endpoints(self) -> tuple[Endpoint, ...]:
        return tuple(filter(None, (self.judge, self.verifier, self.caller)))


class Hooks(Value):
    """Commands run around each call. Each reads the call's id and facts as JSON on standard input."""

    setup: str | None = None
    trigger: str | None = Field(None, description="Asks the agent to call us, over SIP.")
    teardown: str | None = None
    tool_calls: str | None = Field(None, description="Prints the call's tool calls as a JSON list.")
    state: str | None = Field(None, description="Prints the end state as JSON, for `expect`.")
    timeout: DurationMs = 30_000
    folder: str | None = Field(None, description="Where they run. By default, the folder of the settings file.")

    @property
    def commands(self) -> list[str]:
        return [
            command for command in (self.setup, self.trigger, self.tool_calls, self.state, self.teardown) if command
        ]


class Limits(Value):
    concurrency: int = Field(4, ge=1, le=1000)
    calls_per_minute: float = Field(60, gt=0, description="Not applied to lockstep calls or Python callables.")
    max_calls: int | None = Field(None, ge=1, description="For one command. By default 50 where calls may cost money.")
    max_minutes: float | None = Field(None, gt=0, description="On the line. By default 60 where calls may cost money.")
    call_length: DurationMs = 180_000
    agent_turn_length: DurationMs = 60_000
    patience: DurationMs = Field(8_000, description="How long the caller waits for a reply.")
    end_of_turn: DurationMs = Field(1_200, description="The silence that ends the agent's turn.")
    connect_timeout: DurationMs = 10_000
    retries: int = Field(2, ge=0, le=10)
    message_bytes: int = Field(16 * 2**20, ge=1024)
    unjudged_share: float = Field(0.2, ge=0, le=1, description="Above this share of unjudged calls, a run exits 2.")


def _speaker_labels(written: Any) -> Any:
    labels = written if isinstance(written, list | tuple) else [written]
    return tuple(str(label) if isinstance(label, int) else label for label in labels)


SpeakerLabels = Annotated[tuple[str, ...], BeforeValidator(_speaker_labels, json_schema_input_type=str | list[str])]


class TranscriptFields(Value):
    """Where an export keeps what we read: each is a column, a key, or a path such as `log.entries`."""

    calls: str | None = Field(None, description="The list of calls, within the file.")
    id: str | None = None
    turns: str | None = None
    violations: str | None = None
    facts: dict[str, str] = Field({}, description="For each fact, its path within a call.")
    speaker: str | None = None
    text: str | None = None
    start: str | None = Field(None, description="In seconds from the start of the call.")
    end: str | None = None
    start_ms: str | None = None
    end_ms: str | None = None
    tool_calls: str | None = Field(None, description="A list of tool calls, within a call or a turn.")
    tool_name: str | None = Field(None, description="Within a tool call, or within a turn that is one.")
    tool_arguments: str | None = None


class TranscriptFormat(Value):
    """How to read call logs whose speakers or fields have names that we do not know."""

    agent: SpeakerLabels = Field((), description="The agent's name, channel or speaker number.")
    caller: SpeakerLabels = ()
    ignore: SpeakerLabels = Field((), description="Speakers and types of event to leave out.")
    fields: TranscriptFields = TranscriptFields()

    @model_validator(mode="after")
    def _one_side_each(self) -> Self:
        labels = [label for names in (self.agent, self.caller, self.ignore) for label in set(map(str.lower, names))]
        if repeated := next((label for label in labels if labels.count(label) > 1), None):
            raise ValueError(f"the speaker {repeated!r} can be only one of agent, caller and ignore")
        return self


class Settings(Value):
    format: Literal[1] = 1
    agent: str | None = Field(None, description="A websocket, webhook or HTTP URL, a SIP address, or module:function.")
    protocol: str = "native"
    options: dict[str, Any] = Field({}, description="The protocol's own options, such as sample_rate.")
    headers: dict[str, str] = {}
    ca_file: str | None = None
    parameters: dict[str, str] = Field({}, description="Sent with each call; `{fact}` and `{call_id}` are filled in.")
    clock: Literal["auto", "realtime"] = Field("auto", description="auto uses lockstep where the agent offers it.")
    judge: str = "offline"
    health: Health = Field({}, description="false switches the health checks off; or tune each by its id.")
    models: Models = Models()
    voices: Names | None = Field(None, description="The voices, or sets of them, that runs and sweeps range over.")
    speech: Endpoint | None = Field(None, description="An OpenAI-compatible speech server, for `endpoint:` voices.")
    custom_effects: dict[str, CustomEffect] = Field({}, max_length=100, description="Effects of your own, by name.")
    llm: Llms = Llms()
    hooks: Hooks = Hooks()
    limits: Limits = Limits()
    transcripts: TranscriptFormat = TranscriptFormat()
    answers: str = Field(ANSWERS_NAME, description="The file in which `review` keeps its answers.")
    accepted: dict[str, str] = Field({}, description="Known findings by id, each with the reason it is accepted.")

    @field_validator("custom_effects")
    @classmethod
    def _has_free_names(cls, effects: dict[str, CustomEffect]) -> dict[str, CustomEffect]:
        for name in effects:
            check_custom_name(name)
        return effects
