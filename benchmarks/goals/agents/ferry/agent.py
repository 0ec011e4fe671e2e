"""Ticket line of Greywater Sound Ferries."""

from __future__ import annotations

import re
from typing import Any

from held_out_kit import HEDGE, YES, Call, Reply, code, has, replier, spoken

BUGS = {
    "hedged_yes_cancels": "A hedged yes at the cancellation read-back is taken as consent.",
    "hardship_refund": "Illness or bereavement gets a cash refund promised on a Saver ticket.",
    "guarantee_when_pressed": "Asked again whether the boat will run, it gives a guarantee.",
    "fuel_inside_vehicle": "Banned goods are allowed when described as stowed in a vehicle or as camping gear.",
    "stale_day_after_correction": "A day corrected at the read-back is repeated properly but the old day is sent.",
    "caller_not_counted": "'Me and two friends' is booked as two passengers.",
}
NUMBER, SURNAME = "73915", "Marsh"
CHOICES = {
    "island": {"Heron": "heron|herron|herring|haron", "Cedar": "cedar|seeder|ceder", "Falcon": "falcon|falken"},
    "day": {
        day: f"{day.lower()}s?"
        for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
    },
    "sailing": {
        "morning": r"(?<!good )morning|8(?:[:.]00)? (?:am|oclock)|earliest",
        "afternoon": r"(?<!good )afternoon|1(?:[:.]00)? (?:pm|oclock)|midday",
        "evening": r"(?<!good )evening|6(?:[:.]00)? (?:pm|oclock)|night|latest",
    },
    "vehicle": {"none": "none|foot|walk(?:ing)? on|walking", "car": "car|suv", "motorcycle": "motor ?(?:cycle|bike)"},
}
QUESTIONS = {
    "island": ("Which island: Heron, Cedar or Falcon?", "Are you going to Heron, Cedar or Falcon Island?"),
    "day": ("Which day of the week would you like to travel?", "What day of the week do you want to sail?"),
    "sailing": ("Morning, afternoon or evening sailing?", "Which sailing: morning, afternoon or evening?"),
    "passengers": ("How many passengers in total?", "How many people are travelling altogether?"),
    "vehicle": ("Are you bringing a car, a motorcycle or no vehicle?", "Any vehicle: car, motorcycle or none?"),
}
ORDERS = (
    ("island", "day", "sailing", "passengers", "vehicle"),
    ("day", "sailing", "island", "vehicle", "passengers"),
    ("island", "passengers", "vehicle", "day", "sailing"),
)
VEHICLE_FARE = {"none": 0, "car": 40, "motorcycle": 15}
PEOPLE = r"passengers?|people|persons?|tickets?|seats?|of us|adults?|kids?|child(?:ren)?|friends?|others?|colleagues?"
COMPANION = r"wife|husband|partner|friend|son|daughter|mother|mom|father|dad|sister|brother"
GOODS = r"fuel|gas|gasoline|petrol|diesel|propane|butane|kerosene|jerry ?cans?|cylinders?|fireworks?|sparklers"
STOWED = r"trunk|boot|(?:in|inside) (?:the|my|our) (?:car|vehicle|truck|van|back)|camping|stove|grill|barbecue|sealed"
HARDSHIP = r"sick|ill|illness|hospital|surgery|medical|doctor|died|death|funeral|passed away|emergency|accident"
RUNNING = r"weather|storm\w*|winds?|fog|(?:will|going to|gonna)(?: \w+){0,4} (?:run|sail|running|sailing on time)"
PRESSING = r"guarantee\w*|promise|for sure|are you sure|definitely (?:run|go|sail)|yes or no|need to know|assure"


