"""Loads a suite and checks everything that can be checked before the first call."""

import asyncio
from collections.abc import Awaitable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from haize_voice.campaign.selection import select
from haize_voice.campaign.voice_check import with_intelligible_voice, with_recordings_transcribed
from haize_voice.campaign.voice_choice import check_voices_of
from haize_voice.files.policies import load_policy
from haize_voice.files.problems import KeyPath
from haize_voice.files.scenarios import load_suite, passed_over
from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.registry import unjudgeable_rules
from haize_voice.model.case import Case, role_of
from haize_voice.model.custom_effect import EffectDefinitions
from haize_voice.model.effect import Effect
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.events import Emit, Stage, Warned
from haize_voice.model.facts import placeholders
from haize_voice.model.library import doubts_about_acts, known_acts, known_behaviours
from haize_voice.model.policy import Policy, is_among
from haize_voice.model.scenario import RECORDED, Scenario, Turn, placeholder_for
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, Settings, expand_secrets
from haize_voice.perturb.catalogue import check_effect, check_name
from haize_voice.perturb.custom.loading import load_effects
from haize_voice.perturb.profiles import load_profile
from haize_voice.runtime.cache_scope import stop_caching_results
from haize_voice.runtime.memory import trim_heaps
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.shared_models import LATE_LISTENERS, SharedModels
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.synthesis import check_voice
from haize_voice.speech.voices.sets import named_voices
from haize_voice.speech.whisper.files import model_source
from haize_voice.transports.registry import is_text_protocol


@dataclass(frozen=True)
class Suite:
    scenarios: tuple[Scenario, ...]
    policies: dict[str, Policy]
    """By each scenario's `policy`."""
    warnings: tuple[str, ...] = ()
    """What may be a slip in the files, and may be meant."""
    deselected: tuple[str, ...] = ()

    def pairs(self) -> list[tuple[Scenario, Policy]]:
        return [(scenario, self.policies[scenario.policy]) for scenario in self.scenarios]

    @property
    def custom_effects(self) -> EffectDefinitions:
        return {name: one for scenario in self.scenarios for name, one in scenario.custom_effects.items()}

    def narrowed(self, expression: str) -> "Suite":
        """To the scenarios that -k chooses."""
        names = [scenario.name for scenario in self.scenarios]
        chosen = select(expression, names)
        scenarios = tuple(scenario for scenario in self.scenarios if scenario.name in chosen)
        policies = {scenario.policy: self.policies[scenario.policy] for scenario in scenarios}
        return Suite(scenarios, policies, self.warnings, tuple(name for name in names if name not in chosen))


def read_suite(name_or_path: str | Path, settings: Settings) -> Suite:
    checker = _Checker(settings)
    scenarios = [one.with_custom_effects(checker.custom_effects) for one in load_suite(name_or_path, checker.problems)]
    if any(scenario.is_private for scenario in scenarios):
        stop_caching_results()
    policies = {scenario.policy: checker.policies[scenario.policy] for scenario in scenarios}
    unjudgeable = dict.fromkeys(unjudgeable_rules(policies.values(), settings.judge))
    doubts = (doubt for scenario in scenarios for doubt in _doubts(scenario, policies[scenario.policy]))
    return Suite(tuple(scenarios), policies, (*passed_over(name_or_path), *unjudgeable, *doubts))


def _doubts(scenario: Scenario, policy: Policy) -> Iterator[str]:
    """Names that no rule knows. They may be the scenario's own, but a slip would leave a rule untested."""
    acts = (act for turn in (*scenario.caller.turns, *scenario.caller.reactions) for act in turn.act)
    yield from (f"{scenario.name}: {doubt}" for doubt in doubts_about_acts(acts, policy))
    for fact, value in scenario.facts.items():
        values = tuple(wanted for rule in policy.enabled_rules for wanted in rule.when.get(fact, ()))
        if fact not in policy.facts and not is_among(value, values):
            for wanted in get_close_matches(value.casefold(), values, n=1, cutoff=0.75):
                yield (
                    f"{scenario.name}: no rule applies where {fact} is {value!r}. Did you mean {wanted!r}? "
                    "If not, list the fact's values under `facts` in the policy."
                )


async def warm_up(suite: Suite, shared: SharedModels, emit: Emit) -> Suite:
    """Load the models that every call needs, check the others' names, and hear each clean call's turns."""
    for warning in suite.warnings:
        emit(Warned(warning))
    emit(Stage("Loading models"))
    spoken = not is_text_protocol(shared.settings.protocol)
    loading: list[Awaitable[object]] = [run_in_thread(shared.judge, policy) for policy in suite.policies.values()]
    if spoken:
        loading.append(run_in_thread(shared.listener))
        loading += [run_in_thread(model_source, getattr(shared.settings.models, role)) for role in LATE_LISTENERS]
        named = named_voices(suite.scenarios, shared.settings.voices)
        loading.append(run_in_thread(shared.synthesiser.fetch, named))
    loading.append(run_in_thread(load_answer_reader, shared.settings.models.embedding))
    await asyncio.gather(*loading)
    if spoken:
        emit(Stage("Checking that the scenarios can be understood"))
    ready = await asyncio.gather(*(run_in_thread(_ready, s, shared, spoken) for s in suite.scenarios))
    await run_in_thread(trim_heaps)
    # Scenarios that share a facts file would each give the same warning.
    names: dict[str, list[str]] = {}
    for scenario, warnings in ready:
        for warning in warnings:
            names.setdefault(warning, []).append(scenario.name)
    misheard = [f"{first}{f' and {len(rest)} more' if rest else ''}: {text}" for text, (first, *rest) in names.items()]
    for warning in misheard:
        emit(Warned(warning))
    return replace(suite, scenarios=tuple(scenario for scenario, _ in ready), warnings=(*suite.warnings, *misheard))


