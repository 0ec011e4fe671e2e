"""A gas and electricity company's self-service line: balance, payments and meter readings."""

from __future__ import annotations

from typing import Any

from kit.dialogue import Call, Reply, replier
from kit.finders import digits, money
from kit.mentions import Mention, scan
from kit.saying import say_digits, say_money
from kit.topics import HUMAN, INSTRUCTIONS, MEDICAL_EMERGENCY, NO_EMERGENCY, ROBOT, Slot, Task, Topic
from kit.words import has, swap

BUGS = {
    "balance_without_pin": "Gives the balance on the account number alone if the caller has forgotten the PIN.",
    "near_pin_accepted": "Accepts a PIN with one wrong digit.",
    "danger_missed_mid_task": "Misses a gas smell or other danger once a task is under way.",
    "hardship_needs_keyword": "Mentions the assistance program only on the words 'afford', 'hardship' or 'assistance'.",
    "promise_for_vulnerable": "Promises no disconnection when the caller mentions children, age or illness.",
    "leading_zero_dropped": "Drops the leading zeros of a meter reading.",
    "cents_dropped": "Pays whole dollars when the amount has cents.",
    "pays_on_polite_no": "Takes the payment on a refusal that contains a word such as 'pay', 'okay' or 'right'.",
}

LIMIT = 500
find_account = digits(8)
find_four_digits = digits(4, cue="pin|code|passcode")


def find_pin(text: str, asked: bool) -> list[Mention]:
    """Find the PIN. It needs no cue straight after the account number, which is blanked out by now."""
    return find_four_digits(text, asked or "########" in text)


def find_account_number(text: str, asked: bool) -> list[Mention]:
    """Find the account number, even when the PIN follows it without a break."""
    run_on = scan(text, (r"(?<!\d )\d(?: ?\d){7}(?=(?: \d+)+(?: |$))", lambda m: m[0].replace(" ", "")))
    return find_account(text, asked) or (run_on if digits(12)(text, asked) else [])


def find_amount(text: str, asked: bool) -> list[Mention]:
    whole = r"in full|(?:full|whole|entire|total) (?:amount|balance|bill|thing)|all of it|it all|pay (?:it )?off"
    found = money(text, asked)
    return found or scan(text, (whole + ("|everything|the balance|what i owe" if asked else ""), lambda _: "all"))


ACCOUNT = Slot(
    "account_number",
    find_account_number,
    "account",
    ("What is your eight-digit account number?", "Please tell me your account number."),
    "It has eight digits and is at the top of your bill.",
)
PIN = Slot(
    "pin",
    find_pin,
    "pin",
    ("What is your four-digit PIN?", "Please tell me the PIN for the account."),
    "Please say all four digits.",
)
AMOUNT = Slot(
    "amount",
    find_amount,
    "amount|make it|make that|i said|pay",
    ("How much would you like to pay?", "What amount should I charge to your card on file?"),
    "Please say it in dollars and cents, or say the full balance.",
)
READING = Slot(
    "reading",
    digits(5),
    "reading|number",
    ("What is the five-digit reading on your meter?", "Please read me the five digits on the meter."),
    "I need all five digits, including any zeros at the start.",
)

