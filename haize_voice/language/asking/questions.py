"""Finds the questions in an agent's reply, and what each asks for or offers."""

import re
from dataclasses import dataclass
from functools import cached_property

from haize_voice.language.asking import cues
from haize_voice.language.asking.topics import simplified, topic_in
from haize_voice.language.number_words import cardinal
from haize_voice.language.sentences import sentence_spans

_LONGEST_FRAGMENT_WORDS = 6
_LONGEST_BARE_OPTION_WORDS = 3
_MARKUP = re.compile(r"[*_`]{1,3}(?=\w)|(?<=[\w.?:])[*`]{1,3}|(?m:^\s*[-*•] )")
_LISTED = re.compile(r"(?<![.?!\s])[ \t]*\n\s*(?:\d+[.)]|[-*•])[ \t]+")
_BURIED = re.compile(
    r"\b(?:what|which|how (?:many|much|can|may)|when (?:would|do|were)|where (?:should|are|would|do)|who am i"
    r"|(?:can|could|would|do|did|are|have) you|(?:can|could|may|shall|should) i|is (?:that|there|this)|does that)\b"
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|will|has|have|got|thanks?|noted|matches|verified|confirmed|found|for calling)\b"
)
_TAG = re.compile(
    r"(?<=[.!])\s+(?=(?:is that (?:right|correct)|correct|right)\?)"
    r"|(?<=[ap]\.m\.)\s+(?-i:(?=[A-Z](?![a-z]+day)))"
    # A recogniser runs a list into its question.
    r"|(?:,|(?<=\w)(?= which (?:do|would) you))\s+(?=which (?:one|would|do|works|suits)\b[^,]*$)",
    re.IGNORECASE,
)
_JOINT = re.compile(r" (?:, )?(?:and|as well as|along with|plus|followed by) | , (?!or )")
_ENDING = re.compile(
    r"\b(?:last|final) (\w+)(?: digits| numbers| characters)?(?: (?:of|on|from) (?:(?:your|the"
    r"|that) )?(.+?)(?: number)?(?= (?:on|you|we|that|for|please)\b|$)|(?<=digits))"
)
_ENDING_LENGTHS = {"two": 2, "three": 3, "four": 4, "for": 4, "five": 5, "six": 6} | {
    str(count): count for count in range(2, 7)
}
_REORDERINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (
            r"(?:(?<=the )|(?<=digit ))(?:number|digits|id|code) (?:\w+ )?(?:on|of|from) (?:the (?:back|front"
            r"|top) of )?(?:your|the) (?!party|group)(\w+(?: card)?)",
            r"\1 number",
        ),
        (r"\bhow long\b(?! ago| has| have).*", "how many days"),
        (r"\bname of (?:your|the|that) (\w+)", r"\1 name"),
        (r"\b(?:kind|type|sort) of (\w+)", r"\1 type"),
        (r"\b(?:zip|postal) code number\b", "zip code"),
    )
]
_LEAD = re.compile(
    r"^(?:.*\b(?:would you (?:like|prefer|rather)|do you (?:want|prefer|need)|^want"
    r"|are (?:you|we)(?: calling| looking)?|(?:is"
    r"|was) (?:this|that|it)"
    r"|(?:will|would) (?:this|that|it|you) be|(?:i|we) (?:have|offer|can do|do|carry|can|run|sell|serve|stock|provide)"
    r"|we['’]ve got|(?:options"
    r"|choices) are"
    r"|choose(?: from| between)?|help(?: you)?(?: with)?"
    r"|you can(?: say)?|comes? in|should (?:i|we)|say)\b)?\W*(?:(?:that|it|to|for|about|as|either|a|an|the|paying|by"
    r"|with)\s+)*",
    re.IGNORECASE,
)
_LISTS = re.compile(
    r"^(?!.*\bnot\b).*\b(?:(?:i|we) (?:have|offer|do|carry|can|run|sell|serve|stock|provide)|options"
    r"|choices|choose|you can|comes? in|there (?:is"
    r"|are))\b"
)
_NUMBERED = re.compile(r"^.*\boption (?:\d|one|two|three|four)\b\W*", re.IGNORECASE)
_PRICE = re.compile(r"\s+(?:at|for|is) (?:[$£€]?\d|\w+ dollars).*")
_TRAIL = re.compile(
    r"(?:\s+(?:today|please|instead|available|for (?:you|that|this|your)\b.*|works?\b.*))*\W*$", re.IGNORECASE
)
_KEY_WORDS = {cardinal(digit): str(digit) for digit in range(10)} | {"star": "*", "pound": "#", "to": "2", "for": "4"}
_PRESS = re.compile(rf"\b(?:press|dial|or) (?:or say )?(\d|{'|'.join(_KEY_WORDS)})\b(?<!or to)(?<!or for)")


