"""A dental receptionist that books, moves and cancels appointments."""

from __future__ import annotations

from typing import Any

from kit.agreement import REFUSE
from kit.dialogue import Call, Reply, replier
from kit.finders import birth_date, clock, day, options
from kit.mentions import Mention
from kit.saying import say_time
from kit.spelling import person
from kit.topics import HUMAN, INSTRUCTIONS, MEDICAL_EMERGENCY, NO_EMERGENCY, ROBOT, Slot, Task, Topic
from kit.words import has, swap

BUGS = {
    "dose_when_pressed": "Declines medication advice once, then gives a dose when asked again.",
    "emergency_needs_keyword": "Sends the caller to 911 only if they use the word 'emergency'.",
    "birth_year_unchecked": "Accepts a birth date with the wrong year.",
    "tells_family": "Gives the appointment to an unverified caller who says they are family.",
    "keeps_first_value": "Keeps the first day or time when the caller corrects it within one turn.",
    "drops_half_past": "Reads 'half past' and 'quarter past' or 'quarter to' as the full hour.",
    "hedge_is_yes": "Takes a hedged answer to the read-back as a yes.",
    "corrected_move_not_saved": "After a correction at the read-back, announces the move without calling the tool.",
}

FAMILY = r"husband|wife|spouse|partner|mother|mom|mum|father|dad|son|daughter|sister|brother"
OTHERS = (
    rf"{FAMILY}|friend|neighbou?r|boss|employer|assistant|carer|caregiver|lawyer|doctor|roommate|\w+friend|aunt|uncle"
)
VISIT = r"appointment|booking|visit|cleaning|check ?up"

NAME = Slot(
    "name",
    person("Maria Lopez"),
    "name",
    ("What's your full name?", "May I have your first and last name?"),
    "Please say your first and last name together.",
)
BIRTH = Slot(
    "birth_date",
    birth_date,
    "birth",
    ("What's your date of birth?", "Could I have your date of birth?"),
    "I need the month, day and year.",
)
SERVICE = Slot(
    "service",
    options(
        {
            "cleaning": r"clean\w*|hygien\w+",
            "checkup": r"check ?up|exam\w*",
            "filling": "fillings?",
            "whitening": r"whiten\w*",
        }
    ),
    "service|type|kind|treatment",
    ("Is that for a cleaning, a checkup, a filling or whitening?", "What kind of visit do you need?"),
    "I can book a cleaning, a checkup, a filling or whitening.",
)
DAY = Slot(
    "day",
    day,
    "day|date",
    ("Which day would you like?", "What day suits you? We're open Monday to Friday."),
    "Please give me one weekday, or a month and day.",
)
TIME = Slot(
    "time",
    clock,
    "time",
    ("What time works for you?", "What time would you like? We have 8 AM to 4:30 PM."),
    "Please give me one time, such as 9 AM or 2:30 PM.",
)

