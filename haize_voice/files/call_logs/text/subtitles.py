"""The cues of a WebVTT or SRT file."""

import html
import re
from dataclasses import dataclass, field

_CLOCK = r"\d{1,3}(?::\d\d){1,2}(?:[.,]\d+)?"
_TIMES = re.compile(rf"\s*({_CLOCK})\s*-->\s*({_CLOCK})(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]{1,60})>")
_STYLING = re.compile(r"</?(?:[vcibu]|font|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_REMARK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")


@dataclass
class Subtitle:
    start: str
    end: str
    lines: list[str] = field(default_factory=list)


def is_subtitles(text: str) -> bool:
    opening = text.lstrip()[:400].split("\n")
    return opening[0].startswith("WEBVTT") or any(map(_TIMES.fullmatch, [line for line in opening if line][:2]))


def read_cues(text: str) -> list[Subtitle]:
    """A voice tag becomes a label, as in `Agent: Hello`."""
    lines = [line.strip() for line in text.split("\n") if line.strip() or not line.startswith("\t")]
    is_vtt = text.lstrip().startswith("WEBVTT")
    cues: list[Subtitle] = []
    in_remark = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        is_cue_name = _TIMES.fullmatch(after) and (line.isdecimal() or (is_vtt and not before))
        if times := _TIMES.fullmatch(line):
            cues.append(Subtitle(times[1].replace(",", "."), times[2].replace(",", ".")))
            in_remark = False
        elif not before and line:
            in_remark = is_vtt and bool(_REMARK.match(line))
        if times or in_remark or is_cue_name or not line:
            continue
        if "-->" in line or not cues:
            raise ValueError(f"expected a cue's times, as in 00:00:01.000 --> 00:00:02.500; found {line[:60]!r}")
        plain = html.unescape(_STYLING.sub("", _VOICE.sub(r"\n\1: ", line)))
        cues[-1].lines += [part for part in plain.split("\n") if part.strip(" -")]
    return cues
