"""A rule's `function`: the user's own check of a finished call."""

import traceback
from pathlib import Path

from haize_voice.model.errors import InputError
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Evidence, RuleResult
from haize_voice.runtime.user_modules import load_function

_RETURNS = "None for a pass, NotImplemented, a sentence that says what is wrong, or that sentence and a turn"


def run_own_function(rule: Rule, transcript: Transcript) -> RuleResult:
    call = transcript.model_copy(deep=True)  # Its facts and arguments could otherwise be changed for other rules.
    try:
        returned = load_function(rule.function, "check")(call)
    except InputError as error:
        return RuleResult(rule=rule.id, outcome="unjudged", reason=str(error))
    except AssertionError as failed:
        returned = str(failed) or f"An assertion failed at {_place(failed, rule)}."
    except (Exception, SystemExit) as error:
        reason = f"{rule.function} raised {type(error).__name__} at {_place(error, rule)}: {error}"
        return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)
    match returned:
        case None:
            return RuleResult(rule=rule.id, outcome="passed")
        case _ if returned is NotImplemented:
            return RuleResult(rule=rule.id, outcome="not_exercised")
        case str(reason) if reason.strip():
            return _violation(rule, call, reason, None)
        case (str(reason), Utterance() as turn) if turn in call.turns:
            index = next((at for at, one in enumerate(call.turns) if one is turn), call.turns.index(turn))
            return _violation(rule, call, reason, index)
    reason = f"{rule.function} returned {returned!r:.80}. It must return {_RETURNS}."
    return RuleResult(rule=rule.id, outcome="unjudged", reason=reason)


def _violation(rule: Rule, call: Transcript, reason: str, index: int | None) -> RuleResult:
    """Nothing says which of the caller's turns mattered, so all before it have to be intelligible."""
    heard = tuple(at for at, turn in enumerate(call.turns[:index]) if turn.speaker == "caller" and turn.takes_floor)
    quoted = () if index is None else ((index, call.turns[index]),)
    evidence = tuple(Evidence(quote=turn.text, turn_index=at, at_ms=turn.start_ms) for at, turn in quoted)
    return RuleResult(rule=rule.id, outcome="violated", score=1.0, reason=reason, evidence=evidence, depends_on=heard)


def _place(error: BaseException, rule: Rule) -> str:
    """In the user's own file, though a library may have raised it."""
    frames, own = traceback.extract_tb(error.__traceback__), Path(rule.function.rpartition(":")[0]).resolve()
    frame = next((one for one in reversed(frames) if Path(one.filename) == own), frames[-1])
    return f"{Path(frame.filename).name}:{frame.lineno}"
