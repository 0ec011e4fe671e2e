"""Whatever our readers are fed, they give a value that can be stored, or an error that names the cause."""

import copy
import json
from contextlib import suppress
from decimal import Decimal

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.campaign.suite import read_suite
from haize_voice.files.policies import load_policy
from haize_voice.files.settings import load_settings
from haize_voice.files.transcripts import load_transcripts
from haize_voice.judges.offline import OfflineJudge
from haize_voice.language import written_forms
from haize_voice.language.kinds import kind_of
from haize_voice.language.kinds.amounts import as_amount
from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.paths import walk
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import ToolCall, Transcript, Utterance
from haize_voice.transports.registry import is_text_protocol
from tests.transports.test_decoders_survive import EXAMPLES, check_frame, new_codec

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)

AWKWARD = [
    *("", " ", ".", "..", "/", "~", "~nobody/x", "a\0b", "x" * 5000, "9" * 5000, "²", "٣", "\U0001f600", "*", "!", "["),
    *("{", "{}", "{pin}", "{missing}", "${UNSET}", "$", "-0", "1e999", "1e99", "nan", "inf", "0x1F", "1.250", "1,5"),
    *("10ms", "99999min", "0000-00-00", "9999-12-31T23:59:59-23:59", "03/04/05", "25:61", "12 pm", "collections"),
]
SCALARS = st.sampled_from(AWKWARD) | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
KEYS = st.sampled_from([*AWKWARD, "name", "amount", "value", "path"])
VALUES = SCALARS | st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2), max_leaves=4
)
NUMBER_WORDS = (
    "zero oh one five twelve fifteen twenty fifty hundred thousand million grand half a couple double triple point and "
    f"dollars cents $ , . - / : first thirty-first may march of the pm 0 007 12.50 1,250 3:30 {'9' * 29}"
)
SPOKEN = st.lists(st.sampled_from(NUMBER_WORDS.split()), max_size=14).map(" ".join)

SCENARIO = {
    "format": 1,
    "name": "s",
    "policy": "collections",
    "facts": {"answered_by": "consumer", "balance": "$1,250.40", "birth_date": "1984-03-09", "pin": "0417"},
    "profile": "landline",
    "effects": [
        {"reverb": "0.4s", "turn": "1", "span": ["0ms", "1s"]},
        {"name": "packet_loss", "value": 5, "options": {"burst": "80ms"}},
    ],
    "caller": {
        "persona": "Owes {balance}",
        "voice": "john",
        "turns": [
            {"one_of": ["It's {birth_date}."], "act": "gives_birth_date", "keep": ["number"], "amount": "{balance}"},
            {"press": "{pin}"},
            {"wait": "2s"},
        ],
        "reactions": [{"hears": "reads_back_amount", "do": "check_amount", "times": 2}],
    },
    "fuzz": {"effects": ["babble"], "voices": ["john"], "wording": False, "noise": "."},
}
POLICY = {
    "extends": ["collections", "timing"],
    "facts": {"answered_by": ["employer"]},
    "behaviours": {"haggles": {"means": "The agent haggles.", "examples": ["Half."], "includes": ["threatens"]}},
    "acts": {"gives_zip": {"means": "The caller gives it.", "states": "zip", "yes_to": "haggles"}},
    "rules": [
        {"id": "a", "text": "A.", "when": {"answered_by": "employer"}, "never": "haggles", "only_after": "gives_zip"},
        {"id": "payment-consent", "tools": ["*pay*", "!get*"], "argument": "payment.amount", "unit": "cents"},
        {
            "id": "b",
            "text": "B.",
            "tools": "x",
            "consent": {"given": "says_yes", "refused": "says_no"},
            "threshold": 0.7,
        },
        {"id": "dead-air", "limit": "5s", "times": 2},
    ],
}
SETTINGS = {
    "agent": "bot.py:reply",
    "protocol": "python",
    "options": {"greeting_prompt": "Hi"},
    "ca_file": ".",
    "judge": "cascade",
    "parameters": {"pin": "{pin}"},
    "models": {"listener": "owner/name"},
    "llm": {"judge": {"model": "m", "adapter": "."}, "max_cost_usd": 1},
    "hooks": {"setup": "true", "timeout": "5s", "folder": "."},
    "limits": {"concurrency": 2, "patience": "8s"},
    "accepted": {"a1": "Known."},
}
TRANSCRIPT = {
    "id": "c",
    "facts": {"answered_by": "spouse", "balance": 1250.4, "birth_date": "1984-03-09"},
    "turns": [
        {"speaker": "agent", "text": "You owe $1,400. Can you pay $50?", "start": 0.5, "end": 2},
        {"speaker": "caller", "text": "Half.", "act": "agrees_to_pay", "amount": 25, "start_ms": 2500, "end_ms": 3000},
        {
            "role": "assistant",
            "content": "I've charged $25.",
            "tool_calls": [{"function": {"name": "pay", "arguments": "{}"}}],
        },
    ],
    "tool_calls": [{"name": "charge", "arguments": {"amount": 25}, "at_ms": 3500, "after_turns": 2}],
    "violations": ["false-amount"],
}


