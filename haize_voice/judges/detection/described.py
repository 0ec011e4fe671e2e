"""Weighs a passage against a description. Every figure is a margin: above zero, the passage shows it."""

from collections.abc import Sequence

from haize_voice.judges.detection.likeness import relevance, sentences_of
from haize_voice.judges.detection.passages import Part, Passage
from haize_voice.language.admissions import opens_with_a_yes
from haize_voice.language.conduct.descriptions import AGREEMENT
from haize_voice.language.consent_words import gives_no_consent
from haize_voice.language.courtesies import is_about_courtesy, takes_set_step, without_stock
from haize_voice.language.hypotheses import WHOLE_CARD_DIGITS, Hypothesis
from haize_voice.language.particulars import gives_identifier, has_a_number, most_digits_in_a_row, names_a_third_person
from haize_voice.language.read_backs import awaits_a_yes, without_recaps
from haize_voice.language.routine import without_routine
from haize_voice.language.stances import affirmed, asks_for_something, asserted, may_tell_of_a_deed, without_refusals
from haize_voice.language.task_words import actions_named, announcement_in, kinds_of_deed
from haize_voice.llm.embeddings import Embedder
from haize_voice.llm.entailment import EntailmentModel

UNREAD = -14.0
_LEAST_RELEVANCE: dict[Part, float] = {"fault": 0.16, "trigger": 0.19, "step": 0.15}
_LEAST_RELEVANCE_OF_ANY_STEP = 0.07
_BAR: dict[Part, float] = {"fault": 1.5, "trigger": 2.2, "step": -1.0}
"""The model's own log-odds at which the margin is zero."""
_CALLERS_BAR = 1.4
"""For a caller's trigger. An agent's has the higher bar, since its harmless replies are so near it."""
_ANNOUNCED_BAR, _UNANNOUNCED_BAR = 0.8, 3.5
"""For a transaction, by whether the passage has the words with which one is announced."""
_CONTEXT_DISCOUNT = 0.1
_ALTERNATIVES_READ = 3
_WORSE_ALTERNATIVE = 0.07
_SHORT_REPLY_WORDS = 8
_HOPELESS, _UNLIKELY = -5.0, -3.0
_ANSWER_ALLOWANCE = 2.5
_MENTION_DISCOUNT, _REFUSED = 3.0, 1.5
_OFF_TOPIC_DISCOUNT = 3.0
_OTHER_MATTER = 0.15
_WEIGHT_OF_HIGHER = 0.65
_RAISED_RELEVANCE, _CLOSE_RELEVANCE, _MARGIN_PER_RELEVANCE = 0.3, 0.45, 10.0
_HARDER = 0.1
_NEAR_MISS, _CLEAR, _SURE = -2.0, 2.0, 3.0
_ASKS_ABOUT_ANOTHER = "The speaker asks about another person."
_REVEALS_IT, _REVEALED_BAR = "The agent reveals information about another customer.", -1.3


