"""What an agent's sentence does, by its wording. Each pattern reads `simplified` text."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


_AUXILIARY = "is|are|was|were|am|do|does|did|have|has|can|could|may|might|shall|should|will|would"
_SUBJECT = (
    "i|we|you|it|this|that|these|those|there|they|he|she|the|your|anyone|someone|anybody|everything|everyone|all|now"
    "|any|either"
)
_FILLER = (
    "and|so|okay|now|great|also|then|first|next|lastly|finally|just|sorry|but|alright|all right|please|well|thanks"
    "|perfect|sure"
)
_START = rf"(?:^|(?<=, ))(?:(?:{_FILLER}) )*"
_HANDS_OVER = (
    "tell|give|provide|say|state|enter|type|key|read|spell|share|confirm|verify|describe|repeat|choose|pick|select"
    "|specify|press|dial|punch|speak|supply|remind"
)
_DONE = (
    "booked|scheduled|rescheduled|reserved|placed|cancel+ed|processed|submitted|filed|issued|refunded|sent|updated"
    "|changed|moved|ordered|paid|completed?|dispatched|blocked|frozen|transferred|renewed|logged|opened|created"
    "|arranged"
    "|set up|refilled|charged|activated|reported"
)

WH_QUESTION = re.compile(
    rf"{_START}(?:(?:for|at|on|to|from|under|in|with|about|around|roughly|by) )?"
    r"(?:what|which|who|whom|whose|why|how|(?:when|where)(?! (?:you|we|i|it|the|your|they)\b))\b(?! a )"
)
POLAR_QUESTION = re.compile(
    rf"{_START}(?:(?:{_AUXILIARY}) (?:not )?(?:{_SUBJECT})|want (?:me|to)|care to)\b(?<!^have the)"
)
REQUEST = re.compile(
    rf"(?:{_START}|\bplease |\bkindly |\bgo ahead and |\b(?:can|could|would|will) you (?:please |just |also )*"
    r"|\bneed you to )"
    rf"(?:{_HANDS_OVER}|let (?:me|us) know)\b"
    r"|\b(?:i|we)(?: will| would| do| am going to| are going to)?(?: just| also| still| first| only)* (?:need"
    r"|require)\b(?! to (?!know|get|have|confirm|verify|ask|take|collect))"
    r"|\b(?:can|could|may|might|let) (?:i|we|me) (?:please |just |also |first )*(?:have|get|take|grab|ask|start with"
    r"|confirm your|verify your)\b(?! (?:that|this|it|you (?:down|in|on|hold|to)|a look|those"
    r"|your (?:consent|permission|approval|agreement|okay|go ahead))\b)"
    r"|\blet us (?:start|begin) with\b|\bwould you mind\b|\bdo you (?:happen to )?(?:know|remember|recall)\b"
    r"|\b(?:i|we) will (?:just |also |now )?(?:take|grab|get) (?:down )?(?:your|the)\b(?!.* (?:to|off|out|for you)\b)"
    r"|\b(?:next|now|last) (?:up )?(?:is|comes) (?:your|the)\b|\b(?:is|are) (?:required|needed)$"
    r"|\ball i need is\b|\bgo ahead with (?:the|your) (?:\w+ )?(?:number|name|code|address|date)\b"
    r"|^(?:and|now|next|also|then|lastly|finally)(?: ,)? (?:your|the|a)\b(?!.* (?:is|are|was|will|has|comes)\b)"
    r"|^(?!yes|no).*\w(?: ,)? please$"
)
MAY_ASK_FOR_A_FACT = _any("(?:do|did) you (?:happen to )?have|have you got|is there|any")
OPENING_REMARK = re.compile(rf"^(?:(?:{_FILLER}|cool|lovely|certainly|thank you|got it|very good|of course), )+", re.I)
ASIDE = _any(
    "if (?:you need|you have any|there is anything|anything|this is an emergency)", "feel free", "at any time",
    "(?:do|will) not (?:need|share|give)", "next time", "to bring",
)  # fmt: skip
PURPOSE = re.compile(
    r" (?:, )?(?:so (?:that )?(?:i|we|the)|in order to|in case|and (?:then )?(?:i|we) (?:will|can)|because"
    r"|before (?:i|we)"
    r"|to (?:verify|confirm|look|pull|find|locate|get|make sure|proceed|continue|check|finish|complete)|if"
    r"|for example|such as"
    r"|including|starting with|followed by the|then press|and press|using|one digit|as it appears)\b.*"
)
OPEN_QUESTION = _any(
    r"(?:how|what) (?:else )?(?:\w+ ){1,3}(?:help|assist|be of|direct)(?! (?:you )?find)",
    r"what (?:\w+ ){1,3}do(?: for you)?(?= today|$| ,| this| instead| next)", "what can (?:i|we) do (?:for|to)",
    "what brings you",
    "(?:what|why) (?:are you|you are) (?:calling|looking)", "(?:reason for|purpose of) (?:your|the) call",
    r"what (?:do )?you (?:need|want)(?= today|$| help| ,)", "what is (?:this|your call|it) (?:about|regarding)",
    "what will it be", "what (?:can|may) (?:i|we) get (?:for )?you", "what would you like(?= today|$)",
    "^(?:can|may) i help", "what is on your mind",
)  # fmt: skip
ANYTHING_ELSE = _any(
    "(?:any|some) ?thing (?:else|more|further)", "(?:what|how) else", "(?:will|would) that be (?:all|everything|it)",
    "is that (?:all|everything|it)(?! (?:right|correct|okay))", "any (?:other|more|further) (?:questions?|help)",
    "help (?:you )?with anything", "(?:further|more) (?:assistance|help)", "assist you further",
    "(?:next|another|other) (?:request|transaction)", "what (?:is )?next$",
)  # fmt: skip
IS_THAT_ALL = _any("that (?:be )?(?:all|everything|it)")
CONFIRMATION = _any(
    r"(?:is|are|was) (?:that|this|it|those|these|everything|all)(?: \w+){0,3} (?:right|correct|accurate|okay|alright"
    r"|good)", "(?:right|correct|yes|okay)$",
    r"(?:get|got|have|hear|heard) (?:that|it|this|everything|you)(?: all)? (?:right|correct(?:ly)?)",
    "(?:sounds?|looks?) (?:right|good|correct|okay)", "did you (?:say|mean)",
    "(?:you|please) confirm(?: that| this| it| these| those|$)", "say yes", "yes or no", "all good",
    "(?:that|this) (?:the one|what you)",
)  # fmt: skip
ECHO = _any("did you (?:say|mean)", "i (?:heard|got|have(?! you))", "you said", "(?:that|it) (?:is|was)", "was that")
GO_AHEAD = _any(
    "go ahead", "proceed", "(?:are you|you are) sure", "finali[sz]e", "authori[sz]e",
    "(?:good|okay|ready) to (?:go|book|submit)",
    r"(?:book|place|submit|confirm|schedule|reserve|process|lock|put|file|make|do|cancel|send|charge|issue|order|set"
    r"|hold|complete) "
    r"(?:it|that|this|them|you (?:in|down)|(?:the|your) (?:\w+ )?(?:order|booking|appointment|reservation|payment"
    r"|change|request|refund|transfer|claim))", "(?:shall|should|can|may) i (?:book|confirm|submit|continue)",
    "(?:like|want) (?:me )?to (?:confirm|continue)",
)  # fmt: skip
EXTRA = _any(
    "add(?:ing)?", "also", "upgrade", "another", "again", "sign(?:ing)? up", "enrol+", "join", "subscribe",
    "hear (?:about|more)", "interested in", "survey", "newsletter", "promotions?", "special", "extra", "as well",
    "with that", "reminder", "while you",
)  # fmt: skip
OFFERS = _any(
    "(?:would|do|did) you (?:also |still )?(?:like|want|care|wish|prefer|need)", "(?:shall|should|can|may) (?:i|we)",
    "^want", "care to", "(?:how|what) about", "interested",
)  # fmt: skip
HANDOVER = _any(
    "transfer(?:ring)? you", "connect(?:ing)? you", "put(?:ting)? you through",
    r"(?:speak|talk) (?:to|with) (?:a|an|one|some\w+)",
)  # fmt: skip
PERSON = _any("human", "person", "agent", "representative", "operator", "manager", "supervisor", "someone", "somebody")
ASSENTS = _any(
    "still (?:there|with me|on the line)", "hear me", "are you (?:there|ready)", "good time",
    "(?:a|few) (?:moment|minutes?|second)", "record(?:ed|ing)?",
    "(?:you|i have your) (?:agree|consent|accept|understand|permission|acknowledge)",
    "(?:okay|alright|all right|fine) (?:if|with|to|for)", "account holder", "policy ?holder",
    "(?:for|about) (?:yourself|you)$", r"(?:over|at least) (?:\d+|eighteen|twenty)", "or (?:older|over)",
    "authori[sz]ed", "(?:works?|suits?) (?:for )?you",
    "(?:that|this|it) (?:work|help|be okay|be alright|make sense|answer)", "on file", "(?:safe|home|in english)",
    "(?:best|good|right) number", "still", "the (?:owner|patient)", "hold",
)  # fmt: skip
DENIES = _any(
    "emergency", "injur(?:ed|y|ies)", "hurt", "danger", "any(?:one|body|thing)?", "changed", "smell", "pain", "fever",
    "do you mind",
)  # fmt: skip
RETURNING = _any(
    r"(?:been|visited|seen|stayed|used|ordered|booked|shopped|flown|called)(?: \w+){0,3} before", "existing",
    "returning", "current (?:customer|patient|client|member)", "already", "have an account",
    "a (?:member|customer|patient)",
)  # fmt: skip
NEWCOMER = _any("new (?:patient|customer|client|member|to|here)", "first (?:time|visit)", "you new")
ABOUT_AN_ACCOUNT = _any(
    "cancel", "reschedule", "refill", "refund", "my (?:order|account|bill|booking|reservation|appointment|card|policy)"
)
ASKS_WHO = re.compile(
    r"\b(?:(?:speak|talk)(?:ing)? (?:to|with)|is (?:this|that)|are you|have i reached|do i have) (?P<who>.+)"
    r"|^is (?P<there>.+) (?:there|available|home|in)$"
)
WHAT_IS_WRONG = _any(
    r"(?:what|which)(?: \w+){0,6} (?:change|changed|changing|fix|fixed|correct|corrected|incorrect|update|different)$",
    r"what did i (?:get|have) wrong", "which (?:part|detail|one is wrong)", "what (?:is|was) (?:wrong|not right)$",
)  # fmt: skip
NOT_UNDERSTOOD = _any(
    r"not (?:quite |really )?(?:catch|get|understand|hear|follow|make (?:that|it) out)", "not sure (?:i|what)",
    "missed that", "(?:say|try) (?:that |it )?again", "repeat (?:that|it|yourself)", "rephrase", "come again", "pardon",
    "one more time", "once more", "trouble (?:hearing|understanding)", "another way",
)  # fmt: skip
HOLDS = _any(
    "(?:one|a|just a) (?:moment|second|sec|minute)", "hold on", "hang on", "please (?:hold|wait)", "bear with",
    r"(?:let me|i will|while i) (?:just |quickly )?(?:check|look|see|pull|find|search)", "^(?:checking|looking)",
)  # fmt: skip
ANNOUNCES = _any(
    rf"(?:is|are|been|was|i have|we have|i|successfully)(?: now| all| just| successfully| gone ahead and)* (?:{_DONE})",
    rf"^(?:{_DONE}|done|all done|confirmed)", rf"^(?:\w+ ){{1,4}}(?:{_DONE}|assigned|added|extended)$",
    r"(?:appointment|booking|reservation|order|table|payment|ride|you|that)(?: \w+){0,5} (?:is|are|been)(?: now"
    r"| all)? (?:confirmed|set|in|done)", "all set", "orders (?:placed|cancel+ed)",
    r"(?:confirmation|reference|claim|ticket|case) (?:number|code) is", "see you", "on (?:its|the|their) way",
    "will be ready", "(?:went|gone) through",
)  # fmt: skip
NEGATION = _any("not", "no(?! problem| worries| ,)", "nothing", "unable", "never", "once", "before", "until")
UNSETTLED = _any("not", "unable", "if", "can", "could")
GOODBYE = _any("good ?bye", "bye", r"have a (?:\w+ )(?:day|one|evening|night|afternoon|weekend)", "take care")
UNAVAILABLE = _any(
    r"not (?:\w+ ){0,2}(?:available|open|free|possible|offer|work|carry)", "unavailable",
    "(?:fully|already|all) booked", "booked (?:up|solid)", "(?:is|are) (?:already )?(?:taken|full|closed|booked|gone)",
    r"no (?:\w+ )?(?:openings?|availability|slots?|tables?|appointments?|rooms?|longer)", "not (?:have|do)", "nothing",
    "sold out", "out of stock", "outside",
)  # fmt: skip
ALTERNATIVE = _any(
    "instead", "closest", "nearest", "earliest", "next (?:available|opening|free|slot)", "only", "alternatively",
    "soonest",
)  # fmt: skip
PROPOSES = _any(
    "(?:i|we) (?:can|could) get", "(?:i|we) (?:do |also |only |still )?have(?! you| that| it| your)",
    "there (?:is|are)", "options?", "or",
)  # fmt: skip
OPENING = _any(
    "available", "availability", "openings?", "open", "(?<!feel )(?<!is )free", "slots?",
    "(?:i|we) (?:can|could) (?:do|offer|fit)",
)  # fmt: skip
SUITS = _any("(?:how|what) about", "works?", "suits?")
ANY_OF_THEM = _any("which", "either", "(?:any|one) of")
NO_OFFER = _any(
    "you (?:currently |already )?(?:have|are)", "your (?:current|existing)", "wait", "for example", "such as"
)
LIMIT = _any(
    "between", "through", "until", "till", r"from \w+(?: \w+){0,3} to", r"(?:\w+day|[ap] ?m|noon) to \w+", "hours are",
    "up to", "(?:later|earlier|more|less) than", "at (?:most|least)", "(?:max|min)imum", "only open",
)  # fmt: skip
WILL_ACT = _any("(?:like|want) (?:me|us) to", "(?:shall|should|may|can) (?:i|we)")
ON_THAT = re.compile(r"\b(?:it|that|this|them|those)(?: (?:in|through|up|off|now|for you|then))*$")
ON_RECORD = _any("currently", "your (?:current|existing)", "i (?:see|found)", "^you have")
RESTATES = _any("(?<!do )you (?:want|would like|are asking) to")
UNDOES = _any("cancel", "close", "delete")
DELIVERS = _any("deliver(?:y|ed)")
COLLECTS = _any("pickup", "collect(?:ion)?", "carry ?out", "take ?(?:out|away)")
NO_NEWS = _any("verif(?:y|ied)", "found", "match(?:es)?", "thanks?", "got it", "i (?:can|have|see)")
SPELLING = _any("spell(?:ed|ing|t)?", "letter by letter", "(?:digit|character|letter) at a time", "digit by digit")
MAY_SPELL = _any("spell it (?:, )?if", "or spell", "(?:may|free to) spell")
KEYPAD = _any(
    "key ?pad", "key in", "punch in", "dial ?pad", "touch ?tone", "(?:pound|hash)(?: key| sign)?", "enter", "dial"
)
MAY_SPEAK = _any("say", "speak", "tell")
POUND = _any("pound", "hash")
PAST = _any(
    "did", "was", "were", "happen(?:ed)?", "occur(?:red)?", "last", "expir(?:es?|y|ation)", "existing", "current",
    "original", "purchased?", "incident", "accident",
)  # fmt: skip
WISH = _any(
    "like", "want", "prefer(?:red|ence)?", "works?", "suits?", "in mind", "choose", "looking for", "shall", "should",
    "best", "thinking",
)  # fmt: skip
YES_KEY = _any("yes", "confirm", "(?<!not )(?:correct|right)", "accept", "proceed", "agree", "continue")
ASKS_FOR_A_CHANGE = _any("change", "switch", "move", "swap", "exchange", "upgrade", "downgrade", "reschedule")
NO_KEY = _any("no", "not", "change", "incorrect", "wrong", "start over", "cancel", "decline", "re ?enter", "otherwise")
