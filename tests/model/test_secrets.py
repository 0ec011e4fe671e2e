import base64

import pytest

from haize_voice.model.errors import InputError
from haize_voice.model.overrides import with_agent, with_entries
from haize_voice.model.secrets import is_secret_name, mask, public_settings, public_url, secrets_of
from haize_voice.model.settings import Settings
from haize_voice.transports.registry import check_target

OWN = Settings(
    agent="https://agent.example/hook/7f3a9c1e5b2d48f0a6c4/chat",
    protocol="http",
    headers={"Authorization": "Bearer ${KEY}", "X-Tenant": "acme"},
    options={"auth_token": "hunter22", "body": {"k": "${KEY}"}, "stream_url": "wss://agent.example/s", "reply": "text"},
    parameters={"api_key": "hunter33", "account_key": "{account}", "authorised_amount": "450.00"},
)


def test_what_counts_as_a_secret(monkeypatch):
    for name, value in {
        "KEY": "from-environment\n",
        "LIMIT": "450.00",
        "FIRM": "Acme Bank",
        "PASS": "two words",
    }.items():
        monkeypatch.setenv(name, value)
    settings = Settings(
        agent="ws://robert:s3cret%21@127.0.0.1:9/7f3a9c1e5b2d/?flow=payment&token=abcdefg&s=0123456789abcdef",
        headers={"X-One": "${KEY}", "Cookie": "sid=cookie-one; theme=x", "X-Other": "Zx81Qp0aLm42"},
        options={"body": {"login": {"password": "nested-one"}}},
        parameters={"name": "Jordan Miller", "auth_limit": "${LIMIT}", "firm": "${FIRM}", "p": "${PASS}"},
    )
    assert secrets_of(settings) == {
        *("s3cret!", base64.b64encode(b"robert:s3cret!").decode(), "7f3a9c1e5b2d", "abcdefg", "0123456789abcdef"),
        *("from-environment", "sid=cookie-one; theme=x", "cookie-one", "Zx81Qp0aLm42", "nested-one", "two words"),
    }


def test_what_a_hook_or_a_header_reads_from_the_environment_is_a_secret(monkeypatch):
    for name, value in {"ONE": "hook-one", "DB_PASSWORD": "hook-two", "WORDS": "open sesame"}.items():
        monkeypatch.setenv(name, value)
    settings = Settings(hooks={"setup": "$PWD/reset ${ONE} $DB_PASSWORD $HOME"}, headers={"X-Door": "${WORDS}"})
    assert secrets_of(settings) == {"hook-one", "hook-two", "open sesame"}


def test_names_are_read_by_whole_words():
    assert all(map(is_secret_name, ["Authorization", "authToken", "X-API-Key", "apikey", "DB_PASSWORD", "key2"]))
    assert not any(map(is_secret_name, ["authorised_amount", "author", "keyword", "max_tokens", "passenger"]))


def test_a_secret_is_found_however_it_is_escaped():
    assert mask('a%2Fb%20%22cd, A/B "CD, a/b \\"cd, a%2Fb+%22cd, none', ['a/b "cd', "none"]) == "***, " * 4 + "none"


@pytest.mark.parametrize(
    "token",
    ["FAKE7f3a9c1e5b2d48f0a6c4", "0b9c2f1e-1111-4222-8333-444455556666", "bot123456:ABC-DEF1234ghIkl",
     "sk-FAKE0123456789", "xKq-PzLmW_aRtYvBnQsDfg", "token/abc123"],
)  # fmt: skip
def test_a_token_in_a_path_is_hidden(token):
    shown = public_url(f"https://agent.example/v1/{token}/chat")
    assert shown == f"https://agent.example/v1/{'token/' * ('/' in token)}***/chat" == public_url(shown)


@pytest.mark.parametrize(
    "path", ["v1/chat/completions", "collections-agent-v2-staging", "auth/stream", "oauth2/v1", "ws/+15551234567",
             "token/${TOKEN}", "api/2024-10-01/mediaStreamHandler"],
)  # fmt: skip
def test_an_ordinary_path_stays(path):
    assert public_url(f"wss://agent.example/{path}") == f"wss://agent.example/{path}"


@pytest.mark.parametrize(
    "other",
    ["https://other.example/", "http://agent.example/", "https://agent.example:8443/", "bot.py:reply", "${UNSET}"],
)
def test_another_agent_gets_no_credentials(other):
    moved = with_agent(OWN, other)
    assert (moved.agent, moved.headers, moved.options) == (other, {}, {"reply": "text"})
    assert moved.parameters == {"account_key": "{account}", "authorised_amount": "450.00"}


def test_the_settings_own_agent_keeps_them():
    assert with_agent(OWN, "wss://agent.example:443/media", "twilio").headers == OWN.headers
    assert with_agent(OWN.model_copy(update={"agent": None}), "https://other.example/").headers == OWN.headers
    assert with_agent(OWN, public_url(OWN.agent)) == OWN
    assert with_entries(OWN.parameters, {"api_key": "***"}) == OWN.parameters


def test_public_settings_keep_names_and_hide_secrets():
    public = public_settings(OWN.model_copy(update={"headers": OWN.headers | {"X-Access": "hunter44"}}))
    assert public.headers == {"Authorization": "Bearer ${KEY}", "X-Tenant": "acme", "X-Access": "***"}
    assert public.options == OWN.options | {"auth_token": "***"}
    assert public.parameters == OWN.parameters | {"api_key": "***"}


@pytest.mark.parametrize(
    ("hidden", "named"),
    [
        ({"agent": "http://127.0.0.1:9/***/chat"}, "the agent's address"),
        ({"agent": "http://127.0.0.1:9/?key=***"}, "the agent's address"),
        ({"headers": {"Authorization": "Bearer ***"}}, "the header Authorization"),
        ({"options": {"body": {"key": "***", "say": "{text}"}}}, "the option body"),
        ({"parameters": {"key": "***"}}, "the parameter key"),
    ],
)
def test_a_hidden_secret_must_be_filled_in(hidden, named):
    with pytest.raises(InputError, match=f"{named} has .* fill the secret in"):
        check_target(Settings(**{"agent": "http://127.0.0.1:9/", "protocol": "http", **hidden}))
