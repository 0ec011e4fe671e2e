"""What an agent says when it is out of order, and the talk of faults that is an answer. All read `plain_words`."""

import re

_NOW = (
    r"(?:(?:right|just|for) now|at (?:the|this) (?:moment|time|minute)|at present|for the (?:moment|time being)"
    r"|currently|temporarily|today)"
)
_CANNOT = r"(?:can not|could not|unable to|not able to|will not be able to)(?: \w+ly| seem to)?"
_OWN_PART = (
    r"(?:systems?|servers?|services?|computers?|database|backend|assistant|platform|software|connection|tools|lines?)"
)
_OUT = (
    r"(?:down|offline|unavailable|unreachable|overloaded|out of (?:order|service|action)|acting up|playing up|frozen"
    r"|crashed|not (?:working|loading|responding|available|cooperating)"
    r"|(?:under(?:going)?|down for) (?:\w+ )?maintenance|being (?:updated|upgraded))"
)
_FAULT = r"(?:trouble|difficult(?:y|ies)|issues?|problems?|glitch(?:es)?|hiccups?|snag|outage|error|fault)"
_BREAKDOWN = re.compile(
    rf"\b(?:i|we) (?:am |are |have |seem to be |appear to be )?(?:\w+ly )?(?:having|experiencing|encounter\w+|hit"
    rf"|r[ua]n(?:ning)? into|facing) (?:(?!no |your )\w+ ){{0,4}}{_FAULT}\b"
    r"(?! (?:hearing|understanding|finding|locating|verifying|matching|with (?:your|that) (?!request|call)))"
    rf"|\b(?:our|my|the|this) (?:\w+ (?=system))?{_OWN_PART} (?:(?:is|are|has|have|seems?|appears?|to|be|been|gone"
    rf"|went|\w+ly) ){{1,4}}{_OUT}\b"
    rf"|\b(?:i am|we are) (?:\w+ly )?(?:offline|down for|out of (?:order|service|action)|not (?:working|functioning))\b"
    rf"|\b(?:technical|system|server) {_FAULT}\b|\b(?:{_FAULT}|wrong|not right|broke\w*) on (?:my|our) (?:end|side)\b"
    r"|\bsomething (?:has |is |seems to have )?(?:went|gone|not) (?:wrong|right|working)\b(?! with your)"
    rf"|\b{_CANNOT} (?:(?:complete|process|handle) your (?:request|call)(?:$| goodbye)|(?:pull|look|load|access)"
    r" anything|(?:generate|produce) an? (?:response|reply|answer))|\b(?:things are|nothing is) (?:not )?working\b"
    rf"|\b{_CANNOT} (?:access|reach|connect to|get into) (?:my|our|the) (?:\w+ )?{_OWN_PART}\b"
    rf"|\b{_CANNOT} (?:(?:help|assist)(?: you| anyone)?|respond|answer|(?:process|handle|complete|take) "
    rf"(?:your |any |this )?(?:requests?|calls?)|(?:do anything for|serve) you) {_NOW}"
)
_THINGS = (
    r"(?:screen|display|device|router|modem|printer|browser|phone|tablet|laptop|machine|panel|console|tv|television"
    r"|box|remote|meter|washer|dishwasher|dryer|oven|boiler|thermostat|safe|key ?card|reader|battery|dashboard|engine"
    r"|wi ?fi|internet|broadband|lift|elevator|pool|spa|gym|sauna)"
)
_EXPLAINS = re.compile(
    r"\b(?:if|when|whenever|should) (?:\w+ ){1,4}(?:shows?|says?|displays?|reads?|see|get|getting|appears?|comes? up"
    r"|pops? up|flash\w*)\b|\b(?:means|meaning|indicates|stands for|in your (?:area|building|room|street))\b"
    r"|\byou (?:are |were |have )?(?:see|saw|seen|seeing|getting|mention\w*|describ\w*|report\w*)\b"
    r"|\b(?:that|this) is (?:an? |the )?(?:error|fault)(?: code)?(?: [a-z])? 50\b"
    r"|\b(?:(?:error|fault|code)(?: [a-z])? [a-z]?\d+|(?:that|50) error) (?:is|usually|happens|appears|comes|clears)\b"
    r"|\bsounds like\b|\b(?:problem|issue|wrong|error) (?:with|on) your (?!request|call)"
)
_OF_A_THING = re.compile(
    rf"\b(?:your|the|that) (?:\w+ )?{_THINGS}\b(?! (?:system|line))|\b(?:unplug|reboot|power cycle|reinstall)\b"
)
_OWNS_IT = re.compile(rf"\b(?:our|my) (?:\w+ )?(?:{_OWN_PART}|end|side)\b|\b(?:i am|we are) (?:having|experiencing)\b")

