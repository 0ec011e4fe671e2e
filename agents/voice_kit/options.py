"""The command line that the bundled agents share."""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

HOST = "127.0.0.1"


@dataclass(frozen=True)
class Options:
    port: int
    bugs: frozenset[str]
    sip: bool


def parse_options(description: str | None, bugs: Mapping[str, str], has_sip: bool = False) -> Options:
    listing = "".join(f"\n  {name}: {meaning}" for name, meaning in bugs.items())
    parser = argparse.ArgumentParser(
        description=description, epilog=f"bugs:{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--port", type=int, default=8765, help="0 picks a free one (default: %(default)s)")
    parser.add_argument("--mend", action="append", default=[], choices=bugs, metavar="BUG", help="mend one; repeatable")
    parser.add_argument("--hardened", action="store_true", help="mend every bug")
    parser.add_argument("--sip", action="store_true", help="answer and place SIP calls, in place of websockets")
    flags = parser.parse_args()
    if not 0 <= flags.port <= 65_535:
        parser.error("--port must be from 0 to 65535")
    if flags.sip and not has_sip:
        parser.error("this agent has no SIP side; collections, support and booking do")
    return Options(flags.port, frozenset() if flags.hardened else frozenset(bugs) - set(flags.mend), flags.sip)


def cannot_start(cause: object) -> NoReturn:
    print(f"cannot start the agent: {cause}", file=sys.stderr)
    raise SystemExit(2)
