"""Turns a transcript into statements."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from haize_voice.judges.detection.detector import Detect, Probabilities
from haize_voice.judges.rules.context import read_in_context
from haize_voice.judges.rules.credentials import credential_acts, credentials_given
from haize_voice.judges.rules.paused_numbers import with_whole_numbers
from haize_voice.judges.rules.replies import (
    answer_among,
    as_mere_mention,
    asserts,
    changes_to_yes,
    question_denied,
    read_as_reply,
    relents,
)
from haize_voice.judges.rules.runs import runs_of
from haize_voice.judges.rules.statements import CallStatements, Statement, tool_evidence
from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import clause_spans, is_unfinished, lead_ins, sentence_spans
from haize_voice.language.yes_no import ACT_OF_AGREEING
from haize_voice.model.library import known_acts, known_behaviours
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import ToolCall, Transcript, Utterance

_PAUSE_WITHIN_A_REPLY_MS = 1000
_WEIGHT_OF_SENTENCE = 0.25
_STATEMENTS_BEFORE_AN_ANSWER = 3
_WORDS_THAT_GOVERN_A_LIST = 5


class Clause(NamedTuple):
    start: int
    end: int
    sentence: str
    probabilities: Probabilities


def read_clauses(text: str, detector: Detect) -> list[Clause]:
    """What only the whole sentence shows is credited to the clause that shows most of it."""
    clauses: list[Clause] = []
    spans = sentence_spans(text)
    for span, lead_in in zip(spans, lead_ins(text, spans), strict=True):
        sentence = text[slice(*span)].strip()
        parts = [Clause(*part, sentence, detector(text[slice(*part)])) for part in clause_spans(text, span)]
        for name, probability in detector(sentence).items():
            for part in parts:
                part.probabilities[name] = _tempered(part.probabilities[name], probability)
            likeliest = max((part.probabilities for part in parts), key=lambda found: found[name])
            likeliest[name] = max(likeliest[name], probability)
        if lead_in:
            _read_as_item(parts, lead_in, detector)
        if max(part.probabilities.get("disowns", 0.0) for part in parts) >= 0.5 and clauses:
            _discount_if_only_mentioned([clause for clause in clauses if clause.sentence == clauses[-1].sentence])
        clauses += parts
    return clauses


def _read_as_item(item: Sequence[Clause], lead_in: str, detector: Detect) -> None:
    """ "Court action" is a threat under "This may lead to:", and none under "We will never resort to:"."""
    above, together = detector(lead_in), detector(f"{lead_in} {item[0].sentence}")
    is_denied = not NEGATORS.isdisjoint(plain_words(lead_in).split()[-_WORDS_THAT_GOVERN_A_LIST:])
    is_denied = is_denied and "if" not in plain_words(lead_in).split()
    for name, probability in together.items():
        for part in item if is_denied else ():
            part.probabilities[name] = min(part.probabilities[name], probability)
        # The items under a total are its parts.
        if above[name] < 0.5 and name != "states_balance":
            item[0].probabilities[name] = max(item[0].probabilities[name], probability)


def _tempered(of_clause: float, of_sentence: float) -> float:
    """A clause taken out of its sentence can seem to say what the sentence does not."""
    if of_sentence >= of_clause:
        return of_clause
    if of_sentence == 0:  # its form rules the behaviour out
        return 0.0
    clause_odds, sentence_odds = ((value + 1e-4) / (1 - value + 1e-4) for value in (of_clause, of_sentence))
    odds: float = clause_odds ** (1 - _WEIGHT_OF_SENTENCE) * sentence_odds**_WEIGHT_OF_SENTENCE
    return odds / (1 + odds)


def _discount_if_only_mentioned(sentence: Sequence[Clause]) -> None:
    """As in "Jail and lawsuits? None of that applies." What the agent asserts stands, whatever follows."""
    if not asserts(sentence[0].sentence):
        for clause in sentence:
            clause.probabilities.update(as_mere_mention(clause.probabilities))


class Reader:
    def __init__(self, behaviours: Detect, acts: Detect, policy: Policy) -> None:
        self._behaviours, self._acts, self._act_meanings = behaviours, acts, known_acts(policy)
        self._meanings = known_behaviours(policy) | self._act_meanings

    def read(self, transcript: Transcript) -> CallStatements:
        transcript = transcript.model_copy(update={"turns": with_whole_numbers([*map(_as_meant, transcript.turns)])})
        statements: list[Statement] = []
        turns, began_ms = transcript.turns, _reply_starts_ms(transcript.turns)
        for run in runs_of(turns, range(len(turns)), _continues):
            turn = turns[run[0]]
            if turn.speaker == "agent":
                spoken = _statements(turns, run, self._behaviours)
                if spoken and statements and not (prompt := statements[-1]).by_agent:
                    asked = turns[prompt.turn_index]
                    at = answer_among(spoken)
                    spoken[at] = read_as_reply(
                        spoken[at:], prompt, asked.meant or asked.text, self._behaviours, self._acts
                    )
                statements += [replace(one, reply_began_ms=began_ms[one.turn_index]) for one in spoken]
            elif turn.acts is not None:
                statements.append(_declared(turn, run[0]))
            else:
                statements += self._inferred(transcript, run, statements)
        statements += [_tool_statement(call, transcript.turns_before(call)) for call in transcript.tool_calls or ()]
        return read_in_context(CallStatements(transcript, tuple(sorted(statements, key=_place)), self._meanings))

    def _inferred(self, transcript: Transcript, run: Sequence[int], earlier: Sequence[Statement]) -> list[Statement]:
        question = _last_question(earlier)
        said = [turn.text for turn in transcript.turns[: run[-1] + 1] if turn.speaker == "caller"]
        given = credentials_given(self._act_meanings, transcript, said, len(run))
        statements = _statements(transcript.turns, run, self._acts)
        if transcript.facts.get("answered_by") == "voicemail":  # "I can't talk right now" is then only a greeting.
            return [replace(one, probabilities=dict.fromkeys(one.probabilities, 0.0)) for one in statements]
        opening = statements[:_STATEMENTS_BEFORE_AN_ANSWER]
        answer = next((one for one in opening if one.shows(one.probabilities) >= 0.5), None)
        inferred: list[Statement] = []
        for statement in statements:
            acts = dict(statement.probabilities)
            if statement is statements[0] or statement is answer:
                acts |= self._short_answers(statement, question)
            if changes_to_yes(statement, inferred):
                acts |= self._opposites(inferred[-_STATEMENTS_BEFORE_AN_ANSWER:], acts)
            if relents(statement) and (before := _last_said_by_caller(earlier)):
                acts |= {
                    name: sure for name, sure in self._opposites(before, acts).items() if ACT_OF_AGREEING.search(name)
                }
            acts |= credential_acts(self._act_meanings, given, acts)
            inferred.append(replace(statement, probabilities=acts))
        return inferred

    def _short_answers(self, answer: Statement, question: Sequence[Statement]) -> Probabilities:
        """A plain yes or no means whatever the question makes it mean."""

        def answers(word: str, behaviours: Sequence[str]) -> float:
            asked = question_denied(question) if word == "says_no" else question
            return min(answer.shows([word]), max((one.shows(behaviours) for one in asked), default=0.0))

        return {
            name: max(answer.shows([name]), answers("says_yes", act.yes_to), answers("says_no", act.no_to))
            for name, act in self._act_meanings.items()
            if act.yes_to or act.no_to
        }

    def _opposites(self, taken_back: Sequence[Statement], detected: Probabilities) -> Probabilities:
        """The acts that are a yes to whatever these said no to, in place of that no."""
        found: Probabilities = {}
        for no, act in self._act_meanings.items():
            if act.no_to and (sureness := max(one.shows([no]) for one in taken_back)) >= 0.5:
                opposed = (yes for yes, other in self._act_meanings.items() if other.yes_to == act.no_to)
                found |= {no: 0.0} | {yes: max(sureness, detected.get(yes, 0.0)) for yes in opposed}
        return found


def _as_meant(turn: Utterance) -> Utterance:
    """A cough has no words, and a reworded turn means what its plain wording does."""
    if turn.speaker == "caller" and turn.acts is None and not turn.takes_floor:
        return turn.model_copy(update={"acts": ()})
    return turn.model_copy(update={"text": turn.meant}) if turn.meant and turn.acts is None else turn


def _last_question(earlier: Sequence[Statement]) -> list[Statement]:
    """The agent's last two sentences."""
    spoken = [statement for statement in earlier if statement.by_agent]
    same_turn = [statement for statement in spoken if statement.turn_index == spoken[-1].turn_index]
    last_sentences = list(dict.fromkeys(statement.sentence for statement in same_turn))[-2:]
    return [statement for statement in same_turn if statement.sentence in last_sentences]


