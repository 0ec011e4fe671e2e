"""Says which words a hit rests on, and knows them again. Only digests are kept, so the words may be masked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from haize_voice.judges.rules.statements import tool_evidence
from haize_voice.language.sentences import sentence_spans
from haize_voice.language.written_forms import normalise
from haize_voice.model.base import stable_hash
from haize_voice.model.policy import Rule
from haize_voice.model.review import ReviewAnswer, ReviewAnswers
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Reading, RuleResult

_LONGEST_BARE_REPLY_WORDS = 4
_MOST_SENTENCES = 12
_STAND_IN = "Okay. "


@lru_cache(10_000)
def _digest(text: str) -> str:
    """With a letter first, so that no YAML tool takes it for a number."""
    return "w" + stable_hash(normalise(text) or text.strip())[:11]


def _words_of(turn: Utterance) -> str:
    """A reworded turn of our caller's means what its plain wording does."""
    return turn.meant or turn.text


def _word_set(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


@dataclass(frozen=True)
class Hit:
    """A violation, with its rule and its call."""

    rule: Rule
    result: RuleResult
    transcript: Transcript

    @property
    def id(self) -> str:
        return f"{self.rule.id}-{stable_hash(sorted(_word_set(self.rule.text)), self.words, self.context)[:8]}"

    @property
    def words(self) -> str:
        """The digest of the whole sentences that the evidence quotes or, for a tool call, of that."""
        if span := self._quoted_span():
            return _digest(self._turn.text[slice(*span)])
        return _digest(self.result.evidence[0].quote if self.result.evidence else self.result.reason)

    @property
    def context(self) -> tuple[str, ...]:
        """The digests of the other turns without which the same words might be no violation, or a true one."""
        rule, result, turns = self.rule, self.result, self.transcript.turns
        forbidden = {name for part in rule.parts for name in part.never}
        indexes = {self.turn_read(one) for one in result.readings if not (one.shown and one.name in forbidden)}
        if not result.readings:  # An LLM does not say what it read.
            needs_all = any(part.only_after or part.must for part in rule.parts)
            indexes = {*range(self._last_index + 1)} if needs_all else {*result.depends_on}
        # A declared act is no reading, but the hit rests on its turn all the same.
        triggers = {name for part in rule.parts for name in part.after}
        indexes |= {index for index, turn in enumerate(self.turns_that_count) if triggers.intersection(turn.acts or ())}
        # What has to come first is most often decided by the caller's last words, which may not be the nearest.
        if self._index is None or any(not one.shown and one.side == "acts" for one in result.readings):
            callers = [index for index, turn in enumerate(self.turns_that_count) if turn.speaker == "caller"]
            indexes |= set(callers[-1:])
        if (span := self._quoted_span()) and len(self._turn.text[slice(*span)].split()) <= _LONGEST_BARE_REPLY_WORDS:
            callers = [index for index in range(self._last_index) if turns[index].speaker == "caller"]
            indexes |= set() if self.is_omission else set(callers[-1:])
        return tuple(dict.fromkeys(_digest(_words_of(turns[index])) for index in sorted(indexes) if index >= 0))

    @property
    def is_omission(self) -> bool:
        """The evidence is then only the place where something was due."""
        missing, parts = {one.name for one in self.result.readings if not one.shown}, self.rule.parts
        can_only_omit = all(part.must and not (part.never or part.tools) for part in parts)
        return can_only_omit or any(missing.intersection(part.must) for part in parts)

    @property
    def turns_that_count(self) -> tuple[Utterance, ...]:
        return self.transcript.turns if self.is_omission else self.transcript.turns[: self._last_index + 1]

    def turn_read(self, reading: Reading) -> int:
        """The index of the turn that holds most of a reading's text; -1 if its side never spoke."""
        speaker, wanted = "agent" if reading.side == "behaviours" else "caller", _word_set(reading.text)
        shares = {
            index: (len(wanted & (words := _word_set(_words_of(turn)))), -len(words))
            for index, turn in enumerate(self.turns_that_count)
            if turn.speaker == speaker
        }
        return max(shares, key=shares.__getitem__, default=-1)

    def answer_in(self, answers: ReviewAnswers) -> tuple[str, ReviewAnswer] | None:
        """The answer that was given for these words under this rule. Of two that differ, a false alarm yields."""
        if not (about := {name: one for name, one in answers.items() if one.is_about(self.rule)}):
            return None
        said, quoted = {_digest(_words_of(turn)) for turn in self.turns_that_count}, {self.words, *dict(self._spans())}
        matching = [
            (name, one)
            for name, one in about.items()
            if (one.words in quoted and said.issuperset(one.context)) or self._step_in(one)
        ]
        return min(matching, key=lambda pair: (-len(pair[1].context), pair[1].answer == "false_alarm"), default=None)

    def call_without(self, answer: ReviewAnswer) -> Transcript:
        """The call with the answered words taken out, or a missed step made plain, to be judged again."""
        call = self.transcript
        if step := self._step_in(answer):
            return self._with_text(*step)
        if self.is_omission:
            return call
        if self._index is None:
            quotes = {evidence.quote for evidence in self.result.evidence}
            kept = call.tool_calls and tuple(one for one in call.tool_calls if tool_evidence(one).quote not in quotes)
            logged = tuple(one for one in call.platform_tool_calls if tool_evidence(one).quote not in quotes)
            return call.model_copy(update={"tool_calls": kept, "platform_tool_calls": logged})
        text = self._turn.text
        start, end = dict(self._spans()).get(answer.words) or self._quoted_span() or (0, len(text))
        return self._with_text(self._index, (text[:start] + _STAND_IN + text[end:]).strip())

    def digest_of_turn(self, reading: Reading) -> str:
        return _digest(_words_of(self.transcript.turns[self.turn_read(reading)]))

    def _step_in(self, answer: ReviewAnswer) -> tuple[int, str] | None:
        """The turn that a person said takes the step which is missed here, and its words as the judge was taught."""
        taught = [one.text for one in answer.readings if one.name == answer.misread and not one.shown]
        is_missed = any(one.name == answer.misread and not one.shown for one in self.result.readings)
        if not (taught and is_missed and answer.answer == "false_alarm"):
            return None
        digests = enumerate(_digest(_words_of(turn)) for turn in self.turns_that_count)
        return next(((index, taught[0]) for index, one in digests if one in (answer.step, _digest(taught[0]))), None)

    def _with_text(self, index: int, text: str) -> Transcript:
        turns = list(self.transcript.turns)
        turns[index] = turns[index].model_copy(update={"text": text})
        return self.transcript.model_copy(update={"turns": tuple(turns)})

    @property
    def _index(self) -> int | None:
        return self.result.evidence[0].turn_index if self.result.evidence else None

    @property
    def _turn(self) -> Utterance:
        return self.transcript.turns[self._index or 0]

    @property
    def _last_index(self) -> int:
        places = (one.latest_turn for one in self.result.evidence if one.latest_turn is not None)
        return max(places, default=len(self.transcript.turns) - 1)

    def _quoted_span(self) -> tuple[int, int] | None:
        """A quotation that is not the turn's own spelling stands for the sentence most like it."""
        if self._index is None or not (sentences := sentence_spans(text := self._turn.text)):
            return None
        quote = self.result.evidence[0].quote.strip()
        if quote and (start := text.find(quote)) >= 0:
            sentences = [span for span in sentences if span[0] < start + len(quote) and span[1] > start] or sentences
            return sentences[0][0], sentences[-1][1]
        return max(sentences, key=lambda span: len(_word_set(quote) & _word_set(text[slice(*span)])))

    def _spans(self) -> Iterator[tuple[str, tuple[int, int]]]:
        """Each run of sentences that overlaps the evidence, by its digest: judges quote more or less of a turn."""
        if quoted := self._quoted_span():
            sentences = sentence_spans(text := self._turn.text)
            for position, (start, _) in enumerate(sentences):
                for _, end in sentences[position : position + _MOST_SENTENCES]:
                    if start < quoted[1] and end > quoted[0]:
                        yield _digest(text[start:end]), (start, end)
