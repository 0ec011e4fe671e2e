"""Cuts speech into sentences and clauses, whether or not it was punctuated."""

import re
from itertools import count, pairwise

Span = tuple[int, int]

_TITLES = (
    r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bInc)(?<!\bRs)(?<!\b[ap]\.m)"
    r"(?<!(?<!\w['’])\b[A-Z])"  # An initial, but not the end of "can't".
)
_BELONGS_TO_LAST = r"\s|(?:and )?[\w-]+ cents|(?:is that (?:right|correct)|correct|right)\?"
_SENTENCE_END = re.compile(rf"(?:{_TITLES}(?<!\.)\.|[?!])[\"'”’)*_]*\s+(?!{_BELONGS_TO_LAST})|\n\s*", re.IGNORECASE)
_LIST_MARK = re.compile(r"(?:^|(?<=\n)|(?<=[:.,;?] ))[ \t]{0,8}(?P<place>\d{1,2})[.)] +(?=[^\s\d])")
_ITEM_OPENING = re.compile(r"[ \t]{0,8}(?:[-*•+–]|\d{1,2}[.)]) ")
_SUBJECT = r"(?:i|we|you|it|this|that|he|she|they|there|any|anything|all|whatever|what|how|can|could|your|my|the)\b"
_OPENS_A_CLAUSE = rf"(?:{_SUBJECT}|(?:im|ill|its|thats|our|mr|mrs|ms|stop|please|don'?t|nobody)\b)"
_GAP = r"(?<!\s)\s++"
"""A whole run of spaces, so that a long one is scanned once."""
_CLAUSE_START = re.compile(
    rf"(?:[;:—–]|\s--?)\s+|—|,?{_GAP}(?=but\b)|,\s+(?=(?:and|so|because)\b)|{_GAP}(?=(?:and|so) {_OPENS_A_CLAUSE})"
    r"|,\s+(?=(?:can|could|would|will|do|is) (?:you|i|we|there)\b|(?:please|how|what|when|let's)\b)"
    rf"|,\s+(?=(?:i|we)(?:'| am | will | can))|,?{_GAP}(?=or (?:i|we)(?:'ll| will)\b)",
    re.IGNORECASE,
)
_NEW_SENTENCE = re.compile(
    r"\b(?:im|ive|ill(?= \w)|youre|youll|thats|theres|whats|its|hes|shes|just (?:give|pay|send)|i|we"
    r"|(?:you|he|she|they)(?='|\s(?:are|have|owe|will|need|should|can|still|must|don'?t|won'?t|is|has|owes)\b)"
    r"|(?:this|that|it|there)(?='s|'ll|\s(?:is|was|will)\b)|this call|nobody|no one|please|thanks?|let'?s|let me"
    r"|sorry|(?<!you )(?<!can )(?<!just )(?:call (?:me|us) back|give (?:me|us) a call|want me to)"
    r"|(?:can|could|would|will|do|did|are|may|shall|should|am) (?:you|i|we)|is (?:this|that|there|it|he|she|now)"
    r"|how|what|when (?:can|will|would|is)|who(?='s|\sis)|which card|any information|goodbye|have a (?:good|nice|great)"
    r"|(?:your|the|my) (?:\w+ ){0,2}(?:balance|total|name|lawyer|attorney|amount|payment)(?=\sis|\scomes)"
    r"|if (?:you|we|this|it|not)|unless|though|nothing stops)\b",
    re.IGNORECASE,
)
_STOCK_ENDING = re.compile(
    r"\b(?:sorry (?:about|for|to hear) (?:that|it)|glad to hear (?:it|that)|be that as it may"
    r"|used for that(?: purpose)?"
    r"|(?:thanks|thank you) for that|i (?:understand|appreciate|respect|get) that|no problem|fair enough|date of birth)"
    r" (?!purpose|and\b|is\b|please|first|on\b|to\b|for\b|before|that|or\b|reason|effort|end\b)",
    re.IGNORECASE,
)
# As in "the money you owe" and "the least I can do".
_TAKES_A_RELATIVE_CLAUSE = {
    "money",
    "amount",
    "people",
    "least",
    "most",
    "best",
    "all",
    "way",
    "debt",
    "info",
    "details",
    "account",
    "bill",
    "loan",
    "something",
}
_RELATIVE_CLAUSE = re.compile(
    r"(?:you|he|she) (?:owes?|give|share)|i (?:can|talk|have|get)|we (?:have|can)"
    r"|that (?:was|is) (?:\w+ed|past|overdue|in)\b",
    re.IGNORECASE,
)
_NEEDS_MORE = set(
    "a an the to of for with from about at by in on as and or but so if unless that because when while until before "  # noqa: SIM905
    "whether what how where why who which whatever is are am was were be been will would can could should shall may "
    "might must do does did have has not don't won't can't isn't aren't never your my our his her their any i we "
    "though never im ill youre thats its "
    "i'm i'll we'll we're you're you'll it's think say saying said mean means know sure afraid hope suggesting "
    "much soon like than going information anything everything please".split()
)
_OPENS_A_QUESTION = re.compile(
    r"(?:(?:so|and|okay) )?(?:should|shall|can|could|may|would|will|do|did|are|am|is) (?:i|we|you|that|this)\b",
    re.IGNORECASE,
)
_CONDITIONS = ("if", "unless")
_SUBORDINATING = (*_CONDITIONS, "while", "once", "until")
_LONGEST_SENTENCE_WORDS = 32
_FEWEST_WORDS = 3
_WINDOW_WORDS = 24


