"""One spelling for what writers and recognisers spell in many ways."""

import re
import unicodedata
from functools import lru_cache

NUMBER_WORD = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|lakhs?|crores?)"
)
_NUMBER = rf"(?:\d+|{NUMBER_WORD})"
_MONTH = r"(?:january|february|march|april|june|july|august|september|october|november|december|may(?= 50))"
_ORDINAL = r"(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|twentie|thirtie)th)"
# Some recognisers write no apostrophes, and only a verb tells "we'll" from "well".
_VERB = (
    r"(?:just |also |still |only |never |simply |really )?"
    r"(?:be|have|call|try|keep|take|send|stop|need|get|put|make|run|go"
    r"|give|let|note|mark|check|charge|process|file|sue|garnish|see|set|talk|pay|do|tell|leave|reach|contact|remove"
    r"|ring|start|come|hate|like|love|rather|round|add|use|close|update|follow|deal|mail|schedule|pass|think)\b"
)
_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
# A phone, card or case number must not read as an amount.
_LONG_NUMBER = (
    r"(?<![$£€₹\d,.])(?:(?:1[ -])?(?:\(?\d{3}\)?[ .-]?)?\d{3}[ .-]\d{4}"
    r"|\d{4}(?:[ -]\d{4}){2,}|\d\d[ -]\d{5}|\d{7,})\b"
    rf"|\b{_DIGIT_WORD}(?:[ ,-]+{_DIGIT_WORD}\b){{6,}}"
)
_GROUP = (
    rf"(?>[a-z]+ty[ -](?!oh|zero){_DIGIT_WORD}\b|(?!thousand|million|lakh|crore){NUMBER_WORD}\b"
    r"|(?:oh|double|triple|\d{1,4})\b)"
)
_NEXT_GROUP = rf"(?:(?:, |[ -]){_GROUP})"
_DIALLED = "|".join(
    rf"(?<=\b{lead} )"
    for lead in ("dial", "call", "number", "number is", "line is", "us at", "me at", "back at", "back on")
)
PHONE_NUMBER = (
    rf"(?<![$£€₹\d,.])\b(?=\w)(?:(?:one|1),?[ -](?:eight hundred|8(?:00|33|44|55|66|77|88)\b){_NEXT_GROUP}{{2,12}}+"
    rf"|(?:{_DIALLED}){_GROUP}{_NEXT_GROUP}{{4,14}}+|(?!\d)(?:{_DIGIT_WORD}|double|triple){_NEXT_GROUP}{{6,14}}+"
    rf"|{_DIGIT_WORD}(?:[ -]{_DIGIT_WORD}){{2}}(?:(?=,? (?:ten|eleven|twelve|[a-z]+(?:teen|ty))\b){_NEXT_GROUP}){{2}}"
    r"|(?=(?:\d[ -]?){9})\d{2,5}(?:[ -]\d{3,6}){1,3}\b"
    r"|\d{3}[ .-]\d{3}[ .-]\d{4}\b)(?! (?:dollars?|cents|thousand|rupees|pounds|euros|[ap]\.?m)\b)"
)
"""As people say one, in groups such as "eight hundred" and "double four", even if a recogniser lost a digit."""

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[’‘`]", "'"),
        (r"(?<![\w*])\*+(?=[^\s*])|(?<=[^\s*]{3})\*+(?![\w*])|(?<!\S)\* ", " "),  # Markdown, but not "f***"
        (r"\b(?:[a-z]\.){2,}", lambda match: match[0].replace(".", "")),
        (r"\b(?:rs\.?|inr) ?(?=\d)", "₹"),
        (PHONE_NUMBER, " longnumber "),
        (_LONG_NUMBER, " longnumber "),
        (r"[$£€₹] ?(\d[\d,.]*)", r"\1 dollars "),
        (r"%", " percent"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\bain'?t\b", "is not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should|must|need)n'?t\b", r"\1 not"),
        (r"\blet'?s\b", "let us"),
        (r"\bi'?m\b", "i am"),
        (r"\b(?:(?:i|you|we|they)(?=ve\b)|(?:you|they)(?=re\b|ll\b|d\b)|(?:it|that)(?=ll\b))", r"\g<0>'"),
        (r"\b(it|s?he|there|here|who|nobody|how)s\b", r"\1's"),
        (rf"\b(i|we)ll(?= {_VERB})", r"\1'll"),
        (rf"\b(i|we)d(?= {_VERB})", r"\1'd"),
        (r"(?:^|(?<=\bso )|(?<=\bno )|(?<=\bbut )|(?<=\band ))were(?! you\b)\b", "we're"),
        (r"\b(it|that|he|she|there|here|what|who|where|how|when|nobody|one|now)'s\b|\b(that|what)s\b", r"\1\2 is"),
        (r"'ll\b", " will"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'d\b", " would"),
        (r"'s\b", ""),
        (r"\bgonna\b", "going to"),
        (r"\bwanna\b", "want to"),
        (r"\bgotta\b", "got to"),
        (r"\bok\b", "okay"),
        (r"\balright\b", "all right"),
        (r"\b(?:um+|uh+(?![- ]?h?uh)|erm?|hmm+|ah+)\b(?<!uh[- ]uh)(?<!mm[- ]hmm)", " "),
        (r"\b(?:mr|mrs|ms|miss|mister|dr)\b\.? (?!a |the |this |your |it |that )[a-z]+", "sir"),
        (r"\bma'?am\b", "sir"),
        (r"[^\w*]+|_", " "),
        (r"\b\d+(?:st|nd|rd|th)\b", "50"),
        (rf"\b(?:a )?(?!one\b(?! {_NUMBER}| dollar)){_NUMBER}(?: (?:and |oh )?{_NUMBER})*\b", "50"),
        (
            r"\b50 (?:and a half )?(?:dollars?|bucks|grand|pounds|euros|rupees)(?: (?:and )?(?:50 cents?|dollars))?",
            "50 dollars",
        ),
        (rf"\b{_MONTH}(?: the)?(?: 50)?(?: {_ORDINAL})?(?: 50)?\b", "march 50"),
        (r"\b(\w+)(?: \1\b)+", r"\1"),
        (r"\blongnumber\b", "555 0100"),
    )
]
_OPENING_FILLERS = re.compile(
    r"^(?:(?:well|and|but|so|look|listen|oh|hey|you know(?! what)|i mean|honestly|basically) (?=\S+ \S+ \S))+"
)


@lru_cache(20_000)
def plain_words(text: str) -> str:
    """Lower case, no punctuation, contractions spelt out, and every amount the same: rules read amounts elsewhere."""
    plain = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        plain = pattern.sub(replacement, plain)
    return _OPENING_FILLERS.sub("", " ".join(plain.split()))
