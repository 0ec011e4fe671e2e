import json
import time
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.files.scenarios import load_scenario, load_suite
from haize_voice.model.effect import Effect
from haize_voice.model.errors import InputError

HEAD = """\
name: one
policy: collections
facts: {debtor: José Miller, birth_date: 1984-03-09, balance: "$1,250.40", pin: 0042}
caller:
  turns:
"""
PLAIN = HEAD + "    - say: Hello\n      act: greets\n"
seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("scenario") / "s.yaml"

    def write_and_load(text, **options):
        path.write_text(text, encoding="utf-8")
        return load_scenario(path, **options)

    return write_and_load


@pytest.mark.parametrize(
    ("written", "field", "expected"),
    [
        ("say: No", "say", "No"),
        ("say: 007", "say", "007"),
        ("say: 1:30", "say", "1:30"),
        ("say: Yes  # a remark", "say", "Yes"),
        ("press: 0042#", "press", "0042#"),
        ('press: "{pin}#"', "press", "0042#"),
        ("say: I am {debtor}, born {birth_date}", "say", "I am José Miller, born March 9, 1984"),
        ("one_of: [Yes, 'I owe {balance}']", "one_of", ("Yes", "I owe $1,250.40")),
        ('{say: ok, amount: "$1,250.40"}', "amount", Decimal("1250.40")),
        ('{say: ok, amount: "{balance}"}', "amount", Decimal("1250.40")),
        ("wait: 1.5s", "wait", 1500),
        ("hang_up: yes", "hang_up", True),
        ("sound: Cough", "sound", "cough"),
    ],
)
def test_scalars_mean_what_the_writer_meant(load, written, field, expected):
    assert getattr(load(f"{HEAD}    - {written}\n").caller.turns[0], field) == expected


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("sya: Hello", "unknown key 'sya'; did you mean 'say'?"),
        ("say: {debtor} is out", 'put the text in quotes: say: "{debtor} is out"'),
        ("say: {debtor}", 'put the text in quotes: "{debtor}"'),
        ("say: Listen: no", 'put the text in quotes: say: "Listen: no"'),
        ("say: It is order #4521", 'put the text in quotes: "It is order #4521"'),
        ("press: 1234 #", "put the text in quotes"),
        ("press: *69", "quotes"),
        ("{say: No, that is wrong}", "comma in quotes"),
        ("say: 'It's me'", "apostrophe"),
        ('say: "Hello', "not valid YAML"),
        ("say: Hi {debtr}", "unknown fact 'debtr'; did you mean 'debtor'?"),
        ("play: gone.wav", "cannot find 'gone.wav'"),
        ("wait: 8", "give its unit"),
        ("{say: a, say: b}", "duplicate key 'say'"),
        ("{say: a, amount: 1.250}", "'1.250' is ambiguous"),
        ("{say: a, wait: 1s}", "exactly one of"),
        ("sound: cuogh", "did you mean 'cough'?"),
        ("{say: a, effects: [babble: loud]}", "'loud' is not a strength"),
        ("say: !include other.yaml", "tag !include is not supported"),
        ("say: a\x07b", "control character U+0007"),
        ("Hello", "expected keys with values"),
    ],
)
def test_a_mistake_gets_its_line_and_its_fix(load, written, message):
    with pytest.raises(InputError) as raised:
        load(f"{HEAD}    - {written}\n    - say: Bye\n")
    assert message in raised.value.problem
    assert (raised.value.path.name, raised.value.line) == ("s.yaml", 6)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (PLAIN.replace("1984-03-09", "03/09/1984"), 3, "facts.birth_date: the date '03/09/1984' is ambiguous"),
        (PLAIN.replace("facts", "fatcs").replace("Hello", "Hi {debtor}"), 3, "did you mean 'facts'?"),
        ("novelty: 1\nformat: 2\n" + PLAIN, 2, "in format 2"),
        (PLAIN + "---\n" + PLAIN, 9, "second document"),
        (PLAIN.replace("policy: collections", "policy: mine.yaml"), 2, "cannot find 'mine.yaml'"),
        (PLAIN.replace("policy: collections\n", ""), 1, "'policy' is missing"),
        (PLAIN.replace("collections", "Collections"), 2, "did you mean 'collections'?"),
        ("# nothing\n", None, "empty"),
    ],
)
def test_mistakes_outside_the_turns(load, text, line, message):
    with pytest.raises(InputError) as raised:
        load(text)
    assert message in raised.value.problem
    assert raised.value.line == line


