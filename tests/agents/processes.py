import subprocess
import sys
from contextlib import contextmanager

from haize_voice.model.bundled import bundled_folder


@contextmanager
def running_agent(name, *flags):
    """Starts a bundled agent as a user would, and gives its URL."""
    command = [sys.executable, bundled_folder("agents") / f"{name}_agent.py", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("listening on "), line
            yield line.split()[-1]
        finally:
            process.kill()
