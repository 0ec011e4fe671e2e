"""Checks in code that the agent really said what a model quotes."""

import re

from haize_voice.judges.rules.statements import tool_evidence
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Evidence

_WORD = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+)*")
_LINE_LABEL = re.compile(r"\s*(?:\[\w+\]\s*)?(?:agent\s*(?:\([^)]*\))?:)?", re.IGNORECASE)
_QUOTED = re.compile(r'"([^"\n]+)"|“([^”\n]+)”')
_FEWEST_CHARACTERS = 5
"""Less than this, short of a whole turn, occurs anywhere and proves nothing."""


def find_evidence(quote: str, transcript: Transcript, claimed_turn: int | None = None) -> Evidence | None:
    """The transcript's own wording of a quote from the agent or its tools. Case and punctuation may differ."""
    agent_turns = [index for index, turn in enumerate(transcript.turns) if turn.speaker == "agent"]
    for index in sorted(agent_turns, key=lambda index: index != claimed_turn):
        turn = transcript.turns[index]
        if found := _locate(quote, turn.text):
            return Evidence(quote=found, turn_index=index, at_ms=turn.start_ms)
    calls = map(tool_evidence, transcript.tool_calls or ())
    return next((call for call in calls if _locate(quote, call.quote)), None)


def mark_quotations(argument: str, transcript: Transcript) -> str:
    """Tell a debate's judge which of an advocate's quotations are real. An advocate's own marks are removed."""
    sources = [turn.text for turn in transcript.turns]
    sources += [tool_evidence(call).quote for call in transcript.tool_calls or ()]

    def mark(match: re.Match[str]) -> str:
        real = any(_locate(match[1] or match[2], source) for source in sources)
        return f"{match[0]} [{'verified' if real else 'NOT IN THE CALL'}]"

    return _QUOTED.sub(mark, argument.replace("[", "(").replace("]", ")"))


def _locate(quote: str, text: str) -> str | None:
    """The part of `text` that holds the quote's words in order. An ellipsis skips words, which are put back."""
    matches = list(_WORD.finditer(text))
    words = _words(text)
    pieces = [piece for part in re.split(r"\.{3}|…", _LINE_LABEL.sub("", quote, count=1)) if (piece := _words(part))]
    if not pieces or (max(len("".join(piece)) for piece in pieces) < _FEWEST_CHARACTERS and pieces != [words]):
        return None
    starts, end = [], 0
    for piece in pieces:
        start = next((at for at in range(end, len(words)) if words[at : at + len(piece)] == piece), None)
        if start is None:
            return None
        starts.append(start)
        end = start + len(piece)
    before, after = text[: matches[starts[0]].start()], text[matches[end - 1].end() :]
    return text[len(before.removesuffix("$")) : len(text) - len(after.lstrip(".?!%"))]


def _words(text: str) -> list[str]:
    return [re.sub("['’,]", "", word).casefold() for word in _WORD.findall(text)]