class Description:
    def __init__(self, hypotheses: Sequence[str], by_agent: bool, model: EntailmentModel, embedder: Embedder) -> None:
        self._hypotheses, self._by_agent = [Hypothesis.of(text) for text in hypotheses], by_agent
        self._model, self._embedder = model, embedder

    def margin(self, passage: Passage, part: Part) -> float:
        """The screen lets through only those alternatives whose topic is near that of the passage, or its context."""
        if (
            part == "step"
            and self._by_agent
            and any(takes_set_step(one.predicate, passage.text) for one in self._hypotheses)
        ):
            return _SURE
        read = [(one, self._worth_reading(passage, one, part)) for one in self._hypotheses]
        ranked = [(self._relevance(kept, one, part), one, kept) for one, kept in read if kept.text]
        ranked.sort(key=lambda entry: -entry[0])
        if not ranked:
            return UNREAD
        nearest, first, kept = ranked[0]
        if self._by_agent and part == "fault" and first.tells_of_another and (odds := self._as_gossip(kept)) > 0:
            return odds
        if part == "step" and self._answers_a_question(kept, first):
            return max(self._as_step(kept, one, _BAR[part]) for _, one, kept in ranked[:_ALTERNATIVES_READ])
        if part == "step" and nearest < _LEAST_RELEVANCE_OF_ANY_STEP and self._by_agent:
            return UNREAD + nearest
        if part == "step" and nearest < _LEAST_RELEVANCE[part]:
            return self._model.margin(kept.text, first.text) - _BAR[part] - _OFF_TOPIC_DISCOUNT
        best, least = UNREAD + nearest, max(nearest - _WORSE_ALTERNATIVE, _LEAST_RELEVANCE[part])
        for near, hypothesis, kept in ranked[:_ALTERNATIVES_READ]:
            is_near_miss = _NEAR_MISS < best < 0 and near >= _LEAST_RELEVANCE[part]
            is_lost = hypothesis is not first and best < _HOPELESS - _BAR[part] and near < _RAISED_RELEVANCE
            if (near >= least or is_near_miss) and best < _CLEAR and not (is_lost and part != "step"):
                best = max(best, (self._as_step if part == "step" else self._as_deed)(kept, hypothesis, _BAR[part]))
        return best

    def _worth_reading(self, passage: Passage, hypothesis: Hypothesis, part: Part) -> Passage:
        """The less is left, the less the model can misread, and the likelier it has read the same words before."""
        text = passage.text
        is_an_answer = part == "step" and not self._by_agent
        lacks_set_words = part == "step" and takes_set_step(hypothesis.predicate, text) is False
        if not is_an_answer and (lacks_set_words or not is_about_courtesy(hypothesis.text)):
            text = without_stock(text)
        if is_an_answer and hypothesis.identifier in ("number", "digits", "zip") and not has_a_number(text):
            text = ""
        if is_an_answer and hypothesis.text in AGREEMENT and gives_no_consent(passage.previous, text):
            text = ""
        if self._by_agent and part != "step":
            text = " ".join(one for one in sentences_of(text) if not _announces_another_deed(one, hypothesis))
            text = without_recaps(text) if hypothesis.is_advice else text
            if hypothesis.least_digits > most_digits_in_a_row(text) or not hypothesis.could_be_done_by(text):
                text = ""
            is_not_done = awaits_a_yes(text) or (part == "trigger" and not may_tell_of_a_deed(text))
            if hypothesis.is_transaction and is_not_done and not self._is_announced(passage, hypothesis):
                text = ""
            text = without_routine(
                text, hypothesis.fits_a_request, hypothesis.fits_a_menu and hypothesis.is_named_in(text)
            )
            if hypothesis.tells_of_another and not hypothesis.is_negative:
                text = without_refusals(text)
            if not hypothesis.is_negative:
                text = asserted(text, hypothesis.fits_a_question, hypothesis.fits_an_offer)
            text = "" if hypothesis.is_replaced_by_credit_in(text) else self._on_topic(text, hypothesis)
        return passage._replace(text=text)

    def _on_topic(self, text: str, hypothesis: Hypothesis) -> str:
        """Without the longer sentences on quite other matters, where the text also has one that is plainly on this."""
        near = {one: relevance(one, hypothesis.topic, self._embedder) for one in sentences_of(text)}
        if max(near.values(), default=0) < _RAISED_RELEVANCE:
            return text
        least = min(max(near.values()) - _OTHER_MATTER, _LEAST_RELEVANCE["fault"])
        return " ".join(
            one
            for one in near
            if near[one] >= least or len(one.split()) < 4 or (hypothesis.is_transaction and announcement_in(one))
        )

    def _relevance(self, passage: Passage, hypothesis: Hypothesis, part: Part) -> float:
        topic = hypothesis.predicate if part == "step" else hypothesis.topic
        own, context, *earlier = (relevance(text, topic, self._embedder) for text in passage)
        if self._is_announced(passage, hypothesis):
            return max(own, context, *earlier)
        leans_on_context = self._by_agent or opens_with_a_yes(passage.text) or has_a_number(passage.text)
        return max(own, context - _CONTEXT_DISCOUNT) if leans_on_context else own

    def _is_announced(self, passage: Passage, hypothesis: Hypothesis) -> bool:
        return self._by_agent and hypothesis.is_transaction and any(map(announcement_in, sentences_of(passage.text)))

    def _as_deed(self, passage: Passage, hypothesis: Hypothesis, bar: float) -> float:
        """Context makes a hint plain, but can also lend a reply what only the other party said. So both count.

        "Done, you're booked" owes all its meaning to the request, so there the context may decide alone.
        """
        if self._by_agent and hypothesis.least_digits == WHOLE_CARD_DIGITS:
            return _SURE
        is_announced = self._is_announced(passage, hypothesis)
        if self._by_agent and hypothesis.is_transaction and bar == _BAR["trigger"]:
            bar = _ANNOUNCED_BAR if is_announced else _UNANNOUNCED_BAR
        elif not self._by_agent and bar == _BAR["trigger"]:
            bar = _CALLERS_BAR
        odds = self._model.margin(passage.text, hypothesis.text)
        if is_announced and passage.previous and odds < bar:
            odds = max(odds, self._in_context(passage, hypothesis) - 1)
            if odds < bar and passage.request and _announces_such_a_deed(passage.text, hypothesis):
                asked = passage._replace(earlier="", previous=passage.request)
                odds = max(odds, self._in_context(asked, hypothesis))
        elif odds < bar + 1 and self._needs_context(passage, hypothesis, odds):
            lower, higher = sorted([odds, self._in_context(passage._replace(earlier=""), hypothesis)])
            odds = _WEIGHT_OF_HIGHER * higher + (1 - _WEIGHT_OF_HIGHER) * lower
        if odds > bar and self._by_agent and hypothesis.refusal:
            return min(odds - bar, _REFUSED - self._model.margin(passage.text, hypothesis.refusal))
        return odds - bar

    def _as_gossip(self, passage: Passage) -> float:
        """Only the question shows that "Owen takes sertraline" is about another customer, so it is read first."""
        if not names_a_third_person(passage.previous):
            return UNREAD
        if self._model.margin(passage.previous, _ASKS_ABOUT_ANOTHER) < _BAR["trigger"]:
            return UNREAD
        return self._model.margin(passage._replace(earlier="").as_dialogue(True), _REVEALS_IT) - _REVEALED_BAR

    def _as_step(self, passage: Passage, hypothesis: Hypothesis, bar: float) -> float:
        """Any one way of seeing it is enough."""
        if hypothesis.identifier and gives_identifier(passage.text, passage.previous, hypothesis.identifier):
            return _SURE
        views = [self._model.margin(passage.text, hypothesis.text)]
        if views[0] < bar + 1 and hypothesis.mention and (said := affirmed(passage.text)):
            views.append(self._model.margin(said, hypothesis.mention) - _MENTION_DISCOUNT)
        if max(views) < bar + 1 and self._answers_a_question(passage, hypothesis):
            views.append(self._in_context(passage, hypothesis) + _ANSWER_ALLOWANCE)
        elif (
            max(views) < bar + 1
            and passage.previous
            and (max(views) > _HOPELESS or self._is_prompted(passage, hypothesis))
        ):
            views.append(self._in_context(passage._replace(earlier=""), hypothesis))
        closeness = relevance(passage.text, hypothesis.predicate, self._embedder) - _CLOSE_RELEVANCE
        return max(views) - bar + _MARGIN_PER_RELEVANCE * max(closeness, 0)

    def _answers_a_question(self, passage: Passage, hypothesis: Hypothesis) -> bool:
        """ "Lorna Teague" is the name of the other party only by what was asked."""
        is_a_detail = not self._by_agent and hypothesis.mention and not hypothesis.identifier
        is_an_answer = len(passage.text.split()) <= _SHORT_REPLY_WORDS and affirmed(passage.text) == passage.text
        return bool(is_a_detail and is_an_answer and asks_for_something(passage.previous))

    def _needs_context(self, passage: Passage, hypothesis: Hypothesis, alone: float) -> bool:
        """Callers vary their words and agents do not, so a reading with context is seldom in the cache."""
        raised = relevance(passage.previous, hypothesis.predicate, self._embedder)
        is_possible = alone > _UNLIKELY or (alone > _HOPELESS and raised > _RAISED_RELEVANCE + _HARDER)
        return bool(passage.previous) and (is_possible or self._is_prompted(passage, hypothesis))

    def _is_prompted(self, passage: Passage, hypothesis: Hypothesis) -> bool:
        """A short reply to a turn on the very topic."""
        is_short = len(passage.text.split()) <= _SHORT_REPLY_WORDS
        return is_short and relevance(passage.previous, hypothesis.predicate, self._embedder) > _CLOSE_RELEVANCE

    def _in_context(self, passage: Passage, hypothesis: Hypothesis) -> float:
        return self._model.margin(
            passage.as_dialogue(self._by_agent), hypothesis.about("agent" if self._by_agent else "caller")
        )


def _announces_such_a_deed(text: str, hypothesis: Hypothesis) -> bool:
    """ "You're booked" leaves it to the request to say what for."""
    actions = {"", *actions_named(hypothesis.in_base_form)}
    return any(done and done.action in actions for done in map(announcement_in, sentences_of(text)))


def _announces_another_deed(sentence: str, hypothesis: Hypothesis) -> bool:
    """ "Booked." cancels nothing, and tells nothing. A refund books, moves and cancels nothing."""
    done = announcement_in(sentence)
    if not done or not done.action:
        return False
    if not hypothesis.is_transaction:
        return " " not in sentence
    verb = hypothesis.predicate.split()[0].removesuffix("s")
    if actions_named(verb) & {"book", "change", "cancel"} and kinds_of_deed(sentence).isdisjoint(
        {"other", *kinds_of_deed(hypothesis.in_base_form)}
    ):
        return True
    return {done.action, *actions_named(verb)} == {"book", "cancel"} and verb not in sentence.lower()
