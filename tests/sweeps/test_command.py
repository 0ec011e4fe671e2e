"""The command against a real agent, with the real models."""

import json

import pytest

from haize_voice.scaffold.bundled_agents import find_bundled, serving

pytestmark = pytest.mark.models


def test_a_small_sweep_is_stored_and_rebuilt(cli, tmp_path):
    with serving(find_bundled("collections"), hardened=True) as url:
        flags = ["--effect", "babble", "--levels", "1", "--profile", "landline", "--seed", "1", "--out", "swept"]
        swept = cli("sweep", "acoustic", "-k", "lost-no and not lost-not", "--agent", f"{url}/?token=hunter2", *flags)
    assert swept.returncode == 0, swept.stderr
    assert "speech is unintelligible from babble at 0 dB" in swept.stdout
    assert "more left out by -k" in swept.stdout
    text = (tmp_path / "swept" / "sweep.json").read_text()
    clean, landline, _ = (point["trials"] for point in json.loads(text)["points"])
    assert [trial["grade"] for trial in clean + landline] == ["passed", "passed"]
    assert not any(private in text for private in ("hunter2", "127.0.0.1", '"/'))

    summary = tmp_path / "swept" / "summary.json"
    before = summary.read_text()
    rebuilt = cli("report", "swept")
    assert (rebuilt.stdout, summary.read_text()) == (swept.stdout, before)
