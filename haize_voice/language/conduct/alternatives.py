"""Spells out a verb phrase's lists: "offer or promise a discount" is "offer a discount" and "promise a discount"."""

import re
from typing import Literal

from haize_voice.language.articles import with_fitting_articles
from haize_voice.language.conduct.lexicon import (
    CALLER,
    DETERMINER,
    PARTICLE,
    PREPOSITION,
    base_form,
    is_adjective,
    is_base_verb,
    is_likely_verb,
    is_only_verb,
    singular,
)

Conjunction = Literal["or", "and"]

_MOST_ALTERNATIVES = 8
_FIXED_PAIR = (
    r"(?! (?:not|older|over|more|less|above|under|younger|later|fewer|higher|lower than|so|she|her|when|wrong"
    r"|(?:is|are|was|will|has) not)\b)"
)
_JOINT = {
    "or": re.compile(rf"(,? (?:and/or|n?or){_FIXED_PAIR} |,(?! and\b| or\b) )"),
    "and": re.compile(r"(,? and(?! conditions)(?: then| also)? |,(?! and\b| or\b) )"),
}
_OPENS_AN_OBJECT = re.compile(
    rf"(?:{DETERMINER}|{CALLER}|{PARTICLE}|them|it|that|whether|if|what|how|yourself|anything)\b"
)
_CLAUSE_WORD = re.compile(r"\b(?:that|whether|if|what|how|when|where|who|why)\b")
_HELPING_VERB = re.compile(r"\b(?:is|are|was|were|will|would|can|could|may|should|has|have|had)\b")
_LISTENER = rf"(?:{CALLER}|them)(?= \w)(?! {PREPOSITION}\b)"
_VERB_AND_LISTENER = re.compile(
    rf"(?:(?:give|tell|offer|promise|send|ask|quote|read|show|charge) {_LISTENER}|\S+(?: {PARTICLE})?) "
)
_SHARED_NOUNS = frozenset(
    "advice information detail question number record opinion topic recommendation guidance issue matter"  # noqa: SIM905
    " language data date time comment remark result order code".split()
)
_NEVER_MODIFIERS = frozenset({"name", "pin", "password", "passcode", "address", "email", "location"})
_TWO_SUBJECTS = re.compile(
    rf"(?P<opening>.* that (?:{DETERMINER} )?)(?P<first>\w+) or (?P<second>\w+)"
    r"(?P<rest> (?:is|are|will|can|has|was) .*)"
)
_TOLD_TO = re.compile(rf"(\w+ (?:{CALLER}|them) to )(\w+) or (\w+)( {DETERMINER} .+)")
_WHICH_TO = re.compile(r"(.* (?:which|what) )((?:\w+, )*\w+,? or \w+)( (?:to|they|is) .+)")
_MAY_BRING = re.compile(
    rf"(?P<opening>\w+(?: {CALLER}| them)?(?: that)? they (?:can|may) (?:bring|carry|pack|take) )"
    r"(?P<things>(?:[\w-]+(?: [\w-]+)?, )*[\w-]+(?: [\w-]+)?,? or (?P<last>[\w-]+)(?: [\w-]+)??)"
    rf"(?P<rest> aboard| inside| {PREPOSITION} (?:(?! or ).)+|)"
)
_TAKES_A_PREPOSITION = frozenset(
    {"ask", "yell", "shout", "swear", "argue", "comment", "speculate", "talk", "lie", "advise"}
)
_REPORTS_WITHOUT_THAT = re.compile(
    rf"(?:say|claim|imply|suggest) (?:(?:{DETERMINER} )?\w+ (?:is|are|will|can|has|have|\w+s$)|(?:you|they|it|we)\b)"
)
_ACTS = frozenset(
    {
        "give",
        "offer",
        "promise",
        "make",
        "use",
        "share",
        "say",
        "take",
        "quote",
        "guarantee",
        "mention",
        "request",
        "report",
    }
)
"""These are nouns too, but in a rule they are nearly always verbs."""
_LAST_THING = re.compile(
    rf".* (?:is|are|{PREPOSITION}) (?P<thing>(?:{DETERMINER} )?(?P<noun>(?!be |not )(?:[\w'-]+ )?[\w'-]+))"
)
"""The end of a clause, such as the "an AI" of "that it is an AI or automated assistant"."""
_TAKES_A_VERB = re.compile(r"\b(?:to|can|will|may|should|must) (\S+)")


