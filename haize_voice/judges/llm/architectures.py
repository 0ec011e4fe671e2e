"""The named LLM judges, each built from a judging model and a verifying one."""

from collections.abc import Callable

from haize_voice.judges.llm.debate import debate
from haize_voice.judges.llm.question import Unit
from haize_voice.judges.llm.rubric import rubric
from haize_voice.judges.llm.units import single, verified, vote
from haize_voice.llm.chat import Chat

_MEMBERS = 3

ARCHITECTURES: dict[str, Callable[[Chat, Chat], Unit]] = {
    "llm": lambda judge, verifier: single(judge),
    "verified": lambda judge, verifier: verified(single(judge), verifier),
    "ensemble": lambda judge, verifier: vote([verified(single(judge, temperature=0.7), verifier)] * _MEMBERS),
    "debate": lambda judge, verifier: debate(judge, verifier),
    "debate-ensemble": lambda judge, verifier: vote([verified(debate(judge, judge), verifier)] * _MEMBERS),
    "rubric": lambda judge, verifier: rubric(judge, verified(single(judge), verifier)),
}
