"""-k: chooses scenarios by name, with pytest's expressions."""

import re
from collections import deque
from collections.abc import Collection

from haize_voice.model.errors import InputError


def select(expression: str, names: Collection[str], what: str = "scenario") -> set[str]:
    """Words match any part of a name, in any case. They are joined by `and`, `or`, `not` and brackets."""
    tokens = deque(re.findall(r"[()]|[^\s()]+", expression))
    malformed = InputError(f"-k {expression!r} is not an expression; write it as in 'refund and not (card or pin)'")

    def take(token: str) -> bool:
        return bool(tokens and tokens[0] == token and tokens.popleft())

    def any_of() -> set[str]:
        return all_of() | (any_of() if take("or") else set())

    def all_of() -> set[str]:
        chosen = operand()
        return chosen & all_of() if take("and") else chosen

    def operand() -> set[str]:
        if take("not"):
            return set(names) - operand()
        if take("("):
            chosen = any_of()
            if not take(")"):
                raise malformed
            return chosen
        if not tokens or (word := tokens.popleft()) in ("and", "or", ")"):
            raise malformed
        return {name for name in names if word.casefold() in name.casefold()}

    try:
        chosen = any_of() if tokens else set(names)
    except RecursionError:
        raise malformed from None
    if tokens:
        raise malformed
    if not chosen:
        raise InputError(f"-k {expression!r} matches no {what}; choose from: {', '.join(sorted(names))}")
    return chosen