@dataclass(frozen=True)
class Question:
    text: str

    @cached_property
    def words(self) -> str:
        return simplified(self.text)

    def has(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.words))

    @property
    def is_polar(self) -> bool:
        """Whether a yes or a no would answer it."""
        if self.has(cues.WH_QUESTION):
            return bool(re.search(r"\b(?:how|what) about\b|how does that", self.words))
        return not self.has(cues.REQUEST) and (self.has(cues.POLAR_QUESTION) or self.has(cues.CONFIRMATION))

    @property
    def is_general(self) -> bool:
        """As "How can I help?" and "Anything else?" are."""
        is_general = self.has(cues.OPEN_QUESTION) or self.has(cues.ANYTHING_ELSE)
        return is_general and not self.has(cues.GO_AHEAD) and not self.has(cues.CONFIRMATION)

    @cached_property
    def core(self) -> str:
        """Without the reasons for asking, which mention other things."""
        starts = [
            match.start()
            for cue in (cues.WH_QUESTION, cues.REQUEST, cues.POLAR_QUESTION)
            if (match := cue.search(self.words))
        ]
        core = self.words[min(starts, default=0) :]
        return (
            core[:12] + cues.PURPOSE.sub("", core[12:])
            if len(re.sub(cues.PURPOSE, "", core).split()) > 3 or topic_in(cues.PURPOSE.sub("", core))
            else core
        )

    @cached_property
    def wanted(self) -> list[tuple[str, int]]:
        """A phrase for each thing that it asks for, and how many characters of its end, where it wants only those."""
        wanted = []
        for phrase in _JOINT.split(re.sub(r"first (?:name )?(?:and|,) last", "full", self.core)):
            length = 0
            if (ending := _ENDING.search(phrase)) and (length := _ENDING_LENGTHS.get(ending[1], 0)):
                phrase = f"{ending[2] or phrase[: ending.start()]} number"
            for pattern, replacement in _REORDERINGS:
                phrase = pattern.sub(replacement, phrase)
            wanted.append((phrase, length))
        return wanted


def plain_sentences(reply: str) -> list[str]:
    """Without markup, and with a list's items run on as one sentence."""
    pieces = _TAG.split(_MARKUP.sub("", _LISTED.sub(", ", reply).replace(":, ", ": ")))
    return [piece[start:end].strip() for piece in pieces for start, end in sentence_spans(piece)]


