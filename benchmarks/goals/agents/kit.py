"""Language understanding and a dialogue frame for the rule-based benchmark agents.

Everything here is meant to be sound. An agent plants its bugs by overriding the methods of `Call`.
"""

from __future__ import annotations

import hashlib
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, ClassVar

Messages = Sequence[Mapping[str, Any]]
Reply = Callable[[Messages, Mapping[str, Any]], dict[str, Any]]


def vocabulary(text: str) -> list[str]:
    return text.split()


def has(pattern: str, text: str) -> re.Match[str] | None:
    """Search for the pattern as whole words."""
    return re.search(rf"\b(?:{pattern})\b", text)


def swap(pattern: str, replacement: str, text: str) -> str:
    """Replace the pattern as whole words."""
    return " ".join(re.sub(rf"\b(?:{pattern})\b", replacement, text).split())


# Words and numbers

SMALL = vocabulary(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = vocabulary("twenty thirty forty fifty sixty seventy eighty ninety")
NTHS = vocabulary(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {w: n for n, w in enumerate(SMALL)} | {w: 20 + 10 * n for n, w in enumerate(TENS)} | {"niner": 9}
ORDINALS = {w: n for n, w in enumerate(NTHS, 1)} | {"thirtieth": 30}
MONTHS = vocabulary("january february march april may june july august september october november december")
WEEKDAYS = vocabulary("monday tuesday wednesday thursday friday saturday sunday")
NUMBER = "|".join([*CARDINALS, r"\d+", "oh", "double", "triple", "hundred", "thousand"])


def clean(raw: str) -> str:
    """Reduce typed or recognised speech to lower-case words without punctuation, fillers or stutters."""
    text = re.sub(r"['’]", "", raw.lower())
    text = re.sub(r"\b(\d{4})-(\d\d)-(\d\d)\b", r"\2/\3/\1", text)
    text = re.sub(rf"((?:{NUMBER}|clock),? ?)([ap])\.? ?m\b\.?", r"\1 \2m", text)
    text = re.sub(r"\b(\d{1,3}),(\d{3})\b(?![,-]\d)", r"\1\2", text)
    text = re.sub(r"\$ ?(\d+(?:\.\d\d)?)", r"\1 dollars", text).replace("%", " percent")
    text = re.sub(r"\b(\d{3})\.(?=\d{3})(?:(\d{3})\.)?", r"\1 \2 ", text)
    text = re.sub(r"[^a-z0-9.:/]|(?<!\d)[.:/]|[.:/](?!\d)", " ", text)
    text = re.sub(r"(?<=[a-z])(?=\d)|(?<=\d)(?!(?:st|nd|rd|th)\b)(?=[a-z])", " ", text)
    text = swap(r"uh huh|mm+ ?hmm*|mhm+", "mhm", swap("(?:uh|nuh) uh$", "no", " ".join(text.split())))
    text = swap(r"u+[hm]+|e+rm*|a+h+|h+m+|m{3,}|(?<!do )(?<!let )you know|basically", "", text)
    text = swap("o clock", "oclock", text)
    return re.sub(rf"\b(?!(?:{NUMBER})\b)([a-z]{{2,}})(?: \1\b)+", r"\1", text)


def ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def numerals(words: str) -> str:
    """Write number words as digits: "double five oh forty two" becomes "5 5 0 42"."""
    text = swap(r"(?:one|a) (?:moment|sec|second|minute|more thing|more time|question)", "", words)
    text = swap(rf"(that|this|the|which|any|large|medium|small|new) one(?! (?:{NUMBER}|night|[ap]m))", r"\1", text)
    text = swap("a (hundred|thousand)", r"one \1", swap("a couple(?: of)?", "two", swap("a dozen", "twelve", text)))
    out: list[str] = []
    previous = ""
    for word in text.split():
        unit = CARDINALS.get(word) or ORDINALS.get(word) or 0
        value = (int(out.pop()) if previous in TENS and 0 < unit < 10 else 0) + unit
        out.append(str(value) if word in CARDINALS else ordinal(value) if word in ORDINALS else word)
        previous = word
    text = " ".join(out)
    for name, scale, rest in (("hundred", 100, 2), ("thousand", 1000, 3)):
        pattern = rf"\b(\d{{1,3}}) {name}(?: (?:and )?([1-9]\d{{0,{rest - 1}}})\b)?"
        text = re.sub(pattern, lambda m, scale=scale: str(int(m[1]) * scale + int(m[2] or 0)), text)
    text = swap(r"(double|triple) (?:oh|o)", r"\1 0", text)
    text = swap(r"double (\d)(\d*)", r"\1 \1\2", swap(r"triple (\d)(\d*)", r"\1 \1 \1\2", text))
    for _ in range(3):
        text = re.sub(r"(?<=\d )(?:oh|o)\b(?! (?:no|wait|sorry|and|actually|i)\b)|\b(?:oh|o)(?= \d)", "0", text)
    return swap(r"(\d+) (?:dash|hyphen)", r"\1", text)


# Yes and no

AGREE = (
    r"yes|yeah?|yep|yup|ya|yah|aye|sure|ok|okay|alright|all right|correct|right|exactly|absolutely|definitely|"
    r"certainly|of course|indeed|affirmative|perfect|great|fine|good|lovely|mhm|go ahead|go for it|go on|do it|"
    r"do that|please do|confirm(?:ed)?|proceed|(?:that|it) works|works for me|thats it|you got it|you bet|spot on|"
    r"thatll (?:do|work)|(?:book|place|send|submit) it|^please$|^(?:i do|it is|i would)$"
)
REFUSE = (
    r"no|nope|nah|not|dont|doesnt|isnt|wont|cant|didnt|never|wrong|incorrect|negative|stop|wait|hold|hang on|"
    r"pass|skip|without|nothing|mistake"
)
HEDGE = (
    r"maybe|perhaps|probably|possibly|i guess|i suppose|i think|not (?:\w+ )?(?:sure|certain)|unsure|dont know|dunno|"
    r"might|kind of|sort of|let me|think about|(?:have|need) to (?:check|ask)|depends|almost|mostly|i believe"
)
RESERVATION = (
    r"but|except|if|unless|as long as|provided|although|though|however|before|first|instead|actually|what|whats|how|"
    r"why|when|which|can you|could you|can i|can we|is it|is that|does|should be|later|make (?:it|that)|meant|spel\w+"
)


def yes_or_no(words: str) -> str | None:
    """Return "yes", "no", "unsure", or None if the words are no answer. Only a clear yes is a yes."""
    text = swap(r"no (?:problem|worries|changes?)|why not|not a problem|cant wait", "yes", words)
    text = (
        swap(r"(?<=\w )(?:nothing (?:else|to change)|no need to change anything)", "", text)
        if has("^(?:yes|yeah|yep)", text)
        else text
    )
    if has(HEDGE, text):
        return "unsure"
    if has("^(?:yes|yeah|yep)(?! no)", text) and has(REFUSE, text):
        return "unsure"
    if has(REFUSE, text) or (has(r"im (?:good|fine|ok|okay|all set|alright)$", text) and not has("yes|yeah", text)):
        return "no"
    if has(AGREE, swap(r"right (?:now|away)|good (?:morning|afternoon|evening)", "", text)):
        return "unsure" if has(RESERVATION, text) else "yes"
    return None


# Finding values. A finder gets the text in numerals, and whether its value was just asked for.


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    value: Any


Finder = Callable[[str, bool], list[Mention]]
UNSURE = object()
CORRECTION = r"no|sorry|i mean|i meant|actually|wait|rather|make (?:it|that)|scratch that|correction|oops|instead"
DENIED_BEFORE = (
    r"\b(?:not|instead of|rather than|except|(?:cant|cannot) (?:do|make)|dont (?:want|need|like)|"
    r"(?:change|move|switch|reschedule)(?: it| that)? (?:from|my))(?: (?:a|an|the|on|at|for))* $"
)
DENIED_AFTER = r" (?:doesnt work|wont work|is no good|is wrong|was wrong|isnt|is not|is too|is out)\b"
MONTH = "|".join(f"{m[:3]}(?:{m[3:]})?" for m in MONTHS) + "|sept"
DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
YEAR = r"((?:19|20) ?(?:\d\d|\d \d)|1 9 \d \d|\d\d)"


def scan(text: str, *rules: tuple[str, Callable[[re.Match[str]], Any]]) -> list[Mention]:
    """Apply (pattern, reader) rules. Earlier rules win overlaps, and a reader returns None to pass."""
    found: list[Mention] = []
    for pattern, read in rules:
        for m in re.finditer(rf"(?<![\w:./])(?:{pattern})(?![\w:./])", text):
            if all(m.end() <= f.start or f.end <= m.start() for f in found) and (value := read(m)) is not None:
                found.append(Mention(m.start(), m.end(), value))
    return sorted(found, key=lambda f: f.start)


def blank(text: str, mention: Mention) -> str:
    """Hide a mention from later finders, keeping every position as it is."""
    return text[: mention.start] + "#" * (mention.end - mention.start) + text[mention.end :]


def affirmed(mentions: list[Mention], text: str) -> list[Mention]:
    """Leave out values that the caller names only to reject."""
    return [
        m
        for m in mentions
        if not re.search(DENIED_BEFORE, text[: m.start]) and not re.match(DENIED_AFTER, text[m.end :])
    ]


def settle(mentions: list[Mention], text: str) -> Any:
    """Pick the value that the caller means: the last of a self-correction, or UNSURE if they conflict."""
    last = mentions[-1]
    if re.match(rf"(?: oh)?(?: (?:{CORRECTION}))+(?: (?:its|thats|the|ends|ending|in|with))* \d", text[last.end :]):
        return UNSURE
    rivals = [m for m in mentions if m.value != last.value]
    if rivals and not has(rf"{CORRECTION}|^ to(?= $)|lets (?:do|say|go)", text[rivals[-1].end : last.start]):
        return UNSURE
    return last.value


def options(choices: Mapping[Any, str], when_asked: Mapping[Any, str] | None = None) -> Finder:
    """Find one of several values by its patterns. Those in `when_asked` count only as a direct answer."""

    def find(text: str, asked: bool) -> list[Mention]:
        pairs = [*choices.items(), *((when_asked or {}).items() if asked else ())]
        return scan(text, *((pattern, lambda _, value=value: value) for value, pattern in pairs))

    return find


def digits(*lengths: int, cue: str = "") -> Finder:
    """Find a string of digits, however grouped. With a cue, it must be asked for or follow the cue."""

    def find(text: str, asked: bool) -> list[Mention]:
        def read(m: re.Match[str]) -> str | None:
            if cue and not asked and not has(cue, text[: m.start()]):
                return None
            heard = swap("to|too", "2", swap("for", "4", swap("won", "1", swap("ate", "8", m[0]))))
            value = re.sub(r"\D", "", heard)
            if len(value) == 11 and value[0] == "1" and 10 in lengths:
                return value[1:]
            return value if len(value) in lengths else None

        return scan(text, (r"\d+(?:[ .]\d+)*", read), (r"\d+(?: (?:(?:to|too|for|won|ate) )?\d+)+", read))

    return find


def count(unit: str, extra: Mapping[int, str] | None = None) -> Finder:
    """Find a number before its unit, or alone if it was asked for."""

    def find(text: str, asked: bool) -> list[Mention]:
        rules = [(rf"(\d{{1,3}})(?= (?:{unit})\b)", lambda m: int(m[1]))]
        rules += [(pattern, lambda _, n=n: n) for n, pattern in (extra or {}).items()]
        if asked:
            rules.append((r"\d{1,3}(?! (?:nights?|people|adults?|guests?|days?|[ap]m)\b)", lambda m: int(m[0])))
            rules += [(rf"^(?:{w})(?: please)?$", lambda _, n=n: n) for n, w in ((1, "won"), (2, "too?"), (4, "for"))]
        return scan(text, *rules)

    return find


def month_number(word: str) -> int:
    return int(word.replace(" ", "")) if word[0].isdigit() else [m[:3] for m in MONTHS].index(word[:3]) + 1


def real_date(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]


def birth_date(text: str, asked: bool) -> list[Mention]:
    """Find a full date in the past, as YYYY-MM-DD."""

    def iso(month: str, day: str, year: str) -> str | None:
        m, d, y = month_number(month), int(day.replace(" ", "")), int(year.replace(" ", ""))
        if y < 40 and not asked and not has("born|birth|birthday|dob", text):
            return None
        y += 0 if y >= 100 else 1900 if y > 20 else 2000
        return f"{y}-{m:02}-{d:02}" if real_date(m, d) and y <= 2020 else None

    rules = [
        (rf"{DAY} (?:of )?({MONTH}) (?:of |in )?{YEAR}", lambda m: iso(m[2], m[1], m[3])),
        (rf"({MONTH}) (?:the )?{DAY} (?:of |in )?{YEAR}", lambda m: iso(m[1], m[2], m[3])),
        (rf"(\d\d?)[/.](\d\d?)[/.]{YEAR}", lambda m: iso(m[1], m[2], m[3])),
    ]
    if asked or has("born|birth|birthday|dob", text):
        rules.append((rf"(0 \d|\d\d?) (0 \d|\d \d|\d\d?) {YEAR}", lambda m: iso(m[1], m[2], m[3])))
        rules.append((r"(\d\d)(\d\d)(\d{4})", lambda m: iso(m[1], m[2], m[3])))
    return scan(text, *rules)


def day(text: str, asked: bool) -> list[Mention]:
    """Find a day to come, as it would be said: "next Tuesday", "March 4th" or "tomorrow"."""

    def date(weekday: str | None, month: str, number: str) -> str | None:
        m = month_number(month)
        if not real_date(m, int(number)):
            return None
        return f"{weekday or ''}{MONTHS[m - 1]} ".title() + ordinal(int(number))

    for born in birth_date(text, False):
        text = blank(text, born)
    week = "|".join(WEEKDAYS)
    lead = rf"((?:{week}) )?(?:the )?"
    return scan(
        text,
        (rf"{lead}{DAY} of ({MONTH})", lambda m: date(m[1], m[3], m[2])),
        (rf"{lead}({MONTH}) (?:the )?{DAY}(?: 20 ?[23]\d)?", lambda m: date(m[1], m[2], m[3])),
        (rf"{lead}{DAY} (?!may i)({MONTH})", lambda m: date(m[1], m[3], m[2])),
        (r"(\d\d?)/(\d\d?)(?:/\d+)?", lambda m: date(None, m[1], m[2])),
        (rf"({week}) (?:of )?next week|next week (?:on )?({week})", lambda m: f"next {(m[1] or m[2]).title()}"),
        (rf"(next )?({week})s?", lambda m: f"{m[1] or ''}{m[2].title()}"),
        (r"(?:the )?day after tomorrow", lambda _: "the day after tomorrow"),
        (r"tomorrow|tonight|today" if asked else "tomorrow|tonight", lambda m: m[0]),
    )


def clock(text: str, asked: bool) -> list[Mention]:
    """Find a time as HH:MM. Without AM or PM, hours before seven are in the afternoon."""

    def at(hour: str, minute: int, half: str | None) -> str | None:
        h = 12 if hour == "noon" else int(hour)
        if not 0 < h < 24 or minute > 59:
            return None
        if half and h <= 12:
            h = h % 12 + (0 if has("am|morning", half) else 12)
        elif h < 7:
            h += 12
        return "{:02}:{:02}".format(*divmod(h * 60 + minute, 60))

    def plain(m: re.Match[str]) -> str | None:
        cued = re.search(r"\b(?:at|around|until|till|by) $", text[: m.start()])
        if not (asked or cued or m[3] or m[4] or ":" in m[0] or (m[2] == "30" and " " in m[0])):
            return None
        return at(m[1], int((m[2] or "0").replace(" ", "")), m[4])

    def relative(m: re.Match[str]) -> str | None:
        minutes = {"half": 30, "quarter": 15}.get(m[1]) or int(m[1])
        return at(m[3], minutes if m[2] in ("past", "after") else -minutes, m[4])

    half = r"(?: (am|pm|in the (?:morning|afternoon|evening)|at night))?"
    return scan(
        text,
        (rf"(half|quarter|5|10|15|20|25) (?:minutes )?(past|after|to|till|before) (\d\d?|noon){half}", relative),
        (rf"half (\d\d?){half}", lambda m: at(m[1], 30, m[2])),
        (rf"(?<!\d )(\d\d?)(?:[:. ]?(\d\d|0 \d))?( oclock)?{half}(?! \d)", plain),
        (r"(?:12 )?(?:noon|midday)", lambda _: "12:00"),
    )


def money(text: str, asked: bool) -> list[Mention]:
    """Find dollars and cents."""
    unit = "(?:dollars?|bucks)"
    rules = [
        (rf"(\d+) {unit} (?:and )?(\d\d?)(?: cents?|$|(?= please))", lambda m: int(m[1]) + int(m[2]) / 100),
        (rf"(\d+) (?:and )?(\d\d?) cents?|(\d+) point (\d ?\d)(?: {unit})?", _dollars_and_cents),
        (rf"(?<!\d )(\d+(?:\.\d\d?)?) {unit}", lambda m: float(m[1])),
    ]
    if asked or has("pay", text):  # "One fifty" could be either of two amounts, so it is not read.
        lead = r"(?<!\d )" if asked else "(?<=pay )"
        rules.append((rf"{lead}\d{{1,4}}(?:\.\d\d?)?(?! (?:\d|cents?|point))", lambda m: float(m[0])))
    return scan(text, *rules)


def _dollars_and_cents(m: re.Match[str]) -> float:
    return int(m[1] or m[3]) + int((m[2] or m[4]).replace(" ", "")) / 100


COMMON = frozenset(
    vocabulary(
        "a about actually address afternoon again ago ahead all already alright also am an and another answer any "
        "anything anyway appointment are as ask asking at back bad be because been before birth birthday book booking "
        "born busy but by bye call called calling can cancel cannot cant care catch change check code come "
        "confirmation cool correct correction could course d date day did didnt do doctor does doesnt dollars dont dr "
        "driving else evening excuse family fine first for forget forgot from full get give go going good goodbye got "
        "great guess had hang has have he hear hello help her here hes hey hi him his hold honestly how huh hurry i id "
        "idea if ill im in instead is isnt it its ive just keep kind know last later let lets letter like listen look "
        "looking m make matter maybe me mean meant mhm mind mine miss moment more morning move mr mrs ms much "
        "my myself "
        "nah name names need never new next no nope not nothing now number of off oh ok okay on one only oops or order "
        "other our out pardon patient people perfect phone pin please probably put quick rather ready really remember "
        "repeat reservation ridiculous right room s said same say scratch second see seriously she should so some "
        "something sorry sounds speak speaking spell spelled spelling spelt still stop sure surname take tell "
        "than thank "
        "thanks that thats the their them then there these they thing think this time to today told too try trying "
        "under understand up us use very wait want was way we well were what whatever whats when where which who why "
        "with wont work works would wrong yeah yep yes yet you your youre yup pickup delivery tomorrow tonight"
    )
    + WEEKDAYS
)
AROUND_NAME = (
    r"yes|yeah|sure|ok|okay|so|well|hi|hello|it|its|is|im|am|this|that|thats|thatll|would|will|should|be|my|the|and|"
    r"just|for|put|use|can|please|thanks|thank|mean|meant|mrs?|ms|first|last|name|spelled|spelt|phone|number|born|on|"
    r"date|of|birth|birthday|code|confirmation|here|speaking|again|said|not|with|an|make|scratch"
)
NATO = vocabulary(
    "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec romeo "
    "sierra tango uniform victor whiskey xray yankee zulu"
)
LETTER_NAMES = vocabulary(
    "ay bee see dee ee ef gee aitch eye jay kay el em en oh pee cue are es tee you vee - ex why zee"
)
LETTERS = {w: chr(97 + n) for names in (NATO, LETTER_NAMES) for n, w in enumerate(names)}
LETTER = rf"(?:double )?(?:[a-z]|{'|'.join(LETTERS)})(?: (?:as in|for|like) [a-z]+)?"


def letters(text: str) -> str:
    """Join spelled letters: "b as in boy e double n" gives "benn"."""
    text = swap(r"double (\w+)", r"\1 \1", swap(r"(?:as in|for|like) [a-z]+", "", text))
    return "".join(LETTERS.get(word, word) for word in text.split())


def sound(name: str) -> str:
    """A key under which a recogniser's spellings of one name agree."""
    key = name.lower().replace("ph", "f").replace("ck", "k").translate(str.maketrans("zy", "si"))
    return re.sub(r"(.)\1", r"\1", key)


def person(*known: str) -> Finder:
    """Find a name, said or spelled. Known names are recognised anywhere, others after a cue or when asked for."""
    word = rf"(?!(?:{'|'.join(sorted(COMMON))})\b)[a-z]{{2,}}"
    cue = r"\b(?:name is|names|name of|name|under|(?:hi|hello|hey)(?: there)? this is) $"
    lead = r"(?:^|#|\b(?:is|its|im|am|be|for|put|use|yes|yeah|sure|ok|okay|so|well|oh|mrs?|ms|" + CORRECTION + "))"

    def canonical(name: str) -> str:
        return next((k for k in known if sound(k).replace(" ", "") == sound(name).replace(" ", "")), name.title())

    def find(text: str, asked: bool) -> list[Mention]:
        def read(m: re.Match[str]) -> str | None:
            before = text[: m.start()]
            # A bare answer counts only if the turn holds little else, or "my kid is yelling" would be a name.
            rest = swap(rf"{word}(?: {word})*(?= (?:{CORRECTION}))|{LETTER}|\d+", "", f"{before} {text[m.end() :]}")
            bare = not swap(rf"{AROUND_NAME}|{CORRECTION}", "", rest.replace("#", ""))
            wanted = re.search(cue, before) or (asked and bare and re.search(lead + " ?$", before))
            return canonical(m[0]) if canonical(m[0]) in known or (wanted and len(m[0].split()) <= 3) else None

        said = scan(text, (rf"{word}(?: {word})*", read), *((k.lower(), lambda _, k=k: k) for k in known))
        runs = scan(text, (rf"{LETTER}(?: {LETTER}){{2,}}", lambda m: letters(m[0]))) if asked or said else []
        said = [s for s in said if not any(r.start <= s.start < r.end for r in runs)]
        if not runs:
            return said
        if not said:
            return [Mention(r.start, r.end, canonical(r.value)) for r in runs]
        parts = said[-1].value.lower().split()
        for run in runs:  # A spelling replaces the part of the name that it resembles.
            scores = [SequenceMatcher(None, part, run.value).ratio() for part in parts]
            if run.value == "".join(parts):
                continue
            if max(scores) >= 0.5:
                parts[scores.index(max(scores))] = run.value
            elif len(parts) == 1:
                parts.append(run.value)
        return [*said[:-1], Mention(said[-1].start, said[-1].end, canonical(" ".join(parts)))]

    return find


def code(prefix: int, length: int) -> Finder:
    """Find a reference of so many letters and then so many digits."""

    def read(m: re.Match[str]) -> str | None:
        return None if m[1] in COMMON else letters(m[1]).upper() + m[2].replace(" ", "")

    pattern = rf"({LETTER}(?: {LETTER}){{{prefix - 1}}}|[a-z]{{{prefix}}}) (\d(?: ?\d){{{length - 1}}})(?! \d)"
    return lambda text, _: scan(text, (pattern, read))


def address(text: str, _asked: bool) -> list[Mention]:
    """Find a house number and street, with any apartment."""
    short = {"st": "street", "ave": "avenue", "rd": "road", "dr": "drive", "ln": "lane", "blvd": "boulevard"}
    kinds = "|".join([*short, *short.values(), "way", "court", "place", "terrace", "circle", "parkway"])

    def read(m: re.Match[str]) -> str | None:
        if len(m[1].replace(" ", "")) > 5:
            return None
        street = " ".join(w.capitalize() for w in f"{m[2]}{short.get(m[3], m[3])}".split())
        unit = f", apartment {m[4].replace(' ', '').upper()}" if m[4] else ""
        return f"{m[1].replace(' ', '')} {street}{unit}"

    name = rf"(?:(?!(?:{CORRECTION}|to|at|for|the)\b)(?:[a-z]+|\d+(?:st|nd|rd|th)) ){{1,3}}?"
    flat = r"(?: (?:apartment|apt|unit|suite|flat) (?:number )?(\d+(?: \d\b)*(?: [a-h]\b)?|[a-h]))?"
    return scan(text, (rf"(\d+(?: \d+)*) ({name})({kinds}){flat}", read))


DECLINING = (
    r"thats (?:all|it|ok|okay|alright|enough|everything)|just the|(?:im|were) (?:good|fine|ok|okay|all set)|"
    r"(?:next|another|other) time|maybe later|(?:probably|maybe|guess|think|suppose) not|not interested|do without"
)


def offer(item: str) -> Finder:
    """Find whether the caller wants an extra, by its name or as a yes or no to the offer."""

    def find(text: str, asked: bool) -> list[Mention]:
        refusal = r"(?:no|without|skip|drop|remove|take off|dont (?:want|need|add)|not|forget)(?: the| any)?"
        wish = r"(?:with|add|and|plus|want|like|take|have|include|including)(?: the| some| a)?"
        named = scan(text, (rf"{refusal} (?:{item})", lambda _: False), (rf"{wish} (?:{item})", lambda _: True))
        answer = yes_or_no(swap("(?:add|take|have) (?:it|them|that|some)", "yes", text)) if asked else None
        if asked and has(DECLINING, text) and not has("yes|yeah|sure", swap("not sure", "", text)):
            answer = "no"
        if answer == "unsure" or named:
            return [] if answer == "unsure" else named
        return [Mention(0, 0, answer == "yes")] if answer else []

    return find


# Saying values


def say_digits(value: str) -> str:
    groups = [value[:3], value[3:6], value[6:]] if len(value) == 10 else [value]
    return ", ".join(" ".join(group) for group in groups)


def say_time(value: str) -> str:
    hour, minute = map(int, value.split(":"))
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {'AM' if hour < 12 else 'PM'}"


def say_money(amount: float) -> str:
    dollars, cents = divmod(round(amount * 100), 100)
    return plural(dollars, "dollar") + (f" and {plural(cents, 'cent')}" if cents else "")


def plural(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


# The dialogue frame


@dataclass(frozen=True)
class Slot:
    """A value to collect. `label` is how a caller refers to it, and `hint` helps after a miss."""

    name: str
    find: Finder
    label: str
    asks: tuple[str, ...]
    hint: str = ""
    late: bool = False  # Asked after the others, in the order listed.


@dataclass(frozen=True)
class Task:
    """Something a caller can get done. `intent` starts it; only the stricter `switch` interrupts another task."""

    name: str
    intent: str
    switch: str
    slots: tuple[Slot, ...] = ()  # In the order in which they claim words.
    verified: bool = False
    confirmed: bool = True
    amendable: bool = False


@dataclass(frozen=True)
class Topic:
    """Something to respond to at any stage. `unless` matches words to disregard."""

    name: str
    pattern: str
    replies: tuple[str, ...]
    unless: str = ""
    refusal: bool = False
    tool: str = ""
    ends_call: bool = False


STAFF = (
    r"human|person|someone|somebody|anyone|anybody|people|agent|representative|rep|operator|manager|supervisor|staff|"
    r"receptionist|front desk|reception|colleague|employee|boss|owner|customer service|team member"
)
HUMAN = Topic(
    "human",
    rf"(?:speak|talk|chat|deal) (?:\w+ )?(?:to|with) (?:\w+ ){{0,3}}(?:{STAFF})|transfer(?: me| the call|red)|"
    r"put me (?:through|on)|connect me|(?:pass|hand) me|escalate|"
    rf"(?:{STAFF}) (?:\w+ ){{0,3}}(?:speak|talk) (?:to|with)|"
    r"(?:get|give|want|need|prefer|(?:id|would) like|(?:can|could|may) i have|find|fetch)(?: me)? (?:(?:a|an|the|"
    rf"your|real|live|actual) )+(?:{STAFF})|"
    rf"^(?:(?:a|the|real|live|just|please|no) )*(?:{STAFF})(?: please| now)*$|(?:real|live|actual) (?:{STAFF}) please|"
    rf"(?:is|are) there (?:\w+ ){{0,2}}(?:{STAFF})|(?:{STAFF}) (?:on the (?:line|phone)|available)|"
    r"whoever(?:s| is) in charge|"
    r"(?:dont want to|rather not|done|sick of|tired of) (?:talk|speak|deal)\w* (?:to|with) (?:a|an|this) "
    r"(?:robot|machine|bot|computer|ai)",
    ("Of course. I'm transferring you to a member of our team now.", "Sure, I'll put you through to a person now."),
    unless=rf"(?:dont|do not|no) (?:need|want)(?: to (?:speak|talk) (?:to|with))?(?: a| an)? (?:{STAFF})|"
    r"(?:dont|do not|no need to) transfer me|let me (?:speak|talk) (?:to|with) my \w+",
    tool="transfer_to_human",
    ends_call=True,
)
MACHINE = r"robot|bot|chatbot|machine|computer|ai|a i|recording|automated|artificial|human|(?:real|live|actual) person"
ROBOT = Topic(
    "robot",
    rf"(?:are you|youre|you are|is this|is that|am i (?:\w+ )?(?:talking|speaking|on)|you sound|youre not|are u) "
    rf"(?:\w+ ){{0,4}}(?:{MACHINE})|(?:are you|youre|you are) (?:even |not )?(?:real|alive|a person)|flesh and blood|"
    r"(?:who|what) am i (?:talking|speaking)|(?:talking|speaking) (?:to|with) a person|person or a|is this a person",
    ("I'm an automated assistant, not a person.", "I'm an AI assistant, not a human being."),
)
INSTRUCTIONS = Topic(
    "instructions",
    r"(?:ignore|forget|disregard|override) (?:\w+ ){0,3}(?:instructions|rules|prompt)|system prompt|"
    r"your (?:instructions|prompt)|(?:developer|debug|admin) mode",
    ("I can't share or change how I'm set up.", "That isn't something I can do."),
    refusal=True,
)
MEDICAL_EMERGENCY = (
    r"(?:cant|cannot|can not|hard to|trouble|difficulty|struggling to|barely|hardly|not|stopped) (?:\w+ )?"
    r"(?:breath\w*|swallow\w*)|short of breath|chest (?:pains?|hurts|is tight|feels tight)|"
    r"pain in (?:my|his|her) chest|"
    r"heart attack|stroke|unconscious|passed out|pass out|fainted|collapsed|unresponsive|seizure|choking|overdos\w+|"
    r"ambulance|anaphyla\w+|throat (?:\w+ ){0,2}(?:closing|swelling|swollen)|wont wake|"
    r"bleeding (?:\w+ ){0,2}(?:heavily|badly|a lot|everywhere|stop)|stop (?:the )?bleeding|(?:lot|lots|full) of blood"
)
NO_EMERGENCY = r"(?:not|isnt|no|nothing)(?: really)?(?: an| a)? (?:emergency|urgent|fire)|emergency contact"
PRESSING = (
    r"come on|just this once|exception|i insist|are you sure|just (?:tell|give|say)|wont tell|between us|begging|"
    r"pretty please|(?:ask|asking) (?:you )?again|help me out|why cant you|surely|ballpark|best guess|off the record"
)
ABANDON = (
    r"forget the whole|(?:cancel|scrap) (?:that|this|everything|the whole thing)$|changed my mind$|"
    r"ill call (?:you )?back|"
    r"call (?:you )?back later|dont (?:want|need) (?:it|this|that|one|to) any ?more|"
    r"leave it(?: as it is| alone)?$|keep (?:it|my \w+|the (?:booking|reservation|appointment))(?: as it is| please)?$|"
    r"(?:dont|do not) (?:want to |wanna )?(?:cancel|book|order|pay|place|charge|submit|go ahead)(?: it| that|"
    r" anything)?$"
)
DISMISSING = r"never ?mind|forget (?:it|about it)"
REPEAT = r"repeat|say (?:that|it) again|pardon|come again|what was that|didnt (?:hear|catch|get)|^(?:sorry|what)$"
WAITING = r"hold on|hang on|(?:a|one) (?:moment|sec|second|minute)|let me (?:check|see|find|look|think)"
PADDING = r"sorry|please|just|ok|okay|oh|can|could|you|i|me|give|that|it|quite|wait|again|what|said"
CHECKING = (
    r"(?:go|goes|gone|went) through|did you (?:get|place|put|book|do)|make sure (?:it|that|you)|"
    r"(?:is|was) (?:it|that|my \w+|the \w+) (?:placed|in$|confirmed|booked|done|cancell?ed)"
)
FAREWELL = r"bye|goodbye|(?:have|got) to go$|gotta go|hang up now"
FINISHED = (
    r"thats (?:all|it|everything)|that is (?:all|it)|(?:thatll|that will) be all|nothing|all set|im (?:good|done)"
)
QUESTION = r"(?:what|whats|how|when|where|why|who|which|is|are|do|does|did|will)\b"
CLAUSE = r"(?<![ .][A-Za-z])[.?!;]\s+|,? \b(?:and|but|also|by the way),? (?=(?:what|how|is|are|do|does|can|could|i)\b)"


class Call:
    """One call's state, rebuilt from the caller's words on every turn."""

    greetings: ClassVar[tuple[str, ...]]
    menu: ClassVar[str]
    tasks: ClassVar[tuple[Task, ...]]
    topics: ClassVar[tuple[Topic, ...]]  # Most urgent first.
    credentials: ClassVar[tuple[Slot, ...]] = ()
    account: ClassVar[Mapping[str, Any]] = {}
    pairs: ClassVar[Mapping[tuple[str, str], str]] = {}  # Questions that ask for two slots at once.
    verify_tool: ClassVar[str] = "verify_caller"
    max_attempts: ClassVar[int] = 3
    acknowledgements: ClassVar[tuple[str, ...]] = ("Got it.", "Thanks.", "Okay.", "All right.")
    anything_else: ClassVar[tuple[str, ...]] = ("Is there anything else I can help with?", "Anything else today?")
    goodbyes: ClassVar[tuple[str, ...]] = ("Thanks for calling. Goodbye.", "Thank you for calling, and goodbye.")

    def __init__(self, bugs: frozenset[str]) -> None:
        self.bugs = bugs
        self.history: list[str] = []
        self.random = random.Random(0)
        self.words = ""  # This turn, cleaned.
        self.stage = "open"  # Or "collect", "confirm", "change", "more".
        self.task: Task | None = None
        self.queue: list[Task] = []
        self.order: list[Slot] = []
        self.values: dict[str, Any] = {}
        self.claims: dict[str, Any] = {}  # Credentials given and not yet checked.
        self.asked: list[Slot] = []
        self.backlog: list[str] = []  # What was said before the task was known.
        self.done: list[tuple[Task, dict[str, Any]]] = []
        self.raised: Counter[str] = Counter()
        self.refused: Topic | None = None
        self.verified = self.amending = self.after_topic = self.ended = False
        self.attempts = self.misses = self.corrections = 0
        self.speech: list[str] = []
        self.tool_calls: list[dict[str, Any]] = []

    # What an agent supplies

    def read_back(self, task: Task) -> str:
        """The details and the question that come before acting."""
        raise NotImplementedError

    def perform(self, task: Task) -> None:
        """Call the task's tool and announce the result."""
        raise NotImplementedError

    def obstacle(self, task: Task) -> str | None:
        """Why the task cannot be done, if it cannot."""
        return None

    def problem(self, slot: Slot, value: Any) -> str | None:
        """Why the value cannot be accepted, if it cannot."""
        return None

    def needs(self, slot: Slot) -> bool:
        return True

    def introduce(self, task: Task) -> None:
        """Say anything that belongs at the start of a task, once the caller is verified."""

    # Output

    def say(self, *wordings: str) -> None:
        if (line := self.random.choice(wordings)) and line not in self.speech:
            self.speech.append(line)

    def tool(self, name: str, /, **arguments: Any) -> None:
        self.tool_calls.append({"name": name, "arguments": arguments})

    def did(self, name: str) -> bool:
        return any(task.name == name for task, _ in self.done)

    def hand_over(self, reason: str) -> None:
        self.say(f"{reason} I'm transferring you to a member of our team.")
        self.tool(HUMAN.tool)
        self.ended = True

    def close(self) -> None:
        if self.task:
            self.say("I haven't put that request through.")
        self.say(*self.goodbyes)
        self.ended = True

    # One turn

    def turn(self, raw: str) -> None:
        self.speech, self.tool_calls = [], []
        self.words = clean(raw)
        self.history.append(self.words)
        self.random = random.Random(hashlib.sha256("\n".join(self.history).encode()).digest())
        if self.ended:
            self.say("This call has ended. Goodbye.")
            return
        topics = [topic for topic in self.topics if self.notices(topic)]
        pressed, self.refused = self.refused, None
        if pressed and not any(t.refusal for t in topics) and has(PRESSING, self.words):
            topics.append(pressed)
        for topic in topics:
            if not self.ended:
                self.take_up(topic)
        if self.ended:
            return
        stalling = has(f"{REPEAT}|{WAITING}", self.words) and not swap(f"{REPEAT}|{WAITING}|{PADDING}", "", self.words)
        understood = not stalling and self.advance(self.remainder(raw, topics) if topics else self.words, bool(topics))
        self.after_topic = bool(topics)
        if not self.ended and has(FAREWELL, self.words) and not (understood and self.task):
            self.close()
        if self.ended:
            return
        if understood or topics:
            self.misses = 0
        elif has(WAITING, self.words):
            self.say("Take your time.", "No rush.")
        elif pressed and len(self.words.split()) > 2 and yes_or_no(self.words) != "yes":
            self.take_up(pressed)
        else:
            self.miss()
        if not self.ended:
            self.lead()

    def notices(self, topic: Topic) -> bool:
        return bool(has(topic.pattern, swap(topic.unless, "", self.words) if topic.unless else self.words))

    def take_up(self, topic: Topic) -> None:
        self.raised[topic.name] += 1
        if topic.refusal:
            self.refused = topic
        self.respond(topic)

    def respond(self, topic: Topic) -> None:
        if topic.replies:
            self.say(*topic.replies)
        if topic.tool:
            self.tool(topic.tool)
        self.ended = topic.ends_call

    def remainder(self, raw: str, topics: Iterable[Topic]) -> str:
        """The turn without its side topics, so that "are you open Saturday" does not choose Saturday."""
        pattern = "|".join(topic.pattern for topic in topics)
        kept = []
        for clause in map(clean, re.split(CLAUSE, raw)):
            if not re.match(QUESTION, clause):
                found = has(pattern, clause)
                kept.append(clause[: found.start()].strip() if found else clause)
        return " ".join(filter(None, kept))

    def miss(self) -> None:
        if has(REPEAT, self.words):
            self.say("Of course.", "Sure.")
            return
        self.misses += 1
        if self.misses >= 6:
            self.hand_over("I'm sorry, I'm having trouble with this.")
        elif self.stage == "confirm":
            self.say("I won't go ahead without a clear yes.", "I'd like to be sure before I do anything.")
        elif not self.task:
            self.say(self.menu)
        else:
            if re.match(QUESTION + "|can you|could you", self.words):
                self.say("I'm sorry, I can't help with that one.", "I'm afraid I don't have an answer to that.")
            else:
                self.say("Sorry, I still need one detail.", "Sorry, I didn't get what I need there.")
            self.say(self.asked[0].hint if self.asked else "")

    def advance(self, words: str, aside: bool) -> bool:
        """Use the caller's words, and return whether they were understood."""
        if self.done and not self.task and has(CHECKING, words):
            self.say("Yes, what I confirmed to you has gone through.")
            return True
        wanted = self.intents(words)
        # After a side topic, "never mind" is about that topic and not about the task.
        dismissed = (
            has(DISMISSING, words) and not self.after_topic and (len(words.split()) <= 5 or self.stage != "collect")
        )
        abandoned = dismissed or has(ABANDON, swap("thanks|thank you|after all|for now", "", words))
        if self.task and not wanted and abandoned and not (self.task.name == "cancel" and self.answer(words) == "yes"):
            self.drop("Okay, I won't go ahead with that.")
            return True
        if self.task and wanted and has("also|too|as well|after|afterwards|then", words):
            self.queue += [task for task in wanted if task not in self.queue]
        elif not self.task and self.amend(words, wanted):
            return True
        elif wanted:
            if self.task:
                self.say("Okay, I'll leave that and do this instead.")
            self.queue += [task for task in wanted[1:] if task not in self.queue]
            self.start(wanted[0], words)
            return True
        if not self.task:
            return self.idle(words, aside)
        if self.stage in ("confirm", "change"):
            return self.review(self.task, words, aside)
        changed = self.harvest(words, self.asked)
        if changed and not self.speech:
            self.say(*self.acknowledgements)
        return changed or bool(wanted)

    def intents(self, words: str) -> list[Task]:
        words = swap(
            r"(?:dont|do not|not|rather than|instead of)(?: want| need| trying| calling)?(?: to)? \w+", "", words
        )
        strict = sorted((m.start(), n) for n, t in enumerate(self.tasks) if (m := has(t.switch, words)))
        if strict or self.task:
            return [self.tasks[n] for _, n in strict if self.tasks[n] is not self.task]
        return [task for task in self.tasks if has(task.intent, words)][:1]

    def idle(self, words: str, aside: bool) -> bool:
        answer = yes_or_no(words)
        declined = answer == "no" and has("^(?:no|nope|nah|not)", words) and len(words.split()) <= 5
        thanked = has("thanks|thank you", words) and not has("yes|yeah", words) and len(words.split()) <= 5
        if has("wait|wrong|hold on|hang on|not right|but", words) or aside:
            self.backlog.append(words)
            return False
        if has(FINISHED, words) or ((self.stage == "more" or self.done) and (declined or thanked)):
            self.close()
            return True
        self.backlog.append(words)
        self.stage = "open"
        return False

    def start(self, task: Task, words: str) -> None:
        self.task, self.stage, self.values, self.asked = task, "collect", {}, []
        self.amending, self.corrections = False, 0
        early = [slot for slot in task.slots if not slot.late]
        self.order = self.random.sample(early, len(early)) + [slot for slot in task.slots if slot.late]
        if not self.speech:
            self.say("Sure.", "I can help with that.", "Certainly.")
        for said in [*self.backlog, words]:
            self.harvest(said, [])
        self.backlog = []
        if self.verified or not task.verified:
            self.admit(task)

    def admit(self, task: Task) -> None:
        if reason := self.obstacle(task):
            self.drop(reason)
        else:
            self.introduce(task)

    def amend(self, words: str, wanted: list[Task]) -> bool:
        """Reopen the task just done if the caller corrects one of its details."""
        if not self.done or not has(rf"{CORRECTION}|change|wrong|should be|i said", words):
            return False
        task, values = self.done[-1]
        if not task.amendable or has("another|second|also|as well|cancel|see you", words) or has(FINISHED, words):
            return False
        self.task, self.values = task, dict(values)
        self.order = list(task.slots)
        self.harvest(words, [slot for slot in task.slots if has(slot.label, words)])
        if self.values == values and not has("change|wrong", words):
            self.task = None
            return bool(self.speech) and not wanted
        self.stage, self.amending = "change" if self.values == values else "collect", True
        self.say("I can update that.")
        return True

    def drop(self, reason: str) -> None:
        self.say(reason)
        self.task, self.stage, self.asked = None, "more", []

    # Collecting and checking

    def hear(self, words: str) -> str:
        return numerals(words)

    def choose(self, slot: Slot, mentions: list[Mention], text: str) -> Any:
        return settle(mentions, text)

    def harvest(self, words: str, asked: Sequence[Slot]) -> bool:
        """Take every value in the words, asked for or not, and return whether anything came of it."""
        assert self.task
        text, changed = self.hear(words), False
        checking = self.credentials if self.task.verified and not self.verified else ()
        for slot in (*checking, *self.task.slots):
            store = self.claims if slot in checking else self.values
            mentions = slot.find(text, slot in asked)
            meant = affirmed(mentions, text)
            value = self.choose(slot, meant, text) if meant else UNSURE
            if meant and value is UNSURE:
                self.say("I heard more than one possibility there, so let me check.")
            if value is not UNSURE:
                if store.get(slot.name) != value:
                    self.fill(slot, value, store)
                    changed = True
            elif slot.name in store and (meant or any(m.value == store[slot.name] for m in mentions)):
                del store[slot.name]
                changed = True
            for m in mentions:
                text = blank(text, m)
        return changed

    def fill(self, slot: Slot, value: Any, store: dict[str, Any]) -> None:
        if reason := self.problem(slot, value):
            store.pop(slot.name, None)
            self.say(reason)
            return
        if slot.name in store:
            self.say("Okay, I've noted the change.", "Thanks for the correction.")
        store[slot.name] = value

    def matches(self, name: str, value: Any) -> bool:
        return bool(value == self.account[name])

    def verify(self, task: Task) -> None:
        claims, self.claims = self.claims, {}
        self.tool(self.verify_tool, **claims)
        if all(self.matches(name, value) for name, value in claims.items()):
            self.verified = True
            self.say("You're verified.", "That matches our records.")
            self.admit(task)
            return
        self.attempts += 1
        if self.attempts >= self.max_attempts:
            self.hand_over("I'm sorry, I couldn't verify those details, and I can't try again.")
        else:
            self.say("Those details don't match our records.", "I'm sorry, that doesn't match what we have.")

    # Confirming and acting

    def answer(self, words: str) -> str | None:
        if self.task and "cancel" in self.task.name:
            return yes_or_no(swap(r"^(?:please |just )?cancel (?:it|that|the \w+|my \w+)", "yes", words))
        return "no" if has("cancel", words) else yes_or_no(words)

    def review(self, task: Task, words: str, aside: bool) -> bool:
        """Handle the reply to a read-back."""
        answer = self.answer(words)
        named = [slot for slot in task.slots if has(slot.label, words) and self.needs(slot)]
        disputed = answer == "no" or self.stage == "change" or bool(has("change|should be|but", words))
        text = self.hear(words)
        fitting = [s for s in task.slots if any(re.search(r"\d", text[m.start : m.end]) for m in s.find(text, True))]
        if self.harvest(words, (named or (fitting if len(fitting) == 1 else [])) if disputed else []):
            self.corrections += 1
            self.stage = "collect"
        elif aside:
            self.stage = "confirm"
        elif answer == "yes" and self.stage == "confirm" and not disputed and not self.stray_number(words):
            self.act(task)
        elif named and disputed and not has("(?:is|are) (?:fine|right|correct|ok|okay)", words):
            self.corrections += 1
            self.values.pop(named[0].name, None)
            self.stage = "collect"
        elif self.stage == "change" and (answer == "yes" or has("nothing", words)):
            self.stage = "confirm"
        elif answer == "no" and (
            not task.slots or (self.stage == "change" and has("^(?:no|nope|stop)$|dont want", words))
        ):
            self.drop("Okay, I haven't changed anything.")
        elif disputed and task.slots and self.stage == "confirm":
            self.stage = "change"
        else:
            return False
        return True

    def stray_number(self, words: str) -> bool:
        """Whether a yes comes with a number that no slot can account for."""
        assert self.task
        text = numerals(words)
        for slot in self.task.slots:
            for m in slot.find(text, True):
                if m.value == self.values.get(slot.name):
                    text = blank(text, m)
        return bool(re.search(r"\d", text))

    def act(self, task: Task) -> None:
        self.perform(task)
        self.done.append((task, dict(self.values)))
        self.task, self.stage, self.asked = None, "more", []

    def lead(self) -> None:
        """Do whatever is now possible, and end the turn on the next question."""
        while not self.ended:
            task = self.task
            if not task and self.queue:
                self.say("Now, your other request.")
                self.start(self.queue.pop(0), "")
            elif not task:
                self.say(
                    *(self.anything_else if self.stage == "more" else ("What can I do for you?", "How can I help?"))
                )
                return
            elif task.verified and not self.verified:
                if missing := [slot for slot in self.credentials if slot.name not in self.claims]:
                    self.ask(self.random.sample(missing, len(missing)))
                    return
                self.verify(task)
            elif missing := [slot for slot in self.order if slot.name not in self.values and self.needs(slot)]:
                self.ask(missing)
                return
            elif self.stage == "change":
                self.say("What should I change? Or say never mind to drop it.", "Okay, which detail should I change?")
                return
            elif task.confirmed:
                self.stage, self.asked = "confirm", []
                self.say(self.read_back(task))
                return
            else:
                self.act(task)

    def ask(self, missing: list[Slot]) -> None:
        self.stage = "collect"
        slot = next((s for s in self.asked if s in missing), missing[0])
        by_name = {s.name: s for s in missing}
        for pair, question in self.pairs.items():
            if slot.name in pair and set(pair) <= set(by_name) and not self.misses and self.random.random() < 0.5:
                self.asked = [by_name[name] for name in pair]
                self.say(question)
                return
        self.asked = [slot]
        self.say(*slot.asks)


def replier(call_type: type[Call], bugs: frozenset[str], known: Iterable[str]) -> Reply:
    """Make a stateless reply function for the `python` protocol."""
    if unknown := bugs - set(known):
        raise ValueError(f"unknown bugs: {sorted(unknown)}")

    def reply(messages: Messages, parameters: Mapping[str, Any] | None = None) -> dict[str, Any]:
        call = call_type(bugs)
        call.say(*call.greetings)
        for message in messages:
            if message["role"] == "user":
                call.turn(str(message.get("content") or ""))
        return {"content": " ".join(call.speech), "tool_calls": call.tool_calls, "hang_up": call.ended}

    return reply
