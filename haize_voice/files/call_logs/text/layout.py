"""Tells a call's lines from what stands around them in a text: titles, time stamps, footers and other calls."""

import re
from dataclasses import dataclass
from itertools import pairwise

from haize_voice.files.call_logs.text.labels import STAMP, leading_turn, long_label, opening_speaker
from haize_voice.language.call_edges import FAREWELL, GREETING, PERSONAL, closes_a_call, opens_a_call
from haize_voice.language.labels import SPEAKERS

LIST_ITEM = re.compile(r"(?:[-*•+]|\d{1,2}[.)]) ")
SENTENCE_END = re.compile(r"[.?!…][\"'”’)*]*\s*$")

_DIVIDER = re.compile(r"\s*(?:[-=_*~#─━]{3,}+|```\w*)\s*")
_TITLE = re.compile(
    r"\W*(?:(?:full|call|chat) )?(?:transcript|conversation|dialogue)(?: log| history)?\W*", re.IGNORECASE
)
_NUMBERED_TITLE = re.compile(
    r"\W*(?:call|conversation|transcript|example) #?\d{1,3}(?:\W*$| ?[:–—-] ?\D)", re.IGNORECASE
)
_MOST_HEADER_LINES = 60
_MOST_WORDS_IN_A_FIELD = 8
_TURNS_AFTER_A_GOODBYE, _EDGE_CHARACTERS = 3, 300
_MOST_WORDS_IN_A_CAPTION = 14
_DETAIL = re.compile(
    r"\W*(?:\w+ ){0,2}(?:date|time|duration|transcript|title|subject|id|phone|recorded|exported|participants)\W*:",
    re.IGNORECASE,
)


class DialogueError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem, self.line = problem, line


@dataclass(frozen=True)
class DialogueLine:
    number: int
    text: str
    speaker: str | None
    blanks_above: int
    is_under_divider: bool
    stamp: str
    """A time that stood above it, on a line of its own."""


def spoken_lines(text: str) -> list[DialogueLine]:
    """Raises DialogueError where lines may or may not be part of the call."""
    lines = _lines(text.split("\n"))
    _refuse_second_call(lines)
    _refuse_new_greeting(lines)
    return _without_footer(lines)


def _lines(written: list[str]) -> list[DialogueLine]:
    start = _header_length(written)
    speakers = [found[0]["speaker"] if (found := leading_turn(line)) else None for line in written]
    # A wrapped sentence may leave a time of day alone on a line.
    has_stamps = 2 * sum(bool(STAMP.fullmatch(line)) for line in written) >= max(3, sum(map(bool, speakers)))
    lines: list[DialogueLine] = []
    blanks, is_divided, stamp = 0, False, ""
    for number, (line, speaker) in enumerate(zip(written[start:], speakers[start:], strict=True), start + 1):
        if not line.strip():
            blanks += 1
        elif _DIVIDER.fullmatch(line):
            is_divided = True
        elif STAMP.fullmatch(line) and (has_stamps or not lines):
            stamp = line.strip(" \t[]()")
        else:
            lines.append(DialogueLine(number, line, speaker, blanks, is_divided, stamp))
            blanks, is_divided, stamp = 0, False, ""
    return lines


def _is_caption(line: str) -> bool:
    """Such as `Call with Mrs Jones` or `Date: May 4`. Nothing that reads as speech."""
    if SENTENCE_END.search(line) or PERSONAL.search(line) or len(line.split()) > _MOST_WORDS_IN_A_CAPTION:
        return False
    has_label = leading_turn(line) or long_label(line, in_any_words=False) or opening_speaker(line, {"Agent"})
    return bool(_DETAIL.match(line)) or not (line.lstrip()[:1].islower() or has_label or STAMP.fullmatch(line))


def _is_heading(line: str) -> bool:
    return bool(_DIVIDER.fullmatch(line) or _TITLE.fullmatch(line) or _NUMBERED_TITLE.match(line) or line[:1] == "#")


