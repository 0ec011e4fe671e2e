"""What one side said, as words that know their place in the sentence and the question that they answer."""

import re
from dataclasses import dataclass

_TITLES = ("mr", "mrs", "ms", "dr", "st")
_REQUEST = re.compile(r"\?|\b(?:please|need|give|tell|say|state|enter|spell|confirm|verify|what|can i)\b")
_ASKS_SECRET = re.compile(r"\b(?:pass ?(?:word|code|phrase)|security|secret|memorable|maiden|pet|user ?name|log-?in)")
_ASKS_DETAIL = re.compile(
    r"\b(?:(?:sur)?name|who|whom|spell|address|street|city|town|state|where|live|e-?mail|birth(?:day|date)?|born|old"
    r"|number|digits?|pin|code|zip|postcode|social|id|plate|reference|reach you|verify|initials|employer)\b"
)
_ASKS_AMOUNT = re.compile(r"\b(?:how much|amount|pay|afford)\b")
ASKS_AGAIN = re.compile(r"\b(?:repeat|again|didn't (?:catch|get|hear))\b")
_MOST_WORDS_OF_A_PROMPT = 4


@dataclass(frozen=True)
class AskedDetail:
    """What the agent last asked for."""

    wants_detail: bool = False
    wants_secret: bool = False
    wants_amount: bool = False

    def after(self, agent_text: str) -> "AskedDetail":
        """A "go on" or "say that again" leaves the question open."""
        sentences = re.split(r"(?<=[.?!]) ", agent_text.lower())
        text = " ".join([*filter(_REQUEST.search, sentences[:-1]), sentences[-1]])
        text = re.sub(r"\bmy name(?: is|'s)", "", text)
        secret = bool(_ASKS_SECRET.search(text))
        new = AskedDetail(secret or bool(_ASKS_DETAIL.search(text)), secret, bool(_ASKS_AMOUNT.search(text)))
        is_prompt = len(text.split()) <= _MOST_WORDS_OF_A_PROMPT and "else" not in text
        return self if new == AskedDetail() and (is_prompt or ASKS_AGAIN.search(text)) else new


def bare(word: str) -> str:
    return re.sub(r"^\W+|\W+$", "", word.lower().replace("’", "'"))


class SaidWords:
    """One or more sentences. Looking past either end finds an empty word."""

    def __init__(self, text: str, question: AskedDetail | None = None) -> None:
        self.words = re.sub(r"(?<=[^\W\d])([,;?!]|\.{2,}|…|—)(?=\w)", r"\1 ", text).split()
        self.question = question or AskedDetail()
        self._bare = [bare(word) for word in self.words]
        self.has_case = any(self.is_capitalised(index) for index in self.indexes if self[index][:2] not in ("i", "i'"))

    @property
    def indexes(self) -> range:
        return range(len(self.words))

    def __getitem__(self, index: int) -> str:
        return self._bare[index] if index in self.indexes else ""

    def before(self, index: int, count: int = 3) -> str:
        """The words that lead up to this one in its sentence, without hesitations."""
        start = index
        while not self.starts_sentence(start) and index - start < count + 2:
            start -= 1
        return " ".join([word for word in self._bare[start:index] if not re.fullmatch("u+[hm]+|er", word)][-count:])

    def is_capitalised(self, index: int) -> bool:
        return any(map(str.isupper, self.words[index]))

    def starts_sentence(self, index: int) -> bool:
        return index <= 0 or (self.words[index - 1][-1] in ".?!…" and self[index - 1] not in _TITLES)

    def ends_clause(self, index: int) -> bool:
        is_last = not 0 <= index < len(self.words) - 1
        return is_last or (self.words[index][-1] in ".,?!;:…" and self[index] not in _TITLES)

    def clauses(self) -> list[range]:
        ends = [index + 1 for index in self.indexes if self.ends_clause(index)]
        return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]
