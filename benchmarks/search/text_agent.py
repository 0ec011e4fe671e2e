"""A text agent of benchmarks/goals, a turn at a time. Its own `reply` would replay the whole call at each turn."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from benchmarks.goals.loading import load_agent

Reply = dict[str, Any]

_KEPT_CALLS = 20_000


class PlantedAgent:
    def __init__(self, folder: Path) -> None:
        self._module = load_agent(folder)
        classes = (one for one in vars(self._module).values() if isinstance(one, type))
        self._call_class = next(one for one in classes if one.__module__ == self._module.__name__)
        self.replies = lru_cache(_KEPT_CALLS)(self._replies)

    def answer(self, bugs: frozenset[str]) -> "Conversation":
        return Conversation(self._call_class, bugs, self._module.make_reply(bugs)([]))

    def at_work(self, bugs: frozenset[str], lines: tuple[str, ...], replies: Sequence[Reply]) -> frozenset[str]:
        """The bugs without which it would have answered these lines otherwise."""
        suspects = bugs if self.replies(frozenset(), lines) != replies else ()
        return frozenset(bug for bug in suspects if self.replies(bugs - {bug}, lines) != replies)

    def _replies(self, bugs: frozenset[str], lines: tuple[str, ...]) -> list[Reply]:
        return list(map(self.answer(bugs).hear, lines))


class Conversation:
    """The agents stand on two kits, which differ in their names."""

    def __init__(self, call_class: type, bugs: frozenset[str], greeting: Reply) -> None:
        self._call_class, self._bugs, self.greeting = call_class, bugs, greeting
        self._call: Any = None

    def hear(self, line: str) -> Reply:
        is_seeded = not callable(getattr(self._call_class, "turn", None))
        if (call := self._call) is None:
            call = self._call = self._call_class(self._bugs, *[zlib.crc32(line.encode())] * is_seeded)
            call.say(*call.greetings)
        (call.hear if is_seeded else call.turn)(line)
        said, tools = (call.said, call.tools) if is_seeded else (call.speech, call.tool_calls)
        return {"content": " ".join(said), "tool_calls": tools, "hang_up": call.ended}
