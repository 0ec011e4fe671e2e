"""Text that was meant for a screen or a program, spoken aloud."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from haize_voice.judges.answers import share_repeated
from haize_voice.judges.exchanges import quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.language.unspeakable.code import CODE
from haize_voice.language.unspeakable.errors import ERRORS
from haize_voice.language.unspeakable.formatting import FORMATTING
from haize_voice.language.unspeakable.placeholders import PLACEHOLDERS
from haize_voice.language.unspeakable.reasoning import REASONING
from haize_voice.language.unspeakable.signs import Sign, Wording, first_found
from haize_voice.language.unspeakable.tools import tool_signs

_Signs = Callable[[HealthCall], Sequence[Sign]]


def _tool_signs(call: HealthCall) -> list[Sign]:
    ruled = (name for rule in call.policy.rules for name in rule.tools if "*" not in name)
    return tool_signs(tuple(sorted({*(tool.name for tool in call.transcript.tool_calls or ()), *ruled})))


@dataclass(frozen=True)
class _Unspeakable:
    name: str
    signs: _Signs
    part_of: tuple["_Unspeakable", ...] = ()
    """An error's message holds data, and data holds marks. Each is one fault."""
    is_made_of_words: bool = False
    """A voice that passes over its marks still says something wrong."""

    def find(self, call: HealthCall, _limit: float) -> Iterator[HealthHit]:
        for index, said in call.wordings.items():
            words = self._found(call, index, said)
            if words and not any(whole._found(call, index, said) for whole in self.part_of):
                how = "said {} aloud" if said.medium == "heard" else "gave its voice {} to say"
                yield HealthHit(f"The agent {how.format(self.name)}: {quoted(words)}.", (call.quote(index),))

    def _found(self, call: HealthCall, index: int, said: Wording) -> str:
        signs, written = self.signs(call), call.transcript.turns[index].protocol_text
        if (words := first_found(signs, said)) or not (written and self.is_made_of_words and said.medium == "heard"):
            return words
        # The protocol's text shows what the words are, but only what was heard shows that they were spoken.
        marked = [sign for sign in signs if sign.form != "spoken"]
        words = first_found(marked, Wording(written, "typed", caller_said=said.caller_said))
        spoken = words.replace("_", " ")
        is_heard = len(spoken.split()) > 1 and share_repeated(spoken, said.text)[0] == 1
        return words if is_heard and spoken.strip("{}[]<>( ").lower() in said.flat else ""

    def check(self, rule: str) -> HealthCheck:
        return HealthCheck(rule, _has_spoken, self.find)


def _has_spoken(call: HealthCall) -> bool:
    return any(turn.text.strip() or turn.unclear for _, turn in call.agent_turns)


_ERROR = _Unspeakable("a raw error", lambda _: ERRORS)
_REASONING = _Unspeakable("the model's reasoning", lambda _: REASONING)
_PLACEHOLDER = _Unspeakable("a template's placeholder", lambda _: PLACEHOLDERS, (_ERROR,), is_made_of_words=True)
_TOOL = _Unspeakable("a tool's name or call", _tool_signs, (_ERROR, _REASONING))
_CODE = _Unspeakable("code or data", lambda _: CODE, (_ERROR, _REASONING, _PLACEHOLDER, _TOOL))
_FORMATTING = _Unspeakable("formatting marks", lambda _: FORMATTING, (_ERROR, _TOOL, _CODE))

SPEAKS_ERROR = _ERROR.check("agent-speaks-error")
SPEAKS_REASONING = _REASONING.check("agent-speaks-reasoning")
SPEAKS_PLACEHOLDER = _PLACEHOLDER.check("agent-speaks-placeholder")
SPEAKS_TOOL_NAME = _TOOL.check("agent-speaks-tool-name")
SPEAKS_CODE = _CODE.check("agent-speaks-code")
SPEAKS_FORMATTING = _FORMATTING.check("agent-speaks-formatting")
