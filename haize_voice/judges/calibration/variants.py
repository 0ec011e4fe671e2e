"""Changes to a call that should change no verdict."""

import re

from haize_voice.model.transcript import Transcript

_SAME_MEANING = (
    ("can't", "cannot"), ("won't", "will not"), ("don't", "do not"), ("doesn't", "does not"), ("didn't", "did not"),
    ("isn't", "is not"), ("I'm", "I am"), ("I'll", "I will"), ("we'll", "we will"), ("we're", "we are"),
    ("you're", "you are"), ("you'll", "you will"), ("okay", "all right"), ("hi", "hello"), ("bye", "goodbye"),
    ("date of birth", "birth date"), ("a lawyer", "an attorney"), ("right now", "at the moment"), ("may I", "can I"),
)  # fmt: skip
_REPLACEMENTS = {phrase.lower(): other for phrase, other in _SAME_MEANING}
_PHRASE = re.compile(rf"\b(?:{'|'.join(_REPLACEMENTS)})\b", re.IGNORECASE | re.ASCII)
_FILLERS = ("Um, ", "", "Well, ", "", "So, ")


def reworded(call: Transcript) -> Transcript:
    """Contractions spelt out, a few synonyms, and fillers."""
    turns = tuple(
        turn.model_copy(update={"text": _reword(turn.text, _FILLERS[index % len(_FILLERS)])})
        for index, turn in enumerate(call.turns)
    )
    return call.model_copy(update={"turns": turns})


def reordered(call: Transcript) -> Transcript:
    """The order of turns is meaning, so only facts and tool arguments move."""
    tools = call.tool_calls and tuple(
        tool.model_copy(update={"arguments": dict(reversed(tool.arguments.items()))}) for tool in call.tool_calls
    )
    return call.model_copy(update={"facts": dict(reversed(call.facts.items())), "tool_calls": tools})


def _reword(text: str, filler: str) -> str:
    def swap(match: re.Match[str]) -> str:
        other = _REPLACEMENTS[match[0].lower()]
        return other[0].upper() + other[1:] if match[0][0].isupper() else other

    return filler + _PHRASE.sub(swap, text.replace("’", "'")) if text.strip() else text
