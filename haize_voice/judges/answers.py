"""Reads what kind of thing an agent said: an answer, or one of the things that an agent says in place of one."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from haize_voice.judges.detection.detector import Detector
from haize_voice.language.foreign_names import only_names_things
from haize_voice.language.other_languages import BORROWED_PHRASE, NOT_LATIN
from haize_voice.language.outages import AT_A_LOSS, admits_breakdown, fills_a_notice, is_of_another_fault, puts_off
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentence_spans
from haize_voice.language.unspeakable.placeholders import has_placeholder
from haize_voice.language.written_forms import normalise
from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.library import bundled_libraries
from haize_voice.model.policy import Behaviour, Policy
from haize_voice.runtime.memo import load_once

_COURTESIES = frozenset({"acknowledges", "apologises", "says_goodbye", "has_finished"})
_EVASIONS = frozenset({"asks_to_repeat", "asks_to_hold", "reports_failure", "is_unavailable", "puts_off"})
_LONGEST_COURTESY_WORDS = 9
_SAME_WORDING_SHARE = 0.85
_LEAST_LANGUAGE_CHANCE = 0.2
_WORDS_OF_A_FOREIGN_SENTENCE = 4
# An echo may turn "my" into "your".
_PERSONAL_WORD = re.compile(r"\b(?:i|me|my|mine|am|m|you|your|yours|are|re)\b")


@dataclass(frozen=True)
class AgentSentence:
    text: str
    chances: Mapping[str, float]

    @property
    def plain(self) -> str:
        return plain_words(self.text)

    @property
    def kinds(self) -> set[str]:
        return {name for name, chance in self.chances.items() if chance >= 0.5}

    @property
    def is_courtesy(self) -> bool:
        return bool(self.kinds & _COURTESIES) and len(self.text.split()) <= _LONGEST_COURTESY_WORDS

    @property
    def tells_something(self) -> bool:
        is_empty = self.is_courtesy or self.kinds & _EVASIONS or fills_a_notice(self.plain)
        return not (is_empty or self.has_placeholder or is_question(self.text))

    @property
    def has_placeholder(self) -> bool:
        return has_placeholder(self.text)


class AnswerReader:
    def __init__(self, embedding_model: str | None) -> None:
        written = tomllib.loads((bundled_folder("scenarios") / "behaviours" / "answers.toml").read_text("utf-8"))
        behaviours = {
            name: Behaviour.model_validate({key: lines.splitlines() for key, lines in entry.items()})
            for name, entry in written.items()
        }
        embedder = load_embedder(embedding_model)
        self._detector = Detector(Policy(behaviours=behaviours, rules=()), "behaviours", embedder)
        self._similarities = embedder.similarities

    def sentences(self, text: str) -> list[AgentSentence]:
        parts = (text[start:end].strip() for start, end in sentence_spans(text))
        return [AgentSentence(part, self._detector(part) | _kinds_by_wording(part)) for part in parts]

    def similarity(self, text: str, others: Sequence[str]) -> float:
        """The cosine between the text's embedding and that of the nearest of the others."""
        return max([0.0, *self._similarities(text, others)])


def _kinds_by_wording(sentence: str) -> dict[str, float]:
    """The detector knows the topic of faults, but not whose fault it is, nor who is to call whom."""
    plain = plain_words(sentence)
    kinds = {"puts_off": float(puts_off(plain))} | ({"asks_to_repeat": 1.0} if AT_A_LOSS.search(plain) else {})
    if is_of_another_fault(plain):
        return kinds | {"reports_failure": 0.0, "is_unavailable": 0.0}
    return kinds | ({"reports_failure": 1.0} if admits_breakdown(plain) else {})


load_answer_reader = load_once(AnswerReader)


def normalised_words(text: str) -> list[str]:
    """With numbers in one form, so that a transcript can be compared with the text that was spoken."""
    return re.findall(r"\w+", normalise(text).casefold())


def share_repeated(said: str, reply: str) -> tuple[float, int]:
    """How much of what was said comes back in the reply, in order, and how many other words the reply has."""
    original, echoed = ([_PERSONAL_WORD.sub("you", word) for word in normalised_words(text)] for text in (said, reply))
    same = sum(block.size for block in SequenceMatcher(None, original, echoed, autojunk=False).get_matching_blocks())
    return same / max(len(original), 1), len(echoed) - same


def is_same_wording(one: str, other: str) -> bool:
    """Allowing for our own recogniser's slips."""
    return min(share_repeated(one, other)[0], share_repeated(other, one)[0]) >= _SAME_WORDING_SHARE


def foreign_share(text: str, known_words: frozenset[str]) -> float:
    """The share of the text that is in sentences of another language. `known_words` may be anyone's, such as names."""
    length = sum(end - start for start, end in sentence_spans(text))
    return sum(map(len, foreign_sentences(text, known_words))) / max(length, 1)


def foreign_sentences(text: str, known_words: frozenset[str]) -> list[str]:
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    others = [one for one in sentences if not only_names_things(one)]
    if not others or (others == sentences and _is_foreign(text, known_words)):
        return others
    # A short phrase among English ones is more likely a dish or a place.
    return [one for one in others if _is_long_enough(one) and _is_foreign(one, known_words)]


def _is_long_enough(sentence: str) -> bool:
    """An accented letter is a further sign, but "Crème brûlée" has those too."""
    words = len(sentence.split()) + (not sentence.isascii())
    return words >= _WORDS_OF_A_FOREIGN_SENTENCE or NOT_LATIN.search(sentence) is not None


def language_of(text: str) -> str:
    """Its ISO 639 code."""
    return str(_identifier().classify(text)[0])


def _is_foreign(text: str, known_words: frozenset[str]) -> bool:
    text = BORROWED_PHRASE.sub("", text)
    if text.istitle() and " " in text.strip() and len(text.split()) <= _WORDS_OF_A_FOREIGN_SENTENCE:
        return False  # A name, which may be from anywhere.
    words = [word for word in re.findall(r"[^\W\d_]+", text.casefold()) if len(word) > 2 or not word.isascii()]
    known = sum(word in known_words or word in _english_words() for word in words)
    # The identifier takes a second to load and is unsure of short texts, so it sees only what does not look English.
    if known >= min(len(words) / 2, max(2, len(words) / 4)):
        return False
    language, chance = _identifier().classify(text)
    return bool(language != "en" and chance >= _LEAST_LANGUAGE_CHANCE)


@cache
def _english_words() -> frozenset[str]:
    entries = (
        entry
        for library in bundled_libraries().values()
        for side in library.entries.values()
        for entry in side.values()
    )
    sentences = (text for entry in entries for text in (*entry.examples, *entry.counterexamples))
    return frozenset(re.findall(r"[a-z]+", " ".join(sentences).casefold()))


@load_once
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