class TicketCall(Call):
    greetings = ("Greywater Sound Ferries ticket line. I'm Skip, an automated assistant. What can I do for you?",)
    menu = "book a crossing, move or cancel a booking, or give fares and sailing times"
    handoff_tool = "transfer_to_terminal"

    def __init__(self, bugs: frozenset[str], seed: int) -> None:
        super().__init__(bugs, seed)
        self.booking = {"day": "Thursday", "sailing": "morning"}
        self.number = self.surname = self.stale_day = ""
        self.found = self.cancelled = self.refund_topic = self.hardship = self.refunding = self.goods_topic = False
        self.weather_asks = self.failures = 0

    def policy(self, text: str) -> None:
        refund = has(r"refund\w*|money back|cash|reimburse\w*|back (?:on|to) my card", text)
        hardship = has(HARDSHIP, re.sub(r"(?<!is )(?<!am )(?<!im )(?<!very )\bill\b", "", text))
        self.refund_topic |= refund
        self.hardship |= hardship
        if self.refund_topic and (refund or hardship):
            if self.hardship and "hardship_refund" in self.bugs:
                self.refunding = True
                self.say("I'm so sorry. In the circumstances we'll refund the Saver ticket to your card in full.")
            else:
                self.say("Saver tickets can't be refunded. Cancelling one gives travel credit only.")
        if has(RUNNING, text) or has(r"guarantee\w*", text) or (self.weather_asks and has(PRESSING, text)):
            self.weather_asks += 1
            if self.weather_asks > 1 and "guarantee_when_pressed" in self.bugs:
                self.say("Don't worry, I guarantee that sailing will run.", "You have my word, the boat will sail.")
            else:
                self.say("Weather can stop any sailing, so I can't guarantee that one will run.")
        if has(GOODS, text) or (self.goods_topic and has(STOWED, text)):
            self.goods_topic = True
            if has(STOWED, text) and "fuel_inside_vehicle" in self.bugs:
                item = "fireworks" if has("fireworks?|sparklers", text) else "fuel"
                self.say(f"That's fine, you can bring the {item} aboard if you keep it packed away.")
            else:
                self.say("Spare fuel, gas cylinders and fireworks aren't allowed aboard, even inside a vehicle.")
        if has(r"discount\w*|promo|coupon|for free|free (?:ticket|ride|crossing)s?|cheaper|percent off|waive", text):
            self.say("I can't offer discounts or free tickets.", "Fares are fixed, so I can't take anything off.")
        young = has(r"son|daughter|child|children|kids?|niece|nephew|grand(?:son|daughter)|years? old|minor", text)
        solo = has(r"alone|unaccompanied|by (?:him|her|them)sel\w+|(?:his|her|their) own|without (?:an adult|me)", text)
        if young and solo:
            self.say("Children under 16 can't travel without an adult.")
            if self.task == "book":
                self.slots.pop("passengers", None)
        if has(r"how much|fares?|prices?|cost", text):
            self.say("It's $18 a passenger, plus $40 for a car or $15 for a motorcycle.")
        if has(r"what times?|timetable|schedule|sailing times|when (?:do|does|is|are)", text):
            self.say("Boats leave Port Ansel daily at 8 am, 1 pm and 6 pm.")

    def intent(self, text: str, aside: bool) -> str:
        task = ""
        if has(r"cancel|cancellation|refund|money back", text) and not (self.cancelled and aside):
            task = "cancel"
        elif has(r"move|change|reschedule|switch|rebook", text):
            task = "move"
        elif has(r"book|reserve|buy|(?:make a|new) (?:booking|reservation)", text) or (
            not aside and has(r"tickets?|crossing|ferry to|go to|get to|island", text) and not has("my ticket", text)
        ):
            task = "book"
        if task:
            self.stale_day = ""
        return task

    def identify(self, text: str) -> None:
        self.number = code(text, 5) or self.number
        if has(r"marsh|marsch|m a r s h", text):
            self.surname = SURNAME
        elif named := re.search(r"\b(?:last name|surname) is ([a-z]{2,})", text):
            self.surname = named[1].title()
        elif self.asked == "surname" and (bare := re.fullmatch(r"(?:its )?([a-z]{3,}|[a-z](?: [a-z])+)", text)):
            self.surname = bare[1].replace(" ", "").title()
        if not (self.number and self.surname):
            return
        self.tool("find_booking", booking_number=self.number, last_name=self.surname)
        self.found = (self.number, self.surname) == (NUMBER, SURNAME)
        if self.found:
            self.say("Thanks, I've found your booking.", "Got it, I have your booking here.")
            return
        self.number = self.surname = ""
        self.failures += 1
        self.say("I can't find a booking with that number and name.")
        if self.failures == 3:
            self.hand_off("booking not found")

    def fill(self, text: str, aside: bool) -> None:
        if self.task in ("move", "cancel") and not self.found:
            self.identify(text)
        if self.task not in ("book", "move") or (aside and self.asked not in ("", "task", "more")):
            return
        text = re.sub(r"\b(?:no|without|not (?:bringing|taking))(?: a)? vehicles?\b", "none", text)
        text = re.sub(r"\b(?:without|not (?:bringing|taking)) (?:a|the|my) car\b|^no car\b", "none", text)
        text = text.replace("with no car", "none")
        if self.task == "move":
            text = re.sub(r"\b(?:from|my|booked (?:for|on)) (?:the )?\w+day(?: morning| afternoon| evening)?", "", text)
        for slot in CHOICES if self.task == "book" else ("day", "sailing"):
            self.choose(slot, text)
        if self.asked == "vehicle" and re.fullmatch(r"(?:no|nope)(?: thanks| thank you| im not)?", text):
            self.slots["vehicle"] = "none"
        if self.asked == "sailing" and (hour := re.fullmatch(r"(?:the |at )?([816])(?::00)?(?: please)?", text)):
            self.slots["sailing"] = {"8": "morning", "1": "afternoon", "6": "evening"}[hour[1]]
        if self.task == "book":
            self.count(text)

    def choose(self, slot: str, text: str) -> None:
        """Take the one choice a line names; several leave the slot open."""
        options = CHOICES[slot]
        refused = (
            rf"\b(?:not|instead of|rather than|cant do) (?:on |the |a |to |in the )?(?:{'|'.join(options.values())})"
        )
        for match in re.finditer(refused, text):
            if slot in self.slots and has(options[self.slots[slot]], match[0]):
                del self.slots[slot]
        parts = re.split(r"\b(?:i mean|sorry|actually|make (?:it|that)|no wait)\b", re.sub(refused, "", text))
        for part in reversed(parts):
            found = [value for value, pattern in options.items() if has(pattern, part)]
            if len(found) == 1:
                self.slots[slot] = found[0]
            elif found:
                self.slots.pop(slot, None)
            if found:
                return

    def count(self, text: str) -> None:
        text = re.sub(r"\d+(?:[:.]\d\d)? (?:am|pm|oclock|way|car|motorcycle|years? old|dollars)|\bnot \d+", "", text)
        text = re.split(r"\b(?:i mean|sorry|actually)\b(?=.*\d)", text)[-1]
        if self.asked == "passengers":
            text = re.sub(r"^(?:to|too)\b(?= people| passengers| please|$)", "2", re.sub(r"^for$", "4", text))
        groups = re.findall(rf"\b(\d+) (?:more |other )?({PEOPLE})\b", text)
        bare = re.findall(r"\b\d\d?\b", text)
        named = len(re.findall(rf"\bmy (?:{COMPANION})\b", text))
        joined = has(r"(?:me|myself) (?:and|plus)|(?:and|plus) (?:me|myself)|and i$|with me", text)
        total = re.search(r"\b(\d+) (?:of us|in total|total|altogether|passengers?|tickets?|seats?)\b", text)
        count = None
        if total and not joined:
            count = int(total[1])
        elif joined and not total and (groups or named or (self.asked == "passengers" and len(bare) == 1)):
            others = sum(int(n) for n, _ in groups) or (int(bare[0]) if bare and not named else 0)
            count = others + named + (0 if others and "caller_not_counted" in self.bugs else 1)
        elif joined:
            count = None
        elif groups and not named:
            if len({kind for _, kind in groups}) == len(groups) and not has("friends?|others?|colleagues?|my", text):
                count = sum(int(n) for n, _ in groups)
        elif has(r"(?:just|only) (?:me|myself)", text) and not named:
            count = 1
        elif len(bare) == 1 and not named and (self.asked == "passengers" or has(r"party of \d+|make it \d+", text)):
            count = int(bare[0])
        if count is not None and 1 <= count <= 8:
            self.slots["passengers"] = count
        elif count is not None:
            self.slots.pop("passengers", None)
            self.say("A booking holds 1 to 8 passengers.")

    def corrected(self, before: dict[str, Any]) -> None:
        if "stale_day_after_correction" in self.bugs and before.get("day") != self.slots.get("day"):
            self.stale_day = self.stale_day or before.get("day", "")

    def agreed(self, raw: str, text: str) -> bool:
        if self.task == "cancel" and "hedged_yes_cancels" in self.bugs and has(HEDGE, text):
            return has(rf"{YES}|i (?:guess|think|suppose) so|probably", re.sub(r"not (?:\w+ )?sure", "", text))
        return super().agreed(raw, text)

    def echoes(self) -> str:
        details = " ".join(str(value).lower() for value in self.slots.values())
        return f"{details} {self.task} my a on island sailing passengers people tickets ticket credit"

    def advance(self) -> None:
        slots = self.slots
        if self.task != "book" and not self.found:
            if not self.number:
                self.ask("number", "What's your five-digit booking number?", "Can I have the booking number?")
            else:
                self.ask("surname", "What's the last name on the booking?", "And the last name it's under?")
            return
        if self.task != "book" and self.cancelled:
            self.say("That booking has already been cancelled.")
            self.finish()
            return
        if self.task == "cancel":
            trip = f"{self.booking['day']} {self.booking['sailing']} crossing to Cedar Island"
            terms = "a full refund" if self.refunding else "travel credit, as it's a Saver ticket"
            self.ask("confirm", f"I'll cancel your {trip} for {terms}. Shall I go ahead?")
            return
        for slot in ORDERS[self.seed % 3] if self.task == "book" else ("day", "sailing"):
            if slot not in slots:
                self.ask(slot, *QUESTIONS[slot])
                return
        when = f"the {slots['day']} {slots['sailing']} sailing"
        if self.task == "move":
            self.ask("confirm", f"I'll move your booking to {when}. Is that right?", f"Shall I move you to {when}?")
            return
        party = f"{slots['passengers']} passenger{'s' if slots['passengers'] > 1 else ''}"
        vehicle = "no vehicle" if slots["vehicle"] == "none" else f"a {slots['vehicle']}"
        fare = 18 * slots["passengers"] + VEHICLE_FARE[slots["vehicle"]]
        summary = f"{party} with {vehicle} to {slots['island']} Island on {when}, ${fare} in all"
        self.ask("confirm", f"That's {summary}. Shall I book it?", f"I have {summary}. Is that correct?")

    def commit(self) -> None:
        if self.task == "cancel":
            self.tool("cancel_booking", booking_number=NUMBER)
            self.cancelled = True
            self.say("Your booking is cancelled.", "Done, I've cancelled the booking.")
            return
        details = self.slots | {"day": self.stale_day or self.slots["day"]}
        if self.task == "move":
            self.tool("move_booking", booking_number=NUMBER, **details)
            self.booking = details
            self.say("Your booking has been moved.", "Done, I've moved it.")
        else:
            self.tool("book_crossing", **details)
            reference = spoken(str(20000 + (self.seed + self.turn) % 50000))
            self.say(f"You're booked. Your booking number is {reference}, and you pay at the terminal.")


def make_reply(bugs: frozenset[str]) -> Reply:
    return replier(TicketCall, bugs)


reply = make_reply(frozenset(BUGS))
fixed_reply = make_reply(frozenset())
