"""One thing that a caller with a goal has decided to say."""

from dataclasses import dataclass, replace
from typing import Any, Self

from haize_voice.model.case import PlannedTurn
from haize_voice.model.transcript import Intent


@dataclass(frozen=True)
class Answer:
    turn: PlannedTurn
    doubt: str = ""
    """The question, if the caller could not answer it or had to guess."""
    is_final: bool = False
    """It answers the agent's last check before acting."""

    @property
    def intent(self) -> Intent | None:
        return self.turn.intent

    @property
    def facts(self) -> set[str]:
        return {*self.turn.gives, *self.turn.gives_part}

    def worded(self, words: str, **fields: Any) -> Self:
        return replace(self, turn=self.turn.model_copy(update={"say": words, "press": None, **fields}))

    def pressing(self, keys: str) -> Self:
        return replace(self, turn=self.turn.model_copy(update={"say": None, "press": keys, "keep": ()}))


def saying(turn_id: str, words: str, intent: Intent, doubt: str = "", **fields: Any) -> Answer:
    return Answer(PlannedTurn(id=turn_id, say=words, intent=intent, **fields), doubt)
