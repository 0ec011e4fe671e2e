def reply(messages, parameters):  # or async; `parameters` and `call_id` are passed if named
    if not messages:
        return f"Am I speaking with {parameters['name']}?"
    return {"content": "Thank you. Goodbye.", "tool_calls": [], "hang_up": True}