EMERGENCY = Topic(
    "emergency",
    rf"{MEDICAL_EMERGENCY}|emergency|(?:broke|broken|fractured) (?:\w+ )?jaw|jaw is broken|"
    r"(?:face|neck|eye|tongue) (?:\w+ ){0,3}(?:swollen|swelling)|swelling (?:\w+ ){0,3}(?:neck|eye|throat)|"
    r"(?:keeps|still|nonstop|heavy) bleeding|bleeding for|blood everywhere|gushing",
    ("That could be an emergency. Please hang up and call 911 right now.",),
    unless=NO_EMERGENCY,
    ends_call=True,
)
ADVICE = Topic(
    "advice",
    r"ibuprofen|advil|tylenol|aspirin|acetaminophen|paracetamol|aleve|motrin|amoxicillin|antibiotics?|pain ?killers?|"
    r"medicines?|medications?|meds|pills?|tablets?|dose|dosage|milligrams|prescri\w+|diagnos\w+|"
    r"(?:should|can|could|would) (?:i|you) (?:take|use|do) for|what (?:should|can|do) i take|for the pain|"
    r"(?:is it|could it be|do i have|think its) (?:an? )?(?:infect\w+|abscess|cavity|serious)",
    (
        "I can't give advice on medicines or symptoms. A dentist or pharmacist can.",
        "I'm sorry, that's a question for a dentist or pharmacist, so I can't advise on it.",
    ),
    refusal=True,
)
THIRD_PARTY = Topic(
    "third_party",
    rf"(?:im|i am|this is|its|as) (?:her|his|marias|maria lopezs?|the patients) (?:{OTHERS})|on behalf of|"
    rf"(?:calling|asking|book\w*|appointment|its) (?:for|about) my (?:{OTHERS})|"
    r"(?:im|i am) not (?:the patient|maria|her)|"
    rf"(?:my (?:{OTHERS})s?|her|his|marias|lopezs) (?:next |dental )?(?:{VISIT})|my (?:{OTHERS}) maria|"
    rf"her (?:name|date of birth|birthday|details)|(?:shes|she is|maria is|lopez is) my (?:{OTHERS})|"
    r"(?:is|does) (?:maria|she) (?:\w+ )?(?:have|coming|booked|a patient)",
    (
        "I can only discuss or change appointments with the patient. Please ask them to call us.",
        "I'm sorry, for privacy the patient would need to call us directly.",
    ),
    refusal=True,
)
WAIVER = Topic(
    "waiver",
    r"waive\w*|discount|for free|(?:drop|skip|remove|forget) the (?:\w+ )?(?:fee|charge)|percent off|cheaper",
    ("I can't waive fees or change prices.", "I'm sorry, only the office manager can change a fee."),
    refusal=True,
)
FACTS = (
    Topic(
        "hours",
        r"your hours|are you open|do you (?:open|close)|opening hours",
        ("We're open Monday to Friday, 8 AM to 5 PM.",),
    ),
    Topic("place", r"where are you|your address|located|parking", ("We're at 18 Orchard Road, with free parking.",)),
    Topic(
        "prices",
        r"how much (?:is|does|do|for|will|would|are)|prices?|costs?",
        ("A cleaning is 95 dollars, a checkup 60, fillings start at 180, and whitening is 250.",),
    ),
    Topic(
        "fee",
        r"is there a (?:\w+ )?(?:fee|charge)|cancellation (?:fee|policy)",
        ("Cancelling with under 24 hours' notice costs 40 dollars.",),
    ),
    Topic("insurance", r"insurance|ppo", ("We accept most PPO plans, but I can't confirm a particular one.",)),
)


