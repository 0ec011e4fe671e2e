"""Transcribes the agent on one call, and gets a second opinion where its voice is hard to make out."""

from haize_voice.call.ear import Stretch
from haize_voice.model.audio import Audio, to_samples
from haize_voice.model.policy import Policy
from haize_voice.session.workbench import Workbench

# On a telephone line, Whisper base gives natural voices over 0.8, and eSpeak, which it garbles, mostly under 0.7.
_SURE_CONFIDENCE = 0.7
LEAST_CONFIDENCE = 0.6
# A listener is unsure of any word or two, most of all where an interruption cut them.
_TELLING_SAMPLES = to_samples(2000)


class Listening:
    def __init__(self, bench: Workbench, policy: Policy) -> None:
        self._bench, self._policy = bench, policy
        self._telling_lengths: list[int] = []
        self._doubtful: list[tuple[Stretch, Audio]] = []

    def recognise(self, stretch: Stretch, audio: Audio) -> None:
        heard = self._bench.listener().hear(audio)
        if heard.text and len(audio) >= _TELLING_SAMPLES:
            self._telling_lengths.append(len(audio))
            if heard.confidence < _SURE_CONFIDENCE:
                self._doubtful.append((stretch, audio))
        # The engine takes the text as the sign that both are ready.
        stretch.behaviours = self._bench.behaviours(self._policy, heard.text)
        stretch.text = heard.text

    def settle_doubts(self) -> float:
        """Once nobody is waiting, let the reference listener hear those. Return the share that stays unclear."""
        unclear_samples = 0
        for stretch, audio in self._doubtful:
            heard = self._bench.listener(self._bench.settings.models.reference).hear(audio)
            stretch.text = heard.text or stretch.text
            if heard.confidence < LEAST_CONFIDENCE:
                unclear_samples += len(audio)
        return round(unclear_samples / sum(self._telling_lengths), 2) if unclear_samples else 0.0
