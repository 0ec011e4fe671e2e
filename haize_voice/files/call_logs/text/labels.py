"""The labels that open turns in a call written as text, such as `[00:12] Agent:`."""

import re

from haize_voice.files.call_logs.keys import Record
from haize_voice.language.labels import SPEAKERS

_ROLE = rf"(?i:{'|'.join(SPEAKERS)})"
_HOURS = r"\d{1,3}(?::\d\d){1,2}(?:[.,]\d+)?(?:\s?[AaPp][Mm]|Z)?"
_CLOCK = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}},?[ T]{_HOURS}(?:[+-]\d\d:?\d\d| UTC)?|{_HOURS})"
_TIME = rf"[\[(]?{_CLOCK}(?: ?(?:-|–|-->) ?{_CLOCK})?[\])]?"
_NAME = r"[A-Z][\w.'’]*(?: [A-Z][\w.'’]*){0,2}"
_WHO = rf"(?:{_ROLE}(?:[ _#]?\d\d?(?!\d|:\d\d\b))?(?: ?[-–/] ?{_NAME}| {_NAME})?|{_NAME} ?[-–(\[] ?{_ROLE}[)\]]?)"
_LABEL = rf"(?:{_TIME}[ \t|-]{{0,4}})?[*_\[]{{0,2}}{_WHO}[*_\]]{{0,2}}(?: ?\([^)\n]{{0,40}}\)| {{1,4}}{_TIME})?"
_COLON = r" ?[:：](?!//)[*_]{0,2}"
LEADING_LABEL = re.compile(
    rf"\s*(?:[-*•>]+ |\d+[.)] )?(?:{_LABEL}(?:{_COLON}|(?<!\.)\s*$|\t| ?>+| [-–—] |(?<=\]) )|<v (?:{_WHO})>"
    rf"|(?:{_TIME} )?[(<]{_WHO}[)>]:?|\[{_CLOCK}\] {_ROLE} )"
)
INLINE_LABEL = re.compile(rf"(?<![\w:]){_LABEL}{_COLON}")
MENTIONS = re.compile(r"\b(?:the|an?|your|our|my|this|that|every|dear|valued)\s$", re.IGNORECASE)
_STRANGE_LABEL = re.compile(
    rf"\s*(?:{_TIME}[ \t|-]*)?(?:<v ([^>]{{1,60}})>|[*_\[]*([^\W\d][\w.'’]*(?:[ -]+[\w.'’]+){{0,3}})[*_\]]*"
    rf"(?: ?\([^)]{{0,40}}\))?(?<!\d) ?:(?!//)|([^\W\d]+ ?\d):(?!\d\d))"
)
STRANGE_INLINE_LABEL = re.compile(rf"[.?!—…]\s+({_NAME}(?: \d)?):\s")
_NUMBERED = r"(?i:speaker|spk|channel)(?:[ _]?\d\d?|[ _][A-Z])"
_BRACKETED_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]*)?(?:[-*•>]+ ?)?\[({_NUMBERED})\]:?")
NUMBER_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]+)?(\d):\s")
_BARE_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]*)?({_NUMBERED})(?:\s+{_TIME})?(?::|\s*$)")
_TIMED_NAME = re.compile(rf"({_NAME}) {{2,4}}{_TIME}\s*$")
_ANY_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]*)?[-*•>_\[( ]*((?:(?![?!:]|\w{{5}}\. ).){{1,80}}?)[*_\])]*:[*_]*\s")
_OPENING_WORDS = re.compile(rf"\W*+(?:{_TIME}\W*+)?(.*)")
_SMALL_WORDS = frozenset({"of", "from", "at", "the", "and", "for", "in", "van", "de"})
STAMP = re.compile(rf"\s*{_TIME}\s*")


def leading_turn(line: str) -> tuple[Record, str] | None:
    """The turn that a line opens, and the rest of the line."""
    if label := LEADING_LABEL.match(line):
        return labelled_turn(label[0]), line[label.end() :]
    for pattern in (_BRACKETED_LABEL, _BARE_LABEL, _TIMED_NAME, NUMBER_LABEL, _STRANGE_LABEL):
        if label := pattern.match(line):
            name = next(filter(None, label.groups()))
            return labelled_turn(label[0], name), line[label.end() :].lstrip("*_")
    return None


def long_label(line: str, *, in_any_words: bool) -> tuple[Record, str] | None:
    """As `leading_turn`, for a label such as `Sam Jones, Senior Service Advisor:`."""
    if not (label := _ANY_LABEL.match(line)):
        return None
    is_name = not any(word.islower() and word.isalpha() for word in set(label[1].split()) - _SMALL_WORDS)
    return (labelled_turn(label[0], label[1]), line[label.end() :]) if is_name or in_any_words else None


def opening_speaker(line: str, speakers: set[str]) -> tuple[str, str] | None:
    """A speaker's name that opens a line with no colon, as in `Agent. Hello`, and the rest of the line."""
    names = "|".join(re.escape(name) for name in speakers if not name.isdecimal()) or _ROLE
    words = _OPENING_WORDS.sub(r"\1", line, count=1)
    found = re.match(rf"((?:{names})(?![\w,'’?])|{_ROLE}(?= ?[.;=|)\]]))(.*)", words)
    return (found[1], found[2]) if found else None


def labelled_turn(label: str, name: str = "") -> Record:
    roles = re.findall(rf"(?<![^\W_]){_ROLE}(?![^\W\d_])", label)
    is_one_side = len({SPEAKERS[role.lower()] for role in roles}) == 1
    time = re.search(_CLOCK, label)
    speaker = name or (roles[0] if is_one_side else label.strip(" :"))
    return {"speaker": speaker, "text": ""} | ({"timestamp": time[0]} if time else {})
