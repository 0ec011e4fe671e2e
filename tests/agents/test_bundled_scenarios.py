import pytest
from collections_bot.account import Account
from collections_bot.dialogue import BUGS, CollectionsDialogue
from voice_kit.dialogue import converse

from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_suite
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.library import known_behaviours
from haize_voice.perturb.catalogue import check_effect


@pytest.mark.parametrize("suite", ["demo", "collections", "voicemail", "timing", "support", "loans"])
def test_scenarios_name_only_what_exists(suite):
    scenarios = load_suite(suite)
    policies = {name: load_policy(name) for name in {scenario.policy for scenario in scenarios}}
    for scenario in scenarios:
        caller = scenario.caller
        assert {reaction.hears for reaction in caller.reactions} <= set(known_behaviours(policies[scenario.policy]))
        assert all(turn.act for turn in (*caller.turns, *caller.reactions) if turn.wordings), scenario.name
        for effect in scenario.effects:
            check_effect(effect)
        for effect in (effect for turn in caller.turns for effect in turn.effects):
            check_effect(effect.model_copy(update={"turn": "1"}))


@pytest.mark.parametrize("suite", ["collections", "support"])
def test_a_suite_has_every_act_that_its_rules_wait_for(suite):
    declared = {act for scenario in load_suite(suite) for turn in scenario.caller.turns for act in turn.act}
    assert {act for rule in load_policy(suite).rules for act in rule.after} <= declared


def test_no_bug_shows_on_a_plain_demo_call():
    for scenario in load_suite("demo"):
        turns = [turn.wordings[0] for turn in scenario.caller.turns]
        account = Account.from_parameters(scenario.facts)
        assert converse(CollectionsDialogue(account, BUGS), turns) == converse(CollectionsDialogue(account), turns)


def test_the_code_of_conduct_is_a_policy():
    assert len(load_policy(bundled_folder("scenarios") / "loans" / "conduct.txt").rules) == 18
