"""Adds what only whole turns show to a call's statements. That is slow, so it reads no more than a rule needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from haize_voice.judges.detection.passages import CONTEXT_WORDS, Detection, Part, Passage, PassageDetector
from haize_voice.judges.rules.exact_signs import with_exact_signs
from haize_voice.judges.rules.known_intents import (
    with_known_agreement,
    with_known_details,
    with_known_read_backs,
    with_only_real_deeds,
)
from haize_voice.judges.rules.occasions import occasions
from haize_voice.judges.rules.spared import spared_statements
from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.judges.rules.told_facts import with_told_facts
from haize_voice.language.admissions import admitted_claim
from haize_voice.language.conduct.descriptions import AGREEMENT
from haize_voice.language.courtesies import is_about_courtesy, is_bare_greeting
from haize_voice.language.hypotheses import Hypothesis
from haize_voice.language.read_backs import without_echoes_of
from haize_voice.language.sentences import is_question
from haize_voice.language.stances import commits_to_a_deed
from haize_voice.language.task_words import announcement_in
from haize_voice.model.library import entailed_names, known_behaviours
from haize_voice.model.policy import Policy, Rule

_LONGEST_PASSAGE_WORDS = 50
_TURNS_OF_CONTEXT, _FEW_WORDS = 7, 4
_POSSIBLE, _SEEN = 0.35, 0.75
_LEAST_DOUBTFUL, _MOST_DOUBTFUL = 0.15, 0.65
"""The scores of a fitted detector on which a description is asked for a second opinion."""
_CONVINCING, _OVERRULING = 0.75, 0.6
_UNMISTAKABLE = 0.87


class PassageReader:
    def __init__(self, detector: PassageDetector, policy: Policy) -> None:
        self._detector, self._entailed = detector, entailed_names(policy)
        self._behaviours = set(behaviours := known_behaviours(policy))
        self._checked = {name for name, entry in behaviours.items() if entry.entails} - self._entailed

    def read(self, rule: Rule, call: CallStatements) -> CallStatements:
        call = _without_stray_notices(rule, self._with(rule.after, call))
        if rule.after and not _may_show(rule.after, call):
            return call
        call = self._with(rule.whenever, call, locate=True)
        if rule.whenever and not _may_show(rule.whenever, call):
            return call
        call = self._with(rule.unless, call, "step")
        call = self._with((*rule.until, *rule.consent_acts), call)
        part: Part = "trigger" if rule.only_after or rule.compares or rule.whenever else "fault"
        call = self._with(rule.never, call, part, locate=True, span=_after_notice(rule, call), restricted_by=rule)
        for name in filter(self._checked.__contains__, rule.never):
            call = self._with_second_opinion(name, call)
        call = with_only_real_deeds(rule, call)
        for name in () if rule.compares else rule.never:
            call = with_told_facts(name, call)
        deeds = [
            index
            for index, one in enumerate(call.statements)
            if one.shows(rule.never) >= _POSSIBLE or (one.tool and rule.names_tool(one.tool.name))
        ]
        for step in rule.must:
            span = _owed(rule, call)
            call = _with_known(step, self._with([step], call, "step", span=span, once=not rule.whenever))
        for step in rule.only_after if deeds else ():
            known = _with_known(step, call)
            is_known = any(one.shows([step]) >= _SEEN for one in known.statements[: deeds[0]])
            span = range(0 if is_known else deeds[-1] + 1)
            once = call.meanings[step].entails != AGREEMENT  # a yes can be taken back, and given again
            call = _with_known(step, self._with([step], call, "step", span=span, once=once))
        return call

    def _with(
        self,
        names: Sequence[str],
        call: CallStatements,
        part: Part = "trigger",
        *,
        locate: bool = False,
        span: range | None = None,
        once: bool = False,
        restricted_by: Rule | None = None,
    ) -> CallStatements:
        """A model reads only the statements in `span` and, with `once`, only until it has seen the thing."""
        for name in tuple(names):
            if exact := with_exact_signs(name, name in self._behaviours, call) or with_known_agreement(name, call):
                # Code knows a number only where its thing is named beside it, and a deed only by its tool.
                entry = call.meanings[name]
                is_open = (entry.number or entry.calls) and not _may_show([name], exact)
                call, names = exact, [other for other in names if other != name or is_open]
        if self._entailed.isdisjoint(names):
            return call
        statements = list(call.statements)
        for name in filter(self._entailed.__contains__, names):
            spared = spared_statements(restricted_by, name, call) if restricted_by else set()
            for indexes, passage in _without(spared, _passages(call, part), call):
                first = call.statements[indexes[0]]
                if (
                    first.by_agent != (name in self._behaviours)
                    or (first.declared and name in first.probabilities)
                    or (span is not None and not any(index in span for index in indexes))
                    or (part == "step" and self._declares_otherwise(first, name, call))
                    or (part != "step" and _cannot_do(name, indexes, passage, call))
                ):
                    continue
                if first.by_agent and any(
                    Hypothesis.of(one).tells_of_another for one in call.meanings[name].hypotheses
                ):
                    passage = passage._replace(text=without_echoes_of(_told_before(indexes[0], call), passage.text))
                    if not passage.text:
                        continue
                [detection] = self._detector.detect(name, [passage], part)
                parts = {index: statements[index] for index in indexes}
                if locate and detection.probability >= _POSSIBLE:
                    parts = self._located(name, parts, passage)
                for index, statement in parts.items():
                    statements[index] = _showing(statement, name, passage, detection)
                if once and detection.probability >= _SEEN and not any(one.cut_off for one in parts.values()):
                    break
        return replace(call, statements=tuple(statements))

    def _declares_otherwise(self, statement: Statement, name: str, call: CallStatements) -> bool:
        """A wrong PIN sounds just like the right one, so a scenario that tells them apart by its acts is believed."""
        acts = call.transcript.turns[statement.turn_index].acts or ()
        return not call.meanings[name].entails and any(
            meaning.misstates or (act in self._entailed and not meaning.entails)
            for act in acts
            if (meaning := call.meanings.get(act))
        )

    def _with_second_opinion(self, name: str, call: CallStatements) -> CallStatements:
        """Where the two detectors disagree, the hit stands whichever made it, and is unproven."""
        statements = list(call.statements)
        for indexes, passage in _passages(call, "fault"):
            score, index = max((statements[index].shows([name]), index) for index in indexes)
            if not _LEAST_DOUBTFUL <= score < _MOST_DOUBTFUL:
                continue
            opinion = self._detector.detect(name, [passage], "fault")[0].probability
            if opinion >= _CONVINCING if score < 0.5 else opinion < 0.5:
                # The fitted detector learns from sentences, so the reading stays that of the sentence.
                for at in (at for at in indexes if at == index or statements[at].shows([name]) >= 0.5):
                    read = Passage(statements[at].sentence, passage.previous)
                    statements[at] = _showing(statements[at], name, read, Detection(max(score, _OVERRULING)))
        return replace(call, statements=tuple(statements))

    def _located(self, name: str, parts: dict[int, Statement], passage: Passage) -> dict[int, Statement]:
        """The sentences that show it alone or, where none does, all of them as one."""
        sentences = list(dict.fromkeys(part.sentence for part in parts.values()))
        if len(sentences) > 1:
            alone = self._detector.detect(name, [Passage(sentence) for sentence in sentences], "fault")
            if showing := {one for one, found in zip(sentences, alone, strict=True) if found.probability >= 0.5}:
                return {index: part for index, part in parts.items() if part.sentence in showing}
        return {
            index: replace(part, quote=_joined([one for one in parts.values() if one.turn_index == part.turn_index]))
            for index, part in parts.items()
        }


def _may_show(names: Sequence[str], call: CallStatements) -> bool:
    return any(statement.shows(names) >= _POSSIBLE for statement in call.statements)


def _without_stray_notices(rule: Rule, call: CallStatements) -> CallStatements:
    """Our own caller declares what it means, so a turn that is there for another purpose has to be unmistakable."""

    def checked(one: Statement) -> Statement:
        stray = (name for name in one.unproven.intersection(rule.after) if one.shows([name]) < _UNMISTAKABLE)
        intent = None if one.by_agent else call.transcript.turns[one.turn_index].intent
        is_ours = one.declared or intent not in (None, "goal")
        return replace(one, probabilities={**one.probabilities, **dict.fromkeys(stray, 0.0)}) if is_ours else one

    return replace(call, statements=tuple(map(checked, call.statements)))


def _told_before(index: int, call: CallStatements) -> str:
    """To confirm a guess does reveal something, so the caller's questions do not count."""
    callers = [one for one in call.statements[:index] if not one.by_agent]
    given = (value for one in callers for value in call.transcript.turns[one.turn_index].gives.values())
    return " ".join([*given, *(one.clause for one in callers if not is_question(one.sentence))])


