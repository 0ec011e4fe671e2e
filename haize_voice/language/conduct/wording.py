"""Takes out of a rule what changes nothing in it: capitals, lead-ins, emphasis, reasons and examples."""

import re
from collections.abc import Iterator

from haize_voice.language.conduct.lexicon import AGENT, CALLER, CALLER_NOUN, is_ordinary_word

QUOTED = re.compile(r"(?:\"[^\"]+\"|“[^“”]+”|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))+['’](?!\w))")

_KEEPS_ITS_CAPITALS = frozenset({"PIN", "ID", "AI", "US", "IT", "ER", "I"})
_SMALL_WORD = re.compile(r"(?i)an?|the|and|or|if|of|to|for|you|your|not|don't|can't|any|all|must|unless|until|without")
_LABEL = re.compile(
    r"(?!(?:never|always|do|don't|if|when|say|ask|tell|you|no)\b)[\w' /&-]{1,32}(?::| [-–—]) +(?=\S+ )", re.I
)
_LEAD_IN = re.compile(
    r"(?:(?:please|also|and|but|then|first|next|finally|lastly|additionally|importantly|above all|in addition|just"
    r"|simply|remember(?: that)?(?! to)|note that|as a rule|for (?:\w+ ){1,3}reasons|for (?:security|privacy|safety)"
    r"|to (?:protect|avoid|keep|comply|ensure|prevent|stay) [^,]+(?=,)|(?:because|since) [^,]+(?=,)|by law"
    r"|no matter [^,]+(?=,)|even (?:if|when) [^,]+(?=,)|whatever [^,]+(?=,))[,:]? )+",
    re.I,
)
_EMPHATIC = re.compile(
    r",? \b(?:under any circumstances?|for any reason|at any (?:time|point)(?: (?:in|during) (?:the|a) call)?|in any"
    r" (?:way|form)|whatsoever|without exception|no exceptions|at all times|at all|ever|strictly|absolutely|immediately"
    r"|right away|straight away|at once|promptly|politely|kindly|gently|calmly|clearly|briefly|warmly|explicitly"
    r"|proactively|simply|also|anyway|(?:either|first)$|(?:but|and) no more)\b,?(?= |$)",
    re.I,
)
_ASIDE = re.compile(r" ?\((?![^)]*\b(?:unless|except|only|if|when|until|after|before)\b)[^)]*\)")
_CONCESSION = re.compile(r",? (?:not )?even (?:if|when|though|as|in|after|for|to|on|under|with)\b[^,;]*(?:,|$)", re.I)
_REASON = re.compile(
    r"(?:,? (?:because(?! of)|so that|regardless of|no matter)|, (?:since|as (?!soon|long|well)|so|which|however"
    r"|whoever|whatever|we(?:'re| are| don't| do not| can't| cannot)"
    r"|whether or not|to (?:avoid|protect|prevent|keep|ensure))| since (?:we|it|you|they|that|this|only)"
    r"| as (?:we|this|that|it) (?:is|are|can|could|may|do|does)| for (?:\w+ ){1,3}(?:reasons|purposes)$)\b"
    r"(?!.*\b(?:unless|except)\b).*",
    re.I,
)
_FOR_WHO_THEY_ARE = re.compile(
    rf"\b(?:discourage|refuse|turn|deny|reject|treat|charge|mock|steer)\b[^,]*{CALLER}[^,]* because they (?:are|have) "
)
_EXAMPLE = re.compile(
    r",? (?:such as|for example|for instance|e\.g\.|i\.e\.|including|(?<=, )like)\W(?!\W*⟦)(?!.*\b(?:unless|except)\b)"
    r".*?(?=,? (?:only |before |until |without )|, (?:tell|ask|transfer|offer|say|direct|advise|give|do|never)\b"
    rf"|, {AGENT} (?:should|must)|$)",
    re.I,
)


def tidied(sentence: str) -> str:
    """Straight apostrophes, no shouting, no lead-in, no full stop, and a small first letter unless it is a name."""
    text = " ".join(sentence.replace("’", "'").split())
    text = re.sub(rf"\b({CALLER_NOUN})'s (?=given|been|said|told|provided|agreed|asked)", r"\1 has ", text)
    text = text.replace("they've ", "they have ")
    is_shouted = text.isupper()
    text = re.sub(r"\b[A-Z][A-Z']*\b(?!_)", lambda word: _unshouted(word[0], is_shouted), text)
    if label := label_of(text):
        text = text.removeprefix(label).lstrip(":-–— ")
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    return re.sub(r"^[A-Z](?![A-Z])", lambda letter: letter[0].lower(), text.rstrip(".!;, "))


def label_of(sentence: str) -> str:
    """The "Privacy" of "Privacy: never give out a room number", but nothing that is a condition or a command."""
    label = _LABEL.match(sentence)
    if not label or re.match(r"[\d$£€\"“⟦]", sentence[label.end() :]):
        return ""
    is_more = re.search(
        rf"\b(?:if|when|for|only|unless|exceptions?|must|should|not|never)\b|^{CALLER} \w+s\b", label[0], re.I
    )
    return "" if is_more else label[0].rstrip(":-–— ")


def _unshouted(word: str, is_all_shouted: bool) -> str:
    is_word = is_all_shouted or is_ordinary_word(word) or _SMALL_WORD.fullmatch(word)
    return word.lower() if is_word and word not in _KEEPS_ITS_CAPITALS else word


def without_asides(text: str) -> str:
    """Whatever may hold an exception stays."""
    text = _CONCESSION.sub("", _ASIDE.sub("", text)).replace("(", "").replace(")", "")
    text = text if _FOR_WHO_THEY_ARE.search(text) else _REASON.sub("", text)
    text = _EMPHATIC.sub(lambda words: "," * (words[0].count(",") == 1), f" {_EXAMPLE.sub('', text)}")
    return " ".join(text.split()).strip(" ,")


def examples_in(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each list after "such as", with the word that it gives examples of."""
    for found in _EXAMPLE.finditer(text):
        listed = re.fullmatch(r",? (?:such as|like) ([^⟦();]+?),?", found[0], re.I)
        if listed and (before := text[: found.start()].split()):
            items = re.split(r",? (?:or|and) |, ", re.sub(r",? (?:etc|and so on)\W*$", "", listed[1]))
            yield before[-1], items


def with_quotes_masked(text: str) -> tuple[str, list[str]]:
    """Each quotation becomes ⟦n⟧, so that none of its words is taken for the rule's own."""
    quotes: list[str] = []

    def masked(quote: re.Match[str]) -> str:
        quotes.append(quote[0][1:-1].strip())
        return f"⟦{len(quotes) - 1}⟧" + ("," if quote[0][-2] == "," else "")

    return QUOTED.sub(masked, re.sub("[⟦⟧]", "", text)), quotes
