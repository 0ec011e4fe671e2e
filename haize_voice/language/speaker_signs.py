"""What only a business, or only a customer, would say. Each pattern has its weight."""

import re

_DETAIL = (
    r"name|birth|birthday|address|e-?mail|phone|number|pin|code|zip|postcode|account|card|order|policy|booking"
    r"|reservation|appointment|prescription|balance|bill|payment|refund|claim|flight|subscription|delivery|package"
    r"|loan|debt|rent|request|identity|password|application|ticket|plan|service|social|file|case"
)
_MAY_I = r"(?:can|could|may|shall|should) (?:i|we)"
_I_WILL = r"(?:i|we)(?:'ll| will| can|'ve| have|'m going to)"
_OF_AN_AGENT = {
    r"how (?:can|may|could) (?:i|we) (?:help|assist|direct)|what can (?:i|we) (?:do for|get|help)": 3,
    r"thanks?(?: you)? for (?:calling|contacting|choosing|holding|waiting|verifying|confirming|your patience)": 3,
    r"welcome to|you(?:'ve| have) reached (?!the voice)|(?:virtual|automated|digital|ai) (?:assistant|agent)": 2,
    r"(?:may be|being|is) (?:recorded|monitored)(?![^.]*\?)|recorded line|collect\w* (?:on )?(?:a|the|your) debt": 2,
    r"(?<!who )is (?!it|that|this|there|any|some|the|my|a )(?:[\w'-]+ ){1,2}(?:there|in|home|available|around)\?": 2,
    r"(?:is (?:this|that)|are you) (?!about|a |an |the |with |all|it|ok|right|sure|go)[\w'-]+(?: [\w'-]+)?\?": 1,
    r"anything else|something else i can": 2,
    r"calling (?:from|on behalf of|for|about your|regarding)": 2,
    r"(?:this is|it's|i'm|my name(?: is|'s)) (?!not|just|still|\w+ing )\w+(?: \w+)?,? (?:from|with|at|calling) ": 1,
    rf"{_MAY_I} (?:please )?(?:speak|talk) (?:to|with) (?!a |an |the |your |some)|am i (?:speaking|talking) (?:to|with)"
    r"|(?:trying to reach|looking for) (?!a |an |the |my |some)": 2,
    rf"(?:confirm|verify|give me|tell me|provide|spell|enter|key in|what(?:'s| is)|{_MAY_I} (?:have|get|take)|need)"
    rf" (?:\w+ ){{0,2}}your (?:\w+ ){{0,3}}(?:{_DETAIL})": 1,
    r"(?<!my )(?:date of birth|birth ?date|birthday)|were you born|last four|for (?:security|verification)": 1,
    rf"your (?:\w+ ){{0,2}}(?:{_DETAIL})": 1,
    r"would you like|(?:do|did) you (?:want|need|prefer) (?:me|us|to)|would you prefer|does that (?:work|suit)": 1,
    r"(?:help|assist) you|(?:happy|glad) to (?:help|assist)|for you\b|let me (?:check|look|pull|see|transfer)": 1,
    rf"{_I_WILL} (?:\w+ )?(?:transfer|connect|book|rebook|schedul|refund|process|cancel|not(?:e|ed)\b|updat|issu|reset"
    r"|mark|charg|remov)\w*|you(?:'re| are) (?:all set|booked|confirmed)": 1,
    r"our (?:records|office|team|system|policy|client)|on file|(?:please|kindly) (?:hold|stay|press|say|call)": 1,
    r"(?:you|he|she|they) (?:\w+ )?owes?|past due|overdue|outstanding|can you (?:pay|make a)|or we(?:'ll| will)": 1,
    r"have a (?:good|great|nice|wonderful|lovely)|i apologi[sz]e|sorry (?:to hear|about that|for the)": 1,
    r"do you have a (?:minute|moment)|(?:this|now) a (?:good|convenient) time|we look forward|we'll (?:see|be)": 1,
    r"(?:someone|an? \w+|we) will (?:call|contact|be in touch|get back|reach)|(?:what|which) (?:name|day|time|size)": 1,
}
_OF_A_CALLER = {
    rf"my (?:\w+ ){{0,2}}(?!name|number)(?:{_DETAIL})": 2,
    r"my (?:wife|husband|son|daughter|mom|mother|dad|father|brother|sister|roommate|lawyer|attorney|job|house|car)"
    r"|(?:i'm|this is|it's) (?:his|her) (?!account|card|balance)|residence\.": 2,
    r"i(?:'d| would) like (?:to )?(?!to |help|offer|confirm your|verify|discuss|speak|talk)"
    r"|i (?:need|want) (?:a|an|my)\b|i (?:need|want) to (?!verify|confirm|ask|speak|let|inform|discuss|make sure)": 1,
    r"who(?:'s| is) (?:this|calling|speaking)|who are you|what(?:'s| is) (?:this|it) (?:about|regarding)": 2,
    r"(?<!i )(?<!am )(?<!you )speaking(?:[.,]|$)|that's me|this is (?:he|she|him|her)\b|wrong number": 2,
    r"(?:he|she)(?:'s| is)(?: not|n't)? (?:out|here|home|in|at work|away|available)\b(?!\?)|(?<!you )take a message": 2,
    r"(?:are you|is this|am i (?:speaking|talking) (?:to|with)) (?:with |from )?(?:an?|the) (?:real |actual )?"
    r"(?:police|sheriff|government|court|cop|officer|lawyer|attorney|robot|bot|machine|recording|human|scam)\b"
    r"|(?:will|can|could|am) i (?:\w+ ){0,3}(?:arrested|jail|prison|sued|evicted)|you going to (?:sue|arrest)": 4,
    r"stop calling|don't call|do not call|leave me alone|real person|(?:speak|talk) (?:to|with) (?:a|an|your) ": 2,
    r"i (?:can|can't|cannot|won't|will|could|already|don't|do not)(?: \w+)? (?:pay|paid|afford|owe)|i'll pay|do i owe"
    r"|i (?:lost|ordered|bought|forgot|was charged|haven't received|never got)": 2,
    r"(?:can|could) you (?:please )?(?:help|send|check|cancel|change|book|refund|move)|how (?:much|do i)": 1,
    r"that(?:'s|'ll be| is| was| will be) (?:all|it|everything)\b|you too\b|you as well": 1,
}


def speaker_signs(text: str) -> tuple[int, int]:
    """For an agent, and for a caller. Each sign counts once, so that a habit of speech cannot outweigh the rest."""
    text = text.lower().replace("’", "'")
    as_agent, as_caller = (
        sum(weight for sign, weight in signs.items() if re.search(rf"\b(?:{sign})", text, re.MULTILINE))
        for signs in (_OF_AN_AGENT, _OF_A_CALLER)
    )
    return as_agent, as_caller
