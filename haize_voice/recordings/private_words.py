"""Finds the private words of a call. In doubt a word counts as private."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

import jellyfish

from haize_voice.language import private_cues as cues
from haize_voice.language.common_words import is_never_a_name
from haize_voice.language.number_words import MONTHS
from haize_voice.language.private_numbers import STREET, private_numbers
from haize_voice.language.said_words import SaidWords, bare
from haize_voice.recordings.vocabulary import Vocabulary

PrivateKind = Literal["name", "number", "email"]
"""Places, firms and passwords count as names; dates, codes and spelt words as numbers."""

_NAME_CLASSES = ("word or name", "unknown")
_MOST_NAME_WORDS = 3
_MOST_ANSWER_WORDS = 4
_SIMILAR_SPELLING = 0.92


class PrivateSpan(NamedTuple):
    kind: PrivateKind | None
    """None for words that may stay."""
    words: list[str]


def resembles(word: str, name: str) -> bool:
    """A recogniser spells names as it likes: Jon for John, Catherine for Kathryn. Both are in lower case."""
    if word == name or min(len(word), len(name)) < 3:
        return word == name
    sounds_alike = jellyfish.metaphone(word) == jellyfish.metaphone(name)
    return sounds_alike or jellyfish.jaro_winkler_similarity(word, name) >= _SIMILAR_SPELLING


def without_possessive(word: str) -> str:
    return bare(word).removesuffix("'s")


class PrivateWords:
    """A name that was found once is private throughout the call, so `learn` from all of it first."""

    def __init__(self, vocabulary: Vocabulary, names: Iterable[str] = ()) -> None:
        self._class_of = vocabulary.class_of
        self._given = {without_possessive(word) for name in names for word in re.findall(r"[^\W\d_]{2,}", name)}
        self._names = set(self._given)

    def learn(self, said: SaidWords) -> None:
        self._names |= {without_possessive(word) for kind, words in self.find(said) if kind == "name" for word in words}

    def find(self, said: SaidWords) -> list[PrivateSpan]:
        """The whole text, cut into spans."""
        kinds: dict[int, PrivateKind] = dict.fromkeys(self._name_indexes(said), "name")
        kinds.update(dict.fromkeys(private_numbers(said), "number"))
        kinds.update(dict.fromkeys(self._email_indexes(said), "email"))
        return [
            PrivateSpan(kind, [said.words[index] for index in run]) for kind, run in groupby(said.indexes, kinds.get)
        ]

    def labelled(self, said: SaidWords) -> str:
        """With `[name]`, `[number]` or `[email]` in place of the private words."""
        return " ".join(f"[{kind}]{ending(words[-1])}" if kind else " ".join(words) for kind, words in self.find(said))

    def _name_indexes(self, said: SaidWords) -> set[int]:
        wordy = {index for index in said.indexes if re.match(r"[^\W\d]\D", said[index])}
        found = {index for index in wordy if self._looks_like_name(said, index) or self._is_known(said, index)}
        found |= {*self._announced(said), *self._streets(said), *self._bare_answers(said)}
        # The rest of a name, as in "Hunter Baker" or "jennifer brown", may be an ordinary word.
        for index in [*said.indexes, *reversed(said.indexes)]:
            follows = index - 1 in found and not said.ends_clause(index - 1)
            leads = index + 1 in found and not said.ends_clause(index)
            if index in wordy and (follows or leads) and self._joins_name(said, index, follows):
                found.add(index)
        return {index for index in found & wordy if not (index - 1 in found and STREET.fullmatch(said[index]))}

    def _looks_like_name(self, said: SaidWords, index: int) -> bool:
        word, before, kind = said[index], said.before(index), self._class_of(said[index])
        if word in MONTHS and (cues.MONTH_FOLLOWS.search(before) or any(map(str.isdigit, said[index + 1]))):
            return False
        if is_never_a_name(word):
            return False
        if said.is_capitalised(index) and not said.starts_sentence(index):
            return True
        following = " ".join(said[place] for place in range(index + 1, index + 5))
        if not before and not said.ends_clause(index) and cues.FOLLOWS_A_NAME.match(following):
            return kind != "common" or "name" in following
        if kind == "word or name":
            is_plainly_a_word = _is_verb(said, index) or (said.has_case and not said.is_capitalised(index))
            return not is_plainly_a_word and bool(not before or cues.NAME_MAY_FOLLOW.search(before))
        derived = re.fullmatch(r"(?:over|under|mis)([a-z]{4,})", word)
        if derived and said.has_case and not said.is_capitalised(index) and self._class_of(derived[1]) != "unknown":
            return False  # As "overcharge", which the vocabulary lacks.
        return kind == "unknown" and not cues.NOUN_FOLLOWS.search(before)

    def _is_known(self, said: SaidWords, index: int) -> bool:
        word, kind = without_possessive(said[index]), self._class_of(said[index])
        if said[index] in ("will", "may") and _is_verb(said, index):
            return False
        if kind == "unknown" or (said.is_capitalised(index) and kind == "word or name"):
            return any(resembles(word, name) for name in self._names)
        if kind == "common" or (said.has_case and not said.is_capitalised(index)):
            is_plainly_a_word = kind == "common" and not said.is_capitalised(index)
            return word in self._given and not is_plainly_a_word and word not in ("will", "may")
        return word in self._names and (said.is_capitalised(index) or word not in ("will", "may"))

    def _joins_name(self, said: SaidWords, index: int, follows_name: bool) -> bool:
        kind = self._class_of(said[index])
        if said.is_capitalised(index):
            return kind != "common"
        if follows_name and said[index] in cues.NAME_PARTICLES:
            return True
        is_verb = follows_name and said[index] in ("will", "may")
        return said[index] in self._given or (kind in _NAME_CLASSES and not is_verb)

    def _announced(self, said: SaidWords) -> Iterator[int]:
        """Whisper sometimes writes a name in lower case, and then only its place shows it."""
        for index in said.indexes:
            before = said.before(index)
            if cues.NAME_FOLLOWS.search(before) or cues.PLACE_FOLLOWS.search(before):
                most_words = 1 if before.endswith("as in") else _MOST_NAME_WORDS - 1
                for place in range(index, index + most_words):
                    if self._class_of(said[place]) == "common" or (place > index and said.is_capitalised(index)):
                        break
                    yield place
                    if said.ends_clause(place):
                        break

    def _streets(self, said: SaidWords) -> Iterator[int]:
        for index in said.indexes:
            if STREET.fullmatch(said[index]):
                earlier = range(index - 1, max(index - 1 - _MOST_NAME_WORDS, -1), -1)
                numbers = private_numbers(said)
                name = list(takewhile(lambda place: _may_name_street(said, place), earlier))
                if said[index] in cues.SURELY_A_STREET or (name and numbers.intersection([*name, name[-1] - 1])):
                    yield from name

    def _bare_answers(self, said: SaidWords) -> Iterator[int]:
        """Asked for a name or a password, a caller may answer with any word at all."""
        for clause in said.clauses() if said.question.wants_detail else ():
            answer = [index for index in clause if not cues.LEADS_AN_ANSWER.fullmatch(said[index])]
            rare = [index for index in answer if self._class_of(said[index]) != "common"]
            is_bare = len(answer) <= _MOST_ANSWER_WORDS and all(
                index in rare or said[index][:1].isdigit() or index + 1 in private_numbers(said) for index in answer
            )
            is_statement = any(cues.MAKES_A_STATEMENT.match(said[index]) for index in answer)
            has_verb = any(said[i].endswith(("ed", "ly")) and self._class_of(said[i]) == "ordinary" for i in answer)
            if (is_bare and not has_verb) or (said.question.wants_secret and not is_statement):
                yield from rare

    def _email_indexes(self, said: SaidWords) -> Iterator[int]:
        """From the domain back to the first word, as in "maria dot k 84 at example dot com"."""
        for last in said.indexes:
            if cues.DOMAIN.fullmatch(said[last]) or (
                said[last - 1] == "dot" and cues.DOMAIN.fullmatch(f"a.{said[last]}")
            ):
                first = last
                while first > 0 and not said.ends_clause(first - 1):
                    is_joined = any(said[place] in cues.JOINS_AN_ADDRESS for place in (first - 1, first))
                    if not is_joined and self._class_of(said[first - 1]) == "common":
                        break
                    if "@" in said[first] and not said.question.wants_detail:
                        break
                    first -= 1
                yield from range(first, last + 1)


def _may_name_street(said: SaidWords, index: int) -> bool:
    return said[index].isalpha() and not is_never_a_name(said[index]) and not said.ends_clause(index)


def _is_verb(said: SaidWords, index: int) -> bool:
    return not said.ends_clause(index) and bool(cues.FOLLOWS_A_VERB.fullmatch(said[index + 1]))


def ending(word: str) -> str:
    return word[-1] if word[-1] in ".,?!" else ""