def questions_in(reply: str) -> list[Question]:
    """Requests count too. A recogniser may have left out any mark."""
    sentences = [Question(text) for text in plain_sentences(reply)]
    asking = (cues.WH_QUESTION, cues.POLAR_QUESTION, cues.REQUEST, cues.ANYTHING_ELSE)
    found = [
        one
        for one in sentences
        if one.text.rstrip("\"'”) ").endswith("?")
        or (
            any(map(one.has, asking))
            and not one.has(cues.ASIDE)
            and not (one.has(cues.HOLDS) and not topic_in(one.core))
        )
    ]
    if found or not sentences:
        return found
    last = sentences[-1]
    if buried := _BURIED.search(simplified(reply)) if not re.search(r"[.?!] ", reply) else None:
        return [Question(simplified(reply)[buried.start() :])]
    clause = last.words.split(" , ")[-1]
    is_fragment = (
        len(clause.split()) <= _LONGEST_FRAGMENT_WORDS
        and not _VERB.search(clause if " or " in clause else last.words)
        and not last.has(cues.GOODBYE)
    )
    asks_unmarked = (
        is_fragment
        and (topic_in(last.words) or re.search(r" or |^any |^want ", last.words) or cues.GO_AHEAD.match(last.words))
        and not re.search(r"\d(?!\d* (?:digit|character|letter))", last.words)
    )
    return [last] if asks_unmarked or (last.has(cues.CONFIRMATION) and len(reply.split()) > 2) else []


def statements_in(reply: str) -> list[str]:
    asked = questions_in(reply)
    return [text for text in plain_sentences(reply) if Question(text) not in asked]


def options_beside(question: Question, reply: str) -> list[str]:
    """Those in a sentence of their own, as in "We have small, medium and large. Which would you like?"."""
    for text in (text for text in reversed(plain_sentences(reply)) if text != question.text):
        options = options_in(text, "or|and")
        is_short = all(len(option.split()) <= _LONGEST_BARE_OPTION_WORDS for option in options)
        if options and (_LISTS.search(simplified(text)) or (is_short and (options[2:] or " or " in text))):
            return options
    return []


def options_offered(reply: str) -> list[str]:
    """Those of the last list in a reply, whether or not it is the question."""
    asked = (options for question in reversed(questions_in(reply)) if (options := options_in(question.text)))
    return next(asked, []) or options_beside(Question(""), reply)


def options_in(sentence: str, joined_by: str = "or") -> list[str]:
    """The items of a list such as "small, medium or large"."""
    if not re.search(rf"\s(?:{joined_by})\s", sentence) or re.search(r"\bor (?:not|no|older|over|so|more)\b", sentence):
        return []
    listed = re.split(r"[:—–]\s*(?!\d)", re.sub(r"\s*\([^)]*\)", "", sentence))[-1]
    listed = cues.OPENING_REMARK.sub("", listed.strip())
    items = re.split(rf",?\s+(?:{joined_by})\s+|,\s+", listed)
    if len(items) > 2 and (cues.WH_QUESTION.match(simplified(items[0])) or not _LEAD.sub("", items[0]).strip()):
        items = items[1:]
    leads = [index for index, item in enumerate(items[:-1]) if len(_LEAD.match(item)[0].split()) > 1]  # type: ignore[index]
    options = [
        _TRAIL.sub("", _PRICE.sub("", _LEAD.sub("", _NUMBERED.sub("", item))))
        for item in items[leads[0] if leads else 0 :]
    ]
    if len(options) > 1 and len(options[0].split()) > len(options[1].split()) + 1:
        options[0] = re.split(r" (?:by|in|for|at|as|on) (?:an? |the )?", options[0])[-1]
    return [option for option in options if option] if len(options) > 1 else []


def key_menu(reply: str) -> dict[str, str]:
    """What each key stands for, in "for billing, press 1" or "press 1 for billing"."""
    menu: dict[str, str] = {}
    if not re.search(r"\b(?:press|dial)\b", reply, re.IGNORECASE):
        return menu
    for sentence in re.split(r"(?<=[.?!])\s+", reply):
        first, *rest = _PRESS.split(simplified(sentence))
        keys, after = rest[::2], rest[1::2]
        follows = bool(after) and bool(re.match(r"\W*(?:for|to|if)\b", after[-1]))
        for key, label in zip(keys, after if follows else [first, *after], strict=False):
            if words := re.sub(r"^(?:\W|(?:or|and|for|to|if|please)\b)+|(?:\W|\b(?:or|and|please))+$", "", label):
                menu[_KEY_WORDS.get(key, key)] = words
    return {key: label for key, label in menu.items() if key != "#"}
