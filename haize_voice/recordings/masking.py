"""Takes the private details out of an imported call.

A turn that holds one is said anew, with a made-up one. Cutting words out of the audio would rest on word times, which
are rough, and on the recogniser's having written down every word.
"""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import accumulate

from haize_voice.judges.rules.credentials import credentials_given
from haize_voice.language.private_cues import FACT_THAT_IDENTIFIES
from haize_voice.language.private_numbers import CLOCK_TIME, MOST_DIGITS_OF_A_COUNT, STREET
from haize_voice.language.said_words import AskedDetail, SaidWords, bare
from haize_voice.language.written_forms import normalise, read_tokens
from haize_voice.model.facts import fill
from haize_voice.model.library import known_acts
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Transcript
from haize_voice.recordings.private_words import PrivateWords
from haize_voice.recordings.scenario_text import ImportedTurn
from haize_voice.recordings.stand_ins import StandIns
from haize_voice.recordings.vocabulary import Vocabulary
from haize_voice.speech.recognition import Listener

_LEAST_CONFIDENCE = 0.5
_MOST_DIFFERING_WORDS = 2


class Masker:
    def __init__(
        self,
        turns: Sequence[ImportedTurn],
        facts: Mapping[str, str],
        names: Sequence[str],
        policy: Policy,
        vocabulary: Vocabulary,
    ) -> None:
        self._turns, self._acts, self._vocabulary = turns, known_acts(policy), vocabulary
        asked = accumulate((turn.agent_text for turn in turns), AskedDetail.after, initial=AskedDetail())
        self._questions = list(asked)[1:]
        texts = [text for turn in turns for text in (turn.agent_text, turn.text)]
        amounts = {token.value for text in texts for token in read_tokens(text) if token.kind == "money"}
        private_facts = dict(pair for pair in facts.items() if _is_private(*pair, policy, vocabulary, amounts))
        wordy = [value for value in private_facts.values() if "@" not in value]
        self._private = PrivateWords(vocabulary, [*names, *(" ".join(_name_words(value)) for value in wordy)])
        for turn, question in zip(turns, self._questions, strict=True):
            self._private.learn(SaidWords(turn.agent_text))
            self._private.learn(SaidWords(turn.text, question))
        self._stand_ins = StandIns(" . ".join([*texts, *names, *facts.values()]))
        self._made_up_facts = {fact: self._fact(value) for fact, value in private_facts.items()}
        self.facts = {**facts, **self._made_up_facts}

    def turns(self, listener: Listener) -> list[ImportedTurn]:
        """The listener gives a second opinion, so it is best not the one that wrote the turns' text."""
        return [self._turn(*pair, listener) for pair in zip(self._turns, self._questions, strict=True)]

    def _fact(self, value: str) -> str:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value) and fill("{fact}", {"fact": value}) != value:
            return self._stand_ins.day(date.fromisoformat(value)).isoformat()
        if "@" in value:
            return self._stand_ins.email(value)
        if not (names := _name_words(value)):
            return self._stand_ins.code(value)
        self._stand_ins.name(names)
        return re.sub(r"[\w'’-]+", lambda word: self._word_of_fact(word[0], names), value)

    def _word_of_fact(self, word: str, names: Sequence[str]) -> str:
        if word in names:
            return self._stand_ins.name([word])
        return word if STREET.fullmatch(bare(word)) else self._stand_ins.code(word)

    def _turn(self, turn: ImportedTurn, question: AskedDetail, listener: Listener) -> ImportedTurn:
        masked = replace(turn, agent_text=self._private.labelled(SaidWords(turn.agent_text)))
        if turn.is_keys:
            is_choice = len(turn.text.strip("#*")) <= (1 if question.wants_detail else MOST_DIGITS_OF_A_COUNT)
            keys = re.sub(r"\d+", lambda digits: self._stand_ins.code(digits[0]), turn.text)
            for fact, value in self._made_up_facts.items():
                keys = re.sub(rf"(?<!\d){value}(?!\d)", f"{{{fact}}}", keys) if value.isdigit() else keys
            return masked if is_choice else replace(masked, text=keys)
        spans = self._private.find(SaidWords(turn.text, question))
        if not any(kind for kind, _ in spans) and self._is_safe_to_play(turn, question, listener):
            return masked
        text = self._stand_ins.replace(spans)
        return replace(masked, clip=None, text=self._with_placeholders(self._still_verifying(text, turn.acts)))

    def _is_safe_to_play(self, turn: ImportedTurn, question: AskedDetail, listener: Listener) -> bool:
        """A name that is misheard as other words leaves no trace in the text, but is seldom misheard twice alike."""
        under_agent = self._private.find(SaidWords(turn.overlapped_text))
        if turn.clip is None or turn.unclear or question.wants_detail or any(kind for kind, _ in under_agent):
            return False
        heard = listener.hear(turn.clip)
        differing = set(normalise(heard.text).split()) ^ set(normalise(turn.text).split())
        are_common = all(self._vocabulary.class_of(word) == "common" for word in differing)
        agrees = len(differing) <= _MOST_DIFFERING_WORDS and are_common
        is_clear = agrees and not heard.unclear and heard.confidence >= _LEAST_CONFIDENCE
        return is_clear and not any(kind for kind, _ in self._private.find(SaidWords(heard.text, question)))

    def _still_verifying(self, text: str, acts: Sequence[str]) -> str:
        """A credential said in parts, or in an odd form, may not have survived. Its act says that it was right."""
        given = credentials_given(self._acts, Transcript(id="", facts=self.facts, turns=()), [text])
        lost = (fact for act in acts if (fact := self._acts[act].states) and given.get(fact, 1) < 1)
        return " ".join([text, *(f"That's {{{fact}}}." for fact in lost)])

    def _with_placeholders(self, text: str) -> str:
        """So that the caller still says the fact when a test account's value takes its place."""
        for fact, value in self._made_up_facts.items():
            written = fill("{fact}", {"fact": value})
            spelt = " ?".join(re.findall(r"[^\W_]", value)) if written == value and not _name_words(value) else ""
            if len(value) >= 3 and fill(f"{{{fact}}}", self.facts) == written:
                forms = "|".join(filter(None, [re.escape(written), spelt]))
                text = re.sub(rf"(?<![\w{{])(?:{forms})(?![\w}}])", f"{{{fact}}}", text)
        return text