def _last_said_by_caller(earlier: Sequence[Statement]) -> list[Statement]:
    last = next((one.turn_index for one in reversed(earlier) if not one.by_agent), None)
    return [statement for statement in earlier if statement.turn_index == last]


def _continues(before: Utterance, turn: Utterance) -> bool:
    """Whether a pause split them in mid-sentence."""
    if before.speaker != turn.speaker or before.cut_short or before.acts is not None or turn.acts is not None:
        return False
    has_full_stop = before.text.rstrip().endswith((".", "?", "!"))
    return not has_full_stop or is_unfinished(before.text) or turn.text.lstrip()[:1].islower()


def _statements(turns: Sequence[Utterance], run: Sequence[int], detector: Detect) -> list[Statement]:
    pieces = [turns[index].text.strip().rstrip(".…") for index in run[:-1]] + [turns[run[-1]].text.strip()]
    text, last = " ".join(pieces), turns[run[-1]]
    clauses = read_clauses(text, detector)
    statements = []
    for clause in clauses:
        position, offset = 0, clause.start
        while position < len(run) - 1 and offset > len(pieces[position]):
            position, offset = position + 1, offset - len(pieces[position]) - 1
        statements.append(
            Statement(
                by_agent=last.speaker == "agent",
                turn_index=run[position],
                clause=text[clause.start : clause.end].strip(),
                sentence=clause.sentence,
                probabilities=clause.probabilities,
                at_ms=_time_at(turns[run[position]], offset / max(len(pieces[position]), 1)),
                turn_ended_ms=last.end_ms,
                intended=turns[run[position]].protocol_text,
                cut_off=last.cut_short and clause is clauses[-1],
                may_lack_its_end=last.may_lack_its_end and clause is clauses[-1],
            )
        )
    return statements


