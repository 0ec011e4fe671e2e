"""Splits a call written as text, as in `Agent: Hello.`, into turns. Problems are raised as ValueError."""

import re

from haize_voice.language.labels import SPEAKERS

_ROLE = rf"(?i:{'|'.join(SPEAKERS)})"
_CLOCK = r"(?:\d{4}-\d\d-\d\d[ T])?\d{1,3}(?::\d\d){1,2}(?:[.,]\d+)?(?: ?[AaPp][Mm]|Z)?"
_TIME = rf"[\[(]?{_CLOCK}(?: ?(?:-|–|-->) ?{_CLOCK})?[\])]?"
_NAME = r"[A-Z][\w.'’]*(?: [A-Z][\w.'’]*){0,2}"
_WHO = rf"(?:{_ROLE}(?:[ _#]?\d\d?(?!\d|:\d\d\b))?(?: ?[-–/] ?{_NAME}| {_NAME})?|{_NAME} ?[-–(\[] ?{_ROLE}[)\]]?)"
_LABEL = rf"(?:{_TIME}[ \t|-]{{0,4}})?[*_\[]{{0,2}}{_WHO}[*_\]]{{0,2}}(?: ?\([^)\n]{{0,40}}\)| {_TIME})?"
_COLON = r" ?[:：](?!//)[*_]{0,2}"
_LEADING_LABEL = re.compile(
    rf"\s*(?:[-*•>]+ |\d+[.)] )?(?:{_LABEL}(?:{_COLON}|\s*$|\t| ?>+| [-–—] |(?<=\]) )|<v (?:{_WHO})>)"
)
_INLINE_LABEL = re.compile(rf"(?<![\w:]){_LABEL}{_COLON}")
_MENTIONS = re.compile(r"\b(?:the|an?|your|our|my|this|that|every|dear|valued)\s$", re.IGNORECASE)
_STRANGE_LABEL = re.compile(
    rf"\s*(?:{_TIME}[ \t|-]*)?(?:<v ([^>]{{1,60}})>|[*_\[]*([^\W\d][\w.'’]*(?:[ -]+[\w.'’]+){{0,3}})[*_\]]*"
    rf"(?: ?\([^)]{{0,40}}\))?(?<!\d) ?:(?!//)|([^\W\d]+ ?\d):(?!\d\d))"
)
_STRANGE_INLINE_LABEL = re.compile(rf"[.?!—…]\s+({_NAME}(?: \d)?):\s")
_CUE_TIMES = re.compile(rf"\s*({_CLOCK}) --> .*")


def is_dialogue(text: str) -> bool:
    """Whether a file is one call, written as text or as WebVTT."""
    first = text.lstrip()[:200].partition("\n")[0]
    return first.startswith("WEBVTT") or bool(_LEADING_LABEL.match(first) and ":" in first and "\t" not in first)


def split_dialogue(text: str) -> list[dict[str, str]]:
    """A line without a speaker goes on with the turn before it."""
    turns: list[dict[str, str]] = []
    for line in _lines(text):
        if label := _LEADING_LABEL.match(line):
            turns.append(_turn(label[0]))
            line = line[label.end() :]
        elif strange := _STRANGE_LABEL.match(line):
            raise _unknown_speaker(strange[1] or strange[2] or strange[3])
        elif not turns:
            raise ValueError(f"start each turn with its speaker, as in 'Agent: Hello'; found {line[:60]!r}")
        _add_words(turns, line)
    for turn in turns:
        # Words that the agent said must never pass as the caller's.
        if SPEAKERS[turn["speaker"].lower()] == "caller" and (strange := _STRANGE_INLINE_LABEL.search(turn["text"])):
            raise _unknown_speaker(strange[1])
    return turns


def _lines(text: str) -> list[str]:
    if text.lstrip().startswith("WEBVTT"):
        cues = re.findall(rf"^{_CUE_TIMES.pattern}\n((?:.+\n?)+)", text, re.MULTILINE)
        text = "\n".join(f"[{time}] " + re.sub(r"<v (.*?)>", r"\1: ", said).replace("</v>", "") for time, said in cues)
    return [line for line in text.split("\n") if line.strip()]


def _add_words(turns: list[dict[str, str]], line: str) -> None:
    """Further turns may stand on the same line."""
    taken = 0
    for label in _INLINE_LABEL.finditer(line):
        turn, before = _turn(label[0]), line[max(label.start() - 10, 0) : label.start()]
        is_styled_alike = turn["speaker"][0].isupper() == turns[0]["speaker"][0].isupper()
        if not _MENTIONS.search(before) and (is_styled_alike or re.search(r"[.?!|/]\s$", before)):
            _append(turns[-1], line[taken : label.start()].rstrip(" |/"))
            turns.append(turn)
            taken = label.end()
    _append(turns[-1], line[taken:])


def _append(turn: dict[str, str], words: str) -> None:
    turn["text"] = f"{turn['text']} {words.strip()}".strip()


def _turn(label: str) -> dict[str, str]:
    roles = re.findall(rf"(?<![^\W_]){_ROLE}(?![^\W\d_])", label)
    if len({SPEAKERS[role.lower()] for role in roles}) != 1:
        raise _unknown_speaker(label.strip(" :"))
    time = re.search(_CLOCK, label)
    return {"speaker": roles[0], "text": ""} | ({"timestamp": time[0]} if time else {})


def _unknown_speaker(name: str) -> ValueError:
    return ValueError(f"unknown speaker {name[:60]!r}; write agent or caller")
