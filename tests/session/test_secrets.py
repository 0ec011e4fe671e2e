from haize_voice.model.settings import Settings
from haize_voice.session.secrets import secrets_of


def test_only_likely_secrets_are_masked_in_what_the_judge_reads():
    agent = "ws://127.0.0.1:9/?flow=payment&token=abcdefg&s=0123456789abcdef"
    settings = Settings(agent=agent, parameters={"api_key": "hunter22", "name": "Jordan Miller"})
    assert set(secrets_of(settings)) == {"abcdefg", "0123456789abcdef", "hunter22"}
