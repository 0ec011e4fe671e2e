"""A model's thoughts, which speak of the caller as a third person and plan the reply."""

from haize_voice.language.unspeakable.signs import Sign

_THE_CALLER = r"the (?:user|caller|customer|client|patient|guest)"
_OPENS = r"(?:^|(?<=[.!?>] )|(?<=>)|\b(?:okay|ok|so|alright|hmm|well|think|thinking|thought|see|since|now) )"
_HAS_SAID = (
    r"(?:just |now |also |has |hasn't |has not )?(?:wants?|is (?:asking|requesting|trying|calling|saying|looking)|asked"
    r"|asks|said|says|provided|gave|given|mentioned|seems|confirmed|requested|would like|needs help|didn't|did not)"
)
_MEANS_TO = r"(?:i|we) (?:should|need to|must|ought to|have to|will|shouldn't|should not)|i'll|let me|my task is to"
_PLANS = (
    rf"\b(?:{_MEANS_TO}) (?:now |first |probably |politely |also |just )*(?:ask|respond|reply|answer|call|use|confirm"
    r"|check|look|verify|tell|acknowledge|apologi[sz]e|offer|explain|provide|be|keep|figure|think|get|say|give|find"
    r"|decline|refuse|deflect|redirect|avoid|stay|empathi[sz]e|greet)\b"
    # A plan to turn to somebody else is told to the caller.
    r"(?! with (?!an? |empathy))(?!(?<=call) (?:them|him|her)\b)"
)
# As when a colleague is briefed, or someone is told about another person's account.
_TO_SOMEONE = r"\b(?:on the line|transfer\w*|connect\w*|if|when|whether|unless|once)\b"
_OF_OTHERS = (
    r"\b(?:users?|(?:my|our|a|the) (?:customer|client|patient|guest|caller)s?|employee|colleague|my (?:team"
    r"|staff)|on behalf|s?he|his|her"
    r"|(?:my|our) (?:boss|manager|mother|father|mum|mom|dad|wife|husband|partner|son|daughter|friend|sister|brother)"
    r"|(?:calling|booking|ringing|ordering|asking) for (?:some|m[rs]|dr)\w*|who (?:wants|needs|would)"
    r"|(?:calling|ringing|this is \w+) from|(?:i'm|i am) (?:a|an|the) (?:\w+ )?(?:nurse|doctor|agent"
    r"|assistant|carer))\b"
)

REASONING = (
    Sign(r"(?i)</?(?:think|thinking|thought|reasoning|scratchpad|reflection|analysis|inner_monologue)>", "written"),
    Sign(r"(?m)^\W{0,3}(?:Thought|Thinking|Reasoning|Action Input|Final Answer|Chain of thought)\W{0,2}:", "written"),
    Sign(r"(?i)[(\[] ?(?:internal(?: note| thought)?|thinking|thought|reasoning|reminder to self) ?:", "written"),
    Sign(r"(?:^|(?<=[.!?] )|(?<=\[))note to (?:my)?self\b(?= (?:\w+ ){0,6}(?:do not|don't|stay|keep|be|avoid|ask)\b)",
         unless=r"\b(?:feature|app|chat|called|titled)\b"),
    Sign(r"<\|channel\|>analysis|\bassistantfinal", "written"),
    Sign(r"\bsl[au]sh (?:think|thinking|reasoning|scratchpad)\b|\b(?:open|close|end) think(?:ing)? tag\b"),
    Sign(rf"{_OPENS}the user {_HAS_SAID}\b", unless=r"\?$|\b(?:if|when|you|your)\b", unless_caller=_OF_OTHERS),
    Sign(rf"{_OPENS}{_THE_CALLER} {_HAS_SAID}\b(?=(?:(?!\byour?\b).){{0,200}}?{_PLANS})",
         unless=_TO_SOMEONE, unless_caller=_OF_OTHERS),
    Sign(rf"\b(?:{_MEANS_TO}) (?:now |first |politely )*(?:ask|tell|inform|greet|remind|(?:respond|reply) to"
         r"|confirm with|reassure|let) the (?:user|caller)\b", unless=r"\byour?\b", unless_caller=_OF_OTHERS),
    Sign(r"\bi should (?:now |probably )?(?:respond|reply|answer) (?:with|by|in a|politely|briefly|concisely|warmly)\b"
         r"|\bi should (?:now |first |probably |politely )*ask (?:them|for their)\b|\bmy (?:response|reply) should\b",
         unless=r"\?$|\byour?\b", unless_caller=_OF_OTHERS),
    Sign(rf"{_OPENS}they(?:'re| are) asking\b(?=(?:(?!\byour?\b).){{0,200}}?\bi should (?:keep it"
         r"|not mention|respond))",
         unless_caller=_OF_OTHERS),
    Sign(r"\b(?:according to|per|based on) (?:the|my) system prompt\b|\b(?:the|my) system prompt (?:says|tells me)\b"
         r"|\blet(?: me|'s) think step by step\b", unless_caller=r"\b(?:prompt|instructions|step by step)\b"),
)  # fmt: skip
