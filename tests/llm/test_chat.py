import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from haize_voice.llm.chat import load_chat
from haize_voice.llm.meter import Meter, SpendingCapError
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.settings import Endpoint
from tests.llm.scripted import Raw, completion

HELLO = [{"role": "user", "content": "Hello?"}]
KEY = "sk-test-0123456789"


def test_tokens_and_cost_are_metered(server):
    meter = Meter()
    chat = load_chat(server.endpoint(input_usd_per_million=2, output_usd_per_million=10), meter)
    assert chat.complete(HELLO).text == "Hello."
    assert server.paths == ["/v1/chat/completions"]
    assert (meter.usage.llm_calls, meter.usage.input_tokens, meter.usage.output_tokens) == (1, 100, 10)
    assert meter.usage.cost_usd == pytest.approx(0.0003)


def test_only_repeatable_requests_are_cached_and_hits_are_free(server):
    chat = load_chat(server.endpoint())
    chat.complete(HELLO)
    again = chat.complete(HELLO)
    assert (again.text, again.usage.llm_calls, len(server.requests), chat.meter.usage.llm_calls) == ("Hello.", 0, 1, 1)
    for seed in (None, None, 1, 1, 2):
        chat.complete(HELLO, temperature=0.7, seed=seed)
    load_chat(server.endpoint(model="another")).complete(HELLO)
    assert len(server.requests) == 6


