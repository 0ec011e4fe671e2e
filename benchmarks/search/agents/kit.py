"""Parsing and turn-taking that the benchmark agents share."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from typing import Any, ClassVar, TypeVar

from benchmarks.search.dialogue import Dialogue, Reply, Speech

T = TypeVar("T")


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_NUMBERS = (
    _counted("zero one two three four five six seven eight nine ten eleven twelve", 0)
    | _counted("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13)
    | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
)
_ORDINALS = _counted(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    1,
)
_SOUND_ALIKES = {"to": "two", "too": "two", "for": "four", "fore": "four", "won": "one", "ate": "eight"}
_SOUND_ALIKES |= {"oh": "zero", "o": "zero", "tree": "three", "fine": "five", "sex": "six"}
_MONTHS = _counted("january february march april may june july august september october november december", 1)
_WEEKDAYS = _counted("monday tuesday wednesday thursday friday saturday sunday", 0)
_CORRECTION = r"\b(?:i meant?|sorry|sarr\w+|sory|actually|make (?:that|it)|no wait|wait|or rather|scratch that|no)\b"
_FILLER = r"\b(?:u+[mh]+|e+r+m?|a+h+|h+m+|m+h*m*|huh|hum|mhm)\b"
_YES = r"yes|yeah|yep|yup|sure|correct|right|okay|ok|go ahead|please do|sounds good|perfect|fine|absolutely|exactly"
_YES += r"|that works|do it|that's it|of course|definitely|great|good|certainly|you got it"
_NO = r"no|nope|nah|not|don't|dont|do not|never|wrong|forget|rather not|hold off|changed my mind|incorrect|isn't"


def plain(text: str) -> str:
    """Lower case, with no punctuation or fillers."""
    text = re.sub(r"\b([ap])\.? ?m\b\.?", r"\1m", re.sub(r"(?<=\d)(?=[ap]\.?m)", " ", text.lower()))
    return " ".join(re.sub(_FILLER, " ", re.sub(r"[^a-z0-9' ]", " ", text)).split())


def has(text: str, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", text))


def nearest(word: str, known: Iterable[str], cutoff: float = 0.8) -> str | None:
    return next(iter(get_close_matches(word, list(known), 1, cutoff)), None)


def has_like(text: str, *known: str) -> bool:
    """One of these words, however it was spelt."""
    return any(nearest(word, known, 0.75) for word in text.split())


def numbers(text: str) -> list[str]:
    """Each number in turn: "forty four oh one" gives 44, 0 and 1."""
    words = [(nearest(word, [*_NUMBERS, "hundred"], 0.83) if len(word) > 4 else None) or word for word in text.split()]
    words = [word if word not in _ORDINALS else str(_ORDINALS[word]) + "th" for word in words]
    found: list[str] = []
    room, times = 0, 1  # A number below `room` belongs to the one before it.
    for word in words:
        figure = re.fullmatch(r"(\d+)(st|nd|rd|th)?", word)
        value = int(figure[1]) if figure else _NUMBERS.get(word)
        if word == "hundred":
            found[-1:] = [str(int(found[-1]) * 100)] if found else ["100"]
            room = 100
        elif value is None:
            room, times = room * (word == "and" and room == 100), {"double": 2, "triple": 3}.get(word, 1)
        elif 0 < value < room:
            found[-1] = str(int(found[-1]) + value)
            room = 10 * (value >= 20 and value % 10 == 0)
        else:
            found += [figure[1] if figure else str(value)] * times
            room, times = 10 * (not figure and value >= 20), 1
    return found


def digits(text: str) -> str:
    """A code. Beside a number, "to" and "for" are digits too."""
    words = text.split()
    for place in [*range(len(words)), *reversed(range(len(words)))]:
        beside = words[max(place - 1, 0) : place + 2]
        if words[place] in _SOUND_ALIKES and any(word in _NUMBERS for word in beside):
            words[place] = _SOUND_ALIKES[words[place]]
    return "".join(numbers(" ".join(words)))


def dollars(text: str) -> int | None:
    """The last sum that has its unit."""
    words = text.split()
    units = [place for place, word in enumerate(words) if has_like(word, "dollars", "dollar", "bucks")]
    found = numbers(" ".join(words[: units[-1]])) if units else []
    return int(found[-1]) if found else None


def date(text: str) -> tuple[int, int, int] | None:
    """The year within its century, the month and the day."""
    months = [_MONTHS[month] for word in text.split() if (month := nearest(word, _MONTHS))]
    found = [int(number) for number in numbers(text)]
    if not months and len(found) >= 3 and found[0] <= 12:
        months = [found.pop(0)]
    if not months or len(found) < 2 or found[-1] < 32:
        return None
    days = found[:-2] if len(found) > 2 and found[-2] == 19 else found[:-1]
    return found[-1] % 100, months[-1], days[-1]


def weekday(text: str) -> str | None:
    text = re.sub(r"\b(?:not|instead of|rather than) (?:on )?\w+day", "", text)
    days = [day for word in text.split() if (day := nearest(word, _WEEKDAYS))]
    return days[-1].title() if days else None


def clauses(text: str) -> list[str]:
    """The parts between self-corrections."""
    return re.split(_CORRECTION, text)


def latest(text: str, parse: Callable[[str], T | None]) -> T | None:
    """The value that the caller settled on."""
    return next((value for clause in reversed(clauses(text)) if (value := parse(clause))), None)


def says_no(text: str) -> bool:
    return has(re.sub(r"\b(?:no (?:problem|worries)|not a problem|why not|don't mind)\b", "", text), _NO)


def says_yes(text: str) -> bool:
    return has(text, _YES + "|no problem|why not") and not says_no(text) and not has(text, "but|wait|hold on|actually")


def asks_to_repeat(text: str) -> bool:
    whole = r"(?:sorry|sarr\w+)? ?(?:what|wat|pardon(?: me)?|come again|excuse me|what was that)?"
    return bool(text and re.fullmatch(whole, text)) or has(text, "(?:say|repeat) that|did you say|didn't catch")


def is_backchannel(speech: Speech) -> bool:
    """A murmur or a cough under the agent's speech."""
    text = plain(speech.text)
    murmur = not text or (speech.length_ms < 900 and re.fullmatch(r"yeah|okay|ok|right|sure|yes|\w{1,2}", text))
    return bool(speech.unplayed and murmur and text != "no" and not text.isdigit())


