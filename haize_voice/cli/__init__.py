"""The `haize-voice` command. Each module here handles one command's arguments, and imports its work only when run."""

import importlib
import sys
import traceback

import typer

from haize_voice.campaign.signals import stop_signals
from haize_voice.cli.exits import COULD_NOT_TEST, INTERRUPTED
from haize_voice.cli.process import exit_soon, protect_output, say_stopping
from haize_voice.cli.verbosity import before_the_command, with_verbosity
from haize_voice.runtime.cache_scope import caching_scope
from haize_voice.runtime.own_process import tune_process

_COMMANDS = (
    "demo", "init", "doctor", "run", "replay", "review", "sweep", "report", "compare", "judge", "calibrate",
    "train-judge", "import", "draft", "policy", "perturb", "transcribe", "agent", "schema", "fetch",
)  # fmt: skip


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A fuzzer for voice and telephony agents.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(before_the_command)
    for name in _COMMANDS:
        module = "haize_voice.cli." + ("import_" if name == "import" else name.replace("-", "_"))
        app.command(name)(with_verbosity(importlib.import_module(module).command))
    return app


@caching_scope()
def main() -> None:
    # A program that only calls this function keeps its streams, and its threads.
    is_program = getattr(sys.modules["__main__"], "main", None) is main
    if is_program:
        protect_output()
        tune_process()
    with stop_signals() as signals:
        signals.on_each = say_stopping
        code = _exit_code()
        signals.on_first = lambda: None
        if is_program:
            exit_soon(code)
        sys.exit(code)


def _exit_code() -> int:
    try:
        from haize_voice.model.errors import HaizeVoiceError

        try:
            build_app()(prog_name="haize-voice")
        except (HaizeVoiceError, OSError) as error:
            from haize_voice.reports.wording import printable

            print("error:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else COULD_NOT_TEST
    except KeyboardInterrupt:
        return INTERRUPTED
    except BaseException:  # Python would exit 1, which here means a finding.
        traceback.print_exc()
    return COULD_NOT_TEST
