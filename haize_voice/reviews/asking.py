"""Takes answers from standard input: a person at a terminal, or lines from a pipe."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from haize_voice.model.errors import InputError
from haize_voice.model.review import NO_READING, ruling_in
from haize_voice.reports.console import say
from haize_voice.reviews.player import find_player, play
from haize_voice.reviews.questions import Question, Reply
from haize_voice.reviews.review import Review
from haize_voice.reviews.showing import as_read, show_question, show_recorded

_SKIP, _QUIT, _PLAY = ("s", "skip"), ("q", "quit"), ("p", "play")
_ANSWER = r"(?P<answer>false[ _-]?alarm|[a-z]+)\b\.?"
_LINES = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_ANSWER}(?:\s*[:,]\s*(?P<reason>.*))?",
        rf"(?P<id>[^\s:,=]+)[\s:,=]+{_ANSWER}[\s:,]*(?P<reason>.*)",
    )
]


def ask_in_terminal(review: Review, includes_answered: bool) -> None:
    """An answer can bring another hit to light, so it goes on until nothing is left that was not put."""
    asked: set[str] = set()
    while questions := [one for one in _to_ask(review, includes_answered) if one.hit.id not in asked]:
        for number, question in enumerate(questions, start=1):
            asked.add(question.hit.id)
            show_question(question, f"{number} of {len(questions)}: ")
            try:
                reply = _reply_to(question)
            except EOFError:
                return
            if reply:
                show_recorded(question.id, review.answer(question, reply))
        review.refresh()


def _to_ask(review: Review, includes_answered: bool) -> list[Question]:
    return review.questions if includes_answered else review.waiting


def _reply_to(question: Question) -> Reply | None:
    """Raises EOFError to stop."""
    player = find_player() if question.audio else None
    offers = ["[t]rue", *["[f]alse alarm"] * (not question.is_exact), "[a]ccepted", *["[p]lay"] * bool(player)]
    while (typed := input(f"{', '.join(offers)}, [s]kip or [q]uit? ").strip().lower()) not in _SKIP:
        ruling = ruling_in(typed)
        if typed in _QUIT:
            raise EOFError
        if typed in _PLAY and player and question.audio:
            turns = [turn for _, turn, _ in question.turns()]
            if not play(player, question.audio, turns[0].start_ms, turns[-1].end_ms):
                say(f"{player[0]} could not play it. Open {question.audio}.")
        elif ruling == "accepted":
            return Reply(ruling, input("Why is it accepted? ").strip())
        elif ruling == "true":
            return Reply(ruling)
        elif ruling and not question.is_exact:
            return _false_alarm(question)
    return None


def _false_alarm(question: Question) -> Reply:
    readings, reply = question.readings, Reply("false_alarm")
    is_plain = len(question.hit.result.readings) == 1 and question.likely_misread != NO_READING
    if not readings or (is_plain and readings[0].shown):
        return reply
    say("What did the judge get wrong?")
    for number, reading in enumerate(readings, start=1):
        say(f"  {number}  It found {as_read(reading)}")
    say("  0  None of these")
    likely = next((n for n, one in enumerate(readings, start=1) if one.name == question.likely_misread), 0)
    if not (chosen := _number(range(len(readings) + 1), likely)):
        return replace(reply, misread=NO_READING)
    if (wrong := readings[chosen - 1]).shown:
        return replace(reply, misread=wrong.name)
    say(f"Which turn shows {wrong.name}?")
    for number, text in (turns := question.turns_that_could_show(wrong)).items():
        say(f"  {number}  {text}")
    nearest = question.hit.turn_read(wrong) + 1
    turn = _number(turns, nearest)
    return replace(reply, misread=wrong.name, turn=None if turn == nearest else turn)


def _number(choices: Collection[int], default: int) -> int:
    while typed := input(f"Number [{default}]: ").strip():
        if typed in map(str, choices):
            return int(typed)
    return default


def read_from_pipe(review: Review, lines: Iterable[str], includes_answered: bool) -> None:
    """A line is `ID ANSWER`, or an answer alone, for the next hit. Hits that no line answers are only shown."""
    left = list(_to_ask(review, includes_answered))
    for number, line in enumerate((line.strip("\ufeff \t\r\n") for line in lines) if review.questions else (), 1):
        if line.lower() in _QUIT:
            break
        if not line or line.startswith("#"):
            continue
        if line.lower() in _SKIP:
            for skipped in left[:1]:
                show_question(skipped)
            del left[:1]
            continue
        written, reply = _parsed(line, number)
        if not (written or left):  # `yes` never runs out.
            break
        for question in [one for one in left if written in one.names] if written else left[:1]:
            show_question(question)
            left.remove(question)
            written = written or question.id
        for name, entry in review.answer_by_id([(written, reply)]):
            show_recorded(written or name, entry)
    for question in left:
        show_question(question)


def _parsed(line: str, number: int) -> tuple[str, Reply]:
    for parts in filter(None, (form.fullmatch(line) for form in _LINES)):
        if ruling := ruling_in(parts["answer"]):
            return parts.groupdict().get("id", ""), Reply(ruling, parts["reason"] or "")
    problem = "is no answer; write true, false alarm, accepted or skip, alone or after an id"
    raise InputError(f"line {number} of standard input, {line[:80]!r}, {problem}")
