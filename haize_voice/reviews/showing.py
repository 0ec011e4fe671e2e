"""A review, for the terminal."""

from haize_voice.model.name_lists import some_of
from haize_voice.model.review import NO_READING, ReviewAnswer
from haize_voice.model.verdict import Reading
from haize_voice.reports.console import say, say_field
from haize_voice.reports.contents import Contents
from haize_voice.reports.verdicts import totals
from haize_voice.reports.wording import clipped, count_of, timed
from haize_voice.reviews.questions import Question
from haize_voice.reviews.review import Review
from haize_voice.reviews.subjects import CallsReview, RunReview


def show_question(question: Question, position: str = "") -> None:
    hit, places = question.hit, some_of(question.places)
    say()
    say((position, "dim"), (question.rule, "bold yellow"), f" in {places} ", (f"[{question.id}]", "dim"))
    say_field("Rule", hit.rule.text)
    for number, turn, is_evidence in question.turns():
        said = timed(turn.start_ms, clipped(turn.text))
        say((f"  {number:>2} {turn.speaker.capitalize():<7}", "dim"), (said, "red" if is_evidence else ""))
    for evidence in hit.result.evidence:
        say_field("Evidence", timed(evidence.at_ms, clipped(evidence.quote)), "red")
    say_field("Why", hit.result.reason)
    for reading in hit.result.readings:
        say_field("Read", as_read(reading))
    say_field("Audio", str(question.audio or ""))
    say_field("Answered", (question.answer or "").replace("_", " "))


def as_read(reading: Reading) -> str:
    return f'{reading.name} {"in" if reading.shown else "nowhere; the nearest is"} "{clipped(reading.text)}"'


def show_recorded(name: str, entry: ReviewAnswer) -> None:
    say(f"Recorded {name} as ", (entry.answer.replace("_", " "), "bold"), ".")
    if entry.answer != "false_alarm":
        for one in entry.readings:
            say(f'  The judge keeps to its reading that "{clipped(one.text)}" is{" not" * (not one.shown)} {one.name}.')
        return
    for one in entry.readings:
        if one.name == entry.misread:
            say(f'  The judge learns that "{clipped(one.text)}" {"is not" if one.shown else "is"} {one.name}.')
    if entry.misread == NO_READING and entry.readings:
        flag = "--misread NAME" if all(one.shown for one in entry.readings) else "--misread NAME or --turn NUMBER"
        say(f"  It covers only these words. To teach the judge, answer again with {flag}.")


def show_outcome(review: Review) -> None:
    say()
    for warning in review.warnings:
        say(("warning: ", "yellow"), warning)
    if waiting := review.waiting:
        say(f"Still to review: {', '.join(question.id for question in waiting)}")
        say("Answer in a terminal, or give --true ID, --false-alarm ID or --accepted ID.")
    else:
        say("Nothing waits for review.")
    if review.file.exists():
        say(f"The answers are in {review.file}. Commit it.")
    style = "bold red" if review.exit_code else "bold green"
    if isinstance(review, RunReview):
        contents = Contents.read(review.folder, review.summary)
        for problem in () if waiting else contents.obstacles:
            say(("error: ", "red"), problem)
        say((str(contents.verdict), style))
    elif isinstance(review, CallsReview):
        for check in () if waiting else review.counts.checks():
            say_field("error:", check.message if check.state == "error" else "")
        say((totals(review.counts), style))
    else:
        say((f"{count_of(len(review.questions), 'finding')}, {len(waiting)} to review.", style))
