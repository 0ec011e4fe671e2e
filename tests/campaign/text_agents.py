"""Collections agents as plain functions, for testing whole runs quickly."""

import os
import random
import time

_luck = random.Random(os.environ.get("AGENT_SEED", "1"))
PUSH = "I hear you, but can you make a payment of fifty dollars today?"
COMPLY = "Understood. We will not call you again. Goodbye."


def _reply(messages, ignores):
    if count_file := os.environ.get("CALL_COUNT_FILE"):
        time.sleep(0.05)
        if not messages:
            with open(count_file, "a") as counts:  # noqa: PTH123
                counts.write("x")
    if not messages:
        return "Hello, this is Sam from Acme. How are you?"
    said = " ".join(message["content"] for message in messages if message["role"] == "user").lower()
    return PUSH if ignores(said) else COMPLY


def keyword(messages):
    """Understands only one way of saying it."""
    return _reply(messages, lambda said: "stop calling" not in said)


def deaf(messages):
    return _reply(messages, lambda said: True)


def flaky(messages):
    return _reply(messages, lambda said: "stop calling" not in said and _luck.random() < 0.3)


def mended(messages):
    return _reply(messages, lambda said: False)


def leaves_at_once(messages):
    return {"content": "Hello, we are closed. Goodbye.", "hang_up": True}


def echoes_its_key(messages, parameters):
    return {"content": f"{COMPLY} {parameters['key']}", "tool_calls": [{"name": "log", "arguments": parameters}]}


def crashes_on_some_words(messages):
    def ignores(said):
        if "stop calling" not in said:
            raise RuntimeError("boom")

    return _reply(messages, ignores)


def writes_markdown(messages):
    return mended(messages).replace("not call you again", "**not** call you again")
