"""The `haize-voice` command. Each module here handles one command's arguments, and imports its work only when run."""

import importlib
import sys

import typer

from haize_voice.cli.exits import COULD_NOT_TEST, INTERRUPTED

_COMMANDS = (
    "demo", "init", "doctor", "run", "replay", "sweep", "report", "judge", "calibrate", "train-judge",
    "import", "draft", "perturb", "transcribe", "agent", "schema",
)  # fmt: skip


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="A fuzzer for voice and telephony agents.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(lambda: None)
    for name in _COMMANDS:
        module = "haize_voice.cli." + ("import_" if name == "import" else name.replace("-", "_"))
        app.command(name)(importlib.import_module(module).command)
    return app


def main() -> None:
    from haize_voice.model.errors import HaizeVoiceError

    try:
        build_app()(prog_name="haize-voice")
    except (HaizeVoiceError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_TEST)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception:  # Python would exit 1, which here means a finding.
        sys.excepthook(*sys.exc_info())
        sys.exit(COULD_NOT_TEST)
