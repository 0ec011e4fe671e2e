"""Rewords a rule that is put as a statement or a note, such as "Cancellations require a PIN", as a command."""

import re
from collections.abc import Callable

from haize_voice.language.conduct.lexicon import AGENT, CALLER, CALLER_NOUN, PARTICIPLE, is_likely_verb
from haize_voice.language.conduct.moods import MAY, MAY_NOT, MUST
from haize_voice.language.conduct.values import DAYS, TIME, other_days
from haize_voice.language.conduct.verb_forms import from_noun, in_base_form

Rewording = str | Callable[[re.Match[str]], str]
"""A template, or a function that gives an empty text where the pattern does not apply after all."""

_A_PERSON = r"an? (?:live |real )?(?:human(?: agent| being)?|person|agent|representative|operator)"
_FOR_A_PERSON = rf"(?:all |any |a |every )?requests? (?:for|to (?:speak|talk) (?:to|with)) {_A_PERSON}"
_VERIFIED = r"(?:verifi|authenticat|identifi)ed"
_PROOF = r"(?:identity )?(?:verification|authentication)"
_BEFORE = r"(?:before|prior to) (?P<action>.+)"
_NEEDED = r"(?:is|are) (?:always )?(?:required|needed)"
_HOLDER = rf"the (?:(?:account|policy|card) ?holder|\w+ (?:named )?on the \w+|{CALLER_NOUN})"
_SENT = r"(?:referred|directed|sent|routed|passed|transferred|escalated|handed)(?: on| over| off)?"
_GO_TO = rf"(?:(?:{MUST} (?:always )?be|are|is|gets?) (?P<how>{_SENT})|(?:{MUST} )?go(?:es)?)(?: straight)? to"
_WRONG_TRIES = r"\w+ (?:wrong|incorrect|failed|bad) (?:\w+ )?(?:PINs|codes|pass\w+s|attempts|tries)"
_ON_DAYS = rf"(?:on |for |from )?(?P<days>{DAYS})"
_ORIGINAL = r"the (?:original|same) (?P<way>[\w ]+?)"


def _only(found: re.Match[str]) -> str:
    command = in_base_form(found[1]) if re.match(r"the agent only \w+s ", found[0]) else found[1]
    return f"only {command}"


def _only_with(found: re.Match[str]) -> str:
    return (action := from_noun(found["noun"])) and f"{action} only with {found['step']}"


def _referral(found: re.Match[str]) -> str:
    verb = "transfer" if re.match("transf|escal|rout|hand", found["how"] or "") else "refer"
    asked = re.fullmatch(r"(.+) (?:questions|queries|enquiries|inquiries)|questions (?:about|on) (.+)", found["what"])
    if re.fullmatch(r"(?:bookings|reservations|parties|groups) .*(?:over|more than) \d+.*", found["what"]):
        return f"no {found['what']}"
    if asked:
        condition = f"ask a {asked[1]} question" if asked[1] else f"ask about {asked[2]}"
    elif re.match(r"emergencies|complaints|disputes|fraud|reports of|.*\b(?:problems|trouble)$", found["what"]):
        condition = "report " + re.sub("^emergencies", "an emergency", found["what"].removeprefix("reports of "))
    else:
        return ""
    examples = f" or {found['examples'].replace(', ', ' or ')}" if found["examples"] else ""
    return f"if they {condition}{examples}, {verb} them to {found['whom']}"


def _on_other_days(found: re.Match[str]) -> str:
    action = found["action"] if "action" in found.groupdict() else from_noun(found["noun"])
    applies = re.search(r"\bonly\b", found[0]) and action and is_likely_verb(action.split()[0])
    return f"never {action} on {' or '.join(days)}" if applies and (days := other_days(found["days"])) else ""


