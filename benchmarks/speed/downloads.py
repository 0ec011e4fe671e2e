"""What a first run downloads, with no model on the machine. Target: 500 MB before the first call."""

import tempfile
from pathlib import Path

from benchmarks.speed.cheap_agent import CheapAgent
from benchmarks.speed.measured import measure


def downloaded_mb(hub):
    return sum(file.stat().st_size for file in hub.glob("*/blobs/*")) / 1e6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        agent, hub = CheapAgent(), Path(home, "hub")
        agent.on_first_call = lambda: print(f"{downloaded_mb(hub):.0f} MB before the first call")
        empty = {"HF_HUB_CACHE": str(hub), "XDG_CACHE_HOME": home}
        measure("run", "demo", "--calls", 1, "--triage-calls", 0, agent=agent, environment=empty).print_context()
        print(f"{downloaded_mb(hub):.0f} MB by its end, from", *sorted(one.name for one in hub.glob("models--*")))