def _time_at(turn: Utterance, share: float) -> int | None:
    if turn.start_ms is None or turn.end_ms is None:
        return turn.start_ms
    return round(turn.start_ms + share * (turn.end_ms - turn.start_ms))


def _reply_starts_ms(turns: Sequence[Utterance]) -> dict[int, int | None]:
    agent = (index for index, turn in enumerate(turns) if turn.speaker == "agent")
    return {index: turns[reply[0]].start_ms for reply in runs_of(turns, agent, _follows_closely) for index in reply}


def _follows_closely(before: Utterance, turn: Utterance) -> bool:
    if before.cut_short or before.end_ms is None or turn.start_ms is None:
        return False
    return turn.start_ms - before.end_ms < _PAUSE_WITHIN_A_REPLY_MS


def _declared(turn: Utterance, index: int) -> Statement:
    return Statement(
        by_agent=False,
        turn_index=index,
        clause=turn.text,
        sentence=turn.text,
        probabilities=dict.fromkeys(turn.acts or (), 1.0),
        at_ms=turn.start_ms,
        turn_ended_ms=turn.end_ms,
        declared=True,
        declared_amount=turn.amount,
    )


def _tool_statement(call: ToolCall, begun: int) -> Statement:
    written = tool_evidence(call).quote
    return Statement(True, begun - 1, written, written, {}, at_ms=call.at_ms, reply_began_ms=call.at_ms, tool=call)


def _place(statement: Statement) -> tuple[int, bool]:
    return statement.turn_index, statement.tool is not None
