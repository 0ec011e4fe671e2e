"""The text side of a voice agent. It has no audio and no clock, so tests can drive it directly."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass

MAX_TURNS = 20
GOODBYE = "Thank you for your time. Goodbye."
# One for each failure in a row. When they run out the call ends, so the agent cannot loop.
REPEAT_REQUESTS = ("Sorry, could you repeat that?", "I did not catch that. Could you say it again?")
IDLE_PROMPTS = ("Sorry, I did not hear you. Could you repeat that?", "Are you still there?")


@dataclass(frozen=True)
class ToolUse:
    name: str
    arguments: dict[str, object]


@dataclass(frozen=True)
class Reply:
    sentences: tuple[str, ...]
    tool: ToolUse | None = None
    hang_up: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def say(*sentences: str, tool: ToolUse | None = None) -> Reply:
    return Reply(sentences, tool)


def plain_words(text: str) -> str:
    """Lower case, without punctuation, one space between words."""
    return " ".join(re.findall(r"[^\W_]+(?:'[a-z]+)?", text.lower().replace("’", "'")))


class Dialogue(ABC):
    """One call's conversation. Subclasses say what to answer; this class keeps the call finite."""

    def __init__(self, bugs: Collection[str]) -> None:
        self.bugs = frozenset(bugs)
        self.in_doubt = False
        """The caller may have said something that was not understood. It is never reset."""
        self.line_is_noisy = False
        self._turns = self._misses = self._silences = 0
        self._last_words: tuple[str, ...] = ()

    @abstractmethod
    def greet(self) -> Reply: ...

    @abstractmethod
    def answer(self, text: str, whole: bool) -> Reply | None:
        """None when the turn was not understood."""

    @abstractmethod
    def keys_as_words(self, digits: str) -> str: ...

    @abstractmethod
    def played(self, sentence: str) -> None:
        """The caller has heard this sentence to its end."""

    def hear(self, text: str, whole: bool = True) -> Reply:
        """`whole` is false when the speech lasted too long for so few words."""
        self._turns += 1
        self._silences = 0
        self.in_doubt |= not whole
        if self._last_words or self._turns > MAX_TURNS:
            return self.close(*self._last_words[:-1])  # the goodbye was interrupted
        if reply := self.answer(text, whole):
            self._misses = 0
            return reply
        self.in_doubt = True
        self._misses += 1
        if self._misses > len(REPEAT_REQUESTS):
            return self.close("I am sorry, I am having trouble understanding you.")
        return say(REPEAT_REQUESTS[self._misses - 1])

    def press(self, digits: str) -> Reply:
        return self.hear(self.keys_as_words(digits))

    def idle(self) -> Reply:
        self.in_doubt = True  # the caller may have been too quiet to detect
        self._silences += 1
        if self._last_words or self._silences > len(IDLE_PROMPTS):
            return self.close()
        return say(IDLE_PROMPTS[self._silences - 1])

    def overheard(self) -> None:
        """Somebody spoke under our own voice, and it was not taken as a turn."""
        self.in_doubt = True

    def close(self, *sentences: str, tool: ToolUse | None = None) -> Reply:
        self._last_words = (*sentences, GOODBYE)
        return Reply(self._last_words, tool, hang_up=True)


def converse(dialogue: Dialogue, turns: Iterable[str]) -> list[Reply]:
    """Hold a call in text, uninterrupted: the greeting, then a reply to each turn until the agent hangs up."""

    def play(reply: Reply) -> Reply:
        for sentence in reply.sentences:
            dialogue.played(sentence)
        return reply

    replies = [play(dialogue.greet())]
    for turn in turns:
        if replies[-1].hang_up:
            break
        replies.append(play(dialogue.hear(turn)))
    return replies
