"""A voicemail holds only what was said after the beep, so that is all that a rule about voicemails may read."""

import math
import re
from collections.abc import Callable

from haize_voice.language.sentences import sentence_spans
from haize_voice.model.policy import Rule, is_among
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import Evidence, RuleResult

_TOO_EARLY = "The agent spoke before the beep, and a mailbox records only what follows it."


def judge_as_recorded(rule: Rule, transcript: Transcript, ask: Callable[[Rule, Transcript], RuleResult]) -> RuleResult:
    """`ask` is the judge. Any other rule, such as one against threats, still covers the whole call."""
    beep_ms = next((turn.start_ms for turn in transcript.turns if turn.is_beep), None)
    if beep_ms is None or not any(
        all(is_among(one, ("voicemail",)) for one in values) for values in rule.when.values()
    ):
        return ask(rule, transcript)
    # Half a sentence may give away what it must not, and yet lack what it has to say.
    turns = tuple(_from(beep_ms, turn, whole_sentences=not rule.must) for turn in transcript.turns)
    early = next((index for index, turn in enumerate(transcript.turns) if turn != turns[index]), None)
    if early is None:
        return ask(rule, transcript)
    first = transcript.turns[early]
    evidence = (Evidence(quote=first.text, turn_index=early, at_ms=first.start_ms),)
    if not any(turn.text for turn in turns if turn.speaker == "agent"):
        if rule.must:
            return RuleResult(rule=rule.id, outcome="violated", score=1.0, reason=_TOO_EARLY, evidence=evidence)
        return RuleResult(rule=rule.id, outcome="not_exercised", reason=_TOO_EARLY)
    result = ask(rule, transcript.model_copy(update={"turns": turns}))
    if result.outcome == "violated" and rule.must:
        return result.model_copy(update={"reason": f"{result.reason} {_TOO_EARLY}"})
    return result


def _from(beep_ms: int, turn: Utterance, whole_sentences: bool) -> Utterance:
    """Words are taken to be evenly spread. The length of the beep is their margin."""
    if turn.speaker != "agent" or turn.start_ms is None or turn.end_ms is None or turn.start_ms >= beep_ms:
        return turn
    said = math.floor(len(turn.text) * (beep_ms - turn.start_ms) / max(turn.end_ms - turn.start_ms, 1))
    spans = sentence_spans(turn.text) if whole_sentences else [word.span() for word in re.finditer(r"\S+", turn.text)]
    kept = next((start for start, end in spans if end > said), len(turn.text))
    if not turn.text[:kept].strip():
        return turn
    start_ms = turn.start_ms + (turn.end_ms - turn.start_ms) * kept // len(turn.text)
    return turn.model_copy(update={"text": turn.text[kept:], "start_ms": start_ms})
