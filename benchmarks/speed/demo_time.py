"""How soon the demo confirms its third rule, counting its agent and start-up. Target: 60 s. It is then stopped."""

import time

from benchmarks.speed.measured import measure

RULES = 3

if __name__ == "__main__":
    confirmed_s, started_s = {}, time.monotonic()

    def has_enough(folder):
        summary = folder.read_summary()
        for finding in summary.findings if summary else ():
            if finding.status == "confirmed":
                confirmed_s.setdefault(finding.rule, time.monotonic() - started_s)
        return len(confirmed_s) >= RULES

    measure("demo", until=has_enough).print_context()
    print("Confirmed:", ", ".join(f"{rule} at {at_s:.0f} s" for rule, at_s in confirmed_s.items()) or "nothing")
