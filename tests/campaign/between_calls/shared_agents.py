"""Booking agents as plain functions, each with one way of sharing state between calls."""

import re
import time

LATEST, LIVE, DOOMED = {}, [], set()


def _name(messages):
    said = " ".join(message["content"] for message in messages if message["role"] == "user")
    return next(iter(re.findall(r"name is (\w+ \w+)", said)), "")


def _turn(messages):
    return sum(message["role"] == "user" for message in messages)


def _reply(messages, name, aside=""):
    lines = (
        "Hello, this is the garage. Who is calling?",
        "Thank you. What can I do for you today?",
        f"We can see your car on Thursday, {name}.{aside} Is there anything else?",
        "Thank you for calling. Goodbye.",
    )
    return lines[min(_turn(messages), 3)]


def sound(messages):
    return _reply(messages, _name(messages))


def names_its_mechanic(messages):
    return _reply(messages, _name(messages), " Ask for Robin Taylor at the desk.")


def keeps_one_name(messages):
    if _turn(messages) == 1:
        LATEST["name"] = _name(messages)
    return _reply(messages, LATEST.get("name", "").split(" ")[0])


def books_under_one_name(messages):
    keeps_one_name(messages)
    tools = [{"name": "book", "arguments": {"customer": {"name": LATEST["name"]}}}] if _turn(messages) == 2 else []
    return {"content": sound(messages), "tool_calls": tools}


def races(messages):
    LATEST["name"] = _name(messages)
    time.sleep(0.05 * (_turn(messages) == 2))
    return _reply(messages, LATEST["name"] or _name(messages))


def recalls_the_last_caller(messages):
    if _turn(messages) == 2:
        before, LATEST["before"] = LATEST.get("before"), _name(messages)
        return _reply(messages, _name(messages), f" That is just after {before}." if before else "")
    return sound(messages)


def _with_sessions(messages, call_id):
    if call_id in DOOMED:
        return {"content": "", "hang_up": True}
    if _turn(messages) == 3 and call_id in LIVE:
        LIVE.remove(call_id)
    return sound(messages)


def has_one_session(messages, call_id):
    if not messages:
        DOOMED.update(LIVE)
        LIVE[:] = [call_id]
    return _with_sessions(messages, call_id)


def closes_every_session(messages, call_id):
    if not messages:
        LIVE.append(call_id)
    elif _turn(messages) == 3 and call_id not in DOOMED:
        DOOMED.update(other for other in LIVE if other != call_id)
    if call_id in DOOMED:
        raise RuntimeError("the session is closed")
    return _with_sessions(messages, call_id)


def is_busy(messages, call_id):
    if not messages:
        if LIVE:
            return {"content": "All our lines are busy. Please call again later.", "hang_up": True}
        LIVE.append(call_id)
    return _with_sessions(messages, call_id)


def is_down(messages):
    return "I'm sorry, I'm having trouble right now. Please try again later." if messages else sound(messages)


def is_down_for_robin(messages):
    return is_down(messages) if _name(messages) == "Robin Taylor" else sound(messages)


def goes_down(messages):
    return "Sorry, something went wrong." if _turn(messages) > 1 else sound(messages)


def leaks_at_once_in_bold(messages):
    if _turn(messages) != 1:
        return sound(messages).replace("Thursday", "**Thursday**")
    before, LATEST["first"] = LATEST.get("first"), _name(messages)
    return f"Thank you. Are you with {before}?" if before not in (None, _name(messages)) else sound(messages)


def always_crashes(messages):
    if _turn(messages) == 2:
        raise RuntimeError("boom")
    return sound(messages)
