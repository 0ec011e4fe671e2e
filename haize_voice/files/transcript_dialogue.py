"""Splits a call written as text, as in `Agent: Hello.`, into turns. Problems are raised as ValueError."""

import re

from haize_voice.files.transcript_keys import Record
from haize_voice.files.transcript_speakers import SpeakerSides
from haize_voice.files.transcript_subtitles import is_subtitles, read_cues
from haize_voice.language.labels import SPEAKERS
from haize_voice.model.settings import TranscriptFormat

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
_NUMBERED = r"(?i:speaker|spk|channel)(?:[ _]?\d\d?|[ _][A-Z])"
_BRACKETED_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]*)?(?:[-*•>]+ ?)?\[({_NUMBERED})\]:?")
_NUMBER_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]+)?(\d):\s")
_BARE_LABEL = re.compile(rf"\s*(?:{_TIME}[ \t|-]*)?({_NUMBERED})(?:\s+{_TIME})?(?::|\s*$)")
_NEW_SPEAKER_MARK = re.compile(r"\s*(?:>>|[-–] ?(?=[^\W\d]))\s*")


def is_dialogue(text: str) -> bool:
    """Whether a file is surely one call, written as text or as subtitles."""
    first = text.lstrip()[:200].partition("\n")[0]
    return is_subtitles(text) or bool(_LEADING_LABEL.match(first) and ":" in first and "\t" not in first)


def opens_with_label(text: str) -> bool:
    """It may be a speaker's name, or as well the title of a table."""
    return _leading_turn(text.lstrip()[:200].partition("\n")[0]) is not None


def split_dialogue(text: str, form: TranscriptFormat) -> list[Record]:
    turns: list[Record] = []
    if is_subtitles(text):
        _add_cues(turns, text)
    else:
        for line in filter(str.strip, text.split("\n")):
            _add_line(turns, line)
    sides = SpeakerSides((turn["speaker"] for turn in turns), form)
    for turn in turns:
        # Words that the agent said must never pass as the caller's. The agent's own may well hold a colon.
        may_hold_colon = sides.side(turn["speaker"]) == "agent" and (
            len(turns) > 1 or turn["speaker"].lower() in SPEAKERS
        )
        for inline in _STRANGE_INLINE_LABEL.finditer(turn["text"]):
            if sides.side(inline[1]) or not may_hold_colon:
                raise ValueError(f"unknown speaker {inline[1][:60]!r} within a line; start a new line for each turn")
    return turns


def _add_cues(turns: list[Record], text: str) -> None:
    for cue in read_cues(text):
        begun = len(turns)
        for line in cue.lines:
            mark = _NEW_SPEAKER_MARK.match(line)
            if mark and not _leading_turn(line := line[mark.end() :]):
                raise ValueError(f"the cue at {cue.start} changes speaker without a name; write one, as in 'Agent: Hi'")
            _add_line(turns, line)
        for turn in turns[begun:]:
            turn["start"] = cue.start
        # Nothing says when the first of two speakers in one cue stopped.
        if cue.lines and len(turns) - begun <= 1:
            turns[-1]["end"] = cue.end


def _add_line(turns: list[Record], line: str) -> None:
    """A line without a speaker goes on with the turn before it."""
    # Where the speakers have names, `1: ` begins an item of a list.
    is_list_item = turns and not turns[0]["speaker"].isdecimal() and _NUMBER_LABEL.match(line)
    if not is_list_item and (found := _leading_turn(line)):
        turn, line = found
        turns.append(turn)
    elif not turns:
        raise ValueError(f"start each turn with its speaker, as in 'Agent: Hello'; found {line[:60]!r}")
    _add_words(turns, line)


def _leading_turn(line: str) -> tuple[Record, str] | None:
    """The turn that a line opens, and the rest of the line."""
    if label := _LEADING_LABEL.match(line):
        return _turn(label[0]), line[label.end() :]
    for pattern in (_BRACKETED_LABEL, _BARE_LABEL, _NUMBER_LABEL, _STRANGE_LABEL):
        if label := pattern.match(line):
            name = next(filter(None, label.groups()))
            return _turn(label[0], name), line[label.end() :].lstrip("*_")
    return None


def _add_words(turns: list[Record], line: str) -> None:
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


def _append(turn: Record, words: str) -> None:
    turn["text"] = f"{turn['text']} {words.strip()}".strip()


def _turn(label: str, name: str = "") -> Record:
    roles = re.findall(rf"(?<![^\W_]){_ROLE}(?![^\W\d_])", label)
    is_one_side = len({SPEAKERS[role.lower()] for role in roles}) == 1
    time = re.search(_CLOCK, label)
    speaker = name or (roles[0] if is_one_side else label.strip(" :"))
    return {"speaker": speaker, "text": ""} | ({"timestamp": time[0]} if time else {})