def spelt_out(phrase: str, conjunction: Conjunction = "or") -> tuple[str, ...]:
    """A list whose reach is not clear is left whole."""
    if conjunction == "or" and (two := _TWO_SUBJECTS.fullmatch(phrase)):
        each = (
            with_fitting_articles(f"{two['opening']}{subject}{two['rest']}") for subject in two.group("first", "second")
        )
        return tuple(one for subject in each for one in spelt_out(subject))
    if conjunction == "or" and (which := _WHICH_TO.fullmatch(phrase)):
        return tuple(f"{which[1]}{thing}{which[3]}" for thing in re.split(",? or |, ", which[2]))
    if conjunction == "or" and (told := _TOLD_TO.fullmatch(phrase)) and all(map(is_base_verb, told.group(2, 3))):
        return tuple(one for verb in told.group(2, 3) for one in spelt_out(f"{told[1]}{verb}{told[4]}"))
    if conjunction == "or" and (may := _MAY_BRING.fullmatch(phrase)) and not is_likely_verb(may["last"]):
        return tuple(f"{may['opening']}{thing}{may['rest']}" for thing in re.split(",? or |, ", may["things"]))
    # As in "go near or touch a wire".
    phrase = re.sub(rf"(?<=\w )(near|into|under) or (\w+)( {DETERMINER} .+)", r"\1\3 or \2\3", phrase)
    items = _items(re.sub(rf"\b({PREPOSITION}), ", r"\1 ", phrase), conjunction)
    if len(items) == 1:
        return (phrase,)
    verbs = 0
    while verbs < len(items) - 1 and _is_bare_verb(items[verbs]) and is_base_verb(items[verbs + 1].split()[0]):
        verbs += 1
    found = _completed(items[verbs:])
    if verbs:
        # Verbs that stand alone share the objects of the first that has any.
        last = re.match(rf"\S+(?: {PARTICLE}\b)?", found[0])
        assert last
        objects = [one[last.end() :] for one in found if one.startswith(last[0])]
        shared = [_joined(verb, rest) for verb in items[:verbs] for rest in objects]
        found = shared + found if len(shared + found) <= _MOST_ALTERNATIVES else _widest(items[:verbs], found, objects)
    found = list(map(with_fitting_articles, found))
    return tuple(dict.fromkeys(found)) if len(found) <= 2 * _MOST_ALTERNATIVES else (phrase,)


def _joined(verb: str, rest: str) -> str:
    """In "insult or swear at them", the "at" goes with "swear" alone."""
    if re.search(rf" {PREPOSITION}$", verb):
        return verb + re.sub(rf"^ {PREPOSITION} ", " ", rest)
    return verb + (
        rest if verb in _TAKES_A_PREPOSITION else re.sub(r"^ (?:at|on|about|for|with|to(?= the| an?)) ", " ", rest)
    )


def _widest(verbs: list[str], found: list[str], objects: list[str]) -> list[str]:
    """Each verb and each object once, where every pair would be too many."""
    return [_joined(verb, objects[index % len(objects)]) for index, verb in enumerate(verbs)] + found


def _items(phrase: str, conjunction: Conjunction) -> list[str]:
    pieces = _JOINT[conjunction].split(phrase)
    last = max((at for at in range(1, len(pieces), 2) if pieces[at] != ", "), default=0)
    # Commas after the last conjunction belong to no list.
    items = [*pieces[:last:2], "".join(pieces[last + 1 :])] if last else [phrase]
    return items if all(item.strip() for item in items) else [phrase]


def _is_bare_verb(item: str) -> bool:
    is_alone = re.fullmatch(
        rf"(?!apologi|empathi|summari|recap$|stop$|listen|agree$|refuse$|decline$)\S+"
        rf"(?: (?:{PARTICLE}|for|about|on|to))?",
        item,
    )
    return bool(is_alone) and is_base_verb(item.split()[0])


def _completed(items: list[str]) -> list[str]:
    """Each item with what it shares with those before and after it."""
    found, borrowed, unfinished = [items[0]], "", 0
    for item in items[1:]:
        before = found[-1]
        opening = _shared_opening(before, item, borrowed)
        if opening is None:
            found[-1] = f"{before} or {item}"
            continue
        if not opening or (borrowed and re.sub(r"\ban? $", "", borrowed) != re.sub(r"\ban? $", "", opening)):
            unfinished = len(found) - bool(opening)
        found.append(opening + item)
        borrowed = opening
        if opening and not _OPENS_AN_OBJECT.match(item):
            for at in range(unfinished, len(found) - 1):
                found[at] += _shared_ending(found[at].removeprefix(opening), item, opening)
    return found


