"""Runs the health checks of words over calls that have no such fault, and prints every hit to be read.

Usage: python benchmarks/health_words.py [DATA], where DATA holds collections/, eva/ and harper-valley/.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.health.catalogue import with_health
from haize_voice.judges.health.spec import HealthCall
from haize_voice.model.health import HEALTH_RULES, HealthTuning
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Verdict

HERE = Path(__file__).parent
OTHERS = {name: HealthTuning(enabled=False) for name, rule in HEALTH_RULES.items() if rule.basis != "words"}


def logs(*files: Path) -> Iterator[Transcript]:
    for file in files:
        yield from load_transcripts(file, Settings().transcripts)


def eva(folder: Path) -> Iterator[Transcript]:
    for line in (folder / "faithfulness.jsonl").read_text().splitlines():
        record = json.loads(line)
        turns: list[Utterance] = []
        tools = []
        for event in record["trace"]:
            if event["event_type"] == "tool_call":
                tools.append(ToolCall(name=event["tool_name"], after_turns=len(turns)))
            elif "utterance" in event:
                is_agent = event["event_type"] == "agent_utterance"
                turns.append(Utterance(speaker="agent" if is_agent else "caller", text=event["utterance"] or ""))
        yield Transcript(id=f"eva-{record['id']}", turns=tuple(turns), tool_calls=tuple(tools))


def harper_valley(folder: Path) -> Iterator[Transcript]:
    for file in sorted((folder / "transcript").glob("*.json")):
        for words in ("human_transcript", "transcript"):
            turns = (
                Utterance(
                    speaker=one["speaker_role"],
                    text=one[words],
                    start_ms=one["start_ms"],
                    end_ms=one["start_ms"] + one["duration_ms"],
                )
                for one in json.loads(file.read_text())
            )
            yield Transcript(id=f"{file.stem} {words}", turns=tuple(turns))


def main(data: Path) -> None:
    own = [
        HERE / "data" / "collections-tuning.jsonl",
        *HERE.glob("data/packs/*.jsonl"),
        *HERE.glob("data/codes/*.jsonl"),
    ]
    sets = {
        "benchmarks/data": logs(*own),
        "collections": logs(data / "collections" / "development.jsonl"),
        "EVA": eva(data / "eva"),
        "Harper Valley": harper_valley(data / "harper-valley"),
    }
    reader, typed = load_answer_reader(None), Conditions(clock="text", ending="caller_hung_up", duration_ms=0)
    for name, calls in sets.items():
        count, with_hits, started_s = 0, 0, time.process_time()
        for log in calls:
            # A text agent is held to more signs than a log, which may hold a transcriber's marks.
            call = log if log.turns[0].start_ms is not None else log.model_copy(update={"conditions": typed})
            judged = HealthCall(call, None, Policy(rules=()), Verdict(judge="none", results=()), reader)
            hits = with_health(judged, OTHERS, {}).health_hits
            count, with_hits = count + 1, with_hits + bool(hits)
            for hit in hits:
                print(f"  {call.id} {hit.rule}: {hit.reason}\n    {hit.evidence[0].quote[:300]!r}")
        print(f"{name}: {with_hits} of {count} calls have a hit; {time.process_time() - started_s:.1f} CPU s")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HERE.parent.parent / "shared" / "data")