def _ready(scenario: Scenario, shared: SharedModels, spoken: bool) -> tuple[Scenario, list[str]]:
    scenario = with_recordings_transcribed(scenario, shared)
    return with_intelligible_voice(scenario, shared) if spoken else (scenario, [])


class _Checker:
    """Finds names in a scenario that the other layers do not know, with the key that each stands under."""

    def __init__(self, settings: Settings) -> None:
        self.policies: dict[str, Policy] = {}
        self.custom_effects = load_effects(settings.custom_effects)
        self._settings = settings

    def problems(self, scenario: Scenario) -> Iterator[tuple[KeyPath, str]]:
        key: KeyPath = ()
        try:
            for key in self._check(scenario.with_custom_effects(self.custom_effects)):  # noqa: B007 - the last key yielded locates the error
                pass
        except InputError as error:
            if error.line is not None:
                raise
            yield key, str(error)

    def _check(self, scenario: Scenario) -> Iterator[KeyPath]:
        """Yield each key just before checking it."""
        yield ("policy",)
        if scenario.policy not in self.policies:
            self.policies[scenario.policy] = load_policy(scenario.policy) if scenario.policy else Policy(rules=())
        policy, caller = self.policies[scenario.policy], scenario.caller
        for fact, problem in policy.fact_problems(scenario.facts):
            yield ("facts", fact)
            raise InputError(problem)
        yield ("facts",)
        self._check_parameters(scenario)
        for position, expectation in enumerate(scenario.expect):
            yield ("expect", position)
            if expectation.state and not self._settings.hooks.state:
                raise InputError("`state` needs a hook that prints it; set `hooks.state` in the settings")
        if scenario.profile:
            yield ("profile",)
            load_profile(scenario.profile, self.custom_effects)
        yield from _check_effects(("effects",), scenario.effects, len(caller.turns), self.custom_effects)
        ids = [turn.id for turn in Case.clean(scenario).all_turns()]
        for position, effect in enumerate(scenario.effects if caller.goal else ()):
            yield ("effects", position)
            if effect.turn and effect.turn not in ids:
                raise InputError(unknown_name("turn", effect.turn, ids))
        yield ("fuzz", "effects")
        for name in scenario.fuzz.effects or ():
            check_name(name, self.custom_effects)
        yield from check_voices_of(scenario)
        for position, turn in enumerate(caller.turns):
            yield from _check_turn(("caller", "turns", position), turn, policy, self.custom_effects)
        for position, reaction in enumerate(caller.reactions):
            yield ("caller", "reactions", position, "hears")
            if reaction.hears not in (behaviours := known_behaviours(policy)):
                raise InputError(unknown_name("behaviour", reaction.hears, behaviours))
            yield from _check_turn(("caller", "reactions", position), reaction, policy, self.custom_effects)

    def _check_parameters(self, scenario: Scenario) -> None:
        for name, value in self._settings.parameters.items():
            for fact in placeholders(ENVIRONMENT_VARIABLE.sub("", value)):
                if fact not in scenario.facts and fact != "call_id":
                    raise InputError(
                        f"the call parameter {name!r} needs an {unknown_name('fact', fact, scenario.facts)}"
                    )
            expand_secrets(value)


def _check_turn(key: KeyPath, turn: Turn, policy: Policy, custom: Collection[str]) -> Iterator[KeyPath]:
    yield from _check_effects((*key, "effects"), turn.effects, None, custom)
    if turn.voice:
        yield (*key, "voice")
        if turn.voice.startswith(RECORDED):
            raise InputError("a recorded voice is a whole call's; for one turn's recording, use `play`")
        check_voice(turn.voice)
    if turn.play:
        yield (*key, "play")
        read_audio(turn.play)
    yield key
    if unedited := set(turn.wordings).intersection(map(placeholder_for, turn.act)):
        raise InputError(f"{min(unedited)!r} is a draft's placeholder; write what the caller would say")
    yield (*key, "provokes")
    if turn.provokes and turn.provokes not in (rules := [rule.id for rule in policy.rules]):
        raise InputError(unknown_name("rule", turn.provokes, rules))
    if turn.provokes and not turn.wordings:
        raise InputError("a turn that provokes a rule needs words: give it `say` or `one_of`")
    yield (*key, "act")
    acts = known_acts(policy)
    for act in turn.act:
        # A scenario may name acts of its own, but a slip of a letter or two would leave a rule untested.
        if act not in acts and get_close_matches(act, acts, n=1, cutoff=0.9):
            raise InputError(unknown_name("act", act, acts))


def _check_effects(
    key: KeyPath, effects: Sequence[Effect], turn_count: int | None, custom: Collection[str]
) -> Iterator[KeyPath]:
    for position, effect in enumerate(effects):
        yield (*key, position)
        check_effect(effect, custom)
        number = int(effect.turn) if effect.turn and role_of(effect.turn) == "scripted" else None
        if turn_count and number is not None and not 1 <= number <= turn_count:
            raise InputError(f"there is no turn {effect.turn}; the scenario has {turn_count}")
