"""Gets every model that a run might come to need, so that it can do without a network."""

from collections.abc import Callable, Iterator
from functools import partial

from haize_voice.campaign.suite import Suite
from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.offline import may_need_entailment
from haize_voice.llm.entailment import load_entailment
from haize_voice.model.events import Emit, Stage
from haize_voice.model.settings import Settings
from haize_voice.session.shared_models import LATE_LISTENERS, SharedModels
from haize_voice.speech.recognition import load_backend
from haize_voice.speech.synthesis import FUZZ_VOICES, synthetic_voice
from haize_voice.speech.voices.sets import named_voices
from haize_voice.speech.whisper.files import model_source
from haize_voice.transports.registry import is_text_protocol

_Step = tuple[str, Callable[[], object]]


def fetch_models(
    suite: Suite, settings: Settings, strategy: str | None, with_entailment: bool, emit: Emit
) -> list[str]:
    """Download and convert each, and fit the judge's detectors. Returns their names."""
    steps = dict(_steps(suite, SharedModels(settings), with_entailment))
    if strategy == "gradient":
        from haize_voice.search.word_swaps import ENCODER, load_word_swaps

        steps[f"the encoder {ENCODER}"] = partial(load_word_swaps, ENCODER)
    for name, fetch in steps.items():
        emit(Stage(f"Fetching {name}"))
        fetch()
    return list(steps)


def _steps(suite: Suite, shared: SharedModels, with_entailment: bool) -> Iterator[_Step]:
    settings, models = shared.settings, shared.settings.models
    turns = [turn for one in suite.scenarios for turn in (*one.caller.turns, *one.caller.reactions)]
    roles = ("reference",) if any(turn.play and turn.text is None for turn in turns) else ()
    is_spoken = not is_text_protocol(settings.protocol)
    for model in (getattr(models, role) for role in (("listener", *LATE_LISTENERS) if is_spoken else roles)):
        yield f"Whisper {model}", partial(load_backend, model_source(model), models.backend, models.device)
    if is_spoken:
        own = [*(one.caller.voice for one in suite.scenarios), *(turn.voice for turn in turns)]
        for voice in map(synthetic_voice, [*FUZZ_VOICES, *own, *named_voices(suite.scenarios, settings.voices)]):
            yield f"the voice {voice}", partial(_fetch_voice, shared, voice)
    yield "the embedding model", partial(load_answer_reader, models.embedding)
    if with_entailment or any(map(may_need_entailment, suite.policies.values())):
        entailment = load_entailment(models.entailment)
        yield "the entailment model", lambda: (entailment.tokenizer(), entailment.weights())
    yield f"the judge {settings.judge}", lambda: [shared.judge(policy) for policy in suite.policies.values()]
    for endpoint in settings.llm.endpoints:
        if endpoint.url is None:
            yield f"the chat model {endpoint.model}", partial(shared.chat, endpoint)


def _fetch_voice(shared: SharedModels, voice: str) -> None:
    shared.synthesiser.fetch([voice])
    if model := shared.synthesiser.model_of(voice):
        model.load()  # The first load converts it.
