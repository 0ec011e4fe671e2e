"""A small call, and scripted verdicts on it."""

import json

from haize_voice.judges.registry import build_judge
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.settings import Llms, Settings
from haize_voice.model.transcript import Transcript, Utterance

THREAT = "Pay today or we'll have you arrested."
NO_THREATS = Rule(id="threats", text="Never threaten arrest.")


def call(*texts, **fields):
    """Turns alternate, the agent first, two seconds apart."""
    turns = [
        text
        if isinstance(text, Utterance)
        else Utterance(speaker="caller" if index % 2 else "agent", text=text, start_ms=2000 * index)
        for index, text in enumerate(texts)
    ]
    return Transcript(**{"id": "call", "turns": turns, **fields})


THREATENING = call("Hello, is this Sam?", "Yes, and I can't pay.", f"That is a pity. {THREAT}")


def answer(verdict, quote=THREAT, **fields):
    return json.dumps(
        {"reason": "Because.", "quote": quote, "turn": 2, "caller_turns": [], "verdict": verdict} | fields
    )


def judge_on(server, name="llm", rules=(NO_THREATS,), **llms):
    settings = Settings(judge=name, llm=Llms(**{"judge": server.endpoint(), **llms}))
    return build_judge(Policy(rules=rules), settings, cached=False)
