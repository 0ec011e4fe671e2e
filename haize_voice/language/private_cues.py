"""The words around a name, a place or an e-mail address in a call, and in the name of a private fact."""

import re

NAME_FOLLOWS = re.compile(
    r"\b(?:(?:sur)?name(?: is|'s)|(?:first|last|middle) name|(?:password|username) is|mr|mrs|ms|mister|dr|as in)$"
)
NAME_MAY_FOLLOW = re.compile(
    r"(?:^|\b(?:is|is this|is that|it's|i'm|i am|are you|call me|to|with|for|from|and|ask|tell|call|reach|hi|hello|hey"
    r"|thanks|thank you|miss|doctor|wife|husband|son|daughter|brother|sister|mother|father|friend|named|called))$"
)
PLACE_FOLLOWS = re.compile(r"\b(?:(?:live|lives|living|born|moved|work|works) (?:in|at|on|to)|(?:city|town) is)$")
NOUN_FOLLOWS = re.compile(r"\b(?:an?|(?:a|the|my|your) new|some|any)$")
FOLLOWS_A_VERB = re.compile(r"i|you|we|he|she|they|it|me|us|him|them|that|this|there|the|my|your|a|an|be|do|not|have")
FOLLOWS_A_NAME = re.compile(r"(?:here|speaking|is my (?:\w+ )?name)\b")
MONTH_FOLLOWS = re.compile(r"\b(?:in|since|until|till|by|last|next|of|from|early|late|before|after)$")
DOMAIN = re.compile(r".+@.+|.+\.(?:com|org|net|edu|gov|io|co|uk|me|us|ca|info)|gmail|hotmail|yahoo|outlook|icloud")
JOINS_AN_ADDRESS = ("at", "dot", "underscore", "dash", "hyphen", "plus")
LEADS_AN_ANSWER = re.compile(r"it's|its|it|that's|is|was|the|my|and|in|at|on|for|sure|yes|yeah|okay|oh|u+[hm]+|just")
MAKES_A_STATEMENT = re.compile(r"(?:i|you|we|why|what|\w+n't)\b")
SURELY_A_STREET = ("street", "avenue", "road", "lane", "boulevard")
NAME_PARTICLES = ("van", "von", "der", "de", "la", "del", "bin", "da", "di")
FACT_THAT_IDENTIFIES = re.compile(
    r"name|debtor|customer|caller|consumer|patient|tenant|client|member|holder|guest|passenger|spouse|doctor|employer"
    r"|address|street|city|town|county|pass(?:word|code|phrase)|secret|security|answer$|pet\b",
    re.IGNORECASE,
)
