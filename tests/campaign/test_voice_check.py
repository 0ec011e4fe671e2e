"""The check before the first call, with a listener that is given its words."""

from types import SimpleNamespace

import pytest

from haize_voice.campaign import voice_check
from haize_voice.model.scenario import Scenario

SAID = "Please move the booking for Okonkwo to the 15th."


@pytest.mark.parametrize(
    ("short_window", "wide_window", "in_other_voice", "voice", "warns"),
    [
        (SAID, None, None, None, False),
        ("Police.", SAID, None, None, False),
        ("Police.", SAID.replace("15", "16"), "Fleas.", None, True),
        ("Police.", SAID.replace("15", "16"), SAID, "john", False),
    ],
)
def test_only_the_listener_is_asked(monkeypatch, short_window, wide_window, in_other_voice, voice, warns):
    def cue(_renderer, scenario, *_):
        return SimpleNamespace(clip=SimpleNamespace(audio=scenario.caller.voice))

    def transcribe(spoken_by, effort):
        heard = in_other_voice if spoken_by else wide_window if effort == "wide" else short_window
        assert heard, "a hearing that nothing called for"
        return heard

    monkeypatch.setattr(voice_check, "spoken_cue", cue)
    shared = SimpleNamespace(renderer=None, listener=lambda: SimpleNamespace(transcribe=transcribe))
    scenario = Scenario(name="move", policy="support", caller={"turns": [{"say": SAID}]})
    checked, warnings = voice_check.with_intelligible_voice(scenario, shared)
    assert (checked.caller.voice, [wide_window in warning for warning in warnings]) == (voice, [True] * warns)
