"""Runs every health check on Harper Valley's human agents, and lists each alarm to be listened to.

Usage: python benchmarks/health_harper_valley.py [WHISPER_SIZE]
"""

import sys
from collections import Counter

from whisper_data import HARPER_VALLEY, calls

from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.reading import read_call
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import verdict_for


def main() -> None:
    shared = SharedModels(Settings())
    listener = shared.listener(sys.argv[1] if len(sys.argv) > 1 else shared.settings.models.reference)
    outcomes = Counter[tuple[str, str]]()
    for name, _, _ in calls("agent"):
        agent, caller = (HARPER_VALLEY / "audio" / side / f"{name}.wav" for side in ("agent", "caller"))
        transcript = read_call(caller, ChannelLayout(agent_audio=agent, caller_channel=0), listener)
        verdict = verdict_for(shared, Policy(rules=()), transcript)
        outcomes.update((rule, "passed") for rule in verdict.health_passed)
        outcomes.update((result.rule, result.outcome) for result in verdict.health)
        sounds = [turn.sound for turn in transcript.turns if turn.sound]
        levels_db = [sound.level_db for sound in sounds]
        print(
            f"{name}: {len(sounds)} turns, from {min(levels_db)} to {max(levels_db)} dBFS, "
            f"{sum(sound.cuts for sound in sounds)} cuts, up to {max(one.clipped_percent for one in sounds)}% clipped",
            flush=True,
        )
        for hit in verdict.health_hits:
            places = "; ".join(f'{(one.at_ms or 0) / 1000:.1f} s "{one.quote}"' for one in hit.evidence)
            print(f"  ALARM {hit.rule}: {hit.reason} {places}")
    for (rule, outcome), count in sorted(outcomes.items()):
        print(f"{rule}: {outcome} on {count}")
    print(f"{sum(count for (_, outcome), count in outcomes.items() if outcome == 'violated')} alarms")


if __name__ == "__main__":
    main()