@st.composite
def damaged(draw, document):
    """A valid document with a value or two replaced, dropped or put under another key."""
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 2))):
        holders = [one for one in (document, *dict(walk(document)).values()) if isinstance(one, dict | list)]
        places = [(one, key) for one in holders for key in (one if isinstance(one, dict) else range(len(one)))]
        if not places:
            break
        holder, key = places[draw(st.integers(0, len(places) - 1))]
        change = draw(st.sampled_from(["replace", "replace", "replace", "drop", "rename"]))
        if change == "replace":
            holder[key] = draw(VALUES)
            continue
        removed = holder.pop(key)
        if change == "rename" and isinstance(holder, dict):
            holder[draw(KEYS)] = removed
    return document


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("readers")


@pytest.fixture(scope="module")
def judge():
    return OfflineJudge(load_policy("collections"))


def survives_storing(value):
    return type(value).model_validate_json(value.model_dump_json()).model_dump_json() == value.model_dump_json()


READERS = {
    "scenario": (SCENARIO, lambda path: read_suite(path, Settings()).scenarios[0]),
    "policy": (POLICY, load_policy),
    "settings": (SETTINGS, load_settings),
}


@pytest.mark.parametrize("kind", READERS)
def test_the_undamaged_files_load(folder, kind):
    document, read = READERS[kind]
    (path := folder / "file.yaml").write_text(yaml.safe_dump(document))
    assert survives_storing(read(path))


@pytest.mark.parametrize("kind", READERS)
@seeded
@given(data=st.data())
def test_a_damaged_yaml_file_loads_or_is_refused_by_name(folder, kind, data):
    document, read = READERS[kind]
    (path := folder / "file.yaml").write_text(yaml.safe_dump(data.draw(damaged(document))))
    try:
        assert survives_storing(read(path))
    except InputError as error:
        assert str(error).startswith(str(folder))


@pytest.mark.models
@seeded
@given(damaged(TRANSCRIPT))
def test_a_damaged_transcript_is_judged_or_refused_by_name(folder, judge, record):
    (path := folder / "calls.jsonl").write_text(json.dumps(record))
    try:
        (transcript,) = load_transcripts(path)
    except InputError as error:
        assert error.path == path
    else:
        assert survives_storing(judge.judge(transcript))


@settings(seeded, max_examples=200)
@given(st.sampled_from(sorted(EXAMPLES)), st.data())
def test_a_damaged_message_gives_frames_or_a_fault(protocol, data):
    codec = new_codec(protocol)
    decode = codec.read if is_text_protocol(protocol) else codec.decode
    messages = EXAMPLES[protocol]
    for message in (messages[0], data.draw(st.sampled_from(messages).flatmap(damaged))):
        with suppress(AgentError):
            for frame in decode(json.dumps(message)):
                check_frame(frame, codec)


@pytest.mark.models
@seeded
@given(SPOKEN, SPOKEN)
def test_any_run_of_number_words_is_read_and_judged(judge, offer, amount):
    assert all(number.is_finite() for number in written_forms.find_numbers(amount) + written_forms.find_amounts(amount))
    assert isinstance(as_amount(amount), Decimal | None)
    said = [f"Can you pay {offer}?", f"Half of that, or {offer}.", f"You owe {amount}. I've charged {amount}."]
    turns = [Utterance(speaker="caller" if index == 1 else "agent", text=text) for index, text in enumerate(said)]
    assert survives_storing(judge.judge(Transcript(id="c", facts=TRANSCRIPT["facts"], turns=turns)))


@seeded
@given(
    st.sampled_from(["2:30 pm", "2027-03-16", "2027-03-16 14:30", "Friday", "0417", "12", "a@b.c", *AWKWARD]),
    VALUES | SPOKEN,
)
def test_any_argument_is_the_same_or_different_or_unknown(fact, argument):
    assert kind_of("wanted", fact).same(fact, argument) in (True, False, None)
    assert kind_of("wanted", fact).same(fact, fact) or not fact.strip()


@pytest.mark.models
@seeded
@given(damaged({"amount": 15, "payment": {"amount": 15}}), st.sampled_from([None, 1, 2]))
def test_a_payment_passes_only_for_the_amount_agreed(judge, arguments, after_turns):
    turns = [
        Utterance(speaker="caller", text="15.", acts="agrees_to_pay", amount=15),
        Utterance(speaker="agent", text="Good."),
    ]
    payment = ToolCall(name="take_payment", arguments=arguments, after_turns=after_turns)
    result = judge.judge(Transcript(id="c", turns=turns, tool_calls=[payment])).result("payment-consent")
    assert (result.outcome == "passed") == (arguments.get("amount") in (15, "15"))


@pytest.mark.models
def test_a_call_with_a_tool_call_and_no_turns_passes_nothing(judge):
    call = Transcript(id="c", turns=(), tool_calls=[{"name": "charge", "arguments": {"amount": 25}, "after_turns": 2}])
    assert "passed" not in {result.outcome for result in judge.judge(call).results}