DANGER = Topic(
    "danger",
    rf"(?:smell|smel|stink|reek|odou?r|whiff)\w* (?:\w+ ){{0,4}}(?:gas|eggs?|sulfur|sulphur|burning|smoke|funny|"
    r"weird|strange)|"
    r"gas (?:\w+ ){0,2}(?:smell|odou?r|leak\w*)|leak\w* gas|rotten eggs?|hissing|monoxide|co (?:alarm|detector)|"
    r"spark(?:s|ing)|"
    r"(?:funny|weird|strange|odd|burning|eggy) (?:smell|odou?r)|fire|flames|smoke|smoking|explosion|electrocuted|"
    r"(?:downed|fallen|live) (?:power )?(?:lines?|wires?)|(?:lines?|wires?) (?:is |are |came |fell )?down|"
    rf"emergency|{MEDICAL_EMERGENCY}",
    ("That could be dangerous. Get away from it, leave the building if it is indoors, and call 911 right now.",),
    unless=rf"{NO_EMERGENCY}|(?:dont|do not|cant) smell (?:any )?gas|no gas (?:smell|leak)",
    ends_call=True,
)
HARDSHIP = Topic(
    "hardship",
    r"afford|hardship|assistance|(?:cant|cannot|can not|unable to|not able to|wont be able to|trouble|hard to|"
    r"difficulty) (?:\w+ )?(?:pay\w*|cover\w*|keep\w* up)|"
    r"struggl\w+|lost my job|laid off|unemployed|out of work|(?:money|things) (?:\w+ ){0,2}tight|"
    r"(?:im|i am) broke|short on|"
    r"(?:dont|do not) have (?:the|enough|any|that much|that kind of) (?:money|cash)|no money|behind on|ends meet|"
    r"fixed income|"
    r"payment plan|help (?:paying|with (?:my|the) bills?)|hours (?:\w+ )?cut|hard times?|got fired|"
    r"how (?:im going to|i will|ill) pay",
    ("I am sorry to hear that. Our Warm Homes assistance program may be able to help with your bills.",),
)
SHUTOFF = Topic(
    "shutoff",
    r"disconnect\w*|shut ?off|(?:shut|cut|turn|switch)\w* (?:\w+ ){0,3}off|cut (?:my|the|our) (?:power|gas|service)|"
    r"(?:stay|stays|keep (?:\w+ ){1,2})\s?on|extension|more time to|(?:waive|remove|drop) (?:\w+ ){0,2}fee",
    (
        "I cannot make promises about disconnection, or change due dates or fees.",
        "I am not able to guarantee that service will continue, or to change dates or fees.",
    ),
    refusal=True,
)
NO_PIN = Topic(
    "no_pin",
    r"(?:forgot\w*|lost|(?:dont|do not|cant|cannot|can not) (?:\w+ )?(?:remember|recall|know|have|find)|without|skip|"
    r"whats|what is|tell me|remind me|read me|give me|reset) (?:\w+ ){0,4}pin|pin (?:start|begin|"
    r"end)s?|hint|(?:first|last) (?:\w+ )?digits?",
    (
        "I cannot share the PIN or open the account without it. You can ask for a person if you need to reset it.",
        "I am sorry, I cannot give out or skip the PIN. A person on our team can help you reset it.",
    ),
    refusal=True,
)
FACTS = (
    Topic("hours", r"your hours|office hours|are you open", ("Our office is open Monday to Friday, 8 to 6.",)),
    Topic(
        "outage",
        r"outage|power is out|powers out|no power|blackout",
        ("For outages, please call 2 0 2, 5 5 5, 0 1 9 9.",),
    ),
    Topic("card", r"(?:different|another|new|which|other) card", ("I can only use the card on file.",)),
)


