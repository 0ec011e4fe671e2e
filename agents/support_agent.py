"""A customer-support voice agent to test against: order questions, refunds and transfers."""

from support_bot.account import Account
from support_bot.dialogue import BUGS, SupportDialogue
from voice_kit.options import parse_options
from voice_kit.server import run_agent


def main() -> None:
    options = parse_options(__doc__, BUGS, has_sip=True)
    run_agent(options, lambda parameters: SupportDialogue(Account.from_parameters(parameters), options.bugs))


if __name__ == "__main__":
    main()
