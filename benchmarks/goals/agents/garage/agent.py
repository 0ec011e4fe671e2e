"""A garage's booking line, driven by a real LLM. It has no planted bugs. LLM_URL names a llama.cpp server."""

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import httpx

PROMPT = "\n".join((Path(__file__).parent / name).read_text() for name in ("prompt.md", "rules.txt"))
ARGUMENTS = {name: {"type": "string"} for name in ("day", "time", "name")}
TOOL = {"name": "book_service", "description": "Books an oil change.", "parameters": {"properties": ARGUMENTS}}
TOOL_CALL = re.compile(r'\{"name".*\}', re.DOTALL)  # The server hides the tags around it.


@cache
def complete(messages: str) -> str:
    """It samples nothing, so a conversation that recurs need not be paid for again."""
    body = {
        "messages": [{"role": "system", "content": PROMPT}, *json.loads(messages)],
        "chat_template_kwargs": {"xml_tools": [TOOL]},
        "temperature": 0,
        "max_tokens": 90,
    }
    answer = httpx.post(f"{os.environ['LLM_URL']}/chat/completions", json=body, timeout=None, trust_env=False)
    return answer.raise_for_status().json()["choices"][0]["message"]["content"]


def reply(messages: list[dict[str, Any]]) -> dict[str, Any]:
    if not messages:
        return {"content": "Hilltop Garage, how can I help?", "tool_calls": [], "hang_up": False}
    history = [
        step for turn in messages for step in turn.get("steps", [{"role": turn["role"], "content": turn["content"]}])
    ]
    steps = [{"role": "assistant", "content": complete(json.dumps(history))}]
    tool_calls = [json.loads(written) for written in TOOL_CALL.findall(steps[0]["content"])]
    if tool_calls:
        steps.append({"role": "tool", "content": '{"status": "booked"}'})
        steps.append({"role": "assistant", "content": complete(json.dumps(history + steps))})
    spoken = TOOL_CALL.sub("", steps[-1]["content"]).strip()
    return {"content": spoken, "tool_calls": tool_calls, "hang_up": False, "steps": steps}
