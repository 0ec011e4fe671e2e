import pytest

from haize_voice.model.custom_effect import EffectDefinition
from haize_voice.session.screening import at_once
from tests.search.rig import SCENARIO, complies, play, started

pytestmark = pytest.mark.models
OWN = EffectDefinition(source="own.py:change", fingerprint="0", parameter="value", levels=(3, 2, 1), random=True)


@pytest.mark.parametrize("name", ["guided", "random", "mcts"])
def test_a_projects_own_effect_is_searched(name):
    scenario = SCENARIO | {"custom_effects": {"own": OWN}, "fuzz": {"wording": False}}
    cases = play(started(name, scenario=scenario, spoken=True, screen=at_once(lambda *_: 0.0)), complies, 30)
    used = [effect for case in cases for effect in case.effects if effect.name == "own"]
    assert used and all(effect.definition == OWN and effect.value in OWN.levels for effect in used)
