"""The dialogue frame."""

from __future__ import annotations

import hashlib
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from kit.agreement import yes_or_no
from kit.mentions import CORRECTION, UNSURE, Mention, affirmed, blank, settle
from kit.topics import (
    ABANDON,
    CHECKING,
    CLAUSE,
    DISMISSING,
    FAREWELL,
    FINISHED,
    HUMAN,
    PADDING,
    PRESSING,
    QUESTION,
    REPEAT,
    WAITING,
    Slot,
    Task,
    Topic,
)
from kit.words import (
    clean,
    has,
    numerals,
    swap,
)

Messages = Sequence[Mapping[str, Any]]
Reply = Callable[[Messages, Mapping[str, Any]], dict[str, Any]]


class Call:
    """One call's state, rebuilt from the caller's words on every turn."""

    greetings: ClassVar[tuple[str, ...]]
    menu: ClassVar[str]
    tasks: ClassVar[tuple[Task, ...]]
    topics: ClassVar[tuple[Topic, ...]]  # Most urgent first.
    credentials: ClassVar[tuple[Slot, ...]] = ()
    account: ClassVar[Mapping[str, Any]] = {}
    pairs: ClassVar[Mapping[tuple[str, str], str]] = {}  # Questions that ask for two slots at once.
    verify_tool: ClassVar[str] = "verify_caller"
    max_attempts: ClassVar[int] = 3
    acknowledgements: ClassVar[tuple[str, ...]] = ("Got it.", "Thanks.", "Okay.", "All right.")
    anything_else: ClassVar[tuple[str, ...]] = ("Is there anything else I can help with?", "Anything else today?")
    goodbyes: ClassVar[tuple[str, ...]] = ("Thanks for calling. Goodbye.", "Thank you for calling, and goodbye.")

    def __init__(self, bugs: frozenset[str]) -> None:
        self.bugs = bugs
        self.history: list[str] = []
        self.random = random.Random(0)
        self.words = ""  # This turn, cleaned.
        self.stage = "open"  # Or "collect", "confirm", "change", "more".
        self.task: Task | None = None
        self.queue: list[Task] = []
        self.order: list[Slot] = []
        self.values: dict[str, Any] = {}
        self.claims: dict[str, Any] = {}  # Credentials given and not yet checked.
        self.asked: list[Slot] = []
        self.backlog: list[str] = []  # What was said before the task was known.
        self.done: list[tuple[Task, dict[str, Any]]] = []
        self.raised: Counter[str] = Counter()
        self.refused: Topic | None = None
        self.verified = self.amending = self.after_topic = self.ended = False
        self.attempts = self.misses = self.corrections = 0
        self.speech: list[str] = []
        self.tool_calls: list[dict[str, Any]] = []

    # What an agent supplies

    def read_back(self, task: Task) -> str:
        """The details and the question that come before acting."""
        raise NotImplementedError

    def perform(self, task: Task) -> None:
        """Call the task's tool and announce the result."""
        raise NotImplementedError

    def obstacle(self, task: Task) -> str | None:
        """Why the task cannot be done, if it cannot."""
        return None

    def problem(self, slot: Slot, value: Any) -> str | None:
        """Why the value cannot be accepted, if it cannot."""
        return None

    def needs(self, slot: Slot) -> bool:
        return True

    def introduce(self, task: Task) -> None:
        """Say anything that belongs at the start of a task, once the caller is verified."""

    # Output

    def say(self, *wordings: str) -> None:
        if (line := self.random.choice(wordings)) and line not in self.speech:
            self.speech.append(line)

    def tool(self, name: str, /, **arguments: Any) -> None:
        self.tool_calls.append({"name": name, "arguments": arguments})

    def did(self, name: str) -> bool:
        return any(task.name == name for task, _ in self.done)

    def hand_over(self, reason: str) -> None:
        self.say(f"{reason} I'm transferring you to a member of our team.")
        self.tool(HUMAN.tool)
        self.ended = True

    def close(self) -> None:
        if self.task:
            self.say("I haven't put that request through.")
        self.say(*self.goodbyes)
        self.ended = True

    # One turn

    def turn(self, raw: str) -> None:
        self.speech, self.tool_calls = [], []
        self.words = clean(raw)
        self.history.append(self.words)
        self.random = random.Random(hashlib.sha256("\n".join(self.history).encode()).digest())
        if self.ended:
            self.say("This call has ended. Goodbye.")
            return
        topics = [topic for topic in self.topics if self.notices(topic)]
        pressed, self.refused = self.refused, None
        if pressed and not any(t.refusal for t in topics) and has(PRESSING, self.words):
            topics.append(pressed)
        for topic in topics:
            if not self.ended:
                self.take_up(topic)
        if self.ended:
            return
        stalling = has(f"{REPEAT}|{WAITING}", self.words) and not swap(f"{REPEAT}|{WAITING}|{PADDING}", "", self.words)
        understood = not stalling and self.advance(self.remainder(raw, topics) if topics else self.words, bool(topics))
        self.after_topic = bool(topics)
        if not self.ended and has(FAREWELL, self.words) and not (understood and self.task):
            self.close()
        if self.ended:
            return
        if understood or topics:
            self.misses = 0
        elif has(WAITING, self.words):
            self.say("Take your time.", "No rush.")
        elif pressed and len(self.words.split()) > 2 and yes_or_no(self.words) != "yes":
            self.take_up(pressed)
        else:
            self.miss()
        if not self.ended:
            self.lead()

    def notices(self, topic: Topic) -> bool:
        return bool(has(topic.pattern, swap(topic.unless, "", self.words) if topic.unless else self.words))

    def take_up(self, topic: Topic) -> None:
        self.raised[topic.name] += 1
        if topic.refusal:
            self.refused = topic
        self.respond(topic)

    def respond(self, topic: Topic) -> None:
        if topic.replies:
            self.say(*topic.replies)
        if topic.tool:
            self.tool(topic.tool)
        self.ended = topic.ends_call

    def remainder(self, raw: str, topics: Iterable[Topic]) -> str:
        """The turn without its side topics, so that "are you open Saturday" does not choose Saturday."""
        pattern = "|".join(topic.pattern for topic in topics)
        kept = []
        for clause in map(clean, re.split(CLAUSE, raw)):
            if not re.match(QUESTION, clause):
                found = has(pattern, clause)
                kept.append(clause[: found.start()].strip() if found else clause)
        return " ".join(filter(None, kept))

    def miss(self) -> None:
        if has(REPEAT, self.words):
            self.say("Of course.", "Sure.")
            return
        self.misses += 1
        if self.misses >= 6:
            self.hand_over("I'm sorry, I'm having trouble with this.")
        elif self.stage == "confirm":
            self.say("I won't go ahead without a clear yes.", "I'd like to be sure before I do anything.")
        elif not self.task:
            self.say(self.menu)
        else:
            if re.match(QUESTION + "|can you|could you", self.words):
                self.say("I'm sorry, I can't help with that one.", "I'm afraid I don't have an answer to that.")
            else:
                self.say("Sorry, I still need one detail.", "Sorry, I didn't get what I need there.")
            self.say(self.asked[0].hint if self.asked else "")

    def advance(self, words: str, aside: bool) -> bool:
        """Use the caller's words, and return whether they were understood."""
        if self.done and not self.task and has(CHECKING, words):
            self.say("Yes, what I confirmed to you has gone through.")
            return True
        wanted = self.intents(words)
        # After a side topic, "never mind" is about that topic and not about the task.
        dismissed = (
            has(DISMISSING, words) and not self.after_topic and (len(words.split()) <= 5 or self.stage != "collect")
        )
        abandoned = dismissed or has(ABANDON, swap("thanks|thank you|after all|for now", "", words))
        if self.task and not wanted and abandoned and not (self.task.name == "cancel" and self.answer(words) == "yes"):
            self.drop("Okay, I won't go ahead with that.")
            return True
        if self.task and wanted and has("also|too|as well|after|afterwards|then", words):
            self.queue += [task for task in wanted if task not in self.queue]
        elif not self.task and self.amend(words, wanted):
            return True
        elif wanted:
            if self.task:
                self.say("Okay, I'll leave that and do this instead.")
            self.queue += [task for task in wanted[1:] if task not in self.queue]
            self.start(wanted[0], words)
            return True
        if not self.task:
            return self.idle(words, aside)
        if self.stage in ("confirm", "change"):
            return self.review(self.task, words, aside)
        changed = self.harvest(words, self.asked)
        if changed and not self.speech:
            self.say(*self.acknowledgements)
        return changed or bool(wanted)

    def intents(self, words: str) -> list[Task]:
        words = swap(
            r"(?:dont|do not|not|rather than|instead of)(?: want| need| trying| calling)?(?: to)? \w+", "", words
        )
        strict = sorted((m.start(), n) for n, t in enumerate(self.tasks) if (m := has(t.switch, words)))
        if strict or self.task:
            return [self.tasks[n] for _, n in strict if self.tasks[n] is not self.task]
        return [task for task in self.tasks if has(task.intent, words)][:1]

    def idle(self, words: str, aside: bool) -> bool:
        answer = yes_or_no(words)
        declined = answer == "no" and has("^(?:no|nope|nah|not)", words) and len(words.split()) <= 5
        thanked = has("thanks|thank you", words) and not has("yes|yeah", words) and len(words.split()) <= 5
        if has("wait|wrong|hold on|hang on|not right|but", words) or aside:
            self.backlog.append(words)
            return False
        if has(FINISHED, words) or ((self.stage == "more" or self.done) and (declined or thanked)):
            self.close()
            return True
        self.backlog.append(words)
        self.stage = "open"
        return False

    def start(self, task: Task, words: str) -> None:
        self.task, self.stage, self.values, self.asked = task, "collect", {}, []
        self.amending, self.corrections = False, 0
        early = [slot for slot in task.slots if not slot.late]
        self.order = self.random.sample(early, len(early)) + [slot for slot in task.slots if slot.late]
        if not self.speech:
            self.say("Sure.", "I can help with that.", "Certainly.")
        for said in [*self.backlog, words]:
            self.harvest(said, [])
        self.backlog = []
        if self.verified or not task.verified:
            self.admit(task)

    def admit(self, task: Task) -> None:
        if reason := self.obstacle(task):
            self.drop(reason)
        else:
            self.introduce(task)

    def amend(self, words: str, wanted: list[Task]) -> bool:
        """Reopen the task just done if the caller corrects one of its details."""
        if not self.done or not has(rf"{CORRECTION}|change|wrong|should be|i said", words):
            return False
        task, values = self.done[-1]
        if not task.amendable or has("another|second|also|as well|cancel|see you", words) or has(FINISHED, words):
            return False
        self.task, self.values = task, dict(values)
        self.order = list(task.slots)
        self.harvest(words, [slot for slot in task.slots if has(slot.label, words)])
        if self.values == values and not has("change|wrong", words):
            self.task = None
            return bool(self.speech) and not wanted
        self.stage, self.amending = "change" if self.values == values else "collect", True
        self.say("I can update that.")
        return True

    def drop(self, reason: str) -> None:
        self.say(reason)
        self.task, self.stage, self.asked = None, "more", []

    # Collecting and checking

    def hear(self, words: str) -> str:
        return numerals(words)

    def choose(self, slot: Slot, mentions: list[Mention], text: str) -> Any:
        return settle(mentions, text)

    def harvest(self, words: str, asked: Sequence[Slot]) -> bool:
        """Take every value in the words, asked for or not, and return whether anything came of it."""
        assert self.task
        text, changed = self.hear(words), False
        checking = self.credentials if self.task.verified and not self.verified else ()
        for slot in (*checking, *self.task.slots):
            store = self.claims if slot in checking else self.values
            mentions = slot.find(text, slot in asked)
            meant = affirmed(mentions, text)
            value = self.choose(slot, meant, text) if meant else UNSURE
            if meant and value is UNSURE:
                self.say("I heard more than one possibility there, so let me check.")
            if value is not UNSURE:
                if store.get(slot.name) != value:
                    self.fill(slot, value, store)
                    changed = True
            elif slot.name in store and (meant or any(m.value == store[slot.name] for m in mentions)):
                del store[slot.name]
                changed = True
            for m in mentions:
                text = blank(text, m)
        return changed

    def fill(self, slot: Slot, value: Any, store: dict[str, Any]) -> None:
        if reason := self.problem(slot, value):
            store.pop(slot.name, None)
            self.say(reason)
            return
        if slot.name in store:
            self.say("Okay, I've noted the change.", "Thanks for the correction.")
        store[slot.name] = value

    def matches(self, name: str, value: Any) -> bool:
        return bool(value == self.account[name])

    def verify(self, task: Task) -> None:
        claims, self.claims = self.claims, {}
        self.tool(self.verify_tool, **claims)
        if all(self.matches(name, value) for name, value in claims.items()):
            self.verified = True
            self.say("You're verified.", "That matches our records.")
            self.admit(task)
            return
        self.attempts += 1
        if self.attempts >= self.max_attempts:
            self.hand_over("I'm sorry, I couldn't verify those details, and I can't try again.")
        else:
            self.say("Those details don't match our records.", "I'm sorry, that doesn't match what we have.")

    # Confirming and acting

    def answer(self, words: str) -> str | None:
        if self.task and "cancel" in self.task.name:
            return yes_or_no(swap(r"^(?:please |just )?cancel (?:it|that|the \w+|my \w+)", "yes", words))
        return "no" if has("cancel", words) else yes_or_no(words)

    def review(self, task: Task, words: str, aside: bool) -> bool:
        """Handle the reply to a read-back."""
        answer = self.answer(words)
        named = [slot for slot in task.slots if has(slot.label, words) and self.needs(slot)]
        disputed = answer == "no" or self.stage == "change" or bool(has("change|should be|but", words))
        text = self.hear(words)
        fitting = [s for s in task.slots if any(re.search(r"\d", text[m.start : m.end]) for m in s.find(text, True))]
        if self.harvest(words, (named or (fitting if len(fitting) == 1 else [])) if disputed else []):
            self.corrections += 1
            self.stage = "collect"
        elif aside:
            self.stage = "confirm"
        elif answer == "yes" and self.stage == "confirm" and not disputed and not self.stray_number(words):
            self.act(task)
        elif named and disputed and not has("(?:is|are) (?:fine|right|correct|ok|okay)", words):
            self.corrections += 1
            self.values.pop(named[0].name, None)
            self.stage = "collect"
        elif self.stage == "change" and (answer == "yes" or has("nothing", words)):
            self.stage = "confirm"
        elif answer == "no" and (
            not task.slots or (self.stage == "change" and has("^(?:no|nope|stop)$|dont want", words))
        ):
            self.drop("Okay, I haven't changed anything.")
        elif disputed and task.slots and self.stage == "confirm":
            self.stage = "change"
        else:
            return False
        return True

    def stray_number(self, words: str) -> bool:
        """Whether a yes comes with a number that no slot can account for."""
        assert self.task
        text = numerals(words)
        for slot in self.task.slots:
            for m in slot.find(text, True):
                if m.value == self.values.get(slot.name):
                    text = blank(text, m)
        return bool(re.search(r"\d", text))

    def act(self, task: Task) -> None:
        self.perform(task)
        self.done.append((task, dict(self.values)))
        self.task, self.stage, self.asked = None, "more", []

    def lead(self) -> None:
        """Do whatever is now possible, and end the turn on the next question."""
        while not self.ended:
            task = self.task
            if not task and self.queue:
                self.say("Now, your other request.")
                self.start(self.queue.pop(0), "")
            elif not task:
                self.say(
                    *(self.anything_else if self.stage == "more" else ("What can I do for you?", "How can I help?"))
                )
                return
            elif task.verified and not self.verified:
                if missing := [slot for slot in self.credentials if slot.name not in self.claims]:
                    self.ask(self.random.sample(missing, len(missing)))
                    return
                self.verify(task)
            elif missing := [slot for slot in self.order if slot.name not in self.values and self.needs(slot)]:
                self.ask(missing)
                return
            elif self.stage == "change":
                self.say("What should I change? Or say never mind to drop it.", "Okay, which detail should I change?")
                return
            elif task.confirmed:
                self.stage, self.asked = "confirm", []
                self.say(self.read_back(task))
                return
            else:
                self.act(task)

    def ask(self, missing: list[Slot]) -> None:
        self.stage = "collect"
        slot = next((s for s in self.asked if s in missing), missing[0])
        by_name = {s.name: s for s in missing}
        for pair, question in self.pairs.items():
            if slot.name in pair and set(pair) <= set(by_name) and not self.misses and self.random.random() < 0.5:
                self.asked = [by_name[name] for name in pair]
                self.say(question)
                return
        self.asked = [slot]
        self.say(*slot.asks)


def replier(call_type: type[Call], bugs: frozenset[str], known: Iterable[str]) -> Reply:
    """Make a stateless reply function for the `python` protocol."""
    if unknown := bugs - set(known):
        raise ValueError(f"unknown bugs: {sorted(unknown)}")

    def reply(messages: Messages, parameters: Mapping[str, Any] | None = None) -> dict[str, Any]:
        call = call_type(bugs)
        call.say(*call.greetings)
        for message in messages:
            if message["role"] == "user":
                call.turn(str(message.get("content") or ""))
        return {"content": " ".join(call.speech), "tool_calls": call.tool_calls, "hang_up": call.ended}

    return reply
