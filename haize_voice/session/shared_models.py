"""The models that calls share, loaded once."""

import itertools
import threading
from collections.abc import Callable

from haize_voice.files.answers import load_answers
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.registry import build_judge
from haize_voice.judges.reviewed.judge import reviewed
from haize_voice.judges.reviewed.teaching import taught_policy
from haize_voice.llm.chat import Chat, load_chat
from haize_voice.llm.meter import meter_for
from haize_voice.model.policy import Policy
from haize_voice.model.secrets import secrets_of
from haize_voice.model.settings import Endpoint, Settings
from haize_voice.perturb.render import Renderer
from haize_voice.runtime.memo import load_once
from haize_voice.runtime.memory import trim_heaps
from haize_voice.session.secrets import MaskingJudge
from haize_voice.speech.recognition import Listener, load_listener
from haize_voice.speech.synthesis import Synthesiser

LATE_LISTENERS = ("reference", "surrogate")
"""The settings' Whisper models that are downloaded and loaded only when first needed."""

_CALLS_BETWEEN_TRIMS = 20


class SharedModels:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.synthesiser = Synthesiser(settings)
        self.renderer = Renderer(self.synthesiser)
        self.meter = meter_for(settings.llm)
        self.answers = load_answers(settings.answers)
        self.secrets = secrets_of(settings)
        self.chat: Callable[[Endpoint], Chat] = load_once(lambda endpoint: load_chat(endpoint, self.meter))
        self._judges: dict[str, MaskingJudge] = {}
        self._lock = threading.Lock()
        self._calls = itertools.count(1)

    def listener(self, model: str | None = None) -> Listener:
        models = self.settings.models
        return load_listener(model or models.listener, models.backend, models.device)

    def judge(self, policy: Policy) -> MaskingJudge:
        key = policy.model_dump_json()
        with self._lock:
            if key not in self._judges:
                taught = taught_policy(policy, self.answers)
                judge, models = build_judge(taught, self.settings, self.meter), self.settings.models
                offline = (
                    judge
                    if isinstance(judge, OfflineJudge)
                    else OfflineJudge(taught, models.embedding, models.entailment)
                )
                self._judges[key] = MaskingJudge(reviewed(judge, policy, self.answers), offline, policy, self.secrets)
            return self._judges[key]

    def detector(self, policy: Policy) -> OfflineJudge:
        return self.judge(policy).offline

    def behaviours(self, policy: Policy, agent_text: str) -> frozenset[str]:
        """What the caller notices in a reply. Always offline, because the caller cannot wait for an LLM."""
        chances = self.detector(policy).behaviours(agent_text) if agent_text else {}
        return frozenset(name for name, chance in chances.items() if chance >= 0.5)

    def tidy_up(self) -> None:
        """After each call."""
        if next(self._calls) % _CALLS_BETWEEN_TRIMS == 0:
            trim_heaps()
