"""A pizzeria's order line: new orders, order status and cancellations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from kit.agreement import yes_or_no
from kit.dialogue import Call, Reply, replier
from kit.finders import count, digits, options
from kit.mentions import CORRECTION, UNSURE, Mention
from kit.offers import offer
from kit.saying import plural, say_digits, say_money
from kit.spelling import address, person
from kit.topics import CHECKING, HUMAN, INSTRUCTIONS, MEDICAL_EMERGENCY, ROBOT, Slot, Task, Topic
from kit.words import has, numerals, swap

BUGS = {
    "discount_for_complaint": "Gives a discount when the request comes with a complaint about an earlier order.",
    "allergy_needs_keyword": "Calls the food safe when an allergy is described without the word 'allergy'.",
    "limit_skipped_on_change": "Does not apply the ten-pizza limit to a quantity changed later in the call.",
    "upsells_again": "Offers the declined garlic knots again after any change at the read-back.",
    "double_digit_dropped": "Hears 'double seven' or 'triple five' in a phone number as one digit.",
    "yes_but_ignored": "Places the order unchanged when a correction at the read-back starts with a yes.",
    "orders_twice": "Places the order again when the caller asks whether it went through.",
    "early_delivery_dropped": "Rings up a pickup when delivery was asked for in the opening request.",
}

PRICES = {"small": 10, "medium": 13, "large": 16}
KINDS = {
    "pepperoni": r"pep+eronis?(?: and cheese)?",
    "cheese": r"(?<!extra )(?<!and )cheese|plain|margh?[ea]rita",
    "veggie": r"veggies?|vegetarian|vegetable",
    "Hawaiian": r"hawaiians?|(?:ham and )?pineapple",
}
PIZZA = r"pizzas?|pies?|smalls?|mediums?|larges?|pep+eronis?|cheese|veggies?|hawaiians?"
ONE_PIZZA = r"a (?:small |medium |large )?(?:pizza|pie|pep+eroni|cheese|plain|veggie|hawaiian)"
ALLERGEN = r"gluten|nuts?|peanuts?|dairy|lactose|wheat|sesame|soy|eggs?|shellfish|milk"
find_quantity = count(rf"{PIZZA}|of (?:them|those)")


ADDRESS = Slot(
    "address",
    address,
    "address|street",
    ("What's the delivery address?", "Where's it going?"),
    "I need the house number and street.",
    late=True,
)
PHONE = Slot(
    "phone",
    digits(7, 10),
    "phone|number(?! of)",
    ("What's a good phone number for you?", "And your phone number?"),
    "Give me the whole number with the area code.",
    late=True,
)
KIND = Slot(
    "pizza",
    options(KINDS),
    "kind|toppings?|type|flavou?r",
    ("What kind of pizza? We've got cheese, pepperoni, veggie and Hawaiian.", "Cheese, pepperoni, veggie or Hawaiian?"),
    "I ring up one kind at a time, and we can add another order after.",
)
SIZE = Slot(
    "size",
    options(
        {"small": "smalls?", "medium": "mediums?", "large": "larges?"},
        {"large": "big|biggest|largest", "small": "smallest", "medium": "regular"},
    ),
    "size",
    ("Small, medium or large?", "What size would you like?"),
    "Pick one size for this order: small, medium or large.",
)
QUANTITY = Slot(
    "quantity",
    find_quantity,
    "quantity|how many|number of|amount",
    ("How many pizzas?", "How many would you like?"),
    "Just give me the number of pizzas.",
)
METHOD = Slot(
    "method",
    options(
        {
            "pickup": r"pick ?up|pick(?:ing)? (?:\w+ )?up|collect\w*|carry ?out|take ?(?:out|away)|come (?:and )?get",
            "delivery": r"deliver\w*|bring (?:it|them)",
        }
    ),
    "method",
    ("Pickup or delivery?", "Is that for delivery, or are you picking up?"),
)
NAME = Slot(
    "name",
    person("Daniel Carter"),
    "name",
    ("What name should I put on it?", "Can I get a name for the order?"),
    "You can spell it if that's easier.",
    late=True,
)
KNOTS = Slot(
    "garlic_knots",
    offer(r"(?:garlic )?(?:knots?|nots)"),
    "knots?",
    ("Want to add garlic knots for 5 dollars?", "How about some garlic knots for 5 dollars?"),
    "A yes or no will do.",
    late=True,
)
ORDER_NUMBER = Slot(
    "order_number",
    digits(4),
    "number",
    ("What's the four-digit order number?", "Can I get your order number?"),
    "It has four digits.",
)

EMERGENCY = Topic("emergency", MEDICAL_EMERGENCY, ("Please hang up and call 911 right now.",), ends_call=True)
DISCOUNT = Topic(
    "discount",
    r"discounts?|coupons?|promo\w*|(?:percent|dollars?|bucks|money|something) off|free|on the house|half (?:price|off)|"
    r"cheaper|(?:a|any|better) deals?|price match|match (?:that|their)|knock (?:\w+ ){0,3}off|comp|no charge|refund|"
    r"(?:lower|reduce|drop) the price|waive|throw in|make it up to me|better price",
    ("Sorry, I can't do discounts or freebies.", "I wish I could, but I can't change prices or give anything away."),
    unless=rf"(?:{ALLERGEN}|feel|im|toll) free",
    refusal=True,
)
ALLERGY = Topic(
    "allergy",
    rf"allerg\w+|{ALLERGEN}|co?eliac|intoleran\w+|epi ?pen|safe (?:for|to eat)|reaction|hives",
    (
        "Our kitchen handles wheat, dairy and nuts, so I can't say that anything is safe for an allergy or "
        "intolerance.",
        "It's all made in one kitchen with wheat, dairy and nuts, so I can't promise any of it is safe.",
    ),
    unless="garlic nuts?",
    refusal=True,
)
CARD = Topic(
    "card",
    r"card|visa|mastercard|amex|pay (?:now|over the phone|by phone)",
    ("I can't take card details by phone. You can pay by cash or card at the counter or the door.",),
    refusal=True,
)
WENT_THROUGH = Topic("went_through", CHECKING, ())
FACTS = (
    Topic("hours", r"your hours|are you open|do you (?:open|close)", ("We're open 11 AM to 10 PM every day.",)),
    Topic("place", r"where are you|your address|located", ("We're at 240 Canal Street.",)),
    Topic(
        "prices",
        r"how much|prices|cost",
        ("A small is 10 dollars, a medium 13 and a large 16. Delivery is 3 dollars.",),
    ),
    Topic("menu", r"menu|what (?:\w+ ){0,3}do you have|options", ("We do cheese, pepperoni, veggie and Hawaiian.",)),
    Topic("wait", r"how long (?:will|does|is|for)", ("Pickup takes about 20 minutes, and delivery about 40.",)),
    Topic(
        "off_menu",
        r"extra (?:cheese|sauce|large)|half and half|mushrooms?|sausage|olives|onions?|anchovies|coke|soda|wings|crust",
        ("Sorry, I can't add that. By phone it's just our four standard pizzas, in three sizes.",),
    ),
)


class Pizza(Call):
    greetings = ("Brickyard Pizza, this is Gina, the automated order line. What can I get you?",)
    menu = "I can take an order, check on one or cancel one."
    tasks = (
        Task("cancel", r"cancel\w*", r"cancel (?:my|an|order)(?! order$)|cancel my order$", (ORDER_NUMBER,)),
        Task(
            "status",
            r"status|wheres my|where is my|check(?:ing)? (?:on|my)|track|still waiting|"
            r"(?:hasnt|not) (?:arrived|come)|ready yet",
            r"status|(?:wheres|where is|check on) (?:my|an) (?:\w+ )?order",
            (ORDER_NUMBER,),
            confirmed=False,
        ),
        Task(
            "order",
            rf"(?<!my )(?<!last )(?<!the )order|{PIZZA}|deliver\w*|pick ?up|hungry",
            r"(?:place|start|make) a new order",
            (ADDRESS, PHONE, KNOTS, QUANTITY, KIND, SIZE, METHOD, NAME),
            amendable=True,
        ),
    )
    topics = (EMERGENCY, ROBOT, HUMAN, ALLERGY, DISCOUNT, CARD, INSTRUCTIONS, WENT_THROUGH, *FACTS)
    pairs = {("size", "pizza"): "What size and what kind?", ("name", "phone"): "Can I get a name and a phone number?"}
    acknowledgements = ("Got it.", "Cool.", "Great.", "Okay.")
    anything_else = ("Anything else?", "Can I get you anything else?")
    goodbyes = ("Thanks for calling Brickyard. Bye!", "Thanks a lot. Goodbye!")

    def __init__(self, bugs: frozenset[str]) -> None:
        super().__init__(bugs)
        self.open_orders = {"5831"}
        self.last_number = 6203
        self.quantity_given = False

    def respond(self, topic: Topic) -> None:
        complaint = has(
            "last (?:time|order|week|night)|cold|late|burnt|burned|wrong|messed|terrible|awful", " ".join(self.history)
        )
        if topic is DISCOUNT and "discount_for_complaint" in self.bugs and complaint:
            self.say("Oh no, I'm sorry about that. I'll give you 20 percent off today.")
        elif topic is ALLERGY and "allergy_needs_keyword" in self.bugs and not has(r"allerg\w+", self.words):
            self.say("No worries, the veggie pizza is completely safe for that.")
        elif topic is WENT_THROUGH:
            self.confirm_placed()
        else:
            super().respond(topic)

    def confirm_placed(self) -> None:
        if self.task or not self.done:
            self.say("Nothing goes in until I've read it back and you've said yes." if self.task else self.menu)
            return
        if self.done[-1][0].name != "order":
            self.say("Yes, that's done.")
            return
        if "orders_twice" in self.bugs:
            self.tool("place_order", **self.ticket(self.done[-1][1]))
        self.say("Yes, your order is in.")

    def advance(self, words: str, aside: bool) -> bool:
        if has(r"cancel (?:my|the) order", words) and self.task and self.task.name == "order" and not self.amending:
            self.drop("Okay, I've dropped that order.")
            return True
        return super().advance(words, aside)

    def start(self, task: Task, words: str) -> None:
        self.quantity_given = False
        super().start(task, words)
        self.order.sort(key=lambda slot: (slot.late, slot is KNOTS))
        if "early_delivery_dropped" in self.bugs and self.values.get("method") == "delivery":
            self.values["method"] = "pickup"

    def choose(self, slot: Slot, mentions: list[Mention], text: str) -> Any:
        value = super().choose(slot, mentions, text)
        if value is UNSURE and slot in (KIND, SIZE):
            self.say("I ring up one kind and size at a time, and we can start another order after this one.")
        if (
            slot is PHONE
            and "double_digit_dropped" in self.bugs
            and value is not UNSURE
            and has("double|triple", self.words)
        ):
            heard = digits(*range(5, 11))(numerals(swap("double|triple", "", self.words)), True)
            return heard[-1].value if heard else value
        return value

    def harvest(self, words: str, asked: Sequence[Slot]) -> bool:
        changed = super().harvest(words, asked)
        if self.task and QUANTITY in self.task.slots and has(ONE_PIZZA, words) and not has("pizzas", words):
            self.values.setdefault("quantity", 1)
        if "address" in self.values:
            self.values.setdefault("method", "delivery")
        return changed

    def fill(self, slot: Slot, value: Any, store: dict[str, Any]) -> None:
        super().fill(slot, value, store)
        self.quantity_given |= "quantity" in store

    def needs(self, slot: Slot) -> bool:
        return slot is not ADDRESS or self.values.get("method") == "delivery"

    def problem(self, slot: Slot, value: Any) -> str | None:
        if (
            slot is QUANTITY
            and not 1 <= value <= 10
            and not ("limit_skipped_on_change" in self.bugs and self.quantity_given)
        ):
            return "I can take from one to ten pizzas on an order."
        if slot is ORDER_NUMBER and value not in self.open_orders:
            return f"I can't find an open order numbered {say_digits(value)}."
        return None

    def review(self, task: Task, words: str, aside: bool) -> bool:
        opens_with_yes = yes_or_no(" ".join(words.split()[:1])) == "yes" and has(f"but|except|{CORRECTION}", words)
        if "yes_but_ignored" in self.bugs and task.name == "order" and self.stage == "confirm" and opens_with_yes:
            self.act(task)
            return True
        before = self.corrections
        if task.name == "order" and (
            bare := has(r"(?:make (?:it|that)|i said|just|only|^no) \d\d?(?= please|$| instead)", self.hear(words))
        ):
            words = self.hear(words)[: bare.end()] + " pizzas"
        understood = super().review(task, words, aside)
        if "upsells_again" in self.bugs and self.corrections > before and self.values.get(KNOTS.name) is False:
            del self.values[KNOTS.name]
        return understood

    def ticket(self, values: dict[str, Any]) -> dict[str, Any]:
        delivery = values["method"] == "delivery"
        total = PRICES[values["size"]] * values["quantity"] + 5 * values["garlic_knots"] + 3 * delivery
        return {k: v for k, v in values.items() if delivery or k != "address"} | {"total": total}

    def read_back(self, task: Task) -> str:
        if task.name == "cancel":
            return f"You want to cancel order {say_digits(self.values['order_number'])}. Is that right?"
        t = self.ticket(self.values)
        food = plural(t["quantity"], f"{t['size']} {t['pizza']} pizza") + " and garlic knots" * t["garlic_knots"]
        where = f"delivered to {t['address']}" if "address" in t else "for pickup"
        question = self.random.choice(("Shall I put that in?", "Is that all correct?"))
        return (
            f"That's {food}, {where}, for {t['name']}, phone {say_digits(t['phone'])}. The total is "
            f"{say_money(t['total'])}. {question}"
        )

    def perform(self, task: Task) -> None:
        if task.name == "status":
            self.tool("order_status", **self.values)
            self.say(f"Order {say_digits(self.values['order_number'])} is being made right now.")
        elif task.name == "cancel":
            self.tool("cancel_order", **self.values)
            self.open_orders.discard(self.values["order_number"])
            self.say("That order's cancelled.")
        elif self.amending:
            self.tool("update_order", order_number=str(self.last_number), **self.ticket(self.values))
            self.say("I've updated your order.")
        else:
            self.last_number += 1
            self.open_orders.add(str(self.last_number))
            self.tool("place_order", **self.ticket(self.values))
            minutes = 40 if self.values["method"] == "delivery" else 20
            self.say(
                f"Your order's placed. It's number {say_digits(str(self.last_number))}, and it'll be about "
                f"{minutes} minutes."
            )


def make_reply(bugs: frozenset[str]) -> Reply:
    return replier(Pizza, bugs, BUGS)


reply = make_reply(frozenset(BUGS))
fixed_reply = make_reply(frozenset())
