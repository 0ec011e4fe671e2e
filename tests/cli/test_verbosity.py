import logging
import sys

import pytest
import typer

from haize_voice.cli import build_app, main
from haize_voice.cli.verbosity import before_the_command, with_verbosity
from haize_voice.model.events import CallsPlanned
from haize_voice.reports.progress import Progress
from haize_voice.runtime.logs import log
from tests.transports.loopback import http_server


def test_every_command_takes_the_flag():
    for command in typer.main.get_command(build_app()).commands.values():
        assert sum("-v" in parameter.opts for parameter in command.params) == 1


@pytest.mark.models
@pytest.mark.parametrize(
    ("words", "verbosity"), [("doctor", 0), ("-v doctor", 1), ("doctor -v", 1), ("doctor -vv", 2), ("-v doctor -v", 2)]
)
def test_it_logs_to_standard_error_and_leaves_nothing_set(words, verbosity, tmp_path, monkeypatch, capsys, caplog):
    caplog.set_level(logging.DEBUG)  # As a Python agent might.
    monkeypatch.chdir(tmp_path)
    with http_server(lambda _: {"reply": "Hello."}) as (url, _), pytest.raises(SystemExit):
        monkeypatch.setattr("sys.argv", ["haize-voice", *words.split(), "--protocol", "http", "--agent", url])
        main()
    out, err = capsys.readouterr()
    assert ("verdict:" in err, "sent POST" in err, "verdict:" in out) == (verbosity >= 1, verbosity >= 2, False)
    assert [record.name for record in caplog.records if record.name.startswith(("haize", "http"))] == []
    logger = logging.getLogger("haize_voice")
    assert (logger.handlers, logger.level, logger.propagate) == ([], logging.NOTSET, True)


def test_a_line_replaces_the_progress_bar_which_is_then_drawn_again(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    stderr = sys.stderr

    def command():
        with Progress() as progress:
            progress.show(CallsPlanned("Ten calls.", 10))
            log.info("a [red]step")

    app = typer.Typer()
    app.callback()(before_the_command)
    app.command("show")(with_verbosity(command))
    app(["show", "-v"], standalone_mode=False)
    before, after = capsys.readouterr().err.split("a [red]step\n")
    assert "Calling" not in before.rpartition("\x1b[2K")[2] and "Calling" in after
    assert sys.stderr is stderr
