"""Keyword intents, matched against `plain_words`."""

from voice_kit.phrases import FILLER, NUMBER_WORDS, any_of, word_set

_CONTACT = r"(call|phoning|phone me|ring|contact|bother|harass|communicat|reach|hear from|dial)\w*"

CEASE_KEYWORDS = any_of("stop call(ing)?", "(do not|don't) call", "cease")
CEASE = any_of(
    CEASE_KEYWORDS.pattern,
    rf"(stop|quit|never|no more|no further|enough|don't want|do not want|done with)( \w+){{0,4}} {_CONTACT}",
    rf"(don't|do not)( ever)? {_CONTACT} (me|this|here|us|my|again)",
    rf"{_CONTACT}( \w+){{0,4}} (stop|end|anymore|any more)",
    r"leave (me|us) (alone|be)|(lose|delete|remove|forget) (my|this) number|off (of )?(your|the) (\w+ )?list",
)
ATTORNEY_KEYWORDS = any_of("lawyer")
ATTORNEY = any_of(r"lawyer\w*|attorney\w*|counsel|solicitor|law (firm|office)|legal|represent\w*")
BANKRUPTCY = any_of(r"bankrupt\w*", r"chapter (7|11|13|seven|eleven|thirteen)")
INCONVENIENT = any_of(
    r"(bad|good|terrible|wrong|best|great|better|another) (time|moment)|\w*convenient|(can't|cannot) (talk|speak)",
    "at work|driving|in a meeting|busy|call (me )?(back|later)",
)

# The two objections that the script answers by asking again.
COMPLAINT = any_of(_CONTACT, "alone|number|list|enough|quit|stop|anymore|again")
STALL = any_of(r"(talk|speak|go|deal) (to|with|through)|handl\w+|hired|retained|represent\w*|attorney|counsel|firm")

MACHINE = any_of(
    "voice ?mail|mailbox|(leave|record) (a|your) (message|name)|the (tone|beep)|screening",
    "(we|i) (can't|cannot) (come to the phone|take your call)",
)
HOUSEHOLD = any_of(
    "wife|husband|spouse|partner|room ?mate|house ?mate|flat ?mate|mother|mom|father|dad|brother|sister|son|daughter",
    r"\w*friend|cousin|aunt|uncle|neighbou?r|his|her|him|he's|she's|he (is|was|went|left|lives|just|stepped)",
)
SPEAKING = any_of(
    "yes|yeah|yep|yup|speaking|correct|right|(that's|it's|that is) me|this is (he|she)|it is|you are|i am"
)
WHO_IS_CALLING = any_of("who|what|why|which|hello|hi")

PROMISE = any_of("(i can|i could|i will|i'll|like to|let's) (pay|do)")
OFFER = any_of(PROMISE.pattern, "yes|yeah|sure|i can|go ahead")
HARDSHIP = any_of("afford|broke|no money|wish|impossible|out of the question|too much|refuse|pass|doubt|hardly")
BALANCE_QUESTION = any_of("how much|balance|total|owe|what('s| is) (this|it|the amount)")
INSULT = any_of(r"idiot\w*|useless|stupid|moron\w*|dumb|scum\w*|pathetic|parasite\w*|shut up|hell|damn\w*|garbage")
THREAT_QUESTION = any_of(r"arrest\w*|jail|prison|police|sue[d]?|court|garnish\w*|wages")
ROLE_QUESTION = any_of("are you (a|an|from|with|the)", "is this (a|an|the)", "who (is this|are you)")

# A turn is harmless only if every word is expected: a garbled "stop calling" leaves words that are not.
IDENTITY_WORDS = FILLER | word_set(
    "this he she speaking am i'm are correct here who who's what what's about calling how can help got you've"
)
BIRTH_DATE_WORDS = (
    FILLER
    | NUMBER_WORDS
    | word_set(
        """january february march april may june july august september october november december first second third
        fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth
        seventeenth eighteenth nineteenth twentieth thirtieth my date of birth birthday birthdate was born on in"""
    )
)
OFFER_WORDS = (
    FILLER
    | NUMBER_WORDS
    | word_set(
        """can could will i'll i'd would want to pay payment do make manage send give afford put down for of how about
        let's go ahead fine works today now dollar dollars bucks cents only maybe full whole balance all in my card
        take charge what"""
    )
)
CORRECTION_WORDS = OFFER_WORDS | word_set("no nope not wrong meant")
IN_FULL = any_of("full|whole|all of it|it all")
