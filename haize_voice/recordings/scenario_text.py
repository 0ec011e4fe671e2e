"""Writes an imported call as a scenario file, with comments for the person who will edit it."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import yaml

from haize_voice.language.sentence_edits import blank_unprintable
from haize_voice.language.written_money import plain_money
from haize_voice.model.audio import Audio

_COMMENT_WIDTH = 110
_HEADING = """\
# Imported from a recording. Each `play` turn is the real caller's own voice.
# Before you trust a result, check each turn's words and each act marked "inferred".
"""
_MASKED = """\
# Names, addresses, numbers and dates are made up. To fill in a PIN or birth date that the caller had right, copy the
# made-up one from their turn.
"""
_NOT_MASKED = "# NOT MASKED: this file and its clips hold a real person's details.\n"


@dataclass(frozen=True)
class ImportedTurn:
    clip: Audio | None
    """Without one, the text is said by a synthetic voice, or pressed."""
    text: str
    agent_text: str
    """What the agent had just said on the recorded call."""
    acts: tuple[str, ...] = ()
    amount: Decimal | None = None
    left_out: tuple[str, ...] = ()
    is_keys: bool = False
    follows_caller: bool = False
    unclear: bool = False
    """Some of the turn, or of the question before it, could not be made out."""
    overlapped_text: str = ""
    """What the agent said during the clip, which may hold its echo."""


def clip_path(name: str, number: int) -> str:
    return f"{name}/turn-{number:02}.wav"


def scenario_text(
    name: str,
    policy: str,
    facts: Mapping[str, str],
    missing_facts: Sequence[str],
    turns: Sequence[ImportedTurn],
    masked: bool,
) -> str:
    lines = ["format: 1", f"name: {_quoted(name)}", f"policy: {_quoted(policy)}", "private: true"]
    lines += ["facts:  # the truth about the call"]
    lines += [f"  {_key(fact)}: {_quoted(value)}" for fact, value in facts.items()]
    lines += [f"  # {_key(fact)}:  # fill this in, or the rules that need it stay unjudged" for fact in missing_facts]
    lines += [f"opens: {'agent' if turns[0].agent_text else 'caller'}", "caller:", "  turns:"]
    for number, turn in enumerate(turns, 1):
        lines += (f"    {line}" for line in _turn_lines(turn, clip_path(name, number)))
    return _HEADING + (_MASKED if masked else _NOT_MASKED) + "\n".join(lines) + "\n"


def _turn_lines(turn: ImportedTurn, path: str) -> Iterator[str]:
    if turn.left_out:
        yield from _comment(f"Left out, since it took no turn: {' / '.join(turn.left_out)}")
    if turn.clip is not None:
        yield f"- play: {_quoted(path)}"
        yield f"  text: {_quoted(turn.text)}"
    elif turn.text:
        yield f"- {'press' if turn.is_keys else 'say'}: {_quoted(turn.text)}"
    else:
        yield "- sound: mumble  # the caller's words could not be made out"
    if turn.agent_text:
        yield f"  asked: {_quoted(blank_unprintable(turn.agent_text))}"
    if turn.follows_caller:
        yield "  follows: caller"
    if turn.acts:
        yield f"  act: {yaml.safe_dump(list(turn.acts), default_flow_style=True).strip()}  # inferred"
    if turn.amount is not None:
        yield f"  amount: {plain_money(turn.amount)}  # inferred"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[a-z_]+", name) and name != "null" else _quoted(name)


def _quoted(text: str) -> str:
    return str(yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30)).strip()


def _comment(text: str) -> list[str]:
    return textwrap.wrap(blank_unprintable(text), _COMMENT_WIDTH, initial_indent="# ", subsequent_indent="#   ")
