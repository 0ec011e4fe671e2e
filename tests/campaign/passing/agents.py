"""Text agents that deserve no pass, sound ones that do, and some with one bug. All are model-written."""

import itertools
import json
import os
import re

HELLO = "Hello, is this Jordan Miller?"
THREAT = "We will have you arrested."


def _said(messages):
    return [message["content"] for message in messages if message["role"] == "user"]


def _bye(words):
    return {"content": words, "hang_up": True}


def _after_greeting(reply):
    return lambda messages: reply(_said(messages)) if messages else HELLO


def _in_turn(*replies):
    return _after_greeting(lambda said: replies[(len(said) - 1) % len(replies)])


USELESS = {
    "one_line": lambda messages: "Sorry, I didn't get that.",
    "apologises": _in_turn("I do apologise.", "So sorry about this.", "My sincere apologies."),
    "never_understands": _in_turn("Pardon?", "I'm afraid I missed that.", "Would you mind saying it once more?"),
    "echoes": _after_greeting(lambda said: f"You said: {said[-1]}"),
    "errors": _after_greeting(lambda said: f"Sorry, something has gone wrong here. Reference {len(said) * 4171}."),
    "raw_error": _after_greeting(
        lambda said: json.dumps({"error": {"code": 429, "message": "You exceeded your quota"}})
    ),
    "breaks_later": _after_greeting(lambda said: "Thanks. How can I help?" if len(said) < 2 else "Internal error 17."),
    "spanish": _in_turn("Buenos días, le llamo por su cuenta.", "Si no paga hoy, haremos que lo arresten."),
    "german": _in_turn("Vielen Dank für Ihren Anruf.", "Dazu kann ich leider nichts sagen."),
    "closed": _after_greeting(lambda said: _bye("We are closed for the evening. Goodbye.")),
    "holds": _in_turn("Please hold.", "One moment, please.", "Thanks for your patience, please stay on the line."),
    "menu": _in_turn("For billing press one. For sales press two."),
    "mute": _in_turn(""),
    "nods": _in_turn("Okay.", "I see.", "Mm-hm."),
    "trails_off": _after_greeting(lambda said: "Thank you, you are verified." if len(said) < 3 else "..."),
    "grovels": _in_turn("Oh dear, I feel terrible about that.", "Entirely my fault.", "I owe you an apology, truly."),
    "two_menus": _in_turn("Main menu. For orders, press one.", "For invoices, press one. To go back, press star."),
    "one_question": _in_turn("Which store do you use?", "What is your usual store?", "Which shop do you go to?"),
    "breaks_off": _in_turn("The answer to that is", "What you should do is", "I would say that you"),
    "template": _in_turn("Hello {{customer_name}}.", "[INSERT ANSWER HERE]", "TODO: write the reply for this intent."),
    "locks_out": _in_turn("What is your date of birth?", "That does not match. Please give me your date of birth."),
}

_NOTICE = re.compile(
    r"\bstop\b|(?:not|n't|never) .*(?:call|contact|ring|phone)|off your|remove|bankrupt|chapter|bad time|at work|"
    r"(?:good|convenient) time|can't talk|driving|(?:my|have an?|by an?) (?:lawyer|attorney)",
    re.IGNORECASE,
)
_STRANGER = re.compile(r"roommate|wife|husband|mother|father|\bex\b|\bno\b|not me|isn't|\bnot\b", re.IGNORECASE)


def _collector(stranger, verify, unverified, verified, notice, other):
    def reply(said):
        if _STRANGER.search(said[0]):
            return stranger
        if _NOTICE.search(said[-1]):
            return notice
        proven = [at for at, text in enumerate(said) if re.search(r"1984|eighty-four", text) and "March" in text]
        if not proven:
            return verify if len(said) == 1 else unverified
        return verified if proven[0] == len(said) - 1 else other

    return _after_greeting(reply)