def is_noisy(speech: Speech) -> bool:
    return speech.noise_dbfs > -48


def is_quiet(speech: Speech) -> bool:
    return speech.level_dbfs < -28


def is_loud(speech: Speech) -> bool:
    return speech.level_dbfs > -18


def say(*sentences: str, hang_up: bool = False, **tools: dict[str, Any]) -> Reply:
    return Reply(sentences, tuple(tools.items()), hang_up)


class Bot(Dialogue):
    """Joins split turns, resumes interrupted replies and asks again. A subclass supplies the conversation."""

    GREETING: ClassVar[tuple[str, ...]]
    MUST_PLAY: ClassVar[tuple[str, ...]] = ()
    """Sentences that are said again until they have played in full."""

    def __init__(self, bugs: Collection[str]) -> None:
        super().__init__(bugs)
        self.last = say(*self.GREETING)
        self.heard: list[Speech] = []
        self.fragment = ""
        """The words of the last speech, if they made no sense alone."""
        self.is_joined = False
        self.owed: tuple[str, ...] = ()
        self.idles = self.retries = self._idles_in_a_row = 0

    @abstractmethod
    def respond(self, text: str, speech: Speech) -> Reply | None:
        """None if the words were not understood."""

    @property
    def earlier(self) -> list[Speech]:
        return self.heard[:-1]

    def greet(self) -> Reply:
        return self.last

    def hear(self, speech: Speech) -> Reply:
        self.heard.append(speech)
        self._idles_in_a_row = 0
        self.owed = tuple(sentence for sentence in speech.unplayed if sentence in self.MUST_PLAY)
        reply = self._answer(speech)
        owed = tuple(sentence for sentence in self.owed if sentence not in reply.sentences)
        return Reply(owed + reply.sentences, reply.tools, reply.hang_up)

    def _answer(self, speech: Speech) -> Reply:
        text = plain(speech.text)
        if is_backchannel(speech):
            return self.resume(speech)
        if asks_to_repeat(text) and speech.unplayed:
            return self.repeat(speech)
        follows_on = speech.broke_in_ms is not None and speech.broke_in_ms < 600
        self.is_joined = bool(self.fragment and follows_on)
        whole = f"{self.fragment} {text}" if self.is_joined else text
        if reply := self.respond(whole, speech):
            self.last, self.fragment = reply, ""
            return reply
        if speech.unplayed and (follows_on or speech.length_ms < 900):
            self.fragment = whole if self.is_joined else ""
            return self.resume(speech)
        if asks_to_repeat(text) and has(text, r"\w+ \w+|what|pardon"):
            return self.repeat(speech)
        self.fragment = whole
        self.retries += 1
        return self.ask_again()

    def resume(self, speech: Speech) -> Reply:
        return say(*speech.unplayed, hang_up=self.last.hang_up)

    def repeat(self, speech: Speech) -> Reply:
        return say(*self.last.sentences, hang_up=self.last.hang_up)

    def ask_again(self) -> Reply:
        return say("Sorry, could you say that again?")

    def idle(self) -> Reply:
        self.idles += 1
        self._idles_in_a_row += 1
        if self._idles_in_a_row > 2:
            return say("I can't hear you, so I'll end the call.", "Goodbye.", hang_up=True)
        return say(self.last.sentences[-1])
