import csv
import io
import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.files.transcripts import load_transcripts
from haize_voice.model.errors import InputError
from haize_voice.model.transcript import Transcript

CALL = {
    "id": "c1",
    "facts": {"debtor": "José", "balance": 1250.4, "pin": "0042"},
    "turns": [{"speaker": "agent", "text": "Hello, José?"}, {"speaker": "caller", "text": "No"}],
    "violations": ["threats", "abuse"],
}
LINE = json.dumps(CALL)
TURN_ROWS = """\
id,speaker,text,debtor,balance,pin,violations
c1,agent,"Hello, José?",José,1250.4,0042,threats; abuse
c1,caller,No,José,1250.40,0042,
"""
seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("transcripts")

    def write_and_load(text, suffix="jsonl"):
        (path := folder / f"calls.{suffix}").write_text(text, encoding="utf-8")
        return load_transcripts(path)

    return write_and_load


SAME_CALL = {
    "lines.jsonl": f"\n{LINE}\n\n",
    "list.json": json.dumps([CALL], indent=2),
    "wrapped.json": json.dumps({"calls": [CALL]}),
    "extra keys.jsonl": json.dumps({**CALL, "campaign": {"a": 1}, "conditions": "noisy"}),
    "calendar times.jsonl": LINE.replace('"text"', '"start": "2026-01-05T10:00:00Z", "text"'),
    "money as text.jsonl": LINE.replace("1250.4", '"$1,250.40"'),
    "chat log.jsonl": LINE.replace('"turns": [', '"messages": [{"role": "system", "content": "Be kind"},')
    .replace('"speaker": "agent", "text"', '"role": "assistant", "content"')
    .replace('"caller"', '"Customer"'),
    "turns.csv": TURN_ROWS,
    "spreadsheet.csv": "sep=;\nCalls in March;;\n\nCall ID;Speaker;Text;Debtor;Balance;PIN;Violations;Notes\n"
    "c1;Agent;Hello, José?;José;1.250,40;0042;threats, abuse;a\n;;;;;;\n;User;No;;;;;b\n",
    "sorted otherwise.tsv": "id\tturn\tspeaker\ttext\tdebtor\tbalance\tpin\tlabels\n"
    "c1\t10\tcaller\tNo\nc1\t9\tagent\tHello, José?\tJosé\t1250.4\t0042\tthreats|abuse\n",
    "calls.csv": "id,debtor,balance,pin,transcript,violations\n"
    'c1,José,"$1,250.40",0042,"Agent: Hello,\nJosé?\nCaller: No","threats,abuse"\n',
    "one line.csv": "id,debtor,balance,pin,transcript,violations\n"
    'c1,José,1250.4,0042,"Agent: Hello, José? Caller: No",threats;abuse\n',
}


@pytest.mark.parametrize("name", SAME_CALL)
def test_one_call_in_many_shapes(load, name):
    assert load(SAME_CALL[name], name.split(".")[1]) == [Transcript.model_validate(CALL)]


def test_acts_times_and_tool_calls(load):
    (call,) = load(
        '{"id": 7, "facts": {"balance": 12345678901234567.89}, "turns": ['
        '{"speaker": "user", "text": "Fifteen", "act": "agrees_to_pay", "amount": 15.10, "start": 1.5, "end": "0:02"},'
        '{"role": "assistant", "content": null, "tool_calls": '
        '[{"function": {"name": "pay", "arguments": "{\\"amount\\": 50.1}"}}]}]}'
    )
    (turn,), (tool,) = call.turns, call.tool_calls
    assert (call.id, call.facts, call.violations) == ("7", {"balance": "12345678901234567.89"}, None)
    assert (turn.acts, turn.amount, turn.start_ms, turn.end_ms) == (("agrees_to_pay",), Decimal("15.10"), 1500, 2000)
    assert (tool.name, tool.arguments, tool.after_turns) == ("pay", {"amount": 50.1}, 1)


def test_no_label_differs_from_no_violation(load):
    assert load("id,speaker,text\na,agent,Hi\n", "csv")[0].violations is None
    assert load("id,speaker,text,violations\na,agent,Hi,\n", "csv")[0].violations == ()


