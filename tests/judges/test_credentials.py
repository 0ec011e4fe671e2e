import json

import pytest

from haize_voice.files.scenarios import load_scenario
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.rules.credentials import credentials_given
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Behaviour
from haize_voice.model.transcript import Transcript

ACTS = {"gives_detail": Behaviour(means="The caller gives the detail on file.", states="on_file")}


@pytest.mark.parametrize(
    ("on_file", "right", "wrong"),
    [
        ("RB05521", "R B zero double five two one.", "R D zero double five two one."),
        ("Marsh", "That's M-A-R-S-H.", "That's M-A-R-T-I-N."),
        ("lee_park@example.org", "Lee underscore Park at example.org.", "Lee dot Park at example dot org."),
        ("8883", "Treble eight three.", "Double eight three."),
        ("2025550147", "Two oh two, 555, oh one forty-seven.", "202-555-0174"),
    ],
)
def test_a_credential_verifies_as_people_say_it(on_file, right, wrong):
    call = Transcript(id="", facts={"on_file": on_file}, turns=())
    assert [credentials_given(ACTS, call, [said])["on_file"] for said in (right, wrong)] == [1, 0]


def test_files_declare_kinds_that_their_values_fit(tmp_path):
    record = {"facts": {"table": "12"}, "kinds": {"table": "code"}, "turns": [{"speaker": "agent", "text": "Hi."}]}
    (tmp_path / "calls.jsonl").write_text(json.dumps(record))
    [call] = load_transcripts(tmp_path / "calls.jsonl")
    assert call.kind_of("table").name == "code"
    for kinds, problem in (("{table: date}", "cannot be read as the kind date"), ("{tabel: code}", "table")):
        (tmp_path / "s.yaml").write_text(f"name: s\nfacts: {{table: 12}}\nkinds: {kinds}\ncaller: {{goal: A table.}}")
        with pytest.raises(InputError, match=problem):
            load_scenario(tmp_path / "s.yaml")