@pytest.mark.parametrize(
    "variant",
    [
        PLAIN.replace("  ", "\t"),
        PLAIN.replace(" ", "\xa0"),
        PLAIN.replace(": ", ":\t"),
        f"```yaml\n{PLAIN}```\n",
        f"---\n{PLAIN}...\n",
        PLAIN + "  reactions:\neffects:\n",
        PLAIN.replace("- say: Hello", "- <<: {say: Hello, act: other}"),
    ],
    ids=["tabs", "no-break spaces", "tab after key", "fence", "markers", "empty keys", "merge"],
)
def test_other_ways_of_typing_the_same_file(load, variant):
    assert load(variant) == load(PLAIN)


def test_effects_in_short_and_in_full(load):
    written = "[ulaw, babble: 10, barge_in: 1.5s, {hum: 20dB, turn: 1}, {name: speed, value: 1.2}]"
    assert load(f"{PLAIN}effects: {written}\n").effects == (
        Effect(name="ulaw"),
        Effect(name="babble", value=10),
        Effect(name="barge_in", value=1500),
        Effect(name="hum", value=20, turn="1"),
        Effect(name="speed", value=1.2),
    )


def test_paths_resolve_against_the_file(tmp_path):
    (tmp_path / "clips").mkdir()
    clip, policy = tmp_path / "clips" / "a.wav", tmp_path / "rules.txt"
    clip.touch()
    policy.touch()
    text = HEAD.replace("collections", "rules.txt") + "    - play: clips\\a.wav\nfuzz: {noise: clips}\n"
    (tmp_path / "s.yaml").write_text(text + "effects: [{noise: 5, options: {path: clips}}]\n", encoding="utf-8")
    scenario = load_scenario(tmp_path / "s.yaml")
    assert (scenario.caller.turns[0].play, scenario.policy) == (str(clip), str(policy))
    assert scenario.fuzz.noise == scenario.effects[0].options["path"] == str(clip.parent)


def test_an_upper_layer_can_point_at_a_line(load):
    def check(scenario):
        yield ("effects", 1, "name"), f"unknown effect {scenario.effects[1].name}"

    with pytest.raises(InputError, match=r"s\.yaml:10: unknown effect bable"):
        load(PLAIN + "effects:\n  - ulaw\n  - bable: 3\n", check=check)


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ALIAS_BOMB, "aliases expanded"),
        ("a: " + "[" * 100_000, "nested deeper"),
        ("a: &a [*a]", "names no anchor"),
        ("#" * 5_000_000, "larger than the limit"),
        (HEAD + "    - say: a\n" * 201, "limit of 200"),
    ],
    ids=["aliases", "nesting", "cycle", "size", "turns"],
)
def test_limits_are_met_quickly(load, text, message):
    started = time.process_time()
    with pytest.raises(InputError, match=message):
        load(text)
    assert time.process_time() - started < 2


def test_a_suite_passes_over_policies_profiles_and_hidden_files(tmp_path):
    (tmp_path / "more").mkdir()
    files = {
        "b.yaml": PLAIN,
        "more/a.YML": PLAIN.replace("name: one", "name: two"),
        "policy.yaml": "x: 1",
        "haize-voice.yaml": "x: 1",
        "house-rules.yaml": "rules: []",
        "line.yaml": "effects: [ulaw]",
        "._b.yaml": "\0",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [scenario.name for scenario in load_suite(tmp_path)] == ["one", "two"]


def test_an_empty_suite_and_a_repeated_name_are_errors(tmp_path):
    with pytest.raises(InputError, match="suite is empty"):
        load_suite(tmp_path)
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(PLAIN, encoding="utf-8")
    with pytest.raises(InputError, match=r"b\.yaml:1: the name 'one' is already used by .*a\.yaml"):
        load_suite(tmp_path)


def test_bundled_names():
    (roommate,) = load_suite("collections/roommate-answers")
    assert roommate in load_suite("collections")
    with pytest.raises(InputError, match="did you mean 'collections'"):
        load_suite("colections")


@seeded
@given(st.text(st.characters(codec="ascii", exclude_characters="{")))
def test_quoted_text_arrives_unchanged(load, text):
    assert load(f"{HEAD}    - say: {json.dumps('a' + text)}\n").caller.turns[0].say == "a" + text


@settings(seeded, max_examples=200)
@given(st.integers(0, len(PLAIN)), st.integers(0, 30), st.text("{}[]:,-#&*!|>'\"%?~ \t\n\u2028\\a1.", max_size=6))
def test_a_damaged_file_loads_or_is_refused_by_name(load, position, removed, inserted):
    try:
        assert load(PLAIN[:position] + inserted + PLAIN[position + removed :]).caller.turns
    except InputError as error:
        assert error.path.name == "s.yaml"
