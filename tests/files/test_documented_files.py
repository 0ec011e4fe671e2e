"""The examples in the manual load as it says."""

import re
from pathlib import Path

from haize_voice.files.scenarios import load_scenario
from haize_voice.files.transcripts import load_transcripts
from haize_voice.perturb.catalogue import check_effect

DOCS = Path(__file__).resolve().parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_scenario_examples(tmp_path):
    (path := tmp_path / "s.yaml").write_text("".join(examples("scenarios.md", "yaml")), encoding="utf-8")
    scenario = load_scenario(path)
    assert scenario.caller.turns[1].say == "It's March 9, 1984."
    assert len(scenario.effects) == 5
    for effect in scenario.effects:
        check_effect(effect)


def test_the_transcript_examples(tmp_path):
    written = [*examples("recordings.md", "json"), *examples("recordings.md", "csv")]
    assert len(written) == 3
    for text in written:
        (path := tmp_path / "calls.txt").write_text(text, encoding="utf-8")
        (call,) = load_transcripts(path)
        assert (call.facts["answered_by"], call.turns[1].text) == ("third_party", "He's out.")
