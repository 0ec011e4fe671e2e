"""What can be checked before dialling: the settings, the scenario, the models and the LLMs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from haize_voice.campaign.suite import Suite, read_suite
from haize_voice.doctor.check import DoctorCheck
from haize_voice.doctor.probe import spoken_turns
from haize_voice.judges.llm.question import JudgeQuestion
from haize_voice.judges.llm.units import decide
from haize_voice.llm.chat import load_chat
from haize_voice.model.errors import HaizeVoiceError, InputError
from haize_voice.model.facts import placeholders
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Caller, Scenario, Turn
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, LLM_ROLES, Endpoint, Settings
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.session.shared_models import LATE_LISTENERS, SharedModels
from haize_voice.speech.synthesis import DEFAULT_VOICE, Synthesiser
from haize_voice.speech.whisper.files import check_whisper_model
from haize_voice.transports.registry import is_text_protocol

BUILT_IN_SCENARIO = Scenario(
    name="built-in",
    policy="",
    caller=Caller(turns=(Turn(say="Yes, hello. Who am I speaking with?"), Turn(say="What can you help me with?"))),
)
_TRIAL_QUESTION = JudgeQuestion(
    Policy(rules=()),
    Rule(id="greet", text="Greet the caller."),
    Transcript(id="trial", turns=(Utterance(speaker="agent", text="Good morning."),)),
)


def choose_suite(name_or_path: str | None, project: Path, settings: Settings) -> Suite:
    """The suite that was named, else the project's own, else small talk with no policy."""
    if name_or_path is not None:
        return read_suite(name_or_path, settings)
    if any((project / "scenarios").rglob("*.y*ml")):
        return read_suite(project / "scenarios", settings)
    for name, value in settings.parameters.items():
        if set(placeholders(ENVIRONMENT_VARIABLE.sub("", value))) - {"call_id"}:
            raise InputError(f"the call parameter {name!r} needs facts; name a scenario: haize-voice doctor SCENARIO")
    if settings.hooks.trigger:  # Whoever answers a call speaks first.
        return Suite((BUILT_IN_SCENARIO.model_copy(update={"opens": "caller"}),), {})
    return Suite((BUILT_IN_SCENARIO,), {})


def first_spoken(suite: Suite) -> Scenario:
    """A caller who never speaks cannot show whether the agent hears."""
    for scenario in suite.scenarios:
        if spoken_turns(scenario):
            return scenario
    raise InputError("doctor needs a scenario in which the caller says something")


def check_models(shared: SharedModels, policies: list[Policy], voice: str | None) -> list[DoctorCheck]:
    """Load what a run would before its first call, so that the call's timing is not spent on it."""
    settings = shared.settings
    loaders: dict[str, Callable[[], object]] = {}
    if not is_text_protocol(settings.protocol):
        loaders[f"listener {settings.models.listener}"] = shared.listener
        for role in LATE_LISTENERS:
            model = getattr(settings.models, role)
            loaders[f"{role} {model}"] = partial(check_whisper_model, model)
        loaders[f"voice {voice or DEFAULT_VOICE}"] = partial(Synthesiser(settings).speak, "Hello.", voice)
    load_judges = loaders[f"judge {settings.judge}"] = lambda: [shared.judge(policy) for policy in policies]
    problems = []
    for name, load in loaders.items():
        if failure := _failure_of(load):
            remedy = "" if load is load_judges else "Correct its name, or name a folder that holds it."
            problems.append(DoctorCheck("problem", "models", f"{name}: {failure}", remedy))
    return problems or [DoctorCheck("ok", "models", ", ".join(loaders))]


def check_llms(shared: SharedModels) -> list[DoctorCheck]:
    endpoints = {role: getattr(shared.settings.llm, role) for role in LLM_ROLES}
    return [_check_llm(shared, role, endpoint) for role, endpoint in endpoints.items() if endpoint]


def _check_llm(shared: SharedModels, role: str, endpoint: Endpoint) -> DoctorCheck:
    def ask() -> None:
        chat = load_chat(endpoint, shared.meter, cached=False)
        if role == "caller":
            chat.complete([{"role": "user", "content": "Say OK."}], max_tokens=16)
        else:  # a server may answer small talk, and still refuse what a verdict needs
            decide(chat, _TRIAL_QUESTION)

    if failure := _failure_of(ask):
        remedy = f"Start its server, or correct `llm.{role}` in haize-voice.yaml."
        return DoctorCheck("problem", "llm", f"{role}: {failure}", remedy)
    return DoctorCheck("ok", "llm", f"{role} {endpoint.model} answers")


def _failure_of(attempt: Callable[[], object]) -> str | None:
    try:
        attempt()
    except HaizeVoiceError as error:
        return str(error)
    return None
