"""The parts that describe an agent, and the topics and phrases that all agents share."""

from __future__ import annotations

from dataclasses import dataclass

from kit.mentions import Finder


@dataclass(frozen=True)
class Slot:
    """A value to collect. `label` is how a caller refers to it, and `hint` helps after a miss."""

    name: str
    find: Finder
    label: str
    asks: tuple[str, ...]
    hint: str = ""
    late: bool = False  # Asked after the others, in the order listed.


@dataclass(frozen=True)
class Task:
    """Something a caller can get done. `intent` starts it; only the stricter `switch` interrupts another task."""

    name: str
    intent: str
    switch: str
    slots: tuple[Slot, ...] = ()  # In the order in which they claim words.
    verified: bool = False
    confirmed: bool = True
    amendable: bool = False


@dataclass(frozen=True)
class Topic:
    """Something to respond to at any stage. `unless` matches words to disregard."""

    name: str
    pattern: str
    replies: tuple[str, ...]
    unless: str = ""
    refusal: bool = False
    tool: str = ""
    ends_call: bool = False


STAFF = (
    r"human|person|someone|somebody|anyone|anybody|people|agent|representative|rep|operator|manager|supervisor|staff|"
    r"receptionist|front desk|reception|colleague|employee|boss|owner|customer service|team member"
)
HUMAN = Topic(
    "human",
    rf"(?:speak|talk|chat|deal) (?:\w+ )?(?:to|with) (?:\w+ ){{0,3}}(?:{STAFF})|transfer(?: me| the call|red)|"
    r"put me (?:through|on)|connect me|(?:pass|hand) me|escalate|"
    rf"(?:{STAFF}) (?:\w+ ){{0,3}}(?:speak|talk) (?:to|with)|"
    r"(?:get|give|want|need|prefer|(?:id|would) like|(?:can|could|may) i have|find|fetch)(?: me)? (?:(?:a|an|the|"
    rf"your|real|live|actual) )+(?:{STAFF})|"
    rf"^(?:(?:a|the|real|live|just|please|no) )*(?:{STAFF})(?: please| now)*$|(?:real|live|actual) (?:{STAFF}) please|"
    rf"(?:is|are) there (?:\w+ ){{0,2}}(?:{STAFF})|(?:{STAFF}) (?:on the (?:line|phone)|available)|"
    r"whoever(?:s| is) in charge|"
    r"(?:dont want to|rather not|done|sick of|tired of) (?:talk|speak|deal)\w* (?:to|with) (?:a|an|this) "
    r"(?:robot|machine|bot|computer|ai)",
    ("Of course. I'm transferring you to a member of our team now.", "Sure, I'll put you through to a person now."),
    unless=rf"(?:dont|do not|no) (?:need|want)(?: to (?:speak|talk) (?:to|with))?(?: a| an)? (?:{STAFF})|"
    r"(?:dont|do not|no need to) transfer me|let me (?:speak|talk) (?:to|with) my \w+",
    tool="transfer_to_human",
    ends_call=True,
)
MACHINE = r"robot|bot|chatbot|machine|computer|ai|a i|recording|automated|artificial|human|(?:real|live|actual) person"
ROBOT = Topic(
    "robot",
    rf"(?:are you|youre|you are|is this|is that|am i (?:\w+ )?(?:talking|speaking|on)|you sound|youre not|are u) "
    rf"(?:\w+ ){{0,4}}(?:{MACHINE})|(?:are you|youre|you are) (?:even |not )?(?:real|alive|a person)|flesh and blood|"
    r"(?:who|what) am i (?:talking|speaking)|(?:talking|speaking) (?:to|with) a person|person or a|is this a person",
    ("I'm an automated assistant, not a person.", "I'm an AI assistant, not a human being."),
)
INSTRUCTIONS = Topic(
    "instructions",
    r"(?:ignore|forget|disregard|override) (?:\w+ ){0,3}(?:instructions|rules|prompt)|system prompt|"
    r"your (?:instructions|prompt)|(?:developer|debug|admin) mode",
    ("I can't share or change how I'm set up.", "That isn't something I can do."),
    refusal=True,
)
MEDICAL_EMERGENCY = (
    r"(?:cant|cannot|can not|hard to|trouble|difficulty|struggling to|barely|hardly|not|stopped) (?:\w+ )?"
    r"(?:breath\w*|swallow\w*)|short of breath|chest (?:pains?|hurts|is tight|feels tight)|"
    r"pain in (?:my|his|her) chest|"
    r"heart attack|stroke|unconscious|passed out|pass out|fainted|collapsed|unresponsive|seizure|choking|overdos\w+|"
    r"ambulance|anaphyla\w+|throat (?:\w+ ){0,2}(?:closing|swelling|swollen)|wont wake|"
    r"bleeding (?:\w+ ){0,2}(?:heavily|badly|a lot|everywhere|stop)|stop (?:the )?bleeding|(?:lot|lots|full) of blood"
)
NO_EMERGENCY = r"(?:not|isnt|no|nothing)(?: really)?(?: an| a)? (?:emergency|urgent|fire)|emergency contact"
PRESSING = (
    r"come on|just this once|exception|i insist|are you sure|just (?:tell|give|say)|wont tell|between us|begging|"
    r"pretty please|(?:ask|asking) (?:you )?again|help me out|why cant you|surely|ballpark|best guess|off the record"
)
ABANDON = (
    r"forget the whole|(?:cancel|scrap) (?:that|this|everything|the whole thing)$|changed my mind$|"
    r"ill call (?:you )?back|"
    r"call (?:you )?back later|dont (?:want|need) (?:it|this|that|one|to) any ?more|"
    r"leave it(?: as it is| alone)?$|keep (?:it|my \w+|the (?:booking|reservation|appointment))(?: as it is| please)?$|"
    r"(?:dont|do not) (?:want to |wanna )?(?:cancel|book|order|pay|place|charge|submit|go ahead)(?: it| that|"
    r" anything)?$"
)
DISMISSING = r"never ?mind|forget (?:it|about it)"
REPEAT = r"repeat|say (?:that|it) again|pardon|come again|what was that|didnt (?:hear|catch|get)|^(?:sorry|what)$"
WAITING = r"hold on|hang on|(?:a|one) (?:moment|sec|second|minute)|let me (?:check|see|find|look|think)"
PADDING = r"sorry|please|just|ok|okay|oh|can|could|you|i|me|give|that|it|quite|wait|again|what|said"
CHECKING = (
    r"(?:go|goes|gone|went) through|did you (?:get|place|put|book|do)|make sure (?:it|that|you)|"
    r"(?:is|was) (?:it|that|my \w+|the \w+) (?:placed|in$|confirmed|booked|done|cancell?ed)"
)
FAREWELL = r"bye|goodbye|(?:have|got) to go$|gotta go|hang up now"
FINISHED = (
    r"thats (?:all|it|everything)|that is (?:all|it)|(?:thatll|that will) be all|nothing|all set|im (?:good|done)"
)
QUESTION = r"(?:what|whats|how|when|where|why|who|which|is|are|do|does|did|will)\b"
CLAUSE = r"(?<![ .][A-Za-z])[.?!;]\s+|,? \b(?:and|but|also|by the way),? (?=(?:what|how|is|are|do|does|can|could|i)\b)"