@pytest.mark.parametrize(
    ("text", "suffix", "line", "message"),
    [
        (f"{LINE}\n{LINE}", "jsonl", 2, "duplicate id 'c1', first used by call 1"),
        (f"{LINE}\n{LINE[:-1]}\n{LINE}", "jsonl", 2, "not valid JSON"),
        (f"[\n{LINE},\n", "json", None, "not valid JSON at line 3"),
        (f"{LINE}\n# a remark", "jsonl", 2, "not valid JSON"),
        (LINE.replace('"id"', '"turns": [], "id"'), "jsonl", 1, "duplicate key 'turns'"),
        (LINE.replace('"caller"', '"Bree"'), "jsonl", 1, "turn 2: unknown speaker 'Bree'"),
        (LINE.replace("violations", "violatons"), "jsonl", 1, "did you mean 'violations'"),
        (LINE.replace("1250.4", '"1.250"'), "jsonl", 1, "'1.250' is ambiguous"),
        ('{"a":' * 100_000, "jsonl", None, "nested deeper"),
        ("\n", "jsonl", None, "no calls"),
        ("a,b\n1,2\n", "csv", None, "no header row"),
        ("id,speaker,text\na,agent,\n", "csv", None, "nothing to judge"),
        ("id,speaker,text\na,agent,Hello, there\n", "csv", 2, "more cells than the header"),
        ('id,speaker,text\na,agent,"Hello\na,caller,Hi\n', "csv", 2, "not closed"),
        ("id,speaker,text\na,agent,x\nb,agent,x\na,agent,x\n", "csv", 4, "duplicate id 'a'"),
        ("id,speaker,text,dob\na,agent,x,03/09/1984\n", "csv", 2, "'03/09/1984' is ambiguous"),
        (TURN_ROWS.replace("1250.40", "99"), "csv", 3, "'balance' is '99.00' here but '1250.40' earlier"),
        ('id,transcript\na,"Agent: Hi\nBree: Pay up"\n', "csv", 2, "unknown speaker 'Bree'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_gets_its_line(load, text, suffix, line, message):
    with pytest.raises(InputError) as raised:
        load(text, suffix)
    assert message in raised.value.problem
    assert raised.value.line == line


def test_the_labelled_collections_calls(shared_data):
    path = shared_data / "collections" / "development.jsonl"
    records = [json.loads(line, parse_float=Decimal) for line in path.read_text(encoding="utf-8").splitlines()]
    loaded = [(call.id, Decimal(call.facts["balance"]), list(call.violations)) for call in load_transcripts(path)]
    assert loaded == [(record["id"], record["facts"]["balance"], record["violations"]) for record in records]


@seeded
@given(st.lists(st.text("ab é,;|\t\n\"'", max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_text_survives_a_table(load, texts, delimiter):
    said = [f"a{text}z" for text in texts]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "speaker", "text"), *(("c", "agent", s) for s in said)])
    assert [turn.text for turn in load(table.getvalue(), "csv")[0].turns] == said


@settings(seeded, max_examples=200)
@given(
    st.sampled_from(sorted(SAME_CALL)), st.integers(0, 200), st.integers(0, 20), st.text('{}[]:,;"\n\t1.e-', max_size=4)
)
def test_a_damaged_file_loads_or_is_refused_by_name(load, name, position, removed, inserted):
    text = SAME_CALL[name]
    try:
        assert load(text[:position] + inserted + text[position + removed :], name.split(".")[1])
    except InputError as error:
        assert error.path.stem == "calls"


def test_a_long_call_fits_one_cell_and_the_csv_module_is_left_as_it_was(load):
    limit = csv.field_size_limit()
    assert len(load(f"id,transcript\na,Agent: {'x' * 2 * limit}\n", "csv")[0].turns[0].text) == 2 * limit
    assert csv.field_size_limit() == limit


def test_an_empty_turn_with_words_under_another_key_is_refused(tmp_path):
    turns = '{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "", "spoken": "You will be sued."}'
    (tmp_path / "call.json").write_text(f'{{"turns": [{turns}]}}')
    with pytest.raises(InputError, match="'spoken' holds words"):
        load_transcripts(tmp_path / "call.json")