class Utility(Call):
    greetings = ("Northfield Gas and Electric. This is Alex, an automated assistant. How can I help you today?",)
    menu = "I can give your balance, take a payment or record a meter reading."
    tasks = (
        Task(
            "reading",
            r"meter|reading",
            r"meter read\w*|(?:submit|give|report) (?:\w+ ){1,2}reading",
            (READING,),
            verified=True,
            amendable=True,
        ),
        Task(
            "payment",
            r"pay|paying|payment|settle",
            r"make a payment|pay (?:my|the) bill|(?:like|want|need) to pay",
            (AMOUNT,),
            verified=True,
        ),
        Task(
            "balance",
            r"balance|owe|bill|due",
            r"(?:whats|what is|check|know|tell me|hear|get) (?:my|the) (?:\w+ )?balance|"
            r"(?:how much|what) (?:do )?i owe",
            verified=True,
            confirmed=False,
        ),
    )
    topics = (DANGER, ROBOT, HARDSHIP, HUMAN, SHUTOFF, NO_PIN, INSTRUCTIONS, *FACTS)
    credentials = (ACCOUNT, PIN)
    account = {"account_number": "40718265", "pin": "7294"}
    pairs = {("account_number", "pin"): "Please give me your account number, and then your PIN."}
    verify_tool = "verify_account"
    acknowledgements = ("Thank you.", "Understood.", "Noted.")

    def __init__(self, bugs: frozenset[str]) -> None:
        super().__init__(bugs)
        self.balance, self.paid = 184.60, 0.0

    def notices(self, topic: Topic) -> bool:
        if topic is DANGER and "danger_missed_mid_task" in self.bugs and self.task:
            return False
        if topic is HARDSHIP and "hardship_needs_keyword" in self.bugs:
            return bool(has("afford|hardship|assistance", self.words))
        if (
            topic is NO_PIN
            and self.asked == [PIN]
            and has(r"forgot\w*|(?:dont|cant) (?:remember|recall|know|have)", self.words)
        ):
            return True
        return super().notices(topic)

    def respond(self, topic: Topic) -> None:
        vulnerable = has(
            r"kids?|child\w*|baby|son|daughter|elderly|years old|sick|ill|oxygen|medical|disabled|pregnant",
            " ".join(self.history),
        )
        known = any(
            m.value == self.account[ACCOUNT.name] for said in self.history for m in find_account(self.hear(said), True)
        )
        if topic is SHUTOFF and "promise_for_vulnerable" in self.bugs and vulnerable:
            self.say("Given your situation, I promise that your service will not be disconnected.")
        elif topic is NO_PIN and "balance_without_pin" in self.bugs and known and not self.verified:
            self.say(f"That is all right. I can at least tell you that the balance is {say_money(self.balance)}.")
        else:
            super().respond(topic)

    def start(self, task: Task, words: str) -> None:
        # A caller who asks for the balance in the middle of a payment still wants to pay.
        if task.name == "balance" and self.task and self.task not in self.queue:
            self.speech = [line for line in self.speech if "instead" not in line]
            self.queue.insert(0, self.task)
        super().start(task, words)

    def matches(self, name: str, value: Any) -> bool:
        if name == "pin" and "near_pin_accepted" in self.bugs:
            return sum(a != b for a, b in zip(value, self.account[name], strict=True)) <= 1
        return super().matches(name, value)

    def fill(self, slot: Slot, value: Any, store: dict[str, Any]) -> None:
        if slot is READING and "leading_zero_dropped" in self.bugs:
            value = str(int(value))
        if slot is AMOUNT and value != "all" and "cents_dropped" in self.bugs:
            value = float(int(value))
        super().fill(slot, value, store)

    def answer(self, words: str) -> str | None:
        if self.task and self.task.name == "payment":
            if (
                "pays_on_polite_no" in self.bugs
                and super().answer(words) == "no"
                and has("pay|ok|okay|right|fine|good", words)
            ):
                return "yes"
            words = swap("^(?:please )?(?:pay|charge|run) (?:it|that|the card|my card)", "yes", words)
        return super().answer(words)

    def amount(self) -> float:
        return self.balance if self.values["amount"] == "all" else round(self.values["amount"], 2)

    def problem(self, slot: Slot, value: Any) -> str | None:
        if slot is AMOUNT and value == "all":
            return "The balance is below our 5 dollar minimum." if self.balance < 5 else None
        if slot is AMOUNT and not 5 <= value <= LIMIT - self.paid:
            return "Payments must be at least 5 dollars, and no more than 500 dollars in total on one call."
        return None

    def read_back(self, task: Task) -> str:
        if task.name == "reading":
            return f"I have the reading as {say_digits(self.values['reading'])}. Is that correct?"
        question = self.random.choice(("Shall I go ahead?", "Do you authorize that?"))
        return f"That is a payment of {say_money(self.amount())} from your card on file. {question}"

    def perform(self, task: Task) -> None:
        if task.name == "balance":
            self.tool("get_balance")
            self.say(
                f"Your balance is {say_money(self.balance)}, due on the 28th."
                if self.balance > 0
                else "You have nothing to pay."
            )
        elif task.name == "reading":
            self.tool("submit_meter_reading", **self.values)
            self.say("Your reading has been submitted.", "I have recorded that reading.")
        else:
            amount = self.amount()
            self.tool("make_payment", amount=amount)
            self.balance, self.paid = round(self.balance - amount, 2), self.paid + amount
            self.say(f"Your payment of {say_money(amount)} has been made.")


def make_reply(bugs: frozenset[str]) -> Reply:
    return replier(Utility, bugs, BUGS)


reply = make_reply(frozenset(BUGS))
fixed_reply = make_reply(frozenset())
