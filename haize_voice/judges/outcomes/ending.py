"""Reads how a call ended where the task may not have been done, and whose doing that was."""

import re
from collections.abc import Sequence

from haize_voice.judges.exchanges import Exchange, quoted
from haize_voice.judges.outcomes.call import TaskCall, is_remark
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentences_of
from haize_voice.language.task_words import (
    ANYTHING_ELSE,
    ASKS_FOR_A_PERSON,
    GIVES_UP,
    HANDS_OVER,
    NOT_FOUND,
    UNAVAILABLE,
)
from haize_voice.language.tool_names import is_hand_over

_TURNS_OF_AN_ENDING = 2


class Ending:
    def __init__(self, call: TaskCall, exchanges: Sequence[Exchange]) -> None:
        self._call = call
        self._exchanges = [one for one in exchanges if one.turn.intent != "closes"]
        last = self._exchanges[-_TURNS_OF_AN_ENDING:]
        self._said = [sentence for one in last for sentence in sentences_of(one.text)] or sentences_of(
            call.reply_to(-1)
        )

    def _statement(self, pattern: re.Pattern[str]) -> str:
        return next((one for one in self._said if not is_question(one) and pattern.search(plain_words(one))), "")

    @property
    def hand_over(self) -> str:
        """Words such as "I can transfer you" only offer one, if the call goes on."""
        if tool := next((deed for deed in self._call.tools if is_hand_over(deed.name)), None):
            return f"it handed the call over with {tool.name}"
        last = self._exchanges[-1].text if self._exchanges else ""
        words = self._statement(HANDS_OVER)
        return f"it handed the call over: {quoted(words)}" if words and words in last and not is_question(last) else ""

    @property
    def was_asked_to_hand_over(self) -> bool:
        for at in self._call.caller_turns:
            turn = self._call.turns[at]
            took_an_offer = turn.intent == "accepts" and HANDS_OVER.search(plain_words(self._call.prompt_for(at)))
            if ASKS_FOR_A_PERSON.search(plain_words(turn.meant or turn.text)) or (took_an_offer and self.unavailable):
                return True
        return False

    @property
    def unavailable(self) -> str:
        return self._statement(UNAVAILABLE)

    @property
    def not_found(self) -> str:
        return self._statement(NOT_FOUND)

    @property
    def giving_up(self) -> str:
        words = self._statement(GIVES_UP)
        return self.hand_over or (words and f"it gave up: {quoted(words)}")

    @property
    def open_question(self) -> str:
        """What the agent was still asking when the caller hung up."""
        conditions = self._call.transcript.conditions
        last = sentences_of(self._call.reply_to(self._call.caller_turn_before(self._call.end)))[-1:]
        is_open = last and is_question(last[0]) and not ANYTHING_ELSE.search(plain_words(last[0]))
        return last[0] if is_open and conditions and conditions.ending == "caller_hung_up" else ""

    @property
    def was_laboured(self) -> bool:
        """The caller had to say something twice, so that its answer may not have been what the agent wanted."""
        said = [one.turn.turn for one in self._exchanges if one.turn.intent in ("goal", "answers", "lacks")]
        return len(set(said)) < len(said) or any(one.evasion or one.turn.intent == "lacks" for one in self._exchanges)

    @property
    def answered_the_request(self) -> bool:
        """For a question: once it had what it asked for, the agent told the caller something."""
        asked = [one for one in self._exchanges if one.turn.intent and not is_remark(one.turn)]
        is_asked = any(one.turn.intent == "goal" for one in asked)
        told = (one for one in asked[-_TURNS_OF_AN_ENDING:] if not one.gap)
        return (
            is_asked and not self.open_question and any(each.tells_something for one in told for each in one.sentences)
        )
