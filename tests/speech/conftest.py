import pytest

from haize_voice.speech.synthesis import Synthesiser


@pytest.fixture(scope="session")
def speak():
    return Synthesiser().speak
