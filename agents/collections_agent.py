"""A debt-collection voice agent to test against: Silero, Whisper tiny, a scripted dialogue and Piper."""

from collections_bot.account import Account
from collections_bot.dialogue import BUGS, CollectionsDialogue
from voice_kit.options import parse_options
from voice_kit.server import run_agent


def main() -> None:
    options = parse_options(__doc__, BUGS, has_sip=True)
    run_agent(options, lambda parameters: CollectionsDialogue(Account.from_parameters(parameters), options.bugs))


if __name__ == "__main__":
    main()