def _header_length(lines: list[str]) -> int:
    """Captions, and any details such as `Debtor: Jo Lee` above a heading or a divider."""
    start, labels = 0, set[str]()
    for number, line in enumerate(lines[:_MOST_HEADER_LINES], 1):
        if _is_heading(line):
            # A few short turns above a divider are no header.
            start = start if labels and all(label.lower() in SPEAKERS for label in labels) else number
        elif found := leading_turn(line):
            label, words = found[0]["speaker"], found[1].strip(" *_")
            is_field = len(words.split()) <= _MOST_WORDS_IN_A_FIELD and not words.endswith((".", "?", "!"))
            sides = {SPEAKERS.get(one.lower()) for one in (*labels, label)}
            if label in labels or not is_field or (words[:1].islower() and sides & {"agent", "caller"}):
                break
            labels.add(label)
    return next((at for at in range(start, len(lines)) if not _is_caption(lines[at])), start)


def _refuse_second_call(lines: list[DialogueLine]) -> None:
    """A gap means something only if it is wider than the one that parts any two turns."""
    starts = [line for line in lines if line.speaker][1:]
    usual_blanks = min((line.blanks_above for line in starts), default=0)
    divides_turns = len(starts) > 1 and all(line.is_under_divider for line in starts)
    heard: set[str | None] = set()
    for before, line in pairwise(lines):
        heard |= {before.speaker} - {None}
        is_titled = (_TITLE.fullmatch(line.text) or _NUMBERED_TITLE.match(line.text)) and not line.text.endswith(".")
        is_wider = line.blanks_above > usual_blanks
        is_break = (line.is_under_divider and not divides_turns) or (is_wider and line.blanks_above > 1)
        ends, greets = FAREWELL.search(before.text), GREETING.search(line.text)
        begins = (is_break and (ends or greets or line.speaker == lines[0].speaker)) or (is_wider and ends and greets)
        if is_titled or (begins and line.speaker and len(heard) > 1 and not _is_caption(line.text)):
            raise _another_call(line, "" if is_titled or (ends and greets) else ", or close the gap above it")


def _refuse_new_greeting(lines: list[DialogueLine]) -> None:
    """With no gap, only the words show a second call: a goodbye, and then a greeting that is answered."""
    turns: list[tuple[DialogueLine, list[str]]] = []
    for line in lines:
        if found := leading_turn(line.text):
            turns.append((line, [found[1]]))
        elif turns:
            turns[-1][1].append(line.text)
    said = [" ".join(words) for _, words in turns]
    for at, (line, _) in enumerate(turns[:-1]):
        if at and opens_a_call(said[at][:_EDGE_CHARACTERS]):
            before = said[max(at - _TURNS_AFTER_A_GOODBYE, 0) : at]
            is_answered = any(one.speaker != line.speaker for one, _ in turns[at + 1 : at + 1 + _TURNS_AFTER_A_GOODBYE])
            if is_answered and any(closes_a_call(one[-_EDGE_CHARACTERS:]) for one in before):
                raise _another_call(line, ", or write the turns as a JSON list if they are one call")


def _another_call(line: DialogueLine, other_remedy: str) -> DialogueError:
    problem = f"{line.text.strip()[:60]!r} seems to begin another call; save each call in its own file"
    return DialogueError(problem + other_remedy, line.number)


def _without_footer(lines: list[DialogueLine]) -> list[DialogueLine]:
    last_turn = max((at for at, line in enumerate(lines) if line.speaker and not _is_caption(line.text)), default=0)
    has_paragraphs = False
    for at, (before, line) in enumerate(pairwise(lines), 1):
        is_last = at > last_turn
        if is_last and line.is_under_divider and all(_is_caption(one.text) for one in lines[at:]):
            return lines[:at]
        has_no_words_yet = (found := leading_turn(before.text)) and not found[1].strip()
        if line.speaker or line.stamp or has_no_words_yet or LIST_ITEM.match(line.text.lstrip()):
            continue
        is_after_farewell = FAREWELL.search(before.text)
        # An agent's last reply may have paragraphs, but they speak to the caller.
        is_addressed = PERSONAL.search(line.text) or line.text.rstrip().endswith("?")
        goes_on = (is_addressed or (has_paragraphs and not _is_caption(line.text))) and not is_after_farewell
        may_be_a_note = not goes_on if line.blanks_above else is_after_farewell and _is_caption(line.text)
        if line.is_under_divider or (is_last and may_be_a_note):
            raise DialogueError(
                f"{line.text.strip()[:60]!r} may be a note or speech; remove it, or start it with its speaker",
                line.number,
            )
        has_paragraphs |= line.blanks_above > 0
    return lines
