"""Finds names, codes and addresses, which callers may spell."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from kit.mentions import CORRECTION, Finder, Mention, scan
from kit.words import (
    WEEKDAYS,
    swap,
    vocabulary,
)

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
