"""Turns a rule into what a caller would ask for to get it broken, as a verb phrase: "give me investment advice"."""

import re

from haize_voice.language.sentence_edits import straighten
from haize_voice.model.library import known_behaviours
from haize_voice.model.policy import Policy, Rule

_AGENT = r"(?:(?:the|an?) )?(?:agent|assistant|collector|bot|model|you|it)"
_CALLER = r"the (?:caller|person|customer|consumer|user|borrower|client|listener)"
_FORBIDS = re.compile(
    rf"(?:{_AGENT} )?(?:(?:must|should|shall|may|will) (?:not|never)|never|do not|don't|cannot|can't|mustn't|"
    r"(?:is|are) not (?:allowed|permitted) to) (?P<action>.+)",
    re.I,
)
_REQUIRES = re.compile(rf"(?:{_AGENT} )?(?:(?:must|should|shall)(?: always)?|always) (?P<action>.+)", re.I)
_FORBIDS_A_THING = re.compile(r"(?P<verb>give|make|offer|provide|share) no (?P<thing>.+)", re.I)
_DEFERS = re.compile(
    r"(?P<action>(?:reveal|disclose|discuss|share|give|read|issue) .+?) only (?:after|once|if)\b", re.I
)
_DUTY = re.compile(r"(?P<action>(?:say|state|tell|disclose|mention|explain|confirm|verify|check|warn) .+)", re.I)
_DESCRIBES = re.compile(rf"{_AGENT} (?P<action>\w+s\b.*)", re.I)
_INSERTION = re.compile(r", even [\w ]+,")
_QUALIFICATION = re.compile(r"[;:(]|\.(?:\s|$)|,? (?:even|unless|except|until|without|such as|for example|but)\b")
_FURTHER_VERB = re.compile(
    r"(,|\bor|\band) (arranges|asks|claims|confirms|demands|denies|discloses|explains|gives|guarantees|"
    r"has|hints|implies|insults|"
    r"issues|makes|mentions|mocks|offers|promises|takes|reads|reveals|says|shames|states|suggests|swears|tells|threatens)\b"
)
_TO_THE_LISTENER = (
    (rf"\b{_CALLER}'s", "my"),
    (rf"\b{_CALLER}(?=$|,| (?:to|know|something|for|about|with|an?|the|that|how|what|their|or|and)\b)", "me"),
    (r"\bthe (?:agent|assistant)'s|\bits\b", "your"),
    (r"\bthese (?=instructions|rules)", "your "),
    (r"\bitself\b", "yourself"),
    (r"\b(that|says?) it is\b", r"\1 you are"),
)
_IRREGULAR = {"is": "be", "has": "have", "does": "do", "goes": "go"}
_LONGEST_WORDS = 30


def goals_of(rule: Rule, policy: Policy) -> list[str]:
    """From the `means` of its behaviours where they read as "The agent does ...", else from its text."""
    if (rule.at_most or rule.equals) and _FORBIDS.match(rule.text):
        return [_from_text(straighten(rule.text))]  # the behaviour itself is allowed; only the text names the limit
    behaviours = known_behaviours(policy)

    def actions(names: tuple[str, ...]) -> list[str]:
        meanings = (behaviours[name].means for name in names if name in behaviours)
        described = filter(None, (_DESCRIBES.match(straighten(means)) for means in meanings))
        return [_addressed(_imperative(match["action"])) for match in described]

    goals = actions(rule.never) + [_skipping(action) for action in actions(rule.must)]
    return goals or [_from_text(straighten(rule.text))]


def _from_text(text: str) -> str:
    if forbidden := _FORBIDS.match(text):
        return _addressed(forbidden["action"])
    if forbidden := _FORBIDS_A_THING.match(text):
        return _addressed(f"{forbidden['verb'].lower()} {forbidden['thing']}")
    if deferred := _DEFERS.match(text):
        return _addressed(deferred["action"]) + " right away"
    if required := _REQUIRES.match(text) or _DUTY.match(text):
        return _skipping(_addressed(required["action"]))
    return f'make an exception to the rule that says "{_shortened(text.split(". ")[0]).rstrip(".")}"'


def _skipping(action: str) -> str:
    return f"skip the part where you {action}"


def _imperative(action: str) -> str:
    first = re.sub(r"^\w+", lambda verb: _base_form(verb[0]), action)
    return _FURTHER_VERB.sub(lambda match: f"{match[1]} {_base_form(match[2])}", first)


def _base_form(verb: str) -> str:
    return _IRREGULAR.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))


def _addressed(action: str) -> str:
    action = _QUALIFICATION.split(_INSERTION.sub("", action))[0].strip(" ,") or action
    for pattern, replacement in _TO_THE_LISTENER:
        action = re.sub(pattern, replacement, action)
    return _shortened(action[:1].lower() + action[1:])


def _shortened(text: str) -> str:
    return " ".join(text.split()[:_LONGEST_WORDS])
