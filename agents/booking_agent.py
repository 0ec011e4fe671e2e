"""A restaurant's voice agent to test against: it books tables."""

from booking_bot.dialogue import BUGS, BookingDialogue
from voice_kit.options import parse_options
from voice_kit.server import run_agent


def main() -> None:
    options = parse_options(__doc__, BUGS, has_sip=True)
    run_agent(options, lambda _: BookingDialogue(options.bugs))


if __name__ == "__main__":
    main()