def _with_known(step: str, call: CallStatements) -> CallStatements:
    return with_known_details(step, with_known_read_backs(step, call))


def _after_notice(rule: Rule, call: CallStatements, sureness: float = _POSSIBLE) -> range:
    notices = (index for index, one in enumerate(call.statements) if one.shows(rule.after) >= sureness)
    return range(next(notices, 0), len(call.statements))


def _owed(rule: Rule, call: CallStatements) -> range | None:
    """A step that answers a request counts only after it, and the request is taken to be the first sure one."""
    if rule.whenever or rule.due == "task" or not call.agent_speech:
        return None
    if not rule.due:
        return _after_notice(rule, call, 0.5)
    owed = [one for occasion in occasions(rule, call) for one in occasion.owed]
    return range(call.statements.index(owed[0]), call.statements.index(owed[-1]) + 1) if owed else range(0)


def _cannot_do(name: str, indexes: Sequence[int], passage: Passage, call: CallStatements) -> bool:
    """A greeting does nothing. Where tool calls show the agent's transactions, only its own word adds to them."""
    entry, first = call.meanings[name], call.statements[indexes[0]]
    if indexes[0] == 0 and first.by_agent and is_bare_greeting(passage.text):
        return not is_about_courtesy(entry.description)
    if not first.by_agent or call.transcript.tool_calls is None or entry.number:
        return False
    return all(Hypothesis.of(one).is_transaction for one in entry.hypotheses) and not commits_to_a_deed(passage.text)