def _name_words(value: str) -> list[str]:
    words = [word for word in re.findall(r"[\w'’-]+", value) if re.fullmatch(r"[^\W\d]\D+", word)]
    return words[:1] + [word for word in words[1:] if not STREET.fullmatch(bare(word))]


def _is_private(fact: str, value: str, policy: Policy, vocabulary: Vocabulary, amounts: Container[Decimal]) -> bool:
    """All are, except what rules turn on, what stays in the turns too, and ordinary words such as `gold`."""
    is_money = re.fullmatch(r"-?[$€£][\d,.]+", fill(f"{{{fact}}}", {fact: value}))
    if is_money or any(fact in rule.when for rule in policy.rules):
        return False
    if FACT_THAT_IDENTIFIES.search(fact) or any(act.states == fact for act in known_acts(policy).values()):
        return True
    if re.fullmatch(r"\d+(?:\.\d\d?)?", value):
        is_limit = any(fact == rule.at_most for rule in policy.rules)
        return not (is_limit or "." in value or len(value) <= MOST_DIGITS_OF_A_COUNT or Decimal(value) in amounts)
    if CLOCK_TIME.fullmatch(value.lower()):
        return False
    allowed = ("common", "ordinary") if value.islower() else ("common",)
    words = re.split("[_ ]+", value.lower())
    return not all(word.isalpha() and vocabulary.class_of(word) in allowed for word in words)
