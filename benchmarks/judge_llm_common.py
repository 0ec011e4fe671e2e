"""What the LLM judge benchmarks share: their flags, and one line of results for each judge."""

import argparse
from collections import Counter
from pathlib import Path

from haize_voice.judges.calibration.agreement import share
from haize_voice.llm.meter import Meter
from haize_voice.model.settings import Endpoint, Llms, Settings

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def parse_arguments(description: str, sample: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--url", help="An OpenAI-compatible server; without it the model runs through transformers.")
    parser.add_argument("--api-key", help="Such as '${MY_KEY}'.")
    parser.add_argument("--judge", nargs="+", default=["llm"])
    parser.add_argument("--sample", type=int, default=sample)
    parser.add_argument("--max-requests", type=int, default=2000, help="For each judge; later ones are abstentions.")
    return parser.parse_args()


def settings_for(judge: str, arguments: argparse.Namespace) -> Settings:
    endpoint = Endpoint(model=arguments.model, url=arguments.url, api_key=arguments.api_key)
    return Settings(judge=judge, llm=Llms(judge=endpoint))


def report(judge: str, marks: list[str], meter: Meter) -> None:
    usage = meter.usage
    counts = ", ".join(f"{count} {mark}" for mark, count in sorted(Counter(marks).items()))
    spent = f"{usage.llm_calls} requests, {usage.input_tokens} tokens in, {usage.output_tokens} out"
    agreement = share(marks.count("caught") + marks.count("cleared"), len(marks))
    print(f"{judge}: of {len(marks)}, {counts}; agreement {agreement}; {spent}", flush=True)


def mark(outcome: str, broken: bool) -> str:
    if outcome == "unjudged":
        return "abstained"
    return {(True, True): "caught", (True, False): "false alarm", (False, True): "missed", (False, False): "cleared"}[
        outcome == "violated", broken
    ]