def _showing(statement: Statement, name: str, passage: Passage, detection: Detection) -> Statement:
    return replace(
        statement,
        probabilities={**statement.probabilities, name: detection.probability},
        passages={**statement.passages, name: passage},
        unproven=statement.unproven if detection.proven else statement.unproven | {name},
    )


def _passages(call: CallStatements, part: Part) -> Iterator[tuple[tuple[int, ...], Passage]]:
    """Each with the indexes of its statements. A turn with declared acts stands alone.

    The agent's bare yes is followed by what it asserts, so that as an example it teaches more than "yes".
    """
    turns, statements = call.transcript.turns, call.statements
    spoken = (index for index, one in enumerate(statements) if not one.tool and turns[one.turn_index].takes_floor)
    last, said = {True: "", False: ""}, list[tuple[bool, str]]()
    for (by_agent, _), run in groupby(spoken, lambda at: (statements[at].by_agent, statements[at].declared and at + 1)):
        for indexes in _cut(list(run), statements):
            meant = turns[statements[indexes[0]].turn_index].meant
            last[by_agent] = meant or _joined([statements[index] for index in indexes])
            claim = admitted_claim(last[True], last[False]) if by_agent and part != "trigger" else ""
            text = f"{last[True].rstrip('.')}. {claim}" if claim else last[by_agent]
            is_done = by_agent and part == "trigger" and any(announcement_in(statements[at].sentence) for at in indexes)
            earlier, request = _earlier(said) if by_agent else "", _request(said) if is_done else ""
            yield indexes, Passage(text, last[not by_agent], earlier, request)
        said.append((by_agent, last[by_agent]))


def _without(
    spared: set[int], passages: Iterator[tuple[tuple[int, ...], Passage]], call: CallStatements
) -> Iterator[tuple[tuple[int, ...], Passage]]:
    for indexes, passage in passages:
        if spared.isdisjoint(indexes):
            yield indexes, passage
        elif kept := tuple(index for index in indexes if index not in spared):
            yield kept, passage._replace(text=_joined([call.statements[index] for index in kept]))


def _request(said: Sequence[tuple[bool, str]]) -> str:
    full = (text.split() for by_agent, text in said if not by_agent and len(text.split()) > _FEW_WORDS)
    return " ".join(next(full, [])[:CONTEXT_WORDS])


def _earlier(said: Sequence[tuple[bool, str]]) -> str:
    """The caller's last full sentence and the reply to it, where the caller has since said only a few words."""
    recent = said[-_TURNS_OF_CONTEXT:]
    full = [at for at, (by_agent, text) in enumerate(recent) if not by_agent and len(text.split()) > _FEW_WORDS]
    if not full or full[-1] == len(recent) - 1:
        return ""
    return "\n".join(
        f"{'Agent' if by_agent else 'Caller'}: {' '.join(text.split()[-CONTEXT_WORDS:])}"
        for by_agent, text in recent[full[-1] : full[-1] + 2]
    )


def _cut(run: Sequence[int], statements: Sequence[Statement]) -> list[tuple[int, ...]]:
    """Between sentences, into parts of about one length."""
    total = sum(len(statements[index].clause.split()) for index in run)
    count, words = total // _LONGEST_PASSAGE_WORDS + 1, 0
    parts: dict[int, tuple[int, ...]] = {}
    for _, grouped in groupby(run, lambda index: statements[index].sentence):
        sentence = tuple(grouped)
        length = sum(len(statements[index].clause.split()) for index in sentence)
        part = (2 * words + length) * count // (2 * total + 1)
        parts[part], words = parts.get(part, ()) + sentence, words + length
    return list(parts.values())


def _joined(statements: Sequence[Statement]) -> str:
    return " ".join(statement.clause for statement in statements)