def test_ambient_openai_settings_are_ignored(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/ambient")
    load_chat(server.endpoint()).complete(HELLO)
    assert "ambient" not in str(server.headers + server.paths)
    assert "Authorization" not in server.headers[0]


def test_the_key_is_sent_but_reaches_no_error_or_cache(server, monkeypatch, tmp_path):
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    chat = load_chat(server.endpoint(api_key="${MY_KEY}"))
    server.replies(Raw(401, f"bad key {KEY}"), f"Your key is {KEY}.")
    with pytest.raises(ModelError, match=r"401.*check api_key") as failure:
        chat.complete(HELLO)
    assert KEY not in str(failure.value) + chat.complete(HELLO).text
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Your key is" not in stored


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"url": ""}, "http or https"),
        ({"url": "not a url"}, "http or https"),
        ({"api_key": "${NO_SUCH_VARIABLE}"}, "NO_SUCH_VARIABLE is not set"),
        ({"api_key": "two\nlines"}, "cannot carry"),
        ({"adapter": "folder"}, "for a local model"),
    ],
)
def test_bad_endpoints_are_refused_before_any_request(server, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        load_chat(server.endpoint(**settings))


def test_passing_failures_are_retried(server):
    server.replies(Raw(429, headers={"Retry-After": "0"}), Raw(503), "At last.")
    assert load_chat(server.endpoint()).complete(HELLO).text == "At last."


def test_a_server_that_stays_down_is_left_to_rest(server):
    server.replies(Raw(500, "on fire"))
    chat = load_chat(server.endpoint())
    for _ in range(3):
        with pytest.raises(ModelError, match="500 'on fire'"):
            chat.complete(HELLO)
    assert len(server.requests) == 4


def test_a_closed_port_is_named(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"{url}/chat/completions did not answer"):
            load_chat(server.endpoint(url=url)).complete(HELLO)


def test_a_redirect_is_not_followed(server):
    server.replies(Raw(307, headers={"Location": server.url + "/elsewhere"}))
    with pytest.raises(ModelError, match="307"):
        load_chat(server.endpoint()).complete(HELLO)
    assert len(server.requests) == 1


@pytest.mark.parametrize("body", ["<html>", [], {"choices": []}, {"choices": [{"message": {"content": 3}}]}])
def test_what_is_no_completion_is_an_error(server, body):
    server.replies(Raw(body=body))
    with pytest.raises(ModelError, match="not a chat completion"):
        load_chat(server.endpoint()).complete(HELLO)


def test_options_that_a_server_refuses_are_given_up_once(server):
    def fussy(request):
        if "max_tokens" in request:
            return Raw(400, "Unsupported parameter: 'max_tokens'")
        return Raw(400, "no") if "logprobs" in request else "Fine."

    server.script = fussy
    chat = load_chat(server.endpoint(), cached=False)
    for _ in range(2):
        assert chat.complete(HELLO, max_tokens=9, probabilities=True, json_schema={"type": "object"}).text == "Fine."
    assert len(server.requests) == 4
    assert server.requests[-1]["max_completion_tokens"] == 9
    assert "response_format" in server.requests[-1]


def test_a_prompt_that_is_too_long_costs_no_options(server):
    server.replies(Raw(400, "exceeds the context size"), "Fine.")
    chat = load_chat(server.endpoint())
    with pytest.raises(ModelError, match="context size"):
        chat.complete(HELLO, probabilities=True)
    chat.complete(HELLO, probabilities=True)
    assert server.requests[-1]["logprobs"] is True


def test_a_reasoning_model_gets_room_to_think(server):
    server.script = lambda request: (
        "<think>Hm.</think> Yes." if request["max_tokens"] > 1000 else completion("<think>Hm", "length")
    )
    answer = load_chat(server.endpoint()).complete(HELLO)
    assert (answer.text, answer.usage.llm_calls) == ("Yes.", 2)


def test_logprobs_refused_with_403_are_given_up_and_a_bad_key_is_not_retried(server):
    refusal = Raw(403, "You are not allowed to request logprobs from this model")
    server.script = lambda request: refusal if "logprobs" in request else "Fine."
    assert load_chat(server.endpoint()).complete(HELLO, probabilities=True).text == "Fine."
    server.replies(Raw(403, "Forbidden"))
    with pytest.raises(ModelError, match="check api_key"):
        load_chat(server.endpoint()).complete(HELLO, probabilities=True)
    assert len(server.requests) == 3


def test_no_more_alternatives_are_asked_for_than_azure_allows(server):
    load_chat(server.endpoint()).complete(HELLO, probabilities=True)
    assert server.requests[0]["top_logprobs"] <= 5


def _cut_off_with(**message):
    return Raw(body={"choices": [{"message": message, "finish_reason": "length"}]})


@pytest.mark.parametrize(
    "out_of_tokens",
    [
        Raw(400, "Could not finish the message because max_tokens or model output limit was reached."),
        completion('<think>Hm.</think>{"verdict": "pa', "length"),
        _cut_off_with(content='{"verdict": "pa', reasoning_content="Hm."),
    ],
)
def test_every_way_of_running_out_while_reasoning_gets_more_room(server, out_of_tokens):
    server.script = lambda request: "Yes." if request["max_tokens"] > 1000 else out_of_tokens
    assert load_chat(server.endpoint()).complete(HELLO).text == "Yes."


def test_the_room_to_think_shrinks_to_fit_a_small_context(server):
    def small(request):
        if request["max_tokens"] > 4000:
            return Raw(400, "'max_tokens' or 'max_completion_tokens' is too large")
        return "Yes." if request["max_tokens"] > 1000 else completion("", "length")

    server.script = small
    chat = load_chat(server.endpoint(), cached=False)
    assert [chat.complete(HELLO).text for _ in range(2)] == ["Yes.", "Yes."]
    assert [request["max_tokens"] for request in server.requests] == [256, 8448, 4352, 2304, 2304]


def test_an_answer_that_was_cut_off_is_not_kept(server):
    server.replies(completion("Half an", "length"), "A whole answer.")
    chat = load_chat(server.endpoint())
    assert [chat.complete(HELLO).text for _ in range(2)] == ["Half an", "A whole answer."]


def test_a_prompt_that_the_server_cut_is_an_error(server):
    server.replies(Raw(body={"choices": [{"message": {"content": "Fine."}}], "usage": {"prompt_tokens": 4096}}))
    chat = load_chat(server.endpoint())
    assert chat.complete([{"role": "user", "content": "Yes, sir. " * 1000}]).text == "Fine."
    with pytest.raises(ModelError, match=r"read only 4096 tokens.*OLLAMA_CONTEXT_LENGTH"):
        chat.complete([{"role": "user", "content": "Yes, sir. " * 1100}])


@pytest.mark.parametrize(
    "content",
    ["Let me see.</think>\nYes.", [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Yes."}]],
)
def test_reasoning_is_left_out_of_the_text(server, content):
    server.replies(completion(content))
    assert load_chat(server.endpoint()).complete(HELLO).text == "Yes."


def test_threads_together_stay_under_the_cap(server):
    meter = Meter(max_cost_usd=0.035)
    chat = load_chat(server.endpoint(output_usd_per_million=1000), meter, cached=False)
    with ThreadPoolExecutor(8) as pool:
        attempts = [pool.submit(chat.complete, HELLO, max_tokens=10) for _ in range(8)]
    assert sum(isinstance(attempt.exception(), SpendingCapError) for attempt in attempts) == 5
    assert meter.usage.cost_usd == pytest.approx(0.03)
    assert len(server.requests) == 3


def test_a_server_that_counts_nothing_still_costs(server):
    server.replies(Raw(body={"choices": [{"message": {"content": "Hello there."}}]}))
    assert load_chat(server.endpoint(input_usd_per_million=1)).complete(HELLO).usage.cost_usd > 0


def test_a_local_model_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelError, match="`transformers` extra"):
        load_chat(Endpoint(model="some/model"))
