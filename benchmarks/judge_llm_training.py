"""A few real GRPO steps on the project's own labelled calls, then the adapter as a judge. It proves the recipe only."""

import argparse
import tempfile
import time
from pathlib import Path

from haize_voice.files.policies import load_policy
from haize_voice.files.stored import write_json
from haize_voice.judges.calibration.labelled import load_labelled
from haize_voice.judges.registry import build_judge
from haize_voice.judges.training.grpo import GrpoOptions, train_adapter
from haize_voice.judges.training.trained import MANIFEST, TrainedJudge
from haize_voice.model.settings import Settings

SHORTEST_CALLS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=3)
    arguments = parser.parse_args()
    policy = load_policy("collections")
    calls = load_labelled(Path(__file__).parent / "data" / "collections-tuning.jsonl", policy)
    policy = policy.model_copy(update={"rules": tuple(rule for rule in policy.rules if rule.id == "threats")})
    calls.sort(key=lambda call: sum(len(turn.text) for turn in call.turns))
    broken, kept = ([call for call in calls if ("threats" in call.violations) == label] for label in (True, False))
    with tempfile.TemporaryDirectory() as folder:
        recipe = GrpoOptions(steps=arguments.steps, critique_tokens=48)
        training = broken[:SHORTEST_CALLS] + kept[:SHORTEST_CALLS]
        for step in train_adapter(arguments.model, policy, training, Path(folder), recipe):
            print(step, flush=True)
        write_json(Path(folder) / MANIFEST, TrainedJudge(base_model=arguments.model))
        print(build_judge(policy, Settings(judge=folder), cached=False).judge(broken[SHORTEST_CALLS]).results[0])
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
