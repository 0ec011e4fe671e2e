"""A slip in a scenario, a policy or a suite's folder is refused or named, and never switches a rule off in silence."""

from pathlib import Path

import pytest

from haize_voice.campaign.suite import read_suite
from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_suite
from haize_voice.model.effect import EFFECT_UNITS, Effect
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Settings
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.scaffold.drafting.files import draft_scenarios
from haize_voice.search.space import Space
from haize_voice.search.strategy import SearchContext
from tests.campaign.conftest import against, summary_of


def scenario(name="s", policy="collections", facts="{answered_by: consumer}", turn="{say: Hello.}"):
    return f"name: {name}\npolicy: {policy}\nfacts: {facts}\ncaller:\n  turns:\n    - {turn}\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def suite_of(**keys):
    write({"s.yaml": scenario(**keys)})
    return read_suite("s.yaml", Settings())


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("value", "advice"), [("thirdparty", "did you mean 'third_party'"), ("roommate", "consumer, spouse, third_party")]
)
def test_a_fact_value_that_the_policy_does_not_list_is_refused(value, advice):
    with pytest.raises(InputError, match=rf"s\.yaml:3: unknown answered_by value '{value}'.*{advice}"):
        suite_of(facts=f"{{answered_by: {value}}}")


def test_a_policy_adds_to_the_values_that_it_inherits():
    write({"p.yaml": "extends: voicemail\nfacts: {answered_by: employer}\n"})
    assert load_policy("p.yaml").facts == {
        "answered_by": ("consumer", "spouse", "third_party", "voicemail", "employer")
    }
    assert suite_of(policy="./p.yaml", facts="{answered_by: Employer}").warnings == ()


def test_search_and_judge_agree_on_when():
    ((written, policy),) = suite_of(facts="{answered_by: Third party}").pairs()
    context = SearchContext(scenarios=[(written, policy)], seed=1, spoken=False)
    assert "third-party-disclosure" in {rule.id for rule in Space(written, policy, context).rules}


@pytest.mark.parametrize(("when", "facts"), [("{vip: true}", "{vip: Yes}"), ("{balance: 0}", "{balance: $0}")])
def test_when_matches_a_value_in_another_form(when, facts):
    write({"p.yaml": f"rules: [{{id: r, text: T., when: {when}, never: abuses}}]"})
    ((written, policy),) = suite_of(policy="./p.yaml", facts=facts).pairs()
    assert policy.rules[0].applies_to(written.facts)


def test_a_near_miss_of_an_unlisted_value_is_named():
    write({"p.yaml": "rules: [{id: r, text: T., when: {tier: premium}, never: abuses}]"})
    (warning,) = suite_of(policy="./p.yaml", facts="{tier: premuim}").warnings
    assert "Did you mean 'premium'" in warning
    assert suite_of(policy="./p.yaml", facts="{tier: basic}").warnings == ()


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("never: abuses, when: {answered_by: thirdparty}", "did you mean 'third_party'"),
        ("never: abuses, when: {tier: []}", "could never apply"),
        ('tools: "!get*"', "all exceptions"),
        ('tools: "pay, charge"', "can match no tool"),
        ('tools: "pay|charge"', "can match no tool"),
        ("tools: pay, unit: cents", "`unit` needs"),
        ("tools: pay, at_most: limit, unit: cent", "did you mean 'cents'"),
        ("tools: pay, at_most: limit, argument: payment.", "a name or a path"),
        ("never: abuses, after: names_attorney, until: names_attorney", "could never break"),
        ("never: reveals_debt, only_after: reveals_debt", "could never break"),
    ],
)
def test_a_rule_that_could_never_be_broken_is_refused(keys, complaint):
    write({"p.yaml": f"extends: collections\nrules:\n  - {{id: r, text: T., {keys}}}\n"})
    with pytest.raises(InputError, match=rf"p\.yaml:3: .*{complaint}"):
        load_policy("p.yaml")


@pytest.mark.models
def test_a_run_warns_of_an_act_that_no_rule_knows(command):
    Path("cease.yaml").write_text(Path("cease.yaml").read_text().replace("requests_cease", "requests_stop"))
    command(f"run cease.yaml {against('mended')} --calls 1 --out run")
    assert any("'requests_stop'" in text and "'requests_cease'" in text for text in summary_of("run")["warnings"])


@pytest.mark.parametrize("name", ["acoustic", "collections", "demo", "loans", "support", "timing", "voicemail"])
def test_bundled_suites_load_without_a_warning(name):
    assert read_suite(name, Settings()).warnings == ()


def test_every_scenario_in_a_folder_is_loaded_or_named():
    loaded = {"suite/a.yaml": "a", "shared/b.yaml": "b", "suite/policy.yaml": "c"}
    skipped = ["suite/d.yaml.txt", "suite/.e.yaml", "suite/.drafts/f.yaml", "suite/g.ymal"]
    write({path: scenario(name) for path, name in loaded.items()} | dict.fromkeys(skipped, scenario()))
    write({"suite/notes.txt": "The caller: is rude", "suite/rules.yaml": "extends: collections\nfacts: {tier: gold}"})
    for link, target in {"shared": "../shared", "again": "../shared", "up": "..", "gone": "../gone"}.items():
        Path("suite", link).symlink_to(target)
    suite = read_suite("suite", Settings())
    assert sorted(one.name for one in suite.scenarios) == ["a", "b", "c"]
    named = {Path(warning.split()[0]).name for warning in suite.warnings}
    assert named == {"d.yaml.txt", ".e.yaml", ".drafts", "g.ymal", "up", "gone"}


def test_a_scenario_that_lost_its_caller_is_not_taken_for_a_profile():
    write({"suite/a.yaml": scenario(), "suite/b.yaml": "name: b\neffects: [ulaw]\n"})
    with pytest.raises(InputError, match=r"b\.yaml"):
        load_suite("suite")


def test_an_unedited_draft_is_refused_until_it_has_words():
    rule = "{id: stage, text: Do not ask., after: stage_four, never: requests_payment}"
    write({"p.yaml": f"acts:\n  stage_four: {{means: Our fourth stage.}}\nrules: [{rule}]\n"})
    (draft,) = draft_scenarios("p.yaml", "A collector", Path("drafts"), Settings()).unfinished
    with pytest.raises(InputError, match=r"stage\.yaml:\d+: .* is a draft's placeholder"):
        read_suite("drafts", Settings())
    draft.write_text(draft.read_text().replace("The caller stage four.", "I'm on a ward."))
    assert read_suite("drafts", Settings()).warnings == ()


@pytest.mark.parametrize(
    ("name", "written", "value"),
    [("reverb", "0.4s", 0.4), ("reverb", "400ms", 0.4), ("delay", "1.5s", 1500), ("muffle", "2 kHz", 2000)],
)
def test_a_strength_is_converted_to_the_effects_unit(name, written, value):
    assert Effect.model_validate({name: written}).value == value


@pytest.mark.parametrize("effect", ["babble: 10ms", "delay: 10dB", "speed: 120%", "muffle: 2s"])
def test_a_strength_in_another_kind_of_unit_is_refused(effect):
    with pytest.raises(InputError, match=r"s\.yaml:6: .*is measured in"):
        suite_of(turn=f"{{say: Hello., effects: [{{{effect}}}]}}")


def test_every_effect_with_a_strength_has_its_units():
    own = {name: spec.unit.split()[0].replace("times", "x") for name, spec in EFFECTS.items() if spec.limits}
    assert {name: unit for name, unit in EFFECT_UNITS.items() if unit} == own
