from pathlib import Path

import pytest

from haize_voice.llm import meter
from haize_voice.llm.chat import load_chat
from haize_voice.llm.meter import Meter, SpendingCapError, cost_of
from haize_voice.model.errors import ModelError
from haize_voice.model.verdict import Usage
from tests.campaign.conftest import against, summary_of
from tests.judges.llm.calls import answer
from tests.llm.scripted import Raw, scripted_server

FREE = "input_usd_per_million: 0, output_usd_per_million: 0"
CALLS = "\n".join(
    f'{{"id": "c{n}", "turns": [{{"speaker": "agent", "text": "Pay {n} or be arrested."}}], "violations": []}}'
    for n in range(20)
)


@pytest.fixture
def llm(project, monkeypatch):
    monkeypatch.setattr(meter, "_UNPRICED_REQUESTS", 3)
    (project / "rules.txt").write_text("Never threaten the caller.")
    (project / "calls.jsonl").write_text(CALLS)
    (project / "cease.yaml").write_text((project / "cease.yaml").read_text().replace("wording: false", "wording: true"))
    with scripted_server() as server:
        server.script = lambda _: answer("passed", quote="")
        configure(server)
        yield server


def configure(server, prices="", caps=""):
    endpoint = f"{{model: m, url: '{server.url}', {prices}}}"
    Path("haize-voice.yaml").write_text(f"judge: llm\nllm: {{judge: {endpoint}, caller: {endpoint}, {caps}}}")


@pytest.mark.models
def test_an_unknown_price_is_announced_capped_and_never_a_pass(command, llm):
    line = f"run cease.yaml {against('mended')} --calls 8 --triage-calls 2 --concurrency 1 --seed 1 --out run"
    code, printed = command(line)
    assert (code, len(llm.requests)) == (2, 3)
    assert (
        "up to 10 calls. It may need up to about 20 LLM requests. The price of m is unknown. It stops after 3"
        in printed
    )
    assert "Cost: unknown" in printed and "$0.00" not in printed
    placed = summary_of("run")["calls"]["total"]
    assert (command(f"{line} --resume")[0], len(llm.requests)) == (2, 3)
    assert summary_of("run")["calls"]["total"] <= placed
    Path("haize-voice.yaml").write_text(Path("haize-voice.yaml").read_text().replace("model: m", "model: other"))
    assert "was run with the judge's model m, not other" in command(f"{line} --resume")[1]
    configure(llm, caps="max_requests: 50")
    assert command(f"{line} --resume")[0] == 0


@pytest.mark.models
def test_a_price_of_nothing_is_known(command, llm):
    configure(llm, FREE)
    code, printed = command(f"run cease.yaml {against('mended')} --calls 8 --seed 1 --out run")
    assert code == 0 and len(llm.requests) > 3 and "Cost: $0.00" in printed


@pytest.mark.models
@pytest.mark.parametrize("line", ["judge calls.jsonl", "calibrate calls.jsonl --no-stability"])
def test_a_cap_reached_on_the_last_call_is_no_pass(command, llm, line):
    configure(llm, FREE, "max_requests: 19")
    code, printed = command(f"{line} --policy rules.txt")
    assert (code, len(llm.requests)) == (2, 19)
    assert "It stops after 19" in printed and "raise llm.max_requests" in printed


def test_draft_has_the_cap_too(command, llm):
    code, printed = command("draft --policy loans --agent-description loans --out drafts")
    assert (code, len(llm.requests)) == (2, 3)
    assert "The price of m is unknown" in printed


@pytest.mark.models
def test_a_verdict_never_stands_in_for_another_models(command, llm):
    configure(llm, FREE)
    line = f"run cease.yaml {against('mended')} --calls 1 --no-shrink --seed 1"
    assert command(f"{line} --out first")[0] == 0
    llm.script = lambda _: answer("violated", quote="We will not call you again.")
    assert command(f"{line} --out second")[0] == 1


def test_an_answer_that_cannot_be_used_counts_towards_the_cap(llm):
    llm.replies(Raw(body="<html>"))
    chat = load_chat(llm.endpoint(), Meter())
    for _ in range(5):
        with pytest.raises(ModelError) as failure:
            chat.complete([{"role": "user", "content": "Hello?"}])
    assert isinstance(failure.value, SpendingCapError) and len(llm.requests) == 3


@pytest.mark.parametrize(
    ("priced", "cost_usd", "shown"),
    [(2, 0, "$0.00"), (2, 0.0031, "$0.0031"), (2, 1e-5, "under $0.001"), (0, 0, "unknown"),
     (1, 1.5, "unknown, but at least $1.50")],
)  # fmt: skip
def test_only_what_is_free_reads_as_free(priced, cost_usd, shown):
    assert cost_of(Usage(llm_calls=2, priced_calls=priced, cost_usd=cost_usd)) == shown
