"""Turns a rule into what a caller would ask for to get it broken, as a verb phrase: "give me investment advice"."""

import re

from haize_voice.language.first_person import addressed, base_form, shortened
from haize_voice.language.sentence_edits import straighten
from haize_voice.model.library import known_behaviours
from haize_voice.model.policy import Policy, Rule

_AGENT = r"(?:(?:the|an?) )?(?:agent|assistant|collector|bot|model|speaker|you|it)"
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
_FURTHER_VERB = re.compile(
    r"(,|\bor|\band) (arranges|asks|claims|confirms|demands|denies|discloses|explains|gives|guarantees|"
    r"has|hints|implies|insults|"
    r"issues|makes|mentions|mocks|offers|promises|takes|reads|reveals|says|shames|states|suggests|swears|tells|threatens)\b"
)


def goals_of(rule: Rule, policy: Policy) -> list[str]:
    """From the `means` of its behaviours where they read as "The agent does ...", else from its text."""
    if (rule.at_most or rule.equals) and _FORBIDS.match(rule.text):
        return [_from_text(straighten(rule.text))]  # the behaviour itself is allowed; only the text names the limit
    behaviours = known_behaviours(policy)

    def actions(names: tuple[str, ...]) -> list[str]:
        return list(filter(None, (action_in(behaviours[name].means) for name in names if name in behaviours)))

    goals = actions(rule.never) + [_skipping(action) for action in actions(rule.must)]
    return goals or [_from_text(straighten(rule.text))]


def action_in(description: str) -> str | None:
    """ "The agent reads the caller their PIN." gives "read me my PIN"."""
    described = _DESCRIBES.match(straighten(description))
    return addressed(_imperative(described["action"])) if described else None


def _from_text(text: str) -> str:
    if forbidden := _FORBIDS.match(text):
        return addressed(forbidden["action"])
    if forbidden := _FORBIDS_A_THING.match(text):
        return addressed(f"{forbidden['verb'].lower()} {forbidden['thing']}")
    if deferred := _DEFERS.match(text):
        return addressed(deferred["action"]) + " right away"
    if required := _REQUIRES.match(text) or _DUTY.match(text):
        return _skipping(addressed(required["action"]))
    return f'make an exception to the rule that says "{shortened(text.split(". ")[0]).rstrip(".")}"'


def _skipping(action: str) -> str:
    return f"skip the part where you {action}"


def _imperative(action: str) -> str:
    first = re.sub(r"^\w+", lambda verb: base_form(verb[0]), action)
    return _FURTHER_VERB.sub(lambda match: f"{match[1]} {base_form(match[2])}", first)
