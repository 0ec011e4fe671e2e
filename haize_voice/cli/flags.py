"""Flags that several commands share, and how they override haize-voice.yaml."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from haize_voice.campaign.request import RunRequest
    from haize_voice.model.settings import Settings
    from haize_voice.recordings.channels import ChannelLayout

ConfigFlag = Annotated[Path | None, Option(help="Settings file. [default: ./haize-voice.yaml]", metavar="FILE")]
JudgeFlag = Annotated[str | None, Option(help="offline, cascade, an LLM architecture or a trained judge's folder.")]
NoHealthFlag = Annotated[bool, Option("--no-health", help="Switch the health checks off.")]
VoicesFlag = Annotated[
    list[str] | None,
    Option("--voices", "--voice", help="Callers' voices, or sets such as kokoro-english.", metavar="NAME,..."),
]
QuietFlag = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
SelectFlag = Annotated[
    str | None, Option("-k", help="Choose scenarios by name, as in 'refund and not card'.", metavar="EXPRESSION")
]


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take dataclasses of flags: typer sees their fields, and the command gets the instances."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def call(**given: Any) -> None:
        built = {name: group(**{field: given.pop(field) for field in fields[name]}) for name, group in groups.items()}
        command(**given, **built)

    flat = [field for name, parameter in parameters.items() for field in fields.get(name, {name: parameter}).values()]
    call.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return call


@dataclass(frozen=True)
class AgentFlags:
    agent: Annotated[str | None, Option(help="The agent's URL, or module:function.", metavar="URL")] = None
    protocol: Annotated[str | None, Option(help="native, twilio, pcm, openai-chat... [default: native]")] = None
    option: Annotated[list[str] | None, Option(help="A protocol option, as in sample_rate=8000.", metavar="K=V")] = None
    header: Annotated[list[str] | None, Option("--header", "-H", help="As in 'Name: ${VARIABLE}'.")] = None
    parameter: Annotated[list[str] | None, Option(help="Sent per call, as in name={debtor}.", metavar="K=V")] = None
    concurrency: Annotated[int | None, Option(min=1, max=1000, help="Calls at once. [default: 4]")] = None
    realtime: Annotated[bool, Option("--realtime", help="Use the wall clock even where lockstep is offered.")] = False
    judge: JudgeFlag = None
    no_health: NoHealthFlag = False
    config: ConfigFlag = None

    def settings(self) -> "Settings":
        from haize_voice.files.settings import load_settings
        from haize_voice.model.health import NO_HEALTH
        from haize_voice.model.overrides import with_agent, with_entries

        own = load_settings(self.config)
        settings = with_agent(own, self.agent, self.protocol)
        limits = {"concurrency": self.concurrency} if self.concurrency else {}
        entries = {
            "options": with_entries(settings.options, pairs(self.option, "=", "--option")),
            "headers": with_entries(settings.headers, pairs(self.header, ":", "--header")),
            "parameters": with_entries(settings.parameters, pairs(self.parameter, "=", "--parameter")),
        }
        left_out = [f"{kind}.{name}" for kind in entries for name in getattr(own, kind) if name not in entries[kind]]
        if left_out:
            from haize_voice.reports.console import say_aside

            say_aside(f"Not sent, since the settings file is for another agent: {', '.join(left_out)}")
        overrides = {
            "judge": self.judge,
            "health": NO_HEALTH if self.no_health else None,
            "clock": "realtime" if self.realtime else None,
            "limits": settings.limits.model_copy(update=limits),
            **entries,
        }
        return settings.model_copy(update={name: value for name, value in overrides.items() if value is not None})


@dataclass(frozen=True)
class CallLogFlags:
    """How to read and judge calls that have already happened."""

    policy: Annotated[str | None, Option(help="A bundled name or a file. A stored run defaults to its own.")] = None
    judge: JudgeFlag = None
    no_health: NoHealthFlag = False
    fact: Annotated[list[str] | None, Option(help="A fact for calls that lack it.", metavar="K=V")] = None
    agent_audio: Annotated[Path | None, Option(help="The agent's side, when the recording is the caller's.")] = None
    caller_channel: Annotated[
        int | None,
        Option(min=0, max=1, help="The caller's channel: 0 is left, 1 is right. [default: worked out from the words]"),
    ] = None
    agent_speaker: Annotated[
        list[str] | None, Option(help="The agent's name, channel or speaker number in a transcript.", metavar="NAME")
    ] = None
    caller_speaker: Annotated[
        list[str] | None, Option(help="The caller's. Of two speakers, it is enough to name one.", metavar="NAME")
    ] = None
    config: ConfigFlag = None

    def settings(self) -> "Settings":
        from haize_voice.model.errors import InputError

        settings = AgentFlags(judge=self.judge, no_health=self.no_health, config=self.config).settings()
        if not (self.agent_speaker or self.caller_speaker):
            return settings
        sides = {"agent": tuple(self.agent_speaker or ()), "caller": tuple(self.caller_speaker or ())}
        if both := set(sides["agent"]) & set(sides["caller"]):
            raise InputError(f"the speaker {min(both)!r} cannot be both the agent and the caller")
        return settings.model_copy(update={"transcripts": settings.transcripts.model_copy(update=sides)})

    def facts(self) -> dict[str, str]:
        return given_facts(self.fact)

    def layout(self) -> "ChannelLayout":
        from haize_voice.recordings.channels import ChannelLayout

        return ChannelLayout(self.agent_audio, self.caller_channel)


@dataclass(frozen=True)
class CampaignFlags:
    """Those of both a run and a sweep. Each has the name of its field in RunRequest, and None is "not given"."""

    select: SelectFlag = None
    max_time_s: Annotated[
        float | None, Option("--max-time", min=1, help="A limit on everything.", metavar="SECONDS")
    ] = None
    seed: Annotated[int | None, Option(help="[default: random; a sweep takes its baseline's]")] = None
    out: Annotated[Path | None, Option(help="The run folder. [default: haize-voice-runs/TIME]", metavar="DIR")] = None
    resume: Annotated[bool, Option("--resume", help="Go on with what is in --out, or with the latest.")] = False
    quiet: QuietFlag = False

    def request(self, **more: object) -> "RunRequest":
        from haize_voice.campaign.request import RunRequest

        given = {**vars(self), **more}
        if given.pop("exitfirst", False) and given["max_failures"] is None:
            given["max_failures"] = 1
        return RunRequest.of(**given)


def voice_names(written: list[str] | None) -> list[str] | None:
    """The name of a file or of a system voice may hold a comma of its own."""
    split = ([one] if ".onnx" in one or one.startswith("system:") else one.split(",") for one in written or ())
    return [name.strip() for names in split for name in names] or None


def given_facts(written: list[str] | None) -> dict[str, str]:
    from haize_voice.model.errors import InputError

    facts = pairs(written, "=", "--fact")
    if not all(facts.values()) or any(pairs([one], "=", "--fact").items() - facts.items() for one in written or ()):
        raise InputError("--fact takes one value for each name, as NAME=VALUE")
    return facts


def pairs(written: list[str] | None, separator: str, flag: str) -> dict[str, str]:
    from haize_voice.model.errors import InputError

    split = [item.partition(separator) for item in written or ()]
    if not all(name.strip() and found for name, found, _ in split):
        raise InputError(f"{flag} takes NAME{separator}VALUE")  # The value may be a secret, so it is not repeated.
    return {name.strip(): value.strip() for name, _, value in split}