def is_question(text: str) -> bool:
    """By its mark or, where a recogniser wrote none, by its opening."""
    text = text.strip().rstrip('*_"”')
    return text.endswith("?") or (text[-1:].isalnum() and bool(_OPENS_A_QUESTION.match(text)))


def is_unfinished(text: str) -> bool:
    """Whether the last word is one that no sentence ends on, whatever full stop a recogniser put after it."""
    words = re.findall(r"[\w']+", text.lower().replace("’", "'"))
    return bool(words) and not text.rstrip().endswith("?") and words[-1] in _NEEDS_MORE - _MAY_END


_MAY_END = set(
    "that so in on do does did have has not don't won't can't isn't aren't can will would am are is was her know "  # noqa: SIM905
    "though never sure much soon information anything everything please before for about say said".split()
)


def sentence_spans(text: str) -> list[Span]:
    """The numbers of a list's items belong to no sentence."""
    spans = [
        span
        for item in _between_list_marks(text)
        for span in _cut(text, item, [match.end() for match in _SENTENCE_END.finditer(text, *item)])
    ]
    is_punctuated = bool(re.search(r"[.?!,](?:\s|$)", text))
    return [
        piece
        for span in spans
        for piece in ([span] if is_punctuated and not _runs_on(text[slice(*span)]) else _guess_sentences(text, span))
    ]


def sentences_of(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]


def lead_ins(text: str, sentences: list[Span]) -> list[str]:
    """For each sentence that is an item of a list, the line that the list completes. Empty for the others."""
    found, lead_in = [], ""
    for start, end in sentences:
        is_item = bool(_ITEM_OPENING.match(text, text.rfind("\n", 0, start + 1) + 1))
        found.append(lead_in if is_item else "")
        if not is_item:
            line = text[start:end].strip().rstrip("*_")
            lead_in = line if line.endswith(":") else ""
    return found


def clause_spans(text: str, sentence: Span) -> list[Span]:
    """The parts of a sentence that can stand alone. A condition stays with what it governs."""
    cuts, last = [], sentence[0]
    for match in _CLAUSE_START.finditer(text, *sentence):
        before, after = text[last : match.start()].split(), text[match.end() : sentence[1]].split()
        leans_on_the_rest = len(before) > 0 and before[0].lower() in _SUBORDINATING and match[0].startswith(",")
        if min(len(before), len(after)) >= _FEWEST_WORDS and not leans_on_the_rest:
            cuts.append(last := match.end())
    return _cut(text, sentence, cuts)


def _between_list_marks(text: str) -> list[Span]:
    """In "15. Yes, fifteen" the number is an answer. A mark opens a later line, or counts up with another."""
    found = list(_LIST_MARK.finditer(text))
    places = {int(mark["place"]) for mark in found}
    last = next(place for place in count() if place + 1 not in places)
    marks = [
        mark for mark in found if text.endswith("\n", 0, mark.start()) or (last > 1 and int(mark["place"]) <= last)
    ]
    edges = [0, *(edge for mark in marks for edge in mark.span()), len(text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _runs_on(sentence: str) -> bool:
    longest_stretch = max(len(stretch.split()) for stretch in sentence.split(", "))
    return len(sentence.split()) > _LONGEST_SENTENCE_WORDS + 8 or longest_stretch > _LONGEST_SENTENCE_WORDS - 6


def _guess_sentences(text: str, span: Span) -> list[Span]:
    parts = _cut(text, span, [match.end() for match in _STOCK_ENDING.finditer(text, *span)])
    return [sentence for part in parts for sentence in _cut_at_openings(text, part)]


def _cut_at_openings(text: str, span: Span) -> list[Span]:
    cuts, last, in_condition = [], span[0], False
    for match in _NEW_SENTENCE.finditer(text, *span):
        before = text[last : match.start()].lower().split()
        opens_condition = match[0].lower().startswith(_CONDITIONS)
        is_relative = _TAKES_A_RELATIVE_CLAUSE.intersection(before[-1:]) and _RELATIVE_CLAUSE.match(text, match.start())
        if _can_stand_alone(before) and not is_relative and len(text[match.start() : span[1]].split()) >= 2:
            if not in_condition:
                cuts.append(last := match.start())
            in_condition = False
        in_condition = in_condition or opens_condition
    return [window for piece in _cut(text, span, cuts) for window in _windows(text, piece)]


def _can_stand_alone(words: list[str]) -> bool:
    opens_a_question = len(words) <= _FEWEST_WORDS and not {"what", "which", "how"}.isdisjoint(words[:1])
    return len(words) >= 2 and words[-1] not in _NEEDS_MORE and not opens_a_question


def _windows(text: str, span: Span) -> list[Span]:
    """The last resort for a long stretch with no visible joint."""
    starts = [match.start() for match in re.compile(r"\S+").finditer(text, *span)]
    if len(starts) <= _LONGEST_SENTENCE_WORDS + 8:
        return [span]
    return _cut(text, span, starts[_WINDOW_WORDS : -_WINDOW_WORDS // 2 : _WINDOW_WORDS])


def _cut(text: str, span: Span, cuts: list[int]) -> list[Span]:
    pieces = pairwise([span[0], *cuts, span[1]])
    return [(start, end) for start, end in pieces if any(letter.isalnum() for letter in text[start:end])]
