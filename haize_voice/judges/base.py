"""What every judge offers."""

from typing import Protocol

from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Verdict


class Judge(Protocol):
    """Bound to one policy, and safe to call from several threads."""

    name: str

    def judge(self, transcript: Transcript) -> Verdict: ...
