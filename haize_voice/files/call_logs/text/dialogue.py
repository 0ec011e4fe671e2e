"""Splits a call written as text, as in `Agent: Hello.`, into turns. Problems are raised as ValueError."""

import re

from haize_voice.files.call_logs.keys import Record
from haize_voice.files.call_logs.speakers import SpeakerSides
from haize_voice.files.call_logs.text.labels import (
    INLINE_LABEL,
    LEADING_LABEL,
    MENTIONS,
    NUMBER_LABEL,
    STRANGE_INLINE_LABEL,
    labelled_turn,
    leading_turn,
    long_label,
    opening_speaker,
)
from haize_voice.files.call_logs.text.layout import LIST_ITEM, SENTENCE_END, DialogueError, DialogueLine, spoken_lines
from haize_voice.files.call_logs.text.subtitles import is_subtitles, read_cues
from haize_voice.files.call_logs.text.wrapping import Wrapping
from haize_voice.language.labels import SPEAKERS
from haize_voice.model.settings import TranscriptFormat

_NO_SPEAKER = "start each turn with its speaker, as in 'Agent: Hello'"
_NEW_SPEAKER_MARK = re.compile(r"\s*(?:>>|[-–] ?(?=[^\W\d]))\s*")


def is_dialogue(text: str) -> bool:
    """Whether a file is surely one call, written as text or as subtitles."""
    first = text.lstrip()[:200].partition("\n")[0]
    return is_subtitles(text) or bool(LEADING_LABEL.match(first) and ":" in first and "\t" not in first)


def split_dialogue(text: str, form: TranscriptFormat) -> list[Record]:
    turns: list[Record] = []
    if is_subtitles(text):
        _add_cues(turns, text)
    else:
        _add_text(turns, spoken_lines(text), form)
    sides = SpeakerSides((turn["speaker"] for turn in turns if turn["text"]), form)
    for turn in (turn for turn in turns if turn["text"]):
        try:
            _check_speakers(turn, sides, is_only_turn=len(turns) == 1)
        except ValueError as error:
            raise (DialogueError(str(error), turn["line"]) if "line" in turn else error) from None
    return turns


def _check_speakers(turn: Record, sides: SpeakerSides, is_only_turn: bool) -> None:
    # Words that the agent said must never pass as the caller's. The agent's own may well hold a colon.
    may_hold_colon = sides.side(turn["speaker"]) != "caller" and (
        not is_only_turn or turn["speaker"].lower() in SPEAKERS
    )
    for inline in STRANGE_INLINE_LABEL.finditer(turn["text"]):
        if sides.side(inline[1]) or not may_hold_colon:
            raise ValueError(f"unknown speaker {inline[1][:60]!r} within a line; start a new line for each turn")
    sides.required_side(turn["speaker"])


def _add_text(turns: list[Record], lines: list[DialogueLine], form: TranscriptFormat) -> None:
    speakers = {line.speaker for line in lines if line.speaker}
    sides, wrapping = SpeakerSides(speakers, form), Wrapping(lines)
    for at, line in enumerate(lines):
        begun = len(turns)
        if line.speaker and turns and _is_wrapped_at_a_colon(turns[-1], line.speaker, sides):
            _add_words(turns, line.text)
        elif line.speaker or (turns and not turns[-1]["text"]):
            _add_line(turns, line.text)
        elif found := _odd_label(turns, line.text, sides):
            turns.append(found[0])
            _add_words(turns, found[1])
        elif not turns:
            raise DialogueError(f"{_NO_SPEAKER}; found {line.text[:60]!r}", line.number)
        elif _names_another(turns[-1], line, speakers, sides) or (
            sides.side(turns[-1]["speaker"]) == "caller"
            and wrapping.may_be_a_reply(at, turns[-1]["speaker"], turns[-1]["text"])
        ):
            problem = f"cannot tell who says {line.text.strip()[:60]!r}; start it with its speaker and a colon"
            raise DialogueError(f"{problem}, or join it to the line above", line.number)
        else:
            _add_words(turns, line.text)
        for turn in turns[begun:]:
            turn |= {"line": line.number} | ({"timestamp": line.stamp} if line.stamp else {})


def _is_wrapped_at_a_colon(turn: Record, label: str, sides: SpeakerSides) -> bool:
    """As where `Agent: Here is the` goes on with `figure: $840`."""
    is_unfinished = turn["text"] and not SENTENCE_END.search(turn["text"][-9:])
    is_a_word = label[0].islower() and turn["speaker"][0].isupper() and not sides.side(label)
    return bool(is_unfinished and is_a_word and sides.side(turn["speaker"]) == "agent")


def _odd_label(turns: list[Record], line: str, sides: SpeakerSides) -> tuple[Record, str] | None:
    """The agent's own sentences and lists hold colons. After the caller's, a colon may hide the agent's turn."""
    side = sides.side(turns[-1]["speaker"]) if turns else None
    if NUMBER_LABEL.match(line) or (side != "caller" and LIST_ITEM.match(line.lstrip())):
        return None
    return long_label(line, in_any_words=side == "caller" and bool(SENTENCE_END.search(turns[-1]["text"][-9:])))


def _names_another(turn: Record, line: DialogueLine, speakers: set[str], sides: SpeakerSides) -> bool:
    """Whether a line opens with another speaker's name, which may be a label that lacks its colon."""
    side, ending = sides.side(turn["speaker"]), turn["text"][-10:]
    has_ended = bool(SENTENCE_END.search(ending))
    if (opening := opening_speaker(line.text, speakers)) and opening[0] != turn["speaker"]:
        name, rest = opening
        is_a_role = name.lower() in SPEAKERS and name[0].isupper() and not MENTIONS.search(f"{ending} ")
        is_agents_sentence = side == "agent" and re.match(" [a-z]", rest)
        return (has_ended or is_a_role) and not is_agents_sentence
    return False


def _add_cues(turns: list[Record], text: str) -> None:
    for cue in read_cues(text):
        begun = len(turns)
        for line in cue.lines:
            mark = _NEW_SPEAKER_MARK.match(line)
            if mark and not leading_turn(line := line[mark.end() :]):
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
    is_list_item = turns and not turns[0]["speaker"].isdecimal() and NUMBER_LABEL.match(line)
    if not is_list_item and (found := leading_turn(line)):
        turn, line = found
        turns.append(turn)
    elif not turns:
        raise ValueError(f"{_NO_SPEAKER}; found {line[:60]!r}")
    _add_words(turns, line)


def _add_words(turns: list[Record], line: str) -> None:
    """Further turns may stand on the same line."""
    taken = 0
    for label in INLINE_LABEL.finditer(line):
        turn, before = labelled_turn(label[0]), line[max(label.start() - 10, 0) : label.start()]
        is_styled_alike = turn["speaker"][0].isupper() == turns[0]["speaker"][0].isupper()
        if not MENTIONS.search(before) and (is_styled_alike or re.search(r"[.?!|/]\s$", before)):
            _append(turns[-1], line[taken : label.start()].rstrip(" |/"))
            turns.append(turn)
            taken = label.end()
    _append(turns[-1], line[taken:])


def _append(turn: Record, words: str) -> None:
    joint = "\n" if LIST_ITEM.match(words := words.strip()) else " "
    turn["text"] = f"{turn['text']}{joint}{words}".strip()
