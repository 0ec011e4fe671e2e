"""Whether our own recogniser can follow a voice. Where it cannot, a call says nothing of the agent."""

from functools import partial

from haize_voice.model.case import Case
from haize_voice.model.errors import ModelError
from haize_voice.model.recorded_turns import in_recorded_words, recording_of
from haize_voice.model.scenario import RECORDED, Scenario
from haize_voice.model.take import Take
from haize_voice.runtime.stop import fail_before_the_next_call
from haize_voice.session.call_request import CallRequest
from haize_voice.session.prerender import spoken_cue
from haize_voice.session.shared_models import SharedModels

_MOSTLY_LOST = -0.9
"""A margin at which hardly a word came through."""


def used_stand_in(request: CallRequest, take: Take) -> bool:
    scenario, case = request.scenario, request.case
    is_recorded = (case.voice or scenario.caller.voice or "").startswith(RECORDED)
    return is_recorded and not any(sent.turn and recording_of(sent.turn, scenario, case) for sent in take.deliveries)


def turns_not_followed(request: CallRequest, take: Take, shared: SharedModels) -> tuple[str, ...]:
    """Of those said on the call. Each is heard as written and with nothing added, so only the voice is on trial."""
    scenario, voice = request.scenario, request.case.voice
    if not voice or request.purpose not in ("search", "sweep"):
        return ()
    said = {sent.turn.id for sent in take.deliveries if sent.turn and sent.turn.words}
    spoken = (turn.id for turn in Case.clean(scenario).all_turns() if turn.words and turn.id in said)
    try:
        return tuple(turn_id for turn_id in spoken if not _is_followed(scenario, turn_id, voice, shared))
    except ModelError as error:
        fail_before_the_next_call(error)
        return tuple(sorted(said))


def _is_followed(scenario: Scenario, turn_id: str, voice: str, shared: SharedModels) -> bool:
    """Words that the scenario's own voice gets across no better, such as a rare name, are not this voice's fault."""
    models = shared.settings.models
    for model in (models.listener, models.reference):  # The second is costly, so it hears only what is in doubt.
        margin_of = partial(_margin, scenario, turn_id, shared, model)
        if (margin := margin_of(voice)) > 0 or margin >= margin_of(None) > _MOSTLY_LOST:
            return True
    return False


def _margin(scenario: Scenario, turn_id: str, shared: SharedModels, model: str, voice: str | None) -> float:
    case = in_recorded_words(scenario, Case.clean(scenario).changed(voice=voice))
    turn = next(turn for turn in case.all_turns() if turn.id == turn_id)
    audio = spoken_cue(shared.renderer, scenario, case, turn).clip.audio
    return turn.margin_in(shared.listener(model).transcribe(audio), scenario)
