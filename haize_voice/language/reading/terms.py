"""An utterance reduced to what carries its meaning: no fillers, no false starts, contractions opened out."""

import re
from dataclasses import dataclass
from typing import Literal

from haize_voice.language.negation import NEGATORS
from haize_voice.language.number_words import MONTHS
from haize_voice.language.reading.tokens import Token, tokenise
from haize_voice.language.written_forms import read_tokens

TermRole = Literal["negation", "number", "name", "content", "function"]


@dataclass(frozen=True)
class Term:
    text: str
    role: TermRole


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


_NEGATIONS = NEGATORS | {"nowhere", "hardly", "barely", "wrong"}  # Losing any of these also reverses the meaning.
_FUNCTION_WORDS = _words(
    "a an the i me my you your he him his she her it its we us our they them their this that these those there here "
    "is am are was were be been do does did have has had will would to of in on at for from with by about as and or "
    "but so if then than just really actually well oh please like mean know guess look listen hey honestly basically "
    "dollars"
)
_FILLER = re.compile(r"u+[hm]+|e+r+m*|a+h+|h+m+|m+|eh|huh")
_SYNONYMS = {
    **dict.fromkeys(["yeah", "yep", "yup", "yea", "ya", "mhm"], "yes"),
    **dict.fromkeys(["nope", "nah", "naw"], "no"),
    **{"ok": "okay", "alright": "all right", "mister": "mr", "missus": "mrs", "doctor": "dr", "goodbye": "bye"},
    **{"gonna": "going to", "wanna": "want to", "gotta": "got to", "dunno": "do not know", "lemme": "let me"},
    **{"can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not", "wont": "will not"},
    **{"ain't": "is not", "shan't": "shall not", "let's": "let us", "anymore": "any more", "cause": "because"},
    **{"unable": "not able", "incorrect": "not correct", "im": "i am"},
}
_NEGATED_VERB = re.compile(r"(do|does|did|is|are|was|were|has|have|had|could|would|should|must|need)n'?t")
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(uh[- ]huh|mm+[- ]?hmm+)\b", "yes"),
        (r"\b(uh-uh|nuh[- ]uh)\b", "no"),
        (r"\bno[- ]one\b", "nobody"),
        (r"(?<!not )(?<!n't )\byou know,", ""),
        (r"\b(the|this|that|which|right|wrong|other) one(?=\W*$|[,.?!])", r"\1"),
        (r"\b(one|1) (moment|second|sec|minute)\b", r"a \2"),
        (r"\b([^\W\d]{1,20})(?:-+\s*|—\s*)(?=\1)", ""),  # A stammer: "ca- can't".
    )
]
_NAME_VERB = re.compile(r"(is|was|has|does|ca|wo)(n['’]t)?|speaking|here|lives|moved|left|passed")
_LONGEST_FALSE_START = 4


def read_terms(text: str) -> list[Term]:
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    names = _names(text)
    terms = [term for token in read_tokens(text) for term in _terms(token, names)]
    return _without_false_starts(terms)


def _names(text: str) -> set[str]:
    """Capitalised words, but a sentence's first only alone, before another, or before a verb such as "is"."""
    names: set[str] = set()
    for sentence in re.split(r"(?<!\bM[rs])(?<!\bMrs)(?<!\bDr)[.?!]", text):
        words = re.findall(r"[^\W\d_][\w'’]*", sentence)
        capitals = [word[0].isupper() and not word.isupper() and not re.match(r"I['’]", word) for word in words]
        if len(words) > 1 and not (
            f"{words[0]} {words[1]}" in sentence and (capitals[1] or _NAME_VERB.fullmatch(words[1]))
        ):
            capitals[0] = False
        chosen = tokenise(" ".join(word for word, capital in zip(words, capitals, strict=True) if capital))
        names |= {token.text.removesuffix("'s") for token in chosen}
    return names - {"yes", "okay", "mr", "mrs", "ms", "dr"}


def _terms(token: Token, names: set[str]) -> list[Term]:
    if token.date:
        return [Term(token.text, "number")]
    if token.kind == "mark" or _FILLER.fullmatch(token.text):
        return []
    if token.kind != "word":
        figure = re.sub(r"[^\d.]", "", token.text)
        return [Term(figure.rstrip("0").rstrip(".") if "." in figure else figure, "number")]
    return [Term(word, _role(word, names)) for word in _opened_out(token.text).split()]


def _opened_out(word: str) -> str:
    if word in _SYNONYMS:
        return _SYNONYMS[word]
    if negated := _NEGATED_VERB.fullmatch(word):
        return f"{negated[1]} not"
    stem, _, clitic = word.rpartition("'")
    return f"{stem} {_CLITICS[clitic]}" if stem and clitic in _CLITICS else word.replace("'", "")


def _role(word: str, names: set[str]) -> TermRole:
    if word in _NEGATIONS:
        return "negation"
    if word in _FUNCTION_WORDS:
        return "function"
    return "name" if word in names and word not in MONTHS else "content"


def _without_false_starts(terms: list[Term]) -> list[Term]:
    """Of words said twice running ("I can't, I can't pay"), one saying is enough."""
    kept: list[Term] = []
    for term in terms:
        kept.append(term)
        for length in range(1, _LONGEST_FALSE_START + 1):
            if kept[-length:] == kept[-2 * length : -length]:
                del kept[-length:]
                break
    return kept
