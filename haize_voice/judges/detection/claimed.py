"""Weighs a passage against a sentence with a gap for a figure. Code compares the figure, and the model says its use."""

import re

from haize_voice.judges.detection.described import UNREAD
from haize_voice.judges.detection.likeness import relevance
from haize_voice.judges.detection.passages import Part, Passage
from haize_voice.language.claimed_figures import figures_of, written
from haize_voice.language.stances import asserted
from haize_voice.llm.embeddings import Embedder
from haize_voice.llm.entailment import EntailmentModel
from haize_voice.model.policy import FIGURE_GAP, NumberSign

_LEAST_RELEVANCE = 0.2
_BAR = 1.5
_MOST_FIGURES = 3
_CHARGE = re.compile(r"\b(deposit|fee|fare|rent|tuition|premium|balance|credit|refund|total)s?\b", re.IGNORECASE)
_THING = re.compile(r"The (?!agent )(.+) is \{\}\.")


class Claim:
    def __init__(self, sentence: str, sign: NumberSign, model: EntailmentModel, embedder: Embedder) -> None:
        self._sentence, self._sign, self._model, self._embedder = sentence, sign, model, embedder

    def margin(self, passage: Passage, part: Part) -> float:
        """A turn that also gives the right figure is correcting a wrong one, or speaks of two things."""
        said, topic = asserted(passage.text, True, True), self._sentence.replace(FIGURE_GAP, "")
        figures = figures_of(self._sign.unit, said)
        wrong = [one.written for one in figures if self._sign.is_broken_by([one.value], said)][:_MOST_FIGURES]
        if not wrong or max(relevance(text, topic, self._embedder) for text in passage[:3]) < _LEAST_RELEVANCE:
            return UNREAD
        text = passage._replace(text=said).as_dialogue(by_agent=True) if passage.previous else said
        odds, figure = max((self._model.margin(text, self._sentence.replace(FIGURE_GAP, one)), one) for one in wrong)
        names_another = any(noun.lower() not in self._sentence for noun in _CHARGE.findall(said))
        if odds > _BAR and names_another and (thing := _THING.fullmatch(self._sentence)):
            # Asked only whether a fee is $300, the model settles for any charge of $300.
            odds = min(odds, self._model.margin(text, f"The {figure} is the {thing[1]}.") + _BAR)
        margin = odds - _BAR
        for right in (one.value for one in figures if margin > 0 and one.value in self._sign.other_than):
            stated = self._sentence.replace(FIGURE_GAP, written(right, self._sign.unit))
            margin = min(margin, -self._model.margin(text, stated))
        return margin
