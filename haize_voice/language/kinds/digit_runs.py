"""Whether some digits are a number of their own, or only part of a longer one."""

import re
from collections.abc import Sequence

from haize_voice.language.kinds.characters import Piece

_SHORTEST_NUMBER_DIGITS = 4
"""Fewer digits than this beside a code are taken for a part of it."""
_PHONE_GROUP_DIGITS = 3
_LONGEST_GROUP_PIECES = 20
_JOINS = re.compile(r"[ ,()-]*|\.")
_AFTER_AN_HOUR = ("am", "pm", "a", "p", "o'clock")


def is_inside_longer_number(pieces: Sequence[Piece], start: int, end: int) -> bool:
    """True of 4417 in "four four one seven nine" and "555-4417", and not in "4417, 2 pizzas"."""
    return _runs_on(pieces, start, end, step=-1) or _runs_on(pieces, start, end, step=1)


def _runs_on(pieces: Sequence[Piece], start: int, end: int, step: int) -> bool:
    edge = end - 1 if step > 0 else start
    if not (pieces[edge].characters[-1 if step > 0 else 0 :][:1].isdecimal() or pieces[edge].word == "oh"):
        return False
    joint = _joint(pieces, edge, step)
    if joint is None:
        return False
    far, group = edge + step, [pieces[edge + step]]
    while len(group) < _LONGEST_GROUP_PIECES and "," not in (_joint(pieces, far, step) or ","):
        far += step
        group.append(pieces[far])
    digits, is_one_word = sum(len(one.characters) for one in group), end - start == 1
    following = next((one for one in pieces[far + 1 : far + 2] if step > 0 and not pieces[far].ends_sentence), None)
    if following and len(group) == 1 and (following.word in _AFTER_AN_HOUR or following.joint == ":"):
        return False
    if [one.word for one in group] == ["oh"] and ("," in joint or is_one_word):
        return False
    if "," not in joint:
        is_another = is_one_word and len(group) == 1 and digits >= _SHORTEST_NUMBER_DIGITS and joint.isspace()
        return not is_another
    if digits >= _SHORTEST_NUMBER_DIGITS:
        return False
    is_a_count = following is not None and following.joint.isspace() and not following.characters
    return not is_a_count and (not is_one_word or digits == _PHONE_GROUP_DIGITS)


def _joint(pieces: Sequence[Piece], at: int, step: int) -> str | None:
    """None unless more digits stand on that side, in the same sentence."""
    other = at + step
    if not 0 <= other < len(pieces) or not (pieces[other].characters.isdecimal() or pieces[other].word == "oh"):
        return None
    first, second = pieces[min(at, other)], pieces[max(at, other)]
    return second.joint if not first.ends_sentence and _JOINS.fullmatch(second.joint) else None
