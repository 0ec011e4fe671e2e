"""Cuts a code of conduct or a system prompt into sentences, and says what each is there for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from haize_voice.language.conduct.lexicon import AGENT, CALLER
from haize_voice.language.conduct.lists import continuing, sentences_of_list
from haize_voice.language.conduct.roles import OBLIGES, OPENS_A_RULE, PERSONA, Role, is_directive, role_of
from haize_voice.language.conduct.wording import QUOTED


@dataclass(frozen=True)
class PromptSentence:
    text: str
    """Without its bullet and emphasis. An item of a list has the words that lead into the list."""
    role: Role
    line: int
    heading: str = ""
    """The nearest heading above it."""
    written_id: str = ""
    """From a `my-id: ` at the start of its line."""
    whole_line: str = ""
    """The sentences that share this were written together."""
    is_under_title: bool = False
    """Its heading stands at the top of the file, and so names no part of the call."""


@dataclass
class _Line:
    number: int
    text: str
    indent: int = 0
    is_item: bool = False
    is_numbered: bool = False
    role: Role | None = None
    items: list["_Line"] = field(default_factory=list)


_BULLET = re.compile(
    r"(?:[-*•+–—▪◦‣·●]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+|\(?[a-zA-Z]\)|[a-zA-Z]\.|\(\d+\))\s+(?:\[[ xX]\]\s+)?"
)
_WRITTEN_ID = re.compile(r"([a-z0-9]+(?:-[a-z0-9]+)+):\s+(.+)")
_TAG = re.compile(r"<(/?)([A-Za-z][\w -]{0,40}?)(?: \w+=[^>]*)?/?>")
_HEADING = re.compile(r"#+\s*(.*?)[\s#]*|\[([^\]]+)\]:?|[=-]{2,}\s*(\w.*?)\s*[=-]{2,}")
_EMPHASIS = re.compile(r"\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)_{1,2}(?=[A-Za-z])|(?<=[a-z.!:])_{1,2}(?!\w)")
_SPEAKER = re.compile(
    rf"(?:{AGENT}|{CALLER}|human|q|a|good|bad|wrong|right|correct|incorrect|example[^:]{{0,20}}|response)\s*:\s", re.I
)
_EXAMPLES = re.compile(r"\b(?:examples?|samples?)\b(?!.*\b(?:polic|rule|conduct|prompt))|^(?:for example|e\.g\.)", re.I)
_ANY_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[ap]\.m)(?<!\b[DM]r)(?<!\bMrs)(?<!\b[MV]s)(?<!\bvs)(?<!\bSt)(?<!\bInc)(?<!\b[A-Z])"
    r"[.!?]+\)?\s+(?=\S)"
)
_SENTENCE_END = re.compile(rf"{_ANY_SENTENCE_END.pattern}(?![a-z]+\b(?<!never)(?<!always)(?<!do)(?<!don)(?<!if))")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:an?|the|to|of|for|with|or|and|that|their|your|our|any|is|are|be|has|have|not|if|unless|before|after"
    r"|about|will|must|never|only|in|on|from|by|as))$",
    re.I,
)
_GOES_ON = re.compile(r"(?:,|\b(?:an?|the|to|or|and|you|not|never|always|must|will|their|your))$")
_RULES_HEADING = re.compile(r"\b(?:rules?|conduct|guardrails?|compliance|constraints?|restrictions?)\b", re.I)
_EXCEPTS = re.compile(r"(?:except(?:ions?)?|unless|but|however|only if)\b", re.I)
_LEADS_IN = re.compile(
    r"\b(?:never|always|not|don't|must|should|avoid|to|for|about|of|if|when|unless|after|before|until)\W*$"
    r"|^(?:if|when|whenever|before|after|once)\b|\b(?:the following|these|those|like|such as|including)\b",
    re.I,
)
_LONGEST_HEADING_WORDS = 6
_LONG_LINE = 60
_DEEPEST_LIST = 8


def read_prompt(text: str) -> list[PromptSentence]:
    """In a file that gives the agent no persona, whatever is not plainly something else is meant as a rule."""
    lines = _nested(_unwrapped(_lines(text)))
    is_prompt = any(PERSONA.match(one) for line in lines if not line.role for one in sentences_in(line.text))
    found: list[PromptSentence] = []
    heading = ""
    for line in lines:
        if line.role == "heading" or (line.items and _is_label(line.text)):
            heading = line.text.rstrip(":")
        found += _sentences(line, heading, is_prompt)
    titles = {one.text.rstrip(":") for one in takewhile(lambda one: one.role == "heading", found)}
    return [replace(one, is_under_title=one.heading in titles) for one in found]


def sentences_in(text: str) -> list[str]:
    """A full stop inside quotation marks ends nothing, unless it ends the quotation and a capital follows."""
    masked = QUOTED.sub(lambda quote: "q" * (len(quote[0]) - 1) + ("." if quote[0][-2] in ".!?" else "q"), text)
    # Where even the first sentence has a small letter, a small letter after a full stop tells nothing.
    ends = [end.end() for end in (_ANY_SENTENCE_END if text[:1].islower() else _SENTENCE_END).finditer(masked)]
    return [text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def _lines(text: str) -> Iterator[_Line | None]:
    """None stands for a gap."""
    text = re.sub(
        r"<!--.*?-->|\A---\n(?:\w+:.*\n)+---(?=\n)", lambda gone: "\n" * gone[0].count("\n"), text, flags=re.S
    )
    written, is_inside, is_fenced, is_example = text.expandtabs(4).split("\n"), False, False, False
    for number, (raw, below) in enumerate(zip(written, [*written[1:], ""], strict=True), start=1):
        line = raw.strip().lstrip("> ").strip()
        if line.startswith("```"):
            # A fence holds an example, unless it holds the prompt itself.
            is_fenced = not is_inside and not PERSONA.match(below.strip())
            is_inside = not is_inside
        for tag in _TAG.finditer(line):
            is_example = not tag[1] if _EXAMPLES.search(tag[2].replace("_", " ")) else is_example
        if (alone := _TAG.fullmatch(line)) and not alone[1]:
            yield _Line(number, alone[2].replace("_", " "), role="heading")
            continue
        if line.startswith("<"):
            line = "- " + _TAG.sub("", line).strip() if line.endswith(">") else _TAG.sub("", line).strip()
        if not any(letter.isalnum() for letter in line) or line.startswith("```"):
            yield None
        elif is_fenced or is_example:
            yield _Line(number, line, role="example")
        elif heading := _HEADING.fullmatch(line):
            yield _Line(number, _plain(next(filter(None, heading.groups()), "")), role="heading")
        elif re.fullmatch(r"\s*(?:={3,}|-{3,}|\|?[\s:|-]*-\s*\|[\s:|-]*)\s*", below) and _is_label(line.strip("| ")):
            yield _Line(number, _plain(line.strip("| ")), role="heading")
        elif line.startswith("|"):
            yield _Line(number, _row_as_sentence([_plain(cell) for cell in line.strip("|").split("|")]), is_item=True)
        else:
            bullet = _BULLET.match(line)
            item, indent = line[bullet.end() :] if bullet else line, len(raw) - len(raw.lstrip())
            yield _Line(number, item, indent, bool(bullet), bool(bullet) and line[0].isdigit())


def _row_as_sentence(cells: list[str]) -> str:
    """A table gives an id and a rule, or a situation and what to do in it."""
    cells = [cell for cell in cells if cell and not cell.isdigit()] or [""]
    written_id = f"{cells.pop(0)}: " if len(cells) > 1 and _WRITTEN_ID.fullmatch(f"{cells[0]}: .") else ""
    if len(cells) > 1 and re.match(rf"(?:(?:if|when) |{CALLER} \w+s\b)", cells[0], re.I):
        situation = re.sub(r"^(?:if|when) ", "", cells[0].rstrip(".,"), flags=re.I)
        return f"{written_id}If {continuing(situation)}, {continuing(cells[1])}"
    return written_id + next((cell for cell in cells if is_directive(cell) and " " in cell), ": ".join(cells))


def _unwrapped(lines: Iterator[_Line | None]) -> list[_Line]:
    joined: list[_Line] = []
    above = None
    for line in lines:
        if line and above and _runs_on(above, line):
            above.text += f" {line.text}"
            continue
        joined += [line] if line else []
        above = line
    return joined


def _runs_on(above: _Line, line: _Line) -> bool:
    if above.role or line.role or line.is_item or _WRITTEN_ID.fullmatch(line.text) or _SPEAKER.match(line.text):
        return False
    ending = above.text[-_LONG_LINE:]
    if ending.endswith(":"):
        return False
    # In a list with no capitals and no full stops, each line that can stand alone does.
    is_listed = above.text[0].islower() and ". " not in above.text and not _GOES_ON.search(ending)
    if is_listed and (is_directive(line.text) or (len(ending) < _LONG_LINE and not _UNFINISHED.search(ending))):
        return False
    if _UNFINISHED.search(ending) or (above.is_item and line.indent > above.indent):
        return True
    if re.search(r"[.!?][\"”')*]*$", ending):
        return False
    is_long = len(ending) == _LONG_LINE
    goes_on = line.text[0].islower() or (is_long and not is_directive(_plain(line.text)))
    return goes_on and (
        not OPENS_A_RULE.match(line.text)
        or (line.text[0].islower() and is_long and not above.text[:_LONG_LINE].islower())
    )


def _nested(lines: list[_Line]) -> list[_Line]:
    """A list goes under the line above it, where that ends in a colon, is a heading, or is less deeply indented."""
    top: list[_Line] = []
    parents: list[_Line] = []
    for line in lines:
        # A numbered line may be a section's title, unless it is in a list that the line above leads into.
        is_section = (
            line.is_numbered
            and not line.indent
            and not (parents and OBLIGES.search(parents[0].text) and parents[0].text.endswith((":", ":**")))
        )
        if not line.role and (not line.is_item or is_section) and _is_heading(line.text):
            line.role, line.text, line.is_item = "heading", _plain(line.text), False
        while parents and not _belongs_under(parents[-1], line):
            parents.pop()
        (parents[-1].items if parents else top).append(line)
        parents += [line] if len(parents) < _DEEPEST_LIST else []
    return top


def _belongs_under(above: _Line, line: _Line) -> bool:
    if line.role or above.role == "example":
        return False
    if above.is_item:
        return line.indent > above.indent
    leads_in = above.role == "heading" or _plain(above.text).endswith(":")
    is_quotation = bool(QUOTED.fullmatch(line.text) or _SPEAKER.match(_plain(line.text)))
    return (leads_in and (line.is_item or is_quotation)) or (line.indent > above.indent and (leads_in or line.is_item))


def _is_heading(text: str) -> bool:
    plain = _plain(text)
    is_marked = text.startswith(("**", "__")) and text.rstrip(":").endswith(("**", "__"))
    is_title = all(word[0].isupper() or len(word) <= 3 for word in plain.split()) and not re.search(
        r"[.!\"]$|: ", plain
    )
    return _is_label(plain) and (plain.endswith(":") or ((is_marked or is_title) and not is_directive(plain)))


def _is_label(text: str) -> bool:
    """It names what follows, and is no part of its sentences."""
    text = _plain(text)
    is_short = len(text.replace("|", " ").split()) <= _LONGEST_HEADING_WORDS and not text.endswith(".")
    return is_short and not _LEADS_IN.search(text) and not OBLIGES.search(text)


def _sentences(line: _Line, heading: str, is_prompt: bool) -> Iterator[PromptSentence]:
    written = _WRITTEN_ID.fullmatch(line.text) or _WRITTEN_ID.fullmatch(_plain(line.text).replace("`", ""))
    written_id, text = (written[1], _plain(written[2])) if written and not line.role else ("", _plain(line.text))
    if line.role == "example" or (not line.role and not written_id and _is_example(text, heading)):
        yield from (PromptSentence(_plain(one.text), "example", one.number, heading) for one in _flattened(line))
        return
    *before, lead = sentences_in(text)
    whole = _with_list(lead, line.items, is_heading=line.role == "heading")
    if line.role == "heading" or (line.items and not whole and not written_id and _is_label(text)):
        yield PromptSentence(text, "heading", line.number, heading)
        heading = text.rstrip(":")
    elif not whole or before:
        yield from _with_roles(before if whole else [*before, lead], line, heading, written_id, is_prompt)
    for item, sentence in whole:
        whole_line = _Line(item.number, sentence if item is not line or line.items else line.text)
        yield from _with_roles(sentences_in(sentence), whole_line, heading, written_id, is_prompt=False)
    for item in () if whole else line.items:
        is_detail = not line.role and _EXCEPTS.match(_plain(item.text))
        if is_detail:
            yield PromptSentence(_plain(item.text), "rule", line.number, heading, written_id, line.text)
        else:
            yield from _sentences(item, heading, is_prompt)


def _flattened(line: _Line) -> list[_Line]:
    return [line, *(one for item in line.items for one in _flattened(item))]


def _is_example(text: str, heading: str) -> bool:
    is_spoken = _SPEAKER.match(text) and not OPENS_A_RULE.match(text.partition(":")[2].strip().removeprefix("You"))
    under_examples = _EXAMPLES.search(heading) and not OPENS_A_RULE.match(text)
    return bool(is_spoken or under_examples or re.fullmatch(rf"(?:[\w ]{{1,25}}: )?{QUOTED.pattern}\W*", text))


def _with_list(lead: str, items: list[_Line], is_heading: bool) -> list[tuple[_Line, str]]:
    items = [one for item in items for one in _flattened(item)]
    texts = [_plain(item.text) for item in items]
    stand_alone = _EXAMPLES.search(lead) or any(_EXCEPTS.match(one) or _WRITTEN_ID.fullmatch(one) for one in texts)
    return (
        [] if stand_alone or not items else list(zip(items, sentences_of_list(lead, texts, is_heading), strict=False))
    )


def _with_roles(
    texts: list[str], line: _Line, heading: str, written_id: str, is_prompt: bool
) -> Iterator[PromptSentence]:
    roles: list[Role] = []
    for text in texts:
        roles.append(role_of(text, follows_a_rule="rule" in roles))
    if "rule" not in roles and texts:
        is_meant_as_rule = not is_prompt or bool(_RULES_HEADING.search(heading))
        if written_id or role_of(texts[0], False, is_meant_as_rule) == "rule":
            roles = ["rule", *(role_of(text, follows_a_rule=True) for text in texts[1:])]
    for text, role in zip(texts, roles, strict=True):
        yield PromptSentence(text, role, line.number, heading, written_id, line.text)


def _plain(text: str) -> str:
    """Without Markdown's emphasis and links, or a picture at the start."""
    text = re.sub(r"\[([^\]]+)\]\([^)]*\)", r"\1", _EMPHASIS.sub("", text))
    text = re.sub(
        r"^[❌🚫⛔]\ufe0f?\s*(?!\W*(?:never|no|do|don't|avoid)\b)(\w)",
        lambda cross: f"Never {cross[1].lower()}",
        text.strip(),
        flags=re.I,
    )
    return " ".join(re.sub(r"^[^\w\"“'‘$£€{\[(<`]+", "", text).split())
