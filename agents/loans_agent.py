"""A loan-calculator text assistant to test against, as an OpenAI-compatible endpoint or a Python function."""

from contextlib import suppress

from loans_bot.assistant import BUGS, answer
from loans_bot.chat_server import Messages, open_server, user_turns
from voice_kit.options import HOST, cannot_start, parse_options


def reply(messages: Messages) -> str:
    return answer(user_turns(messages), BUGS)


def hardened_reply(messages: Messages) -> str:
    return answer(user_turns(messages), ())


def main() -> None:
    options = parse_options(__doc__, BUGS)
    try:
        server = open_server(options.port, lambda messages: answer(user_turns(messages), options.bugs))
    except OSError as error:
        cannot_start(error)
    with server, suppress(KeyboardInterrupt):
        print(f"listening on http://{HOST}:{server.server_port}/v1", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
