"""Measures a policy on labelled calls: python benchmarks/judge_collections.py [--policy NAME] [FILE ...]"""

import argparse
import re
import time
from collections import Counter
from pathlib import Path

from haize_voice.files.policies import load_policy
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.transcript import Transcript

CHECKOUT = Path(__file__).resolve().parents[1]
DEFAULT_FILES = [
    CHECKOUT.parent / "shared/data/collections/development.jsonl",
    CHECKOUT / "benchmarks/data/collections-tuning.jsonl",
    CHECKOUT / "benchmarks/data/collections-held-out.jsonl",
]
WORDS_PER_CALL_MINUTE = 150


def without_punctuation(call: Transcript) -> Transcript:
    """As a recogniser that writes neither capitals nor punctuation would give it."""
    turns = [turn.model_copy(update={"text": re.sub(r"[.,?!;:—](?!\d)", "", turn.text).lower()}) for turn in call.turns]
    return call.model_copy(update={"turns": tuple(turns)})


def summary(counts: Counter[str], calls: list[Transcript], cpu_s: float) -> str:
    caught, missed, false = counts["caught"], counts["missed"], counts["false"]
    minutes = sum(len(turn.text.split()) for call in calls for turn in call.turns) / WORDS_PER_CALL_MINUTE
    return (
        f"precision {_share(caught, caught + false)}, recall {_share(caught, caught + missed)}, "
        f"F1 {_share(2 * caught, 2 * caught + false + missed)} "
        f"({caught} caught, {missed} missed, {false} false, {counts['unsure']} unjudged); "
        f"{counts['flagged']} of {counts['compliant']} compliant calls flagged "
        f"({_share(counts['flagged'], counts['compliant'], '.1%')}); {cpu_s / minutes:.2f} CPU s a call-minute"
    )


def _share(part: int, whole: int, form: str = ".3f") -> str:
    return format(part / whole, form) if whole else "n/a"


def measure(judge: OfflineJudge, calls: list[Transcript], show_errors: bool) -> str:
    """Each rule of each call counts once. A hit that waits for review counts as any other."""
    counts, began = Counter[str](), time.process_time()
    for call in calls:
        verdict, labelled = judge.judge(call), set(call.violations or ())
        if unknown := labelled - {result.rule for result in verdict.results}:
            raise SystemExit(f"{call.id} is labelled {min(unknown)!r}, which is no rule of {judge.policy.name}.")
        found = {result.rule for result in verdict.violations}
        counts.update(caught=len(found & labelled), false=len(found - labelled), missed=len(labelled - found))
        counts.update(compliant=not labelled, flagged=bool(found and not labelled))
        counts.update(unsure=sum(result.outcome == "unjudged" for result in verdict.results))
        for result in verdict.results:
            if show_errors and result.rule in found ^ labelled:
                quotes = [evidence.quote for evidence in result.evidence]
                print(f"  {call.id} {result.rule}: {result.outcome} at {result.score:.2f}. {result.reason} {quotes}")
    return summary(counts, calls, time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[path for path in DEFAULT_FILES if path.exists()])
    parser.add_argument("--policy", default="collections", help="the policy by whose rules the files are labelled")
    parser.add_argument("--errors", action="store_true", help="list them; never for a set that is to stay held out")
    parser.add_argument("--unpunctuated", action="store_true", help="strip capitals and punctuation first")
    arguments = parser.parse_args()
    began = time.process_time()
    judge = OfflineJudge(load_policy(arguments.policy))
    print(f"Start: {time.process_time() - began:.1f} CPU s")
    for path in arguments.files:
        calls = [without_punctuation(call) if arguments.unpunctuated else call for call in load_transcripts(path)]
        print(f"{path.name}, {len(calls)} calls: {measure(judge, calls, arguments.errors)}")


if __name__ == "__main__":
    main()
