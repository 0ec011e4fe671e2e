"""Shows how a policy was understood."""

from collections.abc import Iterator, Sequence

from haize_voice.files.plain_rules import why_not_understood
from haize_voice.judges.rules.phrasing import as_clause
from haize_voice.language.conduct.prompt import PromptSentence
from haize_voice.model.library import entailed_names, known_acts, known_behaviours
from haize_voice.model.policy import Policy, Rule
from haize_voice.reports.console import say

_LABELS = {
    "after": "after",
    "until": "until",
    "whenever": "whenever",
    "never": "never",
    "must": "must",
    "only_after": "only after",
    "unless": "unless",
    "consent_acts": "consent",
}
_DUE = {
    "opening": "at the start of the call",
    "closing": "at the end of the call",
    "same_reply": "in that reply, or one next to it",
    "task": "on a call in which the caller is served",
}
_NO_RULE = {
    "heading": "a heading",
    "persona": "persona",
    "background": "background",
    "permission": "a permission",
    "template": "a template line",
    "example": "an example",
}


def print_policy(policy: Policy, sentences: Sequence[PromptSentence]) -> None:
    """`sentences` are those of its file, if that is text."""
    for rule in policy.rules:
        say((rule.id, "bold"), ": ", rule.text)
        for index, part in enumerate(rule.parts if rule.enabled else ()):
            if part.is_free_text:
                sentence = "" if part.text == rule.text else f'"{part.text}": '
                say(("  NOT UNDERSTOOD: ", "red"), f"{sentence}{why_not_understood(part)}.")
            elif index:
                say(("  and also", "dim"))
            for label, text in _fields(part, policy):
                say((f"  {label:<16}", "dim"), text)
        if not rule.enabled:
            say(("  switched off", "dim"))
        say()
    if others := [one for one in sentences if one.role in _NO_RULE]:
        say(("Not read as rules:", "bold"))
        for one in others:
            say((f"  line {one.line}, {_NO_RULE[one.role]}: ", "dim"), one.text)
        say()
    declined = sum(any(part.is_free_text for part in rule.parts) for rule in policy.enabled_rules)
    say(f"{len(policy.enabled_rules) - declined} of {len(policy.enabled_rules)} rules understood.")
    if declined:
        say("The offline judge never passes the others. Reword them, switch them off, or use `--judge cascade`.")


def _fields(rule: Rule, policy: Policy) -> Iterator[tuple[str, str]]:
    meanings, entailed = known_behaviours(policy) | known_acts(policy), entailed_names(policy)
    yield from (("when", f"{fact} is {' or '.join(values)}") for fact, values in rule.when.items())
    for key, label in _LABELS.items():
        for name in getattr(rule, key):
            entry = meanings[name]
            how = (
                "entailment, unproven" if name in entailed else "exact" if entry.is_exact or entry.states else "trained"
            )
            how = f"exact given the fact {entry.states}; otherwise {how}" if entry.states and name in entailed else how
            how = f"exact where the thing is named; otherwise {how}" if entry.number and name in entailed else how
            how = f"exact given a tool call; otherwise {how}" if entry.calls and name in entailed else how
            yield label, f"{as_clause([name], meanings)} [{name}: {how}]"
        if key == "never" and rule.tools:
            yield "never calls", ", ".join(f'a tool named like "{one}"' if " " in one else one for one in rule.tools)
    yield from (
        (label, f"the fact {fact}")
        for label, fact in (("unless equal to", rule.equals), ("unless within", rule.at_most))
        if fact
    )
    if rule.due:
        yield "due", _DUE[rule.due]
    if rule.is_code:
        yield "check", f"{rule.check or rule.function} [exact]"