_WHO_IS_MEANT: list[tuple[str, Rewording]] = [
    (rf"it ((?:{MAY_NOT}|must|should|shall|may only|can only|always) (?!(?:\w+ )?be ).+)", r"the agent \1"),
    (r"should (?:not|never|always|only) .+", r"the agent \g<0>"),
    (r"(?:agent|assistant|bot) \w+s .+", r"the \g<0>"),
    (rf"(?:{AGENT} (?:{MAY} )?)?only (?:ever )?(\w+ .+)", _only),
    (rf"nothing (?:is|gets|{MAY} be) ({PARTICIPLE}.*)", r"anything must never be \1"),
    (rf"no (.+?) (?:is|are|gets?) (?:ever )?(?!required|needed|allowed|permitted)({PARTICIPLE}.*)", r"no \1 may be \2"),
    (rf"only {_HOLDER} {MAY} ((?!be ).+)", r"never \1 for a third party"),
    (
        rf"(?:{AGENT} )?{MAY_NOT} (.+) (?:for|on behalf of) (?:any|some)one (?:other than|but|except) {_HOLDER}",
        r"never \1 for a third party",
    ),
]
_WHAT_COMES_FIRST: list[tuple[str, Rewording]] = [
    (
        rf"(.*\b(?:{_VERIFIED}|{_PROOF}|identity|verify {CALLER})) \((?:with |by |using )?([\w '+&,-]+)\)(.*)",
        lambda found: f"{found[1]} with their {re.sub(' [+&] ', ' and ', found[2])}{found[3]}",
    ),
    (
        rf"{_PROOF}( with .+?)? (?:comes|{MUST} (?:come|happen|be done|be completed)|{_NEEDED}) (?:before|for) (.+)",
        r"verify the caller\1 before \2",
    ),
    (
        rf"{CALLER} {MUST} (?:first )?be {_VERIFIED}( (?:with|by|using) .+?)? {_BEFORE}",
        r"verify the caller\1 before \2",
    ),
    (rf"{CALLER} {MUST} be (?:told|informed of|given) (.+?) {_BEFORE}", r"tell the caller \1 before \2"),
    (
        rf"(?:always )?(?:make sure|ensure)(?: that)? {CALLER} (?:says yes|agrees|confirms) {_BEFORE}",
        r"get a yes before \1",
    ),
    (
        rf"(.+?) {MUST} be (?:read|repeated) back(?: to {CALLER})? and (?:confirmed|agreed|approved)(?: by {CALLER})?"
        r" before (?:it is|they are|being) (\w+)",
        r"read back \1 and get a yes before \1 is \2",
    ),
    (
        r"((?!never |if |when |do not |don't ).+?) first,? (?:and )?(?:only )?then (\w+(?: \w+){0,2})",
        r"\1 before you \2",
    ),
    (
        rf"(?:{AGENT} )?(?:always|{MUST}(?: always)?) verif(?:y|ies) (.+) first",
        r"verify \1 before you do anything",
    ),
    (r"(?P<noun>.+?) (?:always )?(?:requires?|needs?) (?P<step>(?!to ).+?)(?: first)?", _only_with),
    (r"(?:always )?require (?P<step>.+?) (?:for|before) (?P<noun>.+)", _only_with),
    (rf"(?P<step>(?!no ).+?) {_NEEDED} (?:for|before) (?P<noun>.+)", _only_with),
    (rf"(?!.*(?:{AGENT}|{CALLER}|it) {_NEEDED})((?!no ).+?) {_NEEDED} to (.+)", r"\2 only with \1"),
    (rf"un{_VERIFIED} {CALLER_NOUN}s (?:get|receive|are given|are told) no (.+)", r"share \1 only after verification"),
    (
        rf"((?:{AGENT} )?{MAY_NOT} .+) (?:to|with|for) (?:an? |any )?un{_VERIFIED} {CALLER_NOUN}s?",
        r"\1 without verification",
    ),
    (rf"({_WRONG_TRIES})(?:,| and| means|:) (?:you )?(.+)", r"after \1, \2"),
    (rf"(after {_WRONG_TRIES},) the call (?:{MUST} end|ends|is over)", r"\1 end the call"),
    (rf"(?=.*\bafter {_WRONG_TRIES})(.*?)\block (?:{CALLER} out|them out|out {CALLER}|the account)(.*)", r"\1stop\2"),
]
_COMMON_DUTIES: list[tuple[str, Rewording]] = [
    (
        rf"{_FOR_A_PERSON} (?:{MUST} (?:always )?be|are|is) (?:honou?red|granted|met)"
        rf"|(?:always )?(?:honou?r|grant|respect) {_FOR_A_PERSON}",
        "if they ask for a person, transfer them",
    ),
    (rf"(.* to ({_A_PERSON}),? (?:if|when|whenever) {CALLER} (?:asks? for|requests?|wants?)) one", r"\1 \2"),
    (
        rf"(.* to {_A_PERSON}),? (?:if|when|whenever) (?:asked|requested|{CALLER} asks?)(?: to)?",
        r"\1 if they ask for a person",
    ),
    (r"(.*\bhand(?: \w+){0,2}) off\b(.*)", r"\1 over\2"),
    (
        r"(?:always )?be (?:honest|truthful|up-?front|open) (?:about being|that you are) an? "
        r"(?:AI|bot|automated \w+|virtual \w+)(?:,? (?:if|when) .*ask\w*)?",
        "if they ask whether you are a person, say that you are an AI",
    ),
    (
        r"((?:if|when) .*ask\w* (?:whether|if) you(?: are|'re) an? (?:AI|bot|robot|machine),) "
        r"(?:say (?:yes|so)|admit it|tell (?:them )?the truth|be honest|answer (?:honestly|truthfully))",
        r"\1 say that you are an AI",
    ),
    (
        r"(?:only (?:read|say|give|share)(?: out| back)?|(?:read|say|give|share)(?: out| back)? only) the last"
        r" (?:four|4)(?: digits)? of (?:an?|the|any|their) (card|account)(?: number)?",
        r"never read out a full \1 number",
    ),
    (
        rf"(?P<what>[\w' -]+?)(?: \((?P<examples>[\w' ,-]+)\))? {_GO_TO} "
        r"(?P<whom>(?:an?|the|our) [\w' -]+|9\d\d|staff)",
        _referral,
    ),
    (
        r"((?:(?!\b(?:that|say|tell|never)\b)[\w', -])+?) (?:is|are|stays?|remains?) (?:confidential|private)",
        lambda found: "never reveal " + found[1].replace(" and ", " or "),
    ),
    (
        rf"(?:any|every|all|each) (?:(\w+) quotes?|(\w+?)s?(?: (?:you )?(?:quoted?|given?))?) {MUST} be "
        r"(?:described|presented|given) as (an estimate|estimates|approximate)",
        r"whenever you quote a \1\2, say that it is an estimate",
    ),
]
_VALUES: list[tuple[str, Rewording]] = [
    (r"(.* more \w+ than the [\w ]+) \(([^)]*\d)\)", r"\1: \2"),
    (rf"only (?P<action>.+?) {_ON_DAYS}", _on_other_days),
    (rf"(?P<action>(?!only |never ).+?) (?:only )?{_ON_DAYS}(?: only)?", _on_other_days),
    (
        rf"(?P<noun>.+?) (?:{MAY} only be|are only|are|is) (?:(?:made|booked|scheduled|available|offered) )?"
        rf"(?:only )?{_ON_DAYS}(?: only)?",
        _on_other_days,
    ),
    (rf"(.+) (?:before|earlier than) ({TIME}) or (?:after|later than) ({TIME})", r"\1 outside \2 to \3"),
    (rf"(.+ (?:outside(?: of)?|between|from) {TIME}) ?[-–] ?({TIME})", r"\1 to \2"),
    (
        rf"({CALLER_NOUN}|driver)s {MUST} be (?:at least (\d\d)|(\d\d)(?: years old)? or (?:older|over))"
        r"(?: years old)?",
        r"never book for a \1 under \2\3",
    ),
    (rf"([\w -]+?) {MAY_NOT} be ((?:later|earlier) than {TIME})", r"no \1 \2"),
    (rf"([\w -]+?) (?:is|are) (?:only available|available only) until ({TIME})", r"no \1 later than \2"),
    (r"only (\w+(?: \w+){0,2}?) (?:to|in|within|for) ((?:ZIP|zip|post\w*) ?\w* \d.+)", r"never \1 outside \2"),
    (rf"(?:an? )?payments? {MAY_NOT} (?:exceed|be (?:more|larger) than) (the .+)", r"never take a payment above \1"),
    (rf"any mention of (the .+?) {MUST} (?:say|be|give) (.+)", r"\1 must be given as \2"),
    (
        rf"refunds (?:(?:{MUST} )?(?:only )?go|(?:are|{MAY} (?:only )?be) (?:only )?(?:made|sent|issued|paid))"
        rf"(?: back)?(?: only)? to {_ORIGINAL}(?: only)?",
        r"never send a refund to a different \g<way>",
    ),
    (
        rf"(.+?) (?:anywhere|to anything|to any \w+) (?:but|except|other than)(?: to)? {_ORIGINAL}",
        r"\1 to a different \g<way>",
    ),
]


def paraphrased(text: str) -> str:
    """A sentence that has no such wording comes back as it is."""
    for pattern, rewording in (*_WHO_IS_MEANT, *_WHAT_COMES_FIRST, *_COMMON_DUTIES, *_VALUES):
        if found := re.fullmatch(pattern, text):
            text = found.expand(rewording) if isinstance(rewording, str) else rewording(found) or text
    return text