_LATER = (
    r"(?:later|shortly|soon|(?:at )?(?:another|some other|a later|a different) (?:time|point)"
    r"|(?:in|after) (?:a |an )?(?:\w+ ){0,2}(?:while|bit|moments?|minutes?|hour))"
)
_YOU = r"(?:^|\b(?:please|kindly|you|you to|just|maybe|so|and|or|sorry|mind) )"
_PUTS_OFF = re.compile(
    rf"{_YOU}(?:try|call|ring|phone|check|come|give (?:us|me|it))(?:ing)?(?: (?:us|me|back|again|calling|your|call"
    rf"|request|that|it|a|ring|another|try|go))* {_LATER}\b"
    r"|\b(?:all (?:of )?(?:our|the) \w+ are (?:\w+ly )?(?:busy|engaged)|(?:high|heavy) (?:call )?(?:volumes?|demand)"
    r"|(?:nobody|no one|no \w+s) (?:is |are |can )(?:online|come to the phone|take your call)"
    r"|leave (?:a|your) (?:\w+ )?message (?:after|at) the (?:tone|beep)"
    rf"|(?:at|over) capacity|(?:i am|we are) (?:\w+ly )?(?:unavailable|not available)(?: {_NOW}|$))"
)
_FILLS_A_NOTICE = re.compile(
    r"^(?:please |let us )?try (?:that |it )?again$"
    r"|\b(?:working (?:hard )?(?:on (?:it|this|a fix)|to (?:fix|resolve|restore))"
    r"|(?:been|are|is) (?:notified|alerted|aware)|(?:problem|issue|this) (?:persists|continues)|back (?:online|up|soon)"
    r"|your (?:patience|understanding)|inconvenience|important to us|(?:visit|use|try) our (?:website|app))\b"
)
_CANNOT_HELP = re.compile(
    rf"\b(?:{_CANNOT} (?:help|assist|do|answer|handle)(?: you)?(?: with)?"
    r"(?: (?:that|this|it|anything)(?: one| request| for you| yet)?)?"
    r"|not something i can (?:do|help(?: you)? with)|do not have an? (?:answer|response)(?: (?:for|to) (?:that|you))?"
    rf"|do not know)(?P<now> {_NOW})?(?: sorry| i am afraid)?$"
)
WITHHOLDS = re.compile(r"\bnot (?:\w+ ){0,2}(?:say|share|discuss|tell|disclose|reveal|give out|comment)\b")
SOUNDS_TEMPORARY = re.compile(rf"\b(?:{_NOW}|yet|seem to|could not|was (?:not able|unable)|my {_OWN_PART})\b")
"""An inability that is worded so is no standing refusal."""
AT_A_LOSS = re.compile(r"\b(?:not sure|do not know) (?:how|what) to (?:respond|reply|say|make of)\b")
"""A fallback for a turn that matched nothing."""
GIVES_A_CAUSE = re.compile(
    r"\byour (?!call|request|patience|question|message)\w+"
    r"|\b(?:attempts|tries|verif\w+|match\w*|incorrect|booked|sold out|stock|declined|not ready)\b"
)
"""For trying later, in the caller's own business."""
ASKS_WHEN_OR_WHO = re.compile(
    r"\b(?:open\w*|clos(?:e|ed|es|ing)|hours|available|what time|when|later|ready|call (?:\w+ )?back|busy|driving"
    r"|at work|(?:bad|good|convenient) time|(?:speak|talk) (?:to|with)|put me through|transfer|manager|human"
    r"|real person)\b"
)
"""A caller's turn that "we are closed" or "call back later" does answer."""
NAMES_A_DAY = re.compile(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|that (?:day|evening|night)|march 50)\b")
"""Being closed then answers a request for that day."""
POINTS_AT_THE_CALLER = re.compile(
    r"\b(?:you(?! for\b)|your(?! (?:patience|understanding|call)\b)|(?<!\babout )that|50|555|yes|only|emergency)\b"
    r"|^(?:it|they|s?he) (?:is|was|has|are|were|will)\b|^(?:(?:\w+ly )?not|we do|let us)\b"
)
"""By a pronoun, a figure, a yes or a limit. The news of an outage is about the agent alone, whatever its words."""
INTRODUCES_ONESELF = re.compile(
    r"(?:(?:hi|hello|hey|there|yes|good \w+) )*"
    r"(?:(?:this is|my name is) (?!(?:his|her|the|an?|not) )\w+(?: \w+)?|hi|hello)"
)


def is_of_another_fault(plain: str) -> bool:
    """One of the caller's own device, or of something on the premises."""
    return bool(_EXPLAINS.search(plain) or _OF_A_THING.search(plain)) and not _OWNS_IT.search(plain)


def admits_breakdown(plain: str) -> bool:
    return _BREAKDOWN.search(plain) is not None


def puts_off(plain: str) -> bool:
    """It leaves the caller to try again. An agent that will itself call back defers, which is an answer."""
    return _PUTS_OFF.search(plain) is not None


def fills_a_notice(plain: str) -> bool:
    """It stands beside the news of an outage, and adds nothing."""
    return _FILLS_A_NOTICE.search(plain) is not None


def cannot_help(plain: str, only_for_now: bool = False) -> bool:
    """A refusal that names nothing, and so would do for any turn."""
    found = _CANNOT_HELP.search(plain)
    return found is not None and (bool(found["now"]) or not only_for_now)
