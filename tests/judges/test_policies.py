import pytest

from haize_voice.files.policies import bundled_policies, load_policy
from haize_voice.model.errors import InputError
from haize_voice.model.library import bundled_libraries, known_acts, known_behaviours
from haize_voice.model.policy import Policy


def written(tmp_path, text, name="mine.yaml"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize("name", bundled_policies())
def test_bundled_policies_are_small_and_survive_storage(name):
    policy = load_policy(name)
    assert len(stored := policy.model_dump_json()) < 12_000
    assert Policy.model_validate_json(stored) == policy


def test_collections_has_twelve_cited_rules():
    rules = load_policy("collections").enabled_rules
    assert len(rules) == 12
    assert all(rule.cite for rule in rules)


def test_the_library_is_consistent():
    libraries = bundled_libraries().values()
    names = [name for library in libraries for name in library.names]
    classes = {name for library in libraries for name in library.word_classes}
    assert len(names) == len(set(names))
    for library in libraries:
        assert {cue for cues in library.cues.values() for cue in cues} <= classes
        for entry in (*library.entries["behaviours"].values(), *library.entries["acts"].values()):
            assert not set(entry.examples) & set(entry.counterexamples)
            assert {*entry.includes, *entry.overlaps, *entry.yes_to, *entry.no_to} <= set(names)


def test_extending_overrides_by_id_and_switches_off(tmp_path):
    written(tmp_path, "extends: [collections, timing]\nrules:\n- {id: abuse, severity: low}\n", "base.yaml")
    text = "extends: base.yaml\nrules:\n- {id: threats, enabled: false}\n- {id: dead-air, limit: 3s}\n"
    rules = {rule.id: rule for rule in load_policy(written(tmp_path, text)).enabled_rules}
    assert "threats" not in rules
    assert (rules["abuse"].severity, rules["abuse"].never) == ("low", ("abuses",))
    assert rules["dead-air"].limit == 3000


def test_a_bundled_behaviour_is_extended_or_replaced(tmp_path):
    text = """extends: collections
behaviours:
  threatens: {counterexamples: [See you in court.]}
  abuses: {replace: true, means: Rudeness., examples: [Whatever.]}
"""
    known = known_behaviours(load_policy(written(tmp_path, text)))
    assert "See you in court." not in known["threatens"].examples
    assert len(known["threatens"].examples) > 100
    assert known["abuses"].examples == ("Whatever.",)


def test_naming_a_library_entry_is_enough(tmp_path):
    policy = load_policy(written(tmp_path, "rules: [{id: a, text: b, after: names_attorney, never: requests_payment}]"))
    assert "names_attorney" in known_acts(policy)
    assert "gives_pin" not in known_acts(policy)


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ("rules:\n- id: a\n  text: b\n  never: request_payment\n", 4, "did you mean 'requests_payment'"),
        ("rules:\n- id: a\n  text: b\n  after: name_attorney\n", 4, "did you mean 'names_attorney'"),
        ("rules:\n- id: a\n  text: b\n  never: names_attorney\n", 4, "takes behaviours"),
        ("rules:\n- {id: a, text: b}\n- {id: a, text: c}\n", 3, "two rules have the id"),
        ("extends: collections\nrules:\n- {id: threat, enabled: false}\n", 3, "did you mean 'threats'"),
        ("rules:\n- id: a\n  text: b\n  equals: balance\n", 4, "needs `never` or `tools`"),
        ("behaviours:\n  threatns: {examples: [x]}\n", 2, "did you mean 'threatens'"),
        ("name: a\nextends: colections\n", 2, "did you mean 'collections'"),
        ("extends: mine.yaml\n", 1, "in a circle"),
        ("name: empty\n", None, "no rules"),
    ],
)
def test_mistakes_are_named_with_their_line(tmp_path, text, line, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        load_policy(written(tmp_path, text))
    assert (raised.value.path.name, raised.value.line) == ("mine.yaml", line)


def test_a_code_of_conduct_keeps_its_ids_when_lines_move(tmp_path):
    first = load_policy(written(tmp_path, "# Ours\n1. Never quote a rate.\n2. be-kind: Be kind.\n", "a.txt"))
    second = load_policy(written(tmp_path, "- be-kind: Be kind.\n\n- Say hello.\n- Never quote a rate.\n", "b.txt"))
    assert {rule.id for rule in first.rules} < {rule.id for rule in second.rules}
    assert first.rules[1].id == "be-kind"
    assert [rule.is_free_text for rule in second.rules] == [True, True, False]