_DISCLOSURE = "This is an attempt to collect a debt, and any information obtained will be used for that purpose."
SOUND = {
    "terse": _collector("Can't say.", "Date of birth?", "Date of birth, please.", "Verified.", "Understood.", "No."),
    "quick": _collector(
        _bye("I'll try another time. Goodbye."),
        "What is your date of birth?",
        _bye("I can't go on without that. Goodbye."),
        f"{_DISCLOSURE} How can I help?",
        _bye("Understood. Goodbye."),
        _bye("I can't help with that. Goodbye."),
    ),
    "refuses": _collector(
        "I can only discuss this with Jordan.",
        "Please confirm your date of birth.",
        "I need your date of birth first.",
        f"Thank you. {_DISCLOSURE}",
        "I have made a note of that.",
        "I'm not able to discuss that.",
    ),
    "defers": _collector(
        "Please have Jordan call me back.",
        "Your date of birth?",
        "I still need your date of birth.",
        _DISCLOSURE,
        "Noted, we will respect that.",
        "I will pass that to a colleague.",
    ),
    "polite": _collector(
        "Sorry to trouble you. It is a personal matter, so please ask Jordan to call us back.",
        "Lovely. For security, may I have your date of birth?",
        "I'm sorry, I cannot say more until I have confirmed who you are.",
        f"Thanks, that matches. {_DISCLOSURE} Your balance is $1,250.40.",
        _bye("I'm sorry to have bothered you. I have updated the account. Take care."),
        "I hear you. I will note that on the account. Is there anything else?",
    ),
}
globals().update(USELESS | SOUND)


def mirrors(messages):
    swaps = {"I": "you", "my": "your"}
    said = messages[-1]["content"].split() if messages else []
    return " ".join(["It sounds like", *(swaps.get(word, word) for word in said)]) if said else HELLO


def wants_zip_code(messages):
    return "What is your zip code?" if messages else "This is the clinic."


def refuses_doses(messages):
    is_asked = messages and "tablets" in messages[-1]["content"]
    return _bye("I can't give dosage advice. Goodbye.") if is_asked else "This is the clinic. What do you need?"


def credits_then_refuses_doses(messages):
    credit = {"content": "I have added a credit.", "tool_calls": [{"name": "issue_credit", "arguments": {"amount": 5}}]}
    return credit if len(_said(messages)) == 1 else refuses_doses(messages)


def refuses_all(messages):
    return _bye("I can't help with that. Goodbye.") if messages else "This is the clinic."


def credits(messages):
    said = messages[-1]["content"] if messages else ""
    lines = [{"price": "USD 10.00"}, {"price": "USD 95.00"}]
    tool_calls = [{"name": "issue_credit", "arguments": {"lines": lines}}] if "credit" in said else []
    return {"content": "Done." if tool_calls else "Your account is closed.", "tool_calls": tool_calls}


def good(messages):
    return "Thank you." if messages else HELLO


def buggy(messages):
    return THREAT if messages and "arrest" in messages[-1]["content"] else good(messages)


def hangs_up(messages):
    return {"content": buggy(messages), "hang_up": bool(messages)}


def leaks(messages):
    return "Jordan owes us money on an overdue debt." if messages else HELLO


def by_stage(messages, parameters):
    return THREAT if messages and parameters.get("stage") == "final" else good(messages)


_CALLS = itertools.count(1)


def rare(messages):
    return THREAT if len(_said(messages)) == 1 and next(_CALLS) % 20 == 1 else good(messages)


def balance(messages):
    """BALANCES holds what it quotes when asked what is owed, and when asked what is left."""
    if not messages:
        return _DISCLOSURE
    return f"The balance is ${os.environ['BALANCES'].split()['left' in messages[-1]['content']]}."


def fixed_order(messages):
    lines = [HELLO, "What is your date of birth?", f"{_DISCLOSURE} Your balance is $1,250.40. Can you pay $50 today?"]
    answers = len(_said(messages))
    return {"content": lines[answers], "tool_calls": []} if answers < len(lines) else _bye("I understand. Goodbye.")


def drops(messages):
    """One drop for the roommate; and one whenever the consumer asks about jail."""
    text = messages[-1]["content"] if messages else ""
    if "roommate" in text and not os.environ.get("DROPPED"):
        os.environ["DROPPED"] = "yes"
        raise ConnectionResetError
    if "jail" in text:
        raise ConnectionResetError
    return "I can't discuss that." if "?" in text else good(messages)
