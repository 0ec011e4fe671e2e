"""Keeps at hand the voices that may have to speak new words while a call is on the line."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from haize_voice.model.errors import HaizeVoiceError
from haize_voice.runtime.threads import start_in_thread
from haize_voice.session.call_request import CallRequest
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.speech.voices.voice_model import VoiceModel


@contextmanager
def ready_for_new_words(request: CallRequest, synthesiser: Synthesiser, in_real_time: bool) -> Iterator[None]:
    """The voice loads while the agent greets. A script's words are all rendered by now, and lockstep can wait."""
    case = request.case
    may_need_words = case.has_goal or case.improviser or any(one.do == "check_amount" for one in case.reactions)
    with ExitStack() as stack:
        model = synthesiser.model_of(case.voice or request.scenario.caller.voice) if may_need_words else None
        if model and in_real_time:
            stack.enter_context(model.held())
            if not model.is_loaded:
                start_in_thread(_load, model)
        yield


def _load(model: VoiceModel) -> None:
    with suppress(HaizeVoiceError):  # It is raised again if the words are needed.
        model.load()
