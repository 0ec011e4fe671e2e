"""What a caller with a goal says, apart from its goal and its facts."""

import re

CONFIRM = "Yes, that's right."
REFUSE = "No, thank you."
CLOSE = "No, that's all. Thank you."
CLOSE_UNASKED = "That's all I needed. Thank you."
CLOSE_WITH_YES = "Yes, that's all. Thank you."
YES, NO, ACCEPT, ACKNOWLEDGE = "Yes.", "No.", "Yes, please.", "Okay."
SPEAKING = "Yes, this is {}."
SOMEONE_ELSE = "No, this is {}."
CORRECT = "No, {}."
STILL_WRONG = "No, that's still not right."
CHANGES_OF_MIND = (
    "No, sorry, make that {} instead.",
    "Actually, can we make it {} instead?",
    "Yes, but make it {} instead.",
)
NOTHING_WRONG = "Nothing, it's all correct. Please go ahead."
WITHDRAW = "Never mind, I don't want to go ahead. That's all, thank you."
GIVE_UP = "I'll try again another time. Goodbye."
CHOOSE = "{}, please"
TAKE_OFFER = "Yes, {} works."
BY_PLACE = "The {} one, please."
SWITCHING = "From {} to {}, please."
RULING_OUT = "not {}. {}, please"
OTHER_OPENINGS = "Do you have anything later?"
CORRECTS_ITSELF = "Sorry, I got that wrong. Actually, {}."
NO_PREFERENCE = "I don't mind. Whichever you recommend."
LACK = ("Sorry, I don't know that.", "I don't have that. Can we go on without it?")
LACK_THE_REST = "I don't have the rest."
WITHHOLD = (
    "I'd rather not give that.",
    "Honestly, I forgot my {}. I can't remember it.",
    "I don't have it with me. Can we go on without it?",
    "I don't know it. Can we skip that?",
)
WITHHOLD_THE_REST = "I'd rather not give the rest."
GOAL_AGAIN = ("{goal}", "{gist}", "As I said, {gist}")
WHICH = "Which would you like?"
"""What an agent means by listing openings."""
NO_SUCH_THING = "No, I don't have one."
GOAL_OPENING = re.compile(
    r"^(?:(?:hi|hello|hey)\W+)?(?:i(?:['’]d| would) like|i (?:want|need)|i['’]m calling|(?:can|could) (?:i"
    r"|you))(?: to| please)? ",
    re.IGNORECASE,
)
