import signal
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def _sigint_is_heeded():
    """A shell has its background jobs ignore SIGINT, and the processes that tests start would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="session")
def shared_data():
    """Real recordings and labelled sets, which are not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not beside this checkout")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "haize_voice", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **{"cwd": tmp_path, **options})

    return run
