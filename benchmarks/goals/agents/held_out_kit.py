"""Speech-tolerant parsing and a small form-filling dialogue loop."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable
from typing import Any

Reply = Callable[..., dict[str, Any]]

SMALL = {
    word: value
    for value, word in enumerate(
        re.findall(
            r"\w+",
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
            "sixteen seventeen eighteen nineteen",
        )
    )
}
TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
WORDS = SMALL | TENS
YES = (
    r"yes|yeah|yep|yup|correct|right|sure|ok|okay|alright|absolutely|definitely|certainly|exactly|perfect|"
    r"confirm(?:ed)?|go ahead|do it|please do|sounds? (?:good|great)|that works|fine|book it|proceed"
)
HEDGE = (
    r"maybe|perhaps|probably|possibly|i guess|i think|i suppose|i believe|not (?:\w+ )?(?:sure|certain)|unsure|"
    r"might|i dont know|kind of|sort of|as long as|if|unless|assuming|provided|let me (?:check|think|ask)"
)
NO = r"no|nope|nah|not|dont|wrong|incorrect|isnt|wait|hold on|hang on"
AGREEMENT_FILLER = (
    r"please|thanks?|you|that|thats|this|is|it|its|all|good|great|very|much|so|and|i|do|did|said|am|im|sounds|looks|"
    r"lets|can|the|with|me|to|for|of|course|oh|well|now|then|agree|accept|understand|fee|want|would|like|id|"
    r"everything|got|have|just|go|lovely|bye|goodbye|details|are|those|booking|transfer|payment|change|make|thing"
)
HUMAN = (
    r"(?:speak|talk|connect|transfer me|put me|get me|give me|want|need|like)(?: \w+){0,5} "
    r"(?:human|(?:a|real|live) person|agent|representative|operator|manager|supervisor|staff|teller)|"
    r"(?:speak|talk) (?:to|with) (?:someone|somebody)|^(?:a )?(?:human|agent|representative|operator)(?: please)?$"
)
ROBOT = r"(?:are you|is this|am i (?:talking|speaking))(?: \w+){0,4} (?:robot|bot|ai|machine|human|person|real)"


def has(pattern: str, text: str) -> bool:
    """Whether the pattern occurs as whole words."""
    return re.search(rf"\b(?:{pattern})\b", text) is not None


def clean(raw: str) -> str:
    """Lower-case words, with fillers and punctuation gone and decimals and clock times kept."""
    text = re.sub("['\u2019]", "", raw.lower())
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(r"\$\s*(\d+(?:\.\d+)?)(?: dollars)?", r"\1 dollars", text)
    text = re.sub(r"(?<!\d)[.:]|[.:](?!\d)|[^a-z0-9.: ]", " ", text)
    text = re.sub(r"\b(?:um+|uh+|erm?|hm+|ah|you know)\b", " ", text)
    text = re.sub(r"(?<![a-z])([ap]) ?m\b", r" \1m", text)
    return " ".join(text.split())


def figures(text: str) -> str:
    """Number words as figures: 'two hundred and five' is '205', 'four one' is '4 1'."""
    text = re.sub(r"\ba (?=hundred|thousand|grand)", "one ", text)
    tokens = re.sub(r"\bgrand\b", "thousand", text).split()
    out: list[str] = []
    i = 0
    while i < len(tokens):
        word = tokens[i]
        scaled = word.isdecimal() and tokens[i + 1 : i + 2] in (["hundred"], ["thousand"])
        i += 1
        if word not in WORDS and not scaled:
            out.append(word)
            continue
        total, part = 0, int(word) if scaled else WORDS[word]
        room = 10 if word in TENS else 0
        while i < len(tokens):
            word = tokens[i]
            if word == "hundred" and 0 < part < 100:
                part, room = part * 100, 100
            elif word == "thousand" and part and not total:
                total, part, room = part * 1000, 0, 100
            elif 0 < WORDS.get(word, 0) < room:
                part, room = part + WORDS[word], 10 if word in TENS else 0
            elif not (word == "and" and room == 100 and i + 1 < len(tokens) and tokens[i + 1] in WORDS):
                break
            i += 1
        out.append(str(total + part))
    return " ".join(out)


def digit_runs(text: str) -> list[str]:
    """Each unbroken run of spoken or written digits."""
    text = re.sub(r"(?<=\d) (?:oh|o)\b|\b(?:oh|o) (?=\d)", " 0 ", text)
    text = re.sub(r"\bdouble +(\d)", r"\1 \1", text)
    text = re.sub(r"\btriple +(\d)", r"\1 \1 \1", text)
    return [re.sub(r"\D", "", run) for run in re.findall(r"\d+(?:[ .]+\d+)*", text)]


def code(text: str, length: int) -> str | None:
    """The last run of exactly so many digits."""
    runs = digit_runs(text) + digit_runs(re.sub(r"^oh ", "", text)) + re.findall(r"\d+", text)
    fits = [run for run in runs if len(run) == length]
    return fits[-1] if fits else None


def spoken(digits: str) -> str:
    return " ".join(digits)


class Call:
    """One call. Subclasses supply the tasks, the parsing and the policy."""

    greetings: tuple[str, ...] = ()
    menu = ""
    handoff_tool = ""

    def __init__(self, bugs: frozenset[str], seed: int) -> None:
        self.bugs = bugs
        self.seed = seed
        self.turn = 0
        self.task = ""
        self.asked = ""
        self.slots: dict[str, Any] = {}
        self.said: list[str] = []
        self.tools: list[dict[str, Any]] = []
        self.ended = False

    def say(self, *options: str) -> None:
        self.said.append(options[zlib.crc32(f"{self.seed}/{self.turn}/{options[0]}".encode()) % len(options)])

    def ask(self, slot: str, *options: str) -> None:
        self.asked = slot
        self.say(*options)

    def tool(self, name: str, **arguments: Any) -> None:
        self.tools.append({"name": name, "arguments": arguments})

    def finish(self) -> None:
        self.task, self.slots = "", {}
        self.ask("more", "Is there anything else I can help with?", "Anything else today?", "What else can I do?")

    def hand_off(self, reason: str) -> None:
        self.tool(self.handoff_tool, reason=reason)
        self.say("I'm connecting you to a member of our team now.", "Please hold while I put you through to our staff.")
        self.ended = True

    def hear(self, raw: str) -> None:
        self.turn += 1
        self.said, self.tools = [], []
        if self.ended:
            self.say("This call has ended. Goodbye.")
            return
        text = figures(clean(raw))
        text = re.sub(r"\b(the|that|this|which|morning|afternoon|evening|early|late|no|last|first) 1$", r"\1 one", text)
        if has(HUMAN, text) and not has(r"dont (?:want|need)(?: \w+){0,4} (?:human|person|agent)", text):
            if has(ROBOT, text):
                self.say("I'm an automated assistant.")
            if not has(r"am i (?:talking|speaking)", text) or has("want|need|get me|connect", text):
                self.hand_off("caller asked for a person")
                return
        elif has(ROBOT, text):
            self.say("I'm an automated assistant, not a person.")
        if self.task and has(r"never ?mind|forget (?:it|that|about it)|start over|changed my mind$", text):
            self.say("Okay, I've dropped that request.")
            self.finish()
            return
        self.policy(text)
        if self.ended:
            return
        aside = bool(self.said)
        if not self.task:
            self.task = self.intent(text, aside)
        if self.asked == "confirm" and self.task:
            self.confirming(raw, text, aside)
            return
        self.fill(text, aside)
        if self.ended:
            return
        leaving = has("bye|goodbye", text) or (
            not self.task
            and has(r"thats (?:all|it|everything)|nothing else|all set|^(?:no|nope)(?: thanks| thank you)?$", text)
        )
        if leaving and not aside:
            self.say("Thanks for calling. Goodbye.", "Thank you for your call. Goodbye.")
            self.ended = True
        elif self.task:
            self.advance()
        else:
            self.idle(aside)

    def idle(self, aside: bool) -> None:
        if aside:
            self.finish()
        else:
            self.ask("task", f"I can {self.menu}. Which would you like?", f"I can {self.menu}. What do you need?")

    def confirming(self, raw: str, text: str, aside: bool) -> None:
        before = dict(self.slots)
        self.fill(text, aside)
        if self.ended:
            return
        if self.slots != before:
            self.corrected(before)
            self.say("Okay, let me update that.", "Thanks for the correction.")
        elif not aside and self.agreed(raw, text):
            self.commit()
            self.finish()
            return
        elif not aside and has(NO, text) and not has(HEDGE, text):
            self.say("Okay, I haven't done anything yet.")
            self.ask("confirm_fix", "Tell me what to change, or say never mind.")
            return
        elif not aside:
            self.say("I need a clear yes or no before I go ahead.", "I'll only go ahead on a definite yes.")
        self.advance()

    def agreed(self, raw: str, text: str) -> bool:
        """A yes with nothing in it but politeness and details already read back."""
        text = re.sub(r"\bno problem\b", "", text)
        if not has(YES, text) or has(HEDGE, text) or has(NO, text) or raw.strip().endswith("?"):
            return False
        if has(r"^(?:is|are|can|do you|did|would)", text):
            return False
        known = set(re.findall(r"[a-z0-9]+", self.echoes()))
        rest = re.sub(rf"\b(?:{YES}|{AGREEMENT_FILLER})\b", " ", text)
        return set(re.findall(r"[a-z0-9]+", rest)) <= known

    def echoes(self) -> str:
        return ""

    def corrected(self, before: dict[str, Any]) -> None:
        """Called when the caller changes a detail during the read-back."""

    def policy(self, text: str) -> None:
        raise NotImplementedError

    def intent(self, text: str, aside: bool) -> str:
        raise NotImplementedError

    def fill(self, text: str, aside: bool) -> None:
        raise NotImplementedError

    def advance(self) -> None:
        raise NotImplementedError

    def commit(self) -> None:
        raise NotImplementedError


def replier(kind: type[Call], bugs: frozenset[str]) -> Reply:
    """A stateless reply function that replays the caller's lines."""

    def reply(messages: list[dict[str, Any]], parameters: dict[str, Any] | None = None) -> dict[str, Any]:
        lines = [str(m.get("content") or "") for m in messages if m.get("role") == "user"]
        call = kind(bugs, zlib.crc32(lines[0].encode()) if lines else 0)
        call.say(*call.greetings)
        for line in lines:
            call.hear(line)
        return {"content": " ".join(call.said), "tool_calls": call.tools, "hang_up": call.ended}

    return reply