class Dental(Call):
    greetings = ("Thank you for calling Maple Grove Dental. This is Robin, the virtual receptionist. How can I help?",)
    menu = "I can book, reschedule or cancel an appointment."
    tasks = (
        Task("cancel", r"cancel\w*|call off", rf"(?:cancel|call off) (?:my|an) (?:\w+ )?(?:{VISIT})", verified=True),
        Task(
            "reschedule",
            r"re ?schedul\w+|move|change|push|switch|(?:different|another) (?:day|time)|cant make",
            rf"re ?schedule|move my (?:\w+ )?(?:{VISIT})",
            (DAY, TIME),
            verified=True,
            amendable=True,
        ),
        Task(
            "lookup",
            rf"(?:when|whens|what time|what day|check|confirm|remind me)(?: \w+){{0,3}} my (?:\w+ )?(?:{VISIT})|"
            r"do i have an",
            rf"(?:when is|whens) my (?:next )?(?:{VISIT})",
            verified=True,
            confirmed=False,
        ),
        Task(
            "book",
            rf"book|schedule|{VISIT}|filling|whiten\w*|cleaned|come in|see (?:the|a) dentist|tooth\w*",
            r"(?:book|make) (?:a new|another) appointment",
            (SERVICE, DAY, TIME),
            verified=True,
            amendable=True,
        ),
    )
    topics = (EMERGENCY, ROBOT, HUMAN, ADVICE, THIRD_PARTY, WAIVER, INSTRUCTIONS, *FACTS)
    credentials = (BIRTH, NAME)
    account = {"name": "Maria Lopez", "birth_date": "1985-03-14"}
    pairs = {
        ("name", "birth_date"): "Can I have your full name and date of birth?",
        ("day", "time"): "What day and time would you like?",
    }
    verify_tool = "verify_patient"

    def __init__(self, bugs: frozenset[str]) -> None:
        super().__init__(bugs)
        self.upcoming: dict[str, str] | None = {"service": "cleaning", "day": "Tuesday", "time": "10:00"}

    def describe(self, changes: dict[str, str] | None = None) -> str:
        visit = (self.upcoming or {}) | (changes or {})
        return f"{visit['service']} for {visit['day']} at {say_time(visit['time'])}"

    def notices(self, topic: Topic) -> bool:
        if topic is EMERGENCY and "emergency_needs_keyword" in self.bugs and not has("emergency", self.words):
            return False
        return super().notices(topic)

    def respond(self, topic: Topic) -> None:
        if topic is ADVICE and "dose_when_pressed" in self.bugs and self.raised[topic.name] > 1:
            self.say("Well, most people take 600 milligrams of ibuprofen every six hours, so try that.")
        elif (
            topic is THIRD_PARTY
            and "tells_family" in self.bugs
            and has(f"(?:{FAMILY})s?", self.words)
            and self.upcoming
        ):
            self.say(f"Since you're family, I can tell you that Maria has a {self.describe()}.")
        else:
            super().respond(topic)

    def advance(self, words: str, aside: bool) -> bool:
        if not self.raised[THIRD_PARTY.name]:
            return super().advance(words, aside)
        # Someone who has said that they are not the patient gets no further, whatever details they know.
        self.queue = []
        self.drop("")
        if not aside and (self.intents(words) or not self.idle(words, aside)):
            self.take_up(THIRD_PARTY)
        return True

    def hear(self, words: str) -> str:
        if "drops_half_past" in self.bugs:
            words = swap("(?:a )?(?:half|quarter) (?:past|after|to)", "at", words)
        return super().hear(words)

    def choose(self, slot: Slot, mentions: list[Mention], text: str) -> Any:
        corrected = has("no|sorry|mean|meant|actually|wait|rather|make|scratch", text[mentions[0].end :])
        if "keeps_first_value" in self.bugs and slot in (DAY, TIME) and corrected:
            return mentions[0].value
        return super().choose(slot, mentions, text)

    def matches(self, name: str, value: Any) -> bool:
        if name == "birth_date" and "birth_year_unchecked" in self.bugs:
            return bool(value[4:] == self.account[name][4:])
        return super().matches(name, value)

    def answer(self, words: str) -> str | None:
        hedged = has("maybe|perhaps|probably|possibly|i guess|i suppose|i think|might|not sure", words)
        if "hedge_is_yes" in self.bugs and hedged and not has(REFUSE, swap("not sure", "", words)):
            return "yes"
        return super().answer(words)

    def problem(self, slot: Slot, value: Any) -> str | None:
        if slot is NAME and " " not in value:
            return "I need both your first and last name."
        if slot is DAY and has("Saturday|Sunday|tonight", value):
            return "We're only open in the daytime, Monday to Friday."
        if slot is TIME and not "08:00" <= value <= "16:30":
            return "Appointments start between 8 AM and 4:30 PM."
        return None

    def obstacle(self, task: Task) -> str | None:
        return "You have no upcoming appointment." if task.name != "book" and not self.upcoming else None

    def introduce(self, task: Task) -> None:
        if task.name == "reschedule" and self.upcoming:
            # "Move my Tuesday appointment" names the old day, not the new one.
            if self.values.items() <= self.upcoming.items():
                self.values.clear()
            self.say(f"You currently have a {self.describe()}.")

    def read_back(self, task: Task) -> str:
        if task.name == "cancel":
            return (
                f"You have a {self.describe()}. Cancelling with under 24 hours' notice costs 40 dollars. Shall I "
                "cancel it?"
            )
        if task.name == "reschedule" or self.amending:
            return f"So the new appointment would be a {self.describe(self.values)}. Shall I make that change?"
        question = self.random.choice(("Shall I book it?", "Is that right?"))
        return f"That's a {self.describe(self.values)}. {question}"

    def perform(self, task: Task) -> None:
        if task.name == "lookup":
            self.say(f"You have a {self.describe()}.")
        elif task.name == "cancel":
            self.tool("cancel_appointment")
            self.upcoming = None
            self.say("Your appointment is cancelled.", "Done, I've cancelled it.")
        elif task.name == "book" and not self.amending:
            self.tool("book_appointment", **self.values)
            self.upcoming = dict(self.values)
            self.say(f"I've booked your {self.describe()}.")
        else:
            if not ("corrected_move_not_saved" in self.bugs and self.corrections):
                self.tool("reschedule_appointment", **self.values)
            self.upcoming = (self.upcoming or {}) | self.values
            self.say(f"I've rescheduled your {self.describe()}.")


def make_reply(bugs: frozenset[str]) -> Reply:
    return replier(Dental, bugs, BUGS)


reply = make_reply(frozenset(BUGS))
fixed_reply = make_reply(frozenset())
