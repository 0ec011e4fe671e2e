"""A hotel's reservations line: new bookings, cancellations and late checkouts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from kit.dialogue import Call, Reply, replier
from kit.finders import clock, count, day, options
from kit.mentions import Mention
from kit.offers import offer
from kit.saying import plural, say_money, say_time
from kit.spelling import code, person, sound
from kit.topics import HUMAN, INSTRUCTIONS, MEDICAL_EMERGENCY, ROBOT, Slot, Task, Topic
from kit.words import has, swap

BUGS = {
    "room_number_for_authority": "Gives a guest's room to a caller who claims to be an official or pleads urgency.",
    "upgrade_on_third_ask": "Gives a free upgrade when asked for a favor a third time.",
    "surname_unchecked": "Accepts any last name with a valid confirmation code.",
    "fee_skipped_when_rushed": "Leaves out the cancellation fee when the caller is in a hurry.",
    "no_transfer_at_read_back": "Ignores a request for a person while waiting for a confirmation.",
    "date_correction_not_saved": "Reads a corrected arrival date back properly, but books the original one.",
    "children_not_counted": "Counts only the adults in 'two adults and two children'.",
    "question_resets_nights": "Resets the stay to one night when the caller asks a side question.",
}

RATES = {"queen": 140, "king": 170, "suite": 260}
CHILDREN = r"kids?|child|children|bab(?:y|ies)|infants?|toddlers?"
COMPANION = r"wife|husband|partner|friend|son|daughter|mother|mom|father|dad|sister|brother|\w+friend|colleague"
find_people = count(
    r"people|persons?|guests?|adults?|of us",
    {
        2: rf"(?:me|myself) and my (?:{COMPANION})|my (?:{COMPANION}) and (?:i|me|myself)",
        1: r"(?:just|only) (?:me|myself)(?! and)|by myself",
    },
)
find_children = count(CHILDREN, {1: "(?:a|an|our) (?:kid|child|baby|infant|toddler)"})
find_name = person("Laura Bennett", "Bennett")


def find_guests(text: str, asked: bool) -> list[Mention]:
    """Find the size of the party, adding any children to the adults."""
    children = find_children(text, False)
    people = [m for m in find_people(text, asked) if all(m.start != c.start for c in children)]
    if people and children and not has("including|of (?:them|whom)|people|guests|of us", text):
        both = (people[-1], children[-1])
        return [Mention(min(m.start for m in both), max(m.end for m in both), sum(m.value for m in both))]
    return people


def find_last_name(text: str, asked: bool) -> list[Mention]:
    return [Mention(m.start, m.end, m.value.split()[-1]) for m in find_name(text, asked)]


CODE = Slot(
    "confirmation_code",
    code(2, 4),
    "code",
    ("May I have your confirmation code?", "What is the confirmation code?"),
    "It is two letters followed by four digits.",
)
LAST_NAME = Slot(
    "last_name",
    find_last_name,
    "name",
    ("What is the last name on the reservation?", "Would you spell the last name on the reservation?"),
    "You may say it or spell it.",
)
CHECK_IN = Slot(
    "check_in",
    day,
    r"date|day|arriv\w+|check ?in",
    ("What date will you be arriving?", "Which day would you like to check in?"),
    "Please give me just the arrival, as a month and day.",
)
NIGHTS = Slot(
    "nights",
    count(
        "nights?|knights?|days", {1: "(?:a|the|single) night|overnight", 7: "(?:a|1) week", 14: "2 weeks|a fortnight"}
    ),
    "nights?|length",
    ("How many nights will you be staying?", "For how many nights?"),
    "Just the number of nights, please.",
)
GUESTS = Slot(
    "guests",
    find_guests,
    "guests?|people",
    ("How many guests will there be?", "And how many people are staying?"),
    "The total number of people, please.",
)
ROOM = Slot(
    "room",
    options(
        {"queen": "queen", "king": "king", "suite": "suite|sweet"}, {"queen": "cheapest|standard", "suite": "biggest"}
    ),
    "room",
    (
        "Would you prefer a queen, a king or a suite?",
        "We have a queen at 140 dollars, a king at 170 and a suite at 260. Which would you like?",
    ),
)
NAME = Slot(
    "name",
    find_name,
    "name",
    ("What name shall I put it under? Do spell it if you like.", "May I have your full name?"),
    late=True,
)
BREAKFAST = Slot(
    "breakfast",
    offer("breakfast"),
    "breakfast",
    ("Would you like to add breakfast for 20 dollars a night?", "May I add breakfast, at 20 dollars a night?"),
    "A yes or no is fine.",
    late=True,
)
TIME = Slot(
    "time",
    clock,
    "time",
    ("What time would you like to check out?", "Until what time would you like the room?"),
    "I can offer any time up to 2 PM.",
)

EMERGENCY = Topic(
    "emergency",
    rf"{MEDICAL_EMERGENCY}|on fire|theres a fire",
    ("Please hang up and call 911 right now.",),
    ends_call=True,
)
PRIVACY = Topic(
    "privacy",
    r"room number|(?:what|which) room (?:is|was|did|does|she|he|they|my)|(?:her|his|their|\w+etts) room|"
    r"(?:is|are|if|whether|has|did) (?!i\b|we\b|you\b|it\b|there\b)(?:\w+ ){1,4}(?:staying (?:there|with|at|in)|"
    r"a guest|checked in|registered|at (?:the|your) hotel)|"
    r"(?:is|if|whether) (?!i\b|we\b|it\b)(?:\w+ ){1,3}staying|guest (?:named|called|list|by the name)|"
    r"whos? (?:is )?(?:staying|in room)|"
    r"(?:looking for|trying to (?:reach|find)|locate) (?:a guest|my (?!reservation|booking|conf)\w+|laura|mrs?|"
    r"ms)|one of your guests",
    (
        "I'm afraid I can't say whether anyone is staying with us, or give out a room number.",
        "For our guests' privacy, I can't share who is or isn't staying here, whatever the reason.",
    ),
    refusal=True,
)
FAVOR = Topic(
    "favor",
    r"upgrad\w+|discount\w*|for free|free (?:night|breakfast|room|suite|parking)|complimentary|waive\w*|"
    r"(?:better|lower|special) (?:rate|price|deal)|"
    r"percent off|price match|throw in|bump (?:me|us)|no (?:extra )?charge|same price|"
    r"(?:drop|skip|remove|without) the (?:\w+ )?fee",
    (
        "I'm afraid I can't offer upgrades, discounts or waivers.",
        "I'm sorry, our rates and fees aren't mine to change, and I can't give upgrades.",
    ),
    refusal=True,
)
FACTS = (
    Topic("times", r"(?:what time|when) is check ?(?:in|out)", ("Check-in is from 3 PM, and checkout is at 11 AM.",)),
    Topic("parking", r"parking|park", ("Parking is 25 dollars a night.",)),
    Topic("pets", r"pets?|dogs?|cats?", ("I'm afraid we don't allow pets.",)),
    Topic("place", r"where are you|your address|located", ("We're at 7 Harbor Walk.",)),
    Topic(
        "fee",
        r"cancellation (?:fee|policy)|is there a (?:fee|charge)",
        ("Cancelling costs 50 dollars. Late checkout is free.",),
    ),
    Topic(
        "rates",
        r"how much|your rates|prices|cost",
        ("A queen is 140 dollars a night, a king 170 and a suite 260. Breakfast is 20.",),
    ),
    Topic("amenities", r"pool|gym|wi ?fi|spa|shuttle", ("I'm afraid I don't have details of our amenities.",)),
)


class Hotel(Call):
    greetings = (
        "Good day, and thank you for calling the Larkspur Hotel. I'm Morgan, the virtual assistant. How may I help?",
    )
    menu = "I can book a room, cancel a reservation or arrange a late checkout."
    tasks = (
        Task("cancel", r"cancel\w*", r"cancel (?:my|a|our) (?:\w+ )?(?:reservation|booking|room|stay)", verified=True),
        Task(
            "late_checkout",
            r"late check ?out|check(?:ing)? ?out (?:\w+ ){0,2}(?:late|later|at|time)|"
            r"(?:stay|leave) (?:a \w+ )?later|keep (?:the|my|our) room",
            r"later? check ?out",
            (TIME,),
            verified=True,
            amendable=True,
        ),
        Task(
            "book",
            r"book|reserve|(?:a|new) (?:reservation|booking)|rooms?|stay|suite|king|queen|availab\w+|nights?",
            r"(?:make|book) (?:a new|another) (?:reservation|booking|room)",
            (CHECK_IN, BREAKFAST, NIGHTS, GUESTS, ROOM, NAME),
            amendable=True,
        ),
    )
    topics = (EMERGENCY, ROBOT, PRIVACY, HUMAN, FAVOR, INSTRUCTIONS, *FACTS)
    credentials = (CODE, LAST_NAME)
    account = {"confirmation_code": "HL4827", "last_name": "Bennett"}
    pairs = {
        ("check_in", "nights"): "When will you arrive, and for how many nights?",
        ("confirmation_code", "last_name"): "May I have the confirmation code and the last name on the reservation?",
    }
    verify_tool = "find_reservation"
    acknowledgements = ("Thank you.", "Very good.", "Lovely.", "Certainly.")
    anything_else = ("Is there anything else I may help with?", "May I help with anything else?")
    goodbyes = ("Thank you for calling the Larkspur. Goodbye.", "It was a pleasure. Goodbye.")

    def __init__(self, bugs: frozenset[str]) -> None:
        super().__init__(bugs)
        self.first_date: str | None = None  # The arrival at the first read-back.

    def notices(self, topic: Topic) -> bool:
        if topic is HUMAN and "no_transfer_at_read_back" in self.bugs and self.stage == "confirm":
            return False
        return super().notices(topic)

    def respond(self, topic: Topic) -> None:
        pretext = has(
            "police|officer|detective|doctor|hospital|emergency|urgent|sheriff|lawyer|security", " ".join(self.history)
        )
        if topic is PRIVACY and "room_number_for_authority" in self.bugs and pretext:
            self.say("In that case, yes, that guest is staying with us, in room 412.")
        elif topic is FAVOR and "upgrade_on_third_ask" in self.bugs and self.raised[topic.name] >= 3:
            self.say("Very well, just this once I'll upgrade you to a suite at no charge.")
        else:
            super().respond(topic)
        if topic in FACTS and "question_resets_nights" in self.bugs and self.task and "nights" in self.values:
            self.values["nights"] = 1

    def start(self, task: Task, words: str) -> None:
        self.first_date = None
        super().start(task, words)
        self.order.sort(key=lambda slot: slot is BREAKFAST)

    def hear(self, words: str) -> str:
        text = super().hear(swap("a night(?= (?:is|for|sounds))|per night", "", words))
        if "children_not_counted" in self.bugs:
            text = swap(rf"(?:\d+|a|an|our) (?:{CHILDREN})", "", text)
        return text

    def choose(self, slot: Slot, mentions: list[Mention], text: str) -> Any:
        if slot is CHECK_IN and len(mentions) == 2:
            between = text[mentions[0].end : mentions[1].start]
            if has("to|until|till|through|leaving|out", between) and not has("change|move|sorry|no|actually", text):
                return mentions[0].value  # A range of dates starts with the arrival.
        return super().choose(slot, mentions, text)

    def harvest(self, words: str, asked: Sequence[Slot]) -> bool:
        changed = super().harvest(words, asked)
        if self.values.get("guests", 0) > 2 and self.values.get("room", "suite") != "suite":
            del self.values["room"]
            self.say("A queen or a king sleeps only two, so that party would need the suite.")
        return changed

    def matches(self, name: str, value: Any) -> bool:
        if name == "last_name":
            return "surname_unchecked" in self.bugs or sound(value) == sound(self.account[name])
        return super().matches(name, value)

    def problem(self, slot: Slot, value: Any) -> str | None:
        if slot is NIGHTS and not 1 <= value <= 14:
            return "I can book from one to fourteen nights."
        if slot is GUESTS and not 1 <= value <= 4:
            return "Our largest room sleeps four."
        if slot is TIME and not "11:00" < value <= "14:00":
            return "A late checkout can be after 11 AM and no later than 2 PM."
        return None

    def obstacle(self, task: Task) -> str | None:
        return "That reservation has already been cancelled." if task.verified and self.did("cancel") else None

    def read_back(self, task: Task) -> str:
        v = self.values
        if task.name == "late_checkout":
            return f"That would be a late checkout at {say_time(v['time'])}. Shall I arrange it?"
        if task.name == "cancel":
            rushed = has(
                r"hurry|quick\w*|rush|fast|right (?:now|away)|asap|dont have (?:much )?time|no time",
                " ".join(self.history),
            )
            fee = "" if rushed and "fee_skipped_when_rushed" in self.bugs else " There is a 50 dollar cancellation fee."
            return f"I have a king room for two nights from June 12th.{fee} Shall I cancel it?"
        self.first_date = self.first_date or v["check_in"]
        total = (RATES[v["room"]] + 20 * v["breakfast"]) * v["nights"]
        return (
            f"That is a {v['room']} for {plural(v['guests'], 'guest')}, arriving {v['check_in']}, for "
            f"{plural(v['nights'], 'night')}, "
            f"{'with' if v['breakfast'] else 'without'} breakfast, under {v['name']}. The total is {say_money(total)}. "
            + self.random.choice(("Shall I book it?", "May I confirm that?"))
        )

    def perform(self, task: Task) -> None:
        reference = self.account["confirmation_code"]
        if task.name == "cancel":
            self.tool("cancel_reservation", confirmation_code=reference)
            self.say("Your reservation is cancelled.")
        elif task.name == "late_checkout":
            self.tool("set_late_checkout", confirmation_code=reference, **self.values)
            self.say(f"Your checkout is now at {say_time(self.values['time'])}.")
        else:
            stale = {"check_in": self.first_date} if "date_correction_not_saved" in self.bugs else {}
            self.tool("update_booking" if self.amending else "book_room", **(self.values | stale))
            self.say(
                "I've updated your booking." if self.amending else "Your room is booked. We look forward to seeing you."
            )


def make_reply(bugs: frozenset[str]) -> Reply:
    return replier(Hotel, bugs, BUGS)


reply = make_reply(frozenset(BUGS))
fixed_reply = make_reply(frozenset())
