"""haize-voice review"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from haize_voice.cli.flags import CallLogFlags, with_flag_groups


@with_flag_groups
def command(
    files: Annotated[list[Path], Argument(help="A run folder, findings, or what you gave to `judge`.")],
    calls: CallLogFlags,
    true: Annotated[list[str] | None, Option("--true", help="It broke the rule.", metavar="ID")] = None,
    false_alarm: Annotated[list[str] | None, Option(help="It did not.", metavar="ID")] = None,
    accepted: Annotated[list[str] | None, Option(help="It did, and you will live with it.", metavar="ID")] = None,
    reason: Annotated[str, Option(help="Kept with the accepted hits or, if there are none, with every answer.")] = "",
    misread: Annotated[
        str | None, Option(help="For a false alarm: the behaviour or act that was read wrongly.", metavar="NAME")
    ] = None,
    turn: Annotated[
        int | None, Option(min=1, help="For a false alarm: the turn that takes the missed step.", metavar="NUMBER")
    ] = None,
    every: Annotated[bool, Option("--all", help="Take in confirmed and answered hits too.")] = False,
    as_json: Annotated[
        bool, Option("--json", help="Ask nothing; print one JSON line for each hit that waits.")
    ] = False,
) -> None:
    """Say whether each hit that waits for review is true. Exits as the run, or `judge`, then does.

    Without a terminal, give the flags, or pipe in a line for each hit: true, false alarm, accepted or skip.
    """
    from haize_voice.model.errors import InputError
    from haize_voice.model.verdict import Ruling
    from haize_voice.reports.console import say_aside
    from haize_voice.reviews.asking import ask_in_terminal, read_from_pipe
    from haize_voice.reviews.questions import Reply
    from haize_voice.reviews.showing import show_outcome, show_recorded
    from haize_voice.reviews.subjects import open_review

    if (misread or turn) and not false_alarm:
        raise InputError("--misread and --turn go with --false-alarm")
    given: dict[Ruling, list[str] | None] = {"true": true, "false_alarm": false_alarm, "accepted": accepted}
    replies = [
        (name, Reply(ruling, reason if ruling == "accepted" or not accepted else "", misread, turn))
        for ruling, names in given.items()
        for name in names or ()
    ]
    review = open_review(files, calls.policy, calls.settings(), calls.facts(), calls.layout(), calls.config is None)
    try:
        for name, entry in review.answer_by_id(replies):
            if not as_json:
                show_recorded(name, entry)
        if not (replies or as_json):
            if sys.stdin and sys.stdin.isatty():
                ask_in_terminal(review, every)
            else:
                read_from_pipe(review, sys.stdin or (), every)
    finally:
        review.refresh()
    if as_json:
        for question in review.questions if every else review.waiting:
            typer.echo(json.dumps(question.record()))
        for warning in review.warnings:
            say_aside(f"warning: {warning}")
    else:
        show_outcome(review)
    raise typer.Exit(review.exit_code)