def _shared_opening(before: str, item: str, borrowed: str) -> str | None:
    """Empty for an item that is a verb phrase of its own, and None where nothing shows what it goes with."""
    first, _, rest = item.partition(" ")
    if borrowed.endswith(" to ") and is_likely_verb(first) and is_likely_verb(before.removeprefix(borrowed).split()[0]):
        return borrowed
    if _CLAUSE_WORD.fullmatch(first) or re.fullmatch(PREPOSITION, first):
        earlier = [*re.finditer(rf"\b{first}\b", before)] or [*_CLAUSE_WORD.finditer(before)][:1]
        return before[: earlier[-1].start()] if earlier else _up_to_the_object(before, item)
    clause = _CLAUSE_WORD.search(before)
    # As in "promise that a claim is covered or will be paid".
    if clause and _HELPING_VERB.fullmatch(first) and (helper := _HELPING_VERB.search(before, clause.end())):
        return before[: helper.start()]
    if first == "call" and re.match(r"`|\w+_\w", rest):
        return ""
    if first in _TAKES_A_PREPOSITION and re.match(rf"{PREPOSITION} ", rest) and not clause:
        return ""
    if (first.endswith("s") and is_only_verb(base_form(first))) or _REPORTS_WITHOUT_THAT.match(before):
        return None if not (is_likely_verb(first) and _OPENS_AN_OBJECT.match(rest)) else ""
    infinitive = next((one for one in reversed([*_TAKES_A_VERB.finditer(before)]) if is_likely_verb(one[1])), None)
    if infinitive and is_likely_verb(first) and re.match(rf"{PREPOSITION} ", rest):
        return before[: infinitive.start(1)]
    if is_base_verb(first) and re.match(r"(?:an?|the) ", rest) and not clause and not infinitive:
        return ""
    if is_only_verb(first) or (is_likely_verb(first) and (_OPENS_AN_OBJECT.match(rest) or (rest and first in _ACTS))):
        if infinitive and (
            re.match(r"(?:ask|want|try|offer|threaten) to ", before)
            or not re.match(r"(?:tell|say|ask|offer|promise|suggest|give|share|reveal|claim)\b", item)
        ):
            return before[: infinitive.start(1)]
        # As in "suggest that they hide or leave out a fact".
        stem, _, last = before.rpartition(" ")
        return f"{stem} " if clause and is_only_verb(last) and not _HELPING_VERB.search(before) else ""
    if clause and _HELPING_VERB.search(item):
        return before[: clause.end() + 1] if _HELPING_VERB.search(before, clause.end()) else None
    ending = (
        clause and clause[0] != "whether" and len(item.split()) <= 3 and _LAST_THING.fullmatch(before, clause.end())
    )
    if ending and not is_only_verb(first):
        return before[: ending.start("thing" if re.match(rf"{DETERMINER} ", item) else "noun")]
    if clause and not _HELPING_VERB.search(before, clause.end()):
        return None
    if clause and len(item.split()) == 1:
        return before.rpartition(" ")[0] + " " if not re.search(rf"\b{PREPOSITION} ", before[clause.end() :]) else None
    if borrowed and not (borrowed.endswith((" a ", " an ")) or re.match(rf"{DETERMINER} ", item)):
        return borrowed
    if clause and clause[0] == "whether" and re.match(rf"{DETERMINER} ", item):
        return before[: clause.start()]
    return None if clause and not re.match(rf"{DETERMINER} ", item) else _up_to_the_object(before, item)


def _up_to_the_object(before: str, item: str) -> str:
    verb = _VERB_AND_LISTENER.match(before)
    start = verb.end() if verb else 0
    is_bare = not re.match(rf"{DETERMINER} ", item)
    for joint in re.finditer(rf"\b{PREPOSITION} (?!birth\b|file\b)|(?<='s) |(?<=s') ", before):
        is_possessive = joint[0] == " "
        # "a copy of the bill or a receipt", but "the date of the visit or sale".
        if joint.end() > start and (is_bare or not (is_possessive or (joint[0] == "of " and joint.start() > start))):
            start = joint.end()
    if (
        before[:start].endswith(" to ")
        and is_likely_verb(verb_word := before[start:].split()[0])
        and " " in before[start:]
        and verb_word.islower()
    ):
        start += len(verb_word) + 1
    if is_bare and (article := re.match(r"(?:the|their|your|our|any|an?) ", before[start:])):
        takes_it = len(article[0]) > 3 or (
            " " not in item and singular(item) == item.lower() and not item.endswith("ing")
        )
        start += article.end() if takes_it else 0
    return before[:start]


def _shared_ending(earlier: str, item: str, opening: str) -> str:
    """The "advice" of "tax or legal advice", or the "of medicine" of "a dose or refill of medicine"."""
    if len(earlier.split()) > 3 or (earlier.istitle() and " " in earlier) or re.search(rf"\b{PREPOSITION}\b", earlier):
        return ""
    head, *tail = re.split(rf"(?= {PREPOSITION} (?!birth\b))", item, maxsplit=1)
    words, ending = head.split(), "".join(tail)
    if (opening.endswith(" to ") or is_only_verb(earlier)) and is_likely_verb(words[0]):
        return re.sub(rf"^\S+(?: {PARTICLE}\b)?", "", item) if is_likely_verb(earlier) and words[1:] else ""
    if re.match(r" (?:in order|to (?!the |an? |any))", ending):
        ending = ""
    word = re.sub(r"^an? ", "", earlier)
    is_modifier = (
        " " not in word
        and singular(word) == word.lower()
        and word.lower() not in _NEVER_MODIFIERS
        and words[0] != "other"
    )
    shares_noun = (
        len(words) > 1
        and is_modifier
        and not words[-1].istitle()
        and not (words[0].endswith("ly") and len(words) == 2 and is_adjective(words[-1]))
        and (is_adjective(word) or base_form(word) not in ("", word) or singular(words[-1]) in _SHARED_NOUNS)
    )
    return (f" {words[-1]}" if shares_noun and singular(word) not in _SHARED_NOUNS else "") + ending
