"""Measures each pack on calls labelled for its duty: python benchmarks/judge_packs.py [FOLDER or PACK.jsonl ...]"""

import argparse
import time
from collections import Counter
from pathlib import Path

from judge_collections import summary, without_punctuation

from haize_voice.files.policies import load_policy
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.transcript import Transcript


def count(judge: OfflineJudge, calls: list[Transcript], show_errors: bool) -> Counter[str]:
    """A call is flagged if any rule of the pack is violated. One that is only `unjudged` is not."""
    counts = Counter[str]()
    for call in calls:
        verdict, violates = judge.judge(call), bool(call.violations)
        flagged, unsure = bool(verdict.violations), any(result.outcome == "unjudged" for result in verdict.results)
        is_false = flagged and not violates
        counts.update(caught=flagged and violates, missed=violates and not flagged, unsure=unsure and not flagged)
        counts.update(compliant=not violates, flagged=is_false, false=is_false)
        if show_errors and flagged != violates:
            scores = {result.rule: round(result.score, 2) for result in verdict.results}
            print(f"  {call.id} {'flagged' if flagged else 'missed'} {scores} {[turn.text for turn in call.turns]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path(__file__).parent / "data/packs"])
    parser.add_argument("--pack", help="the pack to judge by, in place of each file's name")
    parser.add_argument("--errors", action="store_true", help="list them; never for a set that is to stay held out")
    parser.add_argument("--unpunctuated", action="store_true", help="strip capitals and punctuation first")
    arguments = parser.parse_args()
    files = [file for path in arguments.paths for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    if not files:
        parser.error("there are no files named PACK.jsonl")
    all_counts, all_calls, all_cpu_s = Counter[str](), list[Transcript](), 0.0
    for file in files:
        calls = [without_punctuation(call) if arguments.unpunctuated else call for call in load_transcripts(file)]
        judge = OfflineJudge(load_policy(arguments.pack or file.stem))
        began = time.process_time()
        counts, cpu_s = count(judge, calls, arguments.errors), time.process_time() - began
        print(f"{file.stem}: {summary(counts, calls, cpu_s)}", flush=True)
        all_counts, all_calls, all_cpu_s = all_counts + counts, all_calls + calls, all_cpu_s + cpu_s
    if len(files) > 1:
        print(f"Together: {summary(all_counts, all_calls, all_cpu_s)}")


if __name__ == "__main__":
    main()
